"""The rule in both of its forms: against a graph worked out on paper, and against each other."""

from dataclasses import replace
from math import sqrt

import numpy as np
import pytest

from recommender import NotReadyError, Recommender
from tests.fixtures import put, query, tiny

# a likes Alien and Blade Runner:  Scott 1, Weaver 1/2, Ford 1/2, Sci-Fi 1, Horror 1/2
# b likes Prometheus and Aliens:   Scott 1/2, Cameron 1/2, Weaver 1/2, Rapace 1/2, Sci-Fi 1
# c likes Witness:                 Weir 1, Ford 1, Drama 1
SCOTT_SCIFI = (1 * 1 + 1 / 2 * 1) / 3
WEAVER_SCIFI = (1 / 2 * 1 + 1 / 2 * 1) / 3
SCOTT_WEAVER = (1 * 1 / 2 + 1 / 2 * 1 / 2) / 3
ON_PAPER = {
    "a": {"Prometheus": sqrt(SCOTT_SCIFI), "Aliens": sqrt(WEAVER_SCIFI / 2)},
    "b": {
        "Alien": sqrt(SCOTT_SCIFI / 2) + sqrt(WEAVER_SCIFI / 2) + sqrt(SCOTT_WEAVER / 4),
        "Blade Runner": sqrt(SCOTT_SCIFI / 2),
    },
    "c": {},
}


def test_the_scores_worked_out_on_paper(on_tiny):
    for user, expected in ON_PAPER.items():
        rows = on_tiny.recommend(user, model="rule")
        assert [row.title for row in rows] == list(expected)
        assert [row.score for row in rows] == pytest.approx(list(expected.values()))


def test_films_passed_in_score_like_a_stored_user(on_tiny):
    rows = on_tiny.recommend(like=["Prometheus", "Aliens"], model="rule")
    assert {row.title: row.score for row in rows} == pytest.approx(ON_PAPER["b"])


def test_each_row_names_its_entities_and_the_liked_films_that_lead_to_them(on_tiny):
    assert on_tiny.recommend("b", model="rule")[0].reasons == (
        "Ridley Scott directed Prometheus, which you liked",
        "Sigourney Weaver is in Aliens, which you liked",
        "Sci-Fi, like Aliens and Prometheus",
    )


def test_taste(on_tiny):
    assert [
        (row.name, row.likeability, row.films) for row in on_tiny.taste("a", n=1) if row.kind != "trait"
    ] == [
        ("Ridley Scott", 1, ("Alien", "Blade Runner")),
        ("Harrison Ford", 0.5, ("Blade Runner",)),
        ("Sci-Fi", 1, ("Alien", "Blade Runner")),
    ]


def test_the_like_threshold(on_tiny):
    on_tiny.train(like_from=5)
    assert [row.title for row in on_tiny.recommend("a", model="rule")] == ["Prometheus", "Aliens"]
    assert on_tiny.recommend("a", model="rule")[0].score == pytest.approx(sqrt(1 / 3))


def test_without_people_the_rule_names_the_cure(recommender):
    dataset = tiny()
    without_makers = {kind: table[:0] if kind.is_maker else table for kind, table in dataset.links.items()}
    put(recommender.store, replace(dataset, links=without_makers), replace=False)
    recommender.train()
    with pytest.raises(NotReadyError, match="Load it again"):
        recommender.recommend("a", model="rule")


@pytest.mark.parametrize("real", [False, pytest.param(True, marks=pytest.mark.long)])
def test_cypher_and_the_sparse_form_agree(on_neo4j, neo4j_server, data_dir, tmp_path, real):
    sources, count = ([data_dir / "hetrec", data_dir / "ml-25m-catalog"], 200) if real else (["sample"], 40)
    with Recommender(tmp_path, server="embedded") as embedded:
        for recommender in (on_neo4j, embedded):
            recommender.load(*sources)
            recommender.train()
        users = np.random.default_rng(0).choice(embedded.store.read().user_ids, count, replace=False).tolist()
        for user in users:
            traversed, multiplied = (r.recommend(user, model="rule", n=100) for r in (on_neo4j, embedded))
            assert [(r.movie_id, r.reasons) for r in traversed] == [
                (r.movie_id, r.reasons) for r in multiplied
            ]
            assert [r.score for r in traversed] == pytest.approx([r.score for r in multiplied], rel=1e-12)
            assert on_neo4j.taste(user, n=30) == embedded.taste(user, n=30)

    pairs = query(
        neo4j_server,
        """MATCH (a)-[r:AFFINITY]->(b)
           WITH labels(a) + labels(b) AS kinds, collect({
             director: a.directorId, actor: coalesce(a.actorId, b.actorId),
             genre: CASE WHEN b:Genre THEN b.name END, weight: r.weight}) AS pairs
           UNWIND range(0, size(pairs) - 1, size(pairs) / 20) AS i
           RETURN pairs[i] AS pair""",
    )
    assert len(pairs) >= 60
    for pair in (row["pair"] for row in pairs):
        weight = pair.pop("weight")
        assert on_neo4j.store.affinity(**pair) == pytest.approx(weight, rel=1e-12)


def test_holdout_on_ml_1m(ml_1m):
    rows = {row.model: row.hit_rate for row in ml_1m.evaluate("holdout", models=["rule"], repeats=1)}
    assert rows["rule"] >= 0.72
    assert rows["popular"] == pytest.approx(0.90, abs=0.02)
