import json
from itertools import permutations

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db.models import F

from annotator.metadata.sidecars import common_prefix, match_sidecars
from annotator.models import Sidecar, UploadName
from annotator.services.accounts import tokens
from annotator.services.ingest import uploaded_sidecars
from tests.pictures import picture, xmp
from tests.working import drain

TAKEOUT = json.dumps({"description": "Regatta", "photoTakenTime": {"timestamp": "1000000000"}})


@pytest.fixture
def send(client, library, owner):
    client.force_login(owner)

    def send(name, data, folder=""):
        form = {"file": SimpleUploadedFile(name, data), "folder": folder}
        headers = {"X-Requested-With": "fetch"}
        response = client.post(f"/l/{library.pk}/upload/", form, headers=headers)
        drain(library)
        return response

    return send


def a_day_passes():
    for table in (Sidecar, UploadName):
        table.objects.update(arrived=F("arrived") - 86_400)


def keywords(library):
    """Of each photo, in the order of arrival."""
    photos = library.photos.order_by("id")
    return [[*photo.statements.values_list("keyword__name", flat=True)] for photo in photos]


@pytest.mark.parametrize("order", [*permutations(range(3))][::2])
def test_sidecars_count_before_or_after_their_picture(send, library, order):
    files = [
        ("a.jpg", picture()),
        ("a.xmp", xmp(["boat"], xmp_Rating=4)),
        ("a.jpg.supplemental-metadata.json", TAKEOUT.encode()),
    ]
    for place in order:
        assert send(*files[place]).status_code == 200
        a_day_passes()
    photo = library.photos.get()
    assert (photo.rating, photo.caption, keywords(library)) == (4, "Regatta", [["boat"]])
    assert library.files.count() == 1 and not uploaded_sidecars.waiting(library).exists()


def test_a_newer_sidecar_replaces_the_older(send, library):
    send("a.jpg", picture())
    for word in ("old", "new", "new"):
        send("a.xmp", xmp([word]))
    assert keywords(library) == [["new"]] and Sidecar.objects.count() == 2


@pytest.mark.parametrize("pause", [True, False])
@pytest.mark.parametrize("step", [1, -1])
def test_a_name_that_is_used_again(send, library, pause, step):
    for scene, word in (("sea", "old"), ("forest", "new")):
        for file in [("a.jpg", picture(scene)), ("a.xmp", xmp([word]))][::step]:
            send(*file)
        if pause:
            a_day_passes()
    send("a.jpg", picture("sunset"))
    assert keywords(library) == [["old"], ["new"], []]


def test_a_sidecar_that_moves_on_leaves_nothing_on_the_earlier_photo(send, library):
    send("a.jpg", picture("sea"))
    a_day_passes()
    send("a.jpg.json", TAKEOUT.encode())
    send("a.xmp", xmp(["new"], xmp_Rating=4))
    send("a.jpg", picture("forest"))
    old, new = library.photos.order_by("id")
    assert (new.caption, new.rating, new.taken_is_guess) == ("Regatta", 4, False)
    assert not old.caption and not old.rating and old.taken_seconds != new.taken_seconds
    assert keywords(library) == [[], ["new"]]


def test_folders_keep_namesakes_apart(send, library):
    send("a.jpg", picture("sea"), "2019")
    send("a.jpg", picture("forest"), "2020")
    send("a.xmp", xmp(["old"]), "2019")
    assert send("a.xmp", xmp(["boat"])).json() == {"sidecar": "waiting"}
    assert keywords(library) == [["old"], []]


def test_a_sidecar_finds_the_only_upload_of_its_name(send, library):
    send("a.jpg", picture())
    UploadName.objects.all().delete()
    assert send("a.xmp", xmp(["boat"])).json() == {"sidecar": "paired"}
    assert keywords(library) == [["boat"]]


def test_takeouts_edited_copy_shares_the_json(send, library):
    send("a.jpg.json", TAKEOUT.encode())
    send("a-edited.jpg", picture("sea"))
    send("a.jpg", picture("forest"))
    assert [photo.caption for photo in library.photos.all()] == ["Regatta"] * 2


@pytest.mark.parametrize(
    ("name", "data", "cause"), [("a.xmp", b"<x", "damaged"), ("metadata.json", b"{}", "Takeout")]
)
def test_a_refusal_names_the_cause(send, name, data, cause):
    message = send(name, data).json()["message"]
    assert message.startswith(name) and cause in message and not Sidecar.objects.exists()


def test_waiting_sidecars_are_shown_and_can_be_discarded(send, client, library):
    send("lonely.xmp", xmp(["boat"]))
    page = f"/l/{library.pk}/upload/"
    assert "lonely.xmp" in client.get(page).text
    client.post(page, {"discard_sidecars": Sidecar.objects.get().pk})
    assert not Sidecar.objects.exists()


def test_the_api_takes_sidecars(client, library, owner):
    headers = {"Authorization": f"Bearer {tokens.create(owner, 'script')[1]}"}

    def post(name, data):
        form = {"file": SimpleUploadedFile(name, data), "folder": "Trip"}
        return client.post(f"/api/v1/libraries/{library.pk}/photos/", form, headers=headers).json()

    assert post("a.jpg.json", TAKEOUT.encode())["state"] == "waiting"
    assert post("a.jpg", picture())["id"] == post("a.xmp", xmp(["boat"]))["id"]
    drain(library)
    assert library.photos.get().caption == "Regatta" and keywords(library) == [["boat"]]


@pytest.mark.parametrize(
    ("name", "sidecar"),
    [
        ("IMG_1(1).JPG", "img_1.jpg(1).json"),
        ("a-bearbeitet(2).jpg", "a.jpg.supplemental-me(2).json"),
        ("é" * 40 + ".jpg", "é" * 23 + ".json"),
        ("x" * 60 + ".jpg", "x" * 46 + ".json"),
        ("e\u0301.v2.jpg", "É.v2.xmp"),
    ],
)
def test_names_that_pair_have_one_prefix(name, sidecar):
    assert match_sidecars([name], [sidecar]) and common_prefix(name) == common_prefix(sidecar)
