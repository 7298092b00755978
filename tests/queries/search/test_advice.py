import pytest

from annotator.queries.catalogue.catalogue import catalogue_of
from annotator.queries.keywords.keyword_counts import related
from annotator.queries.search.advice import advise
from annotator.queries.search.chips import chips_of
from annotator.queries.search.search import search, terms_of
from annotator.queries.search.syntax import joined
from annotator.services.keywords import tagging
from annotator.services.photos import photo_edits
from tests.queries.search.known_library import letters, suggest
from tests.queries.search.test_phrases import TABLE


def advice(library, query):
    return advise(query, search(library, query), lambda other: search(library, other))


def test_chips_show_the_reading_and_remove_their_own_words(library, known):
    query = "grandma in Tromso in summer 2019 -car rating:0"
    chips = chips_of(catalogue_of(library), query)
    assert [(chip.kind, chip.label, chip.without) for chip in chips] == [
        ("keyword", "grandma", "Tromso in summer 2019 -car rating:0"),
        ("place", "Tromso", "grandma in summer 2019 -car rating:0"),
        ("date", "summer 2019", "grandma in Tromso -car rating:0"),
        ("without", "without car", "grandma in Tromso in summer 2019 rating:0"),
        ("filter", "rating: 0", "grandma in Tromso in summer 2019 -car"),
    ]


def test_a_chip_offers_the_other_meanings(library, known):
    (chip,) = chips_of(catalogue_of(library), "May")
    assert {other.label: letters(library, other.query) for other in chip.alternatives} == {
        "Only the keyword May Okafor": "o",
        "Only as a date": "e",
        "As what the picture shows": "",
    }


def test_every_query_survives_being_rewritten(library, known):
    catalogue = catalogue_of(library)
    for query, photos in TABLE.items():
        assert set(letters(library, joined(terms_of(catalogue, query)))) == set(photos), query
        for chip in chips_of(catalogue, query):
            # Without its keyword, is:given means something else.
            if "is:given" not in chip.without:
                assert set(letters(library, chip.without)) >= set(photos), (query, chip)
            for other in chip.alternatives:
                search(library, other.query)


def test_an_empty_result_says_what_removed_the_photos(library, known):
    causes = {
        "dog -animals": "“-animals” removed the 2 photos that the rest of the search finds.",
        "cat in July 2025": "“July 2025” removed the 1 photo that the rest of the search finds.",
        "dog rating:5": "“rating: 5” removed the 2 photos that the rest of the search finds.",
    }
    assert {query: advice(library, query).obstacle.message for query in causes} == causes
    assert advice(library, "unicorn").obstacle is advice(library, "dog").obstacle is None


def test_a_near_miss_is_corrected(library, known):
    corrections = {
        "Gorliz": "Görlitz",
        "Kirhce in Görlitz 2025": "Kirche in Görlitz 2025",
        "place:Pariss": "place:Paris",
        "Tatre": "Tatra",
        "Wloclavec": "Włocławek",
        "Kirche": None,
        "zeppelin": None,
        "Picturs": None,
    }
    assert {query: advice(library, query).correction for query in corrections} == corrections


def test_only_a_confident_guess_leaves_a_photo_out(library, known):
    suggest(library, "person", {known["e"]: 0.27, known["f"]: 0.95})
    assert letters(library, "person") == "dgfe"
    assert letters(library, "animals -person") == letters(library, "animals without person") == "e"


def test_fewer_guesses_rank_first(library, known):
    suggest(library, "dog", {known["h"]: 0.99, known["g"]: 0.3})
    suggest(library, "person", {known["h"]: 0.99})
    assert letters(library, "dog and person") == "dgh"


def test_a_given_keyword_ranks_above_a_caption_in_the_same_place(library, owner, known):
    photo_edits.set_details(library, owner, [known["f"]], caption="Watching a dog")
    hits = search(library, "dog in Paris").page().hits
    assert [(hit.photo.name[0], hit.match) for hit in hits] == [("d", "given"), ("f", "text")]


def test_a_rejection_of_one_name_leaves_its_namesake(library, owner, known):
    other = library.keywords.get(name="Jürgen Müller").pk
    tagging.answer(library, owner, other, rejected=[known["j"]])
    assert letters(library, "muller") == "ji"


@pytest.mark.parametrize("mode", ["", " is:given", " is:suggested"])
def test_narrowing_counts_are_those_of_the_results(library, owner, known, mode):
    suggest(library, "dog", {known[letter]: 0.6 for letter in "fghi"})
    suggest(library, "cat", {known[letter]: 0.9 for letter in "deg"})
    suggest(library, "car", {known[letter]: 0.8 for letter in "df"})
    tagging.tag(library, owner, [known["d"]], ["Toys|car"])
    tagging.answer(library, owner, library.keywords.get(name="Animals").pk, rejected=[known["e"]])
    checked = 0
    for query in ("dog", "dog or car", "2019", "-cat"):
        for one in related(search(library, query + mode)):
            narrowed = search(library, f"{query}{mode} keyword:{one.term}")
            assert narrowed.count == one.total, (query, one.term)
            checked += 1
    assert checked > 3
