import subprocess

import pytest

from tests.installation import free_port
from tests.servers import Redis, program

CONNECT = """
from annotation_site.celery import app
try:
    app.connection().channel().client.ping()
    print("connected")
except Exception as error:
    print(error)
"""


@pytest.mark.servers
def test_a_certificate_must_be_trusted_and_name_the_host(installation, tmp_path):
    key, certificate, port = tmp_path / "key.pem", tmp_path / "certificate.pem", free_port()
    options = "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    command = [program("openssl"), *options.split(), "-keyout", key, "-out", certificate]
    subprocess.run(command, check=True, capture_output=True)

    def connect(host, query=""):
        installation.env["REDIS_URL"] = f"rediss://{host}:{port}/0{query}"
        return installation.python(CONNECT)

    tls = ["--tls-port", port, "--tls-cert-file", certificate, "--tls-key-file", key]
    with Redis(["--save", "", "--tls-auth-clients", "no", *tls]):
        assert "certificate verify failed" in connect("127.0.0.1")
        assert connect("127.0.0.1", f"?ssl_ca_certs={certificate}") == "connected"
        assert "Hostname mismatch" in connect("localhost", f"?ssl_ca_certs={certificate}")
