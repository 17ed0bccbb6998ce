"""The command itself. core/cli.py hands it its flags, as JSON."""

import gzip
import json
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from core.errors import InputError, quoted
from core.io.npz import read_bytes
from core.io.readers.text import decode
from core.runtime.progress import ProgressCallback, on_a_terminal, silent, stage

from ..scripts import library, plotly_script, styles
from . import views
from .document import LOOPBACK, Document, LabLink
from .site import Site

ARTICLE = Path(__file__).with_name("article.md")
MOST_BUDGET, MOST_BYTES = 5000, 1_000_000
PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<link rel="icon" href="data:,">
<style>{styles}</style>
<script type="module" src="{script}"></script>
<main class="wm-article">
{body}
<footer>Made with World Model Lab. The figures were computed ahead, and need no server.</footer>
</main>
</html>
"""


def publish(
    file: Path, out: Path, app: str | None, budget: int, report: ProgressCallback = silent
) -> dict[str, Any]:
    if not 1 <= budget <= MOST_BUDGET:
        raise InputError(f"budget must be from 1 to {MOST_BUDGET:,}, not {budget}.")
    if app and not app.startswith(("http://", "https://")):
        raise InputError(f"--app must begin with http:// or https://, not {quoted(app, 80)}.")
    if len(data := read_bytes(file)) > MOST_BYTES:
        raise InputError(f"{quoted(file.name)} is over {MOST_BYTES // 10**6} MB.")
    document, site = Document(decode(data, []), file.parent), Site(out)
    problems = document.problems()
    for link in document.links:
        try:
            views.opened(link)
        except InputError as error:
            problems.append(f"Line {link.line}: {error}")
    if problems:
        raise InputError("\n".join(problems))

    figures, notes = [], list[str]()
    for done, link in enumerate(document.links):
        part = stage(report, done, len(document.links))
        figures.append(_figure(link, site, app, budget, notes, part))
    summary = cache(lambda number: views.summary(document.links[number]))
    body = document.html(figures, summary, site.store)
    script = library("article", site.store(_packed(plotly_script()), ".data")).encode()
    page = PAGE.format(
        title=escape(document.title),
        styles=styles("article"),
        script=site.store(script, ".js"),
        body=body,
    )
    size = site.write(page)
    return {"figures": len(figures), "bytes": size, "page": str(out / "index.html"), "notes": notes}


def _packed(content: bytes) -> bytes:
    """For the page to unpack, as a host may not compress. It is not named .gz, which some undo."""
    return gzip.compress(content, 9, mtime=0)


def _figure(
    link: LabLink,
    site: Site,
    app: str | None,
    budget: int,
    notes: list[str],
    report: ProgressCallback,
) -> str:
    ctx, opening = views.opened(link), views.frame(link, {})
    if refused := [block["text"] for block in opening["blocks"] if block["look"] == "refused"]:
        raise InputError(f"Line {link.line}: {refused[0]}")
    controls = views.controls_of(ctx)
    views.fit_budget(controls, budget, opening["slow"])
    if cut := [
        f"{len(c.stops)} of {c.offered} for {c.name}" for c in controls if len(c.stops) < c.offered
    ]:
        notes.append(
            f"Line {link.line}: to fit the budget of {budget:,}, the page holds fewer stops: "
            f"{', '.join(cut)}. Raise --budget, or name fewer controls in the link."
        )
    controls = [control for control in controls if len(control.stops) > 1]
    settings, frames = views.combinations(controls) if controls else [], []
    with ThreadPoolExecutor(os.cpu_count()) as threads:  # each only waits for a worker
        for frame in threads.map(partial(views.frame, link), settings):
            frames.append(frame)
            report(len(frames) / len(settings))

    every = _packed(json.dumps(frames, separators=(",", ":")).encode())
    data = {
        "opening": site.store(_packed(json.dumps(opening).encode()), ".data"),
        "frames": site.store(every, ".data") if frames else None,
        "bytes": len(every),
        "controls": [
            vars(control) | {"stops": list(control.stops.items())} for control in controls
        ],
    }
    said = (block["text"] for block in opening["blocks"] if block["look"] == "say")
    return (
        f'<wm-view role="group" aria-label="{escape(ctx.lesson.question)}" '
        f'data-view="{escape(json.dumps(data))}">'
        f'<p class="wm-asks">{escape(ctx.lesson.question)}</p><div class="wm-blocks wm-waiting">'
        f'<p class="wm-say">{escape(next(said, ""))}</p></div>{_way_to_app(link, app)}</wm-view>'
    )


def _way_to_app(link: LabLink, app: str | None) -> str:
    """To the app that was named, or else to the one that the link itself names."""
    parts, url = urlsplit(link.url), link.url
    if app:
        url = f"{app.rstrip('/')}/{'' if link.page == 'home' else link.page}?{parts.query}"
    elif parts.scheme not in ("http", "https") or parts.hostname in LOOPBACK:
        return ""
    return f'<a class="wm-to-app" href="{escape(url)}">Change more in the live lab</a>'


def main(flags: dict[str, Any]) -> int:
    file, out = Path(flags["file"] or ARTICLE), Path(flags["out"])
    try:
        with on_a_terminal(silent, "Publishing") as report:
            done = publish(file, out, flags["app"], flags["budget"], report)
    except (InputError, OSError) as error:
        print(f"wmlab: {error}", file=sys.stderr)
        return 2
    for note in done["notes"]:
        print(f"wmlab: note: {note}", file=sys.stderr)
    told = f"Wrote {done['page']}: {done['figures']} figures, {done['bytes'] / 1e6:.1f} MB."
    preview = f"To read it, run: python -m http.server --bind 127.0.0.1 --directory {out}"
    print(json.dumps(done) if flags["json"] else f"{told}\n{preview}")
    return 0


if __name__ == "__main__":
    sys.exit(main(json.loads(sys.argv[1])))
