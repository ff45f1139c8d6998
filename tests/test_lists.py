"""Recommendations as a film lover would read them."""

import csv
import io

import numpy as np
import pandas as pd
import pytest

from recommender import NotFoundError, UsageError
from tests.fixtures import query, run, run_json

GHIBLI = ["Spirited Away", "My Neighbor Totoro", "Princess Mononoke"]


def titles(rows):
    return [row.title for row in rows]


def people_of(sample, row):
    catalogue = sample._home.trained().catalogue
    return {
        catalogue.graph.names[entity]
        for entity in catalogue.graph.links[catalogue.index.ids.find(row.movie_id)]
    }


@pytest.mark.parametrize(
    ("liked", "genres"),
    [
        (GHIBLI, {"Animation"}),
        (["Double Indemnity", "The Maltese Falcon (1941)", "The Big Sleep (1946)"], {"Film-Noir"}),
        (["Halloween (1978)", "Friday the 13th (1980)", "A Nightmare on Elm Street (1984)"], {"Horror"}),
        (["Notting Hill", "Sleepless in Seattle", "When Harry Met Sally"], {"Comedy", "Romance"}),
    ],
)
def test_three_films_of_a_taste_bring_that_taste(latest, liked, genres):
    assert sum(genres <= set(row.genres) for row in latest.recommend(like=liked)) >= 6


def test_three_tarkovsky_films_bring_another(latest):
    rows = latest.recommend(like=["Stalker", "Solaris (1972)", "Andrei Rublev"])
    assert any("Tarkovsky directed 3 films you liked" in reason for row in rows for reason in row.reasons)


def test_discover_moves_away_from_the_canon(latest):
    counts = [
        np.median([latest.search(row.title)[0].ratings for row in latest.recommend("18", discover=discover)])
        for discover in (0, 1)
    ]
    assert counts[1] < 0.6 * counts[0]


def test_variety_thins_out_a_franchise(latest):
    liked = ["Harry Potter and the Sorcerer's Stone", "Harry Potter and the Chamber of Secrets"]
    plain, varied = (titles(latest.recommend(like=liked, variety=variety)) for variety in (0, 1))
    assert sum("Harry Potter" in title for title in plain) >= 3
    assert sum("Harry Potter" in title for title in varied) == 1
    assert (varied[0], len(varied)) == (plain[0], 10)


def test_a_group_list_is_fair_to_the_shorter_history(latest):
    def own_rank(user, rows):
        ranks = {
            row.movie_id: row.rank for row in latest.recommend(user, among=unseen, n=10_000, reasons=False)
        }
        return np.mean([ranks[row.movie_id] for row in rows])

    lengths = {user: len(latest.store.history(user)) for user in map(str, range(1, 60))}
    ordered, ratios = sorted(lengths, key=lengths.get), []
    for short, long in zip(ordered[:6], ordered[-6:], strict=True):
        unseen = [f"id:{row.movie_id}" for row in latest.recommend(short, long, n=10_000, reasons=False)]
        rows = latest.recommend(short, long)
        ratios.append(own_rank(short, rows) / own_rank(long, rows))
    assert 0.7 < np.median(ratios) < 1.4


def test_a_group_gets_each_ones_stars_and_nothing_that_one_would_dislike(sample):
    for row in sample.recommend("1", "2", "3", n=200):
        assert row.stars == min(row.stars_by_user.values()) >= 2.5
    row = run_json("recommend", "1", "2", "--home", sample.home)[0]
    assert row["stars_by_user"]["2"] == pytest.approx(
        sample.predict("2", f"id:{row['movie_id']}")[0].stars, rel=1e-4
    )
    assert [reason[:14] for reason in row["reasons"]] == ["because user 1", "because user 2"]


def test_filters_come_before_the_cut(sample):
    rows = sample.recommend(like=GHIBLI, genre=["crime", "DRAMA"], not_genre="scifi", years="1970-2010")
    assert len(rows) == 10
    assert all({"Crime", "Drama"} <= set(row.genres) and "Sci-Fi" not in row.genres for row in rows)
    assert all(1970 <= row.year <= 2010 for row in rows)
    rows = sample.recommend(like=GHIBLI, person="ridley scott", skip="Alien")
    assert "Blade Runner" in titles(rows) and "Alien" not in titles(rows)
    assert all("Ridley Scott" in people_of(sample, row) for row in rows)
    assert rows.notes[-1] == f"Only {len(rows)} of the unseen films qualify."


@pytest.mark.parametrize(
    ("option", "error", "message"),
    [
        ({"genre": "Horor"}, NotFoundError, "nearest are:\n  Horror"),
        ({"person": "Ridly Scot"}, NotFoundError, "nearest are:\n  Ridley Scott"),
        ({"years": "1999-1990"}, UsageError, "`years`"),
        ({"variety": 2}, UsageError, "`variety`"),
        ({"like": "Heat", "dislike": "Heat"}, UsageError, "both"),
    ],
)
def test_a_mistaken_option(sample, option, error, message):
    with pytest.raises(error, match=message):
        sample.recommend("1", **option)


@pytest.mark.parametrize(
    "text",
    [
        "Date,Name,Year,Letterboxd URI\n2024-07-01,Heat,1995,x\n,Alien,1979,x\n,Scary Movie,2000,x",
        "Heat (1995)\n\nalien\nScary Movie\n",
        "Const;Title\ntt0113277;\ntt0078748;Alien\ntt0175142;Scary Movie\n",
    ],
)
def test_a_watchlist(sample, tmp_path, text):
    (tmp_path / "list.csv").write_text(text)
    rows = sample.recommend(like=GHIBLI, among=tmp_path / "list.csv")
    assert sorted(titles(rows)) == ["Alien", "Heat"]
    assert "Scary Movie" in rows.notes[0]


def test_a_dislike_pushes_its_neighbours_down(sample):
    def rank(**opinion):
        return titles(sample.recommend(like="Heat", n=200, **opinion)).index("Aliens")

    assert rank(dislike="Alien") > rank()


def test_a_mood_leans_a_users_own_taste(sample):
    first, second = (sample.recommend(user, like="Spirited Away") for user in ("1", "2"))
    animated = [sum("Animation" in row.genres for row in rows) for rows in (sample.recommend("1"), first)]
    assert animated[1] > animated[0]
    assert titles(first) != titles(second)


def test_all_streams_as_csv(sample):
    result = run("recommend", "--all", "-n", 2, "--format", "csv", "--home", sample.home)
    rows = list(csv.DictReader(io.StringIO(result.stdout)))
    assert len(rows) == 1200
    assert run("recommend", "1", "--all", "--home", sample.home).exit_code == 2


def test_similar_and_its_edges(on_neo4j, neo4j_server):
    on_neo4j.load("sample")
    on_neo4j.train()
    rows = on_neo4j.similar("Spirited Away", n=20)
    assert "Hayao Miyazaki" in rows[0].shared
    edges = query(
        neo4j_server,
        "MATCH ({title: 'Spirited Away'})-[s:SIMILAR]->(m) RETURN m.title AS t, s.weight AS w ORDER BY -w",
    )
    assert [edge["t"] for edge in edges] == titles(rows)
    assert [edge["w"] for edge in edges] == pytest.approx([row.score for row in rows], rel=1e-4)
    assert len(on_neo4j.recommend("1", "2", model="rule", like="Alien")) == 10


def test_similar_edges_hold_a_film_once(on_neo4j, neo4j_server):
    movies = pd.DataFrame(
        {"movie_id": list("abcd"), "title": ["Alien", "ALIEN", "Heat", "Fargo"], "year": 1990}
    )
    rows = [(user, movie, 5) for user in "uvwxy" for movie in "abcd" if (user, movie) != ("u", "b")]
    on_neo4j.load(pd.DataFrame(rows, columns=["user", "movie_id", "rating"]), movies)
    on_neo4j.train()
    for movie in "abcd":
        edges = query(neo4j_server, "MATCH ({movieId: $id})-[:SIMILAR]->(m) RETURN m.movieId AS id", id=movie)
        listed = {row.movie_id for row in on_neo4j.similar(f"id:{movie}")}
        assert {edge["id"] for edge in edges} == listed == set("acd") - {movie.replace("b", "a")}


def test_an_answer_shows_the_films_that_it_took(latest):
    notes = latest.recommend(like=["Parasite", "fargo"], dislike="id:1").notes
    assert notes == [
        "Liked: Parasite (1982); Fargo (1996).",
        "Parasite (1982) is little known. Did you mean a later film? The catalogue ends in 2018.",
        "Disliked: Toy Story (1995).",
    ]
    assert latest.similar("Alien").notes == ["Similar to: Alien (1979)."]
    assert "ends in 2018" in latest.search("zzzz").notes[0]


def test_taste_counts_among_the_films_whose_credits_are_known(latest, request):
    request.addfinalizer(lambda: latest.forget("fan"))
    for film in ("Fight Club", "Zodiac", "Gone Girl", "The Social Network", "Seven"):
        latest.rate("fan", film, 5)
    rows = latest.taste("fan")
    assert (rows[0].name, rows[0].liked, rows[0].out_of) == ("David Fincher", 2, 2)
    assert "Directors are known for 2 of the 5 liked films." in rows.notes
    assert "2 of 2" in run("taste", "fan", "--home", latest.home).stdout


@pytest.mark.parametrize("name", ["Wong Kar-wai", "kar wai wong", "Wong Karwai"])
def test_a_person_in_either_word_order(latest, name):
    assert "Chungking Express" in titles(latest.recommend(person=name))


def test_a_person_by_surname_and_the_films_without_credits(latest):
    assert "Zemeckis was taken as Robert Zemeckis." in latest.recommend(person="Zemeckis").notes
    with pytest.raises(NotFoundError, match=r"(?s)fits \d+ people.*Ridley Scott"):
        latest.recommend(person="Scott")
    assert "Gladiator" in titles(latest.recommend(person="Ridley Scott"))
    assert "cannot be found by a person" in latest.recommend(person="Christopher Nolan").notes[0]


def test_variety_fills_a_long_list(latest):
    rows = latest.recommend("1", n=250, variety=1, reasons=False)
    assert len({row.movie_id for row in rows}) == 250


def test_python_takes_numbers_lists_and_series(sample):
    assert sample.recommend([1, 2], like=None) == sample.recommend("1", "2")
    rows = sample.recommend(among=pd.Series(["Alien", "Heat"]), years=[1990, 1999], n=10**30)
    assert titles(rows) == ["Heat"]
    with pytest.raises(NotFoundError):
        sample.recommend("\udce9")


def test_tonights_mood_is_no_one_members_like(sample):
    histories = {user: sample.store.history(user) for user in ("1", "2")}
    paths = [path for row in sample.recommend("1", "2", like="Heat") for path in row.paths if path.films]
    assert {path.who for path in paths} > {"you"}
    for path in paths:
        assert (
            path.titles == ("Heat",)
            if path.who == "you"
            else all(histories[path.who][film] >= 4 for film in path.films)
        )


def test_reasons_call_one_member_you(on_tiny):
    on_tiny.rate("me", "Alien", 5)

    def said(*users, **options):
        return " ".join(" ".join(row.reasons) for row in on_tiny.recommend(*users, model="rule", **options))

    on_tiny.rate("Ana", "Alien", 5)
    assert "you liked" in said("me", "Ana") and "me liked" not in said("me", "Ana")
    assert "“me” liked" in said("me", "Ana", you="ana") and "Ana" not in said("me", "Ana", you="ana")
    assert "Ana liked" in said("Ana", you="me")


@pytest.mark.parametrize("genre", ["Horror", "Western", "Musical", "Animation", "Documentary"])
def test_the_starters_find_a_fan_of_one_genre(latest, genre):
    """They pass over the first film of the strip until one of four is of their genre."""
    passed, strip = [], latest.starters(n=4)
    while not any(genre in film.genres for film in strip):
        passed.append(f"id:{strip[0].movie_id}")
        strip = latest.starters(skip=passed, n=4)
        assert len(passed) <= 12
