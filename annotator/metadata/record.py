"""What is known about one file. Light: the process that reads these loads no decoder."""

from dataclasses import dataclass
from datetime import datetime

# The levels of a keyword, root first.
KeywordPath = tuple[str, ...]


@dataclass(frozen=True)
class Metadata:
    taken: datetime | None = None  # the camera's wall clock, without a zone
    offset: int | None = None  # of `taken`, in minutes east of UTC
    latitude: float | None = None
    longitude: float | None = None
    camera: str = ""
    lens: str = ""
    title: str = ""
    caption: str = ""
    label: str = ""
    rating: int | None = None  # -1 is rejected, 0 is no stars
    favourite: bool = False
    keywords: tuple[KeywordPath, ...] = ()
    # Without `taken`: a bare day or the time of the last edit, a better guess than the file's time.
    guessed: datetime | None = None
    # Sidecars that could not be read, so that a missing keyword may not have been removed.
    unread_sidecars: tuple[str, ...] = ()


@dataclass(frozen=True)
class Inspection:
    sha256: str
    size: int  # in bytes
    width: int  # as displayed
    height: int
    format: str
    is_raw: bool
    damaged: bool
    fingerprint: str  # of the picture alone, so saving metadata does not change it
    perceptual_hash: int  # signed, 64 bits; near-copies differ in few of them
    colour: int  # the mean, 0xRRGGBB
    thumbnail: bytes
    metadata: Metadata
