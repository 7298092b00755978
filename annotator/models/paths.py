import os
from typing import TYPE_CHECKING, Any

from django.db import models

if TYPE_CHECKING:
    Base = models.Field[str, str]
else:
    Base = models.Field


class PathField(Base):
    """A file name as `os` gives it, stored as its bytes, since it need not be UTF-8."""

    def get_internal_type(self) -> str:
        return "BinaryField"

    def get_prep_value(self, value: Any) -> bytes | None:
        return None if value is None else os.fsencode(value)

    def from_db_value(self, value: Any, expression: Any, connection: Any) -> str | None:
        return None if value is None else os.fsdecode(bytes(value))


def printable(path: str) -> str:
    """A path for people to read; bytes that are not UTF-8 show as a replacement mark."""
    return os.fsencode(path).decode(errors="replace")
