"""How plain words match the text in pictures."""

import numpy as np
from numpy.typing import NDArray

from annotator.queries.catalogue.catalogue import Catalogue
from annotator.queries.search import known
from annotator.queries.search.results import INCIDENTAL_TEXT, TEXT_SCORE


def raise_written(
    catalogue: Catalogue, phrase: str, scores: NDArray[np.float32], only_sure: bool
) -> None:
    """Gives the photos in which the phrase is written their score, unless they have a better one.

    Whoever types "dog" wants dogs before a receipt for dog food, and "-dog" keeps that receipt.
    A name, a number or several words in a row are asked for as they are written.
    """
    slots = np.flatnonzero(catalogue.photo_texts.containing(phrase, catalogue.size))
    if not len(slots):
        return
    is_subject = (
        known.keywords_named(catalogue, phrase)
        or known.keywords_having(catalogue, phrase)
        or (phrase.isalpha() and known.is_everyday(phrase))
    )
    if not (is_subject and only_sure):
        scores[slots] = np.maximum(scores[slots], INCIDENTAL_TEXT if is_subject else TEXT_SCORE)
