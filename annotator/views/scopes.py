"""The photos that review or keywording is limited to: any list, or some that were selected."""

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
from annotator.views.params import album_at, folder_at, whole_number


@dataclass(frozen=True)
class Scope:
    listing: Listing
    # Ids and runs of ids. With them, the listing only says which page they were selected on.
    photos: str

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> Self:
        return cls(replace(Listing.of(given), order=""), given.get("photos", ""))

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
        return listing.q or ("Similar photos" if listing.params() else "All photos")
