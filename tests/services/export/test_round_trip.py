"""What was entered in one library arrives in another, by XMP."""

import random
import shutil

import pytest

from annotator.metadata.vocabulary_text import parse
from annotator.services.accounts import libraries, sharing
from annotator.services.export import exporting
from annotator.services.keywords import keyword_lists, tagging
from annotator.services.people import naming
from annotator.services.photos import albums, photo_edits, placing, redating
from tests.clips import write_video
from tests.imaging.pictures import exif, save, scene
from tests.metadata.packets import xmp
from tests.pictures import put
from tests.services.export.test_exporting import records
from tests.working import import_folder

LIST = "[WHAT]\n\tbirds\n\t\t{Aves}\n\t\theron, grey\n\t\t\t{Ardea}\n京都\n[to do]\nAves\n"
KEYWORDS = ["birds", "heron, grey", "京都", "to do", "Aves", "R&D <1>", "Pets|Anna", "é" * 40]
TEXTS = ["", "Été", "Jo Doe; 李", 'Two lines,\n"quoted" & <tagged>', "ü" * 90, "1952/17"]
DATES = ["1952-07-14 09:30:05", "1952-07-14", "July 1952", "1952", "about 1952", "1950s"]
KEPT = (
    *("title", "caption", "label", "creator", "copyright", "identifier", "picked", "favourite"),
    *("hidden", "taken", "offset", "precision", "place", "width", "height", "keywords", "rejected"),
)


def enter_anything(rng, library, owner, photo):
    ids = [photo.pk]
    values = {
        **{name: rng.choice(TEXTS) for name in ("title", "caption", "creator", "copyright")},
        **{name: rng.random() < 0.6 for name in ("picked", "favourite", "hidden")},
        "identifier": rng.choice(TEXTS),
        "label": rng.choice(["", "Red", "To print"]),
        "rating": rng.randint(-1, 5),
    }
    latitude, longitude = rng.uniform(-80, 80), rng.uniform(-179, 179)
    steps = [
        lambda: photo_edits.set_details(
            library, owner, ids, **dict(rng.sample([*values.items()], 7))
        ),
        lambda: tagging.tag(library, owner, ids, rng.sample(KEYWORDS, 3)),
        lambda: tagging.answer(library, owner, library.keywords.get(name="京都").pk, [], ids),
        lambda: albums.add(albums.create(library, rng.choice(["Été; 2", "a/b"])), owner, ids),
        lambda: albums.add(albums.create(library, "Best"), owner, ids),
        lambda: photo_edits.turn(library, owner, ids, rng.choice(["right", "half", "horizontal"])),
        lambda: redating.set_date(library, owner, ids, rng.choice(DATES)),
        lambda: placing.set_place(library, owner, ids, "The barn", (latitude, longitude)),
        lambda: placing.remove_place(library, owner, ids),
        lambda: naming.draw(library, owner, photo, (0.1, 0.2, 0.4, 0.6), "People|Anna"),
    ]
    for step in rng.sample(steps, 7):
        photo.refresh_from_db()
        step()


def everything(library):
    def of(record):
        photo = library.photos.get(pk=record["id"])
        return {
            **{name: record[name] for name in KEPT},
            "rating": record["rating"] or 0,
            "position": [round(record[axis] or 0, 6) for axis in ("latitude", "longitude")],
            "albums": sorted(photo.album_entries.values_list("album__name", flat=True)),
            "faces": [
                (one["person"], [round(x, 3) for x in one["box"]]) for one in record["faces"]
            ],
        }

    return {record["path"].rpartition("/")[2]: of(record) for record in records(library)}


@pytest.mark.parametrize(("seed", "embed"), [(1, False), (2, True)])
def test_a_random_library_arrives_whole(library, owner, tmp_path, seed, embed):
    rng, folder = random.Random(seed), tmp_path / "photos"
    for number in range(12):
        tags = exif(
            {274: rng.randint(1, 8), 315: "Camera Person", 270: "Old caption"},
            {36867: "2020:01:02 03:04:05", 36881: "+02:00"},
            {1: "N", 2: (48, 8, 0), 3: "E", 4: (11, 34, 0)},
        )
        format = rng.choice(["JPEG", "JPEG", "PNG", "WEBP"])
        inside = {"exif": tags} if number % 3 else {}
        put(folder / f"{number}.{format.lower()}", save(scene(number), format, **inside))
    keyword_lists.apply(library, owner, parse(LIST))
    for photo in import_folder(library, folder).values():
        enter_anything(rng, library, owner, photo)
    before = everything(library)
    to = str(tmp_path / "out") if embed else ""
    assert not exporting.write_xmp(library, to=to, embed=embed).problems
    assert everything(library) == before
    assert exporting.write_xmp(library, to=to, embed=embed).written == 0
    fresh = libraries.create("Fresh")
    import_folder(fresh, tmp_path / "out" if embed else folder)
    assert everything(fresh) == before


@pytest.mark.parametrize("turn", ["right", "half"])
@pytest.mark.parametrize("format", ["HEIF", "AVIF"])
def test_a_turn_arrives_for_a_picture_without_exif(library, owner, tmp_path, format, turn):
    path = put(tmp_path / f"photos/a.{format.lower()}", save(scene(size=(300, 200)), format))
    (photo,) = import_folder(library, path.parent).values()
    photo_edits.turn(library, owner, [photo.pk], turn)
    exporting.write_xmp(library)
    fresh = libraries.create("Fresh")
    import_folder(fresh, path.parent)
    assert fresh.photos.get().turn == library.photos.get().turn != 1


def test_a_sidecar_undoes_no_later_filing(library, owner, tmp_path):
    path = put(tmp_path / "photos/a.jpg", save(scene()))
    (photo,) = import_folder(library, path.parent).values()
    album = albums.create(library, "Best")
    albums.add(album, owner, [photo.pk])
    photo_edits.set_details(library, owner, [photo.pk], hidden=True)
    exporting.write_xmp(library)
    albums.delete(album, owner)
    photo_edits.set_details(library, owner, [photo.pk], hidden=False)
    sidecar = path.with_name("a.jpg.xmp")
    put(sidecar, sidecar.read_bytes() + b"\n")
    import_folder(library, path.parent)
    shutil.move(path.parent, tmp_path / "moved")
    path.parent.mkdir()
    shutil.move(tmp_path / "moved", path.parent / "moved")
    import_folder(library, path.parent)
    assert (library.albums.count(), library.photos.get().hidden) == (0, False)


def test_a_file_does_not_join_a_shared_album(library, owner, tmp_path):
    sharing.share(albums.create(library, "Public"))
    listed = "<rdf:Bag><rdf:li>public</rdf:li><rdf:li>Other</rdf:li></rdf:Bag>"
    packet = xmp(f"<tagkin:Albums>{listed}</tagkin:Albums>", attributes='tagkin:Version="3"')
    put(tmp_path / "photos/a.jpg", save(scene(), xmp=packet))
    (photo,) = import_folder(library, tmp_path / "photos").values()
    assert [entry.album.name for entry in photo.album_entries.all()] == ["Other"]


def test_a_place_that_was_set_does_not_move_a_videos_clock(library, owner, tmp_path):
    path = write_video(tmp_path / "photos/a.mp4", tags={"creation_time": "2023-07-01T22:30:00Z"})
    put(path, path.read_bytes())
    (video,) = import_folder(library, path.parent).values()
    placing.set_place(library, owner, [video.pk], "", (35.6895, 139.6917))
    before = everything(library)
    exporting.write_xmp(library)
    fresh = libraries.create("Fresh")
    import_folder(fresh, path.parent)
    assert everything(library) == everything(fresh) == before


def test_a_turned_copy_and_its_sidecar_belong_together(library, owner, tmp_path):
    put(tmp_path / "photos/a.jpg", save(scene()))
    put(tmp_path / "photos/a.xmp", xmp(attributes='tiff:Model="Leica M3"'))
    (photo,) = import_folder(library, tmp_path / "photos").values()
    photo_edits.turn(library, owner, [photo.pk], "right")
    for written in (2, 0):
        outcome = exporting.write_xmp(library, to=str(tmp_path / "out"), embed=True)
        assert (outcome.written, outcome.problems) == (written, [])
    fresh = libraries.create("Fresh")
    import_folder(fresh, tmp_path / "out")
    assert (fresh.photos.get().camera, everything(fresh)) == ("Leica M3", everything(library))
