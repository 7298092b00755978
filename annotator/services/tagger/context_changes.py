"""Which keywords have to be examined again for what they follow, after a library has changed."""

import hashlib
from collections.abc import Iterator
from typing import Any

import numpy as np
from django.db.models import Count, F, Max, Q, QuerySet

from annotator.arrays import Rows
from annotator.learning.context.circumstances import Circumstances, count_in
from annotator.learning.context.scopes import Clue, Span
from annotator.models import Features, Library, Statement
from annotator.models.context import ContextCheck, KeywordContext
from annotator.queries.bulk import chunks, integers
from annotator.queries.catalogue.circumstances import circumstances_of
from annotator.queries.catalogue.indexes import LOOK, MEANING
from annotator.queries.catalogue.vocabulary import vocabulary_of
from annotator.queries.keywords.context import Followed
from annotator.queries.tagger import encoder

# Any photo shifts the odds of every keyword a little. All are examined once this share has changed.
DRIFT = 0.01


def statements(library: Library) -> QuerySet[Statement]:
    return Statement.objects.filter(keyword__library=library)


def followers(library: Library) -> QuerySet[KeywordContext]:
    return KeywordContext.objects.filter(library=library, statements__gt=0)


def newly_said(library: Library, check: ContextCheck, by_people: bool) -> set[int]:
    """The keywords whose statements have changed."""
    since = Q(photo__revision__gt=check.revision, revision__gt=check.revision)
    said = Statement.objects.filter(since, photo__library=library)
    if by_people:
        said = said.filter(origin=Statement.Origin.PERSON)
    counted = followers(library).annotate(now=Count("keyword__statements"))
    erased = counted.exclude(statements=F("now")).values_list("keyword", flat=True)
    return {*said.values_list("keyword", flat=True).distinct(), *erased}


def due(library: Library, check: ContextCheck) -> tuple[set[int] | None, dict[str, Any]]:
    """The keywords, or None for all, and what to note in the check once they are examined."""
    if not statements(library).exists():
        return newly_said(library, check, by_people=False), {}
    newest = max(vocabulary_of(library).words, default=0)
    reached: dict[str, Any] = {"digest": _photos_digest(library), "newest_keyword": newest}
    reached["names_digest"] = _names_digest(library, newest)
    has_new_photos = reached["digest"] != check.digest
    if check.names_digest != _names_digest(library, check.newest_keyword) or (
        has_new_photos and _has_drifted(library, check)
    ):
        return None, reached | {"all_examined": library.revision}
    keywords = newly_said(library, check, by_people=False)
    if has_new_photos:
        changed = [rows.values_list("slot") for rows in _changed(library, check.revision)]
        keywords.update(_around(library, np.unique(np.vstack([integers(it, 1) for it in changed]))))
    return keywords, reached


def _photos_digest(library: Library) -> str:
    described = [
        _features(library, kind).aggregate(last=Max("revision")) for kind in (LOOK, MEANING)
    ]
    return _digest(circumstances_of(library).digest, described)


def _names_digest(library: Library, newest: int) -> str:
    """A later keyword changes nothing for these."""
    words = sorted(vocabulary_of(library).live.items())
    names = [(pk, word.name, word.parent_id) for pk, word in words if pk <= newest]
    return _digest(names, encoder.is_ready())


def _digest(*state: object) -> str:
    return hashlib.sha256(repr(state).encode()).hexdigest()


def _features(library: Library, kind: str) -> QuerySet[Features]:
    return Features.objects.filter(library=library, kind=kind)


def _changed(library: Library, revision: int) -> list[QuerySet[Any]]:
    tables = (library.photos.all(), _features(library, LOOK), _features(library, MEANING))
    return [rows.filter(revision__gt=revision) for rows in tables]


def _has_drifted(library: Library, check: ContextCheck) -> bool:
    most = int(DRIFT * library.slots_used)
    return any(rows[most:].exists() for rows in _changed(library, check.all_examined))


def _around(library: Library, slots: Rows) -> Iterator[int]:
    """The keywords that are said of these photos, or whose spans held them or do now."""
    for some in chunks(slots.tolist()):
        said = Statement.objects.filter(photo__in=library.photos.filter(slot__in=some))
        yield from said.values_list("keyword", flat=True)
    photos = circumstances_of(library)
    slots = slots[slots < len(photos.live)]
    for row in followers(library).iterator(100):
        followed = Followed(row)
        if followed.has_any(slots) or any(_reaches(span, photos, slots) for span in followed.spans):
            yield row.keyword_id


def _reaches(span: Span, photos: Circumstances, slots: Rows) -> bool:
    if span.clue == Clue.TIME:
        # The days next to a span get weak suggestions.
        return count_in(photos.days.of(slots), span.first - 1, span.last + 1) > 0
    # A new place or folder renumbers the others.
    tree = photos.places if span.clue == Clue.PLACE else photos.folders
    return count_in(tree.of(slots), *tree.interval(span.levels)) > 0
