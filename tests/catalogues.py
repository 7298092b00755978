"""Made Lightroom and digiKam catalogues, with the tables and columns that Tagkin reads."""

import sqlite3
import uuid
import zlib
from xml.sax.saxutils import escape

LIGHTROOM = {
    "Adobe_variablesTable": "name value",
    "AgLibraryRootFolder": "absolutePath relativePathFromCatalog",
    "AgLibraryFolder": "pathFromRoot rootFolder",
    "AgLibraryFile": "baseName extension sidecarExtensions folder",
    "Adobe_images": """rootFile masterImage copyName captureTime originalCaptureTime orientation
        fileWidth fileHeight rating pick colorLabels""",
    "Adobe_AdditionalMetadata": "image xmp",
    "AgLibraryIPTC": "image caption copyright",
    "AgHarvestedExifMetadata": "image hasGPS gpsLatitude gpsLongitude",
    "AgHarvestedIptcMetadata": "image creatorRef locationRef cityRef stateRef countryRef",
    **{
        f"AgInternedIptc{it}": "value" for it in ("Creator", "Location", "City", "State", "Country")
    },
    "AgLibraryKeyword": "parent name includeOnExport",
    "AgLibraryKeywordSynonym": "keyword name",
    "AgLibraryKeywordImage": "image tag",
    "AgLibraryFace": "image imageOrientation tl_x tl_y tr_x tr_y bl_x bl_y br_x br_y",
    "AgLibraryKeywordFace": "face tag userPick userReject",
    "AgLibraryCollection": "creationId name parent systemOnly",
    "AgLibraryCollectionImage": "collection image positionInCollection",
    "AgLibraryCollectionContent": "collection owningModule content",
}
DIGIKAM = {
    "Settings": "keyword value",
    "AlbumRoots": "identifier specificPath",
    "Albums": "albumRoot relativePath",
    "Images": "album name status category modificationDate",
    "ImageInformation": "imageid rating creationDate orientation width height",
    "ImagePositions": "imageid latitudeNumber longitudeNumber",
    "ImageComments": "imageid type language comment",
    "ImageCopyright": "imageid property value extraValue",
    "Tags": "pid name",
    "TagProperties": "tagid property value",
    "ImageTags": "imageid tagid",
    "ImageTagProperties": "imageid tagid property value",
    "ImageRelations": "subject object type",
    "Searches": "type name",
}
XMP = """<x:xmpmeta xmlns:x="adobe:ns:meta/">
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description xmlns:dc="http://purl.org/dc/elements/1.1/"
 xmlns:exif="http://ns.adobe.com/exif/1.0/" {attributes}>{title}
</rdf:Description></rdf:RDF></x:xmpmeta>"""
TITLE = '<dc:title><rdf:Alt><rdf:li xml:lang="x-default">{}</rdf:li></rdf:Alt></dc:title>'


class Made:
    """Stays open with a write-ahead log, as its program would keep it. Each write is committed."""

    def __init__(self, path, tables, key):
        path.parent.mkdir(parents=True, exist_ok=True)
        self.path, self.key, self.nodes = path, key, {}
        self.database = sqlite3.connect(path, isolation_level=None)
        self.run = self.database.execute
        self.run("PRAGMA journal_mode = WAL")
        self.run("PRAGMA synchronous = OFF")
        for table, columns in tables.items():
            self.run(
                f"CREATE TABLE {table} ({key} INTEGER PRIMARY KEY, {','.join(columns.split())})"
            )

    def add(self, table, **values):
        marks = ", ".join("?" * len(values))
        statement = f"INSERT INTO {table} ({', '.join(values)}) VALUES ({marks})"
        return self.run(statement, [*values.values()]).lastrowid

    def once(self, table, **values):
        if (key := (table, *values.items())) not in self.nodes:
            self.nodes[key] = self.add(table, **values)
        return self.nodes[key]

    def set(self, table, pk, **values):
        settings = ", ".join(f"{name} = ?" for name in values)
        self.run(f"UPDATE {table} SET {settings} WHERE {self.key} = ?", [*values.values(), pk])


class Lightroom(Made):
    def __init__(self, path, root, relative=None):
        super().__init__(path, LIGHTROOM, "id_local")
        self.add("Adobe_variablesTable", name="Adobe_storeProviderID", value=str(uuid.uuid4()))
        self.root = self.add(
            "AgLibraryRootFolder", absolutePath=f"{root}/", relativePathFromCatalog=relative
        )

    def photo(self, path, keywords=(), title="", caption=None, sidecars=None, xmp="", **columns):
        """Returns its id, which is also that of its file and of its rows of metadata."""
        below, slash, name = path.rpartition("/")
        stem, _, extension = name.rpartition(".")
        folder = self.once("AgLibraryFolder", pathFromRoot=below + slash, rootFolder=self.root)
        file = self.add(
            "AgLibraryFile",
            baseName=stem,
            extension=extension,
            sidecarExtensions=sidecars,
            folder=folder,
        )
        image = self.add("Adobe_images", rootFile=file, **{"orientation": "AB", **columns})
        text = XMP.format(attributes=xmp, title=title and TITLE.format(escape(title))).encode()
        packed = len(text).to_bytes(4) + zlib.compress(text)
        self.add("Adobe_AdditionalMetadata", image=image, xmp=packed)
        self.add("AgLibraryIPTC", image=image, caption=caption)
        for keyword in keywords:
            self.tag(image, keyword)
        return image

    def keyword(self, path):
        parent = self.once("AgLibraryKeyword", name=None)
        for name in path.split("|"):
            parent = self.once("AgLibraryKeyword", parent=parent, name=name, includeOnExport=1)
        return parent

    def tag(self, image, path):
        self.add("AgLibraryKeywordImage", image=image, tag=self.keyword(path))

    def untag(self, image, path):
        statement = "DELETE FROM AgLibraryKeywordImage WHERE image = ? AND tag = ?"
        self.run(statement, [image, self.keyword(path)])

    def place(self, image, latitude, longitude):
        position = {"gpsLatitude": latitude, "gpsLongitude": longitude}
        self.add("AgHarvestedExifMetadata", image=image, hasGPS=1, **position)

    def face(self, image, person, box, found_as="AB", confirmed=True):
        left, top, right, bottom = box
        corners = {"tl_x": left, "tl_y": top, "br_x": right, "br_y": bottom}
        face = self.add("AgLibraryFace", image=image, imageOrientation=found_as, **corners)
        tag = self.keyword(person)
        self.add("AgLibraryKeywordFace", face=face, tag=tag, userPick=1 if confirmed else None)

    def collection(self, path, images=(), kind="collection", by_hand=False):
        *sets, own = path.split("|")
        parent = None
        for name, what in [*((name, "group") for name in sets), (own, kind)]:
            creation = f"com.adobe.ag.library.{what}"
            parent = self.once("AgLibraryCollection", creationId=creation, name=name, parent=parent)
        for place, image in enumerate(images):
            position = {"positionInCollection": f"z{place:06}"}
            self.add("AgLibraryCollectionImage", collection=parent, image=image, **position)
        if by_hand:
            sorting = {"owningModule": "com.adobe.ag.library.sortType", "content": "userOrder"}
            self.add("AgLibraryCollectionContent", collection=parent, **sorting)
        return parent


class DigiKam(Made):
    def __init__(self, path, root, volume="volumeid:?uuid=1234-abcd"):
        super().__init__(path, DIGIKAM, "id")
        self.add("Settings", keyword="databaseUUID", value=str(uuid.uuid4()))
        self.root = self.add("AlbumRoots", identifier=volume, specificPath=str(root))

    def photo(self, path, keywords=(), status=1, **information):
        below, _, name = path.rpartition("/")
        album = self.once("Albums", albumRoot=self.root, relativePath=f"/{below}")
        image = self.add("Images", album=album, name=name, status=status, category=1)
        self.add("ImageInformation", imageid=image, **{"rating": -1, **information})
        for keyword in keywords:
            self.add("ImageTags", imageid=image, tagid=self.keyword(keyword))
        return image

    def keyword(self, path):
        parent = 0
        for name in path.split("|"):
            parent = self.once("Tags", pid=parent, name=name)
        return parent
