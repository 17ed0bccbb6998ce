"""From a cell's text to its value. Each parser raises `ValueError` with the rest of a sentence.

One value is printed in many ways: (0, 1), [0 1], array([0., 1.]), (np.int64(0), np.int64(1)).
`parse_value` reads them all, and evaluates nothing. `spell` writes a value in just one way.
"""

import re
import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from decimal import Context, Decimal
from typing import Any

MAX_LABEL = 200  # characters
MAX_WEIGHT = 1e12
CUT_SHORT = "is a printout, cut short at the dots. Save it whole, with to_csv or np.savetxt"

_WORD = r"""[^\s,:=()\[\]{}'"][^\s,:=()\[\]{}]*"""
_TOKEN = re.compile(
    rf"""(?:\s|\#[^\n\]'"]*\n)*+  # spaces and comments
    (?: (?P<open> [\w.]*\( | [\[{{] ) | (?P<mark> [,:=)\]}}] )
      | b?(?P<quoted> "(?:[^"\\\n]|\\.)*" | '(?:[^'\\\n]|\\.)*' )
      | (?P<word> <[\w.]+:[^<>\n]*> | {_WORD} ))""",
    re.VERBOSE,
)
_CLOSING = {"(": ")", "[": "]", "{": "}"}
_WRAPPER = re.compile(r"(\w+\.)*(array|tensor|matrix|(u?int|float|bool|str|bytes)[0-9_]*)", re.I)
_NUMBER = re.compile(r"-?(?:[0-9]{1,30}\.?[0-9]{0,30}|\.[0-9]{1,30})(?:[eE][-+][0-9]{1,2})?")
_EXACT = Context(prec=60)  # a float would round a 64-bit id
FLAGS = dict.fromkeys(("1", "true", "t", "yes", "y", "done", "wahr", "vrai"), True)
FLAGS |= dict.fromkeys(("0", "false", "f", "no", "n", "", "falsch", "faux"), False)
_SPOILED = re.compile(r"nan|<na>|#n/a|#name\?|#(div/0|value|ref|num|null)!", re.IGNORECASE)


def parse_value(text: str, at: int = 0) -> tuple[Any, int]:
    """The text, list or dict that is printed at `at`, and where it ends. Numbers stay text."""
    token = _TOKEN.match(text, at)
    if not token or token["mark"]:
        raise ValueError("has a bracket or a quote out of place")
    if token["word"] == "...":
        raise ValueError(CUT_SHORT)
    if not token["open"]:
        return token["word"] or token["quoted"][1:-1], token.end()

    name, bracket, at = token["open"][:-1], token["open"][-1], token.end()
    entries: list[list[Any]] = [[]]  # what stands between commas. None is a colon or an equals sign
    while not (token := _TOKEN.match(text, at)) or token["mark"] != _CLOSING[bracket]:
        if token and token["mark"] == ",":
            entries.append([])
            at = token.end()
        elif token and token["mark"] in (":", "="):
            entries[-1].append(None)
            at = token.end()
        else:
            value, at = parse_value(text, at)
            entries[-1].append(value)
    return _collect(name, bracket, entries), token.end()


def _collect(name: str, bracket: str, entries: list[list[Any]]) -> Any:
    if len(entries) == 1 and None not in entries[0]:  # numpy prints no commas
        entries = [[value] for value in entries[0]]
    elif not entries[-1]:
        entries.pop()
    items, keyed = [], {}
    for entry in entries:
        if len(entry) == 3 and entry[1] is None:
            keyed[spell(entry[0])] = entry[2]
        elif len(entry) == 1 or all(isinstance(word, str) for word in entry):
            items.append(entry[0] if len(entry) == 1 else " ".join(entry))
        else:
            raise ValueError("lacks a comma")
    if items and _WRAPPER.fullmatch(name):
        return items[0]
    if items and keyed:
        raise ValueError("names only some of its items")
    if name:  # a named tuple, whose name is part of its value
        return {"": name, **keyed} if keyed else name + spell(items)
    if bracket == "{":
        return sorted(items, key=spell) if items else keyed
    return keyed or items


def spell(value: Any, inside: bool = False) -> str:
    """A value as text, which `parse_value` reads back."""
    if isinstance(value, list | tuple):
        return f"({', '.join(spell(item, True) for item in value)})"
    if isinstance(value, Mapping):
        items = sorted(f"{spell(k, True)}: {spell(v, True)}" for k, v in value.items() if k != "")
        return f"{value['']}({', '.join(items)})" if "" in value else f"{{{', '.join(items)}}}"
    if not inside:
        return "" if value is None else str(value)
    text = _plain(str(value), fractions=True)
    return text if re.fullmatch(_WORD, text) and text != "..." else f"'{text}'"


def _plain(word: str, fractions: bool = False) -> str:
    """12.0 and 1.2E+01 are 12. Alone, 007 and 1.10 may be names, so they stay as they are."""
    if word.isdigit() or not _NUMBER.fullmatch(word):
        return word[3:-1] if word.lower() in ("np.true_", "np.false_") else word
    number = format(_EXACT.normalize(Decimal(word)) or Decimal(0), "f")
    return number if fractions or "." not in number else word


def canonical(text: str) -> str:
    """The one spelling of a cell's value. Text that is no printed value stays as it is."""
    if text[-1:] in ")]}'" and re.search(r"\w", text[:MAX_LABEL]) and len(text) < 20 * MAX_LABEL:
        with suppress(ValueError):
            value, end = parse_value(text)
            if end == len(text):
                alone = spell(value).strip("()")  # an array of one number is that number
                return _plain(alone, True) if _NUMBER.fullmatch(alone) else _plain(spell(value))
    return _plain(text)


def without_info(text: str) -> str:
    """The observation in an (observation, info) pair, as Gymnasium's `reset` returns it."""
    with suppress(ValueError):
        pair = parse_value(text)[0] if text.endswith("})") else None
        if isinstance(pair, list) and len(pair) == 2 and isinstance(pair[1], dict):
            return spell(pair[0])
    return text


def parse_label(text: str) -> str:
    """A state's or an action's name."""
    if text[:1] in "([":  # numpy wraps a long array
        text = re.sub(r"\n +", " ", text)
    if re.search(r"\d[.,\s]+\.\.\.[,\s].*[)\]]$", text, re.DOTALL):
        raise ValueError(CUT_SHORT)
    if "\n" in text:
        raise ValueError("runs over several lines; a quote may be left open")
    if re.search(r"[\x00-\x08\x0b-\x1f\ud800-\udfff]", text):
        raise ValueError("has a character that is not text")
    rounded = re.fullmatch(r"[0-9][.,]([0-9]+)[eE]\+([0-9]{2})", text)
    if rounded and int(rounded[2]) > max(10, len(rounded[1])):
        raise ValueError("is a long id that a spreadsheet has rounded; export it as text")
    label = canonical(unicodedata.normalize("NFC", text))
    if not label:
        raise ValueError("is empty")
    if _SPOILED.fullmatch(label):
        raise ValueError("marks a missing value")
    if len(label) > MAX_LABEL:
        raise ValueError(f"has {len(label):,} characters; the limit is {MAX_LABEL}")
    return label


def parse_weight(text: str) -> float:
    """A probability or a count: 0.25, 0,25, 25%, 1/4 or 3."""
    if not text:
        raise ValueError("is empty")
    if re.fullmatch(r"[1-9][0-9]{0,2},[0-9]{3}", text):
        raise ValueError("could have a decimal comma or a thousands comma; write it without one")
    number = canonical(text) if text[-1] in ")]" else text.removesuffix("%").replace(",", ".")
    top, slash, bottom = number.partition("/")
    try:
        weight = float(top) / (float(bottom) if slash else 1) / (100 if text[-1] == "%" else 1)
    except (ValueError, ZeroDivisionError):
        raise ValueError("is not a number") from None
    if not 0 <= weight <= MAX_WEIGHT:
        raise ValueError(f"is not a number from 0 to {MAX_WEIGHT:g}")
    return weight


def weight_or_nan(text: str) -> float:
    with suppress(ValueError):
        return parse_weight(text)
    return float("nan")


def parse_flag(text: str) -> bool:
    flag = FLAGS.get(canonical(re.sub(r"(?<=\d),(?=\d)", ".", text)).lower())
    if flag is None:
        raise ValueError("is neither true nor false")
    return flag


def is_number(text: str) -> bool:
    return bool(re.fullmatch(r"[-+]?[0-9]+([.,][0-9]*)?([eE][-+]?[0-9]+)?", text.strip()))


def is_list(value: Any) -> bool:
    return isinstance(value, list | tuple)
