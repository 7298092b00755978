"""What a file still says after someone has corrected it, which a copy must not repeat."""

from collections.abc import Sequence
from dataclasses import replace

from annotator.metadata import addresses, keywords, older_fields
from annotator.metadata.exported import Exported
from annotator.metadata.field_writing import PROPERTIES
from annotator.metadata.reading import sidecar_fields
from annotator.metadata.record import Fields
from annotator.metadata.xmp import Packet


def with_corrections(exported: Exported, sidecars: Sequence[bytes]) -> Exported:
    """A text that was emptied or a place that was set in another library counts as if done here."""
    cleared, address = list(exported.cleared), None
    for packet in map(Packet, sidecars):
        said = sidecar_fields(packet)
        cleared += (
            name for name in PROPERTIES if getattr(said, name) == "" and not getattr(exported, name)
        )
        if said.placement and addresses.is_same(said.placement.position, exported.position):
            address = addresses.listed(packet)
    return replace(exported, cleared=cleared, address=exported.address or address)


def is_outdated(inside: Fields, exported: Exported) -> bool:
    """Whether the file has a place, text or keyword that the copy is not to have."""
    if inside.position and not addresses.is_same(inside.position, exported.position):
        return True
    if inside.typed_place and exported.address and inside.typed_place != str(exported.address):
        return True
    texts = ((getattr(inside, name), getattr(exported, name)) for name in older_fields.TEXTS)
    if any(own and own != wanted for own, wanted in texts):
        return True
    names = [*(inside.keywords or ()), *((person.name,) for person in inside.people or ())]
    return not keywords.levels(names) <= keywords.levels([tuple(exported.flat or ())])
