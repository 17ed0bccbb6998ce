"""Two worlds on the same two rings of states, which differ only in whether order matters."""

import numpy as np

from .world import Log, Transitions, World, log_world

TURN, FLIP = range(2)


def two_rings(length: int, dihedral: bool) -> World:
    """State `ring · length + place`. `flip` changes rings, and `turn` moves one place along.

    With an odd length this is the cyclic group of order 2·length. In the dihedral group, the
    symmetries of a polygon, the second ring is the mirror image and so turns the other way.
    """
    state = np.arange(2 * length)
    ring, place = np.divmod(state, length)
    turned = ring * length + (place + np.where(dihedral & (ring == 1), -1, 1)) % length
    flipped = (1 - ring) * length + place
    action = np.repeat([TURN, FLIP], len(state))
    rows = Transitions(np.tile(state, 2), action, np.append(turned, flipped), np.ones(len(action)))
    labels = tuple(f"({r}, {p})" for r, p in zip(ring, place, strict=True))
    return log_world(Log(labels, ("turn", "flip"), rows, np.zeros(len(rows), bool), sampled=False))
