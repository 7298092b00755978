"""How far someone has come in keywording a shoot.

It travels in the address, so Back, a reload and a second tab each find the step that they left.
What was merely passed over is kept here, and never as a statement.
"""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise
from typing import Self

from annotator.errors import Refused

LONGEST = 6000
NUMBERS = r"(?:[0-9]{1,15}(?:-[0-9]{1,15})*)?"
WRITTEN = re.compile(r"\.".join([NUMBERS] * 5))


@dataclass(frozen=True)
class Progress:
    # The slots that the part of a large shoot lies between: none, the end, or the start and end.
    bounds: frozenset[int] = frozenset()
    # Ids of keywords: those whose pages are done, and the one (or none) that was answered last.
    finished: frozenset[int] = frozenset()
    latest: frozenset[int] = frozenset()
    # Ids of photos: those shown for the latest keyword and not ticked, and those of skipped groups.
    passed: frozenset[int] = frozenset()
    set_aside: frozenset[int] = frozenset()

    @classmethod
    def read(cls, text: str) -> Self:
        if not text:
            return cls()
        if len(text) > LONGEST or not WRITTEN.fullmatch(text):
            raise Refused("That address is damaged. Open the photos and start keywording again.")
        steps = (map(int, filter(None, numbers.split("-"))) for numbers in text.split("."))
        return cls(*(frozenset(accumulate(one)) for one in steps))

    def __str__(self) -> str:
        return ".".join(map(_differences, vars(self).values())) if any(vars(self).values()) else ""

    def leaving_latest(self) -> Self:
        finished = self.finished | self.latest
        return replace(self, finished=finished, latest=frozenset(), passed=frozenset())

    def answering(self, keyword_id: int, passed: Collection[int]) -> Self:
        before = self if keyword_id in self.latest else self.leaving_latest()
        return replace(
            before,
            finished=before.finished - {keyword_id},
            latest=frozenset([keyword_id]),
            passed=before.passed.union(passed),
        )

    def skipping(self, keyword_id: int) -> Self:
        return self.answering(keyword_id, ()).leaving_latest()

    def setting_aside(self, photo_ids: Collection[int]) -> Self:
        return replace(self, set_aside=self.set_aside.union(photo_ids))


def _differences(numbers: Iterable[int]) -> str:
    """The ids of a shoot lie close together, so their differences are short."""
    return "-".join(str(later - earlier) for earlier, later in pairwise([0, *sorted(numbers)]))
