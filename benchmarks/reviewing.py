"""A simulated review, for benchmarks/quality.py: an untagged library whose owner answers truly."""

from collections.abc import Callable, Iterator

import numpy as np

from annotator.arrays import Floats, Mask, Rows
from annotator.learning.base import GIVEN, REJECTED, Examples
from annotator.learning.combined import lessons
from annotator.learning.measures import average_precision
from benchmarks.figures import Figure

PAGES, PAGE = 3, 10
# The library suggests nothing below this confidence.
LEAST_SUGGESTED = 0.02

Order = Callable[[Floats], Rows]


def reviewed(
    text: Floats, library: Floats, truth: Mask, order: Order, pages: int
) -> lessons.Lesson:
    labels, untagged = np.zeros((len(library), 1), np.int8), np.zeros(len(library), bool)
    examples = Examples({"embedding": library}, labels, ["word"], untagged, text[None])
    for _ in range(pages):
        confidence = lessons.teach(examples).confidence(library, None)
        offered = np.flatnonzero((confidence >= LEAST_SUGGESTED) & (labels[:, 0] == 0))
        asked = offered[order(confidence[offered])[:PAGE]]
        labels[asked, 0] = np.where(truth[asked], GIVEN, REJECTED)
    return lessons.teach(examples)


def review_figures(examples: Examples, test: Floats, truth: Mask) -> Iterator[Figure]:
    assert examples.texts is not None
    random, given = np.random.default_rng(0), examples.labels == GIVEN
    library = examples.features["embedding"].astype(np.float32)
    words = np.argsort(-given.sum(axis=0), kind="stable")[: len(examples.words) // 2]
    cases: dict[str, tuple[Order, int]] = {
        "before any answer": (np.argsort, 0),
        "30 answers in random order": (lambda offered: random.permutation(len(offered)), PAGES),
        "30 answers, likeliest first": (lambda offered: np.argsort(-offered), PAGES),
    }
    for case, (order, pages) in cases.items():
        taught = (reviewed(examples.texts[w], library, given[:, w], order, pages) for w in words)
        scores = np.stack([lesson.confidence(test, None) for lesson in taught], axis=1)
        mean = np.nanmean(average_precision(truth[:, words], scores))
        yield Figure(f"Review of {len(words)} keywords, {case}: mAP", mean, "")
