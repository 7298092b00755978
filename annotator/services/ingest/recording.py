"""Saves what reading a batch of files gave.

Besides the photo's fields, `keywords`, `faces` and EXIF's `orientation`, a file's `metadata` holds
what the next reading needs:
`shot` and `inside`, the capture time and the facts of the keywords in the picture itself;
`sidecars` and `left_out`, the versions of the sidecars that counted and that did not; `exports`,
which of Tagkin's exports those were; and `edits`, what other programs wrote in editable fields.
`clip` describes its moving pictures, if it has any, and `filing` is what its Takeout JSON says of
the archive and the bin.
`curation` has the albums, hiding and rejected keywords that an export of ours gave it.
"""

import copy
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from typing import Any

from annotator.keyword_limits import within_limits
from annotator.metadata import stamps, values
from annotator.metadata.merging import merge
from annotator.metadata.moments import Moment
from annotator.metadata.places import MAX_NAME, place_name
from annotator.metadata.record import Inspection, KeywordPath, Layer, Metadata
from annotator.metadata.regions import displayed_faces
from annotator.metadata.shot_names import shot_name
from annotator.models import File, Photo
from annotator.models.paths import printable
from annotator.models.photo_fields import FROM_FILES, FROM_METADATA
from annotator.models.photos import date_values, wall_clock_seconds
from annotator.models.work import Priority
from annotator.services.editing import Edit
from annotator.services.ingest import (
    hidden_files,
    identity,
    joining,
    photo_files,
    sidecar_files,
    takeout_filing,
    typed_fields,
)
from annotator.services.ingest.file_curation import CurationChanges
from annotator.services.ingest.file_keywords import KeywordChanges
from annotator.services.ingest.likeness import Look, shows_same
from annotator.services.ingest.sidecar_files import Sidecars
from annotator.services.ingest.vanished import OfflinePhotos
from annotator.services.people import file_faces
from annotator.services.photos import emptied
from annotator.wording import storable


@dataclass(frozen=True)
class Reading:
    found: Inspection
    sidecars: Sidecars
    modified: float

    @property
    def layers(self) -> list[Layer]:
        return [*self.found.layers.sidecars, *self.sidecars.unopened]

    @property
    def inside(self) -> list[KeywordPath]:
        return self.found.layers.picture.fields.keywords or []


class Recorder:
    def __init__(self, edit: Edit) -> None:
        self.edit, self.matcher = edit, identity.Matcher(edit)
        self.keywords, self.curation = KeywordChanges(edit), CurationChanges(edit)
        self.photo_ids: set[int] = set()
        self._file_ids: list[int] = []
        # Files that an earlier release may have taken apart from the others of their shot.
        self._maybe_apart: list[int] = []

    def add(self, former: File, reading: Reading) -> None:
        if former.distant_sidecars != reading.sidecars.distant:
            # A scan has found its JSON meanwhile, so it goes on waiting.
            return
        if emptied.keep_out(former, reading.found):
            self.photo_ids |= {former.photo_id} if former.photo_id else set()
            return
        file = _as_read(former, reading)
        if match := self.matcher.match(former, file):
            self._save(former, file, reading, match)
        else:
            File.objects.filter(pk=file.pk).update(priority=Priority.LAST)

    def _save(self, former: File, file: File, reading: Reading, match: identity.Match) -> None:
        stays = former.photo_id is not None and former.photo_id == match.photo_id
        before = _said_before(former, match)
        others = _of_other_pictures(former, file, reading, match, before)
        layers = [layer for layer in reading.layers if layer.name not in others]
        problems = {layer.name: layer.problem for layer in layers if layer.problem}
        file.metadata = _file_metadata(file, reading, layers, before)
        if problems and stays:
            file.metadata |= _still_standing(before, reading)
        file.photo_id = match.photo_id or identity.new_photo(self.edit, file, match.parts_from).pk

        # The first release did not note its exports, so any sidecar that is gone may be one.
        had_export = before.get("exports", stays and former.sha256 == file.sha256)
        has_xmp = any(layer.name.lower().endswith(".xmp") for layer in layers)
        export_is_gone = bool(had_export) and not has_xmp
        if before:
            typed_fields.reconcile(self.edit, file, before, export_is_gone)
        self.keywords.add(file, before["keywords"] if stays else (), withdraws=not export_is_gone)
        self.curation.add(file, before.get("curation"))
        file_faces.follow(self.edit, file, before.get("faces", []) if stays else [])
        file.save()
        self._file_ids.append(file.pk)
        self.photo_ids.add(file.photo_id)

        is_newly_filed = "filing" not in before and file.metadata["filing"] is not None
        if stays and (former.stem != file.stem or is_newly_filed):
            self._maybe_apart.append(file.pk)
        if match.replaces:
            match.replaces.delete()
        if match.parts_from:
            self.keywords.withdraw_all(former)
        if former.photo_id and not stays:
            self.matcher.note_departure(former)
        problems |= {name: cause for name, cause in others.items() if cause}
        sidecar_files.list_as_skipped(file, problems)
        if file.is_raw:
            sidecar_files.queue_sharers(file)

    def finish(self) -> None:
        photo_files.refresh_photos(self.edit, self.photo_ids)
        self.keywords.write()
        self.curation.write()
        hidden_files.follow(self.edit, self._file_ids)
        joining.drop(self.edit, [pk for pk in map(self._join, self._maybe_apart) if pk])
        takeout_filing.follow(self.edit, self.photo_ids)

    def _join(self, file_id: int) -> int | None:
        """Returns the photo that is left without files, if any."""
        file = File.objects.select_related("folder").get(pk=file_id)
        ids = {file.photo_id, self.matcher.of_same_shot(file) or file.photo_id}
        files = File.objects.filter(photo__in=ids, photo__state__lt=Photo.State.REMOVED)
        ranked = sorted(files.select_related("photo"), key=lambda file: file.preference)
        photos = list(dict.fromkeys(file.photo for file in ranked if file.photo))
        if len(photos) != 2:
            return None
        kept, other = photos
        joining.hand_over(self.edit, other, kept)
        other.files.update(photo=kept)
        photo_files.refresh_photos(self.edit, [kept.pk])
        self.photo_ids.add(kept.pk)
        return other.pk


def compare_ahead(former: File, reading: Reading, offline: OfflinePhotos) -> None:
    """Compare the thumbnails that matching will want, which is slow, before the lock is taken."""
    file = _as_read(former, reading)
    if not (former.photo_id and shows_same(file.library_id, *map(Look.of_file, (former, file)))):
        offline.original_of(file)


def _as_read(former: File, reading: Reading) -> File:
    """Its metadata is as yet from all its sidecars, whichever picture they describe."""
    file = copy.copy(former)
    for name in ("sha256", "size", "fingerprint", "format", "is_raw", "live_id"):
        setattr(file, name, getattr(reading.found, name))
    file.stem = identity.stem_key(file.asset or shot_name(file.name))
    file.state, file.problem, file.modified = File.State.READY, "", reading.modified
    file.metadata = _file_metadata(file, reading, reading.layers, {})
    return file


def _said_before(former: File, match: identity.Match) -> dict[str, Any]:
    """What this picture's file said when last read, under this name or its last."""
    if match.parts_from or (match.photo_id and match.photo_id == former.photo_id):
        return dict(former.metadata)
    gone = File.objects.filter(photo=match.photo_id, missing=True).order_by("-id")
    last = gone.first() if match.photo_id else None
    return last.metadata if last else {}


def _still_standing(before: dict[str, Any], reading: Reading) -> dict[str, Any]:
    """Half a sidecar must not take away what the whole one said."""
    kept = {
        name: before[name]
        for name in (*FROM_METADATA, "exports", "edits", "faces", "curation", "filing")
        if name in before
    }
    added = [
        path
        for path in reading.inside
        if "inside" in before and stamps.keyword_fact(path) not in before["inside"]
    ]
    return {**kept, "keywords": [*before["keywords"], *_stored(added)]}


def _of_other_pictures(
    former: File, file: File, reading: Reading, match: identity.Match, before: dict[str, Any]
) -> dict[str, str]:
    """The sidecars that do not describe it, each with the cause if it should be listed."""
    left_behind = {*former.metadata.get("left_out", ())} - {None}
    if not (match.photo_id or match.parts_from):
        left_behind |= {*former.metadata.get("sidecars", {}).values()}
    others = {}
    for layer in reading.layers:
        if sidecar_files.is_of_a_raw(layer.name, file, match.photo_id):
            others[layer.name] = ""
        elif layer.stamp and layer.stamp.fingerprint:
            exports = before.get("exports", [])
            if sidecar_files.is_of_another(layer.stamp, file, match.photo_id, exports):
                others[layer.name] = sidecar_files.OF_ANOTHER
        elif reading.sidecars.versions.get(layer.name) in left_behind:
            others[layer.name] = sidecar_files.OF_ANOTHER
    return others


def _file_metadata(
    file: File, reading: Reading, layers: Sequence[Layer], before: dict[str, Any]
) -> dict[str, Any]:
    found, versions = reading.found, reading.sidecars.versions
    metadata = merge(
        replace(found.layers, sidecars=tuple(layers)),
        known=[tuple(path) for path in before.get("keywords", ())],
        picture_is_newest=file.modified > reading.sidecars.last_saved,
        upright=(found.width, found.height),
    )
    inside, names = found.layers.picture.fields.moment, {layer.name for layer in layers}
    return {
        **_field_values(found, metadata, file),
        "shot": wall_clock_seconds(inside.clock) if inside else None,
        "clip": asdict(found.clip) if found.clip else None,
        "filing": reading.sidecars.filing(layers),
        "inside": [*map(stamps.keyword_fact, reading.inside)],
        "sidecars": {printable(name): it for name, it in versions.items() if name in names},
        "left_out": [versions.get(one.name) for one in reading.layers if one.name not in names],
        "exports": [sidecar_files.export_of(layer.stamp) for layer in layers if layer.stamp],
        "edits": typed_fields.edits_in([found.layers.picture, *layers]),
    }


def _field_values(found: Inspection, metadata: Metadata, file: File) -> dict[str, Any]:
    """What the file says of each photo field. Most come from the attribute of the same name."""
    position = values.position(metadata.latitude, metadata.longitude)
    orientation = found.layers.picture.fields.orientation or 1
    known = {
        **vars(found),
        **vars(metadata),
        "name": file.shown_name,
        **date_values(
            metadata.moment or Moment(_local_time(file.modified), None), metadata.dated_by
        ),
        "place": metadata.place[:MAX_NAME] or (place_name(*position) if position else ""),
    }
    return {
        **{name: storable(it) if isinstance(it := known[name], str) else it for name in FROM_FILES},
        "keywords": _stored(metadata.keywords),
        "curation": asdict(metadata.curation) if metadata.curation else None,
        "orientation": orientation,
        "faces": [
            [_stored([(name,)])[0][0], *box]
            for name, box in displayed_faces(
                metadata.people, (found.width, found.height), orientation
            )
        ],
    }


def _stored(paths: Sequence[KeywordPath]) -> list[list[str]]:
    return [list(within_limits(path)) for path in paths]


def _local_time(timestamp: float) -> datetime:
    # Some file systems give times that no calendar has.
    return datetime.fromtimestamp(min(max(timestamp, 0), 1 << 33)).replace(microsecond=0)
