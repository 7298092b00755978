"""A reconstruction of Immich's published steps for a new photo, as the baseline for importing.

It is not Immich itself: it has no database, queue or metadata, and its models are loaded before
the clock starts. `against_sharp` checks its picture steps against the library that Immich uses.
"""

import multiprocessing
import os
import subprocess
import tempfile
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from annotator.imaging.geometry import by_short_edge
from annotator.vision.encoder.files import SIDE
from annotator.vision.encoder.running import open_session, session_options
from annotator.vision.encoder.towers import image_tower
from benchmarks.figures import CORES, Figure, latencies, seconds

# Immich's defaults: short edges, and the sizes at which it looks for faces and text.
PREVIEW_EDGE, THUMBNAIL_EDGE, FACES_EDGE, TEXT_EDGE = 1440, 250, 640, 736


@dataclass(frozen=True)
class Peer:
    # 32 gives a graph of the size of Immich's default, and 16 is Tagkin's encoder.
    patch: int
    faces_and_text: bool = False

    def rate(self, files: list[Path]) -> float:
        """One single-threaded process a core, which is its quickest arrangement."""
        os.environ["VIPS_CONCURRENCY"] = "1"
        context = multiprocessing.get_context("spawn")
        with tempfile.TemporaryDirectory() as scratch, ProcessPoolExecutor(CORES, context) as pool:
            steps = partial(self.steps, Path(scratch))
            list(pool.map(steps, files[: 4 * CORES]))
            return len(files) / seconds(lambda: list(pool.map(steps, files)))

    def steps(self, scratch: Path, file: Path) -> None:
        import pyvips

        preview = pictures(scratch, file)
        pixels = pyvips.Image.thumbnail(preview, SIDE, height=SIDE, size="force")
        encoder_session(self.patch).run(None, {"pixels": pixels.numpy()})
        if self.faces_and_text:
            image = Image.open(preview).convert("RGB")
            _faces(image)
            size = by_short_edge(image.size, TEXT_EDGE)
            _text_reader()(np.asarray(image.resize(size, Image.Resampling.BILINEAR)), use_cls=False)


def pictures(scratch: Path, file: Path) -> Path:
    """Writes the preview and the thumbnail, and returns the first."""
    decoded, preview = _to_srgb(_decoded(file)).copy_memory(), scratch / f"{file.stem}.jpg"
    _to_srgb(decoded).jpegsave(preview, Q=80, subsample_mode="off", optimize_coding=True)
    thumbnail = decoded.resize(THUMBNAIL_EDGE / min(decoded.width, decoded.height))
    _to_srgb(thumbnail).webpsave(preview.with_suffix(".webp"), Q=80)
    return preview


def _decoded(file: Path) -> Any:
    import pillow_heif
    import pyvips

    pyvips.cache_set_max(0)
    if file.suffix == ".heic":
        # pyvips' wheel has no HEVC. Immich's libvips calls this same libheif.
        pillow_heif.options.DECODE_THREADS = 1
        whole = pyvips.Image.new_from_array(np.asarray(pillow_heif.open_heif(file)), "srgb")
        return whole.resize(min(PREVIEW_EDGE / min(whole.width, whole.height), 1))
    header = pyvips.Image.new_from_file(file)
    short, long = sorted((header.width, header.height))
    return pyvips.Image.thumbnail(file, round(PREVIEW_EDGE * long / short), size="down")


def _to_srgb(image: Any) -> Any:
    """As sharp's `withIccProfile` does. `thumbnail(output_profile=)` takes a much slower path."""
    return image.icc_transform("srgb", input_profile="srgb", embedded=True, intent="perceptual")


@cache
def encoder_session(patch: int) -> Any:
    """Its speed does not depend on the weights' values."""
    random = np.random.default_rng(0)

    def weights(name: str, shape: tuple[int, ...]) -> Any:
        return 0.02 * random.standard_normal(shape, np.float32)

    options = session_options(threads=1)
    options.enable_cpu_mem_arena = options.enable_mem_pattern = True
    return open_session(image_tower(weights, "fp32", patch), options)


@cache
def _face_models() -> Any:
    from annotator.vision.faces.detection import Detector
    from annotator.vision.faces.recognition import Recogniser

    return Detector(), Recogniser()


def _faces(image: Image.Image) -> None:
    from annotator.vision.faces.recognition import aligned

    detector, recogniser = _face_models()
    for face in detector.detect(image, long_edges=(FACES_EDGE,)):
        recogniser.embed(aligned(image, face.landmarks))


@cache
def _text_reader() -> Any:
    import cv2
    import rapidocr

    from annotator.vision.text.reader import MODELS

    cv2.setNumThreads(1)
    return rapidocr.RapidOCR(
        params={
            "Global.log_level": "critical",
            "EngineConfig.onnxruntime.intra_op_num_threads": 1,
            "EngineConfig.onnxruntime.inter_op_num_threads": 1,
            "EngineConfig.onnxruntime.enable_cpu_mem_arena": True,
            "Det.model_path": str(MODELS / "PP-OCRv6_det_small.onnx"),
            "Rec.model_path": str(MODELS / "PP-OCRv6_rec_small.onnx"),
        }
    )


def against_sharp(files: list[Path]) -> list[Figure]:
    """If TAGKIN_SHARP is a `node_modules` folder that holds sharp."""
    if not (modules := os.environ.get("TAGKIN_SHARP")):
        return []
    os.environ["VIPS_CONCURRENCY"] = "1"
    with tempfile.TemporaryDirectory() as scratch:
        command = ["node", Path(__file__).with_name("sharp_steps.js"), scratch, *files]
        real = float(subprocess.check_output(command, env={**os.environ, "NODE_PATH": modules}))
        pictures(Path(scratch), files[0])
        rebuilt = sum(latencies(partial(pictures, Path(scratch)), files)) / 1000
    return [
        Figure(f"preview and thumbnail with {name}", 1000 * took / len(files), "ms")
        for name, took in (("the baseline", rebuilt), ("sharp", real))
    ]
