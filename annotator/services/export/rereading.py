"""Runs in the sandbox, so it imports nothing of Django."""

from pathlib import Path

from annotator.imaging.formats import MAX_BYTES
from annotator.metadata.reading import read_metadata
from annotator.metadata.record import Metadata


def read_again(path: Path, sidecars: list[str]) -> Metadata:
    with path.open("rb") as picture:
        data = picture.read(MAX_BYTES)
    contents = [(name, path.with_name(name).read_bytes()) for name in sidecars]
    return read_metadata(data, contents, path.name)
