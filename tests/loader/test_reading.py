"""What the one table reader takes a column or a cell for, and where it stops to ask."""

import gzip
import io
import json
import re
import shutil
from datetime import UTC, date, datetime

import openpyxl
import pandas as pd
import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from loader.core.errors import DataError, UsageError
from loader.formats.lists import read_pairs, read_watchlist
from loader.tables import files
from loader.tables.files import File
from loader.titles.matching import TitleIndex
from tests.fixtures import read_export


def imported(content, name="films.csv", **options):
    return read_export(
        File(name, lambda: content.encode() if isinstance(content, str) else content), **options
    )


def stars(content, **options):
    return {entry.title: entry.rating for entry in imported(content, **options).entries}


def two(heading, first, second):
    return f"Title,{heading}\nJaws,{first}\nRan,{second}\n"


@pytest.mark.parametrize(
    ("content", "jaws", "ran"),
    [
        (two("Liked", 1, 1), 5, 5),
        (two("Liked?", "x", ""), 5, None),
        (two("Like", 1, 0), 5, 1),
        (two("Rating", 1, -1), 5, 1),
        (two("Rating", "80%", "100 %"), 4, 5),
        (two("Score (%)", 80, 4), 4, 0.5),
        (two("My rating out of 10", 4, 3), 2, 1.5),
        (two("Rating /20", 4, 15), 1, 3.75),
        (two("Stars (1-4)", 4, 2), 5, 2.5),
        (two("Rating", "8/10", "3 out of 5"), 4, 3),
        (two("Rating", "4/5", 3), 4, 3),
        (two("Rating", "3 1/2", "⭐️⭐️"), 3.5, 2),
        (two("Rating", 4, 0), 4, None),
        (two("Rating (0-10)", 4, 0), 2, 0.5),
        (two("Rating,My Score", "4.2,2", "4.1,1"), 2, 1),
        (two("Rating (IMDb),Rating", "4.2,2", "4.1,1"), 2, 1),
        (two("IMDb Rating", 4.2, 4.1), None, None),
        (two("#", 1, 2), None, None),
        (two("Year,Rating", "1975,4", 1985), 4, None),
        ("Movie Title\nJaws\nRan\n", None, None),
        ("LetterboxdURI,Title,Rating10\nu,Jaws,4\nv,Ran,5\n", 2, 2.5),
    ],
)
def test_ratings_are_read_on_the_scale_that_the_file_shows(content, jaws, ran):
    assert stars(content) == {"Jaws": jaws, "Ran": ran}


@pytest.mark.parametrize(
    ("content", "readings"),
    [
        (two("Rating,Score", "4,2", "3,1"), "'Rating' .* or 'Score'"),
        (two("Rating,Ann's score", "4,2", "3,1"), "Ann's score.* or 'Rating'"),
        (two("Note", 4, 2), "'Note' could be your ratings or something else"),
        (two("Rating", 1, 0), "a like or one star"),
        (two("Rating", 0.8, 1), "out of 5 or of 1"),
        (two("Rating", "8/10", 4), "line 3.*out of 5 or of 10"),
        (two("Status", "seen", "dropped"), "line 3.*seen or not"),
    ],
)
def test_two_readings_are_both_named_and_the_advice_works(content, readings):
    with pytest.raises(DataError, match=readings) as refusal:
        imported(content)
    for columns in re.findall(r"--columns ([\w,-]*[\w-])", str(refusal.value)):
        assert list(stars(content, columns=columns)) == ["Jaws", "Ran"]


def test_a_scale_that_the_heading_contradicts_is_refused():
    with pytest.raises(DataError, match="out of 10, against `scale=5`"):
        imported(two("Rating (1-10)", 4, 2), scale=5)


@pytest.mark.parametrize(("value", "form"), [(0.8, "0%"), (80, '0"%"')])
def test_a_workbooks_percentages_are_read_as_they_show(value, form):
    book, packed = openpyxl.Workbook(), io.BytesIO()
    for row in (["Title", "Rating"], ["Jaws", value]):
        book.active.append(row)
    book.active["B2"].number_format = form
    book.save(packed)
    assert stars(packed.getvalue(), name="films.xlsx") == {"Jaws": 4}


@pytest.mark.parametrize(
    "content",
    [
        two("Seen", "yes", "no"),
        two("Watched?", "x", ""),
        two("Seen", 1, 0),
        two("Status", "Completed", "Plan to watch"),
        two("Watched", "2024-01-31", ""),
        two("Seen", "31/1/24", "not yet"),
        two("To watch", "", "yes"),
    ],
)
def test_a_film_marked_as_not_seen_is_skipped_and_counted(content):
    result = imported(content)
    assert ([entry.title for entry in result.entries], result.skipped) == (
        ["Jaws"],
        {"marked as not seen": 1},
    )


def test_a_file_that_yields_no_film_is_an_error():
    with pytest.raises(DataError, match=r"no film to import.*marked as not seen: 2"):
        imported(two("Seen", "no", "no"))


def test_check_ins_count_as_seen_only_when_asked():
    content = (
        "Position,Const,Created,Title,Title Type,Your Rating,Date Rated\n1,tt1,1970-01-02,Jaws,Movie,,\n"
    )
    with pytest.raises(DataError, match="seen=True"):
        imported(content)
    (entry,) = imported(content, seen=True).entries
    assert (entry.title, entry.rating, entry.timestamp) == ("Jaws", None, 86_400)


def test_a_read_says_what_it_took_and_ignored():
    content = "Mine\nFilm;Score /10;Mood;Seen on\nCaché;8;odd;2024-01-31\n".encode("cp1252")
    assert imported(content).notes == [
        "films.csv: took Film as title, Score /10 as rating (out of 10), Seen on as date; ignored Mood; "
        "the header is line 2; read as cp1252."
    ]


@pytest.mark.parametrize(
    "content",
    [
        "ann,x,Time,4\nbob,y,Ran,3\n",
        "ann x Time 4\nbob y Ran 3\n",
        "Wer;Wo;Was;Note\nann;x;Time;4\nbob;y;Ran;3\n",
        "The club\n\nmovie,user,x,y\nann,x,Time,4\nbob,y,Ran,3\n",
    ],
)
def test_columns_name_a_table_with_or_without_a_header(read, saved, content):
    dataset = read(saved(content), columns="user,-,title,rating")
    assert dataset.ratings.iloc[:, :3].to_numpy().tolist() == [["ann", "Time", 4], ["bob", "Ran", 3]]


def test_columns_are_for_a_frame_or_the_ratings_of_a_folder(read, folder):
    path = folder("club", {"ratings.csv": "a,1,4\n", "movies.csv": "id,title\n1,Ran\n"})
    assert read(path, columns=["user", "movie", "rating"]).movies["title"].tolist() == ["Ran"]
    assert read(pd.DataFrame([[4, "a", 1]]), columns="rating,user,movie").user_ids.tolist() == ["a"]
    with pytest.raises(DataError, match="has 3 columns, and `columns` names 2"):
        read(path, columns="user,movie")
    with pytest.raises(UsageError, match="'flim'"):
        read(path, columns="user,flim,rating")


def test_encoding(read, saved):
    content = "user,title,rating\nЯ,Сталкер,5\n".encode("cp1251")
    assert read(saved(content), encoding="cp1251").movies["title"].tolist() == ["Сталкер"]
    assert stars(content, encoding="windows-1251") == {"Сталкер": 5}
    with pytest.raises(DataError, match="not text in utf-8"):
        imported(content, encoding="utf-8")
    with pytest.raises(UsageError, match="no encoding"):
        imported(content, encoding="klingon")


def test_a_gzipped_file_is_an_ordinary_one(read, folder):
    packed = gzip.compress(b"userId,movieId,rating\n1,47,4\n")
    path = folder("catalogue", {"ratings.csv.gz": packed, "genome-tags.csv.gz": packed})
    assert len(read(path).ratings) == len(read(path / "ratings.csv.gz").ratings) == 1
    assert stars(gzip.compress(b"Title\nJaws\n"), name="films.csv.gz") == {"Jaws": None}
    for content, cause in [(packed[:-9], "unpacked"), (gzip.compress(bytes(files.SMALL + 1)), "200 times")]:
        with pytest.raises(DataError, match=cause):
            imported(content, name="films.csv.gz")


def test_movielens_layout_takes_a_scale(read, folder):
    dataset = read(folder("ml-1m", {"ratings.dat": "1::1::9::978300760\n"}), scale=10)
    assert dataset.ratings["rating"].tolist() == [4.5]


@pytest.mark.parametrize("cell", ["last summer", "117", "1:57", "2019", "March 2024", "2024-13-01", "today"])
def test_a_bad_date_costs_only_itself(read, saved, cell):
    content = f"user,title,rating,date\na,Jaws,4,1970-01-02\na,Ran,3,{cell}\n"
    dataset, result = read(saved(content)), imported(content)
    assert dataset.ratings["timestamp"].tolist() == [86_400, pd.NA]
    assert [entry.timestamp for entry in result.entries] == [86_400, None]
    for notes in (dataset.notes, result.notes):
        assert notes[1].endswith(f"{cell!r} on line 3: 1.")


def test_a_load_leaves_out_dates_that_fit_both_orders(read, saved):
    dataset = read(saved("user,movie,rating,date\na,b,4,01/02/2024\na,c,4,03/03/2024\n"))
    assert dataset.ratings["timestamp"].isna().tolist() == [True, False]
    assert "day or the month first" in dataset.notes[1]


def test_spellings_of_a_title_are_one_movie_but_ids_stay_apart(read, saved):
    def movies(*cells, heading="movie"):
        rows = "".join(f"u{at},{cell},4\n" for at, cell in enumerate(cells))
        return read(saved(f"user,{heading},rating\n{rows}")).movies["title"].tolist()

    assert movies("The Matrix", '"Matrix, The"', "the matrix") == ["The Matrix"]
    assert movies("aB3", "Ab3") == ["Ab3", "aB3"]
    assert movies("Crash (Haggis)", "Crash (Cronenberg)") == ["Crash"] * 2
    assert movies("Noise,tt1", "Noise,tt2", heading="title,imdb id") == ["Noise"] * 2


def test_a_title_is_never_taken_for_a_listed_id(read, folder):
    listed = {"movies.csv": "id,title\n300,Quiz Show\n1,300\n2,Ran\n"}
    dataset = read(folder("club", listed | {"ratings.csv": "user,movie,rating\na,300,4\na,Ran,3\n"}))
    assert dataset.ratings["movie_id"].tolist() == ["1", "2"]


def test_a_name_beside_both_ids_is_a_title_only_if_each_movie_has_one(read, saved):
    header = "user id,movie id,name,rating\n"
    assert read(saved(header + "1,7,Ran,4\n2,7,Ran,3\n")).movies["title"].tolist() == ["Ran"]
    assert read(saved(header + "1,7,Ann,4\n2,7,Bob,3\n")).movies["title"].tolist() == ["7"]


@pytest.mark.parametrize("column", ["user", "movie id", "title", "genres", "cast"])
def test_a_very_long_id_or_name_is_refused_with_its_line(read, saved, column):
    row = {"user": "a", "movie id": "1", "rating": "4", "title": "Ran", "genres": "War", "cast": "A B|" * 300}
    lines = [",".join(cells) for cells in (row, row.values(), (row | {column: "x" * 1001}).values())]
    with pytest.raises(DataError, match=f"line 3: the {column} .* is longer than 1,000 characters"):
        read(saved("\n".join(lines)))


@pytest.fixture
def index():
    films = [("1", "300", 2006), ("2", "Psycho", 1960), ("3", "Psycho", 1998), ("300", "Jaws", 1975)]
    movies = pd.DataFrame(films, columns=["movie_id", "title", "year"])
    return TitleIndex.build(movies.assign(imdb_id=None, tmdb_id=None, aliases=[[]] * 4))


@pytest.mark.parametrize(
    ("content", "ids"),
    [
        ("user,title,year\na,Psycho,1998\na,Psycho,1960\n", ["3", "2"]),
        ("user,movie\na,300\na,Jaws\n", ["1", "300"]),
        ("user,movie\na,300\na,2\n", ["300", "2"]),
        ("user,movie id,title\na,3,Psycho\na,2,Jaws\n", ["3", "300"]),
        ("user,film\na,id:2\na,Psycho (1998)\n", ["2", "3"]),
    ],
)
def test_pairs_and_watchlists_name_films_alike(index, saved, content, ids):
    assert [index.ids[movie] for _, movie in read_pairs(saved(content), index, bool, [])] == ids
    assert [index.ids[movie] for movie in read_watchlist(saved(content), index, [])] == ids


def test_a_column_that_fits_both_titles_and_ids_is_refused(index, saved):
    with pytest.raises(DataError, match="titles or ids"):
        read_pairs(saved("user,movie\na,300\n"), index, bool, [])


def test_a_watchlist_shows_the_films_that_it_took(index, saved):
    notes = []
    read_watchlist(saved("Time\nJaws\nFilm\n300 (2007)\n", "list.txt"), index, notes)
    assert notes == [
        "Of the watchlist, 2 matched no one film: Time; Film.",
        "list.txt: took column 1 as title.",
        "Taken with a doubt: 300 (2007) as 300 (2006).",
        "Taken for titles with no year: Jaws (1975).",
    ]
    with pytest.raises(DataError, match=r"No row .* such as Dune"):
        read_watchlist(saved("Dune\n", "list.txt"), index, [])


def test_trakts_folders(index, tmp_path):
    export = tmp_path / "trakt"
    for name, item in {
        "user.json": {},
        "ratings/ratings-movies.json": {"rating": 8, "movie": {"title": "Ran", "year": 1985}},
        "lists/watchlist.json": {"listed_at": "2024-01-31", "movie": {"title": "Jaws", "year": 1975}},
    }.items():
        (export / name).parent.mkdir(exist_ok=True)
        (export / name).write_text(json.dumps([item]))
    for source in (export, shutil.make_archive(export, "zip", export)):
        assert [(entry.title, entry.rating) for entry in read_export(source).entries] == [("Ran", 4)]
        assert read_watchlist(source, index, []).tolist() == [3]


FORMS = [
    "%Y-%m-%d",
    "%d/%m/%Y",
    "%m/%d/%y",
    "%d.%m.%Y",
    "%d %b %Y",
    "%B %d, %Y",
    "%Y%m%d",
    "%m/%d/%Y 12:00 AM",
]


@seed(1)
@settings(max_examples=40, deadline=None, database=None)
@given(st.lists(st.dates(date(1975, 1, 1), date(2024, 1, 1)), min_size=1, max_size=4), st.sampled_from(FORMS))
def test_a_date_is_right_or_counted_as_left_out(days, form):
    result = imported("Title;Date\n" + "".join(f"Film {at};{day:{form}}\n" for at, day in enumerate(days)))
    for entry, day in zip(result.entries, days, strict=True):
        if entry.timestamp is None:
            assert day.day <= 12 and "left out" in result.notes[1]
        else:
            assert datetime.fromtimestamp(entry.timestamp, UTC).date() == day


@seed(1)
@settings(max_examples=40, deadline=None, database=None)
@given(
    st.lists(st.tuples(st.sampled_from([None, 2, 4.5]), st.booleans(), st.booleans()), min_size=1),
    st.sampled_from(",;\t|"),
)
def test_short_and_empty_rows_move_no_other_row(rows, separator):
    lines = ["title,rating,notes"]
    for at, (rating, short, gap) in enumerate(rows):
        line = f"Film {at},{rating or ''},"
        lines += [line.rstrip(",") if short else line, *[" "] * gap]
    content = "\n".join([*lines, ""]).replace(",", separator)
    assert list(stars(content).items()) == [(f"Film {at}", row[0]) for at, row in enumerate(rows)]
    with pytest.raises(DataError, match=f"line {len(lines) + 1}: the rating 'x1'"):
        imported(f"{content}Ran{separator}x1\n")
