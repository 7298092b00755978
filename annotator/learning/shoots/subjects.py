"""Shares a shoot's photos among subjects: keywords that exclude each other, as species do.

Photos that resemble each other and no subject form groups, which compete as subjects without a
name. Otherwise a new species would be taken for the known one that is nearest.
"""

from dataclasses import dataclass

import numpy as np

from annotator.arrays import Floats, Mask

# The likeness of two photos of one subject, until the examples show it.
USUAL_COHESION = 0.3
# As shares of that cohesion: where clusters are cut, the likeness to a subject's examples from
# which a cluster is left to that subject, and the likeness that "none of these" stands at.
CLUSTER_CUT, BELONGS, NONE = 0.45, 0.65, 0.4
SMALLEST_GROUP = 3
ROUNDS = 8
# Logits for each unit of likeness: to a subject's mean, and in weighting a photo's neighbours.
SHARPNESS, NEIGHBOUR_SHARPNESS = 20, 10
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
    cohesion = _cohesion(likeness, members)
    groups = _groups(likeness, members, penalties, ungrouped & free, cohesion)
    members = np.column_stack([members, *groups]).astype(np.float32)
    penalties = np.pad(penalties, ((0, 0), (0, len(groups))))
    neighbours = np.exp(NEIGHBOUR_SHARPNESS * likeness)
    np.fill_diagonal(neighbours, 0)
    neighbours /= neighbours.sum(axis=1, keepdims=True).clip(1e-9)
    none = np.full((len(members), 1), SHARPNESS * NONE * cohesion, np.float32)
    for _ in range(ROUNDS):
        to_means = _to_means(likeness, members)
        logits = SHARPNESS * to_means + np.log(neighbours @ members + 1e-3) - penalties
        logits += SIZE_WEIGHT * np.log((members[inside].sum(axis=0) - members).clip(0) + 1)
        logits -= np.log(np.exp(np.hstack([logits, none])).sum(axis=1, keepdims=True))
        members[free] = np.exp(logits[free].clip(-30))
    return Sharing(members, logits, to_means)


def _to_means(likeness: Floats, members: Floats) -> Floats:
    sums = likeness @ members
    squares = (members * sums).sum(axis=0) - 2 * members * sums + members**2
    return np.asarray(((sums - members) / np.sqrt(squares.clip(1e-4))).clip(-1, 1), np.float32)


def _cohesion(likeness: Floats, members: Floats) -> float:
    counts = members.sum(axis=0)
    within = (members * (likeness @ members)).sum(axis=0) - counts
    several = counts > 1
    means = within[several] / (counts * (counts - 1))[several]
    return max(float(np.mean([*means, USUAL_COHESION])), USUAL_COHESION / 2)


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
    to_examples, groups = likeness @ members / members.sum(axis=0), []
    for number in np.flatnonzero(np.bincount(clusters[rows]) >= SMALLEST_GROUP):
        inside = clusters == number
        own = _cohesion(likeness, inside[:, None].astype(np.float32))
        open_to = penalties[inside].mean(axis=0) < RULED_OUT
        if to_examples[inside].mean(axis=0)[open_to].max(initial=-1) < BELONGS * own:
            groups.append(inside)
    return groups
