"""Any function from a prompt to a reply, as a model that says which moves are legal."""

import json
import re
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..errors import InputError, quoted
from ..networks.metered import SpentError
from ..networks.network import Edit, Output
from ..runtime.progress import ProgressCallback, silent
from ..tasks.task import Task
from .prompts import Prompt, chat_prompt, check_distinct, example, told, words_of

FORMAT = '{"format": "wmlab replies", "version": 1}'
NEVER = -30.0  # the logit of a move that a reply leaves out


class ChatModel:
    """`ask(text)` gives a reply that names the legal moves, and each of those is as likely.

    `prompt` and `words` are as for `TextModel`. Replies are kept in the file `cache`, if one is
    named, and up to `parallel` are asked for at once. One that names no move gives logits of NaN.
    """

    resumes = True
    default_budget = 2000

    def __init__(
        self,
        ask: Callable[[str], str],
        task: Task,
        prompt: Prompt | None = None,
        *,
        words: Any = None,
        cache: str | Path | None = None,
        parallel: int = 1,
    ) -> None:
        if not callable(ask):
            raise InputError("ChatModel needs a function from a prompt to a reply.")
        if not isinstance(parallel, int) or not 1 <= parallel <= 256:
            raise InputError(f"parallel must be from 1 to 256, not {quoted(parallel)}.")
        self.ask, self.task, self.parallel = ask, task, parallel
        self.words = words_of(task, words, told_by_default=prompt is None)
        self.prompt = prompt or chat_prompt(task, self.words)
        self.example_prompt = example(task, self.prompt)
        check_distinct(task, self.words, [_plain(word) for word in self.words])
        self._moves = {_plain(name): n for n, name in enumerate(task.tokens)}
        self._moves |= {_plain(word): n for n, word in enumerate(self.words)}
        self._file, self._lock = Path(cache) if cache else None, Lock()
        self.replies: dict[str, str] = _kept(self._file) if self._file else {}
        self.used: dict[str, None] = {}  # the prompts of this count, in order
        self.budget: float = np.inf
        self.sent = 0
        self._report: ProgressCallback = silent

    def begin(self, budget: float, report: ProgressCallback = silent) -> None:
        """Start a count. Kept replies count too, so that a resumed run asks the same questions."""
        self.budget, self.used, self.sent, self._report = budget, {}, 0, report
        kept = f", less those among the {len(self.replies):,} already answered"
        told = f"At most {budget:,} prompts will be sent{kept if self.replies else ''}."
        print(told, file=sys.stderr, flush=True)

    @property
    def left(self) -> float:
        return self.budget - len(self.used)

    @property
    def unanswered(self) -> list[str]:
        """The replies of this count that named no move."""
        replies = (self.replies[prompt] for prompt in self.used if prompt in self.replies)
        return [reply for reply in replies if not self.named(reply).any()]

    def named(self, reply: str) -> Bools:
        """(V,). Only what follows the last “Answer:” counts, and no thinking or list numbers."""
        reply = re.split(r"(?i)</think>|\banswer\W{0,3}:", reply)[-1]
        reply = re.sub(r"(?m)^\W*\d+[.)] +(?=\S)", "", reply)
        names = sorted(self._moves, key=len, reverse=True)
        patterns = [re.escape(n) if len(n) == 1 else f"(?i:{re.escape(n)})" for n in names]
        text = " ".join(reply.replace("->", "→").split()).replace(" → ", "→")
        found = re.findall(rf"(?<![^\W_])(?:{'|'.join(patterns)})(?![^\W_])", text)
        return np.isin(
            range(len(self.words)), [self._moves.get(_plain(name), -1) for name in found]
        )

    def after(self, histories: Sequence[Ints]) -> Floats:
        """(N, V) logits after each history of tokens, at one prompt for each."""
        prompts = [told(self.task, self.prompt, tokens) for tokens in histories]
        if len(set(prompts) - self.used.keys()) > self.left:
            raise SpentError
        self.used |= dict.fromkeys(prompts)
        new = [prompt for prompt in dict.fromkeys(prompts) if prompt not in self.replies]
        if self.parallel == 1:
            for prompt in new:
                self._send(prompt)
        else:
            with ThreadPoolExecutor(self.parallel) as requests:
                list(requests.map(self._send, new))  # a failure cancels those not yet begun
        self._report(len(self.used) / self.budget)
        named = np.array([self.named(self.replies[prompt]) for prompt in prompts], bool)
        named = named.reshape(len(prompts), len(self.words))
        return np.where(named.any(axis=1, keepdims=True), np.where(named, 0, NEVER), np.nan)

    def forward(self, inputs: Ints, edit: Edit | None = None, past: Any = None) -> Output:
        whole = inputs if past is None else np.hstack([past[0], inputs])
        ends = range(whole.shape[1] - inputs.shape[1] + 1, whole.shape[1] + 1)
        logits = self.after([row[:end] for row in whole for end in ends])
        return Output(logits.reshape(*inputs.shape, -1), np.empty((0, *inputs.shape, 0)), (whole,))

    def _send(self, prompt: str) -> None:
        reply = self.ask(prompt)
        if not isinstance(reply, str | None):
            raise InputError(f"ask(prompt) must give text, not a {type(reply).__name__}.")
        with self._lock:
            self.replies[prompt], self.sent = reply or "", self.sent + 1
            if self._file:
                with self._file.open("a", encoding="utf-8") as file:
                    # The line break comes first, so that a line that was cut off spoils no other.
                    file.write("\n" + json.dumps({"prompt": prompt, "reply": reply or ""}))


def _plain(words: str) -> str:
    """A single letter keeps its case, since “a” is also a word."""
    words = words.replace("->", "→").replace(" → ", "→")
    return words if len(words) == 1 else words.lower()


def _kept(file: Path) -> dict[str, str]:
    """The file is made at once, so that a bad path costs no reply."""
    try:
        if not file.exists() or not file.stat().st_size:
            file.write_text(FORMAT, "utf-8")
        first, *lines = file.read_text("utf-8", "replace").split("\n")
        file.open("a").close()
    except OSError as error:
        raise InputError(
            f"Replies cannot be kept in {quoted(str(file), 80)}: {error.strerror}."
        ) from None
    if first.strip() != FORMAT:
        raise InputError(f"{quoted(str(file), 80)} is not a file of replies, so it was left alone.")
    replies = {}
    for line in lines:
        with suppress(ValueError, KeyError, TypeError):  # a line that was cut off is asked again
            record = json.loads(line)
            replies[record["prompt"]] = str(record["reply"])
    return replies
