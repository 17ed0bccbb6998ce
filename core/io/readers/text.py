"""From bytes to numbered lines, within the stated limits."""

import io
import re
import zipfile
from collections.abc import Iterator
from itertools import islice
from math import inf

from charset_normalizer import from_bytes

from ...errors import InputError, quoted

MAX_BYTES = 50_000_000
MAX_ROWS = 1_000_000
MAX_WORKBOOK = 20_000_000  # bytes, unpacked
MAX_SHEET_CELLS = 2_000_000
MOST_TITLES = 20  # lines of text that may stand above a map or a table, or below a map
HEAD_ROWS, HEAD = 200, 100_000  # enough rows, and characters, to tell the form of a file

Line = tuple[int, str]  # its number in the file, from 1, and its text
Row = tuple[int, list[str]]  # a line's number and its cells

_OTHER_FORMATS = {  # by their first bytes
    b"\x93NUMPY": "a numpy binary file (.npy). Write the array as text, with np.savetxt",
    b"\xd0\xcf\x11\xe0": "an old or locked workbook (.xls), or another Office file. Export CSV",
    b"\x1f\x8b": "a gzip archive. Unpack it first",
    b"PAR1\x15|\x89HDF": "a Parquet or HDF5 file. Save the table with to_csv",
    b"%PDF-|\x89PNG|\xff\xd8\xff": "a picture or a PDF. Type the map or the table as text",
    b"\x80[\x02-\x05]": "a pickle, which is never opened. Save it as CSV",
}
_FULL_WIDTH = re.compile("(?![，；｜＂])[！-～]")  # but for marks that would cut a cell in two
_NOT_TEXT = "Save the file as UTF-8 text; from a spreadsheet, export 'CSV UTF-8'."


def check_limit(what: str, count: int, unit: str, limit: int) -> None:
    if count > limit:
        raise InputError(f"The {what} has {count:,} {unit}; the limit is {limit:,}.")


def decode(data: bytes, notes: list[str]) -> str:
    check_limit("file", len(data), "bytes", MAX_BYTES)
    for signature, cause in _OTHER_FORMATS.items():
        if re.match(signature, data):
            raise InputError(f"This is {cause}.")
    if data.startswith(b"PK\x03\x04"):
        return _sheet_text(data, notes)
    # Mazes and tables are nothing like prose, so the library is given almost none to judge by that.
    encodings = ["utf_8", "utf_16", "utf_32", "cp1252"]
    found = from_bytes(data, steps=1, chunk_size=1, threshold=inf, cp_isolation=encodings).best()
    if found is None:
        raise InputError(f"The file is not text in an encoding that can be told. {_NOT_TEXT}")
    if found.encoding == "cp1252":
        notes.append("The text was read as Windows-1252. Check its accents and symbols.")
    return str(found)


def _sheet_text(data: bytes, notes: list[str]) -> str:
    """A workbook's largest sheet as tab-separated text, with a line for each row."""
    import pandas as pd

    try:
        _check_workbook(zipfile.ZipFile(io.BytesIO(data)))
        options = {"header": None, "dtype": object, "na_filter": False, "nrows": 2**20}
        sheets = pd.read_excel(io.BytesIO(data), None, engine="openpyxl", **options)
        name = max(sheets, key=lambda name: sheets[name].size)
    except InputError:
        raise
    except Exception:  # the zip, XML and workbook libraries each have errors of their own
        raise InputError("This zip archive is no whole .xlsx workbook. Export it as CSV.") from None
    if sum(not sheet.empty for sheet in sheets.values()) > 1:
        notes.append(f"Read only the workbook's largest sheet, {quoted(name)}.")
    # One long text may be shared by any number of cells.
    check_limit("sheet", sum(len(str(v)) for v in sheets[name].values.flat), "letters", MAX_BYTES)
    return sheets[name].to_csv(sep="\t", header=False, index=False)


def _check_workbook(book: zipfile.ZipFile) -> None:
    """A small archive can unpack to any size, and pandas fills in a sheet up to its last cell."""
    check_limit("unpacked workbook", sum(p.file_size for p in book.filelist), "bytes", MAX_WORKBOOK)
    cells = 0
    for xml in (book.read(name) for name in book.namelist() if "calcChain" not in name):
        unbroken = max(piece.count(b"<") for piece in re.split(rb"row>|si>", xml))
        check_limit("workbook", unbroken, "tags in one row or style sheet", 500_000)
        filled = re.findall(rb' r="([A-Z]+)([0-9]+)"[^<>/]*>', xml)
        width = max((int(letters, 36) for letters, _ in filled), default=0)  # a little too many
        cells += width * max((int(row) for _, row in filled), default=0)
    check_limit("workbook", cells, "cells, with the empty ones between them", MAX_SHEET_CELLS)


def tidy(text: str) -> str:
    """The text with plain line ends and spaces, no colors and no code fences, line for line."""
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ")
    text = re.sub(r"\x1b\[[0-9;]*[A-Za-z]", "", text.replace("\ufeff", ""))
    if not text.isascii():
        text = _FULL_WIDTH.sub(lambda found: chr(ord(found[0]) - 0xFEE0), text)
    if "```" in text:
        text = re.sub(r"(?m)^[ \t]*```[a-zA-Z]*[ \t]*$", "", text)
    if control := re.search(r"[\x00-\x08\x0e-\x1f]", text):
        raise InputError(f"Line {line_at(text, control.start())} holds binary data. {_NOT_TEXT}")
    if not text or text.isspace():
        raise InputError("The file is empty.")
    if (count := text.count("\n")) > 2 * MAX_ROWS + 100:  # room for a blank line after each row
        raise InputError(f"The file has {count:,} lines; the limit is {MAX_ROWS:,} rows.")
    return text


def line_at(text: str, position: int) -> int:
    return text.count("\n", 0, position) + 1


def lines(text: str) -> Iterator[str]:
    """Each line with its line end. As bytes, a large text takes a quarter of a StringIO's room."""
    return map(bytes.decode, io.BytesIO(text.encode()))


def head(text: str, count: int) -> list[Line]:
    """The first lines that are not blank, with their numbers and without trailing spaces."""
    filled = ((n, line.rstrip()) for n, line in enumerate(lines(text), 1) if not line.isspace())
    return list(islice(filled, count))


def skipped_above(text: str, number: int) -> list[str]:
    """A note on what stands above this line, if anything does."""
    above = [line for n, line in head(text[:HEAD], 1) if n < number and line.strip() != "["]
    return [f"Skipped the text above line {number}, {quoted(line)}." for line in above]
