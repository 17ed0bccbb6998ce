"""Peak memory of the hosted profile, while three visitors open every view and heavy links."""

import asyncio
import sys
from importlib import import_module

from benchmarks.harness import Server, serve
from benchmarks.visitor import Tab, Tally, connect_to
from core.io.links import encode_world
from core.worlds.grid import Grid
from pages.ui.navigation import TITLES

LIMIT = 690
LARGE = encode_world(Grid(("." * 32,) * 32))
PLAIN = encode_world(Grid(("." * 16,) * 16))
COLORED = encode_world(Grid(tuple(("abcab.ca" * 3)[row % 7 :][:16] for row in range(16))))
HEAVY = [
    ("rollouts", f"world={LARGE}&dim=2048&rollouts=2000&repeats=2"),
    ("rollouts", f"world={LARGE}&dim=2048&rollouts=400&horizon=128&repeats=1"),
    ("sweeps", f"world={LARGE}&sweep=budget&repeats=1&rollouts=100"),
    ("unseen", f"world={LARGE}&dim=2048"),
    ("chance", f"world={LARGE}&dim=1024"),
    *(("probe", f"world={COLORED}&hidden=192&steps=100&probe=mlp&seed={n}") for n in range(2)),
    *(("edit", f"world={COLORED}&hidden=192&steps=100&seed={n}") for n in range(2)),
    *(
        (page, f"world={COLORED}&model=transformer&hidden=128&steps=20")
        for page in ("edit", "probe", "report")
    ),
    *((page, f"world={PLAIN}&hidden=192&steps=20") for page in ("probe", "report")),
    *(("coherence", f"view=detours&world={COLORED}&steps=100&seed={n}") for n in range(2)),
    *(("othello", f"view=scores&games=2000&seed={n}") for n in range(2)),
]


async def browse(server: Server, links: list[tuple[str, str]], tally: Tally) -> None:
    while links:
        path, query = links.pop(0)
        async with connect_to(server) as socket:
            await Tab(socket, "" if path == "home" else path, query, tally).result()
        print(f"{max(tally.megabytes):4.0f} MB after {path}?{query[-50:]}")


async def run(server: Server) -> Tally:
    lessons = {path: import_module(f"pages.{path}").LESSON for path in TITLES}
    links = [(path, f"view={view.key}") for path, each in lessons.items() for view in each.views]
    links, tally = links + HEAVY, Tally(megabytes=[0])
    visitors = asyncio.gather(*(browse(server, links, tally) for _ in range(3)))
    while not visitors.done():
        tally.megabytes.append(server.megabytes())
        await asyncio.sleep(0.05)
    await visitors
    return tally


def main() -> None:
    with serve(WMLAB_PROFILE="hosted", WMLAB_PREPARE="1") as server:
        tally = asyncio.run(run(server))
    print(f"Peak: {max(tally.megabytes):.0f} MB. Messages shown:", *set(tally.errors), sep="\n  ")
    sys.exit(max(tally.megabytes) > LIMIT)


if __name__ == "__main__":
    main()
