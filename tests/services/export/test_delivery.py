import csv
import io
import json
import zipfile

import av
import pytest
from django.core.management import call_command
from PIL import Image, ImageOps

from annotator.errors import Refused
from annotator.imaging import jpeg, profiles
from annotator.metadata.vocabulary_text import parse
from annotator.services.accounts import libraries
from annotator.services.export import agencies, choosing, delivering, exporting
from annotator.services.export.agencies import AGENCIES
from annotator.services.export.delivery import Delivery, Recipe
from annotator.services.keywords import copying, keyword_lists, tagging
from annotator.services.photos import albums, photo_edits, placing, redating
from tests.clips import write_video
from tests.imaging.pictures import as_stored, dng, exif, exiftool, is_upright, quarters, save, scene
from tests.metadata import packets
from tests.pictures import put, xmp
from tests.services.export.test_exporting import records
from tests.spreadsheets import import_table
from tests.working import import_folder

LIST = "[WHAT]\n\tbirds\n\t\t{Aves}\n\t\t[waders]\n\t\t\tMöwe\n\t\t\t\t{gull}\n[secret]\n"
FLAT = ["Möwe", "gull", "birds", "Aves"]
GPS = {1: "N", 2: (48, 8, 0), 3: "E", 4: (11, 34, 0), 6: 520}
TITLE = "Möwe über dem Meer, " + "ü" * 40


def unzipped(library, query="", **recipe):
    library.refresh_from_db()
    parts = delivering.zipped(
        library, choosing.for_copies(library, query), Delivery(Recipe(**recipe))
    )
    with zipfile.ZipFile(io.BytesIO(b"".join(parts))) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def tags_of(data):
    return json.loads(
        exiftool("-j", "-G0", "-a", "-n", "-validate", "-warning", "-all", data=data)
    )[0]


@pytest.fixture
def gull(library, owner, tmp_path):
    iptc = [(2, 110, "Agentur Müller".encode("cp1252")), (2, 90, b"Munich"), (2, 25, b"old")]
    place = "<rdf:Bag><rdf:li Iptc4xmpExt:City='Munich'/></rdf:Bag>"
    packet = packets.xmp(
        f"<Iptc4xmpExt:LocationShown>{place}</Iptc4xmpExt:LocationShown>",
        attributes='xmlns:drone="urn:drone" drone:Home="Munich" exif:GPSLatitude="48,8.0N"',
    )
    tags = exif({271: "Maker"}, {36867: "2020:01:02 03:04:05", 37500: b"near Munich"}, GPS)
    put(tmp_path / "in/a.jpg", packets.photo(iptc, exif=tags, xmp=packet) + b"Munich video")
    (photo,) = import_folder(library, tmp_path / "in").values()
    ids = [photo.pk]
    keyword_lists.apply(library, owner, parse(LIST))
    tagging.untag(library, owner, ids, library.keywords.get(name="old").pk)
    tagging.tag(library, owner, ids, ["Möwe", "secret"])
    albums.create_with(library, owner, "Unpaid", ids)
    credits = {"creator": "Jö; Al", "copyright": "© Jö"}
    photo_edits.set_details(library, owner, ids, title=TITLE, caption="Früh", **credits)
    return photo


@pytest.mark.parametrize("is_delivery", [True, False])
def test_a_copy_has_it_all_in_xmp_iptc_and_exif(library, owner, gull, tmp_path, is_delivery):
    redating.set_date(library, owner, [gull.pk], "1999-12-31 23:59:58")
    placing.set_place(library, owner, [gull.pk], "Sydney", (-33.8679, 151.2073))
    if is_delivery:
        copy = unzipped(library)["a.jpg"]
    else:
        exporting.write_xmp(library, to=str(tmp_path / "out"), embed=True)
        copy = (tmp_path / "out/in/a.jpg").read_bytes()
    tags = tags_of(copy)
    wanted = {
        **dict.fromkeys(("XMP:Subject", "IPTC:Keywords"), FLAT),
        "XMP:Title": TITLE,
        "IPTC:ObjectName": TITLE.encode()[:64].decode(errors="ignore"),
        **dict.fromkeys(
            ("XMP:Description", "IPTC:Caption-Abstract", "EXIF:ImageDescription"), "Früh"
        ),
        **{name: ["Jö", "Al"] for name in ("XMP:Creator", "IPTC:By-line")},
        **dict.fromkeys(("XMP:Rights", "IPTC:CopyrightNotice", "EXIF:Copyright"), "© Jö"),
        "EXIF:Artist": "Jö; Al",
        "EXIF:Make": "Maker",
        "EXIF:DateTimeOriginal": "1999:12:31 23:59:58",
        "IPTC:DateCreated": "1999:12:31",
        "IPTC:City": "Sydney",
        "IPTC:Credit": "Agentur Müller",
        "IPTC:CodedCharacterSet": "\x1b%G",
        "Photoshop:IPTCDigest": tags["File:CurrentIPTCDigest"],
        "Composite:GPSLatitude": pytest.approx(-33.8679),
    }
    assert {name: tags.get(name) for name in wanted} == wanted
    assert "EXIF:GPSAltitude" not in tags
    assert jpeg.parse(copy).coded == jpeg.parse((tmp_path / "in/a.jpg").read_bytes()).coded


def test_a_copy_for_strangers_keeps_the_owners_filing_back(library, gull):
    copy = unzipped(library)["a.jpg"]
    assert [word for word in (b"WHAT", b"waders", b"secret", b"Unpaid") if word in copy] == []
    assert tags_of(copy)["Composite:GPSLatitude"] == pytest.approx(48.1333, abs=1e-3)


def test_without_location_nothing_tells_it(library, gull):
    copy = unzipped(library, location=False)["a.jpg"]
    assert b"Munich" not in copy
    tags = tags_of(copy)
    assert ([name for name in tags if "GPS" in name], tags["IPTC:Keywords"]) == ([], FLAT)


def test_parents_and_synonyms_do_not_come_back_as_keywords(library, gull, tmp_path):
    put(tmp_path / "back/a.jpg", unzipped(library)["a.jpg"])
    fresh = libraries.create("Fresh")
    for into in (fresh, library):
        import_folder(into, tmp_path / "back")
    assert records(fresh)[0]["keywords"] == ["birds|Möwe"]
    assert records(library)[-1]["keywords"][0] == "WHAT|birds|waders|Möwe"
    assert library.keywords.filter(name__in=FLAT).count() == len(FLAT)


def test_keywords_keep_the_order_in_which_they_were_given(library, owner, tmp_path):
    for seed, name in enumerate(("typed.jpg", "pasted.jpg", "listed.jpg", "own.jpg")):
        put(tmp_path / "in" / name, save(scene(seed)))
    put(tmp_path / "in/own.xmp", xmp("cadb"))
    keyword_lists.apply(library, owner, parse("a\nb\nc\nd\n"))
    photos = import_folder(library, tmp_path / "in")
    import_table(library, put(tmp_path / "t.csv", b"path,keywords\nlisted.jpg,c;a;d;b"))
    tagging.tag(library, owner, [photos["typed.jpg"].pk], ["c", "a", "d", "b"])
    copying.copy_keywords(library, owner, photos["typed.jpg"], [photos["pasted.jpg"].pk])
    found = {name: tags_of(copy)["IPTC:Keywords"] for name, copy in unzipped(library).items()}
    assert found == {name: ["c", "a", "d", "b"] for name in photos}


def test_every_picture_becomes_an_upright_srgb_jpeg(library, owner, tmp_path):
    lying = as_stored(quarters((300, 200)), 6)
    sources = {
        "a.heic": save(quarters((302, 200)), "HEIF"),
        "a.png": save(as_stored(quarters((304, 200)), 6), "PNG"),
        "b.jpg": save(lying, exif=exif({274: 6}), icc_profile=profiles.adobe_rgb()),
        "c.dng": dng(scene(size=(200, 300)), lying, orientation=6),
    }
    for name, data in sources.items():
        put(tmp_path / "in" / name, data)
    put(tmp_path / "in/c.xmp", packets.xmp(attributes='photoshop:Credit="From the sidecar"'))
    photos = import_folder(library, tmp_path / "in")
    photo_edits.turn(library, owner, [photos["a.png"].pk], "right")
    copies = unzipped(library, long_edge=150)
    assert sorted(copies) == ["a-2.jpg", "a.jpg", "b.jpg", "c.jpg"]
    for copy in copies.values():
        image = Image.open(io.BytesIO(copy))
        assert (image.format, image.width, image.getexif()[274]) == ("JPEG", 150, 1)
        assert image.info["icc_profile"] != profiles.adobe_rgb()
        assert is_upright(ImageOps.exif_transpose(image), tolerance=70)
    assert tags_of(copies["c.jpg"])["IPTC:Credit"] == "From the sidecar"


def test_a_video_goes_whole_or_without_its_location(library, owner, tmp_path):
    path = tmp_path / "in/clip.mp4"
    write_video(path, sound="aac", tags={"location": "+48.1333+011.5667/"})
    put(path, path.read_bytes())
    (video,) = import_folder(library, path.parent).values()
    assert unzipped(library) == {"clip.mp4": path.read_bytes()}
    photo_edits.turn(library, owner, [video.pk], "right")
    copy = unzipped(library, location=False)["clip.mp4"]
    assert ["GPS" in str(tags_of(one)) for one in (path.read_bytes(), copy)] == [True, False]
    with av.open(io.BytesIO(copy)) as container:
        frame = next(container.decode(video=0))
        assert (len(container.streams), frame.width, frame.rotation) == (2, 160, -90)


def test_the_csv_names_the_copies_that_were_made(library, owner, tmp_path):
    long = "=a very long name that Adobe would refuse.jpg"
    for seed, name in enumerate((f"x/{long}", f"y/{long.upper()}", "gone.jpg", "hidden.jpg")):
        put(tmp_path / "in" / name, save(scene(seed)))
    photos = import_folder(library, tmp_path / "in")
    photo_edits.set_details(library, owner, [photos["hidden.jpg"].pk], hidden=True)
    (tmp_path / "in/gone.jpg").unlink()
    files = unzipped(library, agency="adobe", category="1")
    notes, table = files.pop("Read me.txt").decode(), files.pop("AdobeStock.csv").decode()
    assert table.startswith("Filename,Title,Keywords,Category,Releases\r\n")
    assert [row["Filename"] for row in csv.DictReader(io.StringIO(table))] == list(files)
    assert [(len(name), name[0]) for name in files] == [(29, "_")] * 2
    assert "gone.jpg: The original is offline" in notes
    assert "no title" in notes
    assert list(unzipped(library, "is:hidden")) == ["hidden.jpg"]


def test_rows_keep_to_the_agencies_limits():
    texts = {"title": "-5 degrees, " + "very " * 20, "caption": "=Cold;=1, dry\nday"}
    words = ["=x", "Smith, Jo", *map(str, range(60))]
    made = {key: agencies.row(one, "a.jpg", texts, words, "") for key, one in AGENCIES.items()}
    adobe, shutterstock = (next(csv.reader([line.decode()])) for line, _ in made.values())
    assert adobe[1] == "\N{MINUS SIGN}5 degrees" + " very" * 12
    assert shutterstock[1] == "Cold,=1, dry day"
    assert [len(row[2].split(", ")) for row in (adobe, shutterstock)] == [49, 50]
    assert adobe[2].startswith("x, Smith Jo, 0")
    assert [len(notes) for _, notes in made.values()] == [2, 1]
    sheet = agencies.Sheet(AGENCIES["adobe"])
    parts = [*filter(None, (sheet.add(b"x" * 299 + b"\n") for _ in range(7000))), sheet.take()]
    assert max(map(len, parts)) <= 10**6
    assert sum(part.count(b"\n") - 1 for part in parts) == 7000


def test_a_folder_keeps_other_photos_copies(library, owner, tmp_path):
    for seed, name in enumerate(("x/a.jpg", "y/a.jpg")):
        put(tmp_path / "in" / name, save(scene(seed)))
    import_folder(library, tmp_path / "in")
    (first, second), out = choosing.for_copies(library, ""), tmp_path / "out"
    call_command("export", "--copies", "--to", str(out))
    kept = (out / "a.jpg").read_bytes()
    assert delivering.write_folder(library, [first], str(out), Recipe()).unchanged == 1
    photo_edits.set_details(library, owner, [second], title="Changed")
    assert delivering.write_folder(library, [second], str(out), Recipe()).written == 1
    assert sorted(path.name for path in out.glob("[!.]*")) == ["a-2.jpg", "a.jpg"]
    assert (out / "a.jpg").read_bytes() == kept
    assert b"Changed" in (out / "a-2.jpg").read_bytes()


def test_nothing_is_written_inside_a_bundle(library, owner, tmp_path):
    bundle = tmp_path / "Pictures/Old.aplibrary"
    put(bundle / "Masters/a.jpg", save(scene()))
    (photo,) = import_folder(library, bundle.parent).values()
    tagging.tag(library, owner, [photo.pk], ["sea"])
    assert "never writes to" in exporting.write_xmp(library).problems[0]
    with pytest.raises(Refused, match="never writes to"):
        delivering.write_folder(library, [photo.pk], str(bundle / "out"), Recipe())
    exporting.write_xmp(library, to=str(tmp_path / "out"), embed=True)
    assert (tmp_path / f"out/Pictures/Old/a-{photo.pk}.jpg").exists()
    assert [path.name for path in bundle.rglob("*")] == ["Masters", "a.jpg"]
