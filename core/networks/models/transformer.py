"""A decoder-only transformer (Vaswani et al. 2017), with its backward pass beside its forward pass.

    stream  = embedding[input] + position
    stream += attention(rms_norm(stream))     # these two lines are one layer
    stream += mlp(rms_norm(stream))
    logits  = rms_norm(stream) @ readout

The *residual stream* is H numbers at each position, to which every block adds. The MLP is two
matrices with `squared_relu` between them.

An RNN's past is one vector. Here it is every earlier position's keys and values, in every layer,
so a later token can look past an edit to what came before it.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Ints, softmax
from ...errors import InputError
from ...tasks.task import Task
from ..kind import ModelKind, by_world_size
from ..loss import cross_entropy, logit_gradient, n_counted
from ..network import Edit, Network, Output, Past, Weights
from ..optimizer import Recipe
from .layers import attend, linear, rms_norm, squared_relu

MATRICES = ("query", "key", "value", "merge", "expand", "contract")  # one of each in every layer

# Takes the gradient of a block's output. Gives that of its input, and those of its matrices.
BlockBackward = Callable[[Floats], tuple[Floats, Weights]]


@dataclass(frozen=True, eq=False)
class Transformer(Network):
    """Its weights are embedding (V + 1, H), position (context, H) and readout (H, V); query, key,
    value and merge (L, H, H); expand (L, H, 2H) and contract (L, 2H, H).
    """

    heads: int
    orthogonalized = MATRICES
    at_once = 50  # sequences, since its attention and its MLPs take far more room than it shows
    attend = staticmethod(attend)  # fast_transformer.py puts a quicker one here

    @property
    def layers(self) -> int:
        return len(self.weights["query"])

    def forward(self, inputs: Ints, edit: Edit | None = None, past: Past | None = None) -> Output:
        """An edit to a layer's output reaches later positions through the layers above it."""
        shape = (*inputs.shape, -1)  # (B, T, ·)
        stream = self._embed(inputs, start=0 if past is None else past[0].shape[1])
        activations: list[Floats] = []
        remembered: list[Floats] = []  # each layer's keys, then its values
        for layer in range(self.layers):
            earlier = None if past is None else past[2 * layer : 2 * layer + 2]
            stream, keys_and_values, _ = self._attention(layer, stream, len(inputs), earlier)
            stream, _ = self._mlp(layer, stream)
            if edit is not None:
                for position, vectors in enumerate(stream.reshape(shape).swapaxes(0, 1)):
                    vectors[:] = edit(layer, position, vectors)
            activations.append(stream.reshape(shape))
            remembered += keys_and_values
        logits = rms_norm(stream)[0] @ self.weights["readout"]
        return Output(logits.reshape(shape), np.stack(activations), tuple(remembered))

    def loss_and_gradients(self, inputs: Ints, targets: Ints) -> tuple[float, Weights]:
        total = {name: np.zeros_like(w) for name, w in self.weights.items()}
        count = n_counted(targets)
        loss = sum(self._backpropagate(*part, total) for part in self._parts(inputs, targets))
        return loss / count, {name: gradient / count for name, gradient in total.items()}

    def _parts(self, inputs: Ints, targets: Ints) -> list[tuple[Ints, Ints]]:
        """The batch in one piece. fast_transformer.py cuts it into several."""
        return [(inputs, targets)]

    def _backpropagate(self, inputs: Ints, targets: Ints, total: Weights) -> float:
        """The summed surprise of these sequences. Its gradients are added to `total`."""
        stream = self._embed(inputs, start=0)
        tape: list[tuple[int, BlockBackward]] = []  # the backward passes, to be run in reverse
        for layer in range(self.layers):
            stream, _, back_attention = self._attention(layer, stream, len(inputs), None)
            stream, back_mlp = self._mlp(layer, stream)
            tape += [(layer, back_attention), (layer, back_mlp)]
        normed, back_norm = rms_norm(stream)
        logits, back_readout = linear(normed, self.weights["readout"])
        chances, targets = softmax(logits), targets.ravel()

        d_normed, d_readout = back_readout(logit_gradient(chances, targets))
        total["readout"] += d_readout
        d_stream = back_norm(d_normed)
        for layer, backward in reversed(tape):
            d_stream, d_matrices = backward(d_stream)
            for name, d_matrix in d_matrices.items():
                total[name][layer] += d_matrix
        was_input = np.arange(len(total["embedding"]))[:, None] == inputs.ravel()  # (V + 1, N)
        total["embedding"] += was_input.astype(d_stream.dtype) @ d_stream
        total["position"][: inputs.shape[1]] += d_stream.reshape(*inputs.shape, -1).sum(axis=0)
        return cross_entropy(chances, targets) * n_counted(targets)

    def _embed(self, inputs: Ints, start: int) -> Floats:
        """The stream (N, H) before the first layer, where N = B·T."""
        positions, end = self.weights["position"], start + inputs.shape[1]
        if end > len(positions):
            raise InputError(f"This transformer reads at most {len(positions)} tokens, not {end}.")
        stream = self.weights["embedding"][inputs] + positions[start:end]
        return stream.reshape(inputs.size, -1)

    def _attention(
        self, layer: int, stream: Floats, n_sequences: int, earlier: tuple[Floats, ...] | None
    ) -> tuple[Floats, tuple[Floats, Floats], BlockBackward]:
        """Move information between positions: the only place where that happens."""
        by_head = (n_sequences, -1, self.heads, stream.shape[1] // self.heads)  # (B, T, heads, C)
        normed, back_norm = rms_norm(stream)
        queries, back_query = linear(normed, self.weights["query"][layer])
        keys, back_key = linear(normed, self.weights["key"][layer])
        values, back_value = linear(normed, self.weights["value"][layer])
        queries, keys, values = (array.reshape(by_head) for array in (queries, keys, values))
        if earlier is not None:
            keys = np.concatenate([earlier[0], keys], axis=1)
            values = np.concatenate([earlier[1], values], axis=1)
        mixed, back_attend = self.attend(queries, keys, values)
        output, back_merge = linear(mixed.reshape(stream.shape), self.weights["merge"][layer])

        def backward(d_output: Floats) -> tuple[Floats, Weights]:
            d_mixed, d_merge = back_merge(d_output)
            d_queries, d_keys, d_values = back_attend(d_mixed.reshape(by_head))
            via_queries, d_query = back_query(d_queries.reshape(d_output.shape))
            via_keys, d_key = back_key(d_keys.reshape(d_output.shape))
            via_values, d_value = back_value(d_values.reshape(d_output.shape))
            d_stream = d_output + back_norm(via_queries + via_keys + via_values)
            return d_stream, {"query": d_query, "key": d_key, "value": d_value, "merge": d_merge}

        return stream + output, (keys, values), backward

    def _mlp(self, layer: int, stream: Floats) -> tuple[Floats, BlockBackward]:
        """Compute on what each position holds, by itself."""
        normed, back_norm = rms_norm(stream)
        sums, back_expand = linear(normed, self.weights["expand"][layer])
        units, back_relu = squared_relu(sums)
        output, back_contract = linear(units, self.weights["contract"][layer])

        def backward(d_output: Floats) -> tuple[Floats, Weights]:
            d_units, d_contract = back_contract(d_output)
            d_normed, d_expand = back_expand(back_relu(d_units))
            return d_output + back_norm(d_normed), {"expand": d_expand, "contract": d_contract}

        return stream + output, backward


def random_transformer(
    n_tokens: int,
    hidden: int,
    rng: np.random.Generator,
    *,
    context: int,
    layers: int = 2,
    heads: int = 4,
) -> Transformer:
    """An untrained network of width `hidden` that reads up to `context` tokens."""
    if hidden % heads:
        raise InputError(
            f"A transformer's width must be a multiple of its {heads} heads, not {hidden}."
        )

    def matrices(n_inputs: int, n_outputs: int, gain: float = 1) -> Floats:
        return gain * n_inputs**-0.5 * rng.standard_normal((layers, n_inputs, n_outputs))

    quiet = (2 * layers) ** -0.5  # the 2L blocks together add about as much as the stream holds
    weights = {
        "embedding": 0.5 * rng.standard_normal((n_tokens + 1, hidden)),
        "position": 0.5 * rng.standard_normal((context, hidden)),
        "query": matrices(hidden, hidden, 0.5),
        "key": matrices(hidden, hidden, 0.5),
        "value": matrices(hidden, hidden),
        "merge": matrices(hidden, hidden, quiet),
        "expand": matrices(hidden, 2 * hidden),
        "contract": matrices(2 * hidden, hidden, quiet),
        "readout": 0.02 * rng.standard_normal((hidden, n_tokens)),
    }
    return Transformer({name: array.astype(np.float32) for name, array in weights.items()}, heads)


def _size(task: Task) -> tuple[int, int]:
    if task.kind == "moves":
        return by_world_size(task, (32, 600), (48, 1000), (48, 1500))
    return by_world_size(task, (32, 2000), (48, 2000), (48, 2000))


KIND = ModelKind(
    "transformer",
    Transformer,
    random=lambda task, hidden, rng: random_transformer(
        len(task.tokens), hidden, rng, context=task.n_reads * task.stride, heads=math.gcd(hidden, 4)
    ),
    size=_size,
    recipe=lambda hidden, steps: Recipe(steps, muon_rate=0.02, adam_rate=0.02, decay=0.7),
    equations="$h = E[x_t] + P[t]$, and each of two layers adds attention and then an MLP to it",
    batch=32,
    layers=2,
    recurrent=False,
)
