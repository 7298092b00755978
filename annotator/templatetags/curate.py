"""Figures as the curating pages word them."""

from datetime import datetime, timedelta

from django import template
from django.utils import timezone
from django.utils.timesince import timesince

from annotator.queries.keywords.quality import Level

register = template.Library()
TONES = {
    "good": (Level.GOOD, Level.TAUGHT, Level.TIME, Level.PLACE, Level.FOLDER, Level.FACE),
    "warning": (Level.FAIR, Level.WEAK, Level.SCATTERED),
    "error": (Level.UNLEARNABLE,),
}


@register.filter
def tone(level: Level) -> str:
    """The class of its badge."""
    return next((name for name, levels in TONES.items() if level in levels), "")


@register.filter
def headline(level: str) -> str:
    return Level(level).headline


@register.filter
def ago(moment: datetime) -> str:
    """Without seconds, so that a page that is kept up to date changes only once a minute."""
    is_recent = timezone.now() - moment < timedelta(minutes=1)
    return "just now" if is_recent else f"{timesince(moment, depth=1)} ago"


@register.filter
def score(fraction: float | None, decimals: int = 1) -> str:
    return "–" if fraction is None else f"{fraction:.{decimals}%}"


@register.filter
def points(change: float | None) -> str:
    return "–" if change is None else f"{round(100 * change, 1) + 0.0:+}".replace("-", "−")
