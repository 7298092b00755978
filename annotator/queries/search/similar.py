"""Photos like a given one: by meaning (the encoder) or by look (the PATSI distance)."""

from enum import StrEnum
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from annotator.errors import Refused
from annotator.imaging.errors import Unreadable
from annotator.imaging.rectangles import Box
from annotator.learning.patsi.gaussians import query_vectors
from annotator.models import Library, Photo
from annotator.queries.catalogue.catalogue import catalogue_of
from annotator.queries.catalogue.indexes import LOOK, MEANING, index_of
from annotator.queries.search.moments import Sought, best_scenes, with_scenes
from annotator.queries.search.results import Order, Results
from annotator.queries.search.search import search
from annotator.queries.tagger import encoder, features

MAX_SIMILAR = 10_000


class By(StrEnum):
    LOOK = "look"
    MEANING = "meaning"

    @property
    def kind(self) -> str:
        return LOOK if self == By.LOOK else MEANING


def describe_picture(
    source: Path | bytes, kinds: list[str], box: Box | None = None
) -> dict[str, NDArray[Any]]:
    """The features of a picture that is not stored, or of a rectangle in it."""
    from annotator.imaging.renditions import open_thumbnail, thumbnail_of
    from annotator.imaging.sandbox import isolated
    from annotator.vision.describing import describe
    from annotator.vision.kinds import KINDS

    if box and not (0 <= box[0] < box[2] <= 1 and 0 <= box[1] < box[3] <= 1):
        raise Refused("A rectangle is left, top, right, bottom, each from 0 to 1, and not empty.")
    uses_encoder = any(KINDS[kind].uses_encoder for kind in kinds)
    if uses_encoder and not encoder.is_ready():
        raise Refused("This needs the image-text model, which is not ready.")
    try:
        image = open_thumbnail(isolated(thumbnail_of, source, box))
    except Unreadable as error:
        raise Refused(str(error)) from error
    return describe(image, kinds, encoder.encoder() if uses_encoder else None)


def like_photo(
    library: Library, photo: Photo, by: By, query: str = "", limit: int = 200
) -> Results:
    stored, present = features.stored(library, by.kind, [photo.slot])
    if not present[0]:
        waiting = by == By.MEANING and not encoder.is_ready()
        needs = "the image-text model is ready" if waiting else "this photo has been analysed"
        raise Refused(f"Similar photos will show once {needs}.")
    return like_features(library, stored[0], by, query, limit, without=photo)


def like_features(
    library: Library,
    described: NDArray[Any],
    by: By,
    query: str = "",
    limit: int = 200,
    without: Photo | None = None,
) -> Results:
    """The nearest photos among those that match the query. Scores run from 0 to 1, the same."""
    if query.strip():
        matches = search(library, query, complete=True)
        catalogue, allowed = matches.catalogue, matches.catalogue.mask(matches.slots)
    else:
        catalogue = catalogue_of(library)
        allowed = catalogue.live.copy()
    if without and without.slot < len(allowed):
        allowed[without.slot] = False
    vector = query_vectors(described[None])[0] if by == By.LOOK else described.astype(np.float32)
    limit, sought = min(limit, MAX_SIMILAR), Sought()
    slots, products = index_of(library, by.kind).search(vector, limit, allowed)
    if by == By.MEANING:
        videos, scenes = best_scenes(catalogue, vector, allowed)
        slots, products = with_scenes((slots, products), (videos, scenes @ vector))
        slots, products, sought.embedding = slots[:limit], products[:limit], vector
    # By look the product is minus the distance; by meaning it is the cosine.
    scores = 1 / (1 + np.maximum(-products, 0)) if by == By.LOOK else np.clip(products, 0, 1)
    return Results(
        catalogue,
        slots,
        Order.RELEVANCE,
        scores.astype(np.float32),
        is_likeness=True,
        sought=sought,
    )
