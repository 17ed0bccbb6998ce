"""Time to a color loss of 0.200 on World B: the lab's RNN against PyTorch's, one thread each.

python -m benchmarks.networks.rnn_training

PyTorch gets the article's recipe, Adam on batches of 128. The article gives no rate, and at a
constant one the loss hovers above the target, so PyTorch also gets the lab's clipping and decay.
Since the decay depends on a run's length, each side tries longer and longer runs, and is timed
only on the first that reaches the target. The lab's must end there; PyTorch's stops at the first
check that passes. Neither clock runs during a check.
"""

import statistics
import time

import numpy as np
import torch
from threadpoolctl import threadpool_limits
from torch.nn import functional

from core.arrays import Floats, Ints, softmax, stream
from core.experiments.networks.training import scoring_walks
from core.networks.loss import cross_entropy
from core.networks.models import KINDS
from core.networks.readout import predictions
from core.networks.training import train
from core.tasks.make_task import make_task
from core.tasks.task import fresh_batches
from core.worlds.presets import preset

TARGET, HIDDEN, SEEDS = 0.200, 48, range(3)
TORCH_RATE, TORCH_LENGTHS, CHECK_EVERY = 0.003, (5000, 8000, 12_000), 100  # 0.006 and 0.01 do worse
TASK = make_task(preset("world-b"))


def color_loss(predicted: Floats, tokens: Ints) -> float:
    return cross_entropy(predicted, tokens[:, TASK.reads])


def lab_run(seed: int) -> tuple[float, int]:
    tokens = scoring_walks(TASK, seed).tokens
    for steps in range(300, 3000, 50):
        start = time.process_time()
        network = KINDS["rnn"].untrained(TASK, HIDDEN, stream(seed, "weights"))
        batches = fresh_batches(TASK, KINDS["rnn"].batch, seed)
        for progress in train(network, batches, KINDS["rnn"].recipe(HIDDEN, steps)):
            network = progress.network
        seconds = time.process_time() - start
        if color_loss(predictions(network, TASK, tokens), tokens) <= TARGET:
            return seconds, steps
    raise SystemExit("The lab's RNN never reached the target.")


def torch_run(seed: int, length: int) -> tuple[float, int] | None:
    torch.manual_seed(seed)
    n_tokens, tokens = len(TASK.tokens), scoring_walks(TASK, seed).tokens
    rnn, readout = torch.nn.RNN(n_tokens + 1, HIDDEN), torch.nn.Linear(HIDDEN, n_tokens)
    weights = [*rnn.parameters(), *readout.parameters()]
    optimizer, batches = torch.optim.Adam(weights, lr=TORCH_RATE), fresh_batches(TASK, 128, seed)

    def logits(inputs: Ints) -> torch.Tensor:  # (T, B, V)
        return readout(rnn(torch.eye(n_tokens + 1)[torch.from_numpy(inputs.T)])[0])

    seconds, schedule = 0.0, KINDS["rnn"].recipe(HIDDEN, length).schedule
    for step in range(length):
        optimizer.param_groups[0]["lr"] = TORCH_RATE * schedule(step + 1)
        start = time.process_time()
        inputs, targets = batches(step)
        optimizer.zero_grad()
        wanted = torch.from_numpy(targets.T.flatten())
        functional.cross_entropy(logits(inputs).flatten(0, 1), wanted).backward()
        torch.nn.utils.clip_grad_norm_(weights, 1.0)
        optimizer.step()
        seconds += time.process_time() - start
        if (step + 1) % CHECK_EVERY == 0:
            with torch.no_grad():
                scores = np.swapaxes(logits(TASK.inputs(tokens)).numpy(), 0, 1)
            if color_loss(softmax(scores[:, TASK.reads]), tokens) <= TARGET:
                return seconds, step + 1
    return None


def main() -> None:
    ratios = []
    for seed in SEEDS:
        ours, steps = lab_run(seed)
        reached = next(filter(None, (torch_run(seed, length) for length in TORCH_LENGTHS)), None)
        if reached is None:
            raise SystemExit("PyTorch never reached the target.")
        theirs, their_steps = reached
        ratios.append(theirs / ours)
        print(
            f"seed {seed}: lab {ours:.2f} s ({steps} steps), PyTorch {theirs:.1f} s "
            f"({their_steps:,} steps), {ratios[-1]:.1f} times",
            flush=True,
        )
    print(f"median: {statistics.median(ratios):.1f} times faster")


if __name__ == "__main__":
    torch.set_num_threads(1)
    with threadpool_limits(1):
        main()
