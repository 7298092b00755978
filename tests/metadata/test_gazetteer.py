import numpy as np
import pytest

from annotator.metadata.gazetteer import gazetteer, on_globe


def test_finds_the_same_towns_as_measuring_to_each():
    towns, random = gazetteer(), np.random.default_rng(0)
    everywhere = on_globe(*towns.position)
    points = [*everywhere[random.choice(len(everywhere), 12)], on_globe(90, 0), on_globe(-17, 180)]
    for point in points:
        distances = np.linalg.norm(everywhere - point, axis=1)
        rows, found = towns.within(60, point)
        assert sorted(rows) == np.flatnonzero(distances <= 60).tolist()
        assert found == pytest.approx(distances[rows])


def test_a_damaged_cache_is_made_again(tmp_path, monkeypatch):
    expected = gazetteer().names.tolist()
    monkeypatch.setenv("TAGKIN_MODEL_CACHE", str(tmp_path))
    gazetteer.__wrapped__()
    [kept] = tmp_path.iterdir()
    whole = kept.read_bytes()
    kept.write_bytes(whole[: len(whole) // 2])
    assert gazetteer.__wrapped__().names.tolist() == expected
    assert kept.read_bytes() == whole


def test_works_where_no_cache_can_be_written(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("TAGKIN_MODEL_CACHE", str(tmp_path / "file" / "cache"))
    assert "Kyoto" in gazetteer.__wrapped__().names
