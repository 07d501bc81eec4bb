"""The Modkit's modpack.json, read and written."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from ...authoring.load.tables import Table
from ...runtime.errors import note, quote, refusal
from . import game
from .game import Block, Op
from .json_lines import JsonNode, open_json

MANIFEST = "modpack.json"
_NUMBERS = (game.COST, game.START, *game.MULTIPLIERS, *game.KEYS)
_LISTS = (*game.TARGETS, game.GROUPS)
# The loader finds a field whatever its case.
_FIELDS = {
    field.lower(): field
    for field in (*_NUMBERS, *_LISTS, *game.TARGETS.values(), game.WINDOW, game.TITLE)
}
_STEPS = {"$update": dict, "$remove": list, "$append": list}


def read(path: Path) -> list[Block]:
    """As in the kit, stats/ and clones/ beside the manifest count too, and stats/ comes first."""
    manifest = open_json(path)
    keys = manifest.members() if isinstance(manifest.value, dict) else {}
    if not keys.keys() & {"manifestVersion", "patches", "templates", "clones"}:
        raise refusal(path, "is not a Modkit modpack. Give a mod's folder, KDL or a TOML mod.")
    version = manifest.value.get("manifestVersion")
    section = keys.get("templates")  # the first format's name for the patches
    if manifest.value.get("patches"):
        if isinstance(version, int | float) and version >= 2:
            section = keys["patches"]
        elif not manifest.value.get("templates"):
            message = 'the Modkit ignores "patches" without "manifestVersion": 2. Add that.'
            raise keys.get("manifestVersion", keys["patches"]).place.error(message)
    patches = (section.members() if section else {}) | _beside(path, "stats")
    clones = (keys["clones"].members() if "clones" in keys else {}) or _beside(path, "clones")
    blocks = [
        Block(kind, name, (), str(source.value), source.place)
        for kind, listed in clones.items()
        for name, source in listed.members().items()
    ]
    for kind, listed in patches.items():
        for name, fields in listed.members().items():
            blocks.append(Block(kind, name, list(_fields(fields)), None, fields.place))
    return blocks


def _beside(manifest: Path, folder: str) -> dict[str, JsonNode]:
    paths = sorted((manifest.parent / folder).glob("*.json")) if manifest.name == MANIFEST else []
    return {path.stem: open_json(path) for path in paths}


def _fields(parent: JsonNode, depth: int = 0) -> Iterator[Op]:
    for key, item in parent.members().items():
        field, value = _FIELDS.get(key.lower(), key), item.value
        if field in _LISTS and depth < 2:
            yield from _list(field, item, depth + 1)
        elif field == game.WINDOW and isinstance(value, dict):  # an end left out becomes 0
            ends = [Op("set", k, end.value, place=end.place) for k, end in item.members().items()]
            yield Op("clear", field, place=item.place)
            yield Op("set", field, inner=ends, place=item.place)
        else:
            if field in _NUMBERS and isinstance(value, str):
                with suppress(ValueError):
                    value = float(value)
            yield Op("set", field, value, place=item.place)


def _list(field: str, listed: JsonNode, depth: int) -> Iterator[Op]:
    """The loader updates, then removes from the highest position down, then appends."""

    def element(verb: str, item: JsonNode, at: Any = None) -> Op:
        return Op(verb, field, None, at, list(_fields(item, depth)), item.place)

    if isinstance(listed.value, list):
        yield Op("clear", field, place=listed.place)
        yield from (element("append", item) for item in listed.items())
        return
    if depth > 1:
        why = (
            f"the Modkit ignores this change to a group's {field}. Write the whole array: [ ... ]."
        )
        note(str(listed.place.problem(why)))
        return
    steps: dict[str, list[JsonNode]] = {step: [] for step in _STEPS}
    for step, item in listed.members().items():
        if step not in steps:
            note(f"{item.file}:{item.line}: the Modkit ignores {quote(step)} in {field}.")
        elif isinstance(item.value, _STEPS[step]):
            steps[step] = list(item.items())
        else:
            shape = '{ "0": { ... } }' if step == "$update" else "[ ... ]"
            raise item.place.error(f'write this as "{step}": {shape}.')
    yield from (element("set", item, _position(item.key)) for item in steps["$update"])
    removes = [Op("remove", field, at=_position(i.value), place=i.place) for i in steps["$remove"]]
    yield from sorted(removes, key=lambda op: -op.at if isinstance(op.at, int) else 0)
    yield from (element("append", item) for item in steps["$append"] if item.value is not None)


def _position(value: Any) -> Any:
    return int(value) if isinstance(value, str) and re.fullmatch(r"\d{1,9}", value) else value


def write(blocks: Sequence[Block], name: str) -> dict[str, bytes]:
    """When the kit deploys a mod, it takes clones from clones/ alone, so they stand there too."""
    clones: dict[str, Table] = {}
    patches: dict[str, Table] = {}
    for block in blocks:
        if block.source is not None:
            clones.setdefault(block.kind, {})[block.name] = block.source
        if block.ops:
            patches.setdefault(block.kind, {})[block.name] = _object(block.ops)
    if clones:
        note(
            "The mod has clones. Before v37 the Modkit makes them only when it deploys a mod, "
            "so use its Deploy: a copy in Mods/ is not enough."
        )
    manifest: Table = {"manifestVersion": 2, "name": name, "version": "0.1.0"}
    manifest |= {"clones": clones, "patches": patches} if clones else {"patches": patches}
    files = {MANIFEST: manifest} | {f"clones/{kind}.json": made for kind, made in clones.items()}
    return {path: f"{json.dumps(data, indent=2)}\n".encode() for path, data in files.items()}


def _object(ops: Sequence[Op]) -> Table:
    """`ops` are in the loader's order."""
    fields: Table = {}
    for op in ops:
        value = _object(op.inner) if op.inner else op.value
        if op.verb == "clear":
            fields[op.field] = []
            continue
        if isinstance(fields.get(op.field), list):  # it was cleared, and this appends
            fields[op.field].append(value)
            continue
        if op.verb == "set" and op.at is None:
            fields[op.field] = value[game.TEXT] if op.field == game.TITLE else value
            continue
        steps = fields.setdefault(op.field, {})
        if op.verb == "set":
            steps.setdefault("$update", {})[str(op.at)] = value
        else:
            steps.setdefault(f"${op.verb}", []).append(op.at if op.verb == "remove" else value)
    return fields
