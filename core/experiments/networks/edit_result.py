"""What each edit did to a network's predictions, and whether that counts as working."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ...arrays import Floats, Ints
from ...evidence.estimates import Estimate, by_group
from ...evidence.verdicts import LASTS, WORKS, Scores, lasts, leaves
from ...tasks.walks import WalkTask
from ..experiment import Drawable, Table

DIRECTIONS = ("probe", "mean_difference")  # a patch replaces everything, so it singles out nothing
ALIKE = 0.05  # predictions this close in total variation cannot be told apart
ARMS = {
    "none": "No edit",
    "random": "Random edit",
    "probe": "Probe direction",
    "mean_difference": "Mean difference",
    "patch": "Patched state",
}


@dataclass(frozen=True, eq=False)
class Arm:
    """Step 0 is the edited read, and step n comes n moves later."""

    predicted: Floats  # (steps + 1, V) the mean over the cases
    by_case: Floats  # (N, steps + 1) total variation from the edited world's truth
    walk: Ints  # (N,) cases from one walk are not independent
    strangeness: Floats  # (steps + 1,) the last layer's distance to its nearest usual state

    @property
    def distance(self) -> Floats:
        return self.by_case.mean(axis=0)

    def over(self, steps: int | Ints) -> Estimate:
        return by_group(self.by_case[:, np.atleast_1d(steps)].mean(axis=1), self.walk)


@dataclass(frozen=True, eq=False)
class EditResult(Drawable):
    task: WalkTask
    pairs: list[tuple[int, int]]  # (true state, state to believe in)
    arms: dict[str, Arm]
    truth: Floats  # (steps + 1, V) in the edited world
    truth_before: Floats  # (V,) in the true cell
    layers: tuple[int, ...]  # those edited, from 1
    positions: str  # a key of POSITIONS
    certainty: float  # the filter's mean belief in the true cell, when the edit is made

    @property
    def telling_step(self) -> int:
        """The first step at which the two places predict differently enough to judge by."""
        unedited = self.arms["none"].distance
        return int(np.argmax(unedited >= unedited.max() / 2))

    @property
    def later_steps(self) -> Ints:
        """The steps after the edit at which the unedited network leaves something to put right."""
        return 1 + np.flatnonzero(self.arms["none"].distance[1:] >= ALIKE)

    @property
    def cases(self) -> int:
        return len(self.arms["none"].walk)

    def scores(self, arm: str) -> Scores:
        """One edit beside its controls, at the telling step and at the later ones."""
        names = {"model": arm, "none": "none", "random": "random"}
        when = {"distance": np.array([self.telling_step]), "distance_later": self.later_steps}
        return {
            measure: {role: self.arms[name].over(steps) for role, name in names.items()}
            for measure, steps in when.items()
            if len(steps)
        }

    def works(self, arm: str, share: float = WORKS) -> bool:
        return leaves(self.scores(arm)["distance"], share) == "yes"

    def lasts(self, arm: str) -> bool:
        """It works at once, and later moves follow it too."""
        return self.works(arm, LASTS) and lasts(*self.scores(arm).values())

    @property
    def _columns(self) -> tuple[str, ...]:
        """A name for each token's chance. A log's own, such as "step", might clash with others."""
        tokens = self.task.tokens
        return tokens if self.task.world.grid else tuple(f"p({token})" for token in tokens)

    def summary(self) -> dict[str, Any]:
        world = self.task.world
        places = world.cells.tolist() if world.grid else world.states

        def by_token(chances: Floats) -> dict[str, Any]:
            return dict(zip(self._columns, chances.T.tolist(), strict=True))

        return {
            **{
                name: by_token(arm.predicted)
                | {"distance": arm.distance.tolist(), "strangeness": arm.strangeness.tolist()}
                for name, arm in self.arms.items()
            },
            "truth": by_token(self.truth),
            "cells": [[places[state] for state in pair] for pair in self.pairs],
            "layers": "+".join(map(str, self.layers)),
            "positions": self.positions,
            "cases": self.cases,
        }

    def table(self) -> Table:
        steps, arms = len(self.truth), self.arms.values()
        predicted = np.concatenate([arm.predicted for arm in arms])
        first = 4 if self.task.kind == "colors" else 0  # a read in `colors` predicts a color
        return {
            "edit": [name for name in self.arms for _ in range(steps)],
            "step": list(range(steps)) * len(arms),
            **dict(zip(self._columns[first:], predicted.T[first:].tolist(), strict=True)),
            "distance": np.concatenate([arm.distance for arm in arms]).tolist(),
            "strangeness": np.concatenate([arm.strangeness for arm in arms]).tolist(),
        }
