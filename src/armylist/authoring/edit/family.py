"""A campaign's armies or missions, and which of them an edit of one reaches by `extends`."""

from collections.abc import Callable, Collection, Iterable, Sequence

from ...runtime.errors import RequestError, quote
from ..load.extends import offered
from ..load.merge import ancestry
from ..load.source import SourceCampaign
from ..load.spans import KeyPath
from ..load.tables import Table, items, lookup, split_key, table, tables
from .edits import Edit, Rename, ReplaceNames, ReplaceUnset


class Family:
    """A campaign's armies or missions, as written and with what they inherit."""

    def __init__(self, source: SourceCampaign, section: str = "armies") -> None:
        self.source, self.section = source, section
        self.written: dict[str, Table] = source.written.get(section, {})
        self.resolved: dict[str, Table] = source.resolved[section]

    def entries(self, army: str) -> dict[str, Table]:
        return tables(self.resolved.get(army, {}).get("units"))

    def above(self, name: str) -> Table:
        """What its parents hand down."""
        return offered(self.resolved, self.written[name], self.section)

    def under(self, tops: set[str]) -> list[str]:
        return [name for name in self.written if tops.intersection(ancestry(self.written, name))]

    def related(self, names: set[str], counts: Callable[[str], bool]) -> list[str]:
        """These and their heirs, with each ancestor that `counts`, its heirs, and so on."""
        while True:
            scope = self.under(names)
            above = {each for name in scope for each in ancestry(self.written, name)}
            if not (more := set(filter(counts, above.difference(scope)))):
                return scope
            names = names | more

    def inherits(self, army: str, entry: str) -> bool:
        cut = {"units", f"units.{entry}"}.intersection(self.written[army].get("unset", []))
        return entry in self.above(army).get("units", {}) and not cut

    def in_files(self, name: str) -> list[Table]:
        """The thing as each file has it, with the keys that a later mod unsets."""
        return [table(lookup(d.data, (self.section, name))) for d in self.source.documents]

    def follow_unsets(
        self, renames: Iterable[Rename], scope: Iterable[str] | None = None
    ) -> list[Edit]:
        """A key of `unset` that names one of these keys, or a key within it, gets the new name."""
        moves = {(path[2:], new) for path, new in renames if path[0] == self.section and path[2:]}
        edits: list[Edit] = []
        for name in self.written if scope is None else scope:
            keys = (
                {
                    key: ".".join((*path[: len(old) - 1], new, *path[len(old) :]))
                    for key, path in self.unset_paths(name).items()
                    for old, new in moves
                    if path[: len(old)] == old
                }
                if moves and "unset" in self.written[name]
                else {}
            )
            edits += [ReplaceUnset((self.section, name, "unset"), keys)] if keys else []
        return edits

    def hidden_uses(self, unit: str) -> list[KeyPath]:
        """The entries and escorts for this unit that a mod has unset."""
        paths: list[KeyPath] = []
        for army in self.written if self.source.mods else ():
            for own in self.in_files(army):
                for key, entry in table(own.get("units")).items():
                    if table(entry).get("unit", key) == unit:
                        paths.append(("armies", army, "units", key))
                    elif lookup(entry, ("escort", unit)) is not None:
                        paths.append(("armies", army, "units", key, "escort", unit))
        return [path for path in dict.fromkeys(paths) if lookup(self.source.written, path) is None]

    def naming(
        self, armies: Iterable[str], keys: Sequence[str], names: Collection[str]
    ) -> list[KeyPath]:
        """Where one of these keys of an entry holds one of these names, in any file."""
        paths = (
            ("armies", army, "units", entry, key)
            for army in armies
            for own in self.in_files(army)
            for entry, values in tables(own.get("units")).items()
            for key in keys
            if key in values
            if any(name in (values[key], *items(values[key])) for name in names)
        )
        return list(dict.fromkeys(paths))

    def unset_paths(self, name: str) -> dict[str, tuple[str, ...]]:
        """Each key of the thing's `unset`, in any file, split into the keys that it names."""
        versions = self.in_files(name)
        holders = [self.above(name), *versions]
        return {
            key: next(filter(None, (split_key(t, key) for t in holders)), tuple(key.split(".")))
            for own in versions
            for key in items(own.get("unset"))
        }

    def rekey(self, scope: list[str], old: str, new: str, *, escorts: bool = False) -> list[Edit]:
        """Rename an entry in these armies, and in `unset` also every escort of that name."""
        upgrades = self.naming(scope, ["upgrade"], {old})
        edits: list[Edit] = [ReplaceNames(path, {old: [new]}) for path in upgrades]
        for army in (army for army, own in self.written.items() if "unset" in own):
            keys = {}
            for key, parts in self.unset_paths(army).items():
                path = list(parts)
                if army in scope and path[:2] == ["units", old]:
                    path[1] = new
                if escorts and path[0] == "units" and path[2:] == ["escort", old]:
                    path[3] = new
                if ".".join(path) != key:
                    keys[key] = ".".join(path)
            edits += [ReplaceUnset(("armies", army, "unset"), keys)] if keys else []
        for army in scope:
            if new in self.entries(army):
                raise RequestError(f"The army {army} already has an entry {quote(new)}.")
            edits.append(Rename(("armies", army, "units", old), new))
        return edits
