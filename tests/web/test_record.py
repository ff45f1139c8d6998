"""Your films: seeing, correcting, keeping and deleting a record."""

import re

from playwright.sync_api import expect

from tests.web.pages import (
    button,
    drop,
    enter,
    imported,
    press_again,
    row,
    stored,
    your_films,
)


def test_any_row_can_be_pointed_at_its_film(site, page, tmp_path):
    imported(
        site,
        tmp_path,
        "title,year,rating\nHeat,,3\nHeat,2021,5\nFargo,1997,4\nDer weiße Hai,1975,4\nAlien,1979,2\n",
    )
    page.goto(f"{site.url}/#/films")
    page.get_by_role("link", name="To check").click()
    expect(row(page, "Fargo (1997)")).to_contain_text("Taken as Fargo (1996): year differs by one")
    expect(row(page, "Alien (1979)")).to_have_count(0)

    page.get_by_role("link", name="Unmatched").click()
    button(page, "Find its film: Der weiße Hai (1975)").click()
    enter(page, "The right film", "jaws")
    expect(row(page, "Der weiße Hai (1975)")).to_have_count(0)
    page.get_by_role("link", name="All").click()
    expect(row(page, "Der weiße Hai (1975)")).to_contain_text("Matched to Jaws (1975)")

    for label, title in [("Alien (1979)", "aliens"), ("Heat", "heat")]:
        press_again(row(page, label).locator(".matching .quiet"))
        enter(page, "The right film", title)
        expect(row(page, label)).to_contain_text(f"Matched to {title.title()}")
    press_again(button(page, "Remove Heat"))
    expect(row(page, "Heat")).to_have_count(0)
    films = {(each.title, each.year): each.film for each in site.recommender.record("me")}
    assert films == {
        ("Heat", 2021): None,
        ("Fargo", 1997): "Fargo (1996)",
        ("Der weiße Hai", 1975): "Jaws (1975)",
        ("Alien", 1979): "Aliens (1986)",
    }


def test_the_search_goes_by_words_and_is_there_after_back(site, page, tmp_path):
    imported(
        site,
        tmp_path,
        "title,year\nAmélie,2001\nWALL·E,2008\nWall Street,1987\nThe Matrix,1999\nThe Matrix Reloaded,2003\n",
    )
    page.goto(f"{site.url}/#/films")
    for typed, title in [("amelie", "Amélie"), ("wall-e", "WALL·E"), ("matrix 1999", "The Matrix")]:
        page.get_by_label("Search your films").fill(typed)
        expect(page.locator(".record h2")).to_have_text([re.compile(f"^{title} \\d")])
    page.locator(".record h2 a").click()
    page.locator(".similar").wait_for()
    page.go_back()
    expect(page.get_by_label("Search your films")).to_have_value("matrix 1999")
    expect(page.locator(".record article")).to_have_count(1)


def test_a_download_outlasts_being_forgotten(regular, site, tmp_path):
    imported(site, tmp_path, "title,year,rating\n=Amélie+1,2001,3\nFargo,1997,4\n")
    before = site.recommender.export("me")
    your_films(regular)
    with regular.expect_download() as download:
        button(regular, "Download my ratings").click()
    download.value.save_as(path := tmp_path / download.value.suggested_filename)
    assert "'=Amélie+1" in path.read_text(encoding="utf-8")

    button(regular, "Forget me").click()
    regular.keyboard.press("Enter")
    assert site.recommender.store.people() == ["me"]
    button(regular, "Forget me").click()
    button(regular.get_by_role("dialog"), "Forget me").click()
    expect(regular.get_by_text("No films yet")).to_be_visible()
    assert site.recommender.store.people() == []

    drop(regular, path)
    expect(regular.locator(".figures")).to_be_visible()
    assert set(site.recommender.export("me")) == set(before)


def test_a_renamed_person_keeps_their_films_under_any_spelling(regular, site):
    page, before = regular, stored(site)
    site.recommender.rate("Ben", "Fargo", 5)
    your_films(page)
    button(page, "Rename").click()
    enter(page, "New name", "ben")
    expect(page.get_by_role("dialog")).to_contain_text("There is a user 'Ben' already")
    enter(page, "New name", "Zoë")
    expect(page.locator(".lede")).to_contain_text("3 films for Zoë")
    assert stored(site, "Zoë") == before

    page.get_by_label("Watching as").click()
    page.get_by_role("option", name="Ben").click()
    expect(page.locator(".lede")).to_contain_text("1 film for Ben")
    enter(page, "Watching as", "zoe\u0308")
    expect(page.get_by_label("Watching as")).to_have_value("Zoë")
    expect(page.locator(".record article")).to_have_count(3)

    enter(page, "Watching as", "Anna")
    button(page, "No, rename Zoë").click()
    expect(page.locator(".lede")).to_contain_text("3 films for Anna")
    assert site.recommender.store.people() == ["Anna", "Ben"]
