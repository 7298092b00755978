import pytest

from annotator.errors import Refused
from annotator.models import Source
from annotator.queries.search.search import search
from annotator.services.ingest import exclusions, sources
from annotator.services.ingest.excluded_photos import left_out
from annotator.services.ingest.walking import walk
from annotator.services.photos import trash
from annotator.services.work import scheduling
from tests.pictures import picture, put
from tests.working import import_folder

FOLDERS = {"Private", "2019/Private", "Rejects", "Smith, John", "John", "Trip [1]/Raw [old]"}
FAMILY = "Family [é]"


@pytest.fixture
def family(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    for seed, name in enumerate(sorted(FOLDERS)):
        put(tmp_path / "pics" / FAMILY / name / f"{seed}.jpg", picture("sea", seed))
    (tmp_path / "link").symlink_to(tmp_path / "pics")
    return tmp_path / "pics" / FAMILY


def missed(source, family):
    paths = {listing.path for listing in walk(source.path, source.excludes)}
    return {name for name in FOLDERS if str(family / name) not in paths}


TYPED = {
    "private": {"Private", "2019/Private"},
    "Private/": {"Private", "2019/Private"},
    "Priv*": {"Private", "2019/Private"},
    "/Private": {"Private"},
    "./Private": {"Private"},
    ".\\2019\\Private": {"2019/Private"},
    "2019//Private/": {"2019/Private"},
    "{family}/Private/": {"Private"},
    '"{family}/2019/Private"': {"2019/Private"},
    f"~/pics/{FAMILY}/Private": {"Private"},
    f"~/link/{FAMILY}/Private": {"Private"},
    f"pics/{FAMILY}/Private": {"Private"},
    "Rejects, Private": {"Rejects", "Private", "2019/Private"},
    "Rejects;./Private,": {"Rejects", "Private"},
    "Smith, John": {"Smith, John"},
    "Raw [old]": {"Trip [1]/Raw [old]"},
}


@pytest.mark.parametrize("typed", TYPED)
def test_an_exclusion_works_as_typed_and_once_a_folder_above_is_added(library, family, typed):
    source = sources.add(library, str(family), [typed.format(family=family)])
    assert missed(source, family) == TYPED[typed]
    assert exclusions.understood(source.excludes, source.path) == source.excludes
    assert exclusions.idle_notice(source.excludes, source.path) == ""
    for above in family.parents[:2]:
        assert missed(sources.add(library, str(above)), family) == TYPED[typed]


def test_those_that_the_first_release_stored_begin_to_work(library, family):
    typed = ["./Private", f"{family}/John", "Rejects, 2019"]
    Source.objects.create(library=library, path=str(family), excludes=typed)
    scheduling.catch_up(library)
    assert missed(library.sources.get(), family) == {"Private", "John", "Rejects", "2019/Private"}


def test_what_cannot_work_is_refused_or_named(library, family, tmp_path):
    (tmp_path / "other" / "Private").mkdir(parents=True)
    for typed in (str(family), ".", "../x", f"{tmp_path}/other/Private"):
        with pytest.raises(Refused, match="is not a subfolder"):
            sources.add_several(library, [str(family)], [typed])
    assert not library.sources.exists()
    paths = [str(family), f"{tmp_path}/other"]
    added, notices = sources.add_several(library, paths, [f"{tmp_path}/other/Private"])
    assert ([source.excludes for source in added], notices) == ([[], ["/Private"]], [])
    assert '"Privat"' in sources.add_several(library, paths[:1], ["Privat"])[1][0]


@pytest.mark.parametrize("name", ["Private", "2019/Private/deeper", ".hidden"])
def test_a_folder_that_is_left_out_is_not_said_to_be_added(library, family, name):
    (family / name).mkdir(exist_ok=True)
    sources.add(library, str(family), ["Private"])
    with pytest.raises(Refused, match=r"cannot be added.*which leaves out"):
        sources.add(library, str(family / name))


def test_a_link_does_not_lead_into_an_excluded_folder(library, family):
    (family / "shortcut").symlink_to(family / "Private")
    assert not [one for one in walk(str(family), ["Private"]) if one.path.endswith("shortcut")]


def test_photos_excluded_later_can_go_and_return_with_their_folder(library, owner, family):
    put(family / "Private" / "copy.jpg", (family / "John" / "1.jpg").read_bytes())
    photos = import_folder(library, family)
    source = library.sources.get()
    sources.set_excludes(source, ["Private"])
    assert set(left_out(source)) == {photos["0.jpg"].pk, photos["2.jpg"].pk}
    trash.discard(library, owner, left_out(source))
    trash.empty(library)
    import_folder(library, family)
    assert (search(library).count, left_out(library.sources.get())) == (4, [])
    sources.set_excludes(source, [])
    import_folder(library, family)
    assert search(library).count == 6
