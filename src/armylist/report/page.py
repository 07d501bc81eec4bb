"""A report as one HTML page that asks nothing of any host."""

import json
import zlib
from base64 import b64encode
from collections.abc import Mapping
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from ..analysis.wording import plural
from .bundle import vega_script
from .content import MOST_BATTLES, MOST_IN_FULL, Report
from .layers import HOVER, Spec, size
from .palette import theme
from .section import FORCES_SHOWN

FINDINGS_SHOWN = 10  # the rest are folded
OPENING = '<!doctype html>\n<html lang="en" data-generator="armylist report">'


def render(report: Report) -> str:
    templates = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["thousands"] = "{:,}".format
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return OPENING + templates.get_template("page.html").render(
        report=report,
        settings={"light": theme(), "dark": theme(dark=True), "hover": HOVER},
        vega=vega_script(),
        size=size,
        packed=packed,
        where=lambda place: place._replace(file=Path(place.file).name).where,
        plural=plural,
        findings_shown=FINDINGS_SHOWN,
        most_in_full=MOST_IN_FULL,
        most_battles=MOST_BATTLES,
        forces_shown=FORCES_SHOWN,
    )


def packed(charts: Mapping[str, Spec]) -> str:
    """Charts that stand together repeat much, so they are compressed together."""
    text = json.dumps(charts, separators=(",", ":"))
    return b64encode(zlib.compress(text.encode())).decode()


def is_report(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(OPENING)) == OPENING.encode()
