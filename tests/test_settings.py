"""`--set`, and the frames that show its effect."""

import re
from pathlib import Path

import pandas as pd
import pytest

from recommender import Recommender, UsageError
from recommender.evaluation import baselines
from recommender.models.settings import SETTINGS
from recommender.store.protocol import TrainSettings
from tests.fixtures import query, run, run_json

PAGE = (Path(__file__).parents[1] / "docs" / "settings.md").read_text(encoding="utf-8")


def test_the_page_has_every_setting_with_its_default():
    listed = dict(re.findall(r"^\| `(\w+\.\w+)` \| ([\d.]+) \|", PAGE, re.MULTILINE))
    assert {name: float(value) for name, value in listed.items()} == {
        name: each.default for name, each in SETTINGS.items()
    }
    assert all(f"`{name.partition('.')[2]}`" in PAGE for name in baselines.SETTINGS)


def test_every_setting_changes_its_model(tmp_path):
    def results():
        lists = [
            films.recommend("1", model=model).to_frame()
            for model in ("blend", "graph", "next", "rule", "traits")
        ]
        lists.append(films.recommend(like=["Scream", "Halloween", "Psycho"]).to_frame())
        return [*(frame["score"].tolist() for frame in lists), films.genres("Alien")]

    with Recommender(tmp_path) as films:
        films.load("sample")
        films.train()
        before = results()
        for name, setting in SETTINGS.items():
            films.train(set={name: min(setting.least + 2, setting.most)})
            assert results() != before, name
            films.store.keep(TrainSettings())


def test_settings_last_until_they_are_undone(recommender):
    recommender.load("sample")
    assert "traits.rank=3" in run("train", "--set", "traits.rank=3", "--set", " Graph.Edges = 5").stderr
    recommender.train()
    assert list(recommender.factors().to_frame())[-1] == "trait_3"
    assert recommender.edges().to_frame().groupby("source").size().max() == 5
    assert recommender.evaluate("ratings", repeats=1)[0].traits == 3
    assert recommender.evaluate("ratings", repeats=1, set="traits.rank=2")[0].traits == 2
    assert not recommender.train(set=["traits.rank=default", "graph.edges=default"]).notes
    assert list(recommender.factors().to_frame())[-1] == "trait_32"


def test_a_persons_favourites_in_the_graph_follow_the_setting(on_neo4j, neo4j_server):
    on_neo4j.load("sample")
    on_neo4j.train(set={"rule.favourites": 1})
    on_neo4j.rate("ann", "Alien", 5)
    edges = query(neo4j_server, "MATCH (u:User)-[:AFFINE]->() WITH u, count(*) AS n RETURN max(n) AS most")
    assert edges == [{"most": 3}]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("rank=3", "Choose from blend.rank, traits.rank."),
        ("traits.rnak=3", "traits.rank"),
        ("ease.penalty=3", "no setting"),
        *(
            (f"traits.rank{value}", "whole number from 0 to 256")
            for value in ("", "=", "=2.5", "=-1", "=nan", "=1e9")
        ),
    ],
)
def test_a_wrong_setting_is_refused(sample, change, message):
    before = sample.store.state()
    with pytest.raises(UsageError, match=message):
        sample.train(set=change)
    assert sample.store.state() == before


def test_the_factors_give_the_order_of_the_predictions(sample):
    films, users = (sample.factors(users=each).to_frame() for each in (False, True))
    user = users.set_index("user").loc["7"]
    affinities = films.filter(like="trait_") @ user.filter(like="trait_") + films["bias"] + user["bias"]
    stars = [sample.predict("7", movie_id=movie)[0].stars for movie in films["movie_id"]]
    assert len(users) == 600 and affinities.corr(pd.Series(stars)) > 0.99


def test_the_edges_give_the_walks_scores(sample):
    edges = sample.edges().to_frame()
    scores = {row.movie_id: row.score for row in sample.recommend(like="id:1", model="graph", n=99)}
    assert edges[edges["source"] == "1"].set_index("target")["weight"].to_dict() == pytest.approx(scores)


@pytest.mark.parametrize("model", ["graph", "next", "rule"])
def test_the_command_prints_the_frame(sample, model):
    rows = run_json("edges", "--model", model, "--home", sample.home)
    assert rows and rows == sample.edges(model=model).to_frame().to_dict("records")
