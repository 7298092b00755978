"""People and their faces."""

from itertools import islice
from typing import Any

from rest_framework import serializers as s

from annotator.api.operations import Call, Shape, operation
from annotator.api.photo_shapes import Hits, hits
from annotator.api.shapes import (
    Change,
    Paging,
    id_field,
    ids_field,
    keyword_field,
    limit_field,
    list_of,
    page_of,
    paged,
    query_field,
)
from annotator.arrays import Rows
from annotator.models import Role
from annotator.queries.people import face_models, listing
from annotator.queries.people.roster import Roster, roster_of
from annotator.services.people import naming, switching
from annotator.views.listing import Listing
from annotator.views.params import face_at, faces_in, photo_at, rectangle, word_at
from annotator.views.people.faces import portrait_response


def group_field(**options: Any) -> s.IntegerField:
    return s.IntegerField(min_value=0, max_value=2**31 - 1, **options)


class Person(Shape):
    keyword_id = s.IntegerField(source="word.id")
    path = s.CharField()
    photos = s.IntegerField()
    suggested = s.IntegerField()
    cover_id = s.IntegerField(help_text="A face's.")


class FaceGroup(Shape):
    number = s.IntegerField()
    size = s.IntegerField()
    face_ids = s.ListField(child=s.IntegerField(), help_text="Its best few.")


class GroupSearch(Shape):
    ignored = s.BooleanField(default=False)
    limit = limit_field()


class NameOffer(Shape):
    keyword_id = s.IntegerField(source="word.id")
    name = s.CharField(source="word.name")
    group = FaceGroup()
    photos = s.IntegerField(help_text="Of the group's, those that have the keyword.")


class Acceptance(Shape):
    keyword_id = id_field()
    group = group_field()


class FaceOnPhoto(Shape):
    id = s.IntegerField()
    photo_id = s.IntegerField()
    given = s.BooleanField()


class FaceSelection(Shape):
    """Faces by `ids`, or those of a `group` that have neither a name nor a suggestion."""

    ids = ids_field(required=False)
    group = group_field(required=False)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if ("ids" in attrs) == ("group" in attrs):
            raise s.ValidationError("Give either ids or group.")
        return attrs


class FaceNaming(FaceSelection):
    name = keyword_field()


class FaceDenial(FaceSelection):
    keyword_id = id_field()


class FaceSplit(FaceSelection):
    together = s.BooleanField(default=False, help_text="As one other person, not each alone.")


class FaceMerger(FaceSelection):
    into = group_field()


class FaceIgnoring(FaceSelection):
    ignored = s.BooleanField(default=True)


class DrawnFace(Shape):
    box = s.CharField(max_length=100, help_text="`left,top,right,bottom`, each from 0 to 1.")
    name = keyword_field()


class FaceSearch(Paging):
    q = query_field(default="")


class FaceSwitch(Shape):
    on = s.BooleanField()


class FaceState(FaceSwitch):
    notice = s.CharField(allow_blank=True, help_text="Why no faces are being found, if so.")


def _selected(call: Call) -> list[int]:
    return faces_in(call.library, call.given.get("ids", []), call.given.get("group"))


def _page(call: Call, roster: Roster, *row_sets: tuple[Rows, bool]) -> dict[str, Any]:
    ids, photo_ids = roster.faces["id"], roster.catalogue.columns["id"]
    faces = (
        {"id": int(ids[row]), "photo_id": photo_ids[roster.faces["slot"][row]], "given": given}
        for rows, given in row_sets
        for row in rows
    )
    return paged(call, faces, key=lambda face: face["id"])


@operation(Role.VIEWER, Paging, page_of(Person))
def list_people(call: Call) -> Any:
    """List the keywords that have named faces."""
    return paged(call, listing.named_people(roster_of(call.library)), key=lambda one: one.word.id)


@operation(Role.VIEWER, Paging, page_of(FaceOnPhoto))
def list_person_faces(call: Call, keyword_id: int) -> Any:
    """List a person's named and suggested faces."""
    word, roster = word_at(call.library, keyword_id), roster_of(call.library)
    named, suggested = listing.faces_of(roster, word.id)
    return _page(call, roster, (named, True), (suggested, False))


@operation(Role.VIEWER, GroupSearch, list_of(FaceGroup))
def list_face_groups(call: Call) -> Any:
    """List the largest groups of faces that have no name."""
    groups = listing.unnamed_groups(roster_of(call.library), call.given["ignored"])
    return {"results": list(islice(groups, call.given["limit"]))}


@operation(Role.VIEWER, Paging, page_of(FaceOnPhoto))
def list_group_faces(call: Call, number: int) -> Any:
    """List a group's faces that have neither a name nor a suggestion."""
    roster = roster_of(call.library)
    return _page(call, roster, (listing.members(roster, number), False))


@operation(Role.EDITOR, gives=list_of(NameOffer))
def list_name_offers(call: Call) -> Any:
    """List the plain keywords whose photos share one face."""
    return {"results": listing.offers(roster_of(call.library))}


@operation(Role.EDITOR, Acceptance, Change)
def accept_name_offer(call: Call) -> Any:
    """Say that a keyword is the person of a group. `deny_faces` declines an offer."""
    offer = (word_at(call.library, call.given["keyword_id"]).id, call.given["group"])
    return naming.accept_offers(call.library, call.user, [offer])


@operation(Role.EDITOR, FaceNaming, Change)
def name_faces(call: Call) -> Any:
    """Name faces. Their photos get the keyword."""
    return naming.name(call.library, call.user, _selected(call), call.given["name"])


@operation(Role.EDITOR, FaceDenial, Change)
def deny_faces(call: Call) -> Any:
    """Say that faces are not a person."""
    word = word_at(call.library, call.given["keyword_id"])
    return naming.deny(call.library, call.user, _selected(call), word.id)


@operation(Role.EDITOR, FaceSplit, Change)
def split_faces(call: Call) -> Any:
    """Take faces out of their groups."""
    return naming.split(call.library, call.user, _selected(call), call.given["together"])


@operation(Role.EDITOR, FaceMerger, Change)
def merge_faces(call: Call) -> Any:
    """Put faces into a group."""
    return naming.merge(call.library, call.user, _selected(call), call.given["into"])


@operation(Role.EDITOR, FaceIgnoring, Change)
def ignore_faces(call: Call) -> Any:
    """Ignore strangers' faces, or show them again."""
    return naming.ignore(call.library, call.user, _selected(call), call.given["ignored"])


@operation(Role.EDITOR, DrawnFace, Change)
def draw_face(call: Call, photo_id: int) -> Any:
    """Name the face in a rectangle, even one that was not found."""
    photo, box = photo_at(call.library, photo_id), rectangle(call.given["box"])
    return naming.draw(call.library, call.user, photo, box, call.given["name"])


@operation(Role.VIEWER, gives="image/jpeg")
def get_portrait(call: Call, face_id: int) -> Any:
    """A face as a small square JPEG."""
    return portrait_response(face_at(call.library, face_id))


@operation(Role.VIEWER, FaceSearch, Hits)
def similar_to_face(call: Call, face_id: int) -> Any:
    """Photos with a face like this one, among those that match `q`."""
    return hits(call, Listing.of(call.given, face=face_id).results(call.library, call.user))


@operation(Role.VIEWER, gives=FaceState)
def get_face_state(call: Call) -> Any:
    """Whether faces are being found."""
    return {
        "on": face_models.is_switched_on(call.library),
        "notice": face_models.faces_notice(call.library),
    }


@operation(Role.ADMINISTRATOR, FaceSwitch, FaceState)
def switch_faces(call: Call) -> Any:
    """Switch faces on or off. Off deletes all that was computed, and keeps named rectangles."""
    switching.switch(call.library, call.given["on"])
    return get_face_state.function(call)
