"""A battle's layout: all that needs no seed about its groups, their copies and its missions."""

from typing import NamedTuple

from .candidates import refuse_too_large, refuse_under_exact
from .context import Context, Index
from .errors import RequestError
from .format import (
    MAX_BATTLE_PARTS,
    MAX_BATTLE_SUPPLY,
    MAX_BATTLE_UNITS,
    MAX_COPIES,
    MAX_EFFORT,
    MAX_MISSION_DEPTH,
    MAX_WEIGHT,
    CurvePoint,
    Fielding,
    GroupData,
    MissionData,
    has_source,
    value_at,
    whole,
)
from .inputs import InputValue
from .plan import effort, most_units
from .pool import Pool, build_pool
from .reasons import KeyPath, Reason
from .request import Request
from .resolve import army_weights


class Size(NamedTuple):
    """The most that a part of a battle can field."""

    copies: int = 0
    parts: int = 0  # its copies, counted in every alternative
    units: int = 0
    unpaid: int = 0  # the units that the supply does not bound: free ones, and those of lists
    supply: int = 0  # of its own, beyond what it is handed


class OneForce(NamedTuple):
    """A draw among armies or lists. The request's budget is the most that it can be handed."""

    request: Request
    pools: tuple[Pool, ...]  # of the armies in play, at that budget
    size: Size


class Option(NamedTuple):
    weight: float
    layout: "Layout"


class MissionChoice(NamedTuple):
    options: tuple[Option, ...]
    out: dict[str, Reason]
    size: Size


class Copy(NamedTuple):
    group: str
    number: int
    chance: float
    share: float
    budget: int | None  # its own, in place of a share
    source: OneForce | MissionChoice


class Groups(NamedTuple):
    copies: tuple[Copy, ...]
    carry_over: bool
    size: Size


class Layout(NamedTuple):
    mission: str
    budget: int | None  # its own, where it is handed none
    limits: tuple[tuple[str, int], ...]
    source: OneForce | MissionChoice | Groups


class ResolvedBattle:
    """A request for a battle, ready for any seed. Past a limit, it raises RequestError."""

    def __init__(self, index: Index, request: Request) -> None:
        self.index, self.request = index, request
        self._units_per_supply = self._work_per_unit = 0.0
        self._made: dict[tuple[Request, int], Layout] = {}
        self.layout = self._mission(request, 1)
        context = Context(index, request)
        self.budget, self.inputs = context.budget, context.declared_values()
        size = self.layout.source.size
        if self.budget + size.supply > MAX_BATTLE_SUPPLY:
            raise self._too_large(f"{MAX_BATTLE_SUPPLY} supply")
        units = min(size.units, size.unpaid + (self.budget + size.supply) * self._units_per_supply)
        if units > MAX_BATTLE_UNITS:
            raise self._too_large(f"{MAX_BATTLE_UNITS} units")
        if units * self._work_per_unit > MAX_EFFORT:
            raise self._too_large(f"{MAX_EFFORT} for tries times units times entries")

    def _mission(self, request: Request, depth: int) -> Layout:
        """The request's budget is the most that the mission is handed."""
        if depth > MAX_MISSION_DEPTH:
            raise self._too_large(f"{MAX_MISSION_DEPTH} missions inside each other")
        context = Context(self.index, request)
        mission = self.index.missions[request.mission or ""]
        own = context.budget_of(mission) if request.budget is None else None
        inner = with_inputs(request, budget=context.values["budget"])
        inner = inner._replace(budget=request.budget if own is None else own)
        if "groups" in mission:
            source: OneForce | MissionChoice | Groups = self._groups(mission, context, inner, depth)
        else:
            source = self._source(mission, inner._replace(group=""), depth)
        limits = mission.get("battle_limits", ())
        counts = tuple((each["name"], context.count(each, "max", each["max"])) for each in limits)
        return Layout(mission["id"], own, counts, source)

    def _groups(
        self, mission: MissionData, context: Context, request: Request, depth: int
    ) -> Groups:
        listed: list[tuple[GroupData, int, float, float, int | None]] = []
        for group in mission["groups"]:
            for number in range(
                1, whole(_value(context, group, "count", group["count"], MAX_COPIES + 1)) + 1
            ):
                context.values["number"], earlier = number, context.values["number"]
                chance = _value(context, group, "chance_pct", group["chance_pct"], 100) / 100
                share = _value(context, group, "share", group["share"], MAX_WEIGHT)
                if chance > 0 and share > 0 and not context.why_closed("groups", group):
                    listed.append((group, number, chance, share, context.budget_of(group)))
                context.values["number"] = earlier
                if max(len(listed), number) > MAX_COPIES:
                    raise self._too_large(f"{MAX_COPIES} copies")
        sure = 0.0  # the shares that are always there
        for _, _, chance, share, own in listed:
            sure += share if own is None and chance >= 1 else 0.0
        carry_over, copies, size = not mission.get("no_carry_over"), [], Size()
        for group, number, chance, share, own in listed:
            most = request.budget if own is None else own
            if own is None and most and not carry_over:
                most = min(most, whole(most * share / (sure if chance >= 1 else sure + share)) + 1)
            inner = with_inputs(request, number=number, **({} if own is None else {"budget": own}))
            progress = min(max(request.progress + group["progress_offset"], 0), 100)
            drawn_from = group if has_source(group) else mission
            name = group["id"] if drawn_from is group else ""
            source = self._source(
                drawn_from, inner._replace(progress=progress, budget=most, group=name), depth
            )
            copies.append(Copy(group["id"], number, chance, share, own, source))
            size = Size(*map(sum, zip(size, source.size, Size(1, 1, 0, 0, own or 0), strict=True)))
            self._check(size)
        return Groups(tuple(copies), carry_over, size)

    def _source(self, thing: Fielding, request: Request, depth: int) -> OneForce | MissionChoice:
        context = Context(self.index, request)
        if "drawn_missions" in thing:
            return self._choice(thing, context, depth)
        if request.budget is None:
            raise RequestError(f"{thing['id']} has no budget to spend. Give it or its mission one.")
        units = unpaid = 0
        for each in self.index.data["lists"] if thing["lists"]["faction"] else ():
            if each["faction"] == thing["lists"]["faction"]:
                units = unpaid = max(units, sum(part["count"] for part in each["units"]))
        pools = []
        for army, weight in army_weights(context):
            if not isinstance(weight, Reason):
                pools.append(pool := build_pool(army, context))
                if pool.problem.fill == "exact":
                    refuse_under_exact(army)
                refuse_too_large(pool)
                most = most_units(pool.problem)
                self._work_per_unit = max(self._work_per_unit, effort(pool.problem) / max(most, 1))
                for entry in pool.entries:
                    if entry.price:
                        self._units_per_supply = max(
                            self._units_per_supply, entry.heads() / entry.price
                        )
                units = max(units, most)
                unpaid = max(unpaid, sum(e.cap * e.heads() for e in pool.entries if not e.price))
        return OneForce(request, tuple(pools), Size(0, 0, units, unpaid, 0))

    def _choice(self, thing: Fielding, context: Context, depth: int) -> MissionChoice:
        options, out, size = [], {}, Size()
        at: KeyPath = context.source()[1]
        for option in thing["drawn_missions"]:
            mission = self.index.missions[option["mission"]]
            request, path = (
                context.request._replace(mission=mission["id"], group=None),
                (*at, "missions", mission["id"]),
            )
            if request.budget is None and mission["budget"]:  # so that its own is the input
                request = request._replace(
                    inputs=tuple(p for p in request.inputs if p[0] != "budget")
                )
            weight = context.weight(option, option["weight"])
            reason = Context(self.index, request).why_closed(
                "missions", mission
            ) or context.why_gated(path, option)
            if reason or weight <= 0:
                out[mission["id"]] = reason or Reason(
                    "no_mission_weight", path, (context.progress,)
                )
                continue
            if (layout := self._made.get((request, depth))) is None:
                layout = self._made[request, depth] = self._mission(request, depth + 1)
            options.append(Option(weight, layout))
            its = layout.source.size
            its = its._replace(supply=its.supply + (layout.budget or 0))
            size = Size(*map(max, size, its))._replace(parts=size.parts + its.parts + 1)
            self._check(size)
        return MissionChoice(tuple(options), out, size)

    def _check(self, size: Size) -> None:
        if size.copies > MAX_COPIES:
            raise self._too_large(f"{MAX_COPIES} copies")
        if size.parts > MAX_BATTLE_PARTS:
            raise self._too_large(
                f"{MAX_BATTLE_PARTS} copies and missions over all its alternatives"
            )

    def _too_large(self, limit: str) -> RequestError:
        return RequestError(
            f"The battle {self.request.mission} could pass the limit of {limit}. Make it smaller."
        )


def _value(
    context: Context, group: GroupData, key: str, curve: list[CurvePoint], most: float
) -> float:
    return context.scaled(group, key, value_at(curve, context.progress), most)


def with_inputs(request: Request, **inputs: InputValue) -> Request:
    return request._replace(inputs=tuple(sorted({**dict(request.inputs), **inputs}.items())))
