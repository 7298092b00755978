"""The photos that are reviewed, keyworded or exported: any list, or some that were selected."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self
from urllib.parse import urlencode

import numpy as np
from django.contrib.auth.models import User

from annotator.arrays import Mask
from annotator.models import Library, Photo
from annotator.queries.catalogue.catalogue import Catalogue, catalogue_of
from annotator.queries.collections import FolderTree
from annotator.queries.selections import selected
from annotator.views.listing import Listing
from annotator.views.params import album_at, check_selected, folder_at, whole_number


@dataclass(frozen=True)
class Scope:
    listing: Listing
    # Ids and runs of ids. With them, the listing only says which page they were selected on.
    photos: str

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> Self:
        return cls(replace(Listing.of(given), order=""), given.get("photos", ""))

    @property
    def is_search(self) -> bool:
        """Whether the query alone says which photos."""
        return not self.photos and not self.listing.params(q="", complete="")

    def params(self, **more: object) -> str:
        rest = {name: value for name, value in {"photos": self.photos, **more}.items() if value}
        return "&".join(filter(None, [self.listing.params(), urlencode(rest, safe=",")]))

    def within(self, library: Library, user: User) -> tuple[Catalogue, Mask]:
        """By slot, and never with photos in the trash."""
        if self.photos:
            catalogue = catalogue_of(library)
            mask = np.isin(catalogue.columns["id"], selected(library, self.photos))
        else:
            results = self.listing.results(library, user)
            catalogue, mask = results.catalogue, results.catalogue.mask(results.slots)
        return catalogue, mask & catalogue.in_state(Photo.State.LIVE)

    def ids(self, library: Library, user: User) -> list[int]:
        """Ascending. Of a search, every match."""
        if self.photos:
            return selected(library, self.photos)
        results = replace(self.listing, complete="1").results(library, user)
        check_selected(results.count)
        return sorted(results.ids())

    def title(self, library: Library) -> str:
        listing = self.listing
        if self.photos:
            return "Selected photos"
        if listing.album:
            return album_at(library, whole_number(listing.album)).name
        if listing.folder:
            tree = FolderTree(library)
            trail = tree.trail(folder_at(tree, listing.folder))
            return trail[-1][1] if trail else "Folders"
        if listing.like or listing.picture or listing.face:
            return listing.q or "Similar photos"
        return listing.q or ("Filtered photos" if listing.only else "All photos")
