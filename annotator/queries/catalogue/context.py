"""Lays suggestions by time, place, folder or face over those of the tagger."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np
from numpy.typing import NDArray

from annotator.models import Library
from annotator.models.context import KeywordContext
from annotator.models.predictions import ENTRY

Entries = NDArray[np.void]
NOTHING = np.empty(0, ENTRY)


@dataclass(frozen=True)
class Context:
    """One keyword's."""

    alone: bool
    shown: Entries
    weaker: Entries

    def over(self, seen: Entries) -> Entries:
        """The shown entries, given the tagger's. Where both have a photo, the surer counts."""
        if self.alone:
            return self.shown
        both = np.concatenate([self.shown, seen])
        both = both[np.lexsort((-both["confidence"], both["slot"]))]
        return both[np.unique(both["slot"], return_index=True)[1]]

    def under(self, seen: Entries) -> Entries:
        """The weaker entries, given the tagger's."""
        if self.alone:
            return self.weaker
        return seen[~np.isin(seen["slot"], self.shown["slot"])]


@dataclass(frozen=True)
class Overlay:
    # By keyword id: what the tagger shows, and the keywords that follow a context.
    seen: dict[int, Entries] = field(default_factory=dict)
    contexts: dict[int, Context] = field(default_factory=dict)
    # A person is suggested by their face alone.
    people: dict[int, Entries] = field(default_factory=dict)

    def updated(
        self, library: Library, after: int, seen: dict[int, Entries]
    ) -> tuple[Self, dict[int, Entries]]:
        """With the tagger's changes and the rows after a revision; and what is then shown anew."""
        rows = KeywordContext.objects.filter(library=library, revision__gt=after)
        contexts, changed = dict(self.contexts), set(seen)
        for pk, alone, data in rows.values_list("keyword", "alone", "entries"):
            changed.add(pk)
            contexts.pop(pk, None)
            if len(entries := np.frombuffer(data, ENTRY)):
                chosen = entries["chosen"]
                contexts[pk] = Context(alone, entries[chosen], entries[~chosen])
        people, named = dict(self.people), library.people.filter(revision__gt=after)
        for pk, digest, data in named.values_list("keyword", "digest", "entries"):
            changed.add(pk)
            people.pop(pk, None)
            if digest:
                people[pk] = np.frombuffer(data, ENTRY)
        new = type(self)(self.seen | seen, contexts, people)
        return new, {pk: new._shown(pk) for pk in changed}

    def weaker(self, keyword_id: int, seen: Entries) -> Entries:
        """The entries below the cut-off, given the tagger's."""
        if keyword_id in self.people:
            return NOTHING
        context = self.contexts.get(keyword_id)
        return context.under(seen) if context else seen

    def _shown(self, keyword_id: int) -> Entries:
        if keyword_id in self.people:
            return self.people[keyword_id]
        seen, context = self.seen.get(keyword_id, NOTHING), self.contexts.get(keyword_id)
        return context.over(seen) if context else seen
