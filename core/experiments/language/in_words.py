"""What the page's two plainest questions record: some next tokens, and the shell game in words."""

import json
from dataclasses import dataclass
from functools import cache
from itertools import product

import numpy as np

from ...arrays import Floats, Ints, softmax, stream
from ...language.loading import shared_model
from ...language.readers import NumpyReader
from ...language.tree import Tree, answer_tokens, read_once
from ..networks.cups import N_CUPS, N_SWAPS, SHELL_GAME, Tracking
from .next_token import NextTokens, run_llm_next
from .recordings import FOLDER
from .settings import NextTokenSettings

FORMAT = "wmlab answers in words 1"
LONGEST = 6  # swaps
CUPS = ("red", "blue", "green")
PAIRS = ((0, 1), (0, 2), (1, 2))  # by the number of their swap
SENTENCES = (
    "The city of Lyon is in the country of",
    "The capital of Australia is",
    "I put my keys in the drawer and went out. My keys are in the",
    "I put my keys in the drawer, then moved them to my bag. My keys are in the",
    "I walked two steps north and two steps south. Now I am",
    "1. e4 e5 2. Nf3 Nc6 3.",
)
Shuffle = tuple[int, ...]  # the cup that the ball starts in, and then the swaps


def story(shuffle: Shuffle) -> str:
    swaps = (PAIRS[swap] for swap in shuffle[1:])
    told = "".join(f" Swap the {CUPS[a]} and {CUPS[b]} cups." for a, b in swaps)
    return f"The ball is in the {CUPS[shuffle[0]]} cup.{told} The ball is in the"


def ball_after(shuffle: Shuffle) -> int:
    place = shuffle[0]
    for swap in shuffle[1:]:
        place = SHELL_GAME.successor[place, swap]
    return int(place)


def worked_examples() -> str:
    """Without them, a small model takes the question to mean that the ball must have moved."""
    rng, lines = stream(0, "worked examples"), []
    for start, length in zip((1, 0, 2, 0, 2, 1), (0, 1, 2, 0, 1, 2), strict=True):
        shuffle = (start, *rng.permutation(N_SWAPS)[:length].tolist())
        lines.append(f"{story(shuffle)} {CUPS[ball_after(shuffle)]} cup.\n")
    return "".join(lines)


def _fair(length: int) -> list[Shuffle]:
    """From every cup, every shuffle in which no swap undoes the one before."""
    every = product(range(N_CUPS), *[range(N_SWAPS)] * length)
    return [each for each in every if all(np.diff(each[1:]))]


@dataclass(frozen=True, eq=False)
class InWords:
    sentences: dict[str, NextTokens]
    chances: dict[Shuffle, Floats]  # of each cup, among the three

    def beliefs(self, swaps: Ints) -> Floats:
        """(T + 1, cups) along one shuffle, with the ball starting in the first cup."""
        return np.array([self.chances[0, *swaps[:end].tolist()] for end in range(len(swaps) + 1)])

    @property
    def tracking(self) -> Tracking:
        """Over all the fair shuffles, so it has no sampling error."""
        right = [
            np.mean([self.chances[each].argmax() == ball_after(each) for each in _fair(length)])
            for length in range(LONGEST + 1)
        ]
        return Tracking(np.array(right), np.zeros(len(right)))


def ask_shuffles(model: str, shuffles: list[Shuffle]) -> Floats:
    """(N, cups). Sorted, neighbors share most of their story, so they are read as one row."""
    reader, examples = NumpyReader(shared_model(model)), worked_examples()
    prompts = [reader.encode(examples + story(each)) for each in shuffles]
    tree = Tree(reader, [read_once(reader, prompts)], len(prompts), N_CUPS)
    for position, prompt in enumerate(prompts):
        tree.ask(0, position, prompt, answer_tokens(reader, CUPS))
    tree.finish()
    return softmax(tree.scores[0])


def record_words(model: str) -> None:
    lengths = range(LONGEST + 1)
    on_page = {(0, *swaps) for n in lengths for swaps in product(range(N_SWAPS), repeat=n)}
    shuffles = sorted(on_page.union(*map(_fair, lengths)))
    chances = ask_shuffles(model, shuffles).round(3).tolist()
    recorded = {
        "format": FORMAT,
        "sentences": [
            run_llm_next(NextTokenSettings(model=model, prompt=s)).summary() for s in SENTENCES
        ],
        "cups": {"".join(map(str, s)): each for s, each in zip(shuffles, chances, strict=True)},
    }
    (FOLDER / f"{model}.json").write_text(json.dumps(recorded, separators=(",", ":")), "utf-8")


@cache
def recorded_words(model: str = "smollm2") -> InWords:
    recorded = json.loads((FOLDER / f"{model}.json").read_text("utf-8"))
    return InWords(
        {each["prompt"]: NextTokens(**each) for each in recorded["sentences"]},
        {tuple(map(int, key)): np.array(each) for key, each in recorded["cups"].items()},
    )
