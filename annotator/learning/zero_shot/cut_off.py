"""Where a description's results end, judged from its logits over a sample of the library.

No fixed logit serves. What is common, or often in the background, needs a low cut-off. What is
rare, or has look-alikes that score nearly as well, needs a high one. So the sample is split into
fitting photos and others, the cut-off is placed from the two groups, and the split is made again.
docs/descriptions.md says how the constants were fitted, and what they achieve.
"""

import numpy as np

from annotator.arrays import Floats
from annotator.learning.zero_shot.concepts import ramp, sigmoid

# The first split, and the range within which the cut-off is placed.
FIRST, LENIENT, STRICT = -1.1, -3.5, -0.6
# The cut-off for a usual word: one with these two mean logits, that fits this share of the photos.
USUAL, USUAL_FITTING, USUAL_OTHERS, USUAL_SHARE = -1.6, 0.2, -5.2, 0.05
# How far the cut-off follows each mean, and falls with the logarithm of the share.
WITH_FITTING, WITH_OTHERS, WITH_SHARE = 0.45, 0.6, 0.66
# A few photos say little: each mean counts this many usual photos, and the share this many others.
PRIOR_PHOTOS, PRIOR_OTHERS = 2, 20
LEAST_SHARE = 0.007
ROUNDS, STEEPNESS = 3, 3.0
# Where most matches are further than this below the best photos, those are dropped: in a library
# of butterflies, every photo is a fair fit for every species.
SPAN = 3.5


def cut_off(logits: Floats) -> float:
    cut = FIRST
    for _ in range(ROUNDS):
        fitting = sigmoid(STEEPNESS * (logits - cut))
        share = fitting.sum() / (len(logits) + PRIOR_OTHERS) + LEAST_SHARE
        cut = min(
            STRICT,
            USUAL
            + WITH_FITTING * _mean(logits - USUAL_FITTING, fitting)
            + WITH_OTHERS * _mean(logits - USUAL_OTHERS, 1 - fitting)
            - WITH_SHARE * float(np.log(share / USUAL_SHARE)),
        )
    # Unless some photo is above the strict cut-off, the word may well fit nothing.
    none_fits = np.exp(-sigmoid(2 * STEEPNESS * (logits - STRICT)).sum())
    cut = max(cut, LENIENT)
    cut += (STRICT - cut) * float(none_fits)
    return _near_the_best(cut, np.sort(logits[logits >= cut]))


def _near_the_best(cut: float, matches: Floats) -> float:
    if len(matches) < 3:
        return cut
    lowest = matches[-3] - SPAN
    return float(cut + max(lowest - cut, 0) * ramp(lowest - np.median(matches), -0.5, 0.5))


def _mean(values: Floats, weights: Floats) -> float:
    return float(values @ weights / (weights.sum() + PRIOR_PHOTOS))
