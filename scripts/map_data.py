"""Makes the map's outlines and the towns' other names. docs/map.md says from which packages.

python scripts/map_data.py countries-10m.json world_50m.json cities15000.json
"""

import gzip
import json
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from skimage.measure import approximate_polygon

from annotator.wording import unaccented

ROOT = Path(__file__).parent.parent
# In degrees: how far a simplified line may stray, and the unit of its coordinates.
TOLERANCE, STEP = 0.015, 0.005
LEAST_POPULATION = 50_000
Line = NDArray[np.float64]


class Topology:
    """A TopoJSON file. Arcs are simplified one by one, so that neighbours still meet."""

    def __init__(self, path: str) -> None:
        data = json.loads(Path(path).read_bytes())
        scale, shift = data["transform"]["scale"], data["transform"]["translate"]
        self.objects = data["objects"]
        self.arcs = [_simplified(np.cumsum(arc, axis=0) * scale + shift) for arc in data["arcs"]]

    def rings(self, name: str) -> Iterator[list[int]]:
        for shape in self.objects[name]["geometries"]:
            polygons = [shape["arcs"]] if shape["type"] == "Polygon" else shape.get("arcs", [])
            yield from (ring for polygon in polygons for ring in polygon)

    def areas(self, name: str) -> Iterator[Line]:
        for ring in self.rings(name):
            parts = [self.arcs[n] if n >= 0 else self.arcs[~n][::-1] for n in ring]
            yield from _flattened(np.concatenate(parts))

    def borders(self, name: str) -> list[Line]:
        uses = Counter(max(n, ~n) for ring in self.rings(name) for n in ring)
        return [self.arcs[n] for n, count in uses.items() if count > 1]


def _simplified(arc: Line) -> Line:
    # Small islands would vanish.
    size = np.ptp(arc, axis=0).max()
    return np.asarray(approximate_polygon(arc, min(TOLERANCE, size / 6)))  # type: ignore[no-untyped-call]


def _flattened(ring: Line) -> Iterator[Line]:
    """A ring that crosses the date line is drawn on both sides, and one around a pole is closed."""
    ring[:, 0] = np.unwrap(ring[:, 0], period=360)
    if abs(ring[0, 0] - ring[-1, 0]) > 180:
        ring = np.vstack([ring, [ring[-1, 0], -90], [ring[0, 0], -90]])
    for shift in (-360, 0, 360):
        if ring[:, 0].min() + shift < 179.9 and ring[:, 0].max() + shift > -179.9:
            yield ring + np.array([shift, 0])


def _steps(line: Line) -> list[int]:
    """Latitude and longitude in turn, each as the change from the last."""
    steps = np.diff(np.round(line[:, ::-1] / STEP).astype(int), axis=0, prepend=0)
    return list(steps[steps.any(axis=1)].ravel().tolist())


def outlines(countries: Topology, waters: Topology) -> dict[str, Any]:
    layers = {
        "land": list(countries.areas("land")),
        "lakes": list(waters.areas("lakes")),
        "borders": countries.borders("countries"),
    }
    return {"step": STEP} | {name: list(map(_steps, lines)) for name, lines in layers.items()}


def other_names(cities: dict[str, Any]) -> Iterator[str]:
    """A line for each city: its position, and its names in Latin letters."""
    for city in cities.values():
        # Those in capitals are airports' codes, and those without any are transliterations.
        names = {
            unaccented(name): name
            for name in sorted(city["alternatenames"])
            if name[:1].isupper() and not name.isupper() and unaccented(name).isascii()
        }
        if names and city["population"] >= LEAST_POPULATION:
            position = (f"{city[axis]:.3f}" for axis in ("latitude", "longitude"))
            yield "\t".join([*position, *names.values()])


if __name__ == "__main__":
    countries_file, waters_file, cities_file = sys.argv[1:]
    drawn = outlines(Topology(countries_file), Topology(waters_file))
    (ROOT / "static/map/outlines.json").write_text(json.dumps(drawn, separators=(",", ":")))
    names = "\n".join(other_names(json.loads(Path(cities_file).read_bytes())))
    (ROOT / "annotator/metadata/town_names.tsv.gz").write_bytes(
        gzip.compress(names.encode(), mtime=0)
    )
