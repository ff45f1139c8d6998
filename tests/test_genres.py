from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from loader.core.dataset import Dataset
from loader.core.schema import GENRE
from loader.formats.sample import films as bundled
from recommender import NotReadyError, Recommender
from recommender.models.genres.audience import labels_of
from tests.fixtures import put, query, run, run_json, tiny


def edited_sample():
    """Halloween has lost its labels, Alien is mislabeled, everything is IMAX, and one film is unrated."""
    data = bundled.read()
    ids = data.movies.set_index("title")["movie_id"]
    kept = data.links[GENRE][~data.links[GENRE]["movie_id"].isin([ids["Halloween"], ids["Alien"]])]
    added = pd.DataFrame({"movie_id": [*ids, ids["Alien"]], "genre": ["IMAX"] * len(ids) + ["Musical"]})
    movies = pd.concat([data.movies, pd.DataFrame({"movie_id": ["new"], "title": ["Unseen"]})])
    genres = pd.concat([kept, added]).drop_duplicates()
    return Dataset.of("edited", movies, data.ratings, {**data.links, GENRE: genres})


def test_the_genres_command(recommender):
    put(recommender.store, edited_sample(), replace=False)
    recommender.train()
    for model in ("ridge", "bernoulli"):
        halloween, unseen = run_json("genres", "--unlabeled", "--model", model)
        assert (halloween["title"], halloween["predicted"]) == ("Halloween", "Horror")
        assert (unseen["predicted"], unseen["probability"]) == ("no ratings", None)
        assert not any("IMAX" in row.probabilities for row in recommender.genres(model=model))
    assert run_json("genres", "Alien")[0]["listed"] == ["IMAX", "Musical"]
    surprises = recommender.genres(surprising=True)
    assert "Alien" in [row.title for row in surprises[:3]]
    assert not any(row.predicted in row.listed for row in surprises)
    assert run("genres", "Alien", "--unlabeled").exit_code == 2


def test_train_writes_what_the_audience_sees_once(on_neo4j, neo4j_server):
    put(on_neo4j.store, edited_sample(), replace=False)
    on_neo4j.train()
    on_neo4j.train()
    edges = query(
        neo4j_server, "MATCH (m)-[p:PERCEIVED_AS]->(g) RETURN [m.movieId, g.name, p.probability] AS e"
    )
    assert sorted(row["e"] for row in edges) == sorted(
        [row.movie_id, genre, row.probabilities[genre]]
        for row in on_neo4j.genres()
        if row.probability
        for genre in (row.predicted, *row.also)
    )


def test_without_any_label_there_is_a_message():
    with Recommender() as recommender:
        put(
            recommender.store,
            replace(tiny(), links={**tiny().links, GENRE: tiny().links[GENRE][:0]}),
            replace=False,
        )
        recommender.train()
        with pytest.raises(NotReadyError, match="Add a catalogue"):
            recommender.genres()


def test_the_plot(sample, tmp_path):
    rows = sample.evaluate("genres", models=["bernoulli"], repeats=2, plot=tmp_path / "genres.png")
    assert [row.model for row in rows] == ["prior", "r=1", "r=2", "r=3", "r=4", "r=5", "combined"]
    assert rows[0].paper_exact is None
    assert (tmp_path / "genres.png").read_bytes().startswith(b"\x89PNG")


def test_table_1_is_reproduced(ml_1m):
    prior, *models = ml_1m.evaluate("genres", models=["bernoulli"])
    assert prior.exact == pytest.approx(40.3, abs=0.5)
    for row in models:
        assert (row.exact, row.correlated) == pytest.approx((row.paper_exact, row.paper_correlated), abs=2.5)
    assert ml_1m.evaluate("genres", models=["bernoulli"], train_share=0.01)[-1].exact >= 48.5


def test_ridge_halves_the_papers_error(ml_1m):
    assert ml_1m.evaluate("genres", models=["ridge"], repeats=10)[0].exact >= 92


def test_ridges_probabilities_are_calibrated(ml_1m):
    trained = ml_1m._home.trained()
    rated = trained.catalogue.index.popularity > 0
    said, true = trained.audience.ridge[rated].ravel(), labels_of(trained.catalogue.graph)[1][rated].ravel()
    bins = np.minimum(said * 10, 9).astype(int)
    assert np.abs(np.bincount(bins, said - true) / np.bincount(bins)).max() < 0.07
