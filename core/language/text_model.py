"""A pretrained language model as a model of any task, which it is told in words."""

from collections.abc import Sequence
from numbers import Integral
from typing import Any

import numpy as np
from scipy.special import log_softmax

from ..arrays import Floats, Ints, stream
from ..errors import InputError, quoted
from ..networks.network import Edit, Output, Past
from ..tasks.task import Task
from .prompts import Prompt, check_distinct, example, text_prompt, told, words_of
from .readers import reader_of
from .text import Tokens
from .tree import Tree, answer_tokens, read_once


class TextModel:
    """A move's logit is the logarithm of the chance that the model goes on with all its words.

    `prompt(history)` gives the text before the next move, from the names of the tokens so far.
    `words` are what the moves are called, as a list or by name. Activations are read and edited at
    the prompt's last token, after each of `layers`, from 1. An edit reaches later moves wherever
    their prompts go on from that token, as the default ones do.
    """

    resumes = True
    at_once = 16
    default_budget, most_walks = 2000, 100  # for `examine`, since a sequence takes a while

    def __init__(
        self,
        language_model: Any,
        task: Task,
        prompt: Prompt | None = None,
        *,
        words: Any = None,
        layers: Sequence[int] | None = None,
        tokenizer: Any = None,
    ) -> None:
        self.task, self.reader = task, reader_of(language_model, tokenizer)
        self.words = words_of(task, words, told_by_default=prompt is None)
        self.prompt = prompt or text_prompt(task, self.words)
        self.layers = _checked(layers, self.reader.layers)
        self.example_prompt = example(task, self.prompt)
        self._moves = {end: answer_tokens(self.reader, self.words, end) for end in " \n"}
        check_distinct(task, self.words, self._moves[" "])
        walk = task.sample(1, stream(0, "example prompt")).tokens[0]
        if (longest := len(self._question(walk)[0])) > self.reader.context:
            raise InputError(
                f"The prompt for a whole walk takes {longest:,} tokens, and the model's context "
                f"holds {self.reader.context:,}. Shorten the prompt, or the task's walks."
            )
        openings = [[], *([token] for token in range(min(len(task.tokens), 8))), walk]
        self._opening = read_once(self.reader, [self._question(each)[0] for each in openings])

    def _question(self, history: Any) -> tuple[Tokens, list[Tokens]]:
        """A space at the prompt's end belongs to the move, as it would in running text."""
        text = told(self.task, self.prompt, history).rstrip(" ")
        return self.reader.encode(text), self._moves["\n" if text.endswith("\n") else " "]

    def forward(self, inputs: Ints, edit: Edit | None = None, past: Past | None = None) -> Output:
        whole = inputs if past is None else np.hstack([past[0], inputs])
        rows = [self._opening] * len(inputs) if past is None else past[1]
        length, layers = inputs.shape[1], [layer - 1 for layer in self.layers]
        tree = Tree(self.reader, rows, length, len(self.words), layers, edit)
        for row, tokens in enumerate(whole):
            for position in range(length):
                tree.ask(
                    row, position, *self._question(tokens[: len(tokens) - length + position + 1])
                )
        tree.finish()
        logits = log_softmax(_alone(tree.scores, self._moves[" "]), axis=-1)
        return Output(logits, tree.activations, (whole, np.array(tree.rows, object)))


def _alone(scores: Floats, moves: list[Tokens]) -> Floats:
    """The chance of “go” holds that of “go up”. Where both are moves, that part is taken out."""
    scores = scores.copy()
    for short in sorted(range(len(moves)), key=lambda move: -len(moves[move])):
        start = moves[short]
        longer = [n for n, move in enumerate(moves) if n != short and move[: len(start)] == start]
        share = np.exp(scores[..., longer] - scores[..., [short]]).sum(axis=-1)
        scores[..., short] += np.log(np.maximum(1 - share, 1e-9))
    return scores


def _checked(layers: Any, depth: int) -> list[int]:
    if layers is None:
        return sorted({max(round(depth * share), 1) for share in (1 / 3, 0.6, 0.85)})
    layers = list(layers) if np.iterable(layers) else [layers]
    if not all(isinstance(layer, Integral) and 1 <= int(layer) <= depth for layer in layers):
        raise InputError(f"layers must be whole numbers from 1 to {depth}, not {quoted(layers)}.")
    return sorted(set(layers))
