"""Starter words and descriptions, with the real encoder on real photos."""

import numpy as np
import pytest

from annotator.imaging.renditions import open_thumbnail, thumbnail_of
from annotator.learning.zero_shot.concepts import VECTORS, concepts, unit
from annotator.learning.zero_shot.descriptions import MATCH, WEAK, relevance
from annotator.learning.zero_shot.starter import Starter, starter_words
from annotator.learning.zero_shot.starter_entries import entries, prompts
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


def test_the_vocabulary_classifies_no_one():
    assert 500 <= len(set(WORDS)) == len(WORDS) <= 1000
    assert not set(WORDS) & {"man", "woman", "girl", "boy", "baby", "monkey", "ape", "gorilla"}
    # Starter takes the shown words' vectors from the start of the file.
    assert all(entry.is_shown for entry in entries()[: len(WORDS)])


def test_the_shipped_vectors_are_those_of_the_prompts(encoder):
    shipped, rows = np.load(VECTORS).astype(np.float32), [*range(0, len(prompts()), 40), -1]
    assert len(shipped) == len(prompts())
    fresh = encoder.embed_keywords([prompts()[row] for row in rows])
    assert (fresh @ shipped.T).argmax(axis=1).tolist() == [row % len(shipped) for row in rows]


def test_tags_real_photos(cc0):
    _, shown = Starter().predict(np.array(list(cc0.values())))
    tags = {name: set(np.array(WORDS)[row]) for name, row in zip(cc0, shown, strict=True)}
    assert (tags["dog"], tags["baby"], tags["guitar"]) == ({"dog"}, {"people"}, {"guitar"})
    assert "sunset" in tags["sunset"] and "city" in tags["city"]


def test_a_person_is_never_an_animal(cc0, encoder):
    starter = Starter()
    dog = unit(concepts().direction(encoder.embed_keywords(["dog"]))[0])
    doglike = unit(cc0["baby"] + 0.1 * dog)
    people = np.array([cc0["baby"], cc0["girl"], doglike])
    assert not starter.predict(people)[0][:, starter.sections == "animals"].any()
    for query in encoder.embed_texts(["gorilla", "Affe"]):
        apelike = unit(people + 0.1 * unit(concepts().direction(query)))
        assert relevance(query, apelike, starter).max() < WEAK


@pytest.mark.parametrize(
    ("query", "best"),
    [
        ("dog", "dog"),
        ("собака", "dog"),
        ("eine rote Gitarre", "guitar"),
        ("An old man holding a baby.", "baby"),
        ("submarine", None),
        ("a giraffe eating leaves", None),
        ("asdfgh", None),
        ("xqzv plomf", None),
    ],
)
def test_descriptions(cc0, encoder, query, best):
    text, photos = encoder.embed_texts([query])[0], np.array(list(cc0.values()))
    scores = relevance(text, photos, Starter())
    found = [name for name, score in zip(cc0, scores, strict=True) if score >= MATCH]
    assert found == ([best] if best else [])
    assert np.allclose(relevance(text, photos[:2], Starter()), scores[:2], atol=1e-4)
