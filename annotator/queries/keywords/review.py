"""The photos to ask about next for one keyword."""

from bisect import bisect_right
from collections.abc import Collection
from dataclasses import dataclass
from statistics import fmean
from typing import Any

import numpy as np
from numpy.typing import NDArray

from annotator.arrays import Mask, Slots
from annotator.learning.combined import lessons
from annotator.learning.patsi.gaussians import query_vectors
from annotator.models import Lesson, Library, Photo, Statement
from annotator.queries.catalogue.catalogue import Catalogue, catalogue_of
from annotator.queries.catalogue.idle import family_in_use
from annotator.queries.catalogue.indexes import LOOK, MEANING, index_of
from annotator.queries.catalogue.vocabulary import Word
from annotator.queries.keywords.predictions import weaker_entries
from annotator.queries.people.evidence import to_ask
from annotator.queries.people.roster import roster_of
from annotator.queries.search.results import photos_at
from annotator.queries.tagger import encoder, features

BATCH = 24
# Without the encoder, this many photos are compared with the answers by their look.
POOL = 400
# The answers of each kind that the search for further photos starts from.
EXAMPLES = 40
# A page invites accepting it whole from these confidences: its lowest, and its mean.
LIKELY, SURE = 0.5, 0.75


@dataclass(frozen=True)
class Question:
    photo: Photo
    # None for a photo that has no prediction, and is only near those that do.
    confidence: float | None
    # Whether the site shows the keyword as suggested for it.
    shown: bool
    # For a person: the face that is asked about.
    face_id: int | None = None


@dataclass(frozen=True)
class Review:
    word: Word
    questions: list[Question]
    # Over all the photos under review.
    given: int
    rejected: int
    suggested: int

    @property
    def is_doubtful(self) -> bool:
        """Whether accepting the whole page would likely be wrong for many of its photos."""
        confidences = [question.confidence or 0 for question in self.questions]
        return min(confidences, default=0) < LIKELY or fmean(confidences) < SURE


def review(
    library: Library,
    word: Word,
    count: int = BATCH,
    skipped: Collection[int] = (),
    within: Mask | None = None,
) -> Review:
    """The likeliest first. `skipped` are photo ids, and `within` limits it to some slots.

    There are fewer than `count` only when the library has no more photos to ask about, or no more
    faces that are like a person's.
    """
    catalogue = catalogue_of(library)
    family = family_in_use(catalogue, word.id)
    has_it = catalogue.mask(np.concatenate([catalogue.given(member) for member in family]))
    rejected = catalogue.with_verdict(word.id, Statement.Verdict.REJECTED)
    given, rejected = np.flatnonzero(has_it & catalogue.live), rejected[catalogue.live[rejected]]
    scope = _scope(catalogue, within)
    counts = int(np.count_nonzero(scope[given])), int(np.count_nonzero(scope[rejected]))
    unasked = scope & ~catalogue.mask(catalogue.said.slots_of(word.id))
    unasked[given] = False
    shown = catalogue.suggested(word.id)
    suggested = int(np.count_nonzero(unasked[shown["slot"]]))
    unasked[_slots_of(catalogue, skipped)] = False
    if word.id in catalogue.overlay.people:
        questions = _about_faces(catalogue, word, unasked, count)
        return Review(word, questions, *counts, suggested)

    entries = np.concatenate([shown, weaker_entries(catalogue, word.id)])
    entries = entries.compress(unasked[entries["slot"]] & (entries["confidence"] > 0))
    predicted = entries[_least(-entries["confidence"], count)]
    # Without lessons predictions stand still, so half the places go to photos that follow answers.
    places = count if encoder.is_ready() or not len(given) else count // 2
    slots = predicted["slot"][:places]
    if len(slots) < count:
        unasked[slots] = False
        near = _nearest(library, word, given, rejected, unasked, count - len(slots))
        slots = np.concatenate([slots, near])
    if len(slots) < count:
        unasked[slots] = False
        slots = np.concatenate([slots, np.flatnonzero(unasked)[::-1][: count - len(slots)]])

    asked = catalogue.mask(slots)
    confidences = dict(entries.compress(asked[entries["slot"]])[["slot", "confidence"]].tolist())
    on_show = set(shown["slot"][asked[shown["slot"]]].tolist())
    questions = [
        Question(photo, confidences.get(photo.slot), photo.slot in on_show)
        for photo in photos_at(catalogue, slots)
    ]
    return Review(word, questions, *counts, suggested)


def next_keyword(library: Library, after: Word | None, within: Mask | None = None) -> Word | None:
    """The next that has suggestions to answer: the owner's by name, then the starter words."""

    def place(word: Word) -> tuple[bool, str, int]:
        return word.is_starter, word.key, word.id

    catalogue = catalogue_of(library)
    scope, live = _scope(catalogue, within), catalogue.vocabulary.live
    words = sorted(filter(None, map(live.get, catalogue.predicted)), key=place)
    for word in words[bisect_right(words, place(after), key=place) if after else 0 :]:
        slots = catalogue.predicted_slots[word.id]
        if len(slots := slots.compress(scope.take(slots))):
            answered = catalogue.said.slots_of(word.id)
            below = map(catalogue.given, family_in_use(catalogue, word.id))
            if not catalogue.mask(np.concatenate([answered, *below]))[slots].all():
                return word
    return None


def _scope(catalogue: Catalogue, within: Mask | None) -> Mask:
    """The catalogue may know newer photos than `within` does."""
    return catalogue.live if within is None else np.pad(within, (0, catalogue.size - len(within)))


def _about_faces(catalogue: Catalogue, word: Word, unasked: Mask, count: int) -> list[Question]:
    roster = roster_of(catalogue.library)
    # The roster may know newer photos.
    unasked = np.pad(unasked, (0, max(roster.catalogue.size - len(unasked), 0)))
    rows, faces = to_ask(roster, word.id, unasked, count), roster.faces
    by_slot = dict(zip(faces["slot"][rows].tolist(), rows.tolist(), strict=True))
    questions = []
    for photo in photos_at(catalogue, faces["slot"][rows]):
        row = by_slot[photo.slot]
        shown = bool(roster.suggested[row] == word.id)
        confidence = float(faces["confidence"][row]) if shown else None
        questions.append(Question(photo, confidence, shown, int(faces["id"][row])))
    return questions


def _slots_of(catalogue: Catalogue, photo_ids: Collection[int]) -> list[int]:
    photos = Photo.objects.filter(pk__in=photo_ids).values_list("slot", "library")
    return [slot for slot, pk in photos if pk == catalogue.library.pk and slot < catalogue.size]


def _least(values: NDArray[Any], count: int) -> NDArray[np.intp]:
    some = values.argpartition(count)[:count] if len(values) > count else np.arange(len(values))
    return some[values[some].argsort(kind="stable")]


def _nearest(
    library: Library, word: Word, given: Slots, rejected: Slots, allowed: Mask, count: int
) -> Slots:
    """By the lesson, else by the given photos' meaning, else by the name, else by their look."""
    index = index_of(library, MEANING)
    examples = given[index.has(given)][-EXAMPLES:]
    lesson = Lesson.objects.filter(keyword=word.id).values_list("data", flat=True).first()
    if lesson:
        direction = lessons.Lesson.from_bytes(bytes(lesson)).direction
    elif len(examples):
        direction = index.vectors(examples).mean(axis=0)
    elif encoder.is_ready():
        direction = encoder.text_vector(word.name)
    else:
        return _alike_in_look(library, given, rejected, allowed, count)
    return index.search(direction, count, allowed)[0]


def _alike_in_look(
    library: Library, given: Slots, rejected: Slots, allowed: Mask, count: int
) -> Slots:
    """Photos that are nearer to a given one than to any rejected one, by the PATSI distance."""

    def queries(slots: Slots) -> NDArray[np.float32]:
        looks, present = features.stored(library, LOOK, slots[-EXAMPLES:].tolist())
        return query_vectors(looks[present])

    right, wrong = queries(given), queries(rejected)
    if not len(right):
        return np.empty(0, np.intp)
    index = index_of(library, LOOK)
    pool, _ = index.search(right.mean(axis=0), POOL + count, allowed)
    vectors = index.vectors(pool)
    distance = np.maximum(-vectors @ right.T, 0).min(axis=1)
    if len(wrong):
        distance /= np.maximum(-vectors @ wrong.T, 1e-3).min(axis=1)
    return pool[_least(distance, count)]
