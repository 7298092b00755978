"""A library's statements as a training set. Predictions never enter here."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from annotator.errors import Refused
from annotator.learning.base import GIVEN, REJECTED, Examples
from annotator.models import Library, Photo, Statement
from annotator.progress import Progress
from annotator.queries.bulk import integers
from annotator.queries.catalogue.vocabulary import Vocabulary, vocabulary_of
from annotator.queries.work import pending
from annotator.services.tagger import features
from annotator.services.tagger.teaching import BACKGROUND, name_embeddings

Verdict = Statement.Verdict
MAX_PHOTOS, MAX_WORDS = 100_000, 2000
# More photos than this still to analyse are left to the next training.
MAX_UNANALYSED = 64
NOTHING_TAGGED = "There are no tagged photos yet. Give some photos keywords, then train."


@dataclass(frozen=True)
class TrainingSet:
    examples: Examples
    slots: NDArray[np.int32]
    keyword_ids: list[int]
    statements: int
    # Statements on photos that were left out because they are still being analysed.
    postponed: int


def training_set(library: Library, kinds: Iterable[str], progress: Progress) -> TrainingSet:
    kinds = list(kinds)
    vocabulary = vocabulary_of(library)
    said = Statement.objects.filter(keyword__library=library, photo__state=Photo.State.LIVE)
    said = said.exclude(verdict=Verdict.REMOVED)
    said = said.exclude(
        photo__in=pending.failed(library).filter(kind__in=pending.ANALYSIS).values("photo")
    )
    rows = integers(said.values_list("photo__slot", "keyword", "verdict"), 3)
    rows = rows[np.isin(rows[:, 1], list(vocabulary.live))]

    waiting = integers(pending.waiting(library).values_list("photo__slot"), 1).ravel()
    is_waiting = np.isin(rows[:, 0], waiting)
    late = np.unique(rows[is_waiting, 0])[MAX_UNANALYSED:]
    postponed = np.isin(rows[:, 0], late)
    rows = rows[~postponed]

    wanted = np.unique(rows[:, 0])[-MAX_PHOTOS:]
    if features.uses_encoder(kinds):
        wanted = np.union1d(wanted, _background(library))
    slots, arrays = features.gather(library, wanted.tolist(), kinds, progress)
    rows = rows[np.isin(rows[:, 0], slots)]
    positive = rows[:, 2] != Verdict.REJECTED.value
    used, counts = np.unique(rows[positive, 1], return_counts=True)
    if not len(used):
        raise Refused(NOTHING_TAGGED)
    keyword_ids = sorted(used[np.argsort(-counts, kind="stable")[:MAX_WORDS]].tolist())

    tagged = np.isin(slots, rows[rows[:, 2] == Verdict.GIVEN.value, 0])
    words = [vocabulary.live[pk] for pk in keyword_ids]
    examples = Examples(
        features=arrays,
        labels=_labels(rows, slots, keyword_ids, vocabulary),
        words=[word.name for word in words],
        tagged=tagged,
        texts=name_embeddings(words, progress) if features.uses_encoder(kinds) else None,
        taken=_capture_times(library, slots),
    )
    return TrainingSet(examples, slots, keyword_ids, len(rows), int(postponed.sum()))


def _background(library: Library) -> NDArray[np.int64]:
    """Photos at random, unlabelled, for a keyword's few answers to stand out against."""
    size = library.slots_used
    drawn = np.random.default_rng(0).choice(size, min(size, BACKGROUND), replace=False)
    photos = pending.having_had(
        library.photos.filter(slot__in=drawn.tolist(), state=Photo.State.LIVE)
    )
    return integers(photos.values_list("slot"), 1).ravel()


def _labels(
    rows: NDArray[np.int64],
    slots: NDArray[np.int32],
    keyword_ids: list[int],
    vocabulary: Vocabulary,
) -> NDArray[np.int8]:
    labels = np.zeros((len(slots), len(keyword_ids)), np.int8)
    rows = rows[np.argsort(rows[:, 1], kind="stable")]
    photos, rejected = slots.searchsorted(rows[:, 0]), rows[:, 2] == Verdict.REJECTED.value
    keywords = np.ascontiguousarray(rows[:, 1])
    for column, keyword_id in enumerate(keyword_ids):
        # A photo of a poodle is an example of a dog too.
        for member in vocabulary.family(keyword_id):
            span = slice(*keywords.searchsorted([member, member + 1]))
            labels[photos[span][~rejected[span]], column] = GIVEN
        span = slice(*keywords.searchsorted([keyword_id, keyword_id + 1]))
        labels[photos[span][rejected[span]], column] = REJECTED
    return labels


def _capture_times(library: Library, slots: NDArray[np.int32]) -> NDArray[np.float64]:
    dated = library.photos.filter(taken_is_guess=False, statements__isnull=False)
    rows = integers(dated.values_list("slot", "taken_seconds"), 2)
    rows = rows[np.isin(rows[:, 0], slots)]
    taken = np.full(len(slots), np.nan)
    taken[slots.searchsorted(rows[:, 0])] = rows[:, 1]
    return taken
