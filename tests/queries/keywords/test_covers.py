from annotator.queries.catalogue.catalogue import catalogue_of
from annotator.queries.keywords.covers import covers_of
from annotator.queries.keywords.keyword_counts import all_keywords
from annotator.services.keywords import tagging


def test_parents_take_covers_that_their_children_have_left(library, owner, photos):
    ids = [photos[f"su{number}.jpg"].pk for number in range(3)]
    tagging.tag(library, owner, ids[:2], ["Places|Italy|Rome"])
    tagging.tag(library, owner, ids[2:], ["Places|Italy|Pisa"])
    tagging.tag(library, owner, [photos["fo3.jpg"].pk], ["Places|Norway"])
    tagging.tag(library, owner, [photos["se3.jpg"].pk], ["Places|Norway"])
    places = [one for one in all_keywords(library) if one.path.startswith("Places")]
    found = covers_of(catalogue_of(library), places)
    covers = {one.word.name: photo.pk for one, photo in zip(places, found, strict=True)}
    assert len(set(covers.values())) == 5
    assert covers["Pisa"] == ids[2] and {covers["Rome"], covers["Italy"]} == set(ids[:2])
