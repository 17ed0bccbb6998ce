"""The report on a visitor's own file. It is read as plain arrays, and nothing in it is run."""

from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

import streamlit as st

from core.errors import InputError
from core.experiments.report.examine import Report
from core.experiments.report.files import examine_file, task_of
from core.io import npz
from core.io.links import Source, encode_world
from core.io.loading import build_world
from core.io.weights_file import Saved, read_weights
from core.worlds.presets import PRESETS, preset_name

from ...blocks import Blocks, shows
from ...context import PageContext
from ...controls import bound, menu
from ...jobs.profile import MB, PROFILE
from ...jobs.session_jobs import RESULTS
from ...lesson import OwnFile
from ...stage import put
from ...state.session import MINE
from ...text import plain
from .views import draw_report

MOST_UNPACKED = min(npz.MAX_BYTES, 8 * PROFILE.upload_bytes)
HELP = """
**For programmers.** Weights from Train take all three tests. Any other model can take the first,
from its *activations*, which are the numbers inside it after each token, and the true state at
each token as a *label*. Save them with numpy, as an .npz file:

```python
np.savez("mine.npz", activations=h, labels=states, sequence_ids=ids, tokens=tokens)
```

To put **your own model** through all three, call it from Python. This example is for a model that
was built with the PyTorch library:

```python
from wmlab.core import TorchModel, examine, load_world, make_task

task = make_task(load_world("hanoi"))
print(examine(TorchModel(module, ["gru"]), task))
```
"""


@dataclass
class Upload:
    name: str
    data: bytes
    saved: Saved | None  # None for activations
    chosen: str | None = None  # a preset or MINE, for weights that do not name their world

    @property
    def asks(self) -> bool:
        return self.saved is not None and self.saved.source is None


@dataclass
class Uploads:
    """The last of `files` is on show. The one before it is kept until the last has a report."""

    files: list[Upload] = field(default_factory=list)
    problem: str = ""
    count: int = 0  # names the widget, which is new and empty after each upload

    def take(self) -> None:
        if file := st.session_state[f"report-file-{self.count}"]:
            self.count, self.problem, data = self.count + 1, "", file.getvalue()
            try:
                saved = read_weights(npz.decode(data, "It", MOST_UNPACKED))
                self.files[1:] = [Upload(file.name, data, saved)]
            except InputError as error:
                self.refuse(file.name, error)

    def refuse(self, name: str, error: InputError) -> None:
        self.problem = f"{name} was not opened. {str(error).rstrip('.')}."

    def remove(self) -> None:
        self.files, self.problem = self.files[:-1], ""


def uploads(ctx: PageContext) -> Uploads:
    return ctx.session.notes.setdefault("report-files", Uploads())


@shows()
def own_model(ctx: PageContext) -> Blocks:
    yield partial(_form, ctx)


def _form(ctx: PageContext) -> None:
    held, most = uploads(ctx), PROFILE.upload_bytes // MB
    ctx.take_lead("upload")
    label = f"Weights or activations (an .npz file, up to {most} MB)"
    key = f"report-file-{held.count}"
    st.file_uploader(label, key=key, on_change=held.take, max_upload_size=most)
    if held.problem:
        kept = f" {held.files[-1].name} is still open." if held.files else ""
        st.warning(plain(held.problem + kept))
    if not held.files:
        st.markdown(HELP)
        return
    file = held.files[-1]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.text(_description(file), width="content")
        st.button("Remove the file", "report-remove", on_click=held.remove)
    if file.asks and not _ask_world(ctx, file):
        return
    try:
        tested = result(ctx)
    except InputError as error:
        held.remove()
        held.refuse(file.name, error)
        st.rerun()
    held.files = [file]
    put(ctx, draw_report(tested, f"The model in {file.name}"))


def _description(file: Upload) -> str:
    if not file.saved or not file.saved.source:
        return file.name
    name, seed = preset_name(file.saved.source), file.saved.seed
    world = PRESETS[name][0] if name else "a world that is saved in the file"
    return f"{file.name}, trained in {world}" + ("" if seed is None else f" with seed {seed}")


def _ask_world(ctx: PageContext, file: Upload) -> bool:
    """Offer the worlds that have the network's tokens. True once one is chosen."""
    worlds = {**PRESETS, MINE: ("My world", ctx.session.drawing)}
    labels = {
        name: label
        for name, (label, source) in worlds.items()
        if RESULTS(_fits, file.saved, source)
    }
    if not labels:
        st.info(
            "This file does not name its world, and no preset has its tokens. Open the world that "
            "it was trained in on Draw or Data, and then come back here."
        )
    file.chosen = file.chosen if file.chosen in labels else None
    shown = bound(
        f"report-world-{uploads(ctx).count}", file.chosen, partial(setattr, file, "chosen")
    )
    if labels:
        menu("This file does not name its world. Which was it trained in?", labels, **shown)
    return file.chosen is not None


def _fits(saved: Saved, source: Source) -> bool:
    with suppress(InputError):
        return task_of(saved, build_world(source)) is not None
    return False


def _chosen_source(ctx: PageContext, file: Upload) -> Source | None:
    if file.chosen is None:
        return None
    return ctx.session.drawing if file.chosen == MINE else PRESETS[file.chosen][1]


def result(ctx: PageContext) -> Report:
    file = uploads(ctx).files[-1]
    source = _chosen_source(ctx, file)
    world = source and RESULTS(build_world, source)
    label = "Testing your file"
    return ctx.compute(examine_file, file.data, world, None, label=label)


def exported(ctx: PageContext) -> OwnFile | None:
    files = uploads(ctx).files
    if not files or (files[-1].asks and not files[-1].chosen):
        return None
    file, saved = files[-1], files[-1].saved
    chosen = _chosen_source(ctx, file)
    source = chosen or (saved and saved.source)
    settings = {
        "file": file.name,
        "world": source and encode_world(source),
        "task": saved and saved.task,
        "seed": str((saved and saved.seed) or 0),
    }
    known = {name: text for name, text in settings.items() if text}
    return OwnFile(file.name, chosen, known, result(ctx))
