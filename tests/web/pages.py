"""What the tests of the page do and look for again and again."""

from playwright.sync_api import expect

LIKED = ("Alien (1979)", "Blade Runner (1982)", "The Terminator (1984)")
PHONE = {"width": 360, "height": 700}


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)


def row(page, label):
    return page.get_by_role("article", name=label, exact=True)


def settle(page):
    expect(page.locator("[aria-busy=true], .saving, .loading")).to_have_count(0)


def press_again(control):
    """As someone does who has read what is there now: a quicker press is half of a double click."""
    settle(control.page)
    control.page.wait_for_timeout(550)
    control.click()


def undo(page):
    press_again(page.locator("#toast .link"))
    expect(page.locator("#toast")).to_contain_text("Undone")


def expect_list(page, rows):
    expect(page.locator(".card h3 a")).to_have_text([row.title for row in rows])


def ratings(site, user="me"):
    return {row.title: row.rating for row in site.recommender.export(user)}


def stored(site, user="me"):
    """Every field of every entry."""
    return sorted((tuple(vars(entry).values()) for entry in site.recommender.store.entries(user)), key=str)


def pick_files(page, **texts):
    files = [
        {"name": f"{name}.csv", "mimeType": "text/csv", "buffer": text.encode()}
        for name, text in texts.items()
    ]
    page.set_input_files("[type=file]", files)


def drop(page, *paths):
    """As from a file manager, which a page's script cannot imitate for a folder."""
    session = page.context.new_cdp_session(page)
    data = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}
    for step in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": step, "x": 200, "y": 200, "data": data})


def enter(page, label, text):
    box = page.get_by_label(label, exact=True)
    box.fill(text)
    box.press("Enter")


def watch_as(page, name):
    enter(page, "Watching as", name)
    expect(page.locator("#toast")).to_be_visible()
    settle(page)


def your_films(page):
    page.get_by_role("link", name="Your films").click()
    expect(page.locator("h1")).to_have_text("Your films")
    settle(page)


def imported(site, tmp_path, text, user="me"):
    (path := tmp_path / "mine.csv").write_text(text, encoding="utf-8")
    return site.recommender.import_ratings(path, user)
