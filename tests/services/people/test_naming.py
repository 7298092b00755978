import pytest

from annotator.errors import Refused
from annotator.models import Face, Statement
from annotator.queries.people import listing
from annotator.queries.people.likeness import like_face
from annotator.queries.people.roster import roster_of
from annotator.services import undo
from annotator.services.keywords import arranging, tagging
from annotator.services.people import naming, switching
from annotator.services.photos import trash
from tests.pictures import put
from tests.portraits import scene

A, B = {"a0", "a1", "a2", "a3", "ab"}, {"b0", "b1", "b2", "b3", "ab"}


def group_sizes(library, ignored=False):
    library.refresh_from_db()
    return [group.size for group in listing.unnamed_groups(roster_of(library), ignored)]


def test_one_name_finds_a_person_everywhere_and_apart_from_what_was_said(people, library, owner):
    assert group_sizes(library) == [5, 5, 4]
    naming.name(library, owner, people.ids("a0"), "Family|Ada")
    naming.name(library, owner, people.ids("b0"), "Ben")
    people.settle()
    assert people.who("a0") == [("Family|Ada", True)]
    assert people.who("ab") == [("Family|Ada", False), ("Ben", False)]
    assert (people.found("Ada"), people.found("Family"), people.found("Ada Ben")) == (A, A, {"ab"})
    assert Statement.objects.count() == 2 and group_sizes(library) == [4]

    put(people.folder / "later.jpg", scene((0, 5), (0, 6)))
    people.rescan()
    assert sorted(str(name) for name, _ in people.who("later")) == ["Family|Ada", "None"]


def test_a_rejection_holds_for_a_face_and_for_a_photo(people, library, owner):
    naming.name(library, owner, people.ids("a0"), "Ada")
    people.settle()
    naming.deny(library, owner, people.ids("a1"), people.keyword("Ada"))
    tagging.answer(library, owner, people.keyword("Ada"), rejected=[people.photos["a2.jpg"].pk])
    naming.name(library, owner, people.ids("a3"), "Ada")
    people.settle()
    assert people.who("a1") == people.who("a2") == [(None, False)]
    assert people.found("Ada").isdisjoint({"a1", "a2"})


def test_accepting_the_keyword_accepts_the_face(people, library, owner):
    naming.name(library, owner, people.ids("b0"), "Ben")
    people.settle()
    change = tagging.answer(library, owner, people.keyword("Ben"), [people.photos["ab.jpg"].pk])
    people.settle()
    assert people.who("ab") == [(None, False), ("Ben", True)]
    undo.undo(library, owner, change.pk)
    people.settle()
    assert people.who("ab") == [(None, False), ("Ben", False)]


def test_a_person_is_a_keyword(people, library, owner):
    naming.name(library, owner, people.ids("a0"), "Ada")
    tagging.tag(library, owner, [people.photos["c0.jpg"].pk], ["Adelaide"])
    merged = arranging.merge(library, owner, people.keyword("Ada"), people.keyword("Adelaide"))
    people.settle()
    assert people.who("a0") == [("Adelaide", True)] and people.found("Adelaide") == A | {"c0"}
    undo.undo(library, owner, merged.pk)
    people.settle()
    assert (people.found("keyword:Ada"), people.found("Adelaide is:given")) == (A, {"c0"})
    tagging.untag(library, owner, [people.photos["a0.jpg"].pk], people.keyword("Ada"))
    people.settle()
    assert people.who("a0") == people.who("a1") == [(None, False)]


def test_another_name_replaces_the_first_and_undo_brings_that_back(people, library, owner):
    naming.name(library, owner, people.ids("a0"), "Ben")
    change = naming.name(library, owner, people.ids("a0"), "Ada")
    assert naming.name(library, owner, people.ids("a0"), "Ada").pk is None
    people.settle()
    assert (people.found("keyword:Ada"), people.found("keyword:Ben")) == (A, set())
    undo.undo(library, owner, change.pk)
    people.settle()
    assert people.found("Ben") == A and not library.keywords.filter(name="Ada").exists()


def test_corrections_to_groups_outlast_new_photos(people, library, owner):
    naming.split(library, owner, people.ids("a0", "a1"), together=True)
    naming.split(library, owner, people.ids("b0"), together=False)
    naming.ignore(library, owner, people.ids("c0", "c1", "c2", "c3"))
    for person in range(3):
        put(people.folder / f"new{person}.jpg", scene((person, 5)))
    people.rescan()
    group = {name: people.faces(name)[0]["group"] for name in ("a0", "a1", "a2", "b0", "b1")}
    assert group["a0"] == group["a1"] != group["a2"] and group["b0"] != group["b1"]
    assert group_sizes(library, ignored=True) == [5]
    naming.merge(library, owner, people.ids("a0", "a1"), group["a2"])
    assert group_sizes(library)[0] >= 5 and people.faces("a0")[0]["group"] == group["a2"]


def test_a_plain_keyword_is_offered_as_the_face_its_photos_share(people, library, owner):
    ids = {name[:-4]: photo.pk for name, photo in people.photos.items()}
    tagging.tag(library, owner, [ids["a0"], ids["a1"], ids["ab"]], ["Ada"])
    tagging.tag(library, owner, [ids["c0"], ids["c1"], ids["c2"]], ["Cy"])
    tagging.tag(library, owner, [ids["a0"], ids["b0"], ids["c0"]], ["garden"])
    offers = {offer.word.name: offer for offer in listing.offers(roster_of(library))}
    assert offers.keys() == {"Ada", "Cy"}
    naming.accept_offers(library, owner, [(people.keyword("Ada"), offers["Ada"].group.number)])
    naming.deny(library, owner, offers["Cy"].group.face_ids, people.keyword("Cy"))
    people.settle()
    assert people.who("ab") == [("Ada", True), (None, False)] and people.found("Ada") == A
    assert listing.offers(roster_of(library)) == []


def test_a_drawn_face_is_named_and_can_be_undone(people, library, owner):
    photo = people.photos["a0.jpg"]
    change = naming.draw(library, owner, photo, (0, 0, 0.1, 0.1), "Nobody")
    naming.draw(library, owner, photo, tuple(people.faces("a0")[1]["box"]), "Ada")
    people.settle()
    assert people.who("a0") == [("Nobody", True), ("Ada", True)]
    assert people.found("keyword:Nobody") == {"a0"}
    undo.undo(library, owner, change.pk)
    assert people.who("a0") == [("Ada", True)]
    with pytest.raises(Refused, match="from 0 to 1"):
        naming.draw(library, owner, photo, (0.5, 0.5, 0.4, float("nan")), "Ada")


def test_search_from_a_face(people, library):
    hits = like_face(library, people.faces("ab")[1]["id"]).page().hits
    assert hits[0].photo.name == "ab.jpg" and {hit.photo.name[:-4] for hit in hits[:5]} == B


def test_switching_off_deletes_what_was_computed_and_keeps_what_was_said(people, library, owner):
    naming.name(library, owner, people.ids("a0"), "Ada")
    people.settle()
    switching.switch(library, False)
    put(people.folder / "later.jpg", scene((0, 5)))
    people.rescan()
    assert list(Face.objects.values_list("embedding", "group")) == [(None, None)]
    assert people.found("Ada") == {"a0"} and group_sizes(library) == []
    switching.switch(library, True)
    people.settle()
    assert people.who("a0") == [("Ada", True)] and people.found("Ada") == A | {"later"}


def test_an_emptied_photo_leaves_no_face(people, library, owner):
    naming.name(library, owner, people.ids("a0"), "Ada")
    people.settle()
    trash.discard(library, owner, [people.photos["a0.jpg"].pk])
    trash.empty(library)
    people.settle()
    assert not people.photos["a0.jpg"].faces.exists() and people.who("a1") == [(None, False)]


def test_faces_of_another_library_are_refused(people, outsider):
    with pytest.raises(Refused, match="no longer there"):
        naming.name(outsider.memberships.get().library, outsider, people.ids("a0"), "Ada")
