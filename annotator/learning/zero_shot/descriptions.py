"""How well photos fit a free description."""

from typing import Any

from numpy.typing import NDArray

from annotator.arrays import Floats
from annotator.learning.zero_shot.concepts import sigmoid
from annotator.learning.zero_shot.starter import Starter

# A photo matches from the first, and is offered under "see more" from the second.
MATCH, WEAK = 0.25, 0.05


def relevance(query: Floats, embeddings: NDArray[Any], starter: Starter) -> Floats:
    """(photos,) in 0..1. It does not depend on which other photos the library holds."""
    logits = starter.for_sentences.logits(query[None], embeddings)[:, 0]
    # Long descriptions reach logits at which float32 probabilities would tie.
    return sigmoid(logits / (1 + logits.clip(0) / 12))
