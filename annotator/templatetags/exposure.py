"""A photo's exposure, as a camera shows it."""

from django import template

from annotator.models import Photo

register = template.Library()

# Cameras show 1/4 s, and then 0.3 s.
LONGEST_FRACTION = 0.28


def _short(number: float) -> str:
    return f"{round(number, 1):g}"


def _shutter(seconds: float) -> str:
    return f"1/{1 / seconds:.0f}" if seconds <= LONGEST_FRACTION else _short(seconds)


@register.filter
def exposure(photo: Photo) -> str:
    """Such as "f/2.8 · 1/250 s · ISO 100 · 50 mm", with the parts that are known."""
    parts = (
        photo.aperture and f"f/{photo.aperture if photo.aperture < 1 else _short(photo.aperture)}",
        photo.shutter and f"{_shutter(photo.shutter)}\N{NO-BREAK SPACE}s",
        photo.iso and f"ISO\N{NO-BREAK SPACE}{photo.iso}",
        photo.focal_length and f"{_short(photo.focal_length)}\N{NO-BREAK SPACE}mm",
    )
    return " · ".join(str(part) for part in parts if part)
