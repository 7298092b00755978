"""Downloads models from Hugging Face, into its own cache."""

import io
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from filelock import FileLock

from annotator.progress import Progress

# The library reads these when it is imported. It would report to its makers.
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
# Plain HTTPS reports progress on the caller's thread, where it can be cancelled.
os.environ["HF_HUB_DISABLE_XET"] = "1"

# Smaller files are there too soon to be worth reporting.
REPORTED_BYTES = 20_000_000
# Progress is heard of once a piece. On a slow line the library's own 10 MB would take minutes.
PIECE_BYTES = 256 << 10


def download(
    repository: str, revision: str, names: Sequence[str], step: str, progress: Progress
) -> list[Path]:
    """The files, of which those that are cached need no network. Raises OSError."""
    from huggingface_hub import constants, hf_hub_download
    from huggingface_hub.utils import httpx  # type: ignore[attr-defined]
    from huggingface_hub.utils.tqdm import tqdm

    class Reporter(tqdm):
        def __init__(self, **options: Any) -> None:
            counts = {key: options[key] for key in ("total", "initial") if key in options}
            super().__init__(**counts, file=io.StringIO(), mininterval=0.5)  # type: ignore[no-untyped-call]

        def update(self, n: float = 1) -> None:
            # True when a bar would have been redrawn.
            if super().update(n) and (self.total or 0) > REPORTED_BYTES:
                progress(self.n / self.total, step)

    constants.DOWNLOAD_CHUNK_SIZE = PIECE_BYTES
    progress(0.0, step)
    discard_partial_downloads(repository)
    try:
        paths = [
            hf_hub_download(repository, name, revision=revision, token=False, tqdm_class=Reporter)
            for name in names
        ]
    except httpx.HTTPError as error:
        raise OSError(str(error)) from error
    return [Path(path) for path in paths]


def discard_partial_downloads(repository: str) -> None:
    """Those of processes that were killed. Each attempt has a new name, so they would pile up."""
    from huggingface_hub.constants import HF_HUB_CACHE

    folder = "--".join(["models", *repository.split("/")])
    for partial in Path(HF_HUB_CACHE, folder, "blobs").glob("*.incomplete"):
        # Its lock is held while any program is still downloading that file.
        lock = Path(HF_HUB_CACHE, ".locks", folder, f"{partial.name.split('.')[0]}.lock")
        with suppress(OSError), FileLock(lock, timeout=0):
            partial.unlink()
