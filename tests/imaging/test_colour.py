from io import BytesIO

import numpy as np
import pillow_heif
import pytest
import tifffile
from PIL import Image, PngImagePlugin

from annotator.imaging import profiles
from annotator.imaging.decoding import decode
from tests.datasets import dataset
from tests.imaging.pictures import exif, is_upright, near, quarters, save

COLOUR = (40, 180, 90)
PROPHOTO = ((0.7977, 0.2880, 0.0), (0.1352, 0.7119, 0.0), (0.0313, 0.0001, 0.8249))
# From linear sRGB to each space, worked out apart from the primaries that the code holds.
TO_P3 = [[0.8225, 0.1775, 0], [0.0332, 0.9668, 0], [0.0171, 0.0724, 0.9105]]
TO_ADOBE = [[0.7152, 0.2848, 0], [0, 1, 0], [0, 0.0412, 0.9588]]
TO_PROPHOTO = [[0.5293, 0.3301, 0.1406], [0.0984, 0.8735, 0.0281], [0.0169, 0.1177, 0.8655]]
TO_BT2020 = [[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.0880, 0.8956]]


def srgb(light):
    return 1.055 * light ** (1 / 2.4) - 0.055


def pq(light):
    power = (light * 203 / 10_000) ** 0.1593017578125
    return ((0.8359375 + 18.8515625 * power) / (1 + 18.6875 * power)) ** 78.84375


def swatch(matrix, encode, colour=COLOUR):
    """An sRGB colour, as another space's numbers."""
    light = np.dot(matrix, ((np.array(colour) / 255 + 0.055) / 1.055) ** 2.4)
    numbers = tuple(np.rint(255 * encode(light)).astype(int))
    assert not near(numbers, colour, 15)
    return Image.new("RGB", (32, 32), numbers)


def shown(data):
    return decode(data, 16).image.getpixel((8, 8))


@pytest.mark.parametrize("format", ["JPEG", "PNG", "TIFF", "WEBP", "HEIF", "AVIF"])
def test_display_p3_is_converted(format):
    profile = profiles.coded_profile(12, 13)
    assert near(shown(save(swatch(TO_P3, srgb), format, icc_profile=profile)), COLOUR)


def test_prophoto_is_converted():
    profile = profiles.matrix_profile(PROPHOTO, lambda value: value**1.8)
    image = swatch(TO_PROPHOTO, lambda light: light ** (1 / 1.8))
    assert near(shown(save(image, "TIFF", icc_profile=profile)), COLOUR)


@pytest.mark.parametrize(
    "options",
    [
        {"icc_profile": profiles.adobe_rgb()},
        {"exif": exif(photo={0xA001: 0xFFFF, 0xA005: {1: "R03"}})},
        {"exif": exif(photo={0xA001: 2})},
    ],
    ids=["profile", "interoperability index", "colour space"],
)
def test_adobe_rgb_is_converted(options):
    assert near(shown(save(swatch(TO_ADOBE, lambda light: light ** (1 / 2.2)), **options)), COLOUR)


def test_an_uncalibrated_picture_is_left_alone():
    data = save(Image.new("RGB", (32, 32), COLOUR), exif=exif(photo={0xA001: 0xFFFF}))
    assert near(shown(data), COLOUR)


@pytest.mark.parametrize(
    ("image", "codes"), [((TO_P3, srgb), (12, 13)), ((TO_BT2020, pq), (9, 16))]
)
def test_a_space_named_by_codes_is_converted(image, codes):
    image = swatch(*image, colour := (90, 180, 90))
    heic = save(
        image, "HEIF", quality=-1, color_primaries=codes[0], transfer_characteristics=codes[1]
    )
    info = PngImagePlugin.PngInfo()
    info.add(b"cICP", bytes([*codes, 0, 1]))
    avif = save(image, "AVIF", quality=100)
    at = avif.index(b"colrnclx") + 8
    avif = avif[:at] + bytes([0, codes[0], 0, codes[1]]) + avif[at + 4 :]
    for data in (heic, avif, save(image, "PNG", pnginfo=info)):
        assert near(shown(data), colour, 14)


def test_apples_own_p3_profile_is_converted():
    data = (dataset("formats") / "photoprism/meta/Iceland-P3.jpg").read_bytes()
    profile = Image.open(BytesIO(data)).info["icc_profile"]
    assert near(shown(save(swatch(TO_P3, srgb), "PNG", icc_profile=profile)), COLOUR, 3)


def test_a_broken_or_mismatched_profile_is_ignored():
    assert is_upright(decode(save(quarters(), icc_profile=b"junk" * 40), 320).image)
    grey = save(Image.new("L", (32, 32), 90), icc_profile=profiles.adobe_rgb())
    assert near(shown(grey), (90, 90, 90))


@pytest.mark.parametrize(
    ("mode", "format"), [("CMYK", "JPEG"), ("CMYK", "TIFF"), ("P", "PNG"), ("LAB", "TIFF")]
)
def test_other_colour_modes(mode, format):
    assert is_upright(decode(save(quarters().convert(mode), format), 32).image)


@pytest.mark.parametrize(
    ("mode", "level", "format"),
    [
        ("L", 100, "JPEG"),
        ("I;16", 25_700, "PNG"),
        ("I;16", 25_700, "TIFF"),
        ("I;16B", 25_700, "TIFF"),
        ("I", 25_700, "TIFF"),
        ("F", 100 / 255, "TIFF"),
    ],
)
def test_grey_keeps_its_brightness(mode, level, format):
    assert near(shown(save(Image.new(mode, (32, 32), level), format)), (100, 100, 100), 2)


def test_twelve_bit_grey():
    # Three bytes hold two pixels of 0x646.
    tifffile.imwrite(out := BytesIO(), np.tile(np.uint8([0x64, 0x66, 0x46]), (32, 16)))
    out.seek(0)
    with tifffile.TiffFile(out) as file:
        file.pages[0].tags["ImageWidth"].overwrite(32)
        file.pages[0].tags["BitsPerSample"].overwrite(12)
    assert near(shown(out.getvalue()), (100, 100, 100), 1)


def test_one_bit_shrinks_to_grey():
    stripes = Image.frombytes("1", (64, 64), b"\xaa" * 512)
    assert near(shown(save(stripes, "TIFF", compression="group4")), (128, 128, 128))


def test_sixteen_bit_colour():
    tifffile.imwrite(out := BytesIO(), np.asarray(quarters(), np.uint16) * 257)
    assert is_upright(decode(out.getvalue(), 320).image, 1)


@pytest.mark.parametrize("twelve", [False, True])
def test_ten_and_twelve_bit_heic(twelve, monkeypatch):
    monkeypatch.setattr(pillow_heif.options, "SAVE_HDR_TO_12_BIT", twelve)
    pixels = np.asarray(quarters(), np.uint16) * 257
    pillow_heif.from_bytes("RGB;16", (96, 64), pixels.tobytes()).save(out := BytesIO())
    assert pillow_heif.open_heif(out).info["bit_depth"] == (12 if twelve else 10)
    assert is_upright(decode(out.getvalue(), 320).image, 8)


@pytest.mark.parametrize("ink", [0, 255])
@pytest.mark.parametrize(
    ("mode", "format"),
    [("RGBA", "PNG"), ("LA", "PNG"), ("RGBA", "GIF"), ("RGBA", "WEBP"), ("RGBA", "HEIF")],
)
def test_a_drawing_on_transparency_is_visible(mode, format, ink):
    drawing = Image.new("RGBA", (64, 64), (ink, ink, ink, 0))
    drawing.paste((ink, ink, ink, 255), (16, 16, 48, 48))
    image = decode(save(drawing.convert(mode), format), 32).image
    assert near(image.getpixel((16, 16)), [ink] * 3)
    assert not near(image.getpixel((1, 1)), [ink] * 3, 150)
