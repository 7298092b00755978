"""Finds faces with YuNet (Wu, Peng and Yu, 2023)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from annotator.arrays import Floats, Rows
from annotator.imaging.rectangles import overlaps
from annotator.vision.encoder.running import open_session, session_options
from annotator.vision.faces import files

STRIDES = (8, 16, 32)
# YuNet knows faces of about 10 to 300 pixels. The first pass takes portraits, and the second a
# group photo's back row.
LONG_EDGES = (256, 1024)
LEAST_SCORE = 0.7
# Two boxes are one face if this much of the smaller lies in the other.
SAME_FACE = 0.6
MOST_LARGER = 3


@dataclass(frozen=True)
class Detection:
    # In pixels: left, top, right, bottom; and x, y of the eyes, the nose and the mouth's corners.
    box: Floats
    landmarks: Floats
    score: float


class Detector:
    def __init__(self) -> None:
        self._session = open_session(files.folder() / files.DETECTOR, session_options(1))

    def detect(
        self,
        image: Image.Image,
        least_score: float = LEAST_SCORE,
        long_edges: Sequence[int] = LONG_EDGES,
    ) -> list[Detection]:
        """The surest first."""
        long_edge = max(image.size)
        # A picture that is hardly larger than the first pass needs no second.
        edges = long_edges if long_edge > 1.5 * LONG_EDGES[0] else (long_edge,)
        passes = [self._candidates(image, min(edge / long_edge, 1), least_score) for edge in edges]
        points, scores = map(np.concatenate, zip(*passes, strict=True))
        found: list[Detection] = []
        left = np.argsort(-scores, kind="stable")
        while len(left):
            best, boxes = left[0], points[left, :2].reshape(-1, 4)
            found.append(Detection(boxes[0], points[best, 2:], float(scores[best])))
            left = left[1:][overlaps(boxes[0], boxes[1:]) < SAME_FACE]
        return found

    def _candidates(self, image: Image.Image, scale: float, least: float) -> tuple[Floats, Floats]:
        """(n, 7, 2) points, the box's corners first, and their scores."""
        width, height = (max(1, round(side * scale)) for side in image.size)
        small = np.asarray(image.resize((width, height), Image.Resampling.BILINEAR, reducing_gap=2))
        padded = np.zeros((1, 3, height + -height % 32, width + -width % 32), np.float32)
        padded[0, ::-1, :height, :width] = small.transpose(2, 0, 1)
        outputs = self._session.run(None, {"input": padded})
        all_points, all_scores = [], []
        for level, stride in enumerate(STRIDES):
            is_face, is_object, boxes, landmarks = (output[0] for output in outputs[level::3])
            scores = np.sqrt(is_face.clip(0, 1) * is_object.clip(0, 1))[:, 0]
            anchors = np.flatnonzero(scores >= least)
            cells = np.column_stack(np.divmod(anchors, padded.shape[3] // stride)[::-1])[:, None]
            centres, halves = boxes[anchors, None, :2], np.exp(boxes[anchors, None, 2:]) / 2
            points = (centres - halves, centres + halves, landmarks[anchors].reshape(-1, 5, 2))
            all_points.append((np.hstack(points) + cells) * (stride / scale))
            all_scores.append(scores[anchors])
        return np.concatenate(all_points).astype(np.float32), np.concatenate(all_scores)


def same_faces(box: ArrayLike, others: ArrayLike) -> Rows:
    """Which of the others frame the same face, best first. Programs frame faces loosely or tightly,
    but a small face in the corner of a large one is another."""
    many = np.asarray(others, np.float32).reshape(-1, 4)
    one = np.asarray(box, np.float32)
    ratios = (many[:, 2] - many[:, 0]) / max(one[2] - one[0], 1e-6)
    shared = overlaps(one, many) * (abs(np.log(ratios.clip(1e-6))) < np.log(MOST_LARGER))
    order = np.argsort(-shared, kind="stable")
    return np.asarray(order[shared[order] >= SAME_FACE])
