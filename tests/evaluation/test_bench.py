"""What a researcher needs: validation rows, baselines, folds, peers, and the figures behind a report."""

from functools import partial
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from loader.formats.sample import films as bundled
from recommender import DataError, Recommender, UsageError
from recommender.evaluation import designs, splits
from recommender.evaluation.ease import Ease
from recommender.evaluation.options import Experiment
from recommender.evaluation.protocols import PROTOCOLS
from recommender.models.training import Training
from tests.evaluation.test_protocols import random_ratings
from tests.fixtures import bare_graph, run, run_json, training_of

SAMPLE = training_of(bundled.read())
AT_RANDOM = [
    partial(splits.random_share, share=0.2),
    partial(splits.holdout, like_from=4),
    partial(splits.newcomers, like_from=4),
    splits.new_movies,
    splits.by_user,
]


def hidden_in(some):
    return np.concatenate([splits.pairs(split.hidden, split.users) for split in some])


def most_rated(training):
    counts = training.ratings.counts()
    return SimpleNamespace(scores=lambda histories: np.tile(counts, (len(histories), 1)))


@given(st.integers(0, 2**32), st.integers(0, 2**32))
@pytest.mark.parametrize(
    "design",
    [*(partial(designs.drawn, splitter=each) for each in AT_RANDOM), designs.cuts, designs.last_films],
)
def test_no_validation_row_is_tested_under_any_seed(design, seed, other):
    ours, theirs = (design(SAMPLE.ratings, Experiment(seed=each)) for each in (seed, other))
    validation = hidden_in(ours.validations)
    assert len(validation) and not np.isin(validation, hidden_in([*ours.tests, *theirs.tests])).any()
    for split in ours.validations:
        assert not np.isin(splits.pairs(split.train, split.taught), hidden_in(ours.tests[:1])).any()


@pytest.mark.parametrize("repeats", range(1, 6))
def test_fewer_cuts_validate_on_no_row_that_more_would_test(repeats):
    validation = designs.cuts(SAMPLE.ratings, Experiment(repeats=repeats, validation=True)).tests
    assert not np.isin(
        hidden_in(validation), hidden_in(designs.cuts(SAMPLE.ratings, Experiment()).tests)
    ).any()


def test_the_future_comes_after_all_that_is_learned_from():
    tests = designs.cuts(SAMPLE.ratings, Experiment()).tests
    assert [round(len(split.train.stars) / len(SAMPLE.ratings.stars), 2) for split in tests] == [
        0.5,
        0.6,
        0.7,
        0.8,
        0.9,
    ]
    assert all(split.train.times.max() < split.hidden.times.min() for split in tests)


@pytest.mark.parametrize("shape", [(15, 40), (60, 20)])
def test_ease_is_the_closed_form(shape):
    ratings = random_ratings(np.random.default_rng(0), *shape)
    x = ratings.matrix(ratings.stars / 5).toarray()
    inverse = np.linalg.inv(x.T @ x + 3 * np.eye(shape[1]))
    graph = bare_graph(shape[1])
    scores = Ease.fit(Training(ratings, graph, None), penalty=3, power=1, likes=0).scores(ratings)
    np.testing.assert_allclose(scores[x == 0], (x @ (-inverse / inverse.diagonal()))[x == 0], atol=1e-4)


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_a_peer_is_measured_in_every_protocol(sample, protocol):
    report = sample.evaluate(protocol, repeats=1, peers={"mine": most_rated})
    row = next(row for row in report if row.model == "mine")
    assert row.difference_se > 0 and "mine" in set(report.by_user()["model"])
    assert {"split", "part", "movie_id"} <= set(report.splits())


def test_a_peers_stars_and_genres_are_what_is_measured(sample):
    three = SimpleNamespace(scores=lambda histories: np.full((len(histories), 200), 3))
    report = sample.evaluate("ratings", repeats=1, peers={"three": lambda training: three})
    tested, row = report.splits().query("part == 'test'"), next(row for row in report if row.model == "three")
    assert row.rmse == pytest.approx(((tested["rating"] - 3) ** 2).mean() ** 0.5)
    assert row.difference == pytest.approx(row.rmse - report[0].rmse)

    def commonest(training):
        assert not training.graph.genre_matrix().any()
        return SimpleNamespace(genres=lambda labels: np.tile(labels.sum(axis=0), (200, 1)))

    with pytest.raises(UsageError, match="built in"):
        sample.evaluate("genres", peers={"combined": commonest})
    rows = {row.model: row.exact for row in sample.evaluate("genres", repeats=3, peers={"mine": commonest})}
    assert rows["mine"] == rows["prior"]


@pytest.mark.parametrize(
    ("peers", "message"),
    [
        ({"ease": most_rated}, "built in"),
        ({"mine": lambda training: object()}, "needs a method"),
        ({"mine": lambda training: SimpleNamespace(scores=lambda histories: np.zeros(3))}, "shape"),
        ({"mine": lambda _: SimpleNamespace(scores=lambda each: np.full((len(each), 200), np.nan))}, "NaN"),
    ],
)
def test_a_faulty_peer_is_named(sample, peers, message):
    with pytest.raises(UsageError, match=message):
        sample.evaluate("likes", models=["popular"], repeats=1, peers=peers)


def test_a_difference_has_the_paired_standard_error(sample):
    report = sample.evaluate("likes", repeats=1, cutoff=5, set={"ease.penalty": 77})
    gains = report.by_user().pivot(index="user", columns="model", values="ndcg")
    assert report.chosen["ease.penalty"] == 77 and report[0].difference is None
    for row in report[1:]:
        differences = gains[row.model] - gains["blend"]
        assert (row.difference, row.difference_se) == pytest.approx(
            (differences.mean(), differences.sem(ddof=0))
        )
    assert report[0].recall < sample.evaluate("likes", repeats=1, cutoff=20)[0].recall


@pytest.mark.parametrize("protocol", ["likes", "holdout", "future", "next", "ratings"])
def test_an_exported_split_gives_the_same_figure_as_folds(sample, protocol, tmp_path):
    same = "evaluate", protocol, "--home", sample.home
    first = run_json(*same, "--repeats", 1, "--export", tmp_path / "out")[0]
    folds = [
        part for name in ("train", "test") for part in (f"--{name}", tmp_path / "out" / f"split-1-{name}.csv")
    ]
    figure = {"ratings": "rmse", "holdout": "hit_rate"}.get(protocol, "ndcg")
    assert run_json(*same, *folds)[0][figure] == pytest.approx(first[figure], rel=0.02)
    assert pd.read_csv(tmp_path / "out" / "results.csv")["model"][0] == first["model"]
    assert "new or empty folder" in run(*same, "--export", tmp_path / "out").stderr


@pytest.mark.parametrize("loaded", [True, False])
def test_unknown_films_and_users_in_folds_are_counted(sample, loaded):
    rows = sample.evaluate("likes", repeats=1).splits().drop(columns="split")
    train, test = (rows[rows["part"] == part].drop(columns="part") for part in ("train", "test"))
    strange = pd.DataFrame({"user": ["1", "2", "nobody"], "movie_id": ["x", "x", "1"], "rating": 5})
    with Recommender(sample.home if loaded else None, server="embedded") as films:
        report = films.evaluate("likes", train=train, test=pd.concat([test, strange, train[:3]]))
        with pytest.raises(DataError, match="not in the training fold"):
            films.evaluate("new-user", train=train, test=test)
    notes = "\n".join(report.notes)
    assert "still tested: 2, of 1 films" in notes and "fold lacks: 1" in notes and "user and film: 3" in notes
    assert "nobody" in set(report.by_user()["user"]) and report[0].ndcg > report[-1].ndcg


def test_folds_without_a_header_with_recboles_or_out_of_order(sample, tmp_path):
    rows = sample.evaluate("likes", repeats=1).splits().drop(columns="split")
    typed = ["user_id:token", "item_id:token", "rating:float", "timestamp:float"]
    for part, own in rows.groupby("part"):
        own.drop(columns="part").to_csv(tmp_path / f"{part}.inter", sep="\t", header=typed, index=False)
        own.drop(columns="part").to_csv(tmp_path / f"{part}.base", sep="\t", header=False, index=False)

    def future(suffix, **options):
        folds = {part: tmp_path / f"{part}.{suffix}" for part in ("train", "test")}
        return sample.evaluate("future", models=["popular"], **folds, **options)

    report = future("inter")
    assert report == future("base", columns="user,movie,rating,timestamp")
    assert any("older than the last training row" in note for note in report.notes)
    with pytest.raises(DataError, match="have dates"):
        future("base", columns="user,movie,rating,-")


@pytest.mark.parametrize(
    "arguments",
    ["likes --train a.csv", "taste --train a.csv --test b.csv", "ratings --cutoff 5", "likes --cutoff 0",
     "next --repeats 2", "future --repeats 9", "likes --scale 10", "genres --validation", "likes --traits 4"],
)  # fmt: skip
def test_an_option_that_cannot_apply_is_refused(sample, arguments):
    result = run("evaluate", *arguments.split(), "--home", sample.home)
    assert result.exit_code == 2 and arguments.split()[1] in result.stderr
