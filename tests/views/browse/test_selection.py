import io
import zipfile

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile

from annotator.queries.photos import details_of
from annotator.services.photos import albums
from tests.pictures import picture, put
from tests.working import drain, import_folder

FETCH = {"X-Requested-With": "fetch"}


def state(library):
    library.refresh_from_db()
    photos = list(library.photos.order_by("id"))
    return [
        (one.record(), one.photo.state, list(one.photo.album_entries.values_list("album")))
        for one in details_of(library, photos)
    ]


def test_every_change_touches_only_the_selection_and_can_be_undone(
    visit, editor, library, photos, sea
):
    ids = sorted(photo.pk for photo in photos.values())
    chosen = photos["se0.jpg"].pk
    album = albums.create(library, "Old")
    albums.add(album, editor, ids)
    before, visitor = state(library), visit(editor)
    changes = {
        "tag": "one, two|three",
        "untag": sea,
        "reject": sea,
        "confirm": library.keywords.get(name="forest").pk,
        "title": "A title",
        "caption": "A caption",
        "creator": "A creator",
        "label": "Red",
        "flag": "picked",
        "give-to-all": library.keywords.get(name="forest").pk,
        "copy-keywords": photos["fo0.jpg"].pk,
        "rate": 4,
        "favourite": 1,
        "add-to-album": albums.create(library, "Other").pk,
        "add-to-new-album": "New",
        "remove-from-album": album.pk,
        "trash": "",
    }
    for action, value in changes.items():
        answer = visitor.post("change_photos", headers=FETCH, do=action, value=value, photos=chosen)
        pairs = zip(ids, before, state(library), strict=True)
        assert [pk for pk, old, new in pairs if old != new] == [chosen], action
        assert visitor.client.post(answer.json()["undo"], headers=FETCH).status_code == 200
        assert state(library) == before, action
    assert [one.name for one in library.albums.all()] == ["Old", "Other"]


def test_an_action_that_changes_nothing_says_so_and_records_nothing(as_owner, library, photos, sea):
    album = albums.create(library, "Old").pk
    chosen = photos["su3.jpg"].pk
    for action, value in {
        "tag": "sea",
        "untag": sea,
        "confirm": sea,
        "reject": sea,
        "title": "A title",
        "caption": "A caption",
        "rate": 4,
        "favourite": 1,
        "add-to-album": album,
        "remove-from-album": album,
        "trash": "",
        "restore": "",
    }.items():
        fields = {"headers": FETCH, "do": action, "value": value, "photos": chosen}
        first, count = as_owner.post("change_photos", **fields).json(), library.changes.count()
        again = as_owner.post("change_photos", **fields).json()
        assert first["undo"] and "1 photo" in first["message"], action
        assert not again["undo"] and "photo" not in again["message"], action
        assert library.changes.count() == count


def test_messages_say_what_was_done_and_count_only_what_changed(as_owner, photos):
    one, two = photos["su0.jpg"].pk, photos["su1.jpg"].pk

    def told(action, value, runs=one):
        return as_owner.told("change_photos", do=action, value=value, photos=runs).message

    assert told("favourite", "1") == "Added 1 photo to the favourites"
    assert told("favourite", "", f"{one},{two}") == "Removed 1 photo from the favourites"
    assert told("rate", "1") == "Rated 1 photo with 1 star"
    assert told("rate", "") == "Removed the rating of 1 photo"
    told("tag", "dusk")
    assert told("tag", "dusk", f"{one},{two}") == "Tagged 1 photo with dusk"


def test_a_caption_is_not_saved_over_one_that_the_page_did_not_show(visit, owner, editor, photos):
    photo = photos["su0.jpg"]

    def save(user, value, seen):
        fields = {"do": "caption", "photos": photo.pk, "value": value, "seen": seen}
        return visit(user).post("change_photos", headers=FETCH, **fields)

    assert save(owner, "First\nline", "").status_code == 200
    late = save(editor, "Second", "")
    assert (late.status_code, late.json()["current"]) == (409, "First\nline")
    assert save(editor, "First\nline", "").status_code == 200
    assert save(editor, "Second", "First\r\nline").status_code == 200
    photo.refresh_from_db()
    assert photo.caption == "Second"


def test_too_many_runs_are_refused(as_owner, photos):
    response = as_owner.post(
        "change_photos", headers=FETCH, do="trash", photos="1," * 1_500_000 + "1"
    )
    assert "at most 1,000,000" in response.json()["message"]


def test_runs_of_ids(as_owner, library, photos):
    ids = sorted(photo.pk for photo in photos.values())
    runs = f"{ids[10]}-{10**17},{ids[1]}-{ids[3]},{ids[2]},{ids[6]}"
    as_owner.post("change_photos", do="favourite", value="1", photos=runs)
    favourites = library.photos.filter(favourite=True).order_by("id").values_list("id", flat=True)
    assert list(favourites) == [ids[place] for place in (1, 2, 3, 6, 10, 11)]


@pytest.mark.parametrize("runs", ["", "x", "5-1", "1,,2", "9" * 30, "0"])
def test_a_bad_selection_is_refused(runs, as_owner, photos):
    response = as_owner.post("change_photos", headers=FETCH, do="trash", photos=runs)
    assert (response.status_code, response.json()) == (400, {"message": "No photo is selected."})


def test_only_editors_change_photos(visit, viewer, outsider, library, photos):
    before = state(library)
    for user, status in ((viewer, 403), (outsider, 404)):
        assert visit(user).post("change_photos", do="trash", photos="1-99999").status_code == status
    assert state(library) == before


def test_a_zip_has_every_original_once_and_lists_the_offline(visit, viewer, library, tmp_path):
    first, second = picture(seed=1), picture(seed=2)
    files = {"a/x.jpg": first, "b/X.jpg": second, "c/x.jpg": first, "gone.jpg": picture(seed=3)}
    for path, data in files.items():
        put(tmp_path / "in" / path, data)
    import_folder(library, tmp_path / "in")
    (tmp_path / "in/gone.jpg").unlink()
    response = visit(viewer).post("download_photos", photos=f"1-{10**9}")
    assert response.streaming and response["Content-Type"] == "application/zip"
    with zipfile.ZipFile(io.BytesIO(response.getvalue())) as archive:
        held = {name.lower(): archive.read(name) for name in archive.namelist()}
    assert b"gone.jpg" in held.pop("missing photos.txt")
    assert set(held) == {"x.jpg", "x (2).jpg"} and set(held.values()) == {first, second}


def test_uploads_report_what_the_workers_find(
    as_owner, library, django_capture_on_commit_callbacks
):
    def send(name, data):
        file = SimpleUploadedFile(name, data)
        return as_owner.post("upload", headers=FETCH, file=file, keywords="a; b,").json()

    good, broken = send("good.jpg", picture()), send("broken.jpg", b"\xff\xd8\xff\xe0 nothing")
    assert send("empty.jpg", b"") == {"message": "empty.jpg: The file is empty."}
    assert send("again.jpg", picture()) == {"id": good["id"], "known": True}
    asked = [good["id"], broken["id"]]
    assert as_owner.get("upload_outcomes", file=asked).json() == {}
    drain(library)
    arrived, failed = as_owner.get("upload_outcomes", file=asked).json().values()
    assert as_owner.client.get(arrived["thumbnail"]).status_code == 200 and failed["problem"]
    assert state(library)[0][0]["keywords"] == ["a", "b"]
    assert "broken.jpg: " in as_owner.text("upload")

    stored = library.files.get(pk=broken["id"]).stored_as
    with django_capture_on_commit_callbacks(execute=True):
        assert as_owner.told("upload", dismiss=asked).message == "Dismissed 1 upload"
    assert "broken.jpg" not in as_owner.text("upload") and not default_storage.exists(stored)
    assert library.files.get().pk == good["id"]
