"""Readers for other people's maps, logs and automata. See docs/formats.md.

`text` turns bytes into text, and `kinds` tells a map from a log. A map goes through `cells` to
`maps`. Anything else becomes a pandas table in `tables`, `records` or `automata`, and `logs` reads
that with the help of `columns` and `labels`. Both routes fill in a `ParsedFile`.
"""
