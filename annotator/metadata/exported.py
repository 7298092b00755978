"""What an export is to write. Light: the process that gathers it loads no decoder."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from annotator.metadata.moments import Moment
from annotator.metadata.record import Address, Curation, KeywordPath, Region


@dataclass(frozen=True)
class Exported:
    """An empty value leaves another program's alone, unless it is `cleared`."""

    keywords: Sequence[KeywordPath] = ()
    predicted: Sequence[KeywordPath] = ()
    title: str | None = None
    caption: str | None = None
    label: str | None = None
    rating: int | None = None
    creator: str | None = None
    copyright: str | None = None
    identifier: str | None = None
    picked: bool = False
    favourite: bool = False
    curation: Curation = field(default_factory=Curation)
    # For a copy: its flat keywords, with parents and synonyms, the most important first.
    flat: Sequence[str] | None = None
    cleared: Collection[str] = ()  # the names of the fields that a person emptied
    # These are written only where the picture and the sidecar would give something else.
    taken: Moment | None = None
    position: tuple[float, float] | None = None
    # Only if a person set the place. It is then written with the position, even if both are empty.
    address: Address | None = None
    # The stored pixels', as in EXIF. None unless someone has turned the photo.
    orientation: int | None = None
    # Named faces, and the size of the stored pixels that they are placed in.
    faces: Sequence[Region] = ()
    stored_size: tuple[int, int] = (0, 0)


@dataclass(frozen=True)
class Original:
    """The picture that a sidecar is written for. It is read only if it changed since the last."""

    source: Path | bytes
    sha256: str
    fingerprint: str
    perceptual_hash: int
