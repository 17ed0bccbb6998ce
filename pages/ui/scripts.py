"""The scripts and styles of web/, joined into one text for a browser."""

import json
from functools import cache
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path

from core.figures.palette import COLORS, CONCEPTS

WEB = Path(__file__).with_name("web")
PLOTLY = f"plotly-{version('plotly')}.js"


def plotly_script() -> bytes:
    return files("plotly").joinpath("package_data/plotly.min.js").read_bytes()


def styles(host: str) -> str:
    """Those of the figures, and those in the folder of their `host`: "page" or "article"."""
    colors = "".join(f"--wm-{name}: light-dark({', '.join(c)});" for name, c in COLORS.items())
    sheets = sorted(_files(host, "css"), key=lambda path: path.name)
    texts = (path.read_text("utf-8") for path in sheets)
    return "\n".join([f'.stApp, .wm-article, [data-testid="stPopoverBody"] {{{colors}}}', *texts])


@cache
def library(host: str, plotly_path: str) -> str:
    first = [WEB / "figure" / name for name in ("draw.js", "chart.js", "download.js")]
    last = WEB / "figure/figure.js"
    scripts = [*first, *sorted(set(_files(host, "js")) - {*first, last}), last]
    constants: dict[str, object] = {"CSS": styles(host), "PLOTLY_PATH": plotly_path}
    constants |= {"COLORS": COLORS, "CONCEPTS": CONCEPTS}
    body = [f"const {name} = {json.dumps(value)};" for name, value in constants.items()]
    for path in scripts:  # those of the host share no names, so each gets a block of its own
        code = path.read_text("utf-8")
        body.append(f"{{\n{code}}}" if path.parent.name == host else code)
    return "\n".join(['if (!customElements.get("wm-figure")) {', *body, "}"])


def _files(host: str, kind: str) -> list[Path]:
    return [
        path for folder in ("figure", "boards", host) for path in WEB.glob(f"{folder}/*.{kind}")
    ]
