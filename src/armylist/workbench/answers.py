"""What a view of the draft produces: odds, the trade of tries, forces and reasons."""

import functools

from ..analysis import why as reasons
from ..analysis.battle_limits import blame_limits
from ..analysis.commands import flags_of, roll_command
from ..analysis.explain import flags_alone, force_trace, texts, trace
from ..analysis.odds.results import Odds, Spread
from ..authoring.edit.changes import preview
from ..report import charts as specs
from ..report.series import TRADE_ROLLS, Trade, trade_of
from ..runtime.battle import Rolled, roll_battle
from ..runtime.campaign import Campaign, choose_seed
from ..runtime.context import Context, find
from ..runtime.errors import CannotFieldError
from ..runtime.force import Battle, roll
from ..runtime.generator import MASK
from ..runtime.inputs import inputs_text
from ..runtime.layout import ResolvedBattle
from ..runtime.pool import build_pool
from ..runtime.request import Request
from ..runtime.resolve import Resolved, resolve
from .battles import split
from .bodies import ForceRequest, Json, OddsRequest, View, WhyRequest
from .charting import NARROWEST
from .views import LiveOddsCache, if_known, known_to, prepare_view
from .work import Snapshot

ODDS_ROLLS = 10_000  # a margin of one point
FORCES = 5
SAMPLED_COPIES = 2_000  # in all the sample battles, though there is always one


def odds(now: Snapshot, body: OddsRequest) -> Json:
    campaign, view = preview(now.source, body.edits, now.task.step), body.view
    resolved = prepare_view(campaign, view.whole)
    answer: Json = {"budget": resolved.budget, "entries_out": {}, "forces": [], "saved": None}
    answer |= _seen(LiveOddsCache(campaign, ODDS_ROLLS, now.task), view)
    if isinstance(resolved, Resolved):
        answer["out"] = texts(resolved.out)
    else:
        answer |= {"split": split(resolved), "out": {}}
    if view.army is not None:
        army = campaign.armies[view.army]
        pool = build_pool(army, Context(campaign, resolved.request))
        answer["entries_out"] = texts(pool.out)
    if campaign is not now.saved.campaign and (now.dirty or body.edits):
        cache = LiveOddsCache(now.saved.campaign, ODDS_ROLLS, now.task)
        answer["saved"] = if_known(lambda: _seen(cache, known_to(cache.campaign, view)))
    first = choose_seed(body.seed)
    seeds = [(first + number) & MASK for number in range(FORCES)]
    if isinstance(resolved, ResolvedBattle):
        answer["forces"] = _sample_battles(now, resolved, seeds)
    else:
        for seed in seeds if answer["fielded"] else ():
            now.task.step()
            answer["forces"].append(roll(resolved, seed)[0].to_json())
    return answer


def trade(now: Snapshot, body: OddsRequest) -> Json:
    def trade_in(campaign: Campaign) -> Trade | None:
        resolved = prepare_view(campaign, known_to(campaign, body.view))
        army = resolved.armies.get(body.view.army or "") if isinstance(resolved, Resolved) else None
        if army is None or army.pool.problem.fill != "close":
            return None
        return trade_of(LiveOddsCache(campaign, TRADE_ROLLS, now.task), army)

    campaign = preview(now.source, body.edits, now.task.step)
    if not (found := trade_in(campaign)):
        return {"charts": []}
    saved, resolved = (
        if_known(lambda: trade_in(now.saved.campaign)),
        prepare_view(campaign, body.view),
    )
    spec = specs.tries_trade(
        found,
        f"At progress {resolved.request.progress}{inputs_text(resolved.request.inputs)}, "
        f"budget {resolved.budget:,}",
        saved=None if saved == found else saved,
        width=max(int(body.width), NARROWEST),
    )
    return {"charts": [{"name": "tries_trade", "spec": spec}]}


def force(now: Snapshot, body: ForceRequest) -> Json:
    """The command reads the files, so it replays an `unsaved` force only after a save."""
    resolved, seed = prepare_view(now.source.campaign, body.view.whole), choose_seed(body.seed)
    flags = flags_of(resolved.request, seed)
    if isinstance(resolved, Resolved):
        answer = trace(resolved, seed)
    else:
        battle, rolled = _roll_battle(now, resolved, seed)
        answer = battle.to_json()
        if body.path is not None:
            one = find("force", body.path, {each.force.path or "": each for each in rolled})
            answer = one.force.to_json() | {"trace": force_trace(resolved, *one)}
            flags = flags_alone(resolved, one) or flags
    return answer | {"command": roll_command(now.sources, flags), "unsaved": now.dirty}


def why(now: Snapshot, body: WhyRequest) -> Json:
    cache = LiveOddsCache(now.source.campaign, ODDS_ROLLS, now.task)
    summary, found = reasons.why(cache, prepare_view(cache.campaign, body.view.whole), body.unit)
    return {"summary": summary, "reasons": [reason._asdict() for reason in found]}


def _sample_battles(now: Snapshot, battle: ResolvedBattle, seeds: list[int]) -> list[Json]:
    found: list[Json] = []
    for seed in seeds[: max(SAMPLED_COPIES // max(battle.layout.source.size.copies, 1), 1)]:
        try:
            found.append(_roll_battle(now, battle, seed)[0].to_json())
        except CannotFieldError as error:
            found.append({"seed": seed, "refusal": str(error)})
    return found


def _roll_battle(now: Snapshot, battle: ResolvedBattle, seed: int) -> tuple[Battle, list[Rolled]]:
    @functools.cache
    def resolved(request: Request) -> Resolved:
        now.task.step()
        return resolve(battle.index, request)

    return roll_battle(battle, seed, resolved)


def _seen(cache: LiveOddsCache, view: View) -> Json:
    """The figures of the view. Those under "battle" are of the whole, whatever its group."""
    whole = cache.seen(view.whole)
    found = cache.seen(view) if whole and view.group is not None else whole
    answer = _figures(found, view) | {"fielded": bool(whole), "battle": None}
    if whole and (failures := whole.failures):
        battle = prepare_view(cache.campaign, view.whole)
        answer["battle"] = {
            "whole": _drawn(whole),
            "viewed": _drawn(found),
            "groups": whole.groups,
            "fails": failures.chance,
            "skipped": [
                {"group": group, "chance": whole.skipped[group], "path": path, "why": str(why)}
                | {"field": why.path}
                for group, (path, reason) in failures.skipped.items()
                for why in [blame_limits(battle, reason)]
                if group in whole.skipped
            ],
        }
    return answer


def _drawn(found: Odds | None) -> Json:
    """A sample proves no 100%, so each chance comes with its text."""
    return {
        key: {
            name: {"chance": chance, "shown": found.shown(Spread([1 - chance, chance], 0, 0, 1))}
            for name, chance in getattr(found, key).items()
        }
        if found
        else {}
        for key in ("armies", "missions")
    }


def _figures(found: Odds | None, view: View) -> Json:
    if found is None:
        numbers = dict.fromkeys(("error", "spent", "miss", "variety", "steered", "supply"), 0)
        tables: Json = {key: {} for key in ("armies", "units", "tags", "entries", "stats")}
        return {"method": "exact", "size": [0, 0], **numbers, **tables}

    def rows(spreads: dict[str, Spread]) -> Json:
        return {
            name: {**spread.to_json(), "shown": found.shown(spread), "usual": spread.usual}
            for name, spread in spreads.items()
        }

    return {
        "method": found.method,
        "error": found.error,
        "spent": found.spent.mean,
        "miss": found.spent.miss,
        "size": found.size.usual,
        "variety": found.variety,
        "steered": found.steered,
        "supply": found.budget,
        "armies": found.armies,
        "units": rows(found.units),
        "tags": rows(found.tags),
        "stats": {name: total.to_json() for name, total in found.stats.items()},
        "entries": rows(found.entries.get(view.army or "", {})),
    }
