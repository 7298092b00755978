import pytest

from annotator.learning.context.names import Kind, kind_by_meaning, read_name
from annotator.vision.encoder.running import Encoder


@pytest.mark.parametrize(
    ("path", "kind"),
    [
        ("Wedding at the lake", Kind.EVENT),
        ("KINDERGEBURTSTAG", Kind.EVENT),
        ("cumpleanos de Ana", Kind.EVENT),
        ("花子の結婚式", Kind.EVENT),
        ("Sommerurlaub", Kind.TRIP),
        ("Lake District 2019", Kind.TRIP),
        ("Christmas tree", Kind.THING),
        ("birthday cakes", Kind.THING),
        ("cruise ship", Kind.THING),
        ("Places|Whitby", Kind.PLACE),
        ("People|Paris Hilton", Kind.PERSON),
        ("best of", Kind.REMARK),
        ("Anna & Tom", Kind.UNKNOWN),
        ("2012", Kind.REMARK),
        ("(.*", Kind.UNKNOWN),
    ],
)
def test_a_name_is_read_by_its_words(path, kind):
    assert read_name(path.split("|")).kind == kind


def test_a_thing_is_a_place_where_its_photos_were_taken_there():
    assert [read_name(["Bar"], places).kind for places in ([], ["Bar"])] == [Kind.THING, Kind.PLACE]


def test_the_encoder_reads_names_that_are_in_no_list(prepared_encoder):
    kinds = {"Pferd": Kind.THING, "Tromsø": Kind.PLACE, "Priya and Raj": Kind.UNKNOWN}
    vectors = Encoder().embed_keywords(list(kinds))
    assert list(map(kind_by_meaning, kinds, vectors)) == list(kinds.values())
