"""Every saved query for Neo4j Browser, on the sample, against the facade or the sample's own tables."""

import re
from importlib.resources import files

import neo4j
import pandas as pd
import pytest

from cypher import statement
from recommender import Recommender
from tests.fixtures import query, wipe

FOLDER = files("cypher") / "browser"
QUERIES = sorted(
    file.name.removesuffix(".cypher") for file in FOLDER.iterdir() if file.name.endswith(".cypher")
)
PARAMETERS = {  # as in docs/browser.md
    "userId": "5",
    "otherUserId": "8",
    "title": "Aliens",
    "otherTitle": "Toy Story",
    "titles": ["Alien", "Heat"],
    "name": "Clint Eastwood",
    "theme": "time travel",
}


@pytest.fixture(scope="module")
def reelgraph(neo4j_server, tmp_path_factory):
    wipe(neo4j_server)
    with Recommender(tmp_path_factory.mktemp("browser"), server=neo4j_server) as opened:
        opened.load("sample")
        opened.rate("me", "Alien", 5)
        opened.rate("me", "The Terminator", 4)
        opened.rate("me", "Titanic", 2)
        opened.seen("me", "Blade Runner")
        misdated = pd.DataFrame({"title": ["The Abyss"], "year": [1991], "rating": [5]})
        opened.import_ratings(misdated, "me")
        opened.add([{"user": "3", "movie": "Toy Story", "timestamp": 10**9 + at} for at in range(2)])
        opened.train()
        yield opened


@pytest.fixture
def saved(reelgraph, neo4j_server):
    """Run a saved query. Paths come back as [node, type, node, ...], with each node as its caption."""

    def run(file, **parameters):
        rows = query(neo4j_server, statement(f"browser/{file}"), **PARAMETERS | parameters)
        return [{column: captions(value) for column, value in row.items()} for row in rows]

    return run


def captions(value):
    if isinstance(value, list):
        return [captions(item) for item in value]
    return value.get("name") or value["title"] if isinstance(value, dict) else value


def paths(rows):
    return [row["path"] for row in rows]


@pytest.mark.parametrize("file", QUERIES)
def test_each_query_has_a_name_documented_parameters_and_a_check(file):
    text = statement(f"browser/{file}")
    assert re.match(r"// [A-Z][^$\n]+\n", text)
    header, body = re.fullmatch(r"((?://[^\n]*\n)+)(.*)", text, re.DOTALL).groups()
    assert set(re.findall(r"\$(\w+)", header)) == set(re.findall(r"\$(\w+)", body)) <= set(PARAMETERS)
    assert f"test_{file}" in globals(), f"{file}.cypher needs a test of its rows"


@pytest.mark.parametrize("file", QUERIES)
def test_the_documented_parameters_give_a_picture_sized_result(saved, file):
    assert 1 <= len(saved(file)) <= 25


def test_the_style_covers_every_label_and_type(saved):
    styled = re.findall(
        r"^(?:node|relationship)\.(\w+) \{", (FOLDER / "style.grass").read_text("utf-8"), re.M
    )
    assert set(styled) == {row["kind"] for row in saved("overview")} | {"Reelgraph", "ReelgraphGate"}


def test_overview(saved, neo4j_server):
    nodes = query(
        neo4j_server, "MATCH (n:!Reelgraph&!ReelgraphGate) RETURN labels(n)[0] AS kind, count(*) AS count"
    )
    edges = query(neo4j_server, "MATCH ()-[r]->() RETURN type(r) AS kind, count(*) AS count")
    assert {row["kind"]: row["count"] for row in saved("overview")} == {
        row["kind"]: row["count"] for row in nodes + edges
    }


def test_about(saved, reelgraph):
    rows, walked = saved("about", userId="me"), reelgraph.recommend("me", model="graph", about="time travel")
    assert {row["title"] for row in rows} == {
        film.title for film in reelgraph.recommend("me", about="time travel")
    }
    assert {row["title"]: row["score"] for row in rows if row["score"]}.keys() == {
        film.title for film in walked
    }
    assert (rows[0]["title"], rows[0]["tags"]) == ("Terminator 2: Judgment Day", ["time travel"])


def test_themes(saved):
    found = paths(saved("themes", title="seven samurai"))
    assert ["Seven Samurai", "FROM_COUNTRY", "Japan"] in found
    assert ["Seven Samurai", "TAGGED", "samurai", "TAGGED", "Yojimbo"] in found
    assert ["Seven Samurai", "TAGGED", "bandits"] in found


def test_find(saved, reelgraph):
    assert saved("find", title="blade run") == [
        {"title": film.title, "year": film.year, "ratings": film.ratings}
        for film in reelgraph.search("Blade Runner", n=2)
    ]


@pytest.mark.parametrize("user", ["me", *range(1, 11)])
def test_suggest(saved, reelgraph, user):
    rows, expected = saved("suggest", userId=user), reelgraph.recommend(user, model="rule", n=10)
    assert [(row["title"], row["year"]) for row in rows] == [(film.title, film.year) for film in expected]
    assert [row["score"] for row in rows] == pytest.approx([film.score for film in expected], abs=1e-8)


def as_rows(films):
    return [
        {
            "movieId": film.movie_id,
            "title": film.title,
            "score": pytest.approx(film.score),
            "because": film.paths[0].titles[0],
        }
        for film in films
    ]


@pytest.mark.parametrize("user", ["me", 1, 2, 3])
def test_recommend(saved, reelgraph, user):
    assert saved("recommend", userId=user) == as_rows(reelgraph.recommend(user, model="graph"))


def test_recommend_like(saved, reelgraph):
    assert saved("recommend_like") == as_rows(reelgraph.recommend(like=PARAMETERS["titles"], model="graph"))
    assert saved(
        "recommend_like", titles=["id:" + reelgraph.search("Alien")[0].movie_id, "heat (1995)"]
    ) == saved("recommend_like")


def test_the_walk_gives_no_warning(reelgraph, neo4j_server):
    with neo4j.GraphDatabase.driver(
        neo4j_server.uri, auth=(neo4j_server.username, neo4j_server.password)
    ) as driver:
        statuses = driver.execute_query(statement("browser/recommend"), userId="1").summary.gql_status_objects
    assert not [status for status in statuses if status.gql_status.startswith("01")]


def test_suggest_leaves_out_what_was_seen_or_may_have_been(saved, neo4j_server):
    assert query(neo4j_server, "MATCH (e:Entry) WHERE e.likelyId IS NOT NULL RETURN e.title AS title") == [
        {"title": "The Abyss"}
    ]
    titles = {row["title"] for row in saved("suggest", userId="me")}
    assert not titles & {"Alien", "Titanic", "Blade Runner", "The Abyss"}


def test_suggest_names_the_pair_that_adds_most(saved, reelgraph, neo4j_server):
    likeability = {row.name: row.likeability for row in reelgraph.taste("me", n=30)}
    pairs = query(
        neo4j_server,
        "MATCH (film:Movie {title: 'Aliens'})<--(a)-[affinity:AFFINITY]->(b)-[:ACTED_IN|IN_GENRE]-(film) "
        "RETURN a.name AS a, b.name AS b, affinity.weight AS weight",
    )
    best = max(pairs, key=lambda p: likeability.get(p["a"], 0) * likeability.get(p["b"], 0) * p["weight"])
    named = {row["title"]: row["strongestPair"] for row in saved("suggest", userId="me")}
    assert named["Aliens"] == f"{best['a']} + {best['b']}"


def test_why(saved):
    # Cameron also directed Titanic, which "me" rated but did not like.
    assert sorted(path[2::2] for path in paths(saved("why", userId="me", title="aliens"))) == [
        ["Alien", "Sci-Fi", "Aliens"],
        ["Alien", "Sigourney Weaver", "Aliens"],
        ["The Terminator", "Action", "Aliens"],
        ["The Terminator", "James Cameron", "Aliens"],
        ["The Terminator", "Michael Biehn", "Aliens"],
        ["The Terminator", "Sci-Fi", "Aliens"],
    ]


def test_taste(saved, reelgraph):
    drawn = [favourite for _, _, favourite in paths(saved("taste"))]
    assert sorted(drawn) == sorted(row.name for row in reelgraph.taste("5") if row.kind != "trait")


def test_affinities(saved, neo4j_server):
    by_definition = query(
        neo4j_server,
        """
        UNWIND [['Director', 'Actor'], ['Director', 'Genre'], ['Actor', 'Genre']] AS kinds
        CALL (kinds) {
          MATCH (a)-[:DIRECTED|ACTED_IN]->()-[:ACTED_IN|IN_GENRE]-(b) WHERE labels(a) + labels(b) = kinds
          WITH DISTINCT a, b
          MATCH (a)<-[f:AFFINE]-(user)-[g:AFFINE]->(b)
          WITH a, b, sum(f.likeability * g.likeability) AS total ORDER BY total DESC LIMIT 8
          RETURN [a.name, 'AFFINITY', b.name] AS path, total / COUNT { (:User) } AS weight
        }
        RETURN path, weight
        """,
    )
    assert saved("affinities") == [row | {"weight": pytest.approx(row["weight"])} for row in by_definition]


def test_similar(saved, reelgraph):
    rows, expected = saved("similar"), reelgraph.similar("Aliens")
    assert paths(rows) == [["Aliens", "SIMILAR", film.title] for film in expected]
    assert [row["weight"] for row in rows] == pytest.approx([film.score for film in expected], rel=1e-5)
    assert [{path[2] for path in row["people"]} for row in rows] == [set(film.shared) for film in expected]


def test_surprises(saved, reelgraph):
    expected = [
        {
            "title": film.title,
            "year": film.year,
            "listed": sorted(film.listed),
            "perceivedAs": film.predicted,
            "probability": round(film.probability, 2),
        }
        for film in sorted(reelgraph.genres(), key=lambda film: -film.probability)
        if film.predicted not in film.listed and reelgraph.search(film.title, n=1)[0].ratings >= 20
    ]
    assert saved("surprises") == expected[:15]


def test_filmography(saved):
    assert sorted(paths(saved("filmography", name="sigourney weaver"))) == [
        ["Sigourney Weaver", "ACTED_IN", "Alien"],
        ["Sigourney Weaver", "ACTED_IN", "Aliens"],
    ]
    assert {path[1] for path in paths(saved("filmography"))} == {"ACTED_IN", "DIRECTED"}


def test_common_ground(saved, reelgraph, neo4j_server):
    mine, theirs = reelgraph.store.history("5"), reelgraph.store.history("8")
    films = query(
        neo4j_server, "MATCH (m:Movie)<-[:RATED]-() RETURN m.movieId AS id, m.title AS title, count(*) AS n"
    )
    both = [film for film in films if min(mine.get(film["id"], 0), theirs.get(film["id"], 0)) >= 4]
    both.sort(key=lambda film: (-mine[film["id"]] - theirs[film["id"]], film["n"], film["id"]))
    assert paths(saved("common_ground")) == [
        ["User 5", "RATED", film["title"], "RATED", "User 8"] for film in both[:12]
    ]


def test_chain(saved):
    assert [path[::2] for path in paths(saved("chain", otherTitle="Blade Runner"))] == [
        ["Aliens", "Sigourney Weaver", "Alien", "Ridley Scott", "Blade Runner"]
    ]
    assert saved("chain", otherTitle="Aliens") == []
