"""Puts photos where Google Photos had them: in albums, among the hidden ones or in the trash.

Each of these leaves a `TakeoutMark` on the photo and is not done while that is there. So no rescan,
further part or later export undoes what a person has done since.
"""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from annotator.metadata import takeout_folders
from annotator.metadata.takeout_folders import HIDDEN, SPECIAL_FOLDERS, TRASHED, name_in
from annotator.models import Album, File, Photo, TakeoutAlbum, TakeoutMark, UploadName
from annotator.models.paths import printable
from annotator.queries.bulk import chunks
from annotator.services.editing import Edit
from annotator.services.photos import albums, saved_terms
from annotator.wording import fold, tidy

# Marks besides HIDDEN and TRASHED: that it was not in the trash before, and an album's start.
MOVED, IN_ALBUM = "moved", "album:"


@dataclass(frozen=True)
class Copy:
    """One place where a photo's file lies, or lay when it was uploaded."""

    # Whether it is HIDDEN or TRASHED there. None if nothing tells.
    filing: frozenset[str] | None
    # The key of its folder and a name for it, if that is an album.
    album: tuple[str, str] | None = None


def note_album(edit: Edit, key: str, title: str) -> bool:
    """The title in an album's JSON, if any was found. Returns whether that is news."""
    title = tidy(title)[: albums.MAX_NAME]
    if not title or (row := _row(edit, key)).title == title:
        return False
    row.title, album = title, row.album
    # Until now it went by its folder, whose name is clipped and lacks some punctuation.
    if album and album.name == row.given_name and albums.free_name(edit.library, title) == title:
        with saved_terms.following(edit):
            album.name = row.given_name = title
            album.save(update_fields=["name"])
    row.save()
    return True


def follow(edit: Edit, photo_ids: Collection[int]) -> None:
    for chunk in chunks(photo_ids):
        if copies := _copies(edit, chunk):
            _file(edit, copies)


def _copies(edit: Edit, photo_ids: Collection[int]) -> dict[int, list[Copy]]:
    """Of those photos that have anything to do with a Takeout."""
    files = File.objects.filter(photo__in=photo_ids, missing=False)
    # Until a file has been read for it, nobody knows whether it was in the bin.
    rows = files.filter(metadata__has_key="filing").values_list(
        "id", "photo", "metadata__filing", "folder__takeout", "folder__path"
    )
    sent = defaultdict(list)
    for pk, folder in UploadName.objects.filter(file__in=files).values_list("file", "folder"):
        sent[pk].append((takeout_folders.key_of(folder), folder.rstrip("/")))
    places = [
        (photo_id, filing, key, folder, pk in sent)
        for pk, photo_id, filing, own_key, path in rows
        for key, folder in sent.get(pk) or [(own_key or "", printable(path or ""))]
    ]
    known = edit.library.takeout_albums.filter(key__in={key for _, _, key, *_ in places if key})
    titles = dict(known.values_list("key", "title"))
    copies = defaultdict(list)
    for photo_id, filing, key, folder, is_upload in places:
        said = None if filing is None else frozenset(filing)
        # Anyone may upload a JSON that has a title. A scan has looked for more evidence.
        is_doubtful = is_upload and said is None and not takeout_folders.is_in_takeout(folder)
        title = "" if is_doubtful else titles.get(key, "")
        by_place = takeout_folders.is_in_export if said is None else takeout_folders.is_in_takeout
        is_takeout = key and (title or by_place(folder))
        copies[photo_id].append(_in_folder(said, key, folder, title) if is_takeout else Copy(said))
    return {pk: its for pk, its in copies.items() if set(its) != {Copy(None)}}


def _in_folder(said: frozenset[str] | None, key: str, folder: str, title: str) -> Copy:
    special = SPECIAL_FOLDERS.get(name_in(key), "")
    if special and (not title or special in (said or ())):
        return Copy((said or frozenset()) | {special})
    # Without an album's JSON, it may be the archive or the bin in a language that is not listed.
    if takeout_folders.may_be_album(key, bool(title)) and (title or not said):
        return Copy(said, (key, title or folder.rpartition("/")[2]))
    return Copy(said)


def _file(edit: Edit, copies: dict[int, list[Copy]]) -> None:
    marks: dict[int, set[str]] = defaultdict(set)
    for photo_id, name in TakeoutMark.objects.filter(photo__in=copies).values_list("photo", "name"):
        marks[photo_id].add(name)
    members, added = defaultdict(list), []
    photos = Photo.objects.filter(pk__in=copies).exclude(state=Photo.State.REMOVED)
    for photo in photos.only("state", "edited"):
        own = set(marks[photo.pk])
        _hide(edit, photo, copies[photo.pk], own)
        _trash(edit, photo, copies[photo.pk], own)
        for key, name in {copy.album for copy in copies[photo.pk] if copy.album}:
            if (mark := IN_ALBUM + name_in(key)) not in own:
                own.add(mark)
                members[key, name].append(photo.pk)
        added += [TakeoutMark(photo=photo, name=name) for name in own - marks[photo.pk]]
        if lifted := marks[photo.pk] - own:
            photo.takeout_marks.filter(name__in=lifted).delete()
    TakeoutMark.objects.bulk_create(added)
    for (key, name), photo_ids in sorted(members.items()):
        if album := _album(edit, key, name):
            albums.set_membership(edit, album.pk, photo_ids, True)


def _hide(edit: Edit, photo: Photo, copies: list[Copy], marks: set[str]) -> None:
    said = [HIDDEN in copy.filing for copy in copies if copy.filing is not None]
    if said and any(said) != (HIDDEN in marks):
        marks ^= {HIDDEN}
        if "hidden" not in photo.edited:
            edit.touch([photo.pk], hidden=any(said))


def _trash(edit: Edit, photo: Photo, copies: list[Copy], marks: set[str]) -> None:
    """Only a photo of which every copy is in the bin: the others were kept on purpose."""
    if all(TRASHED in (copy.filing or ()) for copy in copies):
        if TRASHED not in marks and photo.state == Photo.State.LIVE:
            edit.touch([photo.pk], state=Photo.State.TRASHED)
            marks.add(MOVED)
        marks.add(TRASHED)
    elif MOVED in marks and photo.state == Photo.State.TRASHED:
        edit.touch([photo.pk], state=Photo.State.LIVE)
        marks -= {TRASHED, MOVED}


def _row(edit: Edit, key: str) -> TakeoutAlbum:
    """A folder of the same name under another parent is the same album, exported again or moved."""
    rows = edit.library.takeout_albums
    if row := rows.filter(key=key).first():
        return row
    made = rows.exclude(given_name="")
    same = next((one for one in made if name_in(one.key) == name_in(key)), TakeoutAlbum())
    return rows.create(key=key, given_name=same.given_name, album=same.album)


def _album(edit: Edit, key: str, name: str) -> Album | None:
    """None once a person has deleted it."""
    row, library = _row(edit, key), edit.library
    if row.album:
        return row.album
    name = row.given_name or tidy(name)[: albums.MAX_NAME] or "Untitled"
    # Google allows two albums of one name, and joining a shared album would publish the photos.
    taken = library.takeout_albums.exclude(album=None).values("album")
    free = library.albums.filter(links=None).exclude(pk__in=taken)
    row.album = next((album for album in free if fold(album.name) == fold(name)), None)
    if not row.given_name:
        row.album = row.album or library.albums.create(name=albums.free_name(library, name))
        row.given_name = row.album.name
    row.save()
    return row.album
