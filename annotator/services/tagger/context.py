"""Finds the keywords that follow time, place or folder, and stores their suggestions.

Only statements are read. What is stored here never becomes an example for anything.
"""

import logging
from collections.abc import Collection, Iterator
from dataclasses import asdict
from functools import cache
from typing import Any

import numpy as np
from django.db.models import F, QuerySet
from numpy.typing import NDArray

from annotator.arrays import Mask
from annotator.learning.context import following
from annotator.learning.context.circumstances import Circumstances
from annotator.learning.context.following import Answers, Following, Source
from annotator.models import Library, Statement, Worker
from annotator.models.context import ContextCheck, KeywordContext
from annotator.models.predictions import ENTRY
from annotator.queries.bulk import chunks, integers
from annotator.queries.catalogue.circumstances import circumstances_of
from annotator.queries.catalogue.vocabulary import vocabulary_of
from annotator.queries.tagger import encoder
from annotator.queries.work import pending
from annotator.queries.work.backlog import unread
from annotator.services.editing import editing
from annotator.services.tagger.context_changes import due, followers, newly_said, statements
from annotator.services.tagger.context_looks import looks_of
from annotator.services.work.claims import claim, is_passing

log = logging.getLogger(__name__)
Origin, Verdict = Statement.Origin, Statement.Verdict
SOURCES = {Origin.FILE: Source.FILES, Origin.TABLE: Source.TABLE, Origin.PERSON: Source.PERSON}
Values = dict[str, Any]
NOT_FOLLOWING: Values = {
    "statements": 0,
    "spans": [],
    "alone": False,
    "entries": b"",
    "span_numbers": b"",
}


def follow_people(worker: Worker, libraries: list[Library]) -> bool:
    """A step: the keywords that people have just given, even during an import."""
    tagged = [library for library in libraries if library.last_tagged]
    seen = dict(ContextCheck.objects.values_list("library", "last_tagged")) if tagged else {}
    waiting = (library for library in tagged if library.last_tagged != seen.get(library.pk))
    return any(_check(library, worker, everything=False) for library in waiting)


def follow_library(worker: Worker, libraries: list[Library]) -> bool:
    """A step: whatever else has changed, once the photos have been read and analysed."""
    seen = dict(ContextCheck.objects.values_list("library", "revision"))
    return any(
        _check(library, worker, everything=True)
        for library in libraries
        if library.revision > seen.get(library.pk, 0)
        and not (library.files.filter(unread()).exists() or pending.waiting(library).exists())
    )


def is_up_to_date(library: Library) -> bool:
    checks = ContextCheck.objects.filter(library=library, revision__gte=F("library__revision"))
    return not library.revision or checks.exists()


def _check(library: Library, worker: Worker, everything: bool) -> bool:
    ContextCheck.objects.bulk_create([ContextCheck(library=library)], ignore_conflicts=True)
    mine = ContextCheck.objects.filter(library=library)
    for check in claim(mine, worker, 1):
        library.refresh_from_db()
        reached: Values = {"last_tagged": library.last_tagged}
        try:
            if everything:
                reached["revision"] = library.revision
                keyword_ids, noted = due(library, check)
                reached |= noted
            else:
                keyword_ids = newly_said(library, check, by_people=True)
            if not examine(library, keyword_ids):
                reached = {}
            if reached.get("digest", check.digest) != check.digest and encoder.is_ready():
                encoder.encoder().drop_text_tower()
        except Exception as error:
            if is_passing(error):
                mine.update(worker=None)
                raise
            # Trying again at once would hold up all other work.
            log.exception("Following time, place and folder failed in %s", library)
            reached["names_digest"] = ""
        mine.update(worker=None, **reached)
        return True
    return False


def examine(library: Library, keyword_ids: Collection[int] | None) -> bool:
    """Bring these keywords, or all, up to date. False if another process got to one meanwhile."""
    if keyword_ids is not None and not keyword_ids:
        return True
    as_of = library.revision
    found = dict(_following(library, keyword_ids))
    before = set(followers(library).values_list("keyword", flat=True))
    stopped = before if keyword_ids is None else before.intersection(keyword_ids)
    fresh = dict.fromkeys(stopped, NOT_FOLLOWING) | found
    rows = KeywordContext.objects.filter(library=library)
    changed = {pk: new for pk, new in fresh.items() if not _is_stored(rows.filter(keyword=pk), new)}
    if not changed:
        return True
    with editing(library, wake=False) as edit:
        newer = set(rows.filter(revision__gt=as_of).values_list("keyword", flat=True))
        for pk in changed.keys() & edit.vocabulary.words.keys() - newer:
            values = {**changed[pk], "revision": edit.revision}
            KeywordContext.objects.update_or_create(values, library=library, keyword_id=pk)
    return newer.isdisjoint(changed)


def _is_stored(row: QuerySet[KeywordContext], values: Values) -> bool:
    return bool(row.values(*values).first() == values)


def _following(
    library: Library, keyword_ids: Collection[int] | None
) -> Iterator[tuple[int, Values]]:
    vocabulary = vocabulary_of(library)

    @cache
    def listed() -> Mask:
        said = statements(library).filter(verdict=Verdict.GIVEN, origin__lt=Origin.PERSON)
        slots = integers(said.values_list("photo__slot"), 1)
        return np.isin(np.arange(len(circumstances_of(library).live)), slots)

    for pk, rows in _said(vocabulary.live if keyword_ids is None else keyword_ids):
        if pk not in vocabulary.live:
            continue
        photos = circumstances_of(library)
        slots, verdicts, origins = _on_live_photos(photos, rows).T
        is_given = np.isin(verdicts, Statement.POSITIVE)
        source = SOURCES[Origin(np.bincount(origins[is_given], minlength=4)[1:].argmax() + 1)]
        rejected = slots[verdicts == Verdict.REJECTED.value]
        answers = Answers(vocabulary.levels(pk), slots[is_given], rejected, source, listed)
        if result := following.follow(photos, answers, looks_of(library, vocabulary.live[pk])):
            yield pk, _values(result) | {"statements": len(rows)}


def _said(keyword_ids: Collection[int]) -> Iterator[tuple[int, NDArray[np.int64]]]:
    """Each keyword that has statements, with rows of slot, verdict and origin in order of slot."""
    for some in chunks(keyword_ids, 200):
        said = Statement.objects.filter(keyword__in=some)
        rows = integers(said.values_list("keyword", "photo__slot", "verdict", "origin"), 4)
        rows = rows[np.lexsort((rows[:, 1], rows[:, 0]))]
        keywords, starts = np.unique(rows[:, 0], return_index=True)
        yield from zip(keywords.tolist(), np.split(rows[:, 1:], starts)[1:], strict=True)


def _on_live_photos(photos: Circumstances, rows: NDArray[np.int64]) -> NDArray[np.int64]:
    known = rows[rows[:, 0] < len(photos.live)]
    return np.asarray(known[photos.live[known[:, 0]]])


def _values(result: Following) -> Values:
    entries = np.zeros(len(result.photos), ENTRY)
    entries["slot"], entries["confidence"] = result.photos, result.confidence
    entries["chosen"] = result.confidence >= following.SHOWN
    return {
        # As JSON gives them back.
        "spans": [asdict(span) | {"levels": list(span.levels)} for span in result.spans],
        "alone": result.alone,
        "entries": entries.tobytes(),
        "span_numbers": result.span_of.astype("<i4").tobytes(),
    }
