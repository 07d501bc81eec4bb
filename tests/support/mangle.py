"""Seeded damage to data and to bytes, for the fuzz tests."""

import copy
import csv
import io
import random
import re
import zipfile
from pathlib import Path

NUMBERS = (0, 1, -1, 2, 50, 100, 101, 0.5, -0.0, 1e-300, 1e15, 1e308, 10**4, 10**6, 2**31, 2**63)
TEXTS = (
    *("", " ", "0", "1e9", "NaN", "-", "=1+1", "5%", "1,5", "20-10", "0:1, 0:2", "a.b", "a b"),
    *("extra", "units", "weight", "menace", "exact", "__proto__", "x" * 300, "\n", "\x00"),
    *("\x1b[31m", "戦車", "🚀", "<b>", "[red]", "../x", "{", "$append", "units.", "²"),
)
SHAPES = (True, False, [], {}, [[]], [0], [0, 100], [[0, 1], [0, 2]], ["a"], {"a": {}}, {"": 1})
SCRAPS = (
    *(b"\x00", b"\xff", b"\xef\xbb\xbf", b"\r", b"\n", b'"', b"'", b"\\", b"[", b"]", b"{", b"}"),
    *(b",", b";", b"=", b".", b"#", b"-", b"<", b"&", b"9" * 400, b"e999", b"nan", b"\\ud800"),
)
WORDS = (
    *(":", ";", ",", "(", ")", '"', "+", "<", "%", " at ", " to ", "not ", "up to ", " x ", "inf"),
    *("(when ", "(by ", "(none)", "inherited", "true", "night", "budget", "number", "progress"),
)
EDGES = (0, 0, 1, 1, 2, 3, 0.5, 99.9, 100, 1e-15, 1e15, -1, 10**4, 10**6, 10**9, -(10**9))


def places(data):
    """(holder, key) for every value at every depth."""
    keys = data if isinstance(data, dict) else range(len(data)) if isinstance(data, list) else ()
    for key in keys:
        yield data, key
        yield from places(data[key])


def tree(rng, data, also=()):
    """A copy of JSON-like data with up to three values or keys changed, dropped or repeated."""
    data = copy.deepcopy(data)
    for _ in range(rng.choice((1, 1, 2, 3))):
        if not (spots := list(places(data))):
            break
        (holder, key), (other, other_key) = rng.choices(spots, k=2)
        kin = [h[k] for h, k in spots if k == key or type(h[k]) is type(holder[key])]
        odd = (*NUMBERS, float("nan"), float("inf"), *also)
        pool = rng.choice((odd, odd, TEXTS, SHAPES, kin, kin, [other[other_key]], None, None))
        if pool:
            holder[key] = copy.deepcopy(rng.choice(pool))
        elif rng.random() < 0.4:
            del holder[key]
        elif isinstance(holder, list):
            holder.insert(rng.randrange(len(holder)), copy.deepcopy(holder[key]))
        else:
            name = rng.choice((str(other_key), rng.choice(TEXTS)))
            holder[name] = holder.pop(key) if rng.random() < 0.5 else copy.deepcopy(holder[key])
    return data


def tables(data, path=()):
    """(kind, table) for every table. Its kind is the keys of its path, without the ids."""
    if isinstance(data, dict):
        yield (len(path), *path[::2]), data
    for key in data if isinstance(data, dict) else range(len(data)):
        if isinstance(data[key], dict | list):
            yield from tables(data[key], (*path, key))


def slip(rng, data):
    """A copy with one change that keeps to the types, as a designer's or a tool's might."""
    data = copy.deepcopy(data)
    spots, kinds = list(places(data)), list(tables(data))
    holder, key = rng.choice(spots)
    value, how = holder[key], rng.random()
    if how < 0.35:  # a key of another table of its kind
        kind, table = rng.choice([each for each in kinds if each[1]])
        key = rng.choice(list(table))
        holder = rng.choice([each for its, each in kinds if its == kind or key in each])
        holder[key] = copy.deepcopy(table[key])
    elif how < 0.45:
        del holder[key]
    elif type(value) in (int, float):
        holder[key] = rng.choice(rng.choice((EDGES, (value - 1, value + 1, value * 10))))
    elif type(value) is bool:
        holder[key] = not value
    else:
        kin = [h[k] for h, k in spots if type(h[k]) is type(value) and _ends_alike(k, key)]
        holder[key] = copy.deepcopy(rng.choice(kin))
    return data


def _ends_alike(key, other):
    """So that `weight_by` and `max_by` trade values."""
    return str(key).split("_")[-1] == str(other).split("_")[-1]


def walk(rng, data, change, loads, steps):
    """Data after some changes. Those after which it does not load are taken back."""
    for _ in range(rng.randint(1, steps)):
        if loads(changed := change(rng, data)):
            data = changed
    return data


def raw(rng, content):
    """Bytes with a stretch dropped, repeated, overwritten or cut off."""
    for _ in range(rng.choice((1, 1, 2, 4))):
        start = rng.randrange(len(content) + 1)
        end = start + rng.choice((0, 0, 1, 1, 4, 40, 400))
        source = rng.randrange(len(content) + 1)
        scraps = (b"", rng.randbytes(1), content[source : source + 30], *rng.sample(SCRAPS, 3))
        content = content[:start] + rng.choice(scraps) + content[end:]
    return content if rng.random() < 0.97 else content[: rng.randrange(len(content) + 1)]


def words(rng, text):
    """Text with a word or a mark dropped, repeated, replaced or put in."""
    pieces = re.findall(r"(?s)\w+|.", text)
    at = rng.randrange(len(pieces))
    new = str(rng.choice(rng.choice((pieces, WORDS, WORDS, NUMBERS, TEXTS))))
    pieces[at] = rng.choice(("", pieces[at] * 2, new, new, pieces[at] + new))
    return "".join(pieces)


def zipped(rng, content):
    """A sound archive, with one of its files damaged or gone."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    name = rng.choice(sorted(files))
    files[name] = raw(rng, files[name])
    if rng.random() < 0.05:
        del files[name]
    with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
        for name, part in files.items():
            archive.writestr(name, part)
    return out.getvalue()


def damaged(rng, data, dumps, also=()):
    if rng.random() < 0.3:
        return raw(rng, dumps(data).encode())
    return dumps(tree(rng, data, also)).encode()


def csv_rows(text):
    return list(csv.reader(io.StringIO(text)))


def csv_text(rows):
    csv.writer(out := io.StringIO()).writerows(r if isinstance(r, list) else [r] for r in rows)
    return out.getvalue()


def mistyped(rng, text):
    """The rows of a CSV file, with a piece of one cell changed."""
    rows = csv_rows(text)
    cells = [(row, at) for row in rows[1:] for at, cell in enumerate(row) if cell]
    if cells:
        [(row, at)] = rng.choices(cells, [len(row[at]) for row, at in cells])
        row[at] = words(rng, row[at])
    return rows


def misplaced(rng, text):
    """The rows of a CSV file, with a cell copied within its column or its row, or a row moved."""
    rows = csv_rows(text)
    row, other = rng.choices(rows, k=2)
    at = rng.randrange(min(len(row), len(other)) or 1)
    if rng.random() < 0.2:
        rows.insert(rng.randrange(len(rows)), rng.choice((rows.pop(), row, [])))
    else:
        row[at : at + 1] = other[at : at + 1] if rng.random() < 0.7 else row[at - 1 : at] or [""]
    return rows


def fuzz(attempt, config, share=1):
    outcomes = set()
    for number in range(int(config.getoption("fuzz") * share)):
        try:
            outcomes.add(attempt(random.Random(number)))
        except BaseException as error:
            error.add_note(f"That was input {number}, in {Path.cwd()}.")
            raise
    assert outcomes == {"refused", "read"}
