"""A model's config.json and weights, as `transformers` saves them.

A setting or a weight that is not listed here may change the mathematics, so it is refused.
"""

import json
import re
from math import prod
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import InputError, quoted
from ..networks.network import Weights
from .model import LanguageModel

Shapes = dict[str, tuple[int, ...]]

MOST_PARAMETERS = 2_000_000_000  # 8 GB, as float32
# The settings that are read. Each family must give its first five.
READ = {
    "gpt2": "n_embd n_layer n_head n_positions layer_norm_epsilon n_inner",
    "llama": "hidden_size num_hidden_layers num_attention_heads max_position_embeddings "
    "rms_norm_eps num_key_value_heads head_dim rope_theta attention_bias mlp_bias",
}
READ_BY_BOTH = "model_type vocab_size intermediate_size tie_word_embeddings"
# Those that must have a value that model.py follows.
FIXED: dict[str, tuple[Any, ...]] = {
    "activation_function": ("gelu_new", "gelu_pytorch_tanh", "gelu_fast"),
    "hidden_act": ("silu", "swish"),
    "rope_type": ("default",),
    **dict.fromkeys(("scale_attn_weights", "is_causal", "partial_rotary_factor"), (1,)),
    **dict.fromkeys(("scale_attn_by_inverse_layer_idx", "add_cross_attention"), (False,)),
    "rope_interleaved": (False,),
}
# And those that leave the logits alone: labels, and how to train, store or sample the model.
HARMLESS = re.compile(
    r"_.*|.*(_token_id|_version|_pdrop|_dropout|dtype)|(summary|output|unsloth)_.*|architectures"
    r"|id2label|label2id|is_llama_config|transformers.js_config|n_ctx|n_special|use_cache"
    r"|predict_special_tokens|initializer_range|pretraining_tp|gradient_checkpointing"
    r"|reorder_and_upcast_attn|task_specific_params|do_sample|max_length|temperature|top_[kp]"
)
# model.py's name for each weight, by its name in the file.
NAMES = {
    **{"wte": "tokens", "wpe": "positions", "ln_f": "final_norm", "lm_head": "head"},
    **{"ln_1": "attention_norm", "attn.c_attn": "query key value", "attn.c_proj": "output"},
    **{"ln_2": "mlp_norm", "mlp.c_fc": "up", "mlp.c_proj": "down"},
    **{"embed_tokens": "tokens", "norm": "final_norm"},
    **{"input_layernorm": "attention_norm", "post_attention_layernorm": "mlp_norm"},
    **{f"self_attn.{part[0]}_proj": part for part in ("query", "key", "value", "output")},
    **{f"mlp.{part}_proj": part for part in ("gate", "up", "down")},
}
KEY = re.compile(r"(?:model\.|transformer\.)?(?:(?:h|layers)\.(\d+\.))?(.+)\.(weight|bias)")
UNLEARNED = (".attn.bias", ".attn.masked_bias", ".inv_freq")  # masks and rates, which we compute


def read_config(folder: Path) -> tuple[LanguageModel, Shapes]:
    """The model that config.json describes, with no weights yet, and the shapes they must have."""
    try:
        config = json.loads((folder / "config.json").read_bytes())
        config |= config.pop("rope_parameters", None) or config.pop("rope_scaling", None) or {}
        config.setdefault("rope_type", config.pop("type", "default"))  # its older name
        if (family := config.get("model_type")) not in READ:
            raise InputError(
                f"A model of type {quoted(family)} is not supported, only gpt2 and llama."
            )
        read = f"{READ[family]} {READ_BY_BOTH}".split()
        for key in sorted(config, key=lambda key: key not in FIXED):  # they say the most
            understood = key in read or HARMLESS.fullmatch(key)
            if not understood and config[key] not in FIXED.get(key, (None,)):
                raise InputError(f"A model with {key} {quoted(config[key])} is not supported.")
        *sizes, epsilon = (config[key] for key in read[:5])
        width, layers, heads, context = map(int, sizes)
        base = float(config.get("rope_theta", 10_000))
        model = LanguageModel({}, family == "llama", layers, heads, context, float(epsilon), base)
        return model, _shapes(model, width, config)
    except InputError:
        raise
    except KeyError as error:
        raise InputError(f"The model's config.json lacks {error}.") from None
    except (ValueError, TypeError, AttributeError, ArithmeticError):
        raise InputError("The model's config.json is damaged.") from None


def _shapes(model: LanguageModel, width: int, config: dict[str, Any]) -> Shapes:
    size = config.get("head_dim") or width // model.heads
    queries, keys = model.heads * size, (config.get("num_key_value_heads") or model.heads) * size
    inner = config["intermediate_size"] if model.llama else config.get("n_inner") or 4 * width
    attention: Shapes = {"query": (queries, width), "output": (width, queries)}
    attention |= {"key": (keys, width), "value": (keys, width)}
    mlp: Shapes = dict.fromkeys(("up", "gate") if model.llama else ("up",), (inner, width))
    mlp["down"] = width, inner

    def parts(shapes: Shapes, bias: str = "") -> Shapes:
        biased = shapes if config.get(bias, not model.llama) else {}
        weights = {f"{name}.weight": shape for name, shape in shapes.items()}
        return weights | {f"{name}.bias": shape[:1] for name, shape in biased.items()}

    layer = parts(attention, "attention_bias") | parts(mlp, "mlp_bias")
    layer |= parts({"attention_norm": (width,), "mlp_norm": (width,)})
    rest = parts({"final_norm": (width,)}) | {"tokens.weight": (config["vocab_size"], width)}
    if not model.llama:
        rest["positions.weight"] = model.context, width
    if not config.get("tie_word_embeddings", not model.llama):
        rest["head.weight"] = rest["tokens.weight"]
    count = model.layers * sum(map(prod, layer.values())) + sum(map(prod, rest.values()))
    if count > MOST_PARAMETERS or model.layers > 1_000:
        raise InputError(
            f"The model has {count / 1e9:.2f} billion parameters in {model.layers:,} layers, and "
            f"the limit is {MOST_PARAMETERS / 1e9:.0f} billion in 1,000."
        )
    return rest | {f"{n}.{name}": layer[name] for n in range(model.layers) for name in layer}


def read_weights(folder: Path, llama: bool, shapes: Shapes) -> Weights:
    import ml_dtypes  # noqa: F401 (teaches numpy bfloat16)
    from safetensors import SafetensorError, safe_open

    weights: Weights = {}
    for name in _weight_files(folder):
        try:
            with safe_open(folder / name, "numpy", backend="pread") as file:  # mmap: twice the peak
                for key in (key for key in file.offset_keys() if not key.endswith(UNLEARNED)):
                    match, numbers = KEY.fullmatch(key), file.get_slice(key).get_dtype()
                    if not match or match[2] not in NAMES or not re.search("F(16|32|64)", numbers):
                        raise InputError(
                            f"The weight {quoted(key, 80)} ({numbers}) is not supported."
                        )
                    layer, old, kind = match.groups("")
                    tensor = file.get_tensor(key).astype(np.float32, copy=False)
                    if layer and not llama:
                        tensor = np.ascontiguousarray(tensor.T)  # GPT-2 saves (in, out)
                    names = [f"{layer}{new}.{kind}" for new in NAMES[old].split()]
                    weights |= dict(zip(names, np.array_split(tensor, len(names)), strict=True))
        except SafetensorError as error:
            raise InputError(f"The model's {name} is damaged: {error}") from None
    if "head.weight" in weights:  # some files hold it although it is tied to the tokens
        shapes = shapes | {"head.weight": shapes["tokens.weight"]}
    if odd := shapes.items() ^ {name: weight.shape for name, weight in weights.items()}.items():
        raise InputError(f"The model's weights do not fit its config.json, as at {min(odd)[0]}.")
    return weights


def _weight_files(folder: Path) -> list[str]:
    """The one file, or else the shards that the index names. Any other file is a stray."""
    if (folder / "adapter_config.json").exists():
        raise InputError("The folder holds an adapter. Merge it into the model, and save that.")
    if (folder / "model.safetensors").exists():
        return ["model.safetensors"]
    try:
        index = json.loads((folder / "model.safetensors.index.json").read_bytes())
        return sorted({Path(name).name for name in index["weight_map"].values()})
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        raise InputError(
            "The model has no model.safetensors, and no sound index of its shards."
        ) from None
