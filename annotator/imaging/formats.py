"""Which files are pictures or videos, judged by content, and how large they may be."""

import re
from pathlib import Path

from annotator.imaging.errors import Unreadable

MAX_BYTES = 1_000_000_000
MAX_VIDEO_BYTES = 200_000_000_000
MAX_PIXELS = 300_000_000
# `sniff` looks no further than this.
HEAD_BYTES = 64

RAW_SUFFIXES = frozenset(
    f".{suffix}"
    for suffix in re.findall(
        r"\w+",
        "3fr arw cr2 cr3 crw dcr dng erf fff iiq kdc mef mos mrw nef nrw orf pef raf raw rw2 rwl "
        "sr2 srf srw",
    )
)
PICTURE_SUFFIXES = RAW_SUFFIXES | frozenset(
    f".{suffix}"
    for suffix in re.findall(
        r"\w+", "jpg jpeg jpe jfif mpo png apng webp gif bmp tif tiff heic heif hif avif jxl"
    )
)
VIDEO_SUFFIXES = frozenset(
    f".{suffix}"
    for suffix in re.findall(
        r"\w+", "mp4 m4v mov qt 3gp 3g2 avi mkv webm mts m2ts m2t mpg mpeg wmv flv"
    )
)
MEDIA_SUFFIXES = PICTURE_SUFFIXES | VIDEO_SUFFIXES

# The first match wins. Most RAW files start like a TIFF, and only decoding tells them apart.
SIGNATURES = {
    "raw": rb"II\*\0....CR\x02|IIR[OS]|MMOR|IIU\0|FUJIFILMCCD|\0MRM|II....HEAPCCDR|....ftypcrx",
    "tiff": rb"II[*+]\0|MM\0[*+]",
    "png": rb"\x89PNG\r\n\x1a\n",
    "gif": rb"GIF8[79]a",
    "webp": rb"RIFF....WEBP",
    "bmp": rb"BM.{12}[\x0c\x28\x34\x38\x40\x6c\x7c]\0\0\0",
    "jxl": rb"\xff\x0a|\0\0\0\x0cJXL \r\n\x87\n",
    "avif": rb"....ftyp(avi[fs]|(mif1|msf1)(....)+?avi[fs])",
    "heic": rb"....ftyp(hei[cxms]|hev[cxms]|mif1|msf1)",
    "jpeg": rb"\xff\xd8|.{1,32}\xff\xd8\xff[\xdb\xe0\xe1]",
}
VIDEO_SIGNATURES = {
    "mov": rb"....(ftypqt|moov|mdat|wide)|\0...(pnot|free|skip)",
    "3gp": rb"....ftyp3g",
    "mp4": rb"....ftyp(?!M4[ABP])",
    "avi": rb"RIFF....AVI ",
    "webm": rb"\x1a\x45\xdf\xa3.*webm",
    "mkv": rb"\x1a\x45\xdf\xa3",
    "mts": rb"(....)?\x47\x40[\0\x11]",
    "mpg": rb"\0\0\x01\xba",
    "wmv": rb"\x30\x26\xb2\x75",
    "flv": rb"FLV\x01",
}
VIDEO_TYPES = {
    "mov": "video/quicktime",
    "3gp": "video/3gpp",
    "mp4": "video/mp4",
    "avi": "video/x-msvideo",
    "webm": "video/webm",
    "mkv": "video/matroska",
    "mts": "video/mp2t",
    "mpg": "video/mpeg",
    "wmv": "video/x-ms-wmv",
    "flv": "video/x-flv",
}


def sniff(head: bytes) -> str | None:
    """The format of the picture that starts with these bytes; None if it is no picture."""
    return _first_match(SIGNATURES, head[:HEAD_BYTES])


def sniff_video(head: bytes) -> str | None:
    return None if sniff(head) else _first_match(VIDEO_SIGNATURES, head[:HEAD_BYTES])


def _first_match(signatures: dict[str, bytes], head: bytes) -> str | None:
    return next((name for name, start in signatures.items() if re.match(start, head, re.S)), None)


def is_video(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return sniff_video(file.read(HEAD_BYTES)) is not None


def media_type(format: str) -> str:
    if format == "raw":
        return "application/octet-stream"
    return VIDEO_TYPES.get(format, f"image/{format}")


def check_bytes(size: int) -> None:
    if size > MAX_BYTES:
        raise Unreadable(
            f"The file is {size / 1e6:,.0f} MB, over the limit of {MAX_BYTES / 1e6:,.0f} MB."
        )


def check_video_bytes(size: int) -> None:
    if size > MAX_VIDEO_BYTES:
        raise Unreadable(
            f"The video is {size / 1e9:,.0f} GB, over the limit of {MAX_VIDEO_BYTES / 1e9:.0f} GB."
        )


def check_pixels(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise Unreadable(
            f"The picture is {width:,} x {height:,} pixels, "
            f"over the limit of {MAX_PIXELS // 10**6} megapixels."
        )
