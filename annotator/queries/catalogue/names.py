"""Short texts that many photos share, such as keywords, places or cameras, by their words."""

from collections.abc import Iterable

from annotator.wording import spellings, tokens


class Names:
    """Numbers the names, and finds them in any spelling.

    It only grows, so every state of a catalogue can use the same one.
    """

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}
        self._texts: list[str] = []
        # By number: each of the name's spellings as tokens, a line each.
        self._spelt: list[str] = []
        self._by_word: dict[str, list[int]] = {}

    def __getitem__(self, number: int) -> str:
        return self._texts[number]

    def __len__(self) -> int:
        return len(self._texts)

    def texts(self) -> list[str]:
        """By number."""
        return list(self._texts)

    def numbers(self, texts: Iterable[str]) -> list[int]:
        """Adds those that are new."""
        known = self._numbers
        return [known[text] if text in known else self._add(text) for text in texts]

    def _add(self, text: str) -> int:
        number, spelt = len(self._texts), "\n".join(spellings(tokens(text)))
        # In this order, a thread that reads meanwhile finds no number without its text.
        self._texts.append(text)
        self._spelt.append(spelt)
        for word in set(spelt.split()):
            self._by_word.setdefault(word, []).append(number)
        self._numbers[text] = number
        return number

    def words(self) -> list[str]:
        """Without their special letters."""
        return list(self._by_word)

    def having(self, phrase: str) -> list[int]:
        """Those with these whole words in a row."""
        found: set[int] = set()
        for wanted in spellings(tokens(phrase)):
            fewest = min(
                (self._by_word.get(word, []) for word in wanted.split()), key=len, default=[]
            )
            found.update(number for number in fewest if wanted in self._spelt[number])
        return sorted(found)

    def named(self, phrase: str) -> list[int]:
        """Those with these words and no others."""
        wanted = spellings(tokens(phrase))
        return [n for n in self.having(phrase) if not wanted.isdisjoint(self._spelt[n].split("\n"))]

    def starting(self, phrase: str) -> list[int]:
        """Those with these words in a row, of which the last may be unfinished."""
        found: set[int] = set()
        for wanted in filter(None, map(str.rstrip, spellings(tokens(phrase)))):
            found.update(number for number, spelt in enumerate(self._spelt) if wanted in spelt)
        return sorted(found)
