"""The py2neo classes, on a real Neo4j that holds the tiny graph."""

import importlib
import sys
from dataclasses import replace

import pytest

from loader.core.errors import UnavailableError
from recommender import Recommender
from recommender.ogm import Actor, Director, Genre, Movie, User, connect
from recommender.store.server import choose
from tests.fixtures import environment, put, query, tiny, wipe


@pytest.fixture(scope="module")
def home(neo4j_server, tmp_path_factory):
    wipe(neo4j_server)
    home = tmp_path_factory.mktemp("ogm")
    choose(home, neo4j_server)
    with Recommender(home) as recommender:
        put(recommender.store, tiny(), replace=False)
        recommender.train()
        recommender.seen("me", "Witness")
    return home


@pytest.fixture(scope="module")
def graph(home):
    return connect(home)


def names(related):
    return sorted(each.title if isinstance(each, Movie) else each.name for each in related)


def test_a_movie(graph, home):
    alien = graph.match(Movie).where(title="Alien").first()
    assert (alien.movieId, alien.year, alien.imdbId) == ("1", 1979, "0078748")
    assert repr(alien) == "<Movie 'Alien' (1979)>"
    assert names(alien.directors) == ["Ridley Scott"]
    assert names(alien.actors) == ["Sigourney Weaver"]
    assert names(alien.genres) == ["Horror", "Sci-Fi"]
    assert names(alien.rated_by) == ["User a"]
    with Recommender(home) as recommender:
        assert names(alien.similar) == sorted(row.title for row in recommender.similar("Alien"))


def test_a_users_films(graph):
    rated = graph.get(User, "a").rated
    stars = {film.title: rated.get(film, "rating") for film in rated}
    assert stars == {"Alien": 5, "Blade Runner": 4, "Witness": 2}
    assert names(graph.get(User, "me").watched) == ["Witness"]
    assert names(graph.get(Movie, "5").watched_by) == ["me"]


def test_each_favourite_has_the_class_of_its_label(graph):
    favourites = graph.get(User, "c").favourites
    assert {(type(each), each.name, favourites.get(each, "likeability")) for each in favourites} == {
        (Director, "Peter Weir", 1),
        (Actor, "Harrison Ford", 1),
        (Genre, "Drama", 1),
    }


def test_people_and_genres(graph):
    scott, weaver = graph.get(Director, "scott"), graph.get(Actor, "weaver")
    horror = graph.get(Genre, "Horror")
    assert names(scott.movies) == ["Alien", "Blade Runner", "Prometheus"]
    assert names(weaver.movies) == ["Alien", "Aliens"]
    assert names(horror.movies) == ["Alien"]
    assert names(scott.admirers) == ["User a", "User b"]
    assert names(weaver.affinities) == ["Horror", "James Cameron", "Ridley Scott", "Sci-Fi"]
    assert weaver.affinities.get(scott, "weight") == pytest.approx((1 * 1 / 2 + 1 / 2 * 1 / 2) / 3)


@pytest.mark.parametrize("scheme", ["bolt", "neo4j"])
def test_the_environment_names_the_server(home, neo4j_server, monkeypatch, scheme):
    server = replace(neo4j_server, uri=neo4j_server.uri.replace("bolt", scheme))
    for name, value in environment(server).items():
        monkeypatch.setenv(name, value)
    assert len(connect().match(Movie)) == 5


@pytest.mark.parametrize("scheme", ["bolt", "neo4j"])
@pytest.mark.parametrize("mistake", [{"password": "not-the-password"}, {"database": "absent"}])
def test_a_server_that_refuses(neo4j_server, tmp_path, mistake, scheme):
    choose(tmp_path, replace(neo4j_server, uri=neo4j_server.uri.replace("bolt", scheme), **mistake))
    with pytest.raises(UnavailableError, match="Cannot use Neo4j"):
        connect(tmp_path)


def test_without_neo4j_it_names_the_cure():
    with pytest.raises(UnavailableError, match="reelgraph neo4j start"):
        connect()


def test_without_the_extra_it_names_the_cure(monkeypatch):
    monkeypatch.delitem(sys.modules, "recommender.ogm")
    monkeypatch.setitem(sys.modules, "py2neo.errors", None)
    with pytest.raises(ModuleNotFoundError, match="`ogm` extra"):
        importlib.import_module("recommender.ogm")


def test_where_a_film_leads(neo4j_server, graph):
    query(
        neo4j_server,
        "MATCH (a {title: 'Alien'}), (b {title: 'Aliens'}) CREATE (a)-[:LEADS_TO {weight: 0.5}]->(b)",
    )
    edges = graph.get(Movie, "1").leads_to
    assert {film.title: edges.get(film, "weight") for film in edges} == {"Aliens": 0.5}
