import pytest

from annotator.models import Keyword, Lesson
from annotator.queries.search.search import search
from annotator.services.editing import editing
from annotator.services.keywords import arranging, tagging


def listed(visitor, **fields):
    return [card.keyword.path for card in visitor.get("keywords", **fields).context["cards"]]


def test_members_see_keywords_and_outsiders_do_not(visit, viewer, outsider, sea):
    assert sorted(listed(visit(viewer))) == ["forest", "sea", "sunset"]
    page = visit(viewer).text("keyword", sea)
    assert "se0.jpg" in page
    assert "Rename" not in page
    assert visit(viewer).post("arrange_keyword", sea, action="delete").status_code == 403
    assert visit(outsider).get("keywords").status_code == 404
    assert visit(outsider).get("keyword", sea).status_code == 404


def test_an_empty_library_says_so(as_owner):
    assert "No keywords yet" in as_owner.text("keywords")


def test_the_filter_reads_paths_and_synonyms_and_the_tree_keeps_parents(
    as_owner, library, owner, sea
):
    arranging.nest(library, owner, sea, "Nature|water")
    arranging.add_synonym(library, owner, sea, "ocean")
    assert listed(as_owner, filter="OCE") == ["Nature|water|sea"]
    assert listed(as_owner, filter="oce", view="tree") == [
        "Nature",
        "Nature|water",
        "Nature|water|sea",
    ]
    assert listed(as_owner, whose="starter") == []
    assert "No keyword fits" in as_owner.text("keywords", filter="zebra")


def test_two_thousand_keywords_take_no_more_queries_than_three(as_owner, library, owner, photos):
    few = as_owner.queries("keywords")
    tagging.tag(
        library, owner, [photo.pk for photo in photos.values()], [f"a{n}" for n in range(40)]
    )
    with editing(library) as edit:
        Keyword.objects.bulk_create(Keyword(library=library, name=f"b{n}") for n in range(1957))
        edit.keywords_changed()
    assert as_owner.queries("keywords") == as_owner.queries("keywords", view="tree") == few
    assert "1 to 120 of 2,000" in as_owner.text("keywords")
    assert len(listed(as_owner, page="999")) == 80


def test_a_keywords_page_takes_no_more_queries_for_more_photos(
    as_owner, library, owner, photos, sea
):
    few = as_owner.queries("keyword", sea)
    tagging.tag(library, owner, [photo.pk for photo in photos.values()], ["sea|calm", "sea|rough"])
    assert as_owner.queries("keyword", sea) == few


@pytest.mark.parametrize(
    ("action", "name", "query", "count"),
    [
        ("rename", "ocean", "ocean", 2),
        ("nest", "water", "water", 2),
        ("merge", "Forest", "forest", 4),
        ("add synonym", "ocean", "ocean", 2),
        ("delete", "", "sea", 0),
    ],
)
def test_an_editor_arranges_and_undoes(visit, editor, library, sea, action, name, query, count):
    visitor, before = visit(editor), search(library, query).count
    toast = visitor.told("arrange_keyword", sea, action=action, name=name)
    assert search(library, query).count == count != before
    visitor.client.post(toast.extra_tags)
    library.refresh_from_db()
    assert search(library, query).count == before


def test_a_synonym_is_removed(as_owner, library, owner, sea):
    arranging.add_synonym(library, owner, sea, "ocean")
    synonym = library.keywords.get(name="ocean").pk
    as_owner.post("arrange_keyword", sea, action="remove synonym", synonym=synonym)
    assert search(library, "ocean").count == 0


def test_a_merged_keywords_address_shows_what_it_became(as_owner, sea):
    moved = as_owner.post("arrange_keyword", sea, action="merge", name="forest")
    assert as_owner.client.get(moved.url).context["word"].name == "forest"


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"action": "merge", "name": "zebra"}, 'no keyword "zebra"'),
        ({"action": "merge", "name": "sea"}, "into itself"),
        ({"action": "rename", "name": "forest"}, "Merge the two"),
        ({"action": "rename", "name": " "}, "needs a name"),
        ({"action": "remove synonym", "synonym": "x"}, "whole number"),
        ({}, "not something"),
    ],
)
def test_a_mistake_gets_its_cause(as_owner, sea, fields, cause):
    assert cause in str(as_owner.told("arrange_keyword", sea, **fields))


def test_names_stay_text(as_owner, library, owner, sea):
    arranging.rename(library, owner, sea, '<b id="x">sea</b> AND (“sky”')
    for page in (
        as_owner.text("keywords"),
        as_owner.text("keyword", sea),
        as_owner.text("review", sea),
    ):
        assert "&lt;b id=" in page
        assert "<b id=" not in page
    assert len(as_owner.get("keyword", sea).context["given"]) == 2


def test_a_keyword_that_cannot_be_learned_says_so(as_owner, sea):
    Lesson.objects.create(keyword_id=sea, answers=9, learnable=False)
    assert "Cannot be learned" in as_owner.text("keyword", sea)


def test_a_parents_suggestions_are_explained_by_the_nested_keyword(
    as_owner, library, owner, photos, sea, train
):
    train("patsi")
    arranging.nest(library, owner, sea, "water")
    page = as_owner.text("keyword", library.keywords.get(name="water").pk)
    assert as_owner.url("why", photos["se3.jpg"].pk, sea) in page


def test_former_names_are_shown_and_can_be_removed(as_owner, library, owner, sea):
    assert "Former names" not in as_owner.text("keyword", sea)
    arranging.rename(library, owner, sea, "ocean")
    assert 'aria-label="Remove sea"' in as_owner.text("keyword", sea)
    assert listed(as_owner, filter="sea") == ["ocean"]
    former = library.keywords.get(name="sea").pk
    as_owner.post("arrange_keyword", sea, action="remove synonym", synonym=former)
    assert listed(as_owner, filter="sea") == []
