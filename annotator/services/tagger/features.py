"""Computes and stores photos' features. Each kind is made when something first needs it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from annotator.arrays import Arrays, Mask
from annotator.errors import Refused
from annotator.imaging.renditions import open_thumbnail
from annotator.models import Features, Library, Photo
from annotator.progress import Progress, no_progress
from annotator.queries.bulk import chunks
from annotator.queries.tagger import encoder
from annotator.queries.tagger import features as stored_features
from annotator.services.editing import Edit, editing
from annotator.services.photos.pictures import Offline, thumbnail_bytes
from annotator.services.tagger.scenes import embed_video
from annotator.services.upserts import upsert
from annotator.vision.kinds import KINDS


@dataclass
class Computed:
    photo: Photo
    features: Arrays = field(default_factory=dict)
    problem: str = ""


def uses_encoder(kinds: Iterable[str]) -> bool:
    return any(KINDS[kind].uses_encoder for kind in kinds)


def compute(photo: Photo, kinds: list[str]) -> Computed:
    from annotator.vision.describing import describe

    if not kinds:
        return Computed(photo)
    if uses_encoder(kinds) and not encoder.is_ready():
        raise Refused("These features need the image-text model, which is not ready.")
    try:
        data = thumbnail_bytes(photo)
    except Offline as error:
        return Computed(photo, problem=f"Its thumbnail is lost. {error}")
    try:
        image = open_thumbnail(data)
    except OSError:
        return Computed(photo, problem="Its thumbnail is damaged; tagkin verify can rebuild it.")
    found: Arrays = {}
    if photo.is_video and "embedding" in kinds and (whole := embed_video(photo)) is not None:
        found["embedding"] = whole
    rest = [kind for kind in kinds if kind not in found]
    return Computed(
        photo, found | describe(image, rest, encoder.encoder() if uses_encoder(rest) else None)
    )


def save(edit: Edit, computed: list[Computed]) -> None:
    """Features of a picture that has been replaced or turned meanwhile are dropped."""
    photos = Photo.objects.filter(pk__in=[one.photo.pk for one in computed])
    current = set(photos.values_list("id", "fingerprint", "turn"))
    rows = [
        (kind, photo.slot, photo.pk, KINDS[kind].version, array.astype(KINDS[kind].dtype).tobytes())
        for one in computed
        if ((photo := one.photo).pk, photo.fingerprint, photo.turn) in current
        for kind, array in one.features.items()
    ]
    upsert(
        Features,
        ("kind", "slot", "photo", "version", "data"),
        rows,
        unique=("library", "kind", "slot"),
        library=edit.library.pk,
        revision=edit.revision,
    )


class Gathered:
    """Features of some photos: those that are stored, and the others as they are computed."""

    def __init__(self, library: Library, slots: Sequence[int], kinds: Iterable[str]) -> None:
        self.slots = np.asarray(slots, np.int32)
        self._rows = {slot: row for row, slot in enumerate(slots)}
        self._arrays: dict[str, NDArray[Any]] = {}
        self._present: dict[str, Mask] = {}
        for kind in kinds:
            self._arrays[kind], self._present[kind] = stored_features.stored(library, kind, slots)

    @property
    def complete(self) -> Mask:
        return np.asarray(np.all([np.ones(len(self.slots), bool), *self._present.values()], axis=0))

    def fill(self, photo: Photo) -> Computed:
        row = self._rows[photo.slot]
        computed = compute(photo, [kind for kind, has in self._present.items() if not has[row]])
        for kind, array in computed.features.items():
            self._arrays[kind][row], self._present[kind][row] = array, True
        return computed

    def result(self) -> tuple[NDArray[np.int32], Arrays]:
        """The slots that have every kind, and their features."""
        complete = self.complete
        if complete.all():
            return self.slots, self._arrays
        return self.slots[complete], {kind: array[complete] for kind, array in self._arrays.items()}


def gather(
    library: Library, slots: Sequence[int], kinds: Iterable[str], progress: Progress = no_progress
) -> tuple[NDArray[np.int32], Arrays]:
    """The features of these photos, computing and storing those that are missing."""
    gathered = Gathered(library, slots, kinds)
    missing = gathered.slots[~gathered.complete].tolist()
    for done, chunk in enumerate(chunks(missing, 32)):
        progress(32 * done / len(missing), f"Computing features of {len(missing):,} photos")
        computed = [gathered.fill(photo) for photo in library.photos.filter(slot__in=chunk)]
        with editing(library, wake=False) as edit:
            save(edit, computed)
    return gathered.result()
