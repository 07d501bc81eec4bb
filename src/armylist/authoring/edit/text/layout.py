"""New TOML text, laid out as the demo is: a line for each unit and entry, a header for the rest."""

import json
from datetime import date, time
from typing import Any

from ...load.merge import HEIRS, SECTIONS, is_entry, is_extra
from ...load.model import OPEN_ENDS
from ...load.spans import KeyPath, key_text, string_text
from ...load.tables import Table


def toml_text(value: Any) -> str:
    if isinstance(value, dict):
        pairs = ", ".join(pair_text((key,), item) for key, item in value.items())
        return f"{{ {pairs} }}" if pairs else "{}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(toml_text, value))}]"
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, float):
        return repr(float(value))
    return string_text(value) if isinstance(value, str) else json.dumps(value)


def keys_text(path: KeyPath) -> str:
    return ".".join(key_text(key) for key in path if isinstance(key, str))


def pair_text(keys: KeyPath, value: Any) -> str:
    return f"{keys_text(keys)} = {toml_text(value)}"


def shortened(path: KeyPath, value: Any) -> Any:
    """The value at `path`, with each table that holds a weight alone written as that weight."""
    if not isinstance(value, dict) or (path and path[0] not in HEIRS):
        return value
    if is_entry(path):
        return value["weight"] if list(value) == ["weight"] else value
    return {key: shortened((*path, key), item) for key, item in value.items()}


def with_inf(path: KeyPath, value: Any) -> Any:
    """The value at `path`, with a gate's open end as TOML's own inf, and not as text."""
    if any(is_extra(path[:length]) for length in range(1, len(path) + 1)):
        return value
    if isinstance(value, dict):
        return {key: with_inf((*path, key), item) for key, item in value.items()}
    if path == ("expect",) and isinstance(value, list):
        return [with_inf((*path, 0), rule) for rule in value]
    is_gate = path[-2:-1] == ("when",) and isinstance(value, list)
    if is_gate and any(isinstance(end, int | float) for end in value):
        return [float(end) if end in OPEN_ENDS else end for end in value]
    return value


def _has_a_line_each(path: KeyPath, key: str, value: Any) -> bool:
    """Whether a thing's table is one that grows too long for one line."""
    if len(path) != 2 or path[0] not in SECTIONS or not isinstance(value, dict) or not value:
        return False
    long_form = key in ("armies", "missions") and any(
        isinstance(each, dict) for each in value.values()
    )
    return long_form or key == "limits" or key.endswith("_by")


def section_lines(path: KeyPath, table: Table) -> list[str]:
    """A table under its own header. An army's entries or a mission's groups follow under theirs."""
    header = f"[[{keys_text(path)}]]" if isinstance(path[-1], int) else f"[{keys_text(path)}]"
    inner = (
        {"armies": "units", "missions": "groups"}.get(str(path[0]), "") if len(path) == 2 else ""
    )
    lines, parts = [header], table.get(inner) if inner else None
    for key, value in table.items():
        if _has_a_line_each(path, key, value):
            lines += [pair_text((key, name), each) for name, each in value.items()]
        elif not (key == inner and parts and isinstance(parts, dict)):
            lines.append(pair_text((key,), value))
    if parts and isinstance(parts, dict):
        lines += ["", *section_lines((*path, inner), parts)]
    return lines


def dumps(data: Table) -> str:
    """A whole campaign or mod."""
    data = shortened((), with_inf((), data))
    sections = ("inputs", *SECTIONS, "extra")
    blocks = [[pair_text((k,), v) for k, v in data.items() if k not in (*sections, "expect")]]
    for section in sections:
        things = data.get(section, {})
        if section in ("inputs", "units", "extra"):
            kept = things or (section == "extra" and section in data)  # the user's, even if empty
            blocks += [section_lines((section,), things)] if kept else []
        else:
            blocks += [section_lines((section, name), thing) for name, thing in things.items()]
    blocks += [section_lines(("expect", 0), rule) for rule in data.get("expect", [])]
    return "\n\n".join("\n".join(block) for block in blocks if block) + "\n"
