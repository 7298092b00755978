"""Keywords that came with a list, and that no photo has. A list may bring tens of thousands."""

from collections import defaultdict

import numpy as np

from annotator.queries.catalogue.catalogue import Catalogue
from annotator.queries.catalogue.vocabulary import Word


def is_idle(catalogue: Catalogue, word: Word) -> bool:
    """Nothing is said or suggested of it, nor of any keyword below it."""
    return word.dormant and word.id not in _in_use(catalogue)[0]


def family_in_use(catalogue: Catalogue, keyword_id: int) -> list[int]:
    """The keyword, and those below it that can have photos."""
    if not catalogue.vocabulary.children.get(keyword_id):
        return [keyword_id]
    below = _in_use(catalogue)[1].get(keyword_id, ())
    return [keyword_id, *(member for child in below for member in family_in_use(catalogue, child))]


def _in_use(catalogue: Catalogue) -> tuple[set[int], dict[int | None, list[int]]]:
    """Their ids, and the same by parent."""
    if "keywords in use" not in catalogue.memo:
        keys, live = catalogue.said.keys, catalogue.vocabulary.live
        said = np.append(keys[:1], keys[1:][keys[1:] != keys[:-1]])
        ids, below = set[int](), defaultdict(list)
        for keyword_id in sorted({*said.tolist(), *catalogue.predicted}):
            word = live.get(keyword_id)
            while word and word.id not in ids:
                ids.add(word.id)
                below[word.parent_id].append(word.id)
                word = live.get(word.parent_id or 0)
        catalogue.memo["keywords in use"] = ids, below
    found: tuple[set[int], dict[int | None, list[int]]] = catalogue.memo["keywords in use"]
    return found
