import io
import json
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from PIL import Image

from annotator.views import params
from tests.pictures import picture
from tests.working import drain


def sent(data, name="picture.jpg"):
    return SimpleUploadedFile(name, data)


def test_an_upload_is_followed_until_it_can_be_found(api, library):
    data = picture("sea", 9)
    received = api("POST photos/", 202, file=sent(data, "côte.jpg"), keywords=["sea; Places|Brest"])
    assert (received["state"], received["was_known"]) == ("pending", False)
    drain(library)
    state = api(f"GET uploads/{received['id']}/")
    assert state["state"] == "ready" and api.names(q="Brest") == ["côte.jpg"]

    photo = f"photos/{state['photo_id']}/"
    assert {one["path"] for one in api(f"GET {photo}")["keywords"]} == {"sea", "Places|Brest"}
    assert api(f"GET {photo}original/") == data
    for rendition in ("thumbnail", "preview"):
        assert Image.open(io.BytesIO(api(f"GET {photo}{rendition}/"))).size == (96, 64)
    assert api("POST photos/", file=sent(data))["was_known"]


def test_a_bad_upload_is_told_with_its_cause(api, library):
    assert (
        "notes.jpg" in api("POST photos/", 400, file=sent(b"text", "notes.jpg"))["error"]["message"]
    )
    received = api("POST photos/", file=sent(b"\xff\xd8\xff\xe0 and nothing more"))
    drain(library)
    state = api(f"GET uploads/{received['id']}/")
    assert state["state"] == "failed" and state["problem"]
    assert api("GET problems/files/")["results"] == [state]
    assert api("POST problems/retry/") == {"count": 1}


def test_paging_misses_nothing_when_photos_go_meanwhile(api, photos):
    everything, seen, more = api.names(), [], {}
    while True:
        page = api("GET photos/", limit=5, **more)
        seen += [photo["name"] for photo in page["results"]]
        if page["next"] is None:
            break
        api("POST batch/trash/", ids=[page["results"][0]["id"]])
        more = {"cursor": page["next"]}
    assert seen == everything and len(seen) == 12
    (month,) = api("GET months/")["results"]
    assert month["count"] == len(api.names(month=month["month"])) == 10
    assert api.names(month="1999-01") == []


def test_folders(api, photos):
    folders = api("GET folders/")["results"]
    assert [(one["name"], one["count"]) for one in folders] == [(f"set{n}", 4) for n in range(3)]
    assert {name[:2] for name in api.names(folder=folders[1]["key"])} == {"fo"}


def test_a_page_costs_the_same_queries_at_any_length(api, photos):
    def cost(limit):
        with CaptureQueriesContext(connection) as queries:
            api("GET photos/", limit=limit)
        return len(queries)

    cost(1)
    assert cost(2) == cost(12)


def test_batches_go_by_ids_or_query_and_can_be_undone(api, photos):
    change = api("POST batch/tag/", query="sea", keywords=["holiday"])
    assert sorted(api.names(q="holiday")) == ["se0.jpg", "se1.jpg"]
    assert api(f"POST changes/{change['id']}/undo/")["undone"] and api.names(q="holiday") == []

    sea, first = api("GET keywords/complete/", q="se")["results"][0]["id"], photos["se0.jpg"].pk
    api("POST batch/untag/", ids=[first], keyword_id=sea)
    api("POST batch/answer/", ids=[photos["se3.jpg"].pk], keyword_id=sea, verdict="confirmed")
    assert sorted(api.names(q="keyword:sea")) == ["se1.jpg", "se3.jpg"]

    api("POST batch/edit/", query="keyword:sea", rating=4)
    api(f"PATCH photos/{first}/", caption="Low tide")
    assert api.names(q="tide") == ["se0.jpg"] and len(api.names(q="rating:4")) == 2

    api("POST batch/trash/", query="keyword:forest")
    api("POST batch/restore/", query="is:trashed fo0")
    assert api("DELETE trash/") == {"count": 1} and len(api.names()) == 11


def test_downloads(api, photos, library, owner):
    archive = zipfile.ZipFile(io.BytesIO(api("POST batch/zip/", query="keyword:sea")))
    assert sorted(archive.namelist()) == ["se0.jpg", "se1.jpg"]
    lines = api("GET export/json/", q="keyword:sea").splitlines()
    assert [json.loads(line)["keywords"] for line in lines] == [["sea"]] * 2
    assert len(api("GET export/csv/").splitlines()) == 13

    owner.is_superuser = True
    owner.save()
    job = api("POST export/xmp/", 202, query="keyword:sea")
    drain(library)
    assert api(f"GET jobs/{job['id']}/")["result"]["written"] == 2


def test_similar_to_a_photo_a_rectangle_and_a_picture(api, photos):
    address = f"GET photos/{photos['fo0.jpg'].pk}/similar/"
    for found in (
        api(address, limit=2),
        api(address, limit=2, box="0,0,0.9,1"),
        api("POST similar/", limit=2, file=sent(picture("forest", 30))),
    ):
        assert [hit["name"][:2] for hit in found["results"]] == ["fo", "fo"]
    assert {hit["name"][:2] for hit in api(address, q="keyword:sea")["results"]} == {"se"}
    assert "rectangle" in api(address, 400, box="0,0,nan,1")["error"]["message"]


@pytest.mark.parametrize("encoder", ["off", "on"])
def test_annotating_stores_nothing_and_agrees_with_an_import(request, api, library, encoder):
    if encoder == "on":
        request.getfixturevalue("with_encoder")
    data = picture("sunset", 30)
    if encoder == "off":
        assert "no model" in api("POST annotate/", 400, file=sent(data))["error"]["message"]
        request.getfixturevalue("photos")
        api("POST versions/", method="patsi")
        drain(library)
    with CaptureQueriesContext(connection) as queries:
        found = api("POST annotate/", file=sent(data))["results"]
    assert not [one for one in queries if "SELECT" not in one["sql"] and "token" not in one["sql"]]

    received = api("POST photos/", file=sent(data))
    drain(library)
    photo_id = api(f"GET uploads/{received['id']}/")["photo_id"]
    photo = api(f"GET photos/{photo_id}/")
    imported = {one["path"]: one["confidence"] for one in photo["suggestions"]}
    annotated = {one["path"]: one["confidence"] for one in found if one["suggested"]}
    assert found and annotated == pytest.approx(imported, abs=0.02)
    assert encoder == "on" or found[0]["path"] == "sunset"


@pytest.mark.parametrize(
    ("line", "given", "status", "field"),
    [
        ("GET photos/", {"limit": 501}, 400, "limit"),
        ("GET photos/", {"q": "a" * 1001}, 400, "q"),
        ("GET photos/", {"q": "rating:lots"}, 400, None),
        ("GET photos/", {"query": "sea"}, 400, "query"),
        ("GET photos/", {"cursor": "9" * 19}, 400, None),
        (f"GET photos/{10**30}/", {}, 404, None),
        ("POST batch/trash/", {}, 400, None),
        ("POST batch/trash/", {"ids": [], "query": ""}, 400, None),
        ("POST batch/trash/", {"ids": [1] * 10_001}, 400, "ids"),
        ("POST batch/tag/", {"ids": ["x"], "keywords": ["a"]}, 400, "ids"),
        ("POST batch/trash", {"ids": [1]}, 404, None),
        ("POST photos/", {"file": "text"}, 415, None),
        ("PUT photos/", {}, 405, None),
        ("GET sources/", {}, 403, None),
    ],
)
def test_every_error_has_one_shape(api, line, given, status, field):
    (error,) = api(line, status, **given).values()
    assert error.keys() == {"code", "message", "fields"} and error["message"]
    assert list(error["fields"]) == ([field] if field else [])


@pytest.mark.parametrize("body", ["{", "[" * 100_000, "[]", "null", "1" * 5000, b"\xff"], ids=len)
def test_malformed_json_is_refused(api, body):
    response = api.client.post(f"{api.root}albums/", body, content_type="application/json")
    assert response.json()["error"]["code"] == "invalid"


def test_a_query_that_matches_too_many_changes_nothing(api, photos, monkeypatch):
    monkeypatch.setattr(params, "MAX_SELECTED", 11)
    assert "limit is 11" in api("POST batch/trash/", 400, query="")["error"]["message"]
    assert len(api.names()) == 12
