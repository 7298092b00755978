"""Where a description's results end, judged from its logits over a sample of the library.

No fixed logit serves. What is common, or often in the background, needs a low cut-off. What is
rare, or has look-alikes that score nearly as well, needs a high one. So the sample is split into
fitting photos and others, the cut-off is placed from the two groups, and the split is made again.
docs/descriptions.md says how the constants were fitted, and what they achieve.
"""

import numpy as np

from annotator.arrays import Floats
from annotator.learning.zero_shot.concepts import sigmoid

# The first split, and the highest cut-off: a photo above that matches in any library.
FIRST, STRICT = -1.1, -0.6
# The cut-off for a usual word: one with these two mean logits, that fits this share of the photos.
USUAL, USUAL_FITTING, USUAL_OTHERS, USUAL_SHARE = -1.6, 0.2, -5.2, 0.05
# How far the cut-off follows each mean, and falls with the logarithm of the share.
WITH_FITTING, WITH_OTHERS, WITH_SHARE = 0.45, 0.6, 0.66
# A few photos say little: each mean counts this many usual photos, and the share this many others.
PRIOR_PHOTOS, PRIOR_OTHERS = 2, 20
LEAST_SHARE = 0.007
ROUNDS, STEEPNESS = 3, 3.0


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
    return float(cut + (STRICT - cut) * none_fits)


def _mean(values: Floats, weights: Floats) -> float:
    return float(values @ weights / (weights.sum() + PRIOR_PHOTOS))
