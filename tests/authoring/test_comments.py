"""Each comment stays beside the key, header or element that it is about, and goes only with it."""

import copy
import itertools
import random
import re
import tomllib

import pytest

from armylist.authoring.edit.changes import Assignment, Naming, Removal, applied
from armylist.authoring.edit.edits import Drop, Put, edited
from armylist.authoring.edit.text.layout import keys_text, toml_text
from armylist.authoring.load.merge import expand
from armylist.authoring.load.spans import Outline, parts_of
from armylist.authoring.load.tables import lookup
from support.batches import few_quick
from support.files import source_of

TEXT = """\
#:schema campaign.schema.json
# The coast.
format = 1

# --- Sides ---

# The only one
[factions.f]

[units]
# Light

# Common
a = { cost = 10 }  # cheap
# Spare
b.cost = 20  # for now
b.name = '''
# text'''
c.cost = 5
c.tags = [  # sorted
  # Moves
  "foot",  # walks
  "lead",  # for the limit

  # Later

  "x", "y",  # both unused
  # "z",
]

[armies.x]  # the army
faction = "f"
units.a = [
  [0, 1],  # early
  [50, 2]  # late
]

# Rare
[armies.x.units.c]
# Agreed
weight = 3  # low
max = 2  # no more
# min = 1

[missions.m]
budget = [[0, 450],   # tutorial
          [50, 800]]  # finale
armies = { x = 1 }

# First rule
[[expect]]
unit = "a"  # the bulk
mean = [0, 9]

# Second rule
[[expect]]
unit = "c"
mean = [0, 2]
"""
TAGS, BUDGET = ("units", "c", "tags"), ("missions", "m", "budget")
A, C = ("armies", "x", "units", "a"), ("armies", "x", "units", "c")
FOOT, LEAD = '  # Moves\n  "foot",  # walks\n', '  "lead",  # for the limit\n'
POINTS = "[\n  [0, 1],  # early\n  [50, 2]  # late\n]"
FIRST, SECOND = (f"{part.strip()}\n" for part in TEXT.split("\n\n")[-2:])
RULES = [{"unit": "a", "mean": [0, 9]}, {"unit": "c", "mean": [0, 2]}]


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
@pytest.mark.parametrize(
    ("edit", "old", "new"),
    [
        (Put(TAGS, ["foot", "lead", "x", "y", "n"]), "unused\n", 'unused\n  "n",\n'),
        (Put(TAGS, ["n", "foot", "lead", "x", "y"]), FOOT, f'  "n",\n{FOOT}'),
        (Put(TAGS, ["lead", "x", "y"]), FOOT, ""),
        (Put(TAGS, ["lead", "foot", "x", "y"]), FOOT + LEAD, LEAD + FOOT),
        (Put(TAGS, ["leg", "lead", "x", "y"]), '"foot"', '"leg"'),
        (Put(TAGS, ["foot", "lead", "y"]), '"x", "y"', '"y"'),
        (Put(TAGS, ["foot", "lead"]), '  "x", "y",  # both unused\n', ""),
        (Put(A, [[0, 1], [50, 2], [90, 3]]), "2]  # late\n", "2],  # late\n  [90, 3]\n"),
        (Put(A, [[0, 1], [20, 5], [60, 2]]), "  [50, 2]", "  [20, 5],\n  [60, 2]"),
        (Put(A, [[50, 2], [70, 1]]), POINTS, "[\n  [50, 2],  # late\n  [70, 1]  # early\n]"),
        (Put(A, 2), POINTS, "2  # late"),
        (Put((*A, "max"), 4), POINTS, f"{{ weight = {POINTS}, max = 4 }}"),
        (
            Put(A, {"weight": [[0, 1], [50, 2]], "max": 4}),
            POINTS,
            f"{{ weight = {POINTS}, max = 4 }}",
        ),
        (
            Put(BUDGET, [[0, 450], [50, 800], [99, 900]]),
            "]]  # finale",
            "],  # finale\n          [99, 900]]",
        ),
        (
            Put(BUDGET, [[0, 450]]),
            ",   # tutorial\n          [50, 800]]  # finale",
            "]   # tutorial",
        ),
        (Put((*C, "weight"), [[0, 3], [9, 4]]), "3  # low", "[[0, 3], [9, 4]]  # low"),
        (Put(C, {"weight": 3}), "max = 2  # no more\n", ""),
        (Put(C, {"weight": 4, "max": 2}), "3  # low", "4  # low"),
        (Put(("expect",), RULES[::-1]), f"{FIRST}\n{SECOND}", f"{SECOND}\n{FIRST}"),
        (Put(("expect",), RULES[1:]), f"{FIRST}\n", ""),
        (Put(("armies", "x", "units", "c", "min"), 1), "no more\n", "no more\nmin = 1\n"),
        (
            Put(("inputs", "heat"), {"default": True}),
            "t = 1\n",
            "t = 1\n\n[inputs]\nheat = { default = true }\n",
        ),
        (
            Put(("armies", "y"), {"extends": "x"}),
            "# min = 1\n",
            '# min = 1\n\n[armies.y]\nextends = "x"\n',
        ),
        (Drop(("format",)), "format = 1\n", ""),
        (Drop(("units", "b")), "# Spare\nb.cost = 20  # for now\nb.name = '''\n# text'''\n", ""),
        (
            Drop(C),
            "# Rare\n[armies.x.units.c]\n# Agreed\nweight = 3  # low\nmax = 2  # no more\n",
            "",
        ),
        (Drop(("expect", 0)), f"{FIRST}\n", ""),
        (Drop(("expect", 1)), f"\n{SECOND}", ""),
    ],
)
def test_an_edit_moves_or_takes_only_its_own_comments(edit, old, new, saved):
    assert TEXT.count(old) == 1
    assert edited(source_of(saved(TEXT)), [edit]).files[0].text == saved(TEXT.replace(old, new))


def test_a_line_of_a_long_string_is_no_comment():
    text = TEXT.replace("c.cost = 5", "d.cost = 1\nc.cost = 5")
    assert edited(source_of(text), [Drop(("units", "d"))]).files[0].text == TEXT


def test_a_weight_may_end_in_a_comment_and_grow_in_one_step():
    edits = [Put((*A, "weight"), 2), Put((*A, "max"), 4)]
    grown = TEXT.replace(POINTS, "{ weight = 2, max = 4 }  # late")
    assert edited(source_of(TEXT), edits).files[0].text == grown


def test_a_whole_table_takes_the_order_given():
    text = TEXT.replace("units.a = [", "# Often\nunits.b = 1\nunits.a = [")
    source = source_of(text)
    entries = source.written["armies"]["x"]["units"]
    result = edited(source, [Put(A[:-1], {key: entries[key] for key in "abc"})])
    assert result.files[0].text == TEXT.replace(POINTS, f"{POINTS}\n# Often\nunits.b = 1")


def test_a_table_put_over_itself_changes_nothing():
    text = TEXT.replace(POINTS, f"{{ weight = {POINTS} }}")
    source = source_of(text)
    assert edited(source, [Put((k,), v) for k, v in source.written.items()]).files[0].text == text


class Writer:
    """A campaign's text in a random style, with comments that all differ."""

    def __init__(self, rng):
        self.rng, self.numbers = rng, itertools.count()

    def comment(self, before, after="", chance=0.6):
        return f"{before}# c{next(self.numbers)} é, ]{after}" * (self.rng.random() < chance)

    def above(self, indent=""):
        return self.comment("\n" + indent, "\n\n", 0.1) + self.comment(indent, "\n", 0.4)

    def value(self, key, value):
        if isinstance(value, dict):
            return "{ " + ", ".join(f"{k} = {self.value(k, v)}" for k, v in value.items()) + " }"
        if not isinstance(value, list) or key == "mean" or self.rng.random() < 0.2:
            return toml_text(value)
        commas = [","] * (len(value) - 1) + [self.rng.choice(["", ","])]
        rows = (
            f"{self.above('  ')}  {toml_text(each)}{comma}{self.comment('  ')}\n"
            for each, comma in zip(value, commas, strict=True)
        )
        return f"[{self.comment('  ', chance=0.2)}\n{''.join(rows)}]"

    def pairs(self, keys, value):
        if isinstance(value, dict) and value and self.rng.random() < 0.5:
            return "".join(self.pairs((*keys, key), each) for key, each in value.items())
        return (
            f"{self.above()}{keys_text(keys)} = {self.value(keys[-1], value)}{self.comment(' ')}\n"
        )

    def header(self, text):
        return f"{self.rng.choice(['', chr(10)])}{self.above()}{text}{self.comment('  ')}\n"

    def table(self, path, table):
        pairs, sections = "", ""
        for key, value in table.items():
            if isinstance(value, dict) and self.rng.random() < (0.4 if path else 0.9):
                inner = (*path, key)
                sections += self.header(f"[{keys_text(inner)}]") + self.table(inner, value)
            elif key == "expect" and self.rng.random() < 0.5:
                sections += "".join(
                    self.header("[[expect]]") + self.table((key,), r) for r in value
                )
            else:
                pairs += self.pairs((key,), value)
        return pairs + sections

    def file(self, data):
        rng = self.rng
        text = rng.choice(["", "#:schema s.json\n"]) + "# opening\n" + rng.choice(["", "\n"])
        text += "format = 1\n" + self.table((), data) + self.comment("\n", "\n")
        text = text.removesuffix(rng.choice(["", "\n"])).replace("\n", rng.choice(["\n", "\r\n"]))
        return rng.choice(["", "\ufeff"]) + text


def campaign():
    def curve(start):
        return [[progress, start + progress] for progress in (10, 40, 70)]

    units = {name: {"cost": 10, "tags": ["p", "q", "r"]} for name in "abcd"}
    entries = {
        "a": 5,
        "b": curve(1),
        "c": {"weight": curve(2), "max": 3},
        "d": {"weight": 2, "max": 4},
    }
    groups = {"g": {"share": curve(3)}, "h": {"share": 2}, "i": {"order": 1}}
    return {
        "factions": {"f": {"name": "F"}},
        "units": units,
        "armies": {name: {"faction": "f", "units": entries} for name in "xy"},
        "missions": {
            "m": {"budget": curve(300), "armies": {"x": 1, "y": curve(4)}},
            "n": {"budget": curve(400), "armies": {"x": 1}, "groups": groups},
        },
        "expect": [{"unit": name, "mean": [0, 10 + at]} for at, name in enumerate("abcd")],
    }


def named(data, path):
    """A path that lasts when rules move, and when a bare weight grows into a table."""
    if path[0] == "expect" and path[1:]:
        return ("expect", str(data["expect"][path[1]]["mean"][1]), *path[2:])
    return tuple(key for key in path if key != "weight" or path[-1] == key)


def owners(source):
    """By comment, what starts or ends on its line, or else what starts on the next line of code."""
    text, data = source.files[0].text, source.written
    by_line, openings = {}, {}
    for path, node, _ in Outline(text).items:
        by_line.setdefault(node.start_point.row, path)
        if node.type == "pair":
            value = parts_of(node)[1]
            by_line.setdefault(value.end_point.row, path)
            if value.type == "array" and value.start_point.row < value.end_point.row:
                openings[value.start_point.row] = tuple(key for key in path if key != "weight")
            for at, part in enumerate(parts_of(value) if value.type == "array" else []):
                by_line.setdefault(part.start_point.row, (*path, at))
    lines, found = text.lstrip("\ufeff").splitlines(), {}
    for row, line in enumerate(lines):
        for comment in re.findall(r"#(?::schema| opening| c\d+)", line):
            below = row
            while below < len(lines) and lines[below].lstrip().startswith("#"):
                below += 1
            path = by_line.get(below) if comment.startswith("# c") else None
            assert comment not in found
            found[comment] = path and named(data, openings.get(row, path))
    return found


def deleted_text(source, data):
    """The text of what `data` no longer has, from the first line of each to its last."""
    outline = Outline(source.files[0].text)
    return "".join(
        outline.content[node.start_byte : parts_of(node)[-1].end_byte].decode()
        for path, node, _ in outline.items
        if not exists(data, named(source.written, path))
    )


def paths(data, path=()):
    for key, value in data.items():
        yield (*path, key), value
        if isinstance(value, dict):
            yield from paths(value, (*path, key))


def changed_array(rng, old, fresh):
    """New elements, each with its old place."""
    rows, at = list(enumerate(copy.deepcopy(old))), rng.randrange(len(old))
    kind, step = type(old[0]), rng.choice(["add", "remove", "move", "replace"])
    free = kind is list and rng.choice([n for n in range(101) if n not in dict(old)])
    added = {str: f"t{fresh}", list: [free, fresh], dict: {"stat": "units", "mean": [0, fresh]}}[
        kind
    ]
    if step == "add":
        rows.insert(rng.randint(0, len(rows)), (None, added))
    elif step == "remove" and len(rows) > 1:
        del rows[at]
    elif kind is list:
        rows[at][1][step != "move"] = free if step == "move" else fresh
    elif step == "replace" and kind is str:
        rows[at] = (at, added)
    else:
        rng.shuffle(rows)
    return sorted(rows, key=lambda row: row[1]) if kind is list else rows


def random_change(rng, data, fresh):
    """A change, the values that it must give (where it names them all), and how owners move."""
    found = dict(paths(data))
    things = [p for p in found if len(p) == 2 and p[0] in ("units", "armies", "missions")]
    things += [p for p in found if len(p) == 4 and p[2] == "groups"]
    op = rng.choice(["array", "array", "array", "key", "drop", "delete", "rename", "duplicate"])
    path, goal = rng.choice(things), copy.deepcopy(data)
    if op == "rename":
        name = f"{path[-1][0]}{fresh}"

        def renamed(owner):
            return tuple(name if key == path[-1] else key for key in owner)

        return Naming(op=op, path=path, name=name), None, renamed
    if op == "duplicate":
        name = f"{path[-1][0]}{fresh}"
        lookup(goal, path[:-1])[name] = found[path]
        return Naming(op=op, path=path, name=name), goal, tuple
    if op == "delete" and path[-1][0] not in "axg" and len(lookup(data, path[:-1])) > 1:
        return Removal(op=op, path=path), None, tuple
    spare = [p for p in found if p[-1] in ("max", "tags", "order", "name")]
    spare += [p for p in found if p[::2] == ("armies", "units") and p[3:] and p[3][0] != "a"]
    spare += [("expect", n) for n in range(len(data["expect"])) if len(data["expect"]) > 1]
    if op == "drop" and spare:
        path = rng.choice(spare)
        del lookup(goal, path[:-1])[path[-1]]
        return Removal(op=op, path=path), goal, tuple
    places = {}
    if op == "array":
        path = rng.choice([p for p, value in found.items() if isinstance(value, list)])
        rows = changed_array(rng, found[path], fresh)
        places, value = {was: at for at, (was, _) in enumerate(rows)}, [each for _, each in rows]
    else:
        entry = rng.choice([p for p in found if len(p) == 4 and p[::2] == ("armies", "units")])
        path, value = (*entry, "max"), fresh
    lookup(goal, path[:-1])[path[-1]] = value
    array = tuple(key for key in path if key != "weight")

    def moved(owner):
        is_element = places and owner[:-1] == array and isinstance(owner[-1], int)
        return (*array, places.get(owner[-1], "gone")) if is_element else owner

    whole = path[: rng.choice([1, 2, 4, 5])]
    return Assignment(op="put", path=whole, value=lookup(goal, whole)), goal, moved


def exists(data, owner):
    rules = {str(rule["mean"][1]): rule for rule in data["expect"]}
    if owner[0] == "expect":
        return not owner[1:] or lookup(rules, owner[1:]) is not None
    return any(lookup(data, p) is not None for p in (owner, (*owner[:-1], "weight", owner[-1])))


@pytest.mark.parametrize("seed", few_quick(range(60), 4))
def test_random_changes_leave_each_comment_beside_its_thing(seed):
    rng = random.Random(seed)
    source = source_of(Writer(rng).file(campaign()))
    is_crlf = "\r" in source.files[0].text
    for fresh in range(1000, 1015):
        change, goal, moved = random_change(rng, source.written, fresh)
        result, _ = applied(source, [change], lambda: None)
        data, text = result.written, result.files[0].text
        assert goal is None or data == expand(goal), change
        if goal is None:
            assert lookup(data, change.path) is None
        if change.op == "rename":
            assert lookup(data, moved(change.path)) == lookup(source.written, change.path)
        before, after = owners(source), owners(result)
        kept = {c: o and moved(o) for c, o in before.items() if not o or exists(data, moved(o))}
        inside = deleted_text(source, data) if change.op != "rename" else ""
        lost = {c for c, o in kept.items() if not o and c not in after and f"{c} " in inside}
        assert after == {c: o for c, o in kept.items() if c not in lost}, change
        assert "\n" not in text.replace("\r\n", "") if is_crlf else "\r" not in text
        source = result


def any_value(rng, depth=0):
    kind = rng.random() + depth / 4
    if kind < 0.6:
        return [any_value(rng, depth + 1) for _ in range(rng.randrange(4))]
    if kind < 0.8:
        return {key: any_value(rng, depth + 1) for key in rng.sample("abc", rng.randrange(3))}
    return rng.choice([0, 1, 1.0, True, "#", "], # é"])


def untidy(writer, value):
    def gap():
        return "".join(
            writer.rng.choice([" ", "\n", writer.comment(" ", "\n")])
            for _ in range(writer.rng.randrange(3))
        )

    if isinstance(value, dict):
        return "{" + ",".join(f"{key}={untidy(writer, each)}" for key, each in value.items()) + "}"
    if not isinstance(value, list):
        return toml_text(value)
    inside = ",".join(gap() + untidy(writer, each) + gap() for each in value)
    return f"[{inside}{writer.rng.choice(['', ',']) if value else ''}{gap()}]"


@pytest.mark.parametrize("seed", few_quick(range(10), 1))
def test_any_value_in_any_layout_can_become_any_other(seed):
    rng = random.Random(seed)
    writer = Writer(rng)
    for _ in range(60):
        old = any_value(rng)
        grown = [*old, "added"] if isinstance(old, list) else old
        text = f"{TEXT}[extra]\nv = {untidy(writer, old)}{writer.comment(' ')}\n"
        comments, source = set(re.findall(r"# c\d+", text)), source_of(text)
        for new in (grown, any_value(rng)):
            result = edited(source, [Put(("extra", "v"), new)]).files[0].text
            left = re.findall(r"# c\d+", result)
            assert toml_text(tomllib.loads(result)["extra"]["v"]) == toml_text(new)
            assert len(left) == len(set(left))
            assert new is not grown or set(left) == comments
