import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import InputError
from core.io.loading import read_world, understand
from core.worlds.grid import Grid

ROOM = ("..#.", ".##.", "....")


def grid(text, **overrides):
    return read_world(text.encode(), **overrides).grid


def moving_ai(rows):
    return f"type octile\nheight {len(rows)}\nwidth {len(rows[0])}\nmap\n" + "\n".join(rows)


def spelled(rows, wall, floor, between=""):
    return [between.join(wall if tile == "#" else floor for tile in row) for row in rows]


SPELLINGS = {
    **{wall: lambda rows, w=wall: "\n".join(spelled(rows, w, ".")) for wall in "#Xx%@█"},
    "dashes": lambda rows: "\n".join(spelled(rows, "X", "-")),
    "spaced out": lambda rows: "\n".join(spelled(rows, "#", ".", " ")),
    "Moving AI": lambda rows: moving_ai(spelled(rows, "T", "G")),
    "digits": lambda rows: "\n".join(spelled(rows, "1", "0")),
    **{
        f"matrix {between!r}": lambda rows, b=between: "\n".join(spelled(rows, "1", "0", b))
        for between in (",", ", ", ";", "\t", " ")
    },
    "savetxt": lambda rows: "\n".join(spelled(rows, f"{1:.18e}", f"{0:.18e}", " ")),
    "decimal commas": lambda rows: "\n".join(spelled(rows, "1,0", "0,0", ";")),
    "Python": lambda rows: (
        "maze = [\n" + "".join(f"  [{r}],\n" for r in spelled(rows, "1", "0", ", ")) + "]"
    ),
    "one line": lambda rows: str([[int(tile == "#") for tile in row] for row in rows]),
    "numpy": lambda rows: "[[" + "]\n [".join(spelled(rows, "1.", "0.", " ")) + "]]",
}

rooms = (
    st.tuples(st.integers(2, 6), st.integers(3, 9))
    .flatmap(
        lambda size: st.lists(
            st.text("#.", min_size=size[1], max_size=size[1]), min_size=size[0], max_size=size[0]
        )
    )
    .filter(lambda rows: "." in "".join(rows))
)


@pytest.mark.parametrize("spelling", SPELLINGS)
@given(rows=rooms)
def test_every_spelling_gives_the_same_grid(spelling, rows):
    assert grid(SPELLINGS[spelling](rows)) == Grid(tuple(rows))


MESSES = {
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "lower case": lambda text: text.lower().encode(),
    "upper case": lambda text: text.upper().encode(),
    "padding": lambda text: "".join(f"  {line} \n" for line in text.split("\n")).encode(),
    "blank rows": lambda text: ("\n" + text.replace("\n", "\n\n") + "\n \n").encode(),
    "title": lambda text: f"Homework 2, the small maze\n\n{text}".encode(),
    "comments": lambda text: f"# Exported: 2020-01-02\n# Source: class\n{text}".encode(),
    "fence": lambda text: f"```text\n{text}\n```\n".encode(),
}
CLEAN = {
    "#####\n#A  #\n# #B#": Grid(("#####", "#...#", "#.#G#"), start=(1, 1)),
    "SFF\nFHG": Grid(("...", ".HG"), start=(0, 0)),
    "%%%%%\n%P.G%\n%o %%": Grid(("#####", "#...#", "#..##"), start=(1, 1)),
    "0,1,S\n0,0,F": Grid((".#.", "..G"), start=(0, 2)),
    moving_ai([".@G", "SWO"]): Grid((".#.", ".##")),
    "abc\nca#": Grid(("abc", "ca#")),
    "WGWGWGWG\nWG>>VRGG": Grid(("####", "#.HG"), start=(1, 1)),
}


@pytest.mark.parametrize("mess", MESSES)
@pytest.mark.parametrize("text", CLEAN)
def test_a_messy_file_gives_the_clean_world(text, mess):
    assert read_world(MESSES[mess](text)).grid == CLEAN[text]


def test_short_lines_are_floor_only_where_spaces_are():
    assert grid("####\n# #\n#").rows == ("####", "#.#.", "#...")
    assert grid("....\n.#\n...").rows == ("....", ".###", "...#")
    assert grid("....\n.#", symbols="missing=floor").rows == ("....", ".#..")
    assert "line 2" in understand(b"....\n.#").notes[0]


def test_a_full_line_of_spaces_is_a_row_of_floor():
    assert grid("# # #\n     \n## ##").rows == ("#.#.#", ".....", "##.##")


def test_a_line_that_gives_the_size_is_skipped():
    assert grid("3 4\n" + "\n".join(ROOM)).rows == ROOM


def test_a_lay_file_is_pacman_even_with_no_pacman():
    assert grid("%%%%\n%.G%", name="ghosts.LAY").rows[1] == "#..#"


def test_a_convention_is_shown_and_can_be_overridden():
    parts = understand(b"0,1\n1,1").parts
    assert parts == [("0", "floor"), ("1", "wall")]
    assert grid("0,1\n1,1", symbols="0=wall, 1=floor").rows == ("#.", "..")
    assert grid("=.\n.,", symbols="==wall,,=hole").rows == ("#.", ".H")


@pytest.mark.parametrize(
    ("text", "symbol"),
    [
        ("#..\n#.X", "X"),
        ("#..\n.@#", "@"),
        ("...\n.*.", "*"),
        ("0001\n0201", "2"),
        ("...\n.-.", "-"),
    ],
)
def test_an_ambiguous_symbol_is_asked_about_and_the_answer_works(text, symbol):
    with pytest.raises(InputError, match=r"Line 2.*--symbols") as refusal:
        grid(text)
    assert f"{symbol}=?" in str(refusal.value)
    assert grid(text, symbols=f"{symbol}=goal").rows[1].count("G") == 1


def test_several_starts_mean_anywhere():
    reading = understand(b"S.S\n.#.")
    assert reading.source.start is None and "2 starts" in reading.notes[0]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("###\n###", "no floor"),
        ("+--+--+\n|  |  |\n+--+--+", "Line 1.*between cells"),
        (moving_ai(["...", ".."]), "Line 6 has 2 cells"),
        (moving_ai(["...", "..."]) + "\n...", "3 rows, but its height is 2"),
        ("0,1,0,0\n0,1\n0,0,0,1", "Line 2 is shorter"),
        ("####\n#\t#\n####", "Line 2 has a tab"),
        ("." * 513, "513.*512"),
        (".\n" * 2000, "2,000.*512"),
        (("." * 80 + "\n") * 80, "6,400 states.*5,000"),
        ("The quick brown fox jumps over the lazy dog!?", "Line 1"),
    ],
    ids=lambda value: value[:20],
)
def test_a_refusal_names_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        grid(text)


def test_a_bad_override_says_how_to_write_one():
    with pytest.raises(InputError, match="SYMBOL=MEANING"):
        grid("..", symbols=".=lava")
