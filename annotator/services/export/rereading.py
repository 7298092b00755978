"""Runs in the sandbox, so it imports nothing of Django."""

from pathlib import Path

from annotator.imaging.decoding import read_picture
from annotator.metadata.reading import read_metadata
from annotator.metadata.record import Metadata
from annotator.metadata.writing import Exported, embed


def read_again(path: Path, sidecars: list[str]) -> Metadata:
    contents = [(name, path.with_name(name).read_bytes()) for name in sidecars]
    return read_metadata(read_picture(path), contents, path.name)


def write_embedded(original: Path, exported: Exported, copy: Path) -> None:
    copy.write_bytes(embed(read_picture(original), exported))
