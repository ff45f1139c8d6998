"""The page when there is no data, no answer or no token, and on odd data."""

import shlex

import pandas as pd
from playwright.sync_api import expect

from recommender import Recommender
from tests.fixtures import run, serving
from tests.web.pages import button, expect_list

MARKUP = "<img src=x onerror=alert(1)>"


def test_each_empty_state_has_a_command_that_works_for_the_servers_home(
    recommender, page, monkeypatch, tmp_path
):
    with serving(recommender) as url:
        monkeypatch.setenv("REELGRAPH_HOME", str(tmp_path))  # as in another terminal
        page.goto(url)
        for verb, more in [("load", []), ("train", ["--set", "next.edges=0"])]:
            expect(command := page.locator(".problem code").first).to_contain_text(f"reelgraph {verb}")
            assert run(*shlex.split(command.inner_text())[1:], *more).exit_code == 0
        expect(page.locator(".frame")).to_have_count(4)
        expect(button(page, "Up next")).to_have_count(0)


def test_the_apis_docs_take_the_token(sample, page):
    with serving(sample, "a-token-of-some-length") as url:
        page.goto(f"{url}/api/docs")
        button(page, "Authorize").click()
        page.locator(".modal-ux input").fill("a-token-of-some-length")
        page.locator(".modal-ux .authorize").click()
        page.locator(".modal-ux .btn-done").click()
        page.get_by_text("/api/health").first.click()
        button(page, "Try it out").click()
        with page.expect_response("**/api/health") as answer:
            button(page, "Execute").click()
        assert answer.value.status == 200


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
        expect(page.locator("#toast")).to_contain_text(name)
        page.reload()
        expect(page.get_by_label("Watching as")).to_have_value(name)
        button(page.locator(".frame").first, "5 stars").click()
        expect(page.locator("#toast")).to_contain_text(MARKUP)
        button(page, "Why?").first.click()
        expect(page.locator(".node.end")).to_contain_text(MARKUP)
        page.get_by_label("Find a film").fill(MARKUP)
        expect(page.get_by_role("listbox").get_by_role("option").first).to_contain_text(MARKUP)
        page.get_by_label("Watch with").fill(MARKUP)
        page.keyboard.press("Enter")
        expect(page.locator(".head")).to_contain_text(MARKUP)
        expect(page.locator(".wishes")).to_contain_text(MARKUP)
        expect(page.locator("body script, img[onerror]")).to_have_count(0)
        assert len(recommender.export(name)) == 1


def test_a_lost_connection_can_be_retried(regular, site):
    regular.route("**/api/recommend*", lambda route: route.abort(), times=1)
    button(regular, "Drama").click()
    expect(regular.locator(".problem")).to_contain_text("The server does not answer")
    button(regular, "Try again").click()
    expect_list(regular, site.recommender.recommend("me", genre="Drama"))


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


def test_a_late_search_answer_is_ignored(served, page):
    held = []
    page.route("**/search?q=fargo*", lambda route: held.append(route))
    page.goto(served.url)
    with page.expect_request("**/search?q=fargo*"):
        page.get_by_label("Find a film").fill("fargo")
    page.get_by_label("Find a film").fill("heat")
    expect(page.get_by_role("listbox").get_by_role("option").first).to_contain_text("Heat")
    with page.expect_request_finished():
        held[0].continue_()
    page.wait_for_timeout(100)
    expect(page.get_by_role("listbox").get_by_role("option").first).to_contain_text("Heat")
