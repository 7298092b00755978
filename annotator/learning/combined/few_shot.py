"""Learns keywords from their names, their examples however few, and the untagged photos.

Teaching one keyword and retraining all of them both call `learn`.

A keyword with two examples cannot be calibrated on them. So the weight of each cue is a linear
function of the keyword's traits, fitted once over many simulated libraries.
"""

from dataclasses import dataclass, replace
from functools import reduce
from operator import add
from typing import Any

import numpy as np
from numpy.typing import NDArray

from annotator.arrays import Floats, Mask, batches
from annotator.learning.combined.background import Background
from annotator.learning.combined.coefficients import COEFFICIENTS
from annotator.learning.combined.cues import Cues
from annotator.learning.combined.linear import Linear
from annotator.learning.combined.rivals import Rivals
from annotator.learning.combined.said import Said
from annotator.learning.combined.visibility import LEAST_TESTED, visibility
from annotator.learning.zero_shot.concepts import ramp, sigmoid

# The share of its logit that a keyword with one example takes from its name alone, at most.
NAME_KEPT = 0.7
# The values of the trait `agreement` between which the examples come to be such a corner.
NARROW = 0.8, 0.4
# The confidence from which such a keyword is shown.
SHOWN = 0.35
# What a keyword's highest confidence lacks of 1, at first. It falls with the fourth root of
# its examples, as far as there are as many rejections or rivals to show where it ends.
DOUBT = 0.18
# A keyword that has been tested, and is less likely than this to be visible, is not predicted.
LEAST_VISIBLE = 0.3


@dataclass(frozen=True)
class Learned:
    """On top of the logits of the keywords' names."""

    linear: Linear
    rivals: Rivals
    # (words,): the probability that it can be seen in photos at all, and its highest confidence.
    visible: Floats
    ceiling: Floats
    learnable: Mask
    # Each example's logit before rivalry, without its own burst; in the order of `Said.pairs`.
    held_out: Floats


def learn(said: Said, background: Background, texts: Floats | None) -> Learned:
    """Without `texts` the names say nothing."""
    cues = Cues(said, background, texts)
    names = Linear.unchanged(len(said.counts), background.photos.shape[1])
    zeros = np.zeros(len(said.counts), np.float32)
    weights = {
        cue: sum((np.float32(value) * cues.traits[name] for name, value in by.items()), start=zeros)
        for cue, by in COEFFICIENTS.items()
    }
    fitted = reduce(add, (cues.linear[cue].times(weight) for cue, weight in weights.items()))
    held_out = _held_out(said, cues, fitted, weights)
    # The name's say is in the order of the photos. Their level it may raise, but not lower.
    lift = said.mean(held_out - cues.names_on_examples).clip(0)
    named, kept = replace(names, bias=lift) + cues.echo, _names_share(said, cues)
    linear = fitted.times(1 - kept) + named.times(kept)
    words = said.pairs[0]
    held_out += kept[words] * (cues.names_on_examples + lift[words] - held_out)
    visible = visibility(said, cues)
    contrasted = np.minimum(said.counts, said.rejected.sum(axis=1) + cues.rivals.counts)
    return Learned(
        linear,
        cues.rivals,
        visible,
        1 - DOUBT * contrasted.clip(1) ** -0.25,
        (said.counts < LEAST_TESTED) | (visible >= LEAST_VISIBLE),
        held_out,
    )


def confidence(
    logits: NDArray[np.floating], visible: Floats | float, ceiling: Floats | float
) -> Floats:
    """What lies above a half is squeezed under the ceiling, which changes no order."""
    plain = sigmoid(logits) * np.float32(visible)
    return np.asarray(plain - (plain - 0.5).clip(0) * (2 - 2 * np.float32(ceiling)), np.float32)


def _names_share(said: Said, cues: Cues) -> Floats:
    """A name that fits its examples, and not most other photos too, keeps a say of its own.

    More examples lessen it, unless they are a corner of what it names: the sky above trains.
    """
    scarce = np.maximum(said.counts.clip(1) ** -0.25, ramp(cues.traits["agreement"], *NARROW))
    share = NAME_KEPT * scarce * cues.telling * (1 - cues.rivals.exclusiveness)
    return np.where(said.counts > 0, share, np.float32(1))


def _held_out(said: Said, cues: Cues, linear: Linear, weights: dict[str, Any]) -> Floats:
    (words, photos), names = said.pairs, cues.names_on_examples
    logits = np.empty(len(words), np.float32)
    for batch in batches(len(words), 4096):
        pairs = words[batch], said.embeddings[photos[batch]], names[batch]
        logits[batch] = linear.paired(*pairs)
        for cue, values in cues.held_out.items():
            change = values[batch] - cues.linear[cue].paired(*pairs)
            logits[batch] += weights[cue][words[batch]] * change
    # Without its only example, a keyword is its name.
    return np.where(said.counts[words] > 1, logits, names)
