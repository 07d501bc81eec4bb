"""A `when` in a cell: "difficulty: normal, hard; budget: 800+; night"."""

import re
from math import inf
from typing import Any

from ....authoring.load.tables import Table
from ....runtime.errors import quote
from ....runtime.inputs import value_text
from .forms import NONE, QUOTED, TRUTHS, CellError, read_signed
from .inputs import KnownInputs, after_not, ambiguous, match, pieces, read_name, read_truth, spelt

_SIGNS = "<>\u2264\u2265"
_NAMED = re.compile(rf'(?s)({QUOTED}\s*+|[^":={_SIGNS}]++)(?::|==?|(?=[{_SIGNS}]))\s*(.*)')
_NUMBER = r"-?inf|[-\u2212]?\d++(?:[,.' ]\d++)*+"
_ENDS = {end: f"(?P<{end}>{_NUMBER})" for end in ("only", "low", "high", "above", "below")}
# Each way to write a range. `above` and `below` are ends that are not included.
_RANGES = [
    re.compile(form.format_map(_ENDS), re.IGNORECASE)
    for form in (
        "{only}",
        "(?:from )?{low} ?(?:to|-|\u2013|[.][.]) ?{high}",
        r"\[ ?{low}, ?{high} ?\]",
        "{low} ?(?:[+]|or more|and up)",
        "(?:>=|\u2265|at least|from) ?{low}",
        "{high} or (?:less|fewer)",
        "(?:<=|\u2264|at most|up to) ?{high}",
        "(?:>|over|above|more than) ?{above}",
        "(?:<|under|below|less than) ?{below}",
        "any",
    )
]


def read_gates(text: str, inputs: KnownInputs, _: bool = False) -> Table:
    gates: Table = {}
    for clause in [] if text in (NONE, "{}") else _clauses(text, inputs):
        for name, wanted in _clause(clause, inputs).items():
            if name in gates:
                raise CellError(
                    f"names {name} twice. Name it once, with all its values or with one range."
                )
            gates[name] = wanted
    return gates


def write_gates(gates: Table, inputs: KnownInputs) -> str:
    return "; ".join(_written(name, wanted, inputs) for name, wanted in gates.items()) or NONE


def meaning(wanted: Any) -> list[str]:
    """The same for "hard" as for ["hard"], and for inf as for "inf". A cell has one spelling."""
    return [each if each in ("inf", "-inf") else repr(each) for each in _as_list(wanted)]


def _as_list(wanted: Any) -> list[Any]:
    return wanted if isinstance(wanted, list) else [wanted]


def _clauses(text: str, inputs: KnownInputs) -> list[str]:
    """A comma serves as a semicolon where what follows can only be another input."""
    clauses: list[str] = []
    for marks, piece in pieces(text):
        is_switch = inputs.switch(piece) and not inputs.choices_with([piece])
        if not clauses or re.search("[;\n]", marks) or is_switch or _NAMED.match(piece):
            clauses.append(piece)
        else:
            clauses[-1] += marks + piece
    return clauses


def _clause(text: str, inputs: KnownInputs) -> Table:
    if named := _NAMED.match(text):
        name = inputs.id_of(read_name(named[1]))
        return {name: _wanted(name, named[2], inputs)}
    words = _words(text, inputs)
    choices = inputs.choices_with(words)
    if switch := inputs.switch(words[0]) if len(words) == 1 else None:
        if choices:
            raise ambiguous(text, [switch[0], *choices], f"{spelt(switch[0])}: true")
        return {switch[0]: switch[1]}
    first, _, rest = text.partition(" ")
    if not choices and (known := match(first, inputs)):  # the colon is left out
        return {known: _wanted(known, rest, inputs)}
    if not choices and not inputs.declared and re.fullmatch(r"(not )?\w+", text):
        return {after_not(text) or text: not after_not(text)}  # a switch of the campaign under it
    gates: dict[str, list[str]] = {}
    for name, word in zip(inputs.owners(words, "{}: {}"), words, strict=True):
        gates.setdefault(name, []).append(inputs.value(name, word))
    return {name: _one_or_all(values) for name, values in gates.items()}


def _words(text: str, inputs: KnownInputs) -> list[str]:
    """The word "or" serves as a comma, unless it is part of a value."""
    words: list[str] = []
    for _, piece in pieces(text):
        is_whole = '"' in piece or inputs.choices_with([piece])
        words += [piece] if is_whole else re.split("(?i)(?:^| )or ", piece)
    return [read_name(word) for word in words if word]


def _wanted(name: str, text: str, inputs: KnownInputs) -> Any:
    kind, words = inputs.kind(name), _words(text, inputs)
    if not words:
        example = {"number": "2 to 4", "switch": "true"}.get(kind or "", "VALUE")
        raise CellError(f"gives {name} no value. Write one, such as {spelt(name)}: {example}.")
    if kind == "switch" or (kind is None and text.lower() in TRUTHS):
        return _one_or_all([read_truth(name, word) for word in words])
    if kind != "choice" and (numbers := _numbers(name, " ".join(text.split()))) is not None:
        return numbers
    if kind == "number":
        raise CellError(
            f"must give {name} one number or one range, such as 3, 2 to 4, 800+ or up to 800, "
            f"not {quote(text)}."
        )
    if kind and after_not(text) and not match(words[0], inputs[name].values):
        out = [inputs.value(name, word) for word in _words(after_not(text), inputs)]
        return _one_or_all([value for value in inputs[name].values if value not in out])
    return _one_or_all([inputs.value(name, word) for word in words])


def _one_or_all(values: list[Any]) -> Any:
    return values[0] if len(values) == 1 else values


def _numbers(name: str, text: str) -> Any:
    if not (found := next(filter(None, (form.fullmatch(text) for form in _RANGES)), None)):
        return None
    ends = {
        end: float(number) if "inf" in number.lower() else read_signed(number)
        for end, number in found.groupdict().items()
    }
    if "only" in ends:
        return ends["only"]
    low = ends.get("low", ends.get("above", -inf) + 1)
    high = ends.get("high", ends.get("below", inf) - 1)
    if low > high:
        raise CellError(f"gives {name} a range that ends before it starts. Write {high} to {low}.")
    return [low, high]


def _written(name: str, wanted: Any, inputs: KnownInputs) -> str:
    if isinstance(wanted, bool) and name.isidentifier():
        short = name if wanted else f"not {name}"
        if inputs.switch(short) == (name, wanted) and not inputs.choices_with([short]):
            return short
    if inputs.kind(name) != "number" or len(_as_list(wanted)) == 1:
        values = (spelt(v) if isinstance(v, str) else value_text(v) for v in _as_list(wanted))
        return f"{spelt(name)}: {', '.join(values)}"
    low, high = meaning(wanted)
    if low == "-inf":
        return f"{spelt(name)}: " + ("any" if high == "inf" else f"up to {high}")
    return f"{spelt(name)}: " + (f"{low}+" if high == "inf" else f"{low} to {high}")
