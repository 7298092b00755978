"""Puts back what a change recorded."""

from typing import Any

from django.contrib.auth.models import User
from django.db.models import Q

from annotator.errors import Refused
from annotator.models import Album, Change, Keyword, Library, Statement
from annotator.services.editing import Edit, editing
from annotator.services.keywords import statements
from annotator.services.keywords.statements import Saying
from annotator.services.photos import albums, photo_edits


def undo(library: Library, user: User, change_id: int) -> Change:
    """People undo their own changes only."""
    with editing(library, user) as edit:
        change = library.changes.filter(pk=change_id, user=user).first()
        if change is None or change.undone:
            raise Refused("That change was undone already, or is too old to undo.")
        before = change.before
        later = library.changes.filter(id__gt=change.pk, undone=False, before__has_key="rearranged")
        if before.keys() & {"keywords", "statements"} and later.exists():
            raise Refused("Keywords have been rearranged since. Undo that first.")
        _restore_statements(edit, before.get("statements", []))
        _restore_keywords(edit, before.get("keywords", []))
        _restore_albums(edit, before.get("deleted albums", []), before.get("albums", []))
        values: dict[int, dict[str, Any]] = {}
        for pk, old in reversed(before.get("photos", [])):
            values.setdefault(pk, {}).update(old)
        photo_edits.assign(edit, {pk: values[pk] for pk in edit.own(values)})
        change.undone = True
        change.save(update_fields=["undone"])
    return change


def _restore_statements(edit: Edit, rows: list[Any]) -> None:
    users = set(User.objects.values_list("id", flat=True)) if rows else set()
    # In reverse, so that the earliest state of a pair is the one that stays.
    sayings = {
        (photo, keyword): old and Saying(old[0], old[1], old[2] if old[2] in users else None)
        for photo, keyword, old in reversed(rows)
        if keyword in edit.vocabulary.words
    }
    statements.write(edit, sayings, {})


def _restore_keywords(edit: Edit, rows: list[Any]) -> None:
    for keyword_id, old in reversed(rows):
        row = Keyword.objects.filter(pk=keyword_id)
        # A keyword that this change made or adopted stays if it has been put to use since.
        in_use = (
            row.filter(statements__verdict__in=Statement.POSITIVE).exists()
            or Keyword.objects.filter(Q(parent=keyword_id) | Q(target=keyword_id)).exists()
        )
        if old is None:
            if not in_use:
                row.delete()
        elif not (in_use and old.keys() == {"state", "name"}):
            row.update(**old, embedding=None)
        edit.keywords_changed()


def _restore_albums(edit: Edit, deleted: list[Any], memberships: list[Any]) -> None:
    for album_id, name in deleted:
        Album.objects.create(pk=album_id, library=edit.library, name=name)
    existing = set(edit.library.albums.values_list("id", flat=True))
    for album_id, photo_ids, present in reversed(memberships):
        if album_id in existing:
            albums.set_membership(edit, album_id, photo_ids, present)
