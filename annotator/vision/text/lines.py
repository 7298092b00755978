"""Turns the lines that were read in a picture into its text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from annotator.arrays import Floats
from annotator.wording import UNSPACED, tidy

# The recogniser's mean confidence in a line's characters: the least for a line to be kept, that
# which no misread texture of several characters reached on Corel5k, and that from which a line is
# seldom wrong.
LEGIBLE, PLAUSIBLE, CONFIDENT = 0.75, 0.8, 0.9
# Windows, fences and foliage are read as a character or two, or as one repeated.
FEWEST_CHARACTERS = 3


@dataclass(frozen=True)
class Line:
    text: str
    confidence: float
    # (4, 2) in pixels, clockwise from the top left of the writing, whichever way that runs.
    corners: Floats

    @property
    def is_surely_writing(self) -> bool:
        different = set(filter(str.isalnum, self.text.casefold()))
        # A Chinese or Japanese character says about as much as two letters.
        count = len(different) + len(re.findall(f"[{UNSPACED}]", "".join(different)))
        return count >= FEWEST_CHARACTERS + 2 * (self.confidence < PLAUSIBLE)


def text_of(lines: Sequence[Line]) -> str:
    """Row by row. Short or doubtful lines count only beside one that is surely writing."""
    legible = [
        line for line in lines if line.confidence >= LEGIBLE and any(map(str.isalnum, line.text))
    ]
    if not any(line.is_surely_writing for line in legible):
        return ""
    return "\n".join(tidy(" ".join(line.text for line in row)) for row in _rows(legible))


def _rows(lines: Sequence[Line]) -> list[list[Line]]:
    """Lines that stand side by side, as an item and its price do, however the page is turned."""
    corners = np.array([line.corners for line in lines])
    along = (corners[:, 1] - corners[:, 0]).sum(axis=0)
    angle = np.arctan2(along[1], along[0])
    centres = corners.mean(axis=1)
    across, down = (
        centres @ (np.cos(angle), np.sin(angle)),
        centres @ (-np.sin(angle), np.cos(angle)),
    )
    heights = np.linalg.norm(corners[:, 3] - corners[:, 0], axis=1)
    rows: list[list[int]] = []
    for one in np.argsort(down).tolist():
        if rows and down[one] - down[rows[-1][0]] < heights[[one, rows[-1][0]]].min() / 2:
            rows[-1].append(one)
        else:
            rows.append([one])
    return [[lines[one] for one in sorted(row, key=across.__getitem__)] for row in rows]
