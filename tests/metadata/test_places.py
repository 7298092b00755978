import pytest

from annotator.metadata.places import place_name


@pytest.mark.parametrize(
    ("latitude", "longitude", "name"),
    [
        (35.0116, 135.7681, "Kyoto, Kyoto, Japan"),
        (48.8584, 2.2945, "Paris, Île-de-France, France"),  # not the district
        (48.8049, 2.1204, "Versailles, Île-de-France, France"),  # not the city next to it
        (51.5007, 0.0030, "London, England, United Kingdom"),
        (-33.857, 151.215, "Sydney, New South Wales, Australia"),
        (37.57, 126.98, "Seoul, Seoul, South Korea"),
        (0, -30, ""),
        (90, 180, ""),
        (-90, -180, ""),
    ],
)
def test_place_names(latitude, longitude, name):
    assert place_name(latitude, longitude) == name


def test_a_city_does_not_reach_over_its_border():
    assert place_name(40.744, -74.032).endswith("New Jersey, United States")


def test_the_date_line_is_no_border():
    assert place_name(66.3, 179.99) == place_name(66.3, -179.99) != ""
