"""JSON in which each value knows its line."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from ...authoring.load.documents import Place
from ...runtime.errors import quote
from ...runtime.files import read_bytes, read_json
from .game import MAX_PATCH_BYTES

_TOKEN = re.compile(r"[^\s,:]")


class JsonNode(NamedTuple):
    """A value, and where its key stands in the text."""

    value: Any
    key: str
    file: str
    text: str
    start: int = 0
    line: int = 1

    @property
    def place(self) -> Place:
        return Place(self.file, self.line)

    def items(self) -> Iterator["JsonNode"]:
        """An object's members or an array's elements. The text is known to be JSON."""
        decoder, at, line = json.JSONDecoder(), self.start + 1, self.line
        counted = self.start
        for key in self.value if isinstance(self.value, dict) else range(len(self.value)):
            if isinstance(key, str):
                at = decoder.raw_decode(self.text, _skip(self.text, at))[1]
            start = _skip(self.text, at)
            at = decoder.raw_decode(self.text, start)[1]
            line, counted = line + self.text.count("\n", counted, start), start
            yield JsonNode(self.value[key], str(key), self.file, self.text, start, line)

    def members(self) -> dict[str, "JsonNode"]:
        if self.value is not None and not isinstance(self.value, dict):
            raise self.place.error(f"{quote(self.key)} must be an object: {{ ... }}.")
        return {item.key: item for item in self.items()} if self.value else {}

    def elements(self, key: str) -> list["JsonNode"]:
        """Those of the array that this object has under `key`, if it has one."""
        listed = self.members().get(key)
        if listed is None or listed.value is None:
            return []
        if not isinstance(listed.value, list):
            raise listed.place.error(f"{quote(key)} must be an array: [ ... ].")
        return list(listed.items())


def _skip(text: str, at: int) -> int:
    """Where the next key or value starts."""
    return next(_TOKEN.finditer(text, at)).start()


def open_json(path: Path) -> JsonNode:
    value, content = read_json(path, MAX_PATCH_BYTES), read_bytes(path, MAX_PATCH_BYTES)
    text = content.decode(json.detect_encoding(content), "surrogatepass")
    return JsonNode(value, path.name, str(path), text, _skip(text, 0))
