"""`--with`: what one source may add to another."""

import pandas as pd

from loader.core.schema import ACTOR, DIRECTOR, GENRE
from tests.fixtures import assert_same_films


def by_movie(links, column="name"):
    return links.groupby("movie_id")[column].agg(list).to_dict()


def test_credits_go_to_the_film_that_they_describe(read, folder):
    alone, joined = read(folder("ml-1m")), read(folder("ml-1m"), folder("hetrec"))
    assert joined.name == "ml-1m + hetrec"
    assert by_movie(joined.links[DIRECTOR]) == {"1": ["John Lasseter"], "2019": ["Akira Kurosawa"]}
    assert by_movie(joined.links[ACTOR]) == {"1": ["Tom Hanks"], "2019": ["Toshiro Mifune"]}
    assert joined.movies.iloc[2, :6].tolist() == ["47", "Seven", 1995, pd.NA, pd.NA, ["Se7en"]]
    assert joined.movies["title"].equals(alone.movies["title"])
    assert joined.links[GENRE].equals(alone.links[GENRE])
    assert joined.ratings.equals(alone.ratings)


def test_a_catalogue_mends_hetrec(read, folder):
    dataset = read(folder("hetrec"), folder("catalogue"))
    assert dataset.movies["title"].tolist() == ["Toy Story", "Seven Samurai", "Seven", "Alien"]
    assert dataset.movies.iloc[2, :6].tolist() == ["47", "Seven", 1995, "0114369", "807", ["Se7en"]]
    assert by_movie(dataset.links[DIRECTOR]) == {
        "1": ["John Lasseter"],
        "2019": ["Akira Kurosawa"],
        "7777": ["Ridley Scott"],
    }
    assert by_movie(dataset.links[GENRE], "genre")["47"] == ["Crime"]
    assert "Movies mended, as HetRec describes another film: 2." in dataset.notes
    assert "Movies in no catalogue, left as HetRec describes them: 1." in dataset.notes


def test_a_source_with_its_own_ids_joins_on_title_and_year(read, folder):
    dataset = read(folder("ml-100k"), folder("hetrec"), folder("catalogue"))
    assert by_movie(dataset.links[DIRECTOR]) == {"1": ["John Lasseter"], "2": ["Akira Kurosawa"]}
    assert dataset.movies["imdb_id"].tolist() == ["0114709", "0047478", pd.NA]


def test_the_order_of_extras_does_not_matter(read, folder):
    main, extras = folder("ml-1m"), [folder("hetrec"), folder("catalogue")]
    one, other = read(main, *extras), read(main, *reversed(extras))
    assert_same_films(one, other)


def test_genres_fill_gaps_in_the_main_vocabulary(read, folder):
    dataset = read(folder("ml-1m"), folder("catalogue"))
    genres = by_movie(dataset.links[GENRE], "genre")
    assert (genres["1"], genres["73"]) == (["Animation", "Children's"], ["Children's"])
    assert "Genre labels left out, as the main source has no such genre: 1." in dataset.notes


def test_bare_ids_take_a_catalogues_titles(read, folder, saved):
    dataset = read(saved("user,movie,rating\na,47,5\na,1,4\n"), folder("hetrec"), folder("catalogue"))
    assert dataset.movies["title"].tolist() == ["Toy Story", "Seven"]
    assert by_movie(dataset.links[DIRECTOR]) == {"1": ["John Lasseter"]}


def test_two_sources_of_credits_keep_one_id_for_each_person(read, folder):
    own = pd.DataFrame(
        {"movie_id": [47, 73], "person_id": ["lasseter", "k"], "director": ["D. Fincher", "Akira Kurosawa"]}
    )
    directors = read(folder("ml-1m"), folder("hetrec"), own).links[DIRECTOR]
    assert len(directors) == 4
    assert len(directors.drop_duplicates(["person_id", "name"])) == directors["person_id"].nunique() == 3


def test_credits_keyed_on_imdb_id(read, folder):
    own = pd.DataFrame({"tconst": ["tt0114369"], "director": ["David Fincher"]})
    assert by_movie(read(folder("ml-1m"), own, folder("catalogue")).links[DIRECTOR]) == {
        "47": ["David Fincher"]
    }


def test_real_ml_1m_gains_the_right_credits(read, data_dir):
    dataset = read(data_dir / "ml-1m", data_dir / "hetrec")
    directors = by_movie(dataset.links[DIRECTOR])
    assert len(directors) > 2900
    assert "47" not in directors
    assert directors["2019"] == ["Akira Kurosawa"]

    linked = read(data_dir / "ml-1m", data_dir / "ml-25m-catalog")
    assert (dataset.movies["imdb_id"] != linked.movies["imdb_id"]).sum() < 15


def test_real_hetrec_is_mended(read, data_dir):
    dataset = read(data_dir / "hetrec", data_dir / "ml-25m-catalog")
    titles = dataset.movies.set_index("movie_id")["title"]
    assert titles[["47", "1240", "3114"]].tolist() == ["Seven", "The Terminator", "Toy Story 2"]
    assert len(titles) == 10_197
    assert not {"47", "1240"} & set(dataset.links[DIRECTOR]["movie_id"])
