"""How sure a keyword is for each photo of a span, once rejections have narrowed it."""

import numpy as np

from annotator.arrays import Floats, Mask, Rows
from annotator.learning.context.circumstances import PAUSE, UNKNOWN, Integers

SUREST = 0.95
# For photos that are cut off: too low to show, but review may still ask about them.
DOUBTED = 0.15
# This many rejections with no example among them end the occasion. One is only an odd photo.
REJECTIONS_IN_A_ROW = 2
# What a rejection between examples weighs against an example.
ODD_ONE_OUT = 0.5


def confidences(seconds: Integers, given: Mask, rejected: Mask) -> Floats:
    """All arrays are over the photos of one span."""
    order = np.flatnonzero(seconds != UNKNOWN)
    order = order[np.argsort(seconds[order], kind="stable")]
    outside = np.zeros(len(seconds), bool)
    if rejected[order].any():
        outside[order] = _cut_off(seconds[order], given[order], rejected[order])
    # Laplace's rule of succession: 0.8 from three examples.
    wrong = ODD_ONE_OUT * (rejected & ~outside).sum()
    rate = min((given.sum() + 1) / (given.sum() + wrong + 2), SUREST)
    return np.where(outside, DOUBTED, rate).astype(np.float32)


def _cut_off(seconds: Integers, given: Mask, rejected: Mask) -> Mask:
    """For photos in order of time."""
    pauses = np.diff(seconds, prepend=seconds[0])
    sittings = np.cumsum(pauses >= PAUSE)
    outside = np.isin(sittings, np.setdiff1d(sittings[rejected], sittings[given]))
    examples, wrong = np.flatnonzero(given), np.flatnonzero(rejected)
    after = examples.searchsorted(wrong)
    for run in np.split(wrong, np.flatnonzero(np.diff(after)) + 1):
        if len(run) >= REJECTIONS_IN_A_ROW:
            before, behind = examples[examples < run[0]], examples[examples > run[-1]]
            start = _break(pauses, before[-1], run[0], towards=-1) if len(before) else 0
            end = _break(pauses, run[-1], behind[0], towards=0) if len(behind) else len(seconds)
            outside[start:end] = True
    return outside


def _break(pauses: Integers, first: int, last: int, towards: int) -> int:
    """The photo after the longest pause between two others; of equals, the first (0) or last."""
    between = pauses[first + 1 : last + 1]
    longest: Rows = np.flatnonzero(between == between.max())
    return first + 1 + int(longest[towards])
