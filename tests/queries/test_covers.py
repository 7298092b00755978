from annotator.queries.collections import albums_of
from annotator.services.editing import editing
from annotator.services.photos import albums


def test_photos_of_one_second_give_the_same_cover_in_any_order(library, owner, photos):
    ids = sorted(photo.pk for photo in photos.values())[:4]
    with editing(library) as edit:
        edit.touch(ids, taken_seconds=1_000_000_000)
    album = albums.create(library, "Burst")
    for pk in ids:
        albums.add(album, owner, [pk])
        library.refresh_from_db()
        assert albums_of(library)[0].cover.pk == ids[0]
