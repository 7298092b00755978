"""Albums, hiding and rejected keywords, for which only Tagkin's own namespace has fields."""

from annotator.metadata import keywords
from annotator.metadata.record import Curation
from annotator.metadata.xmp import VERSION, Packet
from annotator.wording import tidy

ALBUMS, HIDDEN, REJECTED = "tagkin:Albums", "tagkin:Hidden", "tagkin:Rejected"
FAVOURITE = "tagkin:Favourite"
# Of each list, so that one file cannot fill a library with albums.
MOST = 1000


def read(packet: Packet) -> Curation | None:
    if not packet.has(VERSION):
        return None
    return Curation(
        albums=tuple(filter(None, map(tidy, packet.items(ALBUMS)[:MOST]))),
        hidden=bool(yes_or_no(packet, HIDDEN)),
        rejected=tuple(keywords.distinct(map(keywords.split, packet.items(REJECTED)[:MOST]))),
    )


def yes_or_no(packet: Packet, name: str) -> bool | None:
    return {"true": True, "false": False}.get(packet.text(name).lower())


def write(packet: Packet, curation: Curation) -> None:
    rejected = ["|".join(path) for path in curation.rejected]
    for name, items in ((ALBUMS, curation.albums), (REJECTED, rejected)):
        if items:
            packet.set_items(name, items)
        else:
            packet.remove(name)
    if curation.hidden:
        packet.set_text(HIDDEN, "True")
    else:
        packet.remove(HIDDEN)
