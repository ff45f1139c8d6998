"""A user's own tables, however they were saved."""

import io
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from loader import sources
from loader.core.errors import DataError, UsageError
from loader.core.schema import ACTOR, DIRECTOR, GENRE
from loader.tables import reader
from loader.tables.files import File

CLEAN = "user,movie,rating,date\n007,1917,4.5,2024-01-31\nZoë,NA,3,2024-02-01\n"
ROWS = [["007", "1917", 4.5, 1706659200], ["Zoë", "NA", 3, 1706745600]]


def rows(dataset):
    return dataset.ratings.drop(columns="sequence").to_numpy().tolist()


def dated(first, second):
    return CLEAN.replace("2024-01-31", first).replace("2024-02-01", second)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.rstrip(),
        f"```csv\n{CLEAN}```\n",
        CLEAN.replace("ë", "e\u0308"),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("cp1252"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", ";").replace("4.5", "4,5"),
        CLEAN.replace(",", " , "),
        CLEAN.replace(",1917", ', "1917"'),
        CLEAN.replace("\n", "\n\n,,,\n  \n"),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace("date\n", "date,\n"),
        "Ratings\nof the film club, 2024\n\n" + CLEAN,
        CLEAN.replace("user,movie,rating,date", "User ID,FILM,Stars (1-5),rated_at"),
        CLEAN.replace("4.5", "★★★★½"),
        dated("31/01/2024", "01/02/2024"),
        dated("1/31/24", "2/1/24"),
        dated("31.1.2024", "1.2.2024"),
        dated("31 Jan 2024", '"February 1, 2024"'),
        dated("2024-01-31T01:00:00+01:00", "2024-02-01T00:00:00Z"),
        dated("1706659200000", "1706745600000"),
        dated("20240131", "20240201"),
        dated("45322", "45323"),
    ],
)
def test_every_spelling_reads_the_same(read, saved, content):
    dataset = read(saved(content))
    assert rows(dataset) == ROWS
    assert dataset.movies["title"].tolist() == ["1917", "NA"]


def test_frames_workbooks_and_parquet(read, tmp_path):
    frame = pd.read_csv(io.StringIO(CLEAN), dtype={"user": str}, keep_default_na=False, parse_dates=["date"])
    frame.to_excel(tmp_path / "r.xlsx", startrow=2, startcol=1, index=False)
    frame.to_parquet(tmp_path / "r.parquet")
    mixed = frame.assign(movie=[1917, "NA"], user=frame["user"].astype("category"))
    for source in (frame, frame.set_index("user"), mixed, tmp_path / "r.xlsx", tmp_path / "r.parquet"):
        assert rows(read(source)) == ROWS


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("user,movie,Note\na,b,4\n", "ratings.csv, line 1: 'Note' could be your ratings"),
        ("Mine\nmovie,rating\nb,4\n", "line 2: there is no user column"),
        ("user,rating\na,4\n", "line 1: there is no movie column"),
        ("1,2,5\n", "line 1: there is no header.*columns='user,movie,rating'"),
        ("user,movie,rating\n", "has no rows"),
        ("user,movie,rating,Rating\na,b,1,2\n", "could be 'rating' .column 3. or 'Rating' .column 4."),
        ("user,movie,rating\na,b,4\na,c,8\n", "line 3: the rating '8' is off the scale.*scale=10"),
        ("user,movie,rating\na,Matrix, The,4\n", "line 2: a cell that holds the separator needs quotes"),
        ('user,movie,rating,review\na,b,4,"so\ngood"\n\na,c,x\n', "line 5: the rating 'x' is not a number"),
        ('user,movie,rating,review\na,b,4,"so\ngood"\na,c,9,\n', "line 4: the rating '9'"),
        ('user,movie,rating,review\na,b,4,"so\na,c,5,\n', "line 2: a quote is never closed"),
        ("user,movie,rating\na,b,like\na,c,meh\n", "line 3: the rating 'meh' is neither"),
        ("user,movie,rating\na,b,4\na,c,0\n", "line 3: '0' could be the lowest rating or none"),
        ("user,movie,rating\n1.23457E+11,b,4\n", "line 2: the user .* was rounded by a spreadsheet"),
        ("user,movie,rating,date\n" + "a,b,4.5,2024-01-31\n" * 20 + "a,c,4", "line 22: the line is cut off"),
    ],
)
def test_bad_tables_name_the_line_and_cause(read, saved, content, message):
    with pytest.raises(DataError, match=message):
        read(saved(content))


def test_a_frame_names_the_row(read):
    with pytest.raises(DataError, match="row 2: the rating 'x' is not a number"):
        read(pd.DataFrame({"user": [1, 2], "movie": [1, 1], "rating": [4, "x"]}))


@pytest.mark.parametrize("pair", ["like/Dislike", "Yes/no", "TRUE/FALSE", "1/0", "1/-1"])
def test_likes_and_dislikes(read, saved, pair):
    dataset = read(saved("user,movie,liked\na,b,{}\na,c,{}\n".format(*pair.split("/"))))
    assert dataset.ratings["rating"].tolist() == [5, 1]
    assert "likes and dislikes" in dataset.notes[0]


def test_scale(read, saved):
    path = saved("user,movie,rating\na,b,100\na,c,70\na,d,0\n")
    dataset = read(path, scale=100)
    assert dataset.ratings["rating"].tolist() == [5, 3.5, 0.5]
    assert dataset.notes[1:] == ("Ratings raised to the lowest there is, half a star: 1.",)
    with pytest.raises(DataError, match=r"line 2: .*0 to 10. Check `scale`"):
        read(path, scale=10)
    with pytest.raises(UsageError, match="`scale`"):
        read(path, scale=0)


def test_a_year_tells_remakes_apart(read, saved):
    dataset = read(saved("name,title,year,score\na,Dune,1984,2\na,Dune,2021,5\nb,Heat,1995,4\n"))
    assert dataset.movies[["title", "year"]].to_numpy().tolist() == [
        ["Dune", 1984],
        ["Dune", 2021],
        ["Heat", 1995],
    ]


@pytest.mark.parametrize("together", [True, False])
@pytest.mark.parametrize("heat", ["1", "heat"])
def test_movies_and_credits_tables(read, folder, together, heat):
    path = folder(
        "club",
        {
            "a.csv": f"user,movie,rating\nann,{heat},5\n",
            "b.csv": 'id,title,year,genres,rating\n1,Heat,1995,"Crime, Drama",8.3\n',
            "c.tsv": "movie_id\tname\trole\n1\tAl Pacino\tActor\n1\tMichael Mann\tdirector\n1\tM\twriter\n",
        },
    )
    dataset = read(path) if together else read(path / "a.csv", path / "c.tsv", path / "b.csv")
    assert dataset.movies[["title", "year"]].to_numpy().tolist() == [["Heat", 1995]]
    assert dataset.links[GENRE]["genre"].tolist() == ["Crime", "Drama"]
    assert dataset.links[ACTOR][["name", "billing"]].to_numpy().tolist() == [["Al Pacino", 1]]
    assert dataset.links[DIRECTOR]["name"].tolist() == ["Michael Mann"]
    assert any("neither actor nor director: 1" in note for note in dataset.notes)


def test_credits_as_columns_in_a_workbook(read, tmp_path):
    movies = {"Title": ["Heat"], "Director": ["Michael Mann"], "Cast": ["Robert De Niro, Al Pacino"]}
    with pd.ExcelWriter(tmp_path / "club.xlsx") as book:
        pd.DataFrame(movies).to_excel(book, sheet_name="Films", index=False)
        pd.DataFrame({"User": ["a"], "Title": ["Heat"], "Rating": [4]}).to_excel(book, index=False)
    dataset = read(tmp_path / "club.xlsx")
    assert dataset.links[ACTOR]["name"].tolist() == ["Robert De Niro", "Al Pacino"]
    assert list(dataset.counts().values()) == [1, 1, 1, 2, 1, 0, 0]


def test_a_person_has_one_name(read, folder):
    cast = "movie,actor id,actor\n1,p,Al Pacino\n2,p,A. Pacino\n3,p,Al Pacino\n"
    dataset = read(folder("club", {"r.csv": "user,movie,rating\na,1,5\na,2,4\n", "cast.csv": cast}))
    assert dataset.links[ACTOR]["name"].tolist() == ["Al Pacino"] * 2
    assert "Credits given the first name that their actor's id has: 1." in dataset.notes


def test_two_tables_of_ratings_are_ambiguous(read, folder):
    with pytest.raises(DataError, match="several tables of ratings"):
        read(folder("split", {"train.csv": CLEAN, "test.csv": CLEAN}))


def test_one_column_is_a_table():
    table = reader.read_table(File("list.txt", lambda: b"Title\nHeat\n\n1917\n"))
    assert table.text("title").tolist() == ["Heat", "1917"]
    assert table.place(1) == "line 4"


IDS = st.sampled_from(["1", "01", "10", "2", "NA", "é"])


@given(st.lists(st.tuples(IDS, IDS, st.integers(2, 5), st.integers(0, 3)), min_size=1))
def test_the_latest_rating_of_each_pair_is_kept_in_order(given_rows):
    dataset = sources.read(
        pd.DataFrame(given_rows, columns=["user", "movie", "rating", "timestamp"]), cache=Path()
    )
    latest = {row[:2]: list(row) for row in sorted(given_rows, key=lambda row: row[3])}
    assert rows(dataset) == sorted(latest.values())
    assert bool(dataset.notes[1:]) == (len(latest) < len(given_rows))


@given(
    st.lists(st.text('ab,;"|é 0', min_size=1).map(str.strip).filter(bool), min_size=1),
    st.sampled_from(",;\t"),
)
def test_cells_stay_as_typed(titles, separator):
    content = pd.DataFrame({"user": "a", "movie": titles}).to_csv(sep=separator, index=False)
    table = reader.read_table(File("t.csv", content.encode))
    assert table.text("movie").tolist() == titles


def test_whole_numbers_saved_as_floats_are_ids(read, saved):
    assert rows(read(saved("userId,movieId,rating,timestamp\n1.0,10.0,4.0,5.0\n"))) == [["1", "10", 4, 5]]


def test_names_that_differ_only_in_case_are_pointed_out(read, saved):
    dataset = read(saved("user,movie,rating\nAnn,Heat,4\nann,Heat,2\n"))
    assert dataset.notes[1:] == ("Users kept apart by letter case alone: 1.",)
