import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage

from annotator.learning.people import matching
from annotator.learning.people.grouping import LINKAGE, NO_GROUP, Faces, extend_groups
from annotator.learning.people.offers import Offer, offers

NONE = np.empty(0, np.int64)


def unit(vectors):
    return (vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)).astype(np.float32)


def crowd(seed, people=30, count=400):
    random = np.random.default_rng(seed)
    who = random.integers(0, people, count)
    centres = unit(random.normal(size=(people, 128)))
    return unit(centres[who] + 0.7 * unit(random.normal(size=(count, 128)))), who


def faces_of(vectors, groups=None, pictures=None, clear=None, placed=None):
    count = len(vectors)
    return Faces(
        vectors,
        np.arange(count) if pictures is None else np.array(pictures),
        np.ones(count, bool) if clear is None else np.array(clear),
        np.full(count, NO_GROUP) if groups is None else np.array(groups),
        np.zeros(count, bool) if placed is None else np.array(placed),
    )


def together(groups):
    return np.equal.outer(groups, groups)


@pytest.mark.parametrize("seed", range(4))
def test_groups_are_those_of_average_linkage_in_any_number_of_steps(seed):
    vectors, _ = crowd(seed)
    expected = fcluster(linkage(vectors, "average", "cosine"), 1 - LINKAGE, "distance")
    groups = np.full(len(vectors), NO_GROUP)
    for rows in np.array_split(np.arange(len(vectors)), 1 + 7 * seed):
        before = groups
        groups = extend_groups(faces_of(vectors, groups), rows, groups.max() + 1)
        assert set(before[before >= 0]) <= set(groups)
    assert (together(groups) == together(expected)).all()


def test_an_unclear_face_joins_a_group_but_neither_starts_nor_bridges_one():
    one, other, third = np.eye(3, 128, dtype=np.float32)
    vectors = unit(np.array([one, one, other, other, *[one + other] * 6, third, third]))
    groups = extend_groups(faces_of(vectors, clear=[True] * 4 + [False] * 8), np.arange(12), 0)
    assert groups[0] == groups[1] != groups[2] == groups[3]
    assert set(groups[4:10]) <= {groups[0], groups[2]} and set(groups[10:]) == {NO_GROUP}


def test_faces_in_one_picture_and_groups_that_a_person_parted_stay_apart():
    vectors = np.tile(np.eye(1, 128, dtype=np.float32), (3, 1))
    twins = extend_groups(faces_of(vectors[:2], pictures=[7, 7]), np.arange(2), 0)
    assert twins[0] != twins[1]
    parted = faces_of(vectors, [0, 1, NO_GROUP], placed=[True, True, False])
    assert extend_groups(parted, np.array([2]), 2).tolist() in ([0, 1, 0], [0, 1, 1])


def test_a_person_is_matched_by_any_example_of_a_childhood():
    ages = np.linspace(0, 2.5 * np.pi / 2, 300)
    childhood = np.zeros((300, 128), np.float32)
    childhood[:, 0], childhood[:, 1] = np.cos(ages), np.sin(ages)
    assert unit(childhood.mean(axis=0)) @ childhood[0] < matching.LOWEST
    examples = matching.spread_out(childhood)
    assert len(examples) == matching.MOST_EXAMPLES
    person = matching.Person(examples, childhood[:0], NONE, NONE, NONE)
    assert set(matching.suggest(faces_of(childhood), np.arange(300), {5: person})[0]) == {5}


@pytest.mark.parametrize("seed", range(4))
def test_nobody_is_suggested_twice_in_a_picture_or_where_they_were_rejected(seed):
    vectors, who = crowd(seed, people=5, count=200)
    pictures = np.random.default_rng(seed).integers(0, 40, 200)
    people = {
        one: matching.Person(vectors[who == one][:2], vectors[:0], NONE, NONE, np.array([one]))
        for one in range(5)
    }
    chosen, confidence = matching.suggest(
        faces_of(vectors, pictures=pictures), np.arange(200), people
    )
    found = chosen != matching.NOBODY
    assert (chosen[found] == who[found]).all() and (confidence[found] >= 0.5).all()
    pairs = list(zip(pictures[found], chosen[found], strict=True))
    assert sorted(pairs) == sorted(
        {pair for pair in zip(pictures, who, strict=True) if pair[0] != pair[1]}
    )


def test_a_couple_is_told_apart_and_a_place_is_nobody():
    ada, ben, garden = 1, 2, 3
    faces = [(photo, 10) for photo in (0, 1, 2, 3)] + [(photo, 20) for photo in (2, 3, 4, 5)]
    tags = [(photo, ada if group == 10 else ben) for photo, group in faces]
    tags += [(photo, garden) for photo in (0, 1, 2, 4, 6, 7, 8)]
    assert set(offers(np.array(tags), np.array(faces), 9)) == {Offer(ada, 10, 4), Offer(ben, 20, 4)}


def test_two_who_look_alike_part_once_there_are_more_of_their_faces():
    own = np.eye(16, dtype=np.float32)
    # Each has three ordinary faces, and a first one that leans towards the other.
    vectors = np.array(
        [own[0] + 0.5 * own[1], own[1] + 0.5 * own[0]]
        + [own[person] + 0.5 * own[2 + 3 * person + n] for n in range(3) for person in (0, 1)]
    )
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    groups, history = np.empty(0, np.int64), []
    for count in range(1, len(vectors) + 1):
        flags = np.ones(count, bool)
        faces = Faces(vectors[:count], np.arange(count), flags, np.append(groups, -1), ~flags)
        groups = extend_groups(faces, np.array([count - 1]), 10 * count)
        history.append(len(set(groups)))
    assert history[1] == 1 and history[-1] == 2
    assert len(set(groups[2::2])) == len(set(groups[3::2])) == 1
