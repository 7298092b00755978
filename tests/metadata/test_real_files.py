"""Real files from cameras, phones and editors, against what ExifTool reads from them."""

import json
from datetime import datetime

import pytest

from annotator.imaging.renditions import open_thumbnail
from annotator.metadata.inspection import inspect
from annotator.metadata.merging import merge
from annotator.metadata.moments import DatedBy
from annotator.metadata.sidecars import is_sidecar, match_sidecars
from tests.datasets import dataset

# Where ExifTool's raw reading is not the right value.
NO_FIX = {
    "metadata-extractor/jpg/Samsung GT-I9000 (Galaxy S).jpg",
    "pillow_heif/heif_other/spatial_photo.heic",
}
NOT_KEYWORDS = {
    # UTF-8 in IPTC that does not declare it, misread as Latin-1.
    "pigallery2/sidecar/20240107_110258.jpg": "VÃ½let",
    "pigallery2/sidecar/20240121_102400.JPG": "VÃ½let",
    # The file's two keywords again, joined by a comma in XPKeywords.
    "pigallery2/Chars.jpg": "æÆøØåÅéÉüÜäÄöÖïÏñÑ,abcdefghijklmnopqrstuvwxyz",
}
MISSED = {
    # Turned only in EXIF.
    "photoprism/examples/iphone_7.heic": {"size": [3024, 4032]},
    # A typed day, and a day in the name, come before the time of digitising.
    "exif-samples/jpg/long_description.jpg": {"taken": None, "offset": None},
    "photoprism/misc/2015-02-04.jpg": {"taken": None, "offset": None},
    # Written "GMT+02:00".
    "pillow_heif/heif_other/spatial_photo.heic": {"offset": 120},
    # A misspelt wrapper namespace makes ExifTool file these under other names.
    "pillow_heif/heif_other/L_xmp_latin1.heic": {
        "title": "37.58",
        "caption": "Jules Adolphe Aimé Louis Breton (French, 1827-1906). 'Returning from the "
        "Fields,' 1871. oil on canvas. Walters Art Museum (37.58): Acquired by William T. "
        "Walters, 1886.",
    },
}
BOILERPLATE = {"WWL", "SONY DSC", "OLYMPUS DIGITAL CAMERA", "DIGITAL CAMERA", "SAMSUNG"}


@pytest.fixture(scope="module")
def expected():
    return json.loads((dataset("formats") / "expected.json").read_bytes())


def wanted(name, record):
    paths = set(map(tuple, record["keywords_hierarchical"]))
    unwanted = {level for path in paths for level in path} | {NOT_KEYWORDS.get(name)}
    zone = record["offset"] and datetime.strptime(record["offset"], "%z").utcoffset()
    gps = None if name in NO_FIX else record["gps"]
    caption = (record["caption"] or "").strip()
    return {
        "size": record["decoded"]["size"],
        "taken": record["taken"] and datetime.fromisoformat(record["taken"]),
        "offset": None if zone is None else zone.total_seconds() / 60,
        "position": pytest.approx([gps["lat"], gps["lon"]], abs=1e-6) if gps else [None, None],
        "keywords": paths | {(word,) for word in record["keywords"] if word not in unwanted},
        "rating": record["rating"],
        "title": (record["title"] or "").strip(),
        "caption": "" if caption in BOILERPLATE else caption,
    } | MISSED.get(name, {})


def test_every_picture_reads_as_expected(expected):
    pictures = {name: record for name, record in expected.items() if record["kind"] == "image"}
    assert len(pictures) > 150
    for name, record in pictures.items():
        found = inspect(dataset("formats") / name, name=name.rpartition("/")[2])
        metadata = merge(found.layers)
        # The table has only the times that a picture holds.
        is_listed = metadata.dated_by == DatedBy.METADATA and metadata.moment.has_time
        fields = vars(metadata) | {
            "taken": metadata.taken if is_listed else None,
            "offset": metadata.offset if is_listed else None,
            "size": [found.width, found.height],
            "position": [metadata.latitude, metadata.longitude],
            "keywords": set(metadata.keywords) - {(one.name,) for one in metadata.people},
        }
        for field, value in wanted(name, record).items():
            if field == "keywords":
                value -= {(one.name,) for one in metadata.people}
            assert fields[field] == value, (name, field)
        assert (found.sha256, found.damaged) == (record["sha256"], False), name
        shape = open_thumbnail(found.thumbnail).size
        assert shape[0] / shape[1] == pytest.approx(found.width / found.height, rel=0.01), name


def test_every_picture_finds_its_sidecars(expected):
    pictures = {name: record for name, record in expected.items() if record["kind"] == "image"}
    for name, record in pictures.items():
        path = dataset("formats") / name
        names = [other.name for other in path.parent.iterdir() if is_sidecar(other.name)]
        found = match_sidecars([path.name], names).get(path.name, [])
        assert set(found) == {each.rpartition("/")[2] for each in record.get("sidecars", [])}, name
