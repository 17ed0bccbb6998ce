"""What the Coherence page draws on the world: a rebuilt map, and one trip."""

from dataclasses import dataclass

import numpy as np

from ...evidence.detours import Drives, drive_trip, legal_part
from ...evidence.reconstruction import RebuiltMap, rebuild_map
from ...networks.network import Model
from ...networks.routes.navigation import NO_ROUTE, Navigation, navigation
from ...runtime.progress import ProgressCallback, silent
from ...worlds.world import World
from .scoring import detours
from .settings import RATES, TripSettings


@dataclass(frozen=True)
class Trip:
    origin: int
    destination: int
    turns: tuple[int, ...]

    def driven_by(self, model: Model, task: Navigation) -> Drives:
        return drive_trip(model, task, self.origin, self.destination, self.turns)


def choose_trip(task: Navigation, settings: TripSettings) -> Trip:
    """The trip that the settings ask for, with whatever does not fit this world replaced.

    By default it runs from the middlemost cell to the farthest, after three wrong turns.
    """
    cells = task.world.cells
    state_of = {(row, col): state for state, (row, col) in enumerate(cells.tolist())}
    origins = np.unique(task.trips[:, 0])
    origin = state_of.get(settings.origin or (-1, -1), -1)
    if origin not in origins:
        origin = int(origins[np.abs(cells[origins] - cells.mean(axis=0)).sum(axis=1).argmin()])
    away = np.where(task.distance[origin] < NO_ROUTE, task.distance[origin], 0)
    destination = state_of.get(settings.destination or (-1, -1), origin)
    if away[destination] == 0:
        destination = int(away.argmax())
    turns = settings.turns
    if turns is None:
        turns, here = (), origin
        while len(turns) < 3 and (moves := task.stalling[here, destination]).any():
            turns += (int((task.distance_after[here, destination] * moves).argmax()),)
            here = task.leads_to[here, turns[-1]]
    return Trip(origin, destination, legal_part(task, origin, destination, turns))


def rebuild_maps(
    model: Model, world: World, seed: int, report: ProgressCallback = silent
) -> list[RebuiltMap]:
    """For each of RATES, from the very trips of the detour test, followed on through walls."""
    task, maps = navigation(world), []
    for done, rate in enumerate(RATES):
        report(done / len(RATES))
        maps.append(rebuild_map(task, detours(model, task, rate, seed, through_walls=True).routes))
    return maps
