"""Opening a campaign or a mod, whatever kind of file it is in."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ..authoring.load.opening import SourcePath, collector_paused, kind_of
from ..runtime.campaign import Campaign
from ..runtime.errors import refusal
from ..runtime.reading import read_compiled

if TYPE_CHECKING:
    from ..authoring.load.documents import Document
    from ..authoring.load.source import SourceCampaign


def load_campaign(source: SourcePath, mods: Sequence[SourcePath] = ()) -> Campaign:
    """A compiled campaign needs nothing outside the standard library."""
    if kind_of(source) == "json" and not mods:
        return Campaign(read_compiled(Path(source)))
    return load_source(source, mods).campaign


@collector_paused()
def load_source(source: SourcePath, mods: Sequence[SourcePath] = ()) -> "SourceCampaign":
    from ..authoring.load.source import SourceCampaign

    if kind_of(source) == "json":
        read_compiled(Path(source))  # it may be missing, or other JSON
        raise refusal(
            Path(source),
            "is a compiled campaign, which has no rules, comments or `extends` left to work on. "
            "Only roll, odds and diff read it, and with no mod. "
            "Give the TOML or the workbook that it was exported from.",
        )
    if kind_of(source) == "patch":
        raise refusal(Path(source), "is a MENACE mod. Give it with --mod, after the campaign.")
    files, layers = _documents(source), list[list["Document"]]()
    for mod in mods:
        if kind_of(mod) in ("json", "patch"):
            from .menace.patches import read_patch

            layers.append([read_patch(Path(mod), SourceCampaign(files, layers))])
        else:
            layers.append(_documents(mod, is_mod=True))
    return SourceCampaign(files, layers)


def _documents(source: SourcePath, is_mod: bool = False) -> list["Document"]:
    kind = kind_of(source)
    if kind == "sheets":
        from .sheets.reading import read_mod, read_sheets

        return [read_mod(Path(source)) if is_mod else read_sheets([Path(source)])]
    if kind == "extracted":
        from .menace.extracted import read_extracted

        return [read_extracted(Path(source))]
    from ..authoring.load.documents import read_documents, source_path

    return read_documents(source_path(source))
