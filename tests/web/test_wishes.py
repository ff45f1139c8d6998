"""Filters, groups and the browser's Back, on the page."""

import pytest
from playwright.sync_api import expect

from tests.web.pages import PHONE, button, enter, expect_list, watch_as, your_films


def test_filters_shape_the_list_and_outlast_a_reload_and_another_view(regular, site):
    page = regular
    button(page, "Drama").click()
    button(page, "Crime").dblclick()
    enter(page, "From year", "1990")
    page.get_by_label("Variety", exact=True).fill("0.5")
    page.get_by_label("Discovery", exact=True).fill("0.3")
    wished = site.recommender.recommend(
        "me", genre="Drama", not_genre="Crime", years="1990-", variety=0.5, discover=0.3
    )
    expect_list(page, wished)
    page.reload()
    expect_list(page, wished)
    your_films(page)
    page.get_by_role("link", name="Tonight").click()
    expect_list(page, wished)
    page.get_by_text("Clear all").click()
    expect_list(page, site.recommender.recommend("me"))


def test_each_new_wish_shapes_the_list_and_back_undoes_it(regular, site):
    page, usual = regular, site.recommender.recommend("me")
    new = f"{site.recommender.overview()[0].last_year - 2}-"
    for act, options in [
        (lambda: enter(page, "What are you in the mood for?", "revenge"), {"about": "revenge"}),
        (lambda: page.get_by_label("Length").select_option("Up to 90 minutes"), {"runtime": "-90"}),
        (lambda: page.get_by_label("Country").select_option("Japan"), {"country": "Japan"}),
        (lambda: page.get_by_label("Language").select_option("French"), {"language": "French"}),
        (button(page, "Up next").click, {"model": "next"}),
        (button(page, "New films").click, {"years": new}),
        (button(page, "More like this").nth(4).click, {"like": f"id:{usual[4].movie_id}"}),
    ]:
        act()
        wished = site.recommender.recommend("me", **options)
        assert wished and [film.title for film in wished] != [film.title for film in usual]
        expect_list(page, wished)
        expect(page.locator(".wishes button")).to_have_count(1)
        page.go_back()
        expect_list(page, usual)
    expect(page.get_by_label("Country")).to_have_value("")
    page.go_forward()
    expect(page.locator(".wishes")).to_contain_text(f"More like {usual[4].title}")


def test_back_from_a_film_finds_the_longer_list_and_the_place_in_it(regular):
    page = regular
    button(page, "More films").click()
    expect(eleventh := page.locator(".card h3 a").nth(10)).to_be_focused()
    expect(eleventh).to_be_in_viewport()
    (link := page.locator(".card h3 a").nth(17)).scroll_into_view_if_needed()
    top = link.bounding_box()["y"]
    link.click()
    page.locator(".similar").wait_for()
    page.go_back()
    expect(page.locator(".card")).to_have_count(20)
    expect(link).to_be_focused()
    assert link.bounding_box()["y"] == pytest.approx(top, abs=2)

    button(page, "More like this").nth(17).click()
    expect(page.locator(".card")).to_have_count(10)
    page.go_back()
    expect(link).to_be_focused()
    expect(link).to_be_in_viewport()


def test_names_are_completed_and_an_unclear_one_can_be_settled_or_left_out(regular, site):
    page, ask = regular, site.recommender.recommend
    page.get_by_label("Director or actor").fill("spielb")
    expect(page.get_by_role("option", name="Steven Spielberg")).to_be_visible()
    page.keyboard.press("Enter")
    expect_list(page, ask("me", person="Steven Spielberg"))
    button(page, "Remove: Steven Spielberg").click()
    expect_list(page, ask("me"))

    enter(page, "Director or actor", "Ridly Scot")
    button(page.locator(".problem"), "Ridley Scott").click()
    expect_list(page, ask("me", person="Ridley Scott"))
    page.goto(f"{site.url}/#/?person=Coen&genre=Crime")
    button(page, "Leave out Coen").click()
    expect_list(page, ask("me", genre="Crime"))


def test_years_are_read_as_typed_or_refused_aloud(regular, site):
    for typed, years in [("90", "1990-"), ("70s", "1970-1979"), ("95-05", "1995-2005")]:
        enter(regular, "From year", typed)
        expect_list(regular, site.recommender.recommend("me", years=years))
        expect(regular.get_by_label("From year")).to_have_value(years[:4])
        regular.go_back()
        expect(regular.get_by_label("From year")).to_have_value("")
    for typed in ("90s", "80s"):
        enter(regular, "From year", typed)
    expect(regular.locator(".wishes button")).to_contain_text(["From 1980", "Until 1989"])
    button(regular, "New films").click()
    expect(regular.get_by_label("To year")).to_have_value("")
    enter(regular, "From year", "199")
    expect(regular.locator(".fault")).to_contain_text("such as 1994")
    regular.get_by_label("From year").fill("2000")
    enter(regular, "To year", "1980")
    expect(regular.locator(".fault")).to_have_text("2000 is after 1980.")


def test_a_shared_link_gives_a_friend_the_groups_list(regular, site):
    site.recommender.rate("Ana", "Fargo", 5)
    enter(regular, "Watch with", "ana")
    expect_list(regular, together := site.recommender.recommend("me", "Ana"))
    friend = regular.context.new_page()
    friend.goto(site.url)
    watch_as(friend, "Ana")
    friend.goto(regular.url)
    expect(friend.locator(".programme > h2")).to_have_text("Tonight, for “me” and you")
    expect_list(friend, together)
    expect(friend.locator(".card").first).to_contain_text("you liked Fargo")

    watch_as(friend, "Ben")
    expect_list(friend, together)
    button(friend, "Join them").click()
    expect(friend.locator(".head")).to_contain_text("no liked films to go on for you")
    expect(friend.locator(".card").first.locator(".members span")).to_have_text(["“me”", "Ana", "you"])


def test_on_a_phone_the_list_an_error_and_a_groups_path_can_be_seen(regular, site):
    page = regular
    page.set_viewport_size(PHONE)
    page.reload()
    expect(page.locator(".card h3").first).to_be_in_viewport(ratio=1)
    assert all(
        half.bounding_box()["width"] >= 24
        for half in page.locator(".card").first.locator(".rater button").all()
    )
    button(page, "Filters").click()
    enter(page, "Director or actor", "Nobody At All")
    expect(page.locator(".problem p")).to_be_in_viewport(ratio=1)

    page.goto(f"{site.url}/#/?with=me&with=1&with=2")
    expect(page.locator(".members")).to_have_count(10)
    for why in button(page, "Why?").all():
        why.click()
    expect(page.locator(".diagram")).to_have_count(10)
    cut = page.locator(".node span:visible").evaluate_all(
        """all => all.flatMap(span => [...span.textContent.matchAll(/\\w+/g)].filter(match => {
            const { 0: word, index } = match;
            const range = new Range();
            range.setStart(span.firstChild, index);
            range.setEnd(span.firstChild, index + word.length);
            const edge = span.closest(".path").getBoundingClientRect().right;
            return range.getClientRects().length > 1 || range.getBoundingClientRect().right > edge;
        }).map(String))"""
    )
    assert not cut
