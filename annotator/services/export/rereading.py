"""Runs in the sandbox, so it imports nothing of Django."""

from pathlib import Path

from annotator.metadata.exported import Exported, Original


def merged_sidecar(existing: bytes | None, exported: Exported, original: Original | None) -> bytes:
    from annotator.metadata.writing import merge_sidecar

    return merge_sidecar(existing, exported, original)


def write_embedded(original: Path, exported: Exported, copy: Path) -> None:
    from annotator.imaging.decoding import read_picture
    from annotator.metadata.writing import embed

    copy.write_bytes(embed(read_picture(original), exported))
