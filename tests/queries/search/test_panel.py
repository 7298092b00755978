from annotator.queries.catalogue.catalogue import catalogue_of
from annotator.queries.search.panel import panel_of, with_filters
from annotator.services.editing import editing
from tests.queries.search.known_library import letters


def test_the_panel_shows_a_query_and_writes_it_back(library, known):
    catalogue = catalogue_of(library)
    panel = panel_of(
        catalogue, "(dog OR cat) date:2019-05 place:rome camera:canon is:landscape -car"
    )
    assert panel.rest == "(dog OR cat) -car"
    assert panel.values == {
        "from": "2019-05-01",
        "to": "2019-05-31",
        "place": "rome",
        "camera": "canon",
        "kind": "landscape",
    }
    assert letters(library, with_filters(catalogue, panel.rest, panel.values)) == "e"
    assert {"Italy", "Rome"} < set(panel.places) and "canon" in panel.cameras


def test_fields_narrow_the_whole_query_and_stay_text(library, known):
    catalogue = catalogue_of(library)
    backwards = {"from": "2020-12-31", "to": "2020-01-01"}
    assert letters(library, with_filters(catalogue, "dog OR cat", backwards)) == "f"
    assert letters(library, with_filters(catalogue, "", {"from": "2025-08-01"})) == "b"
    assert letters(library, with_filters(catalogue, "", {"place": 'x" OR dog "'})) == ""


def test_a_photo_with_a_raw_file_is_of_that_kind(library, known):
    with editing(library) as edit:
        library.files.filter(photo=known["c"]).update(is_raw=True)
        edit.touch([known["c"]])
    assert letters(library, "is:raw") == "c"
