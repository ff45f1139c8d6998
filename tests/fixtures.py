"""Stores to test on, and small data to put in them."""

import gzip
import json
import socket
import threading
from contextlib import contextmanager

import neo4j
import pandas as pd
import pytest
import uvicorn
from typer.testing import CliRunner

from loader.core.dataset import Dataset
from loader.core.schema import ACTOR, DIRECTOR, GENRE
from loader.formats.exports import several
from loader.formats.imdb.titles import BASICS
from loader.tables.options import Options
from recommender import Recommender
from recommender.catalogue import Catalogue
from recommender.cli.main import app
from recommender.models.graph import Graph
from recommender.models.ratings import Ratings
from recommender.models.training import Training
from recommender.store.neo4j.local import launcher
from recommender.store.server import choose
from recommender.web import create_app

STORES = ["embedded", pytest.param("neo4j", marks=pytest.mark.neo4j)]


def tiny():
    """Five films and three users: few enough to work the rule out on paper."""
    films = [
        ("1", "Alien", 1979, "0078748", "Ridley Scott", "Sigourney Weaver", ["Horror", "Sci-Fi"]),
        ("2", "Blade Runner", 1982, "0083658", "Ridley Scott", "Harrison Ford", ["Sci-Fi"]),
        ("3", "Prometheus", 2012, "1446714", "Ridley Scott", "Noomi Rapace", ["Sci-Fi"]),
        ("4", "Aliens", 1986, "0090605", "James Cameron", "Sigourney Weaver", ["Sci-Fi"]),
        ("5", "Witness", 1985, "0090329", "Peter Weir", "Harrison Ford", ["Drama"]),
    ]
    table = pd.DataFrame(
        films, columns=["movie_id", "title", "year", "imdb_id", "director", "actor", "genre"]
    )
    ratings = [("a", "1", 5), ("a", "2", 4), ("a", "5", 2), ("b", "3", 4), ("b", "4", 4.5), ("c", "5", 5)]

    def credits(role):
        return table.assign(
            name=table[role], person_id=table[role].str.split().str[-1].str.lower(), billing=1
        )

    return Dataset.of(
        "tiny",
        table,
        pd.DataFrame(ratings, columns=["user_id", "movie_id", "rating"]).assign(timestamp=1_500_000_000),
        {GENRE: table.explode("genre"), ACTOR: credits("actor"), DIRECTOR: credits("director")},
    )


def write_imdb(folder, titles, credits=()):
    """IMDb's files, from (id, type, title, year, genres, votes) and (film's id, person's id, name, job)."""
    files = {
        "title.basics": [
            ("tconst", *BASICS),
            *(
                (f"tt{id_}", kind, title, title, 0, year, 100, genres)
                for id_, kind, title, year, genres, _ in titles
            ),
        ],
        "title.ratings": [
            ("tconst", "averageRating", "numVotes"),
            *((f"tt{t[0]}", 7.5, t[-1]) for t in titles),
        ],
        "title.crew": [
            ("tconst", "directors"),
            *((f"tt{c[0]}", c[1]) for c in credits if c[3] == "director"),
        ],
        "title.principals": [
            ("tconst", "ordering", "nconst", "category"),
            *((f"tt{film}", at, person, job) for at, (film, person, _, job) in enumerate(credits, 1)),
        ],
        "name.basics": [("nconst", "primaryName"), *(credit[1:3] for credit in credits)],
    }
    folder.mkdir(exist_ok=True)
    for name, rows in files.items():
        text = "".join("\t".join(map(str, row)) + "\n" for row in rows)
        (folder / f"{name}.tsv.gz").write_bytes(gzip.compress(text.encode()))
    return folder


def put(store, dataset, replace):
    """Load a data set that needs no reading."""
    store.load(dataset, list, lambda dropped: None, replace=replace)


def training_of(dataset):
    catalogue = Catalogue.from_dataset(dataset)
    return Training(Ratings.from_dataset(dataset), catalogue.graph, catalogue.original)


def bare_graph(n_movies):
    """Of films of which nothing is known."""
    return Graph.from_dataset(Dataset.of("bare", pd.DataFrame({"movie_id": range(n_movies)})))


def assert_same_films(one, other):
    pd.testing.assert_frame_equal(one.movies, other.movies)
    for kind, links in one.links.items():
        pd.testing.assert_frame_equal(links, other.links[kind])


def read_export(source, seen=False, **options):
    return several.read([source], Options(**options), seen=seen)[0]


def query(server, text, **parameters):
    """Ask the database directly, as someone in Neo4j Browser would."""
    driver = neo4j.GraphDatabase.driver(server.uri, auth=(server.username, server.password))
    with driver, driver.session() as session:
        return session.run(text, parameters).data()


def wipe(server):
    query(server, "MATCH ()-[r]->() CALL (r) { DELETE r } IN TRANSACTIONS OF 50000 ROWS")
    query(server, "MATCH (n) CALL (n) { DELETE n } IN TRANSACTIONS OF 50000 ROWS")


def environment(server):
    return {"NEO4J_URI": server.uri, "NEO4J_USERNAME": server.username, "NEO4J_PASSWORD": server.password}


@pytest.fixture
def empty_neo4j(neo4j_server):
    wipe(neo4j_server)
    return neo4j_server


@pytest.fixture(params=STORES)
def recommender(request, monkeypatch):
    """An empty recommender on each store. The command line and other processes see the same one."""
    if request.param == "neo4j":
        for name, value in environment(request.getfixturevalue("empty_neo4j")).items():
            monkeypatch.setenv(name, value)
    with Recommender() as opened:
        yield opened


@pytest.fixture
def on_neo4j(empty_neo4j):
    with Recommender(server=empty_neo4j) as opened:
        yield opened


@pytest.fixture
def on_tiny(recommender):
    put(recommender.store, tiny(), replace=False)
    recommender.train()
    return recommender


@pytest.fixture(scope="session")
def sample(tmp_path_factory):
    """The bundled sample, trained once. Tests only read from it."""
    with Recommender(tmp_path_factory.mktemp("sample"), server="embedded") as opened:
        opened.load("sample")
        opened.train()
        yield opened


@pytest.fixture(scope="session")
def ml_1m(data_dir, tmp_path_factory):
    """ML-1M with HetRec's people, trained once. Tests only read from it."""
    with Recommender(tmp_path_factory.mktemp("ml-1m"), server="embedded") as opened:
        opened.load(data_dir / "ml-1m", data_dir / "hetrec")
        opened.train()
        yield opened


@pytest.fixture(scope="session")
def latest(data_dir, tmp_path_factory):
    """The README's real data, trained once. Tests leave it as they found it."""
    with Recommender(tmp_path_factory.mktemp("latest"), server="embedded") as opened:
        opened.load(data_dir / "ml-latest-small", data_dir / "hetrec")
        opened.train()
        yield opened


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def run_json(*arguments):
    result = run(*arguments, "--format", "json")
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


@contextmanager
def serving(recommender, token=None):
    """A real server on a free port, and its address."""
    server = uvicorn.Server(uvicorn.Config(create_app(recommender, token), log_level="warning", ws="none"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            yield url
        finally:
            server.should_exit = True
            thread.join()


def start_neo4j(home, **options):
    """Run the home's Neo4j, and make it the home's store."""
    running = launcher.run(home, **options)
    choose(home, running.server)
    return running
