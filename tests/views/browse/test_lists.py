import re

import pytest
from django.test import Client

from annotator.services.photos import albums, photo_edits, saved_searches, trash
from tests.pictures import fill, picture, put, xmp
from tests.working import import_folder

PAGES = "timeline favourites ratings folders albums search similar_to_picture"
EDITORS_PAGES = "trash duplicates identical upload"


def names(response):
    stretches = response.context["outline"]["stretches"]
    return sorted(tile["name"] for stretch in stretches for tile in stretch["tiles"])


@pytest.mark.parametrize("page", [*PAGES.split(), *EDITORS_PAGES.split()])
def test_who_sees_each_page_of_an_empty_library(page, visit, owner, viewer, outsider):
    assert visit(owner).get(page).status_code == 200
    assert visit(viewer).get(page).status_code == (200 if page in PAGES.split() else 403)
    assert visit(outsider).get(page).status_code == 404


def test_queries_do_not_grow_with_the_lists(as_owner, owner, library, tmp_path):
    album = albums.create(library, "All")

    def grow(each):
        fill(tmp_path / "in", each, each)
        for seed in range(each - 1):
            for name in ("a", "b"):
                put(tmp_path / f"in/more{seed}/{name}.jpg", picture("sea", seed, quality=70))
        photos = import_folder(library, tmp_path / "in", schedule=True)
        ids = [photo.pk for photo in photos.values()]
        photo_edits.set_details(library, owner, ids, rating=3, favourite=True)
        trash.discard(library, owner, [p.pk for name, p in photos.items() if "fo" in name])
        albums.add(album, owner, ids)
        for seed in range(each):
            albums.add(albums.create(library, f"Album {seed}"), owner, [ids[seed]])
            saved_searches.save(library, f"Search {seed}", "sea")
        assert "Keep only" in as_owner.text("duplicates") and "b.jpg" in as_owner.text("identical")
        counts = {page: as_owner.queries(page) for page in f"{PAGES} {EDITORS_PAGES}".split()}
        first = photos["se0.jpg"].pk
        return counts | {
            "album": as_owner.queries("album", album.pk),
            "results": as_owner.queries("search", q="sea"),
            "related": as_owner.queries("related", q="sea OR sunset"),
            "stretch": as_owner.queries("grid_stretch", 0),
            "similar": as_owner.queries("similar", first),
            "photo": as_owner.queries("photo", first),
        }

    assert grow(2) == grow(6)


def test_home_leads_to_the_library_shown_last(as_owner, owner, outsider, library):
    other = outsider.memberships.get().library
    other.memberships.create(user=owner, role=1)
    assert as_owner.client.get("/").url == f"/l/{library.pk}/"
    assert "Another" in as_owner.text("timeline")
    as_owner.client.get(f"/l/{other.pk}/")
    assert as_owner.client.get("/").url == f"/l/{other.pk}/"
    other.memberships.filter(user=owner).delete()
    assert as_owner.client.get("/").url == f"/l/{library.pk}/"


def test_home_without_a_library(db, django_user_model):
    client = Client()
    client.force_login(django_user_model.objects.create_user("new"))
    assert client.get("/", follow=True).resolver_match.url_name == "libraries"


def test_favourites_and_ratings(as_owner, owner, library, photos):
    photo_edits.set_details(library, owner, [photos["se0.jpg"].pk], favourite=True, rating=5)
    photo_edits.set_details(library, owner, [photos["fo1.jpg"].pk], rating=2)
    assert names(as_owner.get("favourites")) == ["se0.jpg"]
    assert names(as_owner.get("ratings")) == ["fo1.jpg", "se0.jpg"]
    assert names(as_owner.get("ratings", stars="2")) == ["fo1.jpg"]
    assert len(names(as_owner.get("ratings", stars="0"))) == 10


def test_folders_open_level_by_level(as_owner, library, tmp_path):
    for seed, path in enumerate(["2019/Rome/a.jpg", "2019/Oslo/b.jpg", "2019 x/c.jpg", "d.jpg"]):
        put(tmp_path / "in" / path, picture(seed=seed))
    import_folder(library, tmp_path / "in")
    top = as_owner.get("folders")
    children = top.context["children"]
    assert [(one.name, one.count) for one in children] == [("2019", 2), ("2019 x", 1)]
    assert len(names(top)) == 4
    year = as_owner.get("folders", folder=children[0].key)
    assert names(year) == ["a.jpg", "b.jpg"]
    rome = as_owner.get("folders", folder=year.context["children"][1].key)
    assert names(rome) == ["a.jpg"]
    assert [name for _, name in rome.context["trail"]] == ["2019", "Rome"]
    above_the_top = children[0].key.split(".")[0] + ".1"
    for key in ("x", "999.9", above_the_top):
        assert as_owner.get("folders", folder=key).status_code == 404


def test_an_album_from_start_to_end(as_owner, library, photos):
    as_owner.post("create_album", name="Best")
    album = library.albums.get()
    as_owner.post("change_photos", do="add-to-album", value=album.pk, photos=photos["su1.jpg"].pk)
    taken = 'There is an album "Best" already.'
    assert as_owner.told("create_album", name="best").message == taken
    fields = {"do": "add-to-new-album", "value": "BEST", "photos": photos["su2.jpg"].pk}
    assert as_owner.told("change_photos", **fields).message == taken
    as_owner.post("rename_album", album.pk, name="Better")
    assert "Better</strong><span>1 photo<" in as_owner.text("albums")
    assert "needs from 1" in as_owner.told("rename_album", album.pk, name=" ").message
    undo = as_owner.told("delete_album", album.pk).extra_tags
    assert as_owner.get("album", album.pk).status_code == 404
    as_owner.client.post(undo)
    assert names(as_owner.get("album", album.pk)) == ["su1.jpg"]


def test_a_shared_album_is_marked_wherever_it_is_offered(as_owner, library, photos):
    album = albums.create(library, "Trip")

    def marks():
        pages = as_owner.get("albums"), as_owner.get("album", album.pk)
        return ["Shared</span>" in one.text for one in (*pages, as_owner.post("album_choices"))]

    assert not any(marks())
    as_owner.post("share_album", album.pk, days="")
    assert album.links.exists() and all(marks())


def test_a_saved_search_stays_current(as_owner, library, photos):
    as_owner.post("save_search", name="Water", q="sea is:given")
    saved = library.saved_searches.get()
    assert "2 photos" in as_owner.text("search_cover", saved.pk)
    as_owner.post("change_photos", do="tag", value="sea", photos=photos["se3.jpg"].pk)
    assert "3 photos" in as_owner.text("search_cover", saved.pk)
    as_owner.post("delete_search", saved.pk)
    assert "Water</strong>" not in as_owner.text("albums")


def test_emptying_the_trash_leaves_the_files(as_owner, photos, tmp_path):
    as_owner.post("change_photos", do="trash", photos=photos["su0.jpg"].pk)
    assert names(as_owner.get("trash")) == ["su0.jpg"]
    page = as_owner.get("trash")
    assert "Remove 1 photo for good?" in page.text
    as_owner.post("change_photos", do="trash", photos=photos["fo3.jpg"].pk)
    assert "Reload the trash" in as_owner.told("empty_trash").message
    told = as_owner.told("empty_trash", since=page.context["contents"].revision).message
    assert told == "Removed 1 photo for good. Kept 1 photo trashed or changed since you looked"
    as_owner.post("change_photos", do="restore", photos=photos["fo3.jpg"].pk)
    assert names(as_owner.get("trash")) == []
    assert as_owner.get("thumbnail", photos["su0.jpg"].pk).status_code == 404
    assert (tmp_path / "photos/set0/su0.jpg").exists()


def test_viewers_get_no_controls(visit, viewer, editor, photos):
    controls = re.compile("data-do=|data-saves=|Add photos|Trash")
    for page in (["timeline"], ["photo", photos["se0.jpg"].pk]):
        assert controls.search(visit(editor).text(*page))
        assert not controls.search(visit(viewer).text(*page))


def test_names_stay_text(as_owner, library, tmp_path):
    markup = "<img src=x>"
    put(tmp_path / f"in/{markup}/{markup}.jpg", picture(xmp=xmp(["&lt;img src=x&gt;"])))
    put(tmp_path / "in/other.jpg", picture(seed=1))
    photo = import_folder(library, tmp_path / "in")[f"{markup}.jpg"]
    as_owner.post("change_photos", do="caption", value=f"</textarea>{markup}", photos=photo.pk)
    as_owner.post("change_photos", do="add-to-new-album", value=markup, photos=photo.pk)
    pages = (["timeline"], ["folders"], ["albums"], ["photo", photo.pk], ["similar", photo.pk])
    for text in [*(as_owner.text(*page) for page in pages), as_owner.text("search", q=markup)]:
        assert "img src=x" in text and markup not in text


@pytest.mark.parametrize("value", ["x", "-1", "9" * 30, "\0", "²", "1,2", "nan,0,1,1"])
def test_a_mangled_address_is_never_a_server_error(value, as_owner, photos):
    photo = photos["se0.jpg"].pk
    for field in ["q", "order", "album", "folder", "like", "picture", "anchor", "position", "day"]:
        for page in (["grid_outline"], ["grid_ids"], ["search"], ["photo", photo]):
            assert as_owner.get(*page, **{"q": "sea", field: value}).status_code < 500
    assert as_owner.get("similar", photo, box=value).status_code == 200
    assert as_owner.get("duplicates", page=value).status_code == 200
    assert as_owner.get("upload_outcomes", file=value).status_code < 500
    assert as_owner.get("grid_stretch", 10**30).json()["tiles"] == []
