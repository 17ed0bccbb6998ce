"""`TextModel` beside `transformers` with its own cache, one thread each. Exits with 1 on a miss.

Both give every move's logit after every move of some walks of the shell game. The peer reads the
opening once, and keeps its cache along each walk. At each position it scores all the moves of all
the walks in one batch, from copies of that cache.
"""

import copy
import statistics
import sys
from typing import Any

import numpy as np
import torch
from scipy.special import log_softmax
from threadpoolctl import threadpool_limits
from transformers import AutoModelForCausalLM

from benchmarks.language import seconds
from core import TextModel, load_language_model, load_world, make_task
from core.arrays import Floats, Ints
from core.language.loading import DEFAULT

MOST_RATIO, ROUNDS, WALKS, MOVES = 0.8, 3, 4, 10


def with_its_cache(peer: Any, opening: Any, moves: Any, comma: int, walks: Ints) -> Floats:
    """`moves` (V, 2) are each move's tokens. `opening` is the peer's output for the prompt."""
    cache, count = copy.deepcopy(opening.past_key_values), len(walks)
    cache.batch_repeat_interleave(count)
    first, scores = opening.logits[:, -1].expand(count, -1), []
    starts, which = moves[:, 0].unique(return_inverse=True)  # moves share their first tokens
    for made in [None, *walks.T]:
        if made is not None:
            tokens = torch.cat([moves[made], torch.full((count, 1), comma)], dim=1)
            first = peer(tokens, past_key_values=cache, logits_to_keep=1).logits[:, -1]
        branches = copy.deepcopy(cache)
        branches.batch_repeat_interleave(len(starts))
        second = peer(starts.repeat(count)[:, None], past_key_values=branches).logits[:, -1]
        second = second.log_softmax(-1).reshape(count, len(starts), -1)[:, which, moves[:, 1]]
        scores.append((first.log_softmax(-1)[:, moves[:, 0]] + second).numpy())
    return log_softmax(np.stack(scores, axis=1), axis=-1)


def main() -> bool:
    task, lm = make_task(load_world("shell-game")), load_language_model()
    model, inputs = (
        TextModel(lm, task),
        task.inputs(task.sample(WALKS, np.random.default_rng(0)).tokens),
    )
    inputs = inputs[:, : MOVES + 1]
    peer = AutoModelForCausalLM.from_pretrained(
        DEFAULT.name, revision=DEFAULT.revision, dtype=torch.float32
    )
    opening = peer(torch.tensor([lm.encode(model.prompt([]))]), logits_to_keep=1)
    moves, (comma,) = (
        torch.tensor([lm.encode(f" {words}") for words in model.words]),
        lm.encode(","),
    )
    sides = (
        lambda: model.forward(inputs).logits,
        lambda: with_its_cache(peer, opening, moves, comma, inputs[:, 1:]),
    )
    apart = np.abs(sides[0]() - sides[1]()).max()
    rounds = [[seconds(side) for side in sides] for _ in range(ROUNDS)]
    ours, theirs = map(statistics.median, zip(*rounds, strict=True))
    print(f"TextModel {ours:.2f} s, transformers {theirs:.2f} s: {ours / theirs:.2f} of its time")
    print(f"The logits differ by {apart:.0e}")
    return ours <= MOST_RATIO * theirs and apart < 1e-2


if __name__ == "__main__":
    torch.set_num_threads(1)
    with threadpool_limits(1), torch.inference_mode():
        sys.exit(not main())
