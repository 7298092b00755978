"""Captions in the fields for comments, where cameras and encoders write more often than people."""

import re
import unicodedata
from collections.abc import Iterable

from annotator.metadata import values
from annotator.metadata.embedded import Embedded
from annotator.wording import fold

# Nobody types more, and patterns stay quick.
MAX_LENGTH = 5000
# These lists are model-labelled. Placeholders are whole comments, folded.
PLACEHOLDERS = re.compile(
    r"screenshot|user ?comments?|(binary |no )?comments?|none|null|n/a|unknown|untitled|ascii"
    r"|unicode|photo ?booth|(auto|normal|portrait|landscape)( mode)?|mono|jpeg|exif|picasa|google"
    r"|hello( world)?|bad handler|unpacked|instagram|snapchat|pixlr|snapseed|photoscape|facetune"
)
PROGRAMS = (
    "gimp|photoshop|adobe|hugin|imagemagick|graphicsmagick|inkscape|irfanview|xnview|krita|ffmpeg"
    "|handbrake|matplotlib|blender|canva|vsco|picsart|clipchamp|capcut|imovie|camscanner|vuescan"
)
SIGNATURES = re.compile(
    r"gd-jpeg|ijg jpeg|libjpeg|jpeg (encoder|library|codec)|\blav[cf]\d|apple ?mark|jpegmini"
    r"|lead technologies|acd systems|u-?lead systems|accusoft|handmade software|jpeg-recompress"
    r"|^file written by|^creator: |^software: |^file source: |^\w+ digital (still )?camera"
    r"|^processed with \w+( with \w+ preset)?$|^optimi[sz]ed by|^compressed by|intel\(r\)|ezgif"
    r"|^(created|made|generated|converted|edited|encoded|produced|saved|resized|cropped|exported"
    rf"|written|processed|scanned) (with|by|using|in) .*(\bv?\d+\.\d|\b({PROGRAMS})\b)"
    rf"|\b({PROGRAMS})\W+v?\d+\.\d|^this video is about |^projection: \w+ \(\d\)|^https?://\S+$"
)
# JSON, XML, a dump in hexadecimal, and one run of letters and digits, which is a serial or a hash.
DATA = re.compile(r"""\{\s*["'\w].*|\[\s*["{\[\d].*\]|<[?\w].*>|([0-9a-f]{2}[ ,]){6}.*""", re.S)
CODE = re.compile(r"(?=.*\d)(?![a-z]+[_-]?\d{4}$)(?![\d-]{10}$)[!-~]{8,}")
# "filter: 0; module: photo" and "DE=None,Type=Normal", but not "Left: Anna, right: Ben".
SETTING = re.compile(r"\w ?= ?[-\w\"]|[a-z_] ?: ?(-?\d[\d.x]*|null|true|false)\s*([;,\n]|$)")


def in_comments(source: Embedded, make: str, model: str) -> str | None:
    xmp = source.xmp.text
    texts = (
        *map(xmp, ("acdsee:notes", "tiff:ImageDescription", "exif:UserComment", "xmp:Description")),
        source.user_comment(),
        source.exif("Image.XPSubject"),
        *map(xmp, ("xmpDM:logComment", "xmpDM:comment", "Iptc4xmpCore:AltTextAccessibility")),
        source.png_text("Description"),
        source.png_text("Comment"),
        source.jpeg_comment(),
    )
    return first_typed(texts, make, model)


def first_typed(texts: Iterable[str], make: str, model: str) -> str | None:
    """The first that a person seems to have written."""
    typed = (values.description(text, make, model) for text in texts if _is_typed(text))
    return next(filter(None, typed), None)


def _is_typed(text: str) -> bool:
    text = text.strip("\0 \t\r\n")
    if not 0 < len(text) <= MAX_LENGTH or _is_binary(text):
        return False
    folded = fold(text)
    is_machine = (
        PLACEHOLDERS.fullmatch(folded)
        or SIGNATURES.search(folded)
        or DATA.fullmatch(folded)
        or CODE.fullmatch(folded)
        or len(SETTING.findall(text.lower())) > 1
    )
    return not is_machine and any(map(str.isalpha, text))


def _is_binary(text: str) -> bool:
    """Bytes that were decoded all the same give controls, or runs of accented letters and signs."""
    kinds = {unicodedata.category(one) for one in set(text) - set("\t\r\n")}
    upper_half = sum("\x80" <= one <= "\xff" for one in text)
    return bool(kinds & {"Cc", "Co", "Cs"}) or "\ufffd" in text or upper_half > len(text) * 0.6
