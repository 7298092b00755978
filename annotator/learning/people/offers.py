"""Plain keywords that seem to be someone's name, because their photos share one face."""

from dataclasses import dataclass

import numpy as np

from annotator.learning.people.grouping import Numbers

LEAST_PHOTOS = 2
# The share of a keyword's photos with faces that must show the group, and the share of the group's
# tagged photos that must have the keyword. The first is low, as a person may fill several groups.
LEAST_COVERED, LEAST_CONSISTENT = 0.3, 0.5


@dataclass(frozen=True)
class Offer:
    keyword: int
    group: int
    # The photos that have both.
    photos: int


def offers(tags: Numbers, faces: Numbers, photo_count: int) -> list[Offer]:
    """`tags` are rows of (photo, keyword) and `faces` of (photo, group). The largest come first.

    A group and a keyword must each be the other's best match.
    """
    if not len(tags) or not len(faces):
        return []
    from scipy.sparse import csr_array

    def incidence(rows: Numbers) -> csr_array:
        table = csr_array((np.ones(len(rows), bool), rows.T), (photo_count, rows[:, 1].max() + 1))
        return table.astype(np.int32)

    tagged, shown = incidence(tags), incidence(faces)
    shared = (tagged.T @ shown).tocoo()
    (keywords, groups), both = shared.coords, shared.data
    covered = both / tagged.sum(axis=0)[keywords]
    consistent = both / (shown.T @ (tagged.sum(axis=1) > 0))[groups]
    # Two photos are a coincidence unless they are all that the keyword has.
    enough = (both > LEAST_PHOTOS) | ((both == LEAST_PHOTOS) & (covered > 0.6))
    fits = np.flatnonzero(enough & (covered >= LEAST_COVERED) & (consistent >= LEAST_CONSISTENT))
    agreement = 2 / (1 / covered + 1 / consistent)
    # Of two people who share the keyword's photos, the one seen more often is the likelier.
    sizes = shown.sum(axis=0)[groups]
    found: list[Offer] = []
    taken_keywords, taken_groups = set(), set()
    for at in fits[np.lexsort((-sizes[fits], -agreement[fits]))].tolist():
        offer = Offer(int(keywords[at]), int(groups[at]), int(both[at]))
        if offer.keyword not in taken_keywords and offer.group not in taken_groups:
            taken_keywords.add(offer.keyword)
            taken_groups.add(offer.group)
            found.append(offer)
    return sorted(found, key=lambda offer: -offer.photos)
