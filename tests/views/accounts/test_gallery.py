import io
import re
import zipfile
from datetime import timedelta
from pathlib import Path

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from PIL import Image

from annotator.models import ShareLink
from annotator.services.accounts import sharing
from annotator.services.photos import album_layout, albums, downloads, photo_edits, trash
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


def unzipped(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.mark.parametrize("show_location", [False, True])
def test_download_all_gives_what_single_downloads_do(
    client, library, owner, imported, link, show_location
):
    link = sharing.share(link.album, show_location=show_location)
    trash.discard(library, owner, [imported[1].pk])
    photo_edits.set_details(library, owner, [imported[2].pk], hidden=True)
    response = client.get(f"/s/{link.secret}/download")
    assert response.streaming and "Summer _i_.zip" in response["Content-Disposition"]
    single = client.get(f"/s/{link.secret}/{imported[0].pk}/download")
    name = imported[0].name if show_location else f"photo-{imported[0].pk}.jpg"
    assert unzipped(response.getvalue()) == {name: single.getvalue()}


def test_download_all_lists_an_offline_photo_without_its_name(client, imported, link):
    Path(imported[0].files.get().path).unlink()
    content = client.get(f"/s/{link.secret}/download").getvalue()
    files = unzipped(content)
    assert len(files) == 3 and b"home-address" not in content and b"private" not in content
    assert f"photo-{imported[0].pk}.jpg" in files[downloads.MISSING_LIST].decode()


def test_revoking_a_link_ends_a_download_that_is_under_way(client, link, monkeypatch):
    monkeypatch.setattr(downloads, "PIECE", 1000)
    pieces = iter(client.get(f"/s/{link.secret}/download"))
    start = next(pieces)
    sharing.revoke(link)
    files = unzipped(start + b"".join(pieces))
    assert len(files) == 2 and b"revoked" in files[downloads.MISSING_LIST]


def test_a_link_follows_the_albums_order_and_cover(client, library, owner, imported, link):
    first, second, third = listed(client.get(f"/s/{link.secret}/"))
    album_layout.move(link.album, owner, [third], None, after=False)
    album_layout.set_cover(link.album, owner, second)
    page = client.get(f"/s/{link.secret}/")
    assert listed(page) == [third, first, second] and f"/{second}/preview" in page.text
    # A photo that the link does not show gives the first slide.
    slide = client.get(f"/s/{link.secret}/slide/", {"at": imported[3].pk}).text
    assert f'data-photo="{third}"' in slide and f'data-next="{first}"' in slide
    assert "home-address" not in slide and "Paris" not in slide
    trash.discard(library, owner, [second])
    assert "/preview" not in client.get(f"/s/{link.secret}/").text
