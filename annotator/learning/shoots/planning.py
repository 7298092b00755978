"""What to ask about a shoot, and in which order. It is worked out afresh after every answer."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from annotator.arrays import Floats, Mask, Rows
from annotator.learning.shoots.likeness import balancing_weights, likeness_of
from annotator.learning.shoots.subjects import SMALLEST_GROUP, Sharing, resembles, share

# From this probability a photo comes ticked, and from the second a suggestion is asked about.
LIKELY, WORTH_ASKING = 0.5, 0.25
# A page holds the likely photos and some runners-up, where those that were missed mostly are.
MOST_LIKELY, RUNNERS_UP = 48, 12
# Many likely photos may be two species that look alike. Until a few are confirmed, a short trial
# page of those nearest the examples comes first: its answers tell the two apart.
TRIAL, TRIED_FROM, TRIED = 10, 19, 3
# In logits, against a subject: for a photo that was shown and not ticked, and for every photo
# once the subject's pages are done or half a page of runners-up has been declined.
DECLINED, FINISHED = 30.0, 3.0
# A subject's likely photos must be this much as like its examples as they are like each other.
# Otherwise they may be a new species, and come as a group.
RECOGNISED = 0.8
# The weight of the tagger's confidence against the answers on photos nearby.
TAGGER_WEIGHT = 0.5


@dataclass(frozen=True)
class Evidence:
    """The rows are a shoot's photos, and examples from outside it."""

    # (photos, dimensions), and a number that the frames of one burst share.
    points: Floats
    bursts: Rows
    inside: Mask
    # The shoot's photos that may be offered in groups.
    ungrouped: Mask
    # (photos, keywords). `declined` are rejected, or were shown and left unticked.
    given: Mask
    declined: Mask
    # The tagger's, and 0 where it suggests nothing.
    confidences: Floats
    # (keywords,): those that exclude each other, and those whose pages are done.
    subjects: Mask
    finished: Mask


@dataclass(frozen=True)
class Question:
    # A keyword's column, or None for a group.
    column: int | None
    # The likeliest first.
    rows: Rows
    probabilities: Floats
    # How many photos are worth asking about, on this page and later ones.
    count: int

    @property
    def more(self) -> int:
        return max(self.count - len(self.rows), 0)

    @property
    def sureness(self) -> float:
        """The mean probability of the likely photos, less for a few."""
        likely = self.probabilities[self.probabilities >= LIKELY]
        return float(likely.sum() / (len(likely) + 1))


class Plan:
    def __init__(self, evidence: Evidence) -> None:
        self.evidence = evidence
        _, self._bursts = np.unique(evidence.bursts, return_inverse=True)
        frames = np.arange(len(self._bursts))
        weights = (1 / np.bincount(self._bursts)[self._bursts]).astype(np.float32)
        # A burst counts once. Its frames would otherwise make a tighter group than any species.
        self._averaging = sparse.csr_array((weights, (self._bursts, frames)))
        self._subjects = np.flatnonzero(evidence.subjects & evidence.given.any(axis=0))
        self._has_subject = evidence.given[:, self._subjects].any(axis=1)
        self._given = self._of_bursts(evidence.given[:, self._subjects]) > 0
        points = self._averaging @ evidence.points
        self._likeness = likeness_of(points, balancing_weights(points, self._given))

    def _of_bursts(self, values: Mask) -> Floats:
        return np.asarray(self._averaging @ values.astype(np.float32))

    @cached_property
    def _sharing(self) -> Sharing:
        evidence, subjects = self.evidence, self._subjects
        declined = self._of_bursts(evidence.declined[:, subjects])
        finished = evidence.finished[subjects] | (declined.sum(axis=0) >= RUNNERS_UP / 2)
        penalties = DECLINED * declined + np.float32(FINISHED) * finished
        inside, ungrouped = (self._of_bursts(m) > 0 for m in (evidence.inside, evidence.ungrouped))
        shared = share(self._likeness, self._given, penalties, inside, ungrouped)
        logs = np.where(shared.probabilities == 1, 0, shared.log_probabilities)
        by_frame = (
            values[self._bursts] for values in (shared.probabilities, logs, shared.likeness)
        )
        return Sharing(*by_frame)

    @cached_property
    def _corrected(self) -> Floats:
        """The tagger's confidences, moved by how far it was off on the answered photos nearby."""
        evidence = self.evidence
        answered = (evidence.given | evidence.declined) & evidence.inside[:, None]
        errors = (evidence.given - evidence.confidences) * answered
        weights = self._likeness.clip(0) ** 2
        shifts = weights @ (self._averaging @ errors)
        shifts /= weights @ self._of_bursts(answered) + TAGGER_WEIGHT
        return np.asarray((evidence.confidences + shifts[self._bursts]).clip(0, 1), np.float32)

    def about(self, column: int) -> Question:
        evidence = self.evidence
        unasked = evidence.inside & ~evidence.given[:, column] & ~evidence.declined[:, column]
        if column in self._subjects:
            place = int(self._subjects.searchsorted(column))
            return self._shared(column, place, unasked & ~self._has_subject)
        probabilities = self._corrected[:, column]
        suggested = (evidence.confidences[:, column] > 0) & (probabilities >= WORTH_ASKING)
        # Photos without a suggestion follow by their likeness to the examples.
        order: Floats = np.tanh(self._nearness(evidence.given[:, column]))
        order = np.asarray(probabilities + order / 100, np.float32)
        worth = unasked & (suggested | (probabilities >= LIKELY))
        return _question(column, unasked, probabilities, order, worth)

    def _shared(self, column: int | None, place: int, unasked: Mask) -> Question:
        probabilities = self._sharing.probabilities[:, place]
        order = self._sharing.log_probabilities[:, place]
        likely = unasked & (probabilities >= LIKELY)
        given = np.zeros_like(likely) if column is None else self.evidence.given[:, column]
        if likely.sum() < TRIED_FROM or (given & self.evidence.inside).sum() >= TRIED:
            return _question(column, unasked, probabilities, order, likely)
        if column is None:
            typical = np.where(likely, self._sharing.likeness[:, place], -1).argmax()
            given[typical] = True
        rows = np.flatnonzero(likely)
        rows = rows[np.argsort(-self._nearness(given)[rows], kind="stable")[:TRIAL]]
        return Question(column, rows, probabilities[rows], int(likely.sum()))

    def _nearness(self, examples: Mask) -> Floats:
        return np.asarray((self._likeness @ self._of_bursts(examples))[self._bursts])

    @cached_property
    def questions(self) -> list[Question]:
        """Of the unfinished keywords and the groups, the surest first."""
        columns = np.flatnonzero(~self.evidence.finished).tolist()
        asked = (self._as_group(column) or self.about(column) for column in columns)
        keywords = [question for question in asked if question.count]
        places = range(len(self._subjects), self._sharing.probabilities.shape[1])
        groups = [self._shared(None, place, self.evidence.ungrouped) for place in places]
        groups = [group for group in groups if group.count >= SMALLEST_GROUP]
        # Only subjects were weighed against the groups, so other keywords come before them all.
        others = any(one.column not in (None, *self._subjects) for one in keywords)
        return sorted(
            keywords + groups, key=lambda one: (others and one.column is None, -one.sureness)
        )

    def _as_group(self, column: int) -> Question | None:
        """A subject's likely photos, if they are unlike its examples and none is confirmed."""
        evidence = self.evidence
        if column not in self._subjects or evidence.given[evidence.inside, column].any():
            return None
        place = int(self._subjects.searchsorted(column))
        likely = evidence.ungrouped & (self._sharing.probabilities[:, place] >= LIKELY)
        cluster, members = self._of_bursts(likely) > 0, self._given[:, [place]].astype(np.float32)
        if cluster.sum() < SMALLEST_GROUP or resembles(
            self._likeness, cluster, members, RECOGNISED
        ):
            return None
        return self._shared(None, place, evidence.ungrouped)

    def guesses(self, rows: Rows, count: int) -> list[int]:
        """The columns of the subjects that these photos are most like, less any far behind."""
        likeness = self._sharing.likeness[rows, : len(self._subjects)].mean(axis=0)
        likeness[self.evidence.declined[rows][:, self._subjects].all(axis=0)] = 0
        best = np.argsort(-likeness)[:count]
        columns: list[int] = self._subjects[
            best[likeness[best] > likeness.max(initial=0) / 3]
        ].tolist()
        return columns


def _question(
    column: int | None, unasked: Mask, probabilities: Floats, order: Floats, worth: Mask
) -> Question:
    rows, count = np.flatnonzero(unasked), int(worth.sum())
    size = MOST_LIKELY if count > MOST_LIKELY else count + RUNNERS_UP
    rows = rows[np.lexsort((-order[rows], ~worth[rows]))[:size]]
    return Question(column, rows, probabilities[rows], count)
