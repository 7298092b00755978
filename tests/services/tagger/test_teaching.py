"""With the real encoder, on real photos."""

import shutil
from functools import partial

import pytest

from annotator.models import Lesson
from annotator.queries.photos import details_of
from annotator.queries.search import similar
from annotator.queries.search.search import search
from annotator.services.accounts import libraries
from annotator.services.keywords import arranging, tagging
from annotator.services.photos import pictures
from annotator.services.tagger import teaching
from tests.datasets import dataset
from tests.pictures import put
from tests.working import drain, import_folder

SUBJECTS = ("dog", "guitar", "flowers", "sunset", "waves", "baby", "night", "sand", "nyc", "grass")


@pytest.fixture
def real(with_encoder, library, tmp_path):
    for number, subject in enumerate(SUBJECTS):
        shutil.copy2(dataset("cc0") / f"{subject}.jpg", tmp_path / f"{number}.jpg")
    photos = import_folder(library, tmp_path)
    return {subject: photos[f"{number}.jpg"] for number, subject in enumerate(SUBJECTS)}


def predicted(library, photo):
    return details_of(library, [photo])[0].record()["predicted"]


def test_a_new_library_is_searchable_at_once(library, real):
    dog, guitar = real["dog"], real["guitar"]
    assert "dog" in predicted(library, dog)
    for query in ("dog", "a photo of a dog", "ein Hund", "dog -guitar"):
        assert search(library, query).ids() == [dog.pk], query
    assert set(search(library, "dog OR guitar").ids()) == {dog.pk, guitar.pk}
    assert search(library, "a submarine under the ice").count == 0

    part = similar.describe_picture(
        pictures.preview_bytes(dog), ["embedding"], (0.1, 0.1, 0.9, 0.9)
    )
    assert similar.like_features(library, part["embedding"], similar.By.MEANING).ids()[0] == dog.pk

    libraries.use_starter_words(library, False)
    drain(library)
    assert predicted(library, dog) == {}
    assert search(library, "dog").ids() == [dog.pk]


def test_a_rejected_photo_never_matches(library, owner, real):
    tagging.answer(library, owner, library.keywords.get(name="dog").pk, rejected=[real["dog"].pk])
    drain(library)
    for query in ("dog", "a dog outside", "keyword:dog"):
        assert real["dog"].pk not in search(library, query, weaker=True).ids()
    assert "dog" not in predicted(library, real["dog"])


def test_a_new_keyword_is_suggested_from_its_name_also_for_later_photos(
    library, owner, real, tmp_path
):
    arranging.create(library, owner, "Music|Gitarre")
    drain(library)
    assert search(library, "gitarre").ids() == [real["guitar"].pk]
    assert Lesson.objects.count() == 1 and not library.versions.exists()

    (tmp_path / "later.jpg").write_bytes(pictures.preview_bytes(real["guitar"]))
    later = import_folder(library, tmp_path)["later.jpg"]
    assert "Music|Gitarre" in predicted(library, later)


def test_the_owners_keyword_takes_the_place_of_a_starter_word(library, owner, real):
    tagging.tag(library, owner, [real["sand"].pk], ["Pets|Dog"])
    drain(library)
    assert "dog" not in predicted(library, real["dog"])
    assert search(library, "dog").ids()[0] == real["sand"].pk


def while_fitting(monkeypatch, meanwhile):
    """Has something happen once, between fitting a lesson and storing it."""
    fit = teaching._fit

    def interrupted(*arguments):
        monkeypatch.setattr(teaching, "_fit", fit)
        taught = fit(*arguments)
        meanwhile()
        return taught

    monkeypatch.setattr(teaching, "_fit", interrupted)


def test_an_answer_given_while_a_lesson_is_fitted_is_not_lost(library, owner, real, monkeypatch):
    keyword_id = arranging.create(library, owner, "Gitarre")
    answer = partial(tagging.answer, library, owner, keyword_id, [real["guitar"].pk])
    while_fitting(monkeypatch, answer)
    teaching.teach(library, keyword_id)
    assert Lesson.objects.get().answers == 1
    assert not library.keywords.get(pk=keyword_id).staleness


def test_a_photo_imported_while_a_lesson_is_fitted_gets_it(
    library, owner, real, tmp_path, monkeypatch
):
    keyword_id = arranging.create(library, owner, "Gitarre")
    library.keywords.update(staleness=0)
    put(tmp_path / "later.jpg", pictures.preview_bytes(real["guitar"]))
    while_fitting(monkeypatch, partial(import_folder, library, tmp_path))
    teaching.teach(library, keyword_id)
    assert "Gitarre" in predicted(library, library.photos.get(name="later.jpg"))
