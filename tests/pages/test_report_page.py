import re
from itertools import product
from pathlib import Path

import numpy as np

from core import Grid
from core.evidence.estimates import Estimate
from core.evidence.verdicts import Finding
from core.experiments.report.examine import TESTS, Report
from core.experiments.report.training import History
from core.io import npz
from core.io.links import encode_world
from pages.ui.lessons.report.views import conclusion, milestones

OPENINGS = {"not clearly ": "unclear", "not tested ": "untested", "not ": "no", "": "yes"}


def test_the_conclusion_gives_each_test_its_own_verdict():
    for verdicts in product(OPENINGS.values(), repeat=3):
        told = conclusion(Report(*(Finding(v, "") for v in verdicts)), "It")
        assert told.startswith("Yes") == (set(verdicts) == {"yes"})
        clauses = told.partition(" is ")[2].split(", and ")
        for test, verdict in zip(TESTS, verdicts, strict=True):
            (about,) = [clause for clause in clauses if test in clause]
            assert next(OPENINGS[words] for words in OPENINGS if about.startswith(words)) == verdict


def test_a_test_counts_as_passed_only_from_when_it_stays_passed():
    def report(legal, *verdicts):
        scores = {"top_legal": {"model": Estimate(legal, 0, 9)}}
        return Report(*(Finding(verdict, "", scores) for verdict in verdicts))

    reports = {
        0: report(1, "yes", "yes", "yes"),
        5: report(0.9, "yes", "yes", "no"),
        50: report(0.995, "yes", "no", "yes"),
        500: report(1, "yes", "yes", "unclear"),
    }
    told = milestones(History(reports))
    assert told.startswith("Yes") and "by step 50." in told and "not pass Coherent" in told
    assert "Readable from step 5 and Used from step 500." in told


def test_the_strip_is_the_report_on_the_network_on_show_and_on_no_other(open_page):
    def strip(page):
        return re.findall(r"\*\*(\w+): (\w+)\*\*", page.text)

    link = {"world": encode_world(Grid(("...", ".#.", "..."))), "steps": 30, "seed": 81}
    page = open_page("train", **link)
    assert not strip(page) and "all three tests" in page.text
    report = page.go("report", **link).ctx.lesson.result(page.ctx)
    expected = [(test.title(), finding.verdict) for test, finding in report.findings.items()]
    assert strip(page.go("train", **link)) == expected
    assert not strip(open_page("train", **link | {"seed": 82}))
    assert not strip(open_page("train", **link | {"world": encode_world(Grid(("....", ".#..")))}))


def upload(page, name, data):
    page.app.file_uploader[0].set_value((name, data, "application/zip"))
    return page.run()


def test_a_bad_file_never_costs_a_good_one_and_names_stay_text(open_page):
    page = open_page("report", view="upload")
    assert "nothing to export" in page.open_fold("exports").app.caption[-1].value
    labels = np.random.default_rng(0).integers(3, size=(20, 6))
    good = {"activations": np.eye(3)[labels], "labels": labels}
    assert len(upload(page, "<b>m</b>.npz", npz.encode(good)).figures[0]) == 1
    for bad, cause in ((b"no archive", "damaged"), (npz.encode({"y": labels}), "no array named")):
        assert cause in upload(page, "bad.npz", bad).messages
        assert "The model in &lt;b&gt;m" in page.text and "activations alone" in page.text
    assert not page.click("report-remove").figures


def test_old_weights_ask_for_their_world_and_export_it(open_page):
    data = (Path(__file__).parents[1] / "released" / "rnn-1.npz").read_bytes()
    page = upload(open_page("report", view="upload"), "old.npz", data)
    (menu,) = page.app.selectbox
    assert not page.figures and menu.value is None
    assert "World A" in menu.options and "Towers of Hanoi" not in menu.options
    menu.set_value("walled-5x5")
    assert len(page.run().figures[0]) == 3
    code = page.open_fold("exports").app.code[-1].value
    assert "load_world('walled-5x5')" in code and "examine_file(data, world)" in code
