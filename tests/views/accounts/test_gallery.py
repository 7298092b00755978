import io
import re
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from PIL import Image

from annotator.models import ShareLink
from annotator.services.accounts import sharing
from annotator.services.photos import albums, trash
from annotator.views.accounts import gallery
from tests.pictures import picture, put, xmp
from tests.working import import_folder

PARTS = ("", "thumbnail", "preview", "download")


@pytest.fixture
def imported(library, tmp_path):
    exif = Image.Exif()
    exif.get_ifd(0x8825).update({1: "N", 2: (48.0, 51.0, 24.0), 3: "E", 4: (2.0, 21.0, 3.0)})
    for seed in range(4):
        data = picture("sea", seed, (900, 600), exif=exif, xmp=xmp(["hideaway"]))
        put(tmp_path / "private-folder" / f"home-address-{seed}.jpg", data)
    return [photo for _, photo in sorted(import_folder(library, tmp_path).items())]


@pytest.fixture
def link(library, owner, imported):
    """To an album of all but the last photo."""
    album = albums.create(library, "Summer <i>")
    albums.add(album, owner, [photo.pk for photo in imported[:3]])
    return sharing.share(album)


def listed(response):
    return [int(pk) for pk in re.findall(r'id="p(\d+)"', response.text)]


def test_a_link_shows_the_albums_live_photos_only(client, library, owner, imported, link):
    trash.discard(library, owner, [imported[2].pk])
    page = client.get(f"/s/{link.secret}/")
    assert sorted(listed(page)) == sorted(photo.pk for photo in imported[:2])
    assert "Summer &lt;i&gt;" in page.text
    for photo, status in zip(imported, (200, 200, 404, 404), strict=True):
        for part in PARTS:
            assert client.get(f"/s/{link.secret}/{photo.pk}/{part}").status_code == status
    assert client.get(f"/l/{library.pk}/photos/{imported[0].pk}/thumbnail").status_code == 302


def test_nothing_tells_the_place_keywords_or_path(client, imported, link):
    photo = imported[0]
    assert photo.latitude and "Paris" in photo.place
    for address in ("", *(f"{photo.pk}/{part}" for part in PARTS)):
        response = client.get(f"/s/{link.secret}/{address}")
        assert response["Referrer-Policy"] == "no-referrer"
        for told in (b"Paris", b"48.85", b"hideaway", b"private-folder", b"home-address", b"Exif"):
            assert told not in response.serialize()
    copy = Image.open(io.BytesIO(response.content))
    assert copy.size == (900, 600) and not copy.getexif()


def test_the_location_is_given_when_asked_for(client, imported, link):
    address = f"/s/{sharing.share(link.album, show_location=True).secret}/{imported[0].pk}/"
    assert "Paris" in client.get(address).text
    assert Image.open(io.BytesIO(client.get(f"{address}download").getvalue())).getexif()[0x8825]


def test_an_offline_original_is_not_named(client, imported, link, tmp_path):
    (tmp_path / "private-folder" / imported[0].name).unlink()
    response = client.get(f"/s/{link.secret}/{imported[0].pk}/download")
    assert response.status_code == 404 and "home-address" not in response.text


@pytest.mark.parametrize("ending", ["expired", "revoked", "album deleted"])
def test_a_link_ends(client, library, owner, imported, link, ending):
    client.force_login(owner)
    page = f"/l/{library.pk}/albums/{link.album_id}/share/"
    client.post(page, {"days": "7"})
    link = ShareLink.objects.latest("id")
    assert not link.show_location and link.secret in client.get(page).text
    assert abs(link.expires - timezone.now() - timedelta(days=7)) < timedelta(minutes=5)
    if ending == "expired":
        ShareLink.objects.update(expires=timezone.now())
    elif ending == "revoked":
        client.post(f"{page}{link.pk}/revoke/")
    else:
        albums.delete(link.album, owner)
    for address in ("", *(f"{imported[0].pk}/{part}" for part in PARTS)):
        assert client.get(f"/s/{link.secret}/{address}").status_code == 404


def test_a_long_album_comes_in_pages_at_a_fixed_cost(client, link, monkeypatch):
    address = f"/s/{link.secret}/"
    everything = listed(client.get(address))
    with CaptureQueriesContext(connection) as whole:
        client.get(address)
    cost = len(whole)
    monkeypatch.setattr(gallery, "PAGE", 2)
    with CaptureQueriesContext(connection) as part:
        first = client.get(address)
    assert len(part) == cost
    rest = client.get(address + re.search(r'href="(\?after=[^"]+)"', first.text)[1])
    assert listed(first) + listed(rest) == everything


def test_an_offline_photo_offers_no_download(client, imported, link, tmp_path):
    page = f"/s/{link.secret}/{imported[0].pk}/"
    assert f"{page}download" in client.get(page).text
    (tmp_path / "private-folder" / imported[0].name).unlink()
    assert f"{page}download" not in client.get(page).text
    answer = client.get(f"{page}download")
    assert "offline just now" in answer.text and imported[0].name not in answer.text


@pytest.mark.parametrize("show_location", [False, True])
def test_a_picture_that_took_a_files_name_is_not_given_out(
    client, imported, link, tmp_path, show_location
):
    ShareLink.objects.update(show_location=show_location)
    put(tmp_path / "private-folder" / imported[0].name, picture("forest"))
    for part in ("preview", "download"):
        assert client.get(f"/s/{link.secret}/{imported[0].pk}/{part}").status_code == 404
