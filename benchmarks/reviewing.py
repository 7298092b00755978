"""A simulated review, for benchmarks/quality.py: an untagged library whose owner answers truly."""

from collections.abc import Callable, Iterator

import numpy as np

from annotator.arrays import Floats, Mask, Rows
from annotator.learning.base import GIVEN, REJECTED, Examples
from annotator.learning.combined import lessons
from annotator.learning.measures import average_precision
from benchmarks.figures import Figure

# Twenty keywords have too few test photos to tell the orders apart, so the commoner half follows.
FIRST, PAGES, PAGE = 20, 3, 10
# The library suggests nothing below this confidence.
LEAST_SUGGESTED = 0.02

Order = Callable[[Floats, Floats, int], Rows]


def reviewed(
    text: Floats, library: Floats, truth: Mask, order: Order, pages: int
) -> lessons.Lesson:
    background = np.random.default_rng(0).permutation(len(library))[:1000]

    def lesson(asked: Rows) -> lessons.Lesson:
        answers, others = np.where(truth[asked], GIVEN, REJECTED), np.setdiff1d(background, asked)
        return lessons.teach(text, library[asked], answers, None, library[others], None)

    asked = np.zeros(0, np.intp)
    for _ in range(pages):
        confidence = lesson(asked).confidence(library, None)
        offered = np.setdiff1d(np.flatnonzero(confidence >= LEAST_SUGGESTED), asked)
        asked = np.append(asked, offered[order(confidence[offered], library[offered], PAGE)])
    return lesson(asked)


def review_figures(examples: Examples, test: Floats, truth: Mask) -> Iterator[Figure]:
    assert examples.texts is not None
    random, given = np.random.default_rng(0), examples.labels == GIVEN
    library = examples.features["embedding"].astype(np.float32)
    commoner = np.argsort(-given.sum(axis=0), kind="stable")[: len(examples.words) // 2]
    words = random.permutation(commoner)
    cases: dict[str, tuple[Order, int]] = {
        "before any answer": (lessons.review_order, 0),
        "30 answers in random order": (lambda c, _, n: random.permutation(len(c))[:n], PAGES),
        "30 answers, likeliest first": (lambda c, _, n: np.argsort(-c)[:n], PAGES),
        "30 answers in Tagkin's order": (lessons.review_order, PAGES),
    }
    for case, (order, pages) in cases.items():
        taught = (reviewed(examples.texts[w], library, given[:, w], order, pages) for w in words)
        scores = np.stack([lesson.confidence(test, None) for lesson in taught], axis=1)
        precisions = average_precision(truth[:, words], scores)
        for part in (precisions[:FIRST], precisions):
            yield Figure(f"Review of {len(part)} keywords, {case}: mAP", np.nanmean(part), "")
