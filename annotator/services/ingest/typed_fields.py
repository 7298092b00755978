"""When a file may change a field that a person set in Tagkin."""

from collections.abc import Iterable
from typing import Any

from annotator.metadata import stamps
from annotator.metadata.record import Layer
from annotator.models import File, Photo
from annotator.models.photo_fields import IN_XMP, group_of
from annotator.models.photos import moment_of
from annotator.services.editing import Edit


def edits_in(layers: Iterable[Layer]) -> list[str]:
    """The facts of these fields in each source, except those that Tagkin wrote there.

    A sidecar that darktable started has a rating that nobody gave.
    """
    return [
        fact
        for layer in layers
        if layer.stamp or not layer.saved_by_darktable
        for name in IN_XMP
        if (value := getattr(layer.fields, name)) is not None
        and (fact := stamps.fact(name, value)) not in (layer.stamp.written if layer.stamp else ())
    ]


def reconcile(edit: Edit, file: File, before: dict[str, Any], export_is_gone: bool) -> None:
    """For a file that had the photo's value when last read, and now has another."""
    now = file.metadata
    if before.get("exports") and before["exports"] == now["exports"]:
        _release(edit, file, before)
    # What an earlier release did not read was there all along.
    changed = [name for name in IN_XMP if name in before and now[name] != before[name]]
    if not changed:
        return
    photo = Photo.objects.get(pk=file.photo_id or 0)
    values: dict[str, Any] = {}
    for name in changed:
        # No stars are written as 0.
        if (before[name] or None) != (getattr(photo, name) or None):
            continue
        if _was_entered(name, before, now):
            values[name] = now[name]
        elif export_is_gone:
            values["edited"] = sorted({*values.get("edited", photo.edited), name})
    if values:
        vars(photo).update(values)
        edit.touch([photo.pk], **values, searchable=photo.searchable_text())


def _release(edit: Edit, file: File, before: dict[str, Any]) -> None:
    """A date, turn or place that was exported and then changed in that sidecar follows the file."""
    now = file.metadata
    is_moved = _place_of(before) != _place_of(now)
    if (
        moment_of(before) == moment_of(now)
        and before.get("turn", 1) == now["turn"]
        and not is_moved
    ):
        return
    photo, released = Photo.objects.get(pk=file.photo_id or 0), set[str]()
    if photo.moment == moment_of(before) != moment_of(now) and not now["taken_is_guess"]:
        released |= set(group_of("taken_seconds"))
    if photo.turn == before.get("turn", 1) != now["turn"]:
        released.add("turn")
    if is_moved and _place_of(vars(photo)) == _place_of(before) and any(_place_of(now)):
        released |= set(group_of("latitude"))
    edit.touch([photo.pk], edited=sorted(set(photo.edited) - released))


def _place_of(values: dict[str, Any]) -> list[Any]:
    return [values[name] for name in group_of("latitude")]


def _was_entered(name: str, before: dict[str, Any], now: dict[str, Any]) -> bool:
    """By someone in another program. A value that shows once a sidecar is gone was not."""
    if now[name] in ("", None) or "edits" not in before:
        return False

    def growth(value: object) -> int:
        fact = stamps.fact(name, value)
        return int(now["edits"].count(fact) - before["edits"].count(fact))

    if before["exports"] and not now["exports"]:
        # A sidecar made anew in place of Tagkin's starts with the picture's old values.
        is_old = stamps.fact(name, now[name]) in before["edits"]
        return bool(now[name]) and not is_old and growth(now[name]) > 0
    is_changed_back = before["exports"] and before["exports"] == now["exports"]
    return growth(now[name]) > 0 or bool(is_changed_back and growth(before[name]) < 0)
