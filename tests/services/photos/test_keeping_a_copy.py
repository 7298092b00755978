from annotator.queries.duplicates import copies_in
from annotator.services.photos import duplicates, photo_edits
from tests.imaging.pictures import scene
from tests.services.ingest.shoebox import DATE, Shoebox, jpeg


def test_the_cameras_original_comes_first_and_a_kept_copy_gains_its_details(
    library, owner, tmp_path
):
    box = Shoebox(library, owner, tmp_path)
    box.put("resaved.jpg", jpeg(1, quality=100))
    box.put("small.jpg", jpeg(scene(1).resize((90, 60)), DATE, "Model 1"))
    original = box.add("original.jpg", jpeg(1, DATE, "Model 1", quality=80))
    library.photos.update(copy_group=0)
    (group,) = copies_in(library, [0])
    assert [one.photo.name for one in group.photos] == ["original.jpg", "resaved.jpg", "small.jpg"]

    kept = box.photo("resaved.jpg")
    duplicates.keep_one(library, owner, kept.pk, [kept.pk, original.pk])
    box.exiftool("resaved.jpg", "-Subject=saved again")
    for step in (box.scan, box.export, (tmp_path / "resaved.jpg.xmp").unlink, box.scan):
        step()
        assert box.values(kept, "taken", "camera") == ("2019-07-14T10:11:12", "Model 1")


def test_a_kept_pick_gains_the_credits_of_a_rejected_copy_and_stays_a_pick(
    library, owner, tmp_path
):
    box = Shoebox(library, owner, tmp_path)
    kept, other = box.add("a.jpg", jpeg(1)), box.add("b.jpg", jpeg(1, quality=60))
    library.photos.update(copy_group=0)
    photo_edits.set_details(library, owner, [kept.pk], picked=True)
    photo_edits.set_details(library, owner, [other.pk], rating=-1, creator="Ann", identifier="M 1")
    duplicates.keep_one(library, owner, kept.pk, [kept.pk, other.pk])
    box.scan()
    assert box.values(kept, "picked", "rating", "creator", "identifier") == (
        True,
        None,
        "Ann",
        "M 1",
    )
