import json
import pprint

import numpy as np
import pandas as pd
import pytest

from core import InputError, gymnasium_world, load_world, read_world, table_world

TABLE = pd.DataFrame(
    {
        "obs": [(0, 0), np.array([0, 1]), [0, 1], (0, 0)],
        "action": pd.Categorical(["go", "go", "back", "go"]),
        "next_obs": [np.array([0.0, 1.0]), (1, 1), (0, 0), (0, 1)],
        "reward": [0, 1, np.nan, 0],
        "done": [False, True, False, False],
    }
)


def test_a_table_gives_the_world_of_its_file():
    log = read_world(TABLE.to_csv().encode(), note=print).log
    assert log.states == ("(0, 0)", "(0, 1)", "(1, 1)") and log.done.sum() == 1
    for table in (
        TABLE,
        TABLE.set_index("action"),
        TABLE.to_dict("list"),
        TABLE.to_dict("records"),
    ):
        assert load_world(table, note=print).log == log
    renamed = TABLE.rename(columns={"obs": "von", "next_obs": "nach"})
    assert table_world(renamed, "state=von,next_state=nach", note=print).log == log


def test_counts_and_long_ids_are_exact():
    big = 2**63 + 1
    rows = pd.DataFrame([(big, 0, big + 1)] * 3 + [(big, 0, big)], columns=["s", "a", "sp"])
    world = table_world(rows.value_counts().to_frame().assign(reward=0.5))
    assert world.states == (str(big), str(big + 1))
    assert world.next_distribution(0, 0).tolist() == [0.25, 0.75]


def test_columns_with_no_names():
    rows = [(0, 7, 1), (1, 7, 2), (2, 8, 0)]
    for table in (rows, np.array(rows), pd.DataFrame(rows)):
        assert table_world(table).successor.tolist() == [[1, -1], [2, -1], [-1, 0]]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (pd.DataFrame({"s": [1, None], "a": 0, "sp": 1}), "Row 1: the state is empty"),
        (TABLE.head(0), "no rows"),
        (TABLE.rename(columns={"obs": "von"}), "which column is the state"),
        (TABLE["obs"], "this is a Series"),
        ([], "needs state"),
        (None, "this is a NoneType"),
    ],
)
def test_a_bad_table_names_its_fault(source, cause):
    with pytest.raises(InputError, match=cause):
        load_world(source)


@pytest.mark.parametrize(
    ("name", "ends"), [("FrozenLake8x8-v1", 11), ("CliffWalking-v1", 1), ("Taxi-v4", 4)]
)
def test_an_environment_steps_as_its_world_says(name, ends):
    environment = pytest.importorskip("gymnasium").make(name)
    world, inner = load_world(environment), environment.unwrapped
    assert world.states == tuple(map(str, inner.P)) and world.terminal.sum() == ends
    assert np.allclose(world.start, inner.initial_state_distrib)
    assert world.start[world.log.rows.state[0]] > 0
    state, _ = environment.reset(seed=0)
    for action in np.random.default_rng(0).integers(world.n_actions, size=500).tolist():
        lands, _, terminated, truncated, info = environment.step(action)
        assert world.next_distribution(state, action)[lands] >= info["prob"] - 1e-9
        assert world.terminal[lands] == terminated
        state = environment.reset()[0] if terminated or truncated else lands


@pytest.mark.parametrize("name", ["FrozenLake-v1", "CliffWalking-v1"])
def test_a_saved_transition_table_is_the_same_world(name):
    environment = pytest.importorskip("gymnasium").make(name)
    world, table = gymnasium_world(environment), environment.unwrapped.P
    for text in (json.dumps(table, default=int), pprint.pformat(table)):
        saved = read_world(text.encode())
        assert (saved.outcomes != world.outcomes).nnz == 0 and not saved.log.sampled
        assert saved.terminal.tolist() == world.terminal.tolist()


def test_an_environment_with_no_table_is_refused():
    with pytest.raises(InputError, match="BlackjackEnv has no transition table"):
        load_world(pytest.importorskip("gymnasium").make("Blackjack-v1"))


def changed_environments():
    gym = pytest.importorskip("gymnasium")
    wrap, lake = gym.wrappers, lambda **options: gym.make("FrozenLake-v1", **options)

    class NeverSlips(gym.Wrapper):
        """Takes only steps that the table allows, but with other chances."""

        def step(self, action):
            inner = self.unwrapped
            _, inner.s, reward, ended = max(inner.P[inner.s][action], key=lambda o: o[1])
            return inner.s, reward, ended, False, {}

    yield wrap.StickyAction(lake(), 0.25)
    yield wrap.StickyAction(gym.make("CliffWalking-v1"), 0.01)
    yield wrap.TransformAction(lake(is_slippery=False), lambda action: 3 - action, None)
    yield wrap.TransformObservation(lake(), lambda state: min(state, 14), None)
    yield wrap.FlattenObservation(lake())
    yield wrap.TimeAwareObservation(lake())
    yield NeverSlips(lake())
    yield gym.make("Taxi-v4", fickle_passenger=True)


def test_an_environment_that_leaves_its_table_is_refused():
    for environment in changed_environments():
        with pytest.raises(InputError, match="The table P does not describe"):
            load_world(environment)


def test_a_harmless_wrapper_passes_and_the_environment_is_left_as_it_was():
    gym = pytest.importorskip("gymnasium")
    for bare in (gym.make("FrozenLake8x8-v1"), gym.make("Taxi-v4", is_rainy=True)):
        wrapped = gym.wrappers.RecordEpisodeStatistics(gym.wrappers.TransformReward(bare, abs))
        state, _ = wrapped.reset(seed=0)
        assert load_world(wrapped).states == tuple(map(str, bare.unwrapped.P))
        assert bare.unwrapped.s == state and wrapped.episode_count == 0
