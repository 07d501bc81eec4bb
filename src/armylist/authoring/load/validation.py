"""Checking each value against the model, and wording what pydantic finds."""

import json
from typing import Any, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from ...runtime.errors import quote
from ...runtime.format import MAX_CHOICES
from .conditions import COUNT_KEYS
from .merge import is_extra
from .mistakes import MistakeLog
from .model import (
    CURVE,
    MAX_EXTENDS,
    MAX_RULE_MISSIONS,
    MAX_STATS,
    NUMBER,
    VALUE_CODES,
    Army,
    CampaignFile,
    Entry,
    Group,
    Limit,
    Mission,
    Unit,
)
from .near_keys import near_key
from .spans import KeyPath
from .tables import BROKEN, Table

_CURVE = "a number, or [progress, value] points such as [[0, 10], [50, 25]]"
_FORMS = {
    "progress": "two whole numbers from 0 to 100, such as [20, 80]",
    "chance_pct": "a range such as [10, 25]",
    "share_pct": "a range such as [10, 25]",
    "mean": "a range such as [1, 2.5]",
    "weight": _CURVE,
    "budget": _CURVE,
    "share": _CURVE,
    "extends": f'an id, or a list of at most {MAX_EXTENDS} such as ["a", "b"]',
    **dict.fromkeys(
        (*COUNT_KEYS, "count"),
        "a whole number, or [progress, count] points such as [[0, 1], [50, 3]]",
    ),
    "mission": f'an id or a pattern, or a list of 1 to {MAX_RULE_MISSIONS:,} such as ["a", "b_*"]',
    "stats": f"a table of at most {MAX_STATS} numbers, such as {{ hp = 40 }}",
    "range": "two whole numbers, such as [1, 4]",
    "values": f'a list of 1 to {MAX_CHOICES} values, such as ["easy", "hard"]',
    "expect": "rules, each under its own [[expect]] header",
}
_OWNERS: dict[str, type[BaseModel]] = {
    "a unit": Unit,
    "an army": Army,
    "an army's entry": Entry,
    "an army's limit": Limit,
    "a mission": Mission,
    "a group": Group,
}
_EXPECTED = {
    "int_type": "a whole number",
    "float_type": "a number",
    "finite_number": "a real number",
    "bool_type": "true or false, without quotes",
    "string_type": "text in quotes",
    "list_type": 'a list in brackets, such as ["a", "b"]',
    "dict_type": "a table of keys, such as {{ key = 1 }}",
    "model_type": "a table of keys, such as {{ key = 1 }}",
    "greater_than_equal": "at least {ge:,.0f}",
    "less_than_equal": "at most {le:,.0f}",
    "string_too_long": "at most {max_length} characters long",
    "string_too_short": "at least one character long",
    "literal_error": "{expected}",
}


def validate(data: Table, report: MistakeLog) -> None:
    """Report every value that the model refuses, and put BROKEN in its place."""
    _check_extras(data, (), report)
    try:
        CampaignFile.model_validate(data)
    except ValidationError as refusal:
        errors = refusal.errors()
        # A misspelt key is reported first, so that it is not also reported as missing.
        for error in sorted(errors, key=lambda error: error["type"] != "extra_forbidden"):
            _handle(data, error, report)


def _handle(data: Table, error: ErrorDetails, report: MistakeLog) -> None:
    full = tuple(key for key in error["loc"] if key not in (NUMBER, CURVE, "[key]"))
    inner = [at for at, key in enumerate(full) if isinstance(key, int) and full[:at] != ("expect",)]
    path = full[: inner[0]] if inner else full  # a mistake inside an array is reported at the array
    holder: Any = data
    for step in path[:-1]:
        if (holder := holder[step]) is BROKEN:
            return
    key = path[-1]
    if error["type"] == "missing" and not inner:
        if path[0] == "missions":  # a parent may hold it, so `missions.py` checks
            return
        if key not in holder:
            report(path, f"is missing. Add a line: {key} = ...", "missing")
    elif holder[key] is BROKEN:
        return
    elif error["type"] == "extra_forbidden":
        report(path, _unknown_key(holder, path))
    else:
        code = error["type"] if error["type"] in VALUE_CODES else "bad_value"
        report(
            path, _wrong_value(error, path, holder[key]), code, error["input"] if inner else None
        )
    holder[key] = BROKEN


def _unknown_key(holder: Table, path: KeyPath) -> str:
    key, known = str(path[-1]), _keys_at(path[:-1])
    if key.endswith("_by") and key.removesuffix("_by") in known:
        return f"is an unknown key: {key[:-3]} takes no curve, and so no factors. Drop it."
    if near := near_key(key, known):
        holder.setdefault(near, BROKEN)
        return f"is an unknown key. Did you mean {quote(near)}?"
    if isinstance(holder[key], dict) and len(path) > 2:
        return f'is an unknown key. An id that holds a dot needs quotes: "{path[-2]}.{key}".'
    owners = [name for name, model in _OWNERS.items() if key in model.model_fields]
    home = f" It is a key of {' or '.join(owners)}." if 0 < len(owners) < 3 else ""
    return f"is an unknown key.{home} Choose from: {', '.join(known)}."


def _keys_at(path: KeyPath) -> list[str]:
    model: Any = CampaignFile
    steps = iter(path)
    for step in steps:
        annotation = model.model_fields[step].annotation
        if type(None) not in get_args(annotation):
            next(steps)  # an id, or a rule's number
        model = next(
            a for a in get_args(annotation) if isinstance(a, type) and issubclass(a, BaseModel)
        )
    return list(model.model_fields)


def _wrong_value(error: ErrorDetails, path: KeyPath, value: Any) -> str:
    kind, given, context = error["type"], error["input"], error.get("ctx", {})
    if kind in VALUE_CODES:
        return f"{error['msg']}."
    if kind == "greater_than":  # only a limit's after_pick has such a bound
        return "must be above 0. To allow only one unit with this tag, give the limit a max of 1."
    form = _CURVE if path[::4] == ("missions", "chance_pct") else _FORMS.get(str(path[-1]))
    if path[:3:2] == ("units", "stats") and path[3:]:  # a stat may have the name of any key
        form = None
    if kind not in _EXPECTED or (form and kind in ("float_type", "list_type")):
        return f"must be {form or error['msg']}, not {quote(value)}."
    message = f"must be {_EXPECTED[kind].format(**context)}, not {quote(given)}."
    if kind in ("int_type", "float_type") and isinstance(given, str):
        message += " Write it without quotes."
    return message


def _check_extras(value: Any, path: KeyPath, report: MistakeLog) -> None:
    if is_extra(path):
        try:
            json.dumps(value, allow_nan=False, default=str)
        except ValueError:
            report(path, "holds nan or inf, which a compiled campaign cannot. Write it as text.")
    elif isinstance(value, dict):
        for key, item in value.items():
            _check_extras(item, (*path, key), report)
