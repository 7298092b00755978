import numpy as np
import pytest

from annotator.learning.zero_shot.cut_off import LENIENT, STRICT, cut_off


def library(fitting, mean=0.0, others=-5.5, size=1000):
    noise = np.random.default_rng(0).normal(0, 1, size)
    return (np.where(np.arange(size) < fitting, mean, others) + noise).astype(np.float32)


def test_the_commoner_a_word_the_lower_its_cut_off():
    cuts = [cut_off(library(fitting)) for fitting in (10, 100, 500)]
    assert cuts[0] > cuts[1] > cuts[2]


def test_look_alikes_raise_it():
    assert cut_off(library(100, others=-4)) > cut_off(library(100, others=-6))


@pytest.mark.parametrize("size", [0, 1, 30, 2000])
def test_a_word_that_fits_nothing_is_held_to_the_strictest(size):
    assert cut_off(library(0, size=size)) == pytest.approx(STRICT, abs=0.05)


@pytest.mark.parametrize("fitting", [10, 100, 500, 1000])
def test_it_parts_two_clear_groups_whatever_their_sizes(fitting):
    logits = library(fitting, mean=1.0)
    wrong = (logits >= cut_off(logits)) != (np.arange(len(logits)) < fitting)
    assert wrong.sum() <= 0.1 * fitting


def test_a_few_far_better_photos_end_the_results_among_fair_fits():
    logits = library(16, mean=6.0, others=-0.5)
    assert 16 <= (logits >= cut_off(logits)).sum() <= 20


def test_photos_that_are_ruled_out_do_not_drag_it_down():
    assert cut_off(library(100, others=-40)) >= LENIENT
