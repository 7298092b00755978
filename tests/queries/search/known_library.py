"""A small library of which every photo is known. Photos go by the first letter of their names."""

import numpy as np
from PIL import Image

from annotator.models import Keyword, Prediction
from annotator.models.predictions import ENTRY
from annotator.queries.search.search import search
from annotator.services.editing import editing
from annotator.services.keywords import arranging
from annotator.services.photos import albums, photo_edits
from tests.pictures import picture, put, xmp
from tests.working import import_folder

POSITIONS = {
    "Paris": ("48,51.4N", "2,21.1E"),
    "Rome": ("41,53.6N", "12,29.0E"),
    "Tromsø": ("69,38.9N", "18,57.3E"),
    "Włocławek": ("52,38.9N", "19,4.1E"),
    "Sydney": ("33,52.1S", "151,12.4E"),
    "Nice": ("43,42.2N", "7,16.0E"),
}
# Path, when it was taken, where, and its keywords.
PHOTOS = (
    ("Town/a_1.jpg", "2025-07-14", "", "Kirche", "Görlitz"),
    ("Town/b_1.jpg", "2025-08-02", "", "Kirche", "Görlitz", "Straße"),
    ("Town/c_1.jpg", "2024-12-25", "Włocławek", "Kirche"),
    ("Pets 2019/d_1.jpg", "2019-07-05", "Paris", "Animals|dog", "person"),
    ("Pets 2019/e_1.jpg", "2019-05-07", "Rome", "Animals|dog"),
    ("Pets 2019/f_1.jpg", "2020-01-10", "Paris", "Animals|cat"),
    ("Town/g_1.jpg", "2018-03-17", "Rome", "person", "car", "traffic light"),
    ("Town/h_2019.jpg", "2018-10-01", "Nice", "car", "hot dog"),
    ("Family/i_1.jpg", "2019-08-20", "Tromsø", "grandma", "lake", "Jürgen Müller"),
    ("Family/j_1.jpg", "2021-06-01", "", "grandma", "lake", "Anna Muller"),
    ("Family/k_1.jpg", "2019-01-15", "Sydney", "grandma", "Smith, John"),
    ("2016-09 Tatra trek/l_1.jpg", "2016-09-09", "", "schön", "plum,crate,barn"),
    ("2016-09 Tatra trek/Day 2/m_1.jpg", "2016-09-10", "", "schon", "oar; net"),
    ("Abroad/n_1.jpg", "2022-04-03", "", "東京", "Ёлка", "Αθήνα", "crème fraîche"),
    ("Scans/o_1.jpg", "2023-02-02", "", "pot", "May Okafor"),
)
SIZES = {"n": (240, 64), "o": (64, 96), "m": (64, 64)}


def build(library, owner, folder):
    for seed, (path, day, place, *keywords) in enumerate(PHOTOS):
        fields = {"exif_DateTimeOriginal": f"{day}T12:00:00"}
        if place:
            fields["exif_GPSLatitude"], fields["exif_GPSLongitude"] = POSITIONS[place]
        exif = Image.Exif()
        exif[0x0110] = "Canon EOS 6D" if place == "Rome" else "Pixel 8"
        size = SIZES.get((folder / path).name[0], (96, 64))
        packet = xmp(paths=keywords, **fields)
        put(folder / path, picture(seed=seed, size=size, xmp=packet, exif=exif))
    photos = {name[0]: photo.pk for name, photo in import_folder(library, folder).items()}
    photo_edits.set_details(
        library, owner, [photos["o"]], caption="Taufe in Gießen, 1974", rating=5
    )
    photo_edits.set_details(library, owner, [photos["a"]], caption="Bei Familie Köhler")
    photo_edits.set_details(library, owner, [photos["b"]], caption="Kohler taps", favourite=True)
    albums.add(albums.create(library, "Best of Žofia"), owner, [photos["d"], photos["j"]])
    arranging.add_synonym(
        library, owner, library.keywords.get(name="dog", state=Keyword.State.OWN).pk, "Hund"
    )
    library.refresh_from_db()
    return photos


def letters(library, query, **options):
    """Best first."""
    return "".join(hit.photo.name[0] for hit in search(library, query, **options).page().hits)


def suggest(library, keyword, confidences):
    """As if a model had predicted the keyword, with these confidences by photo id."""
    slots = dict(library.photos.values_list("id", "slot"))
    entries = sorted((slots[pk], sure, sure, True) for pk, sure in confidences.items())
    with editing(library, wake=False) as edit:
        Prediction.objects.update_or_create(
            library=library,
            keyword=library.keywords.get(name=keyword),
            block=0,
            defaults={
                "revision": edit.revision,
                "shown": np.array(entries, ENTRY).tobytes(),
                "weaker": b"",
            },
        )
    library.refresh_from_db()
