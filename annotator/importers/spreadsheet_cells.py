"""Single cells, as people type them and spreadsheets save them."""

import re
from contextlib import suppress

from annotator.imaging.formats import MEDIA_SUFFIXES
from annotator.imaging.turns import MOVES, NAMED
from annotator.metadata import moments, values
from annotator.wording import fold

# Excel saves TRUE and FALSE in its user's language.
YES = """yes y true 1 x ✓ ✔ ja j wahr waar sant sand oui vrai si sí sì verdadero vero sim verdadeiro
    tak prawda pravda tosi да истина"""
NO = """no n false 0 nein falsch nee onwaar nej falskt falsk non faux falso não nie fałsz nepravda
    epätosi нет ложь"""
ANSWERS = {word: words is YES for words in (YES, NO) for word in words.split()}
FLAGS = {
    **dict.fromkeys(("pick", "picked", "flagged"), 1),
    **dict.fromkeys(("none", "unflagged"), 0),
    **dict.fromkeys(("-1", "reject", "rejected"), -1),
}
DEGREES = {0: 1, 90: NAMED["right"], 180: NAMED["half"], 270: NAMED["left"]}
NUMBER = re.compile(r"[-+]?(\d+([.,]\d*)?|[.,]\d+)(e[-+]?\d\d?)?")
# What may stand between a latitude and a longitude, the surest first.
BETWEEN_COORDINATES = (r"(?<=[\d\W][NS])[,;/ ]+", " ?[;/] ?", ", ", " ", ",")


class BadCell(ValueError):
    """The message is the same for all cells with this fault."""


def is_file_name(cell: str) -> bool:
    return cell[cell.rfind(".") :].lower() in MEDIA_SUFFIXES


def number(cell: str) -> float | None:
    text = fold(cell).replace("−", "-")
    return float(text.replace(",", ".")) if NUMBER.fullmatch(text) else None


def yes_or_no(cell: str) -> bool:
    figure = number(cell)
    answer = ANSWERS.get(fold(cell) if figure is None else f"{figure:g}")
    if answer is None:
        raise BadCell("Write yes or no.")
    return answer


def flag(cell: str) -> int:
    """1 for a pick, -1 for a reject and 0 for neither."""
    return FLAGS[fold(cell)] if fold(cell) in FLAGS else yes_or_no(cell)


def rating(cell: str) -> int:
    text = fold(cell)
    if FLAGS.get(text) == -1:
        return -1
    if re.fullmatch("[*★⭐]{0,5}☆*", stars := text.replace(" ", "").replace("\ufe0f", "")):
        return len(stars.rstrip("☆"))
    figure = number(re.sub(r" ?(stars?|sterne?|étoiles?|[*★]|/ ?5)$", "", text))
    if figure is None or figure not in range(-1, 6):
        raise BadCell("A rating is 0 to 5 stars, or -1 for a reject.")
    return int(figure)


def turn(cell: str) -> int:
    figure = number(cell.removesuffix("°"))
    if fold(cell) in NAMED:
        return NAMED[fold(cell)]
    if figure in MOVES and not cell.endswith("°"):
        return int(figure)
    if figure is None or figure % 360 not in DEGREES:
        raise BadCell("A turn is 90, 180 or 270 degrees clockwise, left, right, or EXIF's 1 to 8.")
    return DEGREES[int(figure % 360)]


def offset(cell: str) -> int:
    """Excel makes the number 2 of "+2"."""
    text = re.sub("^(utc|gmt)| ", "", fold(cell).replace("−", "-")) or "z"
    hours = number(text)
    if hours is not None and abs(hours) <= 14 and not hours * 4 % 1:
        return round(hours * 60)
    signed = text.upper() if text[0] in "+-z" else f"+{text}"
    found = moments.offset(re.sub(r"(:\d\d):00$", r"\1", signed))
    if found is None:
        raise BadCell("Write the offset from UTC, such as UTC+02:00.")
    return found


def coordinate(cell: str, hemispheres: str, hemisphere: str = "") -> float:
    """`hemispheres` is "NS" or "EW", and `hemisphere` what another column says."""
    text = re.sub(r"DEG|[°º'′’\"″”]", " ", cell.upper().replace("−", "-"))
    text = fold(text).upper()
    found = re.fullmatch(rf"([{hemispheres}]?) ?([-+\d., E]+?) *([{hemispheres}]?)", text)
    parts = [number(part) for part in found[2].split()] if found and len(text) < 100 else []
    figures = [part for part in parts if part is not None]
    if found and 0 < len(figures) == len(parts) <= 3 and all(0 <= it < 60 for it in figures[1:]):
        degrees = sum(abs(figure) / 60**place for place, figure in enumerate(figures))
        side = found[1] or found[3] or hemisphere.upper()[:1]
        return -degrees if found[2].startswith("-") or side in ("S", "W") else degrees
    raise BadCell("Write degrees, such as 51.05, -3.72 or 51° 3' N.")


def checked_position(latitude: float | None, longitude: float | None) -> tuple[float, float]:
    if latitude is None or longitude is None:
        raise BadCell("A position needs both a latitude and a longitude.")
    if not (found := values.position(latitude, longitude)):
        raise BadCell("Latitudes run from -90 to 90 and longitudes from -180 to 180; 0, 0 is none.")
    return found


def position(cell: str) -> tuple[float, float]:
    for between in BETWEEN_COORDINATES:
        if len(parts := re.split(between, cell.strip("()").upper())) == 2:
            # "51,05" is one number.
            if between == "," and "." not in cell:
                break
            with suppress(BadCell):
                return checked_position(coordinate(parts[0], "NS"), coordinate(parts[1], "EW"))
    raise BadCell("Write the latitude and then the longitude in degrees, as in 51.05, 3.72.")
