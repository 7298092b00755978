import random

import pytest
from PIL import Image, PngImagePlugin

from annotator.metadata.captions import first_typed
from tests.imaging.pictures import exiftool, quarters, save
from tests.metadata.packets import photo, read_metadata, xmp

TEXT = "Großmutter im Garten, 祖母"


def caption(data, sidecars=()):
    return read_metadata(data, sidecars).caption


def with_user_comment(raw):
    tags = Image.Exif()
    tags.get_ifd(0x8769)[0x9286] = raw
    return photo(exif=tags)


@pytest.mark.parametrize(
    "raw",
    [
        b"ASCII\0\0\0" + TEXT.encode() + b"\0  ",
        bytes(8) + TEXT.encode(),
        TEXT.encode(),
        b"UNICODE\0" + TEXT.encode("utf-16-le"),
        b"UNICODE\0" + TEXT.encode("utf-16-be"),
        b"UNICODE\0" + TEXT.encode("utf-16"),
    ],
)
def test_a_user_comment_in_any_encoding(raw):
    assert caption(with_user_comment(raw)) == TEXT


def test_the_fields_of_other_programs(tmp_path):
    fields = ("Comment", "XPSubject", "UserComment", "XMP-acdsee:Notes", "XMP-exif:UserComment")
    arguments = []
    for number, field in enumerate(fields):
        (path := tmp_path / f"{number}.jpg").write_bytes(photo())
        arguments += [f"-{field}={TEXT}", "-ImageDescription=SONY DSC", path, "-execute"]
    exiftool(*arguments[:-1])
    assert [caption(path.read_bytes()) for path in tmp_path.glob("*.jpg")] == [TEXT] * len(fields)


@pytest.mark.parametrize("text", [TEXT, "Großmutter " * 40 + "im Garten"])
@pytest.mark.parametrize("packed", [False, True])
def test_the_text_of_a_png(text, packed):
    info = PngImagePlugin.PngInfo()
    info.add_text("Description", text, zip=packed)
    assert caption(save(quarters(), "PNG", pnginfo=info)) == text


def test_a_real_caption_comes_first_and_one_that_was_emptied_stays_empty():
    assert caption(photo([(2, 120, b"Caption")], comment="Remark")) == "Caption"
    emptied = xmp(attributes='tagkin:Version="2" dc:description="" acdsee:notes="Remark"')
    assert caption(photo(comment="Remark"), [("a.xmp", emptied)]) == ""


@pytest.mark.parametrize(
    "text",
    [
        "CREATOR: gd-jpeg v1.0 (using IJG JPEG v80), quality = 85\n",
        "Lavc58.134.100",
        "AppleMark\n",
        "File written by Adobe Photoshop¨ 5.2",
        "Created with GIMP on a Mac",
        "ImageMagick 6.9.10 Q16",
        "Screenshot",
        "Processed with VSCO with c1 preset",
        "FUJIFILM DIGITAL CAMERA X-T2",
        "filter: 0; fileterIntensity: 0.0; module: photo;",
        "DE=None, Type=Normal, HQ=Normal",
        '{"data":{"source":"editor"}}',
        "FBMD01000a9b0d0000d3360000",
        "ÿØÿà¿¿¿",
        "abc\x01\x02",
        "0",
        "...",
    ],
)
def test_what_programs_write_is_no_caption(text):
    assert first_typed([text], "", "") is None


@pytest.mark.parametrize(
    "text",
    [
        "Made by Grandma in 1962",
        "Left: Anna, right: Ben",
        "Screenshot of the ticket",
        "[sic] the old mill",
        "Rome2014",
        "Été à Nîmes",
        "Бабушка",
        "Family 👨‍👩‍👧\nat 12:30, home at 14:00",
    ],
)
def test_what_people_write_is(text):
    assert first_typed([text], "", "") == text


def test_random_bytes_are_no_caption():
    draw = random.Random(1)
    comments = (bytes(8) + draw.randbytes(draw.randrange(32, 200)) for _ in range(50))
    assert {caption(with_user_comment(raw)) for raw in comments} == {""}
