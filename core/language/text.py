"""A language model with its tokenizer: text goes in, and activations or next tokens come out."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

import numpy as np

from ..arrays import Floats, Ints, softmax
from ..errors import InputError
from ..evidence.edits import shifting
from ..networks.network import Past
from ..runtime.progress import ProgressCallback, silent
from .model import LanguageModel

LONGEST_PROMPT = 512  # tokens. A longer one would take the process past 1.2 GB
BATCH_TOKENS = 384  # enough for BLAS to reach its speed
PAST_TOKENS = 2_048  # of all the rows of a batch, each of which copies the past
PASS_TOKENS = 24  # fetching the weights for one more pass costs as much as reading this many

Tokens = Sequence[int]


@dataclass(frozen=True, eq=False)
class Pretrained:
    name: str  # on the hub, or a folder
    revision: str  # the hub's commit; empty for a folder
    model: LanguageModel
    tokenizer: Any

    def encode(self, text: str, limit: int = LONGEST_PROMPT) -> list[int]:
        tokens, limit = self.tokenizer.encode(text).ids, min(limit, self.model.context)
        if not tokens:
            raise InputError("The prompt is empty.")
        if len(tokens) > limit:
            raise InputError(f"The prompt is too long: {len(tokens):,} tokens, of at most {limit}.")
        return tokens

    def continuation(self, before: Tokens, tokens: Tokens) -> str:
        """The text that `tokens` add. Alone, some tokenizers would drop their leading space."""
        start, whole = (
            self.tokenizer.decode(part, skip_special_tokens=False)
            for part in ([before[-1]], [before[-1], *tokens])
        )
        return whole[len(start) :]


def continuations(model: LanguageModel, prompt: Tokens) -> Callable[[Sequence[Tokens]], Floats]:
    """Reads `prompt` once. The result gives the next token's probabilities (N, V) after each of N
    endings of one length. Both work in pieces, so that a long prompt takes little memory."""
    past = None
    for start in range(0, len(prompt), BATCH_TOKENS):
        activations, past = model.read(np.array([prompt[start : start + BATCH_TOKENS]]), past=past)
    last, group = activations[-1, :, -1].copy(), max(PAST_TOKENS // len(prompt), 1)

    def following(endings: Sequence[Tokens]) -> Floats:
        groups = (np.array(endings[at : at + group]) for at in range(0, len(endings), group))
        h = [model.read(each, past=past)[0][-1, :, -1] if each.size else last for each in groups]
        return softmax(model.logits(np.concatenate(h)))

    return following


def batches(prompts: Sequence[Tokens], report: ProgressCallback = silent) -> Iterator[Ints]:
    """The prompts' row numbers, in groups of one length, which need no padding."""
    lengths, done = np.array([len(prompt) for prompt in prompts]), 0
    for length in np.unique(lengths):
        rows = np.flatnonzero(lengths == length)
        for batch in np.array_split(rows, min(len(rows), -(-len(rows) * length // BATCH_TOKENS))):
            yield batch
            done += len(batch)
            report(done / len(prompts))


def last_activations(
    model: LanguageModel, prompts: Sequence[Tokens], report: ProgressCallback = silent
) -> Floats:
    """(L, N, H) at each prompt's last token. What all the prompts begin with is read once."""
    shared, past = _read_shared(model, [prompt[:-1] for prompt in prompts])
    rests = [prompt[shared:] for prompt in prompts]
    found = np.empty((model.layers, len(rests), model.width), "f4")
    for rows in batches(rests, report):
        activations, _ = model.read(np.array([rests[row] for row in rows]), past=past)
        found[:, rows] = activations[:, :, -1]
    return found


def shifted_logits(
    model: LanguageModel,
    prompts: Sequence[Tokens],
    layer: int,
    positions: Ints,
    shifts: Floats,
    answers: Ints,
    report: ProgressCallback = silent,
) -> Floats:
    """(N, K) scores of the tokens `answers` (K,) after each prompt, when `shifts[n]` (H,) is
    added to prompt n's activations at `layer` and `positions[n]`."""
    shared, past = _read_shared(model, [p[:at] for p, at in zip(prompts, positions, strict=True)])
    rests, scores = [prompt[shared:] for prompt in prompts], np.empty((len(prompts), len(answers)))
    for rows in batches(rests, report):
        inputs = np.array([rests[row] for row in rows])
        here = shared + np.arange(inputs.shape[1]) == positions[rows, None]
        where = (np.arange(model.layers) == layer)[:, None, None] & here
        edit = shifting(None, np.tile(shifts[rows], (model.layers, 1, 1)), where)
        activations, _ = model.read(inputs, edit, past)
        scores[rows] = model.logits(activations[-1, :, -1])[:, answers]
    return scores


def _read_shared(model: LanguageModel, prompts: Sequence[Tokens]) -> tuple[int, Past | None]:
    """The length and the past of their shared start, if reading it once saves time."""
    shared = shared_start(prompts)
    if shared * (len(prompts) - 1) < PASS_TOKENS:
        return 0, None
    return shared, model.read(np.array([prompts[0][:shared]]))[1]


def shared_start(prompts: Sequence[Tokens]) -> int:
    """How many tokens they all begin with."""
    columns = zip(*prompts, strict=False)  # as far as the shortest goes
    return len(list(takewhile(lambda tokens: len(set(tokens)) == 1, columns)))
