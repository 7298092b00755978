"""Names a position after a town, without a network."""

import math
from functools import lru_cache
from typing import NamedTuple

from annotator.metadata.gazetteer import gazetteer, on_globe

FARTHEST_KM = 60
# In characters.
MAX_NAME = 300
# Gives a town a radius from its population, so that a city wins over its own districts.
PEOPLE_PER_KM2 = 8000


class Town(NamedTuple):
    distance: float  # km
    population: float
    name: str
    region: str  # with the country


def _towns_near(latitude: float, longitude: float) -> list[Town]:
    towns = gazetteer()
    rows, distances = towns.within(FARTHEST_KM, on_globe(latitude, longitude))
    regions = (towns.regions[number] for number in towns.region[rows].tolist())
    return [
        *map(Town, distances, towns.population[rows].tolist(), towns.names[rows].tolist(), regions)
    ]


@lru_cache(maxsize=256)
def place_name(latitude: float, longitude: float) -> str:
    """Town, region and country, as "Kyoto, Kyoto, Japan"; empty far from any town."""
    towns = _towns_near(latitude, longitude)
    if not towns:
        return ""
    nearest = min(towns)
    around = [
        town
        for town in towns
        if town.region == nearest.region
        and math.pi * town.distance**2 * PEOPLE_PER_KM2 <= town.population
    ]
    town = max(around, key=lambda town: town.population, default=nearest)
    return ", ".join(filter(None, (town.name, town.region)))
