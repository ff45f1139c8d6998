import shutil
from dataclasses import dataclass

import pytest
from playwright.sync_api import expect, sync_playwright

from recommender import Recommender
from tests.fixtures import STORES, serving, wipe
from tests.web.pages import LIKED

BROWSERS = ("chromium", "chromium-browser", "google-chrome")

expect.set_options(timeout=15_000)


@dataclass
class Served:
    url: str
    recommender: Recommender


@pytest.fixture
def served(sample, tmp_path):
    """A server on its own copy of the trained sample."""
    home = shutil.copytree(sample.home, tmp_path / "home")
    with Recommender(home) as recommender, serving(recommender) as url:
        yield Served(url, recommender)


@pytest.fixture(scope="session")
def neo4j_trainings():
    return set()


@pytest.fixture(params=STORES)
def site(request, tmp_path, neo4j_trainings):
    """The trained sample on each store, with nobody in it. Neo4j is loaded again only after another test."""
    if request.param == "embedded":
        yield request.getfixturevalue("served")
        return
    server = request.getfixturevalue("neo4j_server")
    with Recommender(tmp_path, server=server) as recommender, serving(recommender) as url:
        if recommender.store.state().train_id not in neo4j_trainings:
            wipe(server)
            recommender.load("sample")
            recommender.train()
            neo4j_trainings.add(recommender.store.state().train_id)
        for person in recommender.store.people():
            recommender.forget(person)
        yield Served(url, recommender)


@pytest.fixture(scope="module")
def browser():
    if not (path := next(filter(None, map(shutil.which, BROWSERS)), None)):
        pytest.skip(f"None of {', '.join(BROWSERS)} is on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def page(browser):
    """Every test also checks that nothing goes wrong in the console, and that no request leaves."""
    faults, origins = [], set()

    def logged(message):  # CSP violations come this way; so do refusals, which the page itself shows
        if message.type == "error" and not message.text.startswith("Failed to load resource"):
            faults.append(message.text)

    def answered(response):
        if response.status == 500 or (response.status >= 400 and "/api/" not in response.url):
            faults.append(f"{response.status} for {response.url}")

    with browser.new_context(reduced_motion="reduce") as context:
        context.set_default_timeout(15_000)
        context.on("console", logged)
        context.on("response", answered)
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        context.on("request", lambda request: origins.add(request.url.split("/")[2]))
        yield (page := context.new_page())
        assert origins - {""} == {page.url.split("/")[2]}
    assert not faults


@pytest.fixture
def regular(site, page):
    """The page of someone who has rated three films."""
    for title in LIKED:
        site.recommender.rate("me", title, 5)
    page.goto(site.url)
    expect(page.locator(".card")).to_have_count(10)
    return page
