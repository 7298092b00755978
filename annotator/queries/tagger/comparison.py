"""Two versions of a library's model, keyword by keyword."""

from dataclasses import dataclass
from statistics import fmean

from annotator.learning.context.scopes import Clue
from annotator.models import Library, ModelVersion
from annotator.queries.catalogue.vocabulary import Word, vocabulary_of
from annotator.queries.keywords.context import main_clues
from annotator.queries.keywords.scores import keyword_scores


@dataclass(frozen=True)
class Compared:
    word: Word
    examples: int
    learnable: bool
    # What it follows today in place of the pictures, or besides them.
    follows: Clue | None
    # Average precision on held-out photos; None where that version had too few to tell.
    score: float | None
    other: float | None

    @property
    def change(self) -> float | None:
        return None if self.score is None or self.other is None else self.score - self.other


@dataclass(frozen=True)
class Comparison:
    # The largest gain first, and last those that cannot be compared, best first.
    keywords: list[Compared]

    @property
    def shared(self) -> list[Compared]:
        return [one for one in self.keywords if one.change is not None]

    @property
    def means(self) -> tuple[float, float] | None:
        """Each version's mAP over the keywords that both have."""
        if not (shared := self.shared):
            return None
        return fmean(one.score or 0 for one in shared), fmean(one.other or 0 for one in shared)


def compare(library: Library, version: ModelVersion, other: ModelVersion | None) -> Comparison:
    live, clues = vocabulary_of(library).live, main_clues(library)
    keywords = []
    for pk in map(int, (other.keyword_scores if other else {}) | version.keyword_scores):
        ours, theirs = keyword_scores(version, pk), keyword_scores(other, pk) if other else None
        if pk in live:
            scores = (one.average_precision if one else None for one in (ours, theirs))
            examples, learnable = (ours.examples, ours.learnable) if ours else (0, True)
            keywords.append(Compared(live[pk], examples, learnable, clues.get(pk), *scores))
    keywords.sort(key=lambda one: (one.change is None, -(one.change or 0), -(one.score or 0)))
    return Comparison(keywords)
