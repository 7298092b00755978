"""Turns plain functions into API views. Each declares who may call it, and what goes in and out.

The same declaration checks access, validates, serialises and writes the OpenAPI schema.
"""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum
from typing import Any

from django.contrib.auth.models import User
from django.http import Http404
from django.http.response import HttpResponseBase
from django.urls import URLPattern, path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import ParseError
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.parsers import JSONParser, MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotator.api.errors import Error
from annotator.api.sizes import check_sizes
from annotator.models import Library, Role
from annotator.queries import access
from annotator.views.params import MAX_ID

Shape = serializers.Serializer[Any]


class Account(Enum):
    """Who may call, where no role in a library decides it."""

    ANY = "any account"
    SERVER_ADMINISTRATOR = "server administrator"


@dataclass
class Call:
    request: Request
    user: User
    # The validated body or query string.
    given: dict[str, Any]
    # Only under a library's address.
    opened: tuple[Library, Role] | None

    @property
    def library(self) -> Library:
        assert self.opened is not None
        return self.opened[0]


@dataclass(frozen=True)
class Operation:
    function: Callable[..., Any]
    needs: Role | Account
    takes: type[Shape] | None
    # A shape, the media type of a file, or None for no content.
    gives: type[Shape] | str | None
    status: int

    @property
    def takes_file(self) -> bool:
        fields = self.takes._declared_fields.values() if self.takes else ()
        return any(isinstance(field, serializers.FileField) for field in fields)

    def run(self, request: Request, ids: dict[str, int]) -> HttpResponseBase:
        assert isinstance(request.user, User)
        if any(pk > MAX_ID for pk in ids.values()):
            raise Http404
        opened = None
        if "library_id" in ids:
            role = self.needs if isinstance(self.needs, Role) else Role.VIEWER
            opened = access.open_library(request.user, ids.pop("library_id"), role)
        if self.needs is Account.SERVER_ADMINISTRATOR:
            access.require_server_administrator(request.user)
        # Only now is the body read.
        result = self.function(Call(request, request.user, self._given(request), opened), **ids)
        if isinstance(result, HttpResponseBase):
            return result
        if isinstance(self.gives, type):
            return Response(self.gives(result, context={"request": request}).data, self.status)
        return Response(status=self.status)

    def _given(self, request: Request) -> dict[str, Any]:
        if self.takes is None:
            return {}
        request.parsers = [MultiPartParser() if self.takes_file else JSONParser()]
        try:
            sent = request.query_params if request.method in ("GET", "HEAD") else request.data
        except RecursionError:
            raise ParseError("The JSON is nested too deeply.") from None
        shape = self.takes(data=sent)
        if isinstance(sent, Mapping):
            check_sizes(shape, sent)
        shape.is_valid(raise_exception=True)
        if unknown := sorted(set(sent) - set(shape.fields)):
            # A misspelt filter must not widen what is read or changed.
            raise serializers.ValidationError({name: ["No such field."] for name in unknown[:10]})
        return dict(shape.validated_data)

    def documented(self, method: str) -> Callable[..., HttpResponseBase]:
        summary, _, more = (inspect.getdoc(self.function) or "").partition("\n\n")
        needs = self.needs.label.lower() if isinstance(self.needs, Role) else self.needs.value
        media = "multipart/form-data" if self.takes_file else "application/json"
        success: dict[Any, Any] = {self.status: self.gives}
        if isinstance(self.gives, str):
            success = {(self.status, self.gives): OpenApiTypes.BINARY}

        @extend_schema(
            operation_id=self.function.__name__,
            tags=[self.function.__module__.rpartition(".")[2]],
            summary=summary.removesuffix("."),
            description=f"{more}\n\nNeeds: {needs}.".strip(),
            parameters=[self.takes] if self.takes and method == "get" else [],
            request={media: self.takes} if self.takes and method != "get" else None,
            responses={**success, "4XX": Error, "5XX": Error},
        )
        def handler(view: APIView, request: Request, **ids: int) -> HttpResponseBase:
            return self.run(request, ids)

        return handler


def operation(
    needs: Role | Account,
    takes: type[Shape] | None = None,
    gives: type[Shape] | str | None = None,
    status: int = 200,
) -> Callable[[Callable[..., Any]], Operation]:
    """The function gets a Call, and the ids in its path other than the library's."""
    return lambda function: Operation(function, needs, takes, gives, status if gives else 204)


class AnyAccept(DefaultContentNegotiation):
    """An operation has one format, so a client that asks for image/jpeg is not turned away."""

    def select_renderer(self, request: Request, renderers: Any, format_suffix: Any = None) -> Any:
        return renderers[0], renderers[0].media_type


def route(pattern: str, **operations: Operation) -> URLPattern:
    """`operations` are by HTTP method. The address takes the name of the first."""
    assert "library_id" in pattern or all(isinstance(o.needs, Account) for o in operations.values())
    name = next(iter(operations.values())).function.__name__
    members: dict[str, Any] = {method: one.documented(method) for method, one in operations.items()}
    view: Any = type(name, (APIView,), {**members, "content_negotiation_class": AnyAccept})
    address: URLPattern = path(pattern, view.as_view(), name=f"api_{name}")
    return address
