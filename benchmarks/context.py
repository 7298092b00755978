"""Keywords that follow time, place or folder: real photos, under made-up dates and folders."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np

from annotator.arrays import FeatureArrays, Floats, Mask, Rows
from annotator.learning.context.circumstances import DAY, HOUR, Circumstances, Integers, Tree
from annotator.learning.context.following import SHOWN, Answers, Source, follow
from annotator.learning.context.looks import Looks, likeness_of_looks
from annotator.tables import read_table
from benchmarks.figures import Figure
from benchmarks.samples import feature_source, labels

# The data set, its photos a day, and the days from one outing to the next.
MAKE_UPS = {"Everyday": ("coco1k", 40, 25), "Collection": ("butterflies", 16, 3)}
LISTED = ("Anna and Tom's wedding", "Omas 80. Geburtstag", "Boda de Lucía", "Office party")
UNLISTED = ("Priya & Raj", "Polterabend", "Ruby's big day", "Henley Royal", "Abiball", "hen do")
PEOPLE_AND_PETS = ("Siobhan", "Uncle Bob", "Mister Whiskers", "Kwame Mensah", "Fido")
STRAYS = ("lumia", "ireland", "june", "2012")
TOWNS = [("Home", "Home", "Home"), ("Japan", "Nara", "Nara")]


@cache
def name_vector(name: str) -> Floats:
    return np.asarray(feature_source().keyword_embeddings([name])[0], np.float32)


@dataclass(frozen=True)
class Library:
    features: FeatureArrays
    outing: Integers
    circumstances: Circumstances
    with_encoder: bool

    def shown(self, name: str, given: Rows, source: Source = Source.PERSON) -> Mask:
        embeddings, looks = self.features["embedding"].astype(np.float32), self.features["look"]
        seen = Looks(lambda rows: (likeness_of_looks(looks[rows], looks[rows]), rows))
        if self.with_encoder:
            seen = Looks(
                lambda rows: (embeddings[rows] @ embeddings[rows].T, rows),
                lambda: name_vector(name),
                lambda rows: embeddings[rows],
            )
        shown = np.zeros(len(self.outing), bool)
        answers = Answers((name,), given, given[:0], source, shown.copy)
        if found := follow(self.circumstances, answers, seen):
            shown[found.photos[found.confidence >= SHOWN]] = True
        shown[given] = False
        return shown


def dated(outing: Integers, apart: int, random: np.random.Generator) -> Circumstances:
    """With a folder for every 12 outings, and every eighth outing in another town."""
    seconds = (18_010 + apart * outing) * DAY + random.integers(9 * HOUR, 20 * HOUR, len(outing))
    folders = Tree([("photos", f"card {number}") for number in range(len(outing))], outing // 12)
    places, live = Tree(TOWNS, (outing % 8 == 0).astype(int)), np.ones(len(outing), bool)
    return Circumstances.of(live, seconds, ~live, places, folders)


def reach(
    library: Library, subjects: list[tuple[str, ...]], trials: int
) -> Iterator[tuple[str, float]]:
    """For each case and trial, a share of the untagged photos that got the keyword."""
    random, outing = np.random.default_rng(1), library.outing

    def of(photos: Mask, name: str, given: Rows, source: Source = Source.PERSON) -> float:
        others = np.setdiff1d(np.flatnonzero(photos), given)
        return float(library.shown(name, given, source)[others].mean())

    def three(photos: Mask) -> Rows:
        return np.sort(random.choice(np.flatnonzero(photos), 3, replace=False))

    for trial in range(trials):
        day = outing == random.integers(outing.max())
        given = three(day)
        yield "Event, listed word: its day", of(day, LISTED[trial % len(LISTED)], given)
        yield "Event, listed word: other days", of(~day, LISTED[trial % len(LISTED)], given)
        yield "Event, unlisted name: its day", of(day, UNLISTED[trial % len(UNLISTED)], given)
        yield "Town: its photos", of(outing % 8 == 0, "Nara", three(outing % 8 == 0))
        name = PEOPLE_AND_PETS[trial % len(PEOPLE_AND_PETS)]
        yield "Person or pet: the day", of(day, name, given)
        five = np.sort(random.choice(len(outing), 5, replace=False))
        for case, files in (("five files", five), ("three files of a day", given)):
            reached = [of(outing >= 0, name, files, Source.FILES) for name in STRAYS]
            yield f"Stray words on {case}: all photos", float(np.mean(reached))
        for subject in sorted({word for row in np.flatnonzero(day) for word in subjects[row]}):
            having = day & [subject in words for words in subjects]
            if 3 <= having.sum() < day.sum():
                yield (
                    "Visible subject: the day without it",
                    of(day & ~having, subject, three(having)),
                )


def run(quick: bool) -> list[Figure]:
    figures = []
    for make_up, (data_set, a_day, apart) in MAKE_UPS.items():
        rows, random = read_table(labels(data_set)).rows, np.random.default_rng(0)
        subjects = [tuple(row.keywords) for row in rows]
        # Runs of four alike photos, as when someone stays with a subject for a while.
        runs = np.argsort([words[-1] for words in subjects], kind="stable").reshape(-1, 4)
        order = random.permutation(runs).ravel()[: 8 * a_day if quick else None]
        features = feature_source().features([rows[at] for at in order], ["embedding", "look"])
        outing = np.arange(len(order)) // a_day
        for with_encoder in (True, False):
            library = Library(features, outing, dated(outing, apart, random), with_encoder)
            shares = defaultdict(list)
            for case, share in reach(library, [subjects[at] for at in order], 2 if quick else 30):
                shares[case].append(share)
            label = f"{make_up}, {'with' if with_encoder else 'no'} encoder"
            figures += [Figure(f"{label}. {c}", 100 * np.mean(shares[c]), "%") for c in shares]
    return figures
