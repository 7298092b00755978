"""Made-up photos whose embeddings relate to the starter words as real ones do."""

import numpy as np

from annotator.learning.base import Examples
from annotator.learning.zero_shot.concepts import VECTORS, concepts, unit
from annotator.learning.zero_shot.starter_entries import prompts

SUBJECTS = ["dog", "beach", "pizza", "castle", "rose", "guitar", "train", "snow"]
TEXTS = dict(zip(prompts(), np.load(VECTORS).astype(np.float32), strict=True))
NONSENSE = TEXTS["kqzvt"]


def unspoken(seed, count=1):
    """Directions that few texts share."""
    axes = np.linalg.eigh(concepts().vectors.T @ concepts().vectors)[1][:, :300]
    return unit(np.random.default_rng(seed).normal(size=(count, 300)) @ axes.T)


COMMON, LOOKS = unspoken(100)[0], unspoken(101, len(SUBJECTS))
MEANINGS = unit(concepts().direction(np.array([TEXTS[name] for name in SUBJECTS])))


def photos(count, seed=0, subjects=None):
    """Features, and which subject each photo shows."""
    random = np.random.default_rng(seed)
    shown = random.choice(subjects or len(SUBJECTS), count)
    truth = shown[:, None] == np.arange(len(SUBJECTS))
    own = unit(random.normal(size=(count, 768)))
    strength = random.uniform(0.2, 0.4, (count, 1))
    embedding = unit(0.75 * COMMON + strength * MEANINGS[shown] + 0.42 * LOOKS[shown] + 0.4 * own)
    means = random.normal(0, 1, (count, 1, 3)) + shown[:, None, None]
    look = np.concatenate([means, np.tile(np.eye(3), (count, 1, 1))], axis=1)
    blobs = random.uniform(0.1, 1, (count, 10, 14))
    features = {"look": look.astype(np.float32), "blobs": blobs.astype(np.float32)}
    return features | {"embedding": embedding.astype(np.float16)}, truth


def examples(features, labels, names=SUBJECTS, tagged=None, **more):
    labels = np.asarray(labels, np.int8)
    tagged = (labels > 0).any(axis=1) if tagged is None else tagged
    texts = np.array([TEXTS.get(name, NONSENSE) for name in names])
    return Examples(features, labels, names, tagged, texts, **more)


def in_bursts(features, frames=3):
    repeated = {kind: np.repeat(values, frames, axis=0) for kind, values in features.items()}
    shake = np.random.default_rng(0).normal(0, 0.004, repeated["embedding"].shape)
    return repeated | {"embedding": unit(repeated["embedding"] + shake).astype(np.float16)}


def joined(*parts):
    return {kind: np.concatenate([part[kind] for part in parts]) for kind in parts[0]}


def f1(truth, chosen):
    return 2 * (truth & chosen).sum() / (truth.sum() + chosen.sum())
