"""What a visitor has pasted or uploaded, with their corrections. It is not yet their world."""

from dataclasses import dataclass, field

from core.io.describe import preview
from core.io.links import Source
from core.io.readers.parsed import ParsedFile
from core.io.world_file import to_text
from core.worlds.world import Log, World

from ...context import PageContext

QUICK_BYTES, QUICK_SLOW_BYTES = 800_000, 20_000  # of a file, and of a workbook or a graph
MOST_EDITED_ROWS = 500  # a longer log is not put in the text box


@dataclass
class Draft:
    data: bytes
    name: str = ""  # of an uploaded file; empty for text
    kind: str | None = None
    meanings: dict[str, str] = field(default_factory=dict)  # by symbol, or by column number
    options: dict[str, str] = field(default_factory=dict)
    _read: tuple[dict[str, str], ParsedFile, World | None] | None = None

    @classmethod
    def of_world(cls, source: Source, world: World) -> "Draft":
        """A world that is in use already, as its saved file."""
        long = isinstance(source, Log) and len(source.rows) > MOST_EDITED_ROWS
        parsed = ParsedFile("world", "your world", source=source)
        return cls(b"" if long else to_text(source).encode(), _read=({}, parsed, world))

    def overrides(self) -> dict[str, str]:
        """The corrections as `--symbols` or `--columns` would give them."""
        if self.kind == "map":
            return {"symbols": ",".join(f"{k}={v}" for k, v in self.meanings.items())}
        pairs = [*((role, number) for number, role in self.meanings.items()), *self.options.items()]
        return {"columns": ",".join(f"{k}={v}" for k, v in pairs)} if self.kind else {}

    def read(self, ctx: PageContext) -> tuple[ParsedFile, World | None]:
        """Read once for each set of corrections."""
        overrides = self.overrides()
        if self._read is None or self._read[0] != overrides:
            arguments = self.data, overrides.get("symbols"), overrides.get("columns"), self.name
            slow = self.data.startswith(b"PK") or b"->" in self.data[:2000]
            quick = len(self.data) <= (QUICK_SLOW_BYTES if slow else QUICK_BYTES)
            found = ctx.compute(preview, *arguments, quick=quick, label="Reading the file")
            self._read = overrides, *found
        return self._read[1:]

    @property
    def readable(self) -> bool:
        return self._read is not None and self._read[2] is not None

    def edited(self, data: bytes) -> "Draft":
        """Corrections outlast an edit, but not a new first line, which may be another file's."""
        if self.data.lstrip().partition(b"\n")[0] != data.lstrip().partition(b"\n")[0]:
            return Draft(data)
        return Draft(data, "", self.kind, dict(self.meanings), dict(self.options))

    def start_over(self, kind: str | None = None) -> None:
        self.kind, self.meanings, self.options = kind, {}, {}

    def correct(self, place: int, meaning: str) -> None:
        assert self._read is not None  # a correction is made on a preview
        self.kind, parts = self._read[1].kind, self._read[1].parts
        if self.kind == "map":
            self.meanings[parts[place][0]] = meaning
            return
        # The one column that had this role takes the other's, so that a swap is one step. A column
        # with no role yet joins it, as the parts of a state do.
        roles = [role for _, role in parts]
        joins = roles[place] is None and meaning in ("state", "next_state")
        if roles.count(meaning) == 1 and meaning != "ignore" and not joins:
            roles[roles.index(meaning)] = roles[place]
        roles[place] = meaning
        self.meanings = {str(number): role for number, role in enumerate(roles, 1) if role}

    def answer(self, option: str, value: str) -> None:
        self.kind, self.options[option] = "log", value


@dataclass
class Drafts:
    """A file stands in front of the text. Whatever takes its place, it can be brought back."""

    examples: dict[str, Draft] = field(default_factory=dict)
    text: Draft | None = None
    file: Draft | None = None
    earlier: Draft | None = None  # the file that was last set aside
    arriving: Draft | None = None  # an upload that is not yet read, or that was refused

    def show(self, file: Draft | None) -> None:
        """Show this file, or else the text. A bad file is never set aside in a good one's place."""
        if self.earlier is file:
            self.earlier = None
        if self.file and (self.file.readable or self.earlier is None):
            self.earlier = self.file
        self.file, self.arriving = file, None
