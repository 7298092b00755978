"""Photos' text in a form that a million of them can be searched in milliseconds."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import filterfalse
from typing import Self

import numpy as np
from numpy.typing import NDArray

from annotator.arrays import Mask
from annotator.models.predictions import SLOTS_PER_BLOCK
from annotator.wording import spellings, tokens

# Stands between two photos' words, so that no phrase runs from one into the next.
BREAK = "¶"


@dataclass(frozen=True)
class Lines:
    """One block of slots' tokens, a line each, with an inverted index.

    The index holds words' hashes, as a million numbered file names would fill the memory.
    """

    text: bytes
    hashes: NDArray[np.int64]
    # The places of the word with hashes[n] are places[starts[n]:starts[n + 1]].
    starts: NDArray[np.int32]
    places: NDArray[np.int32]
    # The place of each line's break.
    ends: NDArray[np.int32]

    @classmethod
    def indexing(cls, text: str, words: Sequence[str]) -> Self:
        every = np.fromiter(map(hash, words), np.int64, len(words))
        is_break = every == hash(BREAK)
        places = np.flatnonzero(~is_break)
        places = places[np.argsort(every[places])]
        hashes, starts = np.unique(every[places], return_index=True)
        arrays = (np.append(starts, len(places)), places, np.flatnonzero(is_break))
        return cls(text.encode(), hashes, *(array.astype(np.int32) for array in arrays))

    def lengths(self) -> NDArray[np.int64]:
        """Of each line, in words."""
        return np.diff(self.ends, prepend=-1, append=len(self.places) + len(self.ends)) - 1

    def having(self, phrase: Sequence[Sequence[int]]) -> NDArray[np.intp] | None:
        """The lines with these words in a row. Each word is the hashes of its spellings."""
        found = None
        for offset, wanted in enumerate(phrase):
            parts = []
            for one in wanted:
                n = self.hashes.searchsorted(one)
                if n < len(self.hashes) and self.hashes[n] == one:
                    parts.append(self.places[self.starts[n] : self.starts[n + 1]])
            if not parts:
                return None
            places = np.concatenate(parts) - offset
            found = places if found is None else np.intersect1d(found, places, assume_unique=True)
        return None if found is None else self.ends.searchsorted(np.sort(found))


@dataclass(frozen=True)
class FreeText:
    """Text that differs from photo to photo, such as names or captions."""

    blocks: dict[int, Lines] = field(default_factory=dict)
    # A spelling to the words with special letters that have it. It only grows, so states share it.
    accented: dict[str, frozenset[str]] = field(default_factory=dict)

    def replacing(self, slots: Iterable[int], texts: Iterable[str]) -> Self:
        edited: dict[int, list[str]] = {}
        for slot, text in zip(slots, texts, strict=True):
            block, line = divmod(slot, SLOTS_PER_BLOCK)
            if block not in edited:
                old = self.blocks.get(block)
                edited[block] = old.text.decode().split(BREAK) if old else [""] * SLOTS_PER_BLOCK
            edited[block][line] = text
        blocks = dict(self.blocks)
        for block, lines in edited.items():
            text = BREAK.join(lines)
            if any(lines) and (block not in blocks or blocks[block].text != text.encode()):
                words = text.replace(BREAK, f" {BREAK} ").split()
                self._note_spellings(set(filterfalse(str.isascii, words)))
                blocks[block] = Lines.indexing(text, words)
            elif not any(lines):
                blocks.pop(block, None)
        return type(self)(blocks, self.accented)

    def _note_spellings(self, words: Iterable[str]) -> None:
        for word in words:
            for spelling in spellings(word) - {word}:
                self.accented[spelling] = self.accented.get(spelling, frozenset()) | {word}

    def _alike(self, word: str) -> set[str]:
        plain = spellings(word)
        return {word}.union(plain, *(self.accented.get(one, ()) for one in plain))

    def has_other_spellings(self, phrase: str) -> bool:
        return any(len(self._alike(word)) > 1 for word in tokens(phrase).split())

    def containing(self, phrase: str, size: int, exactly: bool = False) -> Mask:
        found = np.zeros(size, bool)
        words = tokens(phrase).split()
        wanted = [list(map(hash, [word] if exactly else self._alike(word))) for word in words]
        for block, lines in self.blocks.items():
            if (having := lines.having(wanted)) is not None:
                found[block * SLOTS_PER_BLOCK :][having] = True
        return found

    def being(self, phrase: str, size: int) -> Mask:
        """The photos whose text is these words and no others."""
        found, length = self.containing(phrase, size), len(tokens(phrase).split())
        for block in np.unique(np.flatnonzero(found) // SLOTS_PER_BLOCK).tolist():
            some = found[block * SLOTS_PER_BLOCK :][:SLOTS_PER_BLOCK]
            some &= self.blocks[block].lengths()[: len(some)] == length
        return found

    def starting(self, typed: str) -> Iterator[int]:
        """The slots whose text starts with these words, of which the last may be unfinished."""
        start = tokens(typed).rstrip()
        for block, lines in sorted(self.blocks.items()):
            if lines.text.startswith(start.encode()) or f"{BREAK}{start}".encode() in lines.text:
                for line, text in enumerate(lines.text.decode().split(BREAK)):
                    if text and text.startswith(start):
                        yield block * SLOTS_PER_BLOCK + line
