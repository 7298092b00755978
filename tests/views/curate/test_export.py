import csv
import json

import pytest

from annotator.models import Job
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
