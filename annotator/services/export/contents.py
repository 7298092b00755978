"""What an export says about a photo."""

from collections.abc import Iterable
from dataclasses import replace

from annotator.imaging.geometry import turned
from annotator.imaging.rectangles import Box, as_stored
from annotator.imaging.turns import combined
from annotator.metadata.exported import Exported
from annotator.metadata.record import Curation, KeywordPath, Region
from annotator.metadata.values import position
from annotator.models import File
from annotator.models.paths import printable
from annotator.models.photo_fields import CREDITS, IN_XMP
from annotator.models.photos import moment_of
from annotator.queries.catalogue.vocabulary import Word
from annotator.queries.map.towns import address_of
from annotator.queries.photos import Details
from annotator.services.ingest import sidecar_files


def exported_for(details: Details, predictions: bool) -> Exported:
    photo, levels = details.photo, details.vocabulary.levels
    values = {name: getattr(photo, name) for name in IN_XMP}
    own = details.files[0].metadata.get("orientation", 1) if details.files else 1
    orientation = combined(own, photo.turn)
    return Exported(
        orientation=orientation if photo.turn != 1 or "turn" in photo.edited else None,
        faces=[
            Region(word.name, as_stored(box, orientation)) for word, box in _named_faces(details)
        ],
        stored_size=turned((photo.width, photo.height), orientation),
        keywords=sorted(levels(said.word.id) for said in details.keywords),
        predicted=sorted(levels(one.word.id) for one in details.suggestions if predictions),
        cleared=[name for name in IN_XMP if name in photo.edited and _is_empty(values[name])],
        curation=Curation(
            albums=tuple(album.distinct for album in details.albums),
            hidden=photo.hidden,
            rejected=tuple(sorted(levels(said.word.id) for said in details.rejected)),
        ),
        flat=flat_keywords(details, predictions),
        taken=None if photo.taken_is_guess else photo.moment,
        position=position(photo.latitude, photo.longitude),
        address=address_of(photo.place) if photo.is_placed_by_person else None,
        **values,
    )


def for_strangers(details: Details, predictions: bool) -> Exported:
    """Without the owner's own filing, or any name that is not exported. Faces are as displayed."""
    exported = exported_for(details, predictions)

    def paths(words: Iterable[Word]) -> list[KeywordPath]:
        lineages = (details.vocabulary.lineage(word.id) for word in words)
        names = (tuple(word.name for word in lineage if word.exported) for lineage in lineages)
        return sorted(filter(None, names))

    return replace(
        exported,
        keywords=paths(said.word for said in details.keywords),
        predicted=paths(one.word for one in details.suggestions if predictions),
        faces=[Region(word.name, box) for word, box in _named_faces(details) if word.exported],
        curation=Curation(),
        favourite=False,
        picked=False,
        cleared=[name for name in exported.cleared if name not in ("favourite", "picked")],
    )


def _named_faces(details: Details) -> list[tuple[Word, Box]]:
    return [
        (seen.word, seen.face.box)
        for seen in details.faces
        if seen.word and seen.given and seen.face.moment is None
    ]


def _is_empty(value: object) -> bool:
    """No stars are a rating."""
    return value is None or value is False or value == ""


def flat_keywords(details: Details, predictions: bool) -> list[str]:
    """The keywords in the order given, then their synonyms, and so on with each level above."""
    vocabulary, words = details.vocabulary, [said.word for said in details.keywords]
    words += [one.word for one in details.suggestions if predictions]
    names: dict[str, str] = {}
    while words:
        exported = [word for word in words if word.exported]
        synonyms = (one for word in exported for one in vocabulary.synonyms.get(word.id, ()))
        for word in (*exported, *synonyms):
            names.setdefault(word.key, word.name)
        words = [vocabulary.words[word.parent_id] for word in words if word.parent_id]
    return list(names.values())


def has_content(exported: Exported, file: File) -> bool:
    """An empty sidecar is clutter, unless it overrules or adds to what is inside the file."""
    names = (*IN_XMP, "keywords", "predicted", "cleared")
    said = file.metadata
    from_takeout = said.get("filing") is not None or ".json" in file.sidecars.lower()
    return bool(
        # Cameras write credits into every file, which alone is no reason for a sidecar.
        any(getattr(exported, name) for name in names if name not in CREDITS)
        or any((getattr(exported, name) or "") != said.get(name, "") for name in CREDITS)
        or exported.curation != Curation()
        or said["keywords"]
        or exported.orientation
        or exported.address is not None
        or (exported.taken and (from_takeout or said["taken_is_guess"]))
        or (exported.taken and exported.taken != moment_of(said))
        or (exported.position and (from_takeout or said["latitude"] is None))
    )


def xmp_sidecars(files: Iterable[File]) -> list[bytes]:
    """Those that the library found to be readable and this picture's, weakest first."""
    found = []
    for file in (file for file in files if file.sidecars):
        opened = (sidecar_files.open_sidecars if file.folder else sidecar_files.uploaded_with)(file)
        counted = file.metadata.get("sidecars", {})
        found += [
            data
            for name, data in opened.contents
            if printable(name) in counted and name.lower().endswith(".xmp")
        ]
    return found
