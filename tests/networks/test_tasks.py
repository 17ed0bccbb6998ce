import itertools
from collections import defaultdict

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from core.errors import InputError
from core.io.loading import read_world
from core.networks.loss import cross_entropy, frequency_loss
from core.tasks.make_task import MAX_CELLS, make_task
from core.tasks.task import bayes_filter, fresh_batches, sample_walks
from core.worlds.grid import DOWN, LEFT, RIGHT, UP, Grid
from core.worlds.presets import open_grid, preset
from core.worlds.world import grid_world

SMALL = [
    (Grid(("a.b", "#ba")), "colors"),
    (Grid(("a.b", "#ba"), slip=0.3, start=(0, 1)), "colors"),
    (Grid(("ab.", "b#a"), wrap=True), "colors"),
    (Grid(("...", "#..")), "moves"),
    (Grid(("...", "#.."), slip=0.4, start=(1, 2)), "moves"),
]


def rng(seed=0):
    return np.random.default_rng(seed)


def enumerate_histories(grid, kind, names, length):
    """{tokens: {cell: probability}} for every history up to `length`, from the drawing alone."""
    cells = [c for c in itertools.product(*map(range, grid.shape)) if grid.tile(c) != "#"]
    starts = [grid.start] if grid.start else cells
    level = {(): {cell: 1 / len(starts) for cell in starts}}
    found = dict(level)
    for position in range(length):
        following = defaultdict(lambda: defaultdict(float))
        for tokens, chances in level.items():
            for cell, chance in chances.items():
                if kind == "colors" and position % 2:
                    name = "plain" if grid.tile(cell) == "." else f"tile {grid.tile(cell)}"
                    following[*tokens, names.index(name)][cell] += chance
                    continue
                moves = [m for m in range(4) if kind == "colors" or grid.neighbor(cell, m) != cell]
                for move in moves:
                    sides = (LEFT, RIGHT) if move in (UP, DOWN) else (UP, DOWN)
                    for way, odds in [(move, 1 - grid.slip), *((s, grid.slip / 2) for s in sides)]:
                        if odds:
                            landing = grid.neighbor(cell, way)
                            following[*tokens, move][landing] += chance * odds / len(moves)
        level = following
        found |= following
    return found


@pytest.mark.parametrize(("grid", "kind"), SMALL)
def test_the_filter_agrees_with_enumeration(grid, kind):
    task = make_task(grid_world(grid), kind)
    histories = enumerate_histories(grid, kind, task.tokens, 6)
    tokens = sample_walks(task, 60, rng()).tokens[:, :6]
    filtered = bayes_filter(task, tokens)
    for walk, beliefs, predicted in zip(
        tokens, filtered.beliefs, filtered.predictions, strict=True
    ):
        for read, position in enumerate(range(6)[task.reads]):
            seen = tuple(walk[:position])
            total = sum(histories[seen].values())
            cells = [histories[seen].get(tuple(cell), 0) for cell in task.world.cells]
            after = [sum(histories.get((*seen, t), {}).values()) for t in range(len(task.tokens))]
            assert np.allclose(beliefs[read], np.array(cells) / total, atol=1e-6)
            assert np.allclose(predicted[read], np.array(after) / total)


@pytest.mark.parametrize(("grid", "kind"), SMALL)
def test_walks_are_drawn_with_the_enumerated_chances(grid, kind):
    task = make_task(grid_world(grid), kind)
    walks, histories = (
        sample_walks(task, 40_000, rng()),
        enumerate_histories(grid, kind, task.tokens, 3),
    )
    read = list(range(8)[task.reads]).index(3)
    for tokens, chances in histories.items():
        if len(tokens) == 3:
            matches = (walks.tokens[:, :3] == tokens).all(axis=1)
            for cell, chance in chances.items():
                share = np.mean(matches & (walks.states[:, read] == task.world.state_at(cell)))
                assert abs(share - chance) < 4.5 * np.sqrt(chance / len(walks))


def test_world_a_has_the_articles_floor_exactly():
    task = make_task(preset("world-a"))
    entropy = np.log((task.policy > 0).sum(axis=1))
    assert (task.occupancy @ entropy).mean() == pytest.approx(1.219, abs=5e-4)


def test_world_b_is_read_before_the_color():
    task = make_task(preset("world-b"))
    walks = sample_walks(task, 4000, rng())
    filtered, colors = bayes_filter(task, walks.tokens), walks.tokens[:, task.reads]
    assert (task.inputs(walks.tokens)[:, task.reads] < 4).all()
    assert (colors == task.color[walks.states]).all()
    assert np.mean(filtered.beliefs.argmax(-1) == walks.states) == pytest.approx(0.84, abs=0.01)
    assert cross_entropy(filtered.predictions, colors) == pytest.approx(0.172, abs=0.005)
    assert frequency_loss(colors) == pytest.approx(1.068, abs=0.005)


@pytest.mark.parametrize("name", ["world-a", "world-b"])
def test_a_filter_started_in_a_known_cell_never_loses_it(name):
    task, cells = make_task(preset(name)), np.arange(25)
    walks = task.walk(cells, 9, rng())
    assert np.array_equal(
        bayes_filter(task, walks.tokens, at=cells).beliefs, np.eye(25)[walks.states]
    )


def test_the_task_follows_the_floor_and_names_only_the_colors_present():
    assert make_task(preset("world-a")).tokens == ("up", "down", "left", "right")
    assert make_task(grid_world(Grid(("..c",)))).tokens[4:] == ("plain", "tile c")
    assert make_task(grid_world(Grid(("..#c",), start=(0, 0)))).kind == "moves"


def test_holes_goals_and_cut_off_cells_become_walls():
    task = make_task(grid_world(Grid(("..H.", ".G#.", "#..#"), start=(0, 0))))
    assert task.world.grid.rows == ("..##", ".###", "####")


@pytest.mark.parametrize(
    ("world", "kind", "cause"),
    [
        (grid_world(Grid((".",))), None, "never leave"),
        (grid_world(Grid((".H.",))), None, "never leave"),
        (grid_world(Grid(("..",), start=(0, 0), slip=1)), None, "ever leaves"),
        (preset("torus-9x9"), None, "same moves are legal"),
        (preset("world-a"), "colors", "same color"),
        (preset("world-a"), "shapes", "moves or colors"),
        (grid_world(open_grid(1, MAX_CELLS + 1)), None, f"limit is {MAX_CELLS}"),
        (read_world(b"s,a,sp\nx,go,y\ny,go,x\n"), None, "same actions"),
    ],
)
def test_a_world_with_nothing_to_learn_is_refused_with_the_reason(world, kind, cause):
    with pytest.raises(InputError, match=cause):
        make_task(world, kind)


@given(
    st.integers(1, 5).flatmap(
        lambda width: st.lists(
            st.text("..ab#H", min_size=width, max_size=width), min_size=1, max_size=4
        )
    ),
    st.sampled_from(["moves", "colors"]),
    st.booleans(),
    st.sampled_from([0, 0.3, 1]),
)
def test_on_any_drawing_the_true_cell_stays_possible(rows, kind, wrap, slip):
    try:
        task = make_task(grid_world(Grid(tuple(rows), wrap=wrap, slip=slip)), kind)
    except InputError:
        assume(False)
    walks = sample_walks(task, 20, rng())
    filtered = bayes_filter(task, walks.tokens)
    assert np.allclose(filtered.predictions.sum(axis=-1), 1)
    assert (np.take_along_axis(filtered.beliefs, walks.states[..., None], -1) > 0).all()


def test_a_batch_depends_on_its_step_alone_and_never_repeats():
    task = make_task(preset("world-b"))
    first, second = fresh_batches(task, 4, seed=1), fresh_batches(task, 4, seed=1)
    batches = [first(step)[1] for step in range(120)]
    inputs, targets = second(77)
    assert np.array_equal(targets, batches[77]) and np.array_equal(inputs[:, 1:], targets[:, :-1])
    assert len({batch.tobytes() for batch in batches}) == 120
