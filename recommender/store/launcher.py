"""Run a real Neo4j for one home, without Docker. Its data, password and logs are in the home's `neo4j/`."""

from __future__ import annotations

import json
import os
import re
import secrets
import subprocess
import threading
import time
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

import psutil
from filelock import FileLock

from loader.errors import ReelgraphError, UnavailableError, UsageError
from recommender.store.jars import fetch, find_java
from recommender.store.server import CHOICE, Server, choose, write_private
from recommender.store.settings import ANY_PORTS, LOOPBACK, USUAL_PORTS, Ports, free_ports, neo4j_conf

VERSION = "5.26.30"
USERNAME = "neo4j"
START_SECONDS = 300  # recovering from a kill in the middle of a load can take minutes
STOP_SECONDS = 60
OPENS = [f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in ("java.nio", "java.io", "sun.nio.ch")]


@dataclass(frozen=True)
class Running:
    server: Server
    browser_url: str | None  # None where Maven could not fetch Browser
    password_file: Path


def start(home: Path, *, heap: str = "2g", version: str = VERSION, ephemeral: bool = False) -> Running:
    """Start the home's Neo4j, wait until it answers, and make it the home's store.

    The server outlives this process. One that is already running is left as it is, whatever its heap and
    version. With `ephemeral`, a first start leaves the usual ports alone even if they are free.
    """
    if not re.fullmatch(r"[1-9]\d*[mg]", heap, re.IGNORECASE):
        raise UsageError(f"{heap!r} is not a heap size. Give megabytes or gigabytes, such as 512m or 4g.")
    folder = _Folder.of(home)
    try:
        folder.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        with folder.lock():
            process = folder.process() or _launch(folder, heap, version, ephemeral)
            try:
                _await_started(process, folder.log)
                running = _describe(folder)
                _check_bolt(running)
            except ReelgraphError:
                _end(process)
                raise
            choose(home, running.server)
    except OSError as error:
        raise UnavailableError(f"Cannot start Neo4j in {folder.path}: {error}") from error
    return running


def stop(home: Path) -> bool:
    """Stop the home's Neo4j, and say whether it was running. It stays the home's store: see `leave`."""
    folder = _Folder.of(home)
    if not folder.path.is_dir():
        return False
    with folder.lock():
        process = folder.process()
        if process is not None:
            _end(process)
    return process is not None


def leave(home: Path) -> None:
    """Put the home back on the embedded store. Neo4j's data is kept for the next `start`."""
    (home / CHOICE).unlink(missing_ok=True)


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
        return cls(home.resolve() / "neo4j")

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


def _launch(folder: _Folder, heap: str, version: str, ephemeral: bool) -> psutil.Process:
    java = find_java(version)
    jars = fetch(version)
    command = [java, f"-Xmx{heap}", *OPENS, "-cp", jars.classpath]

    if last := folder.last_launch():
        ports = free_ports(Ports(last.bolt_port, last.http_port))
    else:
        ports = free_ports(ANY_PORTS if ephemeral else USUAL_PORTS)
    conf = folder.path / "conf"
    conf.mkdir(exist_ok=True)
    (conf / "neo4j.conf").write_text(neo4j_conf(version, ports), encoding="utf-8")
    if not folder.password_file.exists():
        _set_password(folder, command)

    with folder.log.open("wb") as log:
        child = subprocess.Popen(
            [*command, jars.main_class, folder.home_option, f"--config-dir={conf}", "--console-mode"],
            cwd=folder.path,
            env=folder.environment(),
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,  # out of reach of the terminal's Ctrl-C and hang-up
        )
    folder.remember(_Launch(child.pid, ports.bolt, ports.http, jars.has_browser))
    process = psutil.Process(child.pid)
    threading.Thread(target=child.wait, daemon=True).start()  # or a server that exits lingers as a zombie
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
    return UnavailableError(f"{what}: {cause}. See {log}.")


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


def _end(process: psutil.Process) -> None:
    with suppress(psutil.NoSuchProcess):
        process.terminate()
        try:
            process.wait(STOP_SECONDS)
        except psutil.TimeoutExpired:
            process.kill()  # safe: the next start recovers from the transaction log
            process.wait(STOP_SECONDS)
