"""Whether a file has anything in common with those that a library has read.

Nearly every new file has not. This is asked with the library locked, so it is plain SQL,
without the ORM's overhead.
"""

from django.db import connection

from annotator.models import File, Photo

_READ = f"SELECT 1 FROM {File._meta.db_table} WHERE library_id = %s AND photo_id IS NOT NULL"


def shares_content(file: File) -> bool:
    """Its bytes with a file, or its pixels with a file or a photo."""
    photos = f"SELECT 1 FROM {Photo._meta.db_table} WHERE library_id = %s"
    return (
        _exists(f"{_READ} AND sha256 = %s", file.library_id, file.sha256)
        or _exists(f"{_READ} AND fingerprint = %s", file.library_id, file.fingerprint)
        or _exists(f"{photos} AND fingerprint = %s", file.library_id, file.fingerprint)
    )


def has_raw_or_jpeg_namesake(file: File) -> bool:
    query = f"{_READ} AND stem = %s AND is_raw <> %s"
    return _exists(query, file.library_id, file.stem, file.is_raw)


def _exists(query: str, *values: int | str) -> bool:
    with connection.cursor() as cursor:
        cursor.execute(f"{query} LIMIT 1", values)
        return cursor.fetchone() is not None
