"""Folders of distinct full-size files, so that no cache or duplicate check flatters a result."""

import os
import time
from itertools import cycle
from pathlib import Path

import numpy as np
from PIL import Image, ImageEnhance, JpegImagePlugin

from benchmarks.figures import CannotRun, cache_folder

SAMPLES = {
    "jpg": "camera/*.jpg",
    "heic": "formats/photoprism/examples/iphone_*.heic",
    "dng": "formats/photoprism/examples/*.dng",
}


def camera_files(count: int, suffix: str = "jpg") -> Path:
    folder = cache_folder() / f"originals-{suffix}-{count}"
    if folder.exists():
        return folder
    samples = sorted(Path(os.environ.get("TAGKIN_DATASETS", "")).glob(SAMPLES[suffix]))
    if not samples:
        raise CannotRun(f"there is no {SAMPLES[suffix]} under TAGKIN_DATASETS")
    draft = folder.with_suffix(".partial")
    draft.mkdir(exist_ok=True)
    random = np.random.default_rng(0)
    for number, sample in zip(range(count), cycle(samples)):
        path = draft / f"{number:04}.{suffix}"
        if suffix == "jpg":
            _variant(sample, path, random)
        else:
            # These cannot be encoded as a camera does, so only their bytes differ.
            path.write_bytes(sample.read_bytes() + b"\0\0\0\x10free" + number.to_bytes(8))
        os.utime(path, (time.time() - 3600,) * 2)
    return draft.rename(folder)


def _variant(sample: Path, path: Path, random: np.random.Generator) -> None:
    """Cropped by up to 3% and exposed differently, with the camera's own compression tables."""
    with Image.open(sample) as image:
        left, top = (random.random(2) * 0.03 * image.size).astype(int)
        changed = image.crop((left, top, image.width, image.height))
        exif = image.getexif()
        exif.pop(0x9C9E, None)  # Windows keywords would start a training.
        ImageEnhance.Brightness(changed).enhance(random.uniform(0.8, 1.1)).save(
            path,
            qtables=image.quantization,
            subsampling=JpegImagePlugin.get_sampling(image),
            exif=exif,
            icc_profile=image.info.get("icc_profile"),
        )
