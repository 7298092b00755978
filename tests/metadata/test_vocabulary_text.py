import random

import pytest

from annotator.errors import Refused
from annotator.metadata.vocabulary_text import MAX_LINES, ListEntry, parse, written
from annotator.wording import fold, tidy

CLEAN = "[WHAT]\n\tbirds\n\t\t{Aves}\n\t\theron, grey\n\t\t\t{Ardea}\n\tdog\nZürich\n"
ENTRIES = [
    ListEntry(("WHAT",), exported=False),
    ListEntry(("WHAT", "birds"), ("Aves",)),
    ListEntry(("WHAT", "birds", "heron, grey"), ("Ardea",)),
    ListEntry(("WHAT", "dog")),
    ListEntry(("Zürich",)),
]
FLAGS = "Include On Export,Export Containing Keywords,Export Synonyms,Person Type Keyword,\n"
SAVED = {
    "clean": CLEAN,
    "windows": CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "blank lines": "\n \n" + CLEAN.replace("\n", "\n\t\n"),
    "spaces": CLEAN.replace("\t", "    "),
    "stray spaces": " " + CLEAN.replace("\tb", "\t b").replace("\n", " \n"),
    "decomposed": CLEAN.replace("ü", "u\u0308"),
    "by a spreadsheet": CLEAN.replace("heron, grey", '"heron, grey"').replace("\n", "\t\t\n"),
    "as CSV": CLEAN.replace("heron, grey", '"heron, grey"').replace("\t", ","),
    "synonyms beside": CLEAN.replace("\t{", "{"),
    "synonyms on the line": CLEAN.replace("\n\t\t{", " {").replace("\n\t\t\t{", " {"),
    "a synonym after the children": CLEAN.replace("\t\t{Aves}\n", "").replace(
        "\tdog", "\t\t{Aves}\n\tdog"
    ),
    "a skipped level": CLEAN.replace("\n\t\t", "\n\t\t\t"),
    "repeated": CLEAN + "what\n\tBirds\n\t\t{aves}\n",
    "paths": CLEAN.replace("\tdog", "WHAT|dog"),
    "with flags": f"{FLAGS}N,Y,Y,N,WHAT\nY,Y,Y,N,\tbirds\n,,,,\t\t{{Aves}}\n"
    'Y,Y,Y,N,"\t\theron, grey"\n,,,,\t\t\t{Ardea}\nY,Y,Y,N,\tdog\nY,Y,Y,N,Zürich\n',
}


@pytest.mark.parametrize("how", SAVED)
def test_a_list_as_people_save_it(how):
    assert parse(SAVED[how]) == ENTRIES


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("\n\t\n", "no keywords"),
        ("{Aves}\nbirds", "Line 1: the synonym"),
        ("birds\n\t{Aves", "Line 2: a synonym needs both"),
        ("birds\n\theron\n    crane", "Line 3 is indented with spaces"),
        ("birds\n" + "x" * 201, "Line 2: a name"),
        ("".join("\t" * n + "a\n" for n in range(21)), "Line 21: a keyword"),
        ("a\n" * (MAX_LINES + 1), "at most 200,000 lines"),
    ],
    ids=range(7),
)
def test_a_refusal_names_the_cause(text, cause):
    with pytest.raises(Refused, match=cause):
        parse(text)


def random_entries(rng, above=()):
    def names(count):
        made = ("".join(rng.choices('abÉ猫 []{}",;/=', k=rng.randint(1, 5))) for _ in range(count))
        return tuple({fold(name): tidy(name) for name in made if tidy(name)}.values())

    for name in names(rng.randint(0, 4 - len(above))):
        yield ListEntry((*above, name), names(rng.randint(0, 2)), rng.random() < 0.8)
        yield from random_entries(rng, (*above, name))


def folded(entries):
    return [([*map(fold, one.levels)], [*map(fold, one.synonyms)], one.exported) for one in entries]


def test_any_list_reads_back_as_written():
    for seed in range(300):
        entries = [ListEntry(("first",)), *random_entries(random.Random(seed))]
        assert folded(parse(written(entries))) == folded(entries), seed


def test_any_text_gives_a_tree_or_a_refusal():
    rng, trees = random.Random(1), 0
    for _ in range(2000):
        text = "".join(rng.choices('ab\t\t\n\n\r []{}",;|', k=rng.randint(1, 14)))
        try:
            entries = parse(text)
        except Refused:
            continue
        trees += 1
        paths = [entry.levels for entry in entries]
        assert all(path[:-1] in [(), *paths[:n]] and all(path) for n, path in enumerate(paths))
    assert trees > 300
