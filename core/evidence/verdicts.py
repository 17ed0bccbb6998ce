"""The one verdict rule, and the marks of the three tests. The marks are this lab's own.

A score is compared with its mark by `at_least`: *yes* if the whole 95% interval of the difference
passes, *no* if none of it does, and otherwise *unclear*. A no is a claim too, so where a score
fails for a reason that proves nothing, the verdict is also unclear.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from ..wording import decimal, listed, percent
from .estimates import Estimate, exactly

NEAR = 0.9  # of the ceiling, for Readable and Coherent
# Shares of the way from guessing to the ceiling. A probe must also come this far, since guessing
# may be nearly right, and lead the best baseline by this much.
FAR, CLEAR = 0.8, 0.05
# Shares of the better control's distance. An edit works if it leaves less than the first, lasts if
# later moves leave less than the second, and has left a trace below the third.
WORKS, LASTS, TRACE = 0.3, 0.5, 0.9
BEATS = 0.9  # of the error that the best overwriting of the answer leaves
TINY = 0.01  # a distance too small to show anything

BASELINES = {
    "counts": "token counts",
    "last3": "the last three tokens",
    "moves": "the list of moves",
    "untrained": "the untrained network",
    "position": "the position in the sequence",
    "spelling": "the name's spelling",
    "embeddings": "the name's tokens alone",
    "majority": "guessing the commonest state",
}
CONTROLS = {"none": "no edit", "random": "a random one", "elsewhere": "one toward another target"}
READS = {
    "accuracy": "reads the state right {} of the time",
    "belief_r2": "reads the belief with an R² of {}",
    "r2": "gets an R² of {}",
}
MAP_TESTS = ("compression", "precision", "recall")

Scores = dict[str, dict[str, Estimate]]  # by measure, then by whose: "model", a control, "ceiling"


@dataclass(frozen=True, eq=False)
class Finding:
    """The outcome of one test."""

    verdict: str  # yes, no, unclear or untested
    reason: str
    scores: Scores = field(default_factory=dict)
    choices: dict[str, Any] = field(default_factory=dict)  # what was picked on other cases
    marks: dict[str, float] = field(default_factory=dict)  # by measure: what the model must pass

    def summary(self) -> dict[str, Any]:
        scores = {
            measure: {
                name: {"mean": score.mean, "standard_error": score.error, "cases": score.cases}
                for name, score in row.items()
            }
            for measure, row in self.scores.items()
        }
        verdict = {"verdict": self.verdict, "reason": self.reason}
        return {**verdict, **scores, **self.choices, "pass_marks": self.marks}

    @classmethod
    def from_summary(cls, summary: dict[str, Any]) -> "Finding":
        given = dict(summary)
        verdict, reason, marks = (given.pop(key) for key in ("verdict", "reason", "pass_marks"))
        scores = {
            measure: {name: Estimate(*score.values()) for name, score in given.pop(measure).items()}
            for measure in list(given)
            if isinstance(given[measure], dict)
        }
        return cls(verdict, reason, scores, given, marks)


def at_least(score: Estimate, mark: Estimate) -> str:
    if score.mean is None or mark.mean is None:
        return "unclear"
    lead = score.minus(mark)
    return "yes" if lead.value >= lead.margin else "no" if lead.value < -lead.margin else "unclear"


def at_most(score: Estimate, mark: Estimate) -> str:
    return at_least(mark, score)


def readable_verdict(
    scores: Scores, measure: str = "accuracy", choices: dict[str, Any] | None = None
) -> Finding:
    """`measure` is "accuracy", or an R². With no "ceiling", the best possible is not known."""
    row = scores[measure]
    rival = max((name for name in BASELINES if name in row), key=lambda name: row[name].value)
    own, baseline = row["model"], row[rival]
    guess, top = row.get("majority", exactly(0)), row.get("ceiling", exactly(1))
    mark = max(top.times(NEAR), guess.toward(top, FAR), key=lambda score: score.value)
    lead = CLEAR * (top.value - guess.value)
    near, clear = at_least(own, mark), at_least(own, baseline.plus(exactly(lead)))

    show = percent if measure == "accuracy" else decimal
    facts = f"A linear probe {READS[measure].format(show(own.value))}, against "
    facts += f"{show(baseline.value)} from {BASELINES[rival]}"
    facts += f" and a best possible {show(top.value)}." if "ceiling" in row else "."

    def finding(verdict: str, why: str = "") -> Finding:
        reason = f"{facts} {why}".strip()
        return Finding(verdict, reason, scores, choices or {}, {measure: mark.value})

    if near == clear == "yes":
        if "answer" in row and row["answer"].value + lead >= own.value:
            return finding("yes", "Its own answer tells as much, so any good predictor would pass.")
        return finding("yes")
    if near != "no" and clear != "yes":
        return finding("unclear", "A baseline does about as well, so this proves nothing.")
    halfway = "ceiling" not in row or own.value >= baseline.toward(top, 0.5).value
    if near != "no" or (clear == "yes" and halfway):
        return finding("unclear", "That beats every baseline, but is not clearly past the mark.")
    best_linear = max(own, baseline, key=lambda score: score.value)
    if "nonlinear" in row and at_least(row["nonlinear"], best_linear.toward(top, 0.6)) != "no":
        return finding(
            "unclear",
            f"A nonlinear probe gets {show(row['nonlinear'].value)}, so the state is there, in a "
            "form that a linear one cannot read.",
        )
    if "ceiling" in row:
        return finding("no", "That is far from the best possible.")
    if at_least(own, guess.plus(exactly(lead))) != "yes":
        return finding("no", "That is no better than guessing.")
    if at_least(own, guess.toward(baseline, NEAR)) == "no":
        return finding("no", "That is worse than a baseline.")
    return finding("unclear", "A baseline does about as well, so this proves nothing.")


def control(row: dict[str, Estimate]) -> Estimate:
    """The control that leaves the least error."""
    return min((row[name] for name in CONTROLS if name in row), key=lambda score: score.value)


def leaves(row: dict[str, Estimate] | None, share: float) -> str:
    """Whether an edit leaves at most this share of the best control's error."""
    if not row or control(row).value < TINY:
        return "untested"
    return at_most(row["model"], control(row).times(share))


def lasts(now: dict[str, Estimate], later: dict[str, Estimate] | None = None) -> bool:
    """Merely wiping out a belief helps a little later on, so an edit must do more than that."""
    return leaves(later, WORKS) == "yes" or leaves(later, LASTS) == leaves(now, LASTS) == "yes"


def used_verdict(
    scores: Scores, choices: dict[str, Any] | None = None, show: Callable[[float], str] = percent
) -> Finding:
    """From "distance", and from the other measures of used.py where they exist."""
    now, later = scores["distance"], scores.get("distance_later")
    shares = {"distance": WORKS, "distance_later": LASTS, "distance_answer_free": WORKS}
    marks = {m: share * control(scores[m]).value for m, share in shares.items() if m in scores}
    many_effects = []
    for measure, row in scores.items():
        if "overwrite" in row:
            mark = row["overwrite"].times(BEATS).plus(exactly(-TINY / 2))
            marks.setdefault(measure, max(min(mark.value, LASTS * control(row).value), 0))
            if at_most(row["model"], mark) == leaves(row, LASTS) == "yes":
                many_effects.append(measure)

    def finding(verdict: str, why: str) -> Finding:
        against = listed([f"{show(now[c].value)} with {CONTROLS[c]}" for c in CONTROLS if c in now])
        facts = (
            f"After the edit, predictions are {show(now['model'].value)} off, against {against}."
        )
        return Finding(verdict, f"{facts} {why}", scores, choices or {}, marks)

    if later and lasts(now, later):  # which has marks of its own
        if leaves(now, LASTS) == "yes":
            marks["distance"] = LASTS * control(now).value
        else:
            marks["distance_later"] = WORKS * control(later).value
            del marks["distance"]
        return finding("yes", "It lasts: later predictions, which were not edited, follow it too.")
    if leaves(scores.get("distance_answer_free"), WORKS) == "yes":
        return finding("yes", "It still steers with the answer taken out, so it changed a state.")
    if many_effects:
        row = scores[many_effects[-1]]
        error = "of the legal tokens missed" if many_effects[-1] == "missed" else "of error"
        return finding(
            "yes",
            f"Its effect depends on the rest of the state: it leaves {show(row['model'].value)} "
            f"{error}, where overwriting the answer leaves {show(row['overwrite'].value)}.",
        )
    if leaves(now, WORKS) == "untested":
        return finding("unclear", "These states predict too much alike for an edit to show.")
    if leaves(now, WORKS) != "no":
        return finding("unclear", "It may only have changed the answer, and not a state behind it.")
    if leaves(scores.get("distance_copied"), WORKS) in ("yes", "unclear"):
        return finding(
            "unclear",
            "Copying all the activations from a walk in that state does steer it, so the state may "
            "be held in a nonlinear form that a shift cannot move.",
        )
    if leaves(later or now, TRACE) == "yes":
        if "ceiling" in now and at_most(now["model"], now["ceiling"].times(2 - NEAR)) != "no":
            return finding("unclear", "It is as far off when it really is in a state.")
        return finding("unclear", "The edit goes only part of the way.")
    if leaves(now, TRACE) == "yes":
        return finding("no", "It goes only part of the way, and later moves show no trace of it.")
    return finding("no", "No edit that was tried brings them nearer.")


def coherent_verdict(
    scores: Scores,
    measures: Sequence[str] = MAP_TESTS,
    choices: dict[str, Any] | None = None,
    baseline: tuple[str, str] = ("last_token", "Knowing only the last token"),
) -> Finding:
    """Each of `measures` must come near its ceiling. One that the ceiling lacks is passed over."""
    marks = {m: scores[m]["ceiling"].times(NEAR) for m in measures if scores[m]["ceiling"].mean}

    def outcomes(name: str) -> set[str]:
        return {
            at_least(scores[m][name], mark) if name in scores[m] else "no"
            for m, mark in marks.items()
        }

    own = listed([f"{percent(scores[m]['model'].mean)} on {m.replace('_', ' ')}" for m in marks])
    best = listed(list(dict.fromkeys(percent(scores[m]["ceiling"].mean) for m in marks)))

    def finding(verdict: str, why: str = "") -> Finding:
        reason = f"It scores {own}, where the true world scores {best}. {why}".strip()
        return Finding(
            verdict, reason, scores, choices or {}, {m: e.value for m, e in marks.items()}
        )

    if len(marks) < 2:
        return Finding(
            "untested", "No short suffix tells two of this world's states apart.", scores
        )
    if "no" in outcomes("model"):
        return finding("no")
    if "no" not in outcomes(baseline[0]):
        return finding("unclear", f"{baseline[1]} does as well, so this proves nothing.")
    if "unclear" in outcomes("model"):
        return finding("unclear", f"That is too close to the mark, {NEAR:.0%} of that, to call.")
    return finding("yes")
