import io
import re

import pytest
from PIL import Image

from annotator.services.photos import photo_edits, trash
from tests.bursts import burst_frame
from tests.pictures import picture, put
from tests.working import import_folder

FETCH = {"X-Requested-With": "fetch"}


@pytest.fixture
def ids(library, tmp_path):
    """A burst of three, and a photo from a minute later."""
    for number in range(4):
        put(tmp_path / f"in/{number}.jpg", burst_frame(number, number, minute=15 + number // 3))
    return [photo.pk for _, photo in sorted(import_folder(library, tmp_path / "in").items())]


def runs(ids):
    return ",".join(map(str, ids))


def values(library, *names):
    return list(library.photos.order_by("name").values_list(*names))


def test_taking_flags_off_leaves_stars(as_owner, library, ids):
    def do(action, value, photos):
        return as_owner.post("change_photos", headers=FETCH, do=action, value=value, photos=photos)

    do("rate", 3, runs(ids))
    do("flag", "picked", runs(ids[:2]))
    assert do("flag", "rejected", runs(ids[1:3])).json()["revision"] == library.revision
    assert values(library, "picked", "rating") == [(True, 3), (False, -1), (False, -1), (False, 3)]
    assert do("flag", "none", runs(ids)).json()["message"] == "Removed the flag of 3 photos"
    assert values(library, "rating") == [(3,), (None,), (None,), (3,)]
    assert not library.photos.filter(picked=True)
    assert do("flag", "maybe", ids[0]).status_code == 400


def test_any_list_is_narrowed_by_its_marks(as_owner, owner, library, ids):
    marks = [{"picked": True, "label": "RED", "rating": 4}, {"rating": -1}, {"label": "Reddish"}]
    for pk, fields in zip(ids, marks, strict=False):
        photo_edits.set_details(library, owner, [pk], **fields)
    for only, expected in {
        "picked": [0],
        "rejected": [1],
        "unflagged": [2, 3],
        "kept,unlabelled": [3],
        "red,3": [0],
        "5": [],
        "0": [2, 3],
    }.items():
        found = as_owner.get("grid_ids", only=only, order="oldest").json()["ids"]
        assert found == [ids[place] for place in expected], only
    assert f"photos/{ids[0]}/?only=picked" in as_owner.text("photo", ids[3], only="picked")
    assert "1 photo" in as_owner.text("folders", only="picked")
    assert "No photos pass the filter" in as_owner.text("search", q="is:picked", only="rejected")
    assert as_owner.get("timeline", only="pink").status_code == 400


def test_bursts_are_folded_except_in_the_trash_or_by_choice(as_owner, owner, library, ids):
    def shape(**params):
        outline = as_owner.get("grid_outline", **params).json()
        return outline["count"], outline["length"]

    assert shape() == (4, 2)
    assert f"photos/{ids[1]}/" in as_owner.text("photo", ids[0])
    as_owner.client.cookies["stacks"] = "off"
    assert shape() == (4, 4)
    del as_owner.client.cookies["stacks"]
    trash.discard(library, owner, ids[:2])
    assert shape(q="is:trashed") == (2, 2)
    assert as_owner.post("grid_absent", photos=runs(ids[1:])).json() == {"ids": [ids[1]]}


def test_the_form_shows_what_is_shared_and_sets_only_what_it_is_sent(as_owner, owner, library, ids):
    photo_edits.set_details(library, owner, ids, creator="<Ada>", caption="Kept")
    photo_edits.set_details(library, owner, ids[:1], title="One", rating=2)
    form = as_owner.post("selection_details", photos=runs(ids)).text
    assert 'value="&lt;Ada&gt;"' in form and "Mixed dates" in form and "No place" in form
    assert re.findall(r'data-clears="detail-(\w+)"', form) == ["title"]
    sent = {"do": "details", "photos": runs(ids[:2]), "title": "", "rating": 5, "picked": 1}
    as_owner.post("change_photos", headers=FETCH, **sent)
    changed, left = ("", "Kept", 5, True), ("", "Kept", None, False)
    assert values(library, "title", "caption", "rating", "picked") == [changed] * 2 + [left] * 2


def test_two_to_four_photos_within_reach_are_compared(visit, viewer, owner, library, ids):
    photo_edits.set_details(library, owner, ids[3:], hidden=True)
    page = visit(viewer).text("compare", photos=runs(ids[::-1]))
    assert re.findall(r'id="pane-(\d+)"', page) == list(map(str, ids[:3]))
    for photos in ("", ids[0], f"{ids[0]},{ids[0]}", "1,2,3,4,5", f"{10**30},-{10**9}"):
        assert visit(viewer).get("compare", photos=photos).status_code == 400


def test_zooming_gets_every_pixel_of_a_turned_photo(as_owner, owner, library, tmp_path):
    put(tmp_path / "in/wide.jpg", picture(size=(2400, 100)))
    photo = import_folder(library, tmp_path / "in")["wide.jpg"]
    photo_edits.turn(library, owner, [photo.pk], "right")
    address = re.search(r'data-original="([^"]+)', as_owner.text("photo", photo.pk))[1]
    assert Image.open(io.BytesIO(as_owner.client.get(address).content)).size == (100, 2400)
