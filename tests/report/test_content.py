"""What a report covers: its origin, some or many missions, the cache, and stats."""

import json

import pytest
import tomlkit

from armylist.analysis.disk_cache import DiskCache
from armylist.analysis.odds.results import ROUGH_ROLLS, margin
from armylist.formats.sources import load_source
from armylist.report import charts, content
from armylist.report.content import MOST_IN_FULL, make_report
from armylist.report.page import render


def game(missions=2, **more):
    units = {
        "grunt": {"cost": 100, "stats": {"hp": 10}},
        "tank": {"cost": 730, "stats": {"hp": 73}},
        "guard": {"cost": 100, "progress": [44, 100], "stats": {"hp": 10}},
    }
    mission = {"budget": [[0, 100], [100, 1100]], "armies": {"a": 1}}
    return {
        "factions": {"f": {}},
        "units": units | more,
        "armies": {"a": {"faction": "f", "units": dict.fromkeys(units, 1)}},
        "missions": {f"m{n}": mission for n in range(missions)},
    }


@pytest.fixture
def write(tmp_path):
    def write(data, name="game.toml"):
        (path := tmp_path / name).parent.mkdir(exist_ok=True)
        path.write_text(tomlkit.dumps(data), encoding="utf-8")
        return path

    return write


def tips(spec):
    [found] = [each for each in spec["layer"] if each.get("name") == "hover"]
    return {r["label"]: dict(zip(r["p"], r["shown"], strict=True)) for r in found["data"]["values"]}


def test_the_page_says_what_it_was_made_from_and_names_no_folder_above_it(write, tmp_path):
    data = game(spare={"cost": 1}) | {"inputs": {"night": {"default": False}}}
    write({"missions": data.pop("missions")}, "war/missions.toml")
    folder = write(data, "war/units.toml").parent
    mod = write({"units": {"grunt": {"cost": 90}}}, "cheap.toml")
    source = load_source(str(folder), [str(mod)])
    report = make_report(source, unsaved=True)
    page = render(report)
    assert report.checked.findings
    assert "war/missions.toml, war/units.toml, <b>with edits that were not saved" in page
    assert "Mods<dd>cheap.toml" in page
    assert "Any value of night" in page
    assert tmp_path.name not in page
    report.origin = make_report(source, missions=["m0"]).origin
    assert "not saved" not in render(report)


def test_findings_past_the_tenth_are_folded(write):
    spares = {f"spare{n}": {"cost": 1} for n in range(12)}
    report = make_report(load_source(str(write(game(1, **spares))), []))
    shown, folded = render(report).split("<details>")
    assert shown.count('class="badge ') == 10
    assert folded.count('class="badge ') == len(report.checked.findings) - 10


def test_mission_picks_sections_by_id_or_pattern(cli, write, tmp_path):
    call = "report", write(game(12, spare={"cost": 1})), "-o", (page := tmp_path / "r.html")
    assert "3 missions" in cli(*call, "--mission", "m1?", "--mission", "m3")[1]
    text = page.read_text(encoding="utf-8")
    assert "<b>3 of 12</b> only: m1?, m3" in text
    assert "<code>m10</code>" in text
    assert "<code>m1</code>" not in text
    status, _, error = cli(*call, "--mission", "nowhere")
    assert (status, "nowhere" in error) == (2, True)


@pytest.mark.slow
def test_a_brief_report_keeps_both_sides_of_each_change_and_states_its_error(write):
    report = make_report(load_source(str(write(game(MOST_IN_FULL + 1))), []))
    first = report.sections[0]
    shown = tips(first.charts[f"{first.slug}-chance"])
    assert len(shown["tank"]) < 20
    assert shown["tank"][62] == shown["guard"][43] == "0%"
    assert "0%" not in (shown["tank"][63], shown["guard"][44])
    assert first.error == pytest.approx(margin(ROUGH_ROLLS))
    assert [each.has_tries for each in report.sections] == [True] + [False] * MOST_IN_FULL
    assert "Sampled, within 6.2 points" in render(report)


def test_sections_are_kept_until_something_that_they_show_changes(write, monkeypatch):
    def made(data, disk):
        return make_report(load_source(str(write(data)), []), disk=disk)

    first = render(made(game(1), DiskCache()))
    with monkeypatch.context() as patch:
        patch.setattr(content, "make_section", None)
        assert render(made(game(1), DiskCache())) == first
    cheaper = game(1)  # an army of another mission moves the colours of this one's units
    cheaper["units"]["ant"] = {"cost": 1}
    cheaper["armies"]["b"] = {"faction": "f", "units": {"ant": 1}}
    assert render(made(cheaper, DiskCache())) == render(made(cheaper, DiskCache(used=False)))


def test_a_stat_is_charted_in_each_mission_and_across_them(write):
    data = game()
    data["missions"]["m1"] = {"progress": [0, 10], "budget": 300, "armies": {"a": 1}}
    report = make_report(load_source(str(write(data)), []))
    first = report.sections[0]
    shown = tips(first.charts[f"{first.slug}-total-1-hp"])["hp"]
    assert (shown[0], shown[20]) == ("10, usually 10 to 10", "30, usually 30 to 30")
    [spec] = report.totals.values()
    [mean] = spec["layer"][1]["data"]["values"]
    at = dict(zip(mean["x"], mean["y"], strict=True))
    assert (at[0], at[10], at[11]) == (20, 25, 20)


def test_a_stat_below_zero_stays_on_its_chart():
    spec = charts.stat_by_mission([("m", {0: -5, 1: None, 2: -20})], "morale")
    low, high = spec["layer"][0]["encoding"]["y"]["scale"]["domain"]
    assert low < -20 < 0 <= high
    assert "NaN" not in json.dumps(spec)
