"""The experiments, which are also the commands. They are found, and not listed by hand."""

from importlib import import_module
from pathlib import Path

from .experiment import Experiment


def _found() -> tuple[Experiment, ...]:
    found: dict[str, Experiment] = {}
    folder = Path(__file__).parent
    for file in sorted(folder.rglob("*.py")):
        name = ".".join(file.relative_to(folder).with_suffix("").parts).removesuffix("__init__")
        things = vars(import_module(f".{name.rstrip('.')}", __package__)).values()
        found |= {thing.command: thing for thing in things if isinstance(thing, Experiment)}
    return tuple(found.values())


EXPERIMENTS = _found()
