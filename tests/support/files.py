"""Campaigns from texts, and what is on disk."""

from pathlib import Path

from armylist.authoring.load.documents import parse
from armylist.authoring.load.source import SourceCampaign


def source_of(text, *mods):
    files = [parse(Path("campaign.toml"), text)]
    return SourceCampaign(files, [[parse(Path(f"mod{n}.toml"), mod)] for n, mod in enumerate(mods)])


def everything():
    """The content of each file under the current folder."""
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}
