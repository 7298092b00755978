"""Has the library read what is on disk, so that an export overwrites nothing unseen."""

from collections import defaultdict
from collections.abc import Sequence

from annotator.models import File, Library
from annotator.services.export.neighbours import Neighbours
from annotator.services.ingest import reading, scanning


def catch_up(library: Library, photo_ids: Sequence[int]) -> None:
    files = File.objects.filter(photo__in=photo_ids, missing=False).select_related("folder")
    # The first release read less of a file than an export now replaces.
    outdated = files.exclude(folder=None).exclude(metadata__has_key="exports")
    File.objects.filter(pk__in=outdated.values("pk")).update(state=File.State.PENDING)
    by_folder = defaultdict(list)
    for file in files.defer("metadata"):
        if file.folder:
            by_folder[file.folder.path].append(file)
    changed = []
    for path, inside in by_folder.items():
        beside = Neighbours(path)
        stale = [file for file in inside if file.name in beside.stats and beside.has_changed(file)]
        if stale:
            scanning.sync_folder(library, beside.listing, only={file.name for file in stale})
        changed += [file.pk for file in stale]
    reading.read_now(library, changed)
