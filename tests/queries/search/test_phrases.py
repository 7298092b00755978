"""Queries as people type them, and the photos of the known library that each must find."""

import pytest

from annotator.queries.search.search import search
from annotator.queries.search.syntax import BadQuery
from tests.queries.search.known_library import letters

CONNECTED = {
    "Kirche Görlitz": "ab",
    "Kirche in Görlitz": "ab",
    "die Kirche von Görlitz": "ab",
    "Kirche, Görlitz": "ab",
    "dog and person": "d",
    "a dog with a person": "d",
    "Hund und person": "d",
    "dog et person": "d",
    "dog y person": "d",
    "dog & person": "d",
    "dog or cat": "def",
    "Hund oder cat": "def",
    "dog ou cat": "def",
    "dog o cat": "def",
    "dog или cat": "def",
    "dog or cat or car": "defgh",
    "dog or cat in Paris": "df",
    "dog paris": "d",
    "person in Rome": "g",
    "dog à Paris": "d",
    "dog in Paris or Rome": "de",
    "photos of grandma": "ijk",
    "grandma at the lake": "ij",
    "grandma at the lake in summer 2019": "i",
    "grandma's lake": "ij",
    "Hund in Italien": "e",
    "cat en Francia": "f",
    "Норвегия": "i",
    "car in Nice": "h",
    "dog canon": "e",
}
EXCLUDING = {
    "car -traffic light": "h",
    "car NOT traffic light": "h",
    "-traffic light car": "h",
    "car without traffic light": "h",
    "Hund ohne person": "e",
    "dog sans person": "e",
    "grandma -lake": "k",
    "grandma -summer 2019": "j",
    "dog -paris": "e",
    "-person dog": "e",
    "car -dog": "gh",
}
DATES = {
    "2025": "ab",
    "July 2025": "a",
    "jul 2025": "a",
    "Juli 2025": "a",
    "juillet 2025": "a",
    "julio de 2025": "a",
    "luglio 2025": "a",
    "lipiec 2025": "a",
    "июль 2025": "a",
    "2025年7月": "a",
    "aout 2025": "b",
    "März 2018": "g",
    "Maerz 2018": "g",
    "14 July 2025": "a",
    "July 14th, 2025": "a",
    "14. Juli 2025": "a",
    "14 lipca 2025": "a",
    "14.7.2025": "a",
    "2025-07-14": "a",
    "7/14/2025": "a",
    "5/7/2019": "de",
    "07/2025": "a",
    "25 December": "c",
    "july": "ad",
    "dog in May": "e",
    "Kirche im August": "b",
    "2019": "deik",
    "dog 2019": "de",
    "2018 and 2020": "fgh",
    "2018 or 2020": "fgh",
    "2020-2021": "fj",
    "between 2020 and 2021": "fj",
    "from June to August 2019": "di",
    "before 2018": "lm",
    "Kirche seit 2025": "ab",
    "2010s": "deghiklm",
    "Sommer 2025": "ab",
    "été 2025": "ab",
    "otoño de 2018": "h",
    "2022年春": "n",
    "winter 2019/20": "f",
    "Kirche im Winter": "c",
    # January is summer in Sydney.
    "summer 2019": "dik",
    # A scan, of which the caption says when.
    "1974": "o",
    "Taufe 1974": "o",
    "dog 1990": "",
}
SPELLINGS = {
    "Gorlitz": "ab",
    "GOERLITZ": "ab",
    "strasse": "b",
    "Mueller": "i",
    "juergen mueller": "i",
    "tromso": "i",
    "Tromsoe": "i",
    "Wloclawek": "c",
    "creme fraiche": "n",
    "giessen": "o",
    "koehler": "a",
    "елка": "n",
    "αθηνα": "n",
    "東京": "n",
    "poet": "",
    "keyword:gorlitz": "ab",
    "keyword:schon": "m",
    "keyword:schön": "l",
    "place:tromso": "i",
    "album:zofia": "dj",
}
WORDS_OF_NAMES = {
    "Jürgen": "i",
    "Okafor": "o",
    "May": "eo",
    "May Okafor": "o",
    "Smith": "k",
    "Smith, John": "k",
    "John Smith": "k",
    "crate": "l",
    "net": "m",
    "traffic": "g",
    "dog": "de",
    "hot dog": "h",
    "animals": "def",
    "Tatra": "lm",
    "tatra trek": "lm",
    "folder:Tatra": "lm",
    "Tatra 2016": "lm",
    "grandma Best of Žofia": "j",
    "home": "",
    "Pictures": "",
}
SYNTAX = {
    "year:2019": "deik",
    "location:Paris": "df",
    "country:Italien": "eg",
    "tag:cat": "f",
    "month:July": "ad",
    'date:"summer 2025"': "ab",
    "stars:5": "o",
    "is:panorama": "n",
    "kind:portrait": "o",
    "is:square": "m",
    "is:raw": "",
    '"Kirche in Görlitz"': "",
    '"Okafor"': "",
    '"traffic light"': "g",
    '"2019"': "h",
    "(dog OR cat) place:paris": "df",
    "dog in Paris is:given": "d",
    "h_2019": "h",
}
TABLE = CONNECTED | EXCLUDING | DATES | SPELLINGS | WORDS_OF_NAMES | SYNTAX


def test_each_query_finds_the_right_photos(library, known):
    assert {query: "".join(sorted(letters(library, query))) for query in TABLE} == TABLE


def test_an_exact_spelling_ranks_first(library, known):
    ranked = {
        "schön": "lm",
        "schon": "ml",
        "Müller": "ij",
        "Muller": "ji",
        "Köhler": "ab",
        "Kohler": "ba",
    }
    assert {query: letters(library, query) for query in ranked} == ranked


@pytest.mark.parametrize(
    "query, hint",
    [
        ("colour:red", "no filter colour:. Use one of after: album:"),
        ("dog -plcae:Rome", "Did you mean place:"),
        ("person:Okafor", 'Did you mean "May Okafor"'),
        ("year:soon", "Write dates year first"),
        (" or ".join(["dog"] * 40), "at most 32 terms"),
    ],
)
def test_what_cannot_be_read_gets_a_hint(library, known, query, hint):
    with pytest.raises(BadQuery, match=hint):
        search(library, query)
