"""Someone's model on a meter: its sequences are counted, and never pass a budget."""

from collections.abc import Callable
from dataclasses import replace
from math import inf

from ..arrays import Ints
from .network import Edit, Model, Output, Past, run

NUMBERS_AT_ONCE = 6_000_000  # activations from one batch


class SpentError(Exception):
    """The next batch would have passed the budget, so it was not sent."""


class Metered:
    """It also drops any logits past the first `n_tokens`, such as one for the start token."""

    resumes = True

    def __init__(
        self, model: Model, n_tokens: int, size: int, budget: float = inf, spent: int = 0
    ) -> None:
        """`size` is the number of activations that one sequence gives."""
        self.model, self.n_tokens, self.budget, self.spent = model, n_tokens, budget, spent
        self.rereads = not getattr(model, "resumes", False)
        self.at_once = min(max(NUMBERS_AT_ONCE // max(size, 1), 8), 250)  # sequences to a batch
        self.at_once = min(self.at_once, getattr(model, "at_once", self.at_once))
        self.expect(1, lambda done: None)

    @property
    def left(self) -> float:
        return self.budget - self.spent

    def expect(self, sequences: int, report: Callable[[float], None]) -> None:
        """From now on, report progress toward reading about so many more."""
        first, count = self.spent, min(sequences, max(self.left, 1))
        self._on_read = lambda: report(min((self.spent - first) / count, 1))

    def forward(self, inputs: Ints, edit: Edit | None = None, past: Past | None = None) -> Output:
        if len(inputs) > self.left:
            raise SpentError
        self.spent += len(inputs)
        self._on_read()
        output = run(self.model, inputs, edit, past)
        return replace(output, logits=output.logits[..., : self.n_tokens])
