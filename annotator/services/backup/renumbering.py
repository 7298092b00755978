"""Gives one library's rows ids that are free on a server that has other libraries."""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any

from django.contrib.auth.models import User
from django.db.models import Max, Model

from annotator.models import ApiToken, Change, Invitation, Keyword, Library, ModelVersion, ShareLink
from annotator.services.backup import tables
from annotator.services.backup.archive import Part

SECRETS: dict[type[Model], str] = {
    ShareLink: "secret",
    Invitation: "secret_hash",
    ApiToken: "secret_hash",
}


def is_in_folder_of(stored_as: str, library_id: int) -> bool:
    return moved(stored_as, library_id) == stored_as


def moved(stored_as: str, library_id: int) -> str:
    """A stored file's name in this library's folder."""
    parts = stored_as.split("/")
    place = 2 if parts[0] == "thumbnails" else 1
    return "/".join(str(library_id) if at == place else part for at, part in enumerate(parts))


class Renumbering:
    """Make it after erasing the library that is replaced."""

    def __init__(self, new_id: int) -> None:
        self.new_id = new_id
        models = map(tables.model_named, tables.ENTERED | tables.COMPUTED)
        self.models = {model._meta.db_table: model for model in models}
        self.offsets = {
            model: model._base_manager.aggregate(last=Max("id"))["last"] or 0
            for model in self.models.values()
        }
        # An account that the server has already stays as it is, with its password and tokens.
        self.known_users: dict[int, int] = {}
        self.is_only_library = not Library.objects.exists()

    def applied(self, parts: Iterable[Part]) -> Iterator[Part]:
        for part in parts:
            model = self.models[part.table]
            rows = self._wanted(model, part)
            for place, column in enumerate(part.columns):
                if change := self._change(model, column):
                    for row in rows:
                        row[place] = None if row[place] is None else change(row[place])
            yield replace(part, rows=rows)

    def _wanted(self, model: type[Model], part: Part) -> list[list[Any]]:
        at = part.columns.index
        if model is User:
            here = dict(User.objects.values_list("username", "id"))
            names = {row[at("id")]: row[at("username")] for row in part.rows}
            self.known_users |= {pk: here[name] for pk, name in names.items() if name in here}
            new = [row for row in part.rows if row[at("id")] not in self.known_users]
            # Running one library gives no rights over those that are here.
            for row in new if not self.is_only_library else ():
                row[at("is_superuser")] = row[at("is_staff")] = False
            return new
        if secret := SECRETS.get(model):
            # A link stays with the library that has it now, and a token with its account.
            taken = set(model._base_manager.values_list(secret, flat=True))
            rows = [row for row in part.rows if row[at(secret)] not in taken]
            return [
                row
                for row in rows
                if model is not ApiToken or row[at("user_id")] not in self.known_users
            ]
        # What it takes to undo a change is full of the old ids.
        return [] if model is Change else part.rows

    def _change(self, model: type[Model], column: str) -> Callable[[Any], Any] | None:
        field = next(field for field in model._meta.fields if field.column == column)
        target = model if field.primary_key else field.related_model
        if target is Library:
            return lambda _: self.new_id
        if target is User:
            return lambda pk: self.known_users.get(pk, pk + self.offsets[User])
        if target in self.offsets:
            return self.offsets[target].__add__
        if column == "stored_as":
            return lambda name: moved(name, self.new_id)
        if column == "waiting_keywords" or column == "words":
            return self._in_json(lambda pairs, by: [[pk + by, other] for pk, other in pairs])
        if column in ("keyword_ids", "not_people"):
            return self._in_json(lambda ids, by: [pk + by for pk in ids])
        if model is ModelVersion and column == "keyword_scores":
            return self._in_json(lambda scores, by: {int(pk) + by: scores[pk] for pk in scores})
        return None

    def _in_json(self, shift: Callable[[Any, int], Any]) -> Callable[[str], str]:
        return lambda text: json.dumps(shift(json.loads(text), self.offsets[Keyword]))
