"""digiKam's SQLite database. What it calls albums are folders, so there are none to import."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from sqlite3 import Connection, Row
from urllib.parse import parse_qs

import psutil

from annotator.imaging.geometry import turned
from annotator.importers.databases import columns_of, number, opened, paths_in_tree, text
from annotator.importers.entries import (
    NOWHERE,
    STARS_OF_REJECT,
    Contents,
    Entry,
    NamedFace,
    Omission,
    Reader,
    Root,
    Unreadable,
)
from annotator.importers.folders import parts_of
from annotator.metadata import values
from annotator.metadata.fields import DIGIKAM_LABELS
from annotator.metadata.moments import moment
from annotator.metadata.record import KeywordPath, Placement
from annotator.metadata.vocabulary_text import ListEntry

# Of `Images.status` and `Images.category`. Files that were trashed or deleted have no album.
VISIBLE, HIDDEN = 1, 2
PICTURE, VIDEO = 1, 2
# Of `ImageComments.type`.
COMMENTS = {1: "caption", 3: "title"}
RIGHTS = {"creator": "creator", "copyrightNotice": "copyright"}
INTERNAL = "_Digikam_Internal_Tags_"
# Tags that stand for a face without a name.
NAMELESS = ("unknownPerson", "unconfirmedPerson", "ignoredPerson")
COLOURS = {f"Color Label {name}": name for name in DIGIKAM_LABELS.values()} | {
    # As its XMP is read.
    "Color Label Magenta": "Purple"
}
RECTANGLE = [re.compile(rf'\b{name}="(-?\d+)"') for name in ("x", "y", "width", "height")]

IN_TRASH = "It is in digiKam's trash, or its file was deleted."
NO_PICTURE = "It is neither a photo nor a video."
PENDING = 'The pick label "Pending" has no counterpart here.'
COUNTED = {
    "Groups and versions are not imported. Their photos are.": (
        "SELECT count(DISTINCT object) FROM ImageRelations"
    ),
    "Names that digiKam only suggested for faces are not imported.": (
        "SELECT count(*) FROM ImageTagProperties WHERE property = 'autodetectedPerson'"
    ),
}
SEARCH_OMITTED = "Saved searches are not imported."

# A database that was once on MySQL has a row for the top of the tree too.
TAGS = "SELECT id, pid, name FROM Tags WHERE id > 0"
IMAGES = """
    SELECT Images.id, name, status, category, modificationDate, albumRoot, relativePath,
        rating, creationDate, orientation, width, height
    FROM Images
    LEFT JOIN Albums ON Albums.id = album
    LEFT JOIN ImageInformation ON imageid = Images.id
    ORDER BY Images.id
"""


def read(path: Path, answers: Mapping[str, str]) -> Contents:
    with _open(path) as database:
        return _Database(database, path).contents


@contextmanager
def _open(path: Path) -> Iterator[Connection]:
    with opened(path) as database:
        if not columns_of(database, "AlbumRoots"):
            raise Unreadable("It is not digiKam's main database.")
        yield database


READER = Reader(lambda path: bool(re.fullmatch(r"digikam4.*\.db", path.name.lower())), read, _open)


class _Database:
    def __init__(self, database: Connection, path: Path) -> None:
        self.rows = database.execute
        settings = {name: text(it) for name, it in self.rows("SELECT keyword, value FROM Settings")}
        self.contents = Contents("digiKam database", settings.get("databaseUUID") or str(path))
        self.entries: dict[int, Entry] = {}
        self._images()
        self._descriptions()
        self._tags()
        for cause, query in COUNTED.items():
            self.contents.omissions += [Omission(cause)] * self.rows(query).fetchone()[0]
        for (name,) in self.rows("SELECT name FROM Searches WHERE type IN (1, 2, 3, 4, 6)"):
            # It keeps the search in each of its own panels under such a name.
            if not text(name).startswith("_"):
                self._omit(SEARCH_OMITTED, text(name))

    def _omit(self, cause: str, subject: str) -> None:
        self.contents.omissions.append(Omission(cause, subject))

    def _images(self) -> None:
        roots = {row["id"]: _root(row) for row in self.rows("SELECT * FROM AlbumRoots")}
        for row in self.rows(IMAGES):
            root = roots.get(row["albumRoot"])
            path = f"{text(row['relativePath'])}/{text(row['name'])}".lstrip("/")
            if root is None or row["status"] not in (VISIBLE, HIDDEN):
                self._omit(IN_TRASH, path)
            elif row["category"] not in (PICTURE, VIDEO):
                self._omit(NO_PICTURE, path)
            else:
                self.entries[row["id"]] = _entry(row, path, root)
        self.contents.entries = list(self.entries.values())

    def _descriptions(self) -> None:
        # The last of each kind counts: the default language's, or else the first that was entered.
        for image, kind, comment in self.rows(
            "SELECT imageid, type, comment FROM ImageComments WHERE trim(comment) != '' "
            "ORDER BY language IS 'x-default', id DESC"
        ):
            if (entry := self.entries.get(image)) and kind in COMMENTS:
                entry.values[COMMENTS[kind]] = values.description(text(comment), "", "")
        rights: dict[tuple[int, str], list[str]] = defaultdict(list)
        for image, name, value in self.rows(
            "SELECT imageid, property, value FROM ImageCopyright WHERE trim(value) != '' "
            "ORDER BY extraValue IS NOT 'x-default', id"
        ):
            if image in self.entries and name in RIGHTS:
                rights[image, RIGHTS[name]].append(text(value))
        for (image, name), said in rights.items():
            self.entries[image].values[name] = "; ".join(said) if name == "creator" else said[0]
        for image, latitude, longitude in self.rows(
            "SELECT imageid, latitudeNumber, longitudeNumber FROM ImagePositions"
        ):
            position = values.position(number(latitude), number(longitude))
            if position and (entry := self.entries.get(image)):
                entry.placement = Placement(position, "")

    def _tags(self) -> None:
        tree = {pk: (parent, text(name)) for pk, parent, name in self.rows(TAGS)}
        paths = paths_in_tree(tree)
        properties = self.rows("SELECT tagid, property FROM TagProperties")
        nameless = {tag for tag, name in properties if name in NAMELESS}
        keywords = {
            tag: path
            for tag, path in paths.items()
            if path and path[0] != INTERNAL and tag not in nameless
        }
        self.contents.keywords = [ListEntry(path) for path in keywords.values()]
        suggested = self._faces(keywords)
        for image, tag in self.rows("SELECT imageid, tagid FROM ImageTags"):
            entry = self.entries.get(image)
            if entry and tag in keywords and (image, tag) not in suggested:
                entry.keywords = (*(entry.keywords or ()), keywords[tag])
            elif entry and paths.get(tag, ())[:1] == (INTERNAL,):
                self._label(entry, paths[tag][-1])

    def _faces(self, keywords: dict[int, KeywordPath]) -> set[tuple[int, int]]:
        """Returns the images and tags of the names that are only suggestions."""
        confirmed, suggested = set(), set()
        for image, tag, name, value in self.rows(
            "SELECT imageid, tagid, property, value FROM ImageTagProperties"
        ):
            if name == "autodetectedPerson":
                suggested.add((image, tag))
            if name != "tagRegion" or image not in self.entries or tag not in keywords:
                continue
            confirmed.add((image, tag))
            found = [int(it[1]) for part in RECTANGLE if (it := part.search(text(value)))]
            if len(found) == len(RECTANGLE):
                entry = self.entries[image]
                entry.faces = (*(entry.faces or ()), _face(entry, keywords[tag], *found))
        return suggested - confirmed

    def _label(self, entry: Entry, name: str) -> None:
        if name in COLOURS:
            entry.values["label"] = COLOURS[name]
        elif name == "Pick Label Accepted":
            entry.values["picked"] = True
        elif name == "Pick Label Pending":
            self._omit(PENDING, entry.path)
        elif name == "Pick Label Rejected":
            if entry.values["rating"]:
                self._omit(STARS_OF_REJECT, entry.path)
            entry.values["rating"] = -1


def _entry(row: Row, path: str, root: Root) -> Entry:
    entry = Entry(path, root, placement=NOWHERE, keywords=(), faces=())
    # Its -1 is no rating, and not a reject.
    stars = int(number(row["rating"]) or 0)
    entry.values = {
        **dict.fromkeys((*COMMENTS.values(), *RIGHTS.values(), "label"), ""),
        "rating": stars if stars > 0 else None,
        "picked": False,
        "hidden": row["status"] == HIDDEN,
    }
    taken = text(row["creationDate"])
    # It marks every time as UTC or none, whatever the camera's zone was.
    entry.moment = moment(taken.removesuffix("Z"))
    entry.is_date_guessed = taken[:19] == text(row["modificationDate"])[:19]
    entry.orientation = row["orientation"] if row["orientation"] in range(1, 9) else None
    entry.stored_size = int(number(row["width"]) or 0), int(number(row["height"]) or 0)
    return entry


def _face(entry: Entry, person: KeywordPath, x: int, y: int, wide: int, high: int) -> NamedFace:
    """The rectangle is in pixels of the picture as digiKam shows it."""
    width, height = turned(entry.stored_size or (0, 0), entry.orientation or 1)
    if not (width > 0 and height > 0):
        return NamedFace(person, (x, y, x + wide, y + high), in_pixels=True)
    return NamedFace(person, (x / width, y / height, (x + wide) / width, (y + high) / height))


def _root(row: Row) -> Root:
    """A root is a volume, named by its id, label or path, and a path within that volume."""
    volume = parse_qs(text(row["identifier"]).partition("?")[2].replace("+", "%2B"))
    within = "".join(f"/{part}" for part in parts_of(text(row["specificPath"])))
    named = [*volume.get("path", ()), *volume.get("mountpath", ())]
    first, *others = [top.rstrip("/\\") + within or "/" for top in named or [""]]
    if not named:
        # The volume may be mounted anywhere. Each place is tried by looking for the files.
        others = [f"{top}{within}" for top in _mount_points()]
    return Root(first, elsewhere=tuple(others))


def _mount_points() -> list[str]:
    return [part.mountpoint.rstrip("/") for part in psutil.disk_partitions()]
