"""A PyTorch module as one of the lab's models. PyTorch is imported only when one is made."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from typing import Any

import numpy as np

from ..arrays import Floats, Ints, softmax
from ..errors import InputError, quoted
from ..networks.network import Edit

# Where an output's batch, positions and units may be: (B, T, H), (T, B, H), or (B, H, T).
LAYOUTS: tuple[tuple[int, ...], ...] = ((0, 1, 2), (1, 0, 2), (0, 2, 1))


class TorchModel:
    """Wraps a `torch.nn.Module` that maps tokens (B, T) to logits (B, T, V), or (T, B) likewise.

    `layers` names the submodules whose outputs are probed and edited, as `named_modules()` does.
    With none, the model is a black box. An `RNN`, `GRU` or `LSTM` is run a step at a time, so that
    an edit reaches its later states. Each of its layers counts as one, and an LSTM's holds its
    output and then its cell. Narrower layers are padded with zeros.
    """

    def __init__(self, module: Any, layers: str | Sequence[str] = ()) -> None:
        import torch

        if not isinstance(module, torch.nn.Module):
            raise InputError(f"TorchModel needs a torch.nn.Module, not a {type(module).__name__}.")
        named = dict(module.named_modules())
        self.module, self.layers = module, [layers] if isinstance(layers, str) else list(layers)
        for name in self.layers:
            if not name or name not in named:
                known = ", ".join(list(named)[1:21])
                raise InputError(f"The module has no layer {quoted(name)}. It has: {known}.")
            if isinstance(named[name], torch.jit.ScriptModule):
                raise InputError("TorchScript takes no hooks. Give the eager module, or no layers.")
            if getattr(named[name], "bidirectional", False):
                raise InputError(f"The layer {quoted(name)} is bidirectional, so it sees ahead.")
        self._tables = [m.num_embeddings for m in named.values() if hasattr(m, "num_embeddings")]
        self._layouts = dict.fromkeys(self.layers, LAYOUTS)  # those that every call so far fits
        self._widths: dict[tuple[str, int], int] = {}  # of each layer, in the order of their calls
        self._time_major = False
        caches = hasattr(module, "generation_config")  # Hugging Face keeps all keys and values
        self._options = {"use_cache": False} if caches else {}
        self._check()

    def forward(self, inputs: Ints, edit: Edit | None = None) -> tuple[Floats, Floats | None]:
        import torch

        keys, (batch, length) = list(self._widths), np.shape(inputs)
        held = np.zeros((len(keys), batch, length, max(self._widths.values(), default=0)), "f4")
        done: Counter[tuple[str, int]] = Counter()  # positions that each layer has given

        def observe(key: tuple[str, int], h: Any) -> Any:
            """Record the next positions (B, t, H) of one layer, after their edit."""
            start, width = done[key], self._widths.setdefault(key, h.shape[2])
            done[key] += h.shape[1]
            if key not in keys or done[key] > length:  # the first call only finds the widths
                return h
            layer = keys.index(key)
            values = torch.from_numpy(held[layer, :, start : done[key], :width]).copy_(h)
            if edit is None:
                return h
            for t in range(start, done[key]):
                held[layer, :, t, :width] = edit(layer, t, held[layer, :, t].copy())[:, :width]
            return torch.empty_like(h).copy_(values)

        def hook(name: str, layer: Any, args: Any, kwargs: Any, output: Any) -> Any:
            def step(n: int, h: Any) -> Any:
                return observe((name, n), h[:, None])[:, 0]

            if isinstance(layer, torch.nn.RNNBase):
                return _stepwise(layer, step, *args, **kwargs)
            if isinstance(layer, torch.nn.LSTMCell):
                return step(0, torch.cat(output, 1)).chunk(2, 1)
            first = next(iter(output)) if isinstance(output, dict) else 0
            h = output[first] if isinstance(output, tuple | list | dict) else output
            shape = tuple(getattr(h, "shape", ()))
            if len(shape) == 2 and shape[0] == batch:
                new = step(0, h)
            else:
                axes = self._layout(name, shape, batch, length)
                new = observe((name, 0), h.permute(axes)).permute(axes)
            if isinstance(output, list | dict):
                output[first] = new
                return output
            return (new, *output[1:]) if isinstance(output, tuple) else new

        with ExitStack() as undo:
            for name in dict.fromkeys(self.layers):
                layer = self.module.get_submodule(name)
                early = isinstance(layer, torch.nn.RNNBase)  # its owner's hooks then get our steps
                add_hook = partial(layer.register_forward_hook, with_kwargs=True, prepend=early)
                undo.enter_context(add_hook(partial(hook, name)))
            logits = self._logits(inputs)
        for name in self.layers:
            if done[name, 0] != length:
                raise InputError(
                    f"The layer {quoted(name)} gave {done[name, 0]} positions for {length} "
                    "tokens. Name a layer that is called, and that sees each position once."
                )
        return logits, held if keys else None

    def _layout(self, name: str, shape: tuple[int, ...], batch: int, length: int) -> Any:
        fitting = tuple(
            axes
            for axes in self._layouts[name]
            if len(shape) == 3 and shape[axes[0]] == batch and shape[axes[1]] in (1, length)
        )
        if not fitting:
            raise InputError(
                f"The layer {quoted(name)} gives {shape} for tokens {(batch, length)}. It must "
                "give (B, T, H), (T, B, H) or (B, H, T), or else (B, H) once for each position."
            )
        self._layouts[name] = fitting
        return fitting[0]

    def _logits(self, inputs: Ints) -> Floats:
        """(B, T, V) from the module, with dropout off. Its mode is left as it was found."""
        import torch

        tensors = (*self.module.parameters(), *self.module.buffers())
        given = np.array(np.transpose(inputs) if self._time_major else inputs, np.int64, order="C")
        tokens = torch.from_numpy(given).to(tensors[0].device if tensors else "cpu")
        with ExitStack() as undo, torch.no_grad():
            for part in self.module.modules():
                undo.callback(setattr, part, "training", part.training)
                part.training = False
            try:
                output = self.module(tokens, **self._options)
            except InputError:
                raise
            except Exception as error:
                advice = " Give any other argument a default, or wrap the module."
                raise InputError(
                    f"The module could not read tokens of shape {given.shape}, from 0 to "
                    f"{given.max()}: {error}.{advice if isinstance(error, TypeError) else ''}"
                ) from error
        output = getattr(output, "logits", output)
        if isinstance(output, Mapping):
            if "logits" not in output:
                raise InputError(
                    f"The module gives {quoted(list(output), 80)} and no 'logits'. It needs a head "
                    "that predicts the next token."
                )
            output = output["logits"]
        parts = [*filter(torch.is_tensor, output if isinstance(output, tuple | list) else [output])]
        most = max(self._tables, default=np.inf)  # it cannot predict more tokens than it can read
        for part in parts:
            if part.ndim == 3 and part.shape[:2] == given.shape and part.shape[2] <= most:
                return (part.transpose(0, 1) if self._time_major else part).float().cpu().numpy()
        raise InputError(
            f"For tokens of shape {given.shape} the module gives shapes "
            f"{[tuple(part.shape) for part in parts]}. It needs a head that gives logits "
            "(B, T, V), with one for each token at every position."
        )

    def _check(self) -> None:
        """Find which way round the module reads, and refuse one that the tests would misjudge."""
        import torch

        width = self._logits(np.zeros((2, 3), int)).shape[2]
        kinds = width
        if width not in self._tables:  # the start token may have no logit
            with suppress(InputError):
                kinds = self._logits(np.full((2, 3), width)).shape[2] + 1
        tokens, others = np.random.default_rng(0).integers(max(kinds - 1, 1), size=(2, 8, 5))
        tokens[:, 0] = others[:, 0] = kinds - 1
        floats = [p.dtype for p in self.module.parameters() if p.is_floating_point()]
        rounding = max([1e-4, *(4 * torch.finfo(dtype).eps for dtype in floats)])

        def fault() -> str:
            own = self._logits(tokens).copy()
            if own.min() >= 0 and abs(own.sum(axis=2).max() - 1) < 0.02:
                return "outputs are probabilities. Return the logits, from before the softmax"
            if _differ(own, self._logits(tokens), rounding):
                return "logits change when it is asked twice. Turn off its noise or its kept state"
            if _differ(own[4:], self._logits(np.vstack([tokens[4:], others[4:]]))[:4], rounding):
                return "sequences affect each other, as (B, T) and as (T, B). Check batch_first"
            later = np.hstack([tokens[:, :2], others[:, 2:]])
            if _differ(own[:, :2], self._logits(later)[:, :2], rounding):
                return "predictions depend on later tokens. It needs a causal mask"
            return ""

        if as_given := fault():
            self._time_major = True
            if transposed := fault():
                raise InputError(f"The module's {transposed if 'each' in as_given else as_given}.")
        self.forward(tokens[:2, :3])  # two shapes, so that no axis can pass for another
        if _differ(self._logits(tokens), self.forward(tokens)[0], max(rounding, 2e-3)):
            raise InputError(
                f"The module's logits change when {quoted(', '.join(self.layers), 80)} is run a "
                "step at a time. A subclass of RNN, GRU or LSTM with its own forward cannot be "
                "followed: move what it adds to a module around it."
            )


def _differ(first: Floats, second: Floats, share: float) -> bool:
    """Whether two sets of logits differ by more than `share` of their range."""
    first, second = (np.log(np.nan_to_num(softmax(each)) + 1e-9) for each in (first, second))
    return bool(np.abs(first - second).max() > share * np.ptp(first) + 1e-5)


def _stepwise(layer: Any, observe: Any, input: Any, hx: Any = None) -> Any:
    """What a recurrent `layer` returns, with `observe(its layer, state)` between the steps."""
    import torch

    if not torch.is_tensor(input) or input.ndim != 3 or layer.proj_size:
        raise InputError("A recurrent layer must take a padded batch, and have no projection.")
    cells = {"LSTM": torch.lstm_cell, "GRU": torch.gru_cell, "RNN_TANH": torch.rnn_tanh_cell}
    cell, paired = cells.get(layer.mode, torch.rnn_relu_cell), layer.mode == "LSTM"
    axis = int(layer.batch_first)
    steps, last = list(input.unbind(axis)), []
    for n, weights in enumerate(layer.all_weights):
        zeros = steps[0].new_zeros(len(steps[0]), layer.hidden_size * (1 + paired))
        state = zeros if hx is None else torch.cat(hx, 2)[n] if paired else hx[n]
        for t, x in enumerate(steps):
            new = cell(x, state.chunk(2, 1) if paired else state, *weights)
            state = observe(n, torch.cat(new, 1) if paired else new)
            steps[t] = state[:, : layer.hidden_size]
        last.append(state)
    final = torch.stack(last)
    return torch.stack(steps, axis), final.chunk(2, 2) if paired else final
