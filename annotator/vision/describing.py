"""From a picture to its features, by kind."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any, Protocol

from numpy.typing import NDArray
from PIL import Image

from annotator.vision import grids
from annotator.vision.blobs import blob_features, patch_features
from annotator.vision.histograms import colour_histogram, pattern_histogram
from annotator.vision.kinds import KINDS
from annotator.vision.pixels import Pixels
from annotator.vision.segmenting import Regions, colour_clusters, largest_regions


class ImageEncoder(Protocol):
    def embed_image(self, image: Image.Image) -> tuple[NDArray[Any], NDArray[Any]]: ...


class Analysis:
    """The steps that several kinds share, each taken at most once."""

    def __init__(self, image: Image.Image, encoder: ImageEncoder | None = None) -> None:
        self.image, self.encoder = image, encoder
        self._encoded: tuple[NDArray[Any], NDArray[Any]] | None = None

    @cached_property
    def pixels(self) -> Pixels:
        return Pixels(self.image)

    @cached_property
    def regions(self) -> Regions:
        return largest_regions(colour_clusters(self.pixels.lab))

    @cached_property
    def cut_regions(self) -> Regions:
        # It loads SciPy and scikit-image, which importing photos does not need.
        from annotator.vision.normalized_cuts import normalized_cuts

        return largest_regions(normalized_cuts(self.pixels.lab))

    @cached_property
    def hsv(self) -> grids.Cells:
        return grids.colour_cells(self.pixels.hsv)

    @cached_property
    def rgb(self) -> grids.Cells:
        return grids.colour_cells(self.pixels.rgb)

    @cached_property
    def look(self) -> grids.Cells:
        return grids.look_cells(self.pixels, self.rgb)

    # In Python 3.11 a cached_property has one lock for all instances, so threads would take turns.
    @property
    def encoded(self) -> tuple[NDArray[Any], NDArray[Any]]:
        if self.encoder is None:
            raise ValueError("Embeddings and patch features need the encoder.")
        self._encoded = self._encoded or self.encoder.embed_image(self.image)
        return self._encoded


RECIPES: dict[str, Callable[[Analysis], NDArray[Any]]] = {
    "blobs": lambda photo: blob_features(photo.pixels.lab, photo.regions),
    "ncut_blobs": lambda photo: blob_features(photo.pixels.lab, photo.cut_regions),
    "hsv": lambda photo: grids.gaussian_model(photo.hsv),
    "rgb": lambda photo: grids.gaussian_model(photo.rgb),
    "look": lambda photo: grids.gaussian_model(photo.look),
    "texture": lambda photo: grids.gaussian_model(grids.texture_cells(photo.pixels)),
    "hsv_cells": lambda photo: grids.feature_vector(photo.hsv),
    "rgb_cells": lambda photo: grids.feature_vector(photo.rgb),
    "look_cells": lambda photo: grids.feature_vector(photo.look),
    "colours": lambda photo: colour_histogram(photo.pixels),
    "patterns": lambda photo: pattern_histogram(photo.pixels),
    "embedding": lambda photo: photo.encoded[0],
    "patch_blobs": lambda photo: patch_features(photo.encoded[1], photo.regions),
}


def describe(
    image: Image.Image, kinds: Iterable[str], encoder: ImageEncoder | None = None
) -> dict[str, NDArray[Any]]:
    """The features of an RGB picture, with the shapes and types in KINDS."""
    photo = Analysis(image, encoder)
    return {kind: RECIPES[kind](photo).astype(KINDS[kind].dtype) for kind in kinds}


def regions(image: Image.Image, kind: str = "blobs") -> Regions:
    """A small map of the whole picture: for each pixel its blob's row in `kind`, or -1."""
    photo = Analysis(image)
    return photo.cut_regions if kind == "ncut_blobs" else photo.regions
