"""Is the map coherent? Train one network on routes, and put it through every test."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from ...arrays import stream
from ...evidence import route_tests
from ...evidence.detours import OUTCOMES, Drives, believed_map, drive
from ...evidence.estimates import Estimate, mean_of
from ...evidence.myhill_nerode import Pairs, compression, distinction
from ...evidence.route_tests import PREFIX_LENGTHS
from ...networks.network import Model, Network
from ...networks.routes.navigation import Navigation, Routes, navigation
from ...networks.routes.navigators import last_move, moved_wall, offset_counter, true_world
from ...networks.routes.training import MOVES_PER_BATCH, ShortAndLong, route_batches, route_rnn
from ...networks.training import train
from ...runtime.progress import ProgressCallback, silent, stage
from ...worlds.world import World
from ..experiment import Drawable, Experiment, Table
from .scores import MEASURES, VERDICT_TESTS, Scores
from .settings import RATES, CoherenceSettings, TripSettings

REPORTED_RATES = (0, 0.01, 0.1, 0.5, 0.75)  # the detour rates of Vafa et al.

ROUTES = 600  # held-out routes, and trips at each detour rate
PREFIXES = 1000  # half of them fit the probes
PAIRS_PER_LENGTH = 25  # for compression and for distinction


@dataclass(frozen=True, eq=False)
class CoherenceResult(Drawable):
    network: Network
    scores: Scores
    moves_trained: int
    pairs_without_route: int  # ordered pairs of cells, left out of training and of every test
    coverage: float
    no_map: dict[float, Estimate]  # by detour rate: the valid trips of the offset counter

    @property
    def name(self) -> str:
        return f"Coverage {self.coverage:g}" if self.coverage else "Shortest paths"

    def summary(self) -> dict[str, Any]:
        scores, rates = self.scores, {f"{rate:g}": rate for rate in REPORTED_RATES}
        partial = ("distinction_precision", "distinction_recall")
        return {
            **{name: found.mean for name, found in scores.measures.items()},
            "detours": {key: scores.valid(rate).mean for key, rate in rates.items()},
            "detour_outcomes": {
                key: {name: found.mean for name, found in scores.outcomes[rate].items()}
                for key, rate in rates.items()
            },
            "standard_errors": {
                **{name: found.error for name, found in scores.measures.items()},
                "detours": {key: scores.valid(rate).error for key, rate in rates.items()},
            },
            "left_out": {name: scores.measures[name].share_left_out for name in partial},
            "ceiling": {name: scores.best(name) for name in VERDICT_TESTS},
            "detours_with_no_map": {key: self.no_map[rate].mean for key, rate in rates.items()},
            "coherent": scores.verdict,
            "loss": scores.loss,
            "floor": scores.floor,
            "moves_trained": self.moves_trained,
            "pairs_without_route": self.pairs_without_route,
        }

    def table(self) -> Table:
        rows, best = _rows(self.scores), _rows(self.scores.ceiling or self.scores)
        return {
            "measure": list(rows),
            "score": [found.mean for found in rows.values()],
            "standard_error": [found.error for found in rows.values()],
            "ceiling": [best[name].mean if name in best else None for name in rows],
            "cases": [found.cases for found in rows.values()],
            "left_out": [found.left_out for found in rows.values()],
        }


def _rows(scores: Scores) -> dict[str, Estimate]:
    rows = {MEASURES[name]: found for name, found in scores.measures.items()}
    return rows | {f"Valid at {rate:.0%} detours": scores.valid(rate) for rate in RATES}


def run_coherence(
    world: World, settings: CoherenceSettings, report: ProgressCallback = silent
) -> CoherenceResult:
    """Train a recurrent network at one coverage, and score it beside its ceiling and baselines."""
    task, coverage, seed = navigation(world), settings.coverage, settings.seed
    # For one seed, every coverage starts from the same weights.
    untrained = route_rnn(task, settings.units(world), stream(seed, "weights"))
    network = train_navigator(untrained, task, settings, stage(report, 0, 10, size=7))
    scores = score_navigator(network, task, coverage, seed, stage(report, 7, 10))
    ceiling = score_navigator(
        true_world(task, coverage), task, coverage, seed, stage(report, 8, 10)
    )

    prefixes, probes = _prefixes(task, seed), {}
    probes["probe"] = route_tests.probe_cell(network, prefixes)
    report(0.93)
    probes["probe_untrained"] = route_tests.probe_cell(untrained, prefixes)
    report(0.96)
    probes["probe_offset"] = route_tests.probe_offset(network, task, prefixes)
    measures = {name: (scores.measures | probes)[name] for name in MEASURES}

    counter = offset_counter(task)
    no_map = {rate: _outcomes(detours(counter, task, rate, seed))["arrived"] for rate in RATES}
    scores = replace(scores, measures=measures, ceiling=ceiling)
    moves = settings.recipe(world).steps * MOVES_PER_BATCH
    return CoherenceResult(network, scores, moves, task.pairs_without_route, coverage, no_map)


def train_navigator(
    start: Network, task: Navigation, settings: CoherenceSettings, report: ProgressCallback = silent
) -> Network:
    batches = route_batches(task, settings.coverage, stream(settings.seed, "routes"))
    recipe = settings.recipe(task.world)
    for progress in train(ShortAndLong(start.weights), lambda _: next(batches), recipe):
        report(progress.step / recipe.steps)
    return start.with_weights(progress.network.weights)


def score_navigator(
    model: Model, task: Navigation, coverage: float, seed: int, report: ProgressCallback = silent
) -> Scores:
    """Every test of behavior. For one seed, every model meets the same prefixes and trips."""
    policy, found = task.policy(coverage), {}
    routes = task.sample_routes(policy, ROUTES, stream(seed, "held-out routes"))
    found["next_token"], loss, floor = route_tests.on_routes(model, task, routes, policy)
    found["next_token_random"], found["false_end"] = route_tests.on_prefixes(
        model, task, _prefixes(task, seed)
    )
    world, rng = route_tests.as_automaton(task), stream(seed, "suffixes")
    same = _pairs(route_tests.same_state_pairs, task, seed, stage(report, 0, 3))
    found["compression"], found["compression_short"] = compression(model, world, same, rng)
    other = _pairs(route_tests.other_state_pairs, task, seed, stage(report, 1, 3))
    apart = distinction(model, world, other, rng)
    found["distinction_precision"], found["distinction_recall"] = apart.precision, apart.recall
    found["boundary_accepted"] = apart.accepted

    outcomes, maps = {}, {}
    for done, rate in enumerate(RATES):
        stage(report, 2, 3)(done / len(RATES))
        drives = detours(model, task, rate, seed)
        outcomes[rate], maps[rate] = _outcomes(drives), believed_map(task, drives)
    return Scores(found, outcomes, maps, loss, floor)


def detours(
    model: Model, task: Navigation, rate: float, seed: int, through_walls: bool = False
) -> Drives:
    trips = task.sample_trips(ROUTES, stream(seed, "trips"))
    return drive(model, task, trips, rate, stream(seed, "detours"), through_walls=through_walls)


def _outcomes(drives: Drives) -> dict[str, Estimate]:
    return {name: mean_of(drives.outcome == outcome) for outcome, name in enumerate(OUTCOMES)}


def _prefixes(task: Navigation, seed: int) -> Routes:
    rng = stream(seed, "prefixes")
    return task.prefixes_to(task.sample_states(PREFIXES, rng), PREFIX_LENGTHS[-1], rng)


def _pairs(
    sample: Callable[..., Any], task: Navigation, seed: int, report: ProgressCallback
) -> Iterator[Pairs]:
    rng = stream(seed, sample.__name__)
    for done, length in enumerate(PREFIX_LENGTHS):
        report(done / len(PREFIX_LENGTHS))
        first, second = sample(task, PAIRS_PER_LENGTH, length, rng)
        if len(first):
            yield route_tests.as_pairs(task, first, second)


def score_references(
    world: World, seed: int, report: ProgressCallback = silent
) -> dict[str, Scores]:
    """The tests, tried on models whose map is known: the true one, and three that are wrong."""
    task = navigation(world)
    models: dict[str, Model | None] = {
        "true_world": true_world(task),
        "moved_wall": moved_wall(task),
        "offset_counter": offset_counter(task),
        "last_move": last_move(task, stream(seed, "last move")),
    }
    return {
        name: score_navigator(model, task, 0.5, seed, stage(report, i, len(models)))
        for i, (name, model) in enumerate(models.items())
        if model is not None
    }


COHERENCE = Experiment(
    "coherence", "Train a network on routes, and test whether its map is coherent.",
    run_coherence, CoherenceSettings, "open-5x5", TripSettings,
)  # fmt: skip
