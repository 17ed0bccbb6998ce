"""What a language model expects to come next."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ...language.loading import shared_model
from ...language.text import continuations
from ...runtime.progress import ProgressCallback, silent
from ..experiment import Drawable, Experiment, Table
from .settings import NextTokenSettings

TOP = 10


@dataclass(frozen=True)
class NextTokens(Drawable):
    model: str
    revision: str
    prompt: str
    top: tuple[tuple[str, float], ...]  # text and probability, likeliest first

    def summary(self) -> dict[str, Any]:
        return vars(self) | {"top": [list(pair) for pair in self.top]}

    def table(self) -> Table:
        texts, probabilities = zip(*self.top, strict=True)
        return {"token": [repr(text) for text in texts], "probability": probabilities}


def run_llm_next(
    settings: NextTokenSettings | None = None, report: ProgressCallback = silent
) -> NextTokens:
    settings = settings or NextTokenSettings()
    lm = shared_model(settings.model)
    prompt = lm.encode(settings.prompt)
    chances = continuations(lm.model, prompt)([[]])[0]
    likeliest = np.argsort(-chances)[:TOP].tolist()
    top = tuple((lm.continuation(prompt, [token]), float(chances[token])) for token in likeliest)
    return NextTokens(lm.name, lm.revision, settings.prompt, top)


LLM_NEXT = Experiment(
    "llm-next", "A language model's likeliest next tokens.", run_llm_next, NextTokenSettings, None
)
