"""A GPT-2 or Llama-shaped model, from the Hugging Face hub or from a folder.

Only config.json, tokenizer.json and safetensors weights are read, so a model runs no code.
"""

from dataclasses import dataclass, replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import InputError, quoted
from ..runtime.progress import ProgressCallback, silent
from .checkpoint import read_config, read_weights
from .text import Pretrained


@dataclass(frozen=True)
class KnownModel:
    name: str
    revision: str  # pinned, so that the recorded results repeat, and a second load needs no network
    label: str
    maker: str
    megabytes: int  # to download


KNOWN = {
    "smollm2": KnownModel(
        "HuggingFaceTB/SmolLM2-135M",
        "93efa2f097d58c2a74874c7e644dbc9b0cee75a2",
        "SmolLM2",
        "Hugging Face",
        271,
    ),
    "gpt2": KnownModel(
        "openai-community/gpt2", "607a30d783dfa663caf39e06633721c8d4cfcd7e", "GPT-2", "OpenAI", 549
    ),
}
DEFAULT = KNOWN["smollm2"]
EXTRA = ("huggingface_hub", "safetensors", "ml_dtypes", "tokenizers", "chess")


def require_extra() -> None:
    if missing := [package for package in EXTRA if find_spec(package) is None]:
        raise InputError(
            f"Running a language model needs the optional extra llm ({missing[0]} is missing). "
            'In the lab\'s folder, run: pip install ".[llm]"'
        )


def load_language_model(name: str = DEFAULT.name, report: ProgressCallback = silent) -> Pretrained:
    """`name` is a folder, or else a key of `KNOWN` or a name on the hub, which is downloaded."""
    require_extra()
    try:
        if (folder := Path(name).expanduser()).is_dir():
            return _from_folder(folder, name, "")
        known = KNOWN.get(name) or next((k for k in KNOWN.values() if k.name == name), None)
        name, revision = (known.name, known.revision) if known else (name, None)
        folder = _download(name, revision, "config.json").parent  # named for its commit
        read_config(folder)  # refuses an unsupported model before its weights are fetched
        _download(name, folder.name, "tokenizer.json")
        _download(name, folder.name, "model.safetensors", report)
        return _from_folder(folder, name, folder.name)
    except (OSError, RuntimeError) as error:
        raise InputError(f"Cannot read the model {quoted(name, 80)}: {error}") from None


_loaded: dict[str, Pretrained] = {}


def shared_model(name: str, report: ProgressCallback = silent) -> Pretrained:
    """The one model that this process keeps. Asking for another lets it go."""
    name = KNOWN[name].name if name in KNOWN and not Path(name).is_dir() else name
    if name not in _loaded:
        _loaded.clear()
        _loaded[name] = load_language_model(name, report)
    return _loaded[name]


def _download(
    name: str, revision: str | None, file: str, report: ProgressCallback = silent
) -> Path:
    from httpx2 import TransportError
    from huggingface_hub import errors, hf_hub_download
    from tqdm import tqdm

    class Progress(tqdm):
        def __init__(self, **options: Any) -> None:
            options.pop("name", None)
            super().__init__(**options | {"disable": None})  # drawn only on a terminal
            self.received = self.n

        def update(self, n: float = 1) -> None:
            super().update(n)
            self.received += n
            report(min(self.received / (self.total or np.inf), 1))

    shown = quoted(name, 80)
    try:
        return Path(hf_hub_download(name, file, revision=revision, tqdm_class=Progress))
    except errors.HFValidationError:
        raise InputError(f"{shown} is neither a folder nor a name like {DEFAULT.name}.") from None
    except errors.RemoteEntryNotFoundError:
        raise InputError(f"The Hugging Face hub has no {file} for {shown}.") from None
    except errors.HfHubHTTPError as error:
        raise InputError(
            f"{shown} is no folder, and the Hugging Face hub did not give it (status "
            f"{error.response.status_code}). Check the name; a gated model needs HF_TOKEN."
        ) from None
    except (errors.LocalEntryNotFoundError, TransportError):
        raise InputError(
            f"Could not download {shown} from the Hugging Face hub. Check the network "
            "connection and the name, and try again."
        ) from None


def _from_folder(folder: Path, name: str, revision: str) -> Pretrained:
    from tokenizers import Tokenizer

    model, shapes = read_config(folder)
    try:
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    except Exception as error:  # the library raises nothing narrower
        raise InputError(f"Cannot read the model's tokenizer.json: {error}") from None
    tokenizer.no_truncation()
    tokenizer.no_padding()
    tokenizer.encode_special_tokens = True  # a typed <|endoftext|> is text like any other
    if tokenizer.get_vocab_size() > shapes["tokens.weight"][0]:
        raise InputError("The model's tokenizer.json has more tokens than its weights.")
    model = replace(model, weights=read_weights(folder, model.llama, shapes))
    try:
        sound = np.isfinite(model.forward(np.array([[0]])).logits).all()
    except (ValueError, ZeroDivisionError):  # heads that do not divide evenly
        sound = np.False_
    if not sound:
        raise InputError("The model's weights and config.json give no finite logits.")
    return Pretrained(name, revision, model, tokenizer)
