"""The papers' methods: PATSI's index, the two segmenters, and retraining at scale."""

import numpy as np
from threadpoolctl import threadpool_limits

from annotator.arrays import FeatureArrays, Floats
from annotator.evaluation.corpus import Corpus, corpus_of
from annotator.evaluation.trials import Trial
from annotator.imaging.renditions import open_thumbnail, thumbnail_of
from annotator.learning import methods
from annotator.learning.base import Examples
from annotator.learning.patsi import gaussians
from annotator.learning.settings import PAPER_DIMATEX
from annotator.tables import Table, read_table
from annotator.vision.describing import describe
from annotator.vision.kinds import KINDS
from benchmarks.figures import Figure, latencies, percentile, seconds
from benchmarks.samples import feature_source, labels

CLASSIC = [name for name, kind in KINDS.items() if not kind.uses_encoder and "blobs" not in name]


def corel(quick: bool) -> Corpus:
    rows = read_table(labels("corel5k")).rows[:: 50 if quick else 1]
    return corpus_of(Table(rows, 1, ()), seed=0, notify=lambda message: None)


def index_figure(features: FeatureArrays) -> Figure:
    models = features["look"]
    library = gaussians.library_vectors(models)
    means, covariances = (part.astype(np.float32) for part in gaussians.parameters(models))
    precisions, size = np.linalg.inv(covariances), means.shape[1]

    def ours(row: int) -> Floats:
        return -(gaussians.query_vectors(models[row : row + 1]) @ library.T)[0]

    def as_written(row: int) -> Floats:
        """Equation 6 for all photos at once, with their inverse covariances known already."""
        precision, gaps = np.linalg.inv(covariances[row]), means - means[row]
        traces = precisions.reshape(len(models), -1) @ covariances[row].ravel()
        traces += covariances.reshape(len(models), -1) @ precision.ravel()
        pulls = gaps @ precision + np.einsum("nij,nj->ni", precisions, gaps)
        return (traces + np.einsum("ni,ni->n", pulls, gaps)) / 4 - size / 2

    assert np.allclose(ours(0), as_written(0), rtol=0.02, atol=0.05)
    fast, plain = (percentile(latencies(way, range(100)), 50) for way in (ours, as_written))
    name = f"PATSI distances to {len(models):,} photos; baseline: equation 6 in NumPy"
    return Figure(name, fast, "ms", plain, "2x")


def feature_figures(corpus: Corpus, count: int) -> list[Figure]:
    rows = corpus.rows[:: len(corpus.rows) // count]
    images = [open_thumbnail(thumbnail_of(row.path.read_bytes())) for row in rows]

    def cost(kinds: list[str]) -> float:
        describe(images[0], kinds)
        return float(np.mean(latencies(lambda image: describe(image, kinds), images)))

    fast, cuts = cost(["blobs", *CLASSIC]), cost(["ncut_blobs", *CLASSIC])
    return [
        Figure(
            "All classic features of a photo; baseline: normalized cuts", fast, "ms", cuts, "20x"
        ),
        Figure("The classic features that import computes", cost(["blobs", "look"]), "ms"),
    ]


def gain_figures(corpus: Corpus, features: FeatureArrays) -> list[Figure]:
    figures = []
    for name, options in (("default settings", {}), ("FLABT E1", PAPER_DIMATEX)):
        for segmenter in ("fast", "ncut"):
            dimatex = methods.create("dimatex", options | {"segmenter": segmenter})
            gain = Trial(corpus, dimatex, features).summary["mean_gain"]
            figures.append(Figure(f"DIMATEX mean gain, {name}, {segmenter} segmenter", gain, "%"))
    return figures


def retraining_figures(
    features: FeatureArrays, tagged: int, photos: int, words: int
) -> list[Figure]:
    """Real features, repeated with noise, under random words with a long tail."""
    random = np.random.default_rng(0)
    rows = random.integers(len(features["look"]), size=photos)
    library = {kind: array[rows] for kind, array in features.items()}
    library["blobs"] *= random.normal(1, 0.05, library["blobs"].shape)
    library["look"][:, 0] += random.normal(0, 0.02, library["look"][:, 0].shape)
    labels = random.random((tagged, words)) < 2 / (np.arange(words) + 10) ** 1.1
    examples = Examples(
        {kind: array[:tagged] for kind, array in library.items()},
        labels.astype(np.int8),
        [str(word) for word in range(words)],
        np.ones(tagged, bool),
    )

    def retrain(method: str) -> Figure:
        def work() -> None:
            annotator = methods.create(method).fit(examples)
            for start in range(0, photos, 8192):
                annotator.score({k: array[start : start + 8192] for k, array in library.items()})

        name = f"{method}: learn {words} words from {tagged:,} photos, score {photos:,}"
        return Figure(name, seconds(work), "s")

    return [retrain(method) for method in ("dimatex", "patsi", "multipatsi-weighted")]


def run(quick: bool) -> list[Figure]:
    """Everything is timed on one core."""
    corpus = corel(quick)
    features = feature_source().features(corpus.rows, ["blobs", "ncut_blobs", *CLASSIC])
    with threadpool_limits(1):
        return [
            index_figure(features),
            *feature_figures(corpus, 10 if quick else 200),
            *gain_figures(corpus, features),
            *retraining_figures(features, *((200, 1000, 50) if quick else (10_000, 100_000, 500))),
        ]
