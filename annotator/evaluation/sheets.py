"""An evaluation's results as tables of text, which the terminal and the report both show."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from annotator.learning.measures import LENGTHS

Results = Mapping[str, Any]


@dataclass(frozen=True)
class Sheet:
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]

    def text(self) -> str:
        lines = [self.columns, *self.rows]
        first, *widths = (max(map(len, column)) for column in zip(*lines, strict=True))
        aligned = [
            "  ".join([name.ljust(first), *map(str.rjust, cells, widths)]) for name, *cells in lines
        ]
        return "\n".join([self.title, *aligned])


def cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.3f}"
    return f"{value:,}" if isinstance(value, int) else str(value)


def percent(value: float | None) -> str:
    return "n/a" if value is None else f"{value:.1f}%"


def described(values: Results) -> str:
    return ", ".join(
        f"{name.replace('_', ' ')} {' '.join(value) if isinstance(value, tuple) else value}"
        for name, value in values.items()
    )


def headline(results: Results) -> list[str]:
    return [
        f"Trained on {results['train']:,} photos, tested on {results['test']:,}; "
        f"{results['vocabulary']:,} words.",
        *(
            f"{name.title()}: {described(results[name])}."
            for name in ("settings", "learned")
            if results[name]
        ),
        f"mAP {results['map']:.3f}, mean gain {percent(results['mean_gain'])}, "
        f"{results['mean_length']:.1f} words a photo.",
    ]


def score_sheet(results: Results) -> Sheet:
    rows = {"five words": results["five"], "adaptive": results["adaptive"]}
    rows |= {f"adaptive, best {count} words": means for count, means in results["best"].items()}
    return Sheet(
        "Means over words",
        ["annotation", "precision", "recall", "F1", "N+"],
        [[name, *map(cell, means.values())] for name, means in rows.items()],
    )


def gain_sheet(results: Results) -> Sheet:
    return Sheet(
        "Normalised score and gain over the prior",
        ["words", *map(str, LENGTHS)],
        [
            ["score", *map(cell, results["normalised_score"])],
            ["prior", *map(cell, results["prior_score"])],
            ["gain", *map(percent, results["gain"])],
        ],
    )


def word_sheet(results: Results) -> Sheet:
    return Sheet(
        "Each word, adaptive length",
        ["word", "train", "test", "predicted", "precision", "recall", "F1", "AP"],
        [list(map(cell, word.values())) for word in results["words"]],
    )


def experiment_sheet(heading: str, variants: Results) -> Sheet:
    rows = []
    for name, result in variants.items():
        learned = {key: value for key, value in result["learned"].items() if key != "threshold"}
        scores = [*result["adaptive"].values(), result["best_20"]["f1"], result["map"]]
        rows.append([name, percent(result["mean_gain"]), *map(cell, [*scores, *learned.values()])])
    columns = ["variant", "mean gain", "precision", "recall", "F1", "N+", "best 20 F1", "mAP"]
    return Sheet(heading, [*columns, *(key.replace("_", " ") for key in learned)], rows)


def as_text(results: Results) -> str:
    """The summary comes last, where a terminal leaves it in view."""
    experiments = [experiment_sheet(*group) for group in results.get("experiments", {}).items()]
    sheets = [word_sheet(results), *experiments, gain_sheet(results), score_sheet(results)]
    summary = "\n".join([f"Method: {results['method']}.", *headline(results)])
    return "\n\n".join([*(sheet.text() for sheet in sheets), summary])
