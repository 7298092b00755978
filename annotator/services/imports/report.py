"""What an import would do, or has done. Pages, the API and the command all show this."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from typing import Any

from annotator.errors import Refused
from annotator.importers.entries import Contents, Entry, Omission
from annotator.importers.spreadsheet_sheets import COLUMN_QUESTION
from annotator.models.paths import printable
from annotator.models.photo_fields import REJECTED
from annotator.services.editing import photos_phrase
from annotator.wording import storable

MOST_SUBJECTS, LONGEST_SUBJECT = 500, 400
# What a report calls the parts of a record, where that is not the name with an "s".
PLURALS = {
    "picked": "picks",
    "hidden": "hidden photos",
    "trashed": "trashed photos",
    "copyright": "copyright notices",
    "name": "file names",
}


def plural(name: str) -> str:
    return PLURALS.get(name, f"{name}s")


@dataclass
class Folder:
    """One of the catalogue's top folders."""

    was: str
    # Where most of its files are; empty if none was found.
    now: str = ""
    # How that is known: one of `finding.Way`.
    way: str = ""
    photos: int = 0
    found: int = 0


@dataclass
class Report:
    kind: str = ""
    is_edit: bool = False
    photos: int = 0
    found: int = 0
    # Those of the found that the library did not have, and those that are still being read.
    new: int = 0
    waiting: int = 0
    folders: list[Folder] = field(default_factory=list)
    # Counts by name: of what the file holds, and of what changes in photos that have been read.
    holds: dict[str, int] = field(default_factory=dict)
    changes: dict[str, int] = field(default_factory=dict)
    # By cause: a `count` and the first `subjects`.
    omissions: dict[str, dict[str, Any]] = field(default_factory=dict)
    questions: list[dict[str, Any]] = field(default_factory=list)

    @classmethod
    def of(cls, contents: Contents) -> "Report":
        report = cls(contents.kind, contents.is_edit, len(contents.entries))
        report.holds = _holds(contents)
        # As pairs, since PostgreSQL would sort an object's keys.
        report.questions = [
            {**asdict(one), "choices": [*map(list, one.choices.items())]}
            for one in contents.questions
        ]
        report.omit_all(contents.omissions)
        return report

    def count(self, changes: Counter[str]) -> None:
        self.changes = dict(Counter(self.changes) + changes)

    def omit(self, cause: str, subject: str = "") -> None:
        group = self.omissions.setdefault(storable(cause), {"count": 0, "subjects": []})
        group["count"] += 1
        if subject and len(group["subjects"]) < MOST_SUBJECTS:
            group["subjects"].append(storable(printable(subject))[:LONGEST_SUBJECT])

    def omit_all(self, omissions: Iterable[Omission]) -> None:
        for omission in omissions:
            self.omit(omission.cause, omission.subject)

    @property
    def open_questions(self) -> list[dict[str, Any]]:
        return [question for question in self.questions if question["answer"] is None]

    @property
    def column_questions(self) -> list[dict[str, Any]]:
        return [one for one in self.questions if one["name"].startswith(COLUMN_QUESTION)]

    @property
    def general_questions(self) -> list[dict[str, Any]]:
        return [one for one in self.questions if not one["name"].startswith(COLUMN_QUESTION)]

    def require_answers(self) -> None:
        if questions := self.open_questions:
            raise Refused(f"Answer this first: {questions[0]['label']}")

    @property
    def summary(self) -> str:
        counted = f"{self.photos:,} {'row' if self.is_edit else 'photo'}{'s' * (self.photos != 1)}"
        new = f", {self.new:,} of them new to the library" if self.new else ""
        waiting = f" {photos_phrase(self.waiting)} still to be read." if self.waiting else ""
        return f"{counted}; {self.found:,} found{new}.{waiting}"

    def stored(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_stored(cls, stored: dict[str, Any]) -> "Report":
        report = cls(**stored)
        report.folders = [Folder(**one) for one in stored.get("folders", ())]
        return report


def subject_of(entry: Entry) -> str:
    path = f"{entry.root.path.rstrip('/')}/{entry.path}" if entry.root else entry.path
    return ": ".join(filter(None, (entry.where, entry.name or path)))


def _holds(contents: Contents) -> dict[str, int]:
    counts: Counter[str] = Counter()
    for entry in contents.entries:
        stated = entry.values | {
            "date": entry.moment,
            "place": entry.placement and (entry.placement.position or entry.placement.name),
            "trashed": entry.trashed,
        }
        if stated.get("rating") == REJECTED:
            stated |= {"rating": None, "reject": True}
        counts.update(name for name, value in stated.items() if value)
        counts["named face"] += len(entry.faces or ())
    keywords = {path for entry in contents.entries for path in entry.keywords or ()}
    counts["keyword"] = len(keywords.union(listed.levels for listed in contents.keywords))
    counts["synonym"] = sum(len(listed.synonyms) for listed in contents.keywords)
    counts["album"] = len(contents.albums)
    return {plural(name): count for name, count in counts.items() if count}
