"""What a fresh server prepares is what its pages ask for."""

from pathlib import Path

import numpy as np
import pytest

from core.runtime.cache import Cache
from pages.ui.jobs import saved
from pages.ui.jobs.defaults import prepare
from pages.ui.jobs.session_jobs import POOL
from pages.ui.navigation import TITLES


@pytest.fixture(autouse=True)
def folder(monkeypatch, tmp_path):
    monkeypatch.setattr(saved, "FOLDER", tmp_path)


@pytest.mark.slow
def test_after_a_restart_every_page_opens_without_a_slow_job(open_page, monkeypatch, caplog):
    monkeypatch.setattr(POOL, "pinned", {})
    prepare()
    assert not caplog.records
    POOL.pinned = saved.load()
    monkeypatch.setattr(POOL, "_results", Cache(0))
    queues, wake = [], POOL._wake
    monkeypatch.setattr(POOL, "_wake", lambda queue: queues.append(queue) or wake(queue))
    for path in TITLES:
        open_page(path)
        assert all(isinstance(queue, int) for queue in queues), path
    open_page("train", steps=1, seed=5)
    assert "background" in queues


def test_results_of_other_source_are_not_used(monkeypatch):
    assert saved.load() == {}
    saved.save({b"key": 1})
    assert saved.load() == {b"key": 1}
    with monkeypatch.context() as edited:
        edited.setattr(saved, "_origin", lambda: b"other source")
        assert saved.load() == {}


def test_a_file_with_any_block_zeroed_or_cut_off_is_discarded(tmp_path):
    numbers, file = np.random.default_rng(0).random(2560), tmp_path / saved.NAME
    saved.save({b"key": numbers})
    assert (saved.load()[b"key"] == numbers).all()
    whole = file.read_bytes()
    for start in range(0, len(whole) - 512, 512):
        for rest in (bytes(512) + whole[start + 512 :], b""):
            file.write_bytes(whole[:start] + rest)
            assert saved.load() == {}


@pytest.mark.parametrize("step", ["write_bytes", "replace"])
def test_a_failed_save_keeps_the_last_one_and_leaves_no_draft(tmp_path, monkeypatch, step):
    def disk_is_full(*_):
        raise OSError("No space left on device")

    saved.save({b"key": 1})
    monkeypatch.setattr(Path, step, disk_is_full)
    assert not saved.save({b"key": 2})
    assert saved.load() == {b"key": 1} and list(tmp_path.iterdir()) == [tmp_path / saved.NAME]
