"""Finds paths that another system wrote: with drives and backslashes, in another case or form."""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Mapping
from functools import cached_property

from annotator.errors import Refused


def comparable(name: str) -> str:
    """Windows and macOS ignore case, and macOS stores names decomposed."""
    return unicodedata.normalize("NFC", name).casefold()


def parts_of(path: str) -> list[str]:
    return [part for part in re.split(r"[\\/]", path) if part not in ("", ".")]


class Names:
    """Those in one folder."""

    def __init__(self, names: Collection[str]) -> None:
        self.names = names

    @cached_property
    def _alike(self) -> dict[str, list[str]]:
        alike = defaultdict(list)
        for name in self.names:
            alike[comparable(name)].append(name)
        return dict(alike)

    def find(self, name: str) -> str | None:
        """The name itself, or else the only one that another system would take for it."""
        if name in self.names:
            return name
        alike = self._alike.get(comparable(name), ())
        return alike[0] if len(alike) == 1 else None


class Disk:
    """Lists each folder once."""

    def __init__(self) -> None:
        self._listed: dict[str, Names] = {}

    def names(self, folder: str) -> Names:
        if folder not in self._listed:
            try:
                self._listed[folder] = Names(frozenset(os.listdir(folder)))  # noqa: PTH208
            except (OSError, ValueError):
                self._listed[folder] = Names(())
        return self._listed[folder]

    def spelled(self, path: str) -> str:
        """An absolute path as the disk spells it, as far as it exists."""
        found = ""
        for part in filter(None, os.path.normpath(path).split("/")):
            found += "/" + (self.names(found or "/").find(part) or part)
        return found or "/"


class Moves:
    """Where folders are now. Of several that hold a path, the deepest counts."""

    def __init__(self, moves: Mapping[str, str]) -> None:
        rules = [([*map(comparable, parts_of(old))], new) for old, new in moves.items()]
        # digiKam knows a Windows volume by its id, and so has paths without the drive.
        rules += [(old[1:], new) for old, new in rules if old and re.fullmatch("[a-z]:", old[0])]
        self._rules = sorted(rules, key=lambda rule: -len(rule[0]))

    def new_place(self, path: str) -> str | None:
        parts = parts_of(path)
        for old, new in self._rules:
            has_drive = parts[:1] and re.fullmatch("[a-zA-Z]:", parts[0])
            if (old or not has_drive) and [*map(comparable, parts[: len(old)])] == old:
                return "/".join([new.rstrip("/"), *parts[len(old) :]]) or "/"
        return None

    def applied(self, path: str) -> str:
        return self.new_place(path) or path


def parse_move(text: str) -> tuple[str, str]:
    """Of OLD=NEW. Either may hold an equals sign, so the split is where NEW is a folder."""
    splits = [(text[:at], text[at + 1 :]) for at, sign in enumerate(text) if sign == "="]
    if not (splits := [split for split in splits if all(split)]):
        raise Refused(f'--map takes OLD=NEW, as in --map "D:\\Photos=/mnt/photos", not "{text}".')
    is_folder = (split for split in splits if os.path.isdir(os.path.expanduser(split[1])))  # noqa: PTH111, PTH112
    return next(is_folder, splits[0])
