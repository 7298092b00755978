"""The starter vocabulary's words and prompts, read from the text files beside it."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path


@dataclass(frozen=True)
class Entry:
    word: str
    section: str
    prompts: tuple[str, ...]
    # Whether it competes with the rest of its section.
    exclusive: bool

    @property
    def is_shown(self) -> bool:
        return self.section not in ("figures", "primates", "unshown", "noise")


@dataclass(frozen=True)
class BroadWord:
    """A word that is true of a photo if one of its members is."""

    # Its synonyms and translations, after the word itself.
    names: tuple[str, ...]
    # Words of entries, its own included.
    members: frozenset[str]


def _lines(name: str) -> list[str]:
    lines = Path(__file__).with_name(name).read_text("utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]


@cache
def entries() -> tuple[Entry, ...]:
    found, heading = [], ""
    for line in _lines("starter.txt"):
        if line.startswith("["):
            heading = line
            continue
        for text in line.split(", "):
            marked, _, prompts = text.partition(" = ")
            word = marked.rstrip("*")
            described = tuple((prompts or word).split(" | "))
            exclusive = heading.endswith("*") and not marked.endswith("*")
            found.append(Entry(word, heading.strip("[]*"), described, exclusive))
    return tuple(found)


@cache
def broad_words() -> dict[str, BroadWord]:
    meant = {entry.word: {entry.word} for entry in entries()}
    for entry in entries():
        meant.setdefault(f"[{entry.section}]", set()).add(entry.word)
    found, lines = {}, _lines("broad.txt")
    for heading, listed in zip(lines[::2], lines[1::2], strict=True):
        names = tuple(heading.split(", "))
        members = meant[names[0]]
        members.update(*(meant[member] for member in listed.removeprefix("> ").split(", ")))
        found[names[0]] = BroadWord(names, frozenset(members))
    return found


def prompts() -> list[str]:
    return [prompt for entry in entries() for prompt in entry.prompts]


@cache
def names() -> tuple[tuple[str, str], ...]:
    """Each name that a word of the vocabulary has, with that word."""
    listed = [line.split(", ") for line in _lines("synonyms.txt")]
    listed += [list(word.names) for word in broad_words().values()]
    others = {word: rest for word, *rest in listed}
    words = [entry.word for entry in entries() if entry.section != "noise"]
    return tuple((name, word) for word in words for name in (word, *others.get(word, ())))
