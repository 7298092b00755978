"""multiPATSI: several distances, trusted word by word as far as they did well held out."""

import numpy as np

from annotator.arrays import Floats
from annotator.learning.evidence import Evidence
from annotator.learning.measures import Doubles, f_score, precision_recall, ratio
from annotator.learning.patsi.model import Transfer
from annotator.learning.patsi.neighbours import Ranking, transfer_values
from annotator.learning.refinement import Quality, middle_best, reaches
from annotator.learning.settings import MultiPatsiSettings

# The neighbours with which the distances are compared, before k is known.
TRIAL_K = 20
# A word with this many photos is weighted half by its own results and half by everyone's.
SHRINKAGE = 30
SHARPNESS = 2


def best_weights(f: Doubles, counts: Doubles) -> Doubles:
    """(distances, words): 1 where a word has its best F. Ties go to the best overall."""
    order = np.argsort(-f[:, counts > 0].mean(axis=1), kind="stable")
    return np.eye(len(f))[:, order[f[order].argmax(axis=0)]]


def shrunk_weights(f: Doubles, counts: Doubles) -> Doubles:
    """Weights that grow with F and sum to 1 for each word; rare words follow the overall F."""
    overall = f[:, counts > 0].mean(axis=1, keepdims=True)
    strengths = ((counts * f + SHRINKAGE * overall) / (counts + SHRINKAGE)) ** SHARPNESS + 1e-9
    return ratio(strengths, strengths.sum(axis=0))


class MultiPatsi(Transfer):
    settings: MultiPatsiSettings

    def __init__(self, settings: MultiPatsiSettings | None = None) -> None:
        settings = settings or MultiPatsiSettings()
        super().__init__(settings, settings.distances)

    def weigh(self, rankings: list[Ranking], evidence: Evidence) -> Floats:
        given, known = evidence.given, evidence.known
        quality = Quality(given, known, "word")
        values = transfer_values(self.settings.transfer, self.settings.k or TRIAL_K)
        thresholds = np.geomspace(0.02, 1, 30) * values.sum()
        f = []
        for ranking in rankings:
            votes = self.references.votes(ranking, values)
            threshold = thresholds[middle_best(quality(votes, thresholds)[2])]
            f.append(f_score(*precision_recall(given, reaches(votes, threshold) & known)))
        strategy = best_weights if self.settings.strategy == "best" else shrunk_weights
        return strategy(np.array(f), given.sum(axis=0)).astype(np.float32)
