"""Makes Apple Photos libraries, with the names that two versions give their tables."""

import sqlite3
import uuid
from contextlib import closing

from tests.pictures import put

VERSIONS = {
    "10.15": ("ZGENERICASSET", 26, 34, 37, "", "ZHASADJUSTMENTS"),
    "26": ("ZASSET", 33, 3, 52, "FORFACE", "ZADJUSTMENTSSTATE"),
}


class PhotosLibrary:
    def __init__(self, path, version="26"):
        self.path = path
        self.assets, self.album, self.asset, self.word, self.face, self.edited = VERSIONS[version]
        (path / "database").mkdir(parents=True)
        self.insert("Z_METADATA", Z_UUID=str(uuid.uuid4()))

    def execute(self, query, *arguments):
        with closing(sqlite3.connect(self.path / "database/Photos.sqlite")) as database, database:
            database.execute("PRAGMA synchronous = OFF")
            cursor = database.execute(query, arguments)
            return cursor.fetchall() or cursor.lastrowid

    def insert(self, table, **row):
        """Makes the table and its columns as they are needed."""
        self.execute(f"CREATE TABLE IF NOT EXISTS {table} (Z_PK INTEGER PRIMARY KEY)")
        known = {name for (name,) in self.execute("SELECT name FROM pragma_table_info(?)", table)}
        for name in row.keys() - known:
            self.execute(f"ALTER TABLE {table} ADD {name}")
        marks = ", ".join("?" * len(row))
        return self.execute(
            f"INSERT INTO {table} ({', '.join(row)}) VALUES ({marks})", *row.values()
        )

    def add(self, name, data=None, more=None, **columns):
        """Returns its key, and the path of its file without the extension."""
        asset = str(uuid.uuid4()).upper()
        stem = self.path / "originals" / asset[0] / asset
        if data is not None:
            put(stem.with_suffix(".jpeg"), data)
        row = {"ZDIRECTORY": asset[0], "ZFILENAME": f"{asset}.jpeg", "ZHIDDEN": 0, **columns}
        pk = self.insert(self.assets, **row)
        more = {"Z_PK": pk + 100, "ZASSET": pk, "ZORIGINALFILENAME": name, **(more or {})}
        self.insert("ZADDITIONALASSETATTRIBUTES", **more)
        return pk, stem

    def tag(self, pk, word):
        key = {f"Z_{self.word}KEYWORDS": self.insert("ZKEYWORD", ZTITLE=word)}
        self.insert("Z_1KEYWORDS", Z_1ASSETATTRIBUTES=pk + 100, **key)

    def collect(self, album, pk, place):
        names = (f"Z_{self.album}ALBUMS", f"Z_{self.asset}ASSETS", f"Z_FOK_{self.asset}ASSETS")
        self.insert(f"Z_{self.album}ASSETS", **dict(zip(names, (album, pk, place), strict=True)))

    def see(self, pk, person, x=0.25, y=0.75, size=0.2):
        keys = {f"ZASSET{self.face}": pk, f"ZPERSON{self.face}": person}
        self.insert("ZDETECTEDFACE", **keys, ZCENTERX=x, ZCENTERY=y, ZSIZE=size)
