"""What an export says about a photo."""

from annotator.imaging.geometry import turned
from annotator.imaging.rectangles import as_stored
from annotator.imaging.turns import combined
from annotator.metadata.exported import Exported
from annotator.metadata.record import Region
from annotator.metadata.values import position
from annotator.models import File
from annotator.models.photo_fields import IN_XMP
from annotator.models.photos import moment_of
from annotator.queries.map.towns import address_of
from annotator.queries.photos import Details


def exported_for(details: Details, predictions: bool) -> Exported:
    photo, levels = details.photo, details.vocabulary.levels
    values = {name: getattr(photo, name) for name in IN_XMP}
    own = details.files[0].metadata.get("orientation", 1) if details.files else 1
    orientation = combined(own, photo.turn)
    return Exported(
        orientation=orientation if photo.turn != 1 or "turn" in photo.edited else None,
        faces=[
            Region(seen.word.name, as_stored(seen.face.box, orientation))
            for seen in details.faces
            if seen.word and seen.given and seen.face.moment is None
        ],
        stored_size=turned((photo.width, photo.height), orientation),
        keywords=sorted(levels(said.word.id) for said in details.keywords),
        predicted=sorted(levels(one.word.id) for one in details.suggestions if predictions),
        cleared=[name for name in IN_XMP if name in photo.edited and values[name] in ("", None)],
        taken=None if photo.taken_is_guess else photo.moment,
        position=position(photo.latitude, photo.longitude),
        address=address_of(photo.place) if photo.is_placed_by_person else None,
        **values,
    )


def has_content(exported: Exported, file: File) -> bool:
    """An empty sidecar is clutter, unless it overrules or adds to what is inside the file."""
    names = (*IN_XMP, "keywords", "predicted", "cleared")
    said, from_takeout = file.metadata, ".json" in file.sidecars.lower()
    return bool(
        any(getattr(exported, name) for name in names)
        or said["keywords"]
        or exported.orientation
        or exported.address is not None
        or (exported.taken and (from_takeout or said["taken_is_guess"]))
        or (exported.taken and exported.taken != moment_of(said))
        or (exported.position and (from_takeout or said["latitude"] is None))
    )
