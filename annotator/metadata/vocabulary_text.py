"""Keyword lists in Lightroom's tab-indented format."""

from typing import NamedTuple


class ListEntry(NamedTuple):
    # From the top level down to the keyword.
    levels: tuple[str, ...]
    synonyms: tuple[str, ...] = ()
    exported: bool = True
