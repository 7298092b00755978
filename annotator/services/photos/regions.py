"""Where in a photo a keyword is. It is worked out when someone asks why, and never stored."""

from dataclasses import dataclass

import numpy as np
from PIL import Image

from annotator.arrays import Floats, Mask
from annotator.imaging.rectangles import Box
from annotator.imaging.renditions import open_thumbnail
from annotator.learning.context.looks import likeness_of_looks
from annotator.learning.zero_shot.concepts import concepts
from annotator.models import Library
from annotator.queries.catalogue.indexes import LOOK, MEANING
from annotator.queries.keywords.explanations import Basis, Blob, Explanation, Ground
from annotator.queries.tagger import encoder, features
from annotator.services.photos.pictures import Offline, thumbnail_bytes
from annotator.services.tagger.names import name_embeddings
from annotator.services.tagger.outlines import outline, outlines

# The encoder's patches along a side, and those of a window by meaning and by look.
GRID, MEANING_SIDE, LOOK_SIDE = 14, 3, 6
# The region is what lies this far up from the photo's median score towards its best.
CUT = 0.4
# Each patch becomes this many pixels of the map, which rounds the outline.
ZOOM = 4
# The logit that a name needs for the whole photo, and the photos that stand for the library.
FAINTLY_SEEN, BACKGROUND = -3.0, 200


@dataclass(frozen=True)
class Region:
    outline: str
    area: float
    # Its share of the weight that all parts of the photo get, and that over its area.
    probability: float
    lift: float
    # None for the part that fits the name and examples best.
    blob: Blob | None = None

    @property
    def cluster(self) -> str:
        return self.blob.cluster if self.blob else ""


def regions_of(library: Library, why: Explanation) -> list[Region]:
    """The best match, then DIMATEX's blobs. For that method alone, only its blobs."""
    if why.basis in (Basis.NONE, Basis.FACE):
        return [_rectangle(face.box) for face in library.faces.filter(pk=why.face_id or 0)]
    try:
        shapes = outlines(why.photo, why.blob_kind) if why.blob_kind and why.blobs else []
        blobs = [Region(shapes[b.row], b.area, b.probability, b.lift, b) for b in why.blobs]
        if blobs and why.version and why.version.method == "dimatex":
            return blobs
        picture = open_thumbnail(thumbnail_bytes(why.photo))
    except Offline:
        return []
    locate = _by_meaning if encoder.is_ready() else _by_look
    scores = locate(library, why, picture)
    return blobs if scores is None else [best_region(scores), *blobs]


def _rectangle(box: Box) -> Region:
    left, top, right, bottom = (round(1000 * edge) for edge in box)
    area = max((right - left) * (bottom - top), 1) / 1000**2
    return Region(f"M{left} {top}H{right}V{bottom}H{left}Z", area, 1, 1 / area)


def sliding_windows(side: int, step: int) -> Mask:
    """(windows, GRID, GRID): every square of `side` patches."""
    offsets = np.arange(GRID) - np.arange(0, GRID - side + 1, step)[:, None]
    bands = (offsets >= 0) & (offsets < side)
    return np.asarray(bands[:, None, :, None] & bands[None, :, None, :]).reshape(-1, GRID, GRID)


def by_patch(windows: Mask, scores: Floats) -> Floats:
    """(GRID, GRID): the mean of the standardised scores of the windows over each patch."""
    standard = (scores - scores.mean()) / (scores.std() + 1e-9)
    return np.asarray(np.tensordot(standard, windows, 1) / windows.sum(axis=0), np.float32)


def best_region(scores: Floats) -> Region:
    """The weightiest connected part of those that score high."""
    from scipy.ndimage import label, zoom

    fine = zoom(scores, ZOOM, order=1, mode="nearest", grid_mode=True)
    parts, _ = label(fine >= np.median(fine) + CUT * (fine.max() - np.median(fine)))
    weights = np.exp(fine)
    inside = parts == 1 + np.bincount(parts.ravel(), weights.ravel())[1:].argmax()
    area, share = float(inside.mean()), float(weights[inside].sum() / weights.sum())
    return Region(outline(inside), area, share, share / area)


def _examples(library: Library, why: Explanation, kind: str) -> Floats:
    slots = [one.photo.slot for one in why.voters or why.taught_by]
    found, present = features.stored(library, kind, slots)
    return found[present].astype(np.float32)


def _by_meaning(library: Library, why: Explanation, picture: Image.Image) -> Floats | None:
    from annotator.vision.encoder.windows import embed_windows

    whole, patches = encoder.encoder().embed_image(picture)
    windows = sliding_windows(MEANING_SIDE, 1)
    embeddings, examples = embed_windows(patches, windows), _examples(library, why, MEANING)
    if why.rests_on(Ground.NAME):
        logits = concepts().logits(name_embeddings([why.word]), np.vstack([whole, embeddings]))
        # A name that the encoder sees points more sharply than examples, with their backgrounds.
        if not len(examples) or (logits[0, 0] > FAINTLY_SEEN and logits.max() > 0):
            return by_patch(windows, logits[1:, 0])
    if not len(examples):
        return None
    # Without taking off what all photos share, bare background would match best.
    slots = np.unique(np.linspace(0, library.slots_used - 1, BACKGROUND, dtype=int)).tolist()
    others, present = features.stored(library, MEANING, slots)
    usual = others[present].sum(axis=0, dtype=np.float32) / max(present.sum(), 1)
    return by_patch(windows, embeddings @ (examples.mean(axis=0) - usual))


def _by_look(library: Library, why: Explanation, picture: Image.Image) -> Floats | None:
    from annotator.vision.describing import describe

    examples = _examples(library, why, LOOK)
    if not len(examples):
        return None
    windows, looks = sliding_windows(LOOK_SIDE, 2), []
    square = picture.resize((16 * GRID, 16 * GRID))
    for window in windows:
        top, left = (16 * np.argwhere(window)[0]).tolist()
        part = square.crop((left, top, left + 16 * LOOK_SIDE, top + 16 * LOOK_SIDE))
        looks.append(describe(part, [LOOK])[LOOK])
    return by_patch(windows, likeness_of_looks(np.array(looks), examples).mean(axis=1))
