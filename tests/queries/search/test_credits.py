from annotator.queries.catalogue.catalogue import catalogue_of
from annotator.queries.search import completion
from annotator.queries.search.chips import chips_of
from annotator.queries.search.panel import panel_of, with_filters
from annotator.queries.search.search import search
from annotator.services.photos import photo_edits
from tests.queries.search.known_library import letters


def give(library, owner, known, field, **values):
    for letter, value in values.items():
        photo_edits.set_details(library, owner, [known[letter]], **{field: value})
    library.refresh_from_db()


def test_an_identifier_is_found_as_typed(library, owner, known):
    marks = {"a": "MS 12/3", "b": "MS 12/3-a", "c": "1987.004.12", "d": "1987.004.120"}
    marks |= {"e": "Box 4 (a) -7", "f": "2021-06", "g": "ark:/13030/tf5p", "h": "4711"}
    give(library, owner, known, "identifier", **marks)
    for letter, mark in marks.items():
        assert letter in letters(library, mark)
        assert letters(library, f'identifier:"{mark}"')[0] == letter
    assert letters(library, "MS 12/3") == "ab"
    assert {hit.match for hit in search(library, "MS 12/3").page().hits} == {"text"}
    assert letters(library, "ms12-3a") == "b"
    assert letters(library, "1987.004.12") == "c"
    assert sorted(letters(library, "1987.004")) == ["c", "d"]
    assert letters(library, 'Straße identifier:"MS 12"') == "b"
    assert letters(library, 'Kirche -identifier:"MS 12"') == "c"
    # A date stays a date, and the year in an accession number is none.
    assert sorted(letters(library, "2021-06")) == ["f", "j"]
    assert letters(library, "1987") == ""
    give(library, owner, known, "identifier", o="Paris-2019-003")
    assert sorted(letters(library, "Paris 2019")) == ["d", "o"]

    (chip,) = chips_of(catalogue_of(library), "MS 12/3-a")
    assert (chip.kind, chip.label, chip.without) == ("identifier", "MS 12/3-a", "")
    offered = completion.of_query(library, "identifier:1987.0")
    assert [one.label for one in offered] == ["1987.004.12", "1987.004.120"]
    give(library, owner, known, "identifier", b="")
    assert letters(library, "MS 12/3") == "a"


def test_credits_are_found_but_do_not_drown_a_keyword(library, owner, known):
    give(library, owner, known, "creator", a="Ivo Lake", d="Ivo Lake", e="Anna Muller")
    give(library, owner, known, "copyright", c="© 2020 Stadtarchiv Zwickau")
    assert sorted(letters(library, "Ivo Lake")) == ["a", "d"]
    assert letters(library, "Ivo Lake dog") == "d"
    assert sorted(letters(library, "lake")) == ["i", "j"]
    assert letters(library, "Anna Muller") == "j"
    assert letters(library, "photographer:muller") == "e"
    assert letters(library, "Stadtarchiv") == letters(library, "copyright:zwickau") == "c"
    assert [one.value for one in completion.of_query(library, "creator:iv")] == [
        'creator:"Ivo Lake"'
    ]
    catalogue = catalogue_of(library)
    panel = panel_of(catalogue, 'dog creator:"Ivo Lake"')
    assert panel.creators == ["Ivo Lake", "Anna Muller"]
    assert letters(library, with_filters(catalogue, panel.rest, panel.values)) == "d"


def test_a_photo_is_picked_or_rejected_but_never_both(library, owner, known):
    give(library, owner, known, "picked", a=True, b=True)
    give(library, owner, known, "rating", b=-1, c=-1)
    give(library, owner, known, "picked", c=True)
    assert sorted(letters(library, "is:picked")) == ["a", "c"]
    assert letters(library, "is:rejected") == "b"
