"""Which files are pictures, judged by content, and how large they may be."""

import re

from annotator.imaging.errors import Unreadable

MAX_BYTES = 1_000_000_000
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
VIDEO = (
    rb"....(ftyp(?!M4A)|moov|mdat|wide)|RIFF....AVI |\x1a\x45\xdf\xa3|\0\0\x01[\xba\xb3]"
    rb"|\x30\x26\xb2\x75|FLV\x01|(....)?\x47\x40\0"
)


def sniff(head: bytes) -> str | None:
    """The format of the picture that starts with these bytes; None if it is no picture."""
    head = head[:HEAD_BYTES]
    return next((name for name, start in SIGNATURES.items() if re.match(start, head, re.S)), None)


def is_video(head: bytes) -> bool:
    return sniff(head) is None and re.match(VIDEO, head, re.S) is not None


def media_type(format: str) -> str:
    return "application/octet-stream" if format == "raw" else f"image/{format}"


def check_bytes(size: int) -> None:
    if size > MAX_BYTES:
        raise Unreadable(
            f"The file is {size / 1e6:,.0f} MB, over the limit of {MAX_BYTES / 1e6:,.0f} MB."
        )


def check_pixels(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise Unreadable(
            f"The picture is {width:,} x {height:,} pixels, "
            f"over the limit of {MAX_PIXELS // 10**6} megapixels."
        )
