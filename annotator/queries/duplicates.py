"""Near-copies that wait for a decision, and photos that are on disk more than once."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, F, Q, QuerySet

from annotator.models import Library, Photo
from annotator.queries.photos import Details, details_of

# As a share of the largest copy's pixels. A smaller one was made for a screen, whatever its EXIF.
SMALLEST_ORIGINAL = 1 / 3


@dataclass(frozen=True)
class Copies:
    # The one to keep comes first.
    photos: list[Details]

    @property
    def ids(self) -> str:
        return ",".join(str(one.photo.pk) for one in self.photos)


def open_groups(library: Library) -> QuerySet[Any, Any]:
    """The keys of groups with two live photos or more, not all of which were kept apart."""
    copies = library.photos.filter(copy_group__isnull=False, state=Photo.State.LIVE)
    sizes = copies.values("copy_group").annotate(
        size=Count("id"), undecided=Count("id", filter=Q(kept_apart=False))
    )
    wanted = sizes.filter(size__gt=1, undecided__gt=0).order_by("-copy_group")
    return wanted.values_list("copy_group", flat=True)


def copies_in(library: Library, keys: list[int]) -> list[Copies]:
    photos = library.photos.filter(copy_group__in=keys, state=Photo.State.LIVE).order_by("slot")
    groups = defaultdict(list)
    for one in details_of(library, list(photos)):
        groups[one.photo.copy_group].append(one)
    return [Copies(_best_first(groups[key])) for key in keys]


def _best_first(copies: list[Details]) -> list[Details]:
    """The camera's original, as far as it can be told: saving a copy often drops its EXIF."""
    most_pixels = max((one.photo.width * one.photo.height for one in copies), default=0)

    def worth(one: Details) -> tuple[bool | int, ...]:
        photo, pixels = one.photo, one.photo.width * one.photo.height
        is_large = pixels >= SMALLEST_ORIGINAL * most_pixels
        return (
            not (photo.damaged or photo.offline),
            is_large and any(file.is_raw for file in one.files),
            is_large and photo.has_motion,
            is_large and bool(photo.camera),
            is_large and not photo.taken_is_guess,
            pixels,
            sum(file.size for file in one.files[:1]),
        )

    return sorted(copies, key=worth, reverse=True)


def repeated_files(library: Library) -> QuerySet[Any, Any]:
    """The ids of photos that have several files with the same bytes."""
    files = library.files.filter(missing=False, photo__state=Photo.State.LIVE)
    counts = files.values("photo").annotate(files=Count("id"), kinds=Count("sha256", distinct=True))
    return counts.filter(files__gt=F("kinds")).order_by("-photo").values_list("photo", flat=True)
