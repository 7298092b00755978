"""Brings the rows of folders and files in line with the disk. It opens no picture."""

import hashlib
import os
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from annotator.errors import Refused
from annotator.imaging import versions
from annotator.metadata.sidecars import is_sidecar, match_sidecars
from annotator.metadata.takeout_folders import is_in_takeout, key_of
from annotator.models import File, Folder, Job, Library, Source, Worker
from annotator.models.files import INDEXED_PATH_BYTES, PATH_START
from annotator.models.paths import printable
from annotator.models.work import Priority
from annotator.progress import Progress, no_progress
from annotator.queries.bulk import chunks
from annotator.queries.work.backlog import problem_files
from annotator.services.editing import Edit, editing
from annotator.services.ingest import (
    photo_files,
    photos_libraries,
    previews,
    scan_requests,
    takeout_parts,
)
from annotator.services.ingest.sidecar_files import SET_ASIDE
from annotator.services.ingest.walking import Listing, Stats, is_excluded, is_inside, walk, walk_to

ORPHAN = "This sidecar or data file belongs to no picture in its folder."
RETRY_AFTER = timedelta(minutes=1)


@dataclass
class Scan:
    files: int = 0
    changed: int = 0
    problems: list[str] = field(default_factory=list)


def run_job(job: Job, progress: Progress) -> str:
    source = Source.objects.filter(pk=job.arguments["source"], library=job.library).first()
    if source is None:
        raise Refused("The folder is no longer in the library.")
    found = scan(source, progress, scan_requests.folders_of(job) if source.online else None)
    job.result = {"changed": found.changed, "problems": found.problems[:100]}
    counts = f"{source}: {found.files:,} files, {found.changed:,} new, changed or gone."
    return " ".join([counts, *found.problems[:3]])


def scan(
    source: Source,
    progress: Progress = no_progress,
    only: Collection[str] | None = None,
    holder: Worker | None = None,
) -> Scan:
    """`only` limits it to these folders, without their subfolders. `holder` claims new files."""
    library, found = source.library, Scan()
    this = Source.objects.filter(pk=source.pk)
    if only is None:
        # First, so that a file which fails while this scan runs can ask for another.
        this.update(next_scan=next_scan_time())
        known, listings = library.folders.all(), walk(source.path, source.excludes)
    else:
        known, listings = folders_at(library, only), walk_to(only, source.path, source.excludes)
    # This folder may be one of those under a new name.
    for other in library.sources.filter(online=True).exclude(pk=source.pk):
        if not os.path.lexists(other.path):
            _mark_source_gone(other)
    rows = known.values_list("path", "signature")
    unseen = {path: signature for path, signature in rows if is_inside(path, source.path)}
    expected = len(unseen)
    unopened = problem_files(library).filter(signature="", folder__in=known)
    retried = set(unopened.values_list("folder__path", flat=True))
    postponed: list[Listing] = []
    # By each bundle that was met, its changed folders, if an import adds their new files.
    in_bundles: dict[str, list[Listing]] = {}
    for done, listing in enumerate(listings):
        if listing.problem:
            found.problems.append(f"{printable(listing.path)}: {listing.problem}.")
        found.files += len(listing.files)
        if listing.bundle:
            in_bundles.setdefault(listing.bundle, [])
        progress(min(done / expected, 0.99) if expected else 0, f"{found.files:,} files found")
        is_same = unseen.pop(listing.path, "") == _folder_signature(listing)
        if is_same and listing.path not in retried:
            continue
        if photos_libraries.is_imported(listing.bundle):
            found.changed += sync_folder(library, listing, with_new=False)
            in_bundles[listing.bundle] += [] if is_same else [listing]
        else:
            # New files wait until all that has gone is known, as they may be the same pictures.
            found.changed += sync_folder(library, listing, with_new=not expected, holder=holder)
            postponed += [listing] if expected else []
    previews.retire(library, unseen)
    for path, signature in unseen.items():
        # What was imported from a folder before it was excluded stays as it is.
        if signature and not is_excluded(path[len(source.path) :].lstrip("/"), source.excludes):
            found.changed += sync_folder(library, Listing(path, {}))
    for listing in postponed:
        progress(0.99, f"{found.files:,} files found")
        found.changed += sync_folder(library, listing, holder=holder)
    for bundle, changed in in_bundles.items():
        if problem := photos_libraries.problem_with(bundle):
            found.problems += [problem] if problem not in found.problems else []
        elif photos_libraries.follow(source, bundle, bool(changed), is_whole_scan=only is None):
            for listing in changed:
                folders_at(library, [listing.path]).update(signature=_folder_signature(listing))
    if only is None:
        online = bool(found.files) or not (expected or found.problems)
        this.update(last_scan=timezone.now(), online=online)
    return found


def folders_at(library: Library, paths: Collection[str]) -> QuerySet[Folder]:
    starts = [os.fsdecode(os.fsencode(path)[:INDEXED_PATH_BYTES]) for path in paths]
    return library.folders.alias(start=PATH_START).filter(start__in=starts, path__in=paths)


def _mark_source_gone(source: Source) -> None:
    for path in source.library.folders.values_list("path", flat=True):
        if is_inside(path, source.path):
            sync_folder(source.library, Listing(path, {}))
    Source.objects.filter(pk=source.pk).update(online=False)


def rescan_soon(file: File) -> None:
    """After it had gone when it was to be read. If its disk went too, that may be back soon."""
    folder, soon = os.path.dirname(file.path), timezone.now() + RETRY_AFTER  # noqa: PTH120
    for source in file.library.sources.exclude(next_scan__lte=soon):
        if not is_inside(folder, source.path):
            continue
        if _has_entries(folder):
            scan_requests.request(source, [folder])
        else:
            Source.objects.filter(pk=source.pk).update(next_scan=soon)


def _has_entries(folder: str) -> bool:
    with suppress(OSError), os.scandir(folder) as entries:
        return any(entries)
    return False


def queue_unread(library: Library) -> None:
    """Once for each release that reads more, give skipped and failed files another look."""
    if library.reader_version >= versions.READER_VERSION:
        return
    with editing(library) as edit:
        unread = problem_files(library)
        # So that a scan matches sidecars afresh.
        Folder.objects.filter(pk__in=unread.values("folder")).update(signature=Folder.UNSETTLED)
        library.sources.update(next_scan=timezone.now())
        pictures = unread.exclude(problem=ORPHAN).exclude(signature=SET_ASIDE)
        pictures.update(state=File.State.PENDING, problem="")
        edit.library.reader_version = versions.READER_VERSION


def next_scan_time() -> datetime | None:
    minutes = settings.TAGKIN_RESCAN_MINUTES
    return timezone.now() + timedelta(minutes=minutes) if minutes else None


def _digest(value: object) -> str:
    return hashlib.blake2b(ascii(value).encode(), digest_size=16).hexdigest()


def file_signature(stats: Stats, name: str, sidecars: Sequence[str]) -> str:
    return _digest([stats[name], *((other, stats[other]) for other in sidecars)])


def _folder_signature(listing: Listing) -> str:
    return _digest(sorted(listing.files.items())) if listing.files else ""


def sync_folder(
    library: Library,
    listing: Listing,
    only: Collection[str] | None = None,
    with_new: bool = True,
    holder: Worker | None = None,
) -> int:
    """Queue the new and changed files, and mark those that are gone. Returns how many."""
    stats = listing.files
    pictures = [name for name in stats if not is_sidecar(name)]
    sidecars = match_sidecars(pictures, [name for name in stats if is_sidecar(name)])
    attached = {name for names in sidecars.values() for name in names}
    wanted = {
        name: file_signature(stats, name, sidecars.get(name, ()))
        for name in stats
        if name not in attached and (only is None or name in only)
    }
    folder = _folder_at(library, listing.path)
    rows = folder.files.values_list("name", "signature", "missing")
    known = {
        name: None if missing else signature
        for name, signature, missing in rows
        if not (signature == SET_ASIDE and name in attached)
    }
    names = sorted({*(wanted if with_new else ()), *(known if only is None else ())})
    differing = [name for name in names if wanted.get(name) != known.get(name)]
    for chunk in chunks(differing, 500):
        with editing(library) as edit:
            signatures = {name: wanted.get(name) for name in chunk}
            _sync_files(edit, folder, listing, signatures, sidecars, holder)
    if only is None and with_new:
        takeout_parts.follow(library, folder, listing)
    signature = _folder_signature(listing)
    outdated = Folder.objects.filter(pk=folder.pk).exclude(signature=signature)
    outdated.update(signature=signature if only is None and with_new else Folder.UNSETTLED)
    return len(differing)


def _folder_at(library: Library, path: str) -> Folder:
    for folder in folders_at(library, [path]):
        return folder
    # Before it has files, as its name alone may say that they are hidden.
    takeout = key_of(printable(path)) if is_in_takeout(printable(path)) else ""
    with editing(library, wake=False):
        made = next(iter(folders_at(library, [path])), None)
        return made or library.folders.create(path=path, takeout=takeout)


def _sync_files(
    edit: Edit,
    folder: Folder,
    listing: Listing,
    signatures: dict[str, str | None],
    sidecars: dict[str, list[str]],
    holder: Worker | None,
) -> None:
    existing = {
        file.name: file for file in folder.files.filter(name__in=signatures).defer("metadata")
    }
    new, gone, back = [], [], []
    for name, signature in signatures.items():
        file = existing.get(name)
        if signature is None:
            gone += [file] if file else []
            continue
        if file and file.missing:
            back.append(file)
        if file and file.signature == signature:
            continue
        values: dict[str, object] = {
            "signature": signature,
            "sidecars": "/".join(sidecars.get(name, ())),
            "state": File.State.SKIPPED if is_sidecar(name) else File.State.PENDING,
            "problem": ORPHAN if is_sidecar(name) else "",
            # Changed files go first, as a new one may hold the picture that they held.
            "priority": Priority.TAGGED if file and file.photo_id else Priority.REST,
        }
        if file:
            File.objects.filter(pk=file.pk).update(**values)
        else:
            size, modified = listing.files[name]
            values |= {"size": size, "modified": modified / 1e9, "worker": holder}
            new.append(File(library=edit.library, folder=folder, name=name, **values))
    File.objects.bulk_create(new)
    forgotten = [file.pk for file in gone if not (file.photo_id or file.waiting_keywords)]
    File.objects.filter(pk__in=forgotten).delete()
    File.objects.filter(pk__in=[file.pk for file in gone]).update(missing=True)
    File.objects.filter(pk__in=[file.pk for file in back]).update(missing=False)
    photo_files.refresh_photos(edit, {file.photo_id for file in gone + back if file.photo_id})
