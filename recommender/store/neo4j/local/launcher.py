"""Run a real Neo4j for one home, without Docker. Its data, password and logs are in the home's `neo4j/`."""

from __future__ import annotations

import json
import os
import re
import secrets
import subprocess
import time
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path

import psutil
from filelock import FileLock

from loader.core.errors import ReelgraphError, UnavailableError, UsageError
from loader.core.messages import Command
from recommender.store.neo4j.local import daemon
from recommender.store.neo4j.local.jars import fetch, find_java
from recommender.store.neo4j.local.settings import (
    ANY_PORTS,
    LOOPBACK,
    USUAL_PORTS,
    Ports,
    free_ports,
    neo4j_conf,
    require_free,
)
from recommender.store.server import LOCAL, Server, write_private

VERSION = "5.26.30"
USERNAME = "neo4j"
START_SECONDS = 300  # recovering from a kill in the middle of a load can take minutes
RETRIES = 2  # another program can take a port between its being chosen and Neo4j's binding it
OPENS = [f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in ("java.nio", "java.io", "sun.nio.ch")]


@dataclass(frozen=True)
class Running:
    server: Server
    browser_url: str | None  # None where Maven could not fetch Browser
    password_file: Path


def run(
    home: Path, *, heap: str = "2g", port: int | None = None, version: str = VERSION, ephemeral: bool = False
) -> Running:
    """Start the home's Neo4j, and wait until it answers.

    The server outlives this process. One that is already running is left as it is, whatever its heap and
    version. `port` is Bolt's. With `ephemeral`, a first start leaves the usual ports alone even if they are
    free.
    """
    if not re.fullmatch(r"[1-9]\d*[mg]", heap, re.IGNORECASE):
        raise UsageError(f"{heap!r} is not a heap size. Give megabytes or gigabytes, such as 512m or 4g.")
    folder = _Folder.of(home)
    try:
        folder.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        with folder.lock():
            _refuse_other_port(folder, port)
            launch = partial(_launch, folder, heap, port, version, ephemeral)
            for _ in range(RETRIES):
                with suppress(_PortTakenError):
                    return _await_running(folder.process() or launch(), folder)
            return _await_running(launch(), folder)
    except OSError as error:
        raise UnavailableError(f"Cannot start Neo4j in {folder.path}: {error}") from error


def is_running(home: Path) -> bool:
    return _Folder.of(home).process() is not None


def stop(home: Path) -> bool:
    """Stop the home's Neo4j, and say whether it was running. It stays the home's store."""
    folder = _Folder.of(home)
    if not folder.path.is_dir():
        return False
    with folder.lock():
        process = folder.process()
        if process is not None:
            daemon.end(process)
    return process is not None


class _PortTakenError(UnavailableError):
    """Neo4j could not bind a port that was free a moment before."""


@dataclass(frozen=True)
class _Launch:
    """What is remembered of the latest start."""

    pid: int
    bolt_port: int
    http_port: int
    has_browser: bool


@dataclass(frozen=True)
class _Folder:
    """What Neo4j calls its home, and the files that the launcher keeps there."""

    path: Path

    @classmethod
    def of(cls, home: Path) -> _Folder:
        return cls(home.resolve() / LOCAL)

    @property
    def log(self) -> Path:
        return self.path / "console.log"

    @property
    def password_file(self) -> Path:
        return self.path / "password"

    @property
    def home_option(self) -> str:
        return f"--home-dir={self.path}"

    def lock(self) -> FileLock:
        return FileLock(self.path / "launcher.lock")

    def environment(self) -> dict[str, str]:
        """Ours, less the NEO4J_* variables, which could point Neo4j's tools at another installation."""
        kept = {name: value for name, value in os.environ.items() if not name.startswith("NEO4J_")}
        return kept | {"NEO4J_HOME": str(self.path)}

    def remember(self, launch: _Launch) -> None:
        write_private(self.path / "launch.json", json.dumps(asdict(launch)))

    def last_launch(self) -> _Launch | None:
        try:
            return _Launch(**json.loads((self.path / "launch.json").read_bytes()))
        except (FileNotFoundError, ValueError, TypeError):
            return None

    def process(self) -> psutil.Process | None:
        """The running server. Process ids are reused, so its command line has to name this folder too."""
        if launch := self.last_launch():
            with suppress(psutil.Error):
                process = psutil.Process(launch.pid)
                if self.home_option in process.cmdline():
                    return process
        return None


def _refuse_other_port(folder: _Folder, port: int | None) -> None:
    last = folder.last_launch()
    if last and port not in (None, last.bolt_port) and folder.process():
        raise ReelgraphError(
            f"Neo4j is running on port {last.bolt_port}. Run ", Command("neo4j stop"), " first."
        )


def _launch(folder: _Folder, heap: str, port: int | None, version: str, ephemeral: bool) -> psutil.Process:
    if port:
        require_free(port)
    java = find_java(version)
    jars = fetch(version)
    command = [java, f"-Xmx{heap}", *OPENS, "-cp", jars.classpath]

    last = folder.last_launch()
    wanted = Ports(last.bolt_port, last.http_port) if last else ANY_PORTS if ephemeral else USUAL_PORTS
    ports = free_ports(Ports(port or wanted.bolt, wanted.http))
    if port:  # never replaced: if it was taken meanwhile, the next attempt says so
        ports = Ports(port, ports.http)
    conf = folder.path / "conf"
    conf.mkdir(exist_ok=True)
    (conf / "neo4j.conf").write_text(neo4j_conf(version, ports), encoding="utf-8")
    if not folder.password_file.exists():
        _set_password(folder, command)

    command += [jars.main_class, folder.home_option, f"--config-dir={conf}", "--console-mode"]
    process = daemon.spawn(command, folder.path, folder.environment(), folder.log)
    folder.remember(_Launch(process.pid, ports.bolt, ports.http, jars.has_browser))
    return process


def _set_password(folder: _Folder, java_command: list[str]) -> None:
    password = secrets.token_hex(16)
    arguments = folder.path / "arguments"  # a command line would show the password to every user
    write_private(arguments, f"org.neo4j.cli.AdminTool dbms set-initial-password {password}")
    with folder.log.open("wb") as log:
        tool = subprocess.run(
            [*java_command, f"@{arguments}"], env=folder.environment(), stdout=log, stderr=log
        )
    arguments.unlink()
    if tool.returncode != 0:
        raise _failure("Neo4j could not set its password", folder.log)
    write_private(folder.password_file, password)


def _await_running(process: psutil.Process, folder: _Folder) -> Running:
    try:
        _await_started(process, folder.log)
        running = _describe(folder)
        _check_bolt(running)
    except ReelgraphError:
        daemon.end(process)
        raise
    return running


def _await_started(process: psutil.Process, log: Path) -> None:
    """Watch the log rather than the port: until Neo4j has bound it, the port could be anyone's."""
    deadline = time.monotonic() + START_SECONDS
    while b" Started." not in log.read_bytes():
        if not process.is_running():
            raise _failure("Neo4j did not start", log)
        if time.monotonic() > deadline:
            raise _failure(f"Neo4j did not start in {START_SECONDS} seconds", log)
        time.sleep(0.1)


def _failure(what: str, log: Path) -> UnavailableError:
    """An error that quotes the root cause in a Java stack trace, else the last thing logged."""
    text = log.read_text(encoding="utf-8", errors="replace")
    causes = re.findall(r"^Caused by: (.+)", text, re.MULTILINE) or re.findall(r"^\S.*", text, re.MULTILINE)
    cause = causes[-1].rstrip(". ") if causes else "it logged nothing"
    kind = _PortTakenError if re.search("BindException|already in use", text) else UnavailableError
    return kind(f"{what}: {cause}. See {log}.")


def _describe(folder: _Folder) -> Running:
    launch = folder.last_launch()
    assert launch is not None
    password = folder.password_file.read_text(encoding="utf-8").strip()
    bolt = f"{LOOPBACK}:{launch.bolt_port}"
    browser_url = f"http://{LOOPBACK}:{launch.http_port}/browser/?dbms=bolt://{USERNAME}@{bolt}"
    return Running(
        Server(f"bolt://{bolt}", USERNAME, password, local=True),
        browser_url if launch.has_browser else None,
        folder.password_file,
    )


def _check_bolt(running: Running) -> None:
    from neo4j import GraphDatabase, exceptions  # it imports pandas, which `stop` should not wait for

    server = running.server
    try:
        with GraphDatabase.driver(server.uri, auth=(server.username, server.password)) as driver:
            driver.verify_connectivity()
    except exceptions.AuthError as error:
        raise UnavailableError(
            f"Neo4j refuses the password in {running.password_file}. If it changed, put the new one there."
        ) from error
    except (exceptions.DriverError, exceptions.Neo4jError) as error:
        raise UnavailableError(f"Neo4j started, but does not answer at {server.uri}.") from error
