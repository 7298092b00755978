import json
import re

import pytest

from annotator.models import Statement
from annotator.services.accounts import libraries
from tests.pictures import fill
from tests.working import import_folder

HTMX = {"HX-Request": "true"}
Verdict = Statement.Verdict


def verdicts(keyword_id):
    said = Statement.objects.filter(keyword=keyword_id, origin=Statement.Origin.PERSON)
    return dict(said.values_list("photo__name", "verdict"))


def asked(response):
    return {question.photo.name for question in response.context["review"].questions}


def test_only_editors_review_and_teach(visit, editor, viewer, outsider, sea):
    for user, status in ((editor, 200), (viewer, 403), (outsider, 404)):
        assert visit(user).get("review", sea).status_code == status
        assert visit(user).get("teach").status_code == status


@pytest.mark.parametrize(
    ("rest", "verdict"), [("confirmed", Verdict.CONFIRMED), ("rejected", Verdict.REJECTED)]
)
def test_the_rest_are_settled_at_once(as_owner, photos, sea, rest, verdict):
    yes, no, other = (photos[name].pk for name in ("se2.jpg", "fo0.jpg", "su0.jpg"))
    response = as_owner.post(
        "review", sea, headers=HTMX, confirmed=yes, rejected=no, unanswered=other, rest=rest
    )
    answered = {"se2.jpg": Verdict.CONFIRMED, "fo0.jpg": Verdict.REJECTED, "su0.jpg": verdict}
    assert verdicts(sea) == answered
    assert asked(response) == set(photos) - {"se0.jpg", "se1.jpg", *answered}
    as_owner.client.post(json.loads(response["HX-Trigger"])["toast"]["undo"])
    assert verdicts(sea) == {}


def test_a_page_left_open_overwrites_no_later_answer(visit, owner, editor, library, photos, sea):
    since = re.search(r'name="since" value="(\d+)"', visit(owner).text("review", sea))[1]
    yes, no, rest = (photos[name].pk for name in ("se2.jpg", "fo0.jpg", "su0.jpg"))
    visit(editor).post("review", sea, confirmed=yes, rejected=no)
    told = visit(owner).told("review", sea, since=since, rejected=[yes, rest], confirmed=no).message
    assert told == "sea rejected for 1 photo. Left out 2 photos answered otherwise meanwhile"
    assert verdicts(sea) == {
        "se2.jpg": Verdict.CONFIRMED,
        "fo0.jpg": Verdict.REJECTED,
        "su0.jpg": Verdict.REJECTED,
    }


def test_teaching_says_what_it_did_and_can_be_undone(as_owner, library, photos):
    told = as_owner.told("teach", name="Walks|woods", photo=[photos["fo0.jpg"].pk])
    assert told.message == "woods confirmed for 1 photo"
    as_owner.client.post(told.extra_tags)
    assert not library.keywords.filter(name__in=["Walks", "woods"]).exists()


def test_skipped_photos_stay_unanswered_and_away(as_owner, photos, sea):
    skipped, left = photos["se2.jpg"].pk, photos["se3.jpg"].pk
    response = as_owner.post("review", sea, headers=HTMX, skipped=skipped, unanswered=left)
    assert verdicts(sea) == {}
    assert {name[:2] for name in asked(response)} == {"fo", "su"}
    assert response.context["skipped"] == [skipped, left]


def test_the_end_of_the_library_is_said(as_owner, photos, sea):
    everything = [photo.pk for photo in photos.values()]
    assert (
        "Nothing left to ask"
        in as_owner.post("review", sea, headers=HTMX, confirmed=everything).text
    )


@pytest.mark.parametrize(
    "fields", [{"confirmed": "one"}, {"rejected": "9" * 30}, {"unanswered": list(range(10_001))}]
)
def test_bad_answers_are_refused(as_owner, sea, fields):
    assert as_owner.post("review", sea, headers=HTMX, **fields).status_code == 400


def test_the_queries_do_not_grow_with_the_grid(as_owner, library, sea, tmp_path):
    few = as_owner.queries("review", sea)
    import_folder(library, fill(tmp_path / "photos", each=10, tagged=2))
    assert len(asked(as_owner.get("review", sea))) == 24
    assert as_owner.queries("review", sea) <= few


def test_teaching_from_photos_confirms_them_and_leads_to_review(
    as_owner, library, photos, tmp_path
):
    foreign = import_folder(libraries.create("Other"), fill(tmp_path / "other", each=1, tagged=0))
    chosen = [photos["fo0.jpg"].pk, foreign["su0.jpg"].pk]
    assert as_owner.get("teach", photo=chosen).context["photos"] == [photos["fo0.jpg"]]
    response = as_owner.post("teach", name="Walks|woods", photo=chosen)
    woods = library.keywords.get(name="woods").pk
    assert response.url == as_owner.url("review", woods)
    assert verdicts(woods) == {"fo0.jpg": Verdict.CONFIRMED}


def test_a_bad_name_keeps_the_selection(as_owner, photos):
    response = as_owner.post("teach", name=" | ", photo=photos["fo0.jpg"].pk)
    assert response.status_code == 400
    assert "needs a name" in response.text
    assert "fo0.jpg" in response.text


def test_a_limited_review_keeps_to_its_photos_and_goes_on(as_owner, library, photos, train):
    train("patsi")
    scope = f"photos={photos['fo3.jpg'].pk},{photos['se2.jpg'].pk}"
    forest, sea = (library.keywords.get(name=name).pk for name in ("forest", "sea"))
    first = as_owner.client.get(f"{as_owner.url('review_first')}?{scope}").url
    assert first == f"{as_owner.url('review', forest)}?{scope}"
    page = as_owner.client.get(first)
    assert asked(page) == {"fo3.jpg", "se2.jpg"}
    assert 'class="button" name="rest" value="confirmed"' in page.text
    answers = {"confirmed": photos["fo3.jpg"].pk, "unanswered": photos["se2.jpg"].pk}
    response = as_owner.client.post(first, answers, headers=HTMX)
    assert response["HX-Redirect"] == f"{as_owner.url('review', sea)}?{scope}"
    assert "forest confirmed for 1 photo" in as_owner.client.get(response["HX-Redirect"]).text


def test_the_viewer_accepts_all_but_what_was_answered_since(as_owner, library, photos, sea):
    photo, forest = photos["su2.jpg"].pk, library.keywords.get(name="forest").pk
    as_owner.post("review", sea, rejected=photo)
    told = as_owner.told("change_photos", do="accept", photos=photo, value=f"{sea} {forest} 999999")
    assert told.message == "Confirmed forest"
    assert verdicts(sea) == {"su2.jpg": Verdict.REJECTED}
    assert verdicts(forest) == {"su2.jpg": Verdict.CONFIRMED}
    as_owner.client.post(told.extra_tags)
    assert verdicts(forest) == {}
