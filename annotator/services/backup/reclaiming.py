"""Brings restored libraries in line with the uploads in storage, which a restore never loses.

Each library gets copies of its own, and takes in those that are newer than the backup. Uploads
of a library that the backup does not hold go to one that has no members.
"""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from itertools import count
from pathlib import PurePosixPath

from django.core.files.storage import default_storage
from django.db.models import Max

from annotator.imaging.digests import sha256_of
from annotator.models import File, Library
from annotator.queries.bulk import chunks
from annotator.services import stored_files
from annotator.services.backup.renumbering import moved
from annotator.services.editing import editing
from annotator.services.ingest import photo_files
from annotator.services.stored_files import DIGEST_LENGTH, UPLOADS

STORED_NAME = re.compile(rf"{UPLOADS}/([0-9]{{1,18}})/[0-9a-f]{{2}}/[0-9a-f]{{20}}-[^/]+")


@dataclass(frozen=True)
class Upload:
    stored_as: str
    # These are known only while it has a row.
    name: str = ""
    sha256: str = ""
    modified: float = 0


@dataclass
class Holding:
    """The uploads of one library, as they were before the restore."""

    name: str = ""
    # A library keeps this through renames and restores. None if only its files are left.
    created: datetime | None = None
    uploads: list[Upload] = field(default_factory=list)


@dataclass
class Reclaimed:
    newer: int = 0
    # Emptied from the trash since a daily backup, or lost.
    gone: int = 0


def _digest(stored_as: str) -> str:
    return PurePosixPath(stored_as).name[:DIGEST_LENGTH]


class Reclaiming:
    """Make it before anything is erased."""

    def __init__(self) -> None:
        self.stored = {*filter(STORED_NAME.fullmatch, stored_files.names_under(UPLOADS))}
        self.holdings: dict[int, Holding] = defaultdict(Holding)
        self.copies: list[str] = []
        for library in Library.objects.all():
            if library.slots_used or library.files.exists():
                self.holdings[library.pk] = Holding(library.name, library.created)
        strays = set(self.stored)
        rows = File.objects.filter(folder=None).order_by("id")
        for row in rows.values_list("library", "stored_as", "name", "sha256", "modified"):
            if (upload := Upload(*row[1:])).stored_as in self.stored:
                self.holdings[row[0]].uploads.append(upload)
                strays.discard(upload.stored_as)
        for name in sorted(strays):
            self.holdings[int(name.split("/")[1])].uploads.append(Upload(name))

    def settle(self, former_ids: dict[Library, int], erased: set[int]) -> dict[Library, Reclaimed]:
        """`former_ids` are the restored libraries' ids in the backup."""
        self.stored = set(stored_files.names_under(UPLOADS))
        self.anywhere = {moved(name, 0): name for name in self.stored}
        unclaimed = {pk: self.holdings[pk] for pk in sorted(erased & self.holdings.keys())}
        outcome = {}
        for library, former_id in former_ids.items():
            own = self._predecessor(library, former_id)
            outcome[library] = self._settle(library, self.holdings[own].uploads if own else [])
            if own and self.holdings[own].created is None:
                erased = erased | {own}
            unclaimed.pop(own, None)
        for pk, holding in unclaimed.items():
            strays = (upload.stored_as for upload in holding.uploads if not upload.name)
            named = set().union(*map(stored_files.in_use, chunks(strays)))
            if uploads := [one for one in holding.uploads if one.stored_as not in named]:
                library = _shelter(pk, holding.name)
                outcome[library] = self._settle(library, uploads)
        # Only those that no library names any longer are deleted.
        stored_files.discard(one.stored_as for pk in erased for one in self.holdings[pk].uploads)
        return outcome

    def give_up(self) -> None:
        for name in self.copies:
            default_storage.delete(name)

    def _predecessor(self, library: Library, former_id: int) -> int:
        """The id that this same library had here, or 0. Another's uploads must not go to it."""
        for pk in (library.pk, former_id):
            if self.holdings[pk].created == library.created:
                return pk
        return former_id if self.holdings[former_id].created is None else 0

    def _settle(self, library: Library, uploads: list[Upload]) -> Reclaimed:
        # In reverse, so that of two copies the one with a row stands.
        newer = {_digest(upload.stored_as): upload for upload in reversed(uploads)}
        rows = list(library.files.filter(folder=None).values_list("id", "stored_as", "photo"))
        gone = {}
        for pk, stored_as, photo_id in rows:
            same = newer.get(_digest(stored_as))
            if source := self.anywhere.get(moved(stored_as, 0), same and same.stored_as):
                self._copy(source, stored_as)
            else:
                gone[pk] = photo_id
        for _, stored_as, _ in rows:
            newer.pop(_digest(stored_as), None)
        for chunk in chunks(gone):
            with editing(library, wake=False) as edit:
                File.objects.filter(pk__in=chunk).update(missing=True)
                photo_files.refresh_photos(edit, {photo for pk in chunk if (photo := gone[pk])})
        for some in chunks(reversed(newer.values())):
            File.objects.bulk_create(self._file(library, upload) for upload in some)
        return Reclaimed(len(newer), len(gone))

    def _copy(self, source: str, name: str) -> None:
        if name not in self.stored:
            self.copies.append(name)
            with default_storage.open(source) as content:
                default_storage.save(name, content)
            self.stored.add(name)

    def _file(self, library: Library, upload: Upload) -> File:
        source, stored_as = upload.stored_as, moved(upload.stored_as, library.pk)
        self._copy(source, stored_as)
        return File(
            library=library,
            stored_as=stored_as,
            name=upload.name or PurePosixPath(source).name.partition("-")[2],
            sha256=upload.sha256 or _sha256(source),
            modified=upload.modified or default_storage.get_modified_time(source).timestamp(),
        )


def _sha256(stored_as: str) -> str:
    with default_storage.open(stored_as) as content:
        return sha256_of(content)


def _shelter(former_id: int, former_name: str) -> Library:
    """With its former id if that is free, so that its files can stay where they are."""
    wanted = f"Uploads of {former_name[:70] or f'library {former_id}'}"
    names = (wanted if number == 1 else f"{wanted} ({number})" for number in count(1))
    name = next(name for name in names if not Library.objects.filter(name=name).exists())
    is_free = not Library._base_manager.filter(pk=former_id).exists()
    return Library.objects.create(pk=former_id if is_free else unused_library_id(), name=name)


def unused_library_id() -> int:
    """One that has neither a row nor uploads."""
    last = Library._base_manager.aggregate(last=Max("id"))["last"] or 0
    return next(
        pk for pk in count(last + 1) if not any(stored_files.names_under(f"{UPLOADS}/{pk}"))
    )
