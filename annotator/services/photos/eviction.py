"""Which files of a cache make room: those that were used longest ago."""

import heapq
from collections.abc import Iterable, Iterator

from annotator.storage import Stored


def least_recently_used(files: Iterable[Stored], room: float) -> Iterator[str]:
    """The names of all but the latest that fit in so many bytes. Only those are held in memory."""
    kept: list[Stored] = []
    newest_evicted = float("-inf")
    for file in files:
        heapq.heappush(kept, file)
        room -= file.size
        while kept and (room < 0 or kept[0].used < newest_evicted):
            oldest = heapq.heappop(kept)
            room, newest_evicted = room + oldest.size, max(newest_evicted, oldest.used)
            yield oldest.name
