"""Runtimes, languages, countries, keywords and users' tags, as sources spell them."""

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from loader.core.schema import COUNTRY, FACT_COLUMNS, GENRE, TAG
from loader.formats import facts, tags

RATINGS = "user,movie id,rating\na,1,4\n"


@pytest.fixture
def described(read, saved):
    return lambda table: read(saved(RATINGS), saved(table, "movies.csv"))


def links(dataset, kind):
    return dataset.links[kind].to_numpy().tolist()


@pytest.mark.parametrize(
    ("heading", "cell"),
    [
        ("runtime", "117"),
        ("Runtime (min)", "117.0"),
        ("RUNNING TIME", "117 mins"),
        ("Duration", "1h 57m"),
        ("length", "1:57"),
        ("duration", "PT1H57M"),
        ("Duration (hours)", '"1,95"'),
        ("duration_h", "1.95"),
        ("duration_seconds", "7020"),
        ("duration", "7020000"),
    ],
)
def test_a_runtime_is_read_in_any_spelling(described, heading, cell):
    dataset = described(f"movie id,title,{heading}\n1,Alien,{cell}\n")
    assert (dataset.movies["runtime"].tolist(), dataset.properties) == ([117], {})


@pytest.mark.parametrize(
    "table",
    [
        "movie id,language,country,keywords,votes,average\n1,fr,France|USA,Paris|first love,1200,7.5\n",
        "Movie ID;Original Language;Countries;Tags;IMDb Votes;IMDb Rating\n"
        "1;FRENCH;FR, United States of America;paris, First  Love;1.200;7,5\n",
        "movie id,lang,origin_country,themes,vote_count,vote_average\n"
        "1,fre,\"['FRA', 'US']\",\"['paris', 'first love']\",\"1,200\",7.5/10\n",
    ],
)
def test_spellings_of_the_same_facts_give_the_same_film(described, table):
    dataset = described(table)
    assert dataset.movies.loc[0, ["language", "votes", "average"]].tolist() == ["French", 1200, 7.5]
    assert links(dataset, COUNTRY) == [["1", "France"], ["1", "United States"]]
    assert links(dataset, TAG) == [["1", "first love", 1, 0], ["1", "paris", 1, 0]]


def test_tmdbs_lists_of_objects_and_isos_names_are_read(read):
    films = pd.DataFrame(
        {
            "movie id": [1, 2],
            "genres": ["[{'id': 16, 'name': 'Animation'}]", "[]"],
            "keywords": ["""[{'id': 1, 'name': "boy's toy"}, {'id': 2, 'name': 'paris, france'}]""", "[]"],
            "spoken_languages": ['[{"iso_639_1": "fr", "name": "Français"}]', "[]"],
            "production_countries": ["[{'iso_3166_1': 'FR', 'name': 'France'}]", "Korea, Republic of, USA"],
            "length_feet": 15_000,
        }
    )
    dataset = read(pd.DataFrame({"user": "a", "movie id": [1, 2], "rating": 4}), films)
    assert [row[1] for kind in (GENRE, TAG, COUNTRY) for row in links(dataset, kind)] == [
        *("Animation", "boy's toy", "paris, france", "France", "South Korea", "United States")
    ]
    assert dataset.movies["language"][0] == "French" and dataset.movies["runtime"].isna().all()


def test_what_is_no_fact_is_counted_or_stays_the_users_own(described):
    dataset = described("movie id,runtime,overview,plot\n1,long,Short.,In full.\n2,0,,\n3,N/A,,\n")
    assert "Cells of runtime left out, as they are no runtime: 1." in dataset.notes
    assert (dataset.movies["plot"][0], dataset.properties) == ("In full.", {"1": {"overview": "Short."}})


def test_a_logs_columns_are_no_facts_of_its_films(read, saved):
    dataset = read(saved("user,movie id,duration,country,tag\na,1,12,NO,promo\n", "views.csv"))
    assert len(dataset.ratings) == 1 and dataset.movies["runtime"].isna().all()
    assert not links(dataset, COUNTRY) + links(dataset, TAG)


@given(
    st.sampled_from(list(FACT_COLUMNS)), st.lists(st.text(max_size=12) | st.from_regex(r"[\d.,:hm ]{1,9}"))
)
def test_any_text_is_read_and_reading_it_again_changes_nothing(fact, cells):
    once = facts.parsed(fact, pd.Series(cells, dtype="string"))
    if fact != "runtime" or not once.dropna().gt(1000).any():  # so long a runtime is taken for seconds
        pd.testing.assert_series_equal(facts.parsed(fact, once.astype("string")), once)


USERS_TAGS = [
    ("1", "47", "Twist Ending"),
    ("2", "47", "twist ending"),
    ("2", "47", "seen 2008"),
    ("1", "1", "toys"),
]


@pytest.mark.parametrize("layout", ["csv", "::", ";", "hetrec"])
def test_users_tags_are_counted_without_their_private_notes(read, folder, layout):
    if layout == "hetrec":
        names = "id\tvalue\n7\ttwist ending\n8\tseen 2008\n9\ttoys\n"
        files = {
            "tags.dat": names,
            "movie_tags.dat": "movieID\ttagID\ttagWeight\n47\t7\t2\n47\t8\t1\n1\t9\t1\n",
        }
        dataset = read(folder("ml-1m"), folder("hetrec", files))
    elif layout == "csv":
        text = "userId,movieId,tag,timestamp\n" + "".join(f"{','.join(row)},1\n" for row in USERS_TAGS)
        dataset = read(folder("ml-1m"), folder("catalogue", {"tags.csv": text}))
    else:
        dataset = read(
            folder("ml-1m", {"tags.dat": "".join(f"{layout.join([*row, '1'])}\n" for row in USERS_TAGS)})
        )
    assert links(dataset, TAG) == [["1", "toys", 1, 1], ["47", "twist ending", 2, 2]]


def test_a_keyword_adds_to_users_tags_and_damaged_tags_stop_no_load(read, folder, saved):
    tagged = folder("ml-1m", {"tags.dat": "1::47::sins::1\n2::47::sins::1\n"})
    assert links(read(tagged, saved("title,keywords\nSeven (1995),sins\n", "facts.csv")), TAG) == [
        ["47", "sins", 3, 2]
    ]
    dataset = read(folder("catalogue", {"ratings.csv": RATINGS, "tags.csv": 'userId,movieId,tag\n1,1,"x\n'}))
    assert len(dataset.ratings) == 1 and any("Not used" in note for note in dataset.notes)


def test_a_film_keeps_its_most_used_tags():
    given = pd.DataFrame(
        {"movie_id": "1", "tag": [f"tag {n}" for n in range(80)], "weight": range(80), "users": 0}
    )
    assert tags.merged(given, [])["weight"].tolist() == list(range(79, 79 - tags.MOST, -1))


def test_hetrecs_country_goes_to_the_film_that_it_describes(read, folder):
    countries = {"movie_countries.dat": "movieID\tcountry\n1\tUSA\n47\tJapan\n2019\t\n"}
    assert links(read(folder("ml-1m"), folder("hetrec", countries)), COUNTRY) == [
        ["1", "United States"],
        ["2019", "Japan"],
    ]
