"""What programs and links rely on. `python -m tests.released.surface` adds what is new to it."""

import inspect
from importlib import import_module
from pathlib import Path

import core
from core.experiments.catalog import EXPERIMENTS
from core.experiments.links import PAGE_PARAMETERS
from core.experiments.settings import Choice
from core.worlds.presets import PRESETS
from pages.ui.navigation import TITLES

RECORD = Path(__file__).with_name("surface.txt")
QUICK = {"steps": 1, "repeats": 1, "rollouts": 25, "games": 30}


def library():
    for name in core.__all__:
        yield f"name {name}"
        thing = getattr(core, name)
        if callable(thing) and thing is not core.InputError:
            for place, p in enumerate(inspect.signature(thing).parameters.values()):
                yield f"argument {name} {p.name}" + f" {place}" * (p.kind != p.KEYWORD_ONLY)


def _settings(prefix, record):
    for name, spec in record.specs().items():
        yield f"{prefix} {name}"
        if isinstance(spec, Choice):
            yield from (f"{prefix} {name}={option}" for option in spec.options)


def _keys(summary, prefix):
    for key, value in summary.items():
        yield prefix + key
        if isinstance(value, dict):
            yield from _keys(value, f"{prefix}{key}.")


def commands():
    for experiment in EXPERIMENTS:
        record = experiment.settings
        yield from _settings(f"flag {experiment.command}", record)
        settings = record(**{name: QUICK[name] for name in record.specs() if name in QUICK})
        world = [core.load_world(experiment.world)] if experiment.world else []
        yield from _keys(experiment.run(*world, settings).summary(), f"key {experiment.command} ")


def links():
    yield from (f"preset {name}" for name in PRESETS)
    yield from (f"link {name}" for name in PAGE_PARAMETERS)
    for path in TITLES:
        lesson = import_module(f"pages.{path}").LESSON
        yield from (f"page {path} view={view.key}" for view in lesson.views)
        yield from _settings(f"page {path}", lesson.settings)


def released():
    return set(RECORD.read_text("utf-8").splitlines())


def current():
    return {*library(), *commands(), *links()}


if __name__ == "__main__":
    RECORD.write_text("".join(f"{line}\n" for line in sorted(released() | current())), "utf-8")
