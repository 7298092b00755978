"""Shoots to keyword, with the photos that were tagged before them.

The settings were chosen on every second butterfly species and Corel5k folder. These are the others.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from annotator.arrays import Rows
from benchmarks.simulating import Simulated, data_set

SHOOT, SUBJECTS, NEW_SUBJECTS, EXAMPLES = 200, 15, 3, 3
# In a lopsided shoot: the main subject's share and most photos, and the most of one in the tail.
MAIN_SHARE, MOST_MAIN, MOST_IN_TAIL = (0.4, 0.6), 100, 5
COREL_FOLDERS, COREL_TAGGED = 8, 120
# A folder's commonest keyword is its theme if this share of its photos have it.
THEME = 2 / 3
TARGET = "butterflies, 12 species tagged"


@dataclass(frozen=True)
class Draw:
    case: str
    tagged: Rows
    shoot: Rows


def butterflies(count: int) -> tuple[Simulated, list[Draw]]:
    data = data_set("butterflies")
    data = data.photos(np.flatnonzero(data.truth.argmax(axis=1) % 2))
    known = SUBJECTS - NEW_SUBJECTS
    return data, [
        *_even(data, TARGET, count, known),
        *_even(data, "butterflies, 25 more tagged that the shoot lacks", count // 5, known, 25),
        *_even(data, "butterflies, none tagged", count // 5, 0),
        *_lopsided(data, "butterflies, lopsided", count * 2 // 5),
    ]


def themes(count: int) -> tuple[Simulated, list[Draw]]:
    """A photo's one keyword is its folder's theme. These have more photos than a species has."""
    data, folders = _corel()
    truth = np.zeros_like(data.truth)
    for folder in np.unique(folders)[1::2]:
        shares = data.truth[folders == folder].mean(axis=0)
        if shares[theme := shares.argmax()] >= THEME:
            truth[:, theme] |= data.truth[:, theme] & (folders == folder)
    data = replace(data, truth=truth).photos(np.flatnonzero(truth.any(axis=1)))
    return data, list(_lopsided(data, "Corel5k's themes, lopsided", count))


def whole_folders(count: int) -> tuple[Simulated, list[Draw]]:
    """A shoot is the untagged photos of one folder, each with up to five keywords."""
    data, folders = _corel()
    chosen = np.unique(folders)[1::2][::3][:COREL_FOLDERS]
    rows = np.flatnonzero(np.isin(folders, chosen) & data.truth.any(axis=1))
    tagged = np.random.default_rng(0).permutation(len(rows))[:COREL_TAGGED]
    shoots = (np.setdiff1d(np.flatnonzero(folders[rows] == one), tagged) for one in chosen[:count])
    return data.photos(rows), [Draw("Corel5k's folders", tagged, shoot) for shoot in shoots]


KINDS = {"butterflies": butterflies, "themes": themes, "folders": whole_folders}


def _corel() -> tuple[Simulated, Rows]:
    data = data_set("corel5k")
    return data, np.array([int(Path(path).stem) // 1000 for path in data.paths])


def _by_subject(data: Simulated, random: np.random.Generator) -> list[Rows]:
    subjects = data.truth.argmax(axis=1)
    chosen = random.permutation(np.unique(subjects))
    return [random.permutation(np.flatnonzero(subjects == one)) for one in chosen]


def _examples(photos: list[Rows]) -> Rows:
    return np.array([row for own in photos for row in own[:EXAMPLES]], np.intp)


def _even(data: Simulated, case: str, count: int, known: int, absent: int = 0) -> Iterator[Draw]:
    for random in map(np.random.default_rng, range(count)):
        photos = _by_subject(data, random)
        tagged = _examples(photos[:known] + photos[SUBJECTS : SUBJECTS + absent])
        others = np.setdiff1d(np.concatenate(photos[:SUBJECTS]), tagged)
        yield Draw(case, tagged, random.permutation(others)[:SHOOT])


def _lopsided(data: Simulated, case: str, count: int) -> Iterator[Draw]:
    """Any three subjects are new. Where the tail is too short, two of it make up the rest."""
    for random in map(np.random.default_rng, range(count)):
        photos = _by_subject(data, random)[:SUBJECTS]
        tagged = _examples([photos[one] for one in random.permutation(len(photos))[NEW_SUBJECTS:]])
        main, *others = (own[~np.isin(own, tagged)] for own in photos)
        main = main[:MOST_MAIN]
        rest = round(len(main) * (1 / random.uniform(*MAIN_SHARE) - 1))
        sizes = random.integers(MOST_IN_TAIL, size=len(others)) + 1
        sizes[:2] += max(rest - sizes.sum(), 0) // 2
        tail = np.concatenate([own[:size] for own, size in zip(others, sizes, strict=True)])
        yield Draw(case, tagged, random.permutation(np.concatenate([main, tail[:rest]])))
