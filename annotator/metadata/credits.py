"""Who made a photo, whose it is, and the number that its owner files it under."""

import re
from collections.abc import Iterable

from annotator.metadata import values
from annotator.metadata.embedded import Embedded
from annotator.metadata.xmp import VERSION
from annotator.wording import fold, tidy

# Between the names of several creators, as the Metadata Working Group has it for EXIF.
BETWEEN_CREATORS = "; "
# What cameras and programs write when nobody has entered a name.
UNFILLED = re.compile(
    r"[\W\d_]*((copyright|\(c\)|photographer|artist|author|camera owner)[\W\d_]*)*"
    r"|unknown|none|n/a|user|owner|picasa[ \d.]*"
)
# Canon's software puts these before what was entered.
PROMPT = re.compile(r"^(Photographer|Copyright): *")
# Programs give each file such a number of their own.
GENERATED = re.compile(r"(xmp\.[dio]id:|adobe:docid:|(urn:)?uuid:).*|\{?[0-9a-f-]{32,36}\}?")


def creator(source: Embedded, camera: tuple[str, str]) -> str | None:
    xmp = source.xmp
    lists = (xmp.items("dc:creator"), source.iptc.get("Byline", []))
    texts = (source.exif("Image.Artist"), source.exif("Image.XPAuthor"), xmp.text("tiff:Artist"))
    joined = (BETWEEN_CREATORS.join(filter(None, names)) for names in lists)
    return _entered(source, "dc:creator", [*joined, *texts], camera)


def copyright_notice(source: Embedded, camera: tuple[str, str]) -> str | None:
    texts = [
        source.xmp.text("dc:rights"),
        source.first_iptc("Copyright"),
        source.exif("Image.Copyright"),
        source.xmp.text("tiff:Copyright"),
    ]
    return _entered(source, "dc:rights", texts, camera)


def identifier(source: Embedded) -> str | None:
    xmp = source.xmp
    if xmp.has(VERSION) and xmp.has("dc:identifier") and not xmp.text("dc:identifier"):
        return ""
    texts = map(values.prose, (*xmp.items("dc:identifier"), *xmp.items("xmp:Identifier")))
    return next((text for text in texts if text and not GENERATED.fullmatch(text.lower())), None)


def unless_unfilled(texts: Iterable[str], camera: tuple[str, str]) -> str | None:
    """The first that a person entered. `camera` is its make and model."""
    entered = (values.description(PROMPT.sub("", text), *camera) for text in texts)
    return next((text for text in entered if not UNFILLED.fullmatch(fold(text))), None)


def _entered(source: Embedded, name: str, texts: list[str], camera: tuple[str, str]) -> str | None:
    """`texts` are that of the property `name`, and then its older twins."""
    own, *older = texts
    # What Tagkin wrote was typed, even if it is empty. A twin shows that it was only copied.
    if source.xmp.has(VERSION) and source.xmp.has(name):
        is_copied = own and tidy(own) in map(tidy, older) and not source.xmp.has_own_twins
        if not is_copied:
            return values.prose(own)
    return unless_unfilled(texts, camera)
