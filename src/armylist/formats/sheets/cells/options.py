"""Several ids in a cell, each with a number: "gang: 20, stalkers: 10 (when night) (by hard: 2)".

That is how a cell holds a group's armies, drawn missions, and the limits of a battle.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ....authoring.load.tables import Table
from ....runtime.errors import quote
from .factors import read_factors, write_factors
from .forms import COUNT, MAXIMUMS, NONE, QUOTED, WEIGHT, WEIGHTS, CellError, Form, digits
from .gates import read_gates, write_gates
from .inputs import KnownInputs, read_name, spelt

INHERITED = "inherited"  # in place of the number, where only the conditions change
_BRACKET = rf'\((?:{QUOTED}|\(none\)|[^()"])*+\)'
_PIECE = re.compile(rf'([,;\s]*+)((?:{QUOTED}|[^,;\n"()])++)((?:\s*+{_BRACKET})*+)')
_NAMED = re.compile(rf'(?s)({QUOTED}\s*+|[^":=]++)(?:[:=]\s*+(.*))?')
_GOES_ON = re.compile(r"(?i)[\d.]++(?:e[+-]?\d++)?\s*+(?:at\b[^:=]*)?")
_CONDITION = re.compile(r"(?is)\(\s*+(when|by)\b[\s:]*+(.+)\)")


class Options(NamedTuple):
    """`key` is what the number is for. `bare` is the number of an id that stands alone."""

    key: str
    number: Form
    bare: int | None
    conditions: dict[str, str]  # the key that each word in brackets stands for
    example: str

    def read(self, text: str, inputs: KnownInputs, pointed: bool) -> Table:
        options: Table = {}
        for term, brackets in () if text in (NONE, "{}") else self._terms(text):
            if not (found := _NAMED.fullmatch(term)):
                raise self._malformed(term)
            if (name := read_name(found[1])) in options:
                raise CellError(f"names {quote(name)} twice. Keep one.")
            try:
                options[name] = self._number(found[2], pointed)
                options[name] |= self._conditions(brackets, inputs, pointed)
            except CellError as error:
                raise CellError(f"for {quote(name)} {error}") from None
        return options

    def write(self, options: Table, inputs: KnownInputs) -> str:
        terms = []
        for name, option in options.items():
            number = option.get(self.key, INHERITED)
            if number != INHERITED:
                number = self.number.write(number) if isinstance(number, list) else digits(number)
            terms.append(f"{spelt(name)}: {number}")
            for word, key in self.conditions.items():
                if key in option:
                    write = write_gates if word == "when" else write_factors
                    terms[-1] += f" ({word} {write(option[key], inputs)})"
        return ("; " if any("," in term for term in terms) else ", ").join(terms) or NONE

    def _terms(self, text: str) -> Iterator[tuple[str, str]]:
        """A number after a comma goes on with the term before it, as a curve or as decimals."""
        term, brackets, at, text = "", "", 0, text.rstrip(",; \n")
        while found := _PIECE.match(text, at):
            marks, piece, at = found[1], found[2].strip(), found.end()
            if brackets and not re.search("[,;\n]", marks):
                raise self._malformed(text)
            if not brackets and re.search("[:=]", term) and _GOES_ON.fullmatch(piece):
                term, brackets = term + marks + piece, found[3]
                continue
            if term:
                yield term, brackets
            term, brackets = piece, found[3]
        if at < len(text) or not term:
            raise self._malformed(text)
        yield term, brackets

    def _number(self, text: str | None, pointed: bool) -> Table:
        if text is None and self.bare is not None:
            return {self.key: self.bare}
        if not text:
            raise CellError(f"needs a number after a colon, such as {self.example}.")
        if text.lower() == INHERITED:
            return {}
        return {self.key: self.number.read(text.replace("\n", ";"), pointed)}

    def _conditions(self, brackets: str, inputs: KnownInputs, pointed: bool) -> Table:
        conditions: Table = {}
        for bracket in re.findall(_BRACKET, brackets):
            found = _CONDITION.fullmatch(bracket)
            if not found or (word := found[1].lower()) not in self.conditions:
                allowed = " and ".join(f"({each} ...)" for each in self.conditions)
                raise CellError(f"takes only {allowed} in brackets, not {quote(bracket)}.")
            if self.conditions[word] in conditions:
                raise CellError(f"has ({word} ...) twice. Put a semicolon between inputs.")
            read = read_gates if word == "when" else read_factors
            conditions[self.conditions[word]] = read(found[2].strip(), inputs, pointed)
        return conditions

    def _malformed(self, text: str) -> CellError:
        return CellError(
            f"must be ids with numbers, such as {self.example}, not {quote(text)}. "
            "Put double quotes around an id that holds a bracket, a comma or a colon."
        )


OPTIONS = {
    WEIGHTS: Options(
        "weight", WEIGHT, 1, {"when": "when", "by": "weight_by"}, "gang: 20, scouts: 5"
    ),
    MAXIMUMS: Options("max", COUNT, None, {"by": "max_by"}, "boss: 1, tank: 3"),
}
