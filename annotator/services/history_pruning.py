"""Takes emptied photos out of the undo history."""

from typing import Any

from annotator.services.editing import Edit, outline


def forget_photos(edit: Edit, photo_ids: set[int]) -> None:
    """A change that concerned only these photos goes. Others can still be undone for the rest."""
    if not photo_ids:
        return
    for change in edit.library.changes.iterator(chunk_size=1):
        pruned = _without(change.before, photo_ids)
        if pruned == change.before:
            continue
        if _concerns_photos(pruned) or pruned.keys() & {"deleted albums", "rearranged"}:
            edit.library.changes.filter(pk=change.pk).update(before=pruned, **outline(pruned))
        else:
            change.delete()


def _without(sections: dict[str, list[Any]], photo_ids: set[int]) -> dict[str, list[Any]]:
    pruned = dict(sections)
    for name in sections.keys() & {"photos", "statements", "faces"}:
        pruned[name] = [row for row in sections[name] if row[0] not in photo_ids]
    if "albums" in sections:
        pruned["albums"] = [
            [album_id, [pk for pk in ids if pk not in photo_ids], present]
            for album_id, ids, present in sections["albums"]
        ]
    return pruned


def _concerns_photos(sections: dict[str, list[Any]]) -> bool:
    in_albums = any(ids for _, ids, _ in sections.get("albums", ()))
    return in_albums or any(sections.get(name) for name in ("photos", "statements", "faces"))
