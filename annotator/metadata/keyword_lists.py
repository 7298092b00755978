"""Writes keywords into every list that a packet has for them."""

from collections.abc import Sequence

from annotator.keyword_limits import within_limits
from annotator.metadata import categories, keywords
from annotator.metadata.record import KeywordPath
from annotator.metadata.xmp import Packet
from annotator.wording import fold

ACDSEE_LIST = "acdsee:keywords"
NAMES = (
    *(keywords.FLAT_LIST, ACDSEE_LIST, categories.NAME),
    *keywords.PIPED_LISTS,
    *keywords.SLASHED_LISTS,
)


def write(
    packet: Packet,
    given: Sequence[KeywordPath],
    predicted: Sequence[KeywordPath],
    in_picture: Sequence[KeywordPath],
    flat: Sequence[str] | None = None,
) -> list[KeywordPath]:
    """Returns the paths as written. Without `flat`, their leaves are the flat keywords."""
    existing = keywords.merged(packet)
    # The library holds a keyword that is past its limits in a shorter form. The file keeps its own.
    in_full = {
        keywords.key(short): path
        for path in (*in_picture, *existing)
        if (short := within_limits(path)) != path
    }
    given, predicted = (
        keywords.distinct(
            in_full.get(keywords.key(path)) or keywords.split("|".join(path)) for path in paths
        )
        for paths in (given, predicted)
    )
    predicted = keywords.without(predicted, given)
    paths = given + predicted
    internal = [path for path in existing if keywords.is_internal(path)]

    # Lightroom and darktable list the parents too, which stock agencies and searches rely on.
    parents = keywords.levels([*internal, *(path[:-1] for path in paths)])
    leaves = keywords.distinct(path[-1:] for path in paths)
    for name in (keywords.FLAT_LIST, ACDSEE_LIST):
        if name == keywords.FLAT_LIST or packet.has(name):
            words = keywords.distinct(map(keywords.split, packet.items(name)))
            kept = [
                word
                for word in keywords.without(words, leaves)
                if keywords.is_internal(word)
                or (len(word) == 1 and keywords.levels([word]) <= parents)
            ]
            packet.set_items(
                name, ["|".join(word) for word in kept + leaves] if flat is None else flat
            )
    own_names = keywords.levels(paths)
    if synonyms := [word for word in flat or () if fold(word) not in own_names]:
        packet.set_items(keywords.SYNONYM_LIST, synonyms)
    else:
        packet.remove(keywords.SYNONYM_LIST)

    for names, separator in ((keywords.PIPED_LISTS, "|"), (keywords.SLASHED_LISTS, "/")):
        for name in names:
            # All programs read Lightroom's list, but prefer their own if it is there.
            if name == "lr:hierarchicalSubject" or packet.has(name):
                own = [
                    item
                    for item in packet.items(name)
                    if keywords.is_internal(keywords.split(item, separator))
                ]
                items = dict.fromkeys([*own, *map(separator.join, paths)])
                packet.set_items(name, list(items), "Seq" if name == "digiKam:TagsList" else "Bag")
    if packet.has(categories.NAME):
        categories.write(packet, paths)
    if predicted or packet.has(keywords.PREDICTED_LIST):
        packet.set_items(keywords.PREDICTED_LIST, ["|".join(path) for path in predicted])
    return paths
