"""What was written against a release, or saved with one, still works."""

import json
from pathlib import Path

import numpy as np
import pytest

from core import from_npz
from core.cli import main
from tests.released.surface import current, released

FOLDER = Path(__file__).parent


@pytest.mark.slow
def test_no_released_name_default_attribute_flag_key_or_link_parameter_is_gone():
    assert len(released()) > 2500
    assert sorted(released() - current()) == []


@pytest.mark.parametrize("model", ["rnn", "transformer"])
def test_version_1_weights_predict_what_they_did(model):
    network, tokens = from_npz((FOLDER / f"{model}-1.npz").read_bytes())
    saved = np.loadtxt(FOLDER / f"{model}-1-logits.txt")
    assert tokens == ("up", "down", "left", "right")
    assert np.allclose(network.forward(np.array([[4, 0, 2, 2, 1]])).logits[0], saved, atol=1e-4)


@pytest.mark.parametrize("saved", json.loads((FOLDER / "links-1.json").read_text("utf-8")))
def test_version_1_links_give_the_numbers_that_they_did(saved, capsys):
    assert main([saved["command"], "--link", saved["link"], "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    for key, value in saved["printed"].items():  # another BLAS may tip one near-tie in a thousand
        assert printed[key] == pytest.approx(value, abs=0.002), key
