"""The faces in a picture, each with its embedding."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image

from annotator.arrays import Floats
from annotator.imaging.rectangles import Box
from annotator.vision.faces.detection import Detection, Detector, same_faces
from annotator.vision.faces.recognition import Recogniser, aligned, sharpness, turned_aside

# A crowd is not worth seconds of work; the largest faces are kept.
MOST_FACES = 100
# Of the faces of adults in news photos, 99% pass each of these tests for a clear face. Statues and
# animals seldom reach the score, and SFace gives them a short vector.
CLEAR_SCORE, CLEAR_LENGTH, CLEAR_SHARPNESS, MOST_TURNED = 0.88, 8.0, 0.3, 1.0
CLEAR_PIXELS = 36
# Below this length it has seen nothing of a face. Only a rectangle that a person drew is kept.
LEAST_LENGTH = 4.0
# Inside such a rectangle a doubtful detection will do.
DRAWN_SCORE, DRAWN_PIXELS = 0.3, 96


@dataclass(frozen=True)
class Found:
    # From 0 to 1.
    box: Box
    embedding: Floats
    clear: bool
    # In a video, the second.
    moment: float | None = None


class FaceFinder:
    def __init__(self) -> None:
        self._detector, self._recogniser = Detector(), Recogniser()

    def find(self, image: Image.Image, known: Sequence[Box] = ()) -> list[Found]:
        """`known` are rectangles that people drew, in which it looks harder."""
        detections = self._detector.detect(image)
        detections.sort(key=lambda one: one.box[0] - one.box[2])
        described = [self._describe(image, one) for one in detections[:MOST_FACES]]
        found = [face for face, length in described if length >= LEAST_LENGTH]
        for box in known:
            is_missed = not len(same_faces(box, [face.box for face in found]))
            if is_missed and (detection := self._detect_in(image, box)):
                found.append(self._describe(image, detection)[0])
        return found

    def _detect_in(self, image: Image.Image, box: Box) -> Detection | None:
        corners = np.reshape(box, (2, 2)) * image.size
        side = max(float((corners[1] - corners[0]).max()), 1)
        origin, scale = corners.mean(axis=0) - side, DRAWN_PIXELS / side
        around = image.crop((*origin.tolist(), *(origin + 2 * side).tolist()))
        for one in self._detector.detect(around.resize((2 * DRAWN_PIXELS,) * 2), DRAWN_SCORE):
            points = (np.vstack([one.box.reshape(2, 2), one.landmarks]) / scale + origin).astype(
                "f"
            )
            if len(same_faces(corners.ravel(), points[:2])):
                return Detection(points[:2].ravel(), points[2:], one.score)
        return None

    def _describe(self, image: Image.Image, detection: Detection) -> tuple[Found, float]:
        face = aligned(image, detection.landmarks)
        vector = self._recogniser.embed(face)
        length = float(np.linalg.norm(vector))
        clear = (
            detection.score >= CLEAR_SCORE
            and length >= CLEAR_LENGTH
            and detection.box[2] - detection.box[0] >= CLEAR_PIXELS
            and turned_aside(detection.landmarks) <= MOST_TURNED
            and sharpness(face) >= CLEAR_SHARPNESS
        )
        left, top, right, bottom = (detection.box / np.tile(image.size, 2)).clip(0, 1).tolist()
        return Found((left, top, right, bottom), vector / length, bool(clear)), length
