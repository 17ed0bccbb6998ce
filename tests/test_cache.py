from functools import partial

import numpy as np
import pytest
from scipy import sparse

from core import load_world
from core.runtime.cache import Cache, fingerprint
from core.tasks.make_task import make_task


def adder(amount):
    return lambda x: x + amount


def adder_by_default(amount):
    return lambda x, amount=amount: x + amount


def add(x, amount):
    return x + amount


class Adder:
    def __init__(self, amount):
        self.amount = amount

    def __call__(self, x):
        return x + self.amount


MAKERS = [
    adder,
    adder_by_default,
    Adder,
    lambda amount: Adder(amount).__call__,
    lambda amount: partial(add, amount),
    lambda amount: partial(add, amount=amount),
    lambda amount: [lambda x: x + 1, lambda x: x + 2][amount - 1],
]


@pytest.mark.parametrize("make", MAKERS)
def test_callables_that_share_a_name_are_told_apart_by_what_they_hold(make):
    cache = Cache(2**20)
    assert [cache(make(amount), 10) for amount in (1, 2)] == [11, 12]
    assert fingerprint(make(1)) == fingerprint(make(1))


def test_a_task_is_known_again_after_it_has_worked_out_its_tables():
    fresh, used = (make_task(load_world("walled-5x5"), "moves") for _ in range(2))
    used.follow(used.sample(2, np.random.default_rng(0)).tokens)
    assert fingerprint(used) == fingerprint(fresh)


def test_values_that_print_alike_are_told_apart():
    long, changed = np.zeros(5000), np.eye(1, 5000, 2500)[0]
    values = [Adder(long), Adder(changed), sparse.csr_array((1, 2)), sparse.csr_array((1, 3))]
    values += [(), [], {}, 1, 1.0, True, "1", None]
    assert len(set(map(fingerprint, values))) == len(values)
