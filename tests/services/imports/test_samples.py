"""Catalogues that the programs themselves wrote, against what their own tables hold."""

import hashlib
import shutil
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest

from annotator.models import Face
from tests.datasets import dataset

APPLE_EPOCH = datetime(2001, 1, 1, tzinfo=UTC)


@pytest.fixture
def samples(tmp_path):
    return shutil.copytree(dataset("catalogues"), tmp_path / "samples")


def digests(folder):
    files = filter(lambda path: path.is_file(), folder.rglob("*"))
    return {path: hashlib.sha256(path.read_bytes()).digest() for path in files}


def bring_twice(desk, samples, path, **moves):
    before = digests(samples)
    desk.bring(path, **moves)
    assert not desk.bring(path, **moves).changes
    assert digests(samples) == before


def leaves(desk, name):
    return {path.rpartition("|")[2] for path in desk.keywords(name)}


@pytest.mark.parametrize("folder", ["test_catalog_03", "test_parse_timezone_aware_timestamps"])
def test_lightroom(desk, samples, folder):
    [path] = (samples / "lightroom" / "test_catalogs" / folder).glob("*.lrcat")
    bring_twice(desk, samples, path)
    with closing(sqlite3.connect(path)) as tables:
        images = tables.execute(
            "SELECT image.id_local, baseName || '.' || extension, rating, pick, captureTime,"
            " gpsLatitude FROM Adobe_images image"
            " JOIN AgLibraryFile file ON file.id_local = rootFile"
            " JOIN AgHarvestedExifMetadata exif ON exif.image = image.id_local"
        ).fetchall()
        assert desk.library.photos.count() == len(images) > 0
        for image, name, rating, pick, taken, latitude in images:
            photo = desk.photo(name)
            assert (photo.rating, photo.picked) == (-1 if pick < 0 else rating, pick > 0)
            assert photo.latitude == (pytest.approx(latitude) if latitude else None)
            assert not taken or photo.taken.isoformat().startswith(taken[:19])
            tags = (
                "SELECT name FROM AgLibraryKeywordImage JOIN AgLibraryKeyword k ON k.id_local = tag"
            )
            rows = tables.execute(f"{tags} WHERE image = ?", [image])
            assert leaves(desk, name) == {name for (name,) in rows}
        [(named,)] = tables.execute("SELECT count(*) FROM AgLibraryKeywordFace WHERE userPick")
        assert Face.objects.exclude(person=None).count() == named


def test_digikam(desk, samples, tmp_path):
    path = samples / "digikam" / "digikam4.db"
    with closing(sqlite3.connect(shutil.copy(path, tmp_path))) as tables:
        images = tables.execute(
            "SELECT Images.id, relativePath, name, rating, creationDate FROM Images"
            " JOIN Albums ON Albums.id = album JOIN ImageInformation ON imageid = Images.id"
        ).fetchall()
        [(root,)] = tables.execute("SELECT specificPath FROM AlbumRoots")
        # The sample has no pictures.
        for _, folder, name, *_ in images:
            desk.file(f"{folder}/{name}".lstrip("/"))
        bring_twice(desk, samples, path, **{root: str(desk.folder)})
        assert desk.library.photos.count() == len(images) > 0
        for image, _, name, rating, taken in images:
            photo = desk.photo(name)
            assert (photo.rating or 0, photo.taken.isoformat()) == (max(rating, 0), taken[:19])
            rows = tables.execute(
                "SELECT tag.name FROM ImageTags JOIN Tags tag ON tag.id = tagid"
                " LEFT JOIN Tags parent ON parent.id = tag.pid"
                " WHERE imageid = ? AND parent.name IS NOT ?",
                [image, "_Digikam_Internal_Tags_"],
            )
            assert leaves(desk, name) == {name for (name,) in rows}


@pytest.mark.parametrize(("system", "table"), [("10.15.7", "ZGENERICASSET"), ("15.7.1", "ZASSET")])
def test_apple_photos(desk, samples, system, table):
    path = samples / "apple" / f"macOS-{system}.photoslibrary"
    bring_twice(desk, samples, path)
    with closing(sqlite3.connect(path / "database" / "Photos.sqlite")) as tables:
        assets = tables.execute(
            "SELECT ZORIGINALFILENAME, ZTITLE, ZFAVORITE, ZHIDDEN, ZDATECREATED, ZTIMEZONEOFFSET"
            f" FROM {table} asset JOIN ZADDITIONALASSETATTRIBUTES ON ZASSET = asset.Z_PK"
        ).fetchall()
        albums = tables.execute(
            "SELECT ZTITLE, ZCACHEDCOUNT FROM ZGENERICALBUM"
            " WHERE ZKIND = 2 AND ZCACHEDCOUNT AND NOT ZTRASHEDSTATE"
        ).fetchall()
    assert desk.library.photos.count() == len(assets) > 0
    for name, title, favourite, hidden, seconds, zone in assets:
        photo = desk.photo(name)
        assert (photo.title, photo.favourite, photo.hidden) == (title or "", favourite, hidden)
        taken = APPLE_EPOCH + timedelta(seconds=int(seconds) + zone)
        assert photo.taken == taken.replace(tzinfo=None)
    assert sorted(map(len, desk.albums().values())) == sorted(count for _, count in albums)
