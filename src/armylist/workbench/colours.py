"""Colours that stay with their things for as long as the workbench runs."""

from dataclasses import replace
from threading import Lock

from ..analysis.windows import Kind
from ..authoring.load.spans import KeyPath
from ..report.palette import NEUTRAL, Palette, Swatch, shade
from ..runtime.context import Index

KINDS: tuple[Kind, ...] = ("factions", "units", "armies", "lists")
OTHER_UNITS = ""  # in a chart, in place of an id


class Colours(Palette):
    """The report's palette for the first campaign. Later things take shades that are free."""

    def __init__(self, first: Index) -> None:
        super().__init__()
        self._first, self._lock = first, Lock()
        self._names: list[list[tuple[str, str]]] = []  # of the campaign last met
        self._swatches["units", OTHER_UNITS] = Swatch("Other units", NEUTRAL, "#000000", (-1, 0))
        self.meet(first)

    def meet(self, campaign: Index) -> None:
        """Colour what is new in this campaign, and label everything as it does."""
        names = [[(each["id"], each["name"]) for each in campaign.data[kind]] for kind in KINDS]
        with self._lock:
            if names == self._names:
                return
            self._names, fresh = names, Palette(self._first, campaign)
            taken = {(kind, swatch.order) for (kind, _), swatch in self._swatches.items()}
            for kind in KINDS:
                for name in getattr(campaign, kind):
                    offered = fresh[kind, name]
                    swatch = self._swatches.get((kind, name)) or _free(kind, offered, taken)
                    self._swatches[kind, name] = replace(swatch, label=offered.label)
                    taken.add((kind, swatch.order))

    def follow(self, path: KeyPath, name: str) -> None:
        """A renamed thing keeps its colour."""
        with self._lock:
            for kind, old in [key for key in self._swatches if key == path]:
                self._swatches[kind, name] = self._swatches[kind, old]


def _free(kind: Kind, swatch: Swatch, taken: set[tuple[Kind, tuple[int, int]]]) -> Swatch:
    while (kind, swatch.order) in taken:
        family, step = swatch.order
        order = (family + 1, step) if kind == "factions" else (family, step + 1)
        swatch = Swatch(swatch.label, *shade(kind, *order), order)
    return swatch
