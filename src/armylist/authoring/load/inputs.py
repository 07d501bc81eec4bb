"""Checking inputs, and every `when` and `KEY_by`, whose shape depends on the input's kind."""

from collections import Counter
from collections.abc import Collection, Iterator
from functools import cache
from itertools import pairwise
from math import inf
from typing import Any, get_args, get_origin

from ...runtime.errors import quote, suggest
from ...runtime.format import MAX_INPUTS, MAX_NUMBER, MAX_WEIGHT, MIN_WEIGHT, InputData, Window
from ...runtime.inputs import BUILT_IN
from . import model
from .conditions import compile_gates, compile_input
from .merge import parents
from .mistakes import MistakeLog
from .rules import all_rules, only_mission
from .spans import KeyPath, dotted
from .tables import BROKEN, Table, items, keyed, lookup, table, tables

TableModel = type[model.Keys]
_KINDS = (
    'values = ["easy", "hard"] for a choice, range = [1, 4] for a number, '
    "or default = false for a switch"
)


class _ValueMistakeError(Exception):
    """Its text is the cause and the fix."""


def readers(
    data: Table, kind: TableModel = model.CampaignFile, path: KeyPath = ()
) -> Iterator[tuple[KeyPath, Table, TableModel]]:
    """Each table that has a `when` or a `KEY_by`, with its path and its model."""
    if not data.keys().isdisjoint(reading_keys(kind)):
        yield path, data, kind
    for key, inner, many in _parts(kind):
        if key in data:
            steps = {(key, k): v for k, v in keyed(data[key]).items()} if many else {}
            for step, each in steps.items() if many else [((key,), data[key])]:
                if isinstance(each, dict):
                    yield from readers(each, inner, (*path, *step))


@cache
def reading_keys(kind: TableModel) -> tuple[str, ...]:
    """The keys of a table whose own keys are inputs."""
    return tuple(key for key in kind.model_fields if key == "when" or key.endswith("_by"))


@cache
def _parts(kind: TableModel) -> list[tuple[str, TableModel, bool]]:
    """Each key that holds tables, their model, and whether it holds many."""
    return [
        (key, inner, get_origin(field.annotation) in (dict, list))
        for key, field in kind.model_fields.items()
        for inner in get_args(field.annotation)
        if isinstance(inner, type) and issubclass(inner, model.Keys)
    ]


def why_not_an_input_id(name: str) -> str | None:
    if name in BUILT_IN:
        return f"{quote(name)} is a built-in input, which needs no declaring. Choose another id."
    if "=" in name or name != name.strip():
        return (
            f"--set NAME=VALUE cannot name {quote(name)}. "
            "Choose an id with no = sign, and no space at either end."
        )
    return None


class InputCheck:
    """`data` has passed `validate`. Call `values` before `inherit`, and `together` after it."""

    def __init__(self, data: Table, report: MistakeLog) -> None:
        self.data, self.report = data, report
        self.declared = table(data.get("inputs"))
        self.inputs: dict[str, InputData] = dict(BUILT_IN)  # those with no mistake

    def values(self) -> None:
        """Report each input, gate and factor that is wrong in itself. BROKEN takes its place."""
        if len(self.declared) > MAX_INPUTS:
            text = f"a campaign may have at most {MAX_INPUTS} inputs. Keep fewer."
            self.report(("inputs", list(self.declared)[MAX_INPUTS]), text)
        for name, spec in tables(self.declared).items():
            if cause := why_not_an_input_id(name):
                self.report(("inputs", name), cause)
                self.inputs.pop(name, None)
            elif BROKEN not in spec.values():
                self._declare(name, spec)
        for path, thing, kind in readers(self.data):
            for key in reading_keys(kind):
                uses = table(thing.get(key))
                for name, value in uses.items():
                    if value is BROKEN or not self._use((*path, key, name), value, kind):
                        uses[name] = BROKEN

    def together(self, resolved: Table, bases: Collection[str]) -> None:
        """Report what is wrong beside other keys. `resolved` has the inherited keys written out.

        The missions of `bases` may leave the value of a factor to their heirs.
        """
        for path, thing, kind in readers(resolved):
            for key in reading_keys(kind):
                is_base = path[0] == "missions" and path[1] in bases
                if key != "when" and table(thing.get(key)) and not is_base:
                    self._has_value(resolved, (*path, key), kind, bases)
            self._within_window(path, thing)
        missions = resolved["missions"]
        for path, rule in all_rules(self.data):
            self._within_mission(path, rule, only_mission(rule, missions))

    def _declare(self, name: str, spec: Table) -> None:
        path, default = ("inputs", name), spec.get("default")
        if ("values" in spec) == ("range" in spec) and ("values" in spec or not _is_truth(default)):
            cause = "has both values and range" if "values" in spec else "has no kind"
            return self.report(path, f"{cause}. Write one of these: {_KINDS}.", "input_kind")
        for value, times in Counter(items(spec.get("values"))).items():
            if times > 1:
                return self.report((*path, "values"), f"holds {quote(value)} twice. Keep one.")
            if value != value.strip():
                text = f"--set cannot name {quote(value)}. Drop the spaces at its ends."
                return self.report((*path, "values"), text)
        data = compile_input(name, model.Input.model_validate({**spec, "default": None}))
        self.inputs[name] = data
        try:
            if default is not None:
                _check_default(data, default)
        except _ValueMistakeError as mistake:
            self.report((*path, "default"), str(mistake), "bad_value")
        return None

    def _use(self, path: KeyPath, value: Any, kind: TableModel) -> bool:
        """Whether this gate or factor can be compiled."""
        key, name = map(str, path[-2:])
        if (data := self.inputs.get(name)) is None:
            if name not in self.declared and self.data.get("inputs") is not BROKEN:
                self.report.unknown(path, "input", name, [*self.declared, *BUILT_IN])
            return False
        if kind is model.Mission and (key, name) == ("budget_by", "budget"):
            self.report(path, "a mission's budget cannot depend on itself. Drop this factor.")
            return False
        if (key, name) == ("count_by", "number"):
            self.report(path, "a group's count cannot depend on a copy's number. Drop this factor.")
            return False
        try:
            if key == "when":
                _check_gate(data, value)
            elif data["kind"] == "number":
                _check_curve(value, name, -MAX_NUMBER, MAX_NUMBER)
            else:
                self._factors_by_value(path, data, value)
        except _ValueMistakeError as mistake:
            self.report(path, str(mistake), "bad_value")
            return False
        return True

    def _factors_by_value(self, path: KeyPath, data: InputData, factors: Any) -> None:
        known = data["values"] or ["true", "false"]
        if not isinstance(factors, dict):
            example = f"{{ {dotted((known[0],))} = 2 }}"
            raise _must_be(f"a factor for each value, such as {example}", factors)
        for value, factor in factors.items():
            try:
                if factor is BROKEN:
                    continue
                _check_value(data["id"], value, known)
                if isinstance(factor, list):
                    _check_curve(factor, "progress", 0, 100)
                else:
                    _check_factor(factor)
            except _ValueMistakeError as mistake:
                self.report((*path, value), str(mistake), "bad_value")

    def _has_value(
        self, resolved: Table, path: KeyPath, kind: TableModel, bases: Collection[str]
    ) -> None:
        by = str(path[-1])
        key = by.removesuffix("_by")
        field, inner = kind.model_fields[key], (*path[2:-1], key)
        said = field.is_required() or (kind is model.Entry and key == "weight")  # as missing
        if key in lookup(resolved, path[:-1]) or said or field.default:  # 0 times a factor stays 0
            return
        text = f"has no {key} to multiply. Add a line {key} = ..., or drop {by}."
        above = parents(lookup(resolved, path[:2]))
        if lookup(self.data, path):
            self.report(path, text, "factor_without_value")
        elif any(lookup(resolved, (path[0], each, *inner)) is not None for each in above):
            name = ".".join(map(str, inner))
            text = f"drops {name}, but not its factors. Add {quote(name + '_by')} to it."
            self.report((*path[:2], "unset"), text, "factor_without_value", name)
        elif path[0] == "missions" and any(each in bases for each in above):
            text = f"inherits {dotted(path[2:])}, but has no {key} to multiply. Add one."
            self.report(path[:2], text, "factor_without_value")

    def _ranges(self, thing: Table, name: str) -> list[Window] | None:
        """Where a thing's gate on this input holds. None if it has no valid one."""
        wanted = table(thing.get("when")).get(name, BROKEN)
        if wanted is BROKEN:
            return None
        return compile_gates({name: wanted}, self.inputs)[0]["ranges"]

    def _within_window(self, path: KeyPath, thing: Table) -> None:
        if not _disjoint(self._ranges(thing, "progress"), _window(thing)):
            return
        gate, window = quote(thing["when"]["progress"]), list(thing["progress"])
        text = f"when.progress = {gate} can never hold within progress = {window}. Keep one."
        own = [k for k in (("when", "progress"), ("progress",)) if self._written((*path, *k))]
        if own:  # or else both are inherited, and the parent has the mistake
            self.report((*path, *own[0]), text, "never_holds")

    def _written(self, path: KeyPath) -> bool:
        return lookup(self.data, path) is not None

    def _within_mission(self, path: KeyPath, rule: Table, mission: Table) -> None:
        fix = "Change one of them."
        for name in table(rule.get("when")):
            ours = self._ranges(rule, name)
            if name == "progress" and _disjoint(ours, _window(rule)):
                continue
            if _disjoint(ours, self._ranges(mission, name)):
                needs = quote(mission["when"][name])
            elif name == "progress" and _disjoint(ours, _window(mission)):
                needs = quote(mission["progress"])
            else:
                continue
            text = f"can never hold, since its mission needs {name} = {needs}. {fix}"
            self.report((*path, "when", name), text, "never_holds")
        ours, theirs = _window(rule), self._ranges(mission, "progress")
        said = _disjoint(ours, _window(mission)) or _disjoint(theirs, _window(mission))
        if _disjoint(ours, theirs) and not said:
            text = f"lies outside the mission's when.progress. {fix}"
            self.report((*path, "progress"), text, "never_holds")


def _window(thing: Table) -> list[Window] | None:
    ends = items(thing.get("progress"))
    return [Window(first=ends[0], last=ends[1])] if ends else None


def _disjoint(ours: list[Window] | None, theirs: list[Window] | None) -> bool:
    if ours is None or theirs is None:
        return False
    return not any(
        a["first"] <= b["last"] and b["first"] <= a["last"] for a in ours for b in theirs
    )


def _is_truth(value: Any) -> bool:
    return type(value) is bool


def _must_be(form: str, value: Any) -> _ValueMistakeError:
    return _ValueMistakeError(f"must be {form}, not {quote(value)}.")


def _check_value(name: str, value: Any, known: list[str]) -> None:
    if not isinstance(value, str):
        raise _must_be(f"a value of {name} in quotes, such as {quote(known[0])}", value)
    if value not in known:
        raise _ValueMistakeError(
            f"the input {name} has no value {quote(value)}. {suggest(value, known)}"
        )


def _check_default(data: InputData, value: Any) -> None:
    first, last = data["first"], data["last"]
    if data["kind"] == "choice":
        _check_value(data["id"], value, data["values"])
    elif data["kind"] == "number" and not (type(value) is int and first <= value <= last):
        raise _must_be(f"a whole number from {first:,} to {last:,}", value)


def _check_gate(data: InputData, wanted: Any) -> None:
    if data["kind"] == "number":
        _check_number_gate(data, wanted)
    elif data["kind"] == "switch":
        if not _is_truth(wanted):
            raise _must_be("true or false, without quotes", wanted)
    elif wanted == []:
        example = quote(data["values"][0])
        raise _ValueMistakeError(f"can never hold, since it is empty. Add a value: {example}.")
    else:
        for value in items(wanted) or [wanted]:
            _check_value(data["id"], value, data["values"])


def _check_number_gate(data: InputData, wanted: Any) -> None:
    name, first, last = data["id"], data["first"], data["last"]
    written = wanted if isinstance(wanted, list) else [wanted, wanted]
    ends = [float(end) if end in model.OPEN_ENDS else end for end in written]
    if len(ends) != 2 or not all(type(end) is int or end in (inf, -inf) for end in ends):
        raise _must_be(f"a whole number, or [low, high] such as [{first}, inf]", wanted)
    if ends[0] > ends[1]:
        raise _ValueMistakeError(f"ends before it starts. Write [{ends[1]}, {ends[0]}].")
    if ends[0] > last or ends[1] < first:
        raise _ValueMistakeError(
            f"can never hold, since {name} runs from {first:,} to {last:,}. Move it inside."
        )


def _check_factor(value: Any) -> None:
    if type(value) not in (int, float) or not 0 <= value <= MAX_WEIGHT:
        raise _ValueMistakeError(
            f"a factor must be a number from 0 to {MAX_WEIGHT:g}, not {quote(value)}."
        )
    if 0 < value < MIN_WEIGHT:
        raise _ValueMistakeError(f"a factor must be 0, or at least {MIN_WEIGHT:g}.")


def _check_curve(points: Any, along: str, first: int, last: int) -> None:
    form = f"[{along}, factor] points"
    if not items(points) or any(len(items(point)) != 2 for point in points):
        raise _must_be(f"{form}, such as [[1, 1], [4, 2.5]]", points)
    if len(points) > model.MAX_POINTS:
        raise _ValueMistakeError(f"may hold at most {model.MAX_POINTS} points. Keep fewer.")
    for at, factor in points:
        if type(at) is not int or not first <= at <= last:
            raise _ValueMistakeError(
                f"a point's {along} must be a whole number from {first:,} to {last:,}, "
                f"not {quote(at)}."
            )
        _check_factor(factor)
    if any(a[0] >= b[0] for a, b in pairwise(points)):
        raise _ValueMistakeError(f"must be {form} in rising order of {along}.")
