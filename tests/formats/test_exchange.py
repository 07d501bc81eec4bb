"""What `import`, `export` and the editing commands refuse, whatever the format."""

import shutil
import sys

import pytest

from support.files import everything
from support.paths import FIXTURES

MENACE = FIXTURES / "menace"


@pytest.fixture(autouse=True)
def folder(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(MENACE, tmp_path, dirs_exist_ok=True)
    assert cli("init", "game")[0] == 0
    assert cli("export", "game", "--to", "csv", "-o", "tables")[0] == 0


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("import missing.xlsx -o new.toml", "no such file"),
        ("import game/campaign.toml -o new.toml", "cannot be imported"),
        ("import tables -o new.xlsx", "import writes TOML"),
        ("import tables -o tables", "import writes TOML"),
        ("import tables -o new.toml --budgets 1 2", "--budgets is for MENACE"),
        ("export game --to xlsx -o book.csv", "writes a .xlsx file"),
        ("export game --to csv -o one.csv", "writes a folder"),
        ("export game --to csv -o tables", "already exists"),
        ("export game --to modkit -o mod", "--mod mine.toml"),
        ("roll modpack.json --mission patrol", "modpack.json"),
        ("check other.kdl", "Give it with --mod"),
        ("add tables boss --cost 9 --to raiders --chance 9 --write", "import"),
        ("serve tables", "armylist import SOURCE"),
        ("serve ExtractedData", "armylist import SOURCE"),
        ("serve game --mod other.kdl", "armylist diff"),
    ],
)
@pytest.mark.slow
def test_a_wrong_call_is_refused_and_writes_nothing(cli, command, message):
    before = everything()
    status, _, error = cli(*command.split())
    assert status == 2
    assert message in error
    assert everything() == before


def test_kdl_without_its_parser_names_the_package(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "ckdl", None)
    status, _, error = cli("diff", "ExtractedData", "--mod", "other.kdl")
    assert status == 2
    assert "other.kdl: reading KDL takes the ckdl package" in error
