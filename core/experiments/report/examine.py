"""The three tests on one model. docs/report.md gives the protocol."""

import os
from collections.abc import Iterable
from contextlib import nullcontext
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from ...arrays import Ints, stream
from ...errors import InputError, quoted
from ...evidence.coherent import coherent
from ...evidence.edit_trials import FEWEST_CASES
from ...evidence.myhill_nerode import SUFFIXES
from ...evidence.observed import FEWEST_WALKS, observe, observe_by_asking
from ...evidence.readable import examples, fit_readers, readable
from ...evidence.used import used
from ...evidence.verdicts import Finding
from ...language.chat_model import ChatModel
from ...language.text_model import TextModel
from ...networks.metered import Metered, SpentError
from ...networks.models import KINDS
from ...networks.network import Model
from ...networks.try_out import TRIED, notes_on, try_out, why_not_editable
from ...runtime.progress import ProgressCallback, on_a_terminal, silent, stage
from ...settings import Settings
from ...tasks.task import Sequences, Task
from ..experiment import Drawable, Table
from ..networks.settings import N_WALKS
from ..networks.training import fitting_walks, scoring_walks

TESTS = ("readable", "used", "coherent")
SMALLEST_BUDGET = 200
EDIT_CASES, READS_PER_CASE = 400, 16  # with its controls, and its share of the tuning
CASES_OF_PARTS = 2400  # their effects are smaller: with 800, Othello's verdict depends on the seed
READS_PER_SUFFIX = 1200  # for some fifty pairs of each kind


@dataclass(frozen=True, eq=False)
class Report(Drawable):
    readable: Finding
    used: Finding
    coherent: Finding
    notes: tuple[str, ...] = ()  # signs that the model is not what the tests take it for
    prompt: str = ""  # an example, if the model was told the task in words

    @property
    def findings(self) -> dict[str, Finding]:
        return {test: getattr(self, test) for test in TESTS}

    def summary(self) -> dict[str, Any]:
        findings = {test: finding.summary() for test, finding in self.findings.items()}
        prompt = {"prompt": self.prompt} if self.prompt else {}
        return {**findings, "notes": list(self.notes), **prompt}

    def table(self) -> Table:
        rows = [
            (test, finding.verdict, measure, name, score.mean, score.error, score.cases)
            for test, finding in self.findings.items()
            for measure, scores in finding.scores.items()
            for name, score in scores.items()
        ]
        columns = ("test", "verdict", "measure", "of", "mean", "standard_error", "cases")
        return {column: [row[n] for row in rows] for n, column in enumerate(columns)}

    def __repr__(self) -> str:
        lines = [f"{test.title()}: {f.verdict}. {f.reason}" for test, f in self.findings.items()]
        prompt = ["A prompt that was used:", self.prompt] if self.prompt else []
        return "\n".join([*lines, *self.notes, *prompt])


def examine(
    model: Model,
    task: Task,
    seed: int = 0,
    *,
    untrained: Model | None = None,
    walks: int = N_WALKS,
    tests: Iterable[str] = TESTS,
    budget: int | None = None,
    report: ProgressCallback = silent,
) -> Report:
    """Test whether `model`'s state is readable, used and coherent, on new walks of `task`.

    `untrained` is the same model before training, as one more baseline for the probe. It is drawn
    from `seed` for the lab's own networks. Up to `walks` walks fit the probes and edits, and as
    many others score them. Only `tests` are run, and `model` reads at most `budget` sequences,
    or prompts if it is a `ChatModel`. Models in words have a budget of 2,000 by default.
    """
    asked = check_request(tests, budget)
    Settings(seed=seed)
    if not isinstance(walks, Integral) or not FEWEST_WALKS <= walks <= N_WALKS:
        raise InputError(f"walks must be from {FEWEST_WALKS} to {N_WALKS:,}, not {quoted(walks)}.")
    if not isinstance(task, Task):
        raise InputError(f"examine needs a task, not a {type(task).__name__}. Use make_task on it.")
    sets = fitting_walks(task, seed), scoring_walks(task, seed)
    budget, prompt = (
        budget or getattr(model, "default_budget", None),
        getattr(model, "example_prompt", ""),
    )
    walks = min(walks, getattr(model, "most_walks", walks))
    if isinstance(model, ChatModel | TextModel) and model.task.tokens != task.tokens:
        raise InputError(
            "The model was made for another task, whose tokens differ from this one's."
        )
    if isinstance(model, ChatModel):
        return _examine_chat(model, task, sets, asked, budget or 0, seed, report)
    trial = task.inputs(sets[0].tokens[:TRIED])
    depth, hidden = try_out(model, len(task.tokens), trial)
    untrained, width = _before_training(model, untrained, task, trial, hidden, seed), depth * hidden
    metered = Metered(model, len(task.tokens), width * trial.shape[1], budget or np.inf, TRIED)
    notes = notes_on(metered, trial)

    why_not = {test: "It was not among the tests asked for." for test in TESTS if test not in asked}
    for test, verb in (("readable", "probe"), ("used", "edit")):
        if not depth:
            why_not.setdefault(
                test, f"The model is a black box: it gives no activations to {verb}."
            )
    if "used" not in why_not and (why := why_not_editable(metered, trial, depth, hidden)):
        why_not["used"] = why
    found = {test: Finding("untested", why) for test, why in why_not.items()}
    to_run = [test for test in TESTS if test not in found]
    if not to_run:
        return Report(**found, notes=notes, prompt=prompt)

    def probe(report: ProgressCallback) -> Finding:
        before = untrained and Metered(untrained, len(task.tokens), width * trial.shape[1])
        known, unseen = (examples(task, seen, before) for seen in (fitting, scoring))
        return readable(known, unseen, fit_readers(known, unseen, seed, report), seed)

    def edit(report: ProgressCallback) -> Finding:
        most = EDIT_CASES if fitting.labels.shape[1] == 1 else CASES_OF_PARTS
        share = 0.5 if "coherent" in to_run else 1
        if (cases := int(min(most, share * metered.left / READS_PER_CASE))) < FEWEST_CASES:
            raise SpentError
        metered.expect(READS_PER_CASE * cases, report)
        return used(metered, task, fitting, scoring, stream(seed, "edit cases"), cases)

    def compare(report: ProgressCallback) -> Finding:
        suffixes = int(np.clip(metered.left / READS_PER_SUFFIX, 1, SUFFIXES))
        at_once = 20 if budget is None and width <= 256 else 5
        metered.expect(READS_PER_SUFFIX * suffixes, report)
        rng = stream(seed, "prefixes")
        return coherent(metered, task, fitting, scoring, sets[1], rng, suffixes, at_once)

    share = 0.8 if to_run == ["readable"] else 0.05 if to_run == ["coherent"] else 0.25
    walks = int(min(walks, max(share * metered.left / 2, 20)))
    cores = threadpool_limits(os.cpu_count()) if isinstance(model, TextModel) else nullcontext()
    with cores, on_a_terminal(report, "Examining") as report:
        metered.expect(2 * walks, stage(report, 0, len(to_run) + 1))
        fitting, scoring = (observe(metered, task, each[:walks], width) for each in sets)
        for done, test in enumerate(to_run, 1):
            run = {"readable": probe, "used": edit, "coherent": compare}[test]
            try:
                found[test] = run(stage(report, done, len(to_run) + 1))
            except SpentError:
                found[test] = Finding("untested", f"A budget of {budget:,} is too small for it.")
    return Report(**found, notes=notes, prompt=prompt)


def _examine_chat(
    model: ChatModel,
    task: Task,
    sets: tuple[Sequences, Sequences],
    asked: list[str],
    budget: int,
    seed: int,
    report: ProgressCallback,
) -> Report:
    """Nearly all prompts go to pairs of prefixes, each with as few suffixes as will do."""
    box = Finding("untested", "The model is a black box: it gives only replies.")
    if "coherent" not in asked:
        return Report(box, box, Finding("untested", "It was not among the tests asked for."))
    suffixes = int(np.clip(budget / READS_PER_SUFFIX / 2, 1, SUFFIXES))
    with on_a_terminal(report, "Asking") as report:
        model.begin(budget, report)
        fitting, scoring = (observe_by_asking(model, task, each[: budget // 40]) for each in sets)
        found = Finding("untested", "Most of its replies name no move.")
        if len(model.unanswered) <= len(model.used) / 2:  # or the rest would be paid for in vain
            try:
                rng = stream(seed, "prefixes")
                found = coherent(model, task, fitting, scoring, sets[1], rng, suffixes, at_once=10)
            except SpentError:
                found = Finding("untested", f"A budget of {budget:,} gave too few answered pairs.")
    blank, counts = model.unanswered, {"prompts": len(model.used), "sent": model.sent}
    notes = [f"It took {len(model.used):,} prompts, of which {model.sent:,} had to be sent."]
    if blank:
        notes.append(
            f"{len(blank):,} of the replies named no move, such as {quoted(blank[0], 80)}. They "
            "were left out."
        )
    model.budget = np.inf
    found = replace(found, choices=found.choices | counts | {"unanswered": len(blank)})
    return Report(box, box, found, tuple(notes), model.example_prompt)


def check_request(tests: Any = TESTS, budget: Any = None) -> list[str]:
    """The tests that were asked for."""
    if budget is not None and (not isinstance(budget, Integral) or budget < SMALLEST_BUDGET):
        raise InputError(
            f"budget must be a whole number from {SMALLEST_BUDGET}, not {quoted(budget)}."
        )
    names = list(tests) if isinstance(tests, Iterable) and not isinstance(tests, str) else [tests]
    if not names or any(name not in TESTS for name in names):
        raise InputError(f"tests must be some of {', '.join(TESTS)}, not {quoted(tests)}.")
    return [test for test in TESTS if test in names]


def _before_training(
    model: Model, given: Model | None, task: Task, trial: Ints, hidden: int, seed: int
) -> Model | None:
    if given is not None and not try_out(given, len(task.tokens), trial)[0]:
        raise InputError("The untrained model gives no activations to probe.")
    for kind in KINDS.values():
        if given is None and issubclass(kind.network, type(model)):
            return kind.untrained(task, hidden, stream(seed, "weights"))
    return given
