"""What another program's catalogue, or a spreadsheet, says about photos.

A reader turns one kind of file into `Contents`. It looks for no photo and knows no library.

Silence and emptiness differ. A value that is None, or a name that `Entry.values` lacks, is silence
and changes nothing. An empty one ("", False, no stars, no keywords) takes back what the same
catalogue gave before. So a reader states every field that its format has, empty or not.
"""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path
from typing import Any

from annotator.errors import Refused
from annotator.imaging.rectangles import Box
from annotator.metadata.moments import Moment
from annotator.metadata.record import KeywordPath, Placement
from annotator.metadata.vocabulary_text import ListEntry

NOWHERE = Placement(None, "")
STARS_OF_REJECT = "A reject has no stars here, so these lose theirs."


class Unreadable(Refused):
    """The file is not of this kind, or is damaged. The message names the cause."""


@dataclass(frozen=True)
class Root:
    """A folder that entries' paths start from. Paths are as the catalogue spells them."""

    # Where it was, perhaps on another machine: "D:\\Photos". `--map` applies to this.
    path: str
    # From the folder that holds the catalogue, if that is known. It is tried first.
    relative: str | None = None
    # Further absolute paths to try, such as where its volume is mounted now.
    elsewhere: tuple[str, ...] = ()


class Frame(Enum):
    """The picture that a face's box is measured in."""

    # After the file's own EXIF orientation.
    UPRIGHT = auto()
    # As the catalogue shows it, after the entry's turn too.
    SHOWN = auto()


@dataclass(frozen=True, slots=True)
class NamedFace:
    # The photo gets this keyword too.
    person: KeywordPath
    # Left, top, right and bottom: from 0 to 1, or `in_pixels` of the file.
    box: Box
    frame: Frame = Frame.SHOWN
    in_pixels: bool = False


@dataclass(slots=True)
class Entry:
    """One photo. Of several entries for one photo, the first value counts and lists are joined."""

    # Below the root, with "/" between its parts. Without a root: absolute, or the end of a path.
    path: str
    root: Root | None = None
    # How a report names it, such as "Row 12", besides its path.
    where: str = ""
    # Other files of the same photo, below the same root: a RAW's JPEG, a Live Photo's video.
    companions: tuple[str, ...] = ()
    # The real file name, if the file is stored under another.
    name: str | None = None
    # By their names in `models/photo_fields.py`: any that is editable, `hidden` included.
    values: dict[str, Any] = field(default_factory=dict)
    moment: Moment | None = None
    # The program had only the file's time to go by, so any date that the photo has is better.
    is_date_guessed: bool = False
    # Minutes east of UTC, for the photo's own time. It counts only without a `moment`.
    offset: int | None = None
    # A position without a name is named after its town. With neither, the place is empty.
    placement: Placement | None = None
    # The photo keeps only its place's name.
    clears_position: bool = False
    # EXIF orientations. The first takes the place of the file's own; the second comes on top of it.
    orientation: int | None = None
    turn: int | None = None
    # Of the pixels that `orientation` is for. If the file's lie the other way, it was turned since.
    stored_size: tuple[int, int] | None = None
    # The file of a trashed entry is not added. If the library has it, it goes to the trash.
    trashed: bool | None = None
    keywords: tuple[KeywordPath, ...] | None = None
    # Keywords that a person said it does not show.
    rejected: tuple[KeywordPath, ...] | None = None
    faces: tuple[NamedFace, ...] | None = None
    # The `Album.key` of each album that it is in, with a number that sorts it there.
    albums: Mapping[str, float] | None = None
    # A row of Tagkin's own CSV. It repeats what the photo's files say, which stays their word.
    is_export: bool = False

    @property
    def is_hidden(self) -> bool:
        return bool(self.values.get("hidden"))


@dataclass(frozen=True)
class Album:
    # Stays the same when the album is renamed.
    key: str
    # The folders or sets that it is in, and then its own name.
    levels: tuple[str, ...]
    # Whether its photos were put in order by hand.
    is_arranged: bool = False


@dataclass(frozen=True)
class Omission:
    """Something that could not be read, or has no counterpart here. Reports group them by cause."""

    # A sentence that is the same for all such things: "Smart collections are not imported."
    cause: str
    # Which one: a name, a path, or "Row 12: 31.2.1950".
    subject: str = ""


@dataclass(frozen=True)
class Question:
    """Something that the preview lets a person choose, such as what a column holds."""

    # The answer comes back to the reader under this name.
    name: str
    label: str
    # Each answer, with its label.
    choices: Mapping[str, str]
    # The answer that was used. While it is None, nothing can be applied.
    answer: str | None = None
    hint: str = ""


@dataclass
class Contents:
    # For people: "Lightroom Classic catalogue".
    kind: str
    # The same each time this catalogue is read, also after it was moved or renamed.
    identity: str
    entries: list[Entry] = field(default_factory=list)
    keywords: list[ListEntry] = field(default_factory=list)
    albums: list[Album] = field(default_factory=list)
    omissions: list[Omission] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    # True of a spreadsheet, which is a person's own edit of photos that the library has. It adds no
    # files, and an entry without a path is found by its `identifier`. What is new in it since its
    # last import replaces what was set in Tagkin, and an empty value clears a field.
    is_edit: bool = False

    @property
    def roots(self) -> list[Root]:
        return list(dict.fromkeys(entry.root for entry in self.entries if entry.root))


@dataclass(frozen=True)
class Reader:
    # By the path's name alone, so it also tells what an upload is.
    accepts: Callable[[Path], bool]
    # Takes the answers to its questions, by name. It raises `Unreadable`, and writes nothing.
    read: Callable[[Path, Mapping[str, str]], Contents]
    # Of a catalogue: opens its database, and so tells at little cost if it is of another kind.
    open: Callable[[Path], AbstractContextManager[object]] | None = None
