"""The three-way merge of a draft with files that changed on disk since the draft's base.

The draft's changes are made in the disk's text, so that keeps its layout and its comments.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ...runtime.errors import CampaignError
from ..edit.edits import Drop, Edit, Put, Rename, rewritten
from ..load.documents import Document, parse
from ..load.merge import join
from ..load.source import SourceCampaign, depth_in
from ..load.spans import KeyPath, dotted
from ..load.tables import Table, items, lookup
from .comments import Comment, comments_of, with_comments
from .renames import aligned, renamed
from .three_way import Difference, Side, rule_keys, three_way


class Merge(NamedTuple):
    """`source` is None while a clash has no choice, or if the result has `problems`."""

    source: SourceCampaign | None
    differences: dict[str, Difference]  # by a name that can be shown, and that a choice gives
    problems: list[str]


def merged(
    base: SourceCampaign,
    mine: SourceCampaign,
    disk: SourceCampaign,
    renames: Sequence[Rename],
    choices: Mapping[str, Side],
) -> Merge:
    """`renames` lead from the base to mine. A difference with no choice goes to who changed it."""
    base, disk, gone, theirs = aligned(base, mine, disk, renames)
    found: dict[str, Difference] = {}

    def takes(name: str, difference: Difference) -> str:
        found[name] = difference
        return choices.get(name, difference.by)

    layers = []
    versions = ([each.files, *each.mods] for each in (base, mine, disk))
    for number, documents in enumerate(zip(*versions, strict=True)):
        layer, mod = Layer(*documents), f" in mod {number}" if number else ""
        own = [d for d in layer.differences(gone) if takes(layer.name(d) + mod, d) == "mine"]
        layers.append(layer.with_mine(own))
    last = [
        rename
        for rename, clashes in theirs
        for path, name in [rename]
        for each in [Difference(path, path[-1], name, "both" if clashes else "disk")]
        if takes(f"The id of {dotted(path)}", each) == "disk"
    ]
    if any(each.by == "both" and name not in choices for name, each in found.items()):
        return Merge(None, found, [])
    try:
        source = SourceCampaign(layers[0], layers[1:])
    except CampaignError as error:
        return Merge(None, found, [problem.message for problem in error.problems])
    for rename in last:
        source = renamed(source, rename) or source  # the draft may have deleted it
    return Merge(source, found, [])


class Version:
    """The files of the campaign or of one mod. In `data` and `comments`, a rule goes by its key."""

    def __init__(self, documents: Sequence[Document], joined: Table, keys: Sequence[int]) -> None:
        self.documents = list(documents)
        self.data = joined | {"expect": dict(zip(keys, items(joined.get("expect")), strict=True))}
        places = ((d.path, n) for d in documents for n in range(len(items(d.data.get("expect")))))
        self.rules = dict(zip(keys, places, strict=True))
        key_at = {place: key for key, place in self.rules.items()}
        self.comments = [
            each._replace(path=("expect", key, *each.path[2:])) if key is not None else each
            for document in documents
            for each in comments_of(document)
            for key in [key_at.get((document.path, _rule_of(each.path)))]
        ]
        self.texts = Counter(each.text for each in self.comments)

    def place(self, path: KeyPath) -> tuple[Path, KeyPath]:
        """The file that holds most of a path, and the path within it."""
        if (key := _rule_of(path)) in self.rules:
            file, number = self.rules[key]
            return file, ("expect", number, *path[2:])
        return max(self.documents, key=lambda d: depth_in(d.data, path)).path, path

    def has(self, path: KeyPath) -> bool:
        return lookup(self.data, path) is not None


def _rule_of(path: KeyPath) -> Any:
    return path[1] if path[:1] == ("expect",) and path[1:] else None


class Layer:
    """The three versions of the campaign's own files, or of one mod's."""

    def __init__(self, *documents: Sequence[Document]) -> None:
        tables = [join(each, []) for each in documents]
        self.base, self.mine, self.disk = map(Version, documents, tables, rule_keys(*tables))

    def differences(self, renamed_by_me: Sequence[KeyPath]) -> Iterator[Difference]:
        new = self.disk.texts - self.base.texts
        commented = [each.path for each in self.disk.comments if each.text in new]
        data = self.base.data, self.mine.data, self.disk.data
        return three_way(*data, {"mine": renamed_by_me, "disk": commented})

    def name(self, difference: Difference) -> str:
        path = difference.path
        if (key := _rule_of(path)) is None:
            return dotted(path)
        side, where = (self.mine, "") if key in self.mine.rules else (self.disk, " on disk")
        rule = f"Rule {list(side.rules).index(key) + 1}{where}"
        return f"{rule}: {dotted(path[2:])}" if path[2:] else rule

    def with_mine(self, taken: Sequence[Difference]) -> list[Document]:
        """The disk's files, with my side of these differences."""
        documents = {document.path: document for document in self.disk.documents}
        keys = {
            file: [key for key, place in self.disk.rules.items() if place[0] == file]
            for file in (document.path for document in (*self.disk.documents, *self.mine.documents))
        }
        edits: dict[Path, list[Edit]] = defaultdict(list)
        dropped = []
        for path, value, _, _ in taken:
            key = _rule_of(path)
            if value is None and key is not None and len(path) == 2:
                dropped.append(key)
            elif key is not None and key not in self.disk.rules:
                file = self.mine.place(path)[0]
                edits[file].append(Put(("expect", len(keys[file])), value))
                keys[file].append(key)
            else:
                file, inner = (self.disk if self.disk.has(path[:2]) else self.mine).place(path)
                edits[file].append(Drop(inner) if value is None else Put(inner, value))
        for key in sorted(dropped, key=self.disk.rules.__getitem__, reverse=True):
            file, number = self.disk.rules[key]
            edits[file].append(Drop(("expect", number)))
            keys[file].remove(key)
        for file, own in edits.items():
            documents[file] = rewritten(documents.get(file) or parse(file, ""), own)
        files = list(documents.values())
        result = Version(files, join(files, []), [key for file in documents for key in keys[file]])
        lost: dict[Path, list[Comment]] = defaultdict(list)
        for comment in self._lost(result):
            file, path = result.place(comment.path)
            lost[file].append(comment._replace(path=path))
        return [with_comments(document, lost[document.path]) for document in files]

    def _lost(self, result: Version) -> Iterator[Comment]:
        """The comments on keys that are left, unless one side has deleted the comment alone."""
        there = result.texts.copy()
        for side, other in ((self.disk, self.mine), (self.mine, self.disk)):
            for each in side.comments:
                deleted = self.base.texts[each.text] > other.texts[each.text] and other.has(
                    each.path
                )
                if (
                    there[each.text] < side.texts[each.text]
                    and result.has(each.path)
                    and not deleted
                ):
                    there[each.text] += 1
                    yield each
