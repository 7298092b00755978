from pathlib import Path

import pytest

from annotator import bundles
from annotator.models import File, Photo
from annotator.services.ingest import identity, recording, scanning, sources
from annotator.services.photos import trash
from tests.clips import write_video
from tests.imaging import pictures
from tests.importers.photos_library import PhotosLibrary
from tests.pictures import put
from tests.services.ingest.shoebox import DATE, jpeg


@pytest.fixture
def made(box):
    return PhotosLibrary(box.folder / "Photos Library.photoslibrary")


def live(library):
    return {photo.name: photo for photo in library.photos.filter(state=Photo.State.LIVE)}


def put_preview(made, stem, seed, folder="derivatives"):
    path = made.path / "resources" / folder / stem.name[0] / f"{stem.name}_1_105_c.jpeg"
    put(path, jpeg(pictures.scene(seed).reduce(2), quality=len(folder) + 60))
    return path


def test_a_folder_gives_each_photo_of_a_library_once_and_follows_it(box, library, made):
    pk, stem = made.add("IMG_1.JPG", jpeg(1), {"ZTITLE": "Mill"})
    put(Path(f"{stem}_4.dng"), pictures.dng(pictures.scene(1)))
    write_video(Path(f"{stem}_3.mov"), [pictures.scene(1)])
    put(Path(f"{stem}_16.jpeg"), jpeg(9))
    put_preview(made, stem, 1)
    second, _ = made.add("IMG_2.JPG", jpeg(2), ZTRASHEDSTATE=0)
    made.add("IMG_1 copy.JPG", jpeg(1), ZTRASHEDSTATE=1)
    box.scan()
    made.execute("UPDATE ZASSET SET ZTRASHEDSTATE = 1 WHERE Z_PK = ?", second)
    box.scan()
    (photo,) = live(library).values()
    assert (photo.name, photo.title, photo.has_motion) == ("IMG_1.JPG", "Mill", True)
    assert {"IMG_1.JPG", "IMG_1.dng", "IMG_1.mov"} < {one.shown_name for one in photo.files.all()}
    assert library.photos.get(state=Photo.State.TRASHED).name == "IMG_2.JPG"

    last = library.imports.get()
    box.scan()
    assert library.imports.get() == last
    made.tag(pk, "travel")
    made.add("IMG_3.JPG", jpeg(3), ZHIDDEN=1)
    box.scan()
    assert box.keywords(photo) == ["travel"]
    assert live(library)["IMG_3.JPG"].hidden
    assert library.imports.get() != last


def test_previews_that_were_imported_hand_over_what_people_said(
    box, library, owner, made, monkeypatch
):
    stem = made.add("IMG_1.JPG", jpeg(1))[1]
    kept, _ = (put_preview(made, stem, 1, name) for name in ("derivatives", "renders"))
    in_cloud = [put_preview(made, made.add("x", ZCLOUDASSETGUID="G")[1], n) for n in (2, 3)]
    with monkeypatch.context() as earlier:
        earlier.setattr(bundles, "ENDINGS", ())
        box.scan()
    assert library.photos.count() == 5
    original = box.photo(stem.with_suffix(".jpeg"))
    box.type(box.curate(box.photo(kept)), caption="Typed")
    box.type(box.photo(in_cloud[0]), rating=4)
    trash.discard(library, owner, [original.pk])

    box.scan()
    assert set(live(library)) == {"IMG_1.JPG", in_cloud[0].name}
    assert not library.photos.filter(state=Photo.State.TRASHED).exists()
    assert box.values(original, "caption", "keywords") == ("Typed", ["mine"])
    assert [entry.photo for entry in library.albums.get().entries.all()] == [original]


def test_only_the_originals_of_any_bundle_are_photos(box, library):
    originals = ["a.aplibrary/Masters/1", "b.lrlibrary/f00/originals/2", "c.cocatalog/Originals"]
    previews = ["a.aplibrary/Previews", "b.lrlibrary/f00/previews", "d.LRDATA/0", "c.cocatalog"]
    for seed, folder in enumerate([*originals, *previews]):
        box.put(f"{folder}/{seed}.jpg", jpeg(seed))
    (box.folder / "link").symlink_to("a.aplibrary/Previews")
    box.scan()
    assert set(live(library)) == {"0.jpg", "1.jpg", "2.jpg"}
    (problem,) = scanning.scan(sources.add(library, str(box.folder))).problems
    assert problem.endswith(f"a.aplibrary: {bundles.TOO_OLD}.")


@pytest.mark.parametrize("raw_first", [False, True])
def test_a_pixels_pair_that_was_two_photos_becomes_one(box, library, monkeypatch, raw_first):
    files = [
        ("PXL_20240504_091500123.RAW-01.COVER.jpg", jpeg(1, DATE)),
        ("PXL_20240504_091500123.RAW-02.ORIGINAL.dng", pictures.dng(pictures.scene(1))),
    ]
    with monkeypatch.context() as earlier:
        earlier.setattr(recording, "shot_name", str)
        photos = [box.add(*file) for file in (files[::-1] if raw_first else files)]
    assert len(set(photos)) == 2
    shown = box.photo(files[0][0])
    box.curate(box.photo(files[1][0]))
    File.objects.update(state=File.State.PENDING)
    box.scan()
    assert list(live(library).values()) == [shown]
    assert {file.stem for file in shown.files.all()} == {identity.stem_key(files[0][0][:22])}
    assert (shown.files.count(), box.keywords(shown)) == (2, ["mine"])


def test_faces_and_referenced_files_come_in_and_a_persons_changes_stand(
    box, library, owner, made, tmp_path
):
    outside = put(tmp_path / "elsewhere/b.jpg", jpeg(2))
    made.add("b.jpg", ZDIRECTORY=str(outside.parent), ZFILENAME="b.jpg", ZHIDDEN=1)
    pk, _ = made.add("a.jpg", jpeg(1), ZWIDTH=400, ZHEIGHT=200, ZTRASHEDSTATE=0)
    made.see(pk, made.insert("ZPERSON", ZFULLNAME="Anna"))
    box.scan()
    made.execute("UPDATE ZASSET SET ZTRASHEDSTATE = 1 WHERE Z_PK = ?", pk)
    box.scan()
    a, b = library.photos.order_by("name")
    assert (a.state, b.hidden, box.keywords(a)) == (Photo.State.TRASHED, True, ["Anna"])
    assert a.faces.get(person__name="Anna").box == pytest.approx((0.15, 0.05, 0.35, 0.45))

    trash.restore(library, owner, [a.pk])
    box.type(b, hidden=False)
    made.tag(pk, "travel")
    box.scan()
    assert [photo.hidden for photo in live(library).values()] == [False, False]
    assert box.keywords(a) == ["Anna", "travel"]
