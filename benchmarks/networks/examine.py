"""The time and peak memory of `examine`, as the job grows, and beside another checkout.

python -m benchmarks.networks.examine [OTHER_CHECKOUT]

Each case runs in a process of its own, on one thread. The models are stacks of random recurrent
layers, of which only the size matters, except for the RNN that is trained on Hanoi.
"""

import resource
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np

CASES = {  # states, layers, width. No states means Hanoi, and no layers the lab's own RNN
    "The RNN on Hanoi": (0, 0, 0),
    "12 layers by 768, on Hanoi": (0, 12, 768),
    "25 states, 2 layers by 64": (25, 2, 64),
    "Ten times the states": (250, 2, 64),
    "Ten times the width": (25, 2, 640),
    "Ten times the layers": (25, 20, 64),
}


class Stack:
    """Each layer is a leaky sum of the one below, so that a pass costs little beside the tests."""

    def __init__(self, n_tokens: int, layers: int, width: int) -> None:
        rng = np.random.default_rng(0)
        self.embedding = rng.standard_normal((n_tokens + 1, width), np.float32)
        self.leaks = rng.random((layers, width), np.float32)
        self.readout = rng.standard_normal((width, n_tokens), np.float32) / width**0.5

    def forward(self, inputs: Any, edit: Any = None) -> Any:
        held = np.zeros((len(self.leaks), *inputs.shape, self.leaks.shape[1]), np.float32)
        for position, tokens in enumerate(inputs.T):
            below = self.embedding[tokens]
            for layer, leak in enumerate(self.leaks):
                below = np.tanh(below + leak * held[layer, :, position - 1])
                held[layer, :, position] = below = edit(layer, position, below) if edit else below
        return held[-1] @ self.readout, held


def measure(states: int, layers: int, width: int) -> None:
    sys.path.insert(0, "")  # the checkout that this process was started in
    import core

    world, rng = core.load_world("hanoi"), np.random.default_rng(0)
    if states:
        rows = [
            f"s{state},a{action},s{(state + 1) % states if n else rng.integers(states)}"
            for state in range(states)
            for n, action in enumerate(rng.permutation(5)[:2])
        ]
        world = core.read_world("\n".join(["state,action,next_state", *rows]).encode())
    task = core.make_task(world)
    model: Any = Stack(len(task.tokens), layers, width)
    model = model if layers else core.run_training(world, core.TrainSettings()).network
    start = time.process_time()
    core.examine(model, task)
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
    print(f"{time.process_time() - start:.1f} s, {megabytes:,.0f} MB")


def compare(*checkouts: str) -> None:
    for name, case in CASES.items():
        command = [sys.executable, __file__, *map(str, case)]
        found = (subprocess.check_output(command, cwd=at, text=True).strip() for at in checkouts)
        print(f"{name}: {'; in the other checkout '.join(found)}", flush=True)


if __name__ == "__main__":
    if len(sys.argv) == 4:
        measure(*map(int, sys.argv[1:]))
    else:
        compare(str(Path(__file__).parents[2]), *sys.argv[1:])
