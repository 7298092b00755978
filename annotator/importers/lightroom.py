"""Lightroom Classic catalogues, from version 5 on. Columns hold whatever type was put in them."""

import re
import zlib
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from sqlite3 import Connection, Row
from typing import Any

from annotator.imaging.errors import Unreadable as Undecodable
from annotator.imaging.rectangles import as_displayed
from annotator.imaging.turns import combined, inverse
from annotator.importers.databases import columns_of, number, opened, paths_in_tree, text
from annotator.importers.entries import (
    NOWHERE,
    STARS_OF_REJECT,
    Album,
    Contents,
    Entry,
    NamedFace,
    Omission,
    Reader,
    Root,
    Unreadable,
)
from annotator.metadata import values
from annotator.metadata.moments import moment
from annotator.metadata.record import Address, KeywordPath, Placement
from annotator.metadata.sidecars import is_sidecar
from annotator.metadata.vocabulary_text import ListEntry
from annotator.metadata.xmp import Packet

# A code names the corners, A to D clockwise from the top left, that the pixels' top corners go to.
ORIENTATIONS = {"AB": 1, "BA": 2, "CD": 3, "DC": 4, "AD": 5, "BC": 6, "CB": 7, "DA": 8}
COLLECTION, SET, SMART = (
    f"com.adobe.ag.library.{kind}" for kind in ("collection", "group", "smart_collection")
)
IDENTITY = "Adobe_storeProviderID"
LARGEST_XMP = 16 << 20
# By the name of a photo's field. Parsing is slow, so only XMP that mentions one of these is parsed.
IN_XMP_ALONE = {"title": "dc:title", "identifier": "dc:identifier"}
SAYS_WHEN = re.compile(rb"DateTimeOriginal|DateCreated|CreateDate|DateTimeDigitized")

SMART_OMITTED = "Smart collections are not imported. A saved search can take the place of one."
SET_OMITTED = "Albums have no folders, so the collections of a set stand by themselves."
QUICK_OMITTED = "The Quick Collection is not imported. Save it as a collection first."
COPY_JOINED = (
    "A virtual copy is not a photo of its own. Its keywords and collections go to its master."
)
XMP_DAMAGED = "Its metadata in the catalogue is damaged, so its title is not known."
NOT_A_DATE = "Its capture time in the catalogue is not a date."
COUNTED = {
    "Stacks are not imported. Their photos are.": "SELECT count(*) FROM AgLibraryFolderStack",
    "Published collections are not imported.": (
        "SELECT count(DISTINCT collection) FROM AgLibraryPublishedCollectionImage"
    ),
    "Names that Lightroom only suggested for faces are not imported.": (
        "SELECT count(*) FROM AgLibraryKeywordFace "
        "WHERE NOT coalesce(userPick, 0) AND NOT coalesce(userReject, 0)"
    ),
}
DEVELOPED = "Develop settings and crops are not imported. Photos show as their files have them."

IMAGES = """
    SELECT image.id_local AS id, image.masterImage, image.copyName, image.captureTime,
        image.originalCaptureTime, image.orientation, image.fileWidth, image.fileHeight,
        image.rating, image.pick, image.colorLabels,
        file.baseName, file.extension, file.sidecarExtensions,
        folder.pathFromRoot, folder.rootFolder
    FROM Adobe_images image
    JOIN AgLibraryFile file ON file.id_local = image.rootFile
    JOIN AgLibraryFolder folder ON folder.id_local = file.folder
    ORDER BY image.masterImage IS NOT NULL, image.id_local
"""
HARVESTED = """
    SELECT image, creator.value AS creator, location.value AS location, city.value AS city,
        state.value AS state, country.value AS country
    FROM AgHarvestedIptcMetadata
    LEFT JOIN AgInternedIptcCreator creator ON creator.id_local = creatorRef
    LEFT JOIN AgInternedIptcLocation location ON location.id_local = locationRef
    LEFT JOIN AgInternedIptcCity city ON city.id_local = cityRef
    LEFT JOIN AgInternedIptcState state ON state.id_local = stateRef
    LEFT JOIN AgInternedIptcCountry country ON country.id_local = countryRef
"""
FACES = """
    SELECT face.*, name.tag FROM AgLibraryKeywordFace name
    JOIN AgLibraryFace face ON face.id_local = name.face
    WHERE name.userPick AND NOT coalesce(name.userReject, 0)
"""


def read(path: Path, answers: Mapping[str, str]) -> Contents:
    with _open(path) as database:
        return _Catalogue(database, path).contents


@contextmanager
def _open(path: Path) -> Iterator[Connection]:
    with opened(path) as database:
        if not columns_of(database, "Adobe_images"):
            raise Unreadable("It is not a Lightroom Classic catalogue.")
        yield database


READER = Reader(lambda path: path.suffix.lower() == ".lrcat", read, _open)


class _Catalogue:
    def __init__(self, database: Connection, path: Path) -> None:
        self.database = database
        own_id = self._rows("SELECT value FROM Adobe_variablesTable WHERE name = ?", IDENTITY)
        identity = text(own_id[0][0]) if own_id else ""
        self.contents = Contents("Lightroom Classic catalogue", identity or path.name)
        # By image id. A virtual copy leads to its master's entry.
        self.entries: dict[int, Entry] = {}
        self.masters: dict[int, Entry] = {}
        self.guessed: set[int] = set()
        self._images()
        self._descriptions()
        self._xmp()
        keywords = self._keywords()
        self._faces(keywords)
        self._collections()
        self._count_the_rest()

    def _rows(self, query: str, *arguments: Any) -> list[Row]:
        """No rows if this version lacks one of the query's tables."""
        tables = re.findall(r"(?:FROM|JOIN) (\w+)", query)
        has_all = all(columns_of(self.database, table) for table in tables)
        return self.database.execute(query, arguments).fetchall() if has_all else []

    def _omit(self, cause: str, subject: str) -> None:
        self.contents.omissions.append(Omission(cause, subject))

    def _images(self) -> None:
        roots = {
            row["id_local"]: Root(
                text(row["absolutePath"]).rstrip("/\\") or "/",
                text(row["relativePathFromCatalog"]) or None,
            )
            for row in self.database.execute("SELECT * FROM AgLibraryRootFolder")
        }
        for row in self.database.execute(IMAGES):
            if master := self.masters.get(row["masterImage"]):
                self.entries[row["id"]] = master
                self._omit(COPY_JOINED, f"{master.path} ({text(row['copyName'])})")
            else:
                entry = self._entry(row, roots.get(row["rootFolder"]))
                self.entries[row["id"]] = self.masters[row["id"]] = entry
        self.contents.entries = list(self.masters.values())

    def _entry(self, row: Row, root: Root | None) -> Entry:
        stem, extension = text(row["pathFromRoot"]) + text(row["baseName"]), text(row["extension"])
        others = (f"{stem}.{one}" for one in text(row["sidecarExtensions"]).split(",") if one)
        entry = Entry(f"{stem}.{extension}" if extension else stem, root)
        entry.companions = tuple(name for name in others if not _is_no_picture(name))
        stars, pick = int(number(row["rating"]) or 0), number(row["pick"]) or 0
        if stars and pick < 0:
            self._omit(STARS_OF_REJECT, entry.path)
        entry.values = {
            **dict.fromkeys(("title", "caption", "creator", "copyright", "identifier"), ""),
            "rating": -1 if pick < 0 else stars or None,
            "picked": pick > 0,
            "label": text(row["colorLabels"]),
        }
        if taken := text(row["captureTime"]):
            entry.moment = moment(taken)
            if entry.moment is None:
                self._omit(NOT_A_DATE, f"{entry.path}: {taken}")
            elif not row["originalCaptureTime"]:
                self.guessed.add(row["id"])
        entry.orientation = ORIENTATIONS.get(text(row["orientation"]))
        entry.stored_size = int(number(row["fileWidth"]) or 0), int(number(row["fileHeight"]) or 0)
        entry.placement, entry.keywords, entry.faces, entry.albums = NOWHERE, (), (), {}
        return entry

    def _descriptions(self) -> None:
        for image, caption, rights in self._rows(
            "SELECT image, caption, copyright FROM AgLibraryIPTC"
        ):
            if entry := self.masters.get(image):
                entry.values["caption"] = values.description(text(caption), "", "")
                entry.values["copyright"] = text(rights)
        for image, creator, *address in self._rows(HARVESTED):
            if entry := self.masters.get(image):
                entry.values["creator"] = text(creator)
                if any(address):
                    entry.placement = Placement(None, str(Address(*map(text, address))))
        positions = (
            "SELECT image, gpsLatitude, gpsLongitude FROM AgHarvestedExifMetadata WHERE hasGPS"
        )
        for image, latitude, longitude in self._rows(positions):
            position = values.position(number(latitude), number(longitude))
            if position and (entry := self.masters.get(image)):
                # As with files, a position names its town more evenly than people type it.
                entry.placement = Placement(position, "")

    def _xmp(self) -> None:
        """Each image's whole XMP. Where a table has a field too, the table is the later."""
        for image, stored in self.database.execute(
            "SELECT image, xmp FROM Adobe_AdditionalMetadata"
        ):
            if not (stored and (entry := self.masters.get(image))):
                continue
            try:
                data = _unpacked(stored)
                named = {it: tag for it, tag in IN_XMP_ALONE.items() if tag.encode() in data}
                packet = Packet(data) if named else None
            except (zlib.error, Undecodable):
                self._omit(XMP_DAMAGED, entry.path)
                entry.values = {k: it for k, it in entry.values.items() if k not in IN_XMP_ALONE}
                continue
            if packet:
                entry.values |= {name: packet.text(tag) for name, tag in named.items()}
            entry.is_date_guessed = image in self.guessed and not SAYS_WHEN.search(data)

    def _keywords(self) -> dict[int, KeywordPath]:
        rows = self._rows("SELECT id_local, parent, name, includeOnExport FROM AgLibraryKeyword")
        # All hang from one keyword without a name.
        paths = paths_in_tree({row[0]: (row[1], text(row[2])) for row in rows})
        synonyms = defaultdict(list)
        for keyword, name in self._rows("SELECT keyword, name FROM AgLibraryKeywordSynonym"):
            synonyms[keyword].append(text(name))
        self.contents.keywords = [
            ListEntry(paths[pk], tuple(synonyms[pk]), number(exported) != 0)
            for pk, _, name, exported in rows
            if name
        ]
        for image, tag in self.database.execute("SELECT image, tag FROM AgLibraryKeywordImage"):
            if (entry := self.entries.get(image)) and (path := paths.get(tag)):
                entry.keywords = (*(entry.keywords or ()), path)
        return paths

    def _faces(self, keywords: dict[int, KeywordPath]) -> None:
        for row in map(dict, self._rows(FACES)):
            entry, person = self.masters.get(row["image"]), keywords.get(row["tag"])
            corners = [
                (x, y)
                for corner in ("tl", "tr", "bl", "br")
                if (x := number(row[f"{corner}_x"])) is not None
                and (y := number(row[f"{corner}_y"])) is not None
            ]
            if entry and person and corners and not row.get("ignored"):
                xs, ys = zip(*corners, strict=True)
                # The corners are in the picture as it stood when the face was found.
                now = entry.orientation or 1
                then = ORIENTATIONS.get(row["imageOrientation"], now)
                box = as_displayed(
                    (min(xs), min(ys), max(xs), max(ys)), combined(inverse(then), now)
                )
                entry.faces = (*(entry.faces or ()), NamedFace(person, box))

    def _collections(self) -> None:
        rows = self._rows("SELECT * FROM AgLibraryCollection")
        paths = paths_in_tree({row["id_local"]: (row["parent"], text(row["name"])) for row in rows})
        by_hand = {
            row[0]
            for row in self._rows(
                "SELECT collection FROM AgLibraryCollectionContent "
                "WHERE owningModule = 'com.adobe.ag.library.sortType' AND content LIKE 'user%'"
            )
        }
        members = defaultdict(list)
        for collection, image, position in self._rows(
            "SELECT collection, image, positionInCollection FROM AgLibraryCollectionImage"
        ):
            # Positions sort as text, and once were numbers.
            members[collection].append(((isinstance(position, str), position or 0), image))
        sets = set()
        for row in rows:
            pk, kind = row["id_local"], row["creationId"]
            if number(row["systemOnly"]):
                if members[pk] and text(row["name"]) == "quick collection":
                    self._omit(QUICK_OMITTED, "")
            elif kind == SMART:
                self._omit(SMART_OMITTED, " / ".join(paths[pk]))
            elif kind != SET and (members[pk] or kind == COLLECTION):
                # Books, slideshows, prints and web galleries are collections too.
                self.contents.albums.append(Album(str(pk), paths[pk] or ("",), pk in by_hand))
                sets.add(paths[pk][:-1])
                self._fill(str(pk), sorted(members[pk], key=lambda member: member[0]))
        for levels in sorted(sets - {()}):
            self._omit(SET_OMITTED, " / ".join(levels))

    def _fill(self, key: str, members: list[tuple[Any, int]]) -> None:
        for place, (_, image) in enumerate(members):
            if entry := self.entries.get(image):
                entry.albums = {key: place, **(entry.albums or {})}

    def _count_the_rest(self) -> None:
        columns = columns_of(self.database, "Adobe_imageDevelopSettings")
        marks = sorted(columns & {"hasDevelopAdjustments", "hasDevelopAdjustmentsEx"})
        is_developed = " OR ".join(f"{mark} > 0" for mark in marks) or "0"
        developed = f"SELECT count(*) FROM Adobe_imageDevelopSettings WHERE {is_developed}"
        for cause, query in (COUNTED | {DEVELOPED: developed}).items():
            for (count,) in self._rows(query):
                self.contents.omissions += [Omission(cause)] * count


def _is_no_picture(name: str) -> bool:
    return is_sidecar(name) or name.lower().endswith((".wav", ".thm", ".acr"))


def _unpacked(stored: str | bytes) -> bytes:
    """Later versions keep its length in four bytes, and then the XMP compressed."""
    if isinstance(stored, bytes) and not stored.lstrip().startswith(b"<"):
        return zlib.decompressobj().decompress(stored[4:], LARGEST_XMP)
    return stored if isinstance(stored, bytes) else str(stored).encode()
