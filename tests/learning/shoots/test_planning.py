from dataclasses import replace

import numpy as np
import pytest

from annotator.learning.shoots.likeness import balancing_weights, likeness_of
from annotator.learning.shoots.planning import LIKELY, TRIAL, Evidence, Plan

KNOWN = 4


def shoot(seed, sizes=(13, 13, 13, 13, 10), poses=0):
    """Species around a common mean. The first four have three examples outside the shoot."""
    random = np.random.default_rng(seed)
    species = np.repeat(np.arange(len(sizes)), sizes)
    points = 2 + random.normal(size=(len(sizes), 256))[species]
    points = (points + random.normal(size=points.shape)).astype(np.float32)
    # Each species is seen in six ways, which are this far apart.
    ways = random.normal(size=(len(sizes), 6, 256))
    points += poses * ways[species, random.integers(6, size=len(species))]
    inside = (np.arange(len(species)) - species.searchsorted(species) >= 3) | (species >= KNOWN)
    given = (species[:, None] == np.arange(KNOWN)) & ~inside[:, None]
    nothing, every = np.zeros_like(given), np.ones(KNOWN, bool)
    bursts, confidences = np.arange(len(species)), nothing.astype(np.float32)
    evidence = Evidence(points, bursts, inside, inside, given, nothing, confidences, every, ~every)
    return species, evidence


def ticked(question):
    return set(question.rows[question.probabilities >= LIKELY].tolist())


@pytest.mark.parametrize("seed", range(5))
def test_known_species_are_ticked_and_a_new_one_is_a_group(seed):
    species, evidence = shoot(seed)
    found = {question.column: ticked(question) for question in Plan(evidence).questions}
    assert found == {
        column: set(np.flatnonzero((species == number) & evidence.inside).tolist())
        for number, column in enumerate([*range(KNOWN), None])
    }


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("main", [0, KNOWN])
def test_a_species_that_fills_half_the_shoot_is_held_together(seed, main):
    sizes = [8] * KNOWN + [5] * 8
    sizes[main] = 90
    species, evidence = shoot(seed, sizes, poses=0.4)
    found = [one.count for one in Plan(evidence).questions if species[one.rows[0]] == main]
    assert found == [pytest.approx(np.count_nonzero((species == main) & evidence.inside), abs=2)]


def test_alike_species_with_examples_are_not_one_large_subject():
    species, evidence = shoot(0, [13] * 10)
    alike = species < KNOWN
    evidence.points[alike] += np.random.default_rng(1).normal(size=256) * 2.5
    assert balancing_weights(evidence.points, evidence.given)[alike].min() == 1
    assert balancing_weights(evidence.points, evidence.given[:, :0])[alike].max() < 0.1


def test_photos_that_are_somewhat_unlike_the_examples_come_as_a_group():
    species, evidence = shoot(0, [13] * 10)
    own = (species == 0) & evidence.inside
    evidence.points[own] += np.random.default_rng(1).normal(size=256) * 0.5
    plan, rows = Plan(evidence), np.flatnonzero(own)
    assert ticked(plan.about(0)) == set(rows)
    assert [one.column for one in plan.questions if ticked(one) == set(rows)] == [None]
    assert plan.guesses(rows, 3) == [0]
    skipped = Plan(replace(evidence, ungrouped=evidence.ungrouped & ~own))
    assert [one.column for one in skipped.questions if ticked(one) == set(rows)] == [0]


def test_a_burst_is_no_new_species():
    _, evidence = shoot(0)
    rows = np.concatenate([np.arange(len(evidence.points)), np.full(6, 5)])
    by_photo = ("points", "bursts", "inside", "ungrouped", "given", "declined", "confidences")
    plan = Plan(replace(evidence, **{name: getattr(evidence, name)[rows] for name in by_photo}))
    assert ticked(plan.about(0)) >= set(np.flatnonzero(rows == 5).tolist())


def test_many_likely_photos_are_tried_with_a_few_first():
    _, evidence = shoot(0, (25, *[13] * 10))
    trial = Plan(evidence).about(0)
    assert (len(trial.rows), trial.more) == (TRIAL, 12)
    evidence.given[trial.rows, 0] = True
    assert len(ticked(Plan(evidence).about(0))) == 12


def test_answers_correct_the_tagger_on_alike_photos():
    species, evidence = shoot(0)
    evidence = replace(evidence, subjects=~evidence.subjects)
    evidence.confidences[species <= 1, 0] = 0.6
    assert set(species[list(ticked(Plan(evidence).about(0)))]) == {0, 1}
    evidence.declined[np.flatnonzero(species == 1)[3:9], 0] = True
    assert set(species[list(ticked(Plan(evidence).about(0)))]) == {0}


def test_likeness_is_the_cosine_after_whitening():
    points = np.random.default_rng(0).normal(size=(20, 50)).astype(np.float32)
    weights = np.linspace(0.03, 1, 20, dtype=np.float32)
    centred = points - np.average(points, axis=0, weights=weights)
    scatter = np.cov(points.T, aweights=weights, bias=True)
    ridge = (0.015 + 2 / 20) * scatter.trace()
    products = centred @ np.linalg.solve(scatter + ridge * np.eye(50), centred.T)
    cosines = products / np.sqrt(np.outer(products.diagonal(), products.diagonal()))
    assert likeness_of(points, weights) == pytest.approx(cosines, abs=1e-4)


@pytest.mark.parametrize("count", [1, 2, 5])
def test_identical_photos_give_finite_answers(count):
    yes, none = np.ones(count, bool), np.zeros((count, 0), bool)
    points, bursts = np.ones((count, 8), np.float32), np.arange(count)
    plan = Plan(Evidence(points, bursts, yes, yes, none, none, none * np.float32(0), *none[[0, 0]]))
    assert all(np.isfinite(question.probabilities).all() for question in plan.questions)
    assert plan.guesses(bursts, 3) == []
