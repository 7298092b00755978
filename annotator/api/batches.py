"""Changes to many photos at once, and undoing them."""

from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework import serializers as s

from annotator.api.operations import Call, Shape, operation
from annotator.api.photo_shapes import PhotoEdit
from annotator.api.shapes import Change, Count, Selection, id_field, keywords_field, selected
from annotator.imaging.turns import NAMED
from annotator.models import Role
from annotator.models.photo_fields import EDITABLE
from annotator.services import undo as undoing
from annotator.services.keywords import tagging
from annotator.services.photos import photo_edits, redating, trash
from annotator.views.params import MAX_ID, word_at


def _typed(examples: str) -> s.CharField:
    return s.CharField(max_length=100, required=False, help_text=examples)


class Tagging(Selection):
    keywords = keywords_field(min_length=1)


class Untagging(Selection):
    keyword_id = id_field()


class Answering(Untagging):
    verdict = s.ChoiceField(["confirmed", "rejected"])


class Editing(Selection, PhotoEdit):
    pass


class Turning(Selection):
    way = s.ChoiceField(list(NAMED))


class Redating(Selection):
    """Give one of `date`, `shift` and `zone`."""

    date = _typed("`1974-08-17 14:30`, `1974-08`, `about 1950`. A bare day keeps the time of day.")
    shift = _typed("`+2 hours`, `-1 year 3 days`.")
    zone = _typed("`+02:00`, `Europe/Paris`.")
    convert = s.BooleanField(default=False, help_text="With `zone`: move the clock to that zone.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if len(attrs.keys() & {"date", "shift", "zone"}) != 1:
            raise s.ValidationError("Give one of date, shift and zone.")
        return super().validate(attrs)


class TrashContents(Count):
    uploads = s.IntegerField(help_text="How many uploaded files would be deleted.")
    revision = s.IntegerField()


class Emptying(Shape):
    revision = s.IntegerField(min_value=0, max_value=MAX_ID, required=False)


class UndoneChange(Change):
    left = s.IntegerField(help_text="How many photos keep something that was set later.")


@operation(Role.EDITOR, Tagging, Change)
def tag_photos(call: Call) -> Any:
    """Give keywords to photos. New keywords are made."""
    return tagging.tag(call.library, call.user, selected(call), call.given["keywords"])


@operation(Role.EDITOR, Untagging, Change)
def untag_photos(call: Call) -> Any:
    """Take a keyword off photos, without teaching that it is wrong."""
    word = word_at(call.library, call.given["keyword_id"])
    return tagging.untag(call.library, call.user, selected(call), word.id)


@operation(Role.EDITOR, Answering, Change)
def answer_photos(call: Call) -> Any:
    """Confirm or reject a keyword for photos."""
    word = word_at(call.library, call.given["keyword_id"])
    answers: dict[str, Any] = {call.given["verdict"]: selected(call)}
    return tagging.answer(call.library, call.user, word.id, **answers)


@operation(Role.EDITOR, Editing, Change)
def edit_photos(call: Call) -> Any:
    """Set the title, caption, label, rating or favourite of photos, or hide them."""
    values = {name: call.given[name] for name in (*EDITABLE, "expected") if name in call.given}
    return photo_edits.set_details(call.library, call.user, selected(call), **values)


@operation(Role.EDITOR, Turning, Change)
def turn_photos(call: Call) -> Any:
    """Turn or flip photos. Their files stay as they are."""
    return photo_edits.turn(call.library, call.user, selected(call), call.given["way"])


@operation(Role.EDITOR, Redating, Change)
def date_photos(call: Call) -> Any:
    """Set or shift the date of photos, or set their time zone."""
    given, photos = call.given, (call.library, call.user, selected(call))
    if "date" in given:
        return redating.set_date(*photos, given["date"])
    if "shift" in given:
        return redating.shift(*photos, given["shift"])
    return redating.set_zone(*photos, given["zone"], given["convert"])


@operation(Role.EDITOR, Selection, Change)
def trash_photos(call: Call) -> Any:
    """Move photos to the trash."""
    return trash.discard(call.library, call.user, selected(call))


@operation(Role.EDITOR, Selection, Change)
def restore_photos(call: Call) -> Any:
    """Take photos out of the trash.

    A query finds them only if it includes `is:trashed`.
    """
    return trash.restore(call.library, call.user, selected(call))


@operation(Role.EDITOR, gives=TrashContents)
def get_trash(call: Call) -> Any:
    """What emptying the trash would remove."""
    return trash.contents(call.library)


@operation(Role.ADMINISTRATOR, Emptying, Count)
def empty_trash(call: Call) -> Any:
    """Empty the trash for good.

    Uploads are deleted. Files in server folders stay on disk, and are not shown again.
    Give the `revision` of `get_trash`, in the address or the body, to spare what has come since.
    """
    in_address = Emptying(data=call.request.query_params)
    in_address.is_valid(raise_exception=True)
    if unknown := call.request.query_params.keys() - {"revision"}:
        raise s.ValidationError({min(unknown): ["No such field."]})
    return {"count": trash.empty(call.library, **(in_address.validated_data | call.given))}


@operation(Role.EDITOR, gives=UndoneChange)
def undo(call: Call, change_id: int) -> Any:
    """Undo one of your own changes.

    Whatever has been set again since stays. If that is all of it, the call is refused.
    """
    change = get_object_or_404(call.library.changes, pk=change_id, user=call.user)
    undone = undoing.undo(call.library, call.user, change.pk)
    return {**vars(undone.change), "left": undone.left}
