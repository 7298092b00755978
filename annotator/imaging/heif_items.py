"""Finds the HEVC tiles that cameras cut a HEIC's picture into (ISO/IEC 23008-12)."""

import struct
from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from io import BytesIO

from annotator.imaging.boxes import boxes
from annotator.imaging.geometry import Size
from annotator.imaging.turns import combined

# The container's turns, by box and content, as EXIF orientations.
ORIENTATIONS = {
    **{(b"irot", bytes([quarters])): turn for quarters, turn in enumerate((1, 8, 3, 6))},
    **{(b"imir", bytes([axis])): turn for axis, turn in enumerate((4, 2))},
}
# These crop or scale the picture.
RESHAPING = {b"clap", b"iscl"}
Property = tuple[bytes, bytes]


@dataclass(frozen=True)
class Grid:
    size: Size  # before turning; the last row and column of tiles may reach past it
    orientation: int
    columns: int
    tile_size: Size
    # The number of its colours' matrix and whether they use the full range, if the container says.
    colours: tuple[int, bool] | None
    # The decoder's settings, and each tile's coded pixels, row by row.
    configuration: bytes
    tiles: list[bytes]


class _Fields(BytesIO):
    def number(self, size: int) -> int:
        if len(field := self.read(size)) < size:
            raise ValueError("A box of the HEIC file ends early.")
        return int.from_bytes(field)


def grid_in(data: bytes) -> Grid | None:
    """None unless the main picture is a plain grid of several HEVC tiles that are coded alike."""
    try:
        return _grid(data, _children(_children(data, b"meta")[b"meta"][4:]))
    except (LookupError, ValueError, struct.error):
        return None


def _grid(data: bytes, meta: dict[bytes, bytes]) -> Grid | None:
    main = int.from_bytes(meta[b"pitm"][4:])
    tiles, properties = _derived_from(meta[b"iref"], main), _properties(meta[b"iprp"])
    if len(tiles) < 2 or _types(meta[b"iinf"])[main] != b"grid":
        return None
    [of_tiles] = {tuple(properties[tile]) for tile in tiles}
    own, shared = properties[main], dict(of_tiles)
    if RESHAPING & {*dict(own), *shared} or ORIENTATIONS.keys() & {*of_tiles}:
        return None
    contents = _contents(meta, data, {main, *tiles})
    layout = ">xxBBII" if contents[main][1] & 1 else ">xxBBHH"
    last_row, last_column, width, height = struct.unpack(layout, contents[main])
    if len(tiles) != (last_row + 1) * (last_column + 1):
        return None
    codes = (it for kind, it in (*own, *of_tiles) if kind == b"colr" and it.startswith(b"nclx"))
    return Grid(
        size=(width, height),
        orientation=reduce(combined, (ORIENTATIONS.get(one, 1) for one in own), 1),
        columns=last_column + 1,
        tile_size=struct.unpack(">4xII", shared[b"ispe"]),
        colours=next(((int.from_bytes(it[8:10]), it[10] > 127) for it in codes), None),
        configuration=shared[b"hvcC"],
        tiles=[contents[tile] for tile in tiles],
    )


def _listed(data: bytes) -> Iterator[Property]:
    return ((kind, data[start:end]) for kind, start, end in boxes(data))


def _children(data: bytes, only: bytes = b"") -> dict[bytes, bytes]:
    return {kind: data[start:end] for kind, start, end in boxes(data) if kind.startswith(only)}


def _types(iinf: bytes) -> dict[int, bytes]:
    types = {}
    for _, entry in _listed(iinf[8 if iinf[0] else 6 :]):
        fields = _Fields(entry[4:])
        item, _protection = fields.number(4 if entry[0] > 2 else 2), fields.number(2)
        types[item] = fields.read(4)
    return types


def _derived_from(iref: bytes, item: int) -> list[int]:
    id_size = 4 if iref[0] else 2
    for kind, content in _listed(iref[4:]):
        fields = _Fields(content)
        if kind == b"dimg" and fields.number(id_size) == item:
            return [fields.number(id_size) for _ in range(fields.number(2))]
    return []


def _properties(iprp: bytes) -> dict[int, list[Property]]:
    """By item, in the order in which they apply."""
    listed = [(b"", b""), *_listed(_children(iprp)[b"ipco"])]
    found = {}
    for ipma in (content for kind, content in _listed(iprp) if kind == b"ipma"):
        fields = _Fields(ipma[4:])
        # The top bit says whether it is essential.
        index_size, mask = (2, 0x7FFF) if ipma[3] & 1 else (1, 0x7F)
        for _ in range(fields.number(4)):
            item, count = fields.number(4 if ipma[0] else 2), fields.number(1)
            found[item] = [listed[fields.number(index_size) & mask] for _ in range(count)]
    return found


def _contents(meta: dict[bytes, bytes], data: bytes, wanted: set[int]) -> dict[int, bytes]:
    version, fields = meta[b"iloc"][0], _Fields(meta[b"iloc"][4:])
    offset_size, length_size = divmod(fields.number(1), 16)
    base_size, index_size = divmod(fields.number(1), 16)
    id_size = 4 if version > 1 else 2
    contents = {}
    for _ in range(fields.number(id_size)):
        item, is_inline = fields.number(id_size), version and fields.number(2) & 15
        _file, base = fields.number(2), fields.number(base_size)
        sizes = (index_size if version else 0, offset_size, length_size)
        extents = [[*map(fields.number, sizes)] for _ in range(fields.number(2))]
        if item in wanted:
            source = meta[b"idat"] if is_inline else data
            contents[item] = b"".join(
                source[base + start : base + start + length] for _, start, length in extents
            )
    return contents
