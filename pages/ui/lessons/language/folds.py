"""What is folded under the page: the formulas, the limits and the code."""

from core.evidence.myhill_nerode import SUFFIXES
from core.language.notation import OFFERED
from core.wording import decimal

from ...context import PageContext
from .asking import sentence
from .chess_games import asked_game, recorded_positions, written
from .cities import asked_move, own_place, recorded_move
from .live import recording

LIMITS = (
    "**These models are small.** They have 135 and 124 million parameters, and the assistants that "
    "people talk to are thousands of times as large and trained further. Published probes read a "
    "much sharper map from a larger model, and a small model trained on chess alone plays legal "
    "moves. So a failure here is no evidence that large models fail, and a pass is none that they "
    "pass.\n\n**A map of cities is a store of facts.** Nothing in it changes when someone acts, "
    "and words that occur together already say much about where places are. The shell game and "
    "chess are the tests about a changing world. The page tries no probe or edit on those; `wmlab "
    "examine --llm` does.\n\n**The edits are large**, and most do not bring the model to name the "
    "very country aimed at. They move only cities whose country it knew, and its answer is taken "
    "from a list. A mean difference carries all that differs between two countries' cities, such "
    "as their language.\n\n**Each test has one wording.** Another prompt may do better. The chess "
    "tests look one move ahead, where Vafa et al. compare whole continuations."
)
PARTS = {
    "used": ("edits", "run_llm_edit", "CityEditSettings"),
    "track": ("chess", "run_llm_chess", "ChessSettings"),
}


def formulas(ctx: PageContext) -> str:
    cities, edits, split = recording(ctx).cities, recording(ctx).edits, ctx.settings.unseen
    return (
        f"**Readable.** $h$ is the {cities.probes.shape[1] - 1} activations at the last token of "
        "“The city of NAME”, and $y$ the city's point on the unit sphere. The probe is "
        "$\\hat y = hW + b$, fitted by ridge regression. At the best layer, on unseen "
        f"{split}:\n\n"
        f"$$R^2 = 1 - \\frac{{\\sum \\|\\hat y - y\\|^2}}{{\\sum \\|y - \\bar y\\|^2}} = "
        f"\\text{{{decimal(cities.by_source(cities.r2, split)['model'])}}}$$\n\n"
        f"**Used.** After layer {edits.steering.layer + 1}, with $\\mu$ a country's mean "
        f"activations:\n\n$$h \\leftarrow h + {ctx.settings.size or edits.size}\\,"
        "\\|\\mu_\\text{target} - \\mu_\\text{home}\\|\\,\\frac{d}{\\|d\\|}$$\n\n"
        "The probe's direction is $d = (y_\\text{target} - \\hat y)\\,W^+$, which unscaled is the "
        "shortest step that makes the probe read the target. The map direction is "
        "$d = (y_\\text{target} - y_\\text{home})\\,M$, from the reverse regression "
        "$h \\approx yM + c$. The mean difference is $d = \\mu_\\text{target} - \\mu_\\text{home}$."
        "\n\n**Coherent.** A move is offered if the product of its tokens' probabilities is "
        f"$\\ge {OFFERED}$. With $A$ and $B$ the moves offered after two orders, compression "
        f"draws {SUFFIXES} moves from $A$, and is the share of positions in which all of them lie "
        "in $B$."
    )


def snippet(ctx: PageContext) -> str:
    if question := live_question(ctx):
        function, *arguments = question
        return (
            f"from wmlab.core.experiments.language.live import {function}\n\n"
            f"print({function}({', '.join(map(repr, arguments))}))"
        )
    if ctx.view.key == "verdict":
        asked = f"NextTokenSettings(model={ctx.settings.model!r}, prompt={sentence(ctx)!r})"
        return (
            "from wmlab.core import NextTokenSettings, "
            f"run_llm_next\n\nprint(run_llm_next({asked}).top)"
        )
    if ctx.view.key == "track" and ctx.settings.game == "cups":
        return (
            "from wmlab.core.experiments.language.in_words import recorded_words\n\n"
            f"print(recorded_words({ctx.settings.model!r}).tracking.right)"
        )
    part, run, record = PARTS.get(ctx.view.key, ("cities", "run_llm_cities", "CitySettings"))
    model = ctx.settings.model
    resized = part == "edits" and ctx.settings.size
    return (
        ("from dataclasses import replace\n" if resized else "")
        + f"from wmlab.core import {record}, recorded_llm, {run}\n\n"
        f"result = recorded_llm({model!r}).{part}\n"
        "# Or measure it again, with the extra llm, in a few minutes:\n"
        f"# result = {run}({record}(model={model!r}))\n"
        + (f"result = replace(result, size={ctx.settings.size})\n" if resized else "")
        + "print(result.summary())"
    )


def live_question(ctx: PageContext) -> tuple[object, ...]:
    """The function and the arguments behind the view's case, unless it is recorded."""
    if ctx.view.key == "readable" and (place := own_place(ctx)):
        return "ask_place", place
    if ctx.view.key == "used" and not recorded_move(ctx):
        return "ask_move", *asked_move(ctx)
    if (
        ctx.view.key == "track"
        and ctx.settings.game == "chess"
        and (game := asked_game(ctx)) not in recorded_positions(ctx)
    ):
        return "ask_chess", written(game)
    return ()
