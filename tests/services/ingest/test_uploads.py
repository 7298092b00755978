from pathlib import Path

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile

from annotator.errors import Refused
from annotator.imaging.formats import MAX_BYTES
from annotator.queries.search.search import search
from annotator.services.ingest import uploads
from annotator.services.photos import pictures, query_pictures, trash
from tests.pictures import picture
from tests.working import drain


def upload(library, owner, data, name="a.jpg", keywords=()):
    return uploads.receive(library, owner, SimpleUploadedFile(name, data), list(keywords))


def test_the_same_bytes_twice_are_one_photo_with_all_its_keywords(library, owner):
    assert not upload(library, owner, picture(), keywords=["one"]).was_known
    assert upload(library, owner, picture(), "b.jpg", ["two"]).was_known
    drain(library)
    upload(library, owner, picture(), "c.jpg", ["three"])
    photo = library.photos.get()
    assert search(library, "one two three").ids() == [photo.pk]
    assert Path(photo.files.get().path).read_bytes() == picture()


@pytest.mark.parametrize(("data", "cause"), [(b"", "empty"), (b"%PDF-1.7", "not a picture")])
def test_a_refusal_names_the_file_and_the_cause(library, owner, data, cause):
    with pytest.raises(Refused, match=f"odd.jpg: .*{cause}"):
        upload(library, owner, data, "odd.jpg")
    assert not library.files.exists()


def test_too_large_a_file_is_refused_unread(library, owner):
    file = SimpleUploadedFile("big.jpg", picture())
    file.size = MAX_BYTES + 1
    with pytest.raises(Refused, match=r"big\.jpg: .*larger than"):
        uploads.receive(library, owner, file)


def test_emptying_the_trash_deletes_an_upload_and_it_can_come_back(
    library, owner, django_capture_on_commit_callbacks
):
    stored_as = upload(library, owner, picture()).file.stored_as
    drain(library)
    trash.discard(library, owner, [library.photos.get().pk])
    with django_capture_on_commit_callbacks(execute=True):
        trash.empty(library)
    assert not default_storage.exists(stored_as)
    upload(library, owner, picture())
    drain(library)
    assert search(library).count == 1
    assert pictures.thumbnail_bytes(library.photos.latest("id"))[:2] == b"\xff\xd8"


def test_an_undated_upload_is_guessed_at_the_senders_file_time(library, owner):
    uploads.receive(library, owner, SimpleUploadedFile("a.jpg", picture()), modified=1e9)
    drain(library)
    assert library.photos.get().taken.year == 2001


def test_a_picture_to_search_by_is_its_owners_for_a_while(library, owner, editor, monkeypatch):
    token = query_pictures.hold(owner, SimpleUploadedFile("a.jpg", picture()))
    query_pictures.discard_old()
    assert query_pictures.held(owner, token)
    with pytest.raises(Refused):
        query_pictures.held(editor, token)
    monkeypatch.setattr(query_pictures, "_hour", lambda hour=query_pictures._hour(): hour + 2)  # noqa: B008
    query_pictures.discard_old()
    assert default_storage.listdir("queries") == ([], [])
