"""What was released keeps working: the public surface, and the files that users stored.

`fixtures/surface.txt` has a line for each public name. A line may be added, but never changed.
"""

import inspect
import json
import shutil
import tomllib
from pathlib import Path

import pytest
import typer

import armylist
from armylist.analysis.check.lints import LINTS
from armylist.authoring.drafts.draft import Draft
from armylist.authoring.load.schema import json_schema
from armylist.cli import app
from armylist.formats.sources import load_source
from armylist.workbench import app as workbench
from armylist.workbench.draft_calls import DraftCalls
from support.keys import KEYS, assert_every_key, places
from support.paths import FIXTURES, ROOT

FORMAT_1, FORMAT_2 = FORMATS = FIXTURES / "format-1", FIXTURES / "format-2"
each_format = pytest.mark.parametrize("stored", FORMATS, ids=lambda folder: folder.name)
BY_ID = {
    "passed_over",
    "escort",
    "inputs",
    "units",
    "armies",
    "tags",
    "missions",
    "chances",
    "weights",
    "armies_out",
    "entries_out",
    "groups",
    "skipped",
    "reasons",
    "stats",
}
# Attributes that the docs do not describe.
INTERNAL = {
    "Odds": {"entries", "failures", "one_kind", "repeat", "shown", "size", "spent_pct"},
    "Spread": {"at_least", "least", "most", "quantile", "to_json", "usual"},
    "Total": {"least", "most", "quantile", "to_json"},
    "Spent": {"chances"},
    "Problem": {"count", "index", "path", "where"},
}


@each_format
@pytest.mark.parametrize("name", ["campaign.toml", "workbook.xlsx", "sheets", "compiled.json"])
def test_a_stored_campaign_opens_whole_and_gives_its_forces(stored, name):
    campaign = armylist.load(stored / name)
    assert within(json.loads((stored / "compiled.json").read_bytes()), campaign.data)
    for line in map(json.loads, (stored / "forces.jsonl").read_bytes().splitlines()):
        if stored == FORMAT_1:  # its lines are forces alone
            request = {key: line[key] for key in ("mission", "progress", "seed")}
            line = {"request": request, "force": line}
        again = campaign.roll(**line["request"]).to_json()
        assert line["force"].items() <= again.items()


@each_format
@pytest.mark.parametrize("name", ["workbook.xlsx", "sheets"])
def test_stored_sheets_keep_what_changes_no_force(stored, name):
    assert load_source(stored / name).file == load_source(stored / "campaign.toml").file


def test_the_stored_campaigns_use_every_key():
    files = [tomllib.loads((each / "campaign.toml").read_text("utf-8")) for each in FORMATS]
    used = {key for key in KEYS if any(places(key, file) for file in files)}
    assert_every_key(used, "the stored campaigns")


def with_draft(stored, folder):
    shutil.copy(stored / "draft.json", folder / ".campaign.toml.armylist-draft.json")
    return Path(shutil.copy(stored / "campaign.toml", folder))


@each_format
def test_a_stored_draft_opens_whole_and_saves(stored, tmp_path):
    draft = Draft(file := with_draft(stored, tmp_path))
    assert draft.dirty and draft.save() == [file]
    [texts] = json.loads((stored / "draft.json").read_bytes())["draft"]
    assert file.read_bytes() == texts["."].encode() != (stored / "campaign.toml").read_bytes()


def test_a_stored_drafts_rename_follows_a_later_edit_of_the_file(tmp_path):
    file = with_draft(FORMAT_2, tmp_path)
    file.write_bytes(file.read_bytes().replace(b"wolf = { cost = 35", b"wolf = { cost = 38"))
    units = Draft(file).source.campaign.units
    assert (units["hound"]["cost"], units["levy"]["cost"]) == (38, 22) and "wolf" not in units


def test_the_version_is_the_same_wherever_it_stands():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    assert json.loads((ROOT / "runtimes/csharp/package.json").read_bytes())["version"] == version
    assert f"armylist-{version}-" in (ROOT / "docs/check.md").read_text("utf-8")


def within(old, new):
    """Whether `new` says all that `old` does. An object may have gained fields."""
    if isinstance(old, dict):
        return all(key in new and within(value, new[key]) for key, value in old.items())
    if isinstance(old, list):
        return len(old) == len(new) and all(map(within, old, new))
    return old == new


def call(name, function):
    """A line for each argument, with its position if it has one."""
    for at, each in enumerate(inspect.signature(function).parameters.values()):
        position = f" at {at}" if each.kind is each.POSITIONAL_OR_KEYWORD else ""
        yield f"{name}({each.replace(annotation=each.empty)}){position}"


def python_surface():
    for name in armylist.__all__:
        if inspect.isfunction(thing := getattr(armylist, name)):
            yield from call(name, thing)
        else:
            yield f"{name} is a {thing.__base__.__name__}" if "Error" in name else name
    campaign = armylist.load(FORMAT_1 / "campaign.toml")
    odds = armylist.odds(campaign, "old_raid")
    with pytest.raises(armylist.CampaignError) as refusal:
        armylist.load(FIXTURES / "refused.toml")
    things = campaign, campaign.roll("convoy"), odds, odds.units["raider"], odds.spent
    second = armylist.load(FORMAT_2 / "campaign.toml")
    battle = second.roll("siege", inputs={"night": True}, seed=1)
    things += battle, battle.skipped[0], armylist.odds(second, "field", samples=100).stats["hp"]
    for thing in (*things, odds.lineups[0], refusal.value.problems[0]):
        kind = type(thing).__name__
        for name in set(dir(thing)) - INTERNAL.get(kind, set()):
            if not name.startswith("_") and hasattr(thing, name):  # a battle has no picks
                yield f"{kind}.{name}"
                if callable(method := getattr(thing, name)):
                    yield from call(f"{kind}.{name}", method)


def flags():
    for name, command in typer.main.get_command(app).commands.items():
        yield f"armylist {name}"
        words = [word for param in command.params for word in param.opts]
        yield from (f"armylist {name} {word}" for word in words if word.startswith("-"))


def routes():
    calls = DraftCalls(Draft(shutil.copy(FORMAT_1 / "campaign.toml", "served.toml")), None)
    for route in (
        *workbench.make_app(None, None).routes,
        *workbench._campaign_routes(calls).routes,
    ):
        for method in {"GET", "POST"}.intersection(getattr(route, "methods", None) or ()):
            yield f"route {method} {route.path}"


def file_keys():
    schema = json_schema()
    for kind, table in {"Campaign": schema, **schema["$defs"]}.items():
        yield from (f"key {kind}.{key}" for key in table.get("properties", ()))
    yield from (f"lint {name}" for name in LINTS)


def fields(value, path):
    yield path
    for item in value if isinstance(value, list) else ():
        yield from fields(item, f"{path}[]")
    for key, item in value.items() if isinstance(value, dict) else ():
        yield from fields(item, f"{path}.{'ID' if path.rpartition('.')[2] in BY_ID else key}")


def format_1_commands():
    shutil.copytree(FORMAT_1, ".", dirs_exist_ok=True)
    Path("short.toml").write_text(
        "missions.convoy.progress = [30, 31]\nmissions.old_raid.progress = [0, 1]\n"
        '[[expect]]\nmission = "convoy"\nunit = "scavenger"\nchance_pct = [5, 15]\n'
    )
    Path("dear.toml").write_text("units.captain.cost = 250")
    game, request = "campaign.toml --mod short.toml", "--mission convoy --progress 30"
    return (
        f"roll {game} {request} --seed 1 --count 9 --explain",
        f"roll {game} --mission old_raid --seed 1",
        f"odds {game} {request}",
        f"check {game}",
        f"diff {game} --mod dear.toml",
        f"report {game} -o a.html",
        f"add {game} ogre --cost 100 --to raid --chance 20",
        f"tune {game}",
        f"migrate {game} -o new.toml",
        "import workbook.xlsx -o campaign.toml",
    )


def format_2_commands():
    shutil.copytree(FORMAT_2, "two")
    missions = ("field", "siege", "skirmish", "attack")
    Path("one.toml").write_text("".join(f"missions.{m}.progress = [30, 30]\n" for m in missions))
    rule = '[[expect]]\nmission = "field"\nunit = "warlock"\n'
    Path("held.toml").write_text(rule + "chance_pct = [5, 100]\n")
    Path("never.toml").write_text(rule + "at_least = 5\nchance_pct = [10, 50]\n")
    Path("imp.toml").write_text("units.imp.cost = 60\nmissions.siege.groups.patrol.count = 3")
    game = "two/campaign.toml --mod one.toml"
    pins = "--set difficulty=normal --set players=2 --set night"
    request = f"--mission attack --progress 30 {pins}"
    return (
        f"roll {game} {request} --seed 1 --count 9 --explain",
        f"roll {game} --mission siege --progress 30 --seed 1",
        f"odds {game} {request} --samples 100",
        f"check {game} --mod never.toml {pins}",
        f"diff {game} --mod imp.toml {pins}",
        f"add {game} --mod held.toml bard --cost 20 --tag leader --to host --chance 97 {pins}",
        f"tune {game} --mod never.toml {pins}",
    )


def json_fields(cli):
    for line in (*format_1_commands(), *format_2_commands()):
        name, *words = line.split()
        for answer in map(json.loads, cli(name, *words, "--json")[1].splitlines()):
            yield from fields(answer, f"json {name} ")


@pytest.mark.slow
def test_the_public_surface_is_as_released(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lines = {*python_surface(), *flags(), *routes(), *file_keys(), *json_fields(cli)}
    lines = {line for line in lines if not line.endswith((" ", "[]", ".ID"))}
    released = set((FIXTURES / "surface.txt").read_text(encoding="utf-8").splitlines())
    assert not released - lines, "Programs written against a release would break."
    assert not lines - released, "If these are to be public for good, add them to surface.txt."
