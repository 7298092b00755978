def test_links_are_listed_with_their_album_and_maker(api):
    album = api("POST albums/", name="Coast")["id"]
    made = api(f"POST albums/{album}/links/")
    assert (made["album_id"], made["made_by"]) == (album, "owner")
    assert api("GET links/")["results"] == [made]


def test_the_photos_of_an_excluded_folder_can_be_trashed(api, owner, library, photos):
    owner.is_superuser = True
    owner.save()
    source = f"sources/{library.sources.get().pk}/"
    changed = api(f"PUT {source}", excludes=["set0, set1", "sett2"])
    assert (changed["excludes"], changed["left_out"]) == (["set0", "set1", "sett2"], 8)
    assert '"sett2"' in changed["notice"]
    api(f"POST {source}trash-left-out/")
    assert len(api.names()) == 4
