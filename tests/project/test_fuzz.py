"""Damaged input is refused by file, or else makes a campaign that every command can take.

`--fuzz N` sets the number of inputs for each reader. Input n is the same on every run.
"""

import json
import random
import shutil
import tomllib
from base64 import b64encode
from collections import Counter
from contextlib import suppress
from pathlib import Path

import openpyxl
import pytest
import tomlkit

import armylist
from armylist.authoring.load.documents import DATA, RECIPES
from armylist.formats.exchange import import_tables
from armylist.runtime.inputs import to_value
from armylist.runtime.reading import to_text
from armylist.workbench.bodies import TablesRequest, TakeRequest
from armylist.workbench.campaigns import Campaigns
from armylist.workbench.importing import ImportCalls
from armylist.workbench.work import Work
from support import campaigns, mangle, team_tables
from support.mangle import csv_rows, csv_text, damaged, fuzz, misplaced, mistyped
from support.paths import FIXTURES

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
MENACE = FIXTURES / "menace"
FORMAT_2 = FIXTURES / "format-2"
STARTER = DATA / "starter.toml"
HEIR = {"extends": "raid", "unset": ["max_units"], "extra": {"a": [1]}}
RULE = {"mission": "battle", "unit": "apc", "chance_pct": [10, 90]}
CELLS = (*mangle.NUMBERS, *filter(str.isprintable, mangle.TEXTS), True, None, "#REF!")
NUMBER_FORMATS = ("General", "General", "0%", "d-mmm", "h:mm", "[h]:mm", "@")


def sound(rng):
    made = campaigns.campaign(rng)
    made["armies"]["heir"] = HEIR
    return made | {"expect": [RULE]}


def damaged_json(rng, data):
    return damaged(rng, data, json.dumps, also=(None, None, "\ud800"))


def write(name, content):
    Path(name).write_bytes(content)
    return name


def campaign_file(rng, cli):
    return [write("game.toml", damaged(rng, sound(rng), tomlkit.dumps))]


def mod_file(rng, cli):
    base, other = sound(rng), sound(rng)
    mod = {key: other[key] for key in rng.sample(sorted(other), 2)}
    write("game.toml", tomlkit.dumps(base).encode())
    return ["game.toml", write("mod.toml", damaged(rng, mod, tomlkit.dumps))]


def compiled_file(rng, cli):
    data = armylist.load(write("game.toml", tomlkit.dumps(sound(rng)).encode())).data
    return [write("game.json", damaged_json(rng, data))]


def exported(cli, kind, name):
    """Made once, for all of a reader's inputs."""
    if not Path(name).exists():
        write("game.toml", tomlkit.dumps(sound(random.Random(1))).encode())
        assert cli("export", "game.toml", "--to", kind, "-o", name)[0] == 0
    return Path(name)


def csv_files(rng, cli):
    shutil.copytree(exported(cli, "csv", "clean"), "sheets", dirs_exist_ok=True)
    path = rng.choice(sorted(Path("sheets").iterdir()))

    write(path, damaged(rng, csv_rows(path.read_text("utf-8")), csv_text))
    return ["sheets"]


def format_2_data():
    return tomllib.loads((FORMAT_2 / "campaign.toml").read_text("utf-8"))


def loads(source, content, file=None):
    write(file or source, content)
    with suppress(armylist.CampaignError):
        return armylist.load(source)
    return None


def far_from(rng, data, name, dumps):
    """A file that many slips have changed, and that loads unless one more damage is done."""
    data = mangle.walk(rng, data, mangle.slip, lambda each: loads(name, dumps(each).encode()), 20)
    return [write(name, dumps(mangle.tree(rng, data) if rng.random() < 0.3 else data).encode())]


def format_2_source(rng):
    if (kind := rng.random()) < 0.25:
        return tomllib.loads(RECIPES[rng.choice(sorted(RECIPES))].read_text("utf-8"))
    return format_2_data() if kind < 0.75 else campaigns.full_campaign(rng)


def format_2_file(rng, cli):
    return far_from(rng, format_2_source(rng), "game.toml", inline_toml)


def inline_toml(data):
    """Many times as quick as tomlkit."""

    def text(value):
        if isinstance(value, dict):
            return "{" + ", ".join(lines(value)) + "}"
        if isinstance(value, list):
            return "[" + ", ".join(map(text, value)) + "]"
        return repr(value) if type(value) is float else json.dumps(value, ensure_ascii=False)

    def lines(table):
        return (f"{text(key)} = {text(value)}" for key, value in table.items())

    return "\n".join(lines(data))


def format_2_mod(rng, cli):
    made = format_2_data()
    section = rng.choice(("inputs", "armies", "missions", "missions"))
    name = rng.choice(sorted(made[section]))
    mod = {section: {name: mangle.tree(rng, made[section][name])}}
    if rng.random() < 0.6:  # one thing's keys, laid over another
        other = made[section][rng.choice(sorted(made[section]))]
        mod = {section: {name: {key: other[key] for key in other if rng.random() < 0.4}}}
    return [FORMAT_2 / "campaign.toml", write("mod.toml", tomlkit.dumps(mod).encode())]


def format_2_compiled(rng, cli):
    campaign = loads("game.toml", inline_toml(format_2_source(rng)).encode())
    if rng.random() < 0.2:
        return [write("game.json", damaged_json(rng, campaign.data))]
    return far_from(rng, json.loads(to_text(campaign.data)), "game.json", json.dumps)


def format_2_cells(rng, cli):
    shutil.copytree(FORMAT_2 / "sheets", "sheets", dirs_exist_ok=True)
    paths = sorted(Path("sheets").iterdir())
    for path in rng.choices(paths, [len(each.read_bytes()) for each in paths], k=2):
        text = mangle.walk(
            rng,
            path.read_text("utf-8"),
            lambda rng, text: csv_text(rng.choice((mistyped, misplaced))(rng, text)),
            lambda text, path=path: loads("sheets", text.encode(), path),
            3,
        )
        write(path, text.encode())
    if rng.random() < 0.3:
        write(path, csv_text(mistyped(rng, text)).encode())
    return ["sheets"]


def format_2_workbook(rng, cli):
    book = openpyxl.load_workbook(FORMAT_2 / "workbook.xlsx")
    cells = [c for sheet in book for row in sheet.iter_rows() for c in row if c.value is not None]
    cell = rng.choice(cells)
    column = [c.value for c in cells if (c.parent, c.column) == (cell.parent, cell.column)]
    cell.offset(rng.randrange(2)).value = rng.choice(rng.choice((column, CELLS)))
    cell.number_format = rng.choice((cell.number_format, *NUMBER_FORMATS))
    book.save("game.xlsx")
    return ["game.xlsx"]


def workbook(rng, cli):
    clean = exported(cli, "xlsx", "clean.xlsx")
    if damage := rng.choice((mangle.raw, mangle.zipped, mangle.zipped, None, None)):
        return [write("game.xlsx", damage(rng, clean.read_bytes()))]
    book = openpyxl.load_workbook(clean)
    sheet = rng.choice(book.worksheets)
    cell = sheet.cell(rng.randint(1, sheet.max_row + 1), rng.randint(1, sheet.max_column))
    cell.value, cell.number_format = rng.choice(CELLS), rng.choice(NUMBER_FORMATS)
    book.save("game.xlsx")
    return ["game.xlsx"]


def extracted_data(rng, cli):
    shutil.copytree(MENACE / "ExtractedData", "data", dirs_exist_ok=True)
    path = rng.choice(sorted(Path("data").iterdir()))
    write(path, damaged_json(rng, json.loads(path.read_bytes())))
    return ["data"]


def modpack(rng, cli):
    data = json.loads((MENACE / "modpack.json").read_bytes())
    entry = {"Template": "enemy.gunners", "Weight": 5, "WeightMultAfterPick": 0.5}
    data["patches"]["ArmyTemplate"]["army.pirates_mid"]["PossibleUnits"]["$append"] = [entry]
    data["patches"]["EntityTemplate"] = {"enemy.new": {"ArmyPointCost": 90, "Title": "New"}}
    data["clones"] = {"EntityTemplate": {"enemy.new": "enemy.gunners"}}
    return [MENACE / "ExtractedData", write("modpack.json", damaged_json(rng, data))]


def kdl_file(rng, cli):
    text = (MENACE / "other.kdl").read_text("utf-8")
    words = text.split(" ")
    odd = ("#null", "#nan", "#true", "-1", "1e99", '""', "0.5", "index=9", "{}", "clear", "remove")
    words[rng.randrange(len(words))] = rng.choice(rng.choice((odd, words)))
    content = " ".join(words).encode() if rng.random() < 0.6 else mangle.raw(rng, text.encode())
    return [MENACE / "ExtractedData", write("mod.kdl", content)]


def some_value(rng, data):
    return to_value(data, rng.randint(data["first"], data["last"]))


def some_request(rng, campaign, mission):
    """Where the mission is open, unless a gate closes it."""
    window, units = campaign.missions[mission]["progress"], list(campaign.units)
    request = {
        "progress": rng.randint(window["first"], window["last"]),
        "inputs": {name: some_value(rng, data) for name, data in campaign.inputs.items()},
    }
    memory = {
        "at_most": dict.fromkeys(rng.sample(units, bool(units)), rng.randrange(3)),
        "include": dict.fromkeys(rng.sample(units, bool(units)), 1),
        "recent": rng.sample(list(campaign.armies), bool(campaign.armies)),
    }
    return request | {key: value for key, value in memory.items() if rng.random() < 0.15}


def check_forces(rng, campaign):
    """Each adds up and keeps to its budget, and the sampler counts the same units."""
    for mission in campaign.missions:
        request = some_request(rng, campaign, mission)
        with suppress(armylist.RequestError, armylist.CannotFieldError):
            rolls = [campaign.roll(mission, seed=seed, **request) for seed in range(2)]
            for force in (force for each in rolls for force in each.groups):
                assert force.spent == sum(
                    campaign.units[unit]["cost"] * n for unit, n in force.units.items()
                )
                assert force.list or force.spent <= force.budget
            odds = armylist.simulate(campaign, mission, rolls=2, **request)
            counted = {unit: round(2 * each.mean) for unit, each in odds.units.items()}
            assert Counter(counted) == Counter(rolls[0].units) + Counter(rolls[1].units), request


def commands(rng, campaign, source, mods):
    """What to run on a campaign that loads. The slower commands take turns."""
    flags = [source, *(word for mod in mods for word in ("--mod", mod))]
    pins = [f"--set={name}={some_value(rng, data)}" for name, data in campaign.inputs.items()]
    for mission in rng.sample(list(campaign.missions), min(2, len(campaign.missions))):
        request = [*flags, *pins, f"--mission={mission}", "--progress", rng.randint(0, 100)]
        yield ["roll", *request, "--seed", 1, "--explain"]
        if rng.random() < 0.2:
            yield ["odds", *request, "--samples", 100]
    targets = ("csv", "csv", "csv", "modkit", "jiangyu")
    yield ["export", *flags, "--to", rng.choice(targets), "-o", "out", "--force"]
    few = [*flags, *pins, f"--set=progress={rng.randint(0, 100)}"] if pins else flags
    if pins and rng.random() < 0.3:
        yield ["check", *few]
    if rng.random() < 0.1:
        unit, army = (rng.choice([*ids, "new"]) for ids in (campaign.units, campaign.armies))
        yield rng.choice(
            (
                ["check", *few],
                ["diff", FORMAT_2 / "campaign.toml" if pins else STARTER, *few],
                ["add", *few, f"--to={army}", "--cost", 50, "--chance", 20, "--", unit],
                ["migrate", *flags, "-o", "new.toml", "--force"],
                ["export", *flags, "--to", "xlsx", "-o", "out.xlsx", "--force"],
            )
        )


READERS = [campaign_file, mod_file, compiled_file, csv_files, workbook]
READERS += [extracted_data, modpack, kdl_file]
FORMAT_2_READERS = [
    format_2_file,
    format_2_mod,
    format_2_compiled,
    format_2_cells,
    format_2_workbook,
]


@pytest.mark.parametrize("damage", READERS + FORMAT_2_READERS, ids=lambda damage: damage.__name__)
@pytest.mark.slow
def test_damaged_input_is_refused_or_sound(damage, cli, tmp_path, monkeypatch, pytestconfig):
    monkeypatch.chdir(tmp_path)
    share = 0.25 if damage in FORMAT_2_READERS else 1
    fuzz(lambda rng: attempt(damage, rng, cli), pytestconfig, share)


def attempt(damage, rng, cli):
    source, *mods = damage(rng, cli)
    try:
        campaign = armylist.load(source, mods)
    except armylist.CampaignError as error:
        assert all(Path(problem.file).exists() for problem in error.problems), error
        if damage in FORMAT_2_READERS and damage is not format_2_compiled:
            assert all(problem.line for problem in error.problems), error
        return "refused"
    assert armylist.load(write("again.json", to_text(campaign.data).encode())).data == campaign.data
    if damage is campaign_file:
        units = tomllib.loads(Path(source).read_text("utf-8-sig")).get("units", {})
        costs = {name: unit["cost"] for name, unit in campaign.units.items()}
        assert costs == {name: unit["cost"] for name, unit in units.items()}
    check_forces(rng, campaign)
    for command in commands(rng, campaign, source, mods):
        shutil.rmtree("out", ignore_errors=True)
        status, out, err = cli(*command)
        if status == 0 and {"csv", "xlsx"} & {*command}:
            assert armylist.load(command[-2]).data == campaign.data, command
        assert status == 0 or (status in (1, 2) and out + err), command
        assert "\x1b" not in out + err, command
    return "read"


@pytest.mark.slow
def test_damaged_tables_fare_alike_when_imported_and_uploaded(
    cli, tmp_path, monkeypatch, pytestconfig
):
    monkeypatch.chdir(tmp_path)
    calls = ImportCalls(Campaigns(None, Work()))

    def both(rng):
        files = team_tables.damaged_files(rng)
        names = [write(name, content) for name, content in files.items()]
        uploads = [{"name": name, "content": b64encode(files[name])} for name in names]
        answer = calls.tables(TablesRequest(files=uploads))
        assert "armylist-" not in json.dumps(answer)  # the temporary folder
        Path("new.toml").unlink(missing_ok=True)
        status, out, err = cli("import", *names, "-o", "new.toml")
        assert "\x1b" not in out + err
        if not answer["result"]:
            assert status == 2 and answer["problems"] and not Path("new.toml").exists()
            return "refused"
        assert status == 0, err
        calls.take(TakeRequest(result=answer["result"]["number"], folder="taken"))
        campaign = armylist.load("new.toml")
        assert armylist.load("taken").data == campaign.data
        shutil.rmtree("taken")
        for mission in campaign.missions:
            assert cli("roll", "new.toml", f"--mission={mission}", "--seed", 1)[0] in (0, 1)
        return "read"

    fuzz(both, pytestconfig)


@pytest.mark.slow
def test_tables_of_any_shape_give_their_waves_even_beside_a_damaged_row(
    tmp_path, monkeypatch, pytestconfig
):
    monkeypatch.chdir(tmp_path)

    def read(rng):
        costs, waves = team_tables.game(rng)
        tables = team_tables.tables(rng, costs, waves)
        if spoilt := rng.random() < 0.6:  # a cell in the last wave's last row
            row = tables["waves"][-1]
            at = rng.choice([at for at, cell in enumerate(row) if cell != ""])
            row[at] = mangle.words(rng, str(row[at]))
        files = team_tables.saved(rng, tables)
        try:
            campaign = import_tables([Path(write(*each)) for each in files.items()]).campaign
        except armylist.CampaignError as error:
            assert spoilt and all(each.line and each.file in files for each in error.problems), (
                error
            )
            return "refused"
        lists = [{p["unit"]: p["count"] for p in each["units"]} for each in campaign.lists.values()]
        assert {name: unit["cost"] for name, unit in campaign.units.items()} == costs
        if spoilt:  # the row may now belong to another wave
            assert sum(wave not in lists for wave in waves[:-1]) <= 1, lists
        else:
            assert len(lists) == len(waves) and all(wave in lists for wave in waves), lists
        return "read"

    fuzz(read, pytestconfig)
