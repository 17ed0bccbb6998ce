"""What a user is told when a model or a prompt cannot be used. The hub here is a local mock."""

import json
import socket
import threading
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest

from core import InputError, NextTokenSettings, cli, run_llm_next
from core.language import loading
from core.language.loading import load_language_model

COMMIT = "c0ffee" + "0" * 34


def refusal(capsys, *arguments):
    capsys.readouterr()
    assert cli.main(arguments) == 2
    out, error = capsys.readouterr()
    assert out == ""
    return error.splitlines()[-1]


@pytest.fixture
def use_hub(llm_extra, monkeypatch, tmp_path):
    import huggingface_hub

    def point_at(port):
        real, where = huggingface_hub.hf_hub_download, {"cache_dir": tmp_path / "cache"}
        where |= {"endpoint": f"http://127.0.0.1:{port}", "token": False}
        monkeypatch.setattr(
            huggingface_hub, "hf_hub_download", lambda *a, **more: real(*a, **more, **where)
        )

    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    return point_at


@pytest.fixture
def hub(use_hub, tiny):
    """Serves a small model as lab/tiny, and lists the files that were fetched."""
    folder, fetched = tiny()[0], []

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            path = folder / self.path.rpartition("/")[2]
            known = self.path.startswith("/lab/tiny/resolve/")
            body = path.read_bytes() if known and path.is_file() else b""
            self.send_response(200 if body else 404)
            self.send_header("Content-Length", str(len(body)))
            self.send_header("X-Repo-Commit", COMMIT)
            self.send_header("ETag", sha256(body).hexdigest())
            self.send_header("X-Error-Code", "EntryNotFound" if known else "RepoNotFound")
            self.end_headers()
            return body

        def do_GET(self):
            fetched.append(self.path.rpartition("/")[2])
            self.wfile.write(self.do_HEAD())

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        use_hub(server.server_port)
        yield folder, fetched
        server.shutdown()


def test_a_download_reports_its_progress_and_happens_once(hub):
    progress = []
    assert load_language_model("lab/tiny", progress.append).revision == COMMIT
    assert progress[-1] == 1
    load_language_model("lab/tiny")
    assert hub[1].count("model.safetensors") == 1


def test_an_unsupported_model_is_refused_before_its_weights_are_fetched(hub, capsys):
    (hub[0] / "config.json").write_text('{"model_type": "t5"}')
    assert "'t5' is not supported" in refusal(capsys, "llm-next", "--model", "lab/tiny")
    assert "model.safetensors" not in hub[1]


def test_a_name_that_the_hub_lacks(hub, capsys):
    assert "Check the name" in refusal(capsys, "llm-next", "--model", "lab/other")
    assert "neither a folder nor" in refusal(capsys, "llm-next", "--model", "./no/such/folder")
    (hub[0] / "model.safetensors").unlink()
    assert "no model.safetensors" in refusal(capsys, "llm-next", "--model", "lab/tiny")


def test_no_network(use_hub, capsys, monkeypatch):
    monkeypatch.setattr("time.sleep", lambda _: None)  # the client waits between its tries
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))  # ours, and not listening
        use_hub(silent.getsockname()[1])
        assert "Check the network" in refusal(capsys, "llm-next", "--model", "lab/tiny")


@pytest.mark.parametrize("command", ["llm-next", "llm-cities", "llm-edit", "llm-chess"])
def test_a_missing_extra_says_how_to_install_it(command, capsys, monkeypatch):
    monkeypatch.setattr(loading, "find_spec", lambda _: None)
    assert 'pip install ".[llm]"' in refusal(capsys, command, "--model", "lab/absent")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"hidden_act": "relu"}, "hidden_act 'relu'"),
        ({"rope_parameters": {"rope_type": "llama3"}}, "rope_type 'llama3'"),
        ({"rope_parameters": None, "rope_scaling": {"type": "linear"}}, "rope_type 'linear'"),
        ({"rope_scaling": {"rope_type": "linear", "factor": 4}}, "rope_scaling"),
        ({"quantization_config": {"quant_method": "fp8"}}, "quantization_config"),
        ({"sliding_window": 4}, "sliding_window '4'"),
        ({"is_causal": False}, "is_causal"),
        ({"auto_map": {"AutoModel": "own.Model"}}, "auto_map"),
        ({"vocab_size": 10**8}, "4.80 billion"),
        ({"attention_bias": True}, "do not fit"),
        ({"num_attention_heads": 2, "num_key_value_heads": 2}, "do not fit"),
        ({"num_hidden_layers": 4}, "do not fit"),
        ({"num_hidden_layers": 2}, "do not fit"),
        ({"num_attention_heads": 5}, "do not fit"),
        ({"num_attention_heads": "many"}, "damaged"),
    ],
)
def test_a_configuration_that_would_be_run_wrongly_is_refused(tiny, change, cause):
    path = tiny()[0] / "config.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    with pytest.raises(InputError, match=cause):
        load_language_model(str(path.parent))


@pytest.mark.parametrize(
    ("key", "tensor", "cause"),
    [
        ("model.layers.0.self_attn.q_norm.weight", np.ones(6, "f4"), "q_norm"),
        ("model.layers.0.mlp.up_proj.weight_scale", np.ones(1, "f4"), "weight_scale"),
        ("model.layers.0.mlp.up_proj.weight", np.ones((64, 24), "i1"), "I8"),
        ("model.norm.weight", np.full(24, np.nan, "f4"), "finite"),
        ("lm_head.weight", None, "head.weight"),
    ],
)
def test_weights_that_would_be_run_wrongly_are_refused(tiny, key, tensor, cause):
    from safetensors.numpy import load_file, save_file

    path = tiny()[0] / "model.safetensors"
    tensors = load_file(path) | {key: tensor}
    save_file({name: each.copy() for name, each in tensors.items() if each is not None}, path)
    with pytest.raises(InputError, match=cause):
        load_language_model(str(path.parent))


@pytest.mark.parametrize("shard", ["1GB", "40KB"])
def test_a_folder_named_gpt2_is_read_without_its_stray_files(tiny, shard, monkeypatch):
    import torch
    from safetensors.numpy import save_file

    folder, peer = tiny("gpt2", shard=shard)
    save_file({"wte.weight": np.ones((600, 24), "f4")}, folder / "model_old.safetensors")
    monkeypatch.chdir(folder.parent)
    monkeypatch.setattr(loading, "_loaded", {})
    logits = loading.shared_model("gpt2").model.forward(np.array([[1, 2, 3]])).logits
    assert np.allclose(logits, peer(torch.tensor([[1, 2, 3]])).logits.detach(), atol=1e-3)
    (folder / "adapter_config.json").write_text("{}")
    with pytest.raises(InputError, match="adapter"):
        load_language_model("gpt2")


@pytest.mark.parametrize("name", ["config.json", "tokenizer.json", "model.safetensors"])
def test_a_file_that_is_cut_short_or_missing_is_named(tiny, name):
    path = tiny()[0] / name
    for spoil in (lambda: path.write_bytes(path.read_bytes()[:99]), path.unlink):
        spoil()
        with pytest.raises(InputError, match=name):
            load_language_model(str(path.parent))


def test_the_prompt_stays_text_and_has_a_limit(tiny, capsys):
    folder = str(tiny()[0])
    lm, prompt = load_language_model(folder), " <|endoftext|> <b>Łódź</b> {x} "
    assert lm.tokenizer.decode(lm.encode(prompt)) == prompt  # which would drop a special token
    assert run_llm_next(NextTokenSettings(model=folder, prompt=prompt)).prompt == prompt
    for text, cause in {"": "empty", "\1" * 129: "129 tokens", "a" * 10_001: "10,000"}.items():
        assert cause in refusal(capsys, "llm-next", "--model", folder, "--prompt", text)
