"""Remakes the shipped embeddings after one of the vocabulary's text files has changed."""

import numpy as np

from annotator.learning.zero_shot.concepts import VECTORS
from annotator.learning.zero_shot.names import NAME_VECTORS
from annotator.learning.zero_shot.starter_entries import names, prompts
from annotator.vision.encoder.running import Encoder

if __name__ == "__main__":
    encoder = Encoder()
    np.save(VECTORS, encoder.embed_keywords(prompts()).astype(np.float16))
    np.save(NAME_VECTORS, encoder.embed_texts([name for name, _ in names()]).astype(np.float16))
