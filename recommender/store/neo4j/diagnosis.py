"""Why a connection to Neo4j failed. The driver reports nearly every cause as "service unavailable"."""

import socket
import ssl
from collections.abc import Iterator
from typing import TypeVar

from neo4j.exceptions import ConnectionAcquisitionTimeoutError, UnsupportedServerProduct

from loader.core.messages import Command, Message
from recommender.store.server import Server

E = TypeVar("E", bound=BaseException)


def why_unreachable(error: BaseException, server: Server) -> str:
    """The cause and the cure, worded to follow "Neo4j at ADDRESS"."""
    chain = list(_chain(error))
    scheme, _, security = server.uri.partition("://")[0].partition("+")

    def found(kind: type[E]) -> E | None:
        return next((link for link in chain if isinstance(link, kind)), None)

    def says(*phrases: str) -> bool:
        return any(phrase in str(link) for link in chain for phrase in phrases)

    if certificate := found(ssl.SSLCertVerificationError):
        return (
            f"has a TLS certificate that is not trusted ({certificate.verify_message.rstrip('.')}). Name its "
            f"issuer's certificate in SSL_CERT_FILE, or use {scheme}+ssc:// to accept it unchecked."
        )
    if found(TimeoutError) or found(ConnectionAcquisitionTimeoutError):
        return "does not answer in time. It may be frozen or overloaded, or a firewall may be in the way."
    if found(socket.gaierror):
        return "cannot be found: there is no such host. Check NEO4J_URI."
    if says("looks like HTTP"):
        return "is an HTTP port, such as Browser's. Give the Bolt port in NEO4J_URI; it is usually 7687."
    if security and (found(ssl.SSLError) or says("Connection Failed. Please ensure")):
        return f"broke off the TLS handshake. If it has no TLS, use {scheme}:// in NEO4J_URI."
    if not (security or server.local) and (found(UnsupportedServerProduct) or says("handshake")):
        return f"broke off the handshake. If it requires TLS, use {scheme}+s:// in NEO4J_URI."
    cure = Message("Run ", Command("neo4j start"), ".") if server.local else "Is it running?"
    return Message("does not answer. ", cure)


def _chain(error: BaseException) -> Iterator[BaseException]:
    yield error
    for inner in (*getattr(error, "exceptions", ()), error.__cause__ or error.__context__):
        if inner is not None:
            yield from _chain(inner)
