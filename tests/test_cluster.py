"""Training on a real Dask scheduler and workers, on loopback."""

import shutil
import socket
import subprocess
import sys
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import dask
import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster, Security

import recommender as package
from benchmarks.dask_processes import own_cluster
from recommender import Recommender, ReelgraphError, Server, cluster
from recommender.models import ratings
from recommender.models.numerics.blocks import Blocks
from recommender.store.neo4j import cuts
from tests.fixtures import query, run

QUICK = {"traits.sweeps": 3, "next.candidates": 10}


@pytest.fixture(scope="module")
def two_workers(tmp_path_factory):
    with own_cluster(tmp_path_factory.mktemp("dask"), 2) as processes:
        yield processes


def top_tens(recommender, model, users):
    return [
        {row.movie_id for row in recommender.recommend(user, model=model, reasons=False)} for user in users
    ]


def all_top_tens(recommender, users):
    return {model: top_tens(recommender, model, users) for model in recommender.overview()[0].models}


def assert_agreement(one, other):
    assert one.keys() == other.keys()
    for model in one:
        assert np.mean([a == b for a, b in zip(one[model], other[model], strict=True)]) >= 0.97, model


def test_a_cluster_trains_what_this_machine_does(recommender, two_workers, monkeypatch):
    recommender.load("sample")
    recommender.rate("ann", "Alien", 5)
    recommender.add(
        [{"user": "1", "movie_id": "7"}, {"user": "zed", "movie_id": "new", "title": "New", "rating": 4}]
    )
    recommender.unrate("2", movie_id=recommender.export("2")[0].movie_id)
    users = ["ann", "zed", *map(str, range(1, 60))]
    recommender.train(set=QUICK)
    here, edges = all_top_tens(recommender, users), recommender.edges(model="rule").to_frame()

    monkeypatch.setattr(ratings, "BLOCK", 5000)
    assert run("train", "--cluster", two_workers.address).exit_code == 0
    assert_agreement(here, all_top_tens(recommender, users))
    pd.testing.assert_frame_equal(edges, recommender.edges(model="rule").to_frame())
    assert not list(recommender.home.glob("*/cut-*"))


@pytest.mark.long
def test_ml_1m(ml_1m, two_workers, tmp_path):
    users = [str(user) for user in range(1, 6041, 40)]
    with Recommender(shutil.copytree(ml_1m.home, tmp_path / "home"), server="embedded") as copy:
        copy.train(cluster=two_workers.address)
        assert_agreement(all_top_tens(ml_1m, users), all_top_tens(copy, users))


def test_a_cut_stays_as_it_was_while_events_arrive(on_tiny):
    def rows(cut):
        table = cut.read(list(cut.sizes), [*"123456"]).astype(object)
        return sorted(map(str, table.where(table.notna(), None).to_numpy().tolist()))

    on_tiny.rate("ann", "Alien", 5)
    on_tiny.add([{"user": "a", "movie_id": "3", "timestamp": 1_600_000_000}, {"user": "a", "movie_id": "4"}])
    with on_tiny.store.cut() as cut:
        before = rows(cut)
        assert len(before) == 9 and list(cut.sizes) == ["a", "ann", "b", "c"]
        for user in ("a", "ann", "new"):
            on_tiny.rate(user, "Alien", 1)
            on_tiny.add([{"user": user, "movie_id": "6", "title": "Heat", "rating": 2}])
        on_tiny.unrate("b", "Aliens")
        assert rows(cut) == before
    with on_tiny.store.cut() as cut:
        assert len(rows(cut)) == 9 + 4 - 1


def test_a_killed_trainings_cut_goes_with_the_next(on_neo4j, neo4j_server, monkeypatch):
    on_neo4j.load(pd.DataFrame({"user": [*"aab"], "title": ["Alien", "Heat", "Alien"], "rating": 4}))
    (left_open := on_neo4j.store.cut()).__enter__()
    on_neo4j.rate("a", "Alien", 1)
    copies = "MATCH (n) WHERE n.reelgraphCut IS NOT NULL OR n.cut IS NOT NULL RETURN count(n) AS n"
    assert query(neo4j_server, copies) == [{"n": 2}]
    on_neo4j.train()
    assert query(neo4j_server, copies) == [{"n": 0}]
    left_open.__exit__(None, None, None)


@contextmanager
def at_pass(monkeypatch, number, act):
    """Do something just as so many passes have been sent to the workers."""
    passes, wait = iter(range(10**6)), cluster.Cluster._wait

    def counted(self, futures):
        if next(passes) == number:
            act()
        wait(self, futures)

    with monkeypatch.context() as patch:
        patch.setattr(cluster.Cluster, "_wait", counted)
        yield
    assert next(passes) > number


def test_a_killed_worker_changes_nothing(recommender, tmp_path, monkeypatch):
    recommender.load("sample")
    recommender.train(set=QUICK)
    users = list(map(str, range(100, 160)))
    here = all_top_tens(recommender, users)

    with own_cluster(tmp_path, 2) as processes:

        def kill_and_rate():
            for user in ("1", "99"):  # one of each worker's
                recommender.add(
                    [{"user": user, "movie_id": str(movie), "rating": 1} for movie in range(1, 100)]
                )
            processes.workers[0].kill()

        with at_pass(monkeypatch, 150, kill_and_rate):
            recommender.train(cluster=processes.address)
        assert all_top_tens(recommender, users) == here

        with (
            at_pass(monkeypatch, 20, processes.scheduler.kill),
            pytest.raises(ReelgraphError, match="stopped answering"),
        ):
            recommender.train(cluster=processes.address)
    assert all_top_tens(recommender, users) == here


def refusal(recommender, address):
    """One line, with the old model serving."""
    before = recommender.store.state().train_id
    result = run("train", "--cluster", address)
    assert result.exit_code and result.stderr.count("\n") == 1
    assert recommender.store.state().train_id == before and recommender.recommend("a")
    return result.stderr


def test_no_scheduler_no_workers_and_another_version(tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 2)
    with Recommender() as recommender, socket.create_server(("127.0.0.1", 0)) as silent:
        recommender.load(pd.DataFrame({"user": [*"abb"], "title": ["Alien", "Heat", "Alien"], "rating": 4}))
        recommender.train()
        assert "No Dask scheduler answers" in refusal(recommender, f"127.0.0.1:{silent.getsockname()[1]}")
        assert "no scheduler's address" in refusal(recommender, "films://x")

        other = shutil.copytree(Path(package.__file__).parent, tmp_path / "other" / "recommender")
        (other / "more.py").write_text("CHANGED = True")
        with own_cluster(tmp_path, 0) as processes:
            assert "has no workers" in refusal(recommender, processes.address)
            processes.add_workers(1, cwd=other.parent)
            assert "has Reelgraph 0." in refusal(recommender, processes.address)


def test_a_worker_that_cannot_reach_the_store_says_so_without_the_password(on_tiny, two_workers, monkeypatch):
    cut = type(on_tiny.store).cut

    def unreachable(store):
        """As the workers would find it from another machine."""
        with cut(store) as own, socket.socket() as closed:
            closed.bind(("127.0.0.1", 0))
            server = Server(f"bolt://127.0.0.1:{closed.getsockname()[1]}", "neo4j", "a-secret-password")
            first = server if own.read.func is cuts.read_users else on_tiny.home / "elsewhere" / "cut"
            yield own._replace(read=partial(own.read.func, first, *own.read.args[1:]))

    monkeypatch.setattr(type(on_tiny.store), "cut", contextmanager(unreachable))
    line = refusal(on_tiny, two_workers.address)
    assert "A worker cannot read the store" in line
    with Client(two_workers.address, set_as_default=False) as client:
        tasks = client.run_on_scheduler(lambda dask_scheduler: str(list(dask_scheduler.transition_log)))
        shown = line + two_workers.log + tasks + str(client.get_events())
    assert "read_block" in tasks and "a-secret-password" not in shown


def test_local_training_does_not_import_dask(tmp_path):
    script = (
        "import sys; from recommender import Recommender; films = Recommender(); "
        "films.load(sys.argv[1]); films.train(); assert not {'dask', 'distributed'} & set(sys.modules)"
    )
    (path := tmp_path / "ratings.csv").write_text("user,title,rating\na,Alien,4\nb,Heat,5\n")
    assert subprocess.run([sys.executable, "-c", script, path]).returncode == 0


def test_tls(tmp_path):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    request = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=localhost"]
    subprocess.run([*request, "-keyout", key, "-out", certificate], check=True, capture_output=True)
    own = {"cert": str(certificate), "key": str(key)}
    tls = {"ca-file": own["cert"], "client": own, "scheduler": own, "worker": own}
    with pytest.raises(ReelgraphError, match="No TLS connection"), cluster.connected("tls://127.0.0.1:1"):
        pass
    with (
        dask.config.set({f"distributed.comm.tls.{name}": value for name, value in tls.items()}),
        LocalCluster(
            n_workers=1,
            processes=False,
            protocol="tls://",
            host="127.0.0.1",
            dashboard_address=None,
            security=Security(),
        ) as local,
        cluster.connected(local.scheduler_address) as engine,
    ):
        assert Blocks([[[1, 2], [3]]], engine).sum(len) == 3
