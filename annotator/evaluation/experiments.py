"""The experiments of the two papers, and of DIMATEX's proposals for further work."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from annotator.arrays import FeatureArrays
from annotator.evaluation.corpus import Corpus
from annotator.evaluation.features import FeatureSource
from annotator.evaluation.trials import Trial, training_examples
from annotator.learning import methods
from annotator.learning.evidence import Evidence
from annotator.learning.patsi.model import Patsi
from annotator.learning.refinement import Quality
from annotator.learning.settings import PAPER_DIMATEX

Variant = tuple[str, Mapping[str, object]]

SLIDES_SETS = {"set 1 (HSV)": "hsv", "set 2 (RGB)": "rgb", "set 3": "look"}
SURFACE_KS = (1, 2, 3, 5, 8, 12, 19, 30, 45, 64)
SURFACE_TS = tuple(round(0.2 * step, 1) for step in range(1, 11))


def paper(**changes: object) -> Variant:
    return "dimatex", PAPER_DIMATEX | changes


def paper_grid(segmenter: str) -> dict[str, Variant]:
    return {
        f"{features.upper()} {split.upper()}": paper(
            features=features, split=split, segmenter=segmenter
        )
        for features in ("lab", "flab", "flabt")
        for split in ("e1", "e2")
    }


def plan(with_cuts: bool) -> dict[str, dict[str, Variant]]:
    """The variants to run, under headings."""
    cuts = {"DIMATEX, normalized cuts": paper_grid("ncut")}
    cuts["DIMATEX, normalized cuts"]["default settings"] = ("dimatex", {"segmenter": "ncut"})
    slides = {"distances": tuple(SLIDES_SETS.values())}
    return {
        "DIMATEX, fast segmenter": paper_grid("fast") | {"default settings": ("dimatex", {})},
        **(cuts if with_cuts else {}),
        "DIMATEX, further work on FLABT E1": {
            "five words a photo": paper(length=5),
            "words above a threshold": paper(),
            "joint thresholds": paper(split="joint"),
            "compressed tenfold": paper(compression=10),
            "13 discriminant axes": paper(projection="discriminant", dimensions=13),
            "6 discriminant axes": paper(projection="discriminant", dimensions=6),
            "three intervals": paper(intervals=3),
        },
        "PATSI": {
            **{name: ("patsi", {"distance": kind}) for name, kind in SLIDES_SETS.items()},
            **{f"set 3, L{p}": ("patsi", {"distance": "look-minkowski", "p": p}) for p in (1, 2)},
            "set 3, no hub correction": ("patsi", {"hubness": 0}),
            "set 3, equation 8": ("patsi", {"criterion": "photo"}),
            **{
                f"set 3, {transfer} transfer": ("patsi", {"transfer": transfer})
                for transfer in ("root", "constant", "linear", "exponential")
            },
        },
        "multiPATSI": {
            f"{strategy}, {name}": (f"multipatsi-{strategy}", options)
            for name, options in (("sets 1 to 3", slides), ("default distances", {}))
            for strategy in ("best", "weighted")
        },
    }


def transfer_surface(corpus: Corpus, features: FeatureArrays) -> dict[str, Any]:
    """PATSI's precision, recall and F1 over (k, t), by leave-one-out on the training photos."""
    patsi = Patsi()
    examples = training_examples(corpus, {kind: features[kind] for kind in patsi.needs})
    evidence = Evidence.of(examples, patsi.needs)
    votes, quality = patsi.leave_one_out(evidence), Quality(evidence.given, evidence.known, "word")
    values = np.stack([quality(votes(k), np.array(SURFACE_TS)) for k in SURFACE_KS], axis=1)
    surfaces = dict(zip(("precision", "recall", "f1"), values.tolist(), strict=True))
    return {"k": SURFACE_KS, "t": SURFACE_TS, **surfaces}


def run_experiments(corpus: Corpus, source: FeatureSource, with_cuts: bool) -> dict[str, Any]:
    variants = [
        (heading, name, variant)
        for heading, group in plan(with_cuts).items()
        for name, variant in group.items()
    ]
    kinds = {kind for *_, variant in variants for kind in methods.create(*variant).needs}
    features = source.features(corpus.rows, sorted(kinds))
    results: dict[str, dict[str, Any]] = {}
    for done, (heading, name, variant) in enumerate(variants):
        source.progress(done / len(variants), "Running the papers' experiments")
        trial = Trial(corpus, methods.create(*variant), features)
        extra = {"method": variant[0], "options": variant[1], "best_20": trial.best_words(20)}
        results.setdefault(heading, {})[name] = trial.summary | extra
    return {"experiments": results, "surface": transfer_surface(corpus, features)}
