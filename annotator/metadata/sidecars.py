"""Which sidecar belongs to which picture, by the names in one folder."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

SUPPLEMENT = ".supplemental-metadata"
# Takeout clips a sidecar's name to about this length, before the number and ".json".
CLIPPED_BYTES = 45
# Short enough that no clipping, even within an edited copy's ending, changes it.
PREFIX_BYTES = 30
NUMBERED = re.compile(r"(.*)(\(\d+\))", re.S)
# Google Photos names an edited copy in the account's language, and gives it no JSON of its own.
# The translations are model-labelled.
EDITS = re.split(
    r"\s*\|\s*",
    """edited|effects|smile|mix|bearbeitet|modifié|editado|editada|ha editado|editat|modificato
    |modificata|bewerkt|edytowane|redigert|redigeret|redigerad|redigerat|muokattu|upraveno|upravené
    |szerkesztett|szerkesztve|uređeno|urejeno|düzenlendi|düzenlenmiş|diedit|đã chỉnh sửa|изменено
    |измененный|отредактировано|змінено|редактирано|επεξεργασμένο|ערוך|معدلة|แก้ไข|編集済み|已修改
    |已编辑|已編輯|编辑|編輯|수정됨|편집됨""",
)
EDITED = re.compile(rf"-({'|'.join(EDITS)})(?=(\(\d+\))?$)")
# In a long name, only its start is left.
CLIPPED_EDIT = re.compile(r"-([^-()]*)(\(\d+\))?$")
STILL_SUFFIXES = (".heic", ".jpg", ".jpeg", ".png")
# ".mp" is the video of a Pixel's motion photo.
MOTION_SUFFIXES = (".mp4", ".mov", ".mp")


def is_sidecar(name: str) -> bool:
    return name[-5:].lower().endswith((".xmp", ".json"))


def is_json(name: str) -> bool:
    return name.lower().endswith(".json")


def match_sidecars(pictures: Sequence[str], sidecars: Sequence[str]) -> dict[str, list[str]]:
    """The sidecars of each picture that has any: Takeout JSON, photo.xmp, then photo.jpg.xmp."""
    xmp = [name for name in sidecars if name.lower().endswith(".xmp")]
    json = list(filter(is_json, sidecars))
    matches: dict[str, list[str]] = defaultdict(list)
    for matcher, names in ((_match_takeout, json), (_match_xmp, xmp)):
        if names:
            for picture, sidecar in matcher(pictures, sorted(names)):
                matches[picture].append(sidecar)
    return dict(matches)


def plain(name: str) -> str:
    return unicodedata.normalize("NFC", name).lower()


def stem(name: str) -> str:
    return name.rpartition(".")[0] or name


def unedited(picture: str) -> str:
    """The stem of a plain name, without what marks an edited copy."""
    base = stem(picture)
    ending = CLIPPED_EDIT.search(base) if is_clipped(picture) else None
    if ending and any(word.startswith(ending[1]) for word in EDITS):
        return base[: ending.start()] + (ending[2] or "")
    return EDITED.sub("", base)


def common_prefix(name: str) -> str:
    """The start of a name that a picture shares with all its sidecars, and with few others."""
    start = EDITED.sub("", re.split(r"[.(]", plain(name), maxsplit=1)[0])
    return start.encode()[:PREFIX_BYTES].decode(errors="ignore")


def is_clipped(base: str) -> bool:
    """Whether a name is long enough for Takeout to have clipped it."""
    return len(base.encode(errors="replace")) >= CLIPPED_BYTES


def _grouped(pictures: Sequence[str], key: Callable[[str], str]) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for picture in pictures:
        groups.setdefault(key(picture), []).append(picture)
    return groups


def _match_xmp(pictures: Sequence[str], sidecars: list[str]) -> Iterator[tuple[str, str]]:
    """An exact spelling is tried first: it is quick, and a.jpg and A.jpg may be two files."""
    names = set(pictures)
    named = [(sidecar[:-4], sidecar) for sidecar in sidecars if sidecar[:-4] in names]
    if rest := [sidecar for sidecar in sidecars if sidecar[:-4] not in names]:
        by_stem = _grouped(pictures, stem)
        misspelt = pictures if any(sidecar[:-4] not in by_stem for sidecar in rest) else ()
        by_plain_name = _grouped(misspelt, plain)
        by_plain_stem = _grouped(misspelt, lambda picture: plain(stem(picture)))
        for sidecar in rest:
            base = sidecar[:-4]
            if base not in by_stem and plain(base) in by_plain_name:
                named += [(picture, sidecar) for picture in by_plain_name[plain(base)]]
            else:
                for picture in by_stem.get(base) or by_plain_stem.get(plain(base)) or []:
                    yield picture, sidecar
    yield from named


def _match_takeout(pictures: Sequence[str], sidecars: list[str]) -> Iterator[tuple[str, str]]:
    names, rest = set(sidecars), []
    for picture in pictures:
        if (sidecar := f"{picture}.json") in names or (
            sidecar := f"{picture}{SUPPLEMENT}.json"
        ) in names:
            yield picture, sidecar
        else:
            rest.append(picture)
    if rest:
        # Every spelling starts as its picture does, so a stray JSON costs a rescan little.
        starts = set(map(_start, sidecars))
        yield from _match_altered([name for name in rest if _start(name) in starts], sidecars)


def _start(name: str) -> str:
    return plain(name)[:10].partition(".")[0].partition("(")[0].partition("-")[0]


def _match_altered(pictures: Sequence[str], sidecars: list[str]) -> Iterator[tuple[str, str]]:
    index: dict[str, dict[str, str]] = defaultdict(dict)  # name, then "" or "(1)"
    for sidecar in sidecars:
        base = plain(stem(sidecar))
        index[base][""] = sidecar
        if numbered := NUMBERED.fullmatch(base):
            index[numbered[1]][numbered[2]] = sidecar
    claims: dict[str, list[tuple[str, str, str]]] = defaultdict(list)
    for picture in pictures:
        for base, original, number in _takeout_names(plain(picture)):
            if number in index.get(base, ()):
                claims[base].append((picture, original, number))
                break
    for base, claimants in claims.items():
        # Different names clipped alike: only the titles inside tell their sidecars apart.
        alike = is_clipped(base) and len({original for _, original, _ in claimants}) > 1
        for picture, _, number in claimants:
            for sidecar in index[base].values() if alike else [index[base][number]]:
                yield picture, sidecar


def _takeout_names(picture: str) -> Iterator[tuple[str, str, str]]:
    """What its JSON may be called, likeliest first; the picture's first name; and the number."""
    suffix = picture[len(stem(picture)) :]
    readings = []
    for base in dict.fromkeys([stem(picture), unedited(picture)]):
        readings.append((base, ""))
        if numbered := NUMBERED.fullmatch(base):
            readings.append((numbered[1], numbered[2]))
    yield from _names_with(suffix, readings)
    for base, number in readings:
        for name in _with_supplement(base):
            yield name, base + suffix, number
    # The video of a Live Photo goes by its still's JSON, and the edit of a HEIC may be a JPEG.
    if suffix in MOTION_SUFFIXES or unedited(picture) != stem(picture):
        for still in (".mp.jpg",) if suffix == ".mp" else STILL_SUFFIXES:
            yield from _names_with(still, readings)


def _names_with(suffix: str, readings: list[tuple[str, str]]) -> Iterator[tuple[str, str, str]]:
    for base, number in readings:
        for name in _with_supplement(base + suffix):
            yield name, base + suffix, number
    # A clipped name may have lost its "(1)" or "-edited" too, so those readings go first.
    for base, number in reversed(readings):
        name = base + suffix
        for length in range(len(name) - 1, 0, -1):
            if not is_clipped(name[:length]):
                break
            yield name[:length], name, number


def _with_supplement(name: str) -> Iterator[str]:
    """The whole of it, and then clipped to every length."""
    return (name + SUPPLEMENT[:length] for length in range(len(SUPPLEMENT), -1, -1))
