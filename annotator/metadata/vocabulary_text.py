"""Keyword lists in Lightroom's format: a tab for each level, {synonyms} and [not exported]."""

import csv
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from annotator.errors import Refused
from annotator.keyword_limits import MAX_LEVELS, MAX_NAME
from annotator.wording import fold, tidy

MAX_BYTES, MAX_LINES = 16 << 20, 200_000
# Lightroom's other export has four flags before each line, of which the first is the mark.
FLAGS_HEADER = re.compile(r'"?Include On Export"?([,;\t])', re.IGNORECASE)
SYNONYM = re.compile(r"\{([^{}]*)\}")
QUOTED = re.compile(r'"((?:[^"]|"")*+)"')
# The format has no escapes. These look alike, and fold to the same name.
WIDE = str.maketrans('{}[",;', "｛｝［＂，；")
MISREAD = re.compile(r'[{}]|^[",;]|^\[(?=.*\]$)')


class ListEntry(NamedTuple):
    # From the top level down to the keyword.
    levels: tuple[str, ...]
    synonyms: tuple[str, ...] = ()
    exported: bool = True


class _Item(NamedTuple):
    line: int
    indent: int
    name: str
    is_synonym: bool = False
    exported: bool = True


@dataclass
class _Keyword:
    levels: tuple[str, ...]
    synonyms: dict[str, str] = field(default_factory=dict)
    exported: bool = True


def parse(text: str) -> list[ListEntry]:
    """Each keyword once, parents first. A refusal names the line."""
    lines = re.split(r"\r\n|[\r\n]", text, maxsplit=MAX_LINES)
    if len(lines) > MAX_LINES and lines[-1].strip():
        raise Refused(f"A keyword list can have at most {MAX_LINES:,} lines.")
    items = list(_items(lines))
    if not items:
        raise Refused("The file has no keywords.")
    beside = _synonyms_stand_beside(items)
    found: dict[tuple[int, str], _Keyword] = {}
    above: list[tuple[int, _Keyword]] = []
    for item in items:
        while above and above[-1][0] >= item.indent + (item.is_synonym and beside):
            above.pop()
        parent = above[-1][1] if above else None
        if item.is_synonym and parent is None:
            raise Refused(f"Line {item.line}: the synonym {{{item.name}}} is under no keyword.")
        if item.is_synonym and parent:
            parent.synonyms.setdefault(fold(item.name), item.name)
            continue
        for name in filter(None, map(tidy, item.name.split("|"))):
            levels = (*parent.levels, name) if parent else (name,)
            if len(levels) > MAX_LEVELS:
                raise Refused(f"Line {item.line}: a keyword can have at most {MAX_LEVELS} levels.")
            parent = found.setdefault((id(parent), fold(name)), _Keyword(levels))
        if parent:
            parent.exported &= item.exported
            above.append((item.indent, parent))
    return [ListEntry(it.levels, tuple(it.synonyms.values()), it.exported) for it in found.values()]


def _synonyms_stand_beside(items: list[_Item]) -> bool:
    """Typed lists often have them at their keyword's level, where Lightroom has them below it."""
    indent = 0
    for item in items:
        if not item.is_synonym:
            indent = item.indent
        elif item.indent != indent:
            return False
    return True


def _items(lines: list[str]) -> Iterator[_Item]:
    rows = [(number, line, True) for number, line in enumerate(lines, 1) if line.strip()]
    if rows and (header := FLAGS_HEADER.match(rows[0][1])):
        flagged = ((number, _cells(line, header[1])) for number, line, _ in rows[1:])
        rows = [(number, "\t".join(row[4:]), row[0].upper() != "N") for number, row in flagged]
    has_tabs = any("\t" in line.rstrip() for _, line, _ in rows)
    # A spreadsheet that is saved as CSV indents with its separator.
    leads = {line[0] for _, line, _ in rows if not has_tabs and line[:1] in (",", ";")}
    for number, line, exported in rows:
        # One stray space is no level.
        steps = (len(line) - len(line.lstrip(" \xa0\u3000"))) // 2
        if has_tabs and steps and not line.lstrip(" ").startswith("\t"):
            raise Refused(f"Line {number} is indented with spaces, and others with tabs. Use tabs.")
        cells = _cells(line, min(leads)) if leads else map(_unquoted, line.split("\t"))
        for column, cell in enumerate(cells, 0 if has_tabs else steps):
            yield from _in_cell(number, column, tidy(cell), exported)


def _cells(line: str, separator: str) -> list[str]:
    return next(csv.reader([line], delimiter=separator))


def _unquoted(cell: str) -> str:
    quoted = QUOTED.fullmatch(cell.strip())
    return quoted[1].replace('""', '"') if quoted else cell


def _in_cell(line: int, indent: int, text: str, exported: bool) -> Iterator[_Item]:
    if not text:
        return
    name, synonyms = tidy(SYNONYM.sub(" ", text)), [*filter(None, map(tidy, SYNONYM.findall(text)))]
    if "{" in name or "}" in name:
        raise Refused(f"Line {line}: a synonym needs both braces, as in {{heron}}.")
    if name.startswith("[") and name.endswith("]"):
        name, exported = name[1:-1].strip(), False
    if any(len(one) > MAX_NAME for one in (*name.split("|"), *synonyms)):
        raise Refused(f"Line {line}: a name can have at most {MAX_NAME} characters.")
    if name:
        yield _Item(line, indent, name, exported=exported)
    yield from (_Item(line, indent + bool(name), one, is_synonym=True) for one in synonyms)


def written(entries: Iterable[ListEntry]) -> str:
    """Each entry must follow its parent, and those under its elder siblings."""
    lines = []
    for levels, synonyms, exported in entries:
        indent, name = "\t" * (len(levels) - 1), _harmless(levels[-1])
        lines.append(f"{indent}{name}\n" if exported else f"{indent}[{name}]\n")
        lines += (f"{indent}\t{{{_harmless(synonym)}}}\n" for synonym in synonyms)
    return "".join(lines)


def _harmless(name: str) -> str:
    return MISREAD.sub(lambda found: found[0].translate(WIDE), name)
