"""Many battles at once. It mirrors the runtime's battle, and the tests hold it to that.

Each copy is rolled for all seeds together. The seeds that reach it with the same supply and memory
share one resolved request, and one call of the kernel.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...engines.packed import Counts, Floats, Ints, Seeds, ints
from ...engines.sampler import numbers, picked
from ...runtime.battle import Out, first_reason, joined, path_seed
from ...runtime.candidates import ArmyCandidate, Candidate
from ...runtime.entries import Part, count_named
from ...runtime.format import MAX_NUMBER
from ...runtime.layout import Copy, Groups, Layout, MissionChoice, OneForce, ResolvedBattle
from ...runtime.reasons import Reason
from ...runtime.request import Request
from ...runtime.resolve import Resolved, resolve
from ..reach import reach
from .battle_cache import BattleCache

Flags = NDArray[np.bool_]
Reweigh = Callable[[ArmyCandidate], tuple[Floats, Floats]]  # other weights and `after_pick`s


class CopyForces(NamedTuple):
    """One copy's forces from one army or list. A list is one pick of a single entry."""

    rows: Ints  # of the seeds
    resolved: Resolved
    candidate: Candidate
    counts: Counts
    steered: Flags
    request: Request  # whole: that of `resolved` lacks what the forces never read
    outer: Copy | None = None


class Occurrence(NamedTuple):
    """The seeds for which a mission was drawn, a copy was fielded, or one was skipped."""

    rows: Ints
    name: str  # the mission's id, or the copy's path
    outer: Copy | None = None
    budget: Ints | None = None  # of a fielded copy
    reason: Reason | None = None  # of a skipped one
    among: MissionChoice | None = None  # of a drawn mission


@dataclass
class Battles:
    """What some seeds gave. The three arrays have an element for each."""

    fielded: Flags
    spent: Ints  # of the supply that was handed
    own_budget: Ints
    forces: list[CopyForces] = field(default_factory=list)
    missions: list[Occurrence] = field(default_factory=list)
    copies: list[Occurrence] = field(default_factory=list)  # outermost ones only
    skipped: list[Occurrence] = field(default_factory=list)
    out: Out = field(default_factory=dict)  # why one of the seeds fielded nothing

    @classmethod
    def none(cls, seeds: int) -> "Battles":
        return cls(np.zeros(seeds, np.bool_), np.zeros(seeds, np.int64), np.zeros(seeds, np.int64))

    def take(self, places: Ints, part: "Battles") -> None:
        """Add what another try gave for the seeds at these places."""
        self.fielded[places] |= part.fielded
        self.spent[places] += part.spent
        self.own_budget[places] += part.own_budget
        self.forces += part.forces
        self.missions += part.missions
        self.copies += part.copies
        self.skipped += part.skipped


class _State(NamedTuple):
    """A row for each seed in hand. `memory` is `at_most`, then `recent`, then `include` or not."""

    rows: Ints
    supply: Ints | None
    memory: Ints

    def only(self, places: Ints) -> "_State":
        supply = None if self.supply is None else self.supply[places]
        return _State(self.rows[places], supply, self.memory[places])


class BattleSampler:
    def __init__(self, battle: ResolvedBattle, shared: BattleCache | None = None) -> None:
        self.battle, self.shared = battle, shared or BattleCache(battle.index)
        things, request = reach(battle.index, battle.request.mission or ""), battle.request
        limits = {each["name"] for thing in things for each in thing.get("battle_limits", ())}  # type: ignore[attr-defined]
        self.names = sorted({*limits, *dict(request.at_most)})
        self.decaying = sorted(battle.index._decaying & {t["id"] for t in things if "entries" in t})

    def roll(self, seeds: Seeds, reweigh: Reweigh | None = None) -> Battles:
        self._seeds, self._reweigh, request = seeds, reweigh, self.battle.request
        first = [dict(request.at_most).get(name, 2 * MAX_NUMBER) for name in self.names]
        first += [
            *(dict(request.recent).get(army, 0) for army in self.decaying),
            bool(request.include),
        ]
        supply = None if request.budget is None else np.full(len(seeds), request.budget)
        state = _State(np.arange(len(seeds)), supply, np.tile(ints(first), (len(seeds), 1)))
        return self._mission(self.battle.layout, "", state)

    def _seeds_at(self, path: str, rows: Ints) -> Seeds:
        return self._seeds[rows] + np.uint32(path_seed(0, path))

    def _mission(self, layout: Layout, path: str, state: _State) -> Battles:
        state = state._replace(memory=state.memory.copy())
        for name, most in layout.limits:
            column = self.names.index(name)
            state.memory[:, column] = np.minimum(state.memory[:, column], most)
        return self._source(layout.source, path, state, layout.budget)

    def _source(
        self, source: OneForce | MissionChoice | Groups, path: str, state: _State, own: int | None
    ) -> Battles:
        state = state if own is None else state._replace(supply=np.full(len(state.rows), own))
        if isinstance(source, OneForce):
            found = self._force(source, path, state)
        elif isinstance(source, MissionChoice):
            found = self._choose(source, path, state)
        else:
            found = self._groups(source, path, state)
        if own is not None:
            found.own_budget += own * found.fielded
            found.spent[:] = 0
        return found

    def _force(self, source: OneForce, path: str, state: _State) -> Battles:
        found, seeds = Battles.none(len(state.rows)), self._seeds_at(path, state.rows)
        base, asked = self.shared.reduced(source.request), self.battle.request.include
        assert state.supply is not None  # the layout has checked that
        for places in _equal_rows(np.column_stack([state.supply, state.memory])):
            supply = state.supply[places[0]].item()
            *memory, include = state.memory[places[0]].tolist()
            at_most = tuple(p for p in zip(self.names, memory, strict=False) if p[1] <= MAX_NUMBER)
            recent = tuple(
                p for p in zip(self.decaying, memory[len(self.names) :], strict=True) if p[1]
            )
            request = base._replace(
                budget=supply, at_most=at_most, recent=recent, include=asked * include
            )
            if not (resolved := self.shared.resolved(request)).candidates:
                real = request._replace(
                    progress=source.request.progress, inputs=source.request.inputs
                )
                found.out = found.out or resolve(self.battle.index, real).out
                continue
            found.fielded[places] = True
            chosen = picked(resolved.weights, seeds[places])
            for number, candidate in enumerate(resolved.candidates):
                if len(
                    own := places if len(resolved.candidates) == 1 else places[chosen == number]
                ):
                    counts, steered, found.spent[own] = self._fill(candidate, seeds[own])
                    found.forces.append(
                        CopyForces(
                            state.rows[own], resolved, candidate, counts, steered, source.request
                        )
                    )
        return found

    def _fill(self, candidate: Candidate, seeds: Seeds) -> tuple[Counts, Flags, Ints | int]:
        steered = np.zeros(len(seeds), np.bool_)
        if not isinstance(candidate, ArmyCandidate):
            return np.ones((len(seeds), 1), np.int16), steered, candidate.total
        sampler = self.shared.sampler(candidate)
        if self._reweigh:
            counts = sampler.reweighted(*self._reweigh(candidate), seeds)
        else:
            counts, steered = sampler.forces_on_every_core(seeds)
        return counts, steered, counts @ sampler.packed.price

    def _choose(self, source: MissionChoice, path: str, state: _State) -> Battles:
        found, seeds = Battles.none(len(state.rows)), self._seeds_at(path, state.rows)
        weights = np.tile([option.weight for option in source.options], (len(seeds), 1))
        found.out = dict(source.out)
        for drawn in range(len(source.options)):
            if not len(waiting := np.flatnonzero(~found.fielded)):
                break
            totals = weights[waiting].cumsum(axis=1)
            chosen = (totals <= (numbers(seeds[waiting], drawn) * totals[:, -1])[:, None]).sum(
                axis=1
            )
            weights[waiting, chosen] = 0
            for number in np.unique(chosen).tolist():
                places, layout = waiting[chosen == number], source.options[number].layout
                part = self._mission(layout, joined(path, layout.mission), state.only(places))
                rows = state.rows[places[part.fielded]]
                part.missions.append(Occurrence(rows, layout.mission, among=source))
                found.take(places, part)
                if not part.fielded.all():
                    found.out[layout.mission] = first_reason(part.out)
        found.out = dict(sorted(found.out.items()))
        return found

    def _groups(self, source: Groups, path: str, state: _State) -> Battles:
        size, state = len(state.rows), state._replace(memory=state.memory.copy())
        found, anything = Battles.none(size), np.zeros(size, np.bool_)
        paths = [joined(path, f"{copy.group}/{copy.number}") for copy in source.copies]
        present = [
            self._present(*pair, state.rows) for pair in zip(source.copies, paths, strict=True)
        ]
        dues, last_due = _dues(source, present, state.supply), np.zeros(size, np.int64)
        for copy, at, there, due in zip(source.copies, paths, present, dues, strict=True):
            if not len(places := np.flatnonzero(there)):
                continue
            share = None
            if due is not None:
                share = np.maximum(due - (found.spent if source.carry_over else last_due), 0)[
                    places
                ]
                last_due = np.where(there, due, last_due)
            inner = state.only(places)._replace(supply=share)
            part = self._copy(copy, at, inner)
            state.memory[places], anything[places] = inner.memory, True
            found.take(places, part)
            if not part.fielded.all():
                found.out[at] = first_reason(part.out)
        found.fielded |= ~anything
        if (unmet := found.fielded & (state.memory[:, -1] > 0)).any():
            found.fielded &= ~unmet
            found.out = {"include": Reason("include_unmet", ())}
        return found if found.fielded.all() else _without_failures(found, state.rows)

    def _present(self, copy: Copy, path: str, rows: Ints) -> Flags:
        if copy.chance >= 1:
            return np.ones(len(rows), np.bool_)
        return numbers(self._seeds_at(f"{path}/chance", rows)) < copy.chance

    def _copy(self, copy: Copy, path: str, state: _State) -> Battles:
        """It leaves in `state.memory` what the next copy sees."""
        part, asked = self._source(copy.source, path, state, copy.budget), state.memory[:, -1] > 0
        again = np.flatnonzero(asked & ~part.fielded)
        state.memory[:, -1] = 0
        if len(again):
            second = self._source(copy.source, path, state.only(again), copy.budget)
            part.take(again, second)
            part.out, state.memory[again, -1] = second.out, 1
        part.forces = [each._replace(outer=copy) for each in part.forces]
        part.missions = [each._replace(outer=copy) for each in part.missions]
        part.skipped = [each._replace(outer=copy) for each in part.skipped]
        budget = part.own_budget + (0 if state.supply is None else state.supply)
        part.copies = [Occurrence(state.rows[part.fielded], path, copy, budget[part.fielded])]
        if not part.fielded.all():
            part.own_budget += (copy.budget or 0) * ~part.fielded
            part.skipped.append(
                Occurrence(state.rows[~part.fielded], path, copy, None, first_reason(part.out))
            )
        for forces in part.forces if self.names or self.decaying else ():
            places, picks = state.rows.searchsorted(forces.rows), picks_of(forces.candidate)
            used = ints([[count_named(parts, name) for name in self.names] for parts in picks])
            state.memory[places, : len(self.names)] -= (
                forces.counts @ used * (state.memory[places, : len(self.names)] <= MAX_NUMBER)
            )
            if isinstance(forces.candidate, ArmyCandidate) and forces.candidate.id in self.decaying:
                state.memory[
                    places, len(self.names) + self.decaying.index(forces.candidate.id)
                ] += 1
        return part


def picks_of(candidate: Candidate) -> list[tuple[Part, ...]]:
    """What a pick brings, for each column of its counts."""
    if isinstance(candidate, ArmyCandidate):
        return [entry.brings for entry in candidate.pool.entries]
    return [candidate.parts]


def _equal_rows(table: Ints) -> list[Ints]:
    """The places of the rows, in rising order, for each distinct row."""
    order = np.lexsort(table.T)
    return np.split(order, np.flatnonzero((table[order[1:]] != table[order[:-1]]).any(axis=1)) + 1)


def _dues(source: Groups, present: list[Flags], supply: Ints | None) -> Iterator[Ints | None]:
    shares = [copy.share * (copy.budget is None) for copy in source.copies]
    total = so_far = left = np.zeros(len(present[0]) if present else 0)
    for share, there in zip(shares, present, strict=True):
        total, left = total + share * there, left + there * (share > 0)
    for share, there in zip(shares, present, strict=True):
        so_far, left = so_far + share * there, left - there * (share > 0)
        if supply is None or not share:
            yield None
        else:
            due = supply * so_far / np.where(total > 0, total, 1) + 0.0000001
            yield np.where(left == 0, supply, due.astype(np.int64))


def _without_failures(found: Battles, rows: Ints) -> Battles:
    """A seed that fields nothing leaves nothing behind."""

    def kept(own: Ints) -> Flags:
        return found.fielded[rows.searchsorted(own)]

    def visits(each: list[Occurrence]) -> list[Occurrence]:
        cut = [(visit, kept(visit.rows)) for visit in each]
        return [
            visit._replace(
                rows=visit.rows[keep], budget=None if visit.budget is None else visit.budget[keep]
            )
            for visit, keep in cut
            if keep.any()
        ]

    forces = [
        each._replace(rows=each.rows[keep], counts=each.counts[keep], steered=each.steered[keep])
        for each in found.forces
        if (keep := kept(each.rows)).any()
    ]
    spent, own_budget = found.spent * found.fielded, found.own_budget * found.fielded
    missions, copies, skipped = map(visits, (found.missions, found.copies, found.skipped))
    return Battles(found.fielded, spent, own_budget, forces, missions, copies, skipped, found.out)
