from annotator.queries.search.completion import of_query
from annotator.queries.search.search import search

# What is typed, and the box once the first option is accepted.
FIRST = {
    "gorl": "Görlitz",
    "dog muel": 'dog "Jürgen Müller"',
    "traffic li": '"traffic light"',
    "car -traffic li": 'car -"traffic light"',
    'dog "traffic l': 'dog "traffic light"',
    "dog in troms": "dog in place:Tromsø",
    "tatr": 'folder:"2016-09 Tatra trek"',
    "best o": 'album:"Best of Žofia"',
    "dog pla": "dog place:",
    "place:ita": "place:Italy",
    "-location:wlo": "-place:Włocławek",
    'album:"Best o': 'album:"Best of Žofia"',
    "camera:": 'camera:"Pixel 8"',
    "camera:canon e": 'camera:"Canon EOS 6D"',
    "is:pan": "is:panorama",
    "year:201": "date:2019",
    "person:oka": 'keyword:"May Okafor"',
    "Animals|c": "cat",
    'folder:"2016-09 Tatra trek/': 'folder:"2016-09 Tatra trek/Day 2"',
    "folder:Pictures/fa": "folder:Pictures/Family",
    # Nothing may close a quote early, or reopen a closed one.
    '"a walk with grand': None,
    '"grand"': None,
    'text:"the gra': None,
    "gran ": None,
    "hom": None,
}


def test_the_first_option(library, known):
    first = {typed: next((one.value for one in of_query(library, typed)), None) for typed in FIRST}
    assert first == FIRST


def test_an_option_counts_the_photos_that_it_finds(library, known):
    options = [
        one for typed in ("t", "p", "b", "place:", "folder:") for one in of_query(library, typed)
    ]
    assert {one.kind for one in options} == {"keyword", "place", "album", "folder"}
    for one in options:
        query = f"keyword:{one.value}" if one.kind == "keyword" else one.value
        assert search(library, query).count == one.count, one
