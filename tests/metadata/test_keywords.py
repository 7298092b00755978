import pytest

from tests.imaging.pictures import exif
from tests.metadata.packets import bag, photo, read_metadata, xmp

UTF8_DECLARED = (1, 90, b"\x1b%G")
FLAT, LIGHTROOM, DIGIKAM = "dc:subject", "lr:hierarchicalSubject", "digiKam:TagsList"


def keywords(*lists, **options):
    found = read_metadata(photo(xmp=xmp(*lists), **options), []).keywords
    return sorted("|".join(path) for path in found)


def iptc(words, encoding):
    return [(2, 25, word.encode(encoding, "replace")[:64]) for word in words]


def windows(text):
    return exif({0x9C9E: (text + "\0").encode("utf-16-le")})


def test_every_field_and_encoding_gives_the_same_text():
    words = ["2019", "Köln", "New York", "Smith, Jo", "black/white", "for_mom", "été"]
    assert keywords(bag(FLAT, *words)) == words
    assert keywords(exif=windows(";".join(words))) == words
    for encoding in ("utf-8", "latin-1"):
        for declaration in ([], [UTF8_DECLARED], [(1, 90, b"\x1b.A")]):
            assert keywords(iptc=declaration + iptc(words, encoding)) == words


def test_japanese():
    words = ["東京タワー"]
    assert keywords(bag(FLAT, *words)) == keywords(iptc=iptc(words, "utf-8")) == words
    assert keywords(exif=windows(words[0])) == words


def test_case_and_unicode_form_make_no_second_keyword():
    lists = bag(FLAT, "Cafe\u0301", "CAFÉ", " café ", "")
    assert keywords(lists, iptc=iptc(["café"], "latin-1")) == ["Café"]


def test_clipped_garbled_and_joined_copies_are_no_keywords():
    words = ["tea", "東" * 30]
    for encoding in ("utf-8", "latin-1"):
        found = keywords(
            bag(FLAT, *words), iptc=iptc(words, encoding), exif=windows(",".join(words))
        )
        assert found == words


@pytest.mark.parametrize(
    "lists",
    [
        [bag(FLAT, "Animals", "Cat", "sun"), bag(LIGHTROOM, "Animals|Cat")],
        [bag(FLAT, "cat", "sun"), bag(DIGIKAM, "Animals/Cat", "sun")],
        [bag(FLAT, "Cat", "sun"), bag(LIGHTROOM, "Animals|Cat"), bag(DIGIKAM, "Animals/Cat")],
        [bag(FLAT, "sun"), bag("MicrosoftPhoto:LastKeywordXMP", "Animals/Cat")],
        [bag(FLAT, "Animals", "Cat", "sun"), bag("mediapro:CatalogSets", "Animals|Cat")],
        [bag(FLAT, "Animals|Cat", "Cat", "sun")],
    ],
)
def test_flat_and_hierarchical_lists_merge(lists):
    assert keywords(*lists, iptc=iptc(["Cat"], "ascii")) == ["Animals|Cat", "sun"]


def test_capture_one_assigns_each_level():
    lists = bag(FLAT, "Animals", "Cat"), bag(LIGHTROOM, "Animals", "Animals|Cat")
    assert keywords(*lists) == ["Animals", "Animals|Cat"]


@pytest.mark.parametrize("other", [bag(FLAT, "black/white"), bag(LIGHTROOM, "Style|black/white")])
def test_a_slash_in_digikams_list_is_kept_when_another_list_has_it(other):
    assert keywords(bag(DIGIKAM, "Style/black/white"), other) == ["Style|black/white"]


def test_the_same_leaf_under_two_parents():
    paths = ["Fruit|Orange", "Places|Orange"]
    assert keywords(bag(FLAT, "Orange"), bag(LIGHTROOM, *paths)) == paths


def test_darktables_internal_tags_are_no_keywords():
    lists = bag(FLAT, "darktable", "format", "jpg"), bag(LIGHTROOM, "darktable|format|jpg")
    assert keywords(*lists) == []
    assert keywords(bag(FLAT, "darktable")) == ["darktable"]
    inside = photo(xmp=xmp(bag(FLAT, "cat")))
    assert read_metadata(inside, [("a.xmp", xmp(*lists))]).keywords == (("cat",),)


def test_a_list_joined_into_one_iptc_keyword_is_split_but_a_name_is_not():
    words = [b"plum,crate,barn", b"oar; net", b"Smith, John", b"1,000 Islands"]
    found = read_metadata(photo([(2, 25, word) for word in words]), []).keywords
    assert [name for (name,) in found] == [
        "plum",
        "crate",
        "barn",
        "oar",
        "net",
        "Smith, John",
        "1,000 Islands",
    ]
