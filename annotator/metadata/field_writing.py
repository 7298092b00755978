"""Writes single values, and brings other programs' own copies of them in line."""

from dataclasses import astuple

from annotator.metadata import addresses
from annotator.metadata.credits import BETWEEN_CREATORS
from annotator.metadata.dating import CIRCA
from annotator.metadata.fields import DARKTABLE_LABELS, DIGIKAM_LABELS, FLAGS, SIZES
from annotator.metadata.moments import Moment, Precision, zone_text
from annotator.metadata.record import Address
from annotator.metadata.values import prose
from annotator.metadata.xmp import Packet
from annotator.wording import fold, tidy

# For each field its property, and those in which other programs repeat it.
PROPERTIES = {
    "title": ("dc:title", "acdsee:caption"),
    "caption": ("dc:description", "acdsee:notes", "tiff:ImageDescription", "exif:UserComment"),
    "label": ("xmp:Label", "digiKam:ColorLabel", "darktable:colorlabels"),
    "rating": ("xmp:Rating", "acdsee:rating", "MicrosoftPhoto:Rating"),
    "creator": ("dc:creator", "tiff:Artist"),
    "copyright": ("dc:rights", "tiff:Copyright"),
    "identifier": ("dc:identifier",),
}
IN_LANGUAGES = (
    *("dc:title", "dc:description", "tiff:ImageDescription", "exif:UserComment"),
    *("dc:rights", "tiff:Copyright"),
)
WINDOWS_RATINGS = {"1": "1", "2": "25", "3": "50", "4": "75", "5": "99"}


def write_text(packet: Packet, field: str, text: str) -> None:
    """One of `PROPERTIES`."""
    name, *repeats = PROPERTIES[field]
    old = _text(packet, name)
    _set(packet, name, text)
    for repeat in filter(packet.has, repeats):
        if repeat == "darktable:colorlabels":
            _set_darktable_label(packet, repeat, text)
        elif repeat == "digiKam:ColorLabel":
            _set(packet, repeat, _code(DIGIKAM_LABELS, text) or "0")
        elif repeat == "MicrosoftPhoto:Rating":
            _set(packet, repeat, WINDOWS_RATINGS.get(text, "0"))
        # Notes and comments may be text of their own.
        elif field in ("rating", "creator", "copyright") or prose(packet.text(repeat)) == old:
            _set(packet, repeat, text)


def _text(packet: Packet, name: str) -> str:
    is_list = name == "dc:creator"
    return prose(BETWEEN_CREATORS.join(packet.items(name)) if is_list else packet.text(name))


def _set(packet: Packet, name: str, text: str) -> None:
    if packet.has(name) and _text(packet, name) == text:
        return
    if name == "dc:creator":
        packet.set_items(name, text.split(BETWEEN_CREATORS) if text else [], "Seq")
    else:
        (packet.set_default_language if name in IN_LANGUAGES else packet.set_text)(name, text)


def write_flag(packet: Packet, flag: int, is_needed: bool) -> None:
    """1 is a pick and -1 a reject. Other programs' flags that are there are brought in line."""
    for name, codes in FLAGS.items():
        is_wanted = is_needed and name.startswith("xmpDM:")
        if (is_wanted or packet.has(name)) and codes.get(packet.text(name).lower()) != flag:
            # Of two codes for one flag, the last is the plain one.
            if code := {meaning: code for code, meaning in codes.items()}.get(flag):
                packet.set_text(name, code.capitalize())
            else:
                packet.remove(name)


def _code(labels: dict[int, str], label: str) -> str:
    return next((str(code) for code, name in labels.items() if fold(name) == fold(label)), "")


def _set_darktable_label(packet: Packet, name: str, label: str) -> None:
    """darktable allows several, which stay while the label is among them."""
    code = _code(DARKTABLE_LABELS, label)
    if not code:
        packet.remove(name)
    elif code not in packet.items(name):
        packet.set_items(name, [code], "Seq")


def write_moment(packet: Packet, moment: Moment) -> None:
    text = moment.isoformat() + (f".{moment.millisecond:03}" if moment.millisecond else "")
    if moment.offset is not None:
        text += zone_text(moment.offset)
    for name in ("exif:DateTimeOriginal", "photoshop:DateCreated"):
        packet.set_text(name, text)
    if moment.precision >= Precision.ABOUT:
        packet.set_text(CIRCA, str(moment))
    else:
        packet.remove(CIRCA)


def write_orientation(packet: Packet, orientation: int, stored_size: tuple[int, int]) -> None:
    for name, value in zip(
        ("tiff:Orientation", *SIZES[0]), (orientation, *stored_size), strict=True
    ):
        packet.set_text(name, str(value))


def write_position(packet: Packet, position: tuple[float, float]) -> None:
    for axis, degrees, sides in zip(("Latitude", "Longitude"), position, ("NS", "EW"), strict=True):
        whole, minutes = divmod(round(abs(degrees) * 60, 8), 60)
        packet.set_text(f"exif:GPS{axis}", f"{whole:.0f},{minutes:.8f}{sides[degrees < 0]}")


def write_place(packet: Packet, position: tuple[float, float] | None, address: Address) -> None:
    if tidy(packet.text(addresses.PROPERTIES[-1])) != address.country:
        packet.remove("Iptc4xmpCore:CountryCode")
    for name, text in zip(addresses.PROPERTIES, astuple(address), strict=True):
        if text:
            packet.set_text(name, text)
        else:
            packet.remove(name)
    # Where the photo was made, in IPTC's newer form. What it shows may still be right.
    packet.remove(addresses.STRUCTURES[0])
    if position:
        write_position(packet, position)
    else:
        packet.remove("exif:GPSLatitude")
        packet.remove("exif:GPSLongitude")
    packet.set_text(addresses.PLACEMENT, "|".join(map(str, (*(position or ("", "")), address))))
