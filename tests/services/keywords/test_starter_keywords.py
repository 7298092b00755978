"""Starter words in a library, with the real encoder on real photos."""

import shutil

import pytest

from annotator.models import Library, Prediction
from annotator.queries.photos import details_of
from annotator.queries.search.search import search
from annotator.services import undo
from annotator.services.keywords import arranging, tagging
from annotator.services.tagger import starter
from tests.datasets import dataset
from tests.working import drain, import_folder

SUBJECTS = ("dog", "guitar", "baby", "sunset")


@pytest.fixture
def real(with_encoder, library, tmp_path):
    for number, subject in enumerate(SUBJECTS):
        shutil.copy2(dataset("cc0") / f"{subject}.jpg", tmp_path / f"{number}.jpg")
    photos = import_folder(library, tmp_path)
    return {subject: photos[f"{number}.jpg"] for number, subject in enumerate(SUBJECTS)}


def predicted(library, photo):
    drain(library, schedule=True)
    return set(details_of(library, [photo])[0].record()["predicted"])


def keyword(library, name):
    return library.keywords.get(name=name).pk


def test_they_give_way_to_a_translation_but_not_to_a_narrower_word(library, owner, real):
    dog = real["dog"]
    tagging.tag(library, owner, [dog.pk], ["Labrador", "dog walk"])
    assert "dog" in predicted(library, dog)
    change = tagging.tag(library, owner, [dog.pk], ["Tiere|Hund"])
    assert "dog" not in predicted(library, dog)
    assert search(library, "dog").ids() == [dog.pk]
    undo.undo(library, owner, change.pk)
    assert "dog" in predicted(library, dog)


def test_a_renamed_or_nested_starter_keyword_keeps_its_photos(library, owner, real):
    dog = keyword(library, "dog")
    arranging.rename(library, owner, dog, "Wuffi")
    assert predicted(library, real["dog"]) == {"Wuffi"}
    arranging.nest(library, owner, dog, "Zoo 1")
    assert not starter.is_outdated(library)
    Library.objects.update(starter_signature="1")
    assert "Zoo 1|Wuffi" in predicted(library, real["dog"])


def test_merged_starter_keywords_bring_their_photos_until_that_is_undone(library, owner, real):
    arranging.merge(library, owner, keyword(library, "dog"), guitar := keyword(library, "guitar"))
    assert predicted(library, real["dog"]) == predicted(library, real["guitar"]) == {"guitar"}
    undo.undo(library, owner, library.changes.latest("id").pk)
    assert predicted(library, real["dog"]) == {"dog"}

    arranging.add_synonym(library, owner, guitar, "Dog")
    assert predicted(library, real["dog"]) == {"guitar"}
    arranging.remove_synonym(library, owner, keyword(library, "Dog"))
    assert predicted(library, real["dog"]) == {"dog"}


def test_a_library_from_an_earlier_release_is_tagged_again_once(library, real):
    assert not starter.is_outdated(library)
    Prediction.objects.all().delete()
    library.keywords.filter(name="baby").delete()
    Library.objects.update(starter_signature="1", keywords_revision=library.revision + 1)
    assert "baby" in predicted(library, real["baby"])
    assert not starter.is_outdated(library)
