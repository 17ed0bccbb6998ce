"""Write a 4,000-step wander and score both arms: the fast path, torchhd and a loop over vectors."""

import time
from collections.abc import Callable
from statistics import median
from typing import Any

import numpy as np
import torch
import torchhd
from threadpoolctl import threadpool_limits

from core.arrays import stream
from core.memory import fast, memory
from core.memory.algebra import random_vectors
from core.worlds.paths import sample_paths
from core.worlds.presets import preset
from core.worlds.wander import wander

DIM, BETA = 1024, 5.0
WORLD = preset("open-9x9")
CODES, ROLES = (random_vectors(count, DIM, stream(count, "codes")) for count in (81, 4))
WALK = wander(WORLD, 4000, stream(0, "wander"))
PATHS = sample_paths(WORLD, 400, 32, stream(0, "paths"))


def fast_path() -> Any:
    reader = fast.reader_for(fast.write_counts(CODES, ROLES, WALK), PATHS.actions.size)
    return fast.cleanup_rollouts(reader, PATHS, 81, 4), fast.raw_rollouts(reader, PATHS, 81, BETA)


def vector_loop() -> Any:
    written, snapped, raw = memory.write(CODES, ROLES, WALK), [], []
    for start, actions in zip(PATHS.states[0].tolist(), PATHS.actions.T.tolist(), strict=True):
        snapped.append(memory.cleanup_rollout(written, start, actions))
        vectors = memory.raw_rollout(written, start, actions, BETA)
        raw.append([memory.cleanup(written, vector) for vector in vectors])
    return np.transpose(snapped), np.transpose(raw)


def batched_torchhd() -> Any:
    codes, roles = (torchhd.ensure_vsa_tensor(torch.tensor(v), "HRR") for v in (CODES, ROLES))
    unit = torch.nn.functional.normalize
    bindings = torchhd.bind(roles[WALK.action], codes[WALK.next_state])
    maps = unit(torch.zeros_like(codes).index_add_(0, torch.tensor(WALK.state), bindings))
    keys, state = roles.inverse(), torch.tensor(PATHS.states[0])
    blend, snapped, raw = maps[state], [], []
    for actions in PATHS.actions:
        state = torchhd.dot_similarity(torchhd.bind(maps[state], keys[actions]), codes).argmax(1)
        cosines = torchhd.dot_similarity(unit(torchhd.bind(blend, keys[actions])), codes)
        blend = torch.softmax(BETA * cosines, dim=1) @ maps
        snapped.append(state.numpy())
        raw.append(cosines.argmax(1).numpy())
    return np.array(snapped), np.array(raw)


def seconds(function: Callable[[], Any], calls: int) -> float:
    began = time.process_time()
    for _ in range(calls):
        function()
    return (time.process_time() - began) / calls


def main() -> None:
    torch.set_num_threads(1)
    threadpool_limits(1)
    ours, rivals = np.array(fast_path()), (batched_torchhd, vector_loop)
    agreement = [(np.array(rival()) == ours).mean() for rival in rivals]
    rounds = [[seconds(fast_path, 20), *(seconds(rival, 1) for rival in rivals)] for _ in range(7)]
    quick, *others = (median(times) for times in zip(*rounds, strict=True))
    print(f"fast_path        {1000 * quick:7.1f} ms")
    for rival, slow, same in zip(rivals, others, agreement, strict=True):
        ratio = f"{slow / quick:.0f}x slower, {same:.2%} of predictions equal"
        print(f"{rival.__name__:16} {1000 * slow:7.1f} ms  {ratio}")


if __name__ == "__main__":
    main()
