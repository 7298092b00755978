import hashlib
import os
import sys

import pytest
from PIL import Image, ImageEnhance

from annotator.imaging.errors import Unreadable, Unsupported
from annotator.imaging.formats import MAX_BYTES
from annotator.imaging.profiles import adobe_rgb
from annotator.imaging.renditions import open_thumbnail, preview, thumbnail_of
from annotator.imaging.sandbox import isolated
from annotator.metadata.inspection import inspect
from annotator.metadata.merging import merge
from tests.imaging.pictures import FORMATS, exif, exiftool, is_upright, quarters, save, scene
from tests.metadata.packets import bag, xmp


def test_a_file_is_read_by_content_whatever_its_name(tmp_path):
    # macOS allows only UTF-8 names.
    path = tmp_path / ("caf\udce9.JPG" if sys.platform == "linux" else "café.JPG")
    path.write_bytes(data := save(quarters(), "PNG"))
    sidecars = [("a.xmp", xmp(bag("dc:subject", "cat")))]
    found = isolated(inspect, path, sidecars)
    assert found == inspect(data, sidecars)
    assert (found.sha256, found.size) == (hashlib.sha256(data).hexdigest(), len(data))
    assert (found.format, found.width, found.height, found.colour) == ("png", 96, 64, 0x666666)
    assert (merge(found.layers).keywords, found.thumbnail) == ((("cat",),), thumbnail_of(data))


def test_a_200_megapixel_photo(tmp_path):
    # A flat grey block is six bits, so a file of any size is one short run repeated.
    small = save(Image.new("L", (32, 8), 128))
    header, run = small[:-5], small[-5:-2]
    at = header.index(b"\xff\xc0") + 5
    header = header[:at] + (12_240).to_bytes(2) + (16_320).to_bytes(2) + header[at + 4 :]
    found = isolated(inspect, header + run * (12_240 * 16_320 // 256) + small[-2:])
    assert (found.width, found.height, found.damaged) == (16_320, 12_240, False)
    assert (open_thumbnail(found.thumbnail).size, found.colour) == ((427, 320), 0x808080)


def test_one_pixel_and_a_panorama():
    assert inspect(save(Image.new("RGB", (1, 1), "red"), "PNG")).colour == 0xFF0000
    assert is_upright(open_thumbnail(inspect(save(quarters((9000, 100)), "PNG")).thumbnail))


def test_huge_files_videos_and_pipes_are_refused_unread(tmp_path):
    path = tmp_path / "a.jpg"
    for head, cause in (
        (save(quarters()), "over the limit"),
        (b"\0\0\0\x14ftypqt  ", "video is damaged"),
    ):
        path.write_bytes(head)
        os.truncate(path, MAX_BYTES + 1)
        with pytest.raises(Unreadable, match=cause):
            inspect(path)
    os.mkfifo(tmp_path / "pipe.jpg")
    with pytest.raises(Unsupported, match="regular file"):
        inspect(tmp_path / "pipe.jpg")


@pytest.mark.parametrize("format", ["JPEG", "PNG", "TIFF", "WEBP", "GIF", "HEIF", "AVIF"])
def test_saving_metadata_keeps_the_fingerprint(format):
    data = save(scene(), format)
    before = inspect(data)
    after = inspect(exiftool("-XMP:Subject=cat", "-Artist=Jo", "-Comment=note", data=data))
    assert merge(after.layers).keywords == (("cat",),)
    assert (after.fingerprint, after.perceptual_hash) == (
        before.fingerprint,
        before.perceptual_hash,
    )
    assert after.sha256 != before.sha256


@pytest.mark.parametrize("format", FORMATS)
def test_different_pictures_have_different_fingerprints(format):
    touched = scene(size=(64, 48))
    touched.paste("white", (30, 30, 33, 33))
    flat = [Image.new("RGB", size, "grey") for size in ((64, 48), (48, 64), (63, 48))]
    pictures = [scene(size=(64, 48)), touched, Image.new("RGB", (64, 48), "red"), *flat]
    assert len({inspect(save(picture, format)).fingerprint for picture in pictures}) == 6


def test_detail_too_fine_for_the_thumbnail_changes_the_fingerprint():
    first = Image.new("L", (2560, 2560), 128)
    second = first.copy()
    second.paste(Image.frombytes("L", (2, 1), bytes([28, 228])), (100, 100))
    one, two = inspect(save(first)), inspect(save(second))
    assert one.thumbnail == two.thumbnail
    assert one.fingerprint != two.fingerprint


def test_a_turn_a_colour_space_or_further_pages_change_the_fingerprint():
    files = [
        save(scene()),
        save(scene(), exif=exif({274: 3})),
        save(scene(), icc_profile=adobe_rgb()),
        save(scene(), "TIFF"),
        save(scene(), "TIFF", save_all=True, append_images=[quarters()]),
    ]
    assert len({inspect(data).fingerprint for data in files}) == 5


def test_near_copies_are_alike_and_others_are_not():
    def distance(image, **options):
        return ((original ^ inspect(save(image, **options)).perceptual_hash) % 2**64).bit_count()

    original = inspect(save(scene())).perceptual_hash
    assert -(2**63) <= original < 2**63
    assert distance(scene().resize((120, 80)), quality=40) <= 4
    assert distance(ImageEnhance.Brightness(scene()).enhance(0.8)) <= 4
    assert min(distance(scene(seed)) for seed in range(1, 20)) >= 16


@pytest.mark.parametrize("size", [(3300, 2200), (2200, 3300), (9000, 900), (200, 150)])
@pytest.mark.parametrize("orientation", [1, 6])
def test_a_preview_from_the_same_decoding_changes_nothing_else(size, orientation):
    data = save(scene().resize(size), "JPEG", exif=exif({0x112: orientation}))
    plain, both = inspect(data), inspect(data, with_preview=True)
    assert (plain.preview, both.preview) == (b"", preview(data))
    assert (both.fingerprint, both.width, both.height) == (
        plain.fingerprint,
        plain.width,
        plain.height,
    )
    assert open_thumbnail(both.thumbnail).size == open_thumbnail(plain.thumbnail).size
    assert (both.perceptual_hash ^ plain.perceptual_hash).bit_count() <= 2
