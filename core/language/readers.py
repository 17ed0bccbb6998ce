"""One pass of a causal model over a tree of tokens: the lab's own, or one of `transformers`.

*Keys* (layers, 2, key heads, tokens, head size) are what attention keeps of the tokens read so far.
"""

from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from typing import Any

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..errors import InputError
from .text import Pretrained

After = Callable[[int, Floats], None]  # sees each layer's output (N, H), and may change it in place


class NumpyReader:
    def __init__(self, pretrained: Pretrained) -> None:
        self.model, self.tokenizer = pretrained.model, pretrained.tokenizer
        self.layers, self.width, self.context = (
            self.model.layers,
            self.model.width,
            self.model.context,
        )

    def encode(self, text: str) -> list[int]:
        return self.tokenizer.encode(text).ids

    def read(
        self, tokens: Ints, positions: Ints, seen: Bools, keys: Any, after: After, wanted: Ints
    ) -> tuple[Floats, Floats]:
        """The logits (n, vocabulary) after the `wanted` of N `tokens`, and the keys of all N."""
        past = None if keys is None else tuple(keys[:, None])
        h, past = self.model.through_layers(
            tokens[None], positions, seen, past, lambda layer, h: after(layer, h[0])
        )
        new = np.array([layer[0, ..., -len(tokens) :, :] for layer in past])
        return self.model.logits(h[0, wanted]), new


class TransformersReader:
    def __init__(self, module: Any, tokenizer: Any) -> None:
        import torch

        self.module, self.tokenizer, config = module, tokenizer, module.config.get_text_config()
        self.layers, self.width = config.num_hidden_layers, config.hidden_size
        self.context = getattr(config, "max_position_embeddings", None) or 2048
        self.context = min(self.context, getattr(config, "sliding_window", None) or self.context)
        lists = (each for each in module.modules() if isinstance(each, torch.nn.ModuleList))
        self.blocks = next((each for each in lists if len(each) == self.layers), ())
        self._check()

    def encode(self, text: str) -> list[int]:
        return list(self.tokenizer.encode(text))

    def read(
        self, tokens: Ints, positions: Ints, seen: Bools, keys: Any, after: After, wanted: Ints
    ) -> tuple[Floats, Floats]:
        import torch
        from transformers import DynamicCache

        module, cache = self.module, DynamicCache()
        tensor = partial(torch.as_tensor, device=module.device)

        def hook(layer: int, _: Any, __: Any, output: Any) -> None:
            h = (output[0] if isinstance(output, tuple) else output)[0]
            after(layer, values := h.float().cpu().numpy().copy())
            h.copy_(tensor(values))

        with ExitStack() as undo, torch.no_grad():
            undo.callback(module.train, module.training)
            module.eval()
            for layer, block in enumerate(self.blocks):
                undo.enter_context(block.register_forward_hook(partial(hook, layer)))
                if keys is not None:
                    cache.update(*tensor(keys[layer, :, None], dtype=module.dtype), layer)
            deaf = tensor(~seen, dtype=module.dtype) * torch.finfo(module.dtype).min
            logits = module(
                input_ids=tensor(tokens[None]),
                position_ids=tensor(positions[None]),
                attention_mask=deaf[None, None],
                past_key_values=cache,
                use_cache=True,
            ).logits[0, tensor(wanted)]
        new = torch.stack([torch.cat([each.keys, each.values]) for each in cache.layers])
        return logits.float().cpu().numpy(), new[..., -len(tokens) :, :].float().cpu().numpy()

    def _check(self) -> None:
        """By its behavior: a branch of a tree must get the logits that it gets on its own."""
        tokens, kind = np.array([1, 2, 3, 4]), type(self.module).__name__
        line, last = np.tri(3, dtype=bool), np.array([-1])
        tree = np.array([[1, 1, 0, 0], [1, 0, 1, 0], [1, 0, 1, 1]], bool)  # 2 and 3 both follow 1
        try:
            alone, keys = self.read(tokens[[0, 2, 3]], np.arange(3), line, None, _unseen, last)
            first = keys[..., :1, :]
            branch, _ = self.read(tokens[1:], np.array([1, 1, 2]), tree, first, _unseen, last)
        except Exception as error:
            raise InputError(f"TextModel cannot share a prompt in a {kind}: {error}") from error
        rounding = 1e-3 if self.module.dtype.itemsize >= 4 else 0.05
        if not self.blocks or np.abs(alone - branch).max() > rounding * (1 + np.abs(alone).max()):
            raise InputError(
                f"A {kind} ignores a given attention mask, so TextModel cannot use it."
            )


def _unseen(layer: int, h: Floats) -> None:
    """Leaves each layer as it is."""


Reader = NumpyReader | TransformersReader


def reader_of(language_model: Any, tokenizer: Any = None) -> Reader:
    if isinstance(language_model, tuple) and len(language_model) == 2:
        language_model, tokenizer = language_model
    if isinstance(language_model, Pretrained):
        return NumpyReader(language_model)
    if not hasattr(language_model, "get_output_embeddings"):
        raise InputError(
            "TextModel needs what load_language_model gives, or a causal model of transformers, "
            f"and not a {type(language_model).__name__}."
        )
    if tokenizer is None:
        raise InputError("A transformers model needs its tokenizer: add tokenizer=… to TextModel.")
    return TransformersReader(language_model, tokenizer)
