import pytest
from PIL import Image

from annotator.models import File, PendingWork
from annotator.services.ingest import rereading
from annotator.services.photos import photo_edits
from tests.metadata.packets import alt, bag, photo, read_metadata, xmp
from tests.pictures import put
from tests.working import import_folder

ARTIST, COPYRIGHT, MAKE, XP_AUTHOR = 315, 33432, 271, 40093
OURS = 'tagkin:Version="1"'


def with_exif(tags, **options):
    exif = Image.Exif()
    exif.update(tags)
    return photo(exif=exif, **options)


def credits_of(data, *sidecars):
    found = read_metadata(data, [("a.xmp", one) for one in sidecars])
    return found.creator, found.copyright


@pytest.mark.parametrize(
    "data",
    [
        with_exif({ARTIST: "Ann Lee; Bo Ek", COPYRIGHT: "Ann Lee 2019"}),
        with_exif({ARTIST: "Photographer: Ann Lee; Bo Ek", COPYRIGHT: "Copyright:Ann Lee 2019"}),
        with_exif({XP_AUTHOR: "Ann Lee; Bo Ek\0".encode("utf-16-le"), COPYRIGHT: "Ann Lee 2019"}),
        photo([(2, 80, b"Ann Lee"), (2, 80, b"Bo Ek"), (2, 116, b"Ann Lee 2019")]),
        with_exif(
            {ARTIST: "Old"},
            xmp=xmp(bag("dc:creator", "Ann Lee", "Bo Ek"), alt("dc:rights", "Ann Lee 2019")),
        ),
    ],
    ids=["exif", "canon", "windows", "iptc", "xmp"],
)
def test_credits_are_the_same_wherever_they_are_written(data):
    assert credits_of(data) == ("Ann Lee; Bo Ek", "Ann Lee 2019")


@pytest.mark.parametrize(
    "text",
    ["   ", "Copyright 2004", "COPYRIGHT, 2003", "Photographer:", "unknown", "Picasa", "ACME"],
)
def test_what_a_camera_fills_in_is_no_credit(text):
    assert credits_of(with_exif({ARTIST: text, COPYRIGHT: text, MAKE: "ACME"})) == ("", "")


def test_our_own_sidecar_can_empty_a_credit_or_call_it_unknown():
    data = with_exif({ARTIST: "Ann Lee", COPYRIGHT: "Ann Lee"})
    fields = bag("dc:creator", "Unknown"), alt("dc:rights", "")
    assert credits_of(data, xmp(*fields, attributes=OURS)) == ("Unknown", "")
    assert credits_of(data, xmp(*fields)) == ("Ann Lee", "Ann Lee")


@pytest.mark.parametrize(
    ("packet", "identifier"),
    [
        (xmp(attributes='dc:identifier="MS 12/3-a"'), "MS 12/3-a"),
        (xmp(bag("xmp:Identifier", "xmp.did:1234", "1987.004.12")), "1987.004.12"),
        (xmp(attributes='dc:identifier="8F2B6A1C-0D3E-4F5A-9B7C-1D2E3F4A5B6C"'), ""),
    ],
)
def test_an_identifier_is_not_a_number_that_a_program_made(packet, identifier):
    assert read_metadata(photo(xmp=packet), []).identifier == identifier


@pytest.mark.parametrize(
    ("attributes", "picked", "rating"),
    [
        ('xmpDM:pick="1" xmp:Rating="3"', True, 3),
        ('xmpDM:good="True"', True, None),
        ('digiKam:PickLabel="3"', True, None),
        ('digiKam:PickLabel="2" xmp:Rating="2"', False, 2),
        ('xmpDM:pick="0" xmpDM:good="True"', False, None),
        ('xmpDM:pick="-1" xmp:Rating="3"', False, -1),
        ('digiKam:PickLabel="1"', False, -1),
        ('digiKam:PickLabel="3" xmp:Rating="-1"', False, -1),
    ],
)
def test_picks_and_rejects(attributes, picked, rating):
    found = read_metadata(photo(), [("a.xmp", xmp(attributes=attributes))])
    assert (found.picked, found.rating) == (picked, rating)


def test_a_pick_in_a_file_does_not_contradict_a_persons_reject(library, owner, tmp_path):
    put(tmp_path / "a.jpg", photo(xmp=xmp(attributes='xmpDM:pick="0"')))
    (one,) = import_folder(library, tmp_path).values()
    photo_edits.set_details(library, owner, [one.pk], rating=-1)
    put(tmp_path / "a.jpg.xmp", xmp(attributes='xmpDM:pick="1"'))
    (one,) = import_folder(library, tmp_path).values()
    assert (one.picked, one.rating) == (False, -1)


def test_an_older_library_gains_them_and_keeps_what_was_typed(library, owner, tmp_path):
    put(tmp_path / "a.jpg", with_exif({ARTIST: "Ann Lee", COPYRIGHT: "Ann Lee 2019"}))
    (one,) = import_folder(library, tmp_path).values()
    file = one.files.get()
    later = ("creator", "copyright", "identifier", "picked")
    older = {name: it for name, it in file.metadata.items() if name not in later}
    File.objects.update(metadata=older | {"edits": []})
    library.photos.update(creator="", copyright="")
    photo_edits.set_details(library, owner, [one.pk], copyright="")

    rereading.reread(library, [PendingWork(photo=one)])
    one.refresh_from_db()
    assert (one.creator, one.copyright) == ("Ann Lee", "")
