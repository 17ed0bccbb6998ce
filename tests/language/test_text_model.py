"""A model in words, against scoring each move after each prompt on its own."""

from importlib.util import find_spec

import numpy as np
import pytest
from scipy.special import log_softmax

from core import InputError, TextModel, examine, load_language_model, load_world, make_task
from core.language import tree
from core.networks.network import pick

TASK = make_task(load_world("shell-game"))
INPUTS = TASK.inputs(TASK.sample(3, np.random.default_rng(0)).tokens)[:, :5]
PROMPTS = {
    "goes on": lambda history: "A game." + "".join(f" {name}." for name in history),
    "asks at the end": lambda history: f"So far: {', '.join(history)}. Next: ",
    "shares nothing": lambda history: f"{len(history)} moves, the last {history[-1:]}",
}


@pytest.fixture(scope="module", params=["gpt2", "llama"])
def pair(request, need, llm_extra, tmp_path_factory):
    """One small model with random weights, in transformers with its tokenizer, and in numpy."""
    need(find_spec("transformers"), "this test needs transformers")
    import tokenizers
    import torch
    import transformers

    tokenizer = tokenizers.ByteLevelBPETokenizer()
    tokenizer.train_from_iterator(["swap look ball the of and. A B C"] * 3, vocab_size=280)
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "num_hidden_layers": 3, "num_attention_heads": 4}
    sizes |= {"vocab_size": 300, "max_position_embeddings": 1024, "initializer_range": 0.3}
    sizes |= {"num_key_value_heads": 2, "intermediate_size": 24} if request.param == "llama" else {}
    config = transformers.AutoConfig.for_model(request.param, **sizes)
    module = transformers.AutoModelForCausalLM.from_config(config)
    module.save_pretrained(folder := tmp_path_factory.mktemp("model"))
    tokenizer.save(file := str(folder / "tokenizer.json"))
    wrapped = transformers.PreTrainedTokenizerFast(tokenizer_file=file)
    return (module, wrapped), load_language_model(str(folder))


def plainly(lm, prompt, row, edit=None):
    """The moves' log chances and the activations after one history."""
    text = prompt([TASK.tokens[token] for token in row[1:]]).rstrip(" ")
    start, scores = len(lm.encode(text)), []
    for name in TASK.tokens:
        tokens = lm.encode(f"{text} {name}")
        output = lm.model.forward(np.array([tokens]), edit)
        chances = log_softmax(output.logits[0], axis=-1)
        scores.append(chances[range(start - 1, len(tokens) - 1), tokens[start:]].sum())
    return log_softmax(scores), output.activations[:, 0, start - 1]


@pytest.mark.parametrize("prompt", PROMPTS.values(), ids=PROMPTS)
@pytest.mark.parametrize("pass_tokens", [7, 256])
def test_both_kinds_of_model_score_whole_moves_and_can_go_on(
    pair, prompt, pass_tokens, monkeypatch
):
    monkeypatch.setattr(tree, "PASS_TOKENS", pass_tokens)
    expected = [[plainly(pair[1], prompt, row[: t + 1]) for t in range(5)] for row in INPUTS]
    logits, held = (np.array([[each[n] for each in row] for row in expected]) for n in (0, 1))
    for given in pair:
        model = TextModel(given, TASK, prompt, layers=[1, 3])
        output = model.forward(INPUTS)
        np.testing.assert_allclose(output.logits, logits, atol=2e-3)
        np.testing.assert_allclose(
            output.activations, held.transpose(2, 0, 1, 3)[[0, 2]], atol=2e-3
        )
        rows = np.array([2, 0, 2])
        later = model.forward(INPUTS[rows, 3:], past=pick(model.forward(INPUTS[:, :3]).past, rows))
        np.testing.assert_allclose(later.logits, logits[rows, 3:], atol=2e-3)


def test_an_edit_changes_its_own_row_from_its_position_on(pair):
    prompt, inputs = PROMPTS["goes on"], INPUTS[[0, 0]]
    shift = np.linspace(-2, 2, 16, dtype="f4")
    place = len(pair[1].encode(prompt([TASK.tokens[token] for token in inputs[0, 1:3]]))) - 1
    expected = [
        [plainly(pair[1], prompt, inputs[0, : t + 1], edit)[0] for t in range(5)]
        for edit in (None, lambda layer, t, h: h + shift * ((layer, t) == (1, place)))
    ]
    expected[1][:2] = expected[0][:2]  # whose moves' own tokens may stand at that place
    assert not np.allclose(expected[0][4], expected[1][4], atol=0.01)
    for given in pair:
        model = TextModel(given, TASK, prompt, layers=[2])
        output = model.forward(inputs, lambda layer, t, h: h + np.outer([0, t == 2], shift))
        np.testing.assert_allclose(output.logits, expected, atol=2e-3)


def test_the_opening_is_read_once(pair, monkeypatch):
    model, counts = TextModel(pair[1], TASK), []
    read = model.reader.read
    monkeypatch.setattr(
        model.reader, "read", lambda t, *rest: counts.append(len(t)) or read(t, *rest)
    )
    model.forward(INPUTS)
    assert sum(counts) < len(pair[1].encode(model.prompt([])))


def test_a_move_that_begins_another_is_not_credited_with_it(pair):
    words, lm = ["A", "A B", "C", "the", "of", "and"], pair[1]
    chances = np.exp(
        TextModel(lm, TASK, lambda _: "look.", words=words).forward(INPUTS[:1, :1]).logits[0, 0]
    )
    second = lm.encode(" B")
    after_a = np.exp(log_softmax(lm.model.forward(np.array([lm.encode("look. A")])).logits[0, -1]))
    assert len(second) == 1
    assert chances[1] / chances[:2].sum() == pytest.approx(after_a[second[0]], rel=1e-3)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"prompt": lambda history: "of " * 60 * (1 + len(history))}, "context holds 1,024"),
        ({"words": {"look A": "look B"}}, "'look A' and 'look B' have the same words"),
        ({"words": ["one"]}, "each of the 6 tokens"),
        ({"prompt": lambda history: None}, "must give some text"),
        ({"layers": [0]}, "from 1 to 3"),
    ],
)
def test_bad_input_names_its_cause(pair, options, cause):
    with pytest.raises(InputError, match=cause):
        TextModel(pair[1], TASK, **options)


def test_a_transformers_model_needs_its_tokenizer(pair):
    with pytest.raises(InputError, match="needs its tokenizer"):
        TextModel(pair[0][0], TASK)


@pytest.mark.slow
def test_random_weights_pass_no_test_and_the_report_shows_the_prompt(pair):
    report = examine(TextModel(pair[1], TASK, PROMPTS["goes on"]), TASK)
    assert {finding.verdict for finding in report.findings.values()} <= {"no", "unclear"}
    assert report.summary()["prompt"].startswith("A game.") and "A game." in str(report)


def test_the_recorded_shell_game_is_what_the_model_says(real_model):
    from core.experiments.language import in_words
    from core.language.loading import KNOWN

    key = next(key for key, known in KNOWN.items() if known.name == real_model.name)
    prompt = real_model.encode(in_words.worked_examples() + in_words.story((0, 2, 1)))
    cups = [real_model.encode(f" {cup}")[0] for cup in in_words.CUPS]
    chances = np.exp(log_softmax(real_model.model.forward(np.array([prompt])).logits[0, -1, cups]))
    np.testing.assert_allclose(in_words.recorded_words(key).chances[0, 2, 1], chances, atol=2e-3)
