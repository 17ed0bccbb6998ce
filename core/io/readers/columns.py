"""Which column of a log is which: from the user, from the header, or from the values."""

import re
from collections.abc import Iterable

from ...errors import InputError, quoted
from .parsed import NEEDED, Choices

Roles = dict[int, str | None]  # column, from 0: its role, or None if only the user can say

# Each role's names, without case or punctuation. The second group counts only if the first fails.
_NAMES = {
    "state": (
        "s st s0 state states statet state0 stateid idstate fromstate statefrom idstatefrom "
        "currentstate curstate currstate prevstate previousstate oldstate startstate sourcestate",
        "from source src origin obs observation observations obst node fromnode current start",
    ),
    "action": (
        "a at act action actions actiont actionid idaction",
        "move direction dir input event symbol label command",
    ),
    "next_state": (
        "sp sprime s2 st1 ns snext nexts snew news nextstate nextstates statenext nextstateid "
        "stateprime statet1 state2 newstate tostate stateto idstateto endstate targetstate "
        "successor successorstate resultstate",
        "to next target dst dest destination nextobs obsnext newobs nextobservation "
        "nextobservations obst1 obs2 nextnode tonode neighbor",
    ),
    "probability": (
        "prob probs probability probabilities transitionprobability transitionprob",
        "p pr chance weight count counts frequency freq",
    ),
    "done": (
        "terminated terminations terminal terminals isterminal",
        "done dones isdone episodeend",
    ),
    "truncated": ("truncated truncations timeout timeouts", ""),
    "episode": (
        "episode episodes episodeid episodeindex episodenumber ep epid eps epsid traj trajid "
        "trajectory trajectoryid run runid rollout game gameid walk session sequence env envid",
        "trial participant subject user agent",
    ),
    "step": ("step steps stepid stepindex timestep t", "time timestamp turn"),
}
# How a state that takes several columns is named, before and after a move. * is the shared part.
_BEFORE_AND_AFTER = (
    "*:next* *:*next *:new* *:*new *:n* *:*prime *:*p *:*2 *1:*2 *0:*1 *t:*t1 from*:to* *from:*to "
    "start*:end* old*:new* prev*:* state*:next* s*:sp* s*:ns* src*:dst* *before:*after"
)


def bare_name(name: object) -> str:
    return re.sub(r"[\W_]", "", re.sub("(?<=[a-z])['′’]$", "prime", str(name).strip().lower()))


def chosen_roles(names: list[str], choices: Choices) -> Roles:
    places = {bare_name(name): place for place, name in enumerate(names)}
    places |= {name.strip().lower(): place for place, name in enumerate(names)}
    places |= {str(place + 1): place for place in range(len(names))}
    chosen: Roles = {}
    for role, column in choices.roles:
        place = places.get(column.lower(), places.get(bare_name(column) or column))
        if place is None:
            raise InputError(
                f"There is no column {quoted(column)}. Give a number from 1 to {len(names)}, "
                f"or one of {', '.join(map(quoted, names[:12]))}."
            )
        if chosen.setdefault(place, role) != role:
            raise InputError(f"Column {place + 1} cannot be both {chosen[place]} and {role}.")
    return chosen


def roles_by_name(names: Iterable[object], chosen: Roles) -> Roles:
    """The roles that a header gives. Two columns with an equal claim to one are left open."""
    bare, roles = list(map(bare_name, names)), dict(chosen)
    if all(bare.count(bare_name(role)) == 1 for role in NEEDED):  # then no short name competes
        roles = {bare.index(bare_name(r)): r for r in NEEDED if r not in chosen.values()} | roles
    ones = {f"{s}1": "state" if f"{s}2" in bare else "nextstate" for s in ("s", "state")}
    for role, groups in _NAMES.items():
        for group in map(str.split, groups):
            claims = [p for p, n in enumerate(bare) if ones.get(n, n) in group and p not in roles]
            if claims and role not in roles.values():
                claims = claims[:1] if role in ("step", "truncated") else claims
                sure = len(claims) == 1 or role == "episode"
                roles |= dict.fromkeys(claims, role if sure else None)
                break
    # Names that only come in pairs count if they take in the named states, as s1, s2, next_s1 do.
    named = {place for place, role in roles.items() if role in ("state", "next_state", None)}
    if named <= (parts := _split_state(bare)).keys() - chosen.keys():
        roles |= parts | chosen
    for axes in (("row", "col"), ("row", "column"), ("x", "y", "z"), ("x", "y")):
        if {*roles.values()} & {*NEEDED} == {"action"} and set(axes) <= set(bare):
            roles = {bare.index(axis): "state" for axis in axes} | roles
    return roles


def _split_state(bare: list[str]) -> Roles:
    """The columns of a state in several parts, as in row, col, next_row, next_col."""
    whole = ("s", "state", "obs", "observation", *_NAMES["action"][0].split())
    places = {name: place for place, name in enumerate(bare)}
    for before, after in (pattern.split(":") for pattern in _BEFORE_AND_AFTER.split()):
        prefix, suffix = before.split("*")
        stems = {name.removeprefix(prefix).removesuffix(suffix) for name in places}
        named = [(before.replace("*", s), after.replace("*", s)) for s in stems if s[:1].isalpha()]
        pairs = sorted((places[a], places[b]) for a, b in named if a in places and b in places)
        if len(pairs) > 1 and not any(bare[place] in whole for place, _ in pairs):
            return {p: role for pair in pairs for p, role in zip(pair, NEEDED[::2], strict=True)}
    return {}


def needed_names(names: Iterable[object]) -> dict[str, object]:
    """Those of the names that stand for the state, the action and the next state, by role."""
    names = list(names)
    return {role: names[p] for p, role in roles_by_name(names, {}).items() if role in NEEDED}


def names_a_log(names: Iterable[object]) -> bool:
    """All three roles, or a state and an action by more than a letter, which might be a label."""
    named = needed_names(names)
    return len(named) == 3 or all(len(bare_name(named.get(role, ""))) > 1 for role in NEEDED[:2])
