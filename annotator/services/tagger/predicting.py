"""Predicts keywords for photos, and stores the predictions.

The active version speaks for the keywords that it learned, and the starter vocabulary for its
other words. A keyword's lesson then corrects either.
"""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np
from django.db.models import Max, QuerySet
from numpy.typing import NDArray

from annotator.arrays import FeatureArrays, Floats, Mask, Slots, batches
from annotator.learning.zero_shot.starter import starter_words
from annotator.models import Lesson, Library, Prediction
from annotator.models.predictions import ENTRY, LEAST_STORED, SLOTS_PER_BLOCK
from annotator.queries.catalogue.catalogue import Entries
from annotator.queries.catalogue.context import NOTHING
from annotator.queries.catalogue.vocabulary import Vocabulary
from annotator.queries.per_library import PerLibrary
from annotator.queries.tagger import encoder
from annotator.queries.tagger.scenes import Scenes, scenes_of
from annotator.queries.tagger.versions import readable_version
from annotator.services.editing import Edit
from annotator.services.tagger import starter as starter_keywords
from annotator.services.tagger.due import LEAST_CHANGES
from annotator.services.tagger.features import uses_encoder
from annotator.services.upserts import upsert

if TYPE_CHECKING:
    from annotator.learning.combined import lessons

# A keyword's shown entries, and its weaker ones.
Sides = tuple[Entries, Entries]
# A suggestion stays shown while a lesson leaves it this share of the model's confidence.
KEPT_SHARE = 0.8


@dataclass(frozen=True)
class Guesses:
    slots: NDArray[np.int32]
    embeddings: Floats | None
    # By keyword id, and by starter word.
    learned: dict[int, Entries]
    starter: dict[str, Entries]
    # Whether the active version could not be read, and so had no say.
    is_damaged: bool


class Tagger:
    """What tags a library's photos just now."""

    def __init__(self, library: Library, with_encoder: bool) -> None:
        self._library = library
        self._settings = (library.active_version_id, library.use_starter_words)
        trained = readable_version(library.active_version_id)
        self.is_damaged = bool(library.active_version_id and not trained)
        usable = trained and (with_encoder or not uses_encoder(trained.annotator.needs))
        self.trained = trained if usable else None
        self.with_starter = with_encoder and library.use_starter_words and encoder.is_ready()
        self.kinds = {*(self.trained.annotator.needs if self.trained else ())}
        if with_encoder:
            self.kinds.add("embedding")

    def is_current(self, library: Library) -> bool:
        return self._settings == (library.active_version_id, library.use_starter_words)

    def guess(self, slots: NDArray[np.int32], features: FeatureArrays) -> Guesses:
        embeddings = features["embedding"].astype(np.float32) if "embedding" in features else None
        learned, starter = {}, {}
        scenes = scenes_of(self._library, slots[:0] if embeddings is None else slots)
        if self.trained and len(slots):
            columns = _columns(slots, *_by_best_scene(self._learned, slots, features, scenes))
            learned = dict(zip(self.trained.keyword_ids, columns, strict=True))
        if self.with_starter and embeddings is not None and len(slots):
            columns = _columns(slots, *_by_best_scene(_starter, slots, features, scenes))
            starter = dict(zip(starter_words(), columns, strict=True))
        return Guesses(slots, embeddings, learned, starter, self.is_damaged)

    def _learned(self, slots: Slots, features: FeatureArrays) -> tuple[Floats, Mask]:
        assert self.trained
        scores = self.trained.score(slots, features)
        return self.trained.annotator.confidence(scores), self.trained.annotator.choose(scores)


def _starter(slots: Slots, features: FeatureArrays) -> tuple[Floats, Mask]:
    return encoder.starter().predict(features["embedding"].astype(np.float32))


def _by_best_scene(
    predict: Callable[[Slots, FeatureArrays], tuple[Floats, Mask]],
    slots: Slots,
    features: FeatureArrays,
    scenes: Scenes,
) -> tuple[Floats, Mask]:
    """A video gets each keyword that it or any of its scenes does."""
    confidence, chosen = predict(slots, features)
    order = np.argsort(slots)
    owners = order[slots[order].searchsorted(scenes.slots)]
    for some in batches(len(owners)):
        seen = {kind: array[owners[some]] for kind, array in features.items()}
        seen["embedding"] = scenes.embeddings[some].astype(seen["embedding"].dtype)
        # As no example of the model's, whose held-out scores would be given instead.
        scene_confidence, scene_chosen = predict(np.full(len(owners[some]), -1), seen)
        np.maximum.at(confidence, owners[some], scene_confidence)
        np.logical_or.at(chosen, owners[some], scene_chosen)
    return confidence, chosen


def _columns(slots: NDArray[np.int32], confidence: Floats, chosen: Mask) -> list[Entries]:
    """For each word, the photos worth storing."""
    chosen = chosen & (confidence > 0)
    words, rows = np.nonzero(((confidence >= LEAST_STORED) | chosen).T)
    entries = np.empty(len(rows), ENTRY)
    entries["slot"], entries["chosen"] = slots[rows], chosen[rows, words]
    entries["base"] = entries["confidence"] = confidence[rows, words]
    edges = words.searchsorted(np.arange(confidence.shape[1] + 1)).tolist()
    return [entries[start:end] for start, end in pairwise(edges)]


def entries_at(slots: NDArray[Any], known: Entries) -> Entries:
    """An entry for each slot: the known one, or else an empty one."""
    entries = np.zeros(len(slots), ENTRY)
    entries["slot"] = slots
    _, here, there = np.intersect1d(slots, known["slot"], return_indices=True)
    entries[here] = known[there]
    return entries


def corrected(
    lesson: "lessons.Lesson", slots: NDArray[Any], embeddings: Floats, base: Entries
) -> Sides:
    """The shown and the weaker entries of these photos."""
    entries = entries_at(slots, base)
    entries["confidence"] = lesson.confidence(embeddings, entries["base"])
    # A model may show weaker suggestions than a lesson does; those stay unless they fell.
    kept = entries["chosen"] & (entries["confidence"] >= KEPT_SHARE * entries["base"])
    shown = lesson.choose(entries["confidence"]) | kept
    worth_keeping = (entries["confidence"] >= LEAST_STORED) | (entries["base"] > 0)
    return entries[shown], entries[~shown & worth_keeping]


def uncorrected(entries: Entries) -> Sides:
    return entries[entries["chosen"]], entries[~entries["chosen"]]


def by_keyword(library: Library, vocabulary: Vocabulary, guesses: Guesses) -> dict[int, Sides]:
    """The guesses as the library's keywords, each corrected by its lesson."""
    bases = starter_keywords.by_keyword(vocabulary, guesses.starter)
    bases |= {pk: entries for pk, entries in guesses.learned.items() if pk in vocabulary.live}
    fresh = {pk: uncorrected(entries) for pk, entries in bases.items() if len(entries)}
    if guesses.embeddings is not None:
        for pk, lesson in _lessons_of(library):
            if pk in vocabulary.live:
                base = bases.get(pk, NOTHING)
                fresh[pk] = corrected(lesson, guesses.slots, guesses.embeddings, base)
    return fresh


_lessons = PerLibrary[dict[bytes, "lessons.Lesson"]]()


def _lessons_of(library: Library) -> list[tuple[int, "lessons.Lesson"]]:
    """With their keywords' ids."""
    rows = Lesson.objects.filter(keyword__library=library).values_list("keyword", "data")
    stored, known = {pk: bytes(data) for pk, data in rows}, _lessons.get(library) or {}
    read = {data: known.get(data) or _lesson(data) for data in stored.values()}
    _lessons.put(library, read)
    return [(pk, read[data]) for pk, data in stored.items()]


def _lesson(data: bytes) -> "lessons.Lesson":
    # Lessons bring in SciPy, which a library that has none need not wait for.
    from annotator.learning.combined import lessons

    return lessons.Lesson.from_bytes(data)


def store(edit: Edit, guesses: Guesses) -> None:
    """Replace all predictions for the guessed photos."""
    if not len(guesses.slots):
        return
    if guesses.is_damaged:
        # All that it had learned is unlearned, which brings on the retraining that replaces it.
        learned = edit.library.versions.aggregate(most=Max("statement_count"))["most"]
        edit.library.unlearned = max(edit.library.unlearned, learned, LEAST_CHANGES)
    if guesses.starter:
        starter_keywords.add_keywords(edit)
    fresh = by_keyword(edit.library, edit.vocabulary, guesses)
    blocks = np.unique(guesses.slots // SLOTS_PER_BLOCK).tolist()
    replaced = np.zeros((blocks[-1] + 1) * SLOTS_PER_BLOCK, bool)
    replaced[guesses.slots] = True
    write(edit, Prediction.objects.filter(library=edit.library, block__in=blocks), fresh, replaced)


def write(
    edit: Edit, rows: QuerySet[Prediction], fresh: dict[int, Sides], replaced: Mask | None
) -> None:
    """Put `fresh` (shown, weaker) entries in place of those in `rows` whose slots are replaced."""
    found = rows.values_list("keyword", "block", "shown", "weaker")
    old = {(pk, block): (bytes(shown), bytes(weaker)) for pk, block, shown, weaker in found}
    parts: dict[tuple[int, int], tuple[list[bytes], list[bytes]]] = defaultdict(lambda: ([], []))
    for key, pair in old.items():
        for side, data in zip(parts[key], pair, strict=True):
            if data and replaced is not None:
                entries = np.frombuffer(data, ENTRY)
                outdated = replaced[entries["slot"]]
                side.append(entries[~outdated].tobytes() if outdated.any() else data)
    for pk, sides in fresh.items():
        for which, entries in enumerate(sides):
            blocks = entries["slot"] // SLOTS_PER_BLOCK
            for block in set(blocks.tolist()):
                parts[pk, block][which].append(entries[blocks == block].tobytes())

    changed = []
    for (pk, block), (shown, weaker) in parts.items():
        pair = (_by_slot(shown), _by_slot(weaker))
        if pair != old.get((pk, block)):
            changed.append((pk, block, *pair))
    upsert(
        Prediction,
        ("keyword", "block", "shown", "weaker"),
        changed,
        unique=("keyword", "block"),
        library=edit.library.pk,
        version=edit.library.active_version_id,
        revision=edit.revision,
    )


def _by_slot(parts: list[bytes]) -> bytes:
    entries = np.frombuffer(b"".join(parts), ENTRY)
    return entries.take(entries["slot"].argsort(kind="stable")).tobytes()
