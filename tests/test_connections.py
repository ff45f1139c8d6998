"""Each way in which a connection to Neo4j fails has its own message, and a slow link is no failure."""

import socket
import ssl
import subprocess
import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import replace
from urllib.parse import urlsplit

import httpx
import pytest

from recommender import Recommender, Server, UnavailableError
from recommender.store.neo4j import connection
from recommender.web import api
from tests.fixtures import put, serving, tiny


@contextmanager
def listening(handle):
    """A server on loopback that gives each connection to `handle`, and its address."""

    def serve(client):
        with client, suppress(OSError):
            handle(client)

    def accept():
        with suppress(OSError):
            while True:
                threading.Thread(target=serve, args=[listener.accept()[0]], daemon=True).start()

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=accept, daemon=True).start()
        yield f"127.0.0.1:{listener.getsockname()[1]}"
        listener.shutdown(socket.SHUT_RDWR)


def relay(server, client, flowing=None):
    """Pass bytes between a client and Neo4j, while `flowing` is set."""

    def pump(source, sink):
        with suppress(OSError):
            while data := source.recv(65536):
                if flowing:
                    flowing.wait()
                sink.sendall(data)

    with socket.create_connection(("127.0.0.1", urlsplit(server.uri).port)) as upstream:
        threading.Thread(target=pump, args=[upstream, client], daemon=True).start()
        pump(client, upstream)


@pytest.fixture(scope="module")
def tls(tmp_path_factory):
    """A server's side of TLS, with a self-signed certificate."""
    pem = tmp_path_factory.mktemp("tls") / "server.pem"
    request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -days 1"
    subprocess.run([*request.split(), "-keyout", pem, "-out", pem], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(pem)
    return lambda client: context.wrap_socket(client, server_side=True)


def failure(uri):
    with (
        Recommender(server=Server(uri, "neo4j", "secret")) as films,
        pytest.raises(UnavailableError) as caught,
    ):
        films.status()
    return str(caught.value)


@pytest.mark.parametrize("scheme", ["bolt", "neo4j"])
def test_each_cause_is_named(scheme, tls, monkeypatch):
    monkeypatch.setattr(connection, "CONNECT_SECONDS", 1)
    with listening(tls) as address:
        assert "certificate that is not trusted (self" in failure(f"{scheme}+s://{address}")
        assert f"requires TLS, use {scheme}+s://" in failure(f"{scheme}://{address}")
    with listening(lambda client: client.recv(1000)) as address:
        assert f"no TLS, use {scheme}://" in failure(f"{scheme}+s://{address}")
    with listening(lambda client: (client.recv(1000), client.send(b"HTTP/1.1 400 Bad\r\n\r\n"))) as address:
        assert "is an HTTP port" in failure(f"{scheme}://{address}")
    with listening(lambda client: time.sleep(3)) as address:
        assert "does not answer in time" in failure(f"{scheme}://{address}")
    assert "Is it running?" in failure(f"{scheme}://{address}")


def test_a_server_that_takes_three_seconds_to_connect(empty_neo4j):
    with (
        listening(lambda client: (time.sleep(3), relay(empty_neo4j, client))) as address,
        Recommender(server=replace(empty_neo4j, uri=f"bolt://{address}")) as films,
    ):
        assert films.status()[0].store == "neo4j"


def test_health_gives_503_while_neo4j_is_frozen_and_recovers(empty_neo4j, monkeypatch):
    flowing = threading.Event()
    flowing.set()
    with (
        listening(lambda client: relay(empty_neo4j, client, flowing)) as address,
        Recommender(server=replace(empty_neo4j, uri=f"bolt://{address}")) as films,
        serving(films) as url,
    ):
        put(films.store, tiny(), replace=False)
        flowing.clear()
        with monkeypatch.context() as patch:
            patch.setattr(api, "HEALTH_SECONDS", 0.5)
            frozen = httpx.get(f"{url}/api/health", timeout=20)
        flowing.set()
        assert (frozen.status_code, httpx.get(f"{url}/api/health", timeout=20).status_code) == (503, 200)
