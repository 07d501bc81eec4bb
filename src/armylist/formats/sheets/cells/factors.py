"""A `KEY_by` in a cell: "difficulty: hard: 1.25, easy: 0.75; players: 1 at 1, 2.5 at 4"."""

import re
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from ....authoring.load.tables import Table
from ....runtime.errors import quote
from ....runtime.inputs import value_text
from .forms import FACTOR_CURVE, NONE, QUOTED, TRUTHS, CellError, digits
from .inputs import KnownInputs, ambiguous, match, pieces, read_name, read_truth, spelt

_NAME = rf'(?:{QUOTED}\s*+|[^":=]++)'
_TERM = re.compile(rf"(?s)(?:(?P<input>{_NAME})[:=]\s*+)?(?P<word>{_NAME})[:=]\s*+(?P<factor>.*)")


@dataclass
class _Term:
    """One factor. `word` is a value or, where `input` is left out, maybe an input."""

    input: str | None
    word: str
    factor: str


def read_factors(text: str, inputs: KnownInputs, pointed: bool) -> Table:
    factors: Table = {}
    for clause in [] if text in (NONE, "{}") else _clauses(text):
        for term, (name, value) in zip(clause, _subjects(clause, inputs), strict=True):
            holder, key = (factors, name) if value is None else (factors.get(name, {}), value)
            if not isinstance(holder, dict) or key in holder:
                raise CellError(f"gives {quote(key)} two factors. Keep one.")
            holder[key] = _factor(term, pointed)
            if value is not None:
                factors[name] = holder
    return factors


def write_factors(factors: Table, inputs: KnownInputs) -> str:
    clauses = (f"{spelt(name)}: {_written(name, by, inputs)}" for name, by in factors.items())
    return "; ".join(clauses) or NONE


def _clauses(text: str) -> list[list[_Term]]:
    """A piece with no name goes on with the factor before it, as a curve or as decimals."""
    clauses: list[list[_Term]] = []
    for marks, piece in pieces(text):
        if found := _TERM.match(piece):
            name = found["input"] and read_name(found["input"])
            if not clauses or name or re.search("[;\n]", marks):
                clauses.append([])
            clauses[-1].append(_Term(name, read_name(found["word"]), found["factor"]))
        elif clauses:
            clauses[-1][-1].factor += marks + piece
        else:
            raise CellError(
                "must say what each factor is for, such as hard: 1.25, easy: 0.75 or "
                f"players: 1 at 1, 2.5 at 4, not {quote(text)}."
            )
    return clauses


def _subjects(clause: list[_Term], inputs: KnownInputs) -> list[tuple[str, str | None]]:
    """Each term's input, and its value if the factor is for one value."""
    name = clause[0].input and inputs.id_of(clause[0].input)
    subjects: list[tuple[str, str | None]] = []
    found = [
        (term, _value_of(name, term.word, inputs))
        if name and _is_value(name, term, inputs)
        else (term, _input_of(term, inputs))
        for term in clause
    ]
    for is_known, group in groupby(found, key=lambda pair: pair[1] is not None):
        if is_known:
            subjects += [subject for _, subject in group if subject]
        else:
            words = [term.word for term, _ in group]
            owners = inputs.owners(words, "{}: {}: 1.5")
            subjects += [_value_of(*pair, inputs) for pair in zip(owners, words, strict=True)]
    return subjects


def _is_value(name: str, term: _Term, inputs: KnownInputs) -> bool:
    """Whether a term belongs to the input that its clause starts with, and not to another."""
    if term.input or inputs.kind(name) is None or match(term.word, inputs[name].values):
        return True
    if inputs.kind(name) == "switch" and term.word.lower() in TRUTHS:
        return True
    return not (match(term.word, inputs) or inputs.switch(term.word))


def _value_of(name: str, word: str, inputs: KnownInputs) -> tuple[str, str | None]:
    if inputs.kind(name) == "number":
        raise CellError(f"needs a curve for the number {name}, such as {name}: 1 at 1, 2.5 at 4.")
    if inputs.kind(name) == "switch":
        return name, value_text(read_truth(name, word))
    return name, inputs.value(name, word)


def _input_of(term: _Term, inputs: KnownInputs) -> tuple[str, str | None] | None:
    """None unless the term's word is an input."""
    name, choices = inputs.id_of(term.word), inputs.choices_with([term.word])
    if term.factor == NONE or (inputs.kind(name) == "number" and not choices):
        return name, None
    if inputs.kind(name) == "number" and term.word in inputs and " at " in term.factor:
        return name, None
    if switch := inputs.switch(term.word):
        if choices:
            raise ambiguous(term.word, [switch[0], *choices], f"{spelt(switch[0])}: true: 1.5")
        return switch[0], value_text(switch[1])
    if inputs.kind(name) == "choice" and not choices:
        example = f"{spelt(name)}: {spelt(next(iter(inputs[name].values), 'VALUE'))}: 1.5"
        raise CellError(f"must say which value of {name} a factor is for, such as {example}.")
    if not inputs.declared and " at " in term.factor:  # a number of the campaign under it
        return name, None
    return None


def _factor(term: _Term, pointed: bool) -> Any:
    if term.factor == NONE:
        return {}
    try:
        text = re.sub(r"^[xX*\u00d7] ?", "", term.factor).replace("\n", ";")
        return FACTOR_CURVE.read(text, pointed)
    except CellError as error:
        raise CellError(f"{quote(term.word)} {error}") from None


def _written(name: str, by: Any, inputs: KnownInputs) -> str:
    if not isinstance(by, dict):
        return _factor_text(by)
    if inputs.kind(name) == "switch" and list(by) == ["true"] and not inputs.choices_with([name]):
        return _factor_text(by["true"])
    return ", ".join(f"{spelt(value)}: {_factor_text(each)}" for value, each in by.items()) or NONE


def _factor_text(factor: Any) -> str:
    return str(FACTOR_CURVE.write(factor)) if isinstance(factor, list) else digits(factor)
