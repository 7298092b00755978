import gc
import weakref

from annotator.learning import methods
from annotator.queries import per_library
from annotator.queries.catalogue.catalogue import catalogue_of
from annotator.queries.tagger.versions import load_version
from annotator.services.accounts import libraries
from tests.pictures import fill
from tests.working import import_folder


def test_busy_libraries_load_their_models_once_each(owner, tmp_path, monkeypatch):
    folder = fill(tmp_path, each=2, tagged=2)
    busy = [libraries.create(name, owner) for name in "abcd"]
    for library in busy:
        import_folder(library, folder, schedule=True)
    per_library._libraries.clear()
    loaded, load = [], methods.load
    monkeypatch.setattr(methods, "load", lambda path: loaded.append(path) or load(path))
    for library in busy * 3:
        load_version(library.active_version_id)
    assert len(loaded) == 4


def test_a_library_out_of_use_gives_up_its_memory_unless_it_is_among_the_last(owner, monkeypatch):
    five = [libraries.create(name, owner) for name in "abcde"]
    held = [weakref.ref(catalogue_of(library)) for library in five]
    assert all(one() for one in held)
    monkeypatch.setattr(per_library, "UNUSED_SECONDS", 0)
    catalogue_of(five[0])
    gc.collect()
    assert [bool(one()) for one in held] == [True, False, False, True, True]
