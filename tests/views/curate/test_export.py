import csv
import io
import json
import zipfile

import pytest

from annotator.models import Job
from annotator.services.photos import albums, photo_edits
from tests.api.conftest import Api
from tests.working import drain


def test_any_member_downloads_what_a_search_finds(visit, viewer, outsider, photos):
    assert "2 photos" in visit(viewer).text("export", q="sea")
    table = visit(viewer).get("export", q="sea", format="csv")
    assert table["Content-Disposition"] == 'attachment; filename="photos.csv"'
    rows = csv.DictReader(table.getvalue().decode("utf-8-sig").splitlines())
    assert [row["keywords"] for row in rows] == ["sea", "sea"]
    lines = visit(viewer).get("export", format="json").getvalue().splitlines()
    assert {json.loads(line)["id"] for line in lines} == {photo.pk for photo in photos.values()}
    assert visit(outsider).get("export", format="json").status_code == 404


def test_a_bad_query_gets_a_hint(as_owner):
    assert "bracket is not closed" in as_owner.text("export", q="(sea")
    assert as_owner.get("export", q="(sea", format="csv").status_code == 400


def test_only_the_servers_administrator_writes_files(as_owner, photos):
    assert "only its administrator" in as_owner.text("export")
    assert as_owner.post("export", where="beside").status_code == 403


@pytest.mark.parametrize(
    ("where", "folder", "name"),
    [("beside", "photos", "se0*.xmp"), ("folder", "out", "se0*.xmp"), ("copies", "out", "se0.jpg")],
)
def test_keywords_are_written_where_asked(as_root, library, photos, tmp_path, where, folder, name):
    as_root.post("export", where=where, destination=tmp_path / "out", q="sea")
    assert library.jobs.get(kind=Job.Kind.EXPORT).arguments["predictions"] is False
    drain(library)
    assert b">sea<" in next((tmp_path / folder).rglob(name)).read_bytes()
    assert not list(tmp_path.rglob("fo0*.xmp"))
    assert (tmp_path / "out").exists() == (where != "beside")
    assert "0 failed" in as_root.text("export")


@pytest.mark.parametrize(("folder", "cause"), [("", "Give the folder"), ("out", "whole path")])
def test_a_bad_folder_is_refused_and_the_choices_kept(as_root, photos, folder, cause):
    response = as_root.post("export", where="copies", destination=folder)
    assert (response.status_code, cause in response.text) == (400, True)
    assert 'value="copies" checked' in response.text


def names_in(response):
    return zipfile.ZipFile(io.BytesIO(response.getvalue())).namelist()


def test_a_viewer_takes_a_selection_or_an_album_but_nothing_hidden(
    visit, library, owner, viewer, photos
):
    ids = [photos[name].pk for name in ("se0.jpg", "se1.jpg", "fo0.jpg")]
    albums.create_with(library, owner, "Best", ids)
    photo_edits.set_details(library, owner, ids[2:], hidden=True)
    page, runs = visit(viewer), ",".join(map(str, ids))
    assert "?photos=" in page.post("export_selection", photos=runs)["Location"]
    for which in ({"photos": runs}, {"album": library.albums.get().pk}):
        assert "2 photos" in " ".join(page.text("export", **which).split())
        copies = page.post("export_selection", format="copies", agency="shutterstock", **which)
        assert sorted(names_in(copies)) == ["Read me.txt", "Shutterstock.csv", "se0.jpg", "se1.jpg"]
        table = page.post("export_selection", format="csv", **which)
        assert len(table.getvalue().splitlines()) == 3
    refused = page.post("export_selection", format="copies", photos=runs, long_edge="5")
    assert (refused.status_code, "100 to 65,500 pixels" in refused.text) == (400, True)


def test_copies_of_a_selection_are_written_by_a_job(as_root, library, photos, tmp_path):
    given = {"deliver": 1, "photos": photos["se0.jpg"].pk, "agency": "adobe"}
    assert "need a folder" in as_root.post("export", **given).text
    as_root.post("export", to=tmp_path / "out", **given)
    drain(library)
    assert {path.name for path in (tmp_path / "out").glob("[!.]*")} == {"AdobeStock.csv", "se0.jpg"}
    assert "less than the 4 megapixels" in as_root.text("export")


def test_the_api_gives_copies_and_their_csv(library, viewer, photos):
    api, given = Api(viewer, library), {"query": "keyword:sea", "agency": "adobe"}
    with zipfile.ZipFile(io.BytesIO(api("POST export/copies/", long_edge=100, **given))) as archive:
        assert archive.read("AdobeStock.csv") == api("POST export/agency-csv/", **given)
        assert archive.read("AdobeStock.csv").count(b",sea,") == 2
    assert len(api("POST export/json/", ids=[photos["se0.jpg"].pk]).splitlines()) == 1
