from annotator.models import Keyword, Statement
from annotator.services.upserts import ROWS_AT_ONCE, upsert
from tests.pictures import picture, put
from tests.working import import_folder


def test_every_row_is_written_and_the_last_of_two_counts(library, tmp_path):
    put(tmp_path / "a.jpg", picture())
    (photo,) = import_folder(library, tmp_path).values()
    names = map(str, range(ROWS_AT_ONCE + 1))
    made = Keyword.objects.bulk_create(Keyword(library=library, name=name) for name in names)
    rows = [(word.pk, verdict) for word in made for verdict in (1, 3)]
    constants = {"photo": photo.pk, "origin": 1, "revision": 0}
    upsert(Statement, ("keyword", "verdict"), rows, ("photo", "keyword"), **constants)
    assert sorted(photo.statements.values_list("keyword", "verdict")) == rows[1::2]
