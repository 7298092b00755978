from dataclasses import replace

import numpy as np
import pytest

from annotator.learning.shoots.likeness import likeness_of
from annotator.learning.shoots.planning import LIKELY, TRIAL, Evidence, Plan

KNOWN = 4


def shoot(seed, sizes=(13, 13, 13, 13, 10)):
    """Species around a common mean. The first four have three examples outside the shoot."""
    random = np.random.default_rng(seed)
    species = np.repeat(np.arange(len(sizes)), sizes)
    points = 2 + random.normal(size=(len(sizes), 256))[species]
    points = (points + random.normal(size=points.shape)).astype(np.float32)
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
    points = np.random.default_rng(0).normal(size=(20, 50))
    centred = points - points.mean(axis=0)
    scatter = centred.T @ centred
    ridge = (0.015 + 2 / 20) * scatter.trace()
    products = centred @ np.linalg.solve(scatter + ridge * np.eye(50), centred.T)
    cosines = products / np.sqrt(np.outer(products.diagonal(), products.diagonal()))
    assert likeness_of(points.astype(np.float32)) == pytest.approx(cosines, abs=1e-4)


@pytest.mark.parametrize("count", [1, 2, 5])
def test_identical_photos_give_finite_answers(count):
    yes, none = np.ones(count, bool), np.zeros((count, 0), bool)
    points, bursts = np.ones((count, 8), np.float32), np.arange(count)
    plan = Plan(Evidence(points, bursts, yes, yes, none, none, none * np.float32(0), *none[[0, 0]]))
    assert all(np.isfinite(question.probabilities).all() for question in plan.questions)
    assert plan.guesses(bursts, 3) == []
