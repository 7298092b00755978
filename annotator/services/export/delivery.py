"""Copies for an agency or a client: one file for each photo, side by side, and the agency's CSV."""

import os
import re
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path, PurePath
from typing import NamedTuple

from annotator.errors import Refused
from annotator.imaging.errors import Unreadable, Unsupported
from annotator.imaging.geometry import JPEG_EDGE
from annotator.imaging.sandbox import isolated
from annotator.models import File, Photo
from annotator.queries.photos import Details
from annotator.services.export import agencies, contents
from annotator.services.export.agencies import AGENCIES
from annotator.services.export.rereading import is_up_to_date, write_delivered, write_remuxed
from annotator.services.photos import downloads
from annotator.services.photos.pictures import Offline, original_path
from annotator.services.photos.playing import playable_now
from annotator.storage import scratch_path
from annotator.wording import fold

LONG_EDGES = range(100, JPEG_EDGE + 1)
# Both agencies ask for this many.
LEAST_PIXELS = 4_000_000
NOTES_KEPT = 1000
# File systems allow 255 bytes.
LONGEST_STEM = 180
REMUXED = ("mp4", "mov", "3gp")


@dataclass(frozen=True)
class Recipe:
    long_edge: int | None = None
    location: bool = True
    predictions: bool = False
    # A key of AGENCIES, for its CSV, and the category to give in every row of that.
    agency: str = ""
    category: str = ""

    def __post_init__(self) -> None:
        if self.long_edge is not None and self.long_edge not in LONG_EDGES:
            raise Refused(f"The long edge can have {LONG_EDGES[0]} to {LONG_EDGES[-1]:,} pixels.")
        if self.agency not in ("", *AGENCIES):
            raise Refused(f"The agency is {' or '.join(AGENCIES)}.")
        agencies.check_category(self.agency, self.category)


class Made(NamedTuple):
    """A file that lasts until the next is asked for. A CSV has no photo."""

    name: str
    path: Path
    photo: Photo | None


@dataclass
class Notes:
    """Lines of "name: cause". Only the first are kept, and all are counted."""

    lines: list[str] = field(default_factory=list)
    count: int = 0

    def add(self, name: str, cause: object) -> None:
        self.count += 1
        if self.count <= NOTES_KEPT:
            self.lines.append(f"{name}: {cause}")

    def __iter__(self) -> Iterator[str]:
        yield from self.lines
        if self.count > NOTES_KEPT:
            yield f"And {self.count - NOTES_KEPT:,} more."


class Delivery:
    """`is_taken` says whether a name is held by anything but this photo's earlier copy."""

    def __init__(
        self, recipe: Recipe, is_taken: Callable[[str, Photo | None], bool] = lambda *_: False
    ) -> None:
        self.recipe, self._is_taken = recipe, is_taken
        self.agency = AGENCIES.get(recipe.agency)
        self.failures, self.warnings = Notes(), Notes()
        self._names: set[str] = set()
        # Where numbering goes on for each name, as thousands of photos may share one.
        self._numbers: dict[str, Iterator[int]] = {}

    def files(self, photos: Iterable[Details]) -> Iterator[Made]:
        """A photo that has no copy has no row in the CSV."""
        sheet = agencies.Sheet(self.agency) if self.agency else None
        for details in photos:
            name = self.name_of(details)
            with scratch_path() as path:
                try:
                    self._make(details, name, path)
                except (Offline, Unreadable) as error:
                    self.failures.add(details.photo.name, error)
                    continue
                yield Made(name, path, details.photo)
            if sheet and (full := sheet.add(self.row(details, name))):
                yield from self._csv(full)
        if sheet:
            yield from self._csv(sheet.take())

    def _csv(self, content: bytes) -> Iterator[Made]:
        assert self.agency
        with scratch_path() as path:
            path.write_bytes(content)
            yield Made(self._free(self.agency.file_name, None), path, None)

    def row(self, details: Details, name: str) -> bytes:
        assert self.agency
        photo, recipe = details.photo, self.recipe
        keywords = contents.flat_keywords(details, recipe.predictions)
        line, notes = agencies.row(self.agency, name, vars(photo), keywords, recipe.category)
        scale = min((recipe.long_edge or JPEG_EDGE) / max(photo.width, photo.height, 1), 1)
        if not photo.is_video and photo.width * photo.height * scale**2 < LEAST_PIXELS:
            notes.append(f"It has less than the 4 megapixels that {self.agency.label} needs.")
        if notes:
            self.warnings.add(name, " ".join(notes))
        return line

    def name_of(self, details: Details) -> str:
        """An offline photo takes its name too, so that the others' do not depend on it."""
        photo, file = details.photo, next(iter(details.files), None)
        name = PurePath(downloads.safe_name(file) if file else "photo")
        suffix = ".jpg"
        if photo.is_video:
            is_kept = file and (file.format in REMUXED or self._goes_whole(details, file))
            suffix = name.suffix[:10].lower() if is_kept else ".mp4"
        stem = os.fsencode(name.stem)[:LONGEST_STEM].decode(errors="ignore")
        # A spreadsheet would take these for the start of a formula, or of another cell.
        stem = re.sub(r"^[-=+@＝＋－＠]|;", "_", stem)
        return self._free(stem + suffix, photo)

    def _free(self, wanted: str, photo: Photo | None) -> str:
        """Names that differ only in case would overwrite each other on most desktops."""
        stem, suffix = os.path.splitext(wanted)  # noqa: PTH122
        longest = (self.agency and self.agency.longest_name) or 255
        numbers, ending = self._numbers.get(fold(wanted)), suffix
        while True:
            name = stem[: longest - len(ending)] + ending
            if fold(name) not in self._names and not self._is_taken(name, photo):
                self._names.add(fold(name))
                return name
            numbers = numbers or self._numbers.setdefault(fold(wanted), count(2))
            ending = f"-{next(numbers)}{suffix}"

    def _goes_whole(self, details: Details, video: File) -> bool:
        """Its metadata cannot be rewritten, only kept or left out."""
        if not self.recipe.location or details.photo.turn != 1:
            return False
        exported = contents.for_strangers(details, self.recipe.predictions)
        with suppress(OSError, Unreadable), original_path(video) as source:
            return isolated(is_up_to_date, source, contents.xmp_sidecars(details.files), exported)
        return False

    def _make(self, details: Details, name: str, path: Path) -> None:
        photo = details.photo
        # One that changed since it was read may hold another picture.
        files = (one for one in details.files if one.is_video == photo.is_video)
        for file in filter(File.is_as_read, files):
            with suppress(FileNotFoundError, PermissionError), original_path(file) as source:
                if photo.is_video:
                    return self._make_video(details, file, name, source, path)
                exported = contents.for_strangers(details, self.recipe.predictions)
                sidecars = contents.xmp_sidecars(details.files)
                # A sidecar may have taken away the place that is still inside the picture.
                is_unplaced = sidecars and photo.latitude is None and not photo.place
                location = self.recipe.location and not is_unplaced
                options = (photo.turn, self.recipe.long_edge, location)
                return isolated(write_delivered, source, sidecars, exported, *options, path)
        raise Offline("The original is offline, or has changed and is yet to be read again.")

    def _make_video(
        self, details: Details, file: File, name: str, source: Path, path: Path
    ) -> None:
        video = details.photo
        if self._goes_whole(details, file):
            shutil.copyfile(source, path)
            return
        try:
            isolated(write_remuxed, source, path, video.turn)
        except Unsupported:
            with path.open("wb") as copy:
                copy.writelines(playable_now(video).converted())
            self.warnings.add(name, "It was converted to H.264 of at most 720p.")
