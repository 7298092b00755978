"""Fits `annotator.learning.combined.coefficients`, and prints them.

    python -m benchmarks.calibrating

It sees Corel5k's training rows, the first half of coco1k, and the keywords of every second
butterfly species.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.optimize import minimize

from annotator.arrays import Floats, Mask
from annotator.learning.combined.background import Background
from annotator.learning.combined.coefficients import COEFFICIENTS
from annotator.learning.combined.cues import Cues, name_logits
from annotator.learning.combined.said import Said
from annotator.learning.zero_shot.concepts import sigmoid, unit
from benchmarks.simulating import Simulated, corel_rows, data_set, stray_texts

Random = np.random.Generator
Case = tuple[str, Simulated]
ROUNDS, JUDGED, RIDGE = 4, 350, 2e-4


def species(
    random: Random, data: Simulated, shots: Any, known: float, count: int = 100, sizes: Any = 16
) -> Simulated:
    """`shots` and `sizes` may be lists, from which each species draws its own."""
    chosen = random.permutation(100) if count > 50 else 2 * random.permutation(50)
    rows, tagged = [], []
    for place, word in enumerate(chosen[:count]):
        own = random.permutation(np.flatnonzero(data.truth[:, word]))[
            : random.choice(np.ravel(sizes))
        ]
        rows += list(own)
        if place < max(1, count * known):
            tagged += list(own[:-1][: random.choice(np.ravel(shots))])
    return data.tagging(np.array(tagged)).photos(np.array(rows)).in_use()


def scenes(random: Random, data: Simulated, tagged: int, size: int) -> Simulated:
    return (
        data.photos(random.permutation(len(data.truth))[:size]).tagging(np.arange(tagged)).in_use()
    )


def subject(random: Random, data: Simulated, tagged: int, others: int, alone: bool) -> Simulated:
    """Photos of one subject are tagged, with all their keywords or with that one `alone`."""
    word = random.choice(np.flatnonzero(data.truth.sum(axis=0) >= tagged + 20))
    own, rest = (random.permutation(np.flatnonzero(data.truth[:, word] == x)) for x in (1, 0))
    own = own[: max(100, len(own) * others // len(rest))]
    library = data.photos(np.concatenate([own, rest[:others]])).tagging(np.arange(tagged))
    return library.keywords(np.array([word])) if alone else library.in_use()


def misnamed(random: Random, library: Simulated) -> Simulated:
    names = np.vstack([stray_texts(), random.choice(data_set("corel5k").texts, 12)])
    return replace(library, texts=random.choice(names, len(library.words)))


def one_tag_each(random: Random, library: Simulated) -> Simulated:
    lots = random.random(library.given.shape) * library.given
    return replace(library, given=library.given & (lots == lots.max(axis=1)[:, None])).in_use()


def distinct(data: Simulated) -> Simulated:
    """The species moved apart, as those of an easier subject would be."""
    photos = data.features["embedding"].astype(np.float32)
    means = data.truth @ (data.truth.T @ photos / data.truth.sum(axis=0)[:, None])
    centre = photos.mean(axis=0)
    moved = unit(centre + 1.4 * (means - centre) + 0.8 * (photos - means))
    return replace(data, features={**data.features, "embedding": moved})


def species_cases(random: Random, corel: Simulated) -> Iterator[Case]:
    data = data_set("butterflies")
    for shots in (1, 2, 5):
        known = random.choice([0.5, 1.0])
        yield f"{shots} each", species(random, data, shots, 1)
        for _ in range(2):
            yield f"{shots} each, half unknown", species(random, data, shots, 0.5)
            yield "one or two species", species(random, data, shots, 0.04, 50)
        yield "unequal species", species(random, data, shots, known, sizes=[2, 3, 5, 8, 16, 16])
        yield "distinct species", species(random, distinct(data), shots, known)
        for count in (5, 10, 30):
            yield "few species", species(random, data, shots, random.choice([0.4, 1]), count)
        yield "misnamed species", misnamed(random, species(random, data, shots, known))
        yield "misnamed species", misnamed(random, species(random, data, shots, 0.1, 30))
        others = corel.photos(random.permutation(len(corel.truth))[:1000])
        yield "species among scenes", species(random, data, shots, known, 20).beside(others)
    for known in (0.5, 1.0):
        yield "unequal examples", species(random, data, [1, 1, 2, 3, 5, 10], known)


def scene_cases(random: Random, corel: Simulated) -> Iterator[Case]:
    coco = data_set("coco1k").photos(np.arange(500))
    # What people give names of their own is a thing, such as a pet, and not "sky".
    names = name_logits(corel.texts, corel.features["embedding"], len(corel.words))
    things = corel.keywords(np.flatnonzero((names * corel.truth).sum(axis=0) > 0))
    for tagged in (2, 2, 2, 5, 5, 20, 20, 60, 250):
        yield f"{tagged} scenes", scenes(random, corel, tagged, random.choice([1000, 4000]))
    for tagged in (2, 2, 5, 5, 5, 10):
        yield "small library", scenes(random, corel, tagged, random.choice([25, 80]))
    for tagged in (2, 5, 5, 20, 60):
        yield "coco1k", scenes(random, coco, tagged, 500)
    for data, tagged in ((corel, 10), (corel, 40), (corel, 150), (coco, 30)):
        yield "one tag each", one_tag_each(random, scenes(random, data, tagged, 1500))
    for tagged in (3, 10, 20, 40):
        yield f"{tagged} of one subject", subject(random, corel, tagged, 2000, alone=False)
    for tagged in (1, 2, 3, 5, 5, 10, 20, 50):
        for name, others in (
            ("one keyword", 2000),
            ("one main keyword", random.choice([0, 10, 40, 300])),
        ):
            yield name, subject(random, corel, tagged, others, alone=True)
            library = subject(random, things, tagged, others, alone=True)
            yield f"{name}, misnamed", misnamed(random, library)


@dataclass(frozen=True)
class Judged:
    """The cues on some untagged photos of one library, and the truth."""

    case: str
    cues: dict[str, Floats]
    traits: dict[str, Floats]
    strengths: Floats
    exclusiveness: Floats
    truth: Mask
    # Of each keyword in the loss.
    weights: Floats

    @classmethod
    def of(cls, case: str, library: Simulated, random: Random) -> "Judged":
        photos = library.features["embedding"].astype(np.float32)
        said = Said.of(library.examples, np.arange(len(photos)))
        cues = Cues(said, Background(photos), library.texts)
        rows = random.permutation(np.flatnonzero(library.untagged))[:JUDGED]
        names = name_logits(library.texts, photos[rows], len(library.words))
        unseen = np.isin(library.words, data_set("butterflies").words[1::2])
        return cls(
            case,
            {name: cue.logits(photos[rows], names) for name, cue in cues.linear.items()},
            {name: np.array([cues.traits[t] for t in of]) for name, of in COEFFICIENTS.items()},
            cues.rivals.strengths.toarray(),
            cues.rivals.exclusiveness,
            library.truth[rows],
            (~unseen / np.sqrt(library.truth[rows].sum(axis=0) + 3)).astype(np.float32),
        )

    def loss(self, coefficients: dict[str, Floats]) -> tuple[float, Floats]:
        """The log loss after rivalry, and its gradient."""
        logits = sum(self.cues[c] * (coefficients[c] @ self.traits[c]) for c in COEFFICIENTS)
        odds = np.exp(np.clip(logits, -30, 30))
        against = 1 + odds @ self.strengths
        final = logits - self.exclusiveness * np.log(against)
        errors = self.weights * (sigmoid(final) - self.truth)
        losses = self.weights * (np.logaddexp(0, final) - self.truth * final)
        errors -= odds * (errors * self.exclusiveness / against @ self.strengths.T)
        slopes = [self.traits[c] @ (errors * self.cues[c]).sum(axis=0) for c in COEFFICIENTS]
        return float(losses.sum(dtype=float)), np.concatenate(slopes)


def libraries(seed: int) -> list[Judged]:
    random, corel = np.random.default_rng(seed), data_set("corel5k").photos(corel_rows("train"))
    cases = (case for cases in (species_cases, scene_cases) for case in cases(random, corel))
    return [Judged.of(name, library, random) for name, library in cases]


def by_cue(values: Any) -> dict[str, Floats]:
    ends = np.cumsum([len(traits) for traits in COEFFICIENTS.values()])
    return dict(zip(COEFFICIENTS, np.split(values.astype(np.float32), ends[:-1]), strict=True))


def fitted(judged: list[Judged]) -> dict[str, dict[str, float]]:
    """Each kind of library counts the same."""
    totals: Counter[str] = Counter()
    for one in judged:
        totals[one.case] += (one.truth * one.weights).sum()

    def loss(values: Any) -> tuple[float, Any]:
        total, slopes, coefficients = RIDGE * values @ values, 2 * RIDGE * values, by_cue(values)
        for one in judged:
            part, slope = one.loss(coefficients)
            total += part / float(totals[one.case] * len(totals))
            slopes += slope / (totals[one.case] * len(totals))
        return total, slopes

    start = np.array([value for traits in COEFFICIENTS.values() for value in traits.values()])
    options = {"maxiter": 120, "maxcor": 40}
    best = by_cue(minimize(loss, start, jac=True, method="L-BFGS-B", options=options).x)
    return {
        cue: {trait: round(float(value), 2) for trait, value in zip(traits, best[cue], strict=True)}
        for cue, traits in COEFFICIENTS.items()
    }


if __name__ == "__main__":
    print(fitted([one for seed in range(ROUNDS) for one in libraries(seed)]))
