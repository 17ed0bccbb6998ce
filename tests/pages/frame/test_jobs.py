import os
import subprocess
import sys
import time
from dataclasses import replace

import psutil
import pytest

from benchmarks.harness import ROOT
from core.errors import InputError
from core.runtime.cache import Cache, fingerprint
from pages.ui.jobs import pool as jobs
from pages.ui.jobs import session_jobs, worker
from pages.ui.jobs.pool import Job, Pool, Watcher
from pages.ui.jobs.profile import PROFILE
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


def job(function, *args, **where):
    return Job(fingerprint((function, *args)), function, args, **where)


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
    assert asked.result == (min(os.nice(0) + 6, 19), os.sched_getscheduler(0), "1")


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


@pytest.mark.parametrize("frugal", [False, True])
def test_a_small_host_keeps_no_result_for_a_visitor_who_has_gone(monkeypatch, frugal):
    monkeypatch.setattr(session_jobs, "PROFILE", replace(PROFILE, frugal=frugal))
    done, running = (Job(b"", print, (), state=state) for state in ("done", "running"))
    own = SessionJobs(watched={b"done": done, b"running": running})
    own.online.set()
    own.disconnect()
    assert list(own.watched.values()) == ([running] if frugal else [done, running])
    assert not own.online.is_set()


def test_a_job_that_would_take_too_long_is_refused_by_processor_time():
    limit = PROFILE.job_seconds
    for spent, done in ((limit - 1, 0.99), (limit - 1, 0), (1, 1e-9), (10, 10 / limit)):
        worker._check_time(spent, done)
    for spent, done in ((limit + 1, 0.99), (limit / 2, 0.4), (10, 1 / limit)):
        with pytest.raises(InputError, match="Choose smaller settings"):
            worker._check_time(spent, done)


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
        process = psutil.Process(int(begun.read_text()))
        server.kill()
    assert eventually(lambda: not process.is_running() or process.status() == "zombie")


@pytest.fixture
def held_pool(monkeypatch):
    """A pool whose jobs all wait."""
    pool = Pool(1, Cache(0))
    monkeypatch.setattr(pool, "_wake", lambda queue: None)
    monkeypatch.setattr(session_jobs, "POOL", pool)
    return pool


def ask(visitor, name, quick=False):
    return visitor.request(until_file, (name,), quick, None, 0)


def test_a_follow_up_keeps_its_visitors_turn_but_a_heap_of_work_does_not(held_pool):
    early, late = SessionJobs(), SessionJobs()
    training = ask(early, "training")
    other, probes, heap = ask(late, "other"), ask(early, "probes"), ask(early, "heap")
    assert [held_pool.place(each) for each in (training, probes, other, heap)] == [1, 2, 3, 4]
    early.begin_run()
    early.release_unasked()
    assert not early.turns and held_pool.place(other) == 1


def test_a_newer_slider_move_drops_the_one_that_has_not_begun(held_pool):
    visitor = SessionJobs()
    old = ask(visitor, "old", quick=True)
    visitor.begin_run()
    new = ask(visitor, "new", quick=True)
    visitor.release_unasked()
    assert old.state == "stopped" and held_pool.place(new) == 1


def test_the_pool_is_busy_when_quick_work_queues_and_not_for_slow_work(held_pool):
    for number in range(10):
        ask(SessionJobs(), f"slow {number}")
    assert not held_pool.busy()
    for number in range(jobs.MOST_WAITING + 1):
        ask(SessionJobs(), f"quick {number}", quick=True)
    assert held_pool.busy()


def test_a_crowd_keeps_the_pool_busy_with_no_queue_until_it_has_gone(held_pool, monkeypatch):
    for number in range(jobs.MOST_VISITORS + 1):
        assert not held_pool.busy()
        visitor = SessionJobs(jobs.Watcher(lambda: True))
        ask(visitor, f"quick {number}", quick=True)
        visitor.release_all()
    assert held_pool.busy()
    monkeypatch.setattr(jobs, "RECENT_SECONDS", 0)
    assert not held_pool.busy()
