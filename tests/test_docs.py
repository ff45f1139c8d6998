"""The manual's examples run, and its links lead somewhere."""

import json
import os
import re
import shlex
import shutil
import socket
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
import yaml

from tests.fixtures import environment, query, run

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
ONLY_PARSED = ("load", "serve", "neo4j")  # these download, or never end; other tests run them


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL
    )


def commands(page):
    """Those in `sh` blocks, and those after a prompt. The rest are for other machines."""
    lines = [line for block in blocks(page, "sh") for line in block.splitlines()]
    lines += re.findall(r"^\$ (.*)", "".join(blocks(page, "console")), re.MULTILINE)
    return [
        shlex.split(line.split(" > ")[0], comments=True)[1:]
        for line in lines
        if line.startswith("reelgraph ")
    ]


def pages_with(examples):
    return pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=lambda page: page.name)


@pages_with(commands)
def test_the_commands_run_on_the_sample(page, sample, tmp_path, monkeypatch):
    monkeypatch.setenv("REELGRAPH_HOME", str(shutil.copytree(sample.home, tmp_path / "home")))
    monkeypatch.chdir(tmp_path)
    with zipfile.ZipFile("letterboxd-export.zip", "w") as export:
        export.writestr("ratings.csv", "Date,Name,Year,Letterboxd URI,Rating\n2024-03-02,Fargo,1996,x,5\n")
    for command in commands(page):
        result = run(*command, *["--help"] * (command[0] in ONLY_PARSED))
        assert result.exit_code == 0, (command, result.stderr)


def run_python(page):
    for block in blocks(page, "python"):
        exec(block, {})


def test_the_python_examples_run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    run_python(ROOT / "docs" / "python.md")
    assert "because you liked" in capsys.readouterr().out


def test_the_peer_example_runs(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    run_python(ROOT / "docs" / "experiments.md")
    assert "neighbours" in capsys.readouterr().out


def test_the_object_mapper_example_runs(on_neo4j, neo4j_server, monkeypatch):
    for name, value in environment(neo4j_server).items():
        monkeypatch.setenv(name, value)
    on_neo4j.load("sample")
    assert blocks(ROOT / "docs" / "browser.md", "python")
    run_python(ROOT / "docs" / "browser.md")


def test_the_readmes_query_gives_the_table_under_it(on_neo4j, neo4j_server):
    on_neo4j.load("sample")
    on_neo4j.train()
    rows = query(neo4j_server, *blocks(PAGES[0], "cypher"), userId="5")
    table = "".join("| {title} | {score:.2f} | {because} |\n".format(**row) for row in rows)
    assert rows and table in PAGES[0].read_text(encoding="utf-8")


@pages_with(Path.exists)
def test_links_lead_somewhere_and_the_readme_lists_the_page(page):
    for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8")):
        assert (page.parent / target).exists(), target
    assert page == PAGES[0] or f"(docs/{page.name})" in PAGES[0].read_text(encoding="utf-8")


def test_the_service_page_runs_as_written(recommender, tmp_path):
    if not (shutil.which("bash") and shutil.which("curl")):
        pytest.skip("The page's commands need bash and curl")
    script = "".join(blocks(ROOT / "docs" / "service.md", "bash")).replace("8000", str(free_port()))
    setting = """set -e; trap 'kill $! || true' EXIT
        curl() { command curl -s --fail --noproxy '*' "$@"; echo; }
    """
    done = subprocess.run(
        ["bash", "-c", setting + script], cwd=tmp_path, env=with_scripts(), capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    bob, page, _, dee, _, later, export, forgotten = (
        json.loads(line)["rows"] for line in done.stdout.splitlines() if line.startswith("{")
    )
    assert [(row["title"], row["stars"]) for row in bob] == [("Blade Runner", None)]
    assert [row["rank"] for row in page] == [3, 4]
    assert (dee[0]["title"], dee[0]["reasons"]) == (
        "Blade Runner",
        ["Ridley Scott directed Alien, which you watched"],
    )
    assert {row["title"] for row in later} == {"Blade Runner", "Prometheus"}
    assert [row["views"] for row in export] == [1, 2] and forgotten == [{"user": "bob", "entries": 3}]


def test_the_attach_pages_schema_fits_such_a_graph(on_neo4j, neo4j_server, tmp_path):
    query(
        neo4j_server, "CREATE (:Customer {id: 1})-[:PLAYED {at: datetime()}]->(:Title {id: 1, name: 'Heat'})"
    )
    (tmp_path / "graph.toml").write_text(*blocks(ROOT / "docs" / "attach.md", "toml"))
    assert on_neo4j.attach(tmp_path / "graph.toml")[0].views == 1
    on_neo4j.detach()


def test_the_serve_containers_command_passes_its_health_check(empty_neo4j):
    service, port = (
        yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]["serve"],
        str(free_port()),
    )
    entry, command = map(
        json.loads, re.findall(r"^(?:ENTRYPOINT|CMD) (.*)", (ROOT / "Dockerfile").read_text(), re.M)
    )
    given = environment(empty_neo4j) | {"REELGRAPH_TOKEN": "a-token-of-some-length"}
    variables = with_scripts() | {name: given[name] for name in service["environment"]} | {"no_proxy": "*"}
    check = [word.replace("8000", port) for word in service["healthcheck"]["test"][1:]]
    with subprocess.Popen(
        [*entry, *command, "--host", "127.0.0.1", "--port", port], env=variables, stderr=subprocess.PIPE
    ) as server:
        try:
            assert b"Reelgraph is at" in server.stderr.readline()
            subprocess.run(check, env=variables, check=True)
        finally:
            server.terminate()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def with_scripts():
    """The environment, with this Python's commands first on the path."""
    return os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
