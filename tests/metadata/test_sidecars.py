import pytest

from annotator.metadata.sidecars import is_sidecar, match_sidecars
from tests.metadata.packets import photo, read_metadata, takeout

LONG = "Screenshot_20230101-120000_Some_Long_Application_Name"


def test_what_is_a_sidecar():
    names = ["a.xmp", "a.jpg.XMP", "a.json", "a.jpg", "xmp"]
    assert [is_sidecar(name) for name in names] == [True, True, True, False, False]


@pytest.mark.parametrize(
    ("picture", "sidecar"),
    [
        ("a.b.jpg", "a.b.xmp"),
        ("A.JPG", "a.jpg.XMP"),
        ("cafe\u0301.jpg", "café.xmp"),
        ("caf\udce9.jpg", "caf\udce9.jpg.json"),
        ("a.jpg", "a.json"),
        ("a.jpg", "a.jpg.supplemental-metadata.json"),
        ("PXL_20231006_063000139.jpg", "PXL_20231006_063000139.jpg.supplemental-metada.json"),
        ("a.jpg", "a.jpg.s.json"),
        ("a.jpg", "a.jpg..json"),
        (f"{LONG}.jpg", f"{LONG[:46]}.json"),
        (f"{LONG[:47]}.jpg", f"{LONG[:46]}.json"),
        (f"{LONG[:44]}.jpg", f"{LONG[:44]}.j.json"),
        (f"{LONG[:47]}(1).jpg", f"{LONG[:46]}(1).json"),
        ("a(1).jpg", "a.jpg(1).json"),
        ("a(1).jpg", "a(1).jpg.json"),
        ("a(12).jpg", "a.jpg.supplemental-metadata(12).json"),
        ("a-edited.jpg", "a.jpg.json"),
        ("a-modifie\u0301.jpg", "a.jpg.supplemental-metadata.json"),
        ("a-edited(1).jpg", "a.jpg(1).json"),
        ("a(1)-edited.jpg", "a.jpg(1).json"),
        ("a.jpg", "a.supplemental-metadata.json"),
        ("a(1).jpg", "a.supplemental-meta(1).json"),
        ("a-edited.jpg", "a.HEIC.supplemental-metadata.json"),
        ("a(1).MP4", "a.HEIC.supplemental-metadata(1).json"),
        ("PXL_1.MP", "PXL_1.MP.jpg.json"),
    ],
)
def test_a_sidecar_is_found(picture, sidecar):
    others = ["metadata.json", "ab.jpg.json", "ab.xmp"]
    assert match_sidecars([picture, "z.jpg"], [*others, sidecar]) == {picture: [sidecar]}


@pytest.mark.parametrize("edit", ["", "-edited", "-bearbeitet", "-ha editado"])
def test_names_of_every_length_are_clipped_as_takeout_does(edit):
    for length in range(15, len(LONG)):
        name = LONG[:length]
        pictures = {f"{name[:47]}.jpg", f"{(name + edit)[:47]}.jpg"}
        sidecar = f"{name}.jpg.supplemental-metadata"[:46] + ".json"
        files = [(sidecar, takeout(title=f"{name}.jpg", description="Found"))]
        assert match_sidecars(sorted(pictures), [sidecar]) == {one: [sidecar] for one in pictures}
        assert {read_metadata(photo(), files, one).caption for one in pictures} == {"Found"}


def test_the_most_specific_comes_last_and_a_pair_shares_its_stem():
    assert match_sidecars(["a.jpg", "a.nef"], ["a.jpg.xmp", "a.xmp", "a.jpg.json"]) == {
        "a.jpg": ["a.jpg.json", "a.xmp", "a.jpg.xmp"],
        "a.nef": ["a.xmp"],
    }


@pytest.mark.parametrize(
    "pairs",
    [
        {"a.jpg": "a.jpg.json", "a(1).jpg": "a.jpg(1).json", "a_1.jpg": "a_1.jpg.json"},
        {"a.jpg": "a.jpg.json", "a(1).jpg": None, "a.png": None},
        {"a.jpg": None, "a(1).jpg": "a.jpg(1).json"},
        {"a.jpg": "a.jpg.json", "a-edited.jpg": "a-edited.jpg.json"},
        {"a.jpg": "a.xmp", "A.jpg": "A.xmp"},
        {"a.jpg": "a.jpg.xmp", "a.jpg.png": None},
        {f"{LONG}.jpg": f"{LONG[:46]}.json", f"{LONG}(1).jpg": f"{LONG[:46]}(1).json"},
    ],
)
def test_neighbours_do_not_get_each_others(pairs):
    found = match_sidecars(list(pairs), list(filter(None, pairs.values())))
    assert found == {picture: [sidecar] for picture, sidecar in pairs.items() if sidecar}


@pytest.mark.parametrize("numbers", [["", "(1)"], ["(1)", ""], [""]])
def test_names_clipped_alike_are_told_apart_by_title(numbers):
    pictures = [f"{LONG}_a.jpg", f"{LONG}_b.jpg"]
    files = {
        f"{LONG[:46]}{number}.json": takeout(title=picture, description=picture)
        for picture, number in zip(pictures, numbers, strict=False)
    }
    matches = match_sidecars(pictures, list(files))
    captions = [
        read_metadata(photo(), [(name, files[name]) for name in matches[picture]], picture).caption
        for picture in pictures
    ]
    assert captions == [pictures[0], pictures[1] if len(numbers) == 2 else ""]
