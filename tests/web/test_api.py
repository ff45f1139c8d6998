import io
import subprocess
import sys
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from recommender.web.guard import MAX_UPLOAD
from tests.fixtures import run, run_json, serving

TOKEN = "a-token-of-some-length"


@pytest.fixture
def api(served):
    with httpx.Client(base_url=f"{served.url}/api") as client:
        yield client


def rows(response):
    assert response.status_code == 200, response.text
    return response.json()["rows"]


@pytest.mark.parametrize(
    ("path", "arguments"),
    [
        ("recommend?user=1&like=Heat&genre=Crime&n=3", "recommend 1 --like Heat --genre Crime -n 3"),
        ("recommend?user=1&user=2&variety=0.5", "recommend 1 2 --variety 0.5"),
        ("why?user=1&movie=Stalker&about=faith", "why 1 Stalker --about faith"),
        ("search?q=kuro&kind=person", "search kuro --kind person"),
        ("predict?user=1&movie=Alien", "predict 1 Alien"),
        ("similar?movie=Alien", "similar Alien"),
        ("search?q=ali", "search ali"),
        ("genres?movie=Alien", "genres Alien"),
        ("taste?user=1", "taste 1"),
        ("health", "status"),
    ],
)
def test_the_api_gives_what_the_command_line_does(api, served, path, arguments):
    expected = run_json(*arguments.split(), "--home", served.recommender.home)
    assert [{name: row[name] for name in expected[0]} for row in rows(api.get(path))] == expected


def test_it_sees_the_command_lines_ratings_and_a_new_training(recommender):
    with serving(recommender) as url, httpx.Client(base_url=f"{url}/api") as api:
        assert api.get("recommend").status_code == 409
        run_json("load", "sample")
        run_json("train")
        run_json("rate", "ann", "Spirited Away", 5)
        first = rows(api.get("recommend?user=ann"))[0]
        rows(api.post("seen", json={"user": "ann", "movie": f"id:{first['movie_id']}"}))
        assert rows(api.get("recommend?user=ann"))[0]["title"] != first["title"]
        run_json("unrate", "ann", f"id:{first['movie_id']}")
        assert rows(api.get("recommend?user=ann"))[0] == first
        run_json("rate", "ann", "Spirited Away", 1)
        assert rows(api.get("recommend?user=ann"))[0]["stars"] < first["stars"]
        before = rows(api.get("recommend?model=popular"))[0]["score"]
        run_json("train", "--like-from", 3)
        assert rows(api.get("recommend?model=popular"))[0]["score"] > before


@pytest.mark.parametrize(
    "name", ["<script>alert(1)</script>", "'}) DETACH DELETE n //", "'; DROP TABLE people; --"]
)
def test_a_name_stays_text(on_tiny, name):
    with serving(on_tiny) as url, httpx.Client(base_url=f"{url}/api") as api:
        file = ("films.csv", f'Title,Rating\n"{name}",4\nAlien,5\n')
        assert rows(api.post("import", data={"user": name}, files={"file": file}))[0]["matched"] == 1
        exported = api.get("export", params={"user": name})
        assert {row["title"] for row in rows(exported)} == {name, "Alien"}
        assert exported.headers["content-type"] == "application/json"
        assert rows(api.get("recommend", params={"user": name}))[0]["user"] == name
        assert rows(api.post("forget", json={"user": name})) == [{"user": name, "entries": 2}]


def test_many_clients_reading_and_rating_lose_nothing(on_tiny):
    with serving(on_tiny) as url, httpx.Client(base_url=f"{url}/api", timeout=60) as api:

        def visit(number):
            rating = {"user": f"guest {number % 8}", "movie": f"id:{1 + number // 8}", "stars": 4}
            rows(api.post("rate", json=rating))
            rows(api.get("recommend", params={"user": rating["user"]}))

        with ThreadPoolExecutor(32) as pool:
            list(pool.map(visit, range(32)))
    assert [len(on_tiny.export(name)) for name in on_tiny.store.people()] == [4] * 8


def test_starters_are_well_known_and_not_yet_rated(api):
    first = rows(api.get("starters?user=ann&n=5"))
    rows(api.post("rate", json={"user": "ann", "movie": f"id:{first[0]['movie_id']}", "stars": 3}))
    assert first[0] not in rows(api.get("starters?user=ann&n=5"))
    assert min(film["ratings"] for film in first) > 100


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.example"},
        {"Origin": "http://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_another_site_can_neither_read_nor_write(api, served, headers):
    assert api.get("recommend", headers=headers).status_code == 403
    assert (
        api.post("rate", json={"user": "ann", "movie": "Alien", "stars": 5}, headers=headers).status_code
        == 403
    )
    assert served.recommender.store.people() == []
    assert "access-control-allow-origin" not in api.get("recommend", headers={"Origin": served.url}).headers


def test_a_token_guards_the_api_but_not_the_page_that_asks_for_it(sample):
    with (
        serving(sample, TOKEN) as url,
        httpx.Client(base_url=url, headers={"Host": "films.example"}) as client,
    ):
        assert client.get("/").status_code == 200
        for wrong in ({}, {"Authorization": "Bearer other"}):
            assert client.get("/api/health", headers=wrong).status_code == 401
        assert rows(client.get("/api/health", headers={"Authorization": f"Bearer {TOKEN}"}))[0]["trained"]


def test_listening_beyond_loopback_needs_a_token(monkeypatch):
    monkeypatch.delenv("REELGRAPH_TOKEN", raising=False)
    result = run("serve", "--host", "0.0.0.0")
    assert result.exit_code == 2 and "REELGRAPH_TOKEN" in result.stderr


def test_limits(api):
    assert "1000" in api.get("recommend?n=1001").json()["detail"]
    large = {"file": ("large.csv", bytes(MAX_UPLOAD))}
    assert api.post("import", data={"user": "ann"}, files=large).status_code == 413
    assert (
        api.post(
            "rate", content=iter([b" " * 60_000] * 2), headers={"Content-Type": "application/json"}
        ).status_code
        == 413
    )
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("ratings.csv", bytes(10**8))
    refusal = api.post("import", data={"user": "ann"}, files={"file": ("export.zip", packed.getvalue())})
    assert refusal.status_code == 400 and "export.zip" in refusal.json()["detail"]


def test_the_docs_need_no_other_host(api, served):
    page = api.get("docs").text
    assert "http://" not in page and "https://" not in page
    assert httpx.get(f"{served.url}/static-offline-docs/swagger-ui-bundle.js").status_code == 200


def test_no_generated_request_gets_a_500_or_an_undocumented_answer(served, tmp_path):
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
    command = [
        sys.executable,
        "-m",
        "schemathesis.cli",
        "run",
        f"{served.url}/api/openapi.json",
        "--checks",
        checks,
    ]
    options = ["--max-examples", "20", "--seed", "0", "--phases", "examples,coverage,fuzzing"]
    result = subprocess.run([*command, *options], cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout[-5000:]
    assert " passed" in result.stdout


def test_the_serve_command(sample):
    command = [sys.executable, "-m", "recommender", "serve", "--port", "0", "--home", sample.home]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            url = server.stderr.readline().split()[3].rstrip(",")
            assert url.startswith("http://127.0.0.1:")
            assert rows(httpx.get(f"{url}/api/health", timeout=30))[0]["trained"]
        finally:
            server.terminate()


def test_a_long_answer_holds_up_no_other(sample, monkeypatch):
    begun, finish, recommend = threading.Event(), threading.Event(), sample.recommend

    def slow(*users, **options):
        begun.set()
        finish.wait(30)
        return recommend(*users, **options)

    monkeypatch.setattr(sample, "recommend", slow)
    with serving(sample) as url, ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(httpx.get, f"{url}/api/recommend?user=1", timeout=30)
        begun.wait(30)
        assert rows(httpx.get(f"{url}/api/search?q=alien")) and not waiting.done()
        finish.set()
        assert len(rows(waiting.result())) == 10


@pytest.mark.parametrize("form", ["json", "csv"])
def test_an_export_imports_again(api, form):
    file = ("films.csv", "Title,Year,Rating\nFargo,1997,3.75\n=Amélie,2001,\n")
    api.post("import", data={"user": "ann"}, files={"file": file})
    exported = api.get("export", params={"user": "ann", "format": form}).content
    undo = api.post("import", data={"user": "bob"}, files={"file": ("export", exported)}).json()["undo"]
    assert rows(api.get("export?user=bob")) == rows(api.get("export?user=ann"))
    assert rows(api.post("undo", json={"undo": undo})) == [{"user": "bob", "left": 0}]
    assert rows(api.get("overview"))[0]["people"] == ["ann"]
