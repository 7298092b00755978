"""A picture's metadata, with each sidecar laid over it field by field."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from annotator.imaging.geometry import Size, turned
from annotator.imaging.turns import combined, inverse
from annotator.metadata import keywords, stamps
from annotator.metadata.moments import DatedBy, Moment, Precision, is_long_before
from annotator.metadata.name_dates import date_in_name
from annotator.metadata.record import Fields, KeywordPath, Layer, Layers, Metadata, Placement

# Other formats have a turn of their own, which is unknown here unless EXIF repeats it.
TURNED_BY_EXIF = ("jpeg", "png", "webp", "gif", "bmp", "tiff")


def merge(
    layers: Layers,
    known: Sequence[KeywordPath] = (),
    picture_is_newest: bool = False,
    upright: Size = (1, 1),
) -> Metadata:
    """`known` are the keywords that the file had when it was last read, and `upright` its size."""
    inside = layers.picture.fields
    known = known or inside.keywords or ()
    read = [_made_whole(layer, known) for layer in layers.sidecars if not layer.problem]
    fields = inside
    for layer in read:
        fields = _overlay(fields, layer.fields)
    # A sidecar that Tagkin wrote overrules only what there was to overrule at the time.
    if read and (stamp := read[-1].stamp):
        for later, before in _as_exported(layers, read):
            fields = _with_changes(fields, later, before, stamp.written)
        if picture_is_newest and not stamp.fingerprint:
            fields = _with_keywords(fields, inside.keywords or ())
    return _metadata(fields, layers, upright)


def _made_whole(layer: Layer, known: Sequence[KeywordPath]) -> Layer:
    if not (layer.saved_by_darktable and layer.fields.keywords):
        return layer
    if layer.stamp and layer.stamp.written:
        known = layer.stamp.uncut
    whole = keywords.made_whole(layer.fields.keywords, known)
    return replace(layer, fields=replace(layer.fields, keywords=whole))


def _as_exported(layers: Layers, read: list[Layer]) -> Iterator[tuple[Fields, frozenset[str]]]:
    """The weaker sources, each with the facts that it had at the export."""
    # A RAW and its JPEG share a sidecar, which can note only one of them.
    own = [layer.stamp for layer in read if layer.stamp and layer.stamp.format == layers.format]
    if own:
        yield layers.picture.fields, own[-1].seen
    for layer in read[:-1]:
        if layer.stamp and layer.stamp.fingerprint:
            yield layer.fields, layer.stamp.written


def _with_changes(
    fields: Fields, source: Fields, before: frozenset[str], written: frozenset[str]
) -> Fields:
    """Take over what has changed in a weaker source, unless the sidecar was changed there too."""
    gone = before - stamps.facts(source)
    values = stamps.single_values(source)
    for name, shown in stamps.single_values(fields).items():
        if shown is None or (fact := stamps.fact(name, shown)) not in written:
            continue
        # Programs write 0 stars unasked.
        is_new = values[name] and stamps.fact(name, values[name]) not in before
        if is_new or fact in gone:
            fields = replace(fields, **{name: values[name]})
    kept = [path for path in fields.keywords or () if stamps.keyword_fact(path) not in gone]
    added = (path for path in source.keywords or () if stamps.keyword_fact(path) not in before)
    return _with_keywords(replace(fields, keywords=kept), added)


def _with_keywords(fields: Fields, added: Iterable[KeywordPath]) -> Fields:
    paths = fields.keywords or []
    covered = keywords.levels(paths)
    new = [path for path in added if len(path) > 1 or keywords.levels([path]) - covered]
    return replace(fields, keywords=keywords.distinct(paths + new))


def _overlay(weak: Fields, strong: Fields) -> Fields:
    fields = replace(weak, **{name: it for name, it in vars(strong).items() if it is not None})
    if (strong.position or strong.typed_place) and not strong.placement:
        fields = replace(fields, placement=None)
    # A list of names without places takes nothing from the regions in the picture.
    if weak.people and strong.people and not any(person.box for person in strong.people):
        fields = replace(fields, people=(*(one for one in weak.people if one.box), *strong.people))
    old, new = weak.moment, strong.taken
    if new is None:
        return fields
    # The same moment, told less exactly, is no disagreement.
    if old is None or new.precision > Precision.DAY or not new.holds(old):
        return fields
    offset = old.offset if new.offset is None else new.offset
    return replace(fields, taken=replace(old, offset=offset))


def _date(fields: Fields, name: str) -> tuple[Moment | None, DatedBy]:
    taken, digitised = fields.taken, fields.digitised
    if taken:
        is_refined = digitised and taken.precision == Precision.DAY and taken.holds(digitised)
        return digitised if is_refined else taken, DatedBy.METADATA
    named = date_in_name(name, fields.position)
    if digitised and not (named and is_long_before(named, digitised)):
        return digitised, DatedBy.METADATA
    others = (
        (named, DatedBy.NAME),
        (fields.by_satellite, DatedBy.GPS),
        (fields.edited, DatedBy.SAVED),
    )
    return next((one for one in others if one[0]), (None, DatedBy.FILE))


def _turn(fields: Fields, layers: Layers, upright: Size) -> int:
    """A sidecar's orientation takes the place of the picture's."""
    own = layers.picture.fields.orientation
    if fields.orientation in (None, own):
        return 1
    if own is None and layers.format not in TURNED_BY_EXIF:
        # Tagkin's own export counts from the upright picture then, and gives that one's size.
        is_exported = fields.stored_size == upright and any(one.stamp for one in layers.sidecars)
        return (fields.orientation or 1) if is_exported else 1
    # If the sidecar's pixels lay the other way, a program has since turned these for good.
    (width, height), said = turned(upright, own or 1), fields.stored_size
    if said and (said[0] - said[1]) * (width - height) < 0:
        return 1
    return combined(inverse(own or 1), fields.orientation or 1)


def _metadata(fields: Fields, layers: Layers, upright: Size) -> Metadata:
    fields = _with_keywords(fields, ((person.name,) for person in fields.people or ()))
    # A position names its town more fully and evenly than people type it.
    typed = "" if fields.position else fields.typed_place or ""
    where = fields.placement or Placement(fields.position, typed)
    latitude, longitude = where.position or (None, None)
    return Metadata(
        *_date(fields, layers.name),
        turn=_turn(fields, layers, upright),
        latitude=latitude,
        longitude=longitude,
        place=where.name,
        camera=fields.camera or "",
        lens=fields.lens or "",
        aperture=fields.aperture,
        shutter=fields.shutter,
        iso=fields.iso,
        focal_length=fields.focal_length,
        title=fields.title or "",
        caption=fields.caption or "",
        label=fields.label or "",
        rating=fields.rating,
        favourite=bool(fields.favourite),
        picked=bool(fields.picked) and fields.rating != -1,
        creator=fields.creator or "",
        copyright=fields.copyright or "",
        identifier=fields.identifier or "",
        keywords=tuple(keywords.without(fields.keywords or (), fields.predicted or ())),
        people=fields.people or (),
        curation=fields.curation,
        unread_sidecars=tuple(layer.name for layer in layers.sidecars if layer.problem),
    )
