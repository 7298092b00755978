"""Starter words and descriptions, with the real encoder on real photos."""

import numpy as np
import pytest

from annotator.imaging.renditions import open_thumbnail, thumbnail_of
from annotator.learning.zero_shot.concepts import VECTORS, concepts, unit
from annotator.learning.zero_shot.descriptions import MATCH, WEAK, Compared, Description
from annotator.learning.zero_shot.names import NAME_VECTORS, known_names
from annotator.learning.zero_shot.starter import Starter, starter_words
from annotator.learning.zero_shot.starter_entries import broad_words, entries, names, prompts
from annotator.vision.encoder.preparing import prepare
from annotator.vision.encoder.running import Encoder
from tests.datasets import dataset

WORDS = starter_words()


@pytest.fixture(scope="module")
def encoder():
    prepare(None, lambda done, step: None)
    return Encoder()


@pytest.fixture(scope="module")
def cc0(encoder):
    return {
        path.stem: encoder.embed_image(open_thumbnail(thumbnail_of(path.read_bytes())))[0]
        for path in dataset("cc0").glob("*.jpg")
    }


def test_the_vocabulary_tells_no_genders_or_apes():
    assert 500 <= len(set(WORDS)) == len(WORDS) <= 1000
    assert not set(WORDS) & {"man", "woman", "girl", "boy", "monkey", "ape", "gorilla"}
    # Starter takes the shown words' vectors from the start of the file.
    assert all(entry.is_shown for entry in entries()[: len(WORDS)])


def test_the_shipped_vectors_are_those_of_the_prompts(encoder):
    shipped, rows = np.load(VECTORS).astype(np.float32), [*range(0, len(prompts()), 40), -1]
    assert len(shipped) == len(prompts())
    fresh = encoder.embed_keywords([prompts()[row] for row in rows])
    assert (fresh @ shipped.T).argmax(axis=1).tolist() == [row % len(shipped) for row in rows]
    shipped, listed = np.load(NAME_VECTORS), [name for name, _ in names()]
    assert len(shipped) == len(listed)
    assert ((encoder.embed_texts(listed[::-90]) * shipped[::-90]).sum(axis=1) > 0.98).all()


def test_a_broad_word_has_its_members_members():
    assert {"animal", "bird", "owl", "gorilla"} <= broad_words()["animal"].members
    assert set(broad_words()) <= set(prompts())


@pytest.mark.parametrize(
    ("name", "word"),
    [
        *[(name, "horse") for name in ("Pferd", "cheval", "лошадь", "Horses")],
        ("Caribou", "reindeer"),
        ("train station", "station"),
        *[(name, None) for name in ("pony", "Labrador", "saddle", "brown bear", "Anna's wedding")],
        ("beach volleyball", None),
    ],
)
def test_a_translation_is_the_same_word_and_a_narrower_one_is_not(encoder, name, word):
    assert known_names().same_word(name, encoder.embed_texts([name])[0]) == word


def test_tags_real_photos(cc0):
    _, shown = Starter().predict(np.array(list(cc0.values())))
    tags = {name: set(np.array(WORDS)[row]) for name, row in zip(cc0, shown, strict=True)}
    assert (tags["dog"], tags["guitar"]) == ({"dog"}, {"guitar"})
    assert "baby" in tags["baby"] and "child" in tags["girl"]
    assert "sunset" in tags["sunset"] and "city" in tags["city"]


def test_a_person_is_never_an_animal(cc0, encoder):
    starter = Starter()
    dog = unit(concepts().direction(encoder.embed_keywords(["dog"]))[0])
    doglike = unit(cc0["baby"] + 0.1 * dog)
    people = np.array([cc0["baby"], cc0["girl"], doglike])
    assert not starter.predict(people)[0][:, starter.sections == "animals"].any()
    for query in encoder.embed_texts(["gorilla", "Affe"]):
        apelike = unit(people + 0.1 * unit(concepts().direction(query)))
        # Real apes beside them lower the cut-off as far as it goes.
        apes = np.tile(unit(concepts().direction(query)), (len(people), 1))
        for library in (apelike, np.vstack([apelike, unit(0.2 * apes + cc0["grass"])])):
            assert Description(query, Compared(library)).relevance(apelike).max() < WEAK


@pytest.mark.parametrize(
    ("query", "best"),
    [
        ("dog", "dog"),
        ("собака", "dog"),
        ("eine rote Gitarre", "guitar"),
        ("An old man holding a baby.", "baby"),
        ("a baby", "baby"),
        ("animal", "dog"),
        ("Tiere", "dog"),
        ("musical instruments", "guitar"),
        ("submarine", None),
        ("a giraffe eating leaves", None),
        ("asdfgh", None),
        ("xqzv plomf", None),
    ],
)
def test_descriptions(cc0, encoder, query, best):
    text, photos = encoder.embed_texts([query])[0], np.array(list(cc0.values()))
    description = Description(text, Compared(photos))
    scores = description.sample_relevance
    found = [name for name, score in zip(cc0, scores, strict=True) if score >= MATCH]
    assert found == ([best] if best else [])
    assert np.allclose(description.relevance(photos[:2]), scores[:2], atol=1e-4)


@pytest.mark.parametrize("query", ["people", "person", "Menschen"])
def test_people_are_not_sunsets_or_guitars(cc0, encoder, query):
    scores = Description(
        encoder.embed_texts([query])[0], Compared(np.array([*cc0.values()]))
    ).sample_relevance
    found = {name for name, score in zip(cc0, scores, strict=True) if score >= MATCH}
    # Someone walks past the building in "mies".
    assert {"baby", "girl"} <= found <= {"baby", "girl", "mies"}
