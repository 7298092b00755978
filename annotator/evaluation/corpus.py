"""A labelled table as training and test photos."""

import os
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from annotator.arrays import Mask
from annotator.tables import Row, Table, TableError
from annotator.wording import fold

TRAINING_SHARE = 0.7
LISTED = 10


@dataclass(frozen=True)
class Corpus:
    """Training photos come first in `rows` and `labels`, and so do their words in `words`."""

    rows: Sequence[Row]
    words: Sequence[str]
    labels: Mask
    training_photos: int
    training_words: int
    # The rows without keywords, which are neither learned from nor scored.
    untagged: Sequence[Row] = ()

    @property
    def training_labels(self) -> Mask:
        return self.labels[: self.training_photos, : self.training_words]

    @property
    def truth(self) -> Mask:
        return self.labels[self.training_photos :]


def listed(items: Sequence[str], separator: str) -> str:
    more = [f"and {len(items) - LISTED:,} more"] if len(items) > LISTED else []
    return separator.join([*items[:LISTED], *more])


def refuse(problems: Sequence[tuple[Row, str]]) -> None:
    if problems:
        raise TableError(listed([f"row {row.line}: {cause}" for row, cause in problems], "\n"))


def problem_with(row: Row) -> str | None:
    if not os.path.isfile(row.path):  # noqa: PTH113 (Path.is_file raises on a name that is too long)
        return f"the file is missing: {row.path}"
    if row.split not in (None, "train", "test"):
        return f"split must be train or test, not {row.split!r}."
    return None


def merged(rows: Sequence[Row]) -> list[Row]:
    """One row for each photo, so that none is tested on after being trained on."""
    photos: dict[Path, Row] = {}
    for row in rows:
        first = photos.get(row.path, replace(row, keywords=()))
        if first.split != row.split:
            refuse(
                [(row, f"the photo is in {row.split}, and in {first.split} on row {first.line}.")]
            )
        photos[row.path] = replace(first, keywords=first.keywords + row.keywords)
    return list(photos.values())


def divided(rows: list[Row], seed: int) -> tuple[list[Row], list[Row]]:
    if rows[0].split is None:
        drawn = set(random.Random(seed).sample(rows, int(len(rows) * TRAINING_SHARE)))
        rows = [replace(row, split="train" if row in drawn else "test") for row in rows]
    train, test = ([row for row in rows if row.split == name] for name in ("train", "test"))
    if not train or not test:
        raise TableError(
            f"Evaluation needs photos with keywords to train on and to test on; "
            f"the table gives {len(train)} train and {len(test)} test."
        )
    return train, test


def corpus_of(table: Table, seed: int, notify: Callable[[str], None]) -> Corpus:
    for name in table.ignored:
        notify(f"row {table.header_line}: the unknown column {name!r} is ignored.")
    refuse([(row, cause) for row in table.rows if (cause := problem_with(row))])
    rows = merged(table.rows)
    if untagged := [row for row in rows if not row.keywords]:
        lines = [f"row {row.line}" for row in untagged]
        notify(f"Left out for having no keywords: {listed(lines, ', ')}.")
    train, test = divided([row for row in rows if row.keywords], seed)
    spellings = {fold(name): name for row in reversed(train + test) for name in row.keywords}
    trained = {fold(name) for row in train for name in row.keywords}
    order = sorted(trained) + sorted(spellings.keys() - trained)
    columns = {word: column for column, word in enumerate(order)}
    labels = np.zeros((len(train + test), len(order)), bool)
    for photo, row in enumerate(train + test):
        labels[photo, [columns[fold(name)] for name in row.keywords]] = True
    words = [spellings[word] for word in order]
    return Corpus(train + test, words, labels, len(train), len(trained), untagged)
