"""The page, as someone would use it in Chromium."""

import re
import shutil

import pandas as pd
import pytest
from playwright.sync_api import expect, sync_playwright

from recommender import Recommender
from tests.fixtures import serving

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
LIKED = ("Alien (1979)", "Blade Runner (1982)", "The Terminator (1984)")
MARKUP = "<img src=x onerror=alert(1)>"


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
        page = context.new_page()
        page.set_default_timeout(10_000)
        page.on("console", logged)
        page.on("response", answered)
        page.on("pageerror", faults.append)
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda request: origins.add(request.url.split("/")[2]))
        yield page
        assert origins == {page.url.split("/")[2]}
    assert not faults


@pytest.fixture
def regular(page, served):
    """The page of someone who has rated three films."""
    for title in LIKED:
        served.recommender.rate("me", title, 5)
    page.goto(served.url)
    expect(page.locator(".card")).to_have_count(10)
    return page


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)


def expect_list(page, rows):
    expect(page.locator(".card h3 a")).to_have_text([row.title for row in rows])


def ratings(served, user="me"):
    return {row.title: row.rating for row in served.recommender.export(user)}


def pick_file(page, text):
    page.set_input_files("[type=file]", {"name": "mine.csv", "mimeType": "text/csv", "buffer": text.encode()})


def test_a_newcomer_rates_three_films_and_gets_a_list(page, served):
    page.goto(served.url)
    expect(page.get_by_text("The screen is still dark")).to_be_visible()
    expect(page.locator("#synthetic")).to_be_visible()
    frame, given = page.locator(".frame").first, {}
    for stars in (None, 5, 4.5, 2):
        title = frame.locator("h3").inner_text()
        frame.get_by_label(f"{stars} stars" if stars else f"Not seen: {title}", exact=True).click()
        expect(frame.locator("h3")).not_to_have_text(title)
        if stars:
            given[title] = stars
            expect_list(page, served.recommender.recommend("me"))
    assert ratings(served) == given

    best, card = served.recommender.recommend("me")[0], page.locator(".card").first
    expect(card.locator(".forecast")).to_contain_text(f"likely {best.low:g} to {best.high:g}")
    expect(card.locator(".reasons li")).to_have_text([f"{reason}." for reason in best.reasons])
    imdb = card.get_by_role("link", name="on IMDb")
    expect(imdb).to_have_attribute("href", f"https://www.imdb.com/title/{best.imdb_id}/")


def test_a_dropped_export_is_reported_and_its_doubts_are_settled(page, served):
    page.goto(served.url)
    page.get_by_text("The screen is still dark").wait_for()
    dropped = page.evaluate_handle(
        """text => {
            const transfer = new DataTransfer();
            transfer.items.add(new File([text], "mine.csv"));
            return transfer;
        }""",
        "title,year,rating\nAlien,1979,5\nFargo,1997,4\nHeat,1996,4\nA Film Nobody Made,2001,3\n",
    )
    page.dispatch_event("body", "drop", {"dataTransfer": dropped})
    expect(page.locator(".figures li")).to_have_text(["3 matched", "1 unmatched", "0 skipped"])
    for title, answer, outcome in [("Fargo", "Yes", "Confirmed."), ("Heat", "No", "Left unmatched.")]:
        doubt = page.locator(".doubts li", has_text=title)
        button(doubt, answer).click()
        expect(doubt).to_contain_text(outcome)
    button(page, "Done").click()
    assert {row.title for row in served.recommender.export("me") if row.movie_id} == {"Alien", "Fargo"}
    expect_list(page, served.recommender.recommend("me"))


def test_an_import_on_another_scale_asks_for_it(page, served):
    page.goto(served.url)
    pick_file(page, "title,year,rating\nAlien,1979,9\nFargo,1996,6\n")
    page.get_by_label("Rated out of").fill("10")
    page.keyboard.press("Enter")
    expect(page.locator(".figures")).to_contain_text("2 matched")
    assert ratings(served) == {"Alien": 4.5, "Fargo": 3}


def test_filters_shape_the_list_and_outlast_a_reload(regular, served):
    page = regular
    button(page, "Drama").click()
    button(page, "Crime").dblclick()
    page.get_by_label("From year").fill("1990")
    page.get_by_label("Variety").fill("0.5")
    page.get_by_label("Discovery").fill("0.3")
    wished = served.recommender.recommend(
        "me", genre="Drama", not_genre="Crime", years="1990-", variety=0.5, discover=0.3
    )
    expect_list(page, wished)
    page.reload()
    expect_list(page, wished)

    page.get_by_text("Clear all").click()
    page.get_by_label("Director or actor").fill("Ridly Scot")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("The nearest are: Ridley Scott")
    button(page, "Ridly Scot").click()
    page.get_by_label("Director or actor").fill("Ridley Scott")
    page.keyboard.press("Enter")
    expect_list(page, served.recommender.recommend("me", person="Ridley Scott"))


def test_a_group_sees_each_ones_stars_and_reasons(regular, served):
    served.recommender.rate("Ana", "Fargo", 5)
    regular.reload()
    button(regular, "Ana").click()
    expect_list(regular, served.recommender.recommend("me", "Ana"))
    card = regular.locator(".card").first
    expect(card.locator(".members span")).to_have_text(["you", "Ana"])
    expect(card.locator(".reasons")).to_contain_text("you liked")
    button(card, "Why?").click()
    expect(card.locator(".node.who")).to_have_text(["you", "Ana"])


def test_why_draws_the_reasons_and_nothing_untrue(regular, served):
    best, card = served.recommender.recommend("me")[0], regular.locator(".card").first
    button(card, "Why?").click()
    expect(card.get_by_role("img")).to_have_accessible_name(re.compile(re.escape(best.reasons[0])))
    titles = list(dict.fromkeys(title for reason in best.paths for title in reason.titles))
    expect(card.locator(".node.film span")).to_have_text(titles)
    between = [reason.name or "Similar audience" for reason in best.paths]
    expect(card.locator(".node.entity span")).to_have_text(between)
    expect(card.locator(".node.end span")).to_have_text(best.title)
    wires = len(titles) + sum(len(reason.films) + 1 for reason in best.paths)
    expect(card.locator("svg path:not(.lesser)")).to_have_count(wires)

    films = {film for reason in best.paths for film in reason.films}
    listed = {genre for film in films for genre in served.recommender.genres(f"id:{film}")[0].listed}
    lesser = set(card.locator(".node.lesser").all_inner_texts())
    assert lesser
    assert lesser <= listed & set(best.genres)


@pytest.mark.parametrize(("action", "stored"), [("Seen it", 1), ("Not tonight", 0)])
def test_a_film_is_sent_away_and_brought_back(regular, served, action, stored):
    before, card = served.recommender.recommend("me"), regular.locator(".card").first
    button(card, action).click()
    expect(regular.locator(f".card[data-id='{before[0].movie_id}']")).to_have_count(0)
    expect(button(card, action)).to_be_focused()
    assert len(ratings(served)) == len(LIKED) + stored
    button(regular, "Undo").click()
    expect_list(regular, before)
    assert len(ratings(served)) == len(LIKED)


def test_the_keyboard_is_enough(page, served):
    def press(*keys):
        for key in keys:
            page.keyboard.press(key)

    page.goto(served.url)
    page.locator(".frame").first.wait_for()
    press("/")
    page.keyboard.type("alien")
    expect(page.get_by_role("option").first).to_contain_text("Alien 1979")
    press("ArrowDown")
    expect(page.get_by_role("option", selected=True)).to_contain_text("Aliens")
    press("Enter")
    expect(button(page.locator(".picked"), "3 stars")).to_be_focused()
    press("4", "ArrowRight", "Enter")
    expect(page.locator(".card")).to_have_count(10)
    expect(page.get_by_role("combobox")).to_be_focused()
    assert ratings(served) == {"Aliens": 4.5}

    button(page, "Why?").first.press("Enter")
    expect(page.locator(".diagram")).to_be_visible()
    press("Tab", "Enter")
    expect(page.locator("#toast")).to_contain_text("is marked as seen")
    press("Control+z")
    expect(page.locator(".diagram")).to_be_visible()
    expect(page.locator(".card :focus")).to_have_text("Seen it")
    assert ratings(served) == {"Aliens": 4.5}


def test_a_late_search_answer_is_ignored(page, served):
    held = []
    page.route("**/search?q=fargo*", lambda route: held.append(route))
    page.goto(served.url)
    with page.expect_request("**/search?q=fargo*"):
        page.get_by_role("combobox").fill("fargo")
    page.get_by_role("combobox").fill("heat")
    expect(page.get_by_role("option").first).to_contain_text("Heat")
    with page.expect_request_finished():
        held[0].continue_()
    page.wait_for_timeout(100)
    expect(page.get_by_role("option").first).to_contain_text("Heat")


def test_views_have_addresses_and_back_returns(regular, served):
    page, best = regular, served.recommender.recommend("me")[0]
    page.locator(".card h3 a").first.click()
    expect(page.locator("h1")).to_contain_text(best.title)
    similar = served.recommender.similar(f"id:{best.movie_id}", n=8)
    expect(page.locator(".similar a")).to_have_text([film.title for film in similar])
    expect(page.locator(".perceived .listed")).to_have_count(len(best.genres))
    expect(page.locator(".forecast")).to_contain_text(f"{best.stars:.1f}")

    page.get_by_role("link", name="Your taste").click()
    expect(page.locator(".favourites")).to_contain_text("Ridley Scott")
    expect(page.locator(".traits .line").first).to_be_visible()
    page.go_back()
    expect(page.locator("h1")).to_contain_text(best.title)


def test_own_films_are_changed_and_removed(regular, served):
    regular.get_by_role("link", name="Your films").click()
    alien = regular.get_by_role("article", name="Alien", exact=True)
    button(alien, "2.5 stars").click()
    expect(alien).to_contain_text("2.5 stars")
    button(alien, "Remove Alien").click()
    expect(alien).to_have_count(0)
    assert "Alien" not in ratings(served)
    button(regular, "Undo").click()
    expect(alien).to_contain_text("2.5 stars")
    assert ratings(served)["Alien"] == 2.5


def test_markup_in_names_and_titles_stays_text(page, tmp_path):
    name = "<script>alert(1)</script>"
    table = pd.DataFrame(
        [(user, film, f"{MARKUP} {film}", 5 - (user * film) % 3) for user in range(30) for film in range(8)],
        columns=["user_id", "movie_id", "title", "rating"],
    )
    with Recommender(tmp_path) as recommender, serving(recommender) as url:
        recommender.load(table.sample(frac=0.7, random_state=0))
        recommender.train()
        page.goto(url)
        page.get_by_label("Watching as").fill(name)
        page.keyboard.press("Enter")
        page.reload()
        expect(page.get_by_label("Watching as")).to_have_value(name)
        button(page.locator(".frame").first, "5 stars").click()
        expect(page.locator("#toast")).to_contain_text(MARKUP)
        button(page, "Why?").first.click()
        expect(page.locator(".node.end")).to_contain_text(MARKUP)
        page.get_by_role("combobox").fill(MARKUP)
        expect(page.get_by_role("option").first).to_contain_text(MARKUP)
        page.get_by_label("Watch with").fill(MARKUP)
        page.keyboard.press("Enter")
        expect(page.get_by_role("alert")).to_contain_text(MARKUP)
        expect(page.locator("body script, img[onerror]")).to_have_count(0)
        assert len(recommender.export(name)) == 1


def test_nothing_scrolls_sideways_on_a_phone(regular):
    page = regular

    def fits(selector):
        page.locator(selector).first.wait_for()
        return page.evaluate("document.documentElement.scrollWidth <= document.documentElement.clientWidth")

    page.set_viewport_size({"width": 360, "height": 740})
    page.emulate_media(color_scheme="dark")
    for why in button(page, "Why?").all()[:3]:
        why.click()
    assert fits(".diagram")
    page.locator(".card h3 a").first.click()
    assert fits(".similar")
    page.get_by_role("link", name="Your taste").click()
    assert fits(".traits")
    page.get_by_role("link", name="Your films").click()
    assert fits(".record article")


def test_an_empty_store_says_what_to_do(page):
    with Recommender() as recommender, serving(recommender) as url:
        page.goto(url)
        expect(page.get_by_role("alert")).to_contain_text("reelgraph load")


def test_a_lost_connection_can_be_retried(regular, served):
    regular.route("**/api/recommend*", lambda route: route.abort(), times=1)
    button(regular, "Drama").click()
    expect(regular.get_by_role("alert")).to_contain_text("The server does not answer")
    button(regular, "Try again").click()
    expect_list(regular, served.recommender.recommend("me", genre="Drama"))


def test_the_token_is_asked_for_once(page, sample):
    with serving(sample, "a-token-of-some-length") as url:
        page.goto(url)
        page.get_by_label("Token").fill("a-wrong-one")
        page.keyboard.press("Enter")
        expect(page.get_by_role("dialog")).to_contain_text("not right")
        page.get_by_label("Token").fill("a-token-of-some-length")
        page.keyboard.press("Enter")
        expect(page.locator(".frame")).to_have_count(4)
        page.reload()
        expect(page.locator(".frame")).to_have_count(4)


def test_data_of_views_shows_no_stars(page, tmp_path):
    with Recommender(tmp_path) as views, serving(views) as url:
        views.load(pd.DataFrame({"user": [*"aabbccc"], "title": ["Alien", "Heat"] * 3 + ["Fargo"]}))
        views.train()
        views.add([{"user": "me", "title": "Alien"}])
        page.goto(url)
        expect(page.locator(".card").first).to_contain_text("ecause you watched Alien")
        expect(page.locator(".forecast")).to_have_count(0)
        page.locator(".card h3 a").first.click()
        expect(page.locator(".opinion")).to_contain_text("Your rating")
        expect(page.locator(".opinion")).not_to_contain_text("Predicted")
