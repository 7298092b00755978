"""One slide of a slideshow, for a library's lists and shared albums alike."""

from dataclasses import dataclass

from django.http import HttpRequest

from annotator.errors import Refused
from annotator.models import Photo
from annotator.queries.search.results import Results, photos_at
from annotator.services.photos.playing import Playable, playable
from annotator.views.params import whole_number


@dataclass(frozen=True)
class Slide:
    photo: Photo
    previous: int | None
    # None for the last.
    next: int | None
    video: Playable | None


def slide_of(request: HttpRequest, results: Results) -> Slide:
    """Of the photo ?at=, or of the first if the list does not have that."""
    if not results.count:
        raise Refused("There are no photos to show.")
    catalogue, wanted = results.catalogue, whole_number(request.GET.get("at") or "0")
    slots = results.slots[catalogue.columns["id"][results.slots] == wanted]
    [photo] = photos_at(catalogue, slots) or [hit.photo for hit in results.page(limit=1).hits]
    return Slide(photo, *results.neighbours(photo), playable(photo) if photo.is_video else None)
