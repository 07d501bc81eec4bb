"""Odds across a campaign: many requests, each quick, the same on every run, and kept."""

from collections.abc import Callable, Hashable, Sequence

from ...engines.sampler import seeds_from
from ...runtime.campaign import Campaign, Prepared
from ...runtime.candidates import ArmyCandidate
from ...runtime.errors import CannotFieldError
from ...runtime.format import Gate
from ...runtime.layout import ResolvedBattle
from ...runtime.pool import Pool
from ...runtime.request import Request
from ...runtime.resolve import Resolved, resolve
from ..disk_cache import NO_DISK, DiskCache
from ..grid import Grid, Pins
from .armies import exact_odds, rough_odds, sampled_odds
from .battle_cache import BattleCache
from .battle_sampler import Battles
from .battles import BattleSample
from .layout_cache import LayoutCache
from .requests import BATTLE_FORCES, mixed, refuse_group
from .results import ROUGH_ROLLS, Odds
from .separate import BattlePart, BattleParts
from .separate_odds import MOST_COPIES, SeparateOdds

ROLLS = 1_000
SEPARATE_ROLLS = 2  # times as many for each separate force, since a battle may hold several alike
ODDS_KEPT = 4_000
BATCHES_KEPT = 50_000  # of forces that were rolled in one call of the kernel

_Key = tuple[Pool, int, int, bool]  # a pool, rolls, the first seed, and whether it is unbounded
KeptOdds = dict[_Key, Odds]


class OddsCache:
    """An army's odds depend only on its pool. Missions share them, as do caches of one `kept`.

    `odds` and `at` take a request, and `of` takes a prepared one. They add up a battle of separate
    forces, which leaves it with no lineups and no `one_kind`. `of_whole` and `of_battle` have
    those, since they always sample whole battles.
    """

    def __init__(
        self,
        campaign: Campaign,
        rolls: int = ROLLS,
        kept: KeptOdds | None = None,
        pins: Pins | None = None,
        disk: DiskCache = NO_DISK,
    ) -> None:
        self.campaign, self.rolls, self.pins = campaign, rolls, pins or {}
        self.disk = disk
        self._kept = {} if kept is None else kept
        self._battles: dict[Hashable, Odds] = {}
        self._added_up: dict[Hashable, Odds | None] = {}
        self._rolled: dict[Hashable, Battles] = {}
        self._prepared: dict[Request, Prepared] = {}
        self._signatures: dict[tuple[ResolvedBattle, bool], Hashable] = {}
        self._parts: dict[ResolvedBattle, BattlePart | None] = {}
        self.shared = BattleCache(campaign)
        self.layouts = LayoutCache(self.shared)
        self._part_maker, self._separate = BattleParts(self.layouts), SeparateOdds(self.of_army)
        self.make_room()

    def make_room(self) -> None:
        """Call it between missions, so that the odds of one are all kept while it is in hand."""
        for results in (self._battles, self._added_up, self._rolled):
            results.clear()
        for by_request in (self._prepared, self._signatures, self._parts):
            by_request.clear()
        self._room = BATCHES_KEPT
        if len(self._kept) >= ODDS_KEPT:
            self._kept.clear()

    def grid(self, mission: str, gates: Sequence[Gate] = (), copies: int = 0) -> Grid:
        return Grid([self.campaign], mission, self.pins, gates, copies=copies)

    def prepared(self, request: Request) -> Prepared:
        if (found := self._prepared.get(request)) is None:
            found = self._prepared[request] = self.layouts.prepare(request)
        return found

    def resolved(self, mission: str, progress: int) -> Resolved:
        return resolve(self.campaign, self._request(mission, progress))

    def _request(self, mission: str, progress: int) -> Request:
        """With the inputs at their pins, or else at their defaults."""
        inputs = tuple(sorted(pair for pair in self.pins.items() if pair[0] != "progress"))
        return Request(mission, progress=progress, inputs=inputs)

    def at(self, mission: str, progress: int) -> Odds | None:
        return self.odds(self._request(mission, progress))

    def odds(self, request: Request, group: str | None = None) -> Odds | None:
        """None if nothing can be fielded."""
        step = self.prepared(request)
        return self._of_separate(step, group) or self.of_whole(step, group)

    def fields(self, step: Prepared, group: str | None = None, rolls: int | None = None) -> bool:
        """Whether it gives a force, or a copy of the group."""
        if isinstance(step, Resolved):
            return bool(step.candidates)
        if group is None and self.separate(step):
            return True
        return bool(self._of_separate(step, group, rolls) or self.of_whole(step, group, rolls))

    def of(self, step: Prepared, group: str | None = None, rolls: int | None = None) -> Odds:
        """For a step that is known to field something."""
        if isinstance(step, Resolved):
            return mixed(step, lambda army: self.of_army(army, rolls), step.weights)
        return self._of_separate(step, group, rolls) or self.of_battle(step, group, rolls)

    def by_number(
        self, battle: ResolvedBattle, group: str, numbers: Sequence[int]
    ) -> dict[int, Odds | None]:
        """These copies of a group, from one sample. None for a copy that is never fielded."""
        size = _rolls_of(battle, self.rolls)
        if (part := self.separate(battle)) and len(numbers) <= MOST_COPIES:
            found = {n: self._separate.of(part, SEPARATE_ROLLS * size, group, n) for n in numbers}
            if all(found.values()):
                return found
        return BattleSample(battle, group, self.shared).by_number(numbers, size)

    def identity(self, step: Prepared, *, with_reasons: bool = False) -> Hashable:
        """Steps with equal identities give the same units for every seed."""
        if isinstance(step, Resolved):
            return step
        if part := self.separate(step):  # it always fields, so it has no reasons
            return part.key
        if (key := (step, with_reasons)) not in self._signatures:
            self._signatures[key] = self.shared.signature(step, with_reasons=with_reasons)
        return self._signatures[key]

    def separate(self, step: Prepared) -> BattlePart | None:
        """None unless it is a battle of separate forces."""
        if isinstance(step, Resolved):
            return None
        if step not in self._parts:
            self._parts[step] = self._part_maker.of(step)
        return self._parts[step]

    def is_sampled_whole(self, step: Prepared) -> bool:
        """Whether it is a battle whose forces are linked, or too many to add up."""
        return isinstance(step, ResolvedBattle) and (
            step.layout.source.size.copies > MOST_COPIES or not self.separate(step)
        )

    def _of_separate(
        self, step: Prepared, group: str | None, rolls: int | None = None
    ) -> Odds | None:
        if self.is_sampled_whole(step) or not (part := self.separate(step)):
            return None
        assert isinstance(step, ResolvedBattle)
        size = SEPARATE_ROLLS * _rolls_of(step, rolls or self.rolls)
        number = dict(step.request.inputs).get("number")
        if (key := (part.key, group, number, size)) not in self._added_up:
            copy = None if number is None else int(number)
            self._added_up[key] = self._separate.of(part, size, group, copy)
        return self._added_up[key]

    def of_whole(
        self, prepared: Prepared, group: str | None = None, rolls: int | None = None
    ) -> Odds | None:
        """Of a force, or of a battle that is sampled whole. None if nothing can be fielded."""
        if isinstance(prepared, Resolved):
            refuse_group(prepared, group)
            return self.of(prepared, None, rolls) if prepared.candidates else None
        try:
            return self.of_battle(prepared, group, rolls)
        except CannotFieldError:
            return None

    def of_battle(
        self, battle: ResolvedBattle, group: str | None = None, rolls: int | None = None
    ) -> Odds:
        """Raises CannotFieldError if no seed fields anything."""
        size = _rolls_of(battle, rolls or self.rolls)
        number = dict(battle.request.inputs).get("number")
        signature = self.identity(battle, with_reasons=True)
        if (odds := self._battles.get(key := (signature, group, group and number, size))) is None:
            sample = BattleSample(battle, group, self.shared)
            if size <= min(ROUGH_ROLLS, sample.at_a_time):
                odds = sample.odds_of([self._first_battles(sample, signature, size)], size)
            else:
                odds = self.disk.kept(key, lambda: sample.odds(size))
            self._battles[key] = odds
        return odds

    def _first_battles(self, sample: BattleSample, signature: Hashable, size: int) -> Battles:
        """One small sample serves the whole battle, each group and each copy."""
        if (battles := self._rolled.get((signature, size))) is None:
            battles = sample.sampler.roll(seeds_from(0, size))
            if (room := self._room - len(battles.forces) - 1) > 0:
                self._rolled[signature, size], self._room = battles, room
        return battles

    def of_army(self, army: ArmyCandidate, rolls: int | None = None, first: int = 0) -> Odds:
        """Exact if the army has no more lineups than there would be rolls."""
        size = rolls or self.rolls
        key = army.pool, size, first, False
        if size == ROUGH_ROLLS and not first:
            return self._keep(key, lambda: rough_odds(army, size))
        return self._keep(key, lambda: exact_odds(army, size) or sampled_odds(army, size, first))

    def unbounded(self, army: ArmyCandidate, rolls: int | None = None) -> Odds:
        """What the weights alone give, if the last of the budget played no part."""
        size = rolls or self.rolls
        return self._keep(
            (army.pool, size, 0, True), lambda: rough_odds(army, size, unbounded=True)
        )

    def _keep(self, key: _Key, work: Callable[[], Odds]) -> Odds:
        """A small sample is made as quickly as it could be stored."""
        if (odds := self._kept.get(key)) is None:
            if len(self._kept) >= 10 * ODDS_KEPT:
                self.make_room()
            pool, rolls, first, unbounded = key
            disk = NO_DISK if unbounded or rolls <= ROUGH_ROLLS else self.disk
            made_from = pool.army, pool.problem, pool.entries, pool.minimum_keys, rolls, first
            odds = self._kept[key] = disk.kept(made_from, work)
        return odds


def _rolls_of(battle: ResolvedBattle, wanted: int) -> int:
    return min(wanted, max(BATTLE_FORCES // max(battle.layout.source.size.copies, 1), 1))
