"""Remakes annotator/learning/starter.npy after starter.txt has changed."""

import numpy as np

from annotator.learning.zero_shot.concepts import VECTORS
from annotator.learning.zero_shot.starter_entries import prompts
from annotator.vision.encoder.running import Encoder

if __name__ == "__main__":
    np.save(VECTORS, Encoder().embed_keywords(prompts()).astype(np.float16))
