"""Numbers as every screen and message shows them."""

from collections.abc import Iterable
from decimal import Decimal
from math import floor
from typing import TYPE_CHECKING

from ..authoring.listing import run_texts

if TYPE_CHECKING:
    from ..authoring.load.source import SourceCampaign

HALF = 0.5 + 1e-9  # a half rounds up, even where its double is slightly too small
SURE = 1 - 1e-9  # a sum of many doubles that should be 1 is above this
SMALLEST = 1e-6  # that a message writes out
LISTED = 3  # items of a list that a message shows


def percent(chance: float) -> str:
    """Never 0% or 100% for what is only rare or nearly sure. The page's format.js has a copy."""
    if chance <= 0 or chance > SURE:
        return f"{floor(chance * 100 + HALF)}%"
    if chance < 0.001:
        return "<0.1%"
    if chance > 0.999:
        return ">99.9%"
    tenths = floor(chance * 1000 + HALF)
    return f"{floor(chance * 100 + HALF)}%" if 100 <= tenths <= 990 else f"{tenths / 10:.1f}%"


def decimal(value: float, digits: int) -> str:
    """So many significant digits, and never an exponent."""
    return f"{Decimal(f'{value:.{digits}g}'):f}"


def measured(value: float, digits: int) -> str:
    """As `decimal`, but what is nearly 0 is only said to be."""
    return f"<{decimal(SMALLEST, 1)}" if 0 < value < SMALLEST else decimal(value, digits)


def plural(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def ranges(numbers: Iterable[int]) -> str:
    """3, 4, 5 and 9 as "3-5, 9"."""
    shown = run_texts(numbers)
    return ", ".join(shown if len(shown) <= 6 else [*shown[:4], "...", shown[-1]])


def count_range(low: int, high: int) -> str:
    return str(low) if low == high else f"{low}-{high}"


def amount(value: float) -> str:
    """A stat's total: four significant digits, or all that stand before the point."""
    return f"{value:.0f}" if abs(value) >= 1000 else decimal(round(value, 9) + 0.0, 4)


def contents(source: "SourceCampaign") -> str:
    """How many of each thing a campaign has."""
    file = source.file
    counts = [
        plural(len(file.inputs), "input"),
        plural(len(file.factions), "faction"),
        plural(len(file.units), "unit"),
        plural(len(file.armies), "army", "armies"),
        plural(len(file.lists), "list"),
        plural(len(file.missions), "mission"),
        plural(len(file.expect), "rule"),
    ]
    return ", ".join(count for count in counts if not count.startswith("0 "))
