"""Improves one keyword's suggestions from the latest answers, without retraining."""

from collections.abc import Sequence

import numpy as np

from annotator.learning import lessons
from annotator.learning.base import GIVEN, REJECTED, Floats
from annotator.learning.starter import starter_words
from annotator.models import Keyword, Lesson, Library, Prediction, Statement
from annotator.queries import encoder
from annotator.queries.catalogue import Entries
from annotator.queries.indexes import MEANING, index_of
from annotator.queries.predictions import all_entries
from annotator.queries.vocabulary import Word, vocabulary_of
from annotator.services import predicting
from annotator.services.editing import Edit, editing
from annotator.wording import fold

MAX_ANSWERS = 600
BACKGROUND = 1000
CANDIDATES = 2000
CHUNK = 8192


def name_embeddings(words: Sequence[Word]) -> Floats:
    """The encoder's vectors for keywords' names; each is computed once."""
    rows = Keyword.objects.filter(pk__in=[word.id for word in words])
    kept = dict(rows.exclude(embedding=None).values_list("id", "embedding"))
    for word in words:
        if word.id not in kept:
            kept[word.id] = encoder.encoder().embed_keywords([word.name])[0].astype("<f4").tobytes()
            Keyword.objects.filter(pk=word.id, name=word.name).update(embedding=kept[word.id])
    return np.stack([np.frombuffer(kept[word.id] or b"", "<f4") for word in words])


def teach(library: Library, keyword_id: int) -> None:
    """Does nothing until the image-text model is ready; the keyword stays marked until then."""
    if not encoder.is_ready():
        return
    word = vocabulary_of(library).live.get(keyword_id)
    # The slow parts come before the lock.
    text = name_embeddings([word])[0] if word else None
    index_of(library, MEANING)
    with editing(library, wake=False) as edit:
        Keyword.objects.filter(pk=keyword_id).update(staleness=Keyword.Staleness.FRESH)
        Lesson.objects.filter(keyword=keyword_id).delete()
        if word and text is not None and word.id in edit.vocabulary.live:
            fresh = {word.id: _suggestions(edit, word, text)}
            predicting.write(edit, Prediction.objects.filter(keyword=word.id), fresh, None)


def _suggestions(edit: Edit, word: Word, text: Floats) -> tuple[Entries, Entries]:
    library, version = edit.library, edit.library.active_version
    is_learned = bool(version and word.id in version.keyword_ids)
    is_starter = (
        library.use_starter_words and word.parent_id is None and word.key in _starter_keys()
    )
    base = all_entries(word.id) if is_learned or is_starter else predicting.NOTHING
    base = base[base["base"] > 0]
    base["confidence"] = base["base"]

    said = Statement.objects.filter(keyword=word.id).exclude(verdict=Statement.Verdict.REMOVED)
    if version and is_learned:
        said = said.filter(revision__gt=version.revision)
    latest = said.order_by("-revision", "photo").values_list("photo__slot", "verdict")
    slots, verdicts = np.array(latest[:MAX_ANSWERS], np.int64).reshape(-1, 2).T
    index = index_of(library, MEANING)
    embedded = index.has(slots)
    slots, verdicts = slots[embedded], verdicts[embedded]
    if not len(slots) and (is_learned or is_starter):
        return predicting.uncorrected(base)

    confidence = np.zeros(library.slots_used, np.float32)
    confidence[base["slot"]] = base["base"]
    others = np.random.default_rng(0).integers(max(library.slots_used, 1), size=2 * BACKGROUND)
    others = np.setdiff1d(
        others if library.slots_used > BACKGROUND else range(library.slots_used), slots
    )
    others = (
        np.random.default_rng(0).permutation(others[index.has(others)])[:BACKGROUND].astype(int)
    )
    has_base = is_learned or is_starter
    lesson = lessons.teach(
        text,
        index.vectors(slots),
        np.where(verdicts == Statement.Verdict.REJECTED, REJECTED, GIVEN).astype(np.int8),
        confidence[slots] if has_base else None,
        index.vectors(others),
        confidence[others] if has_base else None,
    )
    Lesson.objects.create(
        keyword_id=word.id, answers=len(slots), learnable=lesson.learnable, data=lesson.to_bytes()
    )
    return _apply(library, lesson, base)


def _apply(library: Library, lesson: lessons.Lesson, base: Entries) -> tuple[Entries, Entries]:
    """Rescore the photos that had the keyword predicted, and those the lesson points to."""
    index = index_of(library, MEANING)
    everything, depth = np.ones(library.slots_used, bool), CANDIDATES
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
        inside = base[embedded & (base["slot"] >= some[0]) & (base["slot"] <= some[-1])]
        parts.append(predicting.corrected(lesson, some, index.vectors(some), inside))
    shown, weaker = zip(*parts, strict=True)
    return np.concatenate(shown), np.concatenate(weaker)


def _starter_keys() -> set[str]:
    return set(map(fold, starter_words()))
