"""What was written against a release, or saved with one, still works."""

from pathlib import Path

import numpy as np
import pytest

from core import from_npz
from tests.released.surface import current, released

FOLDER = Path(__file__).parent


def test_no_released_name_argument_flag_key_or_link_parameter_is_gone():
    assert len(released()) > 500
    assert sorted(released() - current()) == []


@pytest.mark.parametrize("model", ["rnn", "transformer"])
def test_version_1_weights_predict_what_they_did(model):
    network, tokens = from_npz((FOLDER / f"{model}-1.npz").read_bytes())
    saved = np.loadtxt(FOLDER / f"{model}-1-logits.txt")
    assert tokens == ("up", "down", "left", "right")
    assert np.allclose(network.forward(np.array([[4, 0, 2, 2, 1]])).logits[0], saved, atol=1e-4)
