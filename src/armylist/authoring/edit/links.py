"""Keeping `only_with`, `never_with` and `upgrade` valid when what they name changes or goes."""

from collections.abc import Sequence

from ...runtime.errors import RequestError, quote
from ..listing import some
from ..load.extends import offered
from ..load.links import NAME_KEYS, LinkCheck, all_tags
from ..load.merge import ancestry
from ..load.mistakes import MistakeLog
from ..load.source import SourceCampaign
from ..load.spans import KeyPath
from ..load.tables import Table, items, lookup, tables
from .edits import Drop, Edit, Put, Rename, ReplaceNames
from .family import Family
from .groups import drop_limits, limits_on
from .inheritance import inherited, things_after, unset


def follow_unit(source: SourceCampaign, old: str, new: str) -> list[Edit]:
    """The edits for a unit's new id. A name that is also a tag goes on matching the same units."""
    armies, tags = Family(source), all_tags(source.written)
    own = source.file.units[old].tags
    uses = [] if old in own else armies.naming(armies.written, NAME_KEYS, {old})
    if new in tags and (
        uses or (new not in own and armies.naming(armies.written, NAME_KEYS, {new}))
    ):
        raise RequestError(
            f"{quote(new)} is also a tag, so an only_with or never_with would match other units "
            "than it does now. Choose another id."
        )
    limits = [] if old in own else limits_on(source, {old})
    tag = old if old in tags and limits else new
    if tag in tags and (limits or (new not in own and limits_on(source, {new}))):
        raise RequestError(
            f"{quote(tag)} is also a tag, so a mission's limit would count other units than it "
            "does now. Change that limit first."
        )
    names = {old: [old, new] if old in tags else [new]}
    return [*(ReplaceNames(path, names) for path in uses), *(Rename(path, new) for path in limits)]


def follow_removal(
    source: SourceCampaign, edits: Sequence[Edit], unit: str | None = None
) -> tuple[list[Edit], list[str], set[str]]:
    """These Puts and Drops, with edits for each link or limit on the entries or `unit` that go.

    Also a sentence for each such link, and the tags that are left.
    """
    removal = _Removal(source, edits, unit)
    for army in sorted(removal.armies, key=lambda army: len(ancestry(removal.armies, army))):
        if any("upgrade" in e or not e.keys().isdisjoint(NAME_KEYS) for e in removal.entries(army)):
            removal.fix(army)
    limits, said = drop_limits(source, removal.gone)
    edits = [*removal.hidden(), *removal.edits, *limits]
    return edits, removal.notes + said, all_tags(removal.data())


class _Removal:
    def __init__(self, source: SourceCampaign, edits: Sequence[Edit], unit: str | None) -> None:
        self.source, self.edits, self.notes = source, list(edits), list[str]()
        self.before = Family(source)
        self.units = {k: u for k, u in source.written.get("units", {}).items() if k != unit}
        self._read()
        names = [LinkCheck(data, MistakeLog()).names for data in (source.written, self.data())]
        self.gone = names[0] - names[1]

    def _read(self) -> None:
        self.armies = things_after(self.source, self.edits)
        self.resolved = inherited(self.armies)

    def data(self) -> Table:
        return {"units": self.units, "armies": self.armies}

    def entries(self, army: str) -> list[Table]:
        return list(tables(self.resolved.get(army, {}).get("units")).values())

    def fix(self, army: str) -> None:
        for step in (self._names, self._upgrades, self._followers):
            while edits := step(army):
                self.edits += edits
                self._read()

    def hidden(self) -> list[Edit]:
        """The edits for links that a mod replaces or unsets."""
        edits: list[Edit] = []
        dropped = [e.path for e in self.edits if isinstance(e, Drop) and len(e.path) == 4]
        for army in self.resolved if self.source.mods else ():
            chain = ancestry(self.armies, army)
            lost = {str(p[3]) for p in dropped if p[::2] == ("armies", "units") and p[1] in chain}
            lost -= tables(self.resolved[army].get("units")).keys()
            for keys, names in ((NAME_KEYS, self.gone), (("upgrade",), lost)):
                uses = self.before.naming([army], keys, names)
                edits += [ReplaceNames(path, dict.fromkeys(names, ())) for path in uses]
        return edits

    def _set_names(self, path: KeyPath, names: list[str]) -> Edit:
        """An empty list stays where it replaces a parent's or another file's."""
        parent = offered(self.resolved, self.armies[str(path[1])])
        files = sum(lookup(d.data, path) is not None for d in self.source.documents)
        return Put(path, names) if names or files > 1 or lookup(parent, path[2:]) else Drop(path)

    def _names(self, army: str) -> list[Edit]:
        edits = []
        for entry, values in tables(self.armies[army].get("units")).items():
            for key in NAME_KEYS:
                if lost := sorted(self.gone.intersection(items(values.get(key)))):
                    kept = [name for name in values[key] if name not in lost]
                    edits.append(self._set_names(("armies", army, "units", entry, key), kept))
                    self._lost(army, entry, key, lost, alone=not kept)
        return edits

    def _upgrades(self, army: str) -> list[Edit]:
        entries, edits = self.resolved[army]["units"], list[Edit]()
        lost = self.before.entries(army).keys() - entries.keys()
        for entry, values in tables(entries).items():
            if (target := values.get("upgrade")) in lost:
                path = ("armies", army, "units", entry, "upgrade")
                edits += unset(self.source, path, [*self.edits, *edits])
                self.notes.append(f"In the army {army}, {entry} no longer upgrades to {target}.")
        return edits

    def _followers(self, army: str) -> list[Edit]:
        """An entry whose last leader goes is set free. One that had none stays out of forces."""
        mistakes, edits = MistakeLog(), list[Edit]()
        LinkCheck(self.data(), mistakes).check(army, self.resolved)
        for path, _, code, group in mistakes:
            entry = str(path[-2])
            if code != "never_drawn":
                continue
            names, old = lookup(self.armies, path[1:]), self.before.entries(army).get(entry, {})
            if not set(names) <= set(old.get("only_with", ())):
                continue  # the user has just written it
            if self._never_drawn_before(army, group):
                edits.append(Put((*path[:-1], "weight"), 0))
                self.notes.append(f"In the army {army}, {entry} has no leader, and gets weight 0.")
            else:
                edits.append(self._set_names(path, []))
                self._lost(army, entry, "only_with", names, alone=True)
        return edits

    def _never_drawn_before(self, army: str, group: Sequence[str]) -> bool:
        """So it is when a variant has dropped their leader, and now becomes their owner."""
        mistakes, written = MistakeLog(), self.source.written
        alone = {**self.before.written, army: self.before.resolved[army]}
        LinkCheck({**written, "armies": alone}, mistakes).check(army, self.before.resolved)
        return any(m.code == "never_drawn" and set(m.item) == set(group) for m in mistakes)

    def _lost(self, army: str, entry: str, key: str, names: list[str], *, alone: bool) -> None:
        free = ", and can be drawn without a leader" if alone and key == "only_with" else ""
        self.notes.append(f"In the army {army}, {entry} is no longer {key} {some(names)}{free}.")
