"""The files of a new campaign."""

import re
from pathlib import Path

from ...runtime.errors import RequestError, quote
from ..load.schema import schema_text
from .writing import write_files

STARTER = "campaign.toml"


def starter_files(folder: Path, content: bytes) -> dict[Path, bytes]:
    """A new campaign, and then the schema with which editors check it."""
    schema = f"{schema_text()}\n".encode()
    return {folder / STARTER: content, folder / "campaign.schema.json": schema}


def new_campaign(name: str, content: bytes) -> dict[Path, bytes]:
    """Write `starter_files` in a new folder of this name, under the current one."""
    if not re.fullmatch(r'[^.\s/\\:*?"<>|][^/\\:*?"<>|]*', name):
        raise RequestError(
            f"{quote(name)} is not a plain folder name. Try one such as my-campaign."
        )
    try:
        Path(name).mkdir()
    except OSError as error:
        raise RequestError(
            f"The folder {quote(name)} cannot be made: {error.strerror}. Choose another name."
        ) from None
    files = starter_files(Path(name), content)
    write_files(files, overwrite=False)
    return files
