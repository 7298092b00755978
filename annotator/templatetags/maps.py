from typing import Any

from django import template
from django.conf import settings

from annotator.models import Photo
from annotator.queries.map.towns import locate

register = template.Library()


@register.inclusion_tag("map/canvas.html", takes_context=True)
def map_canvas(context: template.Context, label: str) -> dict[str, Any]:
    """The element that static/js/map/basemap.js draws a map in."""
    return {
        "label": label,
        "library": context["request"].library,
        "tiles": settings.TAGKIN_MAP_TILES,
        "credit": settings.TAGKIN_MAP_CREDIT,
    }


@register.simple_tag
def spot_of(photo: Photo) -> str:
    """Where it is on the map, as in the map's address; empty if nowhere."""
    spot = photo if photo.latitude is not None else photo.place and locate(photo.place)
    return f"{spot.latitude:.5f}/{spot.longitude:.5f}" if spot else ""
