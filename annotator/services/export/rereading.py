"""Runs in the sandbox, so it imports nothing of Django."""

from dataclasses import replace
from pathlib import Path

from annotator.metadata.exported import Exported, Original


def merged_sidecar(existing: bytes | None, exported: Exported, original: Original | None) -> bytes:
    from annotator.metadata.writing import merge_sidecar

    return merge_sidecar(existing, exported, original)


def as_original(copy: Path) -> Original:
    from annotator.metadata.inspection import inspect

    found = inspect(copy)
    return Original(copy, found.sha256, found.fingerprint, found.perceptual_hash)


def write_embedded(original: Path, sidecars: list[bytes], exported: Exported, copy: Path) -> None:
    from annotator.imaging.decoding import read_picture
    from annotator.metadata.overruling import with_corrections
    from annotator.metadata.writing import embed

    copy.write_bytes(embed(read_picture(original), with_corrections(exported, sidecars)))


def write_delivered(
    original: Path,
    sidecars: list[bytes],
    exported: Exported,
    turn: int,
    long_edge: int | None,
    location: bool,
    copy: Path,
) -> None:
    """The faces of `exported` are as displayed."""
    from annotator.imaging.decoding import read_picture
    from annotator.imaging.delivery import bare_jpeg
    from annotator.imaging.rectangles import as_stored
    from annotator.metadata.carrying import carried
    from annotator.metadata.overruling import with_corrections
    from annotator.metadata.writing import embed

    data, exported = read_picture(original), with_corrections(exported, sidecars)
    bare = bare_jpeg(data, turn, long_edge)
    faces = [
        replace(face, box=as_stored(face.box, bare.orientation))
        for face in exported.faces
        if face.box
    ]
    exported = replace(exported, faces=faces, stored_size=bare.size, orientation=None)
    if not location:
        exported = replace(exported, position=None, address=None)
    # The original may tell its old place in more fields than a correction rewrites.
    keeps_place = location and exported.address is None
    copy.write_bytes(embed(carried(bare, data, sidecars, keeps_place), exported))


def is_up_to_date(video: Path, sidecars: list[bytes], exported: Exported) -> bool:
    from annotator.metadata.overruling import is_outdated, with_corrections
    from annotator.metadata.writing import read_original

    _, inside, _ = read_original(video)
    return not is_outdated(inside, with_corrections(exported, sidecars))


def write_remuxed(original: Path, copy: Path, turn: int) -> None:
    from annotator.imaging.video.remuxing import remux

    remux(original, copy, turn)
