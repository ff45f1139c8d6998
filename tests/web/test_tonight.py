"""Tonight's list and a film's view, as someone would use them in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from tests.web.pages import (
    LIKED,
    button,
    enter,
    expect_list,
    press_again,
    ratings,
    settle,
    undo,
)


def test_a_newcomer_rates_three_films_and_gets_a_list(site, page):
    page.goto(site.url)
    expect(page.get_by_text("The screen is still dark")).to_be_visible()
    expect(page.locator("#synthetic")).to_be_visible()
    frame, given = page.locator(".frame").first, {}
    for stars in (None, 5, 4.5, 2):
        title = frame.locator("h2").inner_text()
        press_again(frame.get_by_label(f"{stars} stars" if stars else f"Not seen: {title}", exact=True))
        expect(frame.locator("h2")).not_to_have_text(title)
        if stars:
            given[title] = stars
            expect_list(page, site.recommender.recommend("me"))
    assert ratings(site) == given

    best, card = site.recommender.recommend("me")[0], page.locator(".card").first
    expect(card.locator(".forecast")).to_contain_text(f"likely {best.low:g} to {best.high:g}")
    expect(card.locator(".reasons li")).to_have_text([f"{reason}." for reason in best.reasons])
    imdb = card.get_by_role("link", name="on IMDb")
    expect(imdb).to_have_attribute("href", f"https://www.imdb.com/title/{best.imdb_id}/")


def test_a_group_sees_each_ones_stars_and_reasons(regular, site):
    site.recommender.rate("Ana", "Fargo", 5)
    regular.get_by_label("Watch with").click()
    regular.get_by_role("option", name="Ana", exact=True).click()
    expect_list(regular, site.recommender.recommend("me", "Ana"))
    card = regular.locator(".card").first
    expect(card.locator(".members span")).to_have_text(["you", "Ana"])
    expect(card.locator(".reasons")).to_contain_text("you liked")
    assert "me liked" not in regular.locator(".cards").inner_text()
    button(card, "Why?").click()
    expect(card.locator(".node.who")).to_have_text(["you", "Ana"])


def test_why_draws_the_reasons_and_nothing_untrue(regular, site):
    best, card = site.recommender.recommend("me")[0], regular.locator(".card").first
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
    listed = {genre for film in films for genre in site.recommender.genres(f"id:{film}")[0].listed}
    lesser = set(card.locator(".node.lesser").all_inner_texts())
    assert lesser
    assert lesser <= listed & set(best.genres)


@pytest.mark.parametrize(("action", "stored"), [("Seen it", 1), ("Not tonight", 0)])
def test_a_film_is_sent_away_and_brought_back(regular, site, action, stored):
    before, card = site.recommender.recommend("me"), regular.locator(".card").first
    button(card, action).click()
    expect(regular.locator(f".card[data-id='{before[0].movie_id}']")).to_have_count(0)
    expect(button(card, action)).to_be_focused()
    assert len(ratings(site)) == len(LIKED) + stored
    undo(regular)
    expect_list(regular, before)
    assert len(ratings(site)) == len(LIKED)


def test_the_keyboard_is_enough(site, page):
    def press(*keys):
        for key in keys:
            page.keyboard.press(key)

    page.goto(site.url)
    page.locator(".frame").first.wait_for()
    press("/")
    page.keyboard.type("alien")
    expect(page.get_by_role("listbox").get_by_role("option").first).to_contain_text("Alien 1979")
    press("ArrowDown")
    expect(page.get_by_role("listbox").get_by_role("option", selected=True)).to_contain_text("Aliens")
    press("Enter")
    expect(page.locator(".picked .rater")).to_be_focused()
    press("4", "ArrowRight", "Enter")
    expect(page.locator(".card")).to_have_count(10)
    expect(page.get_by_label("Find a film")).to_be_focused()
    assert ratings(site) == {"Aliens": 4.5}

    button(page, "Why?").first.press("Enter")
    expect(page.locator(".diagram")).to_be_visible()
    press("Tab", "Enter")
    expect(page.locator("#toast")).to_contain_text("is marked as seen")
    settle(page)
    press("Control+z")
    expect(page.locator(".diagram")).to_be_visible()
    expect(page.locator(".card :focus")).to_have_text("Seen it")
    assert ratings(site) == {"Aliens": 4.5}


def test_views_have_addresses_and_back_returns(regular, site):
    page, best = regular, site.recommender.recommend("me")[0]
    page.locator(".card h3 a").first.click()
    expect(page.locator("h1")).to_contain_text(best.title)
    similar = site.recommender.similar(f"id:{best.movie_id}", n=8)
    expect(page.locator(".similar a")).to_have_text([film.title for film in similar])
    expect(page.locator(".perceived .listed")).to_have_count(len(best.genres))
    expect(page.locator(".forecast")).to_contain_text(f"{best.stars:.1f}")

    page.get_by_role("link", name="Your taste").click()
    expect(page.locator(".favourites")).to_contain_text("Ridley Scott")
    expect(page.locator(".traits .line").first).to_be_visible()
    page.go_back()
    expect(page.locator("h1")).to_contain_text(best.title)


def test_the_starters_lead_a_horror_fan_to_psycho(site, page):
    page.goto(site.url)
    frames, presses = page.locator(".frame"), 0
    expect(frames).to_have_count(4)
    while "Psycho" not in (titles := frames.locator("h2").all_inner_texts()):
        presses += 1
        assert presses <= 8
        is_horror = [
            "Horror" in site.recommender.film(movie_id=f.get_attribute("data-id"))[0].genres
            for f in frames.all()
        ]
        at = is_horror.index(True) if any(is_horror) else presses % 4
        press_again(
            frames.nth(at).get_by_label(
                "5 stars" if any(is_horror) else f"Not seen: {titles[at]}", exact=True
            )
        )
        expect(frames.nth(at).locator("h2")).not_to_have_text(titles[at])

    page.get_by_label("The genre of the films to rate").select_option("Western")
    westerns = site.recommender.starters("me", genre="Western", n=8)
    expect(frames.first.locator("h2")).to_have_text(re.compile("|".join(film.title for film in westerns)))


def test_a_films_view_says_what_it_is_about_and_why_it_is_not_in_the_list(regular, site):
    page, ask = regular, site.recommender
    site.recommender.add(
        [{"movie_id": (film := ask.film("Casablanca")[0]).movie_id, "plot": "A bar in Morocco."}]
    )
    page.goto(f"{site.url}/#/film?id={film.movie_id}")
    why = ask.why("me", "Casablanca")[0]
    expect(page.locator(".plot")).to_have_text("A bar in Morocco.")
    expect(page.locator(".tags a")).to_have_text(list(film.facts.tags))
    expect(page.locator(".film > header")).to_contain_text("1 h 42 min")
    expect(page.locator(".standing .rank")).to_have_text(f"Number {why.rank} of {why.out_of} in your list.")
    expect(page.locator(".standing")).to_contain_text(why.against[0])
    expect(page.locator(".opinion")).to_contain_text("Predicted")

    button(page, "2 stars").click()
    expect(page.locator(".opinion")).to_contain_text("You gave it 2 stars")
    expect(page.locator(".forecast, .standing")).to_have_count(0)
    page.locator(".tags a").first.click()
    expect_list(page, ask.recommend("me", about=film.facts.tags[0]))


def test_why_not_answers_under_tonights_wishes(regular, site):
    button(regular, "Comedy").click()
    enter(regular, "Why not this film?", "the godfather")
    expect(regular.locator(".why-not .standing")).to_contain_text("the filter genre leaves it out")
    regular.go_back()
    rank = site.recommender.why("me", "The Godfather")[0].rank
    expect(regular.locator(".why-not .rank")).to_contain_text(f"Number {rank} of")
