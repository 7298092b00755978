import hashlib
import threading

import numpy as np
import pytest
from django.apps import apps
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from PIL import Image

from annotator import storage
from annotator.index.searching import VectorIndex
from annotator.models import Features, Job, Photo, Prediction, Statement
from annotator.models.predictions import ENTRY
from annotator.queries.catalogue import indexes
from annotator.queries.search.search import search
from annotator.services import stored_files, undo
from annotator.services.backup import verifying
from annotator.services.ingest import uploads
from annotator.services.keywords import tagging
from annotator.services.photos import albums, forgetting, pictures, trash
from annotator.services.photos.photo_edits import set_details
from annotator.services.tagger import indexing
from annotator.services.work import jobs, scheduling
from tests.pictures import fill, picture, put, xmp
from tests.working import drain, import_folder

pytestmark = pytest.mark.django_db(transaction=True)
PRIVATE = picture("sea", 70, xmp=xmp(["sea"], xmp_Label="secret label"))


def upload(library, owner, data=PRIVATE, name="secret name.jpg"):
    return uploads.receive(library, owner, SimpleUploadedFile(name, data)).file


def empty(library, owner, *photos):
    trash.discard(library, owner, [photo.pk for photo in photos])
    trash.empty(library)
    drain(library)


def empty_as_the_first_release_did(library, owner, *photos):
    trash.discard(library, owner, [photo.pk for photo in photos])
    for file in library.files.filter(photo__in=photos, folder=None):
        default_storage.delete(file.stored_as)
        file.delete()
    library.photos.filter(state=Photo.State.TRASHED).update(state=Photo.State.REMOVED)
    scheduling.catch_up(library)
    drain(library)


def tables_that_say(text):
    models = apps.get_app_config("annotator").get_models()
    return [model.__name__ for model in models if text in str([*model._base_manager.values()])]


def stored(library):
    return list(stored_files.names_under(f"uploads/{library.pk}"))


def predicted_slots():
    sides = Prediction.objects.values_list("shown", "weaker")
    return set(np.frombuffer(b"".join(b"".join(pair) for pair in sides), ENTRY)["slot"])


@pytest.mark.parametrize("emptying", [empty, empty_as_the_first_release_did])
def test_emptied_photos_keep_nothing(library, owner, tmp_path, emptying, monkeypatch):
    monkeypatch.setattr(forgetting, "AT_ONCE", 1)
    folder = fill(tmp_path / "photos", 5, 4)
    put(folder / "own.jpg", picture("sea", 71, xmp=xmp(["sea"], xmp_Label="secret label")))
    upload(library, owner)
    photos = import_folder(library, folder, schedule=True)
    gone, kept = [photos["secret name.jpg"], photos["own.jpg"]], photos["su0.jpg"]
    ids, slots = [photo.pk for photo in gone], [photo.slot for photo in gone]
    for caption in ("secret draft", "secret caption"):
        set_details(library, owner, ids, caption=caption)
    shared = tagging.tag(library, owner, [*ids, kept.pk], ["holiday"])
    albums.add(albums.create(library, "Best"), owner, ids)
    pictures.preview_bytes(gone[0])
    indexing.build(library, "look")
    assert predicted_slots() >= set(slots) and len(tables_that_say("secret ")) >= 3

    emptying(library, owner, *gone)
    assert tables_that_say("secret ") == []
    for table in (Statement, Features):
        assert not table.objects.filter(photo__in=ids).exists()
    assert not library.albums.get().entries.exists()
    assert predicted_slots().isdisjoint(slots)
    (name,) = stored_files.names_under(f"indexes/{library.pk}")
    index = VectorIndex(indexes.dimensions("look"), storage.local_path(name, ""), False)
    assert index.has([*slots, kept.slot]).tolist() == [False, False, True]
    left = [name for top in ("thumbnails", "previews") for name in stored_files.names_under(top)]
    assert (len(left), stored(library)) == (15, [])
    assert (folder / "own.jpg").exists()
    assert not list(verifying.derived_faults(library, False, lambda *_: None))
    undo.undo(library, owner, shared.pk)
    assert not Statement.objects.filter(keyword__name="holiday").exists()


def test_only_what_was_seen_in_the_trash_is_emptied(library, owner, editor, photos):
    upload(library, owner)
    drain(library)
    trash.discard(library, owner, [photos["su0.jpg"].pk, library.photos.latest("id").pk])
    seen = trash.contents(library)
    trash.discard(library, editor, [photos["su1.jpg"].pk])
    assert (seen.count, seen.uploads) == (2, 1)
    assert [trash.empty(library, seen.revision) for _ in range(2)] == [2, 0]
    assert search(library, "is:trashed").ids() == [photos["su1.jpg"].pk]


def test_one_upload_under_two_names_at_once_is_stored_once(library, owner, monkeypatch):
    both_stored, save = threading.Barrier(2, timeout=20), default_storage.save

    def send(name):
        upload(library, owner, name=name)
        connection.close()

    with monkeypatch.context() as patch:
        patch.setattr(default_storage, "save", lambda *it: (save(*it), both_stored.wait()))
        senders = [threading.Thread(target=send, args=[name]) for name in ("a.jpg", "b.jpg")]
        for step in (threading.Thread.start, threading.Thread.join):
            list(map(step, senders))
    assert stored(library) == [library.files.get().stored_as]


def test_second_copies_from_the_first_release_go_and_other_strays_stay(library, owner):
    def stray(data, name):
        sha256 = hashlib.sha256(data).hexdigest()
        return default_storage.save(
            f"uploads/{library.pk}/{sha256[:2]}/{sha256[:20]}-{name}", SimpleUploadedFile("a", data)
        )

    upload(library, owner)
    living = upload(library, owner, picture())
    default_storage.delete(living.stored_as)
    first = stray(picture(), "first.jpg")
    library.files.filter(pk=living.pk).update(stored_as=first)
    drain(library)
    stray(picture(), "second.jpg")
    stray(PRIVATE, "second.jpg")
    only_copy = stray(picture("forest"), "newer than a restored backup.jpg")
    jobs.request(None, Job.Kind.PURGE, after_upgrade=True)
    empty_as_the_first_release_did(library, owner, library.photos.earliest("id"))
    assert set(stored(library)) == {first, only_copy}


def test_rescans_leave_it_out_but_not_another_picture_or_an_upload(library, owner, tmp_path):
    def names():
        import_folder(library, tmp_path)
        assert tables_that_say("secret label") == []
        return [hit.photo.name for hit in search(library).page().hits]

    path = put(tmp_path / "a.jpg", PRIVATE)
    empty(library, owner, import_folder(library, tmp_path)["a.jpg"])
    path = path.rename(tmp_path / "b.jpg")
    assert names() == []
    path.unlink()
    put(path := tmp_path / "c.jpg", picture("sea", 70, xmp=xmp(xmp_Label="secret label 2")))
    assert names() == []
    put(path, picture("sea", 70, quality=50))
    assert names() == []
    assert not list(stored_files.names_under("thumbnails"))
    put(path, picture("forest", 1))
    assert names() == ["c.jpg"]
    upload(library, owner, picture("sea", 70), "again.jpg")
    assert sorted(names()) == ["again.jpg", "c.jpg"]


def test_the_copy_that_was_kept_may_be_saved_anew_and_renamed(library, owner, tmp_path):
    put(tmp_path / "a.jpg", picture(xmp=xmp(["a"])))
    put(tmp_path / "b.jpg", picture(xmp=xmp(["b"])))
    photos = import_folder(library, tmp_path)
    empty(library, owner, photos["a.jpg"])
    (tmp_path / "b.jpg").unlink()
    put(tmp_path / "c.jpg", picture(xmp=xmp(["c"])))
    put(tmp_path / "a.jpg", picture(xmp=xmp(["a", "more"])))
    assert import_folder(library, tmp_path)["c.jpg"] == photos["b.jpg"]
    assert search(library).count == 1


def test_a_crop_stays_out_and_a_new_shot_does_not_inherit_the_sidecar(library, owner, tmp_path):
    def shot(scene, day):
        exif = Image.Exif()
        exif.get_ifd(0x8769)[0x9003] = f"2020:01:0{day} 10:00:00"
        put(tmp_path / "a.jpg", picture(scene, day, exif=exif))
        return import_folder(library, tmp_path).get("a.jpg")

    put(tmp_path / "a.xmp", xmp(["private"]))
    empty(library, owner, shot("sea", 1))
    assert shot("forest", 1) is None
    assert not shot("forest", 2).statements.exists()
