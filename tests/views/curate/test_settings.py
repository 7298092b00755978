def test_an_administrator_renames_and_switches_starter_words(as_owner, library):
    as_owner.post("library_settings", name="Family")
    assert (library.name, library.use_starter_words) == ("Family", False)
    as_owner.post("library_settings", name="Family", starter="on")
    assert 'name="starter" checked' in as_owner.text("library_settings")


def test_a_taken_name_changes_nothing(as_owner, library, outsider):
    assert "taken" in str(as_owner.told("library_settings", name="Another"))
    assert (library.name, library.use_starter_words) == ("Photos", True)


def test_others_cannot(visit, editor, outsider):
    assert visit(editor).post("library_settings", name="Mine").status_code == 403
    assert visit(outsider).post("library_settings", name="Mine").status_code == 404
