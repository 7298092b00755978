"""The preview or report of an import, as lines for a terminal."""

import shlex
from collections.abc import Iterator, Mapping
from typing import Any

from annotator.services.imports.report import Report

MOST_SHOWN = 50


def lines(name: str, report: Report, is_preview: bool) -> Iterator[str]:
    yield f"{name} ({report.kind}): {report.summary}"
    for folder in report.folders:
        counted = f"{folder.found:,} of {folder.photos:,} found"
        yield f"  {folder.was}: {counted}" + (f" in {folder.now}, {folder.way}" * bool(folder.now))
        if not folder.found:
            yield f"    Say where it is now with --map {shlex.quote(f'{folder.was}=FOLDER')}"
    yield f"  It holds: {_counts(report.holds) or 'nothing but the photos'}."
    if is_preview:
        yield f"  In photos that you have, it changes: {_counts(report.changes) or 'nothing'}."
    else:
        yield f"  Applied: {_counts(report.changes) or 'nothing had to be changed'}."
    for cause, group in report.omissions.items():
        yield f"  Not applied ({group['count']:,}): {cause}"
        shown = group["subjects"][:MOST_SHOWN]
        yield from (f"    {subject}" for subject in shown)
        if shown and group["count"] > len(shown):
            yield f"    and {group['count'] - len(shown):,} more"
    # Also afterwards, since nobody may have seen how the columns were matched.
    for question in report.questions:
        yield from question_lines(question)


def _counts(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{name} {count:,}" for name, count in sorted(counts.items()))


def question_lines(question: Mapping[str, Any]) -> Iterator[str]:
    choices = dict(question["choices"])
    if question["answer"] is not None:
        yield f"  {question['label']}: {choices.get(question['answer'], question['answer'])}"
        return
    yield f"  {question['label']}: {question['hint']}".removesuffix(": ")
    for answer, label in choices.items():
        option = f"--answer {shlex.quote(question['name'] + '=' + answer)}"
        yield f"    {f'--encoding {answer}' if question['name'] == 'encoding' else option}  {label}"
