"""Every view, with 1,500 films of 87,000: on a phone, by keyboard, and by axe-core."""

import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from recommender import Recommender
from tests.fixtures import serving
from tests.web.conftest import Served
from tests.web.large import write_catalogue, write_export
from tests.web.pages import PHONE, button, drop, enter, settle

DESK = {"width": 1280, "height": 800}
RULES = {"resultTypes": ["violations"], "rules": {"target-size": {"enabled": True}}}


@pytest.fixture(scope="module")
def large(data_dir, tmp_path_factory):
    folder = tmp_path_factory.mktemp("large")
    with Recommender(folder / "home", server="embedded") as recommender, serving(recommender) as url:
        recommender.load(
            write_catalogue(data_dir, folder / "films"), data_dir / "imdb-layout", data_dir / "film-facts.csv"
        )
        recommender.train(set={"next.edges": 0})
        yield Served(url, recommender), write_export(data_dir, folder / "letterboxd.zip")


def views(page, url, export):
    """Goes through them, and gives the name of each while it is on show."""
    page.goto(url)
    yield "newcomer"
    drop(page, export)
    expect(page.locator(".figures li")).to_have_text(
        [re.compile(f"{name}$") for name in ("matched", "check", "unmatched")]
    )
    yield "report"
    button(page, "Done").click()
    page.reload()
    button(page, "Why?").first.click()
    page.locator(".diagram").wait_for()
    enter(page, "Why not this film?", "oppenheimer")
    page.locator(".standing").wait_for()
    yield "tonight"
    if page.viewport_size == PHONE:
        button(page, "Filters").click()
    page.get_by_label("Director or actor").fill("scors")
    page.get_by_role("option", name="Martin Scorsese").wait_for()
    yield "filters"
    page.goto(f"{url}/#/?with=me&with=1&with=2&about=heist")
    page.reload()
    button(page, "Why?").first.click()
    page.locator(".diagram").wait_for()
    yield "group"
    page.goto(f"{url}/#/?person=Smith")
    page.locator(".problem").wait_for()
    yield "unclear"
    enter(page, "Find a film", "parasite 2019")
    page.locator(".picked .rater").wait_for()
    yield "picked"
    page.locator(".picked a").click()
    page.locator(".plot").wait_for()
    yield "film"
    page.get_by_role("link", name="Your taste").click()
    page.locator(".traits").wait_for()
    assert "IMAX" not in page.locator(".favourites").inner_text()
    expect(page.locator(".favourites .bar").first).to_have_css("--share", "1")
    yield "taste"
    page.get_by_role("link", name="Your films").click()
    expect(page.locator(".record article")).to_have_count(50)
    yield "films"
    page.get_by_role("link", name="To check").click()
    page.locator(".record article:first-child .doubt").wait_for()
    yield "doubtful"
    page.locator(".matching .quiet").first.click()
    page.get_by_role("dialog").get_by_role("option").first.wait_for()
    yield "finder"
    button(page, "Cancel").click()
    button(page, "Forget me").click()
    yield "forget"
    button(page.get_by_role("dialog"), "Forget me").click()
    page.get_by_text("No films yet").wait_for()


def hidden_stops(page):
    """Of the next stops of the Tab key, those that are off the screen, covered, or not marked."""
    found = []
    for _ in range(12):
        page.keyboard.press("Tab")
        found += page.evaluate(
            """() => {
                const element = document.activeElement;
                const { left, top, width, height } = element.getClientRects()[0];
                const above = document.elementFromPoint(left + width / 2, top + height / 2);
                const isSeen = element.contains(above) && getComputedStyle(element).outlineStyle !== "none";
                return isSeen || element === document.body ? [] : [element.outerHTML.slice(0, 200)];
            }"""
        )
    return found


@pytest.mark.parametrize(("size", "scheme"), [(PHONE, "dark"), (DESK, "light")])
def test_every_view_is_usable(large, page, size, scheme):
    site, export = large
    assert site.recommender.status()[0].movies > 86_000
    page.set_viewport_size(size)
    page.emulate_media(color_scheme=scheme)
    faults = []
    for view in views(page, site.url, export):
        settle(page)
        found = Axe().run(page, options=RULES if size == PHONE else None).response["violations"]
        faults += [
            (view, rule["id"], rule["nodes"][0]["html"])
            for rule in found
            if rule["impact"] in ("serious", "critical")
        ]
        if page.evaluate("document.documentElement.scrollWidth > document.documentElement.clientWidth"):
            faults.append((view, "scrolls sideways"))
        faults += [(view, "hides its focus", stop) for stop in hidden_stops(page)]
    assert not faults
