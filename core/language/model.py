"""A pretrained language model's forward pass: GPT-2 (Radford et al. 2019), or Llama's shape.

Each token is a vector h. Every layer adds two things to it, and the last h picks the next token:

    h ← h + attention(norm(h))        what the earlier tokens have to say
    h ← h + mlp(norm(h))              what the weights remember

The two families differ in three places:

                GPT-2                           Llama
    position    a vector added to h             queries and keys are rotated
    norm        centered, then scaled           only scaled
    mlp         GELU                            SiLU, times a gate
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np

from ..arrays import Bools, Floats, Ints, softmax
from ..networks.network import Edit, Output, Past, Weights


@dataclass(frozen=True, eq=False)
class LanguageModel:
    weights: Weights  # matrices are (out, in); checkpoint.py has their names
    llama: bool
    layers: int
    heads: int
    context: int  # the most tokens that it was built to read
    epsilon: float  # keeps a norm from dividing by zero
    rotation_base: float = 10_000
    resumes: ClassVar[bool] = True  # `forward` takes a past

    def forward(self, inputs: Ints, edit: Edit | None = None, past: Past | None = None) -> Output:
        """Read `inputs` (B, T), going on from `past` if given. Edit positions index `inputs`."""
        activations, past = self.read(inputs, edit, past)
        return Output(self.logits(activations[-1]), activations, past)

    def read(
        self, inputs: Ints, edit: Edit | None = None, past: Past | None = None
    ) -> tuple[Floats, Past]:
        """Each layer's output (L, B, T, H), and the new past. All B may share a past of one.

        A past holds each layer's keys and values, (B, 2, key heads, T, head size).
        """
        positions = np.arange(inputs.shape[1]) + (past[0].shape[-2] if past else 0)
        seen = np.arange(positions[-1] + 1) <= positions[:, None]  # no token hears a later one
        activations = np.empty((self.layers, *inputs.shape, self.width), np.float32)

        def after(layer: int, h: Floats) -> None:
            if edit is not None:
                for position in range(h.shape[1]):
                    h[:, position] = edit(layer, position, h[:, position].copy())
            activations[layer] = h

        return activations, self.through_layers(inputs, positions, seen, past, after)[1]

    @property
    def width(self) -> int:
        return self.weights["tokens.weight"].shape[1]

    def through_layers(
        self,
        inputs: Ints,
        positions: Ints,
        seen: Bools,
        past: Past | None,
        after: Callable[[int, Floats], None],
    ) -> tuple[Floats, Past]:
        """The last output (B, T, H), and the new past. `after` may change each layer's output.

        `seen` (T, earlier + T) says which tokens each one hears.
        """
        h = self.weights["tokens.weight"][inputs]  # (B, T, H)
        if not self.llama:
            h += self.weights["positions.weight"][positions]
        deaf, new_past = np.where(seen, 0, -np.inf).astype(np.float32), []
        for layer in range(self.layers):
            x = self._norm(f"{layer}.attention_norm", h)
            heard, remembered = self._attention(
                layer, x, positions, deaf, past[layer] if past else None
            )
            h += heard
            h += self._mlp(layer, self._norm(f"{layer}.mlp_norm", h))
            after(layer, h)
            new_past.append(remembered)
        return h, tuple(new_past)

    def logits(self, h: Floats) -> Floats:
        """(..., V) scores for the next token, from the last layer's output (..., H)."""
        head = "head" if "head.weight" in self.weights else "tokens"  # often one matrix does both
        return self._linear(head, self._norm("final_norm", h))

    def _attention(
        self, layer: int, x: Floats, positions: Ints, deaf: Floats, earlier: Floats | None
    ) -> tuple[Floats, Floats]:
        """softmax(q·kᵀ/√d)·v, over the tokens so far. Also gives their keys and values."""
        batch, length, _ = x.shape
        size = len(self.weights[f"{layer}.query.weight"]) // self.heads
        q, k, v = (
            self._linear(f"{layer}.{part}", x).reshape(batch, length, -1, size).swapaxes(1, 2)
            for part in ("query", "key", "value")
        )  # (B, heads, T, size)
        if self.llama:
            q, k = self._rotate(q, positions), self._rotate(k, positions)
        remembered: Floats = np.array([k, v]).swapaxes(0, 1)
        if earlier is not None:
            earlier = np.broadcast_to(earlier, (batch, *earlier.shape[1:]))
            remembered = np.concatenate([earlier, remembered], axis=-2)
        k, v = remembered[:, 0, :, None], remembered[:, 1, :, None]
        q = q.reshape(batch, k.shape[1], -1, length, size)  # in Llama, heads share keys and values
        scores = (q / size**0.5) @ k.swapaxes(-1, -2)
        scores += deaf
        heard = softmax(scores) @ v
        heard = (
            heard.reshape(batch, self.heads, length, size).swapaxes(1, 2).reshape(*x.shape[:2], -1)
        )
        return self._linear(f"{layer}.output", heard), remembered

    def _rotate(self, x: Floats, positions: Ints) -> Floats:
        """Turn each pair of numbers at its own rate, so that q·k depends on how far apart two
        tokens are, and not on where they stand (Su et al. 2021)."""
        half = x.shape[-1] // 2
        angles = (positions[:, None] / self.rotation_base ** (np.arange(half) / half)).astype("f4")
        a, b, cos, sin = x[..., :half], x[..., half:], np.cos(angles), np.sin(angles)
        return np.concatenate([a * cos - b * sin, b * cos + a * sin], axis=-1)

    def _mlp(self, layer: int, x: Floats) -> Floats:
        up = self._linear(f"{layer}.up", x)
        if self.llama:
            gate = self._linear(f"{layer}.gate", x)
            up *= _gated(gate, gate / 2)  # SiLU
        else:
            up = _gated(up, (up * up * 0.044715 + 1) * up * (2 / np.pi) ** 0.5)  # GELU
        return self._linear(f"{layer}.down", up)

    def _norm(self, name: str, h: Floats) -> Floats:
        if not self.llama:
            h = h - h.mean(axis=-1, keepdims=True)
        x = h * (np.vecdot(h, h)[..., None] / h.shape[-1] + self.epsilon) ** -0.5
        x *= self.weights[f"{name}.weight"]
        return self._with_bias(name, x)

    def _linear(self, name: str, x: Floats) -> Floats:
        """W·x + b, with the whole batch's tokens as the columns of one product."""
        matrix, columns = self.weights[f"{name}.weight"], x.reshape(-1, x.shape[-1]).T
        if 1 < columns.shape[1] <= 32 and len(matrix) % 32 == 0:
            # BLAS copies a large matrix before it multiplies, which for a few tokens is a third
            # of the time. It does not copy small blocks.
            matrix, columns = matrix.reshape(-1, 32, len(columns)), columns.copy()
        y = (matrix @ columns).reshape(-1, columns.shape[1]).T
        return self._with_bias(name, y).reshape(*x.shape[:-1], -1)

    def _with_bias(self, name: str, x: Floats) -> Floats:
        if f"{name}.bias" in self.weights:
            x += self.weights[f"{name}.bias"]
        return x

    def untrained(self, rng: np.random.Generator) -> Self:
        """The same shape as training would begin: matrices from N(0, 0.02²), and neutral norms.

        Each matrix is a window on one run of noise, so that a second model takes little memory.
        """
        noise = rng.standard_normal(max(w.size for w in self.weights.values()) + 2**20, np.float32)
        noise *= 0.02

        def fresh(name: str, like: Floats) -> Floats:
            if like.ndim == 1:
                return np.full_like(like, name.endswith(".weight"))
            start = rng.integers(len(noise) - like.size)
            return noise[start : start + like.size].reshape(like.shape)

        return replace(self, weights={name: fresh(name, w) for name, w in self.weights.items()})


def _gated(x: Floats, z: Floats) -> Floats:
    """x · (1 + tanh z) / 2: all of x where z is large, and none where it is far below 0."""
    np.tanh(z, out=z)  # in place, since these are the largest arrays of a layer
    z += 1
    z *= x
    z *= 0.5
    return z
