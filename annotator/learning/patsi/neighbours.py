"""PATSI's query phase: rank the nearest reference photos, and transfer their words."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from annotator.arrays import Floats, Mask, Rows
from annotator.learning.base import GIVEN

# The slides' phi, from the ranks 1..k.
TRANSFERS: dict[str, Callable[[Floats], NDArray[np.floating]]] = {
    "reciprocal": lambda ranks: 1 / ranks,
    "root": lambda ranks: ranks**-0.5,
    "constant": np.ones_like,
    "linear": lambda ranks: ranks[::-1] / len(ranks),
    "exponential": lambda ranks: 0.8 ** (ranks - 1),
}
NOBODY = -1
BUNDLE = 8


def transfer_values(transfer: str, k: int) -> Floats:
    return TRANSFERS[transfer](np.arange(1, k + 1, dtype=np.float32)).astype(np.float32)


def highest(values: Floats, k: int) -> Rows:
    """The columns of each row's k highest values, in no order."""
    photos, width = values.shape
    bundles = width // BUNDLE
    if bundles < 4 * k or not photos:
        return np.argpartition(values, -k, axis=1)[:, -k:]
    # They lie in the k bundles with the highest maxima, and maxima are far quicker than selection.
    maxima = values[:, : bundles * BUNDLE].reshape(photos, BUNDLE, bundles).max(axis=1)
    bundled = highest(maxima, k)[:, None] + bundles * np.arange(BUNDLE)[:, None]
    rest = np.tile(np.arange(bundles * BUNDLE, width), (photos, 1))
    columns = np.hstack([bundled.reshape(photos, -1), rest])
    return np.take_along_axis(columns, highest(np.take_along_axis(values, columns, 1), k), 1)


def nearest(closeness: Floats, k: int) -> tuple[Rows, Floats]:
    """The columns of each row's k highest values, and those values, best first.

    Where there are fewer than k above minus infinity, the column is NOBODY.
    """
    if closeness.shape[1] < k:
        missing = k - closeness.shape[1]
        closeness = np.pad(closeness, ((0, 0), (0, missing)), constant_values=-np.inf)
    columns = np.sort(highest(closeness, k))
    values = np.take_along_axis(closeness, columns, axis=1)
    order = np.argsort(-values, axis=1, kind="stable")
    columns, values = np.take_along_axis(columns, order, 1), np.take_along_axis(values, order, 1)
    return np.where(values > -np.inf, columns, NOBODY), values


@dataclass(frozen=True)
class Ranking:
    """The nearest references of some photos.

    A reference that was answered for a single word is ranked for that word alone. So `common`
    (photos, k) holds whole tagged references, and for the pairs (`photos`, `words`) where an
    answer is among the nearest, `special` (pairs, k) replaces it.
    """

    common: Rows
    photos: Rows
    words: Rows
    special: Rows

    def for_word(self, photo: int, word: int) -> Rows:
        pair = np.flatnonzero((self.photos == photo) & (self.words == word))
        return np.asarray(self.special[pair[0]] if len(pair) else self.common[photo])

    @classmethod
    def joined(cls, parts: Iterable["Ranking"]) -> "Ranking":
        pieces, start = [], 0
        for part in parts:
            pieces.append((part.common, part.photos + start, part.words, part.special))
            start += len(part.common)
        return cls(*(np.concatenate(arrays) for arrays in zip(*pieces, strict=True)))


class References:
    """What people said about the reference photos."""

    def __init__(self, labels: NDArray[np.int8], tagged: Mask) -> None:
        self.labels, self.tagged = labels, tagged
        # The last row stands for NOBODY.
        self.given = np.vstack([labels == GIVEN, np.zeros(labels.shape[1], bool)])
        self.sparse_given = sparse.csr_array(self.given, dtype=np.float32)
        self.untagged = np.flatnonzero(~tagged)
        answered = labels[self.untagged].T != 0
        self.answers = {
            word: np.flatnonzero(answered[word]) for word in np.flatnonzero(answered.any(axis=1))
        }

    def rank(self, closeness: Floats, k: int) -> Ranking:
        """Step 4. `closeness` is (photos, references), and is overwritten."""
        to_answers = closeness[:, self.untagged].T.copy()
        closeness[:, self.untagged] = -np.inf
        common, values = nearest(closeness, k)
        none = np.empty(0, np.intp)
        pieces = [(none, none, common[:0])]
        for word, answers in self.answers.items():
            photos = np.flatnonzero(to_answers[answers].max(axis=0) > values[:, -1])
            if len(photos):
                rows = np.hstack(
                    [common[photos], np.tile(self.untagged[answers], (len(photos), 1))]
                )
                best, _ = nearest(np.hstack([values[photos], to_answers[answers].T[photos]]), k)
                merged = np.where(best == NOBODY, NOBODY, np.take_along_axis(rows, best, axis=1))
                pieces.append((photos, np.full(len(photos), word), merged))
        return Ranking(common, *(np.concatenate(arrays) for arrays in zip(*pieces, strict=True)))

    def votes(self, ranking: Ranking, values: Floats) -> Floats:
        """Step 5. (photos, words): the sum of the transfer values of the neighbours with a word."""
        photos, k = len(ranking.common), len(values)
        columns = ranking.common[:, :k].ravel() % len(self.given)
        ballots = sparse.csr_array(
            (np.tile(values, photos), columns, np.arange(photos + 1) * k), (photos, len(self.given))
        )
        votes: Floats = (ballots @ self.sparse_given).toarray()
        special = self.given[ranking.special[:, :k], ranking.words[:, None]]
        votes[ranking.photos, ranking.words] = special @ values
        return votes
