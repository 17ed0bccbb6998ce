import core  # noqa: F401 (first, so that parallel imports cannot deadlock)
from core.experiments.probing import PROBE, ProbeSettings
from pages.ui.frame import show
from pages.ui.lesson import Lesson, TryThis, View
from pages.ui.lessons import networks, probe, probe_pictures

LESSON = Lesson(
    path="probe",
    question="Does the network know where it is?",
    intro="A probe is a small classifier that tries to read the agent's cell from the network's "
    "hidden units. A high score looks like proof of a map, until the same probe is tried on things "
    "that have learned nothing.",
    settings=ProbeSettings,
    group="network",
    worlds=networks.WORLDS,
    own_world=True,
    controls=("model", "probe"),
    more=("layer", "task", "hidden", "steps", "seed"),
    staged=("task", "hidden", "steps", "seed"),
    apply_label="Train",
    views=(
        View("scores", "Scores", probe.scores, controls=("baselines", "model", "probe")),
        View("moves", "By move", probe.by_move),
        View("training", "In training", probe.in_training),
        View("layers", "By layer", probe.by_layer),
        View("walk", "One walk", probe_pictures.one_walk, controls=("walk", "model", "probe")),
        View("map", "Map", probe_pictures.emerging_map, controls=("model",)),
        View("strength", "MLP", probe.strong_probe, controls=("model",)),
    ),
    tries=(
        TryThis(
            "Count in World B",
            "In World A, counting tokens gives the cell exactly. In World B the start is unknown, "
            "bumps go unseen, and colors are the clues. How do counts do there?",
            ("Under half right", "Most of the time", "Still perfect"),
            probe.judge_counts,
            expected=0,
            world="world-b",
        ),
        TryThis(
            "Barely train",
            "A network gets only 10 training steps in World B. Guessing the cell scores 4%. What "
            "does the probe score?",
            ("About 4%", "Several times that"),
            probe.judge_short_training,
            expected=1,
            settings={"steps": 10},
            world="world-b",
        ),
        TryThis(
            "Use a stronger probe",
            "An MLP replaces the linear probe on World B's untrained network. Does its score rise?",
            ("Hardly: there is nothing to find", "By more than 10 points"),
            probe.judge_strong_probe,
            expected=1,
            world="world-b",
            view="strength",
        ),
    ),
    formulas=probe.formulas,
    limits="A probe shows that the cell *can be read*, not that the network *uses* it; that takes "
    "an edit. A low score does not prove the opposite either, since the probe may be asking in the "
    "wrong terms. Shuffled labels only check that the probe cannot score by chance; they are not "
    "Hewitt and Liang's control task. Intervals cover the choice of walks for this one network, so "
    "try other seeds. None of this says what a large language model does.",
    experiment=PROBE,
    result=probe.result,
    evidence=True,
)

if __name__ == "__main__":
    show(LESSON)
