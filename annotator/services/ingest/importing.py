"""What `tagkin import` adds: folders and single files."""

import os
from collections import defaultdict
from collections.abc import Sequence
from itertools import filterfalse
from pathlib import Path

from annotator.errors import Refused
from annotator.models import Library, Worker
from annotator.models.paths import printable
from annotator.progress import Progress
from annotator.services.ingest import scanning, sources
from annotator.services.ingest.walking import is_ignored, list_folder


def check(paths: Sequence[str]) -> None:
    """Refuse a mistyped path before anything is added."""
    for path in paths:
        if not os.path.exists(path):  # noqa: PTH110
            raise Refused(f"{printable(path)}: There is no such file or folder.")


def add_paths(
    library: Library,
    paths: Sequence[str],
    excludes: Sequence[str],
    progress: Progress,
    holder: Worker | None = None,
) -> list[str]:
    """Queue the files for the workers, the new ones claimed by `holder`. Returns any problems."""
    folders = [path for path in paths if Path(path).is_dir()]
    added, problems = sources.add_several(library, folders, excludes)
    loose = defaultdict(set)
    for path in filterfalse(Path.is_dir, map(Path, paths)):
        if is_ignored(path.name):
            problems.append(f"{printable(str(path))}: Hidden and system files are not imported.")
        else:
            loose[str(path.parent.resolve())].add(path.name)
    for source in added:
        problems += scanning.scan(source, progress, holder=holder).problems
    for folder, names in loose.items():
        listing, _ = list_folder(folder)
        if listing.problem:
            problems.append(f"{printable(folder)}: {listing.problem}.")
        scanning.sync_folder(library, listing, only=names, holder=holder)
    return problems
