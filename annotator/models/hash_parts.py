"""A perceptual hash in three indexed parts, by which the database finds those that are near.

Two hashes that differ in up to eight bits differ in two at most within one of the parts.
"""

from itertools import combinations

from django.db import models

PARTS = 3


def _bits(part: int) -> list[int]:
    """Interleaved, as neighbouring bits tend to agree. The highest is a signed number's."""
    return [1 << place if place < 63 else -(1 << 63) for place in range(part, 64, PARTS)]


def hash_part(part: int) -> models.Func:
    # SQLite uses an index on an expression only for a query without parameters in it.
    template = f"(%(expressions)s & {sum(_bits(part))})"
    return models.Func("perceptual_hash", template=template, output_field=models.BigIntegerField())


def values_near(perceptual_hash: int, part: int, max_distance: int) -> list[int]:
    """Every hash within the distance has one of these values in at least one part."""
    bits = _bits(part)
    return [
        perceptual_hash & sum(bits) ^ sum(flipped)
        for count in range(max_distance // PARTS + 1)
        for flipped in combinations(bits, count)
    ]
