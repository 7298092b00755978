"""Remakes names.npy: a ridge regression from the listed names' embeddings to their kinds."""

import numpy as np

from annotator.learning.context.names import CLASSIFIED, WEIGHTS, Kind, listed, read_name
from annotator.learning.zero_shot.starter_entries import entries

RIDGE = 0.1


def labelled():
    """Random letters are of no kind, so that a name that means nothing scores low."""
    kinds = {word: kind for kind, words in listed().items() for word in words}
    things = [one.word for one in entries()[::3] if read_name([one.word]).kind == Kind.THING]
    noise = [one.word for one in entries() if one.section == "noise"]
    return dict.fromkeys(things, Kind.THING) | dict.fromkeys(noise, Kind.UNKNOWN) | kinds


def fitted(embeddings, kinds):
    inputs = np.column_stack([embeddings, np.ones(len(embeddings))])
    targets = np.array([[kind == column for column in CLASSIFIED] for kind in kinds], float)
    return np.linalg.solve(inputs.T @ inputs + RIDGE * np.eye(inputs.shape[1]), inputs.T @ targets)


if __name__ == "__main__":
    from annotator.vision.encoder.running import Encoder

    names = labelled()
    np.save(WEIGHTS, fitted(Encoder().embed_keywords(list(names)), names.values()).astype("<f4"))
