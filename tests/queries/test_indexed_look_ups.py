"""Indexes on expressions are used only by queries that spell them exactly."""

import pytest
from django.db import connection

from annotator.models import Folder
from annotator.models.hash_parts import PARTS
from annotator.queries.near_hashes import near_in_part
from annotator.services.ingest.scanning import folders_at


@pytest.fixture(autouse=True)
def many_rows(library):
    Folder.objects.bulk_create(Folder(library=library, path=f"/{number}") for number in range(3000))
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("ANALYZE annotator_folder; SET LOCAL enable_seqscan = off")


@pytest.mark.parametrize("part", range(PARTS))
def test_near_hashes_are_found_by_index(library, part):
    assert f"hash_part_{part}" in near_in_part(library, -12345, part).explain()


@pytest.mark.parametrize("count", [1, 3])
def test_folders_are_found_by_index(library, count):
    found = folders_at(library, [f"/{number}" for number in range(count)])
    assert "folder_paths" in found.explain() and len(found) == count
