"""Writes the direction that tells photos with text: python -m tests.vision.text.direction"""

import numpy as np

from annotator.vision.encoder.running import Encoder
from annotator.vision.text.likelihood import DIRECTION, WITH_TEXT, WITHOUT_TEXT


def computed(encoder):
    towards, away = (encoder.embed_texts(texts).mean(axis=0) for texts in (WITH_TEXT, WITHOUT_TEXT))
    return towards - away


if __name__ == "__main__":
    np.save(DIRECTION, computed(Encoder()))
