"""Your own data: take a file or pasted text, show how it was read, and let that be corrected."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from uuid import uuid4

import streamlit as st

from core.errors import InputError
from core.io.links import Source, encode_world
from core.io.readers.cells import MISSING, SPACE
from core.io.readers.parsed import MEANINGS, OPTIONS, ROLES, ParsedFile, as_flag
from core.io.readers.text import MAX_ROWS
from core.settings import Settings, choice
from core.worlds.world import MAX_ACTIONS, MAX_STATES, World

from ...blocks import Blocks, note, say, shows
from ...context import PageContext
from ...controls import bound, control, menu
from ...jobs.profile import MB, PROFILE
from ...navigation import page
from ...share import world_download
from ...stage import put
from ...state.session import BLANK
from ...text import plain
from .drafts import Draft, Drafts
from .examples import EXAMPLES
from .preview import describe_log, describe_map, picture, worded

OWN = "own"
KINDS = {"map": "a map", "log": "a log"}
QUESTIONS = {  # for each of a log's options: the question, and its answers in order
    "header": ("The first row is", "a header", "data"),
    "wide": ("The columns are", "actions", "parts of a row"),
    "case": ("“a” and “A” are", "the same", "different"),
    "steps": ("A row leads to", "the next row", "a column"),
    "resets": ("After an end comes", "a reset", "a move"),
}
LIMITS = f"""
**Maps** can be typed grids, 0/1 matrices, Python lists or arrays, Moving AI maps, Pacman layouts,
FrozenLake maps or MiniGrid printouts. **Logs** can be CSV, TSV, Excel, JSON or printed tuples, with
a next state in each row or one step to a row. **Automata** can be Graphviz, a table with a column
for each action, a nested dict or a Markov matrix. A file saved from this lab opens too.

Only the layout or the transitions are read. Rewards, outputs, keys, doors and ghosts are left out,
moves are never diagonal, and walls drawn between cells cannot be shown. A log or an automaton has
no grid, so the pages that need one say so.

The limits are {MAX_STATES:,} states, {MAX_ACTIONS} actions, {MAX_ROWS:,} rows and
{PROFILE.upload_bytes // MB} MB. The server holds your file in memory and never saves it. Once you
use it as your world, this browser tab keeps a copy, if it fits.
"""


@dataclass(frozen=True, kw_only=True)
class DataSettings(Settings):
    example: str = choice(
        "maze",
        {name: label for name, (label, _) in EXAMPLES.items()} | {OWN: "My own file or text"},
        "Start from",
        "An example of each format. Edit it, paste over it, or upload a file.",
    )


def _drafts(ctx: PageContext) -> Drafts:
    return ctx.session.notes.setdefault("data-drafts", Drafts())


def on_screen(ctx: PageContext) -> tuple[Source | None, Settings]:
    """What a link must carry: the world in the preview, whether or not it is in use."""
    draft = _on_show(ctx, _drafts(ctx))
    if draft is None or (ctx.settings.example != OWN and not draft.kind):
        return None, ctx.settings  # an example as it stands needs only its name
    world = draft.read(ctx)[1]
    if world is None:
        raise InputError("What is on the screen is not yet a world, so no link can carry it.")
    return world.grid or world.log, replace(ctx.settings, example=OWN)


@shows()
def bring_data(ctx: PageContext) -> Blocks:
    yield partial(_form, ctx)


def _form(ctx: PageContext) -> None:
    drafts = _drafts(ctx)
    left, right = st.container(key="import").columns((2, 3), gap="medium")
    with left:
        _inputs(ctx, drafts)
    with right:
        _admit_upload(ctx, drafts)
        if draft := _on_show(ctx, drafts):
            _reading(ctx, drafts, draft)
        else:
            st.info("Paste a map or a log, or upload a file, to see how it is read.")


def _on_show(ctx: PageContext, drafts: Drafts) -> Draft | None:
    """After a reload, or from a link, there is no draft, and the world in use stands in for it."""
    example, source = ctx.settings.example, ctx.session.drawing
    if example != OWN:
        return drafts.examples.setdefault(example, Draft(EXAMPLES[example][1].encode()))
    if drafts.file is None and drafts.text is None and source != BLANK:
        with suppress(InputError):  # a drawing with no floor
            return Draft.of_world(source, ctx.world)
    return drafts.file or drafts.text


def _inputs(ctx: PageContext, drafts: Drafts) -> None:
    notes, most = ctx.session.notes, PROFILE.upload_bytes // MB
    shown = _on_show(ctx, drafts)
    in_box = (drafts.text if shown and shown.name else shown) or Draft(b"")

    def fits(data: bytes) -> bool:
        if len(data) > PROFILE.upload_bytes:
            notes["data-refused"] = len(data)
        return len(data) <= PROFILE.upload_bytes

    def typed(text: str) -> None:
        if fits(data := text.encode(errors="replace")):
            drafts.text = in_box.edited(data) if text.strip() else None
            drafts.show(None)
            ctx.set(example=OWN)

    # The widget only lets a file in. It would drop a good file as soon as another was chosen.
    uploader = notes.setdefault("data-uploader", f"data-file-{uuid4().hex}")

    def uploaded() -> None:
        if (file := st.session_state[uploader]) and fits(file.getvalue()):
            drafts.arriving = Draft(file.getvalue(), file.name or "file")
        notes.pop("data-uploader", None)

    control(ctx, "example")
    box = partial(st.text_area, "Type or paste", height=200)
    if shown or "data-text" in st.session_state:
        box(**bound("data-text", in_box.data.decode(), typed))
    elif text := box(key="data-text", on_change=lambda: typed(st.session_state["data-text"])):
        typed(text)  # the page has reconnected, and only the browser still has what was typed
        st.rerun()
    label = f"Or upload a file, up to {most} MB"
    st.file_uploader(label, key=uploader, on_change=uploaded, max_upload_size=most)
    if size := notes.pop("data-refused", None):
        st.error(f"That has {size:,} bytes; this server's limit is {most} MB.")
    with st.container(horizontal=True, key="files", gap="xsmall"):
        if shown and shown.name:
            label = plain(f"Close {shown.name[:30]}")
            st.button(label, key="close-file", on_click=drafts.show, args=(None,))
        if earlier := drafts.earlier:
            label = plain(f"Go back to {earlier.name[:30] or 'the corrected example'}")
            st.button(label, key="earlier-file", on_click=_open, args=(ctx, drafts, earlier))


def _open(ctx: PageContext, drafts: Drafts, file: Draft) -> None:
    drafts.show(file)
    ctx.set(example=OWN)


def _admit_upload(ctx: PageContext, drafts: Drafts) -> None:
    """Show an upload that can be read. One that cannot takes no good file's place, unless asked."""
    if (file := drafts.arriving) is None:
        return
    parsed, world = file.read(ctx)
    if world is not None or (parsed.fix and not (drafts.file and drafts.file.readable)):
        _open(ctx, drafts, file)
        st.rerun()  # the menu and the link follow
    with st.container(key="refusal", gap="xsmall"):
        st.error(plain(f"{file.name[:60]} was not opened. {parsed.problem}"))
        with st.container(horizontal=True, gap="xsmall"):
            if parsed.kind or parsed.fix:
                arguments = ctx, drafts, file
                st.button("Correct how it is read", "open-refused", on_click=_open, args=arguments)
            st.button("Dismiss", "dismiss", on_click=setattr, args=(drafts, "arriving", None))


def _reading(ctx: PageContext, drafts: Drafts, draft: Draft) -> None:
    parsed, world = draft.read(ctx)
    if draft.name:
        parsed = replace(parsed, format=f"{parsed.format} ({draft.name[:40]})")
    put(ctx, picture(parsed, world))
    if world is None:
        asked = " Choose below." if parsed.fix else " Your world is as it was."
        (st.info if parsed.fix else st.error)(plain(parsed.problem + asked))
    elif world.grid:
        put(ctx, [say(describe_map(world, world.grid))])
    elif world.log:
        put(ctx, [say(describe_log(world, world.log, automaton=parsed.kind == "automaton"))])
    if parsed.notes:
        st.warning("  \n".join(map(plain, parsed.notes)))
    _use(ctx, drafts, draft, world)
    _corrections(draft, parsed)
    for flag, text in draft.overrides().items():
        if text and world is not None:
            put(ctx, [note(f"On the command line, add {as_flag(flag, text)}")])


def _corrections(draft: Draft, parsed: ParsedFile) -> None:
    if parsed.kind == "world" or not (parsed.kind or parsed.fix):
        return
    with st.container(horizontal=True, key="meanings", gap="xsmall"):
        meanings = {name: worded(name) for name in (MEANINGS if parsed.kind == "map" else ROLES)}
        for place, (name, meaning) in enumerate(parsed.parts if parsed.kind in KINDS else ()):
            name = name if name in (SPACE, MISSING) else f"“{name[:16]}”"
            key = f"{parsed.kind}-{place}"
            _menu(f"{plain(name)} is", key, meanings, meaning, partial(draft.correct, place))
        for option, value in parsed.options.items():
            question, *wordings = QUESTIONS[option]
            answers = dict(zip(OPTIONS[option], wordings, strict=True))
            _menu(question, option, answers, value, partial(draft.answer, option))
        if parsed.kind != "automaton":
            _menu("The file is", "kind", KINDS, parsed.kind or None, draft.start_over)


def _menu(
    label: str, key: str, labels: dict[str, str], value: str | None, change: Callable[[str], None]
) -> None:
    binding = bound(f"data-{key}", value, lambda new: change(new) if new else None)
    menu(label, labels, placeholder="Choose", **binding)


def _use(ctx: PageContext, drafts: Drafts, draft: Draft, world: World | None) -> None:
    session, source = ctx.session, (world.grid or world.log) if world else None
    # A tap can arrive together with the text that it is meant for, so it is acted on only here.
    if session.notes.pop("data-use", False) and source is not None:
        session.set_drawing(source)
        if draft.kind and ctx.settings.example != OWN:  # a link to the example would lack these
            _open(ctx, drafts, drafts.examples.pop(ctx.settings.example))
        st.rerun()  # to rewrite the link
    in_use = source == session.drawing
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.button(
            "This is your world now" if in_use else "Use this world",
            key="use-world",
            type="primary",
            disabled=world is None or in_use,
            on_click=lambda: session.notes.update({"data-use": True}),
        )
        if in_use:
            session.use_drawing()
            st.page_link(page("rollouts"), label="Open it in Rollouts →")
        if source is not None:
            world_download(ctx, "save-world", source)
        if draft.kind:
            st.button("Undo my corrections", key="start-over", on_click=draft.start_over)
    if not in_use and ctx.settings.example == OWN:
        put(ctx, [note("A reload keeps this only once you use it as your world.")])
    if in_use and encode_world(session.drawing) is None:
        purpose = "share it" if session.history.survives else "share it, or keep it past a reload"
        st.info(f"This world is too large for a link. To {purpose}, save its file.")
