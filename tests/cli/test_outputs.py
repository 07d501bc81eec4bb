"""No command writes over or into what it reads, and a save is whole or not made."""

import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from typing import get_args, get_type_hints

import pytest
import typer

import armylist
from armylist.authoring.edit.writing import write_files
from armylist.authoring.load.documents import DATA
from armylist.cli import app, init
from armylist.formats import runtimes
from armylist.runtime.errors import ArmylistError
from support.code import imports
from support.files import everything
from support.paths import FIXTURES

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="links need rights on Windows")
STARTER = (DATA / "starter.toml").read_text(encoding="utf-8")
MOD = "units.thug.cost = 51\n"
ADD = "ogre --cost 90 --to raiders --chance 30 --write"

# What is read, the files and folders of it, and new files that would be read with it.
CAMPAIGNS = {
    "c.toml": ["c.toml"],
    "game": [
        *("game", "game/campaign.toml", "game/new.toml", "game/deep/new.toml"),
        *("game/linked/more.toml", "common/more.toml", "common/new.toml"),
        "game/ArmyTemplate.json",
    ],
    "book.xlsx": ["book.xlsx"],
    "sheets": ["sheets", "sheets/Armies.csv", "sheets/new.toml", "sheets/modpack.json"],
    "ExtractedData": ["ExtractedData", "ExtractedData/EntityTemplate.json"],
    "c.toml --mod m.toml --mod last.toml": ["c.toml", "m.toml"],
    "c.toml --mod mods": ["mods", "mods/m.toml", "mods/new.toml"],
    "ExtractedData --mod kit": ["kit", "kit/modpack.json", "kit/stats/new.json", "kit/new.toml"],
    "ExtractedData --mod kit/modpack.json": ["kit/modpack.json", "kit/clones/new.json"],
}
IMPORTED = ("book.xlsx", "sheets", "ExtractedData")
TARGETS = ("json", "xlsx", "csv", "modkit", "jiangyu")
WRITERS = {
    ("export", "output"): [f"export {{}} --to {to} --force -o" for to in TARGETS],
    ("report", "output"): ["report {} --force -o"],
    ("migrate", "output"): ["migrate {} --force -o"],
    ("check", "write_baseline"): ["check {} --write-baseline"],
    ("add", "into"): [f"add {{}} {ADD} --into"],
    ("tune", "into"): ["tune {} --write --into"],
    ("import", "output"): ["import {} --write -o"],
}
# These take a folder and choose the names in it.
FOLDER_WRITERS = {("init", "folder"), ("runtime", "output"), ("report", "charts")}
ONLY_READ = {("import", "paths"), ("check", "baseline")}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    put({"c.toml": STARTER, "game/campaign.toml": STARTER, "m.toml": MOD, "last.toml": MOD})


def put(texts):
    for name, text in texts.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, encoding="utf-8")


@pytest.fixture
def inputs(cli):
    put({"common/more.toml": "units.wolf.cost = 5\n", "mods/m.toml": MOD, "links/.keep": ""})
    Path("game/linked").symlink_to("../common")
    shutil.copytree(FIXTURES / "menace" / "ExtractedData", "ExtractedData")
    put({"kit/modpack.json": (FIXTURES / "menace" / "modpack.json").read_text(encoding="utf-8")})
    assert cli("export", "c.toml", "--to", "xlsx", "-o", "book.xlsx")[0] == 0
    assert cli("export", "c.toml", "--to", "csv", "-o", "sheets")[0] == 0
    Path("sheets/armies.csv").rename("sheets/Armies.csv")


def spellings(name):
    path, flat = Path(name), name.replace("/", "-")
    yield from (name, path.absolute(), f"links/../{name}", f"missing/../{name}")
    yield path.with_name(path.name.swapcase())
    yield name.upper()
    for link, target in ((f"links/to-{flat}", path), (f"links/above-{flat}", path.parent)):
        if not os.path.lexists(link):
            Path(link).symlink_to(target.absolute())
    yield from (f"links/to-{flat}", f"links/above-{flat}/{path.name}")
    if path.is_file():
        if not (hard := Path(f"links/hard-{flat}")).exists():
            hard.hardlink_to(path)
        yield hard


def test_every_path_option_is_covered():
    found = {
        (command.name, name)
        for command in app.registered_commands
        for name, hint in get_type_hints(command.callback).items()
        if Path in (hint, *get_args(hint)) or name == "output"
    }
    assert found == WRITERS.keys() | FOLDER_WRITERS | ONLY_READ


def test_no_command_writes_past_the_guard():
    package = Path(armylist.__file__).parent
    for layer in ("cli", "formats", "solve", "analysis"):
        for path in (package / layer).rglob("*.py"):
            assert not any(name.endswith(".write_files") for name in imports(path, package.parent))
            text = path.read_text(encoding="utf-8")
            assert ".write_bytes(" not in text and ").write_text(" not in text


@pytest.mark.slow
@pytest.mark.parametrize("command", [each for lines in WRITERS.values() for each in lines])
def test_no_output_lands_on_an_input(cli, inputs, monkeypatch, command):
    built = typer.main.get_command(app)
    monkeypatch.setattr(typer.main, "get_command", lambda _: built)  # most of a refusal's time
    cases = [
        [*command.format(source).split(), spelled]
        for source, names in CAMPAIGNS.items()
        if source in IMPORTED or not command.startswith("import")
        for name in names
        for spelled in spellings(name)
    ]
    before = everything()
    causes = ("read by this command", "read as a part", "--into takes", "import writes TOML")
    for case in cases:
        status, _, err = cli(*case)
        assert status == 2 and any(cause in err for cause in causes), (case, err)
    assert everything() == before


def refused(cli, command, cause):
    before = everything()
    status, _, err = cli(*command.split())
    assert (status, cause in err) == (2, True), err
    assert everything() == before


@pytest.mark.parametrize("link", [Path.symlink_to, Path.hardlink_to])
def test_a_file_in_an_output_folder_is_guarded_too(cli, monkeypatch, link):
    put({"data/starter.toml": STARTER, "ports/csharp/A.cs": "class A {}", "out/.keep": ""})
    monkeypatch.setattr(init, "DATA", Path("data"))
    monkeypatch.setattr(runtimes, "_HOMES", [Path("ports")])
    for command, name, target in [
        ("init out", "campaign.toml", "data/starter.toml"),
        ("runtime csharp -o out", "A.cs", "ports/csharp/A.cs"),
        ("export c.toml --to csv -o out", "units.csv", "c.toml"),
    ]:
        link(Path("out", name), Path(target).absolute())
        refused(cli, f"{command} --force", "read by this command")


@pytest.mark.slow
def test_a_chart_is_guarded_too(cli, monkeypatch):
    monkeypatch.setattr("armylist.report.images.image", lambda spec, kind: b"chart")
    monkeypatch.setattr("armylist.report.images.require_engine", lambda: None)
    command = "report c.toml -o r.html --charts out --force"
    assert cli(*command.split())[0] == 0
    (chart := min(Path("out").iterdir())).unlink()
    chart.symlink_to("../c.toml")
    refused(cli, command, "read by this command")


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("export c.toml --to csv -o sheets --force", "only in letter case"),
        ("migrate c.toml -o new.json", "writes one TOML file"),
        ("migrate c.toml -o missing/../m.toml", "a folder that is not there"),
        (f"add c.toml {ADD} --into missing/../m.toml", "a folder that is not there"),
        ("import sheets -o game/new.toml", "does not load as one campaign"),
        ("import sheets -o game/deep/new.toml", "does not load as one campaign"),
        ("tune c.toml --mod m.toml --mod last.toml --into m.toml --write", "takes the last mod"),
    ],
)
def test_what_would_lose_work_is_refused(cli, inputs, command, cause):
    refused(cli, command, cause)


def test_an_import_must_leave_its_folder_loading(cli, monkeypatch):
    put({"g/a.toml": STARTER, "g/b.toml": "units.wolf.cost = 5\n"})
    assert cli("export", "g", "--to", "csv", "-o", "g/csv")[0] == 0
    for output in ("g/new.toml", "g/deep/new.toml", "g/b.toml"):
        refused(cli, f"import g/csv -o {output} --write", "does not load as one campaign")
    assert cli("import", "g/csv", "-o", "g", "--write")[0] == 0
    monkeypatch.chdir("g")
    status, _, err = cli("import", "csv", "-o", "new.toml")
    assert status == 0 and "does not load as one campaign" in err


def test_files_that_are_not_read_may_go_in_the_folder(cli):
    assert cli("export", "game", "--to", "json", "-o", "game/game.json")[0] == 0
    assert cli("export", "game", "--to", "xlsx", "-o", "game/game.xlsx")[0] == 0
    assert armylist.load("game").data == armylist.load("c.toml").data


@pytest.mark.slow
@pytest.mark.parametrize("link", [Path.symlink_to, Path.hardlink_to])
def test_what_tune_holds_check_finds_held(cli, link):
    rule = '[[expect]]\nmission = "patrol"\nunit = "thug"\nchance_pct = [50, 70]\nprogress = [0, 3]'
    put({"last.toml": rule})
    link(Path("other.toml"), Path("last.toml").absolute())
    stack = ("c.toml", "--mod", "m.toml", "--mod", "last.toml", "--json")
    status, out, _ = cli("tune", *stack, "--into", "other.toml", "--write")
    assert status == 0 and json.loads(out)["written"] == ["last.toml"]
    assert {rule["status"] for rule in json.loads(cli("check", *stack)[1])["rules"]} == {"held"}


@pytest.mark.slow
def test_a_closed_pipe_does_not_stop_a_save():
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "armylist", "add", "c.toml", *ADD.split()]
    subprocess.run(command, stdout=writer, check=False)
    os.close(writer)
    assert "ogre" in armylist.load("c.toml").units


SLOW_MOVES = """
import os, pathlib, signal, sys, time
from armylist import __main__

def replace(path, target):
    os.replace(path, target)
    os.kill(os.getpid(), signal.SIGINT)
    time.sleep(__main__.GRACE + 0.2)

signal.signal(signal.SIGINT, signal.default_int_handler)
pathlib.Path.replace = replace
sys.exit(__main__.run())
"""


@pytest.mark.slow
def test_ctrl_c_does_not_part_two_files():
    done = subprocess.run([sys.executable, "-c", SLOW_MOVES, "init", "new"], check=False)
    assert done.returncode == 128 + signal.SIGINT
    assert {path.name for path in Path("new").iterdir()} == {
        "campaign.schema.json",
        "campaign.toml",
    }


@pytest.mark.parametrize("stuck", [False, True])
def test_a_failed_move_takes_back_the_others(monkeypatch, stuck):
    def replace(path, target, move=Path.replace):
        if target.name == "last.toml" or (stuck and path.suffix == ".old"):
            raise PermissionError(13, "It is open elsewhere")
        move(path, target)

    before = everything()
    monkeypatch.setattr(Path, "replace", replace)
    contents = dict.fromkeys(map(Path, ["m.toml", "new.toml", "last.toml"]), b"changed")
    with pytest.raises(ArmylistError, match=r"last\.toml cannot be written") as error:
        write_files(contents, overwrite=True)
    if stuck:
        (old,) = everything().keys() - before.keys()
        assert old.read_text() == MOD and old.name in str(error.value)
    else:
        assert everything() == before


def test_linked_folders_are_read_once_or_named(cli):
    put({"common/more.toml": "units.wolf.cost = 5\n"})
    for link, target in {
        "game/a": "../common",
        "game/b": "../common",
        "game/again.toml": "campaign.toml",
        "game/self": ".",
        "common/back": "../game",
        "game/up": "..",
        "game/gone": "../nowhere",
    }.items():
        Path(link).symlink_to(target)
    status, _, err = cli("export", "game", "--to", "json", "-o", "a.json")
    assert status == 0 and "wolf" in armylist.load("a.json").units
    assert [line.split()[1] for line in err.splitlines()] == ["game/up", "game/gone"]
