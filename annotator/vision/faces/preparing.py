"""Downloads the face models and converts them, once for each machine."""

import shutil
from pathlib import Path

from filelock import FileLock

from annotator import hub
from annotator.progress import Progress
from annotator.vision.faces import files

# By prepared file: the makers' repository, and their file's name without ".onnx".
PUBLISHED = {
    files.DETECTOR: ("opencv/face_detection_yunet", "face_detection_yunet_2023mar"),
    files.RECOGNISER: ("opencv/face_recognition_sface", "face_recognition_sface_2021dec"),
}
# The makers publish each as it was trained, and with 8-bit weights.
BUILDS = (".onnx", "_int8bq.onnx")
STEP = "Downloading the face models (40 MB, once)"
ADVICE = "Check the connection, or set TAGKIN_FACES to a folder that holds the two models."


class FacesUnavailable(Exception):
    """The message gives the cause."""


def prepare(source: Path | None, progress: Progress) -> None:
    """From the makers' files in `source`, or else from a download. The folder appears whole."""
    from annotator.vision.faces.converting import convert

    folder = files.folder()
    unfinished = folder.with_suffix(".unfinished")
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_suffix(".lock")):
            if files.is_ready():
                return
            unfinished.mkdir(exist_ok=True)
            for name, (repository, stem) in PUBLISHED.items():
                if source is None:
                    [published] = hub.download(repository, "main", [f"{stem}.onnx"], STEP, progress)
                else:
                    published = _find(source, stem)
                convert(published, unfinished / name, any_size=name == files.DETECTOR)
            shutil.rmtree(folder, ignore_errors=True)
            unfinished.rename(folder)
    except (OSError, ValueError) as error:
        raise FacesUnavailable(f"{str(error).rstrip('.')}. {ADVICE}") from error


def _find(source: Path, stem: str) -> Path:
    for build in BUILDS:
        if (path := source.expanduser() / f"{stem}{build}").is_file():
            return path
    raise FacesUnavailable(f"{source} has no {stem}.onnx.")
