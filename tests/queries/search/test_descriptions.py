"""Phrases that mix the library's words with a description, read with the real encoder."""

import io

from PIL import Image

from annotator.queries.catalogue.catalogue import catalogue_of
from annotator.queries.search.corrections import corrected
from annotator.queries.search.reading import read
from annotator.queries.search.syntax import Words
from annotator.services.keywords import tagging
from tests.datasets import dataset
from tests.pictures import put, xmp
from tests.queries.search.known_library import POSITIONS, letters
from tests.working import import_folder

# The parts that must hold, apart from the description.
READINGS = {
    "a nice kitchen with a table": [],
    "nice view of the sea": [],
    "a view of the sea in nice": ["place nice"],
    "dog in Nice": ["keyword dog", "place Nice"],
    "a protest march in the street": [],
    "soldiers in march formation": [],
    "this may be a horse": [],
    "a tree in winter": [],
    "a black and white photo of a boat": [],
    "a bird that is brown or grey on a branch": [],
    "a 2019 truck on a road": [],
    "a bus with the number 2019": [],
    "2 men and 3 women": [],
    "a street light at night": [],
    "a man on a mountain trek": [],
    "children playing football in 2019": ["date 2019"],
    "children playing football July 1990": ["date July 1990"],
    "sunset paris": ["keyword sunset", "place paris"],
    "Okafor blowing out candles": ["keyword Okafor"],
    "grandma on a boat in summer 2019": ["keyword grandma", "keyword boat", "date summer 2019"],
}


def test_everyday_words_stay_in_the_description(with_encoder, library, known):
    def parts(query):
        needed = [
            part for part in read(catalogue_of(library), Words(query)).parts if not part.optional
        ]
        return [f"{part.kind} {part.text}" for part in needed if part.kind != "description"]

    assert {query: parts(query) for query in READINGS} == READINGS
    caption = read(
        catalogue_of(library), Words("grandma and a dog running across a wide green field")
    )
    assert [part.text for part in caption.parts if part.kind == "keyword"] == ["grandma"]
    assert corrected(catalogue_of(library), "a lane by the Tatre", False) == "a lane by the Tatra"


def test_a_phrase_finds_what_fits_all_its_parts(with_encoder, library, owner, tmp_path):
    for letter, source, year, place in (
        ("d", "dog", 2019, "Paris"),
        ("g", "guitar", 2019, "Paris"),
        ("s", "sunset", 2019, "Nice"),
        ("f", "flowers", 2020, "Rome"),
    ):
        north, east = POSITIONS[place]
        taken, data = f"{year}-07-01T12:00:00", io.BytesIO()
        packet = xmp(exif_DateTimeOriginal=taken, exif_GPSLatitude=north, exif_GPSLongitude=east)
        Image.open(dataset("cc0") / f"{source}.jpg").save(data, "JPEG", xmp=packet)
        put(tmp_path / f"{letter}_1.jpg", data.getvalue())
    photos = import_folder(library, tmp_path)
    tagging.tag(library, owner, [photos["g_1.jpg"].pk, photos["s_1.jpg"].pk], ["Anna Brandt"])
    found = {
        "dog paris": "d",
        "dog in Rome": "",
        "Hund in Frankreich": "d",
        "a nice guitar": "g",
        "guitar or flowers": "fg",
        "guitar or flowers in 2020": "f",
        "Anna with a guitar in summer 2019": "g",
        "Anna with a dog": "",
        "France -dog": "gs",
        'shows:"a dog" date:2019': "d",
    }
    assert {query: "".join(sorted(letters(library, query))) for query in found} == found
