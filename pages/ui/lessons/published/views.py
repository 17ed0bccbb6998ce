"""The views of Published results: a table for each study that `reproduce` runs."""

import csv
import io
from html import escape
from string import ascii_lowercase

from core.experiments.published.comparison import Comparison
from core.experiments.published.reproduce import STUDIES, Reproduction

from ...blocks import Blocks, Html, Part, say, shows
from ...context import PageContext
from ...controls import download

SET_UPS = {
    "coverage": "How often a rollout with cleanup is in the true cell, some steps ahead, when only "
    "some of the 324 possible moves of the open 9×9 grid were stored (“written”).",
    "arms": "The same, with cleanup and without it (“raw”).",
    "unseen": "Moves predicted from cells that were never trained on, as on Unseen states.",
    "networks": "Losses, probe scores, and the chance of a move after an edit, for the RNN.",
    "transfer": "The inductive-bias probe, for an RNN on a line of five states.",
    "othello": "The small model of the Othello page, beside the large one of the two papers.",
}


def studies(*names: str) -> Part:
    """The view of these STUDIES."""

    @shows(lambda ctx: ctx.wait([ctx.request(STUDIES[name]) for name in names], "Measuring"))
    def view(ctx: PageContext, measured: list[list[Comparison]]) -> Blocks:
        rows = [row for study in measured for row in study]
        yield say(tally(rows))
        tables = map(_table, (SET_UPS[name] for name in names), measured)
        yield Html(f'<div class="wm-studies">{"".join(tables)}</div>')
        text, table = io.StringIO(), Reproduction(rows).table()
        csv.writer(text).writerows([list(table), *zip(*table.values(), strict=True)])
        yield download("Download CSV", text.getvalue(), "published.csv", "text/csv")

    return view


def tally(rows: list[Comparison]) -> str:
    checked = [row for row in rows if row.holds is not None]
    missed = [row.quantity for row in checked if not row.holds]
    sentences = []
    if checked:
        within = len(checked) - len(missed)
        sentences.append(
            f"{'Not all' if missed else 'Yes'}: {within} of {len(checked)} checked values are "
            "within tolerance."
        )
    if missed:
        sentences.append(f"Outside it: {'; '.join(missed)}.")
    if len(checked) < len(rows):
        sentences.append(
            f"Another {len(rows) - len(checked)} are only set side by side, since their set-ups "
            "differ too much to expect the same digits."
        )
    return " ".join(sentences)


def _table(set_up: str, rows: list[Comparison]) -> str:
    notes = list(dict.fromkeys(row.note for row in rows if row.note))
    body = []
    for row in rows:
        published, measured = (_number(value, row.share) for value in (row.published, row.measured))
        mark, status = "", "not checked"
        if row.note and any(other.note != row.note for other in rows):
            mark = f"&nbsp;<sup>{ascii_lowercase[notes.index(row.note)]}</sup>"
        if row.tolerance is not None:
            margin = f"{100 * row.tolerance:g}" if row.share else f"{row.tolerance:g}"
            status = f"yes, ±{margin}" if row.holds else f"<b>no, ±{margin}</b>"
        body.append(
            f'<tr><th scope="row">{escape(row.quantity)}{mark}</th><td>{published}</td>'
            f"<td><b>{measured}</b></td><td>{status}</td></tr>"
        )
    sources = escape("; ".join(dict.fromkeys(row.source for row in rows)))
    head = "".join(f"<th>{name}</th>" for name in (sources, "Published", "Here", "Agrees"))
    reasons = "".join(f"<li>{escape(note)}</li>" for note in notes)
    return (
        f'<div class="wm-published"><table><caption>{escape(set_up)}</caption>'
        f"<thead><tr>{head}</tr></thead><tbody>{''.join(body)}"
        f"</tbody></table><aside><b>Why they may differ</b><ol>{reasons}</ol></aside></div>"
    )


def _number(value: float, share: bool) -> str:
    if not share:
        return f"{value:.3f}".rstrip("0").rstrip(".")
    digits = 2 if 0 < min(value, 1 - value) < 0.005 else 1
    return f"{round(100 * value, digits):g}%"
