"""Puts back what a change recorded, except where someone has set it again since."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import chain
from typing import Any

from django.contrib.auth.models import User

from annotator.errors import Refused
from annotator.models import Album, Change, File, Keyword, Library, Photo, Statement
from annotator.models.photo_fields import group_of
from annotator.queries import changes
from annotator.queries.bulk import chunks
from annotator.queries.changes import Before, Key
from annotator.services.editing import Edit, editing, photos_phrase
from annotator.services.keywords import statements
from annotator.services.keywords.statements import Saying
from annotator.services.people import face_edits
from annotator.services.photos import albums, photo_edits, saved_terms

# What to put back in one section, by photo and by field, keyword or album.
Values = dict[tuple[int, Any], Any]


@dataclass(frozen=True)
class Undone:
    change: Change
    # How many photos keep something that was set later.
    left: int

    @property
    def message(self) -> str:
        told = f"Undone: {self.change.summary}"
        if self.left:
            return f"{told}, except for {photos_phrase(self.left)} changed or removed since"
        return told


def undo(library: Library, user: User, change_id: int) -> Undone:
    """People undo their own changes only."""
    with editing(library, user) as edit:
        change = library.changes.filter(pk=change_id, user=user).first()
        if change is None:
            raise Refused("That change is no longer in the history, or is someone else's.")
        now = _present(edit, change)
        reversal = changes.reversal(change, _since(change, now), now)
        if reversal.obstacle:
            raise Refused(reversal.obstacle)
        values: dict[str, Values] = defaultdict(dict)
        for (section, photo, detail), old in reversal.values.items():
            values[section][photo, detail] = old
        face_edits.restore(edit, values["faces"])
        _restore_statements(edit, values["statements"], now.values)
        with saved_terms.following(edit, undoing=change.before):
            restored = _restore_keywords(edit, reversal.keywords)
            if not restored and change.before.keys() == {"keywords"}:
                raise Refused("The keyword has been put to use since, so it stays.")
            _restore_albums(edit, values["albums"], change.before)
        for album_id, old in reversed(reversal.layouts):
            Album.objects.filter(pk=album_id).update(**old)
        _restore_photos(edit, values["photos"], change.before)
        change.undone = True
        change.save(update_fields=["undone"])
    return Undone(change, len(reversal.left))


def _present(edit: Edit, change: Change) -> changes.Present:
    values = changes.values_now(edit.library, changes.keys_of(change.before))
    album_ids = set(edit.library.albums.values_list("id", flat=True))
    return changes.Present(values, edit.vocabulary, album_ids)


def _since(change: Change, now: changes.Present) -> changes.Since:
    since = changes.Since()
    later = Change.objects.filter(library=change.library_id, id__gt=change.pk, undone=False)
    for before in later.values_list("before", flat=True).iterator(chunk_size=10):
        since.add(before, now.values)
    return since


def _restore_statements(edit: Edit, values: Values, now: dict[Key, Any]) -> None:
    users = set(User.objects.values_list("id", flat=True)) if values else set()
    sayings = {
        pair: old and Saying(old[0], old[1], old[2] if old[2] in users else None)
        for pair, old in values.items()
    }
    said = {pair: Saying(*it) for pair in values if (it := now["statements", *pair])}
    statements.write(edit, sayings, said)


def _restore_keywords(edit: Edit, rows: list[Any]) -> bool:
    """Returns whether any was restored."""
    if not rows:
        return False
    links = {word.id: (word.parent_id, word.target_id) for word in edit.vocabulary.words.values()}
    referred = Counter(chain.from_iterable(links.values()))
    spoken_of, given = _keywords_said({keyword_id for keyword_id, _ in rows})
    unmade: list[int] = []
    values: dict[int, dict[str, Any]] = defaultdict(dict)
    for keyword_id, old in reversed(rows):
        if keyword_id not in links:
            continue
        # A keyword that this change made or adopted stays if it has been put to use since.
        in_use = keyword_id in given or referred[keyword_id] > 0
        if old is None and not (in_use or keyword_id in spoken_of):
            unmade.append(keyword_id)
            referred.subtract(links.pop(keyword_id))
        elif old is not None and not (in_use and old.keys() == {"state", "name"}):
            values[keyword_id] |= old
            parent_id, target_id = links[keyword_id]
            referred.subtract(links[keyword_id])
            links[keyword_id] = old.get("parent_id", parent_id), old.get("target_id", target_id)
            referred.update(links[keyword_id])
    # The import of a list may have changed tens of thousands alike.
    alike = defaultdict(list)
    for keyword_id, old in values.items():
        alike[tuple(old.items())].append(keyword_id)
    for items, keyword_ids in alike.items():
        for chunk in chunks(keyword_ids):
            Keyword.objects.filter(pk__in=chunk).update(**dict(items), embedding=None)
    for chunk in chunks(unmade):
        Keyword.objects.filter(pk__in=chunk).delete()
    edit.keywords_changed()
    return bool(unmade or values)


def _keywords_said(keyword_ids: set[int]) -> tuple[set[int], set[int]]:
    """Those that any statement is about, and those that some photo has."""
    said = {
        row
        for chunk in chunks(keyword_ids)
        for row in Statement.objects.filter(keyword__in=chunk)
        .values_list("keyword", "verdict")
        .distinct()
    }
    return {pk for pk, _ in said}, {pk for pk, verdict in said if verdict in Statement.POSITIVE}


def _restore_albums(edit: Edit, values: Values, before: Before) -> None:
    for album_id, name in before.get("deleted albums", ()):
        free = albums.free_name(edit.library, name)
        Album.objects.create(pk=album_id, library=edit.library, name=free)
    groups = defaultdict(list)
    for (photo, album_id), was_in in values.items():
        groups[album_id, was_in].append(photo)
    for (album_id, was_in), photo_ids in groups.items():
        albums.set_membership(edit, album_id, photo_ids, was_in)
    for album_id, name in before.get("made albums", ()):
        # It stays if it has been filled, renamed or shared since.
        Album.objects.filter(pk=album_id, name=name, entries=None, links=None).delete()


def _restore_photos(edit: Edit, values: Values, before: Before) -> None:
    by_photo: dict[int, dict[str, Any]] = defaultdict(dict)
    for (photo, name), old in values.items():
        by_photo[photo][name] = old
    was_edited = {
        photo: old["edited"]
        for photo, old, *_ in reversed(before.get("photos", []))
        if "edited" in old and photo in by_photo
    }
    # Fields go back to following the file, unless a sidecar may hold the value that is undone.
    for chunk in chunks(was_edited):
        with_sidecars = File.objects.filter(photo__in=chunk).exclude(sidecars="")
        photos = Photo.objects.filter(pk__in=chunk).exclude(pk__in=with_sidecars.values("photo"))
        for photo, edited in photos.values_list("id", "edited"):
            freed = {member for name in by_photo[photo] for member in group_of(name)}
            by_photo[photo]["edited"] = sorted(set(edited) - (freed - set(was_edited[photo])))
    photo_edits.assign(edit, by_photo)
