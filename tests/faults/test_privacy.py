import re
import signal
from urllib.parse import urlsplit

import psutil

from tests.faults.witness import Witness
from tests.installation import Installation
from tests.pictures import fill, picture, put, xmp
from tests.servers import program


def test_import_and_search_open_no_outside_connection(prepared_encoder, tmp_path):
    folder, trace = fill(tmp_path / "photos", each=3, tagged=2), tmp_path / "trace"
    kyoto = xmp(exif_GPSLatitude="35,0.7N", exif_GPSLongitude="135,46.1E")
    put(folder / "placed.jpg", picture("forest", 9, xmp=kyoto))
    calls = "--trace=connect,sendto,sendmsg,sendmmsg"
    with Installation(tmp_path / "site", TAGKIN_ENCODER="") as site:
        witness = Witness(site)
        site.command[:0] = [
            program("strace"),
            "-f",
            "--seccomp-bpf",
            "-s0",
            calls,
            "-A",
            "-o",
            trace,
        ]
        tracer = site.serve()
        (server,) = psutil.Process(tracer.pid).children()
        try:
            assert "Added 10 photos" in site.run("import", folder).stderr
            witness.contribute()
            witness.settle()
            assert not witness.get("photos/", q="the sun going down")["notes"]
            (placed,) = witness.get("photos/", q="place:Kyoto")["results"]
            assert witness.get(f"photos/{placed['id']}/similar/", by="meaning")["results"]
            assert site.json("search", "a green wood", "--more")
        finally:
            server.send_signal(signal.SIGINT)
            tracer.wait(30)

    # A name server or proxy on this machine would be a way out, so ports count too.
    own = [site.url, *filter(None, (site.env.get(name) for name in ("DATABASE_URL", "REDIS_URL")))]
    usual = {"postgres": 5432, "postgresql": 5432, "redis": 6379}
    ports = {urlsplit(url).port or usual[urlsplit(url).scheme] for url in own}
    reached = re.findall(
        r'AF_INET6?, sin6?_port=htons\((\d+)\).*?"([\d.:a-f]+)"', trace.read_text()
    )
    assert (str(urlsplit(site.url).port), "127.0.0.1") in reached, "the tracing sees connections"
    assert {int(port) for port, _ in reached} <= ports
    assert {address for _, address in reached} <= {"127.0.0.1", "::1"}
