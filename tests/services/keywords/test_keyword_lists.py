import pytest

from annotator.errors import Refused
from annotator.metadata.vocabulary_text import ListEntry, parse
from annotator.queries.catalogue.vocabulary import vocabulary_of
from annotator.queries.keywords import listed
from annotator.queries.keywords.keyword_counts import all_keywords
from annotator.queries.keywords.starter import targets, uncompared
from annotator.queries.search import completion
from annotator.queries.search.search import search
from annotator.services import undo
from annotator.services.editing import editing
from annotator.services.keywords import arranging, keyword_lists, tagging
from annotator.services.photos import photo_edits
from annotator.services.tagger.starter import add_keywords

BIRDS = [
    ListEntry(("WHAT",), exported=False),
    ListEntry(("WHAT", "birds"), ("Aves",)),
    ListEntry(("WHAT", "birds", "grey heron"), ("Ardea cinerea", "wader")),
    ListEntry(("WHAT", "birds", "avocet"), ("wader",)),
    ListEntry(("WHAT", "dog")),
]


def add(library, entries=BIRDS):
    with editing(library) as edit:
        return keyword_lists.add(edit, entries, listed=True)


def paths(library, name):
    vocabulary = vocabulary_of(library)
    return sorted(vocabulary.path(word.id) for word in vocabulary.named(name))


def word(library, name):
    (found,) = vocabulary_of(library).named(name)
    return found


def test_a_list_brings_levels_synonyms_and_marks(library):
    plan = add(library)
    assert (plan.new, plan.known, len(plan.synonyms), plan.marks) == (5, 0, 4, 1)
    assert plan.ids["WHAT", "birds"] == word(library, "aves").id
    assert paths(library, "wader") == ["WHAT|birds|avocet", "WHAT|birds|grey heron"]
    assert [word(library, name).exported for name in ("WHAT", "birds")] == [False, True]


def test_a_second_time_changes_nothing(library):
    add(library)
    revision = library.keywords_revision
    plan = add(library)
    assert (plan.new, plan.known, plan.synonyms, plan.updates) == (0, 5, [], {})
    assert library.keywords_revision == revision


def test_what_a_person_arranged_stays(library, owner):
    add(library)
    arranging.rename(library, owner, word(library, "birds").id, "Vögel")
    arranging.merge(library, owner, word(library, "avocet").id, word(library, "grey heron").id)
    arranging.delete(library, owner, word(library, "dog").id)
    arranging.set_exported(library, owner, word(library, "WHAT").id, True)
    arranging.remove_synonym(library, owner, library.keywords.get(name="Aves").pk)
    before = list(library.keywords.order_by("id").values())
    plan = add(library)
    assert list(library.keywords.order_by("id").values()) == before
    assert plan.ids["WHAT", "dog"] is None
    assert plan.ids["WHAT", "birds", "avocet"] == word(library, "grey heron").id
    assert sorted(one.name for one in plan.left_out) == ["Aves", "WHAT", "WHAT|dog"]


def test_names_are_embedded_only_once_a_photo_has_them(library, owner, photos):
    library.keywords.update(starter_word="")
    add(library)
    assert not uncompared(library).exists()
    tagging.tag(library, owner, [photos["su0.jpg"].pk], ["birds"])
    assert sorted(uncompared(library).values_list("name", flat=True)) == ["Aves", "birds"]


def test_a_listed_keyword_gets_the_suggestions_of_its_starter_word(library):
    add(library)
    assert targets(vocabulary_of(library))["dog"] == word(library, "dog").id


def test_an_import_is_undone_except_for_what_is_in_use(library, owner, photos):
    _, change = keyword_lists.apply(library, owner, [*BIRDS, ListEntry(("sea",), exported=False)])
    tagging.tag(library, owner, [photos["su0.jpg"].pk], ["avocet"])
    undo.undo(library, owner, change.pk)
    assert listed.as_text(library) == "forest\nsea\nsunset\n[WHAT]\n\tbirds\n\t\tavocet\n"


def test_a_list_goes_out_as_it_came_in(library):
    text = (
        "wader\n[WHAT]\n\tbirds\n\t\t{Aves}\n\t\tavocet\n\t\t\t{wader}\n\t\truff\n\t\t\t{wader}\n"
    )
    add(library, parse(text))
    assert listed.as_text(library) == text


def test_unused_keywords_change_no_search_but_complete_a_tag(library, owner, photos):
    photo_edits.set_details(library, owner, [photos["su0.jpg"].pk], caption="A grey old heron")
    assert search(library, "grey heron").count == 1
    add(library)
    assert search(library, "grey heron").count == 1
    assert search(library, 'keyword:"grey heron"').count == 0
    assert [one.value for one in completion.of_list(library, "avo")] == ["WHAT|birds|avocet"]
    assert completion.of_query(library, "avo") == []
    tagging.tag(library, owner, [photos["fo0.jpg"].pk], ["avocet"])
    assert [search(library, name).count for name in ("wader", "Aves", "WHAT")] == [1, 1, 1]
    assert {one.word.name for one in all_keywords(library)} >= {"WHAT", "birds", "avocet"}
    assert "dog" not in {one.word.name for one in all_keywords(library)}


def test_a_shared_synonym_is_not_guessed_at(library, owner, photos):
    add(library)
    with pytest.raises(Refused, match=r"could mean WHAT\|birds\|avocet and WHAT\|birds\|grey"):
        tagging.tag(library, owner, [photos["su0.jpg"].pk], ["wader"])


def test_a_rejected_starter_word_stays_rejected_under_the_list(library, owner, photos):
    with editing(library) as edit:
        add_keywords(edit)
    tagging.answer(library, owner, word(library, "dog").id, rejected=[photos["su0.jpg"].pk])
    add(library)
    rejected = photos["su0.jpg"].statements.get(verdict=3).keyword_id
    assert vocabulary_of(library).path(rejected) == "WHAT|dog"


def test_flat_keywords_are_merged_into_their_listed_namesakes(library, owner, photos):
    tagging.tag(library, owner, [photos["su0.jpg"].pk], ["Avocet", "Ardea cinerea", "wader"])
    add(library)
    arranging.merge_namesakes(library, owner)
    left = {one.name for one in listed.unlisted(vocabulary_of(library))}
    assert left == {"sea", "forest", "sunset", "wader"}
    assert [search(library, f'keyword:"{n}"').count for n in ("avocet", "grey heron")] == [1, 1]
