"""The Share button: a link to the page as it is, and its QR code."""

from html import escape
from urllib.parse import urlsplit

import segno
import streamlit as st

from core.errors import InputError
from core.io.links import Source, link_parameters, make_url
from core.io.world_file import to_text

from .context import PageContext
from .controls import bound, buttons
from .jobs.session_jobs import Waiting
from .state.address import offered_controls, shared_parameters

KINDS = {"page": "Page", "projector": "Projector", "embed": "Embed"}
LOOPBACK = ("localhost", "127.0.0.1", "::1")


def page_url(path: str, current: str) -> str:
    """The address of a page on this server, as seen from the page `current`."""
    here = (st.context.url or "http://localhost:8501").rstrip("/")
    return f"{here.removesuffix('/' + current)}/{'' if path == 'home' else path}"


def share_button(ctx: PageContext) -> None:
    popover = st.popover("Share", key="share", on_change="rerun")
    if popover.open:
        with popover:
            _share(ctx)


def _share(ctx: PageContext) -> None:
    session = ctx.session

    def project(on: bool) -> None:
        session.mode = "projector" if on else None

    projecting, kind = session.mode == "projector", session.notes.get("share", "page")
    st.toggle("Projector mode on this screen", **bound("projector", projecting, project))
    try:
        world, parameters = _carried(ctx)
    except (InputError, Waiting) as error:
        st.info("The file is still being read." if isinstance(error, Waiting) else str(error))
        return
    shown = bound("share-kind", kind, lambda new: session.notes.update(share=new))
    buttons("The link opens as", KINDS, **shown)
    if kind != "page":
        parameters["mode"] = kind
    if kind == "embed" and (offered := offered_controls(ctx)):
        specs = ctx.lesson.settings.specs()
        chosen = st.pills(
            "Controls to show",
            offered,
            selection_mode="multi",
            default=ctx.controls,
            format_func=lambda name: specs[name].label,
            key=f"share-controls-{ctx.lesson.path}-{ctx.view.key}",
        )
        parameters["controls"] = ",".join(chosen)
    url = make_url(page_url(ctx.lesson.path, ctx.lesson.path), parameters)

    if world is not None and "world" not in parameters:
        st.warning("This world is too large for a link. Send its file along with the link.")
        world_download(ctx, "share-world", world)
    st.code(url, language=None)
    if kind == "embed":
        source, title = escape(url), escape(ctx.lesson.question)
        frame = f'<iframe src="{source}" title="{title}" width="100%" height="640"></iframe>'
        st.code(frame, language="html")
    elif len(url) <= 2_900:  # a QR code holds no more
        image = segno.make(url, error="L", micro=False).png_data_uri(scale=8, border=4)
        st.html(f'<img class="wm-qr" alt="QR code of the link" src="{image}">')
    if urlsplit(url).hostname in LOOPBACK:
        st.caption("This address works on this computer only. To serve a room, see the README.")


def _carried(ctx: PageContext) -> tuple[Source | None, dict[str, str]]:
    """The world on the screen, and the link's parameters."""
    if ctx.lesson.shared is None:
        return ctx.source if ctx.lesson.has_world else None, shared_parameters(ctx)
    world, settings = ctx.lesson.shared(ctx)
    return world, link_parameters(world, settings)


def world_download(ctx: PageContext, key: str, world: Source | None = None) -> None:
    source = world or ctx.source
    st.download_button(
        "Save the world", lambda: to_text(source), "world.txt", "text/plain", key, on_click="ignore"
    )
