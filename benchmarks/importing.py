"""`tagkin import` of camera and phone files, against a reconstruction of Immich's steps."""

import os
import tempfile
from pathlib import Path

from annotator.imaging.renditions import preview
from benchmarks.figures import CORES, Figure, latencies, percentile, seconds
from benchmarks.immich_steps import Peer, against_sharp
from benchmarks.originals import camera_files, phone_files
from tests.installation import Installation

FACES = os.environ.get("TAGKIN_TEST_FACES", "")


def run(quick: bool) -> list[Figure]:
    folder = camera_files(22 if quick else 440)
    files = sorted(folder.iterdir())
    searchable = import_rate(folder, "--quick")
    with_previews = import_rate(folder, "--quick", TAGKIN_PREVIEWS="on-import")
    default, same_encoder = (Peer(patch).rate(files[: len(files) // 2]) for patch in (32, 16))
    jpegs = f"{len(files)} JPEGs"
    figures = [
        Figure(f"{jpegs}; baseline of ViT-B/32's size", searchable, "photos/s", default, "2x"),
        Figure("the same; baseline with our encoder", searchable, "photos/s", same_encoder, "3x"),
        Figure(
            f"{jpegs} with previews; ViT-B/32's size", with_previews, "photos/s", default, "1.2x"
        ),
        *against_sharp(files[:44]),
    ]
    views = latencies(lambda file: preview(file.read_bytes()), files[:44])
    figures += [
        Figure(f"preview on first view, p{n}", percentile(views, n), "ms") for n in (50, 95)
    ]
    for suffix, target in (("heic", "0.8x"), ("dng", "")):
        rate = import_rate(camera_files(len(files), suffix), "--quick")
        name = f"{len(files)} {suffix.upper()} files; our JPEG rate"
        figures.append(Figure(name, rate, "photos/s", searchable, target))
    return [*figures, everything(quick)]


def everything(quick: bool) -> Figure:
    folder = phone_files(20 if quick else 240)
    files = sorted(folder.iterdir())
    ours = import_rate(folder, TAGKIN_FACES=FACES, TAGKIN_TEXT="on")
    theirs = Peer(32, faces_and_text=True).rate(files[: len(files) // 2])
    return Figure(f"{len(files)} phone files with faces and text", ours, "photos/s", theirs, "2x")


def import_rate(folder: Path, *options: str, **variables: str) -> float:
    """From typing the command until it returns, start-up of the workers included."""
    variables = {
        "TAGKIN_WORKERS": str(CORES),
        "TAGKIN_FACES": "off",
        "TAGKIN_TEXT": "off",
        "TAGKIN_ENCODER": os.environ.get("TAGKIN_ENCODER", ""),
        **variables,
    }
    with tempfile.TemporaryDirectory() as scratch, Installation(scratch, **variables) as tagkin:
        tagkin.run("prepare-model")
        tagkin.run("search", "")
        took = seconds(lambda: tagkin.run("import", *options, folder))
        count = len(list(folder.iterdir()))
        alike = tagkin.json("similar", next(folder.iterdir()), "--by=meaning", "--limit=9999")
        assert len(alike) == count - 1
        return count / took
