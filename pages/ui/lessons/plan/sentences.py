"""What Plan says of a trip, of each of its steps, and of the scores."""

from core.experiments.memory.one_trip import Route, Trip
from core.experiments.memory.plans import PlanResult
from core.wording import change, count, percent
from core.worlds.grid import HOLE
from core.worlds.paths import ENDED
from core.worlds.world import World

from ..memory import ARROWS, need_grid
from .no_route import reason


def aims_at(world: World, state: int, action: int, landing: int) -> bool:
    """Whether the step ends where its move points, which at a wall is where it began."""
    return need_grid(world).neighbor(world.cell_of(state), action) == world.cell_of(landing)


def heading(world: World, state: int, action: int, landing: int) -> int | None:
    """The way that a step goes on the board. On ice that need not be the move that was made."""
    moves = (action, *range(len(ARROWS))) if landing != state else (action,)
    return next((move for move in moves if aims_at(world, state, move, landing)), None)


def _arrow(world: World, state: int, action: int, landing: int) -> str:
    way = heading(world, state, action, landing)
    return "" if way is None else f"{ARROWS[way]} "


def planned_kinds(world: World, trip: Trip) -> list[str]:
    """Each step of the plan is "false", a "planned slip", or an ordinary one: ""."""
    return [
        "false" if trip.false[step[:2]] else "" if aims_at(world, *step) else "planned slip"
        for step in trip.imagined.steps
    ]


def real_kinds(world: World, trip: Trip, route: Route) -> list[str]:
    """Each real step against its plan: a "bump", "slip", "planned slip", "missed slip" or ""."""
    kinds = []
    for number, (state, action, landing) in enumerate(route.steps):
        on_plan = route is trip.replanned or trip.imagined.states[number] == state
        expected = trip.model[state, action] if on_plan and not trip.false[state, action] else None
        if not aims_at(world, state, action, landing):
            kinds.append("planned slip" if landing == expected else "slip")
        elif landing == state:
            kinds.append("bump")
        else:
            kinds.append("" if expected in (None, landing) else "missed slip")
    return kinds


def imagined_step(world: World, trip: Trip, step: int) -> str:
    route = trip.imagined
    if not route.actions:
        return "It knows no route."
    if step == 0:
        return f"A plan of {count(len(route.actions), 'step')}."
    state, action, landing = route.steps[step - 1]
    if trip.false[state, action] or not aims_at(world, state, action, landing):
        return _belief(world, trip, state, action)
    told = "“I have arrived.”" if landing == trip.goal else f"On to {world.states[landing]}."
    return f"{ARROWS[action]} {told}"


def replanned_step(world: World, trip: Trip, step: int) -> str:
    state = trip.replanned.states[step]
    if state == trip.goal:
        return "“I have arrived.”"
    if (action := trip.first_moves[state]) == ENDED:
        return "It knows no route from here."
    return _belief(world, trip, state, action)


def _belief(world: World, trip: Trip, state: int, action: int) -> str:
    landing = int(trip.model[state, action])
    move, there = world.actions[action], world.states[landing]
    if trip.false[state, action]:
        return f"A false move: “Going {move} leads to {there}.”"
    if aims_at(world, state, action, landing):
        return f"{ARROWS[action]} “Going {move} leads to {there}.”"
    return (
        f"{_arrow(world, state, action, landing)}“I aim {move}, and the ice takes me to {there}.”"
    )


def real_step(world: World, trip: Trip, route: Route, step: int) -> str:
    if step == 0:
        return "At the start." if route.actions else "It stays where it is."
    state, action, landing = route.steps[step - 1]
    aims, there = f"It aims {world.actions[action]}", world.states[landing]
    told = {
        "bump": "It hits a wall.",
        "slip": f"{aims}, but slips{' against a wall' if landing == state else ''}.",
        "planned slip": f"{aims}, and the ice takes it to {there}, as planned.",
        "missed slip": f"{aims} and goes there, but the plan needed a slip.",
        "": "",
    }[real_kinds(world, trip, route)[step - 1]]
    if landing == trip.goal:
        told += " It has arrived."
    elif world.terminal[landing]:
        told += f" It {_early_end(world, landing)}."
    elif step == len(route.actions):
        loops = route is trip.replanned and _loops(world, route)
        told += " It has been here before." if loops else f" It stops short, at {there}."
    return _arrow(world, state, action, landing) + (told.strip() or f"On to {there}.")


def _loops(world: World, route: Route) -> bool:
    return world.deterministic and route.states[-1] in route.states[:-1]


def _early_end(world: World, state: int) -> str:
    hole = need_grid(world).tile(world.cell_of(state)) == HOLE
    return "falls into a hole" if hole else "is stopped by another flag"


def _mishaps(world: World, trip: Trip, route: Route) -> str:
    kinds = real_kinds(world, trip, route)
    verbs = {"slip": "slips", "missed slip": "misses a planned slip", "bump": "hits a wall"}
    told = [
        f"{verb} {'once' if times == 1 else f'{times} times'}"
        for kind, verb in verbs.items()
        if (times := kinds.count(kind))
    ]
    return f"{', '.join(told)} and " if told else ""


def _no_plan(world: World, trip: Trip, planner: str) -> str:
    if not trip.shortest:
        return f"No route leads to this goal, and the {planner} planner rightly finds none."
    return (
        f"The {planner} planner finds no route, though a real one takes "
        f"{count(trip.shortest, 'step')}. {reason(world, trip)}"
    )


def one_plan(world: World, trip: Trip, planner: str) -> str:
    if not trip.imagined.actions:
        return _no_plan(world, trip, planner)
    kinds = planned_kinds(world, trip)
    plan = f"On the boards, its route takes {count(len(trip.imagined.actions), 'step')}"
    if not trip.shortest:
        plan += ", where no real route exists"
    elif len(trip.imagined.actions) != trip.shortest:
        plan += f", where the shortest real one takes {trip.shortest}"
    if false := kinds.count("false"):
        plan += f": it relies on {count(false, 'false move')}"
    if slips := kinds.count("planned slip"):
        plan += (
            f". On this ice {percent(need_grid(world).slip)} of moves go sideways, and in "
            f"{count(slips, 'step')} the plan counts on that"
        )
    end = trip.walked.states[-1]
    ending = _early_end(world, end) if world.terminal[end] else "does not arrive"
    ending = "arrives" if end == trip.goal else ending
    return f"{plan}. The agent {_mishaps(world, trip, trip.walked)}{ending}."


def replanned(world: World, trip: Trip, planner: str) -> str:
    route = trip.replanned
    if not route.actions:
        return _no_plan(world, trip, planner)
    end, steps = route.states[-1], count(len(route.actions), "step")
    if end == trip.goal:
        ending = f"arrives in {steps}"
    elif world.terminal[end]:
        ending = _early_end(world, end)
    elif trip.first_moves[end] < 0:
        ending = f"lands at {world.states[end]}, from where it knows no route"
    elif _loops(world, route):
        ending = f"is back at {world.states[end]}, where it will make the same plan forever"
    else:
        ending = f"gives up after {steps}"
    return f"On the boards, the {planner} agent {_mishaps(world, trip, route)}{ending}."


def arrivals(scored: PlanResult, planner: str) -> str:
    arrived, best = scored.mean(planner), scored.mean("true")
    answer = "Yes" if arrived >= 0.9 * best else "Only in part" if arrived >= best / 2 else "Badly"
    but = "and" if answer == "Yes" or scored.one_step.mean() < arrived + 0.1 else "but"
    return (
        f"{answer if best else 'No'}. The memory predicts {percent(scored.one_step.mean())} of "
        f"single moves correctly, {but} {percent(arrived)} of the {planner} planner's trips "
        "arrive."
    )


def replanning_gain(scored: PlanResult, planner: str) -> str:
    once, again = scored.mean(planner), scored.mean(planner, "arrived_replanning")
    answer = "Yes" if again - once > (1 - once) / 2 else "A little" if again > once + 0.03 else "No"
    return f"{answer}. On random trips, the share that arrives {change(once, again)}."


def false_moves(scored: PlanResult, planner: str) -> str:
    among, planned = (scored.mean(planner, f"false_in_{part}") for part in ("model", "plans"))
    if not scored.mean(planner, "found"):
        return f"The {planner} planner finds no plan at all here."
    if not among:
        return f"None of the moves that the {planner} planner trusts is false."
    scores = scored.scores[planner]
    more = int((scores["false_in_plans"] > scores["false_in_model"]).sum())
    seeks = (
        percent(planned) != percent(among) and planned > among and 2 * more > len(scored.one_step)
    )
    answer = "Yes, since a false move is often a shortcut." if seeks else "Not clearly, here."
    return (
        f"{answer} False moves are {percent(among)} of all that the {planner} planner trusts, and "
        f"{percent(planned)} of the moves in its plans."
    )
