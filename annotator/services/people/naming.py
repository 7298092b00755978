"""Naming faces, correcting groups, and drawing a face that was missed."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import repeat
from typing import Any

from django.contrib.auth.models import User

from annotator.errors import Refused
from annotator.imaging.rectangles import Box
from annotator.models import Change, Face, Library, PendingWork, Photo, Statement
from annotator.models.faces import SAID
from annotator.models.work import Priority
from annotator.queries.bulk import chunks
from annotator.queries.people import face_models
from annotator.services.editing import Edit, editing
from annotator.services.keywords import keyword_paths, statements
from annotator.services.people import face_edits
from annotator.services.people.detecting import closest_face
from annotator.services.people.face_edits import Values, own_faces
from annotator.services.work import pending

Verdict, PERSON = Statement.Verdict, Statement.Origin.PERSON
# Of the picture's width or height.
SMALLEST_DRAWN = 0.005
NAMED_ALREADY = "That name was there already"


def faces_phrase(count: int) -> str:
    return "1 face" if count == 1 else f"{count:,} faces"


def name(library: Library, user: User, face_ids: Iterable[int], typed: str) -> Change:
    """Their photos get the keyword, which is made if it is new."""
    with editing(library, user) as edit:
        count = _name(edit, own_faces(edit, face_ids), keyword_paths.typed_keyword(edit, typed))
        return edit.record(f"Named {faces_phrase(count)} as {typed.strip()}", NAMED_ALREADY)


def accept_offers(library: Library, user: User, offers: Sequence[tuple[int, int]]) -> Change:
    """Each is a keyword's id and a group's number. Only the faces on photos that have the keyword
    are named; the group's others become suggestions."""
    with editing(library, user) as edit:
        names = []
        for keyword_id, group in offers:
            said = Statement.objects.filter(keyword=keyword_id, verdict__in=Statement.POSITIVE)
            faces = edit.library.faces.filter(group=group, photo__in=said.values("photo"))
            if face_ids := list(faces.filter(person=None).values_list("id", flat=True)):
                names.append(keyword_paths.live_word(edit, keyword_id).name)
                _name(edit, own_faces(edit, face_ids), keyword_id)
        who = names[0] if len(names) == 1 else f"{len(names)} people"
        return edit.record(f"Gave {who} a face", NAMED_ALREADY)


def _name(edit: Edit, faces: list[Values], keyword_id: int) -> int:
    others = [face for face in faces if _person_of(edit, face) not in (None, keyword_id)]
    named = {"person": keyword_id, "from_file": False, "ignored": False}
    face_edits.change(
        edit,
        ((face, named | {"not_people": _denials(edit, face, but=keyword_id)}) for face in faces),
    )
    _withdraw(edit, others)
    # A name says nothing of the photo's other keywords, just as an accepted suggestion does not.
    statements.say(edit, [(face["photo"], keyword_id) for face in faces], Verdict.CONFIRMED, PERSON)
    return len(faces)


def _person_of(edit: Edit, face: Mapping[str, Any]) -> int | None:
    word = edit.vocabulary.current(face["person"] or 0)
    return word.id if word else None


def _denials(edit: Edit, face: Values, but: int) -> list[int]:
    current = edit.vocabulary.current
    return [pk for pk in face["not_people"] if not ((word := current(pk)) and word.id == but)]


def _withdraw(edit: Edit, faces: list[Values]) -> None:
    """Take the names that these faces had off their photos, unless another face there has them."""
    pairs = {(face["photo"], pk) for face in faces if (pk := _person_of(edit, face))}
    for chunk in chunks({photo for photo, _ in pairs}):
        left = Face.objects.filter(photo__in=chunk).exclude(person=None).values("photo", "person")
        pairs -= {(face["photo"], _person_of(edit, face)) for face in left}
    said = statements.current(list(pairs))
    given = [pair for pair in pairs if pair in said and said[pair].verdict in Statement.POSITIVE]
    # Erased, not marked as removed, so that the right face on the photo can still be suggested.
    statements.write(edit, dict.fromkeys(given), said)


def deny(library: Library, user: User, face_ids: Iterable[int], keyword_id: int) -> Change:
    """These faces are not the person, whether they were named or suggested as them."""
    with editing(library, user) as edit:
        word, faces = keyword_paths.live_word(edit, keyword_id), own_faces(edit, face_ids)
        named = [face for face in faces if _person_of(edit, face) == word.id]
        apart = _parting(edit, faces, together=False)
        count = face_edits.change(
            edit,
            (
                (
                    face,
                    {
                        **apart.get(face["id"], {}),
                        "not_people": [*_denials(edit, face, but=word.id), word.id],
                        **({"person": None} if _person_of(edit, face) == word.id else {}),
                    },
                )
                for face in faces
            ),
        )
        _withdraw(edit, named)
        return edit.record(f"Marked {faces_phrase(count)} as not {word.name}")


def split(library: Library, user: User, face_ids: Iterable[int], together: bool) -> Change:
    """Take faces out of their groups: `together` as one other person, or else each alone."""
    with editing(library, user) as edit:
        faces = own_faces(edit, face_ids)
        apart = _parting(edit, faces, together)
        count = face_edits.change(edit, ((face, apart.get(face["id"], {})) for face in faces))
        done = "Split off {} as another person" if together else "Took {} out of the group"
        return edit.record(done.format(faces_phrase(count)), "That is the whole group already")


def _parting(edit: Edit, faces: list[Values], together: bool) -> dict[int, Values]:
    """New groups for the faces that leave others behind, by id. Those are kept from following."""
    leaving, ids = [], {face["id"] for face in faces}
    for group in {face["group"] for face in faces} - {None}:
        rest = edit.library.faces.filter(group=group).order_by("-clear", "id")
        stays = next((pk for pk in rest.values_list("id", flat=True) if pk not in ids), None)
        if stays:
            face_edits.change(edit, [(own_faces(edit, [stays])[0], {"placed": True})])
            leaving += [face["id"] for face in faces if face["group"] == group]
    numbers = face_edits.new_groups(edit, 1 if together else len(leaving))
    chosen = repeat(numbers[0]) if together else numbers
    return {
        pk: {"group": number, "placed": True} for pk, number in zip(leaving, chosen, strict=False)
    }


def merge(library: Library, user: User, face_ids: Iterable[int], into: int) -> Change:
    """Put faces into the group of that number."""
    with editing(library, user) as edit:
        if not edit.library.faces.filter(group=into).exists():
            raise Refused("That group is no longer there. Reload the page.")
        joining = {"group": into, "placed": True}
        count = face_edits.change(edit, ((face, joining) for face in own_faces(edit, face_ids)))
        return edit.record(
            f"Added {faces_phrase(count)} to the group", "They are one group already"
        )


def ignore(library: Library, user: User, face_ids: Iterable[int], ignored: bool = True) -> Change:
    """Strangers are neither listed nor suggested as anyone. Named faces stay as they are."""
    with editing(library, user) as edit:
        faces = own_faces(edit, face_ids)
        apart = _parting(edit, faces, together=False) if ignored else {}
        count = face_edits.change(
            edit, ((face, {**apart.get(face["id"], {}), "ignored": ignored}) for face in faces)
        )
        return edit.record(f"{'Ignored' if ignored else 'Stopped ignoring'} {faces_phrase(count)}")


def draw(library: Library, user: User, photo: Photo, box: Box | None, typed: str) -> Change:
    """Name the face in a rectangle. One that was found there already is used."""
    is_inside = box and all(0 <= edge <= 1 for edge in box)
    if not (box and is_inside and min(box[2] - box[0], box[3] - box[1]) >= SMALLEST_DRAWN):
        raise Refused("A face is left, top, right and bottom, each from 0 to 1, and not tiny.")
    with editing(library, user) as edit:
        if not edit.own([photo.pk]):
            raise Refused("That photo is no longer there.")
        face = closest_face(box, list(photo.faces.defer("embedding")))
        if face is None:
            face = Face(library=library, photo=photo, slot=photo.slot, revision=edit.revision)
            face.box, face.drawn = box, True
            face.save()
            said = Face.objects.values_list(*SAID).get(pk=face.pk)
            edit.remember("faces", [photo.pk, face.pk, None, list(said)])
            if face_models.is_switched_on(library):
                pending.queue(edit, PendingWork.Kind.FACES, [photo.pk], Priority.UPLOADED)
        _name(edit, own_faces(edit, [face.pk]), keyword_paths.typed_keyword(edit, typed))
        return edit.record(f"Named a face as {typed.strip()}", NAMED_ALREADY)
