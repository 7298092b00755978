"""What is known about one file. Light: the process that reads these loads no decoder."""

from dataclasses import dataclass
from datetime import datetime

from annotator.imaging.video.clips import Clip
from annotator.metadata.moments import DatedBy, Moment

# The levels of a keyword, root first.
KeywordPath = tuple[str, ...]


@dataclass(frozen=True)
class Region:
    """Someone who is in a picture."""

    name: str
    # Left, top, right and bottom in the pixels as stored, before any EXIF turn: from 0 to 1, or
    # `in_pixels`. None if the file says only that they are in it.
    box: tuple[float, float, float, float] | None = None
    in_pixels: bool = False


@dataclass(frozen=True)
class Address:
    """A place in words, in IPTC's parts."""

    location: str = ""
    city: str = ""
    state: str = ""
    country: str = ""

    def __str__(self) -> str:
        return ", ".join(filter(None, (self.location, self.city, self.state, self.country)))


@dataclass(frozen=True)
class Placement:
    """A place that a person set in Tagkin. With neither part, they removed it."""

    position: tuple[float, float] | None
    name: str


@dataclass(frozen=True)
class Curation:
    """What only Tagkin's own exports say about a photo."""

    albums: tuple[str, ...] = ()
    hidden: bool = False
    rejected: tuple[KeywordPath, ...] = ()


@dataclass(frozen=True)
class Fields:
    """What one source says. None is silence, which lets a weaker source speak."""

    taken: Moment | None = None
    digitised: Moment | None = None
    by_satellite: Moment | None = None
    edited: Moment | None = None
    # EXIF's, from 1 to 8, and the size of the pixels that a sidecar says it is for.
    orientation: int | None = None
    stored_size: tuple[int, int] | None = None
    position: tuple[float, float] | None = None
    typed_place: str | None = None
    placement: Placement | None = None
    camera: str | None = None
    lens: str | None = None
    aperture: float | None = None
    shutter: float | None = None
    iso: int | None = None
    focal_length: float | None = None
    title: str | None = None
    caption: str | None = None
    label: str | None = None
    rating: int | None = None
    favourite: bool | None = None
    picked: bool | None = None
    creator: str | None = None
    copyright: str | None = None
    identifier: str | None = None
    keywords: list[KeywordPath] | None = None
    predicted: list[KeywordPath] | None = None
    people: tuple[Region, ...] | None = None
    curation: Curation | None = None

    @property
    def moment(self) -> Moment | None:
        """What the camera's or scanner's clock said."""
        return next((it for it in (self.taken, self.digitised) if it and it.has_time), None)


@dataclass(frozen=True)
class Stamp:
    """What an export noted in a sidecar. The first release noted nothing but that it wrote it."""

    # The picture that it describes.
    fingerprint: str = ""
    perceptual_hash: int = 0
    shot: datetime | None = None
    # That picture's file, and the digests of what the file and the sidecar said then.
    format: str = ""
    sha256: str = ""
    seen: frozenset[str] = frozenset()
    written: frozenset[str] = frozenset()
    # The keywords that darktable would cut at a comma, and any that equal what it leaves.
    uncut: tuple[KeywordPath, ...] = ()


@dataclass(frozen=True)
class Layer:
    """One source of a picture's metadata: a sidecar, or without a name the picture itself."""

    name: str = ""
    fields: Fields = Fields()
    # Why it could not be read, if so.
    problem: str = ""
    stamp: Stamp | None = None
    saved_by_darktable: bool = False


@dataclass(frozen=True)
class Layers:
    picture: Layer
    # Weakest first.
    sidecars: tuple[Layer, ...] = ()
    format: str = ""
    # The picture's file name.
    name: str = ""


@dataclass(frozen=True)
class Metadata:
    # None if only the file system has a date.
    moment: Moment | None = None
    dated_by: DatedBy = DatedBy.FILE
    # On top of the picture's own, as an EXIF orientation.
    turn: int = 1
    latitude: float | None = None
    longitude: float | None = None
    # Empty if it is to be named after the position.
    place: str = ""
    camera: str = ""
    lens: str = ""
    aperture: float | None = None
    shutter: float | None = None
    iso: int | None = None
    focal_length: float | None = None
    title: str = ""
    caption: str = ""
    label: str = ""
    rating: int | None = None  # -1 is rejected, 0 is no stars
    favourite: bool = False
    picked: bool = False
    creator: str = ""
    copyright: str = ""
    identifier: str = ""
    # These include the people's names.
    keywords: tuple[KeywordPath, ...] = ()
    people: tuple[Region, ...] = ()
    curation: Curation | None = None
    # Sidecars that could not be read, so that a missing keyword may not have been removed.
    unread_sidecars: tuple[str, ...] = ()

    @property
    def taken(self) -> datetime | None:
        """The wall clock, unless it is a guess."""
        return self.moment.clock if self.moment and not self.dated_by.is_guess else None

    @property
    def offset(self) -> int | None:
        return self.moment.offset if self.moment and self.taken else None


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
    layers: Layers
    kind: str = "photo"
    duration: float | None = None  # of a video, in seconds
    clip: Clip | None = None  # of a video, or the one inside a motion photo
    live_id: str = ""  # shared by the two files of a Live Photo
    preview: bytes = b""  # if it was asked for, and came with the same decoding
