"""Where the marks of the versions' charts go, in percent of the plot. chart.html draws them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from annotator.models import ModelVersion
from annotator.queries.keywords.scores import overall_scores
from annotator.queries.tagger.comparison import Comparison

SCORES = [(100 - step * 25, f"{step * 25}%") for step in range(5)]
SERIES = {"map": "Mean average precision", "f1": "F1"}
# A smaller change of a keyword's score is drawn as none.
NOTABLE = 0.02


@dataclass(frozen=True)
class Dot:
    x: float
    y: float
    style: str
    title: str


@dataclass(frozen=True)
class Chart:
    title: str
    x_label: str
    x_ticks: Sequence[tuple[float, str]]
    dots: list[Dot]
    lines: list[tuple[Dot, Dot]] = field(default_factory=list)
    # Style and label.
    legend: dict[str, str] = field(default_factory=dict)
    y_ticks: Sequence[tuple[float, str]] = tuple(SCORES)


def _dot(across: float, score: float, style: str, title: str) -> Dot:
    return Dot(round(100 * across, 1), round(100 * (1 - score), 1), style, title)


def history(versions: Sequence[ModelVersion]) -> Chart:
    """`versions` are oldest first."""
    places = [((at + 0.5) / len(versions), version) for at, version in enumerate(versions)]
    series = [
        [
            _dot(across, score, name, f"Version {version.number}, {label}: {score:.1%}")
            for across, version in places
            if (score := overall_scores(version).get(name)) is not None
        ]
        for name, label in SERIES.items()
    ]
    return Chart(
        "Scores on held-out photos",
        "Version",
        [(round(100 * across, 1), str(version.number)) for across, version in places],
        [dot for dots in series for dot in dots],
        [pair for dots in series for pair in pairwise(dots)],
        SERIES,
    )


def against(comparison: Comparison, number: int, other: int) -> Chart:
    dots = []
    for one in comparison.shared:
        before, after = one.other or 0, one.score or 0
        style = "same" if abs(after - before) < NOTABLE else "up" if after > before else "down"
        dots.append(_dot(before, after, style, f"{one.word.name}: {before:.0%} to {after:.0%}"))
    return Chart(
        f"Each keyword in version {number}, against version {other}",
        f"Average precision in version {other}",
        [(100 - y, label) for y, label in SCORES],
        dots,
        [(_dot(0, 0, "diagonal", ""), _dot(1, 1, "diagonal", ""))],
        {"up": f"Better in version {number}", "down": "Worse", "same": "About the same"},
    )


def by_examples(comparison: Comparison) -> Chart:
    scored = [(one, one.score) for one in comparison.keywords if one.score is not None]
    decades = max(math.ceil(math.log10(max((one.examples for one, _ in scored), default=1))), 1)
    return Chart(
        "Each keyword's average precision, by its number of examples",
        "Examples",
        [(round(100 * power / decades, 1), f"{10**power:,}") for power in range(decades + 1)],
        [
            _dot(
                math.log10(one.examples) / decades,
                score,
                "up" if one.learnable else "down",
                f"{one.word.name}: {score:.0%} from {one.examples:,}",
            )
            for one, score in scored
        ],
        legend={"up": "Learned from the pictures", "down": "No better than chance"},
    )
