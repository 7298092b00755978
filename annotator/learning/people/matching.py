"""Who a face is, from the faces that people have named.

A face is compared with each of a person's examples and not with their mean, since those may span
a childhood.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from annotator.arrays import Floats, Rows, batches
from annotator.learning.people.grouping import NO_GROUP, Faces, Numbers

NOBODY = -1
MOST_EXAMPLES = 64
# The cosine to the closest example that suggests a person. It rises with the logarithm of the
# number of examples, as each is one more chance of a stranger's likeness.
MATCH, PER_DOUBLING = 0.48, 0.005
# Less is needed in the group of an example, and on a photo that has the person's keyword.
IN_GROUP, ON_TAGGED = 0.2, 0.14
UNCLEAR = 0.03
LOWEST = MATCH - IN_GROUP
# A face this much closer to one that is known not to be the person is not suggested.
REJECTED_MARGIN = 0.1
# The cosine above what is needed that takes the odds up by a factor of e.
SPREAD = 0.04


@dataclass(frozen=True)
class Person:
    examples: Floats
    # Faces that someone said are not this person.
    others: Floats
    # The groups in which most named faces are theirs.
    groups: Numbers
    # Pictures that have their keyword, and those on which no face may be suggested as them.
    tagged: Numbers
    closed: Numbers
    rejected_rows: Rows = field(default_factory=lambda: np.empty(0, np.intp))


def spread_out(vectors: NDArray[Any], count: int = MOST_EXAMPLES) -> Floats:
    """Up to `count` faces that leave none of the others far from all of them."""
    faces = np.asarray(vectors, np.float32)
    if len(faces) <= count:
        return faces
    # Half are typical, as the farthest are also the likeliest to be mistakes or poor views.
    chosen = np.linspace(0, len(faces) - 1, count // 2).astype(int).tolist()
    nearest = (faces @ faces[chosen].T).max(axis=1)
    while len(chosen) < count:
        chosen.append(int(nearest.argmin()))
        np.maximum(nearest, faces @ faces[chosen[-1]], out=nearest)
    return np.asarray(faces[chosen])


def closest(vectors: NDArray[Any], examples: Floats) -> Floats:
    """For each vector, its highest cosine to an example."""
    found = np.full(len(vectors), -1, np.float32)
    for batch in batches(len(vectors)) if len(examples) else ():
        found[batch] = (examples @ vectors[batch].astype(np.float32, copy=False).T).max(axis=0)
    return found


def suggest(faces: Faces, rows: Rows, people: Mapping[int, Person]) -> tuple[Numbers, Floats]:
    """The person, or NOBODY, and the confidence for each of these rows.

    They must be all the unnamed faces of their pictures. A person is suggested once in each.
    """
    vectors = faces.vectors[rows].astype(np.float32)
    pictures, groups = faces.pictures[rows], faces.groups[rows]
    candidates: list[tuple[float, float, int, int]] = []
    for person_id, person in people.items():
        cosines = closest(vectors, person.examples)
        near = np.flatnonzero(cosines >= LOWEST)
        if not len(near):
            continue
        cosines = cosines[near]
        in_group = np.isin(groups[near], person.groups) & (groups[near] != NO_GROUP)
        relief = np.maximum(IN_GROUP * in_group, ON_TAGGED * np.isin(pictures[near], person.tagged))
        needed = MATCH + PER_DOUBLING * np.log2(len(person.examples)) - relief
        margins = cosines - needed - UNCLEAR * ~faces.clear[rows[near]]
        fits = (margins >= 0) & ~np.isin(pictures[near], person.closed)
        fits &= ~np.isin(rows[near], person.rejected_rows)
        fits &= closest(vectors[near], person.others) < cosines + REJECTED_MARGIN
        # Relatives may share a group, so between two people the closer face counts for more.
        ranks = cosines + relief / 4
        found = zip(ranks[fits], margins[fits], near[fits].tolist(), strict=True)
        candidates += [(rank, margin, place, person_id) for rank, margin, place in found]

    chosen, confidence = np.full(len(rows), NOBODY), np.zeros(len(rows), np.float32)
    seen = set()
    for _, margin, place, person_id in sorted(candidates, reverse=True):
        if chosen[place] == NOBODY and (pictures[place], person_id) not in seen:
            seen.add((pictures[place], person_id))
            chosen[place], confidence[place] = (
                person_id,
                min(1 / (1 + np.exp(-margin / SPREAD)), 0.99),
            )
    return chosen, confidence
