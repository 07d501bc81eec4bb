"""For a mission whose inputs change its budget: its lists follow the budget, and so must its army.

The fit runs on even steps from the least budget to the most, in place of progress.
"""

from typing import Any, NamedTuple

from ...analysis.odds.cache import OddsCache
from ...analysis.reach import reach
from ...analysis.windows import window
from ...authoring.load.tables import Table
from ...runtime.campaign import Campaign
from ...runtime.request import Request
from ...runtime.resolve import Resolved, resolve

STEPS = 100


class Budgets(NamedTuple):
    least: int
    most: int

    @property
    def last_step(self) -> int:
        return min(STEPS, self.most - self.least)

    def at(self, step: int) -> int:
        return self.least + (self.most - self.least) * step // self.last_step

    def steps(self, campaign: Campaign, mission: str) -> list[Resolved]:
        return [
            resolve(campaign, Request(mission, progress=step, budget=self.at(step)))
            for step in range(self.last_step + 1)
        ]

    def army(self, army: Table) -> Table:
        """With a factor by budget in place of each curve."""
        return army | {"units": {name: self._entry(each) for name, each in army["units"].items()}}

    def _entry(self, entry: Any) -> Any:
        if isinstance(entry, int):
            return entry
        keys: Table = {}
        for key, value in (entry if isinstance(entry, dict) else {"weight": entry}).items():
            if key in ("weight", "min") and isinstance(value, list):
                points = [[self.at(step), factor] for step, factor in value]
                keys |= {key: 1, f"{key}_by": {"budget": points}}
            else:
                keys[key] = value
        return keys


def budgets_of(campaign: Campaign, name: str) -> Budgets | None:
    """None if progress alone sets the budget, or if a window makes progress matter in itself."""
    mission, *drawn_on = reach(campaign, name)
    if "factors" not in mission or any(len(window(thing)) <= STEPS for thing in drawn_on):
        return None
    requests = OddsCache(campaign).grid(name).requests
    budgets = {resolve(campaign, request).budget for request in requests}
    return Budgets(min(budgets), max(budgets)) if len(budgets) > 1 else None
