import os
import subprocess
import sys
import threading
import time

import psutil
import pytest

from benchmarks.harness import ROOT
from core.runtime.cache import Cache, fingerprint
from pages.ui.jobs import pool as jobs
from pages.ui.jobs import session_jobs
from pages.ui.jobs.crowd import Crowd
from pages.ui.jobs.pool import Job, Pool, Watcher
from pages.ui.jobs.session_jobs import SessionJobs
from tests.pages.frame.slow_work import (
    count_calls,
    die,
    fit_probes,
    priority,
    refuse,
    say_nothing,
    until_file,
)


def job(function, *args, seconds=1, **where):
    return Job(fingerprint((function, *args)), function, args, seconds, **where)


def eventually(condition):
    for _ in range(3000):
        if condition():
            return True
        time.sleep(0.01)
    return False


@pytest.fixture
def gate(tmp_path):
    yield tmp_path / "gate"
    (tmp_path / "gate").touch()


def test_visitors_share_a_job_and_stop_detaches_only_one(gate):
    pool, first, second = Pool(1, Cache(2**20)), Watcher(), Watcher()
    shared = pool.submit(job(until_file, str(gate)), first)
    assert pool.submit(job(until_file, str(gate)), second) is shared
    pool.release(shared, first)
    assert eventually(lambda: shared.partial == "halfway")
    gate.touch()
    assert shared.ended.wait(30) and shared.done
    assert pool.submit(job(until_file, str(gate)), first).result == shared.result


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux names its scheduling classes")
def test_a_slow_job_is_merely_nice_and_has_one_thread():
    asked = Pool(1, Cache(2**20)).submit(job(priority), Watcher())
    assert asked.ended.wait(60)
    assert asked.result == (min(os.nice(0) + 5, 19), os.sched_getscheduler(0), "1")


def test_a_hosted_worker_fits_probes_without_loading_pandas(monkeypatch):
    monkeypatch.setenv("WMLAB_PROFILE", "hosted")
    fitted = Pool(1, Cache(2**20)).submit(job(fit_probes), Watcher())
    assert fitted.ended.wait(60) and fitted.result == ([1, 1], False)


def test_jobs_queue_and_an_abandoned_one_stops(gate, tmp_path, monkeypatch):
    monkeypatch.setattr(jobs, "GRACE_SECONDS", 0.05)
    pool, leaver = Pool(1, Cache(2**20)), Watcher()
    running = pool.submit(job(until_file, str(gate)), leaver)
    assert eventually(lambda: running.state == "running")
    own = pool.submit(job(until_file, str(gate) + "2"), leaver)
    other = pool.submit(job(until_file, str(tmp_path)), Watcher())
    assert [pool.place(each) for each in (running, own, other)] == [0, 1, 2]
    leaver.connected = lambda: False
    assert other.ended.wait(30) and own.ended.wait(30)
    assert (running.state, own.state, other.state) == ("stopped", "stopped", "done")


def test_a_sequel_starts_before_a_later_visitors_job(gate, tmp_path):
    pool, early, late = Pool(1, Cache(2**20)), Watcher(), Watcher()
    first, sequel = job(until_file, str(gate)), job(until_file, str(tmp_path / "never"), turn=0)
    early.sequels[until_file] = lambda result: pool.submit(sequel, early)
    pool.submit(first, early)
    other = pool.submit(job(until_file, str(tmp_path / "other")), late)
    gate.touch()
    assert eventually(lambda: sequel.state == "running") and pool.place(other) == 1
    pool.release(other, late)
    pool.release(sequel, early)


def test_long_jobs_leave_a_worker_for_short_ones(gate, tmp_path):
    pool, greedy = Pool(2, Cache(2**20)), Watcher()
    long = [pool.submit(job(until_file, f"{gate}{n}", seconds=100), greedy) for n in range(3)]
    assert pool.submit(job(until_file, str(tmp_path)), Watcher()).ended.wait(30)
    assert [each.state for each in long] == ["running", "waiting", "waiting"]
    for each in reversed(long):
        pool.release(each, greedy)
    assert all(each.ended.wait(30) for each in long)


def test_a_dead_worker_and_a_refusal_are_reported_and_the_next_job_runs(tmp_path):
    pool, outcomes = Pool(1, Cache(2**20)), []
    for each in (job(die), job(refuse), job(until_file, str(tmp_path))):
        assert pool.submit(each, Watcher()).ended.wait(30)
        outcomes.append((each.state, each.error[:18]))
    assert outcomes == [("failed", "The worker process"), ("refused", "Too large."), ("done", "")]


def test_quick_and_named_queues_each_keep_one_process_apart_from_slow_work(gate, tmp_path):
    pool, watcher = Pool(1, Cache(0), stage_bytes=2**20), Watcher()

    def result(each):
        assert pool.submit(each, watcher).ended.wait(30)
        return each.result

    slow = pool.submit(job(until_file, str(gate)), watcher)
    first, second = (result(job(count_calls, queue=0)) for _ in range(2))
    assert second == 2 * first
    named = {result(job(until_file, str(tmp_path), queue="model")) for _ in range(2)}
    assert len(named) == 1 and named != set(first) and slow.state == "running"


def test_stop_frees_a_worker_that_never_reports(tmp_path):
    pool, watcher, begun = Pool(1, Cache(0)), Watcher(), tmp_path / "begun"
    silent = pool.submit(job(say_nothing, str(begun)), watcher)
    following = pool.submit(job(until_file, str(tmp_path)), Watcher())
    assert eventually(begun.exists)
    pool.release(silent, watcher)
    assert following.ended.wait(60) and (silent.state, following.state) == ("stopped", "done")
    assert not psutil.pid_exists(int(begun.read_text()))


def test_a_worker_in_silent_work_ends_with_its_server(tmp_path):
    begun = tmp_path / "begun"
    code = (
        "from pages.ui.jobs.worker import Worker;"
        "from tests.pages.frame.slow_work import say_nothing;"
        f"Worker(False, 0).run(say_nothing, ({str(begun)!r},), print)"
    )
    with subprocess.Popen([sys.executable, "-c", code], cwd=ROOT) as server:
        assert eventually(begun.exists)
        worker = psutil.Process(int(begun.read_text()))
        server.kill()
    assert eventually(lambda: not worker.is_running() or worker.status() == "zombie")


@pytest.fixture
def held_pool(monkeypatch):
    """A pool whose jobs all wait."""
    pool = Pool(1, Cache(0))
    monkeypatch.setattr(pool, "_wake", lambda queue: None)
    monkeypatch.setattr(session_jobs, "POOL", pool)
    return pool


def ask(visitor, name, seconds):
    return visitor.request(until_file, (name,), seconds, None, 0)


def test_a_follow_up_keeps_its_visitors_turn_but_a_heap_of_work_does_not(held_pool):
    early, late = SessionJobs(), SessionJobs()
    training, other = ask(early, "training", 2), ask(late, "other", 2)
    probes, heap = ask(early, "probes", 3), ask(early, "heap", 100)
    assert [held_pool.place(each) for each in (training, probes, other, heap)] == [1, 2, 3, 4]
    early.begin_run()
    early.release_unasked()
    assert held_pool.place(ask(early, "afresh", 2)) == 2


def test_a_newer_slider_move_drops_the_one_that_has_not_begun(held_pool):
    visitor = SessionJobs()
    old = ask(visitor, "old", 0.1)
    visitor.begin_run()
    new = ask(visitor, "new", 0.1)
    held_pool._end(new, "done", None)
    visitor.wait([new], "", None)
    assert old.state == "stopped" and held_pool.quick_backlog() == 0


def test_drags_are_given_up_before_seeds_and_both_come_back(held_pool, monkeypatch):
    monkeypatch.setattr(session_jobs, "CROWD", Crowd(quick_workers=2))
    shed = []
    for number in range(1, 121):
        ask(SessionJobs(), str(number), 0)
        if number in (1, 60, 120):
            shed.append((session_jobs.crowded(), session_jobs.overloaded()))
    assert shed == [(False, False), (True, False), (True, True)]
    monkeypatch.setattr("pages.ui.jobs.crowd.RECENT_SECONDS", -1)
    assert not session_jobs.crowded()


def test_a_class_comes_in_by_turns_and_the_queue_at_the_door_counts_as_a_jam():
    crowd, inside, leave = Crowd(quick_workers=1), [], threading.Event()

    def arrive():
        with crowd.arrival():
            inside.append(True)
            leave.wait(60)

    visitors = [threading.Thread(target=arrive) for _ in range(12)]
    for visitor in visitors:
        visitor.start()
    while len(inside) + len(crowd._outside) < 12 or len(inside) < 2:
        time.sleep(0.01)
    assert len(inside) == 2 and crowd.jammed() and crowd.pressure(0) > 1
    leave.set()
    for visitor in visitors:
        visitor.join()
    assert len(inside) == 12 and crowd.pressure(0) == 0
