from annotator.services.keywords import tagging
from annotator.services.photos import photo_edits, trash
from annotator.services.undo import undo


def test_only_editors_see_the_history(visit, editor, viewer, outsider):
    for user, status in ((editor, 200), (viewer, 403), (outsider, 404)):
        assert visit(user).get("history").status_code == status


def test_it_says_who_changed_what_and_offers_what_can_be_undone(
    as_owner, owner, editor, library, photos
):
    one = [photos["su0.jpg"].pk]
    overtaken = photo_edits.set_details(library, owner, one, caption="Mine")
    theirs = photo_edits.set_details(library, editor, one, caption="Theirs")
    tagged = tagging.tag(library, owner, one, ["<b>dusk"])
    undone = undo(library, owner, trash.discard(library, owner, one).pk).change
    text = as_owner.text("history")
    assert "Tagged 1 photo with &lt;b&gt;dusk" in text and "editor ·" in text
    assert "nothing to undo" in text and 'alt="su0.jpg"' in text
    changes = (overtaken, theirs, tagged, undone)
    assert [one for one in changes if as_owner.url("undo", one.pk) in text] == [tagged]
    assert "editor ·" not in as_owner.text("history", mine="")


def test_the_queries_do_not_grow_with_the_list(as_owner, owner, library, photos):
    tagging.tag(library, owner, [photos["su0.jpg"].pk], ["dusk"])
    few = as_owner.queries("history")
    for photo in photos.values():
        tagging.tag(library, owner, [photo.pk], ["dawn"])
    assert as_owner.queries("history") == few
