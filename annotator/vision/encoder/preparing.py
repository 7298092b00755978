"""Downloads the encoder and converts it, once for each machine."""

import shutil
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from annotator import hub
from annotator.progress import Progress
from annotator.vision.encoder.files import (
    MODEL,
    EncoderUnavailable,
    graph_folder,
    is_ready,
    precisions,
)


def prepare(source: Path | None, progress: Progress, exact: bool = False) -> None:
    """Builds the encoder from the model's files in `source`, or downloads them if it is None.

    It does nothing once the encoder is ready. Of several callers one builds while the others
    wait, and the folder appears whole or not at all. `exact` builds the 32-bit reference instead.
    """
    if is_ready(exact):
        return
    # Converting loads onnx, which a machine that has the encoder does not need.
    from annotator.vision.encoder.checkpoint import convert, download

    folder = graph_folder(exact)
    unfinished = folder.with_suffix(".unfinished")
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_suffix(".lock")):
            if is_ready(exact):
                return
            if source is None:
                source = download(lambda done, step: progress(0.9 * done, step))
            progress(0.9, "Preparing the encoder")
            unfinished.mkdir(exist_ok=True)
            try:
                convert(source.expanduser(), unfinished, precisions(exact))
                shutil.rmtree(folder, ignore_errors=True)
                unfinished.rename(folder)
            finally:
                shutil.rmtree(unfinished, ignore_errors=True)
    except OSError as error:
        raise EncoderUnavailable(
            f"The encoder could not be prepared in {folder.parent}: {error}"
        ) from error
    progress(1.0, "The encoder is ready")


def discard_leftovers() -> None:
    """What a download or conversion that was killed has left. Neither can be resumed."""
    hub.discard_partial_downloads(MODEL)
    unfinished = graph_folder().with_suffix(".unfinished")
    if unfinished.exists():
        with suppress(OSError), FileLock(unfinished.with_suffix(".lock"), timeout=0):
            shutil.rmtree(unfinished)
