"""Reads the text in a picture with PP-OCRv6, whose two models come inside `rapidocr`."""

import math
from pathlib import Path

import cv2
import numpy as np
import rapidocr
from PIL import Image
from rapidocr.utils.process_img import get_rotate_crop_image

from annotator.arrays import Floats
from annotator.vision.text.detection import Detector, sides
from annotator.vision.text.lines import CONFIDENT, Line, text_of

MODELS = Path(rapidocr.__file__).with_name("models")
# The pixels in which lines are looked for at first: in a thumbnail, and in the picture.
GLANCE_PIXELS, FIRST_PIXELS = 416 * 320, 640 * 480
# Lines that the detector sees lower than SMALL pixels run together, or are missed. The picture
# is then searched again at the size that makes them CLEAR pixels high.
SMALL, CLEAR = 14, 24
# A word's box is at least this many times as long as thick. Most false boxes are about square.
ELONGATED = 2
# A box this many times as high as wide holds a line that runs down or up.
UPRIGHT = 1.5
# It bounds the time that one picture takes, and the memory that its words do.
MOST_LINES = 400


class Reader:
    """Uses one thread. The models are named by their paths, so `rapidocr` downloads nothing."""

    def __init__(self) -> None:
        cv2.setNumThreads(1)
        self._detector = Detector(MODELS / "PP-OCRv6_det_small.onnx")
        self._recogniser = rapidocr.RapidOCR(
            params={
                "Global.log_level": "critical",
                "EngineConfig.onnxruntime.intra_op_num_threads": 1,
                "EngineConfig.onnxruntime.inter_op_num_threads": 1,
                "Rec.model_path": str(MODELS / "PP-OCRv6_rec_small.onnx"),
                # By default, every line is padded to 320 pixels.
                "Rec.rec_img_shape": [3, 48, 96],
            }
        )

    def sees_lines(self, thumbnail: Image.Image) -> bool:
        """Whether there may be words, even if they are too small to read here."""
        shapes = sides(self._detector.boxes(thumbnail, _scale_for(thumbnail, GLANCE_PIXELS)))
        return bool(np.any(shapes.max(axis=1) >= ELONGATED * shapes.min(axis=1)))

    def read(self, image: Image.Image, expected: bool = False) -> str:
        """If text is `expected` and none is seen at first, all the pixels are searched."""
        boxes = self._boxes(image, expected)
        pixels = cv2.cvtColor(np.asarray(image), cv2.COLOR_RGB2BGR)
        from_top = boxes[np.argsort(boxes[:, 0, 1])]
        return text_of([self._recognise(pixels, box) for box in from_top[:MOST_LINES]])

    def _boxes(self, image: Image.Image, expected: bool) -> Floats:
        scale = _scale_for(image, FIRST_PIXELS)
        boxes = self._detector.boxes(image, scale)
        if scale == 1:
            return boxes
        if not len(boxes):
            return self._detector.boxes(image, 1) if expected else boxes
        low = float(np.percentile(sides(boxes).min(axis=1), 25))
        return self._detector.boxes(image, min(CLEAR / low, 1)) if low * scale < SMALL else boxes

    def _recognise(self, pixels: np.ndarray, box: Floats) -> Line:
        """A doubtful line is also tried the other way round."""
        width, height = sides(box)
        corners = np.roll(box, -1, axis=0) if height >= UPRIGHT * width else box
        line = self._line_at(pixels, corners)
        if line.confidence >= CONFIDENT:
            return line
        turned = self._line_at(pixels, np.roll(corners, 2, axis=0))
        return turned if turned.confidence >= CONFIDENT else line

    def _line_at(self, pixels: np.ndarray, corners: Floats) -> Line:
        read = self._recogniser.recognize_txt([get_rotate_crop_image(pixels, corners)])
        return Line(read.txts[0] if read.txts else "", read.scores[0], corners)


def _scale_for(image: Image.Image, pixels: int) -> float:
    return min(math.sqrt(pixels / (image.width * image.height)), 1)
