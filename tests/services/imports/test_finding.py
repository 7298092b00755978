import unicodedata

import pytest

from annotator.services.imports.finding import EXCLUDED, Way
from annotator.services.ingest import sources
from tests.catalogues import DigiKam
from tests.working import import_folder


def move_root(desk, absolute, relative=None):
    desk.made.set(
        "AgLibraryRootFolder",
        desk.made.root,
        absolutePath=absolute,
        relativePathFromCatalog=relative,
    )


def test_names_are_found_in_another_case_and_unicode_form(desk):
    desk.file(unicodedata.normalize("NFD", "Été/Café.JPG"))
    desk.made.photo("été/café.jpg", rating=2)
    move_root(desk, "D:/Photos/", "..\\PHOTOS\\")
    assert desk.bring().folders[0].way == Way.RELATIVE
    assert desk.library.photos.get().rating == 2


def test_each_way_to_a_folder(desk, tmp_path):
    desk.add("a.jpg")
    move_root(desk, f"{desk.folder}/", "../gone/")
    assert desk.bring(is_preview=True).folders[0].way == Way.ABSOLUTE
    move_root(desk, "D:/My Pictures/photos/")
    assert desk.bring(is_preview=True).found == 0
    [folder] = desk.bring(**{"d:\\my pictures\\": str(tmp_path)}).folders
    assert (folder.way, folder.now, folder.found) == (Way.GIVEN, str(desk.folder), 1)
    assert desk.bring(is_preview=True).folders[0].way == Way.GIVEN, "it is remembered"


@pytest.mark.parametrize(
    ("root", "path", "found"),
    [("Z:/Any", "Rome/a.jpg", 1), ("Z:/Rome", "a.jpg", 1), ("Z:/Paris", "a.jpg", 0)],
)
def test_a_catalogue_from_another_machine_finds_the_librarys_folders(desk, root, path, found):
    desk.file("Rome/a.jpg")
    import_folder(desk.library, desk.folder)
    desk.made.photo(path)
    move_root(desk, root)
    report = desk.bring(is_preview=True)
    assert (report.found, report.new) == (found, 0)


def test_excluded_folders_stay_out(desk, library):
    desk.add("private/a.jpg")
    sources.add(library, str(desk.folder), ["private"])
    assert EXCLUDED in desk.bring().omissions
    assert not library.files.exists()


def test_digikam_finds_its_collection_around_it_or_by_a_path_with_a_drive(desk):
    desk.file("Rome/a.jpg")
    for place, moves in ((desk.folder, {}), (desk.made.path.parent, {"C:\\Me": str(desk.folder)})):
        made = DigiKam(place / "digikam4.db", "/Me")
        made.photo("Rome/a.jpg")
        made.database.close()
        assert desk.bring(made.path, is_preview=True, **moves).found == 1
