"""Fixtures for every test: real data, a Neo4j of the tests' own, and a fence around the developer's."""

import os
from contextlib import contextmanager

import pytest
from hypothesis import settings

from loader.core.errors import ReelgraphError
from loader.formats import downloads
from recommender.models.numerics import jit
from recommender.store.neo4j.local import jars, launcher
from recommender.store.server import Server
from tests.containers import docker_answers, in_container

MARKERS = {"neo4j_server": "neo4j", "neo4j_version": "neo4j", "data_dir": "data"}

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=50)
settings.load_profile("quick")


def pytest_configure(config):
    config.addinivalue_line("markers", "neo4j: runs a real Neo4j server")
    config.addinivalue_line("markers", "data: reads the real data sets in REELGRAPH_DATA")
    config.addinivalue_line("markers", "long: repeats a check on large data, in `make test-long`")


@pytest.hookimpl(tryfirst=True)  # before -m selects
def pytest_collection_modifyitems(items):
    for item in items:
        for marker in {MARKERS[name] for name in item.fixturenames if name in MARKERS}:
            item.add_marker(marker)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return fail_if_skipped_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return fail_if_skipped_in_ci((yield))


def fail_if_skipped_in_ci(report):
    """CI has all that the tests need, so a skip there means that something went untested unnoticed."""
    if os.environ.get("CI") and report.skipped and not hasattr(report, "wasxfail"):
        report.outcome = "failed"
        report.longrepr = f"A skip is a failure in CI. {report.longrepr[-1]}"
    return report


@pytest.fixture(scope="session", autouse=True)
def away_from_the_developers_data(tmp_path_factory):
    """Session-wide, so that it also covers fixtures that are set up once for many tests."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("NEO4J_")]:
            patch.delenv(name)
        patch.setenv("REELGRAPH_HOME", str(tmp_path_factory.mktemp("home")))
        # The tests' servers are too short-lived to repay Java's optimising compiler.
        patch.setenv("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
        for site in ("SITE", "MIRROR"):  # a test that downloads serves the files itself
            patch.setattr(downloads, site, "http://")
        yield


@pytest.fixture(scope="session", autouse=True)
def compiled_from_the_start():
    """So that no test sees the last digits change half way. A command in a new process runs plain."""
    jit.expect(jit.MANY_USERS)


@pytest.fixture(autouse=True)
def fresh_default_home(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("REELGRAPH_HOME", str(tmp_path_factory.mktemp("home")))


@pytest.fixture(scope="session")
def data_dir(pytestconfig):
    """The folder that holds the real data sets: hetrec, ml-1m and so on."""
    if not (name := os.environ.get("REELGRAPH_DATA")):
        pytest.skip("REELGRAPH_DATA does not name a folder of real data sets")
    folder = pytestconfig.invocation_params.dir / name
    if not folder.is_dir():
        pytest.skip(f"REELGRAPH_DATA names {folder}, which is not a folder")
    return folder.resolve()


@pytest.fixture(scope="session")
def neo4j_version():
    """The version under test, once it is known that the launcher can run it here."""
    version = version_under_test()
    try:
        jars.find_java(version)
        jars.fetch(version)
    except ReelgraphError as error:
        pytest.skip(str(error))
    return version


@pytest.fixture(scope="session")
def neo4j_server(request, tmp_path_factory):
    """A server that only the tests use. They share it, so each clears what it needs cleared."""
    if docker_answers():
        running = in_container(version_under_test())
    else:
        running = launched(request.getfixturevalue("neo4j_version"), tmp_path_factory.mktemp("neo4j"))
    with running as server:
        yield server


def version_under_test():
    return os.environ.get("REELGRAPH_TEST_NEO4J_VERSION") or launcher.VERSION


@contextmanager
def launched(version, home):
    try:
        server = launcher.run(home, version=version, ephemeral=True).server
        yield Server(server.uri, server.username, server.password)  # not `local` to any test's own home
    finally:
        launcher.stop(home)
