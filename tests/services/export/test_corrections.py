"""What someone corrected or took away does not come back in a copy."""

import pytest

from annotator.services.accounts import libraries
from annotator.services.export import exporting
from annotator.services.keywords import arranging, tagging
from annotator.services.photos import photo_edits, placing
from tests.clips import write_video
from tests.imaging.pictures import exif
from tests.metadata import packets
from tests.pictures import put
from tests.services.export.test_delivery import GPS, tags_of, unzipped
from tests.services.export.test_exporting import records
from tests.working import import_folder

SYDNEY = (-33.8679, 151.2073)


@pytest.fixture
def nest(library, tmp_path):
    """It names its place in every field that there is for one."""
    iptc = [(2, 90, b"Munich"), (2, 27, b"Munich zoo"), (2, 120, b"Private"), (2, 80, b"Private")]
    shown = "<rdf:Bag><rdf:li Iptc4xmpExt:City='Munich'/></rdf:Bag>"
    packet = packets.xmp(
        f"<Iptc4xmpExt:LocationShown>{shown}</Iptc4xmpExt:LocationShown>",
        attributes='dc:coverage="Munich" exif:GPSDestLatitude="48,8.0N" exif:GPSAltitude="520/1"',
    )
    put(
        tmp_path / "in/a.jpg", packets.photo(iptc, exif=exif({270: "Private"}, {}, GPS), xmp=packet)
    )
    (photo,) = import_folder(library, tmp_path / "in").values()
    return photo


@pytest.fixture(params=["for an agency", "embedded"])
def copy_from(request, tmp_path):
    def copy(library):
        if copy.is_for_strangers:
            return unzipped(library)["a.jpg"]
        exporting.write_xmp(library, to=str(tmp_path / "out"), embed=True)
        return (tmp_path / "out/in/a.jpg").read_bytes()

    copy.is_for_strangers = request.param == "for an agency"
    return copy


def moved(library, tmp_path):
    """A new library, which knows of the corrections only from the sidecars."""
    exporting.write_xmp(library)
    fresh = libraries.create("Fresh")
    import_folder(fresh, tmp_path / "in")
    return fresh


@pytest.mark.parametrize("by_sidecar", [False, True])
@pytest.mark.parametrize("position", [SYDNEY, None])
def test_the_old_place_stays_away(library, owner, nest, copy_from, tmp_path, position, by_sidecar):
    if position:
        placing.set_place(library, owner, [nest.pk], "Sydney", position)
    else:
        placing.remove_place(library, owner, [nest.pk])
    copy = copy_from(moved(library, tmp_path) if by_sidecar else library)
    tags = tags_of(copy)
    # Its owner's own copy keeps what it shows, which may still be right.
    if copy_from.is_for_strangers:
        assert [name for name in tags if "Munich" in str(tags[name])] == []
        assert [name for name in tags if "GPSDest" in name or "Altitude" in name] == []
    assert tags.get("Composite:GPSLatitude") == (position and pytest.approx(position[0]))
    assert tags.get("IPTC:City") == (position and "Sydney")


def test_a_place_that_nobody_touched_stays_whole(library, nest, copy_from):
    tags = tags_of(copy_from(library))
    assert {tags["XMP:Coverage"], tags["XMP:LocationShownCity"], tags["IPTC:City"]} == {"Munich"}


def test_a_text_that_a_sidecar_emptied_stays_away(library, owner, nest, copy_from, tmp_path):
    photo_edits.set_details(library, owner, [nest.pk], caption="", creator="")
    assert b"Private" not in copy_from(moved(library, tmp_path))


def test_a_name_that_was_taken_off_stays_away(library, owner, copy_from, tmp_path):
    people = "".join(
        f"<rdf:li rdf:parseType='Resource'>{packets.alt('Iptc4xmpExt:PersonName', name)}</rdf:li>"
        for name in ("Anna", "Berta")
    )
    name = "Iptc4xmpExt:PersonInImageWDetails"
    packet = packets.xmp(f"<{name}><rdf:Bag>{people}</rdf:Bag></{name}>")
    put(tmp_path / "in/a.jpg", packets.photo(xmp=packet))
    (photo,) = import_folder(library, tmp_path / "in").values()
    tagging.untag(library, owner, [photo.pk], library.keywords.get(name="Anna").pk)
    copy = copy_from(library)
    assert (b"Anna" in copy, tags_of(copy)["XMP:PersonInImageName"]) == (False, "Berta")
    assert records(moved(library, tmp_path))[0]["keywords"] == ["Berta"]


@pytest.mark.parametrize("suffix", [".mov", ".mkv"])
@pytest.mark.parametrize("change", ["none", "moved", "unplaced", "untagged", "secret", "caption"])
def test_a_video_goes_whole_only_while_it_is_right(library, owner, tmp_path, suffix, change):
    tags = {"location": "+48.1333+011.5667/", "keywords": "eyrie", "description": "Private"}
    path = write_video(tmp_path / f"in/clip{suffix}", tags=tags)
    original = put(path, path.read_bytes()).read_bytes()
    (video,) = import_folder(library, path.parent).values()
    ids, keyword = [video.pk], library.keywords.get(name="eyrie").pk
    {
        "none": lambda: tagging.tag(library, owner, ids, ["eagle"]),
        "moved": lambda: placing.set_place(library, owner, ids, "", SYDNEY),
        "unplaced": lambda: placing.remove_place(library, owner, ids),
        "untagged": lambda: tagging.untag(library, owner, ids, keyword),
        "secret": lambda: arranging.set_exported(library, owner, keyword, False),
        "caption": lambda: photo_edits.set_details(library, owner, ids, caption=""),
    }[change]()
    files = unzipped(library)
    if change == "none":
        assert files == {path.name: original}
    else:
        copy = files["clip.mov" if suffix == ".mov" else "clip.mp4"]
        assert [text for text in tags.values() if text.encode() in copy] == []
