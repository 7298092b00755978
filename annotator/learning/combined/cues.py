"""What speaks for a keyword on a photo, and what is known of the keyword itself.

A cue is linear in the photo's embedding and in the logit of the keyword's name. A trait is one
number for each keyword. Both are centred and scaled to be of order 1.
"""

import numpy as np
from numpy.typing import NDArray

from annotator.arrays import Floats, batches
from annotator.learning.combined.background import Background, spread, standardised
from annotator.learning.combined.linear import Linear
from annotator.learning.combined.prototypes import Prototypes
from annotator.learning.combined.rivals import Rivals
from annotator.learning.combined.said import Said
from annotator.learning.zero_shot.concepts import concepts, ramp, sigmoid, unit

# The logit of a photo about which nothing is known.
UNKNOWN = -4.5
# A name's logit on its own photos is mostly above this, and an unrelated name's mostly below.
FITTING_NAME = -3.8
# The share of the sample that echoes a name, and its weight in a large sample.
ECHOING_SHARE, ECHO = 1 / 150, 0.2


class Cues:
    def __init__(self, said: Said, background: Background, texts: Floats | None) -> None:
        """Without `texts`, no name says anything."""
        (words, photos), counts = said.pairs, said.counts
        size, dimensions = background.photos.shape
        names = name_logits(texts, background.photos, len(counts))
        on_examples = np.empty(len(words), np.float32)
        for batch in batches(len(said.embeddings), 2048):
            logits = name_logits(texts, said.embeddings[batch], len(counts))
            inside = (photos >= batch.start) & (photos < batch.stop)
            on_examples[inside] = logits[photos[inside] - batch.start, words[inside]]
        usual, deviation = names.mean(axis=0), spread(names).clip(0.3)
        standing_out = (on_examples - usual[words]) / deviation[words]
        # "Mum" half fits every photo of a family, and must fit her own photos better than that.
        needed = (usual + 2).clip(FITTING_NAME, 1.5)
        evidence = (on_examples - needed[words]).clip(-3, 3) + 0.7 * (standing_out - 1).clip(-1, 2)
        # The log odds by which the examples say that the name describes them.
        # A name that fits some of the library's photos starts ahead.
        peak = np.quantile(names, 0.99, axis=0).astype(np.float32)
        head_start = 2.2 * ramp(peak, -3, 0) * ramp(peak - usual, 2, 3.5)
        self.name_evidence = said.mean(evidence) * np.sqrt(counts) + head_start
        # The photos of a dog called Rose fit "rose" no better than any others do.
        trust = np.where(counts > 0, sigmoid(1 + self.name_evidence), np.float32(1))
        named = (names - usual) * (trust / deviation)
        self.sample_size = size
        self.names_on_examples, self.echo = on_examples, echo(background, names)
        self.telling = trust * ramp(usual, -1.5, -3.5)

        self.rivals = Rivals.among(said.given, said.tagged, said.embeddings, background)
        self.prototypes = found = Prototypes(said, background, self.rivals, named)
        zeros, nothing = np.zeros_like(counts), np.zeros((len(counts), dimensions), np.float32)
        self.linear = {
            "likeness": Linear.of(found.likeness / 3, found.likeness @ background.mean / -3, zeros),
            "cosine": Linear.of(10 * found.means, zeros - 8, zeros),
            "name": Linear.of(nothing, (1 - trust) * UNKNOWN / 3, trust / 3),
            "name_rank": Linear.of(nothing, -usual, zeros + 1).times(trust / deviation / 2),
            "constant": Linear.of(nothing, zeros + 1, zeros),
        }
        # For each example, what the cues that depend on it would be without its burst.
        self.held_out: dict[str, NDArray[np.floating]] = {
            "likeness": found.held_out_likeness / 3,
            "cosine": 10 * found.example_cosines - 8,
        }

        likeness, rivals = background.centred @ found.likeness.T, self.rivals.counts
        top = np.partition(likeness, -(few := min(size, max(2, size // 200))), axis=0)[-few:]
        exclusive = self.rivals.exclusiveness
        names = names * trust + (1 - trust) * UNKNOWN
        self.traits: dict[str, NDArray[np.floating]] = {
            "one": zeros + 1,
            "scarcity": counts.clip(1) ** -0.5,
            "exclusive": exclusive,
            "rivals": np.log1p(rivals) / 3,
            # Whether most photos are like some keyword, so that few can be of unknown kinds.
            "coverage": exclusive * np.float32(np.quantile(likeness.max(axis=1), 0.3) / 2 - 1.5),
            "coherence": said.mean(found.example_likeness).clip(-2, 8) / 4,
            "recruited": np.log1p(found.recruited),
            "peak": top.mean(axis=0).clip(0, 15) / 3,
            "typical": 10 * found.usual_cosines - 7,
            # Whether the examples' mean is the library's, which is then all of one kind.
            "uniform": ramp(found.means @ unit(background.mean), 0.93, 0.98),
            "agreement": 2 * (standardised(likeness) * named).mean(axis=0),
            "misnamed": 1 - trust,
            "name_on_examples": (said.mean(on_examples) * trust + (1 - trust) * UNKNOWN) / 3,
            "name_mean": (names.mean(axis=0) + 5) / 3,
            "name_spread": names.std(axis=0) / 2,
            "name_peak": (peak * trust + (1 - trust) * UNKNOWN) / 3,
            "name_frequency": np.log(sigmoid(names).mean(axis=0) + np.float32(1e-3)) / 2 + 2,
        }


def echo(background: Background, names: Floats) -> Linear:
    """What likeness to the photos that a name fits best adds to it. It keeps their mean logit.

    `names` is (the background's photos, words).
    """
    size = len(names)
    count = min(size, max(3, round(ECHOING_SHARE * size)))
    best = (names >= np.partition(names, -count, axis=0)[-count]) * sigmoid(names / 1.5)
    weights = unit(best.T @ background.directions)
    likeness, usual = background.centred @ weights.T, names.mean(axis=0)
    # As z-scores, in the name's own units.
    scale = spread(names) / spread(likeness)
    rise = (best * (names - usual)).sum(axis=0).clip(1e-9)
    ratio = ((best * likeness).sum(axis=0) * scale / rise).clip(0, 2)
    weights *= scale[:, None]
    share = np.full_like(ratio, ECHO * size / (size + 500))
    return Linear.of(weights, ratio * usual - weights @ background.mean, -ratio).times(share)


def name_logits(texts: Floats | None, embeddings: Floats, words: int) -> Floats:
    if texts is None:
        return np.full((len(embeddings), words), UNKNOWN, np.float32)
    return concepts().logits(texts, embeddings)
