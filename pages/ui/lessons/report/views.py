"""The views of Report."""

from core.evidence import verdicts
from core.evidence.edit_cases import LATER
from core.experiments.networks.training import TrainingRun
from core.experiments.report.comparison import History
from core.experiments.report.examine import Report
from core.experiments.report.training import (
    EARLY_WALKS,
    examine_checkpoints,
)
from core.figures.report import finding_chart, history_chart
from core.wording import QUALIFIERS, listed, percent

from ... import figures as fig
from ...blocks import Blocks, Figure, Fold, figure, note, say, shows
from ...context import PageContext
from ...strip import verdict_cards
from .. import networks

ASKS = {
    "readable": "Can a probe read where it is, and far better than without training?",
    "used": "Told by an edit that it is elsewhere, how far are its predictions from the right ones "
    "there? This averages many pairs of places, where Causal edit shows one.",
    "coherent": "Compression: do walks to one place get the same answers? Recall: does it notice "
    "how two places differ? Precision: are the differences that it claims real?",
}


def history(ctx: PageContext) -> History:
    found = networks.network(ctx)

    def so_far(done: History) -> Blocks:
        if len(done.reports) > 1:
            yield figure("history", fig.chart(history_chart(done, found.settings.steps)))

    return ctx.compute(examine_checkpoints, found, label="Testing each checkpoint", so_far=so_far)


def evidence(tested: Report, brief: bool = False) -> Figure:
    """A chart for each test. A brief one says what the test asks, and a full one its reason."""
    panels = [
        fig.chart(chart, caption=ASKS[test] if brief else finding.reason)
        for test, finding in tested.findings.items()
        if (chart := finding_chart(tested, test, brief))
    ]
    return figure("report" if brief else "evidence", *panels)


def draw_report(tested: Report, subject: str) -> Blocks:
    yield say(conclusion(tested, subject))
    yield evidence(tested, brief=True)
    yield verdict_cards(tested)
    if tested.notes:
        yield note(" ".join(tested.notes))
    yield Fold("controls", "Every baseline and control", lambda: [evidence(tested)])


def conclusion(tested: Report, subject: str) -> str:
    found = {test: finding.verdict for test, finding in tested.findings.items()}
    verdicts = set(found.values())
    if verdicts == {"yes"}:
        return f"Yes. {subject} passes all three tests: its state is readable, used and coherent."
    answer = "These tests do not settle it."
    if "no" in verdicts:
        answer = "Only in part." if "yes" in verdicts else "These tests find none."
    parts = []
    for verdict, word in QUALIFIERS.items():
        if tests := [test for test in found if found[test] == verdict]:
            parts.append(word + listed(tests, "and" if verdict == "yes" else "or"))
    return f"{answer} {subject} has a state that is {', and '.join(parts)}."


@shows(networks.network, networks.examined)
def three_tests(ctx: PageContext, found: TrainingRun, tested: Report) -> Blocks:
    yield from networks.if_unlearned(ctx, found)
    yield from draw_report(tested, f"This {found.kind.label}")
    yield note(f"{networks.describe(found)} Whiskers are 95% intervals, over walks.")


@shows(history)
def along_training(ctx: PageContext, done: History) -> Blocks:
    yield figure("history", fig.chart(history_chart(done)))
    yield say(milestones(done))
    yield note(
        "“Probe” tests whether it is readable. “Edit” tests whether it is used: it is how much of "
        "the error an edit removes. “Recall” and “Compression” test whether it is coherent, and "
        "the second starts high because a network that accepts every move treats all walks alike. "
        f"Checkpoints before the last get {EARLY_WALKS} walks, and bands are 95% intervals."
    )


def milestones(done: History) -> str:
    """When the usual score is first nearly perfect, and from when each test is passed for good."""
    steps = [step for step in done.reports if step]
    legal = {
        step: done.reports[step].coherent.scores["top_legal"]["model"].mean or 0 for step in steps
    }
    first = next((step for step in steps if legal[step] >= 0.99), None)
    passed, lacking = [], []
    for test in done.reports[steps[-1]].findings:
        missed = [step for step in steps if done.reports[step].findings[test].verdict != "yes"]
        if since := [step for step in steps if step > max(missed, default=0)]:
            passed.append((since[0], test))
        else:
            lacking.append(test)
    if first is None:
        return f"It never looks good: its top move is at best {percent(max(legal.values()))} legal."
    early = lacking or first < max(passed)[0]
    told = (
        f"{'Yes' if early else 'Not here'}. Its top move is nearly always legal by step {first:,}."
    )
    if passed:
        when = [f"{test.title()} from step {step:,}" for step, test in sorted(passed)]
        told += f" It passes the test {listed(when)}."
    if lacking:
        told += f" Even at the end it does not pass {listed([t.title() for t in lacking], 'or')}."
    return told


def formulas(ctx: PageContext) -> str:
    edit = {} if ctx.view.own_file else networks.examined(ctx).used.choices
    chosen = (
        f" Here $s = {edit['strength']:g}$, in layer {' and '.join(map(str, edit['layers']))}."
        if edit
        else ""
    )
    return rf"""
**Readable** needs a linear probe to reach {percent(verdicts.NEAR)} of the best possible score, and
to lead every baseline by {percent(verdicts.CLEAR)} of the way from guessing to that score.

**Used** adds $s \, (\bar h_\text{{target}} - \bar h_\text{{true}})$ to the activations at one
token. The strength and the layers are chosen on other walks.{chosen} The error is
$d = \frac12 \sum |p - p_\text{{edited world}}|$, and the controls are no edit and a random one.
Overwriting the answer would lower $d$ too, so a yes needs more. Either the edit leaves at most
{percent(verdicts.LASTS)} of the controls' error, both at once and over the next {LATER} moves, or
it leaves at most {percent(verdicts.WORKS)} with the answer regressed out of it.

**Coherent** needs compression, precision and recall each to reach {percent(verdicts.NEAR)} of the
true world's. A model *accepts* a suffix if it gives each token more than a threshold, which is
chosen on other walks.
*Compression*: it accepts the same suffixes after two histories that reach one state. After two that
do not, *recall* is the share of the true differences that it draws, and *precision* the share of
those it draws that are true.

A yes needs the whole 95% interval to pass.
"""
