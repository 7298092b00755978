from tests.catalogues import Lightroom
from tests.pictures import picture, put
from tests.working import drain


def test_preview_revise_and_apply(api, owner, library, tmp_path):
    made = Lightroom(tmp_path / "Mine.lrcat", "D:/Old")
    made.photo("a.jpg", ["owl"])
    made.database.close()
    folder = put(tmp_path / "new" / "a.jpg", picture()).parent
    api("POST imports/", 403, path=str(made.path))
    owner.is_superuser = True
    owner.save()

    address = f"imports/{api('POST imports/', 202, path=str(made.path))['id']}/"
    drain(library)
    assert api(f"GET {address}")["report"]["found"] == 0
    api(f"PUT {address}", moves={"D:\\Old": str(folder)})
    drain(library)
    assert api(f"POST {address}apply/")["status"] == "importing"
    drain(library)
    [run] = api("GET imports/")["results"]
    assert (run["status"], run["report"]["changes"]) == ("done", {"keywords added": 1})
    assert api.names(q="owl") == ["a.jpg"]
