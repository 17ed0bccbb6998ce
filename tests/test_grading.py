"""Sheets as people export them, and their marks."""

import csv
import io
import json

import pytest

from core import InputError, cli
from core.course import grading
from core.course.homework import HOMEWORK
from core.course.sheets import is_right, read_sheet

CLEAN = "student,seed,q1,q2,q9\nZoë,7,40,10,no\nBo,8,,99,yes\n"
FORMS = {
    "semicolons": CLEAN.replace(",", ";").encode("utf-8-sig"),
    "tabs in UTF-16": CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "a title and gaps": ("Homework 1\n\n" + CLEAN.replace("\nBo", "\n,,,,\nBo")).encode(),
    "a form": (
        "Timestamp,Your name,Q9. Coherent?,Q1: blur (%),Q1 explanation,Question 2,Your seed\n"
        '1/2 9:00,Zoë,no,40,"It blurs,\nso",10,7.0\n1/2 9:05, Bo ,yes,,,99,8'
    ).encode(),
}


@pytest.fixture
def known_key(monkeypatch, tmp_path):
    """Kept answers, as an interrupted run leaves them: q9 is "no", and each other one is 40."""
    lines = [[n, seed, "no" if n == 8 else 40.0] for seed in (7, 8) for n in range(len(HOMEWORK))]
    (file := tmp_path / "kept").write_text("\n".join(map(json.dumps, lines)) + "\n[3, 9, 1")
    monkeypatch.setattr(grading, "_kept_answers", lambda: file)
    return file


def run(capsys, tmp_path, text, *flags):
    (file := tmp_path / "answers.csv").write_text(text, "utf-8")
    return cli.main(["grade", str(file), *flags]), *capsys.readouterr()


@pytest.mark.parametrize("form", FORMS)
def test_every_form_reads_as_the_clean_sheet(form):
    def content(data):
        return [(row.student, row.seed, row.answers) for row in read_sheet(data)]

    assert content(FORMS[form]) == content(CLEAN.encode())


@pytest.mark.parametrize(
    ("typed", "right"),
    [
        ("37.4", True),
        ("38 %", True),
        ("36,5%", True),
        ("0.37", True),
        ("0.37%", False),
        ("39", False),
    ],
)
def test_a_number_is_right_within_its_tolerance_however_it_is_written(typed, right):
    assert is_right(HOMEWORK[0], typed, 37.4) == right


def test_marks_blanks_and_bad_rows(known_key, capsys, tmp_path):
    text = CLEAN + "Cy,seven,1,2,no\nDi,7,40,5,40,no\nEd,7,about forty,40,maybe\nTotal,15,1,2,\n"
    code, out, error = run(capsys, tmp_path, text, "--json")
    zoe, bo, ed = json.loads(out)["students"]
    assert code == 0 and zoe["expected"]["q1"] == 40 and zoe["score"] == 2
    assert [bo["right"][q] for q in ("q1", "q2", "q3", "q9")] == [None, False, None, False]
    assert [ed["right"][q] for q in ("q1", "q2")] == [False, True]
    for told in ("Line 4 ('Cy')", "Line 5 ('Di')", "'about forty'", "'maybe'", "sums up"):
        assert told in error


def test_names_stay_text_and_no_file_is_replaced(known_key, capsys, tmp_path):
    out = tmp_path / "marks.csv"
    assert run(capsys, tmp_path, 'student,seed,q1\n"=SUM(A1,2)",7,@x', "--out", str(out))[0] == 0
    (row,) = csv.DictReader(io.StringIO(out.read_text("utf-8-sig")))
    assert (row["student"], row["q1"], row["q1_expected"]) == ("'=SUM(A1,2)", "'@x", "40.0")
    assert run(capsys, tmp_path, CLEAN, "--out", str(out))[0] == 2 and "SUM" in out.read_text(
        "utf-8"
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a,b\n1,2", "header row"),
        ("student,seed,q1,q1\nA,1,2,3", "Two columns"),
        ("name,seed,q13\nA,1,2", "12 questions"),
        ("student,seed", "from 1 to"),
    ],
)
def test_a_sheet_that_cannot_be_read_names_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read_sheet(text.encode())


@pytest.mark.slow
def test_only_what_is_missing_is_worked_out_and_it_is_kept(known_key):
    from core import RolloutSettings, load_world, run_rollouts

    known_key.write_text(known_key.read_text().replace("[0, 7, 40.0]", ""))
    key = grading.answer_key([7])
    scored = run_rollouts(load_world("open-9x9"), RolloutSettings(seed=7, budget=650, dim=64))
    assert key[0, 7] == pytest.approx(100 * scored.causes.mean(axis=0)[1], abs=0.05)
    assert key[1, 7] == 40 and known_key.read_text().endswith(json.dumps([0, 7, key[0, 7]]))


@pytest.mark.parametrize("typed", ["1024", "1,024", "1.024", "1 024"])
def test_thousands_may_be_grouped_in_a_seed_and_in_an_answer(typed):
    (row,) = read_sheet(f"student;seed;q1\nA;{typed};{typed}\n".encode())
    assert row.seed == 1024 and is_right(HOMEWORK[0], row.answers[0], 1024)
    assert not is_right(HOMEWORK[0], typed, 24)
