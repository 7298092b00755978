"""Simulated libraries: days of photos, each photo with one of a few subjects."""

from dataclasses import dataclass, replace

import numpy as np
import pytest

from annotator.learning.context.circumstances import DAY, HOUR, Circumstances, Tree
from annotator.learning.context.following import SHOWN, Answers, Source, follow
from annotator.learning.context.looks import Looks
from annotator.learning.context.scopes import Clue

SEEDS = range(4)
TOWNS = [("UK", "England", "Leeds"), ("Japan", "Kyoto", "Kyoto"), ("Japan", "Nara", "Nara")]


@dataclass
class World:
    random: np.random.Generator
    day: np.ndarray
    seconds: np.ndarray
    subject: np.ndarray
    town: np.ndarray
    folders: list
    guessed: bool = False

    @classmethod
    def of(cls, seed, apart=20):
        random = np.random.default_rng(seed)
        day = np.repeat(np.arange(30), random.integers(12, 40, 30))
        seconds = (18_010 + apart * day) * DAY + random.integers(10 * HOUR, 16 * HOUR, len(day))
        subject, town = random.integers(4, size=len(day)), np.full(len(day), -1)
        return cls(random, day, np.sort(seconds), subject, town, [("photos",)] * len(day))

    def some(self, mask, count=3):
        return np.sort(self.random.choice(np.flatnonzero(mask), count, replace=False))

    def follow(self, name, given, rejected=(), source=Source.PERSON, listed=False):
        every = np.ones(len(self.day), bool)
        places, folders = Tree(TOWNS, self.town), Tree(self.folders, np.arange(len(every)))
        library = Circumstances.of(every, self.seconds, every & self.guessed, places, folders)
        levels, rejected = tuple(name.split("|")), np.array(rejected, np.intp)
        answers = Answers(levels, given, rejected, source, lambda: every & listed)
        return follow(library, answers, Looks(self.likeness))

    def likeness(self, photos):
        return np.equal.outer(self.subject[photos], self.subject[photos]).astype("f"), photos

    def shown(self, *arguments, **more):
        mask, found = np.zeros(len(self.day), bool), self.follow(*arguments, **more)
        if found:
            mask[found.photos[found.confidence >= SHOWN]] = True
        return mask


@pytest.fixture(params=SEEDS)
def world(request):
    return World.of(request.param)


@pytest.mark.parametrize("name", ["Anna's wedding", "Omas Geburtstag", "Events|Smith", "Bali 2019"])
def test_three_photos_of_an_occasion_suggest_exactly_its_day(world, name):
    assert (world.shown(name, world.some(world.day == 7)) == (world.day == 7)).all()


@pytest.mark.parametrize("name", ["dog", "black dogs", "wedding cake", "Anna", "to print", "Hund"])
def test_a_thing_a_person_or_a_remark_stays_put(world, name):
    assert world.follow(name, world.some(world.day == 7)) is None


def test_two_photos_or_guessed_dates_are_not_enough(world):
    assert world.follow("wedding", world.some(world.day == 7, 2)) is None
    assert replace(world, guessed=True).follow("wedding", world.some(world.day == 7)) is None


def test_an_unknown_name_follows_the_day_unless_its_photos_were_picked_for_their_look(world):
    day = np.flatnonzero(world.day == 7)
    world.subject[day] = np.arange(len(day)) + 10
    assert (world.shown("Meier & Schulz", day[:3]) == (world.day == 7)).all()
    for name in ("Meier & Schulz", "ireland"):
        assert np.delete(world.shown(name, day[:3], source=Source.FILES), day[:3]).mean() < 0.02
    assert world.follow("red admiral", day[:3]) is None
    assert world.follow("Meier & Schulz", day[:3], source=Source.TABLE, listed=True) is None
    world.subject[day[:3]] = 9
    assert world.follow("Meier & Schulz", day[:3]) is None


@pytest.mark.parametrize("name", ["lumia 800", "holiday", "party"])
@pytest.mark.parametrize("count", [1, 3, 5])
def test_words_on_photos_at_random_reach_almost_nothing(name, count):
    worlds = map(World.of, range(40))
    shown = [one.shown(name, one.some(one.day >= 0, count), source=Source.FILES) for one in worlds]
    assert np.concatenate(shown).mean() < 0.005


def test_a_trip_fills_the_days_between_its_examples():
    world = World.of(0, apart=2)
    given = np.concatenate([world.some(world.day == day, 1) for day in (10, 12, 14)])
    assert (world.shown("Italy trip", given) == ((world.day >= 10) & (world.day <= 14))).all()


def test_a_word_all_over_a_busy_year_follows_nothing():
    for world in (World.of(seed, apart=2) for seed in SEEDS):
        assert world.follow("holiday", world.some(world.day >= 0, 70)) is None


def test_a_day_does_not_reach_another_country(world):
    day = np.flatnonzero(world.day == 7)
    world.town[day[:6]], world.town[day[6:9]] = 0, 1
    assert (np.flatnonzero(world.shown("Tom's party", day[:3])) == [*day[:6], *day[9:]]).all()


def test_a_town_or_country_takes_every_visit(world):
    world.town[:] = 0
    world.town[np.isin(world.day, [3, 20])], world.town[world.day == 9] = 1, 2
    given = world.some(world.day == 3)
    assert (world.shown("Kyoto", given) == (world.town == 1)).all()
    assert (world.shown("Japan", given) == (world.town > 0)).all()


def test_what_merely_happens_at_home_does_not_follow_the_town(world):
    world.town[:] = world.day > 20
    assert world.follow("Mister Whiskers", world.some(world.day <= 20, 30)) is None


def test_a_folder_counts_if_it_bears_the_name_and_is_not_the_whole_library(world):
    world.guessed, given = True, world.some(world.day == 7)
    assert replace(world, folders=[("wedding",)] * len(world.day)).follow("wedding", given) is None
    world.folders = [("scans", "Wedding" if day == 7 else "1987") for day in world.day]
    assert world.follow("Anna's wedding", given).spans[0].clue == Clue.FOLDER
    assert (world.shown("Anna's wedding", given) == (world.day == 7)).all()


def test_a_day_does_not_spread_over_its_years_folder(world):
    world.folders = [("photos", f"batch {day // 5}") for day in world.day]
    assert (world.shown("Anna's wedding", world.some(world.day == 7)) == (world.day == 7)).all()


def test_subjects_in_folders_of_their_own_keep_what_the_pictures_say(world):
    world.guessed, world.subject = True, world.day
    world.folders = [("species", "atala" if day == 7 else str(day)) for day in world.day]
    found = world.follow("atala", world.some(world.day == 7))
    assert not found.alone
    assert (world.day[found.photos] == 7).all()


def test_rejections_only_ever_take_photos_away(world):
    given = world.some(world.day == 7)
    others = world.random.permutation(np.setdiff1d(np.flatnonzero(world.day == 7), given))
    shown = [world.shown("wedding", given, others[:count]) for count in range(len(others) + 1)]
    assert all((one <= shown[0]).all() for one in shown)
    assert shown[1].sum() >= len(others) // 2


def test_two_rejections_in_a_row_end_it_at_the_longest_pause(world):
    day = np.flatnonzero(world.day == 7)
    world.seconds[day] = world.seconds[day[0]] + 60 * np.arange(len(day))
    world.seconds[day[6:]] += 600
    assert world.shown("wedding", day[:3], day[8:9])[day].all()
    assert (np.flatnonzero(world.shown("wedding", day[:3], day[8:10])) == day[:6]).all()
