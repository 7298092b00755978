"""A library's changes, newest first, each with whether it can still be undone."""

from dataclasses import dataclass

from django.contrib.auth.models import User
from django.db.models import QuerySet

from annotator.models import Change, Library, Photo
from annotator.models.photos import PICTURE_COLUMNS
from annotator.queries import access, changes
from annotator.queries.catalogue.vocabulary import vocabulary_of

# A change of more values than this is too slow to check for a list. Undoing it still checks.
LARGEST_CHECKED = 200


@dataclass(frozen=True)
class Entry:
    change: Change
    photos: list[Photo]
    is_own: bool
    obstacle: str

    @property
    def undoable(self) -> bool:
        return self.is_own and not self.obstacle


def changes_of(library: Library) -> QuerySet[Change]:
    return library.changes.defer("before").select_related("user").order_by("-id")


def entries(library: Library, user: User, listed: list[Change]) -> list[Entry]:
    ids = [pk for change in listed for pk in change.sample or ()]
    photos = access.photos_of(library).only(*PICTURE_COLUMNS, "name").in_bulk(ids)
    obstacles = _obstacles(library, {change.pk for change in listed})
    return [
        Entry(
            change,
            [photos[pk] for pk in change.sample or () if pk in photos],
            change.user_id == user.pk,
            changes.UNDONE if change.undone else obstacles.get(change.pk, ""),
        )
        for change in listed
    ]


def _obstacles(library: Library, change_ids: set[int]) -> dict[int, str]:
    standing = library.changes.filter(pk__gte=min(change_ids, default=0), undone=False)
    small = list(standing.filter(size__lte=LARGEST_CHECKED).order_by("-id"))
    keys = {key for one in small if one.pk in change_ids for key in changes.keys_of(one.before)}
    album_ids = set(library.albums.values_list("id", flat=True))
    now = changes.Present(changes.values_now(library, keys), vocabulary_of(library), album_ids)
    since, found = changes.Since(), {}
    for change in small:
        if change.pk in change_ids:
            found[change.pk] = changes.reversal(change, since, now).obstacle
        since.add(change.before, keys)
    return found
