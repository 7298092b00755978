"""The map, and setting where photos were taken."""

from typing import Any

from rest_framework import serializers as s

from annotator.api.operations import Account, Call, Shape, operation
from annotator.api.photos import Search, found
from annotator.api.shapes import Change, Selection, list_of, selected
from annotator.metadata.places import MAX_NAME
from annotator.models import Role
from annotator.queries.map.areas import MAX_ZOOM, WORLD, Area
from annotator.queries.map.clusters import clusters
from annotator.queries.map.towns import towns_starting
from annotator.services.photos import placing


class MapView(Search):
    area = s.CharField(
        max_length=100, required=False, help_text="`south,west,north,east`; by default the world."
    )
    zoom = s.IntegerField(
        min_value=0,
        max_value=MAX_ZOOM,
        default=MAX_ZOOM,
        help_text="As of web maps. It is lowered until the area fits in 4,096 pixels.",
    )


class PhotoCluster(Shape):
    latitude = s.FloatField()
    longitude = s.FloatField()
    count = s.IntegerField()
    area = s.ListField(child=s.FloatField(), help_text="South, west, north and east of its photos.")
    cover_id = s.IntegerField()


class PhotoMap(Shape):
    results = PhotoCluster(many=True)
    exact = s.BooleanField(help_text="False if a description has more matches than these.")


class TownName(Shape):
    q = s.CharField(max_length=MAX_NAME, help_text="The start of a name: `Paris, Tex`.")


class Town(Shape):
    name = s.CharField(source="full_name")
    latitude = s.FloatField()
    longitude = s.FloatField()


class Placing(Selection):
    """Give a `name`, a `latitude` and `longitude`, or all three; or else `remove`."""

    name = s.CharField(max_length=MAX_NAME, required=False)
    latitude = s.FloatField(min_value=-90, max_value=90, required=False)
    longitude = s.FloatField(min_value=-180, max_value=180, required=False)
    remove = s.BooleanField(default=False)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if ("latitude" in attrs) != ("longitude" in attrs):
            raise s.ValidationError("Give both latitude and longitude.")
        if attrs["remove"] == ("name" in attrs or "latitude" in attrs):
            raise s.ValidationError("Give a name or a position, or else remove.")
        return super().validate(attrs)


@operation(Role.VIEWER, MapView, PhotoMap)
def map_photos(call: Call) -> Any:
    """Cluster the matches for a map.

    Each match in the area is in one cluster. At that zoom, clusters are 64 pixels or more apart.
    """
    area, results = Area.parse(call.given["area"]) if "area" in call.given else WORLD, found(call)
    return {"results": clusters(results, area, call.given["zoom"]), "exact": results.exact}


@operation(Account.ANY, TownName, list_of(Town))
def list_towns(call: Call) -> Any:
    """Find towns by name."""
    return {"results": towns_starting(call.given["q"])}


@operation(Role.EDITOR, Placing, Change)
def place_photos(call: Call) -> Any:
    """Set or remove the place of photos.

    A position alone is named after its town, and a town's name alone gives its position. A
    spot in a town, as `Barn, Ghent`, moves only the photos that are not there yet. Any other name
    alone leaves their positions as they are.
    """
    given, photos = call.given, (call.library, call.user, selected(call))
    if given["remove"]:
        return placing.remove_place(*photos)
    position = (given["latitude"], given["longitude"]) if "latitude" in given else None
    return placing.set_place(*photos, given.get("name", ""), position)
