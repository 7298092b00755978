"""What `tagkin import` adds: folders, single files, and keywords from a table."""

import os
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from itertools import filterfalse
from pathlib import Path

from annotator.errors import Refused
from annotator.models import File, Library, Statement
from annotator.models.paths import printable
from annotator.progress import Progress
from annotator.queries.bulk import chunks
from annotator.services.editing import editing
from annotator.services.ingest import file_keywords, scanning, sources
from annotator.services.ingest.walking import is_ignored, list_folder
from annotator.services.keywords import keyword_paths
from annotator.tables import Row


def check(paths: Sequence[str], rows: Sequence[Row]) -> None:
    """Refuse a mistyped path or keyword before anything is added."""
    for path in paths:
        if not os.path.exists(path):  # noqa: PTH110
            raise Refused(f"{printable(path)}: There is no such file or folder.")
    for row in rows:
        try:
            for keyword in row.keywords:
                keyword_paths.levels_of(keyword)
        except Refused as error:
            raise Refused(f"Row {row.line} of the table: {error}") from error


def add_paths(
    library: Library, paths: Sequence[str], excludes: Sequence[str], progress: Progress
) -> list[str]:
    """Queue the files for the workers. Returns what could not be listed."""
    folders = [path for path in paths if Path(path).is_dir()]
    added, problems = sources.add_several(library, folders, excludes)
    loose = defaultdict(set)
    for path in filterfalse(Path.is_dir, map(Path, paths)):
        if is_ignored(path.name):
            problems.append(f"{printable(str(path))}: Hidden and system files are not imported.")
        else:
            loose[str(path.parent.resolve())].add(path.name)
    for source in added:
        problems += scanning.scan(source, progress).problems
    for folder, names in loose.items():
        listing, _ = list_folder(folder)
        if listing.problem:
            problems.append(f"{printable(folder)}: {listing.problem}.")
        scanning.sync_folder(library, listing, only=names)
    return problems


def add_table(library: Library, rows: Sequence[Row]) -> list[str]:
    """Give each row's keywords to its file's photo. Returns the rows that have no file."""
    folders = defaultdict(list)
    for pk, path in library.folders.values_list("id", "path"):
        folders[_comparable(os.path.realpath(path))].append(pk)
    by_folder = defaultdict(list)
    for row in rows:
        by_folder[row.path.parent].append(row)

    problems = []
    keywords: dict[int, list[str]] = defaultdict(list)
    for folder, inside in by_folder.items():
        files = File.objects.filter(folder__in=folders[_comparable(os.path.realpath(folder))])
        known: dict[str, dict[int, str]] = defaultdict(dict)
        for pk, name in files.values_list("id", "name"):
            known[_comparable(name)][pk] = name
        for row in inside:
            alike = known[_comparable(row.path.name)]
            found = [pk for pk, name in alike.items() if name == row.path.name] or list(alike)
            if len(found) == 1:
                keywords[found[0]] += row.keywords
                continue
            cause = "is not among the imported files" if row.path.exists() else "does not exist"
            cause = "could mean several files" if found else cause
            problems.append(f"Row {row.line} of the table: {printable(str(row.path))} {cause}.")

    for chunk in chunks((pk for pk, names in keywords.items() if names), 1000):
        with editing(library) as edit:
            names = dict.fromkeys(name for pk in chunk for name in keywords[pk])
            ids = {
                name: keyword_paths.keyword_at(edit, keyword_paths.levels_of(name), revive=False)
                for name in names
            }
            given = {
                file: [keyword_id for name in keywords[file.pk] if (keyword_id := ids[name])]
                for file in File.objects.filter(pk__in=chunk).defer("metadata")
            }
            file_keywords.give(edit, given, Statement.Origin.TABLE)
    return problems


def _comparable(name: str) -> str:
    """Our own CSV spells a name that is not UTF-8 as it is printed."""
    return unicodedata.normalize("NFC", printable(name))
