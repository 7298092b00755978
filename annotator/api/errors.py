"""Gives every refusal the one shape. Faults go on to the site's own handlers, which use it too."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from rest_framework import serializers
from rest_framework.exceptions import ValidationError
from rest_framework.response import Response
from rest_framework.views import exception_handler

from annotator.errors import Refused
from annotator.services.ingest.uploads import NotStored
from annotator.services.photos.pictures import Offline
from annotator.views.errors import KINDS, error_body

# Messages about one field, and characters in each.
MOST, LONGEST = 10, 500


class ErrorDetail(serializers.Serializer[Any]):
    code = serializers.ChoiceField([code for code, _ in KINDS.values()])
    message = serializers.CharField()

    def get_fields(self) -> dict[str, Any]:
        # A serializer has an attribute of this name already.
        messages = serializers.ListField(child=serializers.CharField())
        return {**super().get_fields(), "fields": serializers.DictField(child=messages)}


class Error(serializers.Serializer[Any]):
    error = ErrorDetail()


def respond(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, Refused):
        status = 507 if isinstance(error, NotStored) else 404 if isinstance(error, Offline) else 400
        return Response(error_body(status, str(error)), status)
    response = exception_handler(error, context)
    if response is None:
        return None
    if isinstance(error, ValidationError):
        fields = {name[:LONGEST]: _distinct(found) for name, found in response.data.items()}
        general = fields.pop("non_field_errors", [])
        named = [f"{name}: {messages[0]}" for name, messages in fields.items()]
        response.data = error_body(400, " ".join(general + named), fields)
    else:
        response.data = error_body(response.status_code, response.data["detail"])
    return response


def _distinct(found: Any) -> list[str]:
    """Each bad item of a list has a message, which may quote it."""
    return [message[:LONGEST] for message in islice(dict.fromkeys(_messages(found)), MOST)]


def _messages(found: Any) -> Iterator[str]:
    if isinstance(found, str):
        yield found
    else:
        for inner in found.values() if isinstance(found, dict) else found:
            yield from _messages(inner)
