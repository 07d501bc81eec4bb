"""Rules have no ids, so a row is matched to the rule that it was by what it still says."""

from collections import defaultdict, deque
from collections.abc import Iterator

from ...authoring.edit.edits import Drop, Edit, Put, differences
from ...authoring.load.merge import expand
from ...authoring.load.model import Rule
from ...authoring.load.tables import Table, table
from .cells.gates import meaning

_SUBJECT = ("mission", "unit", "tag", "stat", "army")
_LIKENESSES = (
    tuple(Rule.model_fields),
    tuple(key for key in Rule.model_fields if key != "when"),  # a sheet may have no such column
    tuple(key for key in Rule.model_fields if key not in ("when", "group")),
    tuple(key for key in Rule.model_fields if key not in ("when", "group", "stat", "army")),
    (*_SUBJECT, "group", "progress", "at_least", "when"),
    (*_SUBJECT, "progress", "at_least", "when"),
    (*_SUBJECT, "progress", "at_least"),
    _SUBJECT,
    tuple(key for key in Rule.model_fields if key not in _SUBJECT),
)


def pair_rules(old: list[Table], new: list[Table]) -> dict[int, int]:
    """For each new rule that has one, the number of the old rule that is most like it."""
    pairs: dict[int, int] = {}
    old, new = ([_comparable(rule) for rule in rules] for rules in (old, new))
    for keys in _LIKENESSES:
        free: dict[str, deque[int]] = defaultdict(deque)
        for number in sorted(set(range(len(old))) - set(pairs.values())):
            free[repr([old[number].get(key) for key in keys])].append(number)
        for number, rule in enumerate(new):
            if number not in pairs and (alike := free[repr([rule.get(key) for key in keys])]):
                pairs[number] = alike.popleft()
    return pairs


def _comparable(rule: Table) -> Table:
    rule = expand(rule)
    gates = sorted((name, meaning(wanted)) for name, wanted in table(rule.get("when")).items())
    return {**rule, "when": gates}


def updates(old: Table, new: Table) -> Iterator[Edit]:
    """`differences`, but each rule stays by its comment when rows are sorted or deleted."""
    before, after = old.get("expect", []), new.get("expect", [])
    pairs = pair_rules(before, after)
    yield from differences({**old, "expect": []}, {**new, "expect": []})
    for number, was in pairs.items():
        yield from differences(before[was], after[number], ("expect", was))
    added = [rule for number, rule in enumerate(after) if number not in pairs]
    yield from (Put(("expect", number), rule) for number, rule in enumerate(added, len(before)))
    gone = set(range(len(before))) - set(pairs.values())
    yield from (Drop(("expect", number)) for number in sorted(gone, reverse=True))
