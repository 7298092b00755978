"""Single fields, as cameras and programs really write them. A malformed one is None."""

import re

from annotator.wording import fold, storable, tidy

NUMBER = r"\d+(?:\.\d+)?(?:/\d+)?"
COORDINATE = re.compile(rf"([-+]?)((?:{NUMBER}[ ,]*){{1,3}})([NSEW]?)")
BOILERPLATE = re.compile(
    r"((olympus|konica|minolta|kodak|sanyo|samsung|fujifilm|pentax|ge|aiptek|medion) )*"
    r"digital (still )?camera|(sony|minolta) dsc|samsung( csc)?"
    r"|default|exif_jpeg_\w+|dcim[\\/].*|<.* / samsung .*>|<(digimax|samsung|kenox) .*>"
    r"|created with (the )?gimp|oplus_\d+|(raw|hdr|dav|cof|sdr|mde|ptr|rbt|rhdr|nor|btf|edf|bty)"
    r"(pl)?"
)


def text(raw: bytes) -> str:
    """IPTC and EXIF often declare no encoding, or the wrong one; Latin-1 is rarely valid UTF-8."""
    try:
        return raw.decode()
    except UnicodeDecodeError as error:
        if error.reason == "unexpected end of data" and not raw[: error.start].isascii():
            return raw[: error.start].decode()  # clipped to the field's length in mid-character
        return raw.decode("cp1252", "replace")


def prose(value: str) -> str:
    return storable(value).replace("\r\n", "\n").replace("\r", "\n").strip()


def description(value: str, make: str, model: str) -> str:
    """A title or caption, unless the camera wrote it."""
    folded = fold(value)
    own_names = map(fold, (make, model, f"{make} {model}", f"{make} digital camera"))
    return "" if folded in own_names or BOILERPLATE.fullmatch(folded) else prose(value)


def camera(make: str, model: str) -> str:
    """One name, "NIKON D70", from "NIKON CORPORATION" and "NIKON D70"."""
    make = re.sub(r"(?i)[ ,]+(corp|co\b|company|imaging|optical|inc\b|ltd).*", "", tidy(make))
    repeated = set(fold(make).split()) & set(fold(model).split()[:1])
    return tidy(model if repeated else f"{make} {model}")


def coordinate(value: str, hemisphere: str = "") -> float | None:
    """Degrees from EXIF's "52/1 31/1 30/1", XMP's "52,31.5N" or a decimal."""
    found = COORDINATE.fullmatch(value.strip().upper()) if len(value) < 100 else None
    if not found:
        return None
    degrees = 0.0
    for place, part in enumerate(re.findall(NUMBER, found[2])):
        top, _, bottom = part.partition("/")
        if float(bottom or 1):
            degrees += float(top) / float(bottom or 1) / 60**place
        elif float(top) or place == 0:  # 0/0 stands for no minutes or seconds
            return None
    negative = found[1] == "-" or (found[3] or hemisphere.strip().upper()[:1]) in ("S", "W")
    return -degrees if negative else degrees


def position(latitude: float | None, longitude: float | None) -> tuple[float, float] | None:
    """A receiver without a fix writes 0, 0."""
    if latitude is None or longitude is None or latitude == longitude == 0:
        return None
    return (latitude, longitude) if abs(latitude) <= 90 and abs(longitude) <= 180 else None


def rating(value: str) -> int | None:
    return int(float(value)) if re.fullmatch(r"(-1|[0-4])(\.\d+)?|5(\.0+)?", value) else None


def rating_from_percent(value: str) -> int | None:
    """Windows writes 1, 25, 50, 75 and 99 for one to five stars."""
    if not re.fullmatch(r"[1-9][0-9]?|100", value):
        return None
    return round(int(value) / 25) + 1
