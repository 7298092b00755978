"""`tagkin import` of camera JPEGs, against a reconstruction of Immich's published steps.

The baseline is not Immich itself: it has no database, queue or metadata, and its models are
loaded before the clock starts. It makes previews up front, which Tagkin does only on request.
"""

import multiprocessing
import os
import subprocess
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from annotator.imaging.renditions import preview
from annotator.vision.encoder.files import SIDE
from annotator.vision.encoder.running import open_session, session_options
from annotator.vision.encoder.towers import image_tower
from benchmarks.figures import Figure, latencies, percentile, seconds
from benchmarks.originals import camera_files
from tests.installation import Installation

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
PEERS = {"our encoder in fp32": (16, "3x"), "a graph the size of ViT-B/32": (32, "2x")}


def run(quick: bool) -> list[Figure]:
    folder = camera_files(22 if quick else 440)
    files = sorted(folder.iterdir())
    figures = []
    ours = {when: import_rate(folder, TAGKIN_PREVIEWS=when) for when in ("on-view", "on-import")}
    for name, (patch, target) in PEERS.items():
        theirs = peer_rate(files[: len(files) // 2], patch)
        for when, rate in ours.items():
            work = f"import {len(files)} JPEGs, previews {when}; baseline with {name}"
            figures.append(Figure(work, rate, "photos/s", theirs, target * (when == "on-view")))
    figures += against_sharp(files[:44])
    views = latencies(lambda file: preview(file.read_bytes()), files[:44])
    figures += [
        Figure(f"preview on first view, p{n}", percentile(views, n), "ms") for n in (50, 95)
    ]
    for suffix in ("heic", "dng"):
        others = camera_files(8 if quick else 200, suffix)
        count = len(list(others.iterdir()))
        figures.append(
            Figure(f"import {count} {suffix.upper()} files", import_rate(others), "photos/s")
        )
    return figures


def import_rate(folder: Path, **variables: str) -> float:
    """From typing the command until it returns, start-up of the workers included."""
    variables |= {
        "TAGKIN_WORKERS": str(CORES),
        "TAGKIN_FACES": "off",
        "TAGKIN_TEXT": "off",
        "TAGKIN_ENCODER": os.environ.get("TAGKIN_ENCODER", ""),
    }
    with tempfile.TemporaryDirectory() as scratch, Installation(scratch, **variables) as tagkin:
        tagkin.run("prepare-model")
        tagkin.run("search", "")
        took = seconds(lambda: tagkin.run("import", "--quick", folder))
        count = len(list(folder.iterdir()))
        assert (
            len(tagkin.json("similar", next(folder.iterdir()), "--by=meaning", "--limit=9999"))
            == count - 1
        )
        return count / took


def peer_rate(files: list[Path], patch: int) -> float:
    """One single-threaded process a core, which is its quickest arrangement."""
    os.environ["VIPS_CONCURRENCY"] = "1"
    context = multiprocessing.get_context("spawn")
    with tempfile.TemporaryDirectory() as scratch, ProcessPoolExecutor(CORES, context) as pool:
        step = partial(peer_steps, Path(scratch), patch)
        list(pool.map(step, files[: 4 * CORES]))
        start = time.perf_counter()
        list(pool.map(step, files))
        return len(files) / (time.perf_counter() - start)


@cache
def peer_encoder(patch: int) -> Any:
    """Its speed does not depend on the weights' values."""
    random = np.random.default_rng(0)

    def weights(name: str, shape: tuple[int, ...]) -> Any:
        return 0.02 * random.standard_normal(shape, np.float32)

    options = session_options(threads=1)
    options.enable_cpu_mem_arena = True
    return open_session(image_tower(weights, "fp32", patch), options)


def peer_steps(scratch: Path, patch: int, file: Path) -> None:
    import pyvips

    large = peer_pictures(scratch, file)
    pixels = pyvips.Image.thumbnail(large, SIDE, height=SIDE, size="force").colourspace("srgb")
    peer_encoder(patch).run(None, {"pixels": pixels.numpy()})


def peer_pictures(scratch: Path, file: Path) -> Path:
    """Writes the preview and the thumbnail, and returns the first."""
    import pyvips

    pyvips.cache_set_max(0)
    header = pyvips.Image.new_from_file(file)
    long_edge = round(1440 * max(header.width, header.height) / min(header.width, header.height))
    # Not thumbnail's own `output_profile`: that takes a slow path which sharp does not.
    image = pyvips.Image.thumbnail(file, long_edge, size="down")
    if image.get_typeof("icc-profile-data"):
        image = image.icc_transform("srgb", embedded=True)
    image, large = image.copy_memory(), scratch / f"{file.stem}.jpg"
    image.jpegsave(large, Q=80)
    image.resize(250 / min(image.width, image.height)).webpsave(large.with_suffix(".webp"), Q=80)
    return large


def against_sharp(files: list[Path]) -> list[Figure]:
    """Checks the baseline, if TAGKIN_SHARP is a `node_modules` folder that holds sharp."""
    if not (modules := os.environ.get("TAGKIN_SHARP")):
        return []
    with tempfile.TemporaryDirectory() as scratch:
        command = ["node", Path(__file__).with_name("sharp_steps.js"), scratch, *files]
        real = float(subprocess.check_output(command, env={**os.environ, "NODE_PATH": modules}))
        rebuilt = sum(latencies(partial(peer_pictures, Path(scratch)), files)) / 1000
    return [
        Figure(f"preview and thumbnail with {name}", 1000 * took / len(files), "ms")
        for name, took in (("the baseline", rebuilt), ("sharp", real))
    ]
