"""What a spreadsheet's columns can hold, and the headers that say so.

The lists of headers were written by a language model. ExifTool's, Adobe Stock's and Shutterstock's
are among them.
"""

import re
from dataclasses import dataclass
from functools import cache

from annotator.wording import unaccented


@dataclass(frozen=True)
class Meaning:
    label: str
    # Of several columns that give one value, that whose header is listed earlier counts.
    headers: str = ""


MEANINGS = {
    "path": Meaning(
        "File name or path",
        """path, source file, file path, full path, file name, file, original filename, image file,
        image name, photo file, pfad, dateipfad, dateiname, datei, chemin, nom du fichier,
        nom de fichier, fichier, ruta, nombre de archivo, nombre del archivo, archivo, percorso,
        nome file, nome del file, arquivo, ficheiro, bestandsnaam, bestand, filnamn, plik,
        nazwa pliku, soubor, имя файла, файл, ファイル名, 文件名""",
    ),
    "folder": Meaning("Folder of the file", "directory, folder path, verzeichnis, répertoire"),
    "identifier": Meaning(
        "Identifier",
        """identifier, shelf mark, call number, accession number, accession no, inventory number,
        inventory no, inv no, reference code, reference number, reference, ref, ref no,
        catalogue number, catalog number, object number, signatur, inventarnummer, inv nr, kennung,
        cote, identifiant, numéro d'inventaire, signatura, identificador, segnatura, identificativo,
        cota, inventarisnummer, sygnatura, шифр""",
    ),
    "keywords": Meaning(
        "Keywords",
        """keywords, keyword, tags, tag, hierarchical subject, subject, subjects, xp keywords,
        people, persons, person in image, stichwörter, stichworte, schlagwörter, schlagworte,
        schlüsselwörter, personen, mots-clés, mots-clefs, personnes, palabras clave, etiquetas,
        personas, parole chiave, persone, palavras-chave, trefwoorden, nyckelord, słowa kluczowe,
        klíčová slova, ключевые слова, キーワード, 关键词""",
    ),
    "rejected": Meaning("Keywords that do not apply", "rejected, rejected keywords"),
    "title": Meaning(
        "Title",
        """title, object name, xp title, titel, titre, título, titolo, tytuł, název, заголовок,
        название, タイトル, 标题""",
    ),
    "caption": Meaning(
        "Caption",
        """caption, description, caption-abstract, image description, bildunterschrift,
        beschreibung, bildbeschreibung, beschriftung, légende, descripción, pie de foto, leyenda,
        didascalia, descrizione, legenda, descrição, bijschrift, beschrijving, omschrijving,
        beskrivning, opis, popis, описание, 説明, 描述""",
    ),
    "rating": Meaning(
        "Rating",
        """rating, stars, star rating, bewertung, sterne, étoiles, valoración, estrellas,
        valutazione, stelle, classificação, waardering, sterren, betyg, ocena, рейтинг""",
    ),
    "label": Meaning(
        "Colour label",
        "label, colour label, color label, farbmarkierung, farbetikett, libellé, kleurlabel",
    ),
    "favourite": Meaning(
        "Favourite",
        "favourite, favorite, favourites, favorit, favori, favorito, preferito, favoriet",
    ),
    "picked": Meaning("Pick", "picked, pick, flag, flagged, auswahl, ausgewählt, retenue"),
    "reject": Meaning("Reject", "reject, abgelehnt, rejetée"),
    "hidden": Meaning(
        "Hidden", "hidden, hide, ausgeblendet, versteckt, masqué, oculto, nascosto, verborgen"
    ),
    "taken": Meaning(
        "Date",
        """taken, date taken, sub sec date time original, date time original, capture date,
        capture time, date time created, date created, date, date time, dating, aufnahmedatum,
        datum, datierung, entstehungszeit, date de prise de vue, datation, fecha, data, datering,
        дата, 撮影日, 日付, 日期""",
    ),
    "year": Meaning("Year", "year, jahr, année, año, anno, jaar, år, rok, год"),
    "month": Meaning("Month", "month, monat, mois, mes, mese, maand, månad, месяц"),
    "day": Meaning("Day", "day, jour, día, giorno, dag, день"),
    "time": Meaning("Time of day", "time, time taken, uhrzeit, heure, hora, ora, tijd, время"),
    "precision": Meaning("Precision of the date", "precision"),
    "offset": Meaning(
        "Offset from UTC", "offset, offset time original, utc offset, time zone, zeitzone"
    ),
    "latitude": Meaning(
        "Latitude", "latitude, lat, gps latitude, breitengrad, latitud, latitudine, широта"
    ),
    "longitude": Meaning(
        "Longitude",
        "longitude, lon, lng, long, gps longitude, längengrad, longitud, longitudine, долгота",
    ),
    "north": Meaning("North or south", "gps latitude ref"),
    "east": Meaning("East or west", "gps longitude ref"),
    "position": Meaning(
        "Latitude and longitude",
        "position, gps position, gps, coordinates, lat long, koordinaten, coordonnées, coordenadas",
    ),
    "place": Meaning(
        "Place",
        """place, location, sub-location, aufnahmeort, ort, lieu, lugar, ubicación, luogo, plaats,
        locatie, plats, miejsce, místo, место, 場所, 地点""",
    ),
    "city": Meaning("Town", "city, town, stadt, ville, ciudad, città, cidade, stad, город"),
    "state": Meaning(
        "State or region", "state, province-state, province, region, bundesland, provincia"
    ),
    "country": Meaning(
        "Country", "country, country-primary location name, land, pays, país, paese, kraj, страна"
    ),
    # Not ExifTool's Orientation or Rotation, which the file has had already.
    "turn": Meaning("Turn", "turn, rotate, drehung, drehen"),
    "creator": Meaning(
        "Creator",
        """creator, photographer, author, by-line, artist, xp author, urheber, fotograf, fotografin,
        ersteller, autor, photographe, auteur, créateur, fotógrafo, creador, autore, fotograaf,
        vervaardiger, автор, фотограф, 撮影者, 作者""",
    ),
    "copyright": Meaning(
        "Copyright",
        """copyright, rights, copyright notice, urheberrecht, rechte, bildrechte, droits,
        droits d'auteur, derechos, derechos de autor, diritti, direitos, auteursrecht, 著作権""",
    ),
    "albums": Meaning("Albums", "albums, album, alben, álbumes, álbuns, альбом, アルバム"),
    "cleared": Meaning("Fields to empty", "cleared, clear"),
}


def meaning_of(header: str) -> tuple[str, int] | None:
    """What a column with this header holds, and its rank among those that hold the same."""
    # ExifTool's "XMP-dc:Title" and "Rating#", "dc.title", and "Date (dd/mm/yyyy)".
    bare = re.sub(r"^([\w-]+:|dc\.)+(?=\w)|[(\[].*", "", header.strip()[:200])
    return _headers().get(_letters(bare))


def _letters(header: str) -> str:
    return "".join(filter(str.isalnum, unaccented(header)))


@cache
def _headers() -> dict[str, tuple[str, int]]:
    digraphs = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})
    return {
        _letters(spelling): (name, rank)
        for name, meaning in MEANINGS.items()
        for rank, header in enumerate(meaning.headers.split(","))
        for spelling in (header, header.translate(digraphs))
    }
