"""A campaign's tables with some keys changed."""

from copy import deepcopy


def changed(campaign, changes):
    """`changes` are by dotted key. None takes a key out."""
    campaign = deepcopy(campaign)
    for key, value in changes.items():
        *path, last = key.split(".")
        table = campaign
        for part in path:
            table = table.setdefault(part, {})
        table[last] = deepcopy(value)
        if value is None:
            del table[last]
    return campaign
