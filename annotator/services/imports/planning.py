"""What applying their entries would change in some photos. Nothing is written.

A catalogue's value is applied if it differs from what that catalogue last said, unless a person has
set the field in Tagkin. An empty value takes back only what the same catalogue gave. A spreadsheet
overrules people, and only adds to lists.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from annotator.imaging.geometry import turned
from annotator.importers.entries import Entry, Omission
from annotator.models import AlbumEntry, File, ImportedPhoto, Keyword, Photo, Statement
from annotator.models.photo_fields import EDITABLE, REJECTED
from annotator.queries.catalogue.vocabulary import LEVEL_SEPARATOR, Vocabulary
from annotator.services.imports import fields
from annotator.services.imports.records import LISTS, Picture, Record, record_of
from annotator.services.imports.report import plural, subject_of
from annotator.services.keywords.statements import Pair, Saying
from annotator.services.people.file_faces import FaceChanges

Verdict, Origin = Statement.Verdict, Statement.Origin
VERDICTS = {"keywords": Verdict.GIVEN, "rejected": Verdict.REJECTED}
EMPTIED = "The photo was emptied from this library's trash."
KEPT = "{} that were set in Tagkin, or have changed since the last import, stay as they are."
KEYWORD_KEPT = "A keyword stays as it was set on the photo in Tagkin."
KEYWORD_DELETED = "The keyword was deleted in this library."


class Target(NamedTuple):
    """An entry, and the file that it names."""

    entry: Entry
    file_id: int
    orientation: int | None


@dataclass
class Plan:
    # By photo id. Only the records that differ from the stored ones.
    records: dict[int, Record] = field(default_factory=dict)
    values: dict[int, dict[str, Any]] = field(default_factory=lambda: defaultdict(dict))
    faces: dict[int, FaceChanges] = field(default_factory=dict)
    # None erases a statement. `said` has those that there are now.
    statements: dict[Pair, Saying | None] = field(default_factory=dict)
    said: dict[Pair, Saying] = field(default_factory=dict)
    # By an album's id and a photo's, whether it is to be in it.
    members: dict[tuple[int, int], bool] = field(default_factory=dict)
    changes: Counter[str] = field(default_factory=Counter)
    omissions: list[Omission] = field(default_factory=list)


@dataclass
class Planner:
    # None if there is nothing to remember of it.
    catalogue_id: int | None
    is_edit: bool
    # By key: its id, 0 if it is yet to be made, or None if a person deleted it.
    albums: Mapping[str, int | None]

    def plan(self, vocabulary: Vocabulary, targets: Mapping[int, Sequence[Target]]) -> Plan:
        """`targets` are by photo id."""
        self._vocabulary, self._plan = vocabulary, Plan()
        before, others = self._last_records(targets)
        said = Statement.objects.filter(photo__in=targets)
        for photo, keyword, *saying in said.values_list(
            "photo", "keyword", "verdict", "origin", "user"
        ):
            self._plan.said[photo, keyword] = Saying(*saying)
        entries = AlbumEntry.objects.filter(photo__in=targets)
        self._members = set(entries.values_list("album", "photo"))
        rows = Photo.objects.filter(pk__in=targets).order_by("id")
        for photo in rows.values("id", "edited", "width", "height", "kind", *fields.COLUMNS):
            pk = photo["id"]
            self._photo(photo, targets[pk], before.get(pk, {}), others[pk])
        return self._plan

    def _last_records(self, ids: Iterable[int]) -> tuple[dict[int, Record], dict[int, list[Any]]]:
        """This catalogue's, and those of others, each with whether that is a spreadsheet."""
        own, others = {}, defaultdict(list)
        rows = ImportedPhoto.objects.filter(photo__in=ids)
        for photo, catalogue, is_edit, record in rows.values_list(
            "photo", "catalogue", "catalogue__is_edit", "record"
        ):
            if catalogue == self.catalogue_id:
                own[photo] = record
            else:
                others[photo].append((record, is_edit))
        return own, others

    def _photo(
        self, photo: fields.Row, targets: Sequence[Target], before: Record, others: list[Any]
    ) -> None:
        plan, pk, self._entry = self._plan, photo["id"], targets[0].entry
        if photo["state"] == Photo.State.REMOVED:
            self._omit(EMPTIED)
            return
        upright = turned((photo["width"], photo["height"]), photo["turn"])
        is_video = photo["kind"] == Photo.Kind.VIDEO
        has_date = not photo["taken_is_guess"] and "date" not in before
        has_position = photo["latitude"] is not None and not (self.is_edit or "place" in before)
        pictures = [
            (entry, Picture(upright, orientation, is_video, has_date, has_position))
            for entry, _, orientation in targets
        ]
        record = record_of(pictures, plan.omissions)
        if record.get("trashed") and _has_other_files(pk, targets):
            del record["trashed"]
        catalogues = [other for other, is_edit in others if not is_edit]
        for name, value in record.items():
            if (value or self.is_edit or name in before) and name not in LISTS:
                self._field(photo, name, value, before, catalogues)
        if not self.is_edit:
            self._keep_own_flag(photo)
        for name, verdict in VERDICTS.items():
            if name in record:
                elsewhere = [path for other, _ in others for path in other.get(name, ())]
                self._keywords(pk, verdict, record[name], before.get(name, ()), elsewhere)
        if "faces" in record and record["faces"] != before.get("faces", []):
            self._faces(pk, record["faces"], before.get("faces", []))
        if "albums" in record:
            self._albums(pk, {*record["albums"]}, {*before.get("albums", ())})
        stated = (before | record).items()
        if (kept := {name: it for name, it in stated if it or self.is_edit}) != before:
            plan.records[pk] = kept

    def _field(
        self, photo: fields.Row, name: str, value: Any, before: Record, catalogues: list[Record]
    ) -> None:
        if fields.has(photo, name, value, self.is_edit):
            return
        is_set_here = fields.LEADERS.get(name, name) in photo["edited"] and not any(
            name in record and fields.has(photo, name, record[name])
            for record in ([before, *catalogues] if value else [before])
        )
        if name in before and before[name] == value:
            # A file that agreed with the catalogue may have lost the value since.
            is_lost = name in EDITABLE and not (photo[name] or name in photo["edited"])
            is_kept = self.is_edit or not is_lost
        elif self.is_edit:
            is_kept = False
            self._plan.changes["values that were set in Tagkin replaced"] += is_set_here
        else:
            is_kept = is_set_here or not (value or fields.has(photo, name, before[name]))
        if is_kept:
            self._omit(KEPT.format(plural(name).capitalize()))
        else:
            new = fields.columns_for(photo, name, value, self.is_edit)
            if name == "date" and self.is_edit and not self._entry.is_export:
                new = fields.in_own_zone(photo, new)
            self._plan.values[photo["id"]] |= new
            self._plan.changes[plural(name)] += 1

    def _keep_own_flag(self, photo: fields.Row) -> None:
        """A pick would lift a reject that stays, and a reject would take away such a pick."""
        new = self._plan.values.get(photo["id"], {})
        if new.get("picked", photo["picked"]) and new.get("rating", photo["rating"]) == REJECTED:
            name, other = ("picked", "rating") if new.get("picked") else ("rating", "picked")
            if name in new and other in photo["edited"]:
                del new[name]
                self._plan.changes[plural(name)] -= 1
                self._omit(KEPT.format(plural(other).capitalize()))

    def _keyword(self, path: str) -> int | None:
        """Its id, 0 if it is yet to be made, or None if a person deleted it."""
        known: dict[str, int | None] = self._vocabulary.memo.setdefault("imported paths", {})
        if path not in known:
            word = self._vocabulary.at(path.split(LEVEL_SEPARATOR))
            is_deleted = word and word.state == Keyword.State.DELETED
            known[path] = None if is_deleted else word.id if word else 0
        return known[path]

    def _keywords(
        self, pk: int, verdict: int, paths: list[str], before: Sequence[str], elsewhere: list[str]
    ) -> None:
        plan, saying = self._plan, Saying(int(verdict), int(Origin.TABLE))
        agreeing = Statement.POSITIVE if verdict == Verdict.GIVEN else (verdict,)
        what = "keywords" if verdict == Verdict.GIVEN else "rejections"
        for path in paths:
            if (keyword := self._keyword(path)) is None:
                self._omit(KEYWORD_DELETED, path)
                continue
            old = plan.said.get((pk, keyword))
            if old and old.origin == Origin.PERSON:
                if old.verdict not in agreeing:
                    self._omit(KEYWORD_KEPT, path)
            elif old and old.verdict in agreeing and self._entry.is_export:
                continue
            elif path not in before and old != saying:
                plan.statements[pk, keyword] = saying
                plan.changes[f"{what} added"] += not (old and old.verdict in agreeing)
        if not self.is_edit and (dropped := set(before).difference(paths)):
            # Another name may stand for the same keyword by now.
            still_given = {*map(self._keyword, paths + elsewhere)}
            for keyword in {*map(self._keyword, dropped)} - still_given:
                old = plan.said.get((pk, keyword or 0))
                if keyword and old and old[:2] == saying[:2]:
                    plan.statements.setdefault((pk, keyword), None)
                    plan.changes[f"{what} removed"] += 1

    def _faces(self, pk: int, faces: list[Any], before: list[Any]) -> None:
        gone = [face[1:] for face in before if face not in faces]
        new = [(self._keyword(face[0]), face[1:]) for face in faces if face not in before]
        self._plan.faces[pk] = FaceChanges(gone, [(it, box) for it, box in new if it])
        self._plan.changes["named faces"] += max(len(gone), len(new))

    def _albums(self, pk: int, keys: set[str], before: set[str]) -> None:
        for key in keys - before if self.is_edit else keys ^ before:
            album, is_in = self.albums.get(key), key in keys
            if album is not None and ((album, pk) in self._members) != is_in:
                self._plan.members[album, pk] = is_in
                self._plan.changes["put in albums" if is_in else "taken out of albums"] += 1

    def _omit(self, cause: str, detail: str = "") -> None:
        subject = subject_of(self._entry)
        self._plan.omissions.append(Omission(cause, f"{subject}: {detail}" if detail else subject))


def _has_other_files(photo_id: int, targets: Sequence[Target]) -> bool:
    """Whether the photo is also in a folder that the catalogue does not name, or was uploaded."""
    folders = File.objects.filter(pk__in=[one.file_id for one in targets]).values("folder")
    return File.objects.filter(photo=photo_id, missing=False).exclude(folder__in=folders).exists()
