"""Shares a shoot's photos among subjects: keywords that exclude each other, as species do.

Photos that resemble each other and no subject form groups, which compete as subjects without a
name. Otherwise a new species would be taken for the known one that is nearest.
"""

from dataclasses import dataclass

import numpy as np

from annotator.arrays import Floats, Mask

# The likeness of two photos of one subject, until the examples show it.
USUAL_COHESION = 0.3
# As shares of that cohesion: where clusters are cut, and where "none of these" stands.
CLUSTER_CUT, NONE = 0.45, 0.4
# A cluster is left to a subject if it is this much as like its examples as it is like itself.
BELONGS = 0.65
SMALLEST_GROUP = 3
ROUNDS = 8
# Logits for each unit of likeness: to a subject's mean, and in weighting a photo's neighbours.
SHARPNESS, NEIGHBOUR_SHARPNESS = 23, 10
# In a subject's mean, against a photo that was given it. More lets it drift to another species.
GUESSED_WEIGHT = 0.4
# A subject that is common in the shoot is likelier; most that a library knows are absent from it.
SIZE_WEIGHT = 1.0
# A keyword with this penalty is as good as ruled out for a cluster.
RULED_OUT = 2.0


@dataclass(frozen=True)
class Sharing:
    """Each is (photos, subjects and then groups)."""

    probabilities: Floats
    # Orders the photos even where the probabilities round to 0.
    log_probabilities: Floats
    # To the mean of the other photos.
    likeness: Floats


def share(
    likeness: Floats, given: Mask, penalties: Floats, inside: Mask, ungrouped: Mask
) -> Sharing:
    """Soft k-means in which given photos stay put, and no photo counts towards its own score.

    `given` and `penalties`, in logits, are (photos, subjects); each subject has an example.
    `inside` are the shoot's own photos, and `ungrouped` those of them that may form groups.
    """
    members, free = given.astype(np.float32), ~given.any(axis=1)
    cohesion = float(np.mean([*_within(likeness, members), USUAL_COHESION]))
    cohesion = max(cohesion, USUAL_COHESION / 2)
    groups = _groups(likeness, members, penalties, ungrouped & free, cohesion)
    members = np.column_stack([members, *groups]).astype(np.float32)
    penalties = np.pad(penalties, ((0, 0), (0, len(groups))))
    neighbours = np.exp(NEIGHBOUR_SHARPNESS * likeness)
    np.fill_diagonal(neighbours, 0)
    neighbours /= neighbours.sum(axis=1, keepdims=True).clip(1e-9)
    none = np.full((len(members), 1), SHARPNESS * NONE * cohesion, np.float32)
    weights = np.where(free, GUESSED_WEIGHT, 1).astype(np.float32)[:, None]
    for _ in range(ROUNDS):
        to_means = _to_means(likeness, weights * members)
        logits = SHARPNESS * to_means + np.log(neighbours @ members + 1e-3) - penalties
        logits += SIZE_WEIGHT * np.log((members[inside].sum(axis=0) - members).clip(0) + 1)
        logits -= np.log(np.exp(np.hstack([logits, none])).sum(axis=1, keepdims=True))
        members[free] = np.exp(logits[free].clip(-30))
    return Sharing(members, logits, to_means)


def resembles(likeness: Floats, cluster: Mask, members: Floats, share: float) -> Mask:
    """(subjects,): whether the cluster is `share` as like their members as it is like itself."""
    own = float(_within(likeness, cluster[:, None].astype(np.float32))[0])
    # A cluster that is tight by chance is judged more as the usual subject would be.
    own = min(own, (own + USUAL_COHESION) / 2)
    to_members = likeness[cluster].mean(axis=0) @ members / members.sum(axis=0)
    return np.asarray(to_members >= share * own)


def _to_means(likeness: Floats, members: Floats) -> Floats:
    sums = likeness @ members
    squares = (members * sums).sum(axis=0) - 2 * members * sums + members**2
    return np.asarray(((sums - members) / np.sqrt(squares.clip(1e-4))).clip(-1, 1), np.float32)


def _within(likeness: Floats, members: Floats) -> Floats:
    """The mean likeness of two members, for each column that has as many."""
    members = members[:, members.sum(axis=0) > 1]
    counts = members.sum(axis=0)
    sums = (members * (likeness @ members)).sum(axis=0) - counts
    return np.asarray(sums / (counts * (counts - 1)))


def _groups(
    likeness: Floats, members: Floats, penalties: Floats, among: Mask, cohesion: float
) -> list[Mask]:
    from scipy.cluster.hierarchy import fcluster, linkage

    rows = np.flatnonzero(among)
    if len(rows) < SMALLEST_GROUP:
        return []
    distances = 1 - likeness[np.ix_(rows, rows)][np.triu_indices(len(rows), 1)]
    clusters = np.zeros(len(among), np.intp)
    clusters[rows] = fcluster(linkage(distances, "average"), 1 - CLUSTER_CUT * cohesion, "distance")
    groups = []
    for number in np.flatnonzero(np.bincount(clusters[rows]) >= SMALLEST_GROUP):
        inside = clusters == number
        open_to = penalties[inside].mean(axis=0) < RULED_OUT
        if not resembles(likeness, inside, members[:, open_to], BELONGS).any():
            groups.append(inside)
    return groups
