"""The fix for each Reason, the key to change, and which of several reasons tells the most."""

from collections.abc import Iterable

from ..runtime.context import Index
from ..runtime.reasons import KeyPath, Reason
from .reach import groups_of, owner_of

_MINIMUMS = "Lower {key}, or raise {supply} or the caps and limits of the entries that it counts."
_LIMIT = "Raise {key}."
_LEADER = "Put {0} in play in that army, or drop {key}."
_AT_MOST = "Raise the request's at_most for {1}."
_WEIGHT = "Raise {key} above 0 there."

# `key` is the key that is to blame, and the numbers are the reason's arguments.
FIXES = {
    "window": "Widen {key}.",
    "gate": "Let {key} take in {2}, or drop it.",
    "at_most": _AT_MOST,
    "battle_limit": "Raise {key}, or add an entry that it does not count.",
    "excluded": "Take {0} out of the request's exclude.",
    "only_tags": "Add a tag of {0} to {key}, or give {0} one of those tags.",
    "no_weight": _WEIGHT,
    "zero_factor": "Raise that factor in {key} above 0.",
    "weight_under_one": 'Raise {key} to 1 or more, or use fill = "close".',
    "max_is_zero": "Raise {key} above 0.",
    "over_budget": "Raise {supply} to {0} or more, or lower {key}.",
    "over_share": "Raise {key} or {supply}, so that it allows {0}.",
    "breaks_limit": _LIMIT,
    "at_max": _LIMIT,
    "at_share": _LIMIT,
    "picked_once": "Raise {key} above 0.",
    "no_leader": _LEADER,
    "never_led": _LEADER,
    "no_room_with_leader": "Raise {supply} or the army's limits until both fit, or drop {key}.",
    "rival": "Loosen {key}, or drop the min of {0}.",
    "too_expensive": "Raise {supply}, or lower {key}.",
    "not_for_minimum": "Lower the army's minimums.",
    "weight_too_small": "Raise {key}.",
    "dead_end": "Lower the army's minimums, or raise its limits.",
    "no_supply_left": "Raise {supply} until the minimums leave {0}, or lower a min in {key}.",
    "no_room": "Lower the army's minimums, or raise its limits or {supply}.",
    "never_exact": 'Set {key} to "close", or change the prices so that it fits in a total of {0}.',
    "upgrade_too_cheap": "Name a more expensive entry in {key}, or drop it.",
    "no_army_weight": _WEIGHT,
    "recent": "Raise {key} above 0.",
    "no_entries": "Add an entry to {key}.",
    "include_missing": "Add {0} to {key}.",
    "include_tag": "Add an entry with the tag {0} to {key}.",
    "min_over_max": "Raise {key} to {0} or more, or lower the min of {1}.",
    "mins_over_budget": "Raise {supply} to {0} or more, or lower a min in {key}.",
    "mins_break_limit": "Raise {key}, or lower the min of an entry that it counts.",
    "all_break_limits": "Raise those limits, or add an entry that keeps them.",
    "minimums_unmet": _MINIMUMS,
    "mins_are_rivals": "Loosen {key}, or drop the min of {0} or of {1}.",
    "all_need_leaders": "Add an entry with no only_with to {key}, or give one of them a min.",
    "no_way_to_minimums": _MINIMUMS,
    "no_mission_weight": _WEIGHT,
    "nothing_to_draw": "Give it an army, or write a list for the faction that it names.",
    "include_unmet": "Take something out of the request's include.",
    "flag_missing": "Add {0} to the flags of the mission's lists, or take it out of {key}.",
    "too_few": "Add {1} to {key}.",
    "too_many": _AT_MOST,
    "far_from_budget": "Give some mission a budget near {0}, or raise this one's lists.spread_pct.",
}
# These hold other reasons, and take the fix of the one that tells the most.
HOLDERS = {"all_out", "entry_out", "include_out", "target_out", "no_swap"}

# How far a thing got before it was stopped. Any other code stands at IN_PLAY.
IN_PLAY = 3
_STAGES = {
    **dict.fromkeys(("window", "flag_missing"), 0),
    "gate": 1,
    **dict.fromkeys(("no_weight", "zero_factor", "no_army_weight", "no_mission_weight"), 2),
    **dict.fromkeys(("breaks_limit", "rival", "never_led", "no_supply_left", "no_room"), 4),
    **dict.fromkeys(("no_room_with_leader", "never_exact", "upgrade_too_cheap"), 5),
}
_SHORT_OF_SUPPLY = {"over_budget", "over_share", "mins_over_budget", "no_supply_left"}


def root(reason: Reason) -> Reason:
    """The reason itself, or the one within it that is to blame."""
    if reason.code not in HOLDERS:
        return reason
    held = reason.args[-1]
    assert isinstance(held, tuple)
    return root(held) if isinstance(held, Reason) else most_telling(held)


def telling(reason: Reason) -> tuple[int, int]:
    """Larger for a thing that came nearer to being fielded."""
    code, _, args = root(reason)
    needed, there = map(int, map(str, args)) if code in _SHORT_OF_SUPPLY else (0, 0)
    return _STAGES.get(code, IN_PLAY), there - needed


def most_telling(reasons: Iterable[Reason]) -> Reason:
    """With no reasons, there was nothing to draw from."""
    return max(map(root, reasons), key=telling, default=Reason("nothing_to_draw", ()))


def supply_key(index: Index, mission: str, group: str | None = None) -> KeyPath:
    """The budget that pays for a group, or with none named, for the mission."""
    own = [name for name, each in groups_of(index, mission).items() if each["budget"]]
    if group not in own and (index.missions[mission]["budget"] or not own):
        return "missions", mission, "budget"
    name = group if group in own else own[0]
    return "missions", owner_of(index, mission, name), "groups", name, "budget"


def key_for(reason: Reason, supply: KeyPath) -> KeyPath:
    """The key to change. It is `supply` where no one key of the army or the list is to blame."""
    code, path, _ = root(reason)
    by_supply = code in ("mins_over_budget", "no_supply_left", "no_room", "far_from_budget")
    return supply if by_supply or not path else path


def fix_for(reason: Reason, in_battle: bool = False) -> str:
    code, path, args = root(reason)
    supply = "the copy's supply (its group's share or budget)" if in_battle else "the budget"
    return FIXES[code].format(*args, key=".".join(map(str, path)), supply=supply)
