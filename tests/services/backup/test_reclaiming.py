import shutil
from pathlib import Path

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile

from annotator.errors import Refused
from annotator.models import ApiToken, File, Invitation, Library, Role, ShareLink
from annotator.progress import no_progress
from annotator.queries.access import photos_of
from annotator.services import stored_files
from annotator.services.accounts import libraries, sharing, tokens, users
from annotator.services.backup import repairing, saving, tables
from annotator.services.backup.restoring import restore
from annotator.services.ingest import uploads
from annotator.services.photos import albums, trash
from tests.pictures import picture
from tests.working import drain

pytestmark = pytest.mark.django_db(transaction=True)
OLD, NEW, OTHER = (picture("sea", seed) for seed in range(3))


def upload(library, owner, data, name):
    uploads.receive(library, owner, SimpleUploadedFile(name, data))
    drain(library)


def empty_all(library, owner):
    trash.discard(library, owner, library.photos.values_list("id", flat=True))
    trash.empty(library)
    drain(library)


def originals(name):
    library = Library.objects.get(name=name)
    drain(library)
    return {photo.name: Path(photo.files.get().path).read_bytes() for photo in photos_of(library)}


def nothing_is_stray_or_shared():
    named = File.objects.filter(folder=None).values_list("stored_as", flat=True)
    return sorted(named) == sorted(stored_files.names_under("uploads"))


def save(path, library=None, complete=False):
    with path.open("wb") as file:
        saving.write(file, library, complete, no_progress)
    return path


@pytest.fixture
def daily(library, owner, tmp_path):
    """A daily backup that holds one upload, and is older than another."""
    upload(library, owner, OLD, "old.jpg")
    path = save(tmp_path / "daily.tar")
    upload(library, owner, NEW, "new one.jpg")
    return path


@pytest.mark.parametrize(("emptied", "other"), [("Kept", "Photos"), ("Photos", "Kept")])
def test_a_library_restored_beside_itself_has_its_own_uploads(
    library, owner, daily, emptied, other
):
    libraries.rename(library, "Kept")
    restore(daily, "Photos")
    assert originals("Photos") == originals("Kept") == {"old.jpg": OLD, "new one.jpg": NEW}
    empty_all(Library.objects.get(name=emptied), owner)
    assert originals(other) == {"old.jpg": OLD, "new one.jpg": NEW}
    assert nothing_is_stray_or_shared()


@pytest.fixture
def twin(library, owner, daily):
    """As the first release restored it: its rows name the other library's files."""
    libraries.rename(library, "Kept")
    _, (twin,) = restore(daily, "Photos")
    drain(twin)
    for file in twin.files.all():
        default_storage.delete(file.stored_as)
        file.stored_as = library.files.get(sha256=file.sha256).stored_as
        file.save()
    return twin


@pytest.mark.parametrize("end", [empty_all, lambda one, _: libraries.delete(one, one.name)])
@pytest.mark.parametrize("order", [1, -1])
def test_uploads_that_two_libraries_share_go_with_the_last(library, twin, owner, end, order):
    first, last = [library, twin][::order]
    end(first, owner)
    assert originals(last.name) == {"old.jpg": OLD, "new one.jpg": NEW}
    end(last, owner)
    drain(libraries.create("Next"))
    assert not list(stored_files.names_under("uploads"))


def test_the_backup_of_a_library_that_shared_its_uploads_restores_them(twin, tmp_path):
    path = save(tmp_path / "twin.tar", twin, complete=True)
    tables.erase(None)
    shutil.rmtree(default_storage.location)
    restore(path)
    assert originals("Photos") == {"old.jpg": OLD, "new one.jpg": NEW}


@pytest.mark.parametrize("name", [None, "Photos"])
@pytest.mark.parametrize("database_lost", [False, True])
def test_newer_uploads_are_taken_in(daily, name, database_lost):
    if database_lost:
        tables.erase(None)
        libraries.first_library()
    for _ in range(2):
        restore(daily, name, overwrite=True)
        newer = "new_one.jpg" if database_lost else "new one.jpg"
        assert originals("Photos") == {"old.jpg": OLD, newer: NEW}
        assert nothing_is_stray_or_shared() and Library.objects.count() == 1


def test_uploads_of_a_library_that_the_backup_lacks_are_kept_apart(daily, outsider):
    upload(Library.objects.get(name="Another"), outsider, OTHER, "private.jpg")
    _, (_, shelter) = restore(daily, overwrite=True)
    assert originals("Uploads of Another") == {"private.jpg": OTHER}
    assert not shelter.memberships.exists() and len(originals("Photos")) == 2
    assert libraries.create("Next").pk > shelter.pk


@pytest.mark.parametrize("name", [None, "Photos"])
def test_another_library_with_the_same_name_and_id_keeps_its_uploads_to_itself(
    library, daily, name
):
    Library.objects.update(created="2020-01-01T00:00Z")
    restore(daily, name, overwrite=True)
    assert originals("Photos") == {"old.jpg": OLD}
    assert originals("Uploads of Photos") == {"old.jpg": OLD, "new one.jpg": NEW}
    assert nothing_is_stray_or_shared()


def test_an_upload_emptied_since_is_offline_until_it_is_sent_again(library, owner, daily):
    empty_all(library, owner)
    _, restored = restore(daily, overwrite=True)
    ((library, outcome),) = restored.items()
    assert (outcome.newer, outcome.gone, library.photos.get().offline) == (0, 1, True)
    upload(library, owner, OLD, "again.jpg")
    assert (originals("Photos"), library.photos.get().offline) == ({"old.jpg": OLD}, False)


def test_a_restore_that_fails_leaves_no_copies(library, daily, monkeypatch):
    def fail(library):
        raise OSError("No space left on device")

    libraries.rename(library, "Kept")
    monkeypatch.setattr(repairing, "queue_missing", fail)
    with pytest.raises(Refused, match="as it was"):
        restore(daily, "Photos")
    assert nothing_is_stray_or_shared()


@pytest.mark.parametrize("beside", [False, True])
def test_what_was_revoked_since_stays_revoked(library, owner, tmp_path, beside):
    album = albums.create(library, "Best")
    made = [
        (sharing.share(album), users.invite(library, Role.EDITOR)[0], tokens.create(owner, "a")[0])
        for _ in range(2)
    ]
    path = save(tmp_path / "daily.tar")
    for revoked in made[1]:
        revoked.delete()
    if beside:
        libraries.rename(library, "Kept")
    restore(path, "Photos" if beside else None, overwrite=True)
    assert (ShareLink.objects.get(), Invitation.objects.get(), ApiToken.objects.get()) == made[0]
