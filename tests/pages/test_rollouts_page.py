import numpy as np

from core.experiments.memory.rollouts import run_rollouts
from core.experiments.memory.settings import RolloutSettings
from core.worlds.presets import preset


def test_the_chart_shows_the_library_result(open_page):
    page = open_page("rollouts", world="four-rooms", dim=100, seed=3)
    expected = run_rollouts(preset("four-rooms"), RolloutSettings(dim=100, seed=3))
    assert np.allclose(page.drawn()["With cleanup"], expected.mean("cleanup"), atol=1e-4)
    assert np.allclose(page.drawn()["No cleanup"], expected.mean("raw"), atol=1e-4)


def test_beta_moves_the_raw_arm_alone_and_the_link(open_page):
    page = open_page("rollouts")
    before = page.drawn()
    page.slide("control-rollouts-beta", "15")
    after = page.run().drawn()
    assert after["With cleanup"] == before["With cleanup"]
    assert after["No cleanup"][-1] > 0.8 > 0.1 > before["No cleanup"][-1]
    assert page.app.query_params["beta"] in ("15", ["15"])


def test_a_guess_comes_before_the_answer(open_page):
    page = open_page("rollouts").click("try-0")
    assert "Guess first" in page.text and page.ctx.settings.beta == 5
    page.click("guess-try-0")
    assert "Nearly perfect" in page.text and page.ctx.settings.beta == 15
    assert "RolloutSettings" in page.open_fold("exports").app.code[0].value
