import hashlib
import io
import json
import shutil

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotator import storage
from annotator.errors import Refused
from annotator.metadata import takeout_folders
from annotator.models import File, Folder, Photo, TakeoutAlbum, TakeoutMark
from annotator.queries.sent_files import SentTree
from annotator.services.ingest import syncing, takeout_parts, takeout_report, uploads
from annotator.services.photos import albums, trash
from tests.clips import write_video
from tests.imaging.pictures import scene
from tests.metadata.packets import takeout
from tests.services.ingest.shoebox import jpeg
from tests.working import drain, import_folder

TAKEN, YEAR = 1411214400, "Photos from 2014"
ROME = json.dumps({"title": "Rome: spring", "access": "protected", "geoData": {}}).encode()


def at(part, folder, name):
    return f"takeout-{part:03}/Takeout/Google Photos/{folder}/{name}"


def put(box, part, folder, name, seed, json_in=None, **said):
    box.put(at(part, folder, name), jpeg(seed))
    sidecar = at(json_in or part, folder, f"{name}.supplemental-metadata.json")
    box.put(sidecar, takeout(TAKEN, title=name, **said))


def members(library):
    return {
        album.name: sorted(album.entries.values_list("photo__name", flat=True))
        for album in library.albums.all()
    }


def names(library, **which):
    return sorted(library.photos.filter(**which).values_list("name", flat=True))


def fill(box, part=1):
    put(box, part, YEAR, "a.jpg", 1, favorited=True)
    put(box, part, "Rome_ spring", "a.jpg", 1, favorited=True)
    put(box, part, "Rome_ spring", "b.jpg", 2)
    box.put(at(part, "Rome_ spring", "Metadaten.json"), ROME)
    put(box, part, "Arhiva", "c.jpg", 3, archived=True)
    put(box, part, "Otpad", "d.jpg", 4, trashed=True)


def assert_whole(library):
    assert names(library) == ["a.jpg", "b.jpg", "c.jpg", "d.jpg"]
    assert members(library) == {"Rome: spring": ["a.jpg", "b.jpg"]}
    assert names(library, favourite=True) == ["a.jpg"]
    assert names(library, hidden=True) == ["c.jpg"]
    assert names(library, state=Photo.State.TRASHED) == ["d.jpg"]


def test_the_locked_folder_is_hidden_even_if_read_while_it_is_scanned(box, library, monkeypatch):
    put(box, 1, "Locked Folder", "a.jpg", 1, json_in=2)
    monkeypatch.setattr(takeout_parts, "follow", lambda *_: drain(library))
    box.scan()
    assert names(library, hidden=True) == ["a.jpg"]


def test_it_comes_in_whole_and_nothing_undoes_what_a_person_did_since(box, library, owner):
    fill(box)
    box.put(at(1, YEAR, "e.jpg.json"), takeout(TAKEN))
    box.scan()
    assert_whole(library)
    assert list(box.problems()) == ["e.jpg.json"]
    assert takeout_report.lines(library, [str(box.folder)])[0] == (
        "Google Takeout: 4 photos, 4 with their JSON. Albums: 1. Favourites: 1. "
        "Hidden (archived): 1. In the trash: 1."
    )

    photos, album = {photo.name: photo for photo in library.photos.all()}, library.albums.get()
    box.type(photos["c.jpg"], hidden=False)
    trash.restore(library, owner, [photos["d.jpg"].pk])
    albums.remove(album, owner, [photos["a.jpg"].pk])
    albums.rename(album, "Roma")
    shutil.rmtree(box.folder / "takeout-001")
    fill(box, part=2)
    put(box, 2, "Rome_ spring", "f.jpg", 6)
    box.scan()
    assert names(library, hidden=True) == names(library, state=Photo.State.TRASHED) == []
    assert members(library) == {"Roma": ["b.jpg", "f.jpg"]}

    albums.delete(album, owner)
    put(box, 3, "Rome_ spring", "g.jpg", 7)
    box.scan()
    assert members(library) == {}


@pytest.mark.parametrize("order", [(1, 2), (2, 1)])
def test_parts_find_each_other_whichever_is_added_first(box, library, order):
    put(box, 1, "Rome_ spring", "a.jpg", 1, json_in=2, description="Plums", archived=True)
    put(box, 1, "Rome_ spring", "b.jpg", 2)
    put(box, 2, "Rome_ spring", "c.jpg", 3, json_in=1, description="Pears")
    box.put(at(2, "Rome_ spring", "métadonnées.json"), ROME)
    for part in order:
        photos = import_folder(library, box.folder / f"takeout-{part:03}")
    assert box.values(photos["a.jpg"], "caption", "hidden") == ("Plums", True)
    assert box.values(photos["c.jpg"], "caption", "taken") == ("Pears", "2014-09-20T12:00:00")
    assert members(library) == {"Rome: spring": ["a.jpg", "b.jpg", "c.jpg"]}
    assert box.problems() == {}

    put(box, 1, "Rome_ spring", "a.jpg", 1, json_in=2, description="Prunes")
    photos = import_folder(library, box.folder / "takeout-002")
    assert box.values(photos["a.jpg"], "caption", "hidden") == ("Prunes", False)


def test_another_exports_picture_of_that_name_keeps_its_json_to_itself(box, library):
    put(box, 1, YEAR, "a.jpg", 1, description="Plums")
    photo = box.add(at(2, YEAR, "a.jpg"), jpeg(2))
    assert photo.caption == ""
    assert "no JSON was found for 1 photo" in takeout_report.lines(library, [str(box.folder)])[1]


def test_a_photo_that_is_also_kept_elsewhere_is_not_trashed(box, library):
    put(box, 1, "Bin", "a.jpg", 1)
    box.scan()
    assert names(library, state=Photo.State.TRASHED) == ["a.jpg"]
    assert box.add("mine/a.jpg", jpeg(1)).state == Photo.State.LIVE


def test_only_a_takeouts_folders_are_albums_and_none_joins_a_shared_album(box, library):
    albums.create(library, "Rome: spring").links.create(secret="s")
    for folder, sidecar in (("moved", takeout(TAKEN)), ("other", b"{}")):
        box.put(f"{folder}/{folder}.jpg", jpeg(len(sidecar)))
        box.put(f"{folder}/{folder}.jpg.json", sidecar)
        box.put(f"{folder}/metadata.json", ROME)
    box.put("Google Photos/Mine/a.jpg", jpeg(1))
    box.scan()
    assert members(library) == {"Rome: spring": [], "Rome: spring (2)": ["moved.jpg"]}


def test_a_library_that_has_the_takeout_gains_the_rest_when_it_is_read_again(box, library):
    fill(box)
    box.scan()
    for table in (TakeoutAlbum, TakeoutMark):
        table.objects.all().delete()
    library.albums.all().delete()
    library.photos.update(hidden=False, state=Photo.State.LIVE)
    Folder.objects.update(takeout="", signature=Folder.UNSETTLED)
    for file in File.objects.all():
        del file.metadata["filing"]
        file.state = File.State.PENDING
        file.save()
    box.scan()
    assert_whole(library)


def test_an_uploaded_takeout_comes_in_whole(box, library, owner):
    fill(box)
    (box.folder / at(2, "Otpad", "")).mkdir(parents=True)
    sidecar = "d.jpg.supplemental-metadata.json"
    (box.folder / at(1, "Otpad", sidecar)).rename(box.folder / at(2, "Otpad", sidecar))
    for path in sorted(box.folder.rglob("*.j*"), key=lambda path: path.suffix):
        upload = SimpleUploadedFile(path.name, path.read_bytes())
        receive = uploads.receive_sidecar if uploads.is_sidecar(upload) else uploads.receive
        receive(library, owner, upload, folder=str(path.parent.relative_to(box.folder)))
    drain(library)
    assert_whole(library)
    with pytest.raises(Refused, match="Upload the whole folder"):
        uploads.receive_sidecar(library, owner, SimpleUploadedFile("metadata.json", ROME))


@pytest.mark.parametrize(
    ("name", "with_json", "without"),
    [
        *((name, False, False) for name in (YEAR, "Fotos von 2014", "Foto's uit 2014")),
        *((name, False, False) for name in ("Zdjęcia z 2014 r.", "2014 年の写真", "Фото 2014 г.")),
        *((name, True, False) for name in ("Photos 2014", "2014-09-20 #2", "Archive")),
        *((name, True, True) for name in ("Italy 2014", "Photos from Rome", "2014")),
    ],
)
def test_which_folders_are_albums(name, with_json, without):
    key = takeout_folders.key_of(at(1, name, ""))
    assert takeout_folders.may_be_album(key, True) == with_json
    assert takeout_folders.may_be_album(key, False) == without


def test_a_live_photos_video_goes_with_its_still(box, library):
    put(box, 1, "Bin", "IMG_1.JPG", 1, trashed=True)
    write_video(box.folder / at(1, "Bin", "IMG_1.MP4"), [scene(1)])
    box.scan()
    photo = library.photos.get()
    assert (photo.files.count(), photo.has_motion, photo.state) == (2, True, Photo.State.TRASHED)


def test_an_albums_json_that_is_synced_names_the_album_and_is_kept(library, owner):
    tree, folder = SentTree(library, owner), "/Google Photos/Rome_ spring/"
    for name, data in (("a.jpg", jpeg(1)), ("metadata.json", ROME)):
        syncing.put(tree, folder + name, io.BytesIO(data), hashlib.sha256(data).hexdigest(), 1)
    drain(library)
    assert members(library) == {"Rome: spring": ["a.jpg"]}
    assert storage.read(library.files.get(name="metadata.json").stored_as) == ROME
