"""The numpy language model beside `transformers`, one thread each. Exits with 1 on a miss.

python -m benchmarks.language
"""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable

import numpy as np
import torch
from threadpoolctl import threadpool_limits
from transformers import AutoModelForCausalLM

from core.experiments.language.live import ask_chess, ask_move, ask_place
from core.language.games import BOOK, random_game
from core.language.geography import largest_cities
from core.language.loading import DEFAULT, KNOWN, KnownModel, shared_model
from core.language.steering import name_prompts
from core.language.text import last_activations

ROUNDS = 7
MOST_BYTES = 1.2e9
# The most that a process holds: the longest prompt, and then a trained and an untrained model.
PEAK = """
import sys, pathlib, core
core.run_llm_next(core.NextTokenSettings(model=sys.argv[1], prompt=" a" * 512))
core.run_llm_cities(core.CitySettings(model=sys.argv[1], cities=int(sys.argv[2])))
print(pathlib.Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
"""


def seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def race(label: str, ours: Callable[[], object], theirs: Callable[[], object]) -> bool:
    rounds = [(seconds(ours), seconds(theirs)) for _ in range(ROUNDS + 1)][1:]
    a, b = (1000 * statistics.median(side) for side in zip(*rounds, strict=True))
    print(f"  {label}: numpy {a:.0f} ms, transformers {b:.0f} ms, ratio {a / b:.2f}", flush=True)
    return a <= b


def compare(known: KnownModel) -> list[bool]:
    """Both sides work in float32, and give the logits and every layer's activations."""
    lm = shared_model(known.name)
    peer = AutoModelForCausalLM.from_pretrained(
        known.name, revision=known.revision, dtype=torch.float32
    )
    print(known.name)
    held = []
    for label, inputs in {
        "one prompt": np.array([lm.encode("The city of Lyon is in the country of")]),
        "16 unrelated prompts of 12 tokens": np.random.default_rng(0).integers(9999, size=(16, 12)),
    }.items():

        def ours(inputs: np.ndarray = inputs) -> np.ndarray:
            return lm.model.forward(inputs).logits

        def theirs(inputs: np.ndarray = inputs) -> np.ndarray:
            return peer(torch.from_numpy(inputs), output_hidden_states=True).logits.numpy()

        held += [race(label, ours, theirs), np.abs(ours() - theirs()).max() < 1e-3]
        print(f"    logits differ by {np.abs(ours() - theirs()).max():.0e}")
    # Of one length, so that the peer pads nothing. Ours reads their shared opening once.
    cities = [p for p in name_prompts(lm, largest_cities().names) if len(p) == 6][:64]
    held.append(
        race(
            "64 cities' activations",
            lambda: last_activations(lm.model, cities),
            lambda: peer.base_model(torch.tensor(cities), output_hidden_states=True),
        )
    )
    return held


def peak_holds(known: KnownModel, cities: int = 2_000) -> bool:
    peak = 1024 * int(
        subprocess.check_output([sys.executable, "-c", PEAK, known.name, str(cities)])
    )
    print(f"{known.name} peaks at {peak / 1e9:.2f} GB")
    return peak < MOST_BYTES


def live_answers() -> list[bool]:
    shared_model(DEFAULT.name)
    game = " ".join(random_game(30, np.random.default_rng(0)))
    held = []
    for label, work in {
        "a place": lambda: ask_place("Timbuktu"),
        "a moved city": lambda: ask_move("Timbuktu", "Japan", 2),
        "a chess opening": lambda: ask_chess(" ".join(BOOK[0])),
        "15 moves a side": lambda: ask_chess(game),
    }.items():
        taken = statistics.median(seconds(work) for _ in range(3))
        print(f"Live, {label}: {1000 * taken:.0f} ms")
        held.append(taken < 1)
    return held


if __name__ == "__main__":
    torch.set_num_threads(1)
    with threadpool_limits(1), torch.inference_mode():
        held = live_answers() + [each for known in KNOWN.values() for each in compare(known)]
    held += [peak_holds(known) for known in KNOWN.values()]
    print("Every target holds." if all(held) else "A target is missed.")
    sys.exit(not all(held))
