"""Marking a sheet of answers. The right ones are worked out on every core, and kept."""

import csv
import hashlib
import io
import json
import os
from concurrent.futures import ProcessPoolExecutor, as_completed
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import numpy as np
from platformdirs import user_cache_path

from ..errors import InputError, quoted
from ..experiments.experiment import Table
from ..runtime.interrupt import end_with_parent
from ..runtime.progress import ProgressCallback, silent
from ..runtime.threads import on_one_thread
from ..wording import inert
from .homework import HOMEWORK, Answer, right_answer
from .sheets import Row, is_right

NAMES = [f"q{number}" for number in range(1, len(HOMEWORK) + 1)]


@dataclass(frozen=True)
class Marks:
    students: list[dict[str, Any]]  # `expected` and `right` are by question
    problems: list[str]

    def summary(self) -> dict[str, Any]:
        tolerances = {name: asked.tolerance for name, asked in zip(NAMES, HOMEWORK, strict=True)}
        return {"students": self.students, "tolerances": tolerances, "problems": self.problems}

    def table(self) -> Table:
        table = {key: [each[key] for each in self.students] for key in ("student", "seed", "score")}
        marks = {True: 1, False: 0, None: None}
        for name in NAMES:
            table[name] = [each["given"][name] for each in self.students]
            table[f"{name}_expected"] = [each["expected"][name] for each in self.students]
            table[f"{name}_right"] = [marks[each["right"][name]] for each in self.students]
        return table

    def as_csv(self) -> str:
        text, table = io.StringIO(), self.table()
        rows = [list(table), *zip(*table.values(), strict=True)]
        csv.writer(text, lineterminator="\n").writerows([map(inert, row) for row in rows])
        return text.getvalue()


def grade(rows: list[Row], report: ProgressCallback = silent) -> Marks:
    key = answer_key(sorted({row.seed for row in rows if row.seed is not None}), report)
    students, problems = [], []
    for row in rows:
        where = f"Line {row.line} ({quoted(row.student)})"
        if row.seed is None:
            problems.append(f"{where} was not marked: {row.problem}.")
            continue
        given = {name: row.answers.get(n, "") for n, name in enumerate(NAMES)}
        expected = {name: key[n, row.seed] for n, name in enumerate(NAMES)}
        right: dict[str, bool | None] = dict.fromkeys(NAMES)
        for asked, (name, typed) in zip(HOMEWORK, given.items(), strict=True):
            try:
                right[name] = is_right(asked, typed, expected[name]) if typed else None
            except InputError as error:
                right[name] = False
                problems.append(f"{where}, {name} was marked wrong: {error}.")
        score = sum(map(bool, right.values()))
        students.append(
            {"student": row.student, "seed": row.seed, "score": score}
            | {"given": given, "expected": expected, "right": right}
        )
    return Marks(students, problems)


def answer_key(
    seeds: list[int], report: ProgressCallback = silent
) -> dict[tuple[int, int], Answer]:
    """By question and seed. Each is saved as it comes, so an interrupted run loses none."""
    wanted, file = [(n, seed) for seed in seeds for n in range(len(HOMEWORK))], _kept_answers()
    key = {}
    with suppress(OSError):
        for line in file.read_text("utf-8", "replace").splitlines():
            with suppress(ValueError, TypeError):  # a line that was cut off
                number, seed, answer = json.loads(line)
                key[number, seed] = answer
    if not (missing := [each for each in wanted if each not in key]):
        return key
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    pool = ProcessPoolExecutor(cores, get_context("spawn"), initializer=end_with_parent)
    try:
        jobs = {pool.submit(_answer, *each): each for each in missing}
        for done, job in enumerate(as_completed(jobs), 1):
            key[jobs[job]] = job.result()
            with suppress(OSError):  # they are then worked out again next time
                file.parent.mkdir(parents=True, exist_ok=True)
                with file.open("a", encoding="utf-8") as kept:
                    kept.write("\n" + json.dumps([*jobs[job], job.result()]))
            report(done / len(missing))
    finally:
        pool.shutdown(cancel_futures=True)
    return key


def _answer(number: int, seed: int) -> Answer:
    return on_one_thread(right_answer)(number, seed)


def _kept_answers() -> Path:
    """Named for the source that worked them out."""
    digest = hashlib.blake2b(np.__version__.encode(), digest_size=8)
    for path in sorted(Path(__file__).parents[1].rglob("*.py")):
        digest.update(path.read_bytes())
    return user_cache_path("wmlab", appauthor=False) / f"answers-{digest.hexdigest()}.jsonl"
