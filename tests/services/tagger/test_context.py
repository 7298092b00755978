"""Keywords that follow time, place or folder, through import, tagging and export."""

from datetime import datetime, timedelta

import pytest

from annotator.learning.context import following
from annotator.models import Statement
from annotator.queries import per_library
from annotator.queries.catalogue.catalogue import catalogue_of
from annotator.queries.catalogue.circumstances import circumstances_of
from annotator.queries.catalogue.vocabulary import vocabulary_of
from annotator.queries.keywords.explanations import Basis, Ground, explain
from annotator.queries.keywords.predictions import suggestions_for
from annotator.queries.keywords.quality import Level, quality_of
from annotator.queries.keywords.review import review
from annotator.services import undo
from annotator.services.keywords import arranging, tagging
from annotator.services.photos import trash
from annotator.services.tagger import context, context_changes, reviewing, training
from tests.pictures import SCENES, picture, put, xmp
from tests.working import drain, import_folder

WEDDING, NOON = "Anna and Tom's wedding", datetime(2019, 6, 15, 12)
DAY = [f"day{number}.jpg" for number in range(9)]
EXAMPLES, REST = DAY[:3], set(DAY[3:])
KYOTO = {"exif_GPSLatitude": "35,0.7N", "exif_GPSLongitude": "135,46.1E"}


def shoot(path, number, taken=None, keywords=(), **fields):
    if taken:
        fields["exif_DateTimeOriginal"] = taken.isoformat()
    put(path, picture(list(SCENES)[number % 3], number, xmp=xmp(keywords, **fields)))


def fill(folder, dated=True, keywords=(), day_folder=""):
    """Nine photos of one day, and twelve of other months."""
    for number, name in enumerate(DAY):
        taken = NOON + timedelta(minutes=20 * number) if dated else None
        shoot(folder / day_folder / name, number, taken, keywords if name in EXAMPLES else ())
    for number in range(10, 22):
        taken = NOON + timedelta(days=30 * number) if dated else None
        shoot(folder / f"other{number}.jpg", number, taken)
    return folder


def suggested(library, name):
    library.refresh_from_db()
    photos = list(library.photos.filter(state=0))
    found = suggestions_for(catalogue_of(library), photos)
    return {one.name for one in photos if any(s.word.name == name for s in found[one.pk])}


def word(library, name):
    return vocabulary_of(library).named(name)[0]


def tag(library, owner, photos, names, keyword):
    change = tagging.tag(library, owner, [photos[name].pk for name in names], [keyword])
    drain(library)
    return change


@pytest.fixture
def dated(library, tmp_path):
    return import_folder(library, fill(tmp_path / "photos"))


@pytest.fixture
def wedding(library, owner, dated):
    return tag(library, owner, dated, EXAMPLES, WEDDING)


def test_three_photos_suggest_their_day_and_later_imports_of_it(library, wedding, tmp_path):
    assert suggested(library, WEDDING) == REST
    quality = quality_of(library, word(library, WEDDING))
    assert (quality.level, quality.average_precision) == (Level.TIME, None)
    assert "taken on 15 June 2019" in quality.advice[0]

    shoot(tmp_path / "guest" / "late.jpg", 30, NOON + timedelta(hours=9))
    shoot(tmp_path / "guest" / "next.jpg", 31, NOON + timedelta(days=1))
    import_folder(library, tmp_path / "guest")
    assert suggested(library, WEDDING) == REST | {"late.jpg"}
    assert context.is_up_to_date(library)
    asked = review(library, word(library, WEDDING)).questions
    assert [one.photo.name for one in asked if one.confidence and not one.shown] == ["next.jpg"]


def test_why_names_the_day_and_the_examples_nearest_in_time(library, dated, wedding):
    why = explain(library, dated[DAY[5]], word(library, WEDDING))
    assert (why.basis, why.shown, why.confidence) == (Basis.CONTEXT, True, pytest.approx(0.8))
    (evidence,) = why.evidence
    assert (evidence.kind, "15 June 2019" in evidence.text) == (Ground.TIME, True)
    assert [one.photo.name for one in why.examples] == EXAMPLES[::-1]
    outside = explain(library, dated["other10.jpg"], word(library, WEDDING))
    assert (outside.shown, "kept to photos" in outside.evidence[0].text) == (False, True)


def test_a_retraining_neither_learns_from_it_nor_overrules_it(library, wedding):
    training.request(library, "patsi")
    drain(library)
    assert library.active_version.statement_count == Statement.objects.count() == 3
    assert suggested(library, WEDDING) == REST


def test_the_pictures_have_their_say_again_once_it_is_no_occasion(library, owner, wedding):
    training.request(library, "patsi")
    drain(library)
    arranging.rename(library, owner, word(library, WEDDING).id, "dog")
    drain(library)
    assert any(name.startswith("other") for name in suggested(library, "dog"))


def test_undoing_the_tags_or_trashing_an_example_ends_it(library, owner, dated, wedding):
    trashed = trash.discard(library, owner, [dated[DAY[0]].pk])
    drain(library)
    assert not suggested(library, WEDDING)
    undo.undo(library, owner, trashed.pk)
    drain(library)
    assert suggested(library, WEDDING) == REST
    undo.undo(library, owner, wedding.pk)
    drain(library)
    assert not suggested(library, WEDDING)


def test_rejections_narrow_it_at_once_and_can_be_undone(library, owner, dated, wedding):
    wrong = [dated[name].pk for name in DAY[5:7]]
    change = reviewing.answer(library, owner, word(library, WEDDING).id, [], wrong)
    assert suggested(library, WEDDING) == set(DAY[3:5])
    undo.undo(library, owner, change.pk)
    drain(library)
    assert suggested(library, WEDDING) == REST


def test_of_the_keywords_in_files_only_the_occasion_spreads(library, tmp_path):
    others = ("dog", "lumia", "ireland", "june", "2012")
    import_folder(library, fill(tmp_path, keywords=["Hochzeit", *others]))
    assert suggested(library, "Hochzeit") == REST
    assert not any(suggested(library, name) for name in others)


def test_guessed_dates_and_the_only_folder_are_no_evidence(library, tmp_path):
    import_folder(library, fill(tmp_path / "wedding", dated=False, keywords=[WEDDING]))
    assert not suggested(library, WEDDING)


def test_undated_photos_follow_the_folder_that_bears_the_name(library, tmp_path):
    import_folder(library, fill(tmp_path, False, [WEDDING], day_folder="Scans/1987 Wedding"))
    assert suggested(library, WEDDING) == REST
    assert "“1987 Wedding”" in quality_of(library, word(library, WEDDING)).advice[0]


def test_a_town_is_suggested_for_every_visit(library, owner, tmp_path):
    for number in range(30, 35):
        shoot(tmp_path / f"k{number}.jpg", number, NOON - timedelta(days=90 * number), **KYOTO)
    photos = import_folder(library, fill(tmp_path))
    tag(library, owner, photos, ["k30.jpg", "k31.jpg", "k32.jpg"], "Kyoto")
    assert suggested(library, "Kyoto") == {"k33.jpg", "k34.jpg"}
    assert quality_of(library, word(library, "Kyoto")).level == Level.PLACE


def test_the_encoder_reads_names_that_no_list_has(with_encoder, library, owner, dated):
    for name in ("Polterabend", "Hund", "Siobhan"):
        reviewing.start(library, owner, name, [dated[one].pk for one in EXAMPLES])
    assert suggested(library, "Polterabend") == REST
    assert set(catalogue_of(library).overlay.contexts) == {word(library, "Polterabend").id}


def test_a_small_change_examines_only_the_keywords_that_it_touches(
    library, owner, dated, wedding, tmp_path, monkeypatch
):
    tag(library, owner, dated, ["other10.jpg", "other11.jpg", "other12.jpg"], "cat")
    examined, follow = [], following.follow
    monkeypatch.setattr(context_changes, "DRIFT", 0.5)
    monkeypatch.setattr(
        following, "follow", lambda *given: examined.append(given[1].levels[-1]) or follow(*given)
    )

    def after(name, number, taken, keywords=()):
        examined.clear()
        shoot(tmp_path / "photos" / name, number, taken, keywords)
        import_folder(library, tmp_path / "photos")
        return set(examined)

    assert after("elsewhen.jpg", 30, NOON - timedelta(days=90), ["dog"]) == {"dog"}
    assert after("late.jpg", 31, NOON + timedelta(hours=4)) == {WEDDING}
    assert "late.jpg" in suggested(library, WEDDING)
    assert after("late.jpg", 31, NOON - timedelta(days=400)) == {WEDDING}
    assert "late.jpg" not in suggested(library, WEDDING)
    monkeypatch.setattr(context_changes, "DRIFT", 0.1)
    assert after("enough.jpg", 32, NOON - timedelta(days=200)) == {WEDDING, "cat", "dog"}


def test_a_process_with_a_catalogue_reads_no_photo_again(
    library, owner, dated, tmp_path, django_assert_num_queries
):
    shoot(tmp_path / "photos/trip/kyoto.jpg", 30, NOON, **KYOTO)
    shoot(tmp_path / "photos/undated.jpg", 31)
    import_folder(library, tmp_path / "photos")
    trash.discard(library, owner, [dated["day0.jpg"].pk])
    per_library._libraries.clear()
    read = circumstances_of(library)
    per_library._libraries.clear()
    catalogue_of(library)
    with django_assert_num_queries(1):
        taken_over = circumstances_of(library)
    assert taken_over.digest == read.digest
    tagging.tag(library, owner, [dated["day1.jpg"].pk], ["cat"])
    assert circumstances_of(library) is taken_over
