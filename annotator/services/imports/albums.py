"""Keeps a library's albums in line with a catalogue's, except where a person has changed them."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from annotator.importers.entries import Contents
from annotator.models import Album, AlbumEntry, ImportedAlbum, ImportedCatalogue, Library, Photo
from annotator.queries.bulk import chunks
from annotator.services.editing import Edit
from annotator.services.imports.planning import Target
from annotator.services.imports.report import Report
from annotator.services.photos import saved_terms
from annotator.services.photos.album_layout import MOST_ARRANGED
from annotator.services.photos.albums import MAX_NAME, free_name
from annotator.services.upserts import upsert
from annotator.wording import fold, tidy

DELETED = "The album was deleted in this library."


class Albums:
    """Albums have no folders here, so one gets its folders' names only to tell it from another."""

    def __init__(self, library: Library, catalogue_id: int | None, contents: Contents) -> None:
        self.contents = contents
        self.names = _names(contents)
        rows = ImportedAlbum.objects.filter(catalogue=catalogue_id)
        self.known = {row.key: row for row in rows if row.album_id or not contents.is_edit}
        # By key, as `Planner` takes them.
        self.ids: dict[str, int | None] = {key: row.album_id for key, row in self.known.items()}
        # A catalogue must not put photos on a shared link because two names happen to agree.
        joinable = library.albums.all() if contents.is_edit else library.albums.filter(links=None)
        linked = set(self.ids.values())
        free = {fold(album.name): album.pk for album in joinable if album.pk not in linked}
        for key, name in self.names.items():
            if key not in self.known:
                self.ids[key] = free.pop(fold(name), 0)

    def describe(self, used: set[str], report: Report) -> None:
        report.count(Counter({"albums made": sum(self.ids.get(key) == 0 for key in used)}))
        for key in sorted(used & self.names.keys()):
            if self.ids[key] is None:
                report.omit(DELETED, self.names[key])

    def outdated(self, used: set[str]) -> list[str]:
        """The keys of those that the catalogue has renamed, and of new ones with a photo here."""
        return [
            key
            for key, name in self.names.items()
            if (self.known[key].name != name if key in self.known else key in used)
        ]

    def update(self, edit: Edit, catalogue: ImportedCatalogue, keys: list[str]) -> None:
        names = dict(edit.library.albums.values_list("id", "name"))
        taken = {*map(fold, names.values())}
        catalogue.albums.filter(key__in=set(keys) - self.known.keys()).delete()
        for key in keys:
            name, pk = self.names[key], self.ids[key] or 0
            is_free = fold(name) not in taken or fold(name) == fold(names.get(pk, ""))
            if key in self.known and names.get(pk) == self.known[key].name:
                names[pk] = name if is_free else free_name(edit.library, name)
                with saved_terms.following(edit):
                    Album.objects.filter(pk=pk).update(name=names[pk])
            elif key not in self.known and pk not in names:
                own = name if is_free else free_name(edit.library, name)
                self.ids[key] = pk = edit.library.albums.create(name=own).pk
                names[pk] = own
                edit.remember("made albums", [pk, own])
            taken.add(fold(names.get(pk, "")))
            if key in self.known:
                catalogue.albums.filter(key=key).update(name=name)
            else:
                self.known[key] = catalogue.albums.create(key=key, album_id=pk, name=name)

    def arrangements(self, targets: Mapping[int, Sequence[Target]]) -> dict[str, list[int]]:
        """By key, the slots of each album whose order by hand has changed in the catalogue."""
        arranged = {album.key for album in self.contents.albums if album.is_arranged}
        places: dict[str, dict[int, float]] = defaultdict(dict)
        for pk, own in targets.items() if arranged else ():
            for key, place in (it for one in own for it in (one.entry.albums or {}).items()):
                if key in arranged:
                    places[key].setdefault(pk, place)
        slots: dict[int, int] = {}
        for chunk in chunks({pk for photos in places.values() for pk in photos}):
            slots.update(Photo.objects.filter(pk__in=chunk).values_list("id", "slot"))
        orders = {
            key: [slots[pk] for pk in sorted(photos, key=photos.__getitem__)]
            for key, photos in places.items()
            if len(photos) <= MOST_ARRANGED
        }
        return {key: it for key, it in orders.items() if it != self.known[key].arrangement}

    def arrange(self, key: str, slots: list[int]) -> None:
        row = self.known[key]
        order = Album.Order.MANUAL if row.arrangement else Album.Order.OLDEST
        untouched = Album.objects.filter(pk=row.album_id or 0, order=order)
        if [row.arrangement] == list(untouched.values_list("arrangement", flat=True)):
            untouched.update(order=Album.Order.MANUAL, arrangement=slots)
        ImportedAlbum.objects.filter(pk=row.pk).update(arrangement=slots)

    def dropped(self) -> list[ImportedAlbum]:
        """Those that the catalogue no longer has."""
        gone = () if self.contents.is_edit else self.known.keys() - self.names.keys()
        return [self.known[key] for key in gone]


def drop(row: ImportedAlbum) -> int:
    """The album stays if it has been filled, renamed or shared here. Returns how many went."""
    empty = Album.objects.filter(pk=row.album_id or 0, name=row.name, entries=None, links=None)
    row.delete()
    return empty.delete()[0]


def set_members(edit: Edit, members: Mapping[tuple[int, int], bool]) -> None:
    """By an album's id and a photo's. One statement serves all the albums that gain photos."""
    existing = set(edit.library.albums.values_list("id", flat=True))
    groups = defaultdict(list)
    for (album, photo), is_in in members.items():
        if album in existing:
            groups[album, is_in].append(photo)
    for (album, is_in), photos in groups.items():
        edit.remember("albums", [album, photos, not is_in])
        if not is_in:
            AlbumEntry.objects.filter(album=album, photo__in=photos).delete()
    added = [(album, pk) for (album, is_in), photos in groups.items() if is_in for pk in photos]
    upsert(AlbumEntry, ("album", "photo"), added, unique=("album", "photo"))
    edit.touch({photo for _, photo in members})


def _names(contents: Contents) -> dict[str, str]:
    own = {album.key: tidy(album.levels[-1]) or "Untitled" for album in contents.albums}
    uses = Counter(map(fold, own.values()))
    for album in contents.albums:
        if uses[fold(own[album.key])] > 1:
            own[album.key] = " / ".join([*map(tidy, album.levels[:-1]), own[album.key]])
    return {key: name[-MAX_NAME:] for key, name in own.items()}
