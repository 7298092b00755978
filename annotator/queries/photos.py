"""All that is known of some photos, in a fixed number of queries."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from annotator.models import File, Library, Photo, Statement
from annotator.models.photo_fields import EXPORTED
from annotator.queries.album_names import AlbumName, album_names_of
from annotator.queries.catalogue.catalogue import catalogue_of
from annotator.queries.catalogue.vocabulary import Vocabulary, Word
from annotator.queries.keywords.predictions import Suggestion, suggestions_for
from annotator.queries.people.on_photos import Seen, faces_on
from annotator.queries.photo_text import texts_of


@dataclass(frozen=True)
class Said:
    word: Word
    verdict: int
    origin: int


@dataclass(frozen=True)
class Details:
    photo: Photo
    # The one that is shown comes first. Empty if another picture took the only file's place.
    files: list[File]
    keywords: list[Said]
    rejected: list[Said]
    suggestions: list[Suggestion]
    vocabulary: Vocabulary
    faces: list[Seen]
    # What was read in the picture.
    text: str
    albums: list[AlbumName]

    def record(self) -> dict[str, Any]:
        """The photo as `export --json` gives it."""
        photo, path = self.photo, self.vocabulary.path
        return {
            "id": photo.pk,
            "path": self.files[0].path if self.files else None,
            "name": photo.name,
            "files": [file.path for file in self.files if not file.missing],
            **{name: None if (it := getattr(photo, name)) == "" else it for name in EXPORTED},
            "taken": None if photo.taken_is_guess else photo.moment.isoformat(),
            "dated_by": photo.dated_by or ("file" if photo.taken_is_guess else "metadata"),
            "taken_guess": photo.taken.isoformat() if photo.taken_is_guess else None,
            "keywords": sorted(path(said.word.id) for said in self.keywords),
            "predicted": {path(s.word.id): round(s.confidence, 4) for s in self.suggestions},
            "rejected": sorted(path(said.word.id) for said in self.rejected),
            "albums": [album.name for album in self.albums],
            "faces": [seen.record() for seen in self.faces],
            "text": self.text or None,
            "damaged": photo.damaged,
            "offline": photo.offline,
        }


def files_of(photo_ids: list[int]) -> dict[int, list[File]]:
    """By photo id, the one that is shown first."""
    found: dict[int, list[File]] = defaultdict(list)
    files = File.objects.filter(photo__in=photo_ids).select_related("folder").defer("metadata")
    for file in sorted(files, key=lambda file: file.preference):
        assert file.photo_id is not None
        found[file.photo_id].append(file)
    return found


def details_of(library: Library, photos: list[Photo]) -> list[Details]:
    """For up to a few thousand photos at a time."""
    catalogue = catalogue_of(library)
    ids = [photo.pk for photo in photos]
    said: dict[int, list[Said]] = defaultdict(list)
    rows = Statement.objects.filter(photo__in=ids).order_by("id")
    for photo_id, keyword_id, *rest in rows.values_list("photo", "keyword", "verdict", "origin"):
        if word := catalogue.vocabulary.live.get(keyword_id):
            said[photo_id].append(Said(word, *rest))
    files, suggestions = files_of(ids), suggestions_for(catalogue, photos)
    faces = faces_on(catalogue.vocabulary, ids)
    texts, albums = texts_of(ids), album_names_of(catalogue, photos)
    return [
        Details(
            photo,
            files[photo.pk],
            [one for one in said[photo.pk] if one.verdict in Statement.POSITIVE],
            [one for one in said[photo.pk] if one.verdict == Statement.Verdict.REJECTED],
            suggestions[photo.pk],
            catalogue.vocabulary,
            faces[photo.pk],
            texts.get(photo.pk, ""),
            albums[photo.pk],
        )
        for photo in photos
    ]
