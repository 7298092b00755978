"""DIMATEX, section 6: a smaller codebook that keeps what clusters tell about words."""

import numpy as np
from scipy import sparse

from annotator.arrays import Rows, batches
from annotator.learning.dimatex.splitting import sum_by

ROUNDS = 8


def merge_clusters(joint: sparse.csr_array, count: int) -> Rows:
    """For each row of P(w, c), one of at most `count` merged clusters.

    Merging loses the weighted divergence of each cluster's words from those of its merged
    cluster, so k-means under that divergence lowers the loss at every round.
    """
    prior = joint.sum(axis=0) + 1e-9
    centres = joint[np.argsort(-joint.sum(axis=1), kind="stable")[:count]].toarray()
    for _ in range(ROUNDS):
        # A trace of the prior keeps the logarithms finite.
        centres = centres + 0.01 * prior / prior.sum()
        logs = np.log(centres / centres.sum(axis=1, keepdims=True)).T.astype(np.float32, order="C")
        best = np.concatenate([(joint[at] @ logs).argmax(axis=1) for at in batches(joint.shape[0])])
        used, merged = np.unique(best, return_inverse=True)
        centres = sum_by(merged, len(used), joint).toarray()
    return merged
