"""Keeps saved searches pointing at the same keywords and albums when those get other names."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from annotator.queries.catalogue.vocabulary import Vocabulary, Word
from annotator.queries.search.syntax import ALIASES, LONGEST_NAME, OPERATORS, QUOTED, TOKEN, quote
from annotator.queries.search.units import PUNCTUATION, SENTENCE
from annotator.services.editing import Edit
from annotator.wording import fold

SECTION = "saved searches"
# Where some text starts and ends in a query, and what takes its place.
Replacement = tuple[int, int, str]


@dataclass(frozen=True)
class Names:
    vocabulary: Vocabulary
    albums: dict[int, str]

    @classmethod
    def of(cls, edit: Edit) -> "Names":
        return cls(edit.vocabulary, dict(edit.library.albums.values_list("id", "name")))


@contextmanager
def following(edit: Edit, undoing: dict[str, Any] | None = None) -> Iterator[None]:
    """Around a change of names, and before that is recorded. `undoing` is a change's `before`."""
    searches = list(edit.library.saved_searches.all())
    before = Names.of(edit) if searches else None
    yield
    if before is None:
        return
    if edit.library.keywords_revision == edit.revision:
        edit.keywords_changed()
    renaming = Renaming(before, Names.of(edit))
    # After a merge, names alone cannot tell which of the two keywords a search had.
    earlier = {(pk, new): old for pk, old, new in (undoing or {}).get(SECTION, ())}
    for saved in searches:
        query = earlier.get((saved.pk, saved.query)) or renaming.rewritten(saved.query)
        if query != saved.query:
            edit.remember(SECTION, [saved.pk, saved.query, query])
            edit.library.saved_searches.filter(pk=saved.pk).update(query=query)


@dataclass(frozen=True)
class Renaming:
    before: Names
    after: Names

    def rewritten(self, query: str) -> str:
        """Everything else in the query stays as it was typed."""
        if self.before.vocabulary.named(query):
            return self.keyword(query, plain=True) or query
        replacements: list[Replacement] = []
        for is_plain, tokens in groupby(TOKEN.finditer(query), _is_plain):
            replacements += (self.in_phrase if is_plain else self.in_terms)(list(tokens))
        for start, end, text in reversed(replacements):
            query = query[:start] + text + query[end:]
        return query

    def in_terms(self, tokens: list[re.Match[str]]) -> Iterator[Replacement]:
        for token in tokens:
            field, value = (token["field"] or "").lower(), token["value"] or token["quoted"] or ""
            value = value[1:-1].replace('""', '"') if re.fullmatch(QUOTED, value) else value
            text = None
            if token["quoted"]:
                text = self.keyword(value)
            elif ALIASES.get(field, field) == "keyword":
                text = self.keyword(value, f"{token['field']}:")
            elif field == "album":
                text = self.album(value)
            if text:
                yield *token.span(), text

    def in_phrase(self, words: list[re.Match[str]]) -> Iterator[Replacement]:
        query, named, unknown = words[0].string, [], 0
        first, last = words[0].start(), words[-1].end()
        while words:
            for count in range(min(len(words), LONGEST_NAME), 0, -1):
                name = query[words[0].start() : words[count - 1].end()].rstrip(PUNCTUATION)
                if self.before.vocabulary.named(name):
                    named.append((words[0].start(), name))
                    break
            else:
                unknown += 1
            words = words[count:]
        if not named and (album := self.album(query[first:last])):
            # The words may have meant a place or a description as well.
            yield first, last, f"({query[first:last]} OR {album})"
        for start, name in named:
            # A sentence keeps its wording for as long as the old name finds the keyword.
            is_kept = unknown >= SENTENCE and self.after.vocabulary.named(name)
            if not is_kept and (text := self.keyword(name, plain=True)):
                yield start, start + len(name), text

    def keyword(self, name: str, prefix: str = "", plain: bool = False) -> str | None:
        """The term for what the name meant, unless it still says that."""
        now = self.after.vocabulary
        meant = {
            w.id: w for old in self.before.vocabulary.named(name) if (w := now.current(old.id))
        }
        found = {word.id for word in now.named(name) if _is_called(now, word, name)}
        if meant.keys() <= found:
            return None
        names = list(map(now.shortest_name, meant.values()))
        # Quotes would cut a phrase such as "dog or cat" in two.
        terms = [one if plain and _needs_no_quotes(one) else prefix + quote(one) for one in names]
        return terms[0] if len(terms) == 1 else f"({' OR '.join(terms)})"

    def album(self, name: str) -> str | None:
        for pk, old in self.before.albums.items():
            if fold(old) == fold(name) != fold(self.after.albums.get(pk, old)):
                return f"album:{quote(self.after.albums[pk])}"
        return None


def _is_plain(token: re.Match[str]) -> bool:
    return bool(token["word"]) and token[0] not in OPERATORS


def _needs_no_quotes(name: str) -> bool:
    words = name.split()
    return len(words) <= LONGEST_NAME and all(quote(word) == word for word in words)


def _is_called(vocabulary: Vocabulary, word: Word, name: str) -> bool:
    synonyms = (synonym.key for synonym in vocabulary.synonyms.get(word.id, ()))
    return fold(name) in (word.key, fold(vocabulary.path(word.id)), *synonyms)
