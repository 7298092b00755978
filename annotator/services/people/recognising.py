"""Brings groups and suggestions up to date, at a cost in proportion to what has changed."""

import hashlib
import logging
import time
from collections import defaultdict
from dataclasses import replace

import numpy as np

from annotator.arrays import Floats, Mask, Rows
from annotator.learning.people import matching
from annotator.learning.people.grouping import Faces, extend_groups
from annotator.models import Face, Library, Person, Recognition, Statement, Worker
from annotator.models.predictions import ENTRY
from annotator.progress import Progress, no_progress
from annotator.queries.bulk import chunks
from annotator.queries.people.face_models import recognition_due
from annotator.queries.people.face_table import NONE
from annotator.queries.people.roster import Numbers, Roster, roster_of, rows_by
from annotator.queries.per_library import PerLibrary
from annotator.services.editing import Edit, editing
from annotator.services.upserts import update_rows, upsert
from annotator.services.work.claims import claim, is_passing

log = logging.getLogger(__name__)
NO_ROWS = np.empty(0, np.intp)
MOST_DENIED = 200
LONGEST_REST = 3
_rest = {"until": 0.0}


def take_due(worker: Worker, libraries: list[Library], progress: Progress, sparing: bool) -> bool:
    """A step. While other work waits it is `sparing`, and leaves that most of the worker's time."""
    if sparing and time.monotonic() < _rest["until"]:
        return False
    due = recognition_due().filter(library__in=libraries)
    for state in claim(due.order_by("revision"), worker, 1):
        started = time.monotonic()
        this, library = Recognition.objects.filter(pk=state.pk), state.library
        try:
            recognise(library, progress)
        except Exception as error:
            if is_passing(error):
                raise
            # Trying again at once would hold up all other work.
            log.exception("Recognising people in %s failed", library)
            this.update(revision=library.revision)
        this.update(worker=None)
        _rest["until"] = time.monotonic() + min(3 * (time.monotonic() - started), LONGEST_REST)
        return True
    return False


def recognise(library: Library, progress: Progress = no_progress) -> None:
    state, _ = Recognition.objects.get_or_create(library=library)
    seen, roster = library.revision, roster_of(library)
    if _name_confirmed(library, roster):
        return
    table, known = roster.faces, dict(library.people.values_list("keyword", "digest"))
    digests = {pk: _digest(roster, pk) for pk in roster.examples}
    changed = {pk for pk in {*digests, *known} if digests.get(pk, "") != known.get(pk, "")}
    touched = table["revision"] > state.revision
    if not (changed or touched.any()):
        Recognition.objects.filter(pk=state.pk).update(revision=seen)
        return

    vectors = table["vectors"].astype(np.float32)
    faces = Faces(vectors, table["slot"], table["clear"], table["group"], table["placed"])
    new = np.flatnonzero(touched & (table["group"] == NONE))
    new = new[vectors[new].any(axis=1)]
    if len(new):
        faces = replace(faces, groups=extend_groups(faces, new, state.groups_used, progress))
    people = {pk: _person(roster, faces, pk, digests[pk]) for pk in digests}
    rows = _affected(roster, faces, touched, changed, people)
    suggested, confidence = table["suggested"].copy(), table["confidence"].copy()
    suggested[rows], confidence[rows] = NONE, 0
    rows = rows[(roster.named[rows] == NONE) & ~table["ignored"][rows]]
    suggested[rows], confidence[rows] = matching.suggest(faces, rows, people)

    with editing(library, wake=False) as edit:
        state.refresh_from_db()
        if state.edited > seen:
            return
        differs = _store_faces(edit, roster, faces.groups, suggested, confidence)
        changed |= {*table["suggested"][differs].tolist(), *suggested[differs].tolist()} & {
            *digests
        }
        _store_people(
            edit, roster, {pk: digests.get(pk, "") for pk in changed}, suggested, confidence
        )
        state.groups_used = max(state.groups_used, int(faces.groups.max(initial=-1)) + 1)
        # If nothing else was written meanwhile, its own write need not be looked at again.
        state.revision = edit.revision if edit.revision == seen + 1 else seen
        state.save(update_fields=["revision", "groups_used"])


def _name_confirmed(library: Library, roster: Roster) -> bool:
    """Accepting a suggested keyword accepts the face that it was shown with."""
    confirmed = {}
    for pk, rows in rows_by(roster.suggested):
        slots = roster.catalogue.with_verdict(pk, Statement.Verdict.CONFIRMED)
        if len(slots) and len(rows := rows[np.isin(roster.faces["slot"][rows], slots)]):
            confirmed[pk] = roster.faces["id"][rows].tolist()
    if confirmed:
        with editing(library, wake=False) as edit:
            for pk, face_ids in confirmed.items():
                for chunk in chunks(face_ids):
                    unchanged = Face.objects.filter(
                        pk__in=chunk, revision__lte=roster.faces.revision
                    )
                    unchanged.update(person=pk, from_file=False, revision=edit.revision)
    return bool(confirmed)


def _digest(roster: Roster, keyword_id: int) -> str:
    faces, said = roster.faces, roster.catalogue.said
    rows, span = roster.examples[keyword_id], said.span(keyword_id)
    parts = (
        faces["id"][rows],
        faces["vectors"][rows, 0],
        faces["id"][np.sort(roster.denied.get(keyword_id, NO_ROWS))],
        np.sort(said.slots[span].astype(np.int64) << 3 | said.values[span]),
    )
    return hashlib.blake2b(b"|".join(part.tobytes() for part in parts), digest_size=16).hexdigest()


# By keyword: the digest, and the examples and counter-examples that were chosen for it.
_chosen = PerLibrary[dict[int, tuple[str, Floats, Floats]]]()


def _person(roster: Roster, faces: Faces, keyword_id: int, digest: str) -> matching.Person:
    catalogue, rows = roster.catalogue, roster.examples[keyword_id]
    denied = roster.denied.get(keyword_id, NO_ROWS)
    chosen = _chosen.get(catalogue.library) or _chosen.put(catalogue.library, {})
    if chosen.get(keyword_id, ("",))[0] != digest:
        # An unclear face resembles other unclear faces, whoever they are.
        usable = rows[faces.clear[rows]] if faces.clear[rows].any() else rows
        rejected = catalogue.with_verdict(keyword_id, Statement.Verdict.REJECTED)
        others = np.union1d(denied, np.flatnonzero(np.isin(faces.pictures, rejected)))
        examples = matching.spread_out(faces.vectors[usable])
        chosen[keyword_id] = digest, examples, faces.vectors[others[-MOST_DENIED:]]
    # A group in which another face was said not to be them vouches for nobody.
    groups = np.setdiff1d(faces.groups[rows], faces.groups[denied])
    tagged = catalogue.given(keyword_id).astype(np.int64)
    return matching.Person(
        *chosen[keyword_id][1:], groups, tagged, roster.closed(keyword_id), denied
    )


def _affected(
    roster: Roster,
    faces: Faces,
    touched: Mask,
    changed: set[int],
    people: dict[int, matching.Person],
) -> Rows:
    """All faces of the photos in which a suggestion may come or go."""
    table = roster.faces
    affected = (
        touched | (faces.groups != table["group"]) | np.isin(table["suggested"], list(changed))
    )
    regrouped = faces.groups[affected & (roster.named != NONE)]
    affected |= np.isin(faces.groups, regrouped[regrouped != NONE])
    for keyword_id in changed & people.keys():
        if affected.all():
            break
        affected |= matching.closest(faces.vectors, people[keyword_id].examples) >= matching.LOWEST
    return np.flatnonzero(np.isin(faces.pictures, faces.pictures[affected]))


def _store_faces(
    edit: Edit, roster: Roster, groups: Numbers, suggested: Numbers, confidence: Floats
) -> Mask:
    """Returns the faces whose suggestion has changed."""
    table = roster.faces
    differs = (suggested != table["suggested"]) | (abs(confidence - table["confidence"]) > 0.02)
    rows = np.flatnonzero(differs | (groups != table["group"]))
    values = zip(
        *(a[rows].tolist() for a in (table["id"], groups, suggested, confidence)), strict=True
    )
    words = edit.vocabulary.words
    update_rows(
        Face,
        ("group", "suggested", "confidence"),
        [
            (pk, None if group == NONE else group, person if person in words else None, sure)
            for pk, group, person, sure in values
        ],
        revision=edit.revision,
    )
    return np.asarray(differs)


def _store_people(
    edit: Edit, roster: Roster, digests: dict[int, str], suggested: Numbers, confidence: Floats
) -> None:
    slots, found = roster.faces["slot"], defaultdict(lambda: NO_ROWS, rows_by(suggested))
    people = []
    for keyword_id in digests.keys() & edit.vocabulary.words.keys():
        rows = found[keyword_id][np.argsort(slots[found[keyword_id]])]
        entries = np.ones(len(rows), ENTRY)
        entries["slot"], entries["confidence"] = slots[rows], confidence[rows]
        people.append((keyword_id, digests[keyword_id], entries.tobytes()))
    fields = ("keyword", "digest", "entries")
    upsert(Person, fields, people, ["keyword"], library=edit.library.pk, revision=edit.revision)
