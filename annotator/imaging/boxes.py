"""The top-level boxes of the container that HEIC and JPEG XL share."""

from collections.abc import Iterator


def boxes(data: bytes) -> Iterator[tuple[bytes, int, int]]:
    """Each box's type, and where its content starts and claims to end."""
    position = 0
    while position + 8 <= len(data):
        size, start = int.from_bytes(data[position : position + 4]), position + 8
        if size == 1:
            size, start = int.from_bytes(data[start : start + 8]), start + 8
        end = max(start, position + size) if size else len(data)
        yield data[position + 4 : position + 8], start, end
        position = end
