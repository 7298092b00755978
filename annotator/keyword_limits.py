"""The one limit on a keyword's size. What is typed past it is refused; a file's is shortened."""

import zlib
from collections.abc import Sequence

from annotator.wording import fold

MAX_NAME = 200
MAX_LEVELS = 20


def within_limits(levels: Sequence[str]) -> tuple[str, ...]:
    """A path that is too deep loses the levels before its last, which is the keyword itself."""
    return tuple(map(shortened, [*levels[:-1][: MAX_LEVELS - 1], *levels[-1:]]))


def shortened(name: str) -> str:
    """The checksum keeps two long names that start alike apart."""
    if len(name) <= MAX_NAME:
        return name
    ending = f"…{zlib.crc32(fold(name).encode()):08x}"
    return name[: MAX_NAME - len(ending)] + ending
