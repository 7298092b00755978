"""Improves one keyword's suggestions from the latest answers, without retraining.

The lesson is fitted and applied with the library unlocked. Under the lock it is only checked
against what has changed meanwhile, and stored.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from django.db.models import Count, Max, QuerySet, Sum
from numpy.typing import NDArray

from annotator.index.searching import VectorIndex
from annotator.learning.base import Examples
from annotator.learning.combined import lessons
from annotator.learning.combined.corrections import MOST_ANSWERS
from annotator.models import Keyword, Lesson, Library, Prediction, Statement
from annotator.queries.catalogue.catalogue import Entries
from annotator.queries.catalogue.indexes import MEANING, index_of
from annotator.queries.catalogue.vocabulary import Word, vocabulary_of
from annotator.queries.keywords.predictions import all_entries
from annotator.queries.keywords.starter import speaks_for
from annotator.queries.tagger import encoder, features
from annotator.queries.tagger.sample import sample_slots
from annotator.services.editing import Edit, editing
from annotator.services.tagger import examples, predicting
from annotator.services.tagger.names import name_embeddings

CANDIDATES = 2000
CHUNK = 8192
# A keyword that is answered again during each of these stays marked, for a worker.
ATTEMPTS = 3


@dataclass(frozen=True)
class Taught:
    # The model's own entries, and what the lesson made of them.
    base: Entries
    sides: predicting.Sides
    # None when a model already speaks for the keyword, and nothing has been said since.
    lesson: lessons.Lesson | None = None
    answers: int = 0


def teach(library: Library, keyword_id: int) -> None:
    """Does nothing until the image-text model is ready; the keyword stays marked until then."""
    for _ in range(ATTEMPTS if encoder.is_ready() else 0):
        library.refresh_from_db()
        revision, premises = library.revision, _premises(library, keyword_id)
        word = vocabulary_of(library).live.get(keyword_id)
        taught = _fit(library, word) if word else None
        with editing(library, wake=False) as edit:
            if premises == _premises(edit.library, keyword_id):
                Keyword.objects.filter(pk=keyword_id).update(staleness=Keyword.Staleness.FRESH)
                Lesson.objects.filter(keyword=keyword_id).delete()
                if taught:
                    _store(edit, keyword_id, taught, revision)
                return


def _premises(library: Library, keyword_id: int) -> tuple[Any, ...]:
    """What a lesson depends on, apart from the photos."""
    named = Keyword.objects.filter(pk=keyword_id).values_list("name", "state", "parent").first()
    said = Statement.objects.filter(keyword=keyword_id)
    summary = said.aggregate(Count("id"), Max("revision"), Sum("verdict"))
    return named, summary, library.active_version_id, library.use_starter_words


def _fit(library: Library, word: Word) -> Taught:
    """A model's answer is amended only where the keyword could not be learned as well alone."""
    version, vocabulary, base = library.active_version, vocabulary_of(library), _base(word.id)
    scores = version.keyword_scores.get(str(word.id), {}) if version else {}
    said = examples.statements(library).filter(keyword=word.id)
    if version and scores.get("learnable") and not scores.get("independent"):
        amends, said = True, said.filter(revision__gt=version.revision)
    elif said.filter(verdict__in=Statement.POSITIVE).exists():
        family = vocabulary.family(word.id)
        amends, said = False, examples.statements(library).filter(keyword__in=family)
    else:
        amends = speaks_for(library, vocabulary, word)
    if amends and not said.exists():
        return Taught(base, predicting.uncorrected(base))

    index = index_of(library, MEANING)
    slots, answered = _examples(library, index, word, said)
    if amends:
        lesson = lessons.amend(answered, predicting.entries_at(slots, base)["base"])
    else:
        lesson = lessons.teach(answered)
    sides = _apply(index, library.slots_used, lesson, base)
    return Taught(base, sides, lesson, int(np.count_nonzero(answered.labels)))


def _base(keyword_id: int) -> Entries:
    base = all_entries(keyword_id)
    base = base[base["base"] > 0]
    base["confidence"] = base["base"]
    return base


def _examples(
    library: Library, index: VectorIndex, word: Word, said: QuerySet[Statement]
) -> tuple[NDArray[np.int64], Examples]:
    """The latest statements of each kind, and the library's sample."""
    latest = said.order_by("-revision", "photo")
    kinds = Statement.POSITIVE, [Statement.Verdict.REJECTED]
    rows = np.concatenate(
        [examples.read(latest.filter(verdict__in=k)[:MOST_ANSWERS]) for k in kinds]
    )
    rows, sample = rows[index.has(rows["slot"])], sample_slots(library)
    slots = np.union1d(rows["slot"], sample[index.has(sample)])
    return slots, Examples(
        features={MEANING: index.vectors(slots)},
        words=[word.name],
        tagged=np.zeros(len(slots), bool),
        texts=name_embeddings([word]),
        sample=np.flatnonzero(np.isin(slots, sample)),
        **examples.labelled(rows, slots, [word.id], vocabulary_of(library)),
    )


def _store(edit: Edit, keyword_id: int, taught: Taught, revision: int) -> None:
    """Photos that were analysed or re-tagged after `revision` are scored again first."""
    rows, lesson = Prediction.objects.filter(keyword=keyword_id), taught.lesson
    base, late = taught.base, np.empty(0, np.int32)
    if rows.filter(revision__gt=revision).exists():
        base = _base(keyword_id)
        late = np.setxor1d(taught.base, base)["slot"]
    if lesson is None:
        predicting.write(edit, rows, {keyword_id: predicting.uncorrected(base)}, None)
        return
    analysed = features.current(edit.library, MEANING).filter(revision__gt=revision)
    late = np.union1d(late, np.fromiter(analysed.values_list("slot", flat=True), np.int32))
    vectors, embedded = features.stored(edit.library, MEANING, late.tolist())
    shown, weaker = (side[~np.isin(side["slot"], late)] for side in taught.sides)
    parts = [
        (shown, weaker),
        predicting.uncorrected(base[np.isin(base["slot"], late[~embedded])]),
        predicting.corrected(lesson, late[embedded], vectors[embedded], base),
    ]
    predicting.write(edit, rows, {keyword_id: _joined(parts)}, None)
    Lesson.objects.create(
        keyword_id=keyword_id,
        answers=taught.answers,
        learnable=lesson.learnable,
        data=lesson.to_bytes(),
    )


def _apply(
    index: VectorIndex, size: int, lesson: lessons.Lesson, base: Entries
) -> predicting.Sides:
    """Rescore the photos that had the keyword predicted, and those the lesson points to."""
    everything, depth = np.ones(size, bool), CANDIDATES
    while True:
        found, _ = index.search(lesson.direction, depth, everything)
        last = found[-CANDIDATES // 4 :]
        scores = lesson.confidence(index.vectors(last), np.zeros(len(last), np.float32))
        if len(found) < depth or not lesson.choose(scores).any():
            break
        depth *= 4
    embedded = index.has(base["slot"])
    slots = np.union1d(found, base["slot"][embedded])
    parts = [predicting.uncorrected(base[~embedded])]
    for start in range(0, len(slots), CHUNK):
        some = slots[start : start + CHUNK]
        inside = base[(base["slot"] >= some[0]) & (base["slot"] <= some[-1])]
        parts.append(predicting.corrected(lesson, some, index.vectors(some), inside))
    return _joined(parts)


def _joined(parts: list[predicting.Sides]) -> predicting.Sides:
    shown, weaker = zip(*parts, strict=True)
    return np.concatenate(shown), np.concatenate(weaker)
