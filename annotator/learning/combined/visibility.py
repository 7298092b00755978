"""Whether a keyword says what photos show. "2012", "lumia" and "to print" do not."""

import numpy as np

from annotator.arrays import Floats
from annotator.learning.combined.cues import Cues
from annotator.learning.combined.said import Said
from annotator.learning.significance import log_bayes_factor
from annotator.learning.zero_shot.concepts import ramp, sigmoid

# A keyword with fewer bursts than this is never called unlearnable.
LEAST_TESTED = 6
# The prior log odds against a stray word: of one that means what its name says, and of one that
# is visible under a name that says nothing, as a pet's is.
NAMED, UNNAMED = -0.7, -1.5
# What these gain if someone confirmed it for a photo, or if it is one of very many rivals.
CONFIRMED, CLASSIFYING = 2.5, 4.0
# Examples whose cosine to the others' mean is in this range come to be alike, even if the
# library is so full of their like that their ranks prove nothing.
ALIKE = 0.82, 0.88


def visibility(said: Said, cues: Cues) -> Floats:
    """(words,): its probability. A keyword earns it by its name, or by its examples' likeness."""
    counts, starts, found = said.counts, said.given.indptr, cues.prototypes
    resemblance = np.zeros(len(counts), np.float32)
    for word in np.flatnonzero(counts > 1):
        span = slice(starts[word], starts[word + 1])
        # A few look-alikes among the examples do not speak for the rest.
        ranks = np.maximum(found.example_ranks[span], np.median(found.example_ranks[span]))
        resemblance[word] = log_bayes_factor(ranks, said.cells[span])
    # Two examples' ranks are one piece of evidence, and among many keywords some are lucky.
    resemblance = resemblance * (1 - 1 / counts.clip(1)) - np.log(counts.clip(1))
    cosines = said.mean(found.example_cosines)
    deviation = np.sqrt((said.mean(found.example_cosines**2) - cosines**2).clip(0))
    # In a library of one subject any photos are alike, which proves nothing of a few of them.
    widespread = said.given @ (said.sampled >= 0).astype(np.float32) > cues.sample_size / 2
    apart = np.maximum(
        ramp(cosines - deviation - found.usual_cosines, 0.03, 0.07), said.confirmed | widespread
    )
    alike = ramp(cosines, *ALIKE) * apart * (counts > 1)
    rivals = cues.rivals.counts
    prior = CONFIRMED * said.confirmed + CLASSIFYING * (rivals / (rivals + 10)) ** 2
    named = NAMED + cues.name_evidence
    unnamed = UNNAMED + resemblance + alike * (counts.clip(max=5) + (-1 - resemblance).clip(0))
    return np.where(counts > 0, sigmoid(prior + np.logaddexp(named, unnamed)), np.float32(1))
