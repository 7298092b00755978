import csv
import hashlib
import io
import json
import os
import shutil

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotator.errors import Refused
from annotator.models import Statement
from annotator.services.accounts import libraries
from annotator.services.export import exporting
from annotator.services.ingest import uploads
from annotator.services.keywords import arranging, tagging
from annotator.services.photos.photo_edits import set_details
from tests.imaging import pictures
from tests.imaging.pictures import dng, scene
from tests.pictures import fill, picture, put, xmp
from tests.spreadsheets import import_table
from tests.working import drain, import_folder

AWKWARD = ["Places|Japan|京都", "black/white", "for_mom", "R&D <new>", "People|Anna", "Pets|Anna"]
CAPTION = 'Two lines,\n"quoted" & <tagged>'


def records(library, query=""):
    library.refresh_from_db()
    lines = b"".join(exporting.json_lines(exporting.matching(library, query))).splitlines()
    return [json.loads(line) for line in lines]


def said(library):
    """By file name, what an export is to carry."""
    names = ("keywords", "rating", "caption", "title", "label")
    return {
        os.path.split(one["path"])[1]: [one[name] for name in names] for one in records(library)
    }


def tree(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {
        path: (hashlib.sha256(path.read_bytes()).digest(), path.stat().st_mtime_ns)
        for path in files
    }


def exiftool(path):
    return json.loads(pictures.exiftool("-j", "-struct", "-XMP:all", path))[0]


def upload(library, owner, seed, keyword):
    uploads.receive(library, owner, SimpleUploadedFile("a.jpg", picture("sea", seed)), [keyword])
    drain(library)


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "photos"


@pytest.fixture
def curated(library, owner, folder):
    put(folder / "a.jpg", picture("sea", 1, xmp=xmp(["old", "kept"])))
    put(folder / "b.png", picture("sea", 2, format="PNG"))
    put(folder / "trip" / "a.nef", dng(scene(1)))
    put(folder / "trip" / "a.xmp", xmp(["raw"], exif_GPSAltitude="12/1"))
    put(folder / "blank.jpg", picture("sea", 3))
    photos = import_folder(library, folder)
    ids = [photos[name].pk for name in ("a.jpg", "b.png", "a.nef")]
    tagging.tag(library, owner, ids, AWKWARD)
    tagging.untag(library, owner, ids, library.keywords.get(name="old").pk)
    set_details(library, owner, ids, caption=CAPTION, rating=4, title="Été", label="Red")
    return photos


def test_sidecars_carry_everything_into_a_new_library(library, curated, folder):
    originals = {path: state for path, state in tree(folder).items() if path.suffix != ".xmp"}
    before = records(library)
    outcome = exporting.write_xmp(library)
    assert (outcome.written, outcome.problems) == (4, [])
    names = {str(path.relative_to(folder)) for path in folder.rglob("*.xmp")}
    assert names == {"a.jpg.xmp", "b.png.xmp", "trip/a.nef.xmp", "trip/a.xmp"}
    read = exiftool(folder / "trip" / "a.xmp")
    assert set(read["HierarchicalSubject"]) == {*AWKWARD, "raw"}
    assert {"京都", "black/white", "Anna"} <= set(read["Subject"])
    assert (read["Rating"], read["Description"], read["GPSAltitude"]) == (4, CAPTION, "12 m")

    written = tree(folder)
    assert str(exporting.write_xmp(library)) == "0 written, 4 up to date already, 0 failed."
    assert tree(folder) == written
    assert originals.items() <= written.items()

    statements = list(Statement.objects.order_by("id").values())
    import_folder(library, folder)
    assert records(library) == before
    assert list(Statement.objects.order_by("id").values()) == statements
    fresh = libraries.create("Fresh")
    import_folder(fresh, folder)
    assert said(fresh) == said(library)


def test_copies_carry_everything_too(library, curated, folder, tmp_path):
    before, out = tree(folder), tmp_path / "out"
    assert not exporting.write_xmp(library, to=str(out), embed=True).problems
    assert tree(folder) == before
    assert set(exiftool(out / "photos" / "a.jpg")["HierarchicalSubject"]) == {*AWKWARD, "kept"}
    assert not (out / "photos" / "a.jpg.xmp").exists()
    assert exiftool(out / "photos" / "trip" / "a.xmp")["GPSAltitude"] == "12 m"
    assert exporting.write_xmp(library, to=str(out), embed=True).written == 0
    fresh = libraries.create("Fresh")
    import_folder(fresh, out)
    assert said(fresh) == said(library)


def test_a_tiff_with_several_pages_is_copied_whole(library, owner, folder, tmp_path):
    pages = pictures.save(scene(1), "TIFF", save_all=True, append_images=[scene(2)])
    put(folder / "pages.tif", pages)
    tagging.tag(library, owner, [import_folder(library, folder)["pages.tif"].pk], ["scan"])
    assert not exporting.write_xmp(library, to=str(tmp_path / "out"), embed=True).problems
    assert (tmp_path / "out" / "photos" / "pages.tif").read_bytes() == pages
    assert exiftool(tmp_path / "out" / "photos" / "pages.tif.xmp")["Subject"] == ["scan"]


def test_only_untouched_copies_are_replaced(library, owner, curated, tmp_path):
    out = tmp_path / "out"
    foreign = put(out / "photos" / "blank.jpg", b"someone else's")
    exporting.write_xmp(library, to=str(out), embed=True)
    edited = put(out / "photos" / "b.png", (out / "photos" / "b.png").read_bytes() + b"edit")
    tagging.tag(library, owner, [photo.pk for photo in curated.values()], ["later"])
    outcome = exporting.write_xmp(library, to=str(out), embed=True)
    assert sorted(problem.split(": ")[0] for problem in outcome.problems) == [
        str(edited),
        str(foreign),
    ]
    assert foreign.read_bytes() == b"someone else's"
    assert edited.read_bytes().endswith(b"edit")
    assert b"later" in (out / "photos" / "a.jpg").read_bytes()


def test_copies_in_a_library_folder_stay_out_of_it(library, curated, folder):
    before = records(library)
    for unfit in (folder, folder / "trip", folder.parent, folder / "a.jpg"):
        with pytest.raises(Refused, match="Cannot export into"):
            exporting.write_xmp(library, to=str(unfit), embed=True)
    with pytest.raises(Refused, match="originals are never changed"):
        exporting.write_xmp(library, embed=True)
    for _ in range(2):
        assert not exporting.write_xmp(library, to=str(folder / "out"), embed=True).problems
    import_folder(library, folder)
    assert records(library) == before


def test_predictions_go_out_on_request_and_never_come_back_as_given(library, folder):
    import_folder(library, fill(folder), schedule=True)
    before = records(library)
    guessed = next(one for one in before if one["predicted"] and not one["keywords"])
    sidecar = folder / f"{guessed['path']}.xmp"
    exporting.write_xmp(library)
    assert not sidecar.exists()
    exporting.write_xmp(library, predictions=True)
    assert set(exiftool(sidecar)["Subject"]) == set(guessed["predicted"])
    import_folder(library, folder)
    assert records(library) == before
    fresh = libraries.create("Fresh")
    import_folder(fresh, folder)
    assert said(fresh) == said(library)
    exporting.write_xmp(library)
    assert not exiftool(sidecar).get("Subject")


def test_two_photos_with_one_stem_are_not_mixed_up(library, owner, folder, tmp_path):
    put(folder / "x.nef", dng(scene(1)))
    put(folder / "x.cr2", dng(scene(2)))
    put(folder / "pair.nef", dng(scene(3)))
    put(folder / "pair.jpg", pictures.save(scene(3)))
    other = put(tmp_path / "elsewhere" / "photos" / "pair.jpg", picture("forest", 1)).parent
    import_folder(library, folder)
    import_folder(library, other)
    for photo in library.photos.all():
        tagging.tag(library, owner, [photo.pk], [f"number {photo.pk}"])
    before = records(library)
    outcome = exporting.write_xmp(library)
    assert [problem.count("another photo") for problem in outcome.problems] == [1, 1]
    names = {path.name for path in folder.glob("*.xmp")}
    assert names == {"x.nef.xmp", "x.cr2.xmp", "pair.xmp", "pair.nef.xmp", "pair.jpg.xmp"}
    import_folder(library, folder)
    assert records(library) == before
    exporting.write_xmp(library, to=str(tmp_path / "out"))
    assert len({path.read_bytes() for path in (tmp_path / "out").rglob("pair.jpg.xmp")}) == 2


def test_what_another_program_saved_since_the_last_scan_is_kept(library, owner, folder):
    put(folder / "a.jpg", picture())
    sidecar = put(folder / "a.xmp", xmp(["dropped", "renamed"], xmp_Rating=1))
    photo = import_folder(library, folder)["a.jpg"]
    tagging.tag(library, owner, [photo.pk], ["ours"])
    arranging.rename(library, owner, library.keywords.get(name="renamed").pk, "new name")
    sidecar.write_bytes(xmp(["renamed", "theirs"], xmp_Rating=5))
    exporting.write_xmp(library)
    read = exiftool(sidecar)
    assert (sorted(read["Subject"]), read["Rating"]) == (["new name", "ours", "theirs"], 5)
    tagging.untag(library, owner, [photo.pk], library.keywords.get(name="ours").pk)
    exporting.write_xmp(library)
    assert sorted(exiftool(sidecar)["Subject"]) == ["new name", "theirs"]


def test_permissions_are_kept_and_each_failure_is_told(library, curated, folder):
    (folder / "a.jpg").chmod(0o444)
    (folder / "trip" / "a.xmp").chmod(0o660)
    (folder / "trip" / "a.nef.xmp").symlink_to("a.xmp")
    broken = put(folder / "b.png.xmp", b"not XMP")
    outcome = exporting.write_xmp(library)
    assert (outcome.written, len(outcome.problems)) == (2, 2)
    assert (folder / "a.jpg.xmp").stat().st_mode & 0o777 == 0o644
    assert (folder / "trip" / "a.xmp").stat().st_mode & 0o777 == 0o660
    assert (folder / "trip" / "a.nef.xmp").is_symlink()
    assert broken.read_bytes() == b"not XMP"
    shutil.rmtree(folder / "trip")
    assert any(
        "a.nef: The original is offline" in one for one in exporting.write_xmp(library).problems
    )
    assert not (folder / "trip").exists()


def test_uploads_are_copied_out_with_their_sidecars(library, owner, tmp_path):
    upload(library, owner, 1, "first")
    upload(library, owner, 2, "second")
    assert ["another folder" in one for one in exporting.write_xmp(library).problems] == [True] * 2
    assert exporting.write_xmp(library, to=str(tmp_path / "out")).written == 4
    fresh = libraries.create("Fresh")
    import_folder(fresh, tmp_path / "out")
    assert sorted(one["keywords"] for one in records(fresh)) == [["first"], ["second"]]


def test_the_job_reports_and_only_a_server_administrator_picks_a_folder(library, owner, curated):
    with pytest.raises(Refused, match="server's administrator"):
        exporting.request(library, owner, to="/out")
    job = exporting.request(library, owner, query="kept")
    drain(library)
    job.refresh_from_db()
    assert job.result == {"written": 1, "unchanged": 0, "failed": 0, "problems": [], "warnings": []}


def test_csv_holds_no_formula_and_reads_back(library, owner, folder):
    words = ["=1+1", "+44", "-x", "@home", "a;=b", "'tis", 'say "hi", twice', "Places|京都"]
    for seed in range(len(words)):
        put(folder / f"{seed};=é.jpg", picture("sea", seed))
    for photo, word in zip(import_folder(library, folder).values(), words, strict=True):
        tagging.tag(library, owner, [photo.pk], [word, "~last"])
        set_details(library, owner, [photo.pk], caption=f"{word}\n{word};{word}", title=word)
    data = b"".join(exporting.csv_lines(exporting.matching(library)))
    assert data.startswith(b"\xef\xbb\xbfid,path,")
    for delimiter in ",;":
        rows = csv.reader(io.StringIO(data.decode("utf-8-sig"), newline=""), delimiter=delimiter)
        assert not [cell for row in rows for cell in row if cell.startswith(tuple("=+-@"))]
    fresh = libraries.create("Fresh")
    import_folder(fresh, folder)
    assert import_table(fresh, put(folder.parent / "t.csv", data)).found == len(words)
    assert [one["keywords"] for one in records(fresh)] == [
        one["keywords"] for one in records(library)
    ]


def test_json_follows_the_query_in_few_queries(library, photos, django_assert_max_num_queries):
    assert len(records(library)) == 12
    with django_assert_max_num_queries(8):
        assert [one["keywords"] for one in records(library, "keyword:sea")] == [["sea"]] * 2
    assert not list(exporting.these(libraries.create("Other"), [photos["se0.jpg"].pk]))
