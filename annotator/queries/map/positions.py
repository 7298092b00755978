"""Where each photo is on the map: at its position, or else at the town that its place names."""

import numpy as np

from annotator.arrays import Mask
from annotator.queries.catalogue.catalogue import Catalogue
from annotator.queries.map.areas import Area, Degrees
from annotator.queries.map.towns import locate


def positions_of(catalogue: Catalogue) -> tuple[Degrees, Degrees]:
    """Latitudes and longitudes by slot; NaN for a photo that is not on the map."""
    if "positions" not in catalogue.memo:
        catalogue.memo["positions"] = _positions(catalogue)
    found: tuple[Degrees, Degrees] = catalogue.memo["positions"]
    return found


def _positions(catalogue: Catalogue) -> tuple[Degrees, Degrees]:
    latitude, longitude, place = (catalogue.columns[n] for n in ("latitude", "longitude", "place"))
    names, lacking = catalogue.categories["place"], np.isnan(latitude)
    towns = {
        number: town
        for number in np.flatnonzero(np.bincount(place.compress(lacking))).tolist()
        if names[number] and (town := locate(names[number]))
    }
    if not towns:
        return latitude, longitude
    north, east = np.full((2, len(names)), np.nan, latitude.dtype)
    for number, town in towns.items():
        north[number], east[number] = town.latitude, town.longitude
    return (
        np.where(lacking, north.take(place), latitude),
        np.where(lacking, east.take(place), longitude),
    )


def in_area(catalogue: Catalogue, text: str) -> Mask:
    return Area.parse(text).holds(*positions_of(catalogue))


def unplaced(catalogue: Catalogue) -> Mask:
    return np.asarray(np.isnan(positions_of(catalogue)[0]))
