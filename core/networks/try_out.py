"""A first look at someone's model: can it be tested, and is it what it seems?"""

import inspect
from typing import Any

import numpy as np

from ..arrays import Floats, Ints, softmax
from ..errors import InputError
from .checks import checked
from .loss import total_variation
from .metered import Metered

TRIED = 7  # sequences


def try_out(model: Any, n_tokens: int, inputs: Ints) -> tuple[int, int]:
    """Its L and H, once it has given an answer of the right shape."""
    if not callable(getattr(model, "forward", None)):
        raise InputError(f"A {type(model).__name__} has no forward(inputs, edit=None) method.")
    if hasattr(model, "named_modules") and not _takes_edit(model):
        raise InputError("This is a PyTorch module. Wrap it first: TorchModel(module, layers).")
    try:
        with np.errstate(over="ignore", invalid="ignore"):
            logits, activations = checked(model.forward(inputs), *inputs.shape)
    except IndexError as error:
        raise InputError(
            f"The model could not read inputs of shape {inputs.shape}, with tokens from 0 to "
            f"{n_tokens}, which is the start token: {error}"
        ) from error
    # One vocabulary for input and output has logits for the start token too, and maybe padding.
    if logits.shape[-1] < n_tokens or softmax(logits)[..., :n_tokens].sum(axis=-1).min() == 0:
        raise InputError(
            f"The model's logits have shape {logits.shape}, but the task has {n_tokens} tokens, "
            "which must be the first ones."
        )
    return len(activations), activations.shape[-1]


def _takes_edit(model: Any) -> bool:
    try:
        return bool(inspect.signature(model.forward).bind("inputs", "edit"))
    except TypeError:
        return False


def why_not_editable(metered: Metered, inputs: Ints, depth: int, hidden: int) -> str:
    if not _takes_edit(metered.model):
        return "The model's forward takes no edit."
    calls = set()

    def watch(layer: int, position: int, h: Floats) -> Floats:
        if np.shape(h) != (len(inputs), hidden) or not (
            0 <= layer < depth and 0 <= position < inputs.shape[1]
        ):
            raise InputError(
                f"The model called edit({layer}, {position}, h) with h of shape {np.shape(h)}. It "
                f"must give a layer below {depth}, a position below {inputs.shape[1]}, and that "
                f"position's activations, of shape {(len(inputs), hidden)}."
            )
        calls.add(position)
        return h

    metered.forward(inputs, watch)
    missed = len(calls) < inputs.shape[1]
    return "The model's forward does not call edit at every position." if missed else ""


def notes_on(metered: Metered, inputs: Ints) -> tuple[str, ...]:
    half = inputs.shape[1] // 2
    whole, again, start = (
        softmax(metered.forward(given).logits[:, :half])
        for given in (inputs, inputs, inputs[:, :half])
    )
    if total_variation(whole, again).max() > 0.01:
        return ("The model answers differently when asked twice. Is dropout still on?",)
    if total_variation(whole, start).max() > 0.01:
        return ("The model's predictions depend on later tokens. Is a causal mask missing?",)
    return ()
