"""A campaign from another format, and a campaign as the files of another."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal

from ..authoring.edit.starter import STARTER
from ..authoring.edit.text.layout import dumps
from ..authoring.load.documents import Document, parse, read_documents
from ..authoring.load.folders import real
from ..authoring.load.opening import SourcePath, is_part, kind_of
from ..authoring.load.source import SourceCampaign
from ..authoring.load.tables import Table
from ..runtime.errors import CampaignError, RequestError, note, refusal
from ..runtime.reading import to_text
from .sheets.cells.grid import UTF_8
from .sources import load_campaign, load_source

ExportKind = Literal["json", "xlsx", "csv", "modkit", "jiangyu"]


def import_tables(
    paths: Sequence[Path],
    columns: Mapping[str, str] | None = None,
    encoding: str = UTF_8,
    onto: Table | None = None,
) -> SourceCampaign:
    """One campaign from workbooks, CSV files and folders of them.

    `columns` maps their headers to ours. `encoding` is that of the CSV files. `onto` is a campaign
    being updated: what the tables have no place for is kept from it.
    Raises MissingColumnError or EncodingError where one of those arguments may be the fix.
    """
    for path in paths:
        if not path.exists():
            raise refusal(path, "there is no such file or folder. Check the path.")
        if kind_of(path) != "sheets":
            raise refusal(
                path,
                "cannot be imported. Give workbooks, CSV files or folders of CSV files; or, "
                "alone, the ExtractedData folder that holds MENACE's ArmyTemplate.json.",
            )
    from .sheets.reading import read_sheets

    once_each = list({real(path): path for path in paths}.values())
    return SourceCampaign([read_sheets(once_each, columns, encoding, onto)])


def import_extracted(path: Path, budgets: tuple[int, int] | None) -> SourceCampaign:
    from .menace.extracted import read_extracted

    return SourceCampaign([read_extracted(path, budgets)])


def toml_bytes(source: SourceCampaign, path: Path) -> bytes:
    """The campaign as one new file, which has been loaded again."""
    text = dumps({"format": source.file.format, **source.written})
    SourceCampaign([parse(path, text)])
    return text.encode()


def require_folder_loads(sources: Sequence[Path], imported: Document) -> None:
    """An imported file must not break the campaign in whose folder it lands.

    The current folder often holds several that are given by name, so there it is only a note.
    """
    output, above = imported.path, real(imported.path).parents
    shared = [folder for folder in above if any(folder in real(s).parents for s in sources)][:1]
    marked = [folder for folder in above if (folder / STARTER).is_file()]
    for folder in dict.fromkeys([*above[:1], *shared, *marked]):
        if _would_break(folder, imported):
            cause = f"With this {output}, the folder {folder} does not load as one campaign."
            if folder != real(Path()):
                raise RequestError(
                    f"{cause} Choose a path outside it, or update it all with -o {folder}."
                )
            note(f"{cause} Give a campaign there by its file's name.")


def _would_break(folder: Path, new: Document) -> bool:
    """A folder counts as a campaign if it has several files, or the one that `init` writes."""
    if not any(folder.glob("*.toml")) or not is_part("toml", real(new.path).relative_to(folder)):
        return False
    try:
        files = SourceCampaign(read_documents(folder)).files
    except CampaignError:
        return False
    try:
        SourceCampaign([*(each for each in files if real(each.path) != real(new.path)), new])
    except CampaignError:
        return len(files) > 1 or files[0].path.name == STARTER
    return False


def exported(
    source: SourcePath, mods: Sequence[SourcePath], to: ExportKind, output: Path
) -> dict[Path, bytes]:
    if to in ("json", "xlsx") and output.suffix.lower() != f".{to}":
        raise RequestError(f"--to {to} writes a .{to} file. Try -o campaign.{to}.")
    if to == "json":
        return {output: to_text(load_campaign(source, mods).data).encode()}
    if to == "xlsx":
        from .sheets.workbook import workbook_bytes

        return {output: workbook_bytes(load_source(source, mods))}
    if output.is_file() or output.suffix.lower() in (".csv", ".json", ".kdl"):
        raise RequestError(f"--to {to} writes a folder of files. Try -o {output.stem}-{to}.")
    if to == "csv":
        from .sheets.csv import csv_files

        files = csv_files(load_source(source, mods))
    else:
        from .menace.export import patch_files

        if not mods:
            raise RequestError("A MENACE mod holds only changes. Give yours with --mod mine.toml.")
        name = real(output).name
        files = patch_files(load_source(source), load_source(source, mods), to, name)
    return {output / name: content for name, content in files.items()}
