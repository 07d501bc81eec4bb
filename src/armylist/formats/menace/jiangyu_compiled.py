"""The templates.json that Jiangyu compiles a mod's KDL to, and that players are given."""

from pathlib import Path
from typing import Any

from ...runtime.errors import quote, refusal
from . import game
from .game import Block, Op
from .jiangyu import DEPTH
from .json_lines import JsonNode, open_json

FILE = "templates.json"
_SCALARS = ("boolean", "byte", "int32", "single", "string", "enumValue")


def read(path: Path) -> list[Block]:
    root = open_json(path)
    if root.value and not root.members().keys() & {"templatePatches", "templateClones"}:
        raise refusal(path, "is not a compiled Jiangyu mod. Give the mod's folder, or its KDL.")
    clones = [
        Block(_kind(each), _text(each, "cloneId"), (), _text(each, "sourceId", ""), each.place)
        for each in root.elements("templateClones")
    ]
    return clones + [
        Block(_kind(each), _text(each, "templateId"), _ops(each, "set", 0), None, each.place)
        for each in root.elements("templatePatches")
    ]


def _get(parent: JsonNode, key: str) -> Any:
    return (parent.value if isinstance(parent.value, dict) else parent.members()).get(key)


def _text(parent: JsonNode, key: str, default: str | None = None) -> str:
    value = default if (found := _get(parent, key)) is None else found
    if not isinstance(value, str):
        raise parent.place.error(f"{quote(key)} must be text. Compile the mod again.")
    return value


def _kind(parent: JsonNode) -> str:
    return _text(parent, "templateType", game.UNIT).rpartition(".")[2]


def _ops(parent: JsonNode, key: str, depth: int) -> list[Op]:
    return [_op(each, depth) for each in parent.elements(key)] if depth < DEPTH else []


def _op(item: JsonNode, depth: int) -> Op:
    """The compiler flattens `set "A" index=0 { ... }` to operations that each have a descent."""
    value, inner = None, []
    held = item.members().get("value")
    for key, part in (held.members() if held else {}).items():
        if part.value is None:
            continue
        if key in _SCALARS:
            value = part.value
        elif key == "reference":
            value = _text(part, "templateId")
        elif key in ("composite", "typeConstruction"):
            inner = _ops(part, "operations", depth + 1)
    verb = _text(item, "op", "Set").lower()
    field, at = _text(item, "fieldPath"), _get(item, "index")
    op = Op("insert" if verb == "insertat" else verb, field, value, at, inner, item.place)
    for step in reversed(item.elements("descent")):
        op = Op("set", _text(step, "field"), None, _get(step, "index"), [op], item.place)
    return op
