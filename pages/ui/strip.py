"""The strip under a network's lessons: its report, in a line for each test."""

from html import escape

import streamlit as st

from core.evidence.verdicts import BASELINES, Finding
from core.experiments.report.examine import Report
from core.wording import percent

from .blocks import Html
from .navigation import page

THE_REPORT = {"view": "report"}  # and not whichever view the visitor last had open there


def show_strip(report: Report | None) -> None:
    """A report is shown only if it is already known, so the strip costs a full room nothing."""
    with st.container(horizontal=True, key="evidence", gap="xsmall"):
        if report is None:
            with st.container(key="evidence-untested"):
                label = "**Readable? Used? Coherent?** Put this network through all three tests →"
                st.page_link(page("report"), label=label, width="stretch", query_params=THE_REPORT)
            return
        for test, finding in report.findings.items():
            with st.container(key=f"evidence-{finding.verdict}-{test}"):
                label = (
                    f"**{test.title()}: {finding.verdict}** In the report, {_headline(finding)} →"
                )
                st.page_link(page("report"), label=label, width="stretch", query_params=THE_REPORT)


def verdict_cards(report: Report, reasons: dict[str, str] | None = None) -> Html:
    """Each verdict with its reason, or with one of `reasons` in its place."""
    cards = (
        f'<li class="wm-{found.verdict}"><b>{test.title()}: {found.verdict}</b>'
        f"{escape(reasons[test] if reasons else found.reason)}</li>"
        for test, found in report.findings.items()
    )
    return Html(f'<ul class="wm-strip">{"".join(cards)}</ul>')


def _headline(finding: Finding) -> str:
    scores = finding.scores
    if finding.verdict == "untested":
        return "see why"
    if "accuracy" in scores:
        row = scores[next(iter(finding.marks))]  # accuracy, or the share of the belief
        best = max(row[name].value for name in BASELINES if name in row)
        return f"a probe reads {percent(row['model'].mean)}, and a baseline {percent(best)}"
    if "distance" in scores:
        row = scores["distance"]
        return (
            f"edits take the error from {percent(row['none'].mean)} to {percent(row['model'].mean)}"
        )
    compression = percent(scores["compression"]["model"].mean)
    recall = percent(scores["recall"]["model"].mean)
    return f"compression is {compression} and recall {recall}"
