"""Suggestions in libraries as people have them: few tags, lopsided ones, and words not to be seen.

Each library goes through the real commands, whose export holds the suggestions shown. Rankings
need every score, so they come from the same model fitted on arrays, as `tagkin evaluate` fits it.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from annotator.arrays import Floats, Mask, Rows
from annotator.evaluation.corpus import corpus_of
from annotator.evaluation.trials import Trial
from annotator.learning import measures
from annotator.learning.combined.model import Combined
from annotator.tables import read_table
from benchmarks import own_path
from benchmarks.figures import Figure
from benchmarks.samples import feature_source
from benchmarks.simulating import STRAY_WORDS, Simulated, column, corel_rows, data_set, stray_texts

SURE = 0.8
BEST_RIGHT = {1: "0.62", 2: "0.72", 5: "0.80"}
F1 = {(1, False): "0.58", (5, False): "0.78", (1, True): "0.55", (5, True): "0.70"}


@dataclass(frozen=True)
class Case:
    name: str
    # The data set of which the library has every photo, if any.
    whole: str | None
    library: Simulated
    # The photos that are scored.
    judged: Rows
    # Figure to target.
    figures: dict[str, str]
    # Tags that the library had, and was trained on, before.
    earlier: Simulated | None = None


def species_cases() -> Iterator[Case]:
    data, numbers = data_set("butterflies"), column("butterflies", "number").astype(int)
    species, random = data.truth.argmax(axis=1), np.random.default_rng(0)
    for shots, half in ((1, False), (2, False), (5, False), (1, True), (5, True)):
        # The species left when half are unknown had no part in choosing the settings.
        library = data.tagging(np.flatnonzero((numbers <= shots) & (species % 2 >= half))).in_use()
        figures = {"F1": F1.get((shots, half), "")} | ({} if half else {"best": BEST_RIGHT[shots]})
        name = f"butterflies, {shots} each" + ", half the species unknown" * half
        yield Case(name, "butterflies", library, np.flatnonzero(library.untagged), figures)
    sizes, shots = random.choice([2, 3, 5, 8, 16], 100), random.choice([0, 1, 1, 2, 5], 100)
    library = data.tagging(np.flatnonzero(numbers <= np.minimum(shots, sizes - 1)[species]))
    library = library.photos(np.flatnonzero(numbers <= sizes[species])).in_use()
    name = "butterflies, 2 to 16 photos and 0 to 5 examples each"
    yield Case(name, None, library, np.flatnonzero(library.untagged), {"F1": "", "best": ""})


def scene_cases() -> Iterator[Case]:
    data, test = data_set("corel5k"), corel_rows("test")
    order = np.random.default_rng(0).permutation(corel_rows("train"))
    sure = {"sure": "", "sure and right": "0.80"}
    for count in (2, 5, 20, 60, 250):
        library = data.tagging(order[:count]).in_use()
        figures = {"F1": "", "mAP": "", "mAP with no tags": "no higher"} | sure
        yield Case(f"Corel5k, {count} tagged", "corel5k", library, test, figures)
    for word in ("tiger", "train", "beach"):
        own = order[data.truth[order, data.words.index(word)]]
        library = data.tagging(own[:30]).in_use()
        yield Case(f"Corel5k, 30 photos of {word} tagged", "corel5k", library, test, figures)

    polar = data.words.index("polar")
    bears, rest = (order[data.truth[order, polar] == wanted] for wanted in (True, False))
    earlier = data.tagging(np.concatenate([bears[:70], rest[:180]]))
    earlier = replace(earlier, given=earlier.given & (np.arange(len(data.words)) != polar)).in_use()
    library = data.tagging(bears[:5]).keywords(np.array([polar]))
    library = replace(library, words=["Knut"], texts=feature_source().keyword_embeddings(["Knut"]))
    name = "Corel5k, five polar bears named Knut after 250 other tags"
    yield Case(name, "corel5k", library, np.flatnonzero(library.untagged), {"F1": ""}, earlier)


def stray_cases() -> Iterator[Case]:
    """Five files bring 24 words: four that they all have, and four of each one's own."""
    for name in ("corel5k", "faces"):
        data = data_set(name)
        files = np.random.default_rng(0).choice(len(data.truth), 5, replace=False)
        given = np.zeros((len(data.truth), len(STRAY_WORDS)), bool)
        given[files, :4] = given[np.repeat(files, 4), np.arange(4, 24)] = True
        library = replace(data, words=[*STRAY_WORDS], texts=stray_texts(), truth=given, given=given)
        untagged = np.flatnonzero(library.untagged)
        yield Case(f"{name}, stray words on five files", name, library, untagged, {"reach": "0.02"})


def on_arrays(library: Simulated) -> tuple[Floats, Mask]:
    model = Combined().fit(library.examples)
    scores = model.score(library.features)
    return scores, model.choose(scores)


def through_commands(case: Case) -> Floats:
    with own_path.holding(case.library, case.whole) as tagkin:
        if case.earlier:
            own_path.suggested(tagkin, case.earlier)
        return own_path.suggested(tagkin, case.library)


def figures_of(case: Case, scores: Floats, shown: Floats) -> Iterator[Figure]:
    """`shown` is the confidence of each suggestion shown, and 0 elsewhere."""
    library, truth = case.library, case.library.truth[case.judged]
    scores, shown = scores[case.judged], shown[case.judged]

    def mean_precision(ranking: Floats) -> float:
        return float(np.nanmean(measures.average_precision(truth, ranking)))

    def untagged() -> float:
        return mean_precision(on_arrays(library.tagging(case.judged[:0]))[0][case.judged])

    values = {
        "F1": lambda: 2 * (truth & (shown > 0)).sum() / (truth.sum() + (shown > 0).sum()),
        "best": lambda: truth[np.arange(len(truth)), scores.argmax(axis=1)][truth.any(1)].mean(),
        "mAP": lambda: mean_precision(scores),
        "mAP with no tags": untagged,
        "sure": lambda: (shown >= SURE).sum(),
        "sure and right": lambda: measures.ratio(truth[shown >= SURE].sum(), (shown >= SURE).sum()),
        "reach": lambda: shown.any(axis=1).mean(),
    }
    for name, target in case.figures.items():
        if name != "sure and right" or values["sure"]():
            yield Figure(f"{case.name}: {name}", float(values[name]()), "", None, target)


def agreement(case: Case, shown: Floats) -> Figure:
    """With the suggestions of `tagkin evaluate`, for a table of the same photos and tags."""
    library, source = case.library, feature_source()
    table = source.cache / "few-tags.csv"
    own_path.write_table(table, library, np.arange(len(library.paths)), splits=True)
    corpus = corpus_of(read_table(table), 0, lambda message: None)
    features = source.features([*corpus.rows, *corpus.untagged], Combined().needs)
    texts = library.texts[[library.words.index(w) for w in corpus.words[: corpus.training_words]]]
    evaluated = Trial(corpus, Combined(), features, texts).summary["adaptive"]["f1"]
    scored = library.untagged & library.truth.any(axis=1)
    exported = measures.word_means(library.truth[scored], shown[scored] > 0)["f1"]
    return Figure(f"{case.name}: export's F1 less evaluate's", exported - evaluated, "", None, "0")


def run(quick: bool) -> list[Figure]:
    if quick:
        small = data_set("butterflies", step=40).tagging(np.arange(10)).in_use()
        cases = [Case("40 butterflies", None, small, np.arange(10, 40), {"F1": ""})]
    else:
        cases = [*species_cases(), *scene_cases(), *stray_cases()]
    figures: list[Figure] = []
    for case in cases:
        shown = through_commands(case)
        figures += figures_of(case, on_arrays(case.library)[0], shown)
        if "F1" in case.figures and not case.earlier:
            figures.append(agreement(case, shown))
    return figures
