"""The draft, when the file changes on disk under it. No edit and no comment is lost unasked."""

import json
import random
import re
from contextlib import suppress

import pytest

import armylist
from armylist.authoring.drafts.draft import ConflictError, Draft
from armylist.authoring.edit.changes import Assignment, Naming, Removal, applied, renames_in
from armylist.authoring.edit.saving import save
from armylist.formats.sources import load_source
from armylist.runtime.errors import ArmylistError
from support.batches import few_quick
from support.paths import FIXTURES

TEXT = (FIXTURES / "commented.toml").read_text(encoding="utf-8")


@pytest.fixture
def file(tmp_path):
    (path := tmp_path / "game" / "campaign.toml").parent.mkdir()
    path.write_bytes(TEXT.encode())
    return path


@pytest.fixture
def draft(file):
    return Draft(file)


def path_of(text):
    return tuple(int(key) if key.isdigit() else key for key in text.split("."))


def put(path, value):
    return Assignment(op="put", path=path_of(path), value=value)


def rename(path, name):
    return Naming(op="rename", path=path_of(path), name=name)


def delete(path, op="delete"):
    return Removal(op=op, path=path_of(path))


def edit(draft, *changes):
    draft.change(applied(draft.source, changes, lambda: None)[0], "Edit", renames_in(changes))


def rewrite(draft, file, old, new):
    text = file.read_text(encoding="utf-8")
    assert old in text
    file.write_bytes(text.replace(old, new).encode())
    draft.sync()


def saved(draft, file):
    draft.save()
    assert not draft.dirty
    return file.read_text(encoding="utf-8")


def clashes(draft):
    found = draft.conflict.merge.differences
    return [name for name in found if found[name].by == "both"]


def costs(draft):
    return {name: unit.cost for name, unit in draft.source.file.units.items()}


@pytest.mark.parametrize("restart", [False, True])
def test_a_rename_keeps_every_comment_and_their_changes(draft, file, restart):
    edit(draft, rename("armies.band", "gang"), rename("units.grunt", "thug"))
    rewrite(draft, file, "gun = 20", "gun = 20  # new")
    draft = Draft(file) if restart else draft
    rewrite(draft, file, "cost = 50", "cost = 55")
    theirs = file.read_text(encoding="utf-8")
    assert saved(draft, file) == theirs.replace("band", "gang").replace("grunt", "thug")


def test_ids_may_be_swapped_or_taken_from_what_was_deleted(draft, file):
    edit(
        draft,
        rename("units.grunt", "x"),
        rename("units.scout", "grunt"),
        rename("units.x", "scout"),
    )
    edit(draft, delete("units.gun"), rename("units.chief", "gun"))
    rewrite(draft, file, "cost = 50", "cost = 55")
    rewrite(draft, file, "cost = 120", "cost = 125")
    assert costs(draft) == {"scout": 55, "grunt": 40, "gun": 125}


def test_a_rename_on_disk_carries_my_edit(draft, file):
    edit(draft, put("units.grunt.cost", 55))
    rewrite(draft, file, "grunt", "thug")
    assert saved(draft, file) == TEXT.replace("grunt", "thug").replace("cost = 50", "cost = 55")


@pytest.mark.parametrize(("side", "name"), [("mine", "goon"), ("disk", "thug")])
def test_two_renames_of_one_thing_clash(draft, file, side, name):
    edit(draft, rename("units.grunt", "goon"))
    rewrite(draft, file, "grunt", "thug")
    [clash] = clashes(draft)
    draft.resolve("both", {clash: side})
    assert saved(draft, file) == TEXT.replace("grunt", name)


def test_undo_and_redo_keep_their_change_even_past_a_save(draft, file):
    edit(draft, put("units.grunt.cost", 55))
    rewrite(draft, file, "cost = 40", "cost = 45")
    draft.undo()
    assert not draft.dirty
    draft.redo()
    assert saved(draft, file) == TEXT.replace("cost = 50", "cost = 55").replace(
        "cost = 40", "cost = 45"
    )
    draft.undo()
    assert saved(draft, file) == TEXT.replace("cost = 40", "cost = 45")


def test_undoing_a_saved_delete_brings_its_comments_back(draft, file):
    edit(draft, delete("units.chief"), rename("armies.band", "gang"))
    draft.save()
    rewrite(draft, file, "gun = 20", "gun = 25")
    draft.undo()
    text = saved(draft, file)
    assert sorted(re.findall("#.*", text)) == sorted(re.findall("#.*", TEXT))
    assert load_source(file).file.armies["band"].units["gun"].weight == 25


def test_undoing_take_the_file_brings_the_conflict_back(draft, file):
    edit(draft, put("units.grunt.cost", 55), put("units.gun.cost", 90))
    rewrite(draft, file, "cost = 50", "cost = 60")
    draft.resolve("disk")
    rewrite(draft, file, "cost = 40", "cost = 45")
    assert not draft.dirty
    draft.undo()
    assert clashes(draft) == ["units.grunt.cost"]
    with pytest.raises(ConflictError):
        draft.save()
    draft.resolve("both", {"units.grunt.cost": "disk"})
    assert costs(draft) == {"grunt": 60, "scout": 45, "gun": 90, "chief": 120}


def test_lists_and_rules_merge_by_element(draft, file):
    edit(
        draft,
        put("missions.patrol.budget", [[0, 400], [100, 1200]]),
        put("expect.1.share_pct", [20, 90]),
    )
    edit(draft, put("units.chief.tags", ["foot", "leader", "big"]), delete("expect.0", "drop"))
    rewrite(draft, file, "1200", "1300")
    rewrite(draft, file, '  "foot", ', '  "old",\n  "foot", ')
    rewrite(draft, file, "# Few chiefs", '[[expect]]\nunit = "gun"\nmean = [0, 3]\n\n# Few chiefs')
    merged = draft.source.written
    assert merged["missions"]["patrol"]["budget"] == [[0, 400], [100, 1300]]
    assert merged["units"]["chief"]["tags"] == ["old", "foot", "leader", "big"]
    assert [rule.get("share_pct") for rule in merged["expect"]] == [None, [20, 90]]
    assert merged["expect"][0]["unit"] == "gun"


def test_their_comment_on_what_i_deleted_is_a_clash(draft, file):
    edit(draft, delete("missions.ambush"))
    rewrite(draft, file, "budget = 600", "budget = 600  # keep this")
    assert clashes(draft) == ["missions.ambush"]


def test_changes_that_do_not_fit_together_can_be_chosen_from(draft, file):
    edit(draft, delete("units.gun"), put("units.grunt.cost", 55))
    rewrite(draft, file, "chief = 0.1 }", "chief = 0.1, gun = 2 }")
    assert "gun" in draft.conflict.merge.problems[0]
    draft.resolve("both", {"units.gun": "disk"})
    assert costs(draft) == {"grunt": 55, "scout": 40, "gun": 100, "chief": 120}


def test_an_edit_follows_a_thing_to_another_file(file):
    draft, line = Draft(file.parent), 'scout = { cost = 40, tags = ["foot"] }\n'
    edit(draft, put("units.scout.cost", 45))
    (other := file.with_name("more.toml")).write_text(f"[units]\n{line}")
    rewrite(draft, file, line, "")
    assert draft.save() == [other]
    assert armylist.load(file.parent).unit("scout")["cost"] == 45


@pytest.mark.parametrize("folder_first", [False, True])
def test_a_folder_and_its_file_share_a_draft(file, folder_first):
    first, second = (file.parent, file) if folder_first else (file, file.parent)
    edit(Draft(first), put("units.grunt.cost", 55))
    draft = Draft(second)
    assert costs(draft)["grunt"] == 55
    draft.discard()
    assert not Draft(first).dirty
    assert [path.name for path in file.parent.iterdir()] == [file.name]


@pytest.mark.parametrize("restart", [False, True])
@pytest.mark.parametrize("folder", [False, True])
def test_a_deleted_file_is_written_again(file, folder, restart):
    root = file.parent if folder else file
    edit(draft := Draft(root), put("units.grunt.cost", 55))
    file.unlink()
    assert saved(Draft(root) if restart else draft, file) == TEXT.replace("cost = 50", "cost = 55")


def test_a_draft_of_the_first_release_opens(file):
    stored = {"saved": [{".": TEXT}], "draft": [{".": TEXT.replace("cost = 50", "cost = 55")}]}
    file.with_name(".campaign.toml.armylist-draft.json").write_text(json.dumps(stored))
    file.write_text(TEXT.replace("cost = 40", "cost = 45"))
    assert costs(Draft(file)) == {"grunt": 55, "scout": 45, "gun": 100, "chief": 120}


class Model:
    """Every edit has a value that was never used before, so each can be looked for in the end.

    A unit is known by its `extra.mark`, whatever its id. Each side edits its own units' costs, and
    both edit one unit's.
    """

    MARKS = range(5)

    def __init__(self, file, seed):
        self.file, self.rng, self.numbers = file, random.Random(seed), iter(range(1000, 9999))
        units = "".join(
            f"# About {n}\nu{n} = {{ cost = 1, extra.mark = {n} }}\n" for n in self.MARKS
        )
        entries = "".join(f"u{n} = 1  # Entry {n}\n" for n in self.MARKS)
        text = TEXT.replace("[units]\n", f"[units]\n{units}").replace(
            "gun = 20\n", f"gun = 20\n{entries}"
        )
        file.write_bytes(text.replace("\n", self.rng.choice(["\n", "\r\n"])).encode())
        self.draft, self.comments = Draft(file), set(re.findall("#.*", text))
        self.costs, self.names = dict.fromkeys(self.MARKS, 1), {n: f"u{n}" for n in self.MARKS}
        self.undos, self.redos, self.theirs = [], [], {}

    def read(self, source):
        units = {n: u for n, u in source.file.units.items() if u.extra}
        marks = {name: unit.extra["mark"] for name, unit in units.items()}
        return {marks[n]: u.cost for n, u in units.items()}, {m: n for n, m in marks.items()}

    def remember(self):
        self.undos.append((dict(self.costs), dict(self.names), dict(self.theirs)))
        self.redos.clear()

    def my_cost(self):
        self.remember()
        mark, cost = self.rng.choice([0, 1, 2]), next(self.numbers)
        edit(self.draft, put(f"units.{self.names[mark]}.cost", cost))
        self.costs[mark] = cost

    def my_rename(self):
        self.remember()
        mark, name = self.rng.choice(self.MARKS), f"u{next(self.numbers)}"
        edit(self.draft, rename(f"units.{self.names[mark]}", name))
        self.names[mark] = name

    def their_cost(self):
        mark, cost, source = self.rng.choice([2, 3, 4]), next(self.numbers), load_source(self.file)
        change = put(f"units.{self.read(source)[1][mark]}.cost", cost)
        save(source, applied(source, [change], lambda: None)[0])
        self.costs[mark] = self.theirs[mark] = cost

    def their_comment(self):
        lines = self.file.read_bytes().decode().splitlines(keepends=True)
        self.comments.add(comment := f"# Note {next(self.numbers)}")
        lines.insert(self.rng.randrange(len(lines)), comment + "\r\n"[-1 - ("\r" in lines[0]) :])
        self.file.write_bytes("".join(lines).encode())

    def undo(self, back=True):
        steps, others = (self.undos, self.redos) if back else (self.redos, self.undos)
        if steps:
            others.append((self.costs, self.names, dict(self.theirs)))
            costs, self.names, seen = steps.pop()
            self.costs = costs | {m: c for m, c in self.theirs.items() if seen.get(m) != c}
            self.draft.undo() if back else self.draft.redo()

    def redo(self):
        self.undo(back=False)

    def restart(self):
        self.draft, self.undos, self.redos = Draft(self.file), [], []

    def save(self):
        self.draft.save()
        assert self.read(load_source(self.file)) == (self.costs, self.names)

    def settle(self):
        """Only the cost that both sides edit can clash. Either side may win."""
        self.draft.sync()
        while conflict := self.draft.conflict:
            [name] = clashes(self.draft)
            assert name == f"units.{self.names[2]}.cost"
            side, clash = self.rng.choice(["mine", "disk"]), conflict.merge.differences[name]
            self.draft.resolve("both", {name: side})
            self.draft.undos.pop()  # a choice is a step of its own, which the model leaves out
            self.redos.clear()
            self.costs[2] = getattr(clash, side) if side == "mine" else self.theirs[2]
        assert self.read(self.draft.source) == (self.costs, self.names)
        text = self.draft.source.files[0].text
        assert sorted(re.findall(r"#[^\r\n]*", text)) == sorted(self.comments)


@pytest.mark.parametrize("seed", few_quick(range(40)))
def test_nothing_is_lost_whatever_both_sides_do(file, seed):
    model = Model(file, seed)
    mine = [model.my_cost, model.my_rename, model.undo, model.undo, model.redo]
    actions = 2 * [*mine, model.their_cost, model.their_comment] + [model.restart, model.save]
    for _ in range(30):
        model.rng.choice(actions)()
        model.settle()
    model.save()
    assert sorted(re.findall("#.*", file.read_text(encoding="utf-8"))) == sorted(model.comments)


def random_change(rng, source, number):
    written = source.written
    section = rng.choice(["units", "armies", "missions"])
    thing = f"{section}.{rng.choice(sorted(written.get(section, {})) or ['none'])}"
    unit, rule = rng.choice(["grunt", "scout", "chief"]), rng.randrange(2)
    return rng.choice(
        [
            rename(thing, f"id{number}"),
            delete(thing),
            Naming(op="duplicate", path=path_of(thing), name=f"copy{number}"),
            put(f"{thing}.name", f"Name {number}"),
            put(f"armies.band.units.{unit}.{rng.choice(['weight', 'max'])}", number),
            delete(f"armies.band.units.{unit}", "drop"),
            put(f"units.{unit}.tags", ["foot", f"tag{number}"]),
            put("missions.patrol.budget", [[0, 450], [number, 900], [100, 1200]]),
            put(f"expect.{rule}.progress", [0, number]),
            delete(f"expect.{rule}", "drop"),
            put(f"expect.{len(source.file.expect)}", {"unit": unit, "mean": [0, number]}),
        ]
    )


@pytest.mark.parametrize("seed", few_quick(range(100), 10))
def test_any_edits_merge_whole_or_ask(draft, file, seed):
    rng = random.Random(seed)
    theirs = base = load_source(file)
    for number in range(1, 5):
        with suppress(ArmylistError):
            edit(draft, random_change(rng, draft.source, number))
        with suppress(ArmylistError):
            change = random_change(rng, theirs, 50 + number)
            theirs = applied(theirs, [change], lambda: None)[0]
    mine = draft.source.files[0].text
    save(base, theirs)
    draft.sync()
    if draft.conflict:
        assert clashes(draft) or draft.conflict.merge.problems
        assert draft.source.files[0].text == mine
        return
    own, other, both = mine, theirs.files[0].text, saved(draft, file)
    comments = [set(re.findall("#.*", text)) for text in (own, other, both)]
    assert comments[0] & comments[1] <= comments[2]
    new = r"(?:id|copy|Name |tag)\d+"
    assert set(re.findall(new, own + other)) == set(re.findall(new, both))
