"""Which photos a grid shows. It travels in the address, so the viewer can step through them."""

from dataclasses import asdict, dataclass, fields, replace
from typing import Self
from urllib.parse import urlencode

from django.http import Http404
from django.shortcuts import get_object_or_404
from django.urls import reverse

from annotator.errors import Refused
from annotator.models import Photo
from annotator.queries import access
from annotator.queries.collections import FolderTree, Levels
from annotator.queries.search import similar
from annotator.queries.search.results import Order, Results
from annotator.queries.search.scrolling import Scrollable
from annotator.queries.search.search import search
from annotator.services.photos import query_pictures
from annotator.views.guards import LibraryRequest

FAVOURITES, TRASH = "is:favourite", "is:trashed"


def whole_number(text: str | None) -> int:
    try:
        return int(text or "")
    except ValueError:
        raise Http404("That is not a number.") from None


@dataclass(frozen=True)
class Listing:
    q: str = ""
    order: str = ""
    weaker: str = ""
    complete: str = ""
    album: str = ""
    folder: str = ""
    # Photos like the one with this id, or like the held picture with this token.
    like: str = ""
    picture: str = ""
    box: str = ""
    by: str = ""

    @classmethod
    def of(cls, request: LibraryRequest) -> Self:
        return cls(**{one.name: request.GET.get(one.name, "").strip() for one in fields(cls)})

    def params(self, **changes: str) -> str:
        values = asdict(replace(self, **changes))
        return urlencode({name: value for name, value in values.items() if value})

    def results(self, request: LibraryRequest) -> Scrollable:
        if self.like or self.picture:
            return Scrollable.through(self._similar(request))
        folder_ids = None
        if self.folder:
            tree = FolderTree(request.library)
            folder_ids = tree.ids_within(self.folder_in(tree))
        found = search(
            request.library,
            self.q,
            order=Order(self.order) if self.order in list(Order) else None,
            album_id=self._album_id(request),
            folder_ids=folder_ids,
            weaker=bool(self.weaker),
            complete=bool(self.complete),
        )
        return Scrollable.through(found)

    def _album_id(self, request: LibraryRequest) -> int | None:
        albums = request.library.albums
        return get_object_or_404(albums, pk=whole_number(self.album)).pk if self.album else None

    def folder_in(self, tree: FolderTree) -> Levels:
        folder = tree.find(self.folder)
        if folder is None:
            raise Http404("There is no such folder.")
        return folder

    def example(self, request: LibraryRequest) -> Photo:
        return get_object_or_404(access.photos_of(request.library), pk=whole_number(self.like))

    def _similar(self, request: LibraryRequest) -> Results:
        by = similar.By.MEANING if self.by == similar.By.MEANING else similar.By.LOOK
        photo = self.example(request) if self.like else None
        if photo and not self.box:
            return similar.like_photo(request.library, photo, by, self.q)
        if photo:
            picture = query_pictures.of_photo(photo)
        else:
            picture = query_pictures.held(request.user, self.picture)
        described = query_pictures.features_of(picture, by, self._rectangle())
        return similar.like_features(request.library, described, by, self.q, without=photo)

    def _rectangle(self) -> similar.Box | None:
        if not self.box:
            return None
        try:
            left, top, right, bottom = map(float, self.box.split(","))
        except ValueError:
            raise Refused("A rectangle is four numbers: left, top, right, bottom.") from None
        return left, top, right, bottom

    def page_url(self, library_id: int) -> str:
        """The page that shows this list."""
        name, parts, rest = "search" if self.q else "timeline", [], self.params()
        if self.like.isdecimal():
            name, parts, rest = "similar", [whole_number(self.like)], self.params(like="")
        elif self.picture:
            name = "similar_to_picture"
        elif self.album.isdecimal():
            name, parts, rest = "album", [whole_number(self.album)], self.params(album="")
        elif self.folder:
            name = "folders"
        elif self.q in (FAVOURITES, TRASH):
            name, rest = "favourites" if self.q == FAVOURITES else "trash", self.params(q="")
        return reverse(name, args=[library_id, *parts]) + (f"?{rest}" if rest else "")
