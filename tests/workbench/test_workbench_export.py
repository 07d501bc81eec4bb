"""What leaves the workbench: downloads, snippets, commands and the review of a draft."""

import json
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

import armylist
from armylist.analysis.commands import command_line
from armylist.formats.snippets import snippets
from armylist.workbench import timeline
from support.tools import need


def downloaded(me, name):
    with me.page.expect_download() as download:
        me.click(f"Download {name}", me.dialog)
    assert download.value.suggested_filename == name
    return download.value.path()


def test_export_a_draft_and_review_its_outcomes(me, file, cli):
    me.open("units/thug")
    me.type("Supply cost", "90")
    me.sees_status("Unsaved changes")
    me.click("Export")
    expect(me.dialog).to_contain_text("unsaved edits")
    expect(me.dialog.locator("pre")).to_contain_text('Roll("patrol"')
    workbook = me.dialog.get_by_role("button", name=".xlsx").inner_text().split()[-1]
    got = {"json": downloaded(me, "campaign.json"), "xlsx": downloaded(me, workbook)}
    for engine in ("csharp", "godot", "js", "python"):
        me.field("Engine").select_option(engine)
        assert cli("runtime", engine, "-o", engine)[0] == 0
        files = (path for path in Path(engine).rglob("*") if path.is_file())
        with ZipFile(downloaded(me, f"armylist-{engine}.zip")) as archive:
            assert {name: archive.read(name) for name in archive.namelist()} == {
                path.relative_to(engine).as_posix(): path.read_bytes() for path in files
            }
    me.click("Close")

    assert cli("export", file, "--to", "json", "-o", "old.json")[0] == 0
    me.click("Review and save")
    me.job_shows("Mean count of Thug", me.dialog)
    shown = me.dialog.locator(".outcomes td.figure").all_inner_texts()
    me.answer("Save")
    changes = json.loads(cli("diff", "old.json", file, "--json")[1])["changes"]
    assert len(shown) == 2 * len(changes) > 0
    for before, after, change in zip(shown[::2], shown[1::2], changes, strict=True):
        assert f": {before} to {after}" in change["message"]
    for kind, path in got.items():
        assert cli("export", file, "--to", kind, "-o", f"new.{kind}")[0] == 0
        assert path.read_bytes() == Path(f"new.{kind}").read_bytes()

    me.page.route("**/api/outcomes", lambda request: None)  # it never answers
    me.type("Supply cost", "91")
    assert me.save()["units"]["thug"]["cost"] == 91


def test_a_long_timeline_comes_in_parts_and_can_be_filtered(me, file, monkeypatch):
    monkeypatch.setattr(timeline, "PART_SECONDS", 0.01)
    file.write_text(
        "factions = { early = {}, late = { progress = [60, 100] } }\n"
        "units = { rifle.cost = 1, alien.cost = 1 }\n"
        'armies.home = { faction = "early", units.rifle = 1 }\n'
        'armies.away = { faction = "late", units.alien = 1 }\n'
        "missions.a_visit = { budget = 3, armies = { home = 1, away = 1 } }\n"
        + "".join(f"missions.raid_{n} = {{ budget = 3, armies.home = 1 }}\n" for n in range(150))
    )
    me.open("")
    rows = me.page.locator(".span:has(a)")
    expect(rows.filter(has_text="alien")).to_contain_text("60\N{EN DASH}100")
    expect(rows).to_have_count(15 + 6)
    me.click("Show more (136 left)", me.page.locator("main"))
    me.click("Show more (36 left)")
    expect(rows).to_have_count(151 + 6)
    me.field("Filter the timeline").fill("149 RAID")
    expect(rows).to_have_count(1)
    rows.get_by_role("link").click()
    expect(me.page.locator("nav [aria-current]")).to_have_text("raid_149")


@pytest.mark.slow
@pytest.mark.parametrize("engine", ["python", pytest.param("js", marks=pytest.mark.engine)])
def test_a_snippet_rolls_the_first_mission_that_can_be_fielded(engine, file, cli):
    file.write_text(
        "factions.f = {}\nunits.rifle.cost = 10\n"
        'armies.home = { faction = "f", units.rifle = 1 }\n'
        "inputs.night = { default = false }\n"
        "missions.a = { budget = 10, armies.home = 1, when.night = true }\n"
        """missions.'b "{x}"' = { budget = 10, armies.home = 1, progress = [80, 90] }\n"""
    )
    assert cli("export", file, "--to", "json", "-o", "campaign.json")[0] == 0
    assert cli("runtime", engine, "-o", ".")[0] == 0
    Path("package.json").write_text('{"type": "module"}')
    Path("spawn.js").write_text(snippets(armylist.load(file), lambda: None)[engine])
    program = sys.executable if engine == "python" else need(shutil.which("node"), "Node")
    assert subprocess.check_output([program, "spawn.js"], text=True).split()[-1] == "rifle"


@pytest.mark.parametrize(
    ("word", "on_windows"),
    [
        ("--at-most", "--at-most"),
        ("difficulty=hard", "difficulty=hard"),
        (r"C:\Spiele\größe.toml", r"C:\Spiele\größe.toml"),
        (r"C:\My game\it's.toml", r'''"C:\My game\it's.toml"'''),
        *((word, f'"{word}"') for word in ["R&D", "a,b", "(x)", "@a", "#1", "a;b", "a^b", "-a.b"]),
        ("$it's", "'$it''s'"),
        ("a`b", "'a`b'"),
        ('"a"', """'"a"'"""),
    ],
)
def test_a_command_is_quoted_for_the_system(word, on_windows):
    assert command_line(["armylist", word], "win32") == f"armylist {on_windows}"
    assert shlex.split(command_line(["armylist", word], "linux")) == ["armylist", word]
