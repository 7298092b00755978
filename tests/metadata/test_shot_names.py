import pytest

from annotator.metadata.shot_names import shot_name

PXL = "PXL_20240504_091500123"


@pytest.mark.parametrize(
    ("jpeg", "raw"),
    [
        (f"{PXL}.RAW-01.COVER.jpg", f"{PXL}.RAW-02.ORIGINAL.dng"),
        (f"{PXL}.RAW-01.MP.COVER.jpg", f"{PXL}.RAW-02.ORIGINAL.dng"),
        (f"{PXL}.NIGHT.RAW-01.jpg", f"{PXL}.NIGHT.RAW-02.ORIGINAL.dng"),
        (f"{PXL}.MP.jpg", f"{PXL}.dng"),
        (f"{PXL}.PORTRAIT.jpg", f"{PXL}.dng"),
        ("MVIMG_20190504_111500.jpg", "IMG_20190504_111500.dng"),
    ],
)
def test_a_pixels_files_of_one_shot_have_one_name(jpeg, raw):
    assert shot_name(jpeg) == shot_name(raw)


@pytest.mark.parametrize(
    "other", [f"{PXL[:-1]}4.jpg", f"{PXL}.RAW-01.COVER~2.jpg", f"{PXL}.PORTRAIT-02.ORIGINAL.jpg"]
)
def test_another_picture_has_another(other):
    assert shot_name(other) != shot_name(f"{PXL}.RAW-02.ORIGINAL.dng")
