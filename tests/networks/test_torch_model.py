"""The adapter, on modules as people write them."""

import numpy as np
import pytest

from core import Grid, InputError, TorchModel, examine, grid_world, make_task, sample_walks
from core.arrays import softmax

torch = pytest.importorskip("torch", reason="PyTorch is not installed; .ci/run installs it")
nn = torch.nn
INPUTS = np.random.default_rng(0).integers(7, size=(5, 5))  # square, so that axes can be mistaken


class Recurrent(nn.Module):
    def __init__(self, core):
        super().__init__()
        self.embed, self.core, self.head = nn.Embedding(7, 6), core, nn.Linear(core.hidden_size, 6)

    def forward(self, tokens):
        x = self.embed(tokens)
        if not isinstance(self.core, nn.RNNBase):
            state, outputs = None, []
            for step in x.unbind(1):
                state = self.core(step, state)
                outputs.append(state[0] if isinstance(state, tuple) else state)
            return self.head(torch.stack(outputs, 1))
        if self.core.batch_first:
            return self.head(self.core(x)[0])
        return self.head(self.core(x.transpose(0, 1))[0]).transpose(0, 1), "something else"


class Attending(nn.Module):
    def __init__(self, batch_first):
        super().__init__()
        block = nn.TransformerEncoderLayer(8, 2, 16, dropout=0.5, batch_first=batch_first)
        self.blocks = nn.TransformerEncoder(block, 2, enable_nested_tensor=False)
        self.embed, self.head, self.axis = nn.Embedding(7, 8), nn.Linear(8, 6), int(not batch_first)

    def forward(self, tokens):
        mask = nn.Transformer.generate_square_subsequent_mask(tokens.shape[1])
        x = self.blocks(self.embed(tokens).transpose(0, self.axis), mask)
        return self.head(x).transpose(0, self.axis)


class Around(nn.Module):
    """A module, called in some other way."""

    def __init__(self, inner, call):
        super().__init__()
        self.inner, self.call = inner, call

    def forward(self, tokens):
        return self.call(self.inner, tokens)


class Convolving(nn.Module):
    def __init__(self):
        super().__init__()
        self.embed, self.conv, self.head = nn.Embedding(7, 6), nn.Conv1d(6, 5, 3), nn.Linear(5, 6)

    def forward(self, tokens):
        return self.head(self.conv(nn.functional.pad(self.embed(tokens).mT, (2, 0))).mT)


class Doubling(nn.GRU):
    def forward(self, x):
        return super().forward(2 * x)


class Carrying(Recurrent):
    def forward(self, tokens, carry):
        return self.head(self.core(self.embed(tokens), carry)[0])


def gru(kind=nn.GRU):
    return Recurrent(kind(6, 8, batch_first=True))


def hooked():
    module = gru()
    module.core.register_forward_pre_hook(lambda _, given: (given[0] + 1,))
    module.core.register_forward_hook(lambda _, given, output: (3 * output[0], output[1]))
    return module


BLOCKS = ["blocks.layers.0", "blocks.layers.1"]
MODULES = {  # how to build it, its named layers, and the shape of its activations
    "gru": (lambda: Recurrent(nn.GRU(6, 8, 2, batch_first=True, dropout=0.5)), "core", (2, 8)),
    "time-major rnn": (lambda: Recurrent(nn.RNN(6, 8, bias=False)), ["core", "embed"], (2, 8)),
    "relu": (lambda: Recurrent(nn.RNN(6, 8, nonlinearity="relu")), "core", (1, 8)),
    "lstm": (lambda: Recurrent(nn.LSTM(6, 8, 2, batch_first=True)), "core", (2, 16)),
    "gru cell": (lambda: Recurrent(nn.GRUCell(6, 8)), "core", (1, 8)),
    "lstm cell": (lambda: Recurrent(nn.LSTMCell(6, 8)), ["embed", "core"], (2, 16)),
    "hooked gru": (hooked, "core", (1, 8)),
    "gru subclass": (lambda: gru(type("Mine", (nn.GRU,), {})), "core", (1, 8)),
    "float64": (lambda: gru().double(), "core", (1, 8)),
    "convolution": (Convolving, "conv", (1, 5)),
    "transformer": (lambda: Attending(True), BLOCKS, (2, 8)),
    "time-major transformer": (lambda: Attending(False), BLOCKS, (2, 8)),
}


@pytest.mark.parametrize("name", MODULES)
def test_it_predicts_as_the_module_does_and_a_patch_gives_the_donors_future(name):
    torch.manual_seed(0)
    build, layers, (depth, width) = MODULES[name]
    model = TorchModel(module := build(), layers)
    logits, activations = model.forward(INPUTS)
    hooks = sum(len(part._forward_hooks) for part in module.modules())
    assert module.training and hooks == (name == "hooked gru")
    own = module.eval()(torch.tensor(INPUTS))
    assert np.allclose(logits, (own[0] if isinstance(own, tuple) else own).detach(), atol=1e-5)
    assert activations.shape == (depth, 5, 5, width)

    inputs = np.hstack([INPUTS[:, :3], INPUTS[[0] * 5, 3:]])
    plain = model.forward(inputs)[0]
    patched, held = model.forward(inputs, lambda _, t, h: h[[0] * 5] if t == 2 else h)
    assert np.allclose(patched[:, :2], plain[:, :2], atol=1e-5)
    assert np.allclose(held[:, :, 2], activations[:, [0], 2], atol=1e-5)
    until = (
        3 if "transformer" in name or name == "convolution" else 5
    )  # these can look past the patch
    assert np.allclose(patched[:, 2:until], plain[[0], 2:until], atol=1e-5)


@pytest.mark.parametrize(
    ("module", "layers", "cause"),
    [
        (Recurrent(nn.GRU(6, 8)), "gru", "no layer 'gru'. It has: embed, core, head"),
        (Recurrent(nn.GRU(6, 8, bidirectional=True)), "core", "bidirectional"),
        (Attending(True), "blocks.layers", "gave 0 positions"),
        ("a name", (), "not a str"),
        (gru(Doubling), "core", "subclass of RNN"),
        (Carrying(nn.GRU(6, 8)), "core", "'carry'. Give any other argument a default"),
        (Around(gru(), lambda m, x: m(x).softmax(-1)), (), "probabilities"),
        (Around(gru(), lambda m, x: m(x) + torch.rand(6)), (), "asked twice"),
        (Around(gru(), lambda m, x: m(x) - m(x).mean(0)), (), "affect each other"),
        (Around(gru(), lambda m, x: m(x.flip(1)).flip(1)), (), "later tokens"),
        (Around(gru(), lambda m, x: m(x.T.flip(1)).flip(1).transpose(0, 1)), (), "later tokens"),
        (Around(gru(), lambda m, x: m(x)[:, -1:]), (), r"\(2, 1, 6\)"),
        (Around(gru(), lambda m, x: m.core(m.embed(x))), (), "needs a head"),
        (Around(gru(), lambda m, x: {"scores": m(x)}), (), "no 'logits'"),
    ],
)
def test_what_cannot_be_wrapped_is_named(module, layers, cause):
    with pytest.raises(InputError, match=cause):
        TorchModel(module, layers)


@pytest.mark.parametrize(
    "call",
    [
        lambda m, x: m(x.T).transpose(0, 1),
        lambda m, x: {"loss": None, "logits": m(x)},
        lambda m, x: (torch.zeros(()), m(x)),
        lambda m, x: m(x).log_softmax(-1),
    ],
    ids=["time-major", "dict", "loss first", "log-probabilities"],
)
def test_the_way_that_a_module_is_called_changes_nothing(call):
    module = gru()
    module.head.eval()
    plain, other = TorchModel(module, "core"), TorchModel(Around(module, call), "inner.core")
    for edit in (None, lambda _, t, h: h + (t == 1)):
        (logits, held), (theirs, also_held) = (m.forward(INPUTS, edit) for m in (plain, other))
        assert np.allclose(softmax(logits), softmax(theirs), atol=1e-6)
        assert np.allclose(held, also_held, atol=1e-6)
    assert module.core.training and not module.head.training


@pytest.mark.filterwarnings("ignore:.*torch.jit")
def test_torchscript_is_a_black_box():
    module = nn.Sequential(nn.Embedding(7, 6), nn.Linear(6, 6))
    script = torch.jit.script(module)
    assert np.allclose(TorchModel(script).forward(INPUTS)[0], TorchModel(module).forward(INPUTS)[0])
    with pytest.raises(InputError, match="TorchScript takes no hooks"):
        TorchModel(script, "0")


@pytest.mark.parametrize(
    ("family", "layers", "dtype"),
    [
        ("gpt2", ["transformer.h.0", "transformer"], torch.float32),
        ("llama", ["model.layers.0", "model.layers.1"], torch.bfloat16),
        ("gpt_neox", ["gpt_neox.layers.0", "gpt_neox.layers.1"], torch.float16),
    ],
)
def test_a_stock_hugging_face_model_gives_its_own_logits_and_states(family, layers, dtype):
    hf = pytest.importorskip("transformers")
    sizes = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2}
    config = hf.AutoConfig.for_model(family, vocab_size=7, intermediate_size=16, **sizes)
    module = hf.AutoModelForCausalLM.from_config(config).to(dtype)
    model = TorchModel(module, layers)
    logits, held = model.forward(INPUTS)
    with torch.no_grad():
        own = module.eval()(torch.tensor(INPUTS), output_hidden_states=True)
    assert np.array_equal(logits, own.logits.float()) and module.dtype == dtype
    assert np.array_equal(held[0], own.hidden_states[1].float())
    patched = model.forward(INPUTS, lambda layer, _, h: h[[0] * 5] if layer == 1 else h)[0]
    assert np.allclose(patched, logits[[0]], atol=1e-3)
    with pytest.raises(InputError, match="needs a head"):
        TorchModel(module.base_model)


def test_a_hugging_face_encoder_is_refused():
    hf = pytest.importorskip("transformers")
    torch.manual_seed(0)
    config = hf.BertConfig(vocab_size=7, hidden_size=24, num_hidden_layers=1, intermediate_size=8)
    with pytest.raises(InputError, match="later tokens"):
        TorchModel(hf.BertForMaskedLM(config))


def test_a_gru_trained_in_pytorch_is_examined():
    """The world has no rare state, so that it is learned whatever the seed and the rounding."""
    torch.manual_seed(0)
    task, rng = make_task(grid_world(Grid(("...",) * 2, start=(0, 0)))), np.random.default_rng(0)
    module = Recurrent(nn.GRU(6, 16, batch_first=True))
    module.head = nn.Linear(16, len(task.tokens))
    optimizer = torch.optim.Adam(module.parameters(), 0.03)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0.01, 500)
    for _ in range(500):
        tokens = sample_walks(task, 32, rng).tokens
        logits = module(torch.tensor(task.inputs(tokens)))
        optimizer.zero_grad()
        nn.functional.cross_entropy(logits.mT, torch.tensor(tokens)).backward()
        optimizer.step()
        schedule.step()
    report = examine(TorchModel(module, "core"), task, walks=200)
    assert report.readable.scores["accuracy"]["model"].mean > 0.95
    assert report.used.verdict == report.coherent.verdict == "yes"
    assert examine(TorchModel(module), task, walks=100).used.verdict == "untested"
    with pytest.raises(InputError, match="Wrap it first"):
        examine(module, task)
