"""Each sentence of Coherence, read back and held against the numbers in its chart."""

import re

import numpy as np
import pytest

from core.evidence.detours import OUTCOMES
from core.evidence.estimates import Estimate
from core.evidence.reconstruction import RebuiltMap
from core.experiments.coherence.scores import MEASURES, Scores
from core.experiments.coherence.scoring import CoherenceResult, run_coherence
from core.experiments.coherence.settings import RATES, CoherenceSettings
from core.figures.coherence import detour_chart, verdict_chart
from core.worlds.grid import Grid
from core.worlds.world import grid_world
from pages.ui.lessons.coherence import sentences


def made_up_scores(rng, low, ceiling=None):
    def estimate():
        return Estimate(rng.uniform(low, 1), rng.uniform(0, 0.02), 300)

    def outcomes(arrived):
        rest = rng.dirichlet([0.5] * 4) * (1 - arrived.mean)
        return dict(zip(OUTCOMES, [arrived, *(Estimate(x, 0, 300) for x in rest)], strict=True))

    measures = {name: estimate() for name in MEASURES}
    if rng.random() < 0.1:
        measures["distinction_precision"] = Estimate(None, None, 0, 300)
    return Scores(measures, {r: outcomes(estimate()) for r in RATES}, {}, 0.5, 0.5, ceiling)


def made_up(seed, coverage=0.6):
    rng = np.random.default_rng(seed)
    low = rng.choice([0, 0.7, 0.85])
    scores = made_up_scores(rng, low, made_up_scores(rng, max(low, 0.3)))
    no_map = {rate: Estimate(rng.uniform(0.3, 1), 0.01, 600) for rate in RATES}
    return CoherenceResult(None, scores, 1024, 0, coverage, no_map)


def shares(text):
    return [float(number) / 100 for number in re.findall(r"([\d.]+)%(?! detours)", text)]


def check_verdict(result):
    """A pass is 90% of the outline on every bar but the first. Gives the verdict that it read."""
    said, (bars, outlines, *_) = sentences.verdict(result), verdict_chart(result)["data"]
    rows = zip(bars["hovertext"], bars["x"], outlines["x"], bars["customdata"], strict=True)
    (_, legal, _, _), *tests = rows
    judged = {
        n.lower(): (x, top, span[1] or x) for n, x, top, span in tests if top and x is not None
    }
    name = re.search(r"% on (.*?), where", said)[1]
    score, top, upper = judged[name]
    assert score / top == pytest.approx(min(x / most for x, most, _ in judged.values()), abs=1e-3)
    assert shares(said)[:3] == pytest.approx([legal, score, top], abs=0.0051)
    assert "passes as coherent" not in said or score >= 0.9 * top
    assert "is not coherent" not in said or score < 0.9 * top
    assert "too close to call" not in said or 0.75 * top < upper
    no_map = next(t["y"] for t in detour_chart([result])["data"] if t.get("name") == "No map")
    assert ("prove little" in sentences.survival([made_up(0, 0), result])) == (
        no_map[RATES.index(0.5)] >= 0.9
    )
    return result.scores.verdict


def test_the_verdict_is_true_of_its_bars():
    assert {check_verdict(made_up(seed)) for seed in range(150)} == {"yes", "no", "unclear"}


@pytest.mark.parametrize("coverage", [0, 1])
@pytest.mark.parametrize(
    "grid", [Grid(("...",)), Grid((".H.", "..G")), Grid(("...", ".#."), wrap=True)]
)
def test_the_verdict_on_real_networks_in_awkward_worlds(grid, coverage, monkeypatch):
    for name, number in (("ROUTES", 30), ("PREFIXES", 20), ("PAIRS_PER_LENGTH", 2)):
        monkeypatch.setattr(f"core.experiments.coherence.scoring.{name}", number)
    settings = CoherenceSettings(coverage=coverage, steps=40, hidden=8)
    check_verdict(run_coherence(grid_world(grid), settings))


def test_the_caption_and_the_usual_failure_are_true_of_the_curves():
    for seed in range(20):
        results = [made_up(seed, 0), made_up(seed + 100)]
        curves = {t["name"]: t["y"] for t in detour_chart(results)["data"] if "name" in t}
        for at, rate in enumerate(RATES):
            drawn = [
                curves[name][at] for name in ("Saw straying routes", "Saw shortest paths", "No map")
            ]
            assert shares(sentences.arrivals(results, rate)) == pytest.approx(drawn, abs=0.0051)
            if rate == 0.5:
                said = sentences.survival(results)
                assert shares(said)[1:] == pytest.approx(drawn[:2], abs=0.0051)
                assert drawn[0] > drawn[1] or not said.startswith("Far better")
        ways = {way: found.mean for way, found in results[0].scores.outcomes[0.5].items()}
        for way in OUTCOMES[1:]:
            usual = ways[way] == max(ways[other] for other in OUTCOMES[1:]) and ways[way] >= 0.1
            told = f"shortest-path network {sentences.ENDINGS[way]}"
            assert (told in sentences.usual_failures(results)) == usual


@pytest.mark.parametrize(
    ("first", "words"), [(0, "with no detours at all"), (3, "at 10% detours"), (99, "never needs")]
)
def test_the_map_sentence_names_the_first_frame_with_an_impossible_street(first, words):
    maps = [RebuiltMap(None, np.array([at >= first]), None, 0) for at in range(len(RATES))]
    assert words in sentences.first_impossible([made_up(0)], [maps])
