"""The settings of the papers' methods, described well enough to build forms and flags from."""

import math
from dataclasses import dataclass, field, fields
from typing import Any

# Name to (feature kind, measure).
DISTANCES = {
    "hsv": ("hsv", "divergence"),
    "rgb": ("rgb", "divergence"),
    "look": ("look", "divergence"),
    "hsv-minkowski": ("hsv_cells", "minkowski"),
    "rgb-minkowski": ("rgb_cells", "minkowski"),
    "look-minkowski": ("look_cells", "minkowski"),
    "texture": ("texture", "divergence"),
    "colours": ("colours", "cosine"),
    "patterns": ("patterns", "cosine"),
    "embedding": ("embedding", "cosine"),
}
DISTANCES_HELP = (
    "hsv, rgb and look are the slides' feature sets 1 to 3, compared as Gaussians or, with "
    "-minkowski, as vectors. texture, colours and patterns are further classic features. "
    "embedding needs the encoder."
)
MOST_NEIGHBOURS = 64


def setting(default: Any, label: str, help: str, **rules: Any) -> Any:
    """`rules` is `choices`, or `between` (least, most); `fixed` keeps it off forms."""
    return field(default=default, metadata={"label": label, "help": help, **rules})


@dataclass(frozen=True)
class Settings:
    def __post_init__(self) -> None:
        for option in fields(self):
            value, choices = getattr(self, option.name), option.metadata.get("choices")
            values = value if isinstance(value, tuple) else (value,)
            if choices and not (values and set(values) <= set(choices)):
                raise ValueError(f"{option.name} takes {', '.join(choices)}; not {value!r}.")
            least, most = option.metadata.get("between", (None, None))
            if least is not None and not least <= value <= most:
                raise ValueError(f"{option.name} must be from {least} to {most}, not {value}.")


@dataclass(frozen=True)
class DimatexSettings(Settings):
    segmenter: str = setting(
        "fast",
        "Segmenter",
        "ncut is the paper's normalized cuts, which is much slower.",
        choices=("fast", "ncut"),
    )
    features: str = setting(
        "flabt",
        "Blob features",
        "Colour (lab), with form (flab) and texture (flabt), or the encoder's patches.",
        choices=("lab", "flab", "flabt", "patches"),
    )
    split: str = setting(
        "e1",
        "Split",
        "Equal intervals (e1), by information gain (e2), or all thresholds optimised jointly.",
        choices=("e1", "e2", "joint"),
    )
    intervals: int = setting(4, "Intervals", "For each dimension. The paper has 2.", between=(2, 8))
    projection: str = setting(
        "discriminant",
        "Projection",
        "Replaces the features by their principal components or discriminant axes. "
        "The paper has none, which for patches means principal.",
        choices=("none", "principal", "discriminant"),
    )
    dimensions: int = setting(7, "Dimensions", "The most a projection keeps.", between=(1, 20))
    compression: int = setting(
        1,
        "Compression",
        "Merges clusters by mutual information, to this many times fewer.",
        between=(1, 1000),
    )
    smoothing: float = setting(
        0.2,
        "Smoothing",
        "How much a cluster borrows from those one interval away. The paper has 0.",
        between=(0, 1),
    )
    length: int = setting(
        0, "Words a photo", "0 takes the words above a probability threshold.", between=(0, 100)
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.features == "patches" and self.segmenter != "fast":
            raise ValueError("The features 'patches' go with the segmenter 'fast' only.")


# The defaults score better held out; these give the model of the paper's experiments.
PAPER_DIMATEX = {"projection": "none", "intervals": 2, "smoothing": 0}


@dataclass(frozen=True)
class TransferSettings(Settings):
    p: float = setting(
        1.0, "Minkowski p", "1 is L1, 2 Euclidean, inf the largest gap.", between=(0.1, math.inf)
    )
    transfer: str = setting(
        "reciprocal",
        "Transfer function",
        "The vote of the neighbour at rank r: 1/r, 1/sqrt(r), 1, (k + 1 - r)/k, or 0.8^(r - 1).",
        choices=("reciprocal", "root", "constant", "linear", "exponential"),
    )
    criterion: str = setting(
        "word",
        "Criterion",
        "What k and t maximise: the mean F-score of photos (equation 8), or F1 over words.",
        choices=("photo", "word"),
    )
    hubness: float = setting(
        0.7,
        "Hub correction",
        "How far photos that are close to everything are held back. The slides have 0.",
        between=(0, 1),
    )
    k: int = setting(0, "Neighbours (k)", "0 searches for the best.", between=(0, MOST_NEIGHBOURS))
    t: float = setting(
        0.0,
        "Threshold (t)",
        "The votes that a word needs. 0 searches for the best.",
        between=(0, MOST_NEIGHBOURS),
    )


@dataclass(frozen=True)
class PatsiSettings(TransferSettings):
    distance: str = setting("look", "Distance", DISTANCES_HELP, choices=tuple(DISTANCES))


@dataclass(frozen=True)
class MultiPatsiSettings(TransferSettings):
    distances: tuple[str, ...] = setting(
        ("hsv", "look", "texture", "colours", "patterns"),
        "Distances",
        DISTANCES_HELP,
        choices=tuple(DISTANCES),
    )
    # The method's name says which.
    strategy: str = setting("weighted", "Strategy", "", choices=("best", "weighted"), fixed=True)
