"""Scoring a few answers after each of many prompts, while reading no shared token twice.

The prompts and their answers form a tree of tokens, in which each token hears only its ancestors.

    The walk: ─ up ─ , ─┬─ left ─ , ─ …       the next prompt goes on through its own answer
                        └─ go ─┬─ up          an answer of several tokens is a short branch
                               └─ down

A *row* is a series of prompts, such as one walk's, of which each may go on from the one before.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import Floats
from ..errors import InputError
from ..networks.network import Edit
from .readers import Reader
from .text import Tokens, shared_start

PASS_TOKENS = 256  # enough for BLAS to reach its speed, and few enough for attention to be cheap
ROOT = -1


@dataclass(frozen=True, eq=False)
class Read:
    """Tokens that have been read, and their keys, in blocks that rows may share."""

    tokens: Tokens = ()
    blocks: tuple[Floats, ...] = ()

    def up_to(self, count: int) -> "Read":
        blocks, left = [], count
        for block in self.blocks:
            if left > 0:
                blocks.append(block if left >= block.shape[-2] else block[..., :left, :])
            left -= block.shape[-2]
        return Read(self.tokens[:count], tuple(blocks))


class Tree:
    """Takes prompts by `ask`, and reads them a pass at a time. `finish` reads what is left."""

    def __init__(
        self, reader: Reader, rows: Sequence[Read], length: int = 0, n_answers: int = 0,
        layers: Sequence[int] = (), edit: Edit | None = None,
    ) -> None:  # fmt: skip
        self.reader, self.rows, self.layers, self.edit = reader, list(rows), list(layers), edit
        self.scores = np.zeros((len(rows), length, n_answers))  # logarithms of chances
        self.activations = np.zeros((len(layers), len(rows), length, reader.width), np.float32)
        self._begin_pass()

    def _begin_pass(self) -> None:
        # A node is a new token's number from 0, or (a block's id, a place in it) for an old one.
        self._children: dict[tuple[Any, ...], int] = {}  # by parent, token and owner
        self._tokens: list[int] = []
        self._lines: list[list[Any]] = []  # each new node's ancestors, and then itself
        self._paths: dict[int, tuple[Tokens, list[Any]]] = {}  # each row's last prompt, and nodes
        self._asked: list[tuple[int, int, int]] = []  # row, position, the prompt's last node
        self._terms: list[tuple[int, ...]] = []  # row, position, answer, node, the token after it

    def ask(self, row: int, position: int, prompt: Tokens, answers: Sequence[Tokens]) -> None:
        if (length := len(prompt) + max(map(len, answers)) - 1) > self.reader.context:
            raise InputError(
                f"A prompt and its move take {length:,} tokens, and the model's context holds "
                f"{self.reader.context:,}. Shorten the prompt, or the task's walks."
            )
        line = self.extend(row, prompt)
        self._asked.append((row, position, line[-1]))
        for number, answer in enumerate(answers):
            branch = line
            for place, token in enumerate(answer):
                self._terms.append((row, position, number, branch[-1], token))
                if place + 1 < len(answer):
                    branch = self._child(row, branch, token)
        if len(self._tokens) >= PASS_TOKENS:
            self.finish()

    def extend(self, row: int, prompt: Tokens) -> list[Any]:
        """The nodes of a row's next prompt. Its last is always new, since its output is wanted."""
        read = self.rows[row]
        old = [(id(block), place) for block in read.blocks for place in range(block.shape[-2])]
        before, line = self._paths.get(row) or (read.tokens, old)
        line = line[: shared_start([before, prompt[:-1]])]
        for token in prompt[len(line) : len(line) + PASS_TOKENS]:
            line = self._child(row, line, token)
        self._paths[row] = prompt[: len(line)], line
        if len(line) == len(prompt):
            return line
        self.finish()
        return self.extend(row, prompt)

    def _child(self, row: int, line: list[Any], token: int) -> list[Any]:
        """Rows share a node only if no edit could set them apart."""
        key = line[-1] if line else ROOT, token, row if self.edit else None
        if key not in self._children:
            self._children[key] = len(self._tokens)
            self._lines.append([*line, len(self._tokens)])
            self._tokens.append(token)
        return self._lines[self._children[key]]

    def finish(self) -> None:
        if not self._tokens:
            return
        blocks = {id(block): block for row in self._paths for block in self.rows[row].blocks}
        old = [(key, place) for key, block in blocks.items() for place in range(block.shape[-2])]
        column = {node: n for n, node in enumerate([*old, *range(len(self._tokens))])}
        seen = np.zeros((len(self._tokens), len(column)), bool)
        for node, line in enumerate(self._lines):
            if len(line) > 1 and isinstance(line[-2], int):
                seen[node], line = seen[line[-2]], line[-1:]
            seen[node, [column[each] for each in line]] = True

        row, position, answer, node, token = np.array(self._terms, int).reshape(-1, 5).T
        wanted, which = np.unique(np.append(node, 0), return_inverse=True)
        logits, keys = self.reader.read(
            np.array(self._tokens),
            np.array([len(line) - 1 for line in self._lines]),
            seen,
            np.concatenate(list(blocks.values()), axis=-2) if blocks else None,
            self._after_layer,
            wanted,
        )
        logits -= logits.max(axis=1, keepdims=True)
        terms = logits[which[:-1], token] - np.log(np.exp(logits).sum(axis=1))[which[:-1]]
        np.add.at(self.scores, (row, position, answer), terms)

        for number, (prompt, line) in self._paths.items():
            new = [each for each in line if isinstance(each, int)]
            kept = self.rows[number].up_to(len(line) - len(new))
            self.rows[number] = Read(prompt, (*kept.blocks, keys[..., new, :]))
        self._begin_pass()

    def _after_layer(self, layer: int, h: Floats) -> None:
        if layer not in self.layers or not self._asked:
            return
        number, (row, position, node) = self.layers.index(layer), np.array(self._asked).T
        held = self.activations[number]
        held[row, position] = h[node]
        if self.edit is not None:  # which takes all rows, of which only this pass's are real
            for t in np.unique(position).tolist():
                now = position == t
                h[node[now]] = self.edit(number, t, held[:, t].copy())[row[now]]
            held[row, position] = h[node]


def read_once(reader: Reader, prompts: Sequence[Tokens]) -> Read:
    """What `prompts` all begin with, short of any one's last token."""
    tree = Tree(reader, [Read()])
    shared = prompts[0][: shared_start([prompt[:-1] for prompt in prompts])]
    if 0 < len(shared) < reader.context:
        tree.extend(0, shared)
        tree.finish()
    return tree.rows[0]


def answer_tokens(reader: Reader, words: Sequence[str], before: str = " ") -> list[Tokens]:
    """Each of `words` as it is spelled in the middle of a text, after a space or a line break."""
    lead = ".\n" if before == "\n" else "."
    start, space = len(reader.encode(lead)), "" if before == "\n" else " "
    return [reader.encode(f"{lead}{space}{word}")[start:] for word in words]
