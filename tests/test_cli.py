import csv
import io
import re
import subprocess
import sys
from pathlib import Path

import pytest
import typer

from recommender.cli.main import app
from tests.fixtures import run, run_json

DOCS = Path(__file__).parents[1] / "docs"


def commands(group=None, prefix=""):
    for name, command in (group or typer.main.get_command(app)).commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, f"{name} ")
        else:
            yield prefix + name, command


@pytest.mark.parametrize(("name", "command"), list(commands()))
def test_every_command_and_option_has_help_and_docs(name, command):
    manual = (DOCS / "commands.md").read_text(encoding="utf-8")
    assert command.help
    assert f"`{name}" in manual
    for parameter in command.params:
        assert parameter.help
        assert all(option in manual for option in parameter.opts if option.startswith("-"))


def test_the_main_job(recommender):
    assert run_json("status")[0]["ratings"] == 0
    loaded = run_json("load", "sample")[0]
    assert "reelgraph train" in run("recommend", "1").stderr
    assert run_json("train") == [loaded | {"trained": True}] == run_json("status")
    rows = run_json("recommend", "1", "--model", "rule", "-n", "3")
    assert [(row["user"], row["rank"]) for row in rows] == [("1", 1), ("1", 2), ("1", 3)]
    assert rows[0]["title"] in run("recommend", "1", "--model", "rule").stdout


def test_json_and_csv_have_the_same_columns_and_unrounded_scores(sample):
    arguments = ("--home", sample.home, "recommend", "1")
    as_json = run_json(*arguments)
    as_csv = list(csv.DictReader(io.StringIO(run(*arguments, "--format", "csv").stdout)))
    assert list(as_json[0]) == list(as_csv[0]) == list(sample.recommend("1").to_frame())
    scores = [row.score for row in sample.recommend("1")]
    assert [row["score"] for row in as_json] == [float(row["score"]) for row in as_csv] == scores


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (["recommend", "nobody"], 1, "no user 'nobody'"),
        (["recommend", "--like", "Aleins"], 1, "Aliens"),
        (["recommend", "1", "--model", "magic"], 2, "Choose from"),
        (["recommend", "1", "-n", "0"], 2, "-n"),
        (["evaluate", "nothing"], 2, "holdout"),
        (["train", "--like-from", "9"], 2, "--like-from"),
        (["load", "sample"], 1, "--replace"),
        (["load", "no/such/folder", "--replace"], 1, "no/such/folder"),
    ],
)
def test_a_mistake_is_a_message_and_an_exit_code(sample, arguments, code, message):
    result = run(*arguments, "--home", sample.home)
    assert (result.exit_code, result.stdout) == (code, "")
    assert message in re.sub(r"\x1b\[[\d;]*m", "", result.stderr)


def test_a_bad_file_leaves_the_store_as_it_was(on_tiny, tmp_path):
    (tmp_path / "bad.csv").write_text("user,movie,rating\n1,Heat,4\n2,Heat,11\n")
    before = on_tiny.store.state()
    result = run("load", tmp_path / "bad.csv", "--replace")
    assert result.exit_code == 1
    assert re.search(r"bad\.csv.*line 3", result.stderr)
    assert on_tiny.store.state() == before


def test_text_stays_text_in_a_terminal_and_a_spreadsheet(tmp_path):
    (tmp_path / "own.csv").write_text("user,movie,rating\n1,=1+2,5\n1,[red]a[/b]\x1b[2J,4\n2,Heat,4\n")
    run("load", tmp_path / "own.csv")
    run("train")
    arguments = ("recommend", "2", "--model", "popular")
    assert ",'=1+2," in run(*arguments, "--format", "csv").stdout
    assert "[red]a[/b] [2J" in run(*arguments).stdout


def test_the_demo_keeps_to_its_own_home_and_store(monkeypatch):
    monkeypatch.setenv("NEO4J_URI", "not an address")
    result = run("demo")
    assert result.exit_code == 0
    assert " 5. " in result.stdout
    assert "synthetic" in result.stderr
    assert "reelgraph load ml-latest-small" in result.stderr
    monkeypatch.delenv("NEO4J_URI")
    assert run_json("status")[0]["ratings"] == 0


def test_answering_imports_nothing_heavy(sample):
    program = """
import sys
from recommender.cli.main import app
app(["recommend", "1", "--like", "Alien", "--home", sys.argv[1]], standalone_mode=False)
heavy = {"pandas", "scipy", "numba", "pyarrow", "neo4j", "fastapi", "numpy.random"}
sys.exit(", ".join(heavy & set(sys.modules)) or None)
"""
    result = subprocess.run([sys.executable, "-c", program, sample.home], capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "Liked: Alien (1979).\n")


def test_the_version():
    assert re.fullmatch(r"reelgraph \d+\.\d+\.\d+\n", run("--version").stdout)


def test_kernels_run_where_their_cache_cannot_be_written(monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_LOCATOR_CLASSES", "UserProvidedCacheLocator")
    monkeypatch.setenv("NUMBA_CACHE_DIR", f"{__file__}/not-a-folder")
    program = """
import numpy
from recommender.models.numerics.products import multiply
print(multiply(numpy.arange(3), numpy.arange(2), numpy.ones(2), numpy.ones((2, 2))).sum())
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "4.0\n"


def test_a_column_has_one_number_of_decimals(sample):
    table = run("similar", "Alien", "-n", 150, "--home", sample.home).stdout
    scores = re.findall(r"tt\d+ +(\d+\.\d+)", table)
    assert float(scores[0]) > 1.5 > float(scores[-1])
    assert {len(score.partition(".")[2]) for score in scores} == {4}


def test_an_advised_command_names_the_home_that_was_given(tmp_path):
    assert f"`reelgraph load sample --home {tmp_path}`" in run("train", "--home", tmp_path).stderr
    assert "`reelgraph load sample`" in run("train").stderr
