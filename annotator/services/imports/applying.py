"""Applies what a catalogue or spreadsheet says to the photos that have been read, or previews that.

Each batch of photos is written together with its records, so an import that was interrupted
carries on where it stopped.
"""

import hashlib
import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import PurePosixPath

from annotator.importers.entries import Contents, Entry
from annotator.models import File, ImportedCatalogue, ImportedPhoto, Library
from annotator.progress import Progress
from annotator.queries.bulk import chunks
from annotator.queries.catalogue.vocabulary import vocabulary_of
from annotator.queries.changes import Before
from annotator.services.editing import Edit, editing
from annotator.services.imports import albums, keyword_tree
from annotator.services.imports.planning import EMPTIED, Plan, Planner, Target
from annotator.services.imports.report import Report, subject_of
from annotator.services.ingest import original_names
from annotator.services.keywords import statements
from annotator.services.people import file_faces
from annotator.services.photos.photo_edits import assign
from annotator.services.upserts import upsert

# Few enough to hold the library's lock for well under a second.
AT_ONCE, NAMED_AT_ONCE = 1000, 100
GONE = "Its file has gone from its folder."
# An entry, and the ids of those of its files that the library has, the main one first.
Found = tuple[Entry, list[int]]
Targets = dict[int, list[Target]]


def identity_of(contents: Contents) -> str:
    text = ascii([contents.is_edit, contents.identity])
    return hashlib.blake2b(text.encode(), digest_size=16).hexdigest()


def targets_of(found: Sequence[Found], report: Report) -> Targets:
    """By photo id, in the entries' order. The report gets those whose files have no photo."""
    targets = defaultdict(list)
    for chunk in chunks(found):
        rows = File.objects.filter(pk__in=[pk for _, ids in chunk for pk in ids]).values_list(
            "id", "photo", "state", "missing", "problem", "metadata__orientation", named=True
        )
        files = {row.id: row for row in rows}
        for entry, ids in chunk:
            own = [files[pk] for pk in ids if pk in files]
            if any(file.state == File.State.PENDING and not file.missing for file in own):
                report.waiting += 1
            elif file := next((file for file in own if file.photo), None):
                targets[file.photo].append(Target(entry, file.id, file.metadata__orientation))
            elif own:
                cause = own[0].problem or (GONE if own[0].missing else EMPTIED)
                report.omit(cause, subject_of(entry))
    return dict(targets)


def _used_albums(targets: Targets) -> set[str]:
    return {key for own in targets.values() for one in own for key in one.entry.albums or ()}


def _batches(targets: Targets, progress: Progress, step: str) -> Iterator[Targets]:
    for done, chunk in enumerate(chunks(sorted(targets), AT_ONCE)):
        progress(done * AT_ONCE / len(targets), step)
        yield {pk: targets[pk] for pk in chunk}


def _note(plan: Plan, report: Report) -> None:
    report.count(plan.changes)
    report.omit_all(plan.omissions)


def preview(
    library: Library,
    catalogue_id: int | None,
    contents: Contents,
    found: Sequence[Found],
    report: Report,
    progress: Progress,
) -> None:
    targets = targets_of(found, report)
    own_albums = albums.Albums(library, catalogue_id, contents)
    own_albums.describe(_used_albums(targets), report)
    keyword_tree.describe(library, contents, report)
    planner = Planner(catalogue_id, contents.is_edit, own_albums.ids)
    for batch in _batches(targets, progress, "Comparing it with the library"):
        _note(planner.plan(vocabulary_of(library), batch), report)


class Applier:
    def __init__(self, catalogue: ImportedCatalogue, contents: Contents, report: Report) -> None:
        self.library, self.catalogue = catalogue.library, catalogue
        self.contents, self.report = contents, report
        # What it takes to undo a spreadsheet. A whole catalogue is too much for the history.
        self.before: Before = {}

    @contextmanager
    def _editing(self) -> Iterator[Edit]:
        # Without a user, or each keyword would be taught at once as if it had just been typed.
        with editing(self.library) as edit:
            yield edit
        for section, rows in edit.before.items() if self.contents.is_edit else ():
            self.before.setdefault(section, []).extend(rows)

    def apply(self, found: Sequence[Found], progress: Progress) -> None:
        contents, report = self.contents, self.report
        self._give_names(found)
        targets = targets_of(found, report)
        self._add_keywords(targets)
        used = _used_albums(targets)
        own_albums = albums.Albums(self.library, self.catalogue.pk, contents)
        own_albums.describe(used, report)
        for keys in chunks(own_albums.outdated(used), NAMED_AT_ONCE):
            with self._editing() as edit:
                own_albums.update(edit, self.catalogue, keys)
        planner = Planner(self.catalogue.pk, contents.is_edit, own_albums.ids)
        for batch in _batches(targets, progress, "Applying it to the photos"):
            _note(self._apply_batch(planner, batch), report)
        if not report.waiting:
            self._tidy_albums(own_albums, targets)

    def _give_names(self, found: Sequence[Found]) -> None:
        named = [(PurePosixPath(entry.name), ids) for entry, ids in found if entry.name]
        for chunk in chunks(named, NAMED_AT_ONCE):
            files = File.objects.filter(pk__in=[pk for _, ids in chunk for pk in ids])
            stored = dict(files.values_list("id", "name"))
            names = {
                pk: real.stem + PurePosixPath(stored[pk]).suffix if place else str(real)
                for real, ids in chunk
                for place, pk in enumerate(ids)
                if pk in stored
            }
            with self._editing() as edit:
                original_names.give(edit, names)

    def _add_keywords(self, targets: Targets) -> None:
        self.library.refresh_from_db()
        keyword_tree.describe(self.library, self.contents, self.report)
        with self._editing() as edit:
            keyword_tree.add_list(edit, self.catalogue, self.contents, self.report)
        entries = (one.entry for own in targets.values() for one in own)
        for paths in keyword_tree.lacking(self.library, entries):
            with self._editing() as edit:
                keyword_tree.make(edit, paths)

    def _apply_batch(self, planner: Planner, batch: Targets) -> Plan:
        """Planned before the lock is taken, and again only if someone has written meanwhile."""
        self.library.refresh_from_db(fields=["revision", "keywords_revision"])
        revision, plan = self.library.revision, planner.plan(vocabulary_of(self.library), batch)
        if not (plan.records or plan.values):
            return plan
        with self._editing() as edit:
            if edit.revision != revision + 1:
                plan = planner.plan(edit.vocabulary, batch)
            assign(edit, plan.values, by_person=True)
            statements.write(edit, plan.statements, plan.said)
            file_faces.apply(edit, plan.faces)
            albums.set_members(edit, plan.members)
            rows = [(pk, self.catalogue.pk, json.dumps(it)) for pk, it in plan.records.items()]
            upsert(ImportedPhoto, ("photo", "catalogue", "record"), rows, ("photo", "catalogue"))
        return plan

    def _tidy_albums(self, own_albums: albums.Albums, targets: Targets) -> None:
        for key, slots in own_albums.arrangements(targets).items():
            with self._editing():
                own_albums.arrange(key, slots)
        for row in own_albums.dropped():
            with self._editing():
                self.report.count(Counter({"albums deleted": albums.drop(row)}))
