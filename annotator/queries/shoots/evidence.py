"""Reads what is known of a part of a shoot. The work does not grow with the library."""

from collections import Counter
from dataclasses import dataclass, field, replace
from itertools import islice

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from annotator.arrays import Floats, Mask, Slots
from annotator.learning.bursts import embedding_groups
from annotator.learning.combined.rivals import share_alone
from annotator.learning.shoots.likeness import look_points
from annotator.learning.shoots.planning import Evidence
from annotator.models import Statement
from annotator.queries.bulk import integers
from annotator.queries.catalogue.catalogue import Catalogue
from annotator.queries.catalogue.indexes import LOOK, MEANING
from annotator.queries.catalogue.vocabulary import Word
from annotator.queries.shoots.progress import Progress
from annotator.queries.tagger import features

Verdict = Statement.Verdict
# The keywords that are weighed at one time, and the examples of each from outside the shoot.
MOST_KEYWORDS, EXAMPLES = 40, 5
# A subject is the only keyword, headings apart, on this share of the photos that were given it.
ALONE = 0.6


@dataclass(frozen=True)
class Known:
    # The part's photos that have no keyword but headings.
    left: Slots
    headings: list[Word]
    # By keyword id, starter words and people too: the part's suggestions that nobody has answered.
    suggested: Counter[int]
    # None until a photo of the part has been analysed.
    evidence: Evidence | None = None
    # The keywords of its columns, and the slots of its rows.
    words: list[Word] = field(default_factory=list)
    slots: Slots = field(default_factory=lambda: np.empty(0, np.intp))
    # Whether the photos are compared by their look, for want of embeddings.
    by_look: bool = False


def known_of(catalogue: Catalogue, part: Slots, progress: Progress, wanted: Word | None) -> Known:
    """`part` ascends. `wanted` is among the keywords, however unlikely it is."""
    said = _statements(catalogue, part)
    suggested = _suggestion_counts(catalogue, part, said)
    words = _candidates(catalogue, _positive(said), suggested, progress, wanted)
    examples = np.setdiff1d(_examples(catalogue, words), part)
    said = np.concatenate([said, _statements(catalogue, examples)])
    headings = _headings(_positive(said), part, progress)
    specific = _positive(said[~np.isin(said[:, 1], headings)])
    known = Known(
        left=np.setdiff1d(part, specific[:, 0]),
        headings=[catalogue.vocabulary.live[pk] for pk in headings],
        suggested=suggested,
    )
    slots = np.concatenate([part, examples])
    for kind in (MEANING, LOOK):
        stored, analysed = features.stored(catalogue.library, kind, slots.tolist())
        if analysed[: len(part)].any():
            break
    else:
        return known

    slots, stored = slots[analysed], stored[analysed]
    points = stored.astype(np.float32) if kind == MEANING else look_points(stored)
    given, declined = _answers(catalogue, said, slots, words, progress)
    set_aside = np.isin(catalogue.columns["id"][slots], list(progress.set_aside))
    confidences = [_confidences(catalogue, word.id, slots) for word in words]
    evidence = Evidence(
        points=points,
        bursts=embedding_groups(points, None) if kind == MEANING else np.arange(len(slots)),
        inside=np.isin(slots, part),
        ungrouped=np.isin(slots, known.left) & ~set_aside,
        given=given,
        declined=declined,
        confidences=np.array(confidences, np.float32).reshape(len(words), len(slots)).T,
        subjects=_subjects(catalogue, specific, words),
        finished=np.array([word.id in progress.finished for word in words], bool),
    )
    return replace(known, evidence=evidence, words=words, slots=slots, by_look=kind == LOOK)


def _statements(catalogue: Catalogue, slots: Slots) -> NDArray[np.int64]:
    """Rows of slot, keyword id and verdict."""
    rows = Statement.objects.filter(photo__in=catalogue.columns["id"][slots].tolist())
    said = integers(rows.values_list("photo__slot", "keyword", "verdict"), 3)
    return said.compress([pk in catalogue.vocabulary.live for pk in said[:, 1].tolist()], axis=0)


def _positive(said: NDArray[np.int64]) -> NDArray[np.int64]:
    return said[np.isin(said[:, 2], Statement.POSITIVE)]


def _confidences(catalogue: Catalogue, keyword_id: int, slots: Slots) -> Floats:
    predicted = catalogue.predicted_slots.get(keyword_id, slots[:0])
    if not len(predicted):
        return np.zeros(len(slots), np.float32)
    places = predicted.searchsorted(slots.astype(predicted.dtype)).clip(max=len(predicted) - 1)
    found = catalogue.predicted[keyword_id]["confidence"][places].astype(np.float32)
    return np.asarray(found * (predicted[places] == slots))


def _suggestion_counts(catalogue: Catalogue, part: Slots, said: NDArray[np.int64]) -> Counter[int]:
    counts = Counter[int]()
    if not len(part):
        return counts
    ends, in_part = np.array([part[0], part[-1] + 1], np.int32), catalogue.mask(part)
    answered = set(said[:, 1].tolist())
    for keyword_id, slots in catalogue.predicted_slots.items():
        start, end = slots.searchsorted(ends).tolist()
        if start < end and keyword_id in catalogue.vocabulary.live:
            between = slots[start:end]
            counts[keyword_id] = int(np.count_nonzero(in_part.take(between)))
            if keyword_id in answered:
                spoken = said[said[:, 1] == keyword_id, 0]
                counts[keyword_id] -= int((_confidences(catalogue, keyword_id, spoken) > 0).sum())
    return +counts


def _candidates(
    catalogue: Catalogue,
    given: NDArray[np.int64],
    suggested: Counter[int],
    progress: Progress,
    wanted: Word | None,
) -> list[Word]:
    """The owner's keywords: most suggested, then most given here, then the newest in use.

    The last let a shoot be keyworded before the tagger has seen it. People have their own pages.
    """
    here = Counter(given[:, 1].tolist())
    pending = [pk for pk, _ in suggested.most_common() if pk not in progress.finished]
    first = [*([wanted.id] if wanted else []), *progress.latest]
    ids = [*first, *pending, *(pk for pk, _ in here.most_common())]
    keys = catalogue.said.keys
    end = len(keys)
    for _ in range(MOST_KEYWORDS):
        if end:
            ids.append(int(keys[end - 1]))
            end = catalogue.said.span(ids[-1]).start
    words = filter(None, map(catalogue.vocabulary.live.get, dict.fromkeys(ids)))
    own = (
        word
        for word in words
        if word == wanted or not (word.is_starter or word.id in catalogue.overlay.people)
    )
    return sorted(islice(own, MOST_KEYWORDS), key=lambda word: word.id)


def _examples(catalogue: Catalogue, words: list[Word]) -> Slots:
    """Spread over each keyword's photos, so that they are not all of one burst."""
    chosen = [np.empty(0, np.int32)]
    for word in words:
        given = catalogue.given(word.id)
        given = np.sort(given[catalogue.live[given]])
        chosen.append(given[:: max(len(given) // EXAMPLES, 1)][:EXAMPLES])
    return np.concatenate(chosen)


def _answers(
    catalogue: Catalogue,
    said: NDArray[np.int64],
    slots: Slots,
    words: list[Word],
    progress: Progress,
) -> tuple[Mask, Mask]:
    """Given and declined, as (slots, words). A photo has the parents of its keywords."""
    rows = {slot: row for row, slot in enumerate(slots.tolist())}
    columns = {word.id: column for column, word in enumerate(words)}
    given, declined = np.zeros((2, len(slots), len(words)), bool)
    for slot, keyword_id, verdict in said[np.isin(said[:, 0], slots)].tolist():
        if verdict in Statement.POSITIVE:
            for word in catalogue.vocabulary.lineage(keyword_id):
                if word.id in columns:
                    given[rows[slot], columns[word.id]] = True
        elif keyword_id in columns:
            declined[rows[slot], columns[keyword_id]] = True
    for keyword_id in progress.latest & columns.keys():
        passed = np.isin(catalogue.columns["id"][slots], list(progress.passed))
        declined[:, columns[keyword_id]] |= passed
    return given, declined & ~given


def _headings(positive: NDArray[np.int64], part: Slots, progress: Progress) -> list[int]:
    """Keywords such as "Kenya" or "butterfly", which leave a shoot's photos still to be named.

    All the photos came with it, or most have it and it is given beside various others.
    """
    ids, counts = np.unique(positive[np.isin(positive[:, 0], part), 1], return_counts=True)
    headings = []
    for keyword_id, count in np.column_stack([ids, counts])[counts > len(part) / 2].tolist():
        having = np.isin(positive[:, 0], positive[positive[:, 1] == keyword_id, 0])
        _, shared = np.unique(positive[having, 1], return_counts=True)
        is_varied = np.count_nonzero(shared < count / 2) > 1
        came_with_it = count == len(part) and keyword_id not in progress.finished | progress.latest
        if is_varied or came_with_it:
            headings.append(keyword_id)
    return headings


def _subjects(catalogue: Catalogue, positive: NDArray[np.int64], words: list[Word]) -> Mask:
    """Which keywords people give alone.

    A confirmation says nothing of a photo's other keywords, so it counts only for a keyword that
    was never given outright.
    """
    outright = positive[:, 2] == Verdict.GIVEN
    counted = positive[outright | ~np.isin(positive[:, 1], positive[outright, 1])]
    if not len(counted):
        return np.zeros(len(words), bool)
    ids, keywords = np.unique(counted[:, 1], return_inverse=True)
    slots, photos = np.unique(counted[:, 0], return_inverse=True)
    given = sparse.csr_array((np.ones(len(counted), np.float32), (keywords, photos)))
    alone = set(ids[share_alone(given, np.ones(len(slots), bool)) >= ALONE].tolist())
    parents = {above.id for word in words for above in catalogue.vocabulary.lineage(word.id)[:-1]}
    alone -= parents | catalogue.overlay.contexts.keys()
    return np.array([word.id in alone for word in words], bool)
