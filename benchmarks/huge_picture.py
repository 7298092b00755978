"""The peak memory of the web server, and of all decoders together, for a TIFF of 900 MB."""

import http.client
import os
import struct
import tempfile
import threading
from base64 import b64encode
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from functools import partial
from itertools import chain
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
import psutil

from benchmarks.calling import API, PAGES, Caller
from benchmarks.figures import Figure, cache_folder
from tests.faults.test_several_machines import make_bucket
from tests.installation import Installation
from tests.servers import Bucket

DECODER = "annotator.imaging.sandboxed"
USER = """
from django.contrib.auth.models import User
User.objects.create_superuser("benchmark")
"""
LINK = """
from annotator.models import Library
from annotator.services.accounts import sharing
from annotator.services.photos import albums
album = albums.create(Library.objects.get(), "Huge")
albums.add(album, None, [1])
print(sharing.share(album).secret)
"""


def run(quick: bool) -> list[Figure]:
    """With TAGKIN_HUGE_IN_BUCKET=1, the storage is a SeaweedFS server of its own."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(dir=cache_folder())))
        variables = {"TAGKIN_ENCODER": "off", "TAGKIN_FACES": "off", "TAGKIN_TEXT": "off"}
        if os.environ.get("TAGKIN_HUGE_IN_BUCKET"):
            variables |= stack.enter_context(Bucket()).variables
            make_bucket(variables)
        tagkin = stack.enter_context(Installation(folder, **variables))
        tagkin.run("search", "")
        tagkin.python(USER)
        write_tiff(folder / "huge.tif", *((4_000, 3_000) if quick else (20_000, 14_950)))
        return list(figures(Caller(tagkin), folder / "huge.tif"))


def write_tiff(path: Path, width: int, height: int) -> None:
    """A grainy gradient in one uncompressed strip."""
    tags = {
        256: width,
        257: height,
        258: 8,
        259: 1,
        262: 2,
        273: 128,
        277: 3,
        279: 3 * width * height,
    }
    entries = b"".join(struct.pack("<HHII", tag, 4, 1, value) for tag, value in tags.items())
    grain = np.random.default_rng(0).integers(0, 12, (64, 3 * width), np.uint8)
    with path.open("wb") as file:
        file.write((b"II*\0" + struct.pack("<IH", 8, len(tags)) + entries).ljust(128, b"\0"))
        file.writelines(grain[row % 64] + 240 * row // height for row in range(height))


def figures(site: Caller, picture: Path) -> Iterator[Figure]:
    site.serve()
    secret = b64encode(f"benchmark:{site.token}".encode()).decode()

    def send(method: str, path: str, body: Iterable[bytes] = (), **headers: str) -> None:
        sign_in = f"Basic {secret}" if path.startswith("/dav") else f"Bearer {site.token}"
        headers |= {"Authorization": sign_in, "Cookie": f"sessionid={site.session}"}
        connection = http.client.HTTPConnection(urlsplit(site.tagkin.url).netloc, timeout=600)
        connection.request(method, path, body or None, headers)
        response = connection.getresponse()
        assert response.status < 300, (path, response.status, response.read(300))
        while response.read(1 << 20):
            pass

    def with_picture(method: str, path: str) -> None:
        head = b'--edge\r\nContent-Disposition: form-data; name="file"; filename="a.tif"\r\n\r\n'
        before, after = (head, b"\r\n--edge--\r\n") if method == "POST" else (b"", b"")
        headers = {"Content-Length": str(len(before + after) + picture.stat().st_size)}
        headers |= {"Content-Type": "multipart/form-data; boundary=edge"} if before else {}
        with picture.open("rb") as file:
            pieces = iter(partial(file.read, 1 << 20), b"")
            send(method, path, chain([before], pieces, [after]), **headers)

    def at_once(*requests: Callable[[], None]) -> None:
        with ThreadPoolExecutor(len(requests)) as pool:
            list(pool.map(lambda request: request(), requests))

    def uploaded() -> None:
        with_picture("POST", f"{API}photos/")
        site.wait_until_idle()

    def shared() -> None:
        send("GET", f"/s/{site.tagkin.python(LINK)}/1/download")

    search = partial(with_picture, "POST", f"{API}similar/")
    cases = {
        "upload and import": uploaded,
        "four previews at once": partial(
            at_once, *[partial(send, "GET", f"{PAGES}photos/1/preview")] * 4
        ),
        "similar to a region": partial(send, "GET", f"{API}photos/1/similar/?box=0,0,0.5,0.5"),
        "three searches by it at once": partial(at_once, search, search, search),
        "download": partial(send, "GET", f"{API}photos/1/original/"),
        "download without metadata, by a link": shared,
        "WebDAV, sent": partial(with_picture, "PUT", "/dav/a.tif"),
        "WebDAV, fetched": partial(send, "GET", "/dav/a.tif"),
    }
    for name, case in cases.items():
        web, decoders = peaks(site.tagkin.processes[-1].pid, case)
        yield Figure(f"{name}: web server", web, "MB", target="500 MB")
        yield Figure(f"{name}: decoders", decoders, "MB", target="4,000 MB, and 750 for each other")


def peaks(server: int, work: Callable[[], None]) -> tuple[float, float]:
    """In MB of resident memory."""
    web, decoders, done = [0], [0], threading.Event()
    (starter,) = (one for one in psutil.Process(server).children() if "web" in one.cmdline())
    serving = [starter, *(one for one in starter.children() if DECODER not in one.cmdline())]

    def watch() -> None:
        while not done.wait(0.1):
            with suppress(psutil.Error):
                web.append(max(one.memory_info().rss for one in serving))
                family = psutil.Process(server).children(recursive=True)
                decoding = (one for one in family if DECODER in one.cmdline())
                decoders.append(sum(one.memory_info().rss for one in decoding))

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        work()
    finally:
        done.set()
        watcher.join()
    return max(web) / 1e6, max(decoders) / 1e6
