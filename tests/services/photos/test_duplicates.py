import io
import random

import numpy as np
import pytest
from PIL import Image, ImageDraw

from annotator.errors import Refused
from annotator.imaging.sketches import same_picture, sketch_of
from annotator.models import Photo
from annotator.models.hash_parts import PARTS, values_near
from annotator.queries import near_hashes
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
    assert not near_hashes.has_uncompared(library)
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


@pytest.fixture
def work(monkeypatch):
    """Counts the rows of hashes and the thumbnails that are read."""
    counts, rows, sketch = {"rows": 0, "thumbnails": 0}, near_hashes._rows, duplicates._sketch

    def counted_rows(photos):
        counts["rows"] += len(found := rows(photos))
        return found

    def counted_sketch(photo):
        counts["thumbnails"] += 1
        return sketch(photo)

    monkeypatch.setattr(near_hashes, "_rows", counted_rows)
    monkeypatch.setattr(duplicates, "_sketch", counted_sketch)
    return counts


def add_strangers(library, count):
    hashes = np.random.default_rng(0).integers(-(2**63), 2**63, count).tolist()
    alike = Photo.objects.values("width", "height", "taken_seconds").first()
    Photo.objects.bulk_create(
        Photo(library=library, slot=slot, perceptual_hash=value, revision=0, **alike)
        for slot, value in enumerate(hashes, library.slots_used)
    )
    library.slots_used = library.slots_compared = library.slots_used + count
    library.save()


def test_a_new_photo_costs_only_its_neighbours(library, copies, tmp_path, work):
    add_strangers(library, 1000)
    put(tmp_path / "in/later.jpg", picture("sea", 50, (480, 320), quality=40))
    import_folder(library, tmp_path / "in", schedule=True)
    assert groups(library) == [["large.jpg", "later.jpg", "small.jpg"]]
    assert work["rows"] < 40 and 3 <= work["thumbnails"] < 8


def test_an_edited_photo_leaves_its_group_and_costs_as_little(library, copies, tmp_path, work):
    add_strangers(library, 1000)
    edited = Image.open(tmp_path / "in/large.jpg")
    ImageDraw.Draw(edited).rectangle((200, 120, 270, 190), fill="white")
    put(tmp_path / "in/large.jpg", jpeg(edited))
    assert (
        import_folder(library, tmp_path / "in", schedule=True)["large.jpg"] == copies["large.jpg"]
    )
    assert groups(library) == [] and not library.photos.exclude(copy_group=None)
    put(tmp_path / "in/large.jpg", picture("sea", 50, (480, 320)))
    import_folder(library, tmp_path / "in", schedule=True)
    assert groups(library) == [["large.jpg", "small.jpg"]] and work["rows"] < 80


def test_a_frame_of_a_time_lapse_is_compared_with_few(library, tmp_path, work, monkeypatch):
    monkeypatch.setattr(duplicates, "LARGEST_GROUP", 3)
    monkeypatch.setattr(near_hashes, "MOST_NEIGHBOURS", 2)
    for qualities in (range(80, 94), [94]):
        work["thumbnails"] = 0
        for quality in qualities:
            put(tmp_path / f"in/{quality}.jpg", picture("sea", 50, (240, 160), quality=quality))
        import_folder(library, tmp_path / "in", schedule=True)
    assert list(map(len, groups(library))) == [3] * 5 and work["thumbnails"] <= 10


def test_no_near_hash_escapes_every_part():
    chance = random.Random(0)
    for _ in range(300):
        one = chance.getrandbits(64)
        other = one ^ sum(1 << bit for bit in chance.sample(range(64), 8))
        one, other = np.array([one, other], np.uint64).view(np.int64).tolist()
        assert any(values_near(other, n, 0)[0] in values_near(one, n, 8) for n in range(PARTS))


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
