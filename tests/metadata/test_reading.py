import random
import time
from datetime import UTC, datetime

import pytest
from PIL.TiffImagePlugin import IFDRational

from annotator.metadata.moments import DatedBy, Moment
from annotator.metadata.record import Metadata
from tests.imaging.pictures import exif, exiftool, quarters, save
from tests.metadata.packets import alt, bag, photo, read_metadata, takeout, xmp

TAKEN, DIGITISED, ZONE, TAKEN_ZONE, DIGITISED_ZONE = 0x9003, 0x9004, 0x9010, 0x9011, 0x9012
CLOCK, STAMP = datetime(2021, 3, 28, 2, 30), "2021:03:28 02:30:00"
SYDNEY = {1: "S", 2: (33, 51, 36), 3: "E", 4: (151, 12, 0)}


def read(*sidecars, **options):
    names = ("a.json" if sidecar.startswith(b"{") else "a.xmp" for sidecar in sidecars)
    return read_metadata(photo(**options), list(zip(names, sidecars, strict=True)))


def test_nothing_is_invented():
    assert read() == Metadata()


@pytest.mark.parametrize("format", ["JPEG", "WEBP", "HEIF", "AVIF", "JXL", "PNG", "TIFF", "GIF"])
def test_every_container_is_read(format):
    packet = xmp(bag("dc:subject", "Köln"), attributes='xmp:Rating="4"')
    tags = exif({271: "NIKON CORPORATION", 272: "NIKON D70"}, {TAKEN: STAMP}, SYDNEY)
    data = save(quarters(), format, exif=tags, xmp=packet)
    if b"dc:subject" not in data:
        data = exiftool("-XMP:Subject=Köln", "-XMP:Rating=4", data=data)
    found = read_metadata(data, [])
    assert (found.keywords, found.rating) == ((("Köln",),), 4)
    if format != "GIF":
        assert (found.taken, found.camera) == (CLOCK, "NIKON D70")
        assert (found.latitude, found.longitude) == pytest.approx((-33.86, 151.2))


def test_compressed_boxes_in_jpeg_xl_are_read():
    tags, packet = exif(photo={TAKEN: STAMP}), xmp(alt("dc:title", "Harbour"))
    data = save(quarters(), "JXL", exif=tags, xmp=packet, compress_metadata=True)
    assert b"brob" in data
    assert read_metadata(data, []) == Metadata(
        Moment(CLOCK, None), DatedBy.METADATA, title="Harbour"
    )


def test_a_gain_maps_xmp_does_not_hide_the_photos():
    data = save(quarters(), "HEIF", xmp=xmp()) + b"\0\0\0\0free" + xmp(alt("dc:title", "Harbour"))
    assert read_metadata(data, []).title == "Harbour"


@pytest.mark.parametrize("zone", ["Europe/Berlin", "Pacific/Auckland"])
def test_the_wall_clock_is_kept_in_any_server_zone(zone, monkeypatch):
    try:
        with monkeypatch.context() as patch:
            patch.setenv("TZ", zone)
            time.tzset()
            inside = read(exif=exif(photo={TAKEN: STAMP}))
            beside = read(xmp(attributes='exif:DateTimeOriginal="2021-03-28T02:30:00"'))
    finally:
        time.tzset()
    assert (inside.taken, inside.offset) == (beside.taken, beside.offset) == (CLOCK, None)


def test_the_offset_is_the_capture_times_own():
    others = {TAKEN: STAMP, ZONE: "+02:00", DIGITISED: STAMP, DIGITISED_ZONE: "+09:00"}
    assert read(exif=exif(photo=others | {TAKEN_ZONE: "-03:30"})).offset == -210
    assert read(exif=exif(photo=others)).offset is None


@pytest.mark.parametrize(
    "date", ["0000:00:00 00:00:00", "    :  :     :  :  ", "", "2021:13:45 99:00:00", "soon"]
)
def test_a_bad_date_is_absent_and_the_rest_is_read(date):
    found = read(exif=exif({270: "Harbour"}, {TAKEN: date}, SYDNEY))
    assert (found.taken, found.caption, found.longitude) == (None, "Harbour", 151.2)
    assert read(exif=exif(photo={TAKEN: date, DIGITISED: STAMP})).taken == CLOCK


@pytest.mark.parametrize("degrees", [(0, 0, 0), (IFDRational(0, 0),) * 3, (200, 0, 0)])
def test_a_bad_position_is_absent_and_the_rest_is_read(degrees):
    found = read(exif=exif(photo={TAKEN: STAMP}, gps={1: "N", 2: degrees, 3: "E", 4: degrees}))
    assert (found.latitude, found.longitude, found.taken) == (None, None, CLOCK)


def test_the_equator_is_a_position():
    found = read(xmp(attributes='exif:GPSLatitude="0,0.0N" exif:GPSLongitude="78,27,18W"'))
    assert (found.latitude, found.longitude) == pytest.approx((0, -78.455))


def test_one_malformed_xmp_property_spoils_no_other():
    packet = xmp(
        "<xmp:Rating>many</xmp:Rating><xmp:Rating>9</xmp:Rating>",
        "<xmp:CreateDate>never</xmp:CreateDate>",
        bag("dc:subject", "cat"),
    )
    assert read(xmp=packet) == read(packet) == Metadata(keywords=(("cat",),))


def test_one_files_namespaces_do_not_reach_the_next():
    packet = xmp(alt("dc:title", "Harbour"))
    read(xmp=packet.replace(b"purl.org/dc", b"example.org/other"))
    assert read(xmp=packet).title == "Harbour"


def test_broken_exif_leaves_xmp_and_a_damaged_file_its_metadata():
    data = photo(exif=b"Exif\0\0junkjunk", xmp=xmp(bag("dc:subject", "cat")))
    at = data.index(b"\xff\xe1")
    for variant in (data, data[:-50], b"\r\n" + data, data[:at] + b"\xff\x13stray" + data[at:]):
        assert read_metadata(variant, []).keywords == (("cat",),)


def test_a_bare_day_is_a_date_and_an_edit_time_only_a_guess():
    found = read(iptc=[(2, 55, b"19850601")])
    assert (found.taken, found.moment.isoformat()) == (datetime(1985, 6, 1), "1985-06-01")
    found = read(exif=exif({306: STAMP}))
    assert (found.taken, found.moment.clock) == (None, CLOCK)


def test_iptc_fields():
    found = read(
        iptc=[
            (2, 5, b"Caf\xe9"),
            (2, 120, b"One\rTwo"),
            (2, 55, b"20210328"),
            (2, 60, b"023000+0100"),
        ]
    )
    assert found == Metadata(Moment(CLOCK, 60), DatedBy.METADATA, title="Café", caption="One\nTwo")


@pytest.mark.parametrize(
    "text",
    ["OLYMPUS DIGITAL CAMERA   ", "SONY DSC", "   ", "Acme", "DCIM\\100GOPRO\\G01.JPG", "default"],
)
def test_a_cameras_boilerplate_is_no_caption(text):
    tags = exif({270: text, 271: "ACME"})
    assert read(exif=tags, xmp=xmp(alt("dc:description", text))).caption == ""


def test_a_caption_about_a_camera_is_kept():
    assert read(exif=exif({270: "My first digital camera"})).caption == "My first digital camera"


@pytest.mark.parametrize(
    ("attribute", "wanted"),
    [
        ('xmp:Label="Rot"', Metadata(label="Rot")),
        ('digiKam:ColorLabel="4"', Metadata(label="Green")),
        ('darktable:colorlabels="0"', Metadata(label="Red")),
        ('xmp:Rating="-1"', Metadata(rating=-1)),
        ('MicrosoftPhoto:Rating="75"', Metadata(rating=4)),
        ('aux:Lens="EF50mm f/1.8"', Metadata(lens="EF50mm f/1.8")),
        ('aux:Lens="0.0 mm f/0.0"', Metadata()),
    ],
)
def test_labels_ratings_and_lenses(attribute, wanted):
    assert read(xmp(attributes=attribute)) == wanted


def test_the_sidecar_wins_for_each_field_that_it_has():
    inside = {
        "exif": exif(photo={TAKEN: STAMP}, gps=SYDNEY),
        "xmp": xmp(bag("dc:subject", "old"), alt("dc:title", "Old"), alt("dc:description", "Kept")),
    }
    sidecar = xmp(
        bag("dc:subject", "new"),
        alt("dc:title", "New"),
        attributes='photoshop:DateCreated="1999-01-02T03:04+05:30"',
    )
    found = read(sidecar, **inside)
    assert (found.keywords, found.title, found.caption) == ((("new",),), "New", "Kept")
    assert (found.taken, found.offset, found.longitude) == (datetime(1999, 1, 2, 3, 4), 330, 151.2)
    assert read(xmp(attributes='xmp:Rating="2"'), **inside).keywords == (("old",),)
    assert read(xmp(bag("dc:subject")), **inside).keywords == ()
    assert read(sidecar, xmp(alt("dc:title", "Last")), **inside).title == "Last"


@pytest.mark.parametrize(
    ("date", "taken", "offset"),
    [
        ("2021-03-28T02:30:00", CLOCK, 60),
        ("2021-03-28", CLOCK, 60),
        ("1985-06-01", datetime(1985, 6, 1), None),
    ],
)
def test_a_sidecar_that_only_says_less_changes_nothing(date, taken, offset):
    tags = exif(photo={TAKEN: STAMP, TAKEN_ZONE: "+01:00"})
    found = read(xmp(attributes=f'photoshop:DateCreated="{date}"'), exif=tags)
    assert (found.taken, found.offset) == (taken, offset)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_sidecar_with_a_byte_order_mark(encoding):
    assert read(xmp(alt("dc:title", "猫")).decode().encode(encoding)).title == "猫"


def test_an_unreadable_sidecar_is_named_and_passed_over():
    found = read(b"{", xmp(alt("dc:title", "New"))[:-20], xmp=xmp(alt("dc:title", "Old")))
    assert (found.title, found.unread_sidecars) == ("Old", ("a.json", "a.xmp"))


def test_entities_are_never_expanded(tmp_path):
    (tmp_path / "note").write_text("secret")
    for definition in ('"secret"', f'SYSTEM "{(tmp_path / "note").as_uri()}"'):
        packet = f"<!DOCTYPE x [<!ENTITY e {definition}>]>".encode() + xmp(alt("dc:title", "&e;"))
        assert read(packet) == Metadata(unread_sidecars=("a.xmp",))
        assert read(xmp=packet).title == ""


def utc(*moment):
    return int(datetime(*moment, tzinfo=UTC).timestamp())


def test_takeout_fills_in_what_the_picture_lacks():
    sidecar = takeout(
        utc(2021, 3, 28, 2, 30),
        title="IMG_1.jpg",
        description="Lunch",
        favorited=True,
        geoData={"latitude": 0.0, "longitude": 0.0},
        geoDataExif={"latitude": 1.5, "longitude": -2.5},
    )
    assert read(sidecar) == Metadata(
        Moment(CLOCK, 0), DatedBy.METADATA, 1, 1.5, -2.5, caption="Lunch", favourite=True
    )


@pytest.mark.parametrize(
    ("zone", "timestamp", "taken", "offset"),
    [
        ("", utc(2021, 3, 27, 21, 0), CLOCK, None),
        ("+05:30", utc(2021, 3, 27, 21, 0), CLOCK, 330),
        ("+05:30", utc(2021, 3, 27, 20, 0), datetime(2021, 3, 28, 1, 30), 330),
        ("", utc(1965, 5, 5, 12, 0), datetime(1965, 5, 5, 12, 0), 0),
        ("", 0, CLOCK, None),
        ("", 10**30, CLOCK, None),
    ],
)
def test_takeouts_utc_replaces_the_wall_clock_only_when_changed(zone, timestamp, taken, offset):
    found = read(takeout(timestamp), exif=exif(photo={TAKEN: STAMP, TAKEN_ZONE: zone}))
    assert (found.taken, found.offset) == (taken, offset)


def test_other_json_is_ignored():
    assert read(b'{"title": "Album", "description": "Trip"}') == Metadata()
    assert read(b'{"photoTakenTime": [], "geoData": 3, "description": {}}') == Metadata()


def test_corrupted_metadata_never_raises():
    chance = random.Random(2)
    packet = xmp(bag("dc:subject", "a"), attributes='exif:GPSLatitude="1,2N" xmp:Rating="3"')
    tags = exif({271: "Canon", 0x9C9E: b"a\0"}, {TAKEN: STAMP}, SYDNEY)
    clean = photo([(2, 25, b"b"), (2, 55, b"20210328")], exif=tags, xmp=packet)
    for _ in range(400):
        data, sidecar = bytearray(clean), bytearray(packet)
        for target in (data, data, data, sidecar):
            target[chance.randrange(min(len(target), 1400))] = chance.randrange(256)
        found = read_metadata(bytes(data), [("a.xmp", bytes(sidecar))])
        assert "\0" not in found.camera + found.caption + found.title
        assert all(level.encode() for path in found.keywords for level in path)
