"""The starter vocabulary's words and prompts, read from starter.txt."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path


@dataclass(frozen=True)
class Entry:
    word: str
    section: str
    prompts: tuple[str, ...]
    # How many + it has: how far the encoder underrates it.
    underrated: int
    # Whether it competes with the rest of its section.
    exclusive: bool

    @property
    def is_shown(self) -> bool:
        return self.section not in ("primates", "unshown", "noise")


@cache
def entries() -> tuple[Entry, ...]:
    found, heading = [], ""
    for line in Path(__file__).with_name("starter.txt").read_text("utf-8").splitlines():
        if line.startswith("["):
            heading = line
        elif line and not line.startswith("#"):
            for text in line.split(", "):
                marked, _, prompts = text.partition(" = ")
                word = marked.rstrip("+*")
                described = tuple((prompts or word).split(" | "))
                exclusive = heading.endswith("*") and not marked.endswith("*")
                section = heading.strip("[]*")
                found.append(Entry(word, section, described, marked.count("+"), exclusive))
    return tuple(found)


def prompts() -> list[str]:
    return [prompt for entry in entries() for prompt in entry.prompts]
