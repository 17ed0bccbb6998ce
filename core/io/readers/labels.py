"""The names of a log's states and actions, and notes on those that may be slips."""

import re
from collections import defaultdict
from difflib import get_close_matches

import pandas as pd

from ...errors import InputError, quoted
from .parsed import Choices, ParsedFile
from .tables import where
from .values import is_number

MOST_NOTES = 3
_NO_NUMBER = {"n/a", "na", "null", "inf", "-inf", "infinity", "?"}


def number_labels(parsed: ParsedFile, cells: pd.Series, choices: Choices) -> pd.Categorical:
    """The cells, numbered by their labels in natural order."""

    def found(label: str) -> str:
        return f"{where((cells == label).sort_index())}: {quoted(label)}"

    labels = list(cells.unique())
    words = [label for label in labels if not all(map(is_number, label.strip("()").split(", ")))]
    if 0 < len(words) < len(labels) and {word.lower() for word in words} <= _NO_NUMBER:
        raise InputError(f"{found(words[0])} marks a missing value.")
    cases = defaultdict(list)
    for label in labels:
        cases[label.casefold()].append(label)
    if clashes := sorted((group for group in cases.values() if group[1:]), key=_one_word):
        one, other = clashes[0][:2]
        question = (
            f"{found(other)} and {quoted(one)} differ only in letter case. Are they the same?"
        )
        if choices.settle(parsed, "case", _one_word(clashes[0]) or None, question):
            parsed.notes.append(f"Read {quoted(other)} as {quoted(one)}: letter case is ignored.")
            cells = cells.map({label: cases[label.casefold()][0] for label in labels})
    uses = cells.value_counts().to_dict()
    if words and (len(words) <= len(uses) / 10 or cells.isin(words).sum() == 1 < len(uses) - 1):
        parsed.notes.append(
            f"{found(words[0])} is kept as a label, though most others are numbers."
        )
    for rare, usual in _near_matches(uses)[:MOST_NOTES]:
        parsed.notes.append(
            f"{found(rare)} nearly matches {quoted(usual)}, and is kept as a label of its own. "
            "If they are the same, correct the file."
        )
    return pd.Categorical(cells, sorted(uses, key=_natural_order))


def _one_word(spellings: list[str]) -> bool:
    """Up, up and UP are one word. But r and R, or aB3 and Ab3, may well be two names."""
    plain = all(s in (s.lower(), s.upper(), s.title(), s.capitalize()) for s in spellings)
    return plain and bool(re.fullmatch(r"[^\W\d_]{2}[\w -]*", spellings[0]))


def _near_matches(uses: dict[str, int]) -> list[tuple[str, str]]:
    """Pairs of a rarer label and a commoner one, which differ by punctuation or by a typo."""
    alike = defaultdict(list)
    for label in uses:  # the commonest first
        # Signs and primes carry meaning, as in x+ and x-, or R and R'.
        pieces = re.findall(r"-?\d+(?:\.\d+)?|[^\W\d_]|[+'′<>]|-$|^-", label)
        unpadded = tuple(
            piece.strip("0") if "." in piece else piece.lstrip("0") for piece in pieces
        )
        alike[unpadded or label].append(label)
    pairs = {label: group[0] for group in alike.values() for label in group[1:]}
    if len(pairs) > max(MOST_NOTES, len(uses) / 2) or any(group[3:] for group in alike.values()):
        pairs = {}  # punctuation is part of these names, as in a board X.O
    words = [label for label in uses if re.fullmatch(r"[^\W\d_]{3}\D*", label)]
    usual = [word for word in words if uses[word] >= 5]
    for word in [word for word in words if uses[word] == 1][:20]:
        shuffled = [other for other in usual if sorted(other) == sorted(word) and word[3:]]
        if close := get_close_matches(word, usual, 1, 0.8) or shuffled:
            pairs.setdefault(word, close[0])
    return sorted(pairs.items(), key=lambda pair: uses[pair[0]])


def _natural_order(label: str) -> tuple[list[str | int], str]:
    """A sort key under which 2 comes before 10, so that row order does not change the world."""
    pieces = re.split("([0-9]+)", label.casefold())
    return [int(piece) if place % 2 else piece for place, piece in enumerate(pieces)], label
