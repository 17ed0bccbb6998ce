import numpy as np
from scipy import stats

from pages.ui.lessons.transfer.views import compared


def test_a_score_is_called_higher_only_where_a_paired_test_agrees():
    rng, seen = np.random.default_rng(0), set()
    for _ in range(200):
        first = rng.random(16)
        second = first + rng.normal(rng.normal(0, 0.05), 0.1, 16)
        t = stats.ttest_rel(first, second).statistic
        word = compared(first, second)
        assert word == (
            "above" if t > 1.96 else "below" if t < -1.96 else "not clearly different from"
        )
        seen.add(word)
    assert len(seen) == 3


def test_the_sentence_is_the_mean_of_the_tasks_on_show(open_page):
    page = open_page("transfer", states=3, examples=10, seed=4)
    result = page.ctx.lesson.result(page.ctx)
    for task in (0, 9):
        bars = list(page.drawn(0, 1, at=[task]).values())
        assert np.allclose(
            bars, 1 - np.abs(result.says_one["trained"][task] - result.labels[task]), atol=1e-4
        )
    assert f"labels {result.accuracy['trained'].mean():.0%} of new" in page.text
