"""Improves one keyword's suggestions from the latest answers, without retraining."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from importlib import import_module

import numpy as np
from django.conf import settings
from numpy.typing import NDArray

from annotator.arrays import Floats
from annotator.index.searching import VectorIndex
from annotator.learning.base import GIVEN, REJECTED
from annotator.learning.combined import lessons
from annotator.learning.zero_shot.starter import starter_words
from annotator.models import Keyword, Lesson, Library, Prediction, Statement
from annotator.progress import Progress, no_progress
from annotator.queries.bulk import chunks, integers
from annotator.queries.catalogue.catalogue import Entries
from annotator.queries.catalogue.indexes import MEANING, index_of
from annotator.queries.catalogue.vocabulary import Word, vocabulary_of
from annotator.queries.keywords.predictions import all_entries
from annotator.queries.tagger import encoder
from annotator.services.editing import Edit, editing
from annotator.services.tagger import predicting
from annotator.wording import fold

MAX_ANSWERS = 600
BACKGROUND = 1000
CANDIDATES = 2000
CHUNK = 8192


def name_embeddings(words: Sequence[Word], progress: Progress = no_progress) -> Floats:
    """The encoder's vectors for keywords' names; each is computed once."""
    rows = Keyword.objects.filter(pk__in=[word.id for word in words])
    kept = dict(rows.exclude(embedding=None).values_list("id", "embedding"))
    new, model = [word for word in words if word.id not in kept], encoder.encoder()
    with ThreadPoolExecutor(settings.TAGKIN_CORES) as pool:
        for done, some in enumerate(chunks(new, 16)):
            progress(16 * done / len(new), "Reading the keywords' names")
            vectors = pool.map(model.embed_keywords, [[word.name] for word in some])
            for word, vector in zip(some, vectors, strict=True):
                kept[word.id] = vector.astype("<f4").tobytes()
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
    import_module("scipy.optimize")
    with editing(library, wake=False) as edit:
        Keyword.objects.filter(pk=keyword_id).update(staleness=Keyword.Staleness.FRESH)
        Lesson.objects.filter(keyword=keyword_id).delete()
        if word and text is not None and word.id in edit.vocabulary.live:
            fresh = {word.id: _suggestions(edit, word, text)}
            predicting.write(edit, Prediction.objects.filter(keyword=word.id), fresh, None)


def _suggestions(edit: Edit, word: Word, text: Floats) -> predicting.Sides:
    library, version = edit.library, edit.library.active_version
    scores = version.keyword_scores.get(str(word.id)) if version else None
    is_starter = library.use_starter_words and not word.parent_id and word.key in _starter_keys()
    has_base = scores["learnable"] if scores else is_starter
    base = all_entries(word.id) if has_base else predicting.NOTHING
    base = base[base["base"] > 0]
    base["confidence"] = base["base"]

    index = index_of(library, MEANING)
    rows = _answers(word, after=version.revision if version and scores else -1)
    if (scores or has_base) and not len(rows):
        return predicting.uncorrected(base)
    if scores and not has_base:
        # A keyword that could not be learned is tested again on all that was said of it.
        rows = _answers(word, after=-1)
    slots, verdicts, taken, is_guess = rows[index.has(rows[:, 0])].T

    confidence = np.zeros(library.slots_used, np.float32)
    confidence[base["slot"]] = base["base"]
    size = library.slots_used
    others = np.random.default_rng(0).choice(size, min(size, 4 * BACKGROUND), replace=False)
    others = others[index.has(others) & ~np.isin(others, slots)][:BACKGROUND]
    lesson = lessons.teach(
        text,
        index.vectors(slots),
        np.where(verdicts == Statement.Verdict.REJECTED, REJECTED, GIVEN),
        confidence[slots] if has_base else None,
        index.vectors(others),
        confidence[others] if has_base else None,
        np.where(is_guess, np.nan, taken),
    )
    Lesson.objects.create(
        keyword_id=word.id, answers=len(slots), learnable=lesson.learnable, data=lesson.to_bytes()
    )
    return _apply(index, size, lesson, base)


def _answers(word: Word, after: int) -> NDArray[np.int64]:
    """The latest statements, as rows of slot, verdict, capture time and whether that is a guess."""
    said = Statement.objects.filter(keyword=word.id, revision__gt=after)
    said = said.exclude(verdict=Statement.Verdict.REMOVED).order_by("-revision", "photo")
    columns = ("photo__slot", "verdict", "photo__taken_seconds", "photo__taken_is_guess")
    return integers(said.values_list(*columns)[:MAX_ANSWERS], len(columns))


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
        inside = base[embedded & (base["slot"] >= some[0]) & (base["slot"] <= some[-1])]
        parts.append(predicting.corrected(lesson, some, index.vectors(some), inside))
    shown, weaker = zip(*parts, strict=True)
    return np.concatenate(shown), np.concatenate(weaker)


@cache
def _starter_keys() -> set[str]:
    return set(map(fold, starter_words()))
