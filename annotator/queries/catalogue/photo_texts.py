"""The words that were read in pictures, at four bytes each.

A page has hundreds of words, so there is no inverted index, which would take several times the
memory. A search scans them all.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import chain
from typing import Self

import numpy as np
from numpy.typing import NDArray

from annotator.arrays import Mask, Slots
from annotator.models import Library, PhotoText
from annotator.models.photo_text import WORD_HASH, word_hashes
from annotator.models.predictions import SLOTS_PER_BLOCK
from annotator.queries.bulk import batches


@dataclass(frozen=True)
class Block:
    slots: Slots
    # The photo at slots[n] has words[starts[n]:starts[n + 1]].
    starts: NDArray[np.intp]
    words: NDArray[np.uint32]

    @classmethod
    def of(cls, texts: dict[int, bytes]) -> Self:
        starts = np.cumsum([0, *map(len, texts.values())]) // WORD_HASH.itemsize
        words = np.frombuffer(b"".join(texts.values()), WORD_HASH)
        return cls(np.array(list(texts), np.int32), starts, words)

    def texts(self, wanted: Mask) -> dict[int, bytes]:
        spans = zip(
            self.slots[wanted], self.starts[:-1][wanted], self.starts[1:][wanted], strict=True
        )
        return {int(slot): self.words[start:stop].tobytes() for slot, start, stop in spans}

    def having(self, phrase: list[int]) -> Slots:
        places = np.flatnonzero(self.words == phrase[0])
        for word in phrase[1:]:
            # Every text has an end mark, so a word is never the last entry.
            places = places[self.words[places + 1] == word] + 1
        return self.slots[self.starts.searchsorted(places, "right") - 1]


@dataclass(frozen=True)
class PhotoTexts:
    blocks: dict[int, Block] = field(default_factory=dict)

    def updated(self, library: Library, since: int, changed: Mask) -> Self:
        """`changed` marks the slots of the photos with a revision after `since`."""
        rows = PhotoText.objects.all()
        if since < 0:
            rows = rows.filter(library=library)
        else:
            rows = rows.filter(photo__library=library, photo__revision__gt=since)
        fresh: dict[int, dict[int, bytes]] = defaultdict(dict)
        for slot, words in chain.from_iterable(batches(rows.values_list("slot", "words"))):
            # Photos that changed since they were read come whole with the next refresh.
            if slot < len(changed) and changed[slot]:
                fresh[slot // SLOTS_PER_BLOCK][slot] = words
        blocks = dict(self.blocks)
        for number, block in self.blocks.items():
            if (stale := changed[block.slots]).any() or number in fresh:
                fresh[number] |= blocks.pop(number).texts(~stale)
        while fresh:
            number, texts = fresh.popitem()
            if texts:
                blocks[number] = Block.of(texts)
        return type(self)(blocks)

    def containing(self, phrase: str, size: int) -> Mask:
        """Accents are ignored, as they are often misread."""
        found = np.zeros(size, bool)
        for form in filter(None, word_hashes(phrase)):
            for block in self.blocks.values():
                found[block.having(form)] = True
        return found

    def present(self, size: int) -> Mask:
        found = np.zeros(size, bool)
        for block in self.blocks.values():
            found[block.slots] = True
        return found
