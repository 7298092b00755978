import io
import random

import pytest
from PIL import Image, ImageDraw

from annotator.errors import Refused
from annotator.imaging.sketches import same_picture, sketch_of
from annotator.models import Photo
from annotator.queries.duplicates import copies_in, open_groups, repeated_files
from annotator.queries.photos import details_of
from annotator.services import undo
from annotator.services.keywords import tagging
from annotator.services.photos import albums, duplicates, trash
from tests.datasets import dataset
from tests.pictures import fill, picture, put, xmp
from tests.working import import_folder


def jpeg(image, **options):
    out = io.BytesIO()
    image.convert("RGB").save(out, "JPEG", **options)
    return out.getvalue()


def groups(library):
    library.refresh_from_db()
    assert library.slots_compared == library.slots_used
    found = copies_in(library, list(open_groups(library)))
    return sorted([one.photo.name for one in group.photos] for group in found)


@pytest.fixture
def copies(library, tmp_path):
    """A photo, a smaller copy that carries keywords, and others of the same kind of scene."""
    folder = fill(tmp_path / "in", each=4, tagged=0)
    large = picture("sea", 50, (480, 320))
    put(folder / "large.jpg", large)
    small = Image.open(io.BytesIO(large)).reduce(2)
    put(folder / "small.jpg", jpeg(small, quality=60, xmp=xmp(["sea", "wrong"], xmp_Rating=4)))
    return import_folder(library, folder, schedule=True)


def test_copies_are_grouped_with_the_best_first(library, copies, tmp_path):
    assert groups(library) == [["large.jpg", "small.jpg"]]
    put(tmp_path / "in/later.jpg", picture("sea", 50, (480, 320), quality=40))
    put(tmp_path / "in/same bytes.jpg", picture("forest", 0))
    import_folder(library, tmp_path / "in", schedule=True)
    assert groups(library) == [["large.jpg", "later.jpg", "small.jpg"]]
    assert list(repeated_files(library)) == [copies["fo0.jpg"].pk]


def test_plain_pictures_and_pages_of_text_are_not_copies(library, tmp_path):
    for level in (0, 3, 128, 130, 255):
        put(tmp_path / f"in/flat{level}.jpg", jpeg(Image.new("L", (120, 80), level)))
        ramp = Image.linear_gradient("L").point(lambda value, by=level: (value + by) // 2)
        put(tmp_path / f"in/ramp{level}.jpg", jpeg(ramp))
        page, letters = Image.new("L", (420, 560), 255), random.Random(level)
        for y in range(40, 520, 14):
            ImageDraw.Draw(page).text((40, y), "".join(letters.choices("etaoin shr", k=70)))
        put(tmp_path / f"in/page{level}.jpg", jpeg(page))
    import_folder(library, tmp_path / "in", schedule=True)
    assert groups(library) == []


def test_different_subjects_in_the_same_frame_are_not_copies():
    def framed(*subject):
        image = Image.new("RGB", (300, 200))
        draw = ImageDraw.Draw(image)
        draw.rectangle((12, 12, 288, 188), fill=(90, 150, 230))
        draw.polygon(subject, fill=(60, 70, 90))
        return sketch_of(jpeg(image))

    climbing = framed(130, 120, 170, 70, 160, 115)
    assert same_picture(climbing, framed(130, 120, 170, 70, 160, 115))
    assert not same_picture(climbing, framed(115, 95, 185, 100, 140, 110))


def test_real_photos_match_only_their_own_copies(library, tmp_path):
    paths = sorted(dataset("cc0").glob("*.jpg"))[:10]
    for path in paths:
        image = Image.open(path)
        image.thumbnail((400, 400))
        put(tmp_path / "in" / path.name, jpeg(image, quality=92))
        trimmed = image.crop((3, 3, image.width - 3, image.height - 3)).reduce(2)
        put(tmp_path / f"in/copy of {path.name}", jpeg(trimmed, quality=50))
    import_folder(library, tmp_path / "in", schedule=True)
    assert groups(library) == [[path.name, f"copy of {path.name}"] for path in paths]


def test_keeping_one_merges_the_others_into_it(library, owner, copies):
    large, small = copies["large.jpg"].pk, copies["small.jpg"].pk
    album = albums.create(library, "Trip")
    albums.add(album, owner, [small])
    tagging.answer(library, owner, library.keywords.get(name="wrong").pk, rejected=[large])

    def kept():
        record = details_of(library, [Photo.objects.get(pk=large)])[0].record()
        return record["keywords"], record["rating"], album.entries.filter(photo=large).exists()

    change = duplicates.keep_one(library, owner, large, [large, small])
    assert kept() == (["sea"], 4, True)
    assert Photo.objects.get(pk=small).state == Photo.State.TRASHED and groups(library) == []
    undo.undo(library, owner, change.pk)
    assert kept() == ([], None, False) and len(groups(library)) == 1


def test_a_group_kept_apart_returns_only_with_a_new_copy(library, owner, copies, tmp_path):
    duplicates.keep_all(library, owner, [copies["large.jpg"].pk, copies["small.jpg"].pk])
    put(tmp_path / "in/other.jpg", picture("forest", 77))
    import_folder(library, tmp_path / "in", schedule=True)
    assert groups(library) == []
    put(tmp_path / "in/third.jpg", picture("sea", 50, (480, 320), quality=40))
    import_folder(library, tmp_path / "in", schedule=True)
    assert len(groups(library)[0]) == 3


def test_a_stale_page_cannot_trash_the_last_copy(library, owner, copies):
    large, small, other = (copies[name].pk for name in ("large.jpg", "small.jpg", "se0.jpg"))
    with pytest.raises(Refused):
        duplicates.keep_one(library, owner, large, [large, other])
    trash.discard(library, owner, [large])
    with pytest.raises(Refused):
        duplicates.keep_one(library, owner, large, [large, small])
    assert library.photos.filter(state=Photo.State.TRASHED).count() == 1
