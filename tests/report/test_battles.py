"""Battles in charts: the whole, a group's copies one by one, and what a report makes of them."""

import pytest

from armylist.analysis.odds.cache import OddsCache
from armylist.formats.sources import load_source
from armylist.report import charts
from armylist.report.content import make_report
from armylist.report.page import render
from armylist.report.palette import Palette
from armylist.report.series import Axis, course_along, number_axis, with_input
from armylist.runtime.request import Request

CAMPAIGN = """
factions.f = {}
units = { grunt = { cost = 100 }, boss = { cost = 200 } }
inputs.hard = { default = false }
lists.pair = { faction = "f", units = { boss = 2 } }

[armies]
grunts = { faction = "f", units = { grunt = 1 } }
mixed = { faction = "f", units = { grunt = 1, boss = 1 } }

[missions.siege]
progress = [0, 2]
budget = 600
armies.grunts = 1

[missions.siege.groups]
guards = { count = 2 }
ace = { chance_pct = 25, budget = 400, lists.faction = "f", when.hard = true }

[missions.siege.groups.wave]
name = "<b>Wave"
count = [[0, 2], [2, 4]]
budget = 100
budget_by.number = [[1, 1], [4, 4]]
armies.mixed = 1

[missions.raid]
progress = [0, 2]
budget = 300
armies.grunts = 1

[missions.either]
progress = [0, 2]
missions = { siege = 1, raid = 3 }

[missions.thin]
progress = [0, 0]
budget = 50
armies.grunts = 1
groups.poor = {}
groups.rich = { budget = 100, chance_pct = 50 }
"""
LATE = Request("siege", progress=2, inputs=(("hard", True),))
PROGRESS = Axis("progress", "Progress", (0, 1, 2))


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    (file := tmp_path_factory.mktemp("battles") / "campaign.toml").write_text(CAMPAIGN, "utf-8")
    return load_source(str(file), [])


@pytest.fixture(scope="module")
def report(source):
    return make_report(source)


def tips(spec):
    [found] = [each for each in spec["layer"] if each.get("name") == "hover"]
    return {row["label"]: row["shown"] for row in found["data"]["values"]}


def section(report, mission):
    return next(each for each in report.sections if each.mission["id"] == mission)


def test_one_sample_gives_each_copy_the_odds_that_it_has_alone(source):
    cache, axis = OddsCache(source.campaign), number_axis(source.campaign, [LATE], "wave")
    assert axis.values == (1, 2, 3, 4)
    alone = {n: cache.odds(with_input(LATE, "number", n), "wave") for n in axis.values}
    assert course_along(cache, axis, LATE, "wave") == alone
    early = course_along(cache, axis, LATE._replace(progress=0), "wave")
    assert [odds and odds.budget for odds in early.values()] == [100, 200, None, None]


def test_the_armies_and_lists_of_a_battle_are_not_stacked(source):
    course = course_along(OddsCache(source.campaign), PROGRESS, LATE)
    spec = charts.army_mix(course, Palette(source.campaign), axis=PROGRESS)
    assert spec["title"]["text"] == "Armies and lists fielded"
    shown = tips(spec)
    assert shown["grunts"] == shown["mixed"] == [">99.7%"] * 3
    assert 20 < float(shown["pair"][0].rstrip("%")) < 30


def test_a_battle_shows_its_groups_and_the_copies_that_differ(report):
    siege = section(report, "siege")
    copies = tips(siege.charts[f"{siege.slug}-groups"])
    assert copies == {"ace": ["0"] * 3, "guards": ["2"] * 3, "<b>Wave": ["2", "3", "4"]}
    assert not siege.has_tries
    assert list(siege.by_number) == ["<b>Wave"]
    supply = tips(next(iter(siege.by_number["<b>Wave"].values())))
    assert supply["grunt"][0] == "100"
    assert int(supply["grunt"][-1]) + int(supply["boss"][-1]) == pytest.approx(400, abs=1)
    assert any("groups" in name for name in siege.by_input["hard"])


def test_a_battle_shows_the_chances_of_the_missions_that_it_draws(report):
    either = section(report, "either")
    shown = tips(either.charts[f"{either.slug}-missions"])
    assert float(shown["raid"][0].rstrip("%")) == pytest.approx(75, abs=4)


def test_sample_battles_list_their_forces_and_what_was_skipped(report):
    page = render(report)
    assert "wave/4" in page
    assert "<b>Wave" not in page
    fielded = {bool(sample.force) for sample in section(report, "thin").samples}
    assert fielded == {True, False}
    assert "Skipped. grunts:" in page
    assert "Nothing can be fielded with this seed" in page


@pytest.mark.slow
def test_with_too_many_battles_each_is_a_row_with_true_figures(tmp_path, monkeypatch):
    monkeypatch.setattr("armylist.report.content.MOST_BATTLES", 1)
    (path := tmp_path / "game.toml").write_text("""
factions.f = {}
units = { a = { cost = 1, name = "<b>", stats = { hp = 2 } }, b = { cost = 1 } }
armies.x = { faction = "f", units = { a = 3, b = 1 } }
missions.pod = { budget = 2, armies = { x = 1 }, name = "<u>_pod" }
missions.one.groups.g = { count = 2, missions = { pod = 1 } }
missions.two.progress = [0, 10]
missions.two.groups.g = { count = [[0, 1], [10, 5]], missions = { pod = 1 } }
""")
    report = make_report(load_source(path))
    rows = {each.mission["id"]: each.row for each in report.sections}
    assert rows["pod"] is None and rows["one"][:3] == (50, "", pytest.approx(4))
    assert rows["two"].progress == 5
    assert dict(rows["two"].units) == pytest.approx({"a": 4.5, "b": 1.5})
    assert section(report, "one").stats["hp"][0] == pytest.approx(6)
    assert not any("one" in name or "two" in name for name in report.charts())
    page = render(report)
    assert "<b>4.5</b> &lt;b&gt;" in page and page.count('class="mission"') == 1
    assert "&lt;u&gt;_<wbr>pod" in page and "<u>" not in page[: page.index("<script")]
