"""What a folder of a Google Takeout is, by its name, which is in the account's language.

The word lists are model-labelled. An album's JSON and a photo's own say the same in any language,
so the lists count only where those are silent.
"""

import re

from annotator.metadata.sidecars import plain

HIDDEN, TRASHED = "hidden", "trashed"
SERVICE = re.compile(r"google\W*(photo|fot|фото|φωτο|kuva|ảnh|フォト|포토|相簿|相册)|\w+ google$")
EXPORT = re.compile(r"takeout([\W_]*\d[\w ()-]*)?")
PHOTOS = r"(photo|fot|фото|світлин|снимк|φωτο|bilde|billed|kuva|zdję|ảnh|صور|תמונות|รูป)[\w'’]*"
FROM = (
    "from|von|aus|de|del|dal|di|do|uit|van|fra|från|z|ze|z roku|din|dari|iz|vuodelta|от|за|з|из|từ"
)
YEAR = r"(18|19|20)\d\d"
# In a language whose words come in another order, or that has none between them.
OTHER_YEARS = rf"{YEAR} ?(年の写真|년의? 사진|年的(相片|照片))|фото {YEAR} (г\.?|года)_?"
YEAR_FOLDER = re.compile(rf"({PHOTOS} ({FROM}) {YEAR}( [rгр][._]?)?|{OTHER_YEARS})(\(\d+\))?")
LIKE_A_YEAR_FOLDER = re.compile(rf"{PHOTOS}( \w+){{0,2}} {YEAR}\W*\w?\W*|{YEAR}.*\b{PHOTOS}")
# Until 2020, photos that were in no album lay in a folder for each day.
DAY_FOLDER = re.compile(r"\d{4}-\d\d-\d\d([-\d #]*|\(\d+\))")
# With what each says of its photos.
SPECIAL_FOLDERS = {
    name: filing
    for filing, names in {
        TRASHED: "trash|bin|papierkorb|corbeille|papelera|paperera|cestino|lixeira|lixo|prullenbak"
        "|papperskorg|papirkurv|roskakori|kosz|koš|kuka|корзина|кошик|çöp kutusu|ゴミ箱|휴지통"
        "|垃圾桶|回收站",
        HIDDEN: "archive|archiv|archives|archivo|arxiu|archivio|arquivo|archief|arkiv|arkisto"
        "|archiwum|архив|архів|arşiv|アーカイブ|보관함|封存|归档|locked folder|gesperrter ordner"
        "|dossier verrouillé|carpeta privada|carpeta bloqueada|cartella protetta|pasta trancada",
        "": "failed videos",
    }.items()
    for name in names.split("|")
}


def key_of(folder: str) -> str:
    """The same for this folder in each part of a Takeout: its parent's name and its own."""
    return plain("/".join(folder.strip("/").split("/")[-2:]))


def is_in_export(folder: str) -> bool:
    """Whether it lies where Takeout puts folders of photos: Takeout/Google Photos/Rome."""
    export, service = _parents(folder)
    return bool(EXPORT.fullmatch(export)) and "google" in service and "drive" not in service


def is_in_takeout(folder: str) -> bool:
    """Or seems to: "Google Photos" may have been moved, or be a folder of the person's own."""
    return is_in_export(folder) or bool(SERVICE.match(_parents(folder)[1]))


def _parents(folder: str) -> list[str]:
    return ["", "", *plain(folder).strip("/").split("/")][-3:-1]


def name_in(key: str) -> str:
    return key.rpartition("/")[2]


def may_be_album(key: str, has_json: bool) -> bool:
    name = name_in(key)
    if has_json:
        return not YEAR_FOLDER.fullmatch(name)
    patterns = (YEAR_FOLDER, LIKE_A_YEAR_FOLDER, DAY_FOLDER)
    return name not in SPECIAL_FOLDERS and not any(one.fullmatch(name) for one in patterns)
