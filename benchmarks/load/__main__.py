"""A lecture hall on one real server, on loopback. It exits with 1 if a target is missed.

sliders   Each visitor has a seed of their own and moves a Rollouts slider every five seconds. Ten
          of them also keep a second tab on Train, and start a network whenever the last is done.
rush      All open one page at once, each with their own seed.
cold      All arrive at once at a fresh server, with nothing in their browsers' caches.
opening   One visitor opens each page, each time on a fresh server.
"""

import argparse
import asyncio
import random
import time
from contextlib import suppress

import numpy as np

from benchmarks.harness import Server, serve
from benchmarks.load import arrivals
from benchmarks.visitor import Tab, Tally, connect_to

VISITORS = {"sliders": 120, "rush": 30, "cold": 60}
PERIOD = 5.0
MOST_RATIO = {120: 3, 200: 15}  # up to this many visitors: of the 95th percentile to a lone one's
MOST_GROWTH = 0.02  # of the memory, over the last three tenths of a ten-minute run
PATIENT = 0.05  # the share of moves after which the visitor waits for all the seeds
SLIDERS = ("dim", "beta", "budget")


async def slide(server: Server, seed: int, seconds: float, period: float, tally: Tally) -> None:
    """Drags one of the three sliders to any stop, once a period."""
    rng, end = random.Random(seed), time.monotonic() + seconds
    await asyncio.sleep(rng.uniform(0, period))
    async with connect_to(server) as socket:
        tab = Tab(socket, "rollouts", f"seed={seed}", tally)
        await tab.result()
        due = time.monotonic()
        while (due := due + period * rng.uniform(0.8, 1.2)) < end:
            while await tab.poll(until=due):
                pass
            await asyncio.sleep(due - time.monotonic())
            setting, began = rng.choice(SLIDERS), time.monotonic()
            tab.move(setting, rng.randrange(len(tab.stops[setting])))
            tally.reruns.append(await tab.result())
            tally.previews += bool(tab.timers)
            if rng.random() < PATIENT:
                while await tab.poll(until=end + 60):
                    pass
                tally.wholes.append(time.monotonic() - began)
                if tab.timers:
                    tally.errors.append("The rest of the seeds never came.")
                due = max(began, time.monotonic() - period)


async def train(server: Server, seed: int, seconds: float, tally: Tally) -> None:
    end = time.monotonic() + seconds
    for network in range(500):
        if time.monotonic() > end:  # `wait_for` can swallow a cancellation
            return
        async with connect_to(server) as socket:
            tab = Tab(socket, "train", f"world=world-b&seed={1000 * seed + network}", tally)
            tally.trainings.append(await tab.result())


async def watch_memory(server: Server, seconds: float, tally: Tally) -> None:
    for _ in range(int(seconds)):
        await asyncio.sleep(1)
        tally.megabytes.append(server.megabytes())


async def run(server: Server, visitors: int, trainers: int, seconds: float) -> tuple[Tally, Tally]:
    lone, crowd = Tally(), Tally()
    for seed in range(10_000, 10_010):  # one at a time, ten moves each
        await slide(server, seed, 2.75, 0.25, lone)
    trainings = [
        asyncio.create_task(train(server, seed, seconds, crowd)) for seed in range(trainers)
    ]
    sliders = (slide(server, seed, seconds, PERIOD, crowd) for seed in range(visitors))
    await asyncio.gather(watch_memory(server, seconds, crowd), *sliders)
    for task in trainings:
        task.cancel()
    for task in trainings:
        with suppress(asyncio.CancelledError):
            await task
    return lone, crowd


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("scenario", nargs="?", default="sliders", choices=[*VISITORS, "opening"])
    parser.add_argument("--visitors", type=int, help=f"Default: {VISITORS}")
    parser.add_argument("--page", default="probe", help="For a rush.")
    parser.add_argument("--trainers", type=int, default=10)
    parser.add_argument("--seconds", type=float, default=90)
    parser.add_argument("--profile", default="local")
    flags = parser.parse_args()
    visitors = flags.visitors or VISITORS.get(flags.scenario, 1)
    if flags.scenario == "opening":
        holds = arrivals.opening()
    elif flags.scenario == "cold":
        holds = arrivals.cold(visitors)
    elif flags.scenario == "rush":
        holds = arrivals.rush(visitors, flags.page)
    else:
        with serve(WMLAB_PROFILE=flags.profile) as server:
            lone, crowd = asyncio.run(run(server, visitors, flags.trainers, flags.seconds))
        most = min(
            (ratio for up_to, ratio in MOST_RATIO.items() if visitors <= up_to), default=np.inf
        )
        holds = report(lone, crowd, most, judge_memory=flags.seconds >= 600)
    raise SystemExit(not holds)


def report(lone: Tally, crowd: Tally, most_ratio: float, judge_memory: bool) -> bool:
    """Print the figures, and say whether the targets hold."""
    for name, tally in (("Alone", lone), ("In class", crowd)):
        half, tail = 1000 * np.percentile(tally.reruns, [50, 95])
        print(f"{name}: {len(tally.reruns)} reruns, median {half:.0f} ms, 95th pct. {tail:.0f} ms")
    ratio = np.percentile(crowd.reruns, 95) / np.percentile(lone.reruns, 95)
    print(f"Ratio of 95th percentiles: {ratio:.1f} (target: {most_ratio})")
    print(f"One seed drawn first: {crowd.previews / len(crowd.reruns):.0%} of pictures")
    if waits := crowd.wholes:
        print(f"The whole picture: median {np.median(waits):.1f} s, for {len(waits)} who waited")
    if crowd.trainings:
        print(f"{len(crowd.trainings)} networks, median {np.median(crowd.trainings):.0f} s each")
    print(f"Places in the queue shown: {crowd.queued}")
    peaks = [part.max() for part in np.array_split(crowd.megabytes, 10)]
    growth = peaks[-1] / peaks[-4] - 1
    print("Peak MB by tenth of the run:", *(f"{peak:.0f}" for peak in peaks))
    print(f"Growth over the last three tenths: {growth:.1%}")
    errors = lone.errors + crowd.errors
    print(f"Errors: {len(errors)}", *set(errors), sep="\n")
    level = growth <= MOST_GROWTH or not judge_memory
    return bool(not errors and ratio <= most_ratio and level)


if __name__ == "__main__":
    main()
