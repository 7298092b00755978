"""The faces of some photos, each with who it is."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from annotator.models import Face, Statement
from annotator.queries.catalogue.vocabulary import Vocabulary, Word


@dataclass(frozen=True)
class Seen:
    face: Face
    word: Word | None
    path: str | None
    # Whether someone said so. Otherwise the word is a suggestion.
    given: bool

    def record(self) -> dict[str, Any]:
        """As `export --json` gives it."""
        face = self.face
        return {
            "id": face.pk,
            "box": [round(edge, 4) for edge in face.box],
            "person": self.path,
            "given": self.given,
            "confidence": round(face.confidence, 4) if self.word and not self.given else None,
            "group": face.group,
            "ignored": face.ignored,
            "moment": face.moment,
        }


def faces_on(vocabulary: Vocabulary, photo_ids: Collection[int]) -> dict[int, list[Seen]]:
    """By photo id, from left to right."""
    faces = list(Face.objects.filter(photo__in=photo_ids).defer("embedding").order_by("left", "id"))
    said = Statement.objects.filter(photo__in={face.photo_id for face in faces})
    has_it = {
        (photo, keyword): verdict in Statement.POSITIVE
        for photo, keyword, verdict in said.values_list("photo", "keyword", "verdict")
    }
    named = {
        face.pk: word
        for face in faces
        if (word := vocabulary.current(face.person_id or 0))
        and has_it.get((face.photo_id, word.id))
    }
    taken = {(face.photo_id, named[face.pk].id) for face in faces if face.pk in named}
    found: dict[int, list[Seen]] = defaultdict(list)
    for face in faces:
        word = named.get(face.pk)
        if word is None and not face.ignored and face.suggested_id not in face.not_people:
            word = vocabulary.current(face.suggested_id or 0)
            pair = (face.photo_id, word.id if word else 0)
            word = None if pair in taken or not has_it.get(pair, True) else word
        path = vocabulary.path(word.id) if word else None
        found[face.photo_id].append(Seen(face, word, path, face.pk in named))
    return found
