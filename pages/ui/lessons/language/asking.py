"""Ask it: the next tokens after a visitor's sentence, and the three verdicts."""

from functools import partial

from core.experiments.language.in_words import SENTENCES, recorded_words
from core.experiments.language.next_token import NextTokens, run_llm_next
from core.experiments.language.settings import NextTokenSettings
from core.experiments.report.examine import Report
from core.figures.language import token_bars

from ... import figures as fig
from ...blocks import Blocks, Box, Fold, Text, figure, note, say, shows
from ...context import PageContext
from ...controls import CONTROL_ROW
from ...strip import verdict_cards
from .findings import beside_published, findings, plain_reasons, standing
from .live import ask, offer, or_reason, pick, provenance


def sentence(ctx: PageContext) -> str:
    """A space at its end would be read as a token of its own."""
    return ctx.settings.sentence.rstrip() or SENTENCES[0]


def next_tokens(ctx: PageContext) -> NextTokens:
    recorded = recorded_words(ctx.settings.model).sentences.get(sentence(ctx))
    return recorded or ask(ctx, run_llm_next, NextTokenSettings(prompt=sentence(ctx)))


@shows(or_reason(next_tokens), lambda ctx: findings(ctx.settings.model))
def ask_it(ctx: PageContext, answer: NextTokens | Text, found: Report) -> Blocks:
    labels, typed = {each: each for each in SENTENCES}, sentence(ctx)
    yield Box("controls", [partial(pick, ctx, "sentence", typed, labels, "Type here")], CONTROL_ROW)
    if isinstance(answer, Text):
        yield answer
    else:
        caption = f"{'Recorded' if typed in SENTENCES else 'Asked live'}, after “{typed}”"
        yield figure("next", fig.chart(token_bars(answer, 5), caption=caption), half=True)
    cards = verdict_cards(found, plain_reasons(ctx.settings.model))
    yield Box("verdicts", [say(standing(found)), cards])
    yield from offer(ctx, "your own sentence", needed=typed not in SENTENCES)
    yield note(
        "A model this small does not show what one thousands of times as large can do: the tests "
        "carry over, and the scores do not. The verdicts follow the same rule as Report's."
    )
    yield Fold("published", "Beside larger models, as published", beside_published)
    yield from provenance(ctx, "llm-next", "llm-cities", "llm-edit", "llm-chess")
