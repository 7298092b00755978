"""Apple Photos libraries, from Photos 5 (macOS 10.15) on. An asset is a photo or a video."""

import os
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Any
from zoneinfo import ZoneInfo

from annotator import bundles
from annotator.imaging.formats import MEDIA_SUFFIXES
from annotator.imaging.geometry import turned
from annotator.imaging.rectangles import Box
from annotator.importers.apple_tables import Row, Tables
from annotator.importers.databases import number, opened, paths_in_tree, text
from annotator.importers.entries import (
    Album,
    Contents,
    Entry,
    Frame,
    NamedFace,
    Omission,
    Reader,
    Root,
    Unreadable,
)
from annotator.metadata import keywords, values
from annotator.metadata.moments import Moment
from annotator.metadata.record import KeywordPath, Placement
from annotator.metadata.zones import local_moment
from annotator.wording import tidy

APPLE_EPOCH = datetime(2001, 1, 1)
WIDEST_ZONE_SECONDS = 18 * 3600
# ZSAVEDASSETTYPE of what others shared: in an album, by a link, and in Messages.
SHARED_TYPES = (4, 8, 12)
# ZGENERICALBUM.ZKIND, and ZCUSTOMSORTKEY of an album that was sorted by hand.
ALBUM, FOLDER, BY_HAND = 2, 4000, 0
OTHER_ALBUMS = {
    1505: "Shared albums are not imported.",
    1507: "Smart albums are not imported.",
    1508: "Projects such as books and slideshows are not imported.",
}
# ZDATASTORESUBTYPE of the original, its RAW and the video of a Live Photo.
ORIGINAL, RAW, MOTION = 1, 17, 18
# The bit of ZAVALANCHEPICKTYPE for a frame of a burst that a person selected, and a video's ZKIND.
SELECTED, VIDEO = 8, 1

ASSET = (
    "Z_PK ZDIRECTORY ZFILENAME ZKIND ZSAVEDASSETTYPE ZCLOUDASSETGUID ZDATECREATED ZLATITUDE "
    "ZLONGITUDE ZFAVORITE ZHIDDEN ZTRASHEDSTATE ZAVALANCHEPICKTYPE ZHASADJUSTMENTS ZWIDTH ZHEIGHT"
)
ATTRIBUTES = (
    "Z_PK ZORIGINALFILENAME ZTITLE ZASSETDESCRIPTION ZTIMEZONEOFFSET ZTIMEZONENAME "
    "ZINFERREDTIMEZONEOFFSET ZEXIFTIMESTAMPSTRING ZORIGINALWIDTH ZORIGINALHEIGHT "
    "ZORIGINALORIENTATION"
)
RESOURCE = (
    "ZASSET ZDATASTORESUBTYPE ZLOCALAVAILABILITY ZREMOTEAVAILABILITY ZFILESYSTEMBOOKMARK "
    "ZFILESYSTEMVOLUME"
)
FACE = "ZASSET ZPERSON ZASSETFORTORSO ZPERSONFORTORSO ZCENTERX ZCENTERY ZSIZE ZHIDDEN"

IN_ICLOUD = (
    'The original is only in iCloud. In Photos, choose Settings, iCloud, "Download Originals to '
    'this Mac", and import again.'
)
SHARED = "What others shared with you is imported only once it is saved to the library."
STRAY = "The file belongs to no photo in Photos. Copy it out of the library to import it."
EDITED = "Edits that were made in Photos are not applied: the original is shown."


def accepts(path: Path) -> bool:
    return bundles.is_photos_library(path.name)


def read(path: Path, answers: Mapping[str, str]) -> Contents:
    with _open(path) as tables:
        return Library(path.resolve(), tables).contents()


@contextmanager
def _open(path: Path) -> Iterator[Tables]:
    bundle = path.resolve()
    if problem := bundles.why_unreadable(str(bundle)):
        raise Unreadable(f"{problem}.")
    with opened(bundle / bundles.PHOTOS_DATABASE) as database:
        tables = Tables(database)
        if not {tables.assets, "ZADDITIONALASSETATTRIBUTES"} <= tables.names:
            raise Unreadable("Its database lacks the tables that Photos keeps its photos in.")
        yield tables


class Library:
    def __init__(self, bundle: Path, tables: Tables) -> None:
        self.bundle, self.tables = bundle, tables
        self.originals = Root(str(bundle / "originals"))
        self.omissions: list[Omission] = []
        self.attributes = tables.by("ZASSET", "ZADDITIONALASSETATTRIBUTES", ATTRIBUTES)
        self.captions = tables.by("Z_PK", "ZASSETDESCRIPTION", "ZLONGDESCRIPTION")
        self.words = tables.by("Z_PK", "ZKEYWORD", "ZTITLE")
        self.keyword_ids = tables.joined("ASSETATTRIBUTES", "KEYWORDS")
        self.album_ids = tables.joined("ASSETS", "ALBUMS")
        self.albums = dict(self._albums())
        people, self.faces = _people(tables), defaultdict(list)
        for face in tables.rows("ZDETECTEDFACE", FACE):
            person = people.get(face["ZPERSON"] or face["ZPERSONFORTORSO"])
            if person and not face["ZHIDDEN"]:
                self.faces[face["ZASSET"] or face["ZASSETFORTORSO"]].append((person, face))
        self.resources: dict[int, dict[int, Row]] = defaultdict(dict)
        for row in tables.rows("ZINTERNALRESOURCE", RESOURCE):
            if row["ZDATASTORESUBTYPE"] in (ORIGINAL, RAW, MOTION):
                self.resources[row["ZASSET"]][row["ZDATASTORESUBTYPE"]] = row
        self.bookmarks = tables.by("Z_PK", "ZFILESYSTEMBOOKMARK", "ZPATHRELATIVETOVOLUME")
        self.volumes = tables.by("Z_PK", "ZFILESYSTEMVOLUME", "ZNAME")

    def contents(self) -> Contents:
        assets = sorted(
            self.tables.rows(self.tables.assets, ASSET),
            key=lambda asset: (bool(asset["ZTRASHEDSTATE"]), asset["Z_PK"]),
        )
        entries = [entry for asset in assets if (entry := self._entry(asset))]
        named = {path for entry in entries for path in (entry.path, *entry.companions)}
        strays = {path for paths in self._stored.values() for path in paths} - named
        self.omissions += [Omission(STRAY, f"originals/{path}") for path in sorted(strays)]
        _share_roots([entry for entry in entries if entry.root is None])
        store = next(iter(self.tables.rows("Z_METADATA", "Z_UUID")), None)
        return Contents(
            kind="Apple Photos library",
            identity=text(store and store["Z_UUID"]) or self.bundle.name,
            entries=entries,
            albums=list(self.albums.values()),
            omissions=self.omissions,
        )

    def _entry(self, asset: Row) -> Entry | None:
        more: Any = self.attributes.get(asset["Z_PK"]) or defaultdict(lambda: None)
        name = text(more["ZORIGINALFILENAME"]) or text(asset["ZFILENAME"])
        entry = self._with_files(asset, name)
        if entry is None:
            return None
        if asset["ZHASADJUSTMENTS"] and not asset["ZTRASHEDSTATE"]:
            self.omissions.append(Omission(EDITED, name))
        caption = self.captions.get(more["ZASSETDESCRIPTION"])
        position = values.position(number(asset["ZLATITUDE"]), number(asset["ZLONGITUDE"]))
        faces = [(person, _box(face, asset, more)) for person, face in self.faces[asset["Z_PK"]]]
        words = (self.words[pk] for pk in self.keyword_ids[more["Z_PK"]] if pk in self.words)
        paths = [*(keywords.split(text(word["ZTITLE"])) for word in words), *dict(faces)]
        return replace(
            entry,
            where=name,
            values={
                "title": values.description(text(more["ZTITLE"]), "", ""),
                "caption": values.description(text(caption and caption[1]), "", ""),
                "favourite": bool(asset["ZFAVORITE"]),
                "hidden": bool(asset["ZHIDDEN"]),
                "picked": bool(int(number(asset["ZAVALANCHEPICKTYPE"]) or 0) & SELECTED),
            },
            moment=_moment(asset, more, position),
            placement=Placement(position, ""),
            trashed=bool(asset["ZTRASHEDSTATE"]),
            keywords=tuple(keywords.distinct(filter(None, paths))),
            faces=tuple(NamedFace(person, box, Frame.UPRIGHT) for person, box in faces if box),
            albums={
                self.albums[pk].key: place
                for pk, place in self.album_ids[asset["Z_PK"]].items()
                if pk in self.albums
            },
        )

    def _with_files(self, asset: Row, name: str) -> Entry | None:
        """None, with an omission, if the library has no original of it."""
        path = PurePosixPath(text(asset["ZDIRECTORY"]), text(asset["ZFILENAME"]))
        resources = self.resources[asset["Z_PK"]]
        referenced = {kind: it for kind, row in resources.items() if (it := self._bookmarked(row))}
        if path.is_absolute() or ORIGINAL in referenced:
            path = path if path.is_absolute() else referenced[ORIGINAL]
            others = (it.name for kind, it in sorted(referenced.items()) if kind != ORIGINAL)
            return Entry(str(path), companions=tuple(str(path.parent / it) for it in others))
        stored = self._stored.get((str(path.parent), path.stem), [])
        if str(path) not in stored and (cause := _why_absent(asset, resources.get(ORIGINAL))):
            self.omissions += [] if asset["ZTRASHEDSTATE"] else [Omission(cause, name)]
            return None
        companions = tuple(other for other in stored if other != str(path))
        return Entry(str(path), self.originals, companions=companions, name=name)

    def _bookmarked(self, resource: Row) -> PurePosixPath | None:
        """Where a file lies that was not copied into the library."""
        bookmark = self.bookmarks.get(resource["ZFILESYSTEMBOOKMARK"])
        if not (relative := text(bookmark and bookmark[1])):
            return None
        volume = self.volumes.get(resource["ZFILESYSTEMVOLUME"])
        return PurePosixPath("/Volumes", text(volume and volume[1]), relative)

    @cached_property
    def _stored(self) -> dict[tuple[str, str], list[str]]:
        """The paths of each asset's files, by their folder and its id: ID.heic and ID_3.mov."""
        found = defaultdict(list)
        for folder, _, names in os.walk(self.originals.path):
            relative = PurePosixPath(folder).relative_to(self.originals.path)
            for name in map(PurePosixPath, sorted(names)):
                if name.suffix.lower() in MEDIA_SUFFIXES:
                    for asset in {name.stem, name.stem.rpartition("_")[0]}:
                        found[str(relative), asset].append(str(relative / name))
        return found

    def _albums(self) -> Iterator[tuple[int, Album]]:
        columns = "ZUUID ZTITLE ZKIND ZPARENTFOLDER ZTRASHEDSTATE ZCUSTOMSORTKEY"
        rows = self.tables.by("Z_PK", "ZGENERICALBUM", columns)
        tree = {
            pk: (row["ZPARENTFOLDER"], tidy(text(row["ZTITLE"])) or "Untitled")
            for pk, row in rows.items()
            if row["ZKIND"] in (ALBUM, FOLDER, *OTHER_ALBUMS) and not row["ZTRASHEDSTATE"]
        }
        for pk, levels in paths_in_tree(tree).items():
            row = rows[pk]
            if row["ZKIND"] == ALBUM:
                key = text(row["ZUUID"]) or str(pk)
                yield pk, Album(key, levels, row["ZCUSTOMSORTKEY"] == BY_HAND)
            elif row["ZKIND"] in OTHER_ALBUMS:
                self.omissions.append(Omission(OTHER_ALBUMS[row["ZKIND"]], levels[-1]))


def _people(tables: Tables) -> dict[int, KeywordPath]:
    """Those with a name. One who was merged into another has the other's."""
    rows = tables.rows("ZPERSON", "Z_PK ZMERGETARGETPERSON ZFULLNAME ZDISPLAYNAME")
    merged = {pk: (target, tidy(text(full or short))) for pk, target, full, short in rows}
    return {pk: names[:1] for pk, names in paths_in_tree(merged).items() if names}


def _why_absent(asset: Row, original: Row | None) -> str:
    """Empty if the file should be there."""
    if asset["ZSAVEDASSETTYPE"] in SHARED_TYPES:
        return SHARED
    is_remote = original and (
        original["ZREMOTEAVAILABILITY"] == 1 or original["ZLOCALAVAILABILITY"] != 1
    )
    return IN_ICLOUD if is_remote or asset["ZCLOUDASSETGUID"] else ""


def _share_roots(referenced: list[Entry]) -> None:
    """One root for each disk or home folder, so that one answer says where its files are now."""
    groups = defaultdict(list)
    for entry in referenced:
        groups[PurePosixPath(entry.path).parent.parts[:3]].append(entry)
    for entries in groups.values():
        top = os.path.commonpath([PurePosixPath(entry.path).parent for entry in entries])
        # The disk that the Mac starts from is both / and a name under /Volumes.
        parts = PurePosixPath(top).parts
        is_volume = parts[1:2] == ("Volumes",) and len(parts) > 3
        root = Root(top, elsewhere=("/" + "/".join(parts[3:]),) if is_volume else ())
        for entry in entries:
            entry.root, entry.path = root, os.path.relpath(entry.path, top)
            entry.companions = tuple(os.path.relpath(path, top) for path in entry.companions)


def _moment(asset: Row, more: Any, position: tuple[float, float] | None) -> Moment | None:
    """Photos keeps UTC, and the zone beside it."""
    if (seconds := number(asset["ZDATECREATED"])) is None:
        return None
    with suppress(OverflowError):
        whole, millisecond = divmod(round(seconds * 1000), 1000)
        utc = APPLE_EPOCH + timedelta(seconds=whole)
        if (offset := _offset(utc, more)) is not None:
            moment = Moment(utc + timedelta(seconds=offset), round(offset / 60))
            return replace(moment, millisecond=millisecond)
        # Without any zone, the camera's own clock is the better one.
        if position or not more["ZEXIFTIMESTAMPSTRING"]:
            return replace(local_moment(utc, position), millisecond=millisecond)
    return None


def _offset(utc: datetime, more: Any) -> float | None:
    """In seconds."""
    named = None
    if more["ZTIMEZONEOFFSET"] is None:
        with suppress(KeyError, ValueError, OSError):
            local = utc.replace(tzinfo=UTC).astimezone(ZoneInfo(text(more["ZTIMEZONENAME"])))
            named = (local.utcoffset() or timedelta()).total_seconds()
    offsets = map(number, (more["ZTIMEZONEOFFSET"], named, more["ZINFERREDTIMEZONEOFFSET"]))
    return next((it for it in offsets if it is not None and abs(it) <= WIDEST_ZONE_SECONDS), None)


def _box(face: Row, asset: Row, more: Any) -> Box | None:
    """A face is a square, measured from the bottom left of the picture as Photos shows it.

    Its size is a share of the longer edge. After a crop or a turn, its place in the original is
    unknown.
    """
    x, y, size = (number(face[name]) for name in ("ZCENTERX", "ZCENTERY", "ZSIZE"))
    width, height = number(asset["ZWIDTH"]), number(asset["ZHEIGHT"])
    if not (size and width and height) or x is None or y is None or asset["ZKIND"] == VIDEO:
        return None
    if asset["ZHASADJUSTMENTS"]:
        stored = (more["ZORIGINALWIDTH"], more["ZORIGINALHEIGHT"])
        if turned(stored, more["ZORIGINALORIENTATION"] or 1) != (width, height):
            return None
    across, down = (size * max(width, height) / edge / 2 for edge in (width, height))
    edges = (x - across, 1 - y - down, x + across, 1 - y + down)
    left, top, right, bottom = (min(max(edge, 0), 1) for edge in edges)
    return (left, top, right, bottom) if left < right and top < bottom else None


READER = Reader(accepts, read, _open)
