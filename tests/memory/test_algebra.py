import numpy as np
import pytest

from core.memory.algebra import bind, length, normalize, random_vectors, unbind, unitary
from core.memory.structured import structured_codes


@pytest.mark.parametrize("dim", [8, 9, 64, 101])
def test_binding_and_unbinding_match_their_sums(dim):
    a, b = np.random.default_rng(dim).standard_normal((2, dim))
    convolution = [sum(a[j] * b[(k - j) % dim] for j in range(dim)) for k in range(dim)]
    correlation = [sum(a[(k + j) % dim] * b[j] for j in range(dim)) for k in range(dim)]
    assert np.allclose(bind(a, b), convolution)
    assert np.allclose(unbind(a, b), correlation)


@pytest.mark.parametrize("dim", [1023, 1024])
def test_unitary_keys_unbind_exactly_and_gaussian_ones_roughly(dim):
    keys, values = random_vectors(100, dim, np.random.default_rng(0)).reshape(2, 50, dim)
    exact = unitary(keys)
    assert np.allclose(unbind(bind(exact, values), exact), values, atol=1e-5)
    cosines = np.vecdot(normalize(unbind(bind(keys, values), keys)), values)
    assert cosines.mean() == pytest.approx(2**-0.5, abs=0.02)


def test_a_zero_vector_stays_zero():
    assert normalize(np.array([[0.0, 0.0], [3.0, 4.0]])).tolist() == [[0, 0], [0.6, 0.8]]


@pytest.mark.parametrize("dim", [255, 256])
def test_structured_codes_are_powers_and_close_around_the_torus(dim):
    cells = np.array([(0, 0), (1, 0), (0, 1), (1, 2), (4, 6)])
    origin, down, right, far, lap = structured_codes(
        cells, (4, 6), dim, 1, np.random.default_rng(0)
    )
    assert np.allclose(bind(down, bind(right, right)), far, atol=1e-5)
    assert np.allclose(lap, origin, atol=1e-5) and length(far) == pytest.approx(1)


def test_bandwidth_makes_neighbors_alike():
    def neighbor_cosine(bandwidth):
        cells, rng = np.array([(3, 3), (3, 4)]), np.random.default_rng(0)
        return np.vecdot(*structured_codes(cells, (9, 9), 4096, bandwidth, rng))

    assert abs(neighbor_cosine(1)) < 0.06
    assert neighbor_cosine(1 / 3) == pytest.approx((1 + 2 * np.cos(2 * np.pi / 9)) / 3, abs=0.02)
