"""A person's own files, in each layout that `import` reads."""

import csv
import io
import json
import zipfile
from contextlib import suppress
from dataclasses import asdict
from datetime import UTC, datetime

import openpyxl
import pandas as pd
import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from loader.core.entry import Entry
from loader.core.errors import DataError, UsageError
from loader.formats.exports.exported import COLUMNS
from loader.formats.exports.imported import Skip
from loader.tables.files import File
from loader.tables.formulas import guard, unguard
from tests.fixtures import read_export as read

LISTED = "Date,Name,Year,Letterboxd URI\n"
RATINGS = """Date,Name,Year,Letterboxd URI,Rating
2023-01-15,Jaws,1975,https://boxd.it/a,4
2023-02-20,"Monsters, Inc.",2001,https://boxd.it/b,0.5
2023-02-21,Caché,2005,https://boxd.it/c,4.5
"""
DIARY = """Date,Name,Year,Letterboxd URI,Rating,Rewatch,Tags,Watched Date
2023-06-02,Jaws,1975,https://boxd.it/d1,5,Yes,"sea, summer",2023-06-01
2023-06-03,Jaws,1975,https://boxd.it/d2,3,,,2020-01-01
2023-07-01,Jaws,1975,https://boxd.it/d3,,Yes,,2023-07-01
2023-08-01,Brazil,1985,https://boxd.it/d4,,,,
"""
WATCHED = LISTED + "2023-01-15,Jaws,1975,https://boxd.it/a\n2023-03-01,Ran,1985,https://boxd.it/e\n"
WATCHLIST = LISTED + "2023-03-01,Akira,1988,https://boxd.it/f\n"
EXPORT = {
    "ratings.csv": RATINGS,
    "diary.csv": DIARY,
    "watched.csv": WATCHED,
    "watchlist.csv": WATCHLIST,
    "deleted/diary.csv": DIARY.replace("Brazil", "Tron"),
    "likes/films.csv": WATCHLIST,
}
IMDB = """Const,Your Rating,Date Rated,Title,Original Title,URL,Title Type,IMDb Rating,Year,Release Date
tt0089881,9,2023-01-15,Ran,Ran,u,Movie,8.2,1985,1985-06-01
tt0067023,5,2023-01-16,Duel,Duel,u,TV Movie,7.6,1971,1971-11-13
tt0056119,8,2023-01-17,The Pier,La jetée,u,Short,8.2,1962,1962-02-16
tt0306414,10,2023-01-18,The Wire,The Wire,u,TV Series,9.3,2002,2002-06-02
tt0749451,10,2023-01-18,The Target,The Target,u,TV Episode,8.2,2002,2002-06-02
tt1127708,10,2023-01-18,Portal,Portal,u,Video Game,9.1,2007,2007-10-10
"""
IMDB_2018 = "Const,Your Rating,Date Rated,Title,URL,Title Type,IMDb Rating,Year,Release Date\n"
IMDB_2016 = """"position","const","created","modified","description","Title","Title type","You rated","Year"
"1","tt0073195","Sun Jan 15 00:00:00 2023","","","Jaws","Feature Film","8","1975"
"2","tt0185906","Sun Jan 15 00:00:00 2023","","","Band of Brothers","Mini-Series","9","2001"
"""
IMDB_LIST = """Position,Const,Created,Modified,Description,Title,Title Type,Year,Your Rating,Date Rated
1,tt0094625,2020-01-01,2020-01-01,,Akira,Movie,1988,,
"""
MOVIELENS = """movie_id,imdb_id,tmdb_id,rating,average_rating,title
1387,0073195,578,4.0,3.8,Jaws (1975)
1258,0081505,694,3.5,4.0,"Shining, The (1980)"
1274,0094625,149,-1,3.9,Akira (1988)
"""
JAWS = {"title": "Jaws", "year": 1975, "ids": {"trakt": 7, "imdb": "tt0073195", "tmdb": 578}}
TYPED = "Title,Year,Rating,Date\n1917,2019,4.5,2023-01-15\nNA,,,\nCaché,2005,3,2023-02-20\n"


def file(content, name="films.csv"):
    return File(name, lambda: content.encode() if isinstance(content, str) else content)


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return file(packed.getvalue(), "export.zip")


def workbook(**sheets):
    book, packed = openpyxl.Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(packed)
    return file(packed.getvalue(), "films.xlsx")


def day(text):
    return int(datetime.fromisoformat(text).replace(tzinfo=UTC).timestamp())


def stars(imported):
    return {entry.title: entry.rating for entry in imported.entries}


def test_letterboxd_ratings():
    imported = read(file(RATINGS))
    assert (imported.format, imported.skipped) == ("Letterboxd", {})
    assert imported.entries[0] == Entry("Jaws", 1975, rating=4, timestamp=day("2023-01-15"))
    assert stars(imported) == {"Jaws": 4, "Monsters, Inc.": 0.5, "Caché": 4.5}


def test_the_diary_gives_the_rating_of_the_last_rated_viewing():
    imported = read(file(DIARY))
    assert imported.entries == [
        Entry("Jaws", 1975, rating=5, timestamp=day("2023-06-01")),
        Entry("Brazil", 1985, timestamp=day("2023-08-01")),
    ]
    assert (imported.skipped, imported.repeats) == ({}, 2)


def test_watched_films_are_seen():
    assert stars(read(file(WATCHED, "watched.csv"))) == {"Jaws": None, "Ran": None}


@pytest.mark.parametrize("form", ["upload", "zip", "folder", "zipped folder"])
def test_a_whole_letterboxd_export(form, tmp_path):
    for name, text in EXPORT.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
    (tmp_path / "export.zip").write_bytes(zipped(EXPORT).read())
    sources = {
        "upload": zipped(EXPORT),
        "zip": tmp_path / "export.zip",
        "folder": tmp_path,
        "zipped folder": zipped({f"export/{name}": text for name, text in EXPORT.items()}),
    }
    imported = read(sources[form])
    assert stars(imported) == {"Jaws": 4, "Monsters, Inc.": 0.5, "Caché": 4.5, "Brazil": None, "Ran": None}
    assert (imported.skipped, imported.repeats) == ({}, 4)


def test_an_export_may_have_empty_files():
    imported = read(zipped(EXPORT | {"ratings.csv": RATINGS.splitlines()[0]}))
    assert stars(imported) == {"Jaws": 5, "Brazil": None, "Ran": None}


def test_two_films_can_share_a_title_and_year():
    watched = WATCHED + "2023-04-01,Jaws,1975,https://boxd.it/other\n"
    entries = read(zipped(EXPORT | {"watched.csv": watched})).entries
    assert [entry.rating for entry in entries if entry.title == "Jaws"] == [4, None]


@pytest.mark.parametrize(
    "source",
    [
        file(WATCHLIST, "watchlist.csv"),
        file(WATCHLIST, "letterboxd-Watchlist (1).csv"),
        zipped({"watchlist.csv": WATCHLIST, "watched.csv": LISTED}),
        file(IMDB_LIST),
        file("Title\nAkira\n", "to watch.csv"),
        file(
            "Date,Name,Tags,URL,Description\n,Best,,u,\n\nPosition,Name,Year,URL,Description\n1,Ran,1985,u,\n"
        ),
        file("movie_id,imdb_id,tmdb_id,average_rating,title\n1,0073195,578,3.8,Jaws (1975)\n"),
        file(json.dumps([{"listed_at": "2023-01-15", "movie": JAWS}]), "list.json"),
    ],
)
def test_a_list_is_never_seen(source):
    with pytest.raises(DataError, match=r"`recommend\(among="):
        read(source)


def test_imdb_today():
    imported = read(file(IMDB))
    assert (imported.format, imported.skipped) == ("IMDb", {Skip.NOT_FILMS: 3})
    assert stars(imported) == {"Ran": 4.5, "Duel": 2.5, "The Pier": 4}
    assert imported.entries[2] == Entry("The Pier", 1962, "0056119", None, "La jetée", 4, day("2023-01-17"))


@pytest.mark.parametrize(
    "text",
    [
        IMDB_2016,
        IMDB_2018 + "tt0073195,8,1/15/2023,Jaws,u,movie,8.1,1975,6/20/1975\n",
        IMDB_LIST + "2,tt0073195,2020-01-01,2020-01-01,,Jaws,Movie,1975,8,2023-01-15\n",
    ],
)
def test_imdbs_other_layouts(text):
    assert read(file(text)).entries == [Entry("Jaws", 1975, "0073195", rating=4, timestamp=day("2023-01-15"))]


def test_imdb_is_out_of_ten_even_when_cut_down():
    assert stars(read(file("Const,Your Rating,Title\ntt0073195,4,Jaws\n"))) == {"Jaws": 2}


@pytest.mark.parametrize(
    ("dates", "released", "first", "note"),
    [
        (["3/4/2020"], "6/20/1975", "2020-03-04", "month first, as the file's other dates"),
        (["3/4/2020"], "20/6/1975", "2020-04-03", "day first, as the file's other dates"),
        (["3/1/2020", "9/1/2020", "2/3/2020", "1/4/2020", "7/4/2020"], "", "2020-01-03", "in order"),
        (["3/4/2020"], "", None, "left out"),
    ],
)
def test_dates_that_fit_both_orders(dates, released, first, note):
    rows = [f"tt{at + 1},8,{date},Film,u,movie,8,1975,{released}\n" for at, date in enumerate(dates)]
    imported = read(file(IMDB_2018 + "".join(rows)))
    assert (imported.entries[0].rating, imported.entries[0].timestamp) == (4, first and day(first))
    assert note in imported.notes[1]


def test_a_date_is_not_in_the_future(monkeypatch):
    monkeypatch.setattr("time.time", lambda: day("2020-06-01"))
    assert read(file("Title,Date\nJaws,2/11/2020\n")).entries[0].timestamp == day("2020-02-11")


def test_movielens_goes_by_other_ids_than_its_own():
    imported = read(file(MOVIELENS))
    assert (imported.format, imported.skipped) == ("MovieLens", {Skip.HIDDEN: 1})
    assert imported.entries == [
        Entry("Jaws", 1975, "0073195", "578", rating=4),
        Entry("The Shining", 1980, "0081505", "694", rating=3.5),
    ]


def test_trakt():
    rated = [{"rated_at": "2023-01-15T00:00:00.000Z", "rating": 7, "movie": JAWS}]
    rest = [
        {"watched_at": "2024-01-01T00:00:00.000Z", "movie": JAWS},
        {"plays": 2, "movie": {"title": "Ran", "year": None}},
        {"rating": 9, "show": {"title": "The Wire"}},
        {"listed_at": "2024-01-01T00:00:00.000Z", "movie": {"title": "Akira"}},
    ]
    whole = zipped({"ratings-movies.json": json.dumps(rated), "watched-history.json": json.dumps(rest)})
    for imported in map(read, [file(json.dumps(rated + rest), "trakt.json"), whole]):
        assert imported.entries == [
            Entry("Jaws", 1975, "0073195", "578", None, 3.5, day("2023-01-15")),
            Entry("Ran"),
        ]
        assert (imported.format, imported.skipped, imported.repeats) == (
            "Trakt",
            {Skip.NOT_FILMS: 1, Skip.NOT_SEEN: 1},
            1,
        )


@pytest.mark.parametrize(
    "source",
    [
        file(TYPED),
        file(TYPED.encode("utf-16")),
        file(TYPED.replace(",", ", ").replace("\n", "\r\n").replace("Title", "TITLE")),
        file(("Seen;;;\n\n" + TYPED.replace(",", ";").replace("4.5", "4,5")).encode("cp1252")),
        file("Film\tStars\tWhen\n1917 (2019)\t★★★★½\t15/1/23\nNA\t\t\n\nCaché\xa0(2005)\t３\t20/2/23\n"),
        pd.read_csv(io.StringIO(TYPED), keep_default_na=False),
        workbook(
            Watchlist=[["Title"], ["Akira"]],
            Seen=[
                ["Name", "Year", "Rating", "Date"],
                [1917, 2019, 4.5, datetime(2023, 1, 15)],
                ["NA"],
                ["Caché", 2005, 3, datetime(2023, 2, 20)],
            ],
        ),
    ],
)
def test_a_typed_table_however_it_was_saved(source):
    assert read(source).entries == [
        Entry("1917", 2019, rating=4.5, timestamp=day("2023-01-15")),
        Entry("NA"),
        Entry("Caché", 2005, rating=3, timestamp=day("2023-02-20")),
    ]


def test_a_typed_table_of_ids():
    imported = read(file("movie id,imdb id,rating\n007,,1\n,tt0073195,1\n,,1\nTotal,,3\n"))
    assert imported.entries == [Entry("", rating=1, movie_id="007"), Entry("", imdb_id="0073195", rating=1)]
    assert imported.skipped == {Skip.NAMELESS: 1, Skip.TOTALS: 1}


def test_the_scale():
    typed = file("Title,Rating\nJaws,3\nRan,67\n")
    assert stars(read(typed, scale=100)) == {"Jaws": 0.5, "Ran": 3.35}
    for scale in (None, 10):
        with pytest.raises(DataError, match=r"line 3.*`scale"):
            read(typed, scale=scale)
    assert read(file(IMDB), scale=10) == read(file(IMDB))
    for source, scale in [(file(IMDB), 5), (typed, 0)]:
        with pytest.raises(UsageError, match="`scale`"):
            read(source, scale=scale)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (file("user,title,rating\nann,Jaws,4\nbob,Jaws,3\n"), "line 3.*2 users"),
        (file("movie,rating\n300,4\n"), "titles or ids"),
        (file(IMDB.replace(",9,", ",11,")), "line 2.*1 to 10"),
        (file(DIARY, "export/deleted/diary.csv"), "does not count"),
        (file("Title\n" + "x" * 1001), "1,000 characters"),
        (file("Title\n" + "x\n" * 100_001), "100,000"),
        (File("vast.csv", lambda: pytest.fail("it was read"), 10**8), "50 MB"),
        (file("Title\nJa\0ws\n"), "NUL"),
        (file(""), "no header"),
        (file("junk", "export.zip"), "zip"),
        (file("junk", "films.xlsx"), "workbook"),
        (file("[{", "a.json"), "not valid JSON"),
        (file("[" * 100_000, "a.json"), "nested"),
        (file("[1]", "a.json"), "list of objects"),
        (file('[{"rating": 9, "movie": {"title": "\\ud800"}}]', "a.json"), "item 1"),
        (file('[{"rating": [9], "movie": {"title": "Jaws"}}]', "a.json"), "item 1"),
        (file('[{"rating": 9, "movie": {"ids": 3}}]', "a.json"), "item 1"),
        (pd.DataFrame({"title": [{"a": 1}]}), "not text"),
    ],
)
def test_a_refusal_names_its_cause(source, cause):
    with pytest.raises(DataError, match=cause):
        read(source)


@seed(1)
@settings(max_examples=150, deadline=None, database=None)
@given(
    st.sampled_from([*map(file, [DIARY, IMDB, IMDB_2016, MOVIELENS, TYPED]), zipped(EXPORT)]),
    st.integers(0, 1200),
    st.integers(0, 12),
    st.binary(max_size=4) | st.text('019,"\n\r-/e. ', max_size=12).map(str.encode),
)
def test_damage_is_never_a_crash(source, at, length, patch):
    content = source.read()
    at %= len(content)
    with suppress(DataError):
        read(file(content[:at] + patch + content[at + length :], source.name))


texts = (
    st.sampled_from(["π", "NA", "1917", "007", "Jaws (1975)", "'71", "-5"])
    | st.text("=+-@'\",; \t\r\na1é", min_size=1, max_size=8)
    | st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0"), min_size=1, max_size=20)
)
ids = st.integers(1, 10**8)
entries = st.builds(
    Entry,
    title=texts.filter(str.strip),
    year=st.none() | st.integers(1880, 2100),
    imdb_id=st.none() | ids.map("{:07}".format),
    tmdb_id=st.none() | ids.map(str),
    original_title=st.none() | texts,
    rating=st.none() | st.floats(0.5, 5),
    timestamp=st.none() | st.integers(0, 2**32),
    chosen=st.none() | texts,
    movie_id=st.none() | texts,
)


def as_row(entry):
    when = (
        None
        if entry.timestamp is None
        else f"{datetime.fromtimestamp(entry.timestamp, UTC):%Y-%m-%dT%H:%M:%SZ}"
    )
    cells = asdict(entry) | {"rated_at": when, "imdb_id": entry.imdb_id and f"tt{entry.imdb_id}"}
    return {column: cells[column] for column in COLUMNS}


@seed(1)
@settings(max_examples=100, deadline=None, database=None)
@given(st.lists(entries, min_size=1, max_size=4))
def test_an_export_comes_back_whole(written):
    rows, text = list(map(as_row, written)), io.StringIO()
    guarded = [[guard(cell) if isinstance(cell, str) else cell for cell in row.values()] for row in rows]
    csv.writer(text).writerows([COLUMNS, *guarded])
    for source in (file(text.getvalue()), file(json.dumps(rows, ensure_ascii=False), "mine.json")):
        imported = read(source)
        assert (imported.format, imported.entries, imported.skipped) == ("Reelgraph", written, {})


def test_an_export_is_known_by_its_first_six_columns():
    imported = read(file(", ".join(COLUMNS[:6]) + "\n007, '+1, 2013, , , \n"))
    assert (imported.format, imported.entries) == ("Reelgraph", [Entry("+1", 2013, movie_id="007")])


@seed(1)
@given(texts)
def test_a_guard_comes_off_again(text):
    assert unguard(guard(text)) == text
