"""The inputs that a cell may name, and the words of such cells. Gates and factors share these."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from ....authoring.load.tables import Table, items, tables
from ....runtime.errors import quote, suggest
from ....runtime.inputs import BUILT_IN
from .forms import ESCAPES_MEET, QUOTED, TRUTHS, CellError, quoted, read_item, read_signed


class InputSpec(NamedTuple):
    kind: str  # "choice", "number" or "switch"
    values: tuple[str, ...] = ()


class KnownInputs(dict[str, InputSpec]):
    """By id. A sheet that is a mod may also name inputs that are not among these."""

    def __init__(self, declared: Any) -> None:
        super().__init__({name: input_of(table) for name, table in tables(declared).items()})
        self.declared = bool(self)
        self.update(dict.fromkeys(BUILT_IN, InputSpec("number")))

    def kind(self, name: str | None) -> str | None:
        return self[name].kind if name and name in self else None

    def id_of(self, word: str) -> str:
        return match(word, self) or word

    def switch(self, text: str) -> tuple[str, bool] | None:
        """What "night" or "not night" says, if night is a switch."""
        for word, truth in ((text, True), (after_not(text), False)):
            if self.kind(name := match(word, self)) == "switch":
                return str(name), truth
        return None

    def choices_with(self, words: list[str]) -> list[str]:
        return [name for name, each in self.items() if all(match(w, each.values) for w in words)]

    def owners(self, words: list[str], example: str) -> list[str]:
        """The choice of each of these values, which were typed together and without their input."""
        if len(shared := self.choices_with(words)) == 1:
            return shared * len(words)
        found = [self.choices_with([word]) for word in words]
        for word, names in zip(words, found, strict=True):
            if len(names) > 1:
                raise ambiguous(word, names, example.format(spelt(names[0]), spelt(word)))
            if not names:
                known = [*self, *(value for each in self.values() for value in each.values)]
                fix = suggest(word, known) if self.declared else "Add it to the Inputs sheet."
                raise CellError(
                    f"names {quote(word)}, which is no input, and no value of one. "
                    f"{fix} The full form is {example.format('INPUT', 'VALUE')}."
                )
        return [names[0] for names in found]

    def value(self, name: str, word: str) -> str:
        """A value of a choice, as the input spells it."""
        if self.kind(name) is None:
            return word
        if (value := match(word, self[name].values)) is None:
            fix = suggest(word, self[name].values)
            raise CellError(f"names {quote(word)}, which is no value of {name}. {fix}")
        return value


def input_of(table: Table) -> InputSpec:
    if "values" in table:
        return InputSpec("choice", tuple(items(table["values"])))
    return InputSpec("number" if "range" in table else "switch")


def read_default(text: str, table: Table) -> Any:
    """The other cells of its row say whether it is text, a number or a truth value."""
    kind, values = input_of(table)
    if kind == "choice":
        return match(text, values) or text
    if kind == "number":
        return read_signed(text)
    if text.lower() not in TRUTHS:
        raise CellError(
            f"must be true or false for a switch, not {quote(text)}. "
            "Fill in Values for a choice, or Lowest and Highest for a number."
        )
    return TRUTHS[text.lower()]


def read_truth(name: str, word: str) -> bool:
    if word.lower() not in TRUTHS:
        raise CellError(f"gives the switch {name} the value {quote(word)}. Write true or false.")
    return TRUTHS[word.lower()]


def ambiguous(word: str, names: list[str], example: str) -> CellError:
    return CellError(
        f"is ambiguous: {quote(word)} may belong to {' or '.join(names)}. "
        f"Write it in full, such as {example}."
    )


def match(word: str, known: Iterable[str]) -> str | None:
    """Upper and lower case count only where they tell two names apart."""
    alike = [name for name in known if name.casefold() == word.casefold()]
    return word if word in alike else alike[0] if len(alike) == 1 else None


def after_not(text: str) -> str:
    """What follows a first word "not" or "no". Empty if there is no such word."""
    return found[1] if (found := re.fullmatch(r"(?is)not?\s++(.+)", text)) else ""


def pieces(text: str) -> Iterator[tuple[str, str]]:
    """The parts between commas, semicolons and line ends, each with the mark before it."""
    for marks, piece in re.findall(rf'(?s)([,;\s]*+)((?:{QUOTED}|[^,;\n"]|".*)+|$)', text):
        if piece:
            yield marks, piece.strip()


def read_name(text: str) -> str:
    return read_item(text.strip())


def spelt(name: str) -> str:
    is_plain = re.fullmatch(r"\w[\w.-]*+(?: \w[\w.-]*+)*", name)
    return name if is_plain and not ESCAPES_MEET.search(name) else quoted(name)
