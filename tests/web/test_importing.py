"""Files of ratings on the page."""

import re

from playwright.sync_api import expect

from tests.web.pages import (
    button,
    drop,
    enter,
    imported,
    pick_files,
    press_again,
    ratings,
    settle,
    stored,
    watch_as,
    your_films,
)

LETTERBOXD = "Date,Name,Year,Letterboxd URI"


def expect_figures(page, *figures):
    expect(page.locator(".figures li")).to_have_text(list(figures))


def test_the_counts_follow_the_answers_and_enter_answers_nothing(site, page):
    text = "title,year,rating\nAlien,1979,5\nFargo,1997,4\nHeat,1996,4\nA Film Nobody Made,2001,3\n"
    page.goto(site.url)
    pick_files(page, mine=text)
    expect_figures(page, "1 matched", "2 to check", "1 unmatched")
    expect(button(page, "Done")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert not any(film.chosen for film in site.recommender.export("me"))

    your_films(page)
    pick_files(page, mine=text)
    expect(page.get_by_role("dialog")).to_contain_text("had all of this already")
    page.get_by_role("dialog").get_by_label("Yes: Fargo").click()
    expect_figures(page, "2 matched", "1 to check", "1 unmatched")
    press_again(page.get_by_role("dialog").get_by_label("No: Heat"))
    expect_figures(page, "2 matched", "0 to check", "2 unmatched")
    assert {film.title for film in site.recommender.export("me") if film.movie_id} == {"Alien", "Fargo"}

    button(page, "Done").click()
    button(page, "Undo the last import").click()
    expect(page.get_by_text("No films yet")).to_be_visible()


def test_an_import_says_what_it_did_to_whose_record_and_is_undone_after_a_reload(site, page, tmp_path):
    old = (
        "title,rating,date\nAlien,2,2020-01-01\nFargo,5,2024-01-01\nJaws,4,2020-01-01\nPsycho,3,2020-01-01\n"
    )
    imported(site, tmp_path, old, "Ana")
    site.recommender.unrate("Ana", "Psycho")
    before = stored(site, "Ana")
    page.goto(f"{site.url}/#/films")
    watch_as(page, "Ana")
    pick_files(
        page,
        mine="title,rating,date\nAlien,5,2022-01-01\nFargo,1,2022-01-01\nJaws,4,2022-01-01\nPsycho,3,2020-01-01\n",
    )
    expect(page.get_by_role("dialog")).to_have_accessible_name("Import for Ana")
    expect(page.locator(".effects")).to_contain_text(
        [
            re.compile("Replaced in the record of Ana: 1 film.*Alien2 stars → 5 stars"),
            re.compile("Left as Ana had them: 1 film.*Fargo5 stars, not the file’s 1"),
            re.compile("Added to the record of Ana: 1 film.*had been removed are back.*Psycho"),
        ]
    )
    page.reload()
    button(page, "Undo the last import").click()
    expect(page.locator("#toast")).to_contain_text("Undone")
    expect(button(page, "Undo the last import")).to_have_count(0)
    assert stored(site, "Ana") == before


def test_a_folder_its_files_and_two_exports_are_read_whole(site, page, tmp_path):
    files = {
        "ratings.csv": f"{LETTERBOXD},Rating\n2020-01-01,Alien,1979,https://boxd.it/a,4\n",
        "watched.csv": f"{LETTERBOXD}\n2020-01-01,Alien,1979,https://boxd.it/a\n2020-01-01,Jaws,1975,https://boxd.it/j\n",
        "watchlist.csv": f"{LETTERBOXD}\n2020-01-01,Heat,1995,https://boxd.it/h\n",
        "profile.csv": "Date Joined,Username\n2020-01-01,me\n",
        "deleted/diary.csv": f"{LETTERBOXD},Rating,Watched Date\n2020-01-01,Fargo,1996,https://boxd.it/x,1,2020-01-01\n",
    }
    (export := tmp_path / "letterboxd-me" / "deleted").mkdir(parents=True)
    for name, text in files.items():
        (export.parent / name).write_text(text)
    (other := tmp_path / "more.csv").write_text("title,rating\nPsycho,5\n")
    page.goto(site.url)
    settle(page)
    for paths, more in [
        ([export.parent], {}),
        (export.parent.iterdir(), {}),
        ([export.parent, other], {"Psycho": 5}),
    ]:
        drop(page, *paths)
        expect_figures(page, f"{2 + len(more)} matched", "0 to check", "0 unmatched")
        assert ratings(site) == {"Alien": 4, "Jaws": None} | more
        press_again(button(page, "Undo this import"))
        expect(page.get_by_role("dialog")).to_have_count(0)
        assert site.recommender.store.people() == []


def test_an_import_asks_for_a_scale_and_whether_a_list_was_seen(site, page):
    page.goto(f"{site.url}/#/films")
    out_of_ten = "title,year,rating\nAlien,1979,9\nFargo,1996,6\n"
    pick_files(page, mine=out_of_ten, other="title,rating\nJaws,5\n")
    expect(page.get_by_role("dialog")).to_contain_text("Import that file by itself")
    button(page, "Done").click()
    pick_files(page, mine=out_of_ten)
    enter(page, "Rated out of", "10")
    expect(page.locator(".figures")).to_contain_text("2 matched")
    button(page, "Done").click()
    pick_files(page, watchlist=f"{LETTERBOXD}\n2020-01-01,Heat,1995,https://boxd.it/h\n")
    button(page, "I have seen them all").click()
    expect(page.locator(".figures")).to_contain_text("1 matched")
    assert ratings(site) == {"Alien": 4.5, "Fargo": 3, "Heat": None}
