"""Which photos a page or the API lists. It travels in the address, so a viewer can step through."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields, replace
from typing import Any, Self
from urllib.parse import urlencode

from django.contrib.auth.models import User
from django.urls import reverse

from annotator.models import Library, Photo
from annotator.queries.album_order import in_album_order
from annotator.queries.collections import FolderTree
from annotator.queries.people.likeness import like_face
from annotator.queries.search import marks, similar
from annotator.queries.search.advice import Advice, advise
from annotator.queries.search.results import Order, Results
from annotator.queries.search.scrolling import Scrollable
from annotator.queries.search.search import search
from annotator.services.photos import query_pictures
from annotator.views.params import album_at, face_at, folder_at, photo_at, rectangle, whole_number

FAVOURITES, HIDDEN, TRASH = "is:favourite", "is:hidden", "is:trashed"
PAGES = {FAVOURITES: "favourites", HIDDEN: "hidden", TRASH: "trash"}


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
    # Photos with a face like the one with this id.
    face: str = ""
    # Narrows any list by flag, stars and label, as in "picked,3,red".
    only: str = ""

    @classmethod
    def of(cls, given: Mapping[str, Any], **more: object) -> Self:
        """From a query string, or from the values that the API has checked."""
        values = {one.name: more.get(one.name, given.get(one.name)) for one in fields(cls)}
        return cls(**{name: str(value or "").strip() for name, value in values.items()})

    def params(self, **changes: str) -> str:
        values = asdict(replace(self, **changes))
        return urlencode({name: value for name, value in values.items() if value})

    def results(self, library: Library, user: User, most_similar: int = 200) -> Scrollable:
        found = self._found(library, user, most_similar)
        return Scrollable.through(marks.narrowed(found, self.only))

    def around(self, photo: Photo, library: Library, user: User) -> Results:
        """With the photo in its place, even if a mark has just made it fail the filter."""
        return marks.narrowed(replace(self, only="").results(library, user), self.only, photo.slot)

    def _found(self, library: Library, user: User, most_similar: int) -> Results:
        if self.face:
            face = face_at(library, whole_number(self.face))
            return like_face(library, face.pk, self.q)
        if self.like or self.picture:
            return self._similar(library, user, most_similar)
        tree = FolderTree(library) if self.folder else None
        album = album_at(library, whole_number(self.album)) if self.album else None
        found = search(
            library,
            self.q,
            order=Order(self.order) if self.order in list(Order) else None,
            album_id=album.pk if album else None,
            folder_ids=tree.ids_within(folder_at(tree, self.folder)) if tree else None,
            weaker=bool(self.weaker),
            complete=bool(self.complete),
        )
        if album and self.order == Order.ALBUM:
            return in_album_order(found, album)
        return found

    def advice(self, library: Library, user: User, results: Results) -> Advice:
        return advise(self.q, results, lambda query: replace(self, q=query).results(library, user))

    def _similar(self, library: Library, user: User, limit: int) -> Results:
        by = similar.By.MEANING if self.by == similar.By.MEANING else similar.By.LOOK
        photo = photo_at(library, whole_number(self.like)) if self.like else None
        if photo and not self.box:
            return similar.like_photo(library, photo, by, self.q, limit)
        picture = (
            query_pictures.of_photo(photo) if photo else query_pictures.held(user, self.picture)
        )
        described = query_pictures.features_of(picture, by, rectangle(self.box))
        return similar.like_features(library, described, by, self.q, limit, without=photo)

    def page_url(self, library_id: int) -> str:
        """The page that shows this list."""
        name, parts, rest = "search" if self.q else "timeline", [], self.params()
        if self.like.isdecimal():
            name, parts, rest = "similar", [whole_number(self.like)], self.params(like="")
        elif self.face.isdecimal():
            name, parts, rest = "similar_faces", [whole_number(self.face)], self.params(face="")
        elif self.picture:
            name = "similar_to_picture"
        elif self.album.isdecimal():
            name, parts, rest = "album", [whole_number(self.album)], self.params(album="")
        elif self.folder:
            name = "folders"
        elif self.q in PAGES:
            name, rest = PAGES[self.q], self.params(q="")
        return reverse(name, args=[library_id, *parts]) + (f"?{rest}" if rest else "")
