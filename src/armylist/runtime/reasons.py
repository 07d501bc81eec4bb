"""Why something is out of a roll. A reason becomes English here, and nowhere else."""

from typing import NamedTuple

KeyPath = tuple[str | int, ...]  # the keys that lead to a value in a campaign file

_TEXTS = {
    "window": "{} is in play only at progress {}-{}",
    "gate": "{} is not in play when {} is {}",
    "at_most": "one pick would pass the {} of {} that at_most allows",
    "battle_limit": "it does not fit in {}, which leaves room for {}",
    "excluded": "{} is excluded",
    # An entry
    "only_tags": "{} has none of the army's only_tags",
    "no_weight": "its weight is 0 at progress {}",
    "zero_factor": "a factor of its weight_by is 0 here",
    "weight_under_one": "its weight is under 1, which the menace fill cuts to 0",
    "max_is_zero": "its max is 0",
    "over_budget": "its price, {}, is over the budget of {}",
    "over_share": "its price, {}, is over the {} that its max_share_pct allows",
    "breaks_limit": "one pick would break {}",
    "at_max": "it is at its max of {}",
    "at_share": "it is at the {} picks that its max_share_pct allows",
    "picked_once": "its after_pick is 0, and it has been picked",
    "no_leader": "it is only_with {}, which no other entry has brought",
    "never_led": "it is only_with {}, which no other entry can bring",
    "no_room_with_leader": "it is only_with {}, and no force has room for both",
    "rival": "never_with keeps it from {}",
    "too_expensive": "it costs {}, and only {} is left",
    "not_for_minimum": "this draw is for a minimum that it does not count toward",
    "weight_too_small": "its weight is too small to count",
    "dead_end": "no legal force could follow it",
    "no_supply_left": "it costs {}, and the minimums leave only {}",
    "no_room": "no force that meets the army's minimums has room for it",
    "never_exact": "no force that spends {}, as the exact fill demands, has room for it",
    # An upgrade
    "target_out": "{} is out of the pool: {}",
    "upgrade_too_cheap": "{} costs {}, which is no more than {}",
    "no_swap": "there is no room for {} beyond the minimums: {}",
    # An army
    "no_army_weight": "its weight, times its faction's, is 0 at progress {}",
    "recent": "it is in recent, and its after_pick is 0",
    "no_entries": "it has no entries",
    "all_out": "{}",
    "entry_out": "{} is out as {}",
    "include_missing": "it has no entry for {}",
    "include_out": "{} is out of its pool: {}",
    "include_tag": "no entry in its pool brings the tag {}",
    "min_over_max": "{} of {} are asked for, and its max is {}",
    "mins_over_budget": "its minimums cost {}, over the budget of {}",
    "mins_break_limit": "its minimums break {}",
    "all_break_limits": "every entry breaks a limit ({})",
    "minimums_unmet": "its tag minimums ({}) do not fit its caps, limits and budget of {}",
    "mins_are_rivals": "{} and {} both have a minimum, and never_with keeps them apart",
    "all_need_leaders": "every entry that could be picked is only_with another",
    "no_way_to_minimums": "no way was found to meet its minimums ({}) with a budget of {}",
    # A mission that another draws, or a copy of a group
    "no_mission_weight": "its weight is 0 at progress {}",
    "nothing_to_draw": "it has no army and no list",
    "include_unmet": "no group can field all that it asks for",
    # A hand-written list
    "flag_missing": "the mission lacks its flag {}",
    "too_few": "it holds fewer than {} of {}",
    "too_many": "it holds more than the {} of {} that at_most allows",
    "far_from_budget": "its total, {}, is over {} away from the budget",
}


class Reason(NamedTuple):
    """`path` leads to the key that is to blame. It is empty if the request is to blame."""

    code: str
    path: KeyPath
    args: tuple[object, ...] = ()

    def __str__(self) -> str:
        return _TEXTS[self.code].format(*map(_text, self.args))


def _text(arg: object) -> str:
    """A plain tuple is a list of reasons or of names."""
    if type(arg) is not tuple:
        return str(arg)
    return ("; " if isinstance(arg[0], Reason) else ", ").join(map(str, arg))
