"""How well photos fit a free description, and where its results end."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from annotator.arrays import Floats
from annotator.learning.zero_shot.concepts import INTERCEPT, SLOPE, concepts, logit, sigmoid, unit
from annotator.learning.zero_shot.cut_off import cut_off
from annotator.learning.zero_shot.names import known_names
from annotator.learning.zero_shot.starter_entries import broad_words

# A photo matches from the first, and is offered under "see more" from the second.
MATCH, WEAK = 0.25, 0.05
# Above the cut-off, the share of right photos rises about this much faster than the logit says.
RISE = 2.0
# At most this many photos are needed to place the cut-off.
SAMPLE = 2048
# Logits lost when a look-alike explains the photo, times its cosine with the word. A concept
# nearer than SAME_THING is no look-alike, and USUAL_LIKENESS is that of any concept.
LOOK_ALIKE, SAME_THING, USUAL_LIKENESS = 4.0, 0.8, 0.05


class Compared:
    """Photos beside the everyday concepts. That is most of the work, and serves any text."""

    def __init__(self, embeddings: NDArray[Any]) -> None:
        self.embeddings = np.asarray(embeddings, np.float32)
        self.fits = concepts(damped=False).fits(self.embeddings)
        self.rivalry = concepts(damped=False).rivalry(self.fits)


class Description:
    """An embedded text, as it applies to the library that `sample` is drawn from."""

    def __init__(self, text: Floats, sample: Compared) -> None:
        self.concepts = known = concepts(damped=False)
        word = known_names().word_for(text)
        # A word such as "crane" has a narrower prompt, which must not replace what was typed.
        self.word = word if word in known.prompts else None
        self.text = known.vectors[known.prompts.index(self.word)] if self.word else text
        # The photos that fit best are among the nearest to this.
        self.direction = self.text
        self.look_alikes = None
        if self.word:
            members = known.members(self.word)
            likeness = known.meanings @ unit(known.direction(self.text))
            self.look_alikes = likeness.clip(0) * (~members & (likeness < SAME_THING))
            if self.word in broad_words():
                centre = self.text + known.vectors[members].mean(axis=0)
                self.direction = unit(known.direction(centre))
        logits = self.logits(sample)
        self.cut_off = cut_off(logits)
        self.sample_relevance = self._relevance(logits)

    def logits(self, photos: Compared) -> Floats:
        """(photos,). They do not depend on the library."""
        known, fits, rivalry = self.concepts, photos.fits, photos.rivalry
        if self.word and self.word in broad_words():
            logits = known.collected(self.word, fits) + INTERCEPT - rivalry
        else:
            logits = known.text_fits(self.text[None], photos.embeddings, fits)[:, 0] - rivalry
        if self.look_alikes is not None:
            shares = np.exp((fits - rivalry[:, None]) / SLOPE)
            logits -= LOOK_ALIKE * (shares @ self.look_alikes - USUAL_LIKENESS)
        return np.asarray(logits, np.float32)

    def relevance(self, embeddings: NDArray[Any]) -> Floats:
        """(photos,) in 0..1, and MATCH at the cut-off."""
        return self._relevance(self.logits(Compared(embeddings)))

    def _relevance(self, logits: Floats) -> Floats:
        above = logits - self.cut_off
        logits = np.where(above > 0, RISE * above, above) + logit(MATCH)
        # Long descriptions reach logits at which float32 probabilities would tie.
        return sigmoid(logits / (1 + logits.clip(0) / 12))
