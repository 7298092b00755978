from urllib.parse import urlsplit

import pytest
from django.contrib.messages import get_messages

from annotator.models import Features, Statement
from annotator.queries.shoots import steps
from annotator.services.keywords import tagging
from annotator.services.photos import albums
from tests.pictures import fill
from tests.working import import_folder

Verdict = Statement.Verdict


def said():
    rows = Statement.objects.filter(origin=Statement.Origin.PERSON)
    return set(rows.values_list("photo__name", "keyword__name", "verdict"))


class Page:
    """A step as the browser has it."""

    def __init__(self, client, url):
        self.client, self.response = client, client.get(url)
        self.path, self.context = urlsplit(url).path, self.response.context
        self.step, self.shoot = self.context["step"], self.context["shoot"]
        self.ids = {tile.photo.name: tile.photo.pk for tile in self.step.tiles}

    def send(self, ticked=(), offered=(), **fields):
        fields |= {"keyword": self.step.word.id} if self.step.word else {}
        fields |= {
            "kind": self.step.kind,
            "since": self.context["request"].library.revision,
            "shown": ",".join(map(str, self.step.shown)),
            "ticked": [self.ids[name] for name in ticked],
            "offered": [self.ids[name] for name in offered],
        }
        url = f"{self.path}?{self.context['here']}"
        response = self.client.post(url, fields, headers={"Referer": url})
        toasts = list(get_messages(response.wsgi_request))
        following = Page(self.client, response.url)
        following.toast = toasts[-1] if toasts else None
        return following


@pytest.fixture
def start(as_owner, photos):
    return lambda query="": Page(as_owner.client, f"{as_owner.url('shoot')}?{query}")


@pytest.fixture
def unnamed(library, tmp_path):
    return import_folder(library, fill(tmp_path / "more", each=5, tagged=0))


def test_a_true_user_keywords_everything_and_nothing_else_is_stated(start):
    page, asked = start(), []
    while page.step.kind == "keyword":
        asked.append(page.step.word.name)
        page = page.send([name for name in page.ids if name[:2] == asked[-1][:2]])
    assert sorted(asked) == ["forest", "sea", "sunset"]
    assert said() == {(f"{w[:2]}{n}.jpg", w, Verdict.CONFIRMED) for w in asked for n in (2, 3)}
    assert "Every photo has a keyword" in page.response.text


def test_only_a_photo_that_came_ticked_is_rejected_and_undo_takes_all_back(start, sea):
    page = start(f"keyword={sea}").send(["se2.jpg"], offered=["se2.jpg", "fo2.jpg"])
    assert said() == {("se2.jpg", "sea", Verdict.CONFIRMED), ("fo2.jpg", "sea", Verdict.REJECTED)}
    assert page.step.word.id != sea
    page.client.post(page.toast.extra_tags)
    assert said() == set()


def test_skipping_everything_states_nothing_and_ends_at_what_is_left(start):
    page = start()
    for _ in range(10):
        if page.step.kind != "left":
            page = page.send(page.ids, skip=1)
    assert (page.step.kind, len(page.ids), said()) == ("left", 6, set())
    guesses = {tile.photo.name: tile.guesses[0].name for tile in page.step.tiles}
    assert guesses["fo3.jpg"] == "forest"
    page = page.send(["fo2.jpg"], name="Trees|oak, May")
    assert said() == {("fo2.jpg", "oak", Verdict.GIVEN), ("fo2.jpg", "May", Verdict.GIVEN)}
    assert (page.step.kind, len(page.ids)) == ("left", 5)


def test_a_group_is_named_once(as_owner, unnamed):
    page = Page(as_owner.client, as_owner.url("shoot"))
    assert page.step.kind == "group"
    assert "2 groups to name" in page.response.text
    group = list(page.ids)[:5]
    assert len({name[:2] for name in group}) == 1
    assert "Type a keyword" in page.send(group, name=" ").toast.message
    assert "Tick the photos" in page.send(name="walk").toast.message
    following = page.send(group, name="walk")
    assert said() == {(name, "walk", Verdict.GIVEN) for name in group}
    assert following.shoot.left == 10
    assert not following.ids.keys() & set(group)


def test_a_keyword_s_photos_can_be_given_another(start, sea):
    start(f"keyword={sea}").send(["se2.jpg"], offered=["se2.jpg", "se3.jpg"], name="lake")
    assert said() == {("se2.jpg", "lake", Verdict.GIVEN)}


def test_an_answered_page_comes_back_as_answered(start, sea):
    page = start(f"keyword={sea}")
    page.send(["se2.jpg"], offered=["se2.jpg", "se3.jpg"])
    again = start(f"keyword={sea}&shown={','.join(map(str, page.step.shown))}")
    assert again.ids == page.ids
    answers = {tile.photo.name: tile.ticked for tile in again.step.tiles if tile.answered}
    assert answers == {"se2.jpg": True, "se3.jpg": False}


def test_a_second_tab_overwrites_nothing(start, sea):
    one, other = start(f"keyword={sea}"), start(f"keyword={sea}")
    one.send(offered=["se2.jpg"])
    assert "answered otherwise" in other.send(["se2.jpg", "se3.jpg"]).toast.message
    assert said() == {("se2.jpg", "sea", Verdict.REJECTED), ("se3.jpg", "sea", Verdict.CONFIRMED)}


def test_a_name_typed_in_a_second_tab_overwrites_no_rejection(start, sea):
    one, other = start(f"keyword={sea}"), start("left=0")
    one.send(offered=["se2.jpg"])
    for ticked in (["se2.jpg"], ["se2.jpg", "se3.jpg"]):
        assert "Left out 1 photo" in other.send(ticked, name="Sea").toast.message
    assert said() == {("se2.jpg", "sea", Verdict.REJECTED), ("se3.jpg", "sea", Verdict.GIVEN)}


def test_it_keeps_to_an_album_or_a_selection(start, library, owner, photos, sea, as_owner):
    chosen = [photos[name].pk for name in ("se3.jpg", "fo3.jpg")]
    albums.create_with(library, owner, "Walk", chosen)
    album = library.albums.get().pk
    assert f"shoot/?order=album&amp;album={album}" in as_owner.text("album", album)
    for scope in (f"album={album}", f"photos={chosen[0]},{chosen[1]}"):
        assert set(start(f"{scope}&keyword={sea}").ids) == {"se3.jpg", "fo3.jpg"}


def test_a_large_shoot_comes_in_parts_that_stay_put(start, monkeypatch, library, owner):
    monkeypatch.setattr(steps, "PART", 4)
    page = start("q=is:untagged&left=0")
    first = set(page.ids)
    assert "These are 1 to 4 of 6" in page.response.text
    page = page.send(first, name="seen")
    assert "This part is done" in page.response.text
    rest = set(start(f"{page.context['next_part']}&left=0").ids)
    assert (len(first), len(rest), first & rest) == (4, 2, set())


@pytest.mark.parametrize("analysed", [[], ["se2.jpg"]])
def test_photos_that_are_not_analysed_can_be_keyworded(start, photos, analysed):
    Features.objects.exclude(slot__in=[photos[name].slot for name in analysed]).delete()
    assert f"{12 - len(analysed)} photos have not been analysed" in start().response.text
    start("left=0").send(["su3.jpg"], name="dusk")
    assert said() == {("su3.jpg", "dusk", Verdict.GIVEN)}


def test_a_heading_on_every_photo_leaves_them_to_be_named(library, owner, as_owner, tmp_path):
    found = import_folder(library, fill(tmp_path / "photos", each=6, tagged=2))
    tagging.tag(library, owner, [photo.pk for photo in found.values()], ["holiday"])
    assert Page(as_owner.client, as_owner.url("shoot")).shoot.left == 12


def test_long_names_show_whole_with_their_parent(start, library, owner, photos, as_owner):
    name = "Small pearl-bordered <b>fritillary</b>, underside"
    tagging.tag(library, owner, [photos["se2.jpg"].pk], [f"Butterflies|{name}"])
    keyword = library.keywords.get(name=name).pk
    for text in (start(f"keyword={keyword}").response.text, as_owner.text("review", keyword)):
        assert "Butterflies › </span>Small pearl-bordered &lt;b&gt;fritillary" in text


def test_odd_addresses(as_owner, photos):
    for name, value, status in (
        ("at", "x", 400),
        ("at", "1-" * 4000 + "1....", 400),
        ("at", "999999999999999.7.8.9.9", 200),
        ("at", "0....", 200),
        ("shown", "a", 404),
        ("shown", "9" * 40, 200),
        ("left", "-5", 200),
        ("keyword", "999999", 200),
        ("album", "999", 404),
        ("photos", "x", 400),
        ("q", "nothing-has-this", 200),
    ):
        assert as_owner.get("shoot", **{name: value}).status_code == status, (name, value)
