import re

import pytest
from playwright.sync_api import expect

from tests.clips import write_video
from tests.datasets import dataset
from tests.pictures import put

SHARE = """
from django.contrib.auth.models import User
from annotator.models import Library
from annotator.services.accounts import sharing
from annotator.services.photos import albums
library, user = Library.objects.get(pk={}), User.objects.get(username="admin")
album = albums.create(library, "Shared")
albums.add(album, user, list(library.photos.values_list("id", flat=True)))
print(sharing.share(album, made_by=user).secret)
"""


def wait_until(page, condition):
    page.wait_for_function(
        f"() => [...document.querySelectorAll('video')].some((v) => {condition})"
    )


def play_from(page, second):
    page.evaluate(
        """(second) => {
            const video = document.querySelector("video");
            Object.assign(video, { muted: true, currentTime: second }).play().catch(() => {});
        }""",
        second,
    )


def plays_and_seeks(page):
    wait_until(page, "v.readyState >= 2 && Math.abs(v.duration - 30) < 0.2")
    play_from(page, 27)
    wait_until(page, "v.ended")
    # Back to a part that was never fetched, and on over the edge of a segment.
    play_from(page, 15.5)
    wait_until(page, "v.currentTime > 16.6 && v.currentTime < 27 && !v.error")


@pytest.fixture(scope="module")
def clips(site, tmp_path_factory):
    folder, made = tmp_path_factory.mktemp("clips"), tmp_path_factory.mktemp("made")
    for seed, name, codec in ((1, "plain.mp4", "libx264"), (2, "old.avi", "mpeg4")):
        path = write_video(made / name, [seed, 3, 4], 10, codec=codec, sound="aac")
        put(folder / name, path.read_bytes())
    return site.new_library(folder)


@pytest.mark.parametrize(("name", "source"), [("plain.mp4", "http"), ("old.avi", "blob")])
def test_a_video_plays_and_seeks_in_the_viewer(page, clips, check_accessibility, name, source):
    page.goto(clips)
    tile = page.locator(".tile", has=page.get_by_alt_text(name))
    expect(tile).to_contain_text("0:30")
    tile.get_by_role("link").click()
    plays_and_seeks(page)
    assert page.locator("video").evaluate("(video) => video.src").startswith(source)
    check_accessibility(page)
    shown = page.locator("#stage").get_attribute("data-photo")
    page.locator(".step").click()
    expect(page.locator("#stage")).not_to_have_attribute("data-photo", shown)
    wait_until(page, "v.currentTime > 0")


@pytest.mark.parametrize("name", ["plain.mp4", "old.avi"])
def test_a_video_opens_at_its_moment(page, clips, name):
    def with_moment(route):
        answer = route.fetch()
        route.fulfill(response=answer, body=re.sub('moment="0"', 'moment="17.5"', answer.text()))

    page.goto(clips)
    page.route(re.compile(r"/photos/\d+/$"), with_moment)
    page.get_by_alt_text(name).click()
    wait_until(page, "v.played.length")
    assert page.locator("video").evaluate("(one) => one.played.start(0)") == pytest.approx(17.5)


def test_a_video_plays_and_seeks_on_a_shared_link(site, open_page, clips):
    page = open_page(site.url)
    page.goto(f"/s/{site.python(SHARE.format(clips.split('/')[2])).split()[-1]}/")
    page.locator(".justified a", has_text="0:30").first.click()
    plays_and_seeks(page)


def test_every_sample_plays(site, page):
    library = site.new_library(dataset("videos"))
    page.goto(library)
    # Of 14 clips, one holds no pictures. A motion photo is the other item.
    expect(page.locator(".tile")).to_have_count(14)
    for address in page.locator(".tile > a").evaluate_all(
        "(links) => links.map((one) => one.href)"
    ):
        page.goto(address)
        if page.locator("#live").count():
            page.locator("#live").click()
            # It would hide itself at its end.
            page.locator("video").evaluate("(video) => (video.onended = null)")
        wait_until(page, "v.readyState >= 2")
        play_from(page, 0)
        wait_until(page, "v.videoWidth && v.currentTime > 0.1 && !v.error")
        is_wide = page.locator("video").evaluate("(one) => one.videoWidth > one.videoHeight")
        width, height = (
            int(page.locator("#photo").get_attribute(it)) for it in ("width", "height")
        )
        assert is_wide == (width > height), address
