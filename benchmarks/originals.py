"""Folders of distinct full-size files, so that no cache or duplicate check flatters a result."""

import os
import time
from collections.abc import Callable, Sequence
from itertools import cycle
from pathlib import Path

import numpy as np
from PIL import Image, ImageEnhance, JpegImagePlugin

from benchmarks.figures import CannotRun, cache_folder
from tests import lettering

SAMPLES = {
    "jpg": "camera/*.jpg",
    "heic": "formats/photoprism/examples/iphone_*.heic",
    "dng": "formats/photoprism/examples/*.dng",
}


# What a phone's twenty files are: half HEIC, with people in 30% and text in 15%.
PHONE_MIX = (*["heic"] * 10, *["people"] * 6, "scene", "sign", "screenshot", "screenshot")
PHONE_HEICS = (
    "formats/*/*/iphone_*.heic",
    "formats/immich/formats/heic/*.heic",
    "formats/*/*/arrow.heic",
)


def camera_files(count: int, suffix: str = "jpg") -> Path:
    def make(draft: Path) -> None:
        random = np.random.default_rng(0)
        for number, sample in zip(range(count), cycle(_samples(SAMPLES[suffix]))):
            path = draft / f"{number:04}.{suffix}"
            if suffix == "jpg":
                _variant(sample, path, random)
            else:
                _copy(sample, path)

    return _kept(f"originals-{suffix}-{count}", make)


def phone_files(count: int) -> Path:
    def make(draft: Path) -> None:
        random = np.random.default_rng(0)
        heics = cycle([path for pattern in PHONE_HEICS for path in _samples(pattern)])
        scenes = cycle(_samples(SAMPLES["jpg"]))
        insets = {"people": _samples("faces/*/*.jpg"), "sign": _samples("signs/*/*.jpg")}
        for number, kind in zip(range(count), cycle(PHONE_MIX)):
            path = draft / f"{number:04}"
            if kind == "heic":
                _copy(next(heics), path.with_suffix(".heic"))
            elif kind == "screenshot":
                lettering.phone_screenshot(number)[0].save(path.with_suffix(".png"))
            else:
                how_many = {"people": 1 + number % 3, "sign": 1, "scene": 0}[kind]
                chosen = random.permutation(insets.get(kind, []))[:how_many]
                _variant(next(scenes), path.with_suffix(".jpg"), random, [*chosen])

    return _kept(f"originals-phone-{count}", make)


def _kept(name: str, make: Callable[[Path], None]) -> Path:
    folder = cache_folder() / name
    if folder.exists():
        return folder
    draft = folder.with_suffix(".partial")
    draft.mkdir(exist_ok=True)
    make(draft)
    for path in draft.iterdir():
        os.utime(path, (time.time() - 3600,) * 2)
    return draft.rename(folder)


def _samples(pattern: str) -> list[Path]:
    if not (found := sorted(Path(os.environ.get("TAGKIN_DATASETS", "")).glob(pattern))):
        raise CannotRun(f"there is no {pattern} under TAGKIN_DATASETS")
    return found


def _copy(sample: Path, path: Path) -> None:
    """For formats that cannot be encoded as a camera does: only their bytes differ."""
    path.write_bytes(sample.read_bytes() + b"\0\0\0\x10free" + int(path.stem).to_bytes(8))


def _variant(
    sample: Path, path: Path, random: np.random.Generator, insets: Sequence[Path] = ()
) -> None:
    """Cropped by up to 3% and exposed differently, with the camera's own compression tables."""
    with Image.open(sample) as image:
        left, top = (random.random(2) * 0.03 * image.size).astype(int)
        changed = image.crop((left, top, image.width, image.height))
        exif, side = image.getexif(), min(changed.size) // 3
        for place, inset in enumerate(insets):
            changed.paste(Image.open(inset).resize((side, side)), (place * side, side))
            exif.pop(0x0112, None)  # The orientation would lay it on its side.
        exif.pop(0x9C9E, None)  # Windows keywords would start a training.
        ImageEnhance.Brightness(changed).enhance(random.uniform(0.8, 1.1)).save(
            path,
            qtables=image.quantization,
            subsampling=JpegImagePlugin.get_sampling(image),
            exif=exif,
            icc_profile=image.info.get("icc_profile"),
        )
