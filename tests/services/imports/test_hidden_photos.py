"""A photo that its catalogue hides must not show for a moment, at any step of the workers."""

from pathlib import Path

import pytest
from django.utils import timezone

from annotator.importers.apple_photos import STRAY
from annotator.models import HiddenFile, Photo, Worker
from annotator.progress import no_progress
from annotator.services.imports import runs
from annotator.services.imports.report import Report
from annotator.services.ingest import importing, scanning, sources
from annotator.services.photos import photo_edits
from annotator.tasks import steps
from tests import working
from tests.catalogues import DigiKam
from tests.imaging import pictures
from tests.importers.photos_library import PhotosLibrary
from tests.pictures import put
from tests.services.ingest.shoebox import jpeg
from tests.spreadsheets import import_table
from tests.working import drain, import_folder


@pytest.fixture
def ever_shown(library, monkeypatch):
    """The names of the files of every photo that a viewer could see after any batch."""
    names = set()

    def take_next(worker):
        worked = steps.take_next(worker)
        shown = library.files.filter(photo__state=Photo.State.LIVE, photo__hidden=False)
        names.update(file.shown_name or file.name for file in shown)
        return worked

    monkeypatch.setattr(working, "take_next", take_next)
    monkeypatch.setattr(steps, "FILES_AT_ONCE", 1)
    return names


@pytest.fixture
def made(tmp_path):
    return PhotosLibrary(tmp_path / "Pictures/Photos Library.photoslibrary")


@pytest.fixture
def worker(db):
    return Worker.objects.create(host="another", pid=0, seen=timezone.now())


def hidden(library):
    return {photo.name for photo in library.photos.filter(hidden=True)}


@pytest.mark.parametrize("is_watched", [False, True])
def test_of_apple_photos(desk, library, made, ever_shown, is_watched):
    _, seen = made.add("seen.jpg", jpeg(1))
    _, stem = made.add("private.jpg", jpeg(2), ZHIDDEN=1)
    put(Path(f"{stem}_4.dng"), pictures.dng(pictures.scene(2)))
    made.add("deleted.jpg", jpeg(3), ZTRASHEDSTATE=1)

    def bring():
        return import_folder(library, made.path.parent) if is_watched else desk.bring(made.path)

    bring()
    made.add("later.jpg", jpeg(4), ZHIDDEN=1)
    bring()
    assert hidden(library) == {"private.jpg", "later.jpg"}
    assert ever_shown - {f"{seen.name}.jpeg"} == {"seen.jpg"}
    assert (library.photos.count(), library.files.count()) == (3, 4)
    assert not HiddenFile.objects.exists()


def test_of_digikam_with_a_copy_that_it_shows(desk, library, tmp_path, ever_shown):
    made = DigiKam(tmp_path / "digikam4.db", desk.folder)
    for name, seed, status in (("a/copy.jpg", 1, 1), ("b/seen.jpg", 2, 1), ("c/private.jpg", 1, 2)):
        put(desk.folder / name, jpeg(seed))
        made.photo(name, status=status)
    assert desk.bring(made.path).changes["hidden photos"] == 1
    assert ever_shown == {"seen.jpg"}


def test_of_a_table_that_comes_with_its_folder(library, tmp_path, ever_shown, worker):
    folder = tmp_path / "photos"
    for name, seed in (("a copy.jpg", 1), ("private.jpg", 1), ("seen.jpg", 2)):
        put(folder / name, jpeg(seed))
    put(folder / "private.dng", pictures.dng(pictures.scene(1)))
    importing.add_paths(library, [str(folder)], [], no_progress, worker)
    drain(library)
    assert not library.photos.exists()
    worker.delete()
    import_table(library, put(tmp_path / "t.csv", b"File,Hidden\nprivate.jpg,yes\nseen.jpg,no"))
    assert ever_shown == {"seen.jpg"}
    assert library.photos.count() == 2


def test_the_catalogue_or_a_person_can_show_it_again(desk, library, owner, made, worker):
    first, _ = made.add("first.jpg", jpeg(1), ZHIDDEN=1)
    made.add("second.jpg", jpeg(2), ZHIDDEN=1)
    runs.start(runs.at_path(library, str(made.path)), is_preview=False)
    # Between the marking of its file and the reading.
    assert steps.take_next(worker)
    assert HiddenFile.objects.count() == 2
    made.execute("UPDATE ZASSET SET ZHIDDEN = 0 WHERE Z_PK = ?", first)
    drain(library)
    assert hidden(library) == {"second.jpg"}

    photo_edits.set_details(library, owner, [desk.photo("second.jpg").pk], hidden=False)
    desk.bring(made.path)
    assert hidden(library) == set()


def test_a_file_that_cannot_be_read_holds_up_no_other(desk, library, made):
    made.add("broken.jpg", b"not a picture", ZHIDDEN=1)
    made.add("seen.jpg", jpeg(1))
    desk.bring(made.path)
    assert [photo.name for photo in library.photos.all()] == ["seen.jpg"]


def test_a_photos_library_comes_back_with_its_disk(library, made, tmp_path):
    made.add("a.jpg", jpeg(1))
    import_folder(library, made.path.parent)
    made.path.rename(tmp_path / "away")
    scanning.scan(sources.add(library, str(made.path.parent)))
    drain(library)
    assert library.files.get().missing
    (tmp_path / "away").rename(made.path)
    assert list(import_folder(library, made.path.parent)) == ["a.jpg"]
    assert not library.files.get().missing


def test_an_original_that_photos_does_not_know_is_named_and_left(library, made):
    made.add("a.jpg", jpeg(1))
    put(made.path / "originals/0/stray.jpeg", jpeg(2))
    assert list(import_folder(library, made.path.parent)) == ["a.jpg"]
    run = library.imports.get()
    assert Report.from_stored(run.report).omissions[STRAY]["subjects"] == ["originals/0/stray.jpeg"]
    import_folder(library, made.path.parent)
    assert library.imports.get() == run


def test_a_damaged_database_lets_no_original_in(library, made):
    made.add("private.jpg", jpeg(1), ZHIDDEN=1)
    database = made.path / "database/Photos.sqlite"
    whole = database.read_bytes()
    database.write_bytes(whole[:100] + bytes(len(whole) - 100))
    assert import_folder(library, made.path.parent) == {}
    assert library.imports.get().status == "failed"
    database.write_bytes(whole)
    import_folder(library, made.path.parent)
    assert hidden(library) == {"private.jpg"}
