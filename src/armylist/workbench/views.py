"""What the page is looking at, as a request; and a cache that keeps within a task's limits."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any, TypeVar, cast

from ..analysis.odds.armies import require_can_sample
from ..analysis.odds.battle_cache import BattleCache
from ..analysis.odds.cache import KeptOdds, OddsCache
from ..analysis.odds.results import Odds
from ..engines import kernel
from ..engines.sampler import Sampler, rolls_at_a_time
from ..runtime.campaign import Campaign, Prepared, prepare
from ..runtime.candidates import ArmyCandidate
from ..runtime.context import Context
from ..runtime.errors import RequestError
from ..runtime.format import is_battle
from ..runtime.inputs import BUILT_IN, in_range
from ..runtime.layout import ResolvedBattle
from ..runtime.request import make_request
from ..runtime.resolve import Resolved
from .battles import first_request
from .bodies import View
from .work import Task

T = TypeVar("T")
COPIES_IN_FULL, FEWEST_ROLLS = 10, 50  # a battle of more copies gets fewer rolls
_kept: KeptOdds = {}


def prepare_view(campaign: Campaign, view: View) -> Prepared:
    progress, inputs = in_range("Progress", view.progress, 0, 100), dict(view.inputs)
    mission, budget = view.mission, view.budget
    if view.group is not None and view.number is not None:
        inputs["number"] = view.number
    if view.army is not None and mission is not None:
        asked = make_request(campaign.inputs, mission, None, progress, budget, inputs=inputs)
        context = Context(campaign, asked)
        if budget is None and is_battle(campaign.missions[mission]):
            copy = first_request(ResolvedBattle(campaign, asked), view.army)
            if copy:
                budget, inputs = copy.budget, dict(copy.inputs) | inputs
        mission, budget = None, context.budget if budget is None else budget
    request = make_request(campaign.inputs, mission, view.army, progress, budget, inputs=inputs)
    prepared = prepare(campaign, request)
    for army in prepared.armies.values() if isinstance(prepared, Resolved) else ():
        require_can_sample(army)
    return prepared


def if_known(ask: Callable[[], T]) -> T | None:
    """The saved campaign may not know what the view names."""
    with suppress(RequestError):
        return ask()
    return None


def known_to(campaign: Campaign, view: View) -> View:
    """The view without the inputs that the saved campaign does not have yet."""
    known = {n: value for n, value in view.inputs.items() if n in campaign.inputs or n in BUILT_IN}
    return view.model_copy(update={"inputs": known})


def kernels_compiled() -> int:
    return len(cast(Any, kernel.fill).signatures)


class _LiveBattleCache(BattleCache):
    """It lets a task end between the copies of a battle."""

    def __init__(self, campaign: Campaign, task: Task) -> None:
        super().__init__(campaign)
        self.task, self.kernels = task, kernels_compiled()

    def sampler(self, army: ArmyCandidate) -> Sampler:
        if (kernels := kernels_compiled()) > self.kernels:
            self.kernels = kernels
            self.task.restart_clock()
        self.task.step()
        return super().sampler(army)


class LiveOddsCache(OddsCache):
    """Every one shares the odds that are kept, so an edit pays only for the pools that it moves."""

    def __init__(self, campaign: Campaign, rolls: int, task: Task) -> None:
        super().__init__(campaign, rolls, _kept, disk=task.work.disk)
        self.task, self.shared = task, _LiveBattleCache(campaign, task)
        self._most_rolls = rolls

    def of_army(self, army: ArmyCandidate, rolls: int | None = None, first: int = 0) -> Odds:
        """The first army with links compiles a second kernel. That is not the task's own time."""
        self.task.step()
        kernels = kernels_compiled()
        found = super().of_army(army, min(rolls or self.rolls, rolls_at_a_time(army.plan)), first)
        if kernels_compiled() > kernels:
            self.task.restart_clock()
        return found

    def seen(self, view: View) -> Odds | None:
        self.task.step()
        prepared = prepare_view(self.campaign, view)
        return self.of_whole(prepared, view.group, self._rolls_for(prepared))

    def seen_by_number(self, view: View, numbers: Sequence[int]) -> Mapping[int, Odds | None]:
        """Of each copy of the view's group, from one sample."""
        battle = prepare_view(self.campaign, view.whole)
        if not isinstance(battle, ResolvedBattle) or view.group is None:
            raise RequestError("Only the groups of a battle have numbers.")
        self.rolls = self._rolls_for(battle)
        return self.by_number(battle, view.group, numbers)

    def _rolls_for(self, prepared: Prepared) -> int:
        copies = prepared.layout.source.size.copies if isinstance(prepared, ResolvedBattle) else 1
        return max(self._most_rolls * COPIES_IN_FULL // max(copies, COPIES_IN_FULL), FEWEST_ROLLS)
