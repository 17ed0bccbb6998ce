"""The views of Report."""

from core.evidence import verdicts
from core.evidence.edit_cases import LATER
from core.experiments.networks.training import TrainingRun
from core.experiments.report.comparison import History
from core.experiments.report.examine import Report
from core.experiments.report.training import (
    EARLY_WALKS,
    examine_checkpoints,
    examine_trained,
)
from core.figures.report import finding_chart, history_chart
from core.wording import listed, percent

from ... import figures as fig
from ...blocks import Blocks, figure, note, say, shows
from ...context import PageContext
from .. import networks


def examined(ctx: PageContext, found: TrainingRun) -> Report:
    return ctx.compute(examine_trained, found, label="Running the three tests")


def report(ctx: PageContext) -> Report:
    return examined(ctx, networks.network(ctx))


def history(ctx: PageContext) -> History:
    found = networks.network(ctx)

    def so_far(done: History) -> Blocks:
        if len(done.reports) > 1:
            yield figure("history", fig.chart(history_chart(done, found.settings.steps)))

    return ctx.compute(examine_checkpoints, found, label="Testing each checkpoint", so_far=so_far)


def draw_report(tested: Report, subject: str) -> Blocks:
    """Each chart stands above the reason for its verdict."""
    charts = {test: finding_chart(tested, test) for test in tested.findings}
    panels = [fig.chart(c, caption=tested.findings[test].reason) for test, c in charts.items() if c]
    yield figure("report", *panels)
    yield say(conclusion(tested, subject))
    unseen = dict.fromkeys(tested.findings[test].reason for test, c in charts.items() if not c)
    if remarks := [*unseen, *tested.notes]:
        yield note(" ".join(remarks))


def conclusion(tested: Report, subject: str) -> str:
    wordings = {
        "yes": ("Its state is {}.", "and"),
        "no": ("The tests do not find it {}.", "or"),
        "unclear": ("It is unclear whether it is {}.", "or"),
        "untested": ("Whether it is {} could not be tested.", "or"),
    }
    found = {test: finding.verdict for test, finding in tested.findings.items()}
    count, words = list(found.values()).count, ("none", "one", "two", "all")
    told = [f"{subject} passes {words[count('yes')]} of the three tests."]
    if count("untested"):
        told = [f"{subject} takes {words[3 - count('untested')]} of the three tests."]
    for verdict, (sentence, word) in wordings.items():
        if tests := [test for test in found if found[test] == verdict]:
            told.append(sentence.format(listed(tests, word)))
    return " ".join(told)


@shows(networks.network, report)
def three_tests(ctx: PageContext, found: TrainingRun, tested: Report) -> Blocks:
    yield from networks.if_unlearned(ctx, found)
    yield from draw_report(tested, f"This {found.kind.label}")
    yield note(f"{networks.describe(found)} Whiskers are 95% intervals, over walks.")


@shows(history)
def along_training(ctx: PageContext, done: History) -> Blocks:
    yield figure("history", fig.chart(history_chart(done)))
    yield say(milestones(done))
    yield note(
        "“Top is legal” is the usual next-token score. “Edit” is the share of the way that an edit "
        f"moves predictions to the edited world's. Checkpoints before the last get {EARLY_WALKS} "
        "walks, and bands are 95% intervals. Accepting every move gives full compression."
    )


def milestones(done: History) -> str:
    """When the usual score is first nearly perfect, and from when each test is passed for good."""
    steps = [step for step in done.reports if step]
    legal = {
        step: done.reports[step].coherent.scores["top_legal"]["model"].mean or 0 for step in steps
    }
    first = next((step for step in steps if legal[step] >= 0.99), None)
    told = [
        f"The top prediction is legal {percent(legal[first])} of the time by step {first:,}."
        if first
        else f"The top prediction is at best {percent(max(legal.values()))} legal."
    ]
    for test, last in done.reports[steps[-1]].findings.items():
        missed = [step for step in steps if done.reports[step].findings[test].verdict != "yes"]
        since = [step for step in steps if step > max(missed, default=0)]
        outcome = f"yes from step {since[0]:,}" if since else f"{last.verdict} at the end"
        told.append(f"{test.title()}: {outcome}.")
    return " ".join(told)


def formulas(ctx: PageContext) -> str:
    edit = {} if ctx.view.own_file else report(ctx).used.choices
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
