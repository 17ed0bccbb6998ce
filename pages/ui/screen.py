"""A view with no Streamlit session: for frames ahead, for a first start, and for tests."""

from collections.abc import Callable
from typing import Any, TypeVar

from core.errors import InputError

from .blocks import Figure, Html, Text, flattened
from .context import PageContext
from .figures import picture
from .jobs.session_jobs import Waiting

T = TypeVar("T")


def screen(ctx: PageContext) -> list[Figure | Text | Html]:
    """What the view shows. It raises `Waiting` until its results are ready."""
    blocks = flattened(ctx, [ctx.view.draw])
    return [ctx.placed(block) if isinstance(block, Figure) else block for block in blocks]


def frame_of(ctx: PageContext) -> dict[str, Any]:
    """The view's figures by key, as a browser takes them, and its sentences."""
    blocks = screen(ctx)
    figures = (block for block in blocks if isinstance(block, Figure))
    return {
        "figures": {f.key: picture(f.panels, f.players, f.actions) for f in figures},
        "sentences": [b.text for b in blocks if isinstance(b, Text) and b.look == "say"],
    }


def finished(function: Callable[[PageContext], T], ctx: PageContext) -> T:
    """`function(ctx)`, after waiting for every job that it needs."""
    while True:
        ctx.session.jobs.begin_run()
        try:
            found = function(ctx.twin(ctx.session.jobs))
            if not ctx.session.jobs.put_off:
                return found
            ctx.session.jobs.stayed = True
        except Waiting as waiting:
            for job in waiting.jobs:
                job.ended.wait()
                if job.state == "failed":
                    raise InputError(job.error) from None
