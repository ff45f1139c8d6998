"""Plain and compiled code give the same answers, and a process moves from one to the other by itself."""

import errno
import os
import pickle
import shutil
import subprocess
import sys
from contextlib import contextmanager
from functools import cache
from inspect import getmembers, isfunction

import numba
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from loader.core.packed import Ragged
from recommender import Recommender
from recommender.models.blend.formula import Formula
from recommender.models.blend.model import Blend
from recommender.models.numerics import compiler, jit, loops, vectors
from recommender.models.numerics.borrowing import give_type
from recommender.models.numerics.products import OPTIONS
from recommender.models.protocol import Scope
from recommender.models.ratings import Ratings
from tests.fixtures import tiny, training_of


@contextmanager
def plain():
    with pytest.MonkeyPatch.context() as patch:
        for name, value in {"_compiled": {}, "_hastened": set(), "_users": -(10**9), "MANY_CALLS": 0}.items():
            patch.setattr(jit, name, value)
        yield


def assert_same_rows(ask):
    compiled = list(ask())
    with plain():
        expected = list(ask())
    assert [(row.movie_id, row.paths) for row in compiled] == [(row.movie_id, row.paths) for row in expected]
    for name in ("score", "stars", "low", "high", "like_probability"):
        figures = [[getattr(row, name) for row in rows] for rows in (compiled, expected)]
        assert figures[0] == pytest.approx(figures[1], rel=2e-3, abs=2e-3)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"like": "Psycho (1960)"},
        {"genre": "Western", "offset": 100},
        {"model": "graph"},
        {"model": "next"},
        {"model": "traits"},
    ],
    ids=str,
)
def test_real_users_get_the_same_lists(latest, options):
    assert_same_rows(lambda: (row for user in range(1, 611, 40) for row in latest.recommend(user, **options)))


@settings(max_examples=25)
@given(st.lists(st.integers(0, 199), max_size=12, unique=True), st.integers(0, 12))
def test_any_newcomer_gets_the_same_list(sample, movies, liked):
    names = [f"id:{sample._home.trained().catalogue.index.ids[movie]}" for movie in movies]
    assert_same_rows(lambda: sample.recommend(like=names[:liked], dislike=names[liked:]))


@cache
def compiled_loop(name):
    return numba.njit(**OPTIONS)(getattr(loops, name))


def arguments_of(rng, length, width):
    table, values = (
        rng.normal(size=(20, width)).astype(np.float32),
        rng.normal(size=length + 1).astype(np.float32),
    )
    rows, weights = rng.integers(20, size=length, dtype=np.int32), rng.random(length, np.float32)
    places, square = (
        rng.permutation(length + 1).astype(np.int32),
        table.T @ table + np.eye(width, dtype=np.float32),
    )
    cells = np.flatnonzero(rng.random(400) < 0.2)
    pattern, entries = Ragged.group(cells // 20, cells % 20, 20), rng.random(len(cells), np.float32)
    give_type(pattern)
    return {
        "binned": (rows, weights, 20),
        "copy": (values[::-1].copy(), values),
        "cosines": (table, rows, table[0, : width // 2 + 1]),
        "diagonal": (square,),
        "dots": (table, rows, table[0]),
        "gram": (table, rows, weights, table[0]),
        "inverse": (square,),
        "largest": (values[:length],),
        "marked": (weights > 0.5,),
        "nth_largest": (np.where(values < -1, -np.inf, values.round(1)), width),
        "on_curve": (values[[0, -1, 0]].astype(float), values * 3),
        "peak": (values[:length],),
        "pick": (values, places),
        "put": (values, places[:width], 7),
        "quadratics": (table, rows, square),
        "row": (pattern, length % 20),
        "scatter": (values, places[:length], weights),
        "spans": (pattern, rows),
        "sparse_block": (pattern, entries, rows, np.unique(rows)),
        "sparse_sum": (pattern, entries, rows, weights, 20),
        "total": (weights,),
        "weighted_sum": (table, rows, weights),
    }


@pytest.mark.parametrize("name", [name for name, _ in getmembers(vectors, isfunction)])
@settings(max_examples=25)
@given(st.integers(0, 1000), st.integers(0, 70), st.integers(1, 35))
def test_each_loop_is_its_function(name, seed, length, width):
    outcomes = []
    for function in (compiled_loop(name), getattr(vectors, name)):
        arguments = arguments_of(np.random.default_rng(seed), length, width)[name]
        result = function(*arguments)
        outcomes.append(np.concatenate([np.ravel(each) for each in arguments]) if result is None else result)
    np.testing.assert_allclose(*outcomes, rtol=1e-3, atol=1e-3)


def test_fitted_mapped_and_extended_models_share_one_compilation(sample, tmp_path):
    Blend.fit(training_of(tiny())).score(Ratings.of([{0: 5}], 5), Scope())
    with Recommender(shutil.copytree(sample.home, tmp_path / "home"), server="embedded") as copy:
        copy.recommend(1, 2, genre="Drama")
        copy.add([{"movie_id": "new", "title": "New", "year": 2024, "genres": ["Drama"]}])
        copy.similar("Alien")
        copy.recommend(1)
    assert len(compiler._dispatcher(Formula.scores.__wrapped__, jit.IMPORTED).signatures) == 1


def test_a_model_that_compiled_code_has_used_can_go_to_a_worker():
    walk, history = Blend.fit(training_of(tiny())).walk, Ratings.of([{0: 5}], 5)
    sums = walk.sums(history)
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(walk)).sums(history), sums)


def test_code_that_was_imported_before_an_upgrade_is_not_kept():
    kept, outdated = (compiler._dispatcher(Formula.scores.__wrapped__, at) for at in (jit.IMPORTED, 0))
    assert kept.stats.cache_path and not outdated.stats.cache_path


def test_a_full_disk_does_not_stop_compiling(monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    def doubled(values):
        return 2 * values

    monkeypatch.setattr(numba.core.caching.FunctionCache, "save_overload", full)
    assert jit.jitted(doubled)(np.ones(1)).tolist() == [2]


MANY_LISTS = """
import sys, threading
from recommender import Recommender
from recommender.models.numerics import jit

recommender = Recommender(sys.argv[1])
for user in range(1, jit.MANY_CALLS):
    recommender.recommend(user)
assert "numba" not in sys.modules
recommender.recommend(1)
for thread in set(threading.enumerate()) - {threading.current_thread()}:
    thread.join()
assert len(jit._compiled) == 6, jit._compiled
"""


def test_after_many_lists_a_process_loads_what_another_compiled(sample):
    sample.recommend(1)
    command = [sys.executable, "-c", MANY_LISTS, sample.home]
    log = subprocess.check_output(command, env=os.environ | {"NUMBA_DEBUG_CACHE": "1"}, text=True)
    assert log.count("data loaded") == 6 and "data saved" not in log
