"""The forward pass against `transformers`, and under the lab's own probes and edits."""

import numpy as np
import pytest

from core.arrays import softmax
from core.evidence.edits import run_shifted
from core.evidence.probes import fit_linear_probe
from core.language import text
from core.language.loading import KNOWN, load_language_model
from core.language.text import last_activations, shifted_logits
from core.networks.network import run

INPUTS = np.random.default_rng(0).integers(600, size=(3, 7))
SHAPES = {
    "gpt2": {"family": "gpt2"},
    "gpt2, own head, in shards": {"family": "gpt2", "tie_word_embeddings": False, "shard": "40KB"},
    "llama": {},
    "llama, shared keys": {"num_key_value_heads": 2, "tie_word_embeddings": True},
    "llama, biases": {"attention_bias": True, "mlp_bias": True, "head_dim": 10, "rope_theta": 50},
}


def peer_output(peer, inputs):
    import torch

    with torch.inference_mode():
        output = peer(torch.tensor(inputs), output_hidden_states=True)
    return output.logits.numpy(), np.array([h.numpy() for h in output.hidden_states])


@pytest.mark.parametrize("shape", SHAPES)
def test_small_models_agree_with_transformers(tiny, shape):
    folder, peer = tiny(**SHAPES[shape])
    logits, activations = load_language_model(str(folder)).model.forward(INPUTS)
    expected, hidden = peer_output(peer, INPUTS)
    assert np.abs(logits - expected).max() < 1e-3 < expected.std()
    assert np.allclose(activations[:-1], hidden[1:-1], atol=1e-3)  # its last is after the norm


@pytest.mark.parametrize("dtype", ["bfloat16", "float16"])
def test_half_precision_weights_are_read(tiny, dtype):
    import torch

    folder, peer = tiny(dtype=getattr(torch, dtype))
    logits = load_language_model(str(folder)).model.forward(INPUTS).logits
    assert logits.dtype == np.float32
    assert np.abs(logits - peer_output(peer, INPUTS)[0]).max() < 1e-3


def test_the_real_models_agree_with_transformers(transformers, real_model):
    import torch

    known = next(known for known in KNOWN.values() if known.name == real_model.name)
    peer = transformers.AutoModelForCausalLM.from_pretrained(
        known.name, revision=known.revision, dtype=torch.float32
    )
    inputs = np.array([real_model.encode("The city of São Paulo, 東京 or Łódź?\n1. e4 e5 2. Nf3")])
    logits = real_model.model.forward(inputs).logits
    assert np.abs(logits - peer_output(peer, inputs)[0]).max() < 1e-3


@pytest.mark.parametrize("family", ["gpt2", "llama"])
def test_going_on_from_a_past_is_reading_the_whole(tiny, family):
    model = load_language_model(str(tiny(family)[0])).model
    whole = model.forward(INPUTS)
    rest = run(model, INPUTS[:, 4:], past=model.forward(INPUTS[:, :4]).past)
    assert np.allclose(rest.logits, whole.logits[:, 4:], atol=1e-4)

    # Enough prompts, of several lengths, that their shared start is read once.
    prompts = [[5, 6, 7, *INPUTS[n % 3, : 1 + n % 5].tolist()] for n in range(15)]
    alone = [model.forward(np.array([prompt])).activations[:, 0, -1] for prompt in prompts]
    assert np.allclose(last_activations(model, prompts), np.stack(alone, axis=1), atol=1e-4)


def test_the_labs_edits_and_probes_serve_it_unchanged(tiny):
    model = load_language_model(str(tiny()[0])).model
    inputs = np.random.default_rng(1).integers(3, size=(40, 7))
    inputs[:, :2] = 9
    clean = model.forward(inputs)
    features, labels = clean.activations[0, :, -1], inputs[:, -1]
    assert fit_linear_probe(features, labels, 3).accuracy(features, labels) == 1

    where = np.zeros((3, 40, 7), bool)
    where[1, :, 4] = True
    shifts = np.random.default_rng(2).standard_normal((3, 40, 24))
    edited = run_shifted(model, inputs, clean.activations, shifts, where)
    changed = np.abs(edited.activations - clean.activations).max(axis=(1, 3)) > 1e-4
    assert changed.astype(int).tolist() == [[0] * 7, [0, 0, 0, 0, 1, 0, 0], [0, 0, 0, 0, 1, 1, 1]]
    answers = np.array([3, 500])
    batched = shifted_logits(model, inputs.tolist(), 1, np.full(40, 4), shifts[1], answers)
    assert np.allclose(batched, edited.logits[:, -1, answers], atol=1e-4)


def test_a_long_prompt_is_read_in_pieces_as_it_is_whole(tiny, monkeypatch):
    monkeypatch.setattr(text, "BATCH_TOKENS", 3)
    monkeypatch.setattr(text, "PAST_TOKENS", 14)
    model, prompt = load_language_model(str(tiny()[0])).model, INPUTS[0].tolist()
    following = text.continuations(model, prompt)
    for endings in ([[]], INPUTS[:, :2].tolist()):
        whole = model.forward(np.array([prompt + ending for ending in endings])).logits[:, -1]
        assert np.allclose(following(endings), softmax(whole), atol=1e-5)


def test_an_untrained_model_keeps_the_shape_and_none_of_the_weights(tiny):
    model = load_language_model(str(tiny("gpt2")[0])).model
    fresh = model.untrained(np.random.default_rng(0)).weights
    assert {n: w.shape for n, w in fresh.items()} == {n: w.shape for n, w in model.weights.items()}
    assert fresh["0.up.weight"].std() == pytest.approx(0.02, rel=0.1)
    assert abs(np.corrcoef(fresh["0.up.weight"].flat, fresh["1.up.weight"].flat)[0, 1]) < 0.1
    assert (fresh["0.mlp_norm.weight"] == 1).all() and not fresh["0.up.bias"].any()
