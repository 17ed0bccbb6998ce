from dataclasses import replace

import pytest

from core import Grid, RolloutSettings, grid_world, read_world, run_rollouts
from core.experiments.memory.trace import trace_rollout
from core.runtime.cache import Cache
from pages.rollouts import LESSON
from pages.ui.context import PageContext
from pages.ui.jobs.session_jobs import POOL
from pages.ui.lessons.memory import rollouts, traced
from pages.ui.state.session import Session

WORLDS = {
    "grid": grid_world(Grid(("..#.", "...."), slip=0.1)),
    "log": read_world(b"s,a,sp\n" + b"x,go,y\ny,go,z\nz,go,x\nx,go,z\nz,go,x\n" * 4),
}


@pytest.mark.parametrize("repeats", [1, 3, 5])
@pytest.mark.parametrize("name", WORLDS)
def test_workers_give_what_one_process_gives(name, repeats):
    ctx, world = PageContext(LESSON, Session()), WORLDS[name]
    settings = RolloutSettings(dim=32, repeats=repeats, rollouts=50, seed=4)
    expected = run_rollouts(world, settings).summary()
    assert ("held_out" in expected) == (name == "log")
    assert rollouts(ctx, world, settings).summary() == expected
    assert traced(ctx, world, settings).raw == trace_rollout(world, settings).raw


def test_a_move_of_beta_writes_and_cleans_up_nothing_again(monkeypatch):
    cache, settings = Cache(2**22), RolloutSettings(dim=32, rollouts=50)
    expected = run_rollouts(WORLDS["grid"], replace(settings, beta=12)).summary()
    run_rollouts(WORLDS["grid"], settings, cache=cache)
    for work in ("writing.write_counts", "rollouts.cleanup_rollouts", "rollouts.sample_paths"):
        monkeypatch.setattr(f"core.experiments.memory.{work}", None)
    again = run_rollouts(WORLDS["grid"], replace(settings, beta=12), cache=cache)
    assert again.summary() == expected


@pytest.mark.parametrize("repeats", [2, 5])
def test_a_busy_server_gives_one_seed_first_and_then_the_same_numbers(monkeypatch, repeats):
    monkeypatch.setattr(POOL, "busy", lambda: True)
    ctx, world = PageContext(LESSON, Session()), WORLDS["grid"]
    settings = RolloutSettings(dim=32, repeats=repeats, rollouts=50, seed=90 + repeats)
    first = rollouts(ctx, world, settings, preview=True)
    assert first.summary() == run_rollouts(world, replace(settings, repeats=1)).summary()
    assert ctx.session.jobs.put_off and not ctx.session.jobs.busy
    ctx.session.jobs.begin_run()
    ctx.session.jobs.stayed = True
    final = rollouts(ctx, world, settings, preview=True)
    assert final.summary() == run_rollouts(world, settings).summary()
    assert not ctx.session.jobs.put_off
