"""Real embeddings and text queries, and large libraries made from them."""

import csv
import os
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from annotator.evaluation.features import FeatureSource
from annotator.progress import no_progress
from annotator.tables import read_table
from annotator.vision.kinds import KINDS
from benchmarks.figures import CannotRun, cache_folder
from benchmarks.vectors import Floats, embeddings

(DIMENSIONS,) = KINDS["embedding"].shape


def labels(name: str) -> Path:
    """The labels file of a data set."""
    path = Path(os.environ.get("TAGKIN_DATASETS", "")) / name / "labels.tsv"
    if not path.is_file():
        raise CannotRun(f"the {name} data set is not under TAGKIN_DATASETS")
    return path


@cache
def feature_source() -> FeatureSource:
    return FeatureSource(cache_folder(), os.environ.get("TAGKIN_ENCODER", ""), no_progress)


@cache
def real_embeddings(step: int = 1) -> Floats:
    """The embeddings of Corel5k's photos and then coco1k's, or of every nth of them."""
    rows = [row for name in ("corel5k", "coco1k") for row in read_table(labels(name)).rows]
    return feature_source().features(rows[::step], ["embedding"])["embedding"].astype(np.float32)


def captions() -> list[str]:
    return _column("coco1k", "caption")


def text_queries(count: int) -> Floats:
    """Embedded texts: half are keywords of Corel5k, and half are captions of coco1k."""
    lists = _column("corel5k", "keywords")
    keywords = sorted({keyword for line in lists for keyword in line.split(";") if keyword})
    chosen = keywords[:: len(keywords) // (count // 2)][: count // 2]
    sentences = captions()[: count - len(chosen)]
    encoder = feature_source().encoder
    return np.concatenate([encoder.embed_keywords(chosen), encoder.embed_texts(sentences)])


def made_library(count: int) -> Path:
    """A cached file of `count` made embeddings, as raw float16."""
    path = cache_folder() / f"embeddings-{KINDS['embedding'].version}-{count}.float16"
    if not path.exists():
        # A small library needs fewer real photos behind it, and each takes time to embed.
        real = real_embeddings(step=max(1, 100_000 // count))
        partial = path.with_suffix(".partial")
        with partial.open("wb") as file:
            for batch in embeddings(real, count):
                batch.astype(np.float16).tofile(file)
        partial.replace(path)
    return path


def mapped(library: Path) -> NDArray[Any]:
    return np.memmap(library, np.float16, "r").reshape(-1, DIMENSIONS)


def _column(name: str, column: str) -> list[str]:
    with labels(name).open(encoding="utf-8", newline="") as file:
        return [row[column] for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)]
