"""Two 75-minute classes, as data. Each link opens where its task begins."""

from typing import Any, NamedTuple

from core.course.homework import Activity

from ..othello.game import TYPICAL_TURN


class Slot(NamedTuple):
    minutes: int
    activity: Activity
    outcome: str  # what the class sees once the task is done


def _slot(
    minutes: int, key: str, title: str, where: str, task: str, sees: str, **set_up: Any
) -> Slot:
    """`where` is a page, and after a space its world."""
    path, _, world = where.partition(" ")
    return Slot(minutes, Activity(key, title, path, world or None, task, set_up), sees)


FIRST = (
    _slot(4, "opening", "The question", "home", "Take a vote on the first guess.",
          "without cleanup, the memory is lost within a few steps."),
    _slot(7, "gaps", "Two ways to be wrong", "rollouts open-9x9",
          "The wander was short. Let students try to fix that with D alone.",
          "nearly every first error is a move that was never stored, whatever D is.",
          budget=240, dim=256, view="errors"),
    _slot(7, "plans", "A good model, bad plans", "plan four-rooms",
          "Play the plan and ask why it fails. Then make the planner wary.",
          "about nine steps in ten are right, yet most trusting plans fail. Wary ones do better.",
          budget=2000, at="trip.0"),
    _slot(6, "train", "A map that must be found", "train walled-5x5",
          "Ask how a network could learn walls from moves alone. Then press Play.",
          "the mistakes in its map vanish within a few hundred steps.", at="map.0"),
    _slot(6, "ceiling", "A probe that means something", "probe walled-5x5",
          "Ask what the lower bars are for.",
          "only the trained network comes near the best possible."),
    _slot(5, "counts", "A perfect probe", "probe world-a", "Ask what a score of 100% proves.",
          "the network and plain token counts both score about 100%."),
    _slot(8, "edit", "Is it used?", "edit walled-5x5",
          "Drag the agent in its mind. Then ask what the probe direction will do, and try it.",
          "it walks into real walls after the mean difference, and the probe direction fails."),
    _slot(6, "cups", "Carry or rebuild", "edit",
          "Let the class call out swaps, and vote on which network will lose the ball.",
          "the RNN keeps track, and the transformer is soon lost.", view="cups"),
    _slot(7, "pair", "Is it coherent?", "coherence walled-5x5",
          "Its map had no mistakes. Ask whether two walks to one cell must get the same answer.",
          "they do not, so the same network is readable and used, but not coherent.", view="pair"),
    _slot(7, "detours", "A wrong turn", "coherence walled-5x5",
          "Ask which network has a map. Then drag the detours to 50%.",
          "both arrive when left alone, and only one survives detours.",
          view="detours", detours=0),
    _slot(12, "draw", "Their own worlds", "draw",
          "In pairs, draw a world in which cleanup falls below 50%. Then train a network on it.",
          "the curves follow each stroke, and so does how far the memory can be trusted."),
)  # fmt: skip

SECOND = (
    _slot(10, "colors", "A probe that fails", "othello",
          "Ask whether this network has a board. Then have the probe ask for mine and theirs.",
          "the same probe now reads the turned discs far better.",
          coordinates="black_white", turn=TYPICAL_TURN),
    _slot(7, "flip", "Flip a disc", "othello",
          "Ask which moves should change. Then drag the strength to 1.",
          "the predicted moves follow the flipped board.",
          view="flip", strength=0, turn=TYPICAL_TURN),
    _slot(5, "othello", "One case is not evidence", "othello",
          "Ask what a random edit of the same size does, over many games.",
          "the edit at least halves the wrong predictions, and a random one does not.",
          view="scores"),
    _slot(10, "cities", "A map inside a language model", "language",
          "Ask how spelling alone could give this map. Then hide whole countries from the probe.",
          "the model stays well above every baseline.", view="readable"),
    _slot(9, "steering", "Move a city", "language",
          "Ask what the model should say of a city that was moved, if it uses the map.",
          "an edit along the map brings its answer nearer the target than a random one does.",
          view="used"),
    _slot(8, "words", "The shell game in words", "language",
          "Read the story aloud, and ask where the ball is. Then add swaps.",
          "the model is right with no swap, and near guessing after two.", view="track"),
    _slot(6, "verdict", "So does it have one?", "language",
          "Take a vote. Then ask what a model a thousand times as large would have to show.",
          "it does not pass all three tests.", view="verdict"),
    _slot(7, "own-world", "Their own worlds", "data",
          "Students paste a maze or a log from their project, and use it as their world.",
          "how their file was read, before anything is trained on it.", example="maze"),
    _slot(13, "own-model", "Their own models", "report hanoi",
          "Students upload weights from Train, or call examine on a model of their own.",
          "the same three verdicts, with the same baselines.", view="upload"),
)  # fmt: skip
