"""Taking changes back, naming rows, and one person under any spelling: on both stores."""

import io
import zipfile

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from loader.tables.files import File
from recommender import DataError, NotFoundError, UsageError
from tests.fixtures import put, run, run_json, tiny

TITLES = ["Alien", "Aliens", "Witness", "Nowhere"]
LETTERBOXD = "Date,Name,Year,Letterboxd URI"


def file(text, name="mine.csv"):
    return File(name, text.encode)


def stored(recommender, user):
    """Every field of every entry and event."""
    held = recommender.store.held(user)
    events = {pair: sorted((e.as_row() for e in own), key=str) for pair, own in held.events.items()}
    return sorted(
        (tuple(vars(entry).values()) for entry in recommender.store.entries(user) or ()), key=str
    ), events


rows = st.tuples(
    st.sampled_from(TITLES),
    st.sampled_from(["", 1979, 1986]),
    st.sampled_from(["", 2, 3.75]),
    st.sampled_from(["", "2020-01-01", "2040-01-01"]),
)
steps = st.tuples(
    st.sampled_from(["rate", "seen", "unrate", "match", "import"]),
    st.integers(0, 4),
    st.lists(rows, min_size=1, max_size=4),
)


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(steps, max_size=6))
def test_any_changes_are_undone_in_turn(on_tiny, changes):
    on_tiny.store.forget("ann")
    on_tiny.rate("ann", "Prometheus", 3)
    on_tiny.add([{"user": "ann", "movie_id": "1", "timestamp": 1_600_000_000}])
    past = []
    for verb, number, table in changes:
        record, before = on_tiny.record("ann"), stored(on_tiny, "ann")
        entered = {(entry.title, entry.year) for entry in on_tiny.store.entries("ann")}
        own = [row for row in record if verb == "unrate" or (row.title, row.year) in entered]
        if verb == "import":
            text = "".join(",".join(map(str, row)) + "\n" for row in table)
            change = on_tiny.import_ratings(file(f"title,year,rating,date\n{text}"), "ann")
        elif verb in ("rate", "seen"):
            change = getattr(on_tiny, verb)(
                "ann", movie_id=number + 1, **({"stars": 1 + number} if verb == "rate" else {})
            )
        elif own:
            film = [f"id:{number}" if number else "none"] * (verb == "match")
            change = getattr(on_tiny, verb)("ann", own[number % len(own)].row, *film)
        else:
            continue
        assert (change.undo is None) == (stored(on_tiny, "ann") == before)
        past.append((change.undo, before))
    for token, before in reversed(past):
        assert token is None or on_tiny.undo(token)[0].left == 0
        assert stored(on_tiny, "ann") == before


def test_a_loaded_users_events_come_back(on_tiny):
    on_tiny.add([{"user": "a", "movie_id": "1", "timestamp": 1_600_000_000}])
    before = stored(on_tiny, "a")
    for change in (
        lambda: on_tiny.unrate("a", "Alien"),
        lambda: on_tiny.rate("a", "Alien", 1),
        lambda: on_tiny.seen("a", "Aliens"),
    ):
        token = change().undo
        assert stored(on_tiny, "a") != before
        assert on_tiny.undo(token)[0].left == 0
        assert stored(on_tiny, "a") == before

    token = on_tiny.seen("a", "Aliens").undo
    on_tiny.rate("a", "Aliens", 2)
    assert on_tiny.undo(token)[0].left == 1
    assert on_tiny.record("a", "aliens")[0].rating == 2


def test_undo_leaves_later_changes_and_is_harmless_to_repeat(on_tiny):
    on_tiny.rate("ann", "Prometheus", 3)
    token = on_tiny.import_ratings(file("title,rating\nAlien,5\nWitness,2\n"), "ann").undo
    on_tiny.rate("ann", "Alien", 1)
    on_tiny.match("ann", "Witness", "Aliens")  # it is still the import's row
    for _ in range(2):
        assert on_tiny.undo(token).notes == ["Left alone, as changed again since: Alien."]
    assert {row.title: row.rating for row in on_tiny.export("ann")} == {"Prometheus": 3, "Alien": 1}


def test_a_token_is_good_only_for_its_person_and_its_load(on_tiny):
    on_tiny.rate("ann", "Alien", 3)
    token = on_tiny.unrate("ann", "Alien").undo
    for wrong in (token[:-4], f"0{token}", "", "é"):
        with pytest.raises(UsageError, match="cannot be undone"):
            on_tiny.undo(wrong)
    on_tiny.forget("ann")
    with pytest.raises(NotFoundError):
        on_tiny.undo(token)
    token = on_tiny.rate("ann", "Alien", 3).undo
    put(on_tiny.store, tiny(), replace=True)
    with pytest.raises(UsageError, match="cannot be undone"):
        on_tiny.undo(token)


def test_a_row_without_a_year_is_named_beside_one_with(on_tiny):
    on_tiny.import_ratings(file("title,year,rating\nAlien,,3\nAlien,2031,5\n"), "ann")
    assert on_tiny.match("ann", "Alien", "Aliens")[0].year is None
    assert [(row["year"], row["film"]) for row in run_json("record", "ann", "aliens")] == [
        (None, "Aliens (1986)")
    ]
    on_tiny.unrate("ann", "Alien")
    assert [row.year for row in on_tiny.export("ann")] == [2031]


def test_a_name_is_one_person_in_any_case_or_unicode_form(on_tiny):
    on_tiny.rate("Zoe\u0308", "Alien", 5)
    on_tiny.seen("ZOË", "Aliens")
    assert on_tiny.import_ratings(file("title\nWitness\n"), "zoë")[0].user == "Zoë"
    assert on_tiny.store.people() == ["Zoë"]
    assert on_tiny.recommend("zoë", "ZOË") == on_tiny.recommend("Zoë")
    assert on_tiny.taste("zoë") == on_tiny.taste("Zoë") and len(on_tiny.export("zoë")) == 3
    assert on_tiny.forget("zoë")[0].entries == 3
    with pytest.raises(NotFoundError):
        on_tiny.recommend("A")  # a loaded user's id is as it is


def test_namesakes_that_were_stored_apart_stay_apart(on_tiny):
    on_tiny.rate("anna", "Alien", 5)
    on_tiny.store.edit("Anna", on_tiny.store.state().load_id, list)
    on_tiny.rate("Anna", "Witness", 2)
    assert [[row.title for row in on_tiny.export(name)] for name in ("anna", "Anna")] == [
        ["Alien"],
        ["Witness"],
    ]


def test_a_renamed_person_keeps_ratings_and_views(on_tiny):
    on_tiny.rate("me", "Alien", 5)
    on_tiny.rate("Ben", "Alien", 1)
    on_tiny.add([{"user": "me", "movie_id": "5"}])
    record, titles = on_tiny.export("me"), [row.title for row in on_tiny.recommend("me")]
    for user, name in [("me", "BEN"), ("me", "a"), ("a", "Ann"), ("me", " ")]:
        with pytest.raises(UsageError):
            on_tiny.rename(user, name)
    assert run_json("rename", "me", "ann") == [{"user": "ann", "was": "me"}]
    on_tiny.rename("ann", "Ann")
    assert on_tiny.store.people() == ["Ann", "Ben"] and on_tiny.store.held("me") is None
    assert on_tiny.export("Ann") == record and [row.title for row in on_tiny.recommend("Ann")] == titles


def test_an_import_says_what_it_replaced_left_and_brought_back(on_tiny, tmp_path):
    on_tiny.import_ratings(file("title,rating,date\nAlien,2,2020-01-01\nAliens,5,2024-01-01\n"), "Ben")
    (path := tmp_path / "mine.csv").write_text(
        "title,rating,date\nAlien,5,2022-01-01\nAliens,1,2022-01-01\nWitness,3,\n"
    )
    notes = run("import", path, "--user", "ben").stderr
    assert "replaced in the record of Ben: Alien, 2 → 5." in notes
    assert "kept in the record of Ben, as the file's are not later: Aliens, 5 and not 1." in notes
    assert "brings back any that were removed: Witness." in notes
    again = on_tiny.import_ratings(path, "Ben")
    assert (again[0].added, again[0].replaced, again[0].kept, again.undo) == (0, 0, 1, None)


def test_several_files_are_one_import(on_tiny):
    watched = file(f"{LETTERBOXD}\n2020-01-01,Alien,1979,u/1\n2020-01-01,Aliens,1986,u/2\n", "watched.csv")
    wished = file(f"{LETTERBOXD}\n2020-01-01,Prometheus,2012,u/3\n", "watchlist.csv")
    typed = file("title,year,rating\nAlien,1979,9\nWitness,1985,6\n", "ratings.csv")
    with pytest.raises(DataError, match=r"ratings\.csv"):
        on_tiny.import_ratings([watched, typed], "ann")
    assert on_tiny.store.people() == []
    report = on_tiny.import_ratings([watched, wished, typed], "ann", scale=10)
    assert (report[0].matched, report[0].skipped) == (3, 0)
    assert any(note.startswith("watchlist.csv") and "left out" in note for note in report.notes)
    assert {row.title: row.rating for row in on_tiny.export("ann")} == {
        "Alien": 4.5,
        "Aliens": None,
        "Witness": 3,
    }


def test_a_doubtful_row_is_kept_beside_the_rating_that_it_would_replace(on_tiny):
    on_tiny.import_ratings(file("title,year,rating\nAlien,1979,4\n"), "ann")
    assert on_tiny.import_ratings(file("title,year,rating\nAlien,1980,5\n"), "ann")[0].doubtful == 1
    on_tiny.match("ann", "Alien (1980)", "none")
    assert {row.movie_id: row.rating for row in on_tiny.export("ann")} == {"1": 4, None: 5}


def test_a_folder_may_hold_the_zip(on_tiny):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as export:
        export.writestr("watched.csv", f"{LETTERBOXD}\n2020-01-01,Alien,1979,u/1\n")
    assert on_tiny.import_ratings(File("Downloads/export.zip", packed.getvalue), "ann")[0].matched == 1
