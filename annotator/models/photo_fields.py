"""The one table of what is known about a photo. Each row is a column of `Photo`.

Who overrules whom, weakest first: a guess from the file's time, the metadata inside the file, its
sidecars, and a person, who can set the editable fields, the date, the place and the turn. Of
several files, one with a sidecar counts before one without, and then the one that is shown.

`Photo.edited` names the fields that a person set, for good. A file changes such a field only when
it had the same value, as after an export, and someone has since entered another in it. A file or
sidecar that is gone, damaged, older or silent changes nothing. `edited` also names the fields that
were inherited from a duplicate; those that are not editable last until a file has its own. Of
fields that go together, it names all if they were inherited, and the leader if a person set them.
"""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

# The rating of a reject, as in XMP.
REJECTED = -1
CREDITS = ("creator", "copyright")


class From(Enum):
    # The file that is shown: its name and its pixels.
    PICTURE = auto()
    # The first file whose metadata has it.
    METADATA = auto()
    PERSON = auto()


class Search(Enum):
    # Text that differs from photo to photo. Plain words find it, and so does `text:`.
    TEXT = auto()
    # Text that many photos share. Plain words find it, and so does a filter of its name.
    CATEGORY = auto()
    # Only a filter of its own finds it.
    FILTER = auto()


@dataclass(frozen=True)
class PhotoField:
    name: str
    source: From = From.METADATA
    # It is taken from the same file as the field of this name.
    goes_with: str = ""
    editable: bool = False
    # What a person may set: text up to a length, a number in a range, or else yes and no.
    max_length: int = 0
    allowed: range | None = None
    # The attribute of `Photo` that JSON, CSV and the API give, under that name.
    exported_as: str = ""
    in_xmp: bool = False
    # A copy that is kept gains it, and those that go with it, from the duplicates that are trashed.
    inherited: bool = False
    search: Search | None = None


def _editable(name: str, **more: Any) -> PhotoField:
    return PhotoField(name, editable=True, exported_as=name, in_xmp=True, inherited=True, **more)


# In the order of a spreadsheet's columns.
FIELDS = {
    field.name: field
    for field in (
        PhotoField("name", From.PICTURE, search=Search.TEXT),
        _editable("title", max_length=500, search=Search.TEXT),
        _editable("caption", max_length=5000, search=Search.TEXT),
        _editable("rating", allowed=range(-1, 6), search=Search.FILTER),
        _editable("label", max_length=100, search=Search.CATEGORY),
        _editable("favourite", search=Search.FILTER),
        PhotoField("taken_seconds", exported_as="taken", inherited=True, search=Search.FILTER),
        PhotoField("taken_is_guess", goes_with="taken_seconds"),
        PhotoField("offset_minutes", goes_with="taken_seconds", exported_as="offset"),
        PhotoField("taken_millisecond", goes_with="taken_seconds"),
        PhotoField("taken_precision", goes_with="taken_seconds", exported_as="precision"),
        PhotoField("dated_by", goes_with="taken_seconds"),
        PhotoField("latitude", exported_as="latitude", inherited=True),
        PhotoField("longitude", goes_with="latitude", exported_as="longitude"),
        PhotoField("place", goes_with="latitude", exported_as="place", search=Search.CATEGORY),
        PhotoField("camera", exported_as="camera", inherited=True, search=Search.CATEGORY),
        PhotoField("lens", exported_as="lens", inherited=True, search=Search.CATEGORY),
        PhotoField("width", From.PICTURE, exported_as="width"),
        PhotoField("height", From.PICTURE, exported_as="height"),
        PhotoField("turn", exported_as="turn"),
        PhotoField("hidden", From.PERSON, editable=True, exported_as="hidden"),
        PhotoField("kind", From.PICTURE, exported_as="kind", search=Search.FILTER),
        PhotoField("duration", From.PICTURE, exported_as="duration"),
        PhotoField("aperture", exported_as="aperture", inherited=True),
        PhotoField("shutter", exported_as="shutter", inherited=True),
        PhotoField("iso", exported_as="iso", inherited=True),
        PhotoField("focal_length", exported_as="focal_length", inherited=True),
        _editable("picked", search=Search.FILTER),
        _editable("creator", max_length=500, search=Search.CATEGORY),
        _editable("copyright", max_length=1000, search=Search.CATEGORY),
        _editable("identifier", max_length=200, search=Search.TEXT),
        PhotoField("damaged", From.PICTURE, search=Search.FILTER),
        PhotoField("perceptual_hash", From.PICTURE),
        PhotoField("colour", From.PICTURE),
    )
}


def _names(wanted: Callable[[PhotoField], object]) -> tuple[str, ...]:
    return tuple(name for name, field in FIELDS.items() if wanted(field))


def group_of(name: str) -> tuple[str, ...]:
    """The fields that go together with this one, their leader first."""
    leader = (name in FIELDS and FIELDS[name].goes_with) or name
    return (leader, *_names(lambda field: field.goes_with == leader))


FROM_PICTURE = _names(lambda field: field.source is From.PICTURE)
FROM_METADATA = _names(lambda field: field.source is From.METADATA)
FROM_FILES = (*FROM_PICTURE, *FROM_METADATA)
GROUPS = tuple(group_of(name) for name in FROM_METADATA if not FIELDS[name].goes_with)
EDITABLE = _names(lambda field: field.editable)
INHERITED = _names(lambda field: field.inherited)
IN_XMP = _names(lambda field: field.in_xmp)
EXPORTED = tuple(field.exported_as for field in FIELDS.values() if field.exported_as)
FREE_TEXT = _names(lambda field: field.search is Search.TEXT)
CATEGORIES = _names(lambda field: field.search is Search.CATEGORY)
