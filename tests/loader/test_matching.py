import csv
import dataclasses
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from loader.core.dataset import Dataset
from loader.core.errors import NotFoundError
from loader.titles.matching import Match, TitleIndex
from loader.titles.parsing import parse

FILMS = {  # id: (title, number of ratings)
    "heat": ("Heat (1995)", 90),
    "the-heat": ("Heat, The (2013)", 20),
    "seven": ("Seven (a.k.a. Se7en) (1995)", 80),
    "matrix": ("Matrix, The (1999)", 99),
    "reloaded": ("Matrix Reloaded, The (2003)", 40),
    "monkeys": ("Twelve Monkeys (1995)", 50),
    "amelie": ("Amelie (Fabuleux destin d'Amélie Poulain, Le) (2001)", 60),
    "hope": ("Star Wars: Episode IV - A New Hope (1977)", 95),
    "empire": ("Star Wars: Episode V - The Empire Strikes Back (1980)", 85),
    "dracula": ("Bram Stoker's Dracula (1992)", 30),
    "red": ("Three Colors: Red (1994)", 10),
    "vita": ("Dolce Vita, La (1960)", 10),
    "meltdown": ("Ice Age 2: The Meltdown (2006)", 10),
    "dune": ("Dune (1984)", 15),
    "solaris-72": ("Solaris (Солярис) (1972)", 10),
    "solaris-02": ("Solaris (2002)", 12),
    "bill-1": ("Kill Bill: Vol. 1 (2003)", 45),
    "bill-2": ("Kill Bill: Vol. 2 (2004)", 44),
    "rocky-2": ("Rocky II (1979)", 9),
    "alien": ("Alien (1979)", 70),
    "alien-3": ("Alien Contamination (a.k.a. Alien) (1980)", 1),
    "resurrection": ("Alien: Resurrection (1997)", 8),
    "godfather": ("Godfather, The (1972)", 88),
    "godfather-91": ("Godfather (1991)", 1),
    "amy-1": ("Chasing Amy (1997)", 5),
    "amy-2": ("Chasing Amy (1997)", 25),
    "noise-1": ("Noise (2007)", 1),
    "noise-2": ("Noise (2007)", 2),
    "300": ("300 (2007)", 30),
    "runner": ("Blade Runner (1982)", 60),
    "2049": ("Blade Runner 2049 (2017)", 20),
    "9": ("9 (2009)", 9),
    "rings": ("Lord of the Rings, The (1978)", 5),
    "fellowship": ("Lord of the Rings: The Fellowship of the Ring, The (2001)", 80),
    "parasite": ("Parasite (1982)", 1),
    "paterson": ("Paterson", 3),
}
IMDB_IDS = {"seven": "0114369", "heat": "0113277", "noise-1": "0809931", "noise-2": "0425308"}


def index_of(raw_titles, imdb_ids, counts=None):
    movies = pd.DataFrame(map(parse, raw_titles.values()), columns=["title", "year", "aliases"])
    movies["movie_id"] = list(raw_titles)
    movies["imdb_id"] = [imdb_ids.get(movie_id) for movie_id in raw_titles]
    movies["tmdb_id"] = [{"seven": "807"}.get(movie_id) for movie_id in raw_titles]
    movies = Dataset.of("test", movies).movies
    return TitleIndex.build(movies, counts and movies["movie_id"].map(counts).to_numpy())


def mapped(value, path):
    """The value after saving each array and mapping it back, read-only."""
    if value is None:
        return None
    if isinstance(value, np.ndarray):
        np.save(f"{path}.npy", value, allow_pickle=False)
        return np.load(f"{path}.npy", mmap_mode="r")
    fields = [field.name for field in dataclasses.fields(value)]
    return type(value)(*(mapped(getattr(value, name), f"{path}.{name}") for name in fields))


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    titles, counts = ({movie_id: film[at] for movie_id, film in FILMS.items()} for at in (0, 1))
    return mapped(index_of(titles, IMDB_IDS, counts), tmp_path_factory.mktemp("titles") / "index")


def outcome(index, *row, **ids):
    movie, likely, doubt = index.match(*row, **ids)
    return *(None if at is None else index.ids[at] for at in (movie, likely)), doubt


@pytest.mark.parametrize(
    ("title", "year", "movie_id", "doubt"),
    [
        ("Se7en", 1995, "seven", ""),
        ("Matrix, The (1999)", None, "matrix", ""),
        ("12 Monkeys", 1995, "monkeys", ""),
        ("Amélie", None, "amelie", ""),
        ("Солярис", 1972, "solaris-72", ""),
        ("Rocky 2", 1979, "rocky-2", ""),
        ("Chasing Amy", 1997, "amy-2", ""),
        ("Heat", 1996, "heat", "year differs by one"),
        ("Star Wars", 1977, "hope", "subtitle differs"),
        ("The Empire Strikes Back", 1980, "empire", "prefix differs"),
        ("Dracula", 1992, "dracula", "prefix differs"),
        ("Dolce Vita", 1960, "vita", "small words differ"),
        ("Three Colours: Red", 1994, "red", "spelling differs"),
        ("Ice Age: The Meltdown", 2006, "meltdown", "wording differs"),
        ("Lord of the Rings", 1978, "rings", ""),
        ("Parasite", None, "parasite", "no year, and the film is little known"),
        ("Paterson", 2016, "paterson", "the catalogue has no year"),
    ],
)
def test_trusted_matches_say_what_was_loose(index, title, year, movie_id, doubt):
    assert outcome(index, title, year) == (movie_id, None, doubt)


@pytest.mark.parametrize(
    ("title", "year", "likely"),
    [
        ("Dune", 2021, None),
        ("Rocky III", 1979, None),
        ("Aliens", 1979, None),
        ("Three Colors: Blue", 1993, None),
        ("Resurrection", 1997, None),
        ("", 1995, None),
        ("Dune", 1986, "dune"),
        ("Dune: Part Two", 1984, "dune"),
        ("Dune: Prophecy", 1985, "dune"),
        ("The Making of Blade Runner", 1982, "runner"),
        ("Solaris", None, "solaris-02"),
        ("Kill Bill", None, "bill-1"),
        ("Noise", 2007, "noise-2"),
        ("Nine", 2009, "9"),
        ("Lord of the Rings", None, "fellowship"),
    ],
)
def test_remakes_sequels_and_namesakes_are_never_guessed(index, title, year, likely):
    assert outcome(index, title, year)[:2] == (None, likely)


@pytest.mark.parametrize("ids", [{"imdb_id": "tt0114369"}, {"imdb_id": "114369"}, {"tmdb_id": "807"}])
def test_an_id_beats_the_title(index, ids):
    assert outcome(index, "Heat", 1995, **ids) == ("seven", None, "")


def test_a_film_with_another_id_is_at_most_likely(index):
    assert outcome(index, "Heat", 1995, imdb_id="tt9999999") == (None, "heat", "IMDb id differs")
    assert outcome(index, "", imdb_id="tt9999999", tmdb_id="807") == (None, "seven", "IMDb id differs")
    assert outcome(index, "Seven", 1995, tmdb_id="1") == (None, "seven", "TMDB id differs")
    assert outcome(index, "Heat", 1996, imdb_id="tt9999999") == (None, "heat", "IMDb id differs")
    assert outcome(index, "Dune", 1984, imdb_id="tt9999999") == ("dune", None, "")


def test_a_row_may_bring_its_original_title(index):
    assert outcome(index, "The Sweet Life", 1960, aliases=["La dolce vita"]) == ("vita", None, "")


@pytest.mark.parametrize(
    ("text", "movie_id"),
    [
        ("Heat", "heat"),
        ("the heat", "the-heat"),
        ("Solaris (1972)", "solaris-72"),
        ("Solaris 2002", "solaris-02"),
        ("Alien", "alien"),
        ("empire strikes back", "empire"),
        ("300", "300"),
        ("Blade Runner 2049", "2049"),
        ("Blade Runner 1982", "runner"),
        ("id:dune", "dune"),
        ("tt0114369", "seven"),
    ],
)
def test_resolve(index, text, movie_id):
    assert index.ids[index.resolve(text)] == movie_id


@pytest.mark.parametrize(
    ("text", "listed"),
    [
        ("Solaris", ["solaris-02", "solaris-72"]),
        ("star wars", ["hope", "empire"]),
        ("kill bill", ["bill-1", "bill-2"]),
        ("Godfather", ["godfather", "godfather-91"]),
        ("Lord of the Rings", ["fellowship", "rings"]),
        ("The Matirx", ["matrix", "reloaded"]),
        ("Three Colours Red 1994", ["red"]),
        ("Dune (2021)", ["dune"]),
        ("Rocky 9", ["rocky-2"]),
        ("id:nothing", []),
        ("tt9999999", []),
        ("", []),
    ],
)
def test_an_unclear_argument_lists_the_candidates_most_rated_first(index, text, listed):
    with pytest.raises(NotFoundError) as error:
        index.resolve(text)
    assert [line.split("id:")[1] for line in str(error.value).splitlines()[1:]] == listed


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("mat", ["matrix", "reloaded"]),
        ("wars star", ["hope", "empire"]),
        ("12 monk", ["monkeys"]),
        ("twel", ["monkeys"]),
        ("bladerunner", ["runner", "2049"]),
        ("godfahter", ["godfather", "godfather-91"]),
        ("solaris 1972", ["solaris-72", "solaris-02"]),
        ("соляр", ["solaris-72"]),
        ("alien", ["alien", "resurrection"]),
        ("chasing amy", ["amy-2"]),
        ("zzzz", []),
        (" ", []),
    ],
)
def test_search(index, text, found):
    assert [index.ids[movie] for movie in index.search(text, 2)] == found


def test_an_absent_title_says_where_the_catalogue_ends(index):
    for text in ("Oppenheimer", "tt15398776"):
        with pytest.raises(NotFoundError, match="The catalogue ends in 2017"):
            index.resolve(text)


def test_only_a_film_that_is_listed_twice_has_another_original(index):
    originals = index.originals()
    assert [(index.ids[at], index.ids[to]) for at, to in enumerate(originals) if at != to] == [
        ("amy-1", "amy-2")
    ]


def test_labels(index):
    assert [index.label(index.ids.find(name)) for name in ("heat", "paterson")] == ["Heat (1995)", "Paterson"]


def test_an_empty_catalogue_has_nothing():
    empty = index_of({}, {})
    assert (empty.match("Heat", 1995, "tt0113277"), empty.search("heat", 5)) == (Match(None), [])


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.text(max_size=30) | st.text("the alin:()'s 129-", max_size=20), st.none() | st.integers(0, 10**6))
def test_any_text_is_answered(index, text, year):
    movie, likely, doubt = index.match(text, year)
    assert likely is None or (movie is None and doubt)
    found = index.search(text, 5)
    assert len(set(found)) == len(found) <= 5


def test_answering_imports_nothing_heavy():
    check = (
        "import sys, loader.titles.matching; assert not {'pandas', 'scipy', 'rapidfuzz'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", check], check=True)


def rows_of(path):
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_accuracy_on_titles_as_imdb_spells_them(data_dir):
    catalogue = data_dir / "ml-25m-catalog"
    titles = {row["movieId"]: row["title"] for row in rows_of(catalogue / "movies.csv")}
    index = index_of(titles, {row["movieId"]: row["imdbId"] for row in rows_of(catalogue / "links.csv")})
    rows = rows_of(data_dir / "title-matches.csv")
    pairs = [(outcome(index, row["title"], int(row["year"] or 0))[0], row["movieId"]) for row in rows]
    right = sum(found == truth for found, truth in pairs)
    wrong = sum(found not in (None, truth) for found, truth in pairs)
    present = sum(bool(truth) for _, truth in pairs)
    print(f"{right} right of {present} present; {wrong} wrong of {len(rows)} rows")
    assert right >= 0.97 * present
    assert wrong <= 0.005 * len(rows)
