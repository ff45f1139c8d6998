"""`blend` ranks only some candidates, and gives reasons that are terms of its scores."""

from dataclasses import replace

import numpy as np
import pytest

from loader.core.schema import ACTOR
from recommender.models.blend import model
from recommender.models.numerics.top import NEVER, top
from recommender.models.protocol import CANDIDATES, Scope

USERS = [str(user) for user in range(1, 611, 10)]


def listed(scores):
    return scores.movies[top(scores.values, 10).values]


def test_a_few_hundred_candidates_give_the_lists_that_the_whole_catalogue_does(latest):
    trained, agreeing = latest._home.trained(), []
    for user in USERS:
        history = latest._home.ratings(trained, user)
        few = trained.blend.score(history, Scope())
        assert CANDIDATES <= len(few.movies) <= CANDIDATES + 5
        everything = trained.blend.score(history, Scope(len(trained.catalogue)))
        assert (everything.values > NEVER).sum() > 9000 - len(history.stars)
        agreeing.append(np.isin(listed(few), listed(everything)).mean())
    assert np.mean(agreeing) >= 0.99


def test_similar_films_are_nearly_those_of_a_full_search(latest, monkeypatch):
    trained = latest._home.trained()
    movies, original = np.arange(0, len(trained.catalogue), 50), trained.catalogue.original
    found = trained.blend.most_similar(movies, 10, original)
    monkeypatch.setattr(model, "SCANNED", len(original))
    monkeypatch.setattr(model, "CANDIDATES", len(original))
    full = trained.blend.most_similar(movies, 10, original)
    assert len(set(zip(*found[:2], strict=True)) & set(zip(*full[:2], strict=True))) >= 0.85 * len(full[0])


@pytest.mark.parametrize(
    "options",
    [
        {"genre": "Documentary", "years": "2010-"},
        {"years": "-1935"},
        {"n": 3000},
        {"discover": 1, "variety": 1},
    ],
)
@pytest.mark.parametrize("users", [["414"], ["1", "599"], []])
def test_filters_and_groups_get_a_full_list(latest, users, options):
    rows = latest.recommend(*users, like="Heat (1995)", reasons=False, **options)
    assert len({row.movie_id for row in rows}) == options.get("n", 10)


def test_a_group_that_rules_out_its_candidates_gets_more(latest, monkeypatch):
    monkeypatch.setattr("recommender.answers.lists.CANDIDATES", 1)
    assert len(latest.recommend("414", "599", "474", "448", n=2)) == 2


def test_without_the_walk_there_is_still_a_list(latest):
    trained = latest._home.trained()
    blend = replace(trained.blend, mix=replace(trained.blend.mix, walk=0))
    assert len(listed(blend.score(latest._home.ratings(trained, "1"), Scope()))) == 10


def test_because_is_an_edge_and_no_reason_names_a_disliked_film_or_a_bit_part(latest):
    trained, walked, actors = latest._home.trained(), 0, 0
    catalogue, graph = trained.catalogue, trained.catalogue.graph
    for user in USERS:
        stars = latest.store.history(user)
        for row in latest.recommend(user, n=30):
            movie = catalogue.index.ids.find(row.movie_id)
            for path in row.paths:
                films = list(map(catalogue.index.ids.find, path.films))
                assert all(stars[film] >= 3 for film in path.films)
                if path.text.startswith("because") or "viewers" in path.text:
                    walked += 1
                    assert all(movie in trained.walk.targets[film] for film in films)
                for film in [movie, *films] if path.kind == "actor" else []:
                    actors += 1
                    cast = [graph.names[each] for each in graph.links[film] if graph.kind_of(each) is ACTOR]
                    assert path.name in cast[:3] and "Animation" not in graph.genres_of(film)
    assert walked > 20 * len(USERS) and actors


def test_a_blockbuster_is_not_passed_off_as_kin(latest):
    rows = {row.title: row.reasons for row in latest.recommend(like="The Matrix", n=30)}
    assert rows["The Shawshank Redemption"] == ("you liked The Matrix, whose viewers also watch this",)
    assert rows["The Matrix Reloaded"][0] == "because you liked The Matrix"
