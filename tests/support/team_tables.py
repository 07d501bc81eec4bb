"""Seeded tables of units and waves, in the shapes and files in which teams keep them."""

import csv
import io

import openpyxl

from . import mangle
from .mangle import csv_rows, csv_text, damaged, misplaced, mistyped
from .paths import FIXTURES

IDS = ("rat", "wolf", "troll", "Giant Bat", "orc_2", "X1b", "T-34", "戦車", "creep", "géant", "box")
PACKINGS = ("{0}:{1}", "{0}*{1}", "{0} x{1}", "{1} x {0}", "{0} ({1})")
MONSTERS = (
    "Monster,Name,Cost,Stat: hp,Tags\nrat,Rat,4,5,small\nwolf,Wolf,18,30,\ntroll,,90,200,big\n"
)
SHAPES = (
    "Wave,rat,wolf,troll,Bonus\n1,10,,,20\n2,12,4,,35\nBoss,15,7,2,60\n",
    'Wave,Enemies\n1,rat x10\n2,rat:12; wolf:4\n3,"15 x rat, wolf (7) | troll"\n',
    "Level,Wave,Enemy,Count\ncave,1,rat,10\ncave,2,rat,12\n,,wolf,4\nkeep,1,troll,2\n",
    "Wave,Enemy 1,Count 1,Enemy 2,Count 2\n1,rat,10,,\n2,rat,12,wolf,4\n",
    "Easy\nRound,rat,wolf\n1,3,\n2,5,1\n\nHard\n#Round,rat,troll\n1,9,\n2,9,1\n",
    "list,faction,flags,unit,count\nscouts,orcs,raid,rat,7\npack,orcs,raid,wolf,9\n",
)


def damaged_files(rng):
    """A team's files by name, one of them damaged."""
    texts = {"monsters.csv": MONSTERS, "waves.csv": rng.choice(SHAPES)}
    if rng.random() < 0.2:
        del texts["monsters.csv"]
    files = {name: text.encode() for name, text in texts.items()}
    name = rng.choice([*texts, "waves.csv"])
    rows = csv_rows(texts[name])
    if rng.random() < 0.6:
        rows = rng.choice((mistyped, misplaced))(rng, texts[name])
    if rng.random() < 0.75:
        whole = rows == csv_rows(texts[name])
        return files | {name: damaged(rng, rows, csv_text) if whole else csv_text(rows).encode()}
    if rng.random() < 0.2:
        return {"waves.xls": mangle.raw(rng, (FIXTURES / "waves.xls").read_bytes())}
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(
            [int(c) if c.isascii() and c.isdigit() else c for c in row if c.isprintable()]
        )
    book.save(out := io.BytesIO())
    del files[name]
    damage = rng.choice((mangle.raw, mangle.zipped, lambda rng, content: content))
    return files | {"book.xlsx": damage(rng, out.getvalue())}


def game(rng):
    """Costs by unit, and each wave's counts by unit."""
    costs = {name: rng.randint(1, 200) for name in rng.sample(IDS, rng.randint(2, 5))}
    kinds = (rng.sample(list(costs), rng.randint(1, len(costs))) for _ in range(rng.randint(2, 7)))
    return costs, [{name: rng.randint(1, 30) for name in names} for names in kinds]


def tables(rng, costs, waves):
    """The rows of each table, in one of the shapes that the manual lists."""
    noun = rng.choice(("Enemy", "Monster", "Unit", "Mob"))
    key, count = rng.choice(("Wave", "Round", "Wave number")), rng.choice(("Count", "Qty"))
    label = rng.choice((int, int, "Wave {}".format, "w{}".format))
    named = {label(number): wave for number, wave in enumerate(waves, 1)}
    shape = rng.choice(("columns", "packed", "rows", "pairs"))
    if shape == "columns":
        none = rng.choice(("", 0, "-"))
        head = [rng.choice(("{}", "{}", "{} count", "Number of {}s")).format(n) for n in costs]
        rows = [[name, *(wave.get(unit, none) for unit in costs)] for name, wave in named.items()]
    elif shape == "packed":
        head, form, between = ["Enemies"], rng.choice(PACKINGS), rng.choice((", ", "; ", "|"))
        rows = [[n, between.join(form.format(*p) for p in w.items())] for n, w in named.items()]
    elif shape == "rows":
        head, again = [noun, count], rng.random() < 0.5
        rows = [
            [name if again or not at else "", *pair]
            for name, wave in named.items()
            for at, pair in enumerate(wave.items())
        ]
    else:
        head = [f"{word} {n + 1}" for n in range(len(costs)) for word in (noun, count)]
        rows = [
            [name, *sum(wave.items(), ()), *[""] * (len(head) - 2 * len(wave))]
            for name, wave in named.items()
        ]
    units = [[noun, rng.choice(("Cost", "Price", "Points"))], *map(list, costs.items())]
    return {"units": _dressed(rng, units), "waves": _dressed(rng, [[key, *head], *rows])}


def _dressed(rng, rows):
    """With what people add around a table."""
    if rng.random() < 0.3:
        rows[0] = [rng.choice((str.upper, str.lower, " {} ".format))(cell) for cell in rows[0]]
    for header, cells in (
        ("Notes", ("", "hard, but fair", "x2?")),
        ("Bonus", (10, 25)),
        ("", [""]),
    ):
        if rng.random() < 0.25:
            at = rng.randint(0, len(rows[0]))
            for row in rows:
                row.insert(at, header if row is rows[0] else rng.choice(cells))
    if rng.random() < 0.2:
        rows.insert(rng.randrange(1, len(rows)), [])
    return rng.choice(([], [], [[]], [["Spring build"]], [["Spring build"], []])) + rows


def saved(rng, tables):
    """Files by name: a workbook, or CSV as one of several programs writes it."""
    if rng.random() < 0.25:
        book = openpyxl.Workbook(write_only=True)
        for name, rows in tables.items():
            sheet = book.create_sheet(name.title())
            for row in rows:
                sheet.append([c if c != "" and str(c).isprintable() else None for c in row])
        book.save(out := io.BytesIO())
        return {"book.xlsx": out.getvalue()}
    form = {
        "delimiter": rng.choice(",,;\t"),
        "lineterminator": rng.choice(("\n", "\r\n")),
        "quoting": rng.choice((csv.QUOTE_MINIMAL, csv.QUOTE_MINIMAL, csv.QUOTE_ALL)),
    }
    files = {}
    for name, rows in tables.items():
        csv.writer(out := io.StringIO(), **form).writerows(rows)
        files[f"{name}.csv"] = out.getvalue().encode(rng.choice(("utf-8", "utf-8-sig")))
    return files
