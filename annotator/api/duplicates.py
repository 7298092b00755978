"""Near-copies, and photos that are on disk more than once."""

from typing import Any

from annotator.api.operations import Call, Shape, operation
from annotator.api.photo_shapes import Photo, described
from annotator.api.shapes import Change, Paging, id_field, ids_field, limit_field, page_of, paged
from annotator.models import Role
from annotator.queries.duplicates import copies_in, open_groups, repeated_files
from annotator.queries.photos import details_of
from annotator.services.photos import duplicates


class GroupPaging(Paging):
    limit = limit_field(20, 100)


class Copies(Shape):
    photos = Photo(many=True, help_text="The best copy first.")


class Settling(Shape):
    ids = ids_field(help_text="The photos of one group.")
    keep = id_field(required=False, help_text="Without it, all are kept.")


@operation(Role.EDITOR, GroupPaging, page_of(Copies))
def list_copies(call: Call) -> Any:
    """List the groups of near-copies that wait for a decision."""
    page = paged(call, list(open_groups(call.library)), key=int, newest_first=True)
    groups = copies_in(call.library, page["results"])
    return {**page, "results": [{"photos": map(described, group.photos)} for group in groups]}


@operation(Role.EDITOR, Settling, Change)
def settle_copies(call: Call) -> Any:
    """Keep all of a group, or one.

    The others then go to the trash, and the kept one gains their keywords and albums.
    """
    if "keep" in call.given:
        return duplicates.keep_one(call.library, call.user, call.given["keep"], call.given["ids"])
    return duplicates.keep_all(call.library, call.user, call.given["ids"])


@operation(Role.EDITOR, Paging, page_of(Photo))
def list_identical(call: Call) -> Any:
    """List the photos that have several files with the same bytes."""
    page = paged(call, list(repeated_files(call.library)), key=int, newest_first=True)
    photos = list(call.library.photos.filter(pk__in=page["results"]).order_by("-id"))
    return {**page, "results": map(described, details_of(call.library, photos))}
