import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotator.importers.entries import Entry
from annotator.models import File
from annotator.services.imports import row_finding
from annotator.services.imports.row_finding import find_rows
from annotator.services.ingest import uploads
from annotator.services.photos.photo_edits import set_details
from tests.pictures import picture, put
from tests.working import drain, import_folder

PATHS = ("2019/day/IMG_1.jpg", "2020/day/IMG_1.jpg", "2020/Été.jpg", "2020/1987.004.12.jpg")


@pytest.fixture
def find(library, owner, tmp_path):
    for seed, path in enumerate(PATHS):
        put(tmp_path / "Photos" / path, picture(seed=seed))
    import_folder(library, tmp_path / "Photos")
    uploads.receive(library, owner, SimpleUploadedFile("sent.jpg", picture(seed=9)))
    drain(library)
    files = {
        file.pk: file.path.partition("/Photos/")[2] or file.name for file in File.objects.all()
    }
    for pk, path in files.items():
        if mark := {PATHS[0]: "MS 1", PATHS[1]: "Box 2", PATHS[2]: "Box 2"}.get(path):
            set_details(library, owner, [File.objects.get(pk=pk).photo_id], identifier=mark)

    def find(*rows, on_server=False):
        pairs = (row if isinstance(row, tuple) else (row, "") for row in rows)
        entries = [Entry(path, values={"identifier": mark}) for path, mark in pairs]
        return [files.get(one, one) for one in find_rows(library, entries, str, on_server)]

    return find


def test_a_row_finds_the_one_photo_that_it_can_mean(find, library, tmp_path):
    meant = {
        f"{tmp_path}/Photos/{PATHS[0]}": PATHS[0],
        "2020/day/img_1.JPG": PATHS[1],
        "E\u0301te\u0301": PATHS[2],
        "D:/Old disk/2020/Été.jpg": PATHS[2],
        "Phone/sent.jpg": "sent.jpg",
        library.files.get(folder=None).path: "sent.jpg",
        ("", "ms 1"): PATHS[0],
        ("", "1987.004.12"): PATHS[3],
        ("IMG_1.jpg", "Box 2"): PATHS[1],
        ("renamed.jpg", "MS 1"): PATHS[0],
        "IMG_1.jpg": row_finding.SEVERAL,
        "day/IMG_1.jpg": row_finding.SEVERAL,
        "2021/day/IMG_1.jpg": row_finding.NO_FILE,
        ("", "Box 2"): row_finding.SHARED_IDENTIFIER,
        ("", "MS 2"): row_finding.NO_IDENTIFIER,
        "..": row_finding.NO_FILE,
    }
    assert {row: find(row)[0] for row in meant} == meant

    assert find("a/sent.jpg", "b/sent.jpg") == [row_finding.SAME_FILE] * 2
    assert find(("x.jpg", "MS 1"), ("y.jpg", "MS 1")) == [row_finding.NO_FILE] * 2
    namesake = str(put(tmp_path / "Card" / PATHS[2], picture(seed=8)))
    assert find(namesake, on_server=True) == [row_finding.NOT_IMPORTED]
