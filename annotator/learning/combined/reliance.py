"""How far the ensemble, which learns from tagged photos alone, can speak for the whole library."""

from dataclasses import dataclass

import numpy as np

from annotator.arrays import Floats
from annotator.learning.base import GIVEN, Examples
from annotator.learning.combined.background import Background
from annotator.learning.combined.ensemble import Ensemble
from annotator.learning.zero_shot.concepts import ramp

# The ensemble has half proved a word with this many examples of it, or this many tagged photos.
HALF_AT_EXAMPLES, HALF_AT_PHOTOS = 40, 1000
# It has half the say in all words with this many tagged photos, if they are a fair sample.
HALF_AT_FAIR = 60
# The squared distance of their mean from the library's, as a share of one photo's, at which they
# begin and cease to be one. Photos of a single subject are at about 0.4.
FAIR = 0.02, 0.15
# Enough to keep an unproven keyword under 0.8.
LOPSIDED_DOUBT = 0.03


@dataclass(frozen=True)
class Reliance:
    # (words,) in 0..1: its share of the logit, and how far it vouches for the word.
    share: Floats
    proof: Floats
    # What its highest confidence loses because the tagged photos are lopsided.
    doubt: Floats


def reliance_on(
    ensemble: Ensemble, tagged: Examples, given: Floats, rivals: Floats, background: Background
) -> Reliance:
    """`given` counts each word's examples, tagged or only confirmed, and `rivals` its rivals."""
    photos, judged = len(tagged.labels), ensemble.judged
    examples = (tagged.labels == GIVEN).sum(axis=0)
    # It cannot learn from photos on which a word is not known, nor from those only confirmed. It
    # also takes a kind that nobody has tagged for the nearest one that someone has.
    informed = (judged / photos * (examples + 0.1) / (given + 0.1)) ** 2 * (examples < judged)
    offset = tagged.features["embedding"].mean(axis=0, dtype=np.float32) - background.mean
    bias = offset @ offset / (background.covariance.trace() + 1e-9) - 1 / photos
    fair, weight = ramp(bias, FAIR[1], FAIR[0]), informed / (1 + rivals) ** 2
    proof = fair * (examples / HALF_AT_EXAMPLES) ** 2 + (judged / HALF_AT_PHOTOS) ** 2
    proof *= ensemble.learnable
    share = proof + fair * (judged / HALF_AT_FAIR) ** 1.5
    doubt = LOPSIDED_DOUBT * (1 - fair) * (examples > 0) / (1 + rivals)
    return Reliance(
        _probability(share * weight), _probability(proof * weight), doubt.astype(np.float32)
    )


def _probability(odds: Floats) -> Floats:
    return np.asarray(odds / (1 + odds), np.float32)
