"""The page changes only what was asked for, and undo puts back exactly what was there."""

import re

import pytest
from playwright.sync_api import expect

from tests.web.pages import (
    LIKED,
    button,
    enter,
    imported,
    press_again,
    ratings,
    row,
    settle,
    stored,
    undo,
    watch_as,
    your_films,
)


@pytest.mark.parametrize("delay", [0, 150])
def test_a_double_click_acts_on_one_film(regular, site, delay):
    def double_click(control):
        settle(regular)
        control.hover()
        regular.mouse.down()
        regular.mouse.up()
        regular.wait_for_timeout(delay)
        regular.mouse.down(click_count=2)
        regular.mouse.up(click_count=2)
        expect(regular.locator("#toast .link")).to_be_visible()
        settle(regular)

    card = regular.locator(".card").first
    for more, control in enumerate(
        [
            button(regular.locator(".frame").first, "4 stars"),
            button(card, "3 stars"),
            button(card, "Seen it"),
        ],
        1,
    ):
        double_click(control)
        assert len(ratings(site)) == len(LIKED) + more
    your_films(regular)
    double_click(regular.locator("[data-key=remove]").first)
    assert len(ratings(site)) == len(LIKED) + 2

    for _ in range(4):
        undo(regular)
    settle(regular)
    assert len(ratings(site)) == len(LIKED)


def test_a_slow_save_says_so_and_takes_no_second_press_and_undo_waits_for_it(regular, site):
    held = []
    regular.route("**/api/seen", lambda route: held.append(route))
    (seen := button(regular, "Seen it").first).click()
    expect(regular.locator("#toast")).to_contain_text("Saving…")
    regular.wait_for_timeout(400)
    seen.click()
    regular.keyboard.press("Control+z")
    held.pop().continue_()
    expect(regular.locator("#toast")).to_contain_text(re.compile("Undone: .* is marked as seen"))
    settle(regular)
    assert not held and len(ratings(site)) == len(LIKED)


def test_undo_restores_every_field_of_a_row(site, page, tmp_path):
    text = "title,year,rating,date\nFargo,1997,3.75,2019-03-04\nXeno,2001,2,2020-01-02\nUnknown,1999,,\n"
    imported(site, tmp_path, text)
    site.recommender.match("me", "Xeno", "Alien")
    before = stored(site)
    page.goto(f"{site.url}/#/films")
    for label in ("Fargo (1997)", "Xeno (2001)", "Unknown (1999)"):
        press_again(button(page, f"Remove {label}"))
        expect(row(page, label)).to_have_count(0)
        undo(page)
        expect(row(page, label)).to_be_visible()
        assert stored(site) == before

    row(page, "Fargo (1997)").get_by_role("toolbar").focus()
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Enter")
    expect(row(page, "Fargo (1997)")).to_contain_text("4 stars")
    undo(page)
    expect(row(page, "Fargo (1997)")).to_contain_text("3.75 stars")
    assert stored(site) == before


def test_undo_in_one_tab_leaves_what_another_did(regular, site):
    first, second = site.recommender.recommend("me")[:2]
    site.recommender.rate("me", movie_id=first.movie_id, stars=4)  # of which this tab knows nothing
    button(row(regular, first.title), "Seen it").click()
    expect(regular.locator("#toast")).to_contain_text("already rated 4 stars")
    expect(button(regular, "Undo")).to_have_count(0)

    press_again(button(row(regular, second.title), "Seen it"))
    expect(button(regular, "Undo")).to_be_visible()
    other = regular.context.new_page()
    other.goto(f"{site.url}/#/film?id={second.movie_id}")
    button(other, "2 stars").click()
    expect(other.locator(".opinion")).to_contain_text("You gave it 2 stars")
    button(regular, "Undo").click()
    expect(regular.locator("#toast")).to_contain_text("changed again since")
    assert (ratings(site)[first.title], ratings(site)[second.title]) == (4, 2)


def test_a_picked_film_has_no_stars_until_some_are_chosen(regular, site):
    page = regular
    enter(page, "Find a film", "fargo")
    expect(page.locator(".picked .rater")).to_be_focused()
    page.keyboard.press("Enter")
    page.keyboard.press("Enter")
    expect(page.locator(".picked .stars")).to_have_css("--stars", "0")

    enter(page, "Find a film", "alien 1979")
    expect(page.locator(".picked .stars")).to_have_css("--stars", "5")
    watch_as(page, "Ana")
    expect(page.locator(".picked")).to_be_empty()
    enter(page, "Find a film", "alien 1979")
    expect(page.locator(".picked .stars")).to_have_css("--stars", "0")
    assert site.recommender.store.people() == ["me"] and len(ratings(site)) == len(LIKED)


def test_each_tab_keeps_its_own_person(regular, site):
    other = regular.context.new_page()
    other.goto(site.url)
    watch_as(other, "Ana")
    regular.reload()
    expect(regular.get_by_label("Watching as")).to_have_value("me")
    button(regular, "Seen it").first.click()
    expect(button(regular, "Undo")).to_be_visible()
    assert site.recommender.store.people() == ["me"]

    watch_as(other, "me")
    your_films(regular)
    button(regular, "Rename").click()
    enter(regular, "New name", "Ben")
    expect(other.get_by_label("Watching as")).to_have_value("Ben")
