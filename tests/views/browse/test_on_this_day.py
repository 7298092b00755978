import pytest

from annotator.services.photos import redating
from tests.pictures import picture, put
from tests.working import import_folder

DATES = {
    "time": "1 March 2019 23:59",
    "day": "1 March 1974",
    "month": "1980-03",
    "year": "1981",
    "today": "1 March 2025 08:00",
    "next": "2 March 2019 00:00",
    "leap": "29 February 2020",
}


@pytest.fixture
def shown(client, library, owner, tmp_path):
    for seed, name in enumerate([*DATES, "guess"]):
        put(tmp_path / f"{name}.jpg", picture("sea", seed))
    photos = import_folder(library, tmp_path)
    # Noon on 1 March 2010.
    library.photos.filter(name="guess.jpg").update(taken_seconds=1_267_444_800)
    for name, typed in DATES.items():
        redating.set_date(library, owner, [photos[f"{name}.jpg"].pk], typed)
    client.force_login(owner)

    def shown(day):
        page = client.get(f"/l/{library.pk}/on-this-day/", {"day": day})
        return [hit.photo.name.removesuffix(".jpg") for hit in page.context["results"].page().hits]

    return shown


def test_only_real_days_of_earlier_years_are_shown(shown):
    assert shown("2025-03-01") == ["time", "day"]
    assert shown("2025-01-01") == []
    assert (shown("2025-02-28"), shown("2024-02-28")) == (["leap"], [])
    assert shown("2024-02-29") == ["leap"]


@pytest.mark.parametrize("day", ["", "soon", "2025-02-30", "0001-01-01", "9999-12-31"])
def test_a_day_that_is_none_is_refused(client, library, owner, day):
    client.force_login(owner)
    response = client.get(f"/l/{library.pk}/on-this-day/", {"day": day})
    assert response.status_code == 400 and "2026-05-31" in response.text
