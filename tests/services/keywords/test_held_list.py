import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotator.errors import Refused
from annotator.metadata.vocabulary_text import parse
from annotator.queries.catalogue.vocabulary import vocabulary_of
from annotator.queries.keywords import listed
from annotator.queries.search import completion
from annotator.queries.search.search import search
from annotator.services import undo
from annotator.services.ingest import uploads
from annotator.services.keywords import arranging, held_list, keyword_lists, tagging
from annotator.services.people import naming
from annotator.services.tagger import reviewing
from tests.pictures import picture, put, xmp
from tests.working import import_folder

LIST = "[WHAT]\n\tbirds\n\t\tavocet\n\t\tgrey heron\n\t\t\t{Ardea cinerea}\n"


@pytest.fixture
def held(library, owner):
    keyword_lists.apply(library, owner, parse(LIST))
    held_list.hold(library, True)
    return library


def outside(library):
    library.refresh_from_db()
    vocabulary = vocabulary_of(library)
    return sorted(vocabulary.path(word.id) for word in listed.unlisted(vocabulary))


def test_a_typo_is_refused_wherever_it_is_typed(photos, held, owner):
    ids, typo, before = [photos["su0.jpg"].pk], "gery heron", held.keywords.count()
    avocet = held.keywords.get(name="avocet").pk
    box = {"left": 0, "top": 0, "right": 1, "bottom": 1}
    face = held.faces.create(photo_id=ids[0], slot=0, revision=1, **box)
    upload = SimpleUploadedFile("new.jpg", picture(seed=77))
    for attempt in (
        lambda: tagging.tag(held, owner, ids, ["avocet", typo]),
        lambda: uploads.receive(held, owner, upload, keywords=[typo]),
        lambda: reviewing.start(held, owner, typo),
        lambda: naming.name(held, owner, [face.pk], typo),
        lambda: arranging.create(held, owner, typo),
        lambda: arranging.nest(held, owner, avocet, typo),
    ):
        with pytest.raises(Refused, match=r'not on this library.*Did you mean "grey heron"'):
            attempt()
    assert (held.keywords.count(), held.photos.count()) == (before, len(photos))
    assert search(held, "keyword:avocet").count == 0


def test_any_name_of_a_listed_keyword_is_taken(photos, held, owner):
    names = ["Grey Heron", "ardea cinerea", "birds | grey heron", "WHAT|birds|grey heron"]
    for name, photo in zip(names, photos.values(), strict=False):
        tagging.tag(held, owner, [photo.pk], [name])
    assert search(held, 'keyword:"grey heron"').count == 4
    assert listed.as_text(held) == LIST


def test_a_plus_adds_to_the_list(photos, held, owner):
    change = tagging.tag(held, owner, [photos["su0.jpg"].pk], ["+birds|ruff", "+sea"])
    assert listed.as_text(held) == f"sea\n{LIST}\t\truff\n"
    undo.undo(held, owner, change.pk)
    assert listed.as_text(held) == LIST


def test_the_keywords_of_files_are_kept_off_the_list(held, owner, tmp_path):
    put(tmp_path / "in/a.jpg", picture())
    put(tmp_path / "in/a.xmp", xmp(["Ardea cinerea", "avocett"], ["birds|ruff"]))
    (photo,) = import_folder(held, tmp_path / "in").values()
    assert outside(held) == ["WHAT|birds|ruff", "avocett"]
    assert [search(held, f'keyword:"{n}"').count for n in ("grey heron", "avocett")] == [1, 1]
    assert listed.as_text(held) == LIST
    assert [one.value for one in completion.of_list(held, "avo")] == ["WHAT|birds|avocet"]
    with pytest.raises(Refused, match="not on this library"):
        tagging.tag(held, owner, [photo.pk], ["avocett"])
    held_list.add_present(held, owner, [held.keywords.get(name="ruff").pk])
    assert outside(held) == ["avocett"]


def test_a_library_without_a_list_is_held_to_what_it_has(library, photos):
    held_list.hold(library, True)
    assert (listed.as_text(library), outside(library)) == ("forest\nsea\nsunset\n", [])


def test_an_empty_library_cannot_be_held(library):
    with pytest.raises(Refused, match="Import a list first"):
        held_list.hold(library, True)
