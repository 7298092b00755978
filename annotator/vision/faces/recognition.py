"""Describes a face with SFace (Zhong and others, 2021), and judges how well it can be seen."""

import numpy as np
from PIL import Image

from annotator.arrays import Floats
from annotator.vision.encoder.running import open_session, session_options
from annotator.vision.faces import files

SIDE = 112
# Where the model expects the eyes, the nose and the mouth's corners, as x + iy.
TEMPLATE = np.array(
    [38.29 + 51.70j, 73.53 + 51.50j, 56.03 + 71.74j, 41.55 + 92.37j, 70.73 + 92.20j]
)


def aligned(image: Image.Image, landmarks: Floats) -> Image.Image:
    """The face, turned and scaled so that its landmarks best fit the template's."""
    points, template = landmarks @ np.array([1, 1j]), TEMPLATE - TEMPLATE.mean()
    # With complex numbers, the best turn and scale is a linear regression.
    scale = np.vdot(template, points - points.mean()) / np.vdot(template, template)
    shift = points.mean() - scale * TEMPLATE.mean()
    # Sampling a large face sparsely would alias it, so it is cut out larger and then reduced.
    factor = max(1, round(abs(scale)))
    scale /= factor
    matrix = (scale.real, -scale.imag, shift.real, scale.imag, scale.real, shift.imag)
    size = (SIDE * factor, SIDE * factor)
    face = image.transform(size, Image.Transform.AFFINE, matrix, Image.Resampling.BILINEAR)
    return face.reduce(factor)


def turned_aside(landmarks: Floats) -> float:
    """How far the nose is from the middle: 0 facing the camera, 1 when it is under an eye."""
    left_eye, right_eye, nose, *mouth = landmarks @ np.array([1, 1j])
    across, middle = right_eye - left_eye, (left_eye + right_eye + sum(mouth)) / 4
    return float(abs(2 * ((nose - middle) / across).real)) if across else 1.0


def sharpness(face: Image.Image) -> float:
    """The fine detail in the middle of an aligned face, relative to its contrast."""
    grey = np.asarray(face.convert("L").reduce(2), np.float32)[16:50, 12:44]
    around = grey[:-2, 1:-1] + grey[2:, 1:-1] + grey[1:-1, :-2] + grey[1:-1, 2:]
    return float((around - 4 * grey[1:-1, 1:-1]).std() / (grey.std() + 1))


class Recogniser:
    def __init__(self) -> None:
        self._session = open_session(files.folder() / files.RECOGNISER, session_options(1))

    def embed(self, face: Image.Image) -> Floats:
        """The direction tells who an aligned face is, and the length how well it can be seen."""
        pixels = np.asarray(face, np.float32).transpose(2, 0, 1)[None]
        vector: Floats = self._session.run(None, {"data": pixels})[0][0]
        return vector
