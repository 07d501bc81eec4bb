"""`import`, `export` and `runtime`: campaigns to and from other formats, and on to a game."""

import os
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

from typer import Argument, Option

from ..analysis.commands import command_line
from ..analysis.wording import contents
from ..authoring.edit.edits import edited
from ..authoring.edit.outputs import OutputGuard
from ..authoring.load.documents import parse
from ..authoring.load.opening import kind_of
from ..authoring.load.source import SourceCampaign
from ..authoring.load.tables import Table
from ..formats import exchange
from ..formats.runtimes import port_files, port_sources
from ..formats.sheets.cells.grid import UTF_8
from ..formats.sheets.csv import EncodingError
from ..formats.sheets.own.tables import ONE_UNIT, MissingColumnError
from ..formats.sheets.rules import updates
from ..formats.sources import load_source
from ..runtime.errors import RequestError
from .editing import Write, save_and_show
from .options import AsJson, CampaignPath, Mods, Overwrite
from .output import print_json, say

_KINDS = "json is what a game ships; xlsx and csv are sheets; modkit and jiangyu are MENACE mods."


def import_(
    paths: Annotated[
        list[Path],
        Argument(
            metavar="SOURCE...",
            help="Workbooks, CSV files or folders of them, or MENACE's ExtractedData folder.",
        ),
    ],
    output: Annotated[
        Path,
        Option(
            "--output", "-o", metavar="CAMPAIGN", help="A new TOML file, or a campaign to update."
        ),
    ],
    budgets: Annotated[
        tuple[int, int] | None,
        Option(metavar="FIRST LAST", help="For MENACE: the supply at progress 0 and at 100."),
    ] = None,
    columns: Annotated[
        list[str] | None,
        Option("--column", metavar="THEIRS=OURS", help='Map a header, such as "Gold=Cost".'),
    ] = None,
    encoding: Annotated[
        str, Option(metavar="NAME", help="Of the CSV files, such as cp1252.")
    ] = UTF_8,
    write: Write = False,
    as_json: AsJson = False,
) -> None:
    """Make a campaign from spreadsheets or from MENACE's data, or update one."""
    if kind_of(output) != "toml" or (not output.exists() and output.suffix.lower() != ".toml"):
        raise RequestError(f"import writes TOML, and {output} is not. Try -o campaign.toml.")
    guard = OutputGuard(paths)
    guard.require([output])
    sources = _Sources(paths, output, budgets, columns or [], encoding)
    if output.exists():
        old = load_source(output)
        new = sources.read(old.written)
        new = edited(old, updates(old.written, new.written))
        if output.is_file():
            exchange.require_folder_loads(paths, new.files[0])
        save_and_show(old, new, write, as_json, {})
        return
    source = sources.read(None)
    content = exchange.toml_bytes(source, output)
    exchange.require_folder_loads(paths, parse(output, content.decode()))
    guard.write({output: content}, overwrite=False)
    if as_json:
        print_json({"diff": "", "written": [str(output)]})
    else:
        say(f"Wrote {output}: {contents(source)}.")


class _Sources(NamedTuple):
    paths: list[Path]
    output: Path
    budgets: tuple[int, int] | None
    columns: list[str]
    encoding: str

    def read(self, onto: Table | None) -> SourceCampaign:
        if len(self.paths) == 1 and kind_of(self.paths[0]) == "extracted":
            if self.columns or self.encoding != UTF_8:
                raise RequestError("--column and --encoding are for tables, not MENACE's data.")
            return exchange.import_extracted(self.paths[0], self.budgets)
        if self.budgets:
            raise RequestError("--budgets is for MENACE's data. Set these in the Missions sheet.")
        try:
            return exchange.import_tables(self.paths, self._mapping(), self.encoding, onto)
        except EncodingError as error:
            command = self._command([], "NAME")
            fix = "Put its encoding, such as cp1252, shift_jis or utf-16, in place of NAME"
            raise RequestError(f"{error}\n{fix}:\n  {command}") from None
        except MissingColumnError as error:
            if not error.candidates:
                raise
            more, fix = [f"HEADER={error.needed}"], "Put the right one in place of HEADER"
            if error.needed == ONE_UNIT:
                more = [f"{header}={ONE_UNIT} {header}" for header in error.candidates]
                fix = "Give the table of units too, or keep the --column of each that is a unit"
            raise RequestError(f"{error}\n{fix}:\n  {self._command(more, self.encoding)}") from None

    def _mapping(self) -> dict[str, str]:
        mapping: dict[str, str] = {}
        for text in self.columns:
            theirs, _, ours = (part.strip() for part in text.rpartition("="))
            if not theirs or not ours:
                raise RequestError(
                    f'--column takes THEIRS=OURS, such as "Gold=Cost", not "{text}".'
                )
            if mapping.setdefault(theirs, ours) != ours:
                raise RequestError(f'--column maps "{theirs}" twice. Keep one.')
        return mapping

    def _command(self, more: list[str], encoding: str) -> str:
        words = ["armylist", "import", *map(str, self.paths), "-o", str(self.output)]
        words += [word for text in (*self.columns, *more) for word in ("--column", text)]
        words += ["--encoding", encoding] if encoding != UTF_8 else []
        return command_line(words)


def export(
    source: CampaignPath,
    to: Annotated[exchange.ExportKind, Option(help=_KINDS)],
    output: Annotated[
        Path,
        Option(
            "--output", "-o", metavar="PATH", help="A file for json and xlsx, or else a folder."
        ),
    ],
    mods: Mods = None,
    force: Overwrite = False,
) -> None:
    """Write a campaign in another format."""
    guard = OutputGuard([source, *(mods or [])])
    guard.require([output])
    files = exchange.exported(source, mods or [], to, output)
    guard.write(files, overwrite=force)
    _say_written(list(files))


def runtime(
    kind: Annotated[
        Literal["csharp", "godot", "js", "python"], Argument(help="The engine's language.")
    ],
    output: Annotated[Path, Option("--output", "-o", metavar="DIR", help="Where to write it.")],
    force: Overwrite = False,
) -> None:
    """Write the files that roll an exported campaign in a game engine."""
    files = {output / name: content for name, content in port_files(kind).items()}
    OutputGuard(port_sources(kind)).write(files, overwrite=force)
    _say_written(list(files))


def _say_written(paths: list[Path]) -> None:
    what = f"{len(paths)} files in " if len(paths) > 1 else ""
    say(f"Wrote {what}{os.path.commonpath(paths) or 'this folder'}.")
