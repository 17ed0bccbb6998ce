"""How closely a picture follows its slider, in Chromium, for a lone visitor.

Held: the handle crosses the track and comes back, twice, and frames with a new picture are counted.
Released: from letting go, 0.1 s after the handle reached its stop, to the chart.
Key: from an arrow key to the chart, in the instant that the slider takes the focus.
Tabbed key: the same, half a second later, as with a hand.
The first key on a page with no pause is also given by itself, since no frame can be ahead of it.
Each is timed to the first new chart, which may be of one seed, and to the whole one, and is set
beside a page with one slider and no computation. Every round on Rollouts has a seed, and every
release and key a setting, that the server has not seen.
"""

import argparse
import itertools
import sys
import time
from collections import defaultdict
from functools import partial
from statistics import median
from typing import Any

from benchmarks.harness import ROOT, chromium, fresh_server, serve, settle
from pages.ui.frames_ahead import ROUGH

LEAST_REDRAWS, LEAST_ON_ROLLOUTS, MOST_RATIO = 10, 15, 1.5
DRAG_SECONDS = 3
HELD = {  # the start of a slider's label: its link
    "Dimensions D": "rollouts?seed={seed}",
    "Sharpness β": "rollouts?seed={seed}",
    "Wandering budget": "rollouts?seed={seed}",
    "Strength": "edit?view=roll",
    "Scrub: Detours": "coherence?view=detours",
}
PICTURE = """() => [...document.querySelectorAll(":is(.scatterlayer, .barlayer, .shapelayer) path")]
  .map((path) => path.getAttribute("d")).join()"""
# A browser hands a page one move of the mouse for each frame. The driver's own moves would each
# wait for the last to be drawn, which no hand does. Resolves with the new pictures a second.
SWEEP = f"""([box, seconds]) => new Promise((resolve) => {{
  let before = ({PICTURE})(), redraws = 0;
  const began = performance.now();
  (function move() {{
    const now = ({PICTURE})(), share = (performance.now() - began) / 1000 / seconds;
    [redraws, before] = [redraws + (now !== before), now];
    if (share >= 1) return resolve(redraws / (share * seconds));
    const stop = Math.round(box.stops * (1 - Math.abs(((4 * share) % 2) - 1)));
    if (stop !== Number(box.input.value)) {{
      box.input.value = stop;
      box.input.dispatchEvent(new Event("input"));
    }}
    requestAnimationFrame(move);
  }})();
}})"""
# Resolves with the milliseconds from an event to a changed chart, and to one of all its seeds.
WATCH = """([type, rough]) => {
  const picture = () => [...document.querySelectorAll(".js-line")].map((p) => p.outerHTML).join();
  const before = picture(), said = () => document.querySelector(".wm-say")?.textContent ?? "";
  window.measured = new Promise((resolve, reject) => addEventListener(type, ({ timeStamp }) => {
    let first;
    (function check() {
      const changed = picture() && picture() !== before, now = performance.now() - timeStamp;
      if (now > 30000) return reject(new Error(`No whole chart came. The page says: ${said()}`));
      if (changed) first ??= now;
      changed && !said().startsWith(rough) ? resolve([first, now]) : requestAnimationFrame(check);
    })();
  }, { once: true, capture: true }));
}"""
TRACK = """(input) => ({
  ...(input.closest(".stSlider [data-orientation]") ?? input).getBoundingClientRect().toJSON(),
  stop: input.value - input.min, stops: input.max - input.min,
})"""


def slider(page: Any, label: str) -> Any:
    return page.locator(f'input[type=range][aria-label^="{label}"]')


def drag(page: Any, label: str, seconds: float = DRAG_SECONDS) -> float:
    """Redraws a second while the handle is held."""
    slider(page, label).scroll_into_view_if_needed()
    box = slider(page, label).evaluate(TRACK)
    middle = box["y"] + box["height"] / 2
    page.mouse.move(box["x"] + 2, middle)
    page.mouse.down()
    page.wait_for_timeout(500)
    own = {"input": slider(page, label).element_handle()}
    rate = page.evaluate(SWEEP, [box | own, seconds])
    page.mouse.up()
    return rate


def release(page: Any, label: str, step: int) -> list[float]:
    box = slider(page, label).evaluate(TRACK)
    pitch, middle = box["width"] / box["stops"], box["y"] + box["height"] / 2
    page.mouse.move(box["x"] + pitch * box["stop"], middle)
    page.mouse.down()
    page.evaluate(WATCH, ["pointerup", ROUGH])
    page.mouse.move(box["x"] + pitch * (box["stop"] + step), middle)
    time.sleep(0.1)
    page.mouse.up()
    return _measured(page)


def press(page: Any, label: str, step: int, pause: float = 0) -> list[float]:
    slider(page, label).focus()
    time.sleep(pause)
    page.evaluate(WATCH, ["keydown", ROUGH])
    page.keyboard.press("ArrowRight" if step > 0 else "ArrowLeft")
    return _measured(page)


def _measured(page: Any) -> list[float]:
    milliseconds = page.evaluate("window.measured")
    page.wait_for_timeout(600)
    return milliseconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    rounds = parser.parse_args().rounds
    rates: dict[str, list[float]] = defaultdict(list)
    times: dict[tuple[str, str], list[list[float]]] = defaultdict(list)
    moves = [("Dimensions D", 1)] * 2  # up to 1,024, where the others are moved, and then to 2,048
    moves += [("Sharpness β", 1), ("Wandering budget", -1)] * 2 + moves[:1]
    gestures: dict[str, Any] = {"Released": release, "Key": press}
    gestures["Tabbed key"] = partial(press, pause=0.5)
    with (
        fresh_server() as app,
        serve(ROOT / "benchmarks/bare_page.py") as bare,
        chromium() as browser,
    ):
        page, seeds = browser.new_page(viewport={"width": 1366, "height": 900}), itertools.count(1)
        page.set_default_timeout(180_000)
        for _ in range(rounds):
            for name, gesture in gestures.items():
                page.goto(bare.url)
                page.wait_for_selector(".js-line")
                page.wait_for_timeout(1000)
                times[name, "Bare page"] += [gesture(page, "Power", -1) for _ in range(4)]
                page.goto(f"{app.url}/rollouts?seed={next(seeds)}&dim=512")
                settle(page)
                for label, step in moves:
                    times[name, label].append(gesture(page, label, step))
            for label, link in HELD.items():
                page.goto(f"{app.url}/{link.format(seed=next(seeds))}")
                settle(page)
                rates[label].append(drag(page, label))

    met = []
    for label, samples in rates.items():
        least = LEAST_ON_ROLLOUTS if HELD[label].startswith("rollouts") else LEAST_REDRAWS
        met.append(median(samples) >= least)
        print(f"{'Held':11}{label:17} {median(samples):5.1f} a second", "" if met[-1] else "MISSED")
    for (name, label), pairs in times.items():
        first, whole = map(median, zip(*pairs, strict=True))
        ratio = first / median(each[0] for each in times[name, "Bare page"])
        met.append(ratio <= MOST_RATIO)
        told = f"{first:5.0f} ms {ratio:.2f}x, whole after {whole:.0f} ms"
        print(f"{name:11}{label:17} {told}", "" if met[-1] else "MISSED")
    cold = median(each[0] for each in times["Key", moves[0][0]][::3])
    print(f"{'First key':11}{moves[0][0]:17} {cold:5.0f} ms")
    if not all(met):
        sys.exit("An aim was missed.")


if __name__ == "__main__":
    main()
