"""Films' own columns, pages, unknown users, and films by id."""

import httpx
import pandas as pd
import pytest

from loader.formats.own.properties import typed
from recommender import NotFoundError, UsageError
from tests.fixtures import query, run, run_json, serving


def ids(rows):
    return [row.movie_id for row in rows]


def test_a_column_is_typed_as_a_whole():
    cells = {
        "a": {"hd": "Yes", "price": "3,5", "zip": "007", "language": "no", "votes": "N/A"},
        "b": {"hd": "false", "price": "4.0", "zip": "123", "language": "en", "votes": "7"},
    }
    assert typed(cells) == {
        "a": {"hd": True, "price": 3.5, "zip": "007", "language": "no"},
        "b": {"hd": False, "price": 4, "zip": "123", "language": "en", "votes": 7},
    }
    assert typed({"c": {"LANGUAGE": "no"}}, {"language": "en"}) == {"c": {"language": "no"}}


def test_columns_are_returned_and_filter_and_change_at_once(service, request):
    def passing(*where):
        return {row.properties["price"] for row in service.recommend(where=where, n=200)}

    assert passing("available=false", "Price <= 72") == {60, 64, 68, 72}
    assert passing("price=61|62|999", "price!=62") == {61}
    assert [row.properties for row in service.recommend(where={"price": 60})] == [
        {"available": False, "price": 60}
    ]
    for rows in (
        service.similar("Alien", where="available=no"),
        service.recommend_all(where="available=0", n=1),
    ):
        assert {row.properties["available"] for row in rows} == {False}

    [first] = run_json("recommend", 1, "--where", "available=true", "-n", 1)
    assert f"price: {first['properties']['price']}" in run("recommend", 1, "--where", "available=true").stdout
    assert (
        service.add([{"movie_id": first["movie_id"], "Available": "no", "tier": "4K|HD"}])[0].properties == 2
    )
    assert first["movie_id"] not in ids(service.recommend(1, where="available=true"))
    assert ids(service.recommend(1, where="tier=hd")) == [first["movie_id"]]
    assert len(passing("tier!=hd")) == 199 and service.store.state().revision == 0
    if service.store.traversal:
        query(
            request.getfixturevalue("neo4j_server"),
            "MATCH (m:Movie {price: 99}) SET m.from = date('2027-01-02')",
        )
        assert passing("from>=2027-01-01") == {99}

    with pytest.raises(NotFoundError, match=r"available\n  (from\n  )?price"):
        passing("cost<90")
    with pytest.raises(UsageError, match="looks like"):
        passing("available")


def test_a_further_source_brings_its_columns(tmp_path):
    facts = pd.DataFrame({"title": ["Alien"], "year": 1979, "Price (EUR)": 117})
    facts.to_csv(tmp_path / "facts.csv", index=False)
    assert "kept price_eur" in run("load", "sample", "--with", tmp_path / "facts.csv").stderr
    assert run_json("search", "Alien")[0]["properties"] == {"price_eur": 117}


@pytest.mark.parametrize(
    ("users", "options"),
    [
        (["1"], {"n": 30}),
        (["1"], {"n": 150, "model": "graph"}),
        (["1"], {"n": 25, "variety": 1}),
        (["1"], {"n": 25, "discover": 0.5, "genre": "Drama"}),
        (["1", "2"], {"n": 20}),
        (["1"], {"n": 20, "like": "Alien"}),
    ],
)
def test_pages_neither_repeat_a_film_nor_lose_their_count(latest, users, options):
    n = options["n"]
    pages = [row for page in range(8) for row in latest.recommend(users, offset=page * n, **options)]
    assert [row.rank for row in pages] == list(range(1, len(pages) + 1)) and len(pages) > 4 * n
    assert len(set(ids(pages))) == len(pages) and pages[:n] == latest.recommend(users, **options)
    assert all(row.reasons for row in pages)


def test_the_pages_are_the_whole_list(sample):
    pages = [sample.recommend(5, n=60, offset=offset) for offset in range(0, 300, 60)]
    assert [id_ for page in pages for id_ in ids(page)] == ids(sample.recommend(5, n=200))
    assert pages[-1].notes == ["The list ends here."]
    assert run("recommend", 5, "--offset", 10, "--home", sample.home).stdout.startswith("For 5\n11. ")


def test_an_unknown_user_gets_popular_films_only_on_request(sample):
    assert "--or-popular" in run("recommend", "nobody", "--home", sample.home).stderr
    rows = sample.recommend("nobody", or_popular=True)
    assert ids(rows) == ids(sample.recommend(model="popular")) and "called 'nobody'" in rows.notes[0]
    assert sample.recommend(5, or_popular=True) == sample.recommend(5)


def test_over_http_an_id_is_never_a_title(on_tiny):
    with serving(on_tiny) as url, httpx.Client(base_url=f"{url}/api") as api:
        batch = {
            "movies": [{"movie_id": 21, "title": "Heat", "hd": True}, {"movie_id": 22, "title": "21"}],
            "credits": [{"movie_id": 21, "name": "Ridley Scott", "role": "director"}],
            "events": [
                {"user": 7, "movie_id": 21},
                {"user": 7, "movie": "Alien", "rating": 1, "timestamp": "2024-01-31"},
            ],
        }
        added = {"views": 1, "ratings": 1, "users": 1, "movies": 2, "credits": 1, "properties": 1}
        assert api.post("add", json=batch).json()["rows"] == [added]
        assert (
            api.post("add/file", files={"file": ("x.csv", b"user,movie id\n8,22\n")}).json()["rows"][0][
                "users"
            ]
            == 1
        )
        assert api.post("add", json={"events": [{"user": 7, "movie_id": 1, "stars": 5}]}).status_code == 422
        assert api.post("add", json={"events": [{"user": 7}]}).status_code == 400

        assert (
            api.post("rate", json={"user": "7", "movie_id": "21", "stars": 4}).json()["rows"][0]["title"]
            == "Heat"
        )
        assert api.post("seen", json={"user": "7", "movie": "21"}).json()["rows"][0]["movie_id"] == "22"
        assert api.get("predict?user=7&movie_id=21").json()["rows"][0]["title"] == "Heat"
        assert api.get("similar?movie_id=1&where=hd=true").json()["rows"][0]["properties"] == {"hd": True}
        assert api.get("recommend?user=9&or_popular=true&offset=1").json()["rows"][0]["rank"] == 2
        assert api.get("predict?user=7&movie_id=21&movie=21").status_code == 400
        assert api.get("similar?movie=3").json()["candidates"] == [
            {"name": "Prometheus (2012)", "argument": "id:3"}
        ]
