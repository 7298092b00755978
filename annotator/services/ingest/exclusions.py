"""Turns exclusions, as people type them, into the patterns that `walking` matches."""

import os
import re
import time
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from annotator.errors import Refused
from annotator.models.paths import printable
from annotator.services.ingest.walking import is_excluded, is_ignored, is_inside
from annotator.wording import tidy

SECONDS_TO_LOOK = 2
MAX_PATTERNS, MAX_LENGTH = 100, 1000
SEPARATOR = re.compile("[,;]")


def understood(typed: Sequence[str], folder: str) -> list[str]:
    """Patterns relative to the folder, from names, paths of any kind, and lists of those."""
    lines = list(filter(None, map(tidy, typed)))
    return list(dict.fromkeys(pattern for line in lines for pattern in _patterns(line, folder)))


def checked(typed: Sequence[str], folder: str) -> list[str]:
    """As `understood`, but refuses what could never leave out a subfolder."""
    if len(typed) > MAX_PATTERNS or any(len(line) > MAX_LENGTH for line in typed):
        raise Refused(f"Give at most {MAX_PATTERNS} exclusions of {MAX_LENGTH:,} characters.")
    patterns = understood(typed, folder)
    for pattern in patterns:
        if not pattern.strip("/.") or _is_outside(pattern, folder):
            raise Refused(f'"{pattern}" is not a subfolder of {printable(folder)}.')
    return patterns


def outside(typed: Sequence[str], folder: str) -> set[str]:
    """Those that are the paths of something outside the folder."""
    return {line for line in typed if _is_outside(_pattern(tidy(line), folder), folder)}


def _is_outside(pattern: str, folder: str) -> bool:
    is_full_path = pattern.startswith("/") and "/" in pattern.strip("/") and os.path.isdir(pattern)  # noqa: PTH112
    is_below = os.path.isdir(folder + pattern)  # noqa: PTH112
    return pattern.startswith("../") or (is_full_path and not is_below)


def _patterns(line: str, folder: str) -> list[str]:
    whole = _pattern(line, folder)
    if not SEPARATOR.search(line):
        return [whole]
    # "Smith, John" may be one folder.
    parts = [_pattern(part, folder) for part in map(str.strip, SEPARATOR.split(line)) if part]
    idle, is_sure = _search([whole, *parts], folder)
    if whole not in idle or (is_sure and idle >= set(parts)):
        return [whole]
    return parts if is_sure else [whole, *parts]


def _pattern(typed: str, folder: str) -> str:
    # As a shell or Windows writes paths.
    text = re.sub(r"""^(["'])(.+)\1$""", r"\2", typed).replace("\\ ", " ").replace("\\", "/")
    if "/" not in text.rstrip("/"):
        return text
    path = os.path.expanduser(text)  # noqa: PTH111
    if path.startswith("/"):
        places = [os.path.normpath(path), os.path.realpath(path)]
    else:
        # From the folder, or from one above it in which the command was typed.
        tried = [os.path.normpath(base / path) for base in (Path(folder), *Path(folder).parents)]
        places = [*filter(os.path.isdir, tried), tried[0]]
    # Patterns are in composed Unicode with single spaces, and so must the folder be.
    top = tidy(printable(folder)).rstrip("/")
    for place in (tidy(printable(place)) for place in places):
        if is_inside(place, top):
            relative = place[len(top) :]
            return relative[1:] if relative.count("/") > 1 else relative or "."
    return os.path.normpath(path)


def rebased(patterns: Sequence[str], given_for: str, root: str) -> list[str]:
    """The patterns of a folder, for a source above it. A name still counts at any depth."""
    prefix = printable(given_for[len(root) :]).strip("/")
    if not prefix:
        return list(patterns)
    return [
        f"{prefix}/{'' if '/' in pattern.rstrip('/') else '**/'}{pattern.strip('/')}"
        for pattern in patterns
    ]


def idle_notice(patterns: Sequence[str], folder: str) -> str:
    """Names the patterns that match nothing, which may be mistyped."""
    idle, is_sure = _search(patterns, folder)
    names = " or ".join(f'"{pattern}"' for pattern in patterns if pattern in idle)
    return f"No subfolder of {printable(folder)} matches {names}." if idle and is_sure else ""


def _search(patterns: Sequence[str], folder: str) -> tuple[set[str], bool]:
    """The patterns that no subfolder matches, and whether there was time to look at them all."""
    idle, waiting = set(patterns), deque([folder])
    deadline = time.monotonic() + SECONDS_TO_LOOK
    while idle and waiting and time.monotonic() < deadline:
        with suppress(OSError), os.scandir(waiting.popleft()) as entries:
            for entry in filter(os.DirEntry.is_dir, entries):
                relative = entry.path[len(folder) :].lstrip("/")
                idle = {pattern for pattern in idle if not is_excluded(relative, [pattern])}
                if not is_ignored(entry.name):
                    waiting.append(entry.path)
    return idle, not (idle and waiting)
