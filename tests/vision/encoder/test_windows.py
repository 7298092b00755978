import io

import numpy as np
from PIL import Image

from annotator.vision.encoder.running import Encoder
from annotator.vision.encoder.windows import embed_windows
from tests.pictures import picture


def test_the_window_of_all_patches_is_the_photos_embedding(prepared_encoder):
    whole, patches = Encoder().embed_image(Image.open(io.BytesIO(picture("sunset"))))
    windows = np.ones((2, 14, 14), bool)
    windows[1, 3:] = False
    everything, sky = embed_windows(patches, windows) @ whole
    assert everything > 0.999 > 0.99 > sky
