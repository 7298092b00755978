"""Recognises the starter vocabulary's words under other names, in any language."""

from functools import cache
from pathlib import Path

import numpy as np

from annotator.arrays import Floats
from annotator.learning.zero_shot.concepts import unit
from annotator.learning.zero_shot.starter_entries import broad_words, names

# The embeddings of the bare names. `python -m tests.learning.zero_shot.starter_vectors` makes them.
NAME_VECTORS = Path(__file__).with_name("names.npy")
# Added to the covariance of translations, in units of its mean eigenvalue.
SHRINKAGE = 3.0
# Most translations are nearer than this to their word; narrower and related words are not.
SAME_MEANING = 0.78


class Names:
    """Compares texts after whitening by the way in which names of one word differ.

    As it comes from the encoder, "Pferd" is no nearer to "horse" than "pony" is.
    """

    def __init__(self, vectors: Floats) -> None:
        self.words = np.array([word for _, word in names()])
        self.centre = vectors[np.unique(self.words, return_index=True)[1]].mean(axis=0)
        groups = [vectors[self.words == word] for word in broad_words()]
        spread = np.vstack([group - group.mean(axis=0) for group in groups])
        _, roots, axes = np.linalg.svd(spread, full_matrices=False)
        ridge = SHRINKAGE * (roots**2).sum() / vectors.shape[1]
        self.axes, self.damping = axes, 1 - np.sqrt(ridge / (roots**2 + ridge))
        self.meanings = self.meaning(vectors)

    def meaning(self, texts: Floats) -> Floats:
        centred = texts - self.centre
        return unit(centred - (centred @ self.axes.T * self.damping) @ self.axes)

    def word_for(self, text: Floats) -> str | None:
        """The word that a text, embedded with no template, is a name of."""
        likeness = self.meanings @ self.meaning(text)
        return str(self.words[likeness.argmax()]) if likeness.max() >= SAME_MEANING else None

    def same_word(self, name: str, text: Floats) -> str | None:
        """The same, but "beach volleyball" is narrower than "volleyball", however near it is."""
        word = self.word_for(text)
        is_narrower = word and set(word.split()) < set(name.lower().split())
        return None if is_narrower and (name.lower(), word) not in names() else word


@cache
def known_names() -> Names:
    return Names(np.load(NAME_VECTORS).astype(np.float32))
