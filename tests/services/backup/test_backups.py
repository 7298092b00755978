import json
import shutil
import sys
import tarfile
import threading
from datetime import timedelta

import pytest
from django.apps import apps
from django.contrib.auth.models import User
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.utils import timezone

from annotator import migrations
from annotator.errors import Refused
from annotator.models import Job, Library, Worker
from annotator.progress import no_progress
from annotator.queries.album_order import album_photos
from annotator.services.accounts import libraries
from annotator.services.backup import archive, saving, staging, tables, verifying
from annotator.services.backup.restoring import located, restore
from annotator.services.export import exporting
from annotator.services.ingest import uploads
from annotator.services.keywords import tagging
from annotator.services.photos import album_layout, albums
from annotator.services.photos.photo_edits import set_details
from tests.pictures import fill, picture, put
from tests.working import drain, import_folder

# A backup reads through a connection of its own, which sees only what is committed.
pytestmark = pytest.mark.django_db(transaction=True)
PLACE = ("id", "path", "files")


@pytest.fixture
def used(library, owner, tmp_path):
    """A trained library with an upload, an album and a name that is not UTF-8."""
    put(tmp_path / "photos" / "caf\udce9.jpg", picture("sea", 50))
    photos = import_folder(library, fill(tmp_path / "photos", 5, 4), schedule=True)
    ids = [photo.pk for photo in photos.values()][:3]
    uploads.receive(library, owner, SimpleUploadedFile("up.jpg", picture("sea", 51)), ["A|b"])
    set_details(library, owner, ids, caption='Tab\t"\\N" \\ 京都', rating=3)
    album = albums.create(library, "Best")
    albums.add(album, owner, ids)
    album_layout.move(album, owner, ids[1:2], None, after=False)
    album_layout.set_cover(album, owner, ids[1])
    drain(library)
    assert library.active_version_id
    return library


@pytest.fixture
def backup(used, tmp_path):
    saving.back_up(tmp_path / "backup.tar", None, overwrite=False)
    return tmp_path / "backup.tar"


def rows(names=tables.ENTERED | tables.COMPUTED):
    found = {name: list(tables.rows_of(name, None).order_by("id").values()) for name in names}
    for library in found["Library"]:
        del library["incarnation"]
    for source in found["Source"]:
        del source["next_scan"]
    return found


def seen(name="Photos", without=()):
    library = Library.objects.get(name=name)
    records = [details.record() for details in exporting.matching(library)]
    return [{key: one[key] for key in one if key not in without} for one in records]


def faults(library):
    checks = (verifying.original_faults, verifying.derived_faults)
    return [fault.message for check in checks for fault in check(library, False, no_progress)]


def test_every_table_is_either_saved_or_knowingly_left_out():
    models = apps.get_app_config("annotator").get_models()
    names = {model.__name__ for model in models if not model._meta.proxy}
    of_no_library = {"Worker", "Receipt", "Leftover"}
    assert names - {*tables.ENTERED, *tables.COMPUTED, *tables.LEFT_OUT} == of_no_library


def test_everything_comes_back_on_an_empty_server(used, backup):
    before, records = rows(), seen()
    tables.erase(None)
    shutil.rmtree(default_storage.location)
    libraries.first_library()
    _, (library,) = restore(backup)
    assert (rows(), seen(), faults(library)) == (before, records, [])
    assert library.incarnation != used.incarnation
    assert backup.stat().st_mode & 0o077 == 0
    assert libraries.create("Next").pk > library.pk


def test_nothing_is_replaced_unasked_or_by_a_bad_backup(used, owner, backup, monkeypatch):
    tagging.tag(used, owner, [used.photos.first().pk], ["later"])
    before, data = rows(), backup.read_bytes()
    with pytest.raises(Refused, match='replace the library "Photos" and the accounts'):
        restore(backup)
    with pytest.raises(Refused, match="Add --overwrite"):
        saving.back_up(backup, None, overwrite=False)
    with pytest.raises(Refused, match="is not a Tagkin backup"):
        saving.back_up(backup.parent / "photos" / "set0" / "su0.jpg", None, overwrite=True)

    bad, end = backup.with_name("bad.tar"), len(data.rstrip(b"\0"))
    flipped = [
        data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :] for at in range(200, end, end // 23)
    ]
    for damaged in (data[:100], data[: end // 2], data[: end - 70], data[: end - 5], *flipped):
        with pytest.raises(Refused, match="damaged or cut short"):
            restore(put(bad, damaged), overwrite=True)
    for other in (b"", b"hello", picture()):
        with pytest.raises(Refused, match="not a Tagkin backup"):
            restore(put(bad, other), overwrite=True)
    with pytest.raises(Refused, match="newer release"):
        restore(put(bad, data.replace(b'"format": 1', b'"format": 2')), overwrite=True)
    monkeypatch.setattr(saving, "applied_migrations", lambda _: {"annotator": ["9999_later"]})
    saving.back_up(bad, None, overwrite=True)
    with pytest.raises(Refused, match="newer release"):
        restore(bad, overwrite=True)

    worker = Worker.objects.create(host="elsewhere", pid=1, seen=timezone.now())
    with pytest.raises(Refused, match="Tagkin is running"):
        restore(backup, overwrite=True)
    worker.delete()
    shutil.rmtree(default_storage.path("thumbnails"))
    put(backup.parent / "obstacle", b"").rename(default_storage.path("thumbnails"))
    with pytest.raises(Refused, match="database is as it was"):
        restore(backup, overwrite=True)
    assert rows() == before


def test_it_holds_one_moment_and_blocks_no_writer(used, owner, tmp_path):
    before, ids, written = rows(), list(used.photos.values_list("id", flat=True)), []

    def tag():
        written.append(tagging.tag(used, owner, ids, [f"meanwhile {len(written)}"]))
        connection.close()

    def progress(done, step):
        writer = threading.Thread(target=tag)
        writer.start()
        writer.join(20)
        assert not writer.is_alive()

    saving.back_up(tmp_path / "backup.tar", None, False, progress)
    assert len(written) > 10
    restore(tmp_path / "backup.tar", overwrite=True)
    assert rows() == before


@pytest.mark.parametrize("whole_server", [False, True])
def test_one_library_joins_a_server_whose_ids_are_taken(
    used, owner, outsider, tmp_path, whole_server
):
    expected, scores = seen(without=PLACE), used.active_version.keyword_scores
    names = {word.name: scores[str(word.pk)] for word in used.keywords.filter(pk__in=scores)}
    User.objects.update(is_superuser=True)
    saving.back_up(tmp_path / "one.tar", None if whole_server else used, False)
    libraries.rename(used, "Kept")
    User.objects.filter(pk=owner.pk).update(username="renamed")
    kept = seen("Kept")

    _, (library,) = restore(tmp_path / "one.tar", "Photos" if whole_server else None)
    assert (seen(without=PLACE), seen("Kept"), faults(library)) == (expected, kept, [])
    version = library.active_version
    words = library.keywords.filter(pk__in=version.keyword_ids)
    assert {word.name: version.keyword_scores[str(word.pk)] for word in words} == names
    assert library.files.get(folder=None).stored_as.startswith(f"uploads/{library.pk}/")
    assert library.albums.get().entries.filter(photo__library=library).count() == 3
    album = library.albums.get()
    assert (album.order, album_photos(album).ids()[0]) == ("manual", album.cover_id)
    member = library.memberships.get().user
    assert (member.username, member.is_superuser, User.objects.count()) == ("owner", False, 3)

    with pytest.raises(Refused, match=r'replace the library "Photos"\. Add'):
        restore(tmp_path / "one.tar", "Photos")
    _, (library,) = restore(tmp_path / "one.tar", "Photos", overwrite=True)
    assert (seen(without=PLACE), seen("Kept")) == (expected, kept)
    assert library.memberships.get().user == member


def test_the_daily_backup_rotates_and_restores(used, owner, settings, monkeypatch):
    settings.TAGKIN_DAILY_BACKUPS, start = 2, timezone.now()
    for day in range(3):
        with monkeypatch.context() as patch:
            patch.setattr(timezone, "now", lambda day=day: start + timedelta(days=day))
            job = Job.objects.create(kind=Job.Kind.BACKUP)
            saving.run_job(job, no_progress)
    job.delete()
    Job.objects.all().delete()
    assert len(saving.daily()) == 2
    assert saving.daily()[0] == job.result["stored_as"]
    with tarfile.open(default_storage.path(saving.daily()[0])) as tar:
        assert not [name for name in tar.getnames() if "files/" in name or "features" in name]
    expected = seen(without=("predicted",))
    tagging.tag(used, owner, [used.photos.first().pk], ["a mistake"])

    with located(saving.daily()[0]) as path:
        _, (library,) = restore(path, overwrite=True)
    assert seen(without=("predicted",)) == expected
    assert not any(one["predicted"] for one in seen())
    drain(library, schedule=True)
    assert any(one["predicted"] for one in seen())
    assert faults(library) == []


LATER = """
from django.db import migrations, models

def shout(apps, editor):
    apps.get_model("annotator", "Album").objects.update(name=models.functions.Upper("name"))

class Migration(migrations.Migration):
    dependencies = [("annotator", {last!r})]
    operations = [migrations.RunPython(shout)]
"""


def test_an_older_backup_is_migrated(used, backup, tmp_path, monkeypatch):
    expected = [{**one, "albums": [name.upper() for name in one["albums"]]} for one in seen()]
    last = staging.applied_migrations(connection)["annotator"][-1]
    put(tmp_path / "later" / "9999_later.py", LATER.format(last=last).encode())
    monkeypatch.setattr(migrations, "__path__", [*migrations.__path__, str(tmp_path / "later")])
    monkeypatch.setattr("django.db.migrations.loader.reload", lambda module: module)
    _, (library,) = restore(backup, overwrite=True)
    del sys.modules["annotator.migrations.9999_later"]
    assert (library.albums.get().name, seen()) == ("BEST", expected)


def test_any_tar_program_can_read_it(used, backup):
    with tarfile.open(backup) as tar:
        assert json.load(tar.extractfile(archive.MANIFEST))["libraries"] == {"Photos": used.pk}
        upload = tar.extractfile(f"files/{used.files.get(folder=None).stored_as}")
        assert upload.read() == picture("sea", 51)
