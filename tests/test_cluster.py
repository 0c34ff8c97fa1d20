"""A real scheduler and real worker processes, all on loopback."""

import operator
import os
import shutil
import socket
import subprocess
import sys
import threading
from collections import Counter
from contextlib import closing
from dataclasses import replace
from itertools import islice

import numpy as np
import pytest

from foreread import ForereadError, Paper, Workspace
from foreread.cluster import connected
from foreread.demo import sample_entries
from foreread.recommend import Scorer
from tests.conftest import _missing
from tests.taxonomy.samples import NATURE


class Site:
    """A scheduler whose workers have a folder of their own, and no model or workspace in it."""

    def __init__(self, distributed, folder):
        self.folder, self.workers = folder, []
        self.cluster = distributed.LocalCluster(
            host="127.0.0.1",
            n_workers=0,
            dashboard_address=None,
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
        )
        self.scheduler, self.address = self.cluster.scheduler, self.cluster.scheduler_address

    def add_worker(self):
        options = "--host 127.0.0.1 --no-dashboard --dashboard-address 127.0.0.1:0 --no-nanny --nthreads 2"
        command = [sys.executable, "-m", "distributed.cli.dask_worker", self.address, *options.split()]
        own = {name: str(self.folder / "own") for name in ("FOREREAD_WORKSPACE", "FOREREAD_CACHE")}
        environment = os.environ | own | {"DASK_TEMPORARY_DIRECTORY": str(self.folder)}
        self.workers.append(subprocess.Popen(command, cwd=self.folder, env=environment))

    def close(self):
        for worker in self.workers:
            worker.kill()
            worker.wait()
        self.cluster.close()


@pytest.fixture(scope="module")
def distributed():
    try:
        import distributed
    except ImportError:
        _missing('needs Dask: pip install ".[cluster]"')
    return distributed


@pytest.fixture(scope="module")
def site(distributed, tmp_path_factory):
    with closing(Site(distributed, tmp_path_factory.mktemp("workers"))) as site:
        site.add_worker()
        site.add_worker()
        site.cluster.wait_for_workers(2, timeout=120)
        yield site


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    """Shared readers with learned models, a private reader, one who has steered, and one with no reads."""
    lab = Workspace(tmp_path_factory.mktemp("lab"))
    entries = [entry for entry in sample_entries() if entry.reader < "simulated-080"]
    lab.add(entries, source="sample")
    lab.add([replace(entry, reader="alice") for entry in entries[:12]], source="own", private=True)
    lab.add_reader("bob", private=True)
    lab.steer("mute", lab.forecast("simulated-040").concepts[0].id, reader="simulated-040")
    return lab


@pytest.fixture(autouse=True)
def _small_batches(monkeypatch):
    monkeypatch.setattr("foreread.batches._LARGEST_BATCH", 8)
    monkeypatch.setattr("foreread.store.catalogue.PAPERS_AT_ONCE", 100)
    monkeypatch.setattr("foreread.workspace.concepts.PAPERS_AT_ONCE", 100)


def test_lists_and_forecasts_equal_the_local_ones(lab, site):
    lists = list(lab.recommendations(top=4))
    assert not lists[0].notes  # the models are learned ones
    assert list(lab.recommendations(top=4, cluster=site.address)) == lists
    assert list(lab.forecasts(top=4, cluster=site.address)) == list(lab.forecasts(top=4))
    like = [lab.library("alice")[0].paper.id]
    assert lab.recommend("alice", like=like, cluster=site.address) == lab.recommend("alice", like=like)


def test_an_evaluation_equals_the_local_one_and_each_worker_fetches_the_corpus_once(lab, site, monkeypatch):
    fetches, get = Counter(), site.scheduler.handlers["publish_get"]

    def counted(names):
        fetches.update(names)
        return get(names=names)

    monkeypatch.setitem(site.scheduler.handlers, "publish_get", counted)
    methods = ["foreread", "cct", "popular"]
    there, here = lab.evaluate(methods=methods, cluster=site.address), lab.evaluate(methods=methods)
    assert repr(there.results) == repr(here.results)
    assert len(fetches) == len(methods) + 1  # one corpus for them all
    assert max(fetches.values()) <= len(site.scheduler.workers)


def test_new_papers_get_the_same_content_as_locally(site, tmp_path):
    contents = []
    for name, cluster in {"here": None, "there": site.address}.items():
        workspace = Workspace(tmp_path / name)
        workspace.add(islice(sample_entries(), 600), source="sample")
        contents.append(vars(workspace.corpus(cluster=cluster).content))
    here, there = contents
    assert len(here["vectors"]) > 100
    assert np.array_equal(here.pop("vectors"), there["vectors"])
    assert all((matrix != there[name]).nnz == 0 for name, matrix in here.items())


def test_workers_need_no_copy_of_the_text_model(
    distributed, site, workspace, model_folder, tmp_path, monkeypatch
):
    (tmp_path / "nature.ttl").write_text(NATURE, encoding="utf-8")
    workspace.use_taxonomy(tmp_path / "nature.ttl")
    workspace.use_classifier("semantic", model=shutil.copytree(model_folder, tmp_path / "model"))
    papers = [Paper(title) for title in ("Birds", "Oak trees", "Whales")]
    here, submit = workspace.classify(papers), distributed.Client.submit

    def without_the_files(*arguments, **options):
        shutil.rmtree(tmp_path / "model")
        return submit(*arguments, **options)

    monkeypatch.setattr(distributed.Client, "submit", without_the_files)
    assert workspace.classify(papers, cluster=site.address) == here
    assert any(paper.concepts for paper in here)
    assert not (tmp_path / "model").exists() and not (site.folder / "own").exists()


def test_nothing_stays_on_the_cluster_when_results_are_dropped(distributed, lab, site):
    def held():
        from foreread.cluster import _held

        return len(_held)

    with distributed.Client(site.address, set_as_default=False) as client:
        lists = lab.recommendations(method="popular", cluster=site.address)
        next(lists)
        assert client.list_datasets() and any(client.run(held).values())
        del lists
        assert not client.list_datasets() and not any(client.run(held).values())


def test_a_method_of_ones_own_runs_on_workers_or_is_refused_in_a_line(lab, site):
    here = os.getpid()

    class Elsewhere(Scorer):
        def scores(self, readers):
            assert os.getpid() != here
            return np.tile(self.corpus.popularity, (len(readers), 1)).astype(float)

    class Locked(Elsewhere):
        lock = threading.Lock()

    assert lab.evaluate(methods={"own": Elsewhere}, cluster=site.address).results[0].readers
    with pytest.raises(ForereadError, match="cannot be sent"):
        lab.evaluate(methods={"own": Locked}, cluster=site.address)


def test_results_are_the_same_when_the_workers_are_killed_half_way(lab, site):
    here = list(lab.recommendations(method="ubcf"))
    lists = lab.recommendations(method="ubcf", cluster=site.address)
    there = list(islice(lists, len(here) // 2))
    assert site.scheduler.tasks  # batches that are lost with their workers
    for worker in site.workers:
        worker.kill()
    site.add_worker()
    assert [*there, *lists] == here


def test_a_batch_that_kills_its_workers_is_reported_in_a_line(distributed, tmp_path):
    with closing(Site(distributed, tmp_path)) as site, connected(site.address) as cluster:
        site.scheduler.allowed_failures = 0
        site.add_worker()
        with pytest.raises(ForereadError, match="died on the same batch"):
            list(cluster(operator.call, os._exit, [1]))


def test_a_scheduler_that_stops_is_reported_in_a_line(distributed, tmp_path):
    site = Site(distributed, tmp_path)

    def parts():
        yield 1
        site.close()

    with connected(site.address) as cluster, pytest.raises(ForereadError, match="stopped answering"):
        list(cluster(max, 0, parts()))


def test_the_option_starts_a_local_cluster(distributed, run_json, tmp_path, monkeypatch):
    monkeypatch.setattr("foreread.cluster.cores", lambda: 1)
    path = tmp_path / "papers.jsonl"
    path.write_text('{"title": "Neural machine translation"}', encoding="utf-8")
    assert run_json("classify", path, "--cluster", "local") == run_json("classify", path)


@pytest.mark.parametrize("command", ["recommend --all", "forecast --all", "evaluate"])
def test_without_dask_the_option_says_how_to_install_it(run, monkeypatch, command):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert 'pip install ".[cluster]"' in run(*command.split(), "--cluster", "local", status=1).stderr


@pytest.mark.parametrize("address", ["", "locl", "http://127.0.0.1:8787"])
def test_what_is_no_address_is_refused(run, address):
    assert "is no cluster" in run("evaluate", "--cluster", address, status=2).stderr


def test_an_address_without_a_scheduler_is_reported(distributed, run, monkeypatch):
    monkeypatch.setattr("foreread.cluster._CONNECT_SECONDS", 0.2)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unused.getsockname()[1]}"
        assert "Cannot reach" in run("evaluate", "--cluster", address, status=1).stderr
