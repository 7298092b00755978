from tests.installation import Installation
from tests.lettering import sign


def test_import_waits_for_text_and_a_backup_keeps_it(tmp_path):
    sign("Zanzibar Bakery").save(tmp_path / "shop.png")
    with Installation(tmp_path / "first", TAGKIN_TEXT="on") as first:
        first.run("import", tmp_path / "shop.png")
        first.run("backup", tmp_path / "backup.tar")
    # With the reading off, the text can only have come from the backup.
    with Installation(tmp_path / "second") as second:
        second.run("restore", tmp_path / "backup.tar")
        assert [photo["text"] for photo in second.json("export", "zanzibar")] == ["Zanzibar Bakery"]


def test_the_web_process_does_not_load_the_reader(installation):
    installation.python(
        "import sys, annotation_site.urls, annotator.tasks.steps; "
        "assert not {'cv2', 'rapidocr'} & set(sys.modules)"
    )
