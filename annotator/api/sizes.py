"""Checks a request's sizes first. Serializers look at every item, and only then count them."""

from collections.abc import Mapping
from typing import Any

from django.conf import settings
from django.http import QueryDict
from rest_framework import serializers as s

from annotator.views.params import MAX_IDS


def check_sizes(field: s.Field[Any, Any, Any, Any], sent: Any) -> None:
    """Raises ValidationError. A field that states no limit has the widest one."""
    if isinstance(field, s.Serializer) and isinstance(sent, Mapping):
        for name, inner in field.fields.items():
            value = sent.get(name)
            if isinstance(sent, QueryDict) and isinstance(inner, s.ListField):
                value = sent.getlist(name)
            try:
                check_sizes(inner, value)
            except s.ValidationError as error:
                raise s.ValidationError({name: error.detail}) from None
    elif isinstance(sent, str) and len(sent) > settings.TAGKIN_LONGEST_VALUE:
        most = getattr(field, "max_length", None) or settings.TAGKIN_LONGEST_VALUE
        raise s.ValidationError(f"Ensure this field has no more than {most} characters.")
    elif isinstance(sent, list | dict):
        holds_items = isinstance(field, s.ListField | s.ListSerializer)
        most = (holds_items and getattr(field, "max_length", None)) or MAX_IDS
        if len(sent) > most:
            raise s.ValidationError(f"Ensure this field has no more than {most} elements.")
        if child := getattr(field, "child", None):
            for item in sent.values() if isinstance(sent, dict) else sent:
                check_sizes(child, item)
