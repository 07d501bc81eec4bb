"""Changes as a user asks for them, such as a rename, turned into edits of the files."""

from collections.abc import Callable, Sequence
from datetime import date, time
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, Field, StrictInt, StrictStr
from pydantic_core import PydanticCustomError

from ...runtime.campaign import Campaign
from ...runtime.errors import CampaignError, RequestError
from ..load.compiler import compile_army
from ..load.consistency import Consistency
from ..load.documents import MAX_DEPTH
from ..load.links import LINK_KEYS
from ..load.merge import KINDS, ancestry
from ..load.mistakes import MistakeLog
from ..load.model import Army, Id
from ..load.source import SourceCampaign
from ..load.spans import KeyPath, dotted
from ..load.tables import lookup, table
from . import deleting, groups, inheritance, inputs, references
from .edits import Drop, Edit, Put, Rename, ReplaceNames, differences, edited


def _whole_values(path: KeyPath) -> KeyPath:
    for at, key in enumerate(path):
        if isinstance(key, int) != (path[:at] == ("expect",)):
            raise PydanticCustomError(
                "bad_value", "only a rule has a number in its path; an array is set as a whole"
            )
    return path


def _writable(value: Any, depth: int = 0) -> Any:
    if value is None:
        raise PydanticCustomError("bad_value", "a campaign has no null; drop the key instead")
    if depth > MAX_DEPTH:
        raise PydanticCustomError("bad_value", f"a value may be nested at most {MAX_DEPTH} deep")
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            _writable(item, depth + 1)
    return value


_Path = Annotated[
    tuple[StrictStr | Annotated[StrictInt, Field(ge=0)], ...],
    Field(min_length=1, max_length=MAX_DEPTH),
    AfterValidator(_whole_values),
]
Value = Annotated[Any, AfterValidator(_writable)]


class Assignment(BaseModel):
    op: Literal["put"]
    path: _Path
    value: Value


class Removal(BaseModel):
    op: Literal["drop", "unset", "delete"]
    path: _Path


class Naming(BaseModel):
    op: Literal["rename", "duplicate"]
    path: _Path
    name: Id


Change = Assignment | Removal | Naming


def applied(
    source: SourceCampaign, changes: Sequence[Change], step: Callable[[], None]
) -> tuple[SourceCampaign, list[str]]:
    """The campaign after these changes, and a sentence for each other thing that they change.

    Neighbouring puts, drops and unsets are checked together. The others need a valid campaign.
    """
    start = source
    batch: list[Edit] = []
    notes: list[str] = []

    def flush() -> SourceCampaign:
        if not batch:
            return source
        edits, kept = inheritance.keep_variants(source, batch)
        batch.clear()
        edits, completed = inheritance.keep_missions(source, edits)
        edits, followed = deleting.follow_entries(source, edits)
        notes.extend(kept + completed + followed)
        return edited(source, edits)

    for change in changes:
        step()
        if isinstance(change, Assignment) or change.op == "drop":
            batch.append(_plain(source, change, batch))
        elif change.op == "unset":
            batch += inheritance.unset(source, change.path, batch)
        elif change.op == "delete" and groups.is_group(change.path):
            source = flush()
            edits, said = groups.delete(source, change.path)
            batch += edits
            notes += said
            source = flush()
        else:
            source = flush()
            edits, said = _of_thing(source, change)
            source = edited(source, edits)
            notes += said
    source = flush()
    _check_base(start, source)
    return source, notes


def preview(
    source: SourceCampaign, changes: Sequence[Change], step: Callable[[], None]
) -> Campaign:
    """What would roll after these changes. A slider compiles only the armies that it moves."""
    if not changes:
        return source.campaign
    puts = [
        Put(change.path, change.value)
        for change in changes
        if isinstance(change, Assignment)
        and len(change.path) == 5
        and change.path[::2] in (("armies", "units", "weight"), ("armies", "units", "after_pick"))
    ]
    patched = _patched(source, puts) if len(puts) == len(changes) else None
    return patched or applied(source, changes, step)[0].campaign


def renames_in(changes: Sequence[Change]) -> list[Rename]:
    return [Rename(c.path, c.name) for c in changes if isinstance(c, Naming) and c.op == "rename"]


def between(old: SourceCampaign, new: SourceCampaign) -> list[Change]:
    """The changes that turn one campaign into another."""
    return [
        Assignment(op="put", path=edit.path, value=edit.value)
        if isinstance(edit, Put)
        else Removal(op="drop", path=edit.path)
        for edit in differences(old.written, new.written)
    ]


def _patched(source: SourceCampaign, puts: list[Put]) -> Campaign | None:
    """None if a value is refused: loading the whole campaign then says why."""
    mistakes = MistakeLog()
    armies = inheritance.things_after(source, puts, mistakes)
    chains, touched = [ancestry(armies, name) for name in armies], {put.path[1] for put in puts}
    resolved = inheritance.inherited(
        {name: armies[name] for chain in chains if touched.intersection(chain) for name in chain}
    )
    known = {key: source.written.get(key, {}) for key in ("inputs", "factions", "units")}
    Consistency({**known, "armies": armies}, mistakes).check(resolved, {})
    if mistakes:
        return None
    campaign = source.campaign
    fresh = {
        name: compile_army(name, Army.model_validate(army), campaign.inputs)
        for name, army in resolved.items()
    }
    return Campaign({**campaign.data, "armies": list((campaign.armies | fresh).values())})


def _plain(source: SourceCampaign, change: Change, earlier: list[Edit]) -> Edit:
    path = change.path
    if len(path) > 1 and isinstance(number := path[1], int):
        added = sum(isinstance(e, Put) and e.path[0] == "expect" for e in earlier)
        if number >= len(source.file.expect) + added + isinstance(change, Assignment):
            raise RequestError(f"There is no rule {number + 1}.")
    for length in range(1, len(path)):
        holder = lookup(source.written, path[:length])
        if not isinstance(holder, dict | None) and path[:length] != ("expect",):
            raise RequestError(f"{dotted(path[:length])} holds no keys. Set it as a whole.")
    if isinstance(change, Assignment):
        return Put(path, _with_dates(lookup(source.written, path), change.value))
    return Drop(path)


def _with_dates(old: Any, new: Any) -> Any:
    """JSON has no dates, so one that comes back as the same text stays a date."""
    if isinstance(new, dict):
        return {key: _with_dates(table(old).get(key), item) for key, item in new.items()}
    if isinstance(new, list) and isinstance(old, list):
        return [*map(_with_dates, old, new), *new[len(old) :]]
    return old if isinstance(old, date | time) and old.isoformat() == new else new


def _of_thing(source: SourceCampaign, change: Naming | Removal) -> tuple[list[Edit], list[str]]:
    path = change.path
    if isinstance(change, Removal):
        if path[0] != "inputs":
            return deleting.delete(source, path)
        edits = inputs.delete(source, path)
        return edits, [f"{u} no longer depends on {path[1]}." for u in _users(source, path, edits)]
    naming = inputs if path[0] == "inputs" else references
    if change.op == "duplicate":
        duplicate = groups.duplicate if groups.is_group(path) else naming.duplicate
        return duplicate(source, path, change.name), []
    if groups.is_group(path):
        edits, notes = groups.rename(source, path, change.name)
    else:
        edits, notes = naming.rename(source, path, change.name), []
    links = [
        e
        for e in (edits if naming is references else ())
        if isinstance(e, ReplaceNames) and e.path[4:] and e.path[-1] in LINK_KEYS
    ]
    users = _users(source, path, [edit for edit in edits if edit not in links])
    users += [f"In the army {p[1]}, the {p[4]} of {p[3]}" for p, _ in links]
    return edits, [*(f"{user} follows the new id." for user in users), *notes]


def _users(source: SourceCampaign, thing: KeyPath, edits: list[Edit]) -> list[str]:
    """The other things that these edits change, each as the subject of a sentence."""
    users = (
        f"Rule {path[1] + 1}"
        if isinstance(path[1], int)
        else f"The {KINDS[str(path[0])]} {path[1]}"
        for path in (edit.path for edit in edits)
        if path[:2] != thing[:2] and lookup(source.written, path) is not None
    )
    return list(dict.fromkeys(users))


def _check_base(old: SourceCampaign, new: SourceCampaign) -> None:
    """Files that load without their mods must go on doing so."""
    if (
        new.mods
        and old.files != new.files
        and (cause := _first_problem(new))
        and not _first_problem(old)
    ):
        raise RequestError(f"Without its mods, the campaign would no longer load: {cause}")


def _first_problem(source: SourceCampaign) -> str:
    try:
        SourceCampaign(source.files)
    except CampaignError as error:
        return error.problems[0].message
    return ""
