from dataclasses import astuple

import pytest

from annotator.queries.map.areas import Area
from annotator.queries.map.towns import address_of, locate, towns_in, towns_starting


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("Ghent, Belgium", "Ghent, Flanders, Belgium"),
        ("old harbour,gand,Belgique", "Gand, Flanders, Belgium"),
        ("München, Bayern, Deutschland", "München, Bavaria, Germany"),
        ("Cologne", "Cologne, North Rhine-Westphalia, Germany"),
        ("krakow", "Kraków, Lesser Poland, Poland"),
        ("Salzburg", "Salzburg, Salzburg, Austria"),
        ("London", "London, England, United Kingdom"),
        ("Paris, Texas", "Paris, Texas, United States"),
        ("Atlanta, Georgia", "Atlanta, Georgia, United States"),
        ("Buffalo, New York, USA", "Buffalo, New York, United States"),
        *((typed, None) for typed in ("", ",", "?", "Home", "Florida", "Italy", "Paris, Peru")),
        ("Springfield, United States", None),
        ("Bavaria, Germany", None),
    ],
)
def test_a_typed_place_is_located_only_if_it_is_clear(typed, name):
    town = locate(typed)
    assert (town and town.full_name) == name


def test_names_are_completed_to_ones_that_can_be_located():
    assert towns_starting("paris")[0].region.endswith("France")
    assert [town.full_name for town in towns_starting("Paris, Tex")] == [
        "Paris, Texas, United States"
    ]
    for typed in ("Ghen", "spring", "st. p", "zur", "Giethoorn", "singap", "new y"):
        offered = towns_starting(typed)
        assert offered and [locate(town.full_name) for town in offered] == offered


def test_a_view_is_labelled_with_its_largest_towns():
    names = [town.name for town in towns_in(Area(42, -5, 51, 8), 6)]
    assert names[0] == "Paris" and "Lyon" in names and len(names) < 80
    assert towns_in(Area(-50, -140, -49, -139), 8) == []


@pytest.mark.parametrize(
    "parts",
    [
        ("", "Kyoto", "Kyoto", "Japan"),
        ("Barn, upstairs", "Ghent", "", "Belgium"),
        ("Grandma's farm", "", "", ""),
        ("", "", "", "Italy"),
    ],
)
def test_a_name_is_split_into_the_parts_of_an_address(parts):
    assert astuple(address_of(", ".join(filter(None, parts)))) == parts
