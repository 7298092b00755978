import pytest
from PIL import Image

from annotator.models import Album, ImportedPhoto, Keyword, Photo
from annotator.progress import no_progress
from annotator.services.accounts import sharing
from annotator.services.imports import applying, passes, runs
from annotator.services.keywords import arranging, tagging
from annotator.services.photos import albums, photo_edits, trash
from tests.pictures import picture, put, xmp
from tests.working import import_folder


def exif_turned(orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    return exif


def test_all_that_a_catalogue_says_arrives_and_survives_a_rescan(desk, library):
    made = desk.made
    a = desk.add(
        "2019/a.jpg",
        "Birds|Owl",
        title="Dusk & owl",
        caption="On the barn",
        rating=4.0,
        pick=1.0,
        colorLabels="Red",
        captureTime="2019-05-04T21:30:15.25+02:00",
        originalCaptureTime="2019-05-04T20:30:15",
        orientation="BC",
    )
    b = desk.add("2019/b.jpg", pick=-1.0)
    desk.file("2019/not in the catalogue.jpg")
    made.place(a, 51.05, 3.72)
    made.face(a, "People|Ann", (0.1, 0.2, 0.3, 0.6), found_as="AB")
    made.face(a, "People|Bob", (0.6, 0.6, 0.8, 0.8), confirmed=False)
    made.add("AgLibraryKeywordSynonym", keyword=made.keyword("Birds|Owl"), name="Strix")
    made.set("AgLibraryKeyword", made.keyword("Birds"), includeOnExport=0)
    made.collection("Trips|Best", [b, a], by_hand=True)

    preview = desk.bring(is_preview=True)
    assert (preview.found, preview.new, preview.holds["named faces"]) == (2, 2, 1)
    assert not (library.files.exists() or library.keywords.filter(name="Owl").exists())
    desk.bring()
    assert library.photos.count() == 2

    def check():
        photo = desk.photo("a.jpg")
        assert (photo.title, photo.caption, photo.label) == ("Dusk & owl", "On the barn", "Red")
        assert (photo.rating, photo.picked, desk.photo("b.jpg").rating) == (4, True, -1)
        assert (str(photo.taken), photo.offset) == ("2019-05-04 21:30:15", "+02:00")
        assert (photo.latitude, photo.place.endswith("Belgium")) == (51.05, True)
        assert (photo.turn, photo.width, photo.height) == (6, 64, 96)
        assert desk.keywords("a.jpg") == {"Birds|Owl", "People|Ann"}
        assert photo.faces.get(person__name="Ann").box == pytest.approx((0.4, 0.1, 0.8, 0.3))

    check()
    assert not library.keywords.get(name="Birds").exported
    assert library.keywords.get(name="Strix").target.name == "Owl"
    album = library.albums.get(name="Best")
    assert album.order == Album.Order.MANUAL
    assert album.arrangement == [desk.photo(name).slot for name in ("b.jpg", "a.jpg")]

    put(desk.folder / "2019/a.jpg.xmp", xmp(xmp_Rating=1, xmp_Label="Blue"))
    import_folder(library, desk.folder)
    check()
    revisions = dict(library.photos.values_list("id", "revision"))
    assert desk.bring().changes == {}
    assert dict(library.photos.values_list("id", "revision")) == revisions


def test_importing_again_follows_the_catalogue_but_not_over_a_persons_word(desk, library, owner):
    made = desk.made
    a, b = (desk.add(name, "sea", "boat", rating=3, caption="Old") for name in ("a.jpg", "b.jpg"))
    best = made.collection("Best", [a, b])
    made.collection("Deleted here", [a])
    made.collection("Deleted there", [a])
    made.face(a, "Ann", (0.1, 0.1, 0.4, 0.4))
    made.add("AgLibraryKeywordSynonym", keyword=made.keyword("sea"), name="ocean")
    desk.bring()

    mine = [desk.photo("b.jpg").pk]
    photo_edits.set_details(library, owner, mine, rating=-1, caption="Mine")
    tagging.untag(library, owner, mine, library.keywords.get(name="sea").pk)
    tagging.tag(library, owner, mine, ["gull"])
    arranging.rename(library, owner, library.keywords.get(name="boat").pk, "ship")
    albums.remove(library.albums.get(name="Best"), owner, mine)
    albums.delete(library.albums.get(name="Deleted here"), owner)
    for image in (a, b):
        made.set("Adobe_images", image, rating=5, pick=1)
        made.set("AgLibraryIPTC", image, caption=None)
        made.untag(image, "boat")
        made.tag(image, "harbour")
    made.set("AgLibraryCollection", best, name="Very best")
    made.run("DELETE FROM AgLibraryCollection WHERE name = 'Deleted there'")
    made.run("DELETE FROM AgLibraryKeywordFace")
    made.run("DELETE FROM AgLibraryKeywordSynonym")

    preview, report = desk.bring(is_preview=True), desk.bring()
    values = library.photos.order_by("name").values_list("rating", "picked", "caption")
    assert list(values) == [(5, True, ""), (-1, False, "Mine")]
    assert desk.keywords("a.jpg") == {"sea", "harbour"}
    assert desk.keywords("b.jpg") == {"gull", "harbour"}
    assert desk.albums() == {"Very best": {"a.jpg"}}
    assert not library.faces.exclude(person=None).exists()
    assert not library.keywords.filter(name="ocean", state=Keyword.State.SYNONYM).exists()
    assert preview.changes.items() <= report.changes.items()
    kept = next(group for cause, group in report.omissions.items() if cause.startswith("Captions"))
    assert kept == {"count": 1, "subjects": ["D:/Photos/b.jpg"]}


def test_a_first_import_takes_nothing_from_photos_that_the_library_has(desk, library, owner):
    inside = xmp(["own"], xmp_Rating=2, exif_DateTimeOriginal="2001-02-03T04:05:06")
    path = desk.file("a.jpg", xmp=inside)
    put(desk.folder.parent / "elsewhere" / "a.jpg", path.read_bytes())
    [photo] = import_folder(library, desk.folder.parent / "elsewhere").values()
    photo_edits.set_details(library, owner, [photo.pk], title="Mine")
    shared = albums.create(library, "Best")
    sharing.share(shared)
    # Without a date in its XMP, the capture time is only the file's.
    image = desk.made.photo("a.jpg", ["new"], title="Theirs", captureTime="2020-01-01T10:00:00")
    desk.made.collection("Best", [image])

    desk.bring()
    photo = library.photos.get()
    assert (photo.title, photo.rating, photo.taken.year) == ("Mine", 2, 2001)
    assert desk.keywords("a.jpg") == {"own", "new"}
    assert desk.albums() == {"Best": set(), "Best (2)": {"a.jpg"}}


def test_importing_again_brings_back_what_a_deleted_sidecar_took(desk, library):
    desk.add("a.jpg", rating=3)
    sidecar = put(desk.folder / "a.xmp", xmp(xmp_Rating=3))
    assert desk.bring().changes == {}
    sidecar.unlink()
    assert desk.bring().changes == {"ratings": 1}
    assert library.photos.get().rating == 3


def test_a_turn_counts_from_the_files_own_orientation(desk):
    cases = {
        "same.jpg": (6, "BC", (96, 64), 1),
        "further.jpg": (6, "CD", (96, 64), 6),
        "back.jpg": (6, "AB", (96, 64), 8),
        "turned for good since.jpg": (1, "BC", (64, 96), 1),
    }
    for name, (own, code, (width, height), _) in cases.items():
        desk.file(name, exif=exif_turned(own))
        image = desk.made.photo(name, orientation=code, fileWidth=width, fileHeight=height)
        desk.made.face(image, "Ann", (0.1, 0.2, 0.3, 0.6), found_as=code)
    desk.bring()
    for name, (*_, turn) in cases.items():
        assert desk.photo(name).turn == turn
        assert desk.photo(name).faces.get().box == pytest.approx((0.1, 0.2, 0.3, 0.6))


def test_copies_and_virtual_copies_are_one_photo(desk, library):
    made = desk.made
    master = desk.add("a.jpg", "sea", rating=2)
    copy = made.photo("a.jpg", ["black and white"], masterImage=master, copyName="Copy 1", pick=-1)
    made.collection("Prints", [copy])
    put(desk.folder / "again/a.jpg", (desk.folder / "a.jpg").read_bytes())
    made.photo("again/a.jpg", ["boat"], pick=-1, caption="Said once")
    desk.bring()
    photo = library.photos.get()
    assert (photo.rating, photo.caption) == (2, "Said once")
    assert desk.keywords("a.jpg") == {"sea", "black and white", "boat"}
    assert desk.albums() == {"Prints": {"a.jpg"}}


def test_an_interrupted_import_carries_on(desk, library, monkeypatch):
    for number in range(3):
        desk.add(f"{number}.jpg", "sea", rating=3)
    import_folder(library, desk.folder)
    monkeypatch.setattr(applying, "AT_ONCE", 1)

    def interrupt(fraction, step):
        if ImportedPhoto.objects.exists():
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        passes.apply(runs.at_path(library, str(desk.made.path)), interrupt)
    report = passes.apply(runs.at_path(library, str(desk.made.path)), no_progress)
    assert report.changes == {"ratings": 2, "keywords added": 2}
    assert library.photos.filter(rating=3).count() == 3


def test_what_cannot_be_applied_is_reported_and_the_rest_is_applied(desk, library, owner):
    desk.add("long.jpg", caption="x" * 5001, rating=3, captureTime="yesterday")
    desk.add("emptied.jpg", "secret")
    desk.made.photo("absent.jpg")
    put(desk.folder / "broken.jpg", picture()[:20])
    desk.made.photo("broken.jpg")
    emptied = import_folder(library, desk.folder)["emptied.jpg"]
    trash.discard(library, owner, [emptied.pk])
    trash.empty(library)

    causes = {
        subject.rpartition("/")[2]: cause
        for cause, group in desk.bring().omissions.items()
        for subject in group["subjects"]
    }
    assert "at most 5,000" in causes["long.jpg"]
    assert "not a date" in causes["long.jpg: yesterday"]
    assert "not found" in causes["absent.jpg"]
    assert "damaged" in causes["broken.jpg"]
    assert "emptied" in causes["emptied.jpg"]
    assert library.photos.get(state=Photo.State.LIVE).rating == 3
    assert not ImportedPhoto.objects.filter(photo=emptied).exists()
