"""What the shell and many pages need: icons, picture addresses and the navigation."""

from dataclasses import dataclass
from functools import cache
from typing import Any

from django import template
from django.http import HttpRequest
from django.templatetags.static import static
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString

from annotator.models import Photo, Role
from annotator.models.photos import picture_version
from annotator.queries import access

register = template.Library()

# A page's name, label, icon, the role it needs, and the other pages that belong under it.
SECTIONS = {
    "": [
        ("timeline", "Timeline", "photo", Role.VIEWER, ()),
        ("on_this_day", "On this day", "calendar", Role.VIEWER, ()),
        (
            "keywords",
            "Keywords",
            "tag",
            Role.VIEWER,
            ("keyword", "keyword_list", "review", "teach", "why", "shoot"),
        ),
        ("people", "People", "person", Role.VIEWER, ("person", "face_group", "similar_faces")),
        ("map", "Map", "place", Role.VIEWER, ()),
        ("albums", "Albums", "album", Role.VIEWER, ("album", "share_album")),
        ("folders", "Folders", "folder", Role.VIEWER, ()),
        ("favourites", "Favourites", "heart", Role.VIEWER, ()),
        ("ratings", "Ratings", "star", Role.VIEWER, ()),
        ("similar_to_picture", "Find by picture", "similar", Role.VIEWER, ("similar",)),
    ],
    "Tidy up": [
        ("duplicates", "Duplicates", "copies", Role.EDITOR, ("identical",)),
        ("hidden", "Hidden", "hide", Role.EDITOR, ()),
        ("trash", "Trash", "trash", Role.EDITOR, ()),
        ("history", "History", "clock", Role.EDITOR, ()),
    ],
    "Manage": [
        ("jobs", "Jobs", "activity", Role.ADMINISTRATOR, ()),
        ("models", "Retraining", "sparkle", Role.ADMINISTRATOR, ("version", "codebook", "cluster")),
        ("members", "Members", "people", Role.ADMINISTRATOR, ()),
        (
            "library_settings",
            "Settings",
            "settings",
            Role.ADMINISTRATOR,
            ("sources", "choose_source"),
        ),
    ],
}


@dataclass(frozen=True)
class Link:
    url: str
    label: str
    icon: str
    current: bool


@register.simple_tag
@cache
def icon(name: str) -> SafeString:
    sprite = static("icons/sprite.svg")
    return format_html(
        '<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>', sprite, name
    )


@register.filter
def thumbnail_url(photo: Photo) -> str:
    return _picture_url("thumbnail", photo)


@register.filter
def preview_url(photo: Photo) -> str:
    return _picture_url("preview", photo)


def _picture_url(name: str, photo: Photo) -> str:
    address = reverse(name, args=[photo.library_id, photo.pk])
    return f"{address}?v={picture_version(photo.fingerprint, photo.turn)}"


@register.filter
def percent(fraction: float) -> str:
    return f"{fraction:.0%}"


@register.filter
def can_edit(request: Any) -> bool:
    return bool(request.role >= Role.EDITOR)


@register.filter
def can_administer(request: Any) -> bool:
    return bool(request.role >= Role.ADMINISTRATOR)


@register.simple_tag
def navigation(request: Any) -> dict[str, list[Link]]:
    here = request.resolver_match.url_name
    sections: dict[str, list[Link]] = {}
    for heading, pages in SECTIONS.items():
        for name, label, symbol, needs, below in pages:
            if request.role >= needs:
                url = reverse(name, args=[request.library.pk])
                link = Link(url, label, symbol, here in (name, *below))
                sections.setdefault(heading, []).append(link)
    return sections


@register.simple_tag
def libraries_of(request: HttpRequest) -> list[tuple[int, str]]:
    return list(access.libraries_of(request.user).values_list("id", "name"))


@register.filter
def roughly(seconds: float) -> str:
    if seconds < 90:
        return "about a minute"
    return (
        f"about {seconds / 60:.0f} minutes"
        if seconds < 5400
        else f"about {seconds / 3600:.0f} hours"
    )


@register.filter
def running_time(seconds: float) -> str:
    """Such as 0:07 or 1:02:03."""
    minutes, rest = divmod(max(int(seconds), 1), 60)
    return (
        f"{minutes // 60}:{minutes % 60:02}:{rest:02}" if minutes >= 60 else f"{minutes}:{rest:02}"
    )
