"""What a process keeps in memory for each library, and when it lets that go.

A library that is in use keeps all of it, however many others are. One that has been out of use for
a while, or was deleted, gives it up once others have taken its place.
"""

import threading
import time
from collections import OrderedDict, defaultdict
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from annotator.models import Library

Value = TypeVar("Value")
# The libraries that were used last are kept however long ago that was.
ALWAYS_KEPT, UNUSED_SECONDS = 3, 15 * 60


@dataclass
class _Held:
    incarnation: object
    used: float = 0
    values: dict[object, Any] = field(default_factory=dict)
    locks: dict[object, threading.Lock] = field(default_factory=lambda: defaultdict(threading.Lock))


# By id, the one used last at the end.
_libraries: OrderedDict[int, _Held] = OrderedDict()
_lock = threading.Lock()


def _held(library: Library) -> _Held:
    with _lock:
        held, now = _libraries.pop(library.pk, None), time.monotonic()
        if held is None or held.incarnation != library.incarnation:
            held = _Held(library.incarnation)
        held.used, _libraries[library.pk] = now, held
        while len(_libraries) > ALWAYS_KEPT:
            if now - next(iter(_libraries.values())).used < UNUSED_SECONDS:
                break
            _libraries.popitem(last=False)
        return held


class PerLibrary(Generic[Value]):
    """One value for each library. A restored library starts without."""

    def get(self, library: Library) -> Value | None:
        return _held(library).values.get(self)

    def put(self, library: Library, value: Value) -> Value:
        _held(library).values[self] = value
        return value

    def clear(self) -> None:
        with _lock:
            for held in _libraries.values():
                held.values.pop(self, None)

    def lock(self, library: Library) -> threading.Lock:
        """So that of many threads only one brings the value up to date."""
        return _held(library).locks[self]
