"""Films with few ratings or none, and clear tastes, on the real data."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from loader import sources
from recommender import Recommender
from recommender.evaluation import splits
from recommender.evaluation.metrics import hidden_stars, ndcg
from recommender.models.blend.model import Blend
from recommender.models.description import Description
from recommender.models.numerics.top import top
from recommender.models.protocol import Scope
from recommender.models.ratings import Ratings
from tests.fixtures import training_of


def lists(blend, histories, allowed=None):
    scores = blend.score(histories, Scope(allowed=allowed))
    best = top(scores.values, 10)
    return replace(best, values=scores.movies[best.values])


@pytest.fixture(scope="module")
def today(data_dir, tmp_path_factory):
    """Trained before IMDb's films came."""
    with Recommender(tmp_path_factory.mktemp("today"), server="embedded") as films:
        films.load(data_dir / "ml-latest-small")
        films.train(set={"next.edges": 0})
        films.alone = films._home.trained()
        films.add(data_dir / "imdb-layout")
        yield films


def test_three_of_a_genres_best_known_films_bring_six_in_ten(today):
    catalogue, blend = today.alone.catalogue, today.alone.blend
    for genre, name in catalogue.graph.genres.items():
        films = catalogue.graph.films[genre]
        ten = films[np.argsort(-catalogue.index.popularity[films], kind="stable")[:10]]
        triples = Ratings.of([dict.fromkeys(three, 5.0) for three in combinations(ten, 3)], len(catalogue))
        assert name == "IMAX" or np.isin(lists(blend, triples).values, films).mean() >= 0.6, name


def test_new_films_teach_and_are_listed_with_reasons_and_wider_ranges(today):
    rows = today.recommend(like=["John Wick: Chapter 4", "Top Gun: Maverick", "Nobody"])
    assert "John Wick" in [row.title for row in rows] and 3 <= sum(row.year > 2018 for row in rows) < 10
    assert all(row.paths[0].films and "Action" in row.genres for row in rows)
    assert (
        sum("Horror" in row.genres for row in today.recommend(like=["Get Out", "It", "A Quiet Place"])) >= 8
    )
    assert sum("Documentary" in row.genres for row in today.similar("Hoop Dreams")) >= 6
    assert min(row.year for row in today.similar("Lady Bird")) > 2005
    assert today.search("Untitled Spider-Man Reboot")[0].title == "Spider-Man: Homecoming"
    new, old = (
        np.mean([row.high - row.low for row in today.recommend("610", years=years, n=100)])
        for years in ("2019-", "1990s")
    )
    assert new > old


def test_new_films_compete_in_a_long_historys_list(today):
    assert 2 <= sum(row.year > 2018 for row in today.recommend("610")) <= 8


def test_three_indian_films_bring_a_fourth(latest):
    rows = latest.recommend(like=["Monsoon Wedding", "The Namesake", "The Terrorist"])
    assert sum("India" in row.facts.countries for row in rows) >= 2


def test_unrated_films_are_found_whatever_the_scale_of_the_votes(data_dir, tmp_path):
    extras = [data_dir / "imdb-layout", data_dir / "film-facts.csv"]
    data = training_of(sources.read(data_dir / "ml-latest-small", extras, cache=tmp_path))
    split, graph = splits.new_movies(data.ratings, np.random.default_rng(0)), data.graph
    graph = replace(graph, weights=graph.weights - graph.taggers)
    larger = replace(
        graph, facts=replace(graph.facts, votes=45 * graph.facts.votes, average=10 * graph.facts.average)
    )
    np.testing.assert_allclose(Description(larger).numbers, Description(graph).numbers, atol=1e-4)

    blend = Blend.fit(
        replace(data, ratings=split.train, graph=larger, changed={"blend.rise": 0, "blend.vogue": 0})
    )
    relevant = split.hidden.likes(4).movies.lengths
    hits = hidden_stars(lists(blend, split.given, split.candidates), split.hidden, 10) >= 4
    assert ndcg(hits[relevant > 0], relevant[relevant > 0]).mean() >= 0.33
