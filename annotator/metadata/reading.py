"""What a picture and each of its sidecars say."""

from collections.abc import Sequence

from annotator.imaging.errors import Unreadable
from annotator.imaging.formats import sniff
from annotator.metadata import copying, stamps, takeout
from annotator.metadata.embedded import Embedded, open_embedded
from annotator.metadata.fields import read_fields
from annotator.metadata.record import Fields, Layer, Layers
from annotator.metadata.xmp import Packet


def read_layers(data: bytes, sidecars: Sequence[tuple[str, bytes]], name: str = "") -> Layers:
    """`sidecars` are names and contents, weakest first. `name` is the picture's file name."""
    return with_sidecars(read_fields(open_embedded(data)), sniff(data) or "", sidecars, name)


def with_sidecars(
    inside: Fields, format: str, sidecars: Sequence[tuple[str, bytes]], name: str
) -> Layers:
    records, layers = [], []
    for sidecar, content in sidecars:
        try:
            if not sidecar.lower().endswith(".json"):
                layers.append(_xmp_layer(sidecar, Packet(content)))
            elif record := takeout.parse(content):
                records.append((sidecar, record))
        except Unreadable as error:
            layers.append(Layer(sidecar, problem=str(error)))
    if chosen := takeout.choose(records, name):
        sidecar = next(sidecar for sidecar, record in records if record is chosen)
        layers.insert(
            0, Layer(sidecar, takeout.read_fields(chosen, inside.moment, inside.position))
        )
    return Layers(Layer(fields=inside), tuple(layers), format, name)


def sidecar_fields(packet: Packet) -> Fields:
    return read_fields(Embedded(copying.without_copies(packet)))


def _xmp_layer(name: str, packet: Packet) -> Layer:
    return Layer(
        name,
        sidecar_fields(packet),
        stamp=stamps.read(packet),
        saved_by_darktable=packet.has("darktable:xmp_version"),
    )
