"""What programs and links rely on. `python -m tests.released.surface` adds what is new to it."""

import inspect
from functools import cache
from importlib import import_module
from operator import attrgetter
from pathlib import Path

import core
from core import cli
from core.experiments.catalog import EXPERIMENTS
from core.experiments.language.next_token import NextTokens
from core.experiments.published.memory import published_unseen
from core.experiments.published.reproduce import Reproduction
from core.io.links import PAGE_PARAMETERS
from core.settings import Choice
from core.worlds.presets import PRESETS
from pages.ui.navigation import TITLES

RECORD = Path(__file__).with_name("surface.txt")
QUICK = {"steps": 1, "repeats": 1, "rollouts": 25, "games": 30}
SAMPLES = b"s,a,sp\n" + b"x,go,y\ny,go,x\n" * 5
RECORDED = {  # in place of runs that need a model
    "llm-next": NextTokens("", "", "", (("", 1.0),)),
    "llm-cities": core.recorded_llm().cities,
    "llm-edit": core.recorded_llm().edits,
    "llm-chess": core.recorded_llm().chess,
}
SHOWN = {  # the attributes that the manual and the notebooks use
    *("summary", "table", "figure", "notes", "checkpoints", "network", "task"),
    *("forward", "weights", "states", "n_states", "n_actions", "start"),
}
PLAIN = (type(None), int, float, str, tuple)


def _arguments(name, function):
    for place, p in enumerate(inspect.signature(function).parameters.values()):
        yield f"argument {name} {p.name}" + f" {place}" * (p.kind != p.KEYWORD_ONLY)
        if p.default is not p.empty:
            yield f"default {name} {p.name}" + f" {p.default!r}" * isinstance(p.default, PLAIN)


def _attributes(path, thing):
    for name in filter(SHOWN.__contains__, dir(thing)):
        yield f"attribute {path}.{name}"
        if inspect.ismethod(value := getattr(thing, name)):
            yield from _arguments(f"{path}.{name}", value)


def library():
    for name in (*core.__all__, *(f"othello.{name}" for name in core.othello.__all__)):
        yield f"name {name}"
        thing = attrgetter(name)(core)
        if callable(thing) and thing is not core.InputError:
            yield from _arguments(name, thing)
    yield from _attributes("load_world", core.load_world("maze"))
    yield from _attributes("read_world", core.read_world(SAMPLES))
    codes = core.random_vectors(2, 8, core.arrays.stream(0, "surface"))
    yield from _attributes("fast_read", core.fast_read(codes, codes, codes[0], 5))
    for model in ("rnn", "transformer"):
        network, _ = core.from_npz(RECORD.with_name(f"{model}-1.npz").read_bytes())
        yield from _attributes(model, network)


def _settings(prefix, record):
    for name, spec in record.specs().items():
        yield f"{prefix} {name}"
        yield f"{prefix} {name} is {record().as_text()[name]!r}"
        if isinstance(spec, Choice):
            yield from (f"{prefix} {name}={option}" for option in spec.options)


def _keys(summary, prefix):
    for key, value in summary.items():
        yield prefix + key
        if isinstance(value, list) and value and isinstance(value[0], dict):
            yield from _keys(value[0], f"{prefix}{key}[].")
        elif isinstance(value, dict):
            yield from _keys(value, f"{prefix}{key}.")


def _result(command, result):
    yield from _keys(result.summary(), f"key {command} ")
    yield from (f"column {command} {name}" for name in result.table())


@cache
def quick_result(experiment):
    if experiment.command in RECORDED:
        return RECORDED[experiment.command]
    record = experiment.settings
    settings = record(**{name: QUICK[name] for name in record.specs() if name in QUICK})
    world = [core.load_world(experiment.world)] if experiment.world else []
    return experiment.run(*world, settings)


def commands():
    for command, parser in cli._parser()._actions[-1].choices.items():
        for action in parser._actions:
            yield f"option {command} {'/'.join(action.option_strings) or action.dest}"
    for experiment in EXPERIMENTS:
        record = experiment.settings
        yield from _settings(f"flag {experiment.command}", record)
        yield f"flag {experiment.command} world is {experiment.world}"
        result = quick_result(experiment)
        yield from _result(experiment.command, result)
        yield from _attributes(experiment.run.__name__, result)
    log = core.read_world(SAMPLES)
    yield from _result("rollout", core.run_rollouts(log, core.RolloutSettings(repeats=1)))
    yield from _result("reproduce", Reproduction(published_unseen()))
    for world in (log, core.load_world("maze")):
        yield from _keys(core.describe(world), "key inspect ")


def links():
    yield from (f"preset {name}" for name in PRESETS)
    yield from (f"link {name}" for name in PAGE_PARAMETERS)
    for path in TITLES:
        lesson = import_module(f"pages.{path}").LESSON
        keys = [*(view.key for view in lesson.views), *lesson.former_views]
        yield from (f"page {path} view={key}" for key in keys)
        for each in lesson.by_view.values():
            yield from _settings(f"page {path}", each.settings)


def released():
    return set(RECORD.read_text("utf-8").splitlines())


def current():
    return {*library(), *commands(), *links()}


if __name__ == "__main__":
    RECORD.write_text("".join(f"{line}\n" for line in sorted(released() | current())), "utf-8")
