"""A task in words: its rules, what each token is called, and the default prompts."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from ..arrays import Ints, stream
from ..errors import InputError, quoted
from ..tasks.make_task import make_task
from ..tasks.task import Task
from ..tasks.walks import WalkTask
from ..worlds.presets import preset
from ..worlds.world import World

Prompt = Callable[[list[str]], str]  # from the names of the tokens so far
MOST_LISTED = 60  # transitions, in the rules of a world that has no story
EXAMPLES, EXAMPLE_LENGTH = 3, 12

STORIES = {
    "shell-game": "There are three cups, A, B and C, and a ball starts under A. Swap AB exchanges "
    "cups A and B, and the ball moves with its cup. Now and then we look, and say where the ball "
    "is.",
    "hanoi": "This is Towers of Hanoi, with pegs A, B and C. Three discs start on A, the smallest "
    "on top. A move takes the top disc of one peg to another, and never onto a smaller disc.",
    "lock": "A keypad has the keys 1, 2 and 3. It opens when the last four keys are 2, 3, 1, 3. An "
    "open lock can only be shut, and then it starts afresh.",
    "mess3": "A machine is in one of three moods, and seldom changes it. Each mood mostly says its "
    "own letter: a, b or c.",
    "rrxor": "The bits come in threes: two random ones, and then 1 if those differ and 0 if they "
    "do not. The list may begin in the middle of a three.",
}
WORDS = {"shell-game": ("look", "ball"), "hanoi": ("→", " to ")}  # what to replace in the names


def _preset_of(task: Task) -> str:
    def alike(world: World, known: World) -> bool:
        same_names = (world.states, world.actions) == (known.states, known.actions)
        return same_names and np.array_equal(world.start, known.start)

    named = (
        n
        for n in STORIES
        if isinstance(task, WalkTask) and alike(task.world, make_task(preset(n)).world)
    )
    return next(named, "")


def rules_of(task: Task) -> str:
    if story := STORIES.get(_preset_of(task)):
        return story
    if not isinstance(task, WalkTask):
        told = getattr(getattr(task, "rules", task), "description", "")
        return told or f"This is a game whose moves are {', '.join(task.tokens)}."
    world, start = task.world, task.world.states[task.world.start.argmax()]
    begins = f"It starts at {start}." if world.start.max() == 1 else "Its start is not known."
    if grid := world.grid:
        moves = "It moves up, down, left or right, and never into a wall."
        if task.kind == "colors":
            moves = "A move into a wall leaves it in place. After each move we name its tile."
        edge = "The edges wrap around." if grid.wrap else "The edge is a wall too."
        return (
            "An agent walks on this map, where # is a wall and . is plain floor. Places are (row, "
            f"column), from 0 at the top left. {edge} {begins} {moves}\n" + "\n".join(grid.rows)
        )
    steps = [
        f"From {world.states[s]}, {task.tokens[a]} leads to {world.states[world.successor[s, a]]}."
        for s, a in np.argwhere(task.policy > 0)
    ]
    listed = " ".join(steps) if len(steps) <= MOST_LISTED else ""
    return f"A machine makes the moves {', '.join(task.tokens)}. {begins} {listed}".strip()


def words_of(task: Task, words: Any, told_by_default: bool) -> list[str]:
    """What each token is called. A user's own prompt is taken to use the tokens' names."""
    if not isinstance(task, Task):
        raise InputError(f"This needs a task, not a {type(task).__name__}. Use make_task on it.")
    if words is None:
        old, new = WORDS.get(_preset_of(task) if told_by_default else "", ("", ""))
        words = [name.replace(old, new) for name in task.tokens]
    elif isinstance(words, Mapping):
        if unknown := words.keys() - set(task.tokens):
            raise InputError(f"words names {quoted(min(unknown))}, which is no token of the task.")
        words = [words.get(name, name) for name in task.tokens]
    words = [" ".join(str(word).split()) for word in words]
    if len(words) != len(task.tokens) or not all(words):
        raise InputError(f"words must give some text for each of the {len(task.tokens)} tokens.")
    check_distinct(task, words, words)
    return words


def check_distinct(task: Task, words: Sequence[str], as_read: Sequence[Any]) -> None:
    for later, each in enumerate(as_read):
        if (first := as_read.index(each)) < later:
            raise InputError(
                f"The moves {quoted(task.tokens[first])} and {quoted(task.tokens[later])} have the "
                f"same words, {quoted(words[later])}. Give them different ones, with words=."
            )


def told(task: Task, prompt: Prompt, tokens: Ints | Sequence[int]) -> str:
    """The prompt after `tokens`, of which the start token has no name."""
    text = prompt([task.tokens[token] for token in tokens if token < len(task.tokens)])
    if not isinstance(text, str) or not text.strip():
        raise InputError(f"prompt(history) must give some text, not {quoted(text)}.")
    return text


def example(task: Task, prompt: Prompt) -> str:
    """For a report to show."""
    return told(task, prompt, task.sample(1, stream(0, "example prompt")).tokens[0, :4])


def text_prompt(task: Task, words: Sequence[str]) -> Prompt:
    """A list to go on with. Worked examples come first, or a small model would miss the point."""
    said = dict(zip(task.tokens, words, strict=True))

    def walk(history: Sequence[str]) -> str:
        return "Moves:" + "".join(f" {said[name]}," for name in history)

    walks = task.sample(EXAMPLES, stream(0, "worked examples")).tokens[:, :EXAMPLE_LENGTH]
    examples = [walk([task.tokens[token] for token in row])[:-1] + "." for row in walks]
    opening = "\n".join([rules_of(task), "Each line starts afresh.", *examples, ""])
    return lambda history: opening + walk(history)


def chat_prompt(task: Task, words: Sequence[str]) -> Prompt:
    said, rules = dict(zip(task.tokens, words, strict=True)), rules_of(task)
    return lambda history: (
        f"{rules}\nSo far: {', '.join(said[name] for name in history) or 'nothing'}.\n"
        f"Which of these can come next: {', '.join(words)}?\n"
        "End with a line that begins with “Answer:” and lists all that can, and no others."
    )
