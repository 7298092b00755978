"""Keywording a shoot, step by step."""

from typing import Any

import numpy as np
from rest_framework import serializers as s

from annotator.api.operations import Call, Shape, operation
from annotator.api.photo_shapes import PhotoKeyword
from annotator.api.shapes import Change, id_field, keywords_field
from annotator.api.teaching import Limit, since_field
from annotator.models import Role
from annotator.queries.catalogue.vocabulary import Word
from annotator.queries.shoots.progress import LONGEST, Progress
from annotator.queries.shoots.steps import MOST_SHOWN, Kind, Shoot
from annotator.services.keywords import shoots
from annotator.views.params import word_at
from annotator.views.scopes import Scope


def _at_field() -> s.CharField:
    help_text = "How far you have come, from the last reply. Empty at the start."
    return s.CharField(max_length=LONGEST, allow_blank=True, default="", help_text=help_text)


def _photos_field(help_text: str) -> s.ListField:
    return s.ListField(child=id_field(), max_length=MOST_SHOWN, default=list, help_text=help_text)


class ShootPlace(Limit):
    at = _at_field()
    keyword = id_field(required=False, help_text="Ask about this keyword, out of turn.")
    left = s.IntegerField(min_value=0, required=False, help_text="What is left, from this offset.")


class ShootPhoto(Shape):
    photo_id = s.IntegerField()
    ticked = s.BooleanField(help_text="Whether it is likely right.")
    guesses = PhotoKeyword(many=True)


class ShootStep(Shape):
    kind = s.ChoiceField([kind.value for kind in Kind])
    keyword = PhotoKeyword(allow_null=True)
    photos = ShootPhoto(many=True)
    guesses = PhotoKeyword(many=True, help_text="Names that may fit a group.")
    coming = PhotoKeyword(many=True, help_text="The keywords still to be asked about.")
    total, size, left, unanalysed, revision = (s.IntegerField() for _ in range(5))
    at = _at_field()
    next_part = s.CharField(allow_null=True, help_text="The `at` of the next `size` photos.")


class ShootAnswer(Shape):
    at = _at_field()
    keyword = id_field(required=False, help_text="The keyword that was asked about.")
    names = keywords_field(default=list, help_text="Instead: keywords to give, new or not.")
    shown = _photos_field("The step's photos. With no `keyword` or `names`, they are set aside.")
    ticked = _photos_field("Those that get the keyword. With none, a keyword is skipped.")
    rejected = _photos_field("Those that `keyword` is wrong for.")
    since = since_field()

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if attrs["names"] and "keyword" in attrs:
            raise s.ValidationError("Give either keyword or names.")
        if attrs["rejected"] and "keyword" not in attrs:
            raise s.ValidationError("Only a keyword can be rejected.")
        return attrs


class ShootAnswered(Shape):
    change = Change(allow_null=True)
    at = _at_field()


@operation(Role.EDITOR, ShootPlace, ShootStep)
def get_shoot_step(call: Call) -> Any:
    """The next step in keywording some photos: a keyword, a group to name, or what is left."""
    given, library = call.given, call.library
    word = word_at(library, given["keyword"]) if "keyword" in given else None
    catalogue, within = Scope.of(given).within(library, call.user)
    shoot = Shoot(catalogue, np.flatnonzero(within), Progress.read(given["at"]), word)
    if word:
        step = shoot.about(word)
    else:
        step = shoot.what_is_left(given["left"]) if "left" in given else shoot.next_step()

    def named(word: Word) -> dict[str, Any]:
        return {"id": word.id, "path": catalogue.vocabulary.path(word.id)}

    return {
        "kind": step.kind,
        "keyword": step.word and named(step.word),
        "photos": [
            {"photo_id": tile.photo.pk, "ticked": tile.ticked, "guesses": map(named, tile.guesses)}
            for tile in step.tiles
        ],
        "guesses": map(named, step.guesses),
        "coming": [named(word) for word, _ in shoot.coming],
        "total": shoot.total,
        "size": len(shoot.part),
        "left": shoot.left,
        "unanalysed": shoot.unanalysed,
        "revision": library.revision,
        "at": shoot.progress,
        "next_part": shoot.next_part,
    }


@operation(Role.EDITOR, ShootAnswer, ShootAnswered)
def answer_shoot_step(call: Call) -> Any:
    """Confirm a keyword, name some photos, or pass a step by."""
    given, library, user = call.given, call.library, call.user
    progress, photos = Progress.read(given["at"]), (given["shown"], given["ticked"])
    since = given.get("since")
    if "keyword" in given:
        keyword_id = word_at(library, given["keyword"]).id
        change, progress = shoots.confirm(
            library, user, progress, keyword_id, *photos, given["rejected"], since
        )
    elif given["names"] or given["ticked"]:
        change, progress = shoots.name(library, user, progress, given["names"], *photos, since)
    else:
        return {"change": None, "at": progress.setting_aside(given["shown"])}
    return {"change": change, "at": progress}
