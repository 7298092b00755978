"""Picks and rejects. A reject is a rating, so taking a flag off must leave other ratings alone."""

from collections.abc import Iterable

from django.contrib.auth.models import User
from django.db.models import Q

from annotator.errors import Refused
from annotator.models import Change, Library, Photo
from annotator.models.photo_fields import REJECTED
from annotator.queries.bulk import chunks
from annotator.services.editing import editing, photos_phrase
from annotator.services.photos.photo_edits import assign, set_details

FLAGS = ("picked", "rejected", "none")


def set_flag(library: Library, user: User, photo_ids: Iterable[int], flag: str) -> Change:
    match flag:
        case "picked":
            return set_details(library, user, photo_ids, picked=True)
        case "rejected":
            return set_details(library, user, photo_ids, rating=REJECTED)
        case "none":
            return _unflag(library, user, photo_ids)
    raise Refused(f"A flag is one of {', '.join(FLAGS)}.")


def _unflag(library: Library, user: User, photo_ids: Iterable[int]) -> Change:
    flagged = Photo.objects.filter(Q(picked=True) | Q(rating=REJECTED))
    with editing(library, user) as edit:
        values = {
            pk: {"picked": False} if picked else {"rating": None}
            for chunk in chunks(edit.own(photo_ids))
            for pk, picked in flagged.filter(pk__in=chunk).values_list("id", "picked")
        }
        count = len(assign(edit, values, by_person=True))
        return edit.record(f"Removed the flag of {photos_phrase(count)}")
