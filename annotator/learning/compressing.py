"""Section 6 of DIMATEX: a smaller codebook that keeps the mutual information of words and clusters."""

import numpy as np
from scipy import sparse

from annotator.learning.base import Rows
from annotator.learning.splitting import sum_by

ROUNDS = 8
BATCH = 2048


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
        starts = range(0, joint.shape[0], BATCH)
        best = np.concatenate([(joint[at : at + BATCH] @ logs).argmax(axis=1) for at in starts])
        used, merged = np.unique(best, return_inverse=True)
        centres = sum_by(merged, len(used), joint).toarray()
    return merged
