import random
import struct
import subprocess
import sys
import zlib
from io import BytesIO

import pytest
from PIL import Image, ImageOps, PngImagePlugin, TiffImagePlugin

from annotator.imaging import formats
from annotator.imaging.decoding import decode
from annotator.imaging.errors import Unreadable, Unsupported
from annotator.imaging.jxl import stated_size
from tests.imaging.pictures import (
    FORMATS,
    as_stored,
    exif,
    exiftool,
    is_upright,
    near,
    quarters,
    save,
    scene,
)

VIDEO = b"\0\0\0\x18ftypmp42\0\0\0\0mp42isom" + bytes(100)


@pytest.mark.parametrize("format", FORMATS)
def test_every_format_is_known_by_its_content(format):
    picture = decode(save(quarters(), format), 320)
    assert picture.format == format.lower().replace("heif", "heic")
    assert formats.media_type(picture.format) == f"image/{picture.format}"
    assert (picture.width, picture.height, picture.image.mode) == (96, 64, "RGB")
    assert is_upright(picture.image)
    assert not picture.damaged
    assert not picture.is_raw


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "TIFF", "HEIF", "AVIF"])
def test_every_orientation_is_turned_once(format, orientation):
    data = save(as_stored(quarters(), orientation), format, exif=exif({274: orientation}))
    if format == "HEIF" and orientation in (3, 6, 8):
        assert b"irot" in data  # the turn is in the container as well as in EXIF
    picture = decode(data, 32)
    assert (picture.width, picture.height, picture.image.size) == (96, 64, (48, 32))
    assert is_upright(picture.image)


def test_a_heic_without_a_turn_of_its_own_takes_that_of_exif():
    data = save(as_stored(quarters(), 6), "HEIF")
    assert b"irot" not in data
    assert is_upright(decode(exiftool("-EXIF:Orientation#=6", data=data), 32).image)


@pytest.mark.parametrize("orientation", range(1, 9))
def test_turns_agree_with_pillow(orientation):
    data = save(scene(), "PNG", exif=exif({274: orientation}))
    reference = ImageOps.exif_transpose(Image.open(BytesIO(data)))
    assert decode(data, None).image.tobytes() == reference.tobytes()


def test_a_jpeg_repacked_as_jpeg_xl_is_turned_once(tmp_path):
    path = tmp_path / "photo.jpg"
    path.write_bytes(save(as_stored(quarters(), 6), exif=exif({274: 6})))
    with Image.open(path) as original:
        data = save(original, "JXL", lossless_jpeg=True)
    assert b"jbrd" in data
    picture = decode(data, 320)
    assert (picture.width, picture.height, picture.format) == (96, 64, "jxl")
    assert is_upright(picture.image)


@pytest.mark.parametrize("broken", [b"Exif\0\0MM\0*\xff\xff\xff\xff", b"Exif\0\0junk"])
@pytest.mark.filterwarnings("ignore:Corrupt EXIF")
def test_broken_exif_does_not_spoil_the_picture(broken):
    assert is_upright(decode(save(quarters(), exif=broken), 320).image)


@pytest.mark.parametrize("format", ["GIF", "PNG", "WEBP", "MPO", "TIFF", "AVIF", "HEIF"])
def test_of_several_frames_the_first_is_the_photo(format):
    data = save(quarters(), format, save_all=True, append_images=[scene(size=(96, 64))])
    picture = decode(data, 320)
    assert is_upright(picture.image)
    assert not picture.damaged


def test_a_heic_shows_its_primary_picture():
    data = save(scene(), "HEIF", save_all=True, append_images=[quarters()], primary_index=1)
    assert is_upright(decode(data, 320).image)


def test_a_small_copy_before_a_tiffs_picture_is_passed_over():
    with TiffImagePlugin.AppendingTiffWriter(out := BytesIO()) as file:
        scene(size=(12, 8)).save(file, "TIFF", tiffinfo={254: 1})
        file.newFrame()
        quarters().save(file, "TIFF")
        file.newFrame()
        data = out.getvalue()
    assert is_upright(decode(data, 320).image)


def test_a_motion_photo_is_its_still():
    picture = decode(save(quarters()) + VIDEO, 320)
    assert is_upright(picture.image)
    assert not picture.damaged


def test_a_png_with_a_long_editing_history_opens():
    info = PngImagePlugin.PngInfo()
    info.add_text("history", "step " * 500_000, zip=True)
    assert is_upright(decode(save(quarters(), "PNG", pnginfo=info), 320).image)


@pytest.mark.parametrize("options", [{}, {"progressive": True}, {"restart_marker_rows": 1}])
def test_a_jpeg_cut_short_shows_what_is_there(options):
    data = save(scene(), quality=95, **options)
    assert not decode(data, 320).damaged
    picture = decode(data[: len(data) * 2 // 3], 320)
    assert picture.damaged
    assert near(picture.image.getpixel((50, 20)), scene().getpixel((50, 20)), 20)


@pytest.mark.parametrize("stray", [b"stray bytes" * 4, b"\xff\x13\xff\xe1\xff\xd8\xff\xc4\x99"])
@pytest.mark.parametrize("place", ["tables", "scan", "end"])
def test_stray_bytes_mark_a_jpeg_damaged(place, stray):
    data = save(scene(), quality=95)
    at = {"tables": data.index(b"\xff\xdb"), "scan": len(data) // 2, "end": len(data) - 2}[place]
    picture = decode(data[:at] + stray + data[at:], 320)
    assert picture.damaged
    assert near(picture.image.getpixel((50, 20)), scene().getpixel((50, 20)), 20)


def test_stray_bytes_before_a_jpeg():
    picture = decode(b"\r\n" + save(quarters()), 320)
    assert picture.damaged
    assert is_upright(picture.image)


@pytest.mark.parametrize("format", ["PNG", "WEBP", "TIFF", "HEIF", "AVIF", "JXL", "BMP", "GIF"])
def test_other_formats_cut_short_say_so(format):
    data = save(scene(), format)
    with pytest.raises(Unreadable, match="cut short"):
        decode(data[: len(data) * 2 // 3], 320)


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "GIF", "BMP", "TIFF"])
@pytest.mark.filterwarnings("ignore")
def test_a_corrupted_file_gives_a_picture_or_a_cause(format, monkeypatch):
    monkeypatch.setattr(formats, "MAX_PIXELS", 10**6)
    chance, clean = random.Random(1), save(scene(size=(24, 16)), format)
    for _ in range(60):
        data = bytearray(clean)
        data[chance.randrange(len(data))] = chance.randrange(256)
        try:
            assert decode(bytes(data), 320).image.mode == "RGB"
        except Unreadable as error:
            assert str(error).startswith("The ")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"\0\0\0\x18ftypM4A " + bytes(100), "not a picture or video"),
        (b"%PDF-1.7", "not a picture"),
    ],
)
def test_other_files_are_unsupported(data, cause):
    with pytest.raises(Unsupported, match=cause):
        decode(data, 320)


def test_an_empty_file_is_a_failure():
    with pytest.raises(Unreadable, match="empty") as raised:
        decode(b"", 320)
    assert not isinstance(raised.value, Unsupported)


def test_too_many_pixels_are_refused_from_the_header():
    data = bytearray(save(quarters(), "PNG"))
    data[16:24] = struct.pack(">II", 50_000, 40_000)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    with pytest.raises(Unreadable, match=r"50,000 x 40,000 pixels.*300 megapixels"):
        decode(bytes(data), 320)


@pytest.mark.parametrize("format", FORMATS)
def test_the_pixel_limit_holds_for_every_format(format, monkeypatch):
    data = save(quarters(), format)
    monkeypatch.setattr(formats, "MAX_PIXELS", 96 * 64 - 1)
    with pytest.raises(Unreadable, match="96 x 64"):
        decode(data, 320)


@pytest.mark.parametrize("size", [(1, 1), (64, 40), (30, 20), (700, 3), (5, 600)])
@pytest.mark.parametrize("boxed", [False, True])
def test_a_jpeg_xl_header_gives_the_size(size, boxed):
    assert stated_size(save(Image.new("RGB", size), "JXL", use_container=boxed, effort=1)) == size


def test_a_jpeg_loads_no_other_decoder(tmp_path):
    (tmp_path / "a.jpg").write_bytes(save(quarters()))
    script = (
        "import sys; from annotator.metadata import record, sidecars; "
        "from annotator.imaging import formats, sandbox; "
        "assert not {'PIL', 'exiv2', 'numpy'} & set(sys.modules); "
        "from annotator.metadata.inspection import inspect; "
        "import pathlib; inspect(pathlib.Path(sys.argv[1])); "
        "assert not {'pillow_heif', 'pillow_jxl', 'rawpy', 'scipy', 'django'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script, tmp_path / "a.jpg"]).returncode == 0
