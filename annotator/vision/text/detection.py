"""Finds the lines of text in a picture with PP-OCRv6's detector."""

from pathlib import Path

import numpy as np
from PIL import Image
from rapidocr.ch_ppocr_det.utils import DBPostProcess

from annotator.arrays import Floats
from annotator.vision.encoder.running import open_session, session_options

# The model takes sides that are multiples of this.
STRIDE = 32
# It needs 300 bytes for each pixel, so a large picture goes through in bands of about this many.
BAND_PIXELS = 200_000
# The rows above and below a band that the model is shown with it.
MARGIN = STRIDE


class Detector:
    def __init__(self, model: Path) -> None:
        self._session = open_session(model, session_options(1))
        self._outline = DBPostProcess(
            thresh=0.3, box_thresh=0.5, unclip_ratio=1.6, use_dilation=True
        )

    def boxes(self, image: Image.Image, scale: float) -> Floats:
        """(lines, 4, 2): corners in the image's own pixels, clockwise from the top left."""
        width, height = (max(round(side * scale / STRIDE), 1) * STRIDE for side in image.size)
        pixels = np.asarray(image.resize((width, height), Image.Resampling.BILINEAR))
        rows = max(BAND_PIXELS // width // STRIDE, 1) * STRIDE
        bands = []
        for top in range(0, height, rows):
            above = min(top, MARGIN)
            band = self._probabilities(pixels[top - above : top + rows + MARGIN])
            bands.append(band[:, :, above : above + rows])
        boxes, _ = self._outline(np.concatenate(bands, axis=2), (image.height, image.width))
        return np.asarray(boxes, np.float32).reshape(-1, 4, 2)

    def _probabilities(self, pixels: np.ndarray) -> Floats:
        """(1, 1, height, width): for each pixel, that it lies in a line."""
        blue_first = pixels.transpose(2, 0, 1)[None, ::-1].astype(np.float32, order="C")
        inputs = {self._session.get_inputs()[0].name: blue_first / 127.5 - 1}
        probabilities: Floats = self._session.run(None, inputs)[0]
        return probabilities


def sides(boxes: Floats) -> Floats:
    """(..., 2): widths and heights."""
    return np.asarray(np.linalg.norm(np.diff(boxes[..., :3, :], axis=-2), axis=-1))
