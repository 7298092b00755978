"""From the embeddings of a video's frames to its scenes, and to one embedding for all of it."""

import numpy as np

from annotator.arrays import Floats

# Frames with a higher cosine show the same things, and one of them will do.
SAME_SCENE = 0.95
MOST_SCENES = 24


def distinct_frames(embeddings: Floats) -> list[int]:
    """Rows, in order: the first, and again and again the one least like those taken."""
    taken, likeness = [0], embeddings @ embeddings[0]
    while len(taken) < MOST_SCENES and likeness.min() < SAME_SCENE:
        row = int(likeness.argmin())
        # The scene starts at the first frame that shows it.
        row = int(np.argmax((embeddings @ embeddings[row] >= SAME_SCENE) & (likeness < SAME_SCENE)))
        taken.append(row)
        likeness = np.maximum(likeness, embeddings @ embeddings[row])
    return sorted(taken)


def whole_video(embeddings: Floats) -> Floats:
    """Each scene counts once, so that a short one is not drowned by a long one."""
    total = embeddings[distinct_frames(embeddings)].sum(axis=0)
    return np.asarray(total / np.linalg.norm(total), np.float32)
