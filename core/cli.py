"""The command line: a thin front on the experiments that the pages run."""

import argparse
import json
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

from .errors import InputError
from .experiments.catalog import EXPERIMENTS
from .experiments.experiment import Experiment, Result, Table
from .experiments.report.examine import TESTS
from .experiments.report.files import examine_file
from .experiments.report.training import EXAMINE, RULES, examine_llm
from .io.describe import describe
from .io.links import Link, decode_link, url_parameters
from .io.loading import build_world, load_world
from .io.npz import decode, read_bytes
from .io.weights_file import read_weights
from .runtime.launch import hand_over, launch
from .runtime.progress import on_a_terminal, silent
from .runtime.threads import on_one_thread
from .settings import Spec


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See '{self.prog} --help'.")


def main(arguments: Sequence[str] | None = None) -> int:
    """Exits with 0, with 1 if a published value is not reproduced, or with 2 for bad input."""
    for output in (sys.stdout, sys.stderr):
        if hasattr(output, "reconfigure"):
            output.reconfigure(errors="replace")  # a Windows pipe cannot write β
    try:
        flags = _parser().parse_args(arguments)
        return on_one_thread(flags.handle)(flags)
    except InputError as error:
        print(f"wmlab: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="wmlab", description="World Model Lab")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, help: str, **defaults: Any) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=help, description=help, allow_abbrev=False)
        added.set_defaults(**defaults)
        if name != "app":
            added.add_argument("--json", action="store_true", help="Print one JSON object.")
        return added

    app = command("app", "Start the app.", handle=_app)
    app.add_argument("--host", default="127.0.0.1", help="0.0.0.0 serves the local network.")
    app.add_argument("--port", type=int, default=8501)

    inspect = command("inspect", "Say how a world was understood.", handle=_inspect)
    inspect.add_argument("world", metavar="WORLD", help="A preset or a file.")
    _add_file_flags(inspect)

    for experiment in EXPERIMENTS:
        added = command(experiment.command, experiment.help, handle=_run, experiment=experiment)
        added.add_argument("--link", metavar="URL", help="A shared page. Flags override it.")
        if experiment.world:
            more = f", or {' or '.join(RULES)}" if experiment is EXAMINE else ""
            help = f"A preset or a file{more}. Default: {experiment.world}."
            added.add_argument("--world", help=help)
            _add_file_flags(added)
        for name, default in experiment.settings().as_text().items():
            help = _flag_help(experiment.settings.specs()[name], default)
            added.add_argument("--" + name.replace("_", "-"), help=help)
        if experiment is EXAMINE:
            help = "An .npz of weights to test in their own world, or of activations to probe."
            added.add_argument("--weights", "--activations", metavar="FILE", type=Path, help=help)
            help = "Examine a language model, in words: smollm2, gpt2, a hub name or a folder."
            added.add_argument("--llm", metavar="NAME", help=help)
            added.add_argument("--tests", nargs="+", help="Some of readable, used and coherent.")
            added.add_argument(
                "--budget", type=int, help="The most sequences that the model reads."
            )

    grade = command("grade", "Mark a sheet of homework answers.", handle=_grade)
    grade.add_argument("file", metavar="FILE", type=Path, help="With student, seed, q1, q2…")
    grade.add_argument(
        "--out", type=Path, help="A new CSV file for the marks. Default: print them."
    )

    publish = command("publish", "Make a static page from Markdown.", handle=_publish)
    publish.add_argument("file", metavar="FILE.md", nargs="?", help="Default: the lab's article.")
    publish.add_argument("--out", metavar="FOLDER", default="site", help="Default: site.")
    publish.add_argument("--app", metavar="URL", help="A running lab, for what needs Python.")
    help = "The most settings that are computed for one figure. Default: 120."
    publish.add_argument("--budget", type=int, default=120, help=help)

    command("reproduce", "Measure the published results again.", handle=_reproduce)
    return parser


def _add_file_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--symbols", help="What a map's symbols mean, such as 1=floor,0=wall.")
    parser.add_argument("--columns", help="What a log's columns mean; see docs/formats.md.")


def _flag_help(spec: Spec, default: str) -> str:
    word = f", or {spec.word}" if spec.word else ""
    return f"{spec.help} Takes {spec.allowed()}{word}. Default: {default}.".replace("%", "%%")


def _app(flags: argparse.Namespace) -> int:
    return launch(flags.host, flags.port)


def _world(flags: argparse.Namespace, name: str) -> Any:
    def note(text: str) -> None:
        print(f"wmlab: note: {text}", file=sys.stderr)

    if name in RULES and not Path(name).is_file():
        if getattr(flags, "experiment", None) is not EXAMINE:
            raise InputError(f"{name} is given as rules, and only 'wmlab examine' takes those.")
        return RULES[name]()
    return load_world(name, flags.symbols, flags.columns, note=note)


def _inspect(flags: argparse.Namespace) -> int:
    facts = describe(_world(flags, flags.world))
    print(json.dumps(facts) if flags.json else _format_facts(facts))
    return 0


def _run(flags: argparse.Namespace) -> int:
    experiment: Experiment = flags.experiment
    parameters = {} if flags.link is None else url_parameters(flags.link)
    link = decode_link(parameters, experiment.page_settings or experiment.settings)
    if link.problems:  # an assistant must not regenerate other numbers than the student's
        raise InputError(" ".join(link.problems))
    values = {}
    for name, spec in experiment.settings.specs().items():
        if (text := getattr(flags, name)) is not None:
            values[name] = spec.parse(name, text)
        elif name in link.values:
            values[name] = link.values[name]
    settings = experiment.settings(**values)
    asked, run = {}, experiment.run
    if experiment is EXAMINE:
        tests = " ".join(flags.tests or TESTS).replace(",", " ").lower().split()
        asked = {"tests": tests, "budget": flags.budget}
        if flags.llm and flags.weights:
            raise InputError("--llm and --weights each name the model, so give only one.")
        run = partial(examine_llm, flags.llm) if flags.llm else run
    with on_a_terminal(silent, experiment.command) as report:
        if getattr(flags, "weights", None):
            result = _examine_file(flags, link, values.get("seed"), report=report, **asked)
        elif experiment.world is None:
            result = run(settings, report)
        elif flags.world is not None:
            result = run(_world(flags, flags.world), settings, report, **asked)
        elif link.world is None and "v" in parameters:
            raise InputError("The link's world was too large to travel in it. Add --world FILE.")
        else:
            world = build_world(link.world) if link.world else load_world(experiment.world)
            result = run(world, settings, report, **asked)
    _print_result(result, flags.json)
    return 0


def _examine_file(flags: argparse.Namespace, link: Link, seed: int | None, **asked: Any) -> Result:
    """A flag overrides what the file says of itself, and that overrides a link."""
    for name in ("task", "model", "hidden", "steps"):
        if getattr(flags, name) is not None:
            raise InputError(f"--{name} is for a network to train, so it cannot go with a file.")
    data = read_bytes(flags.weights)
    saved = read_weights(decode(data, "The file"))
    world = None if flags.world is None else _world(flags, flags.world)
    if saved and not saved.source and link.world:
        world = world or build_world(link.world)
    if saved and saved.seed is not None and flags.seed is None:
        seed = saved.seed
    return examine_file(data, world, seed, **asked)


def _grade(flags: argparse.Namespace) -> int:
    from .course.grading import grade
    from .course.sheets import read_sheet

    if flags.out and (flags.out.exists() or not flags.out.parent.is_dir()):
        raise InputError(f"--out must be a new file in a folder that exists, not {flags.out}.")
    rows = read_sheet(read_bytes(flags.file))
    with on_a_terminal(silent, "Working out the answers") as report:
        marks = grade(rows, report)
    for problem in marks.problems:
        print(f"wmlab: {problem}", file=sys.stderr)
    if flags.out:
        flags.out.write_text(marks.as_csv(), "utf-8-sig")  # by which Excel knows its encoding
    if flags.json or not flags.out:
        print(json.dumps(marks.summary()) if flags.json else marks.as_csv().rstrip("\n"))
    return 0 if marks.students else 2


def _publish(flags: argparse.Namespace) -> int:
    asked = {name: getattr(flags, name) for name in ("file", "out", "app", "budget", "json")}
    return hand_over("pages.ui.publish.command", json.dumps(asked))


def _reproduce(flags: argparse.Namespace) -> int:
    from .experiments.published.reproduce import reproduce

    result = reproduce()
    _print_result(result, flags.json)
    return 0 if result.holds else 1


def _print_result(result: Result, as_json: bool) -> None:
    if as_json:
        print(json.dumps(result.summary(), allow_nan=False))
    else:
        print(_format_table(result.table()), _format_facts(result.summary()), sep="\n\n")


def _format_value(value: Any) -> str:
    return f"{value:.3f}" if isinstance(value, float) else "-" if value is None else str(value)


def _format_table(table: Table) -> str:
    columns = []
    for name, values in table.items():
        cells = [name, *map(_format_value, values)]
        pad = str.ljust if values and isinstance(values[0], str) else str.rjust
        columns.append([pad(cell, max(map(len, cells))) for cell in cells])
    return "\n".join("  ".join(row).rstrip() for row in zip(*columns, strict=True))


def _format_facts(facts: dict[str, Any], prefix: str = "") -> str:
    """The single values of a summary. Its lists are in the table."""
    lines = []
    for name, value in facts.items():
        if isinstance(value, dict):
            lines.append(_format_facts(value, f"{prefix}{name}."))
        elif not isinstance(value, list):
            lines.append(f"{prefix}{name}: {_format_value(value)}")
    return "\n".join(filter(None, lines))
