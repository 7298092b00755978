"""Photos' text in a form that a million of them can be searched in milliseconds."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import filterfalse
from typing import Self

import numpy as np
from numpy.typing import NDArray

from annotator.arrays import Mask
from annotator.models.predictions import SLOTS_PER_BLOCK
from annotator.wording import tokens


@dataclass(frozen=True)
class Lines:
    """One block of slots' tokens, a line each."""

    text: bytes
    ends: NDArray[np.intp]
    # Each word once, without the numbers: a far shorter text by which to rule the block out.
    words: bytes

    @classmethod
    def joining(cls, lines: Sequence[bytes]) -> Self:
        text = b"\n".join(lines)
        words = b" ".join([b"", *sorted(filterfalse(bytes.isdigit, set(text.split()))), b""])
        return cls(text, np.cumsum([len(line) + 1 for line in lines]), words)


@dataclass(frozen=True)
class FreeText:
    """Text that differs from photo to photo: names, titles and captions."""

    blocks: dict[int, Lines] = field(default_factory=dict)

    def replacing(self, slots: Iterable[int], texts: Iterable[str]) -> Self:
        edited: dict[int, list[bytes]] = {}
        for slot, text in zip(slots, texts, strict=True):
            block, line = divmod(slot, SLOTS_PER_BLOCK)
            if block not in edited:
                old = self.blocks.get(block)
                edited[block] = old.text.split(b"\n") if old else [b""] * SLOTS_PER_BLOCK
            edited[block][line] = text.encode()
        joined = {block: Lines.joining(lines) for block, lines in edited.items()}
        return type(self)(self.blocks | joined)

    def containing(self, phrase: str, size: int) -> Mask:
        found = np.zeros(size, bool)
        wanted = tokens(phrase).encode()
        if wanted.strip():
            pattern = re.compile(re.escape(wanted))
            needed = [b" %s " % word for word in wanted.split() if not word.isdigit()]
            for block, lines in self.blocks.items():
                if all(word in lines.words for word in needed) and wanted in lines.text:
                    starts = [match.start() for match in pattern.finditer(lines.text)]
                    found[block * SLOTS_PER_BLOCK + lines.ends.searchsorted(starts, "right")] = True
        return found


class Categories:
    """Text that many photos share, such as a camera or place. Photos hold its number.

    It only grows, so every state of a catalogue can use the same one.
    """

    def __init__(self) -> None:
        self._numbers: dict[str, int] = defaultdict(lambda: len(self._numbers))
        self._tokens: list[str] = []

    def numbers(self, texts: Iterable[str]) -> list[int]:
        numbers = [self._numbers[text] for text in texts]
        self._tokens += map(tokens, list(self._numbers)[len(self._tokens) :])
        return numbers

    def containing(self, phrase: str, whole_words: bool) -> Mask:
        """By number: whether the text has the phrase."""
        wanted = tokens(phrase) if whole_words else tokens(phrase).rstrip()
        return np.array([bool(wanted.strip()) and wanted in text for text in self._tokens], bool)
