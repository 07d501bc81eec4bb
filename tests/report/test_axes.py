"""Charts along inputs: the axes, panels side by side, and what a report makes of them."""

import pytest

from armylist.analysis.odds.cache import OddsCache
from armylist.analysis.reach import reach
from armylist.formats.sources import load_source
from armylist.report import charts
from armylist.report.content import make_report
from armylist.report.images import image
from armylist.report.palette import Palette
from armylist.report.series import Axis, axes_of, choices_of, course_along
from armylist.report.views import MissionViews
from armylist.runtime.request import Request

CAMPAIGN = """
factions.f = {}
units = { grunt = { cost = 100 }, boss = { cost = 200 } }

[inputs]
difficulty = { values = ["easy", "normal", "<b>hard"], default = "normal" }
players = { range = [1, 4] }
wealth = { range = [-1000, 1000000000], default = 0 }
night = { default = false }

[armies]
grunts = { faction = "f", units = { grunt = 1 } }
rich = { faction = "f", units = { grunt = 1, boss = { weight = 1, when.budget = [800, inf] } } }

[missions.flat]
budget = 200
budget_by.players = [[1, 1], [4, 4]]
budget_by.difficulty = { easy = 0.5 }
armies.grunts = 1

[missions.late]
progress = [20, 30]
when = { players = [2, 3], difficulty = ["easy", "<b>hard"] }
budget = 200
budget_by.difficulty = { easy = [[20, 1], [30, 2]] }
armies.grunts = { weight = 1, when.night = true }

[missions.wide]
budget = 400
armies.grunts = { weight = 1, when.wealth = [-1000, 12345] }
armies.rich = { weight = 1, when.wealth = [0, 500000000] }
"""


@pytest.fixture
def path(tmp_path):
    (file := tmp_path / "campaign.toml").write_text(CAMPAIGN, encoding="utf-8")
    return file


@pytest.fixture
def source(path):
    return load_source(str(path), [])


def rows(spec, style):
    [found] = [each for each in spec["layer"] if each["mark"].get("style") == style]
    return found["data"]["values"]


def test_axes_and_choices_keep_within_the_missions_window_and_gates(source):
    things = reach(source.campaign, "late")
    axes = axes_of(source.campaign, things)
    assert [(name, axis.values) for name, axis in axes.items()] == [
        ("progress", tuple(range(20, 31))),
        ("players", (2, 3)),
    ]
    choices = choices_of(source.campaign, things)
    assert choices == {"difficulty": ["easy", "<b>hard"], "night": [False, True]}


def test_a_wide_axis_has_both_sides_of_each_gate(source):
    axes = axes_of(source.campaign, reach(source.campaign, "wide"))
    assert {-1000, -1, 0, 12345, 12346, 10**9} < set(axes["wealth"].values)
    budget = axes["budget"]
    assert budget.values[0] < 400 and {799, 800} < set(budget.values) and budget.values[-1] < 2000
    assert budget.request(Request("wide", inputs=(("budget", 5),)), 900) == Request(
        "wide", budget=900
    )


def test_grey_follows_uneven_steps(source):
    axis = Axis("wealth", "wealth", (-1000, 0, 500_000_000, 500_000_001, 10**9))
    course = course_along(OddsCache(source.campaign), axis, Request("wide"))
    spec = charts.army_mix(course, Palette(source.campaign), axis=axis)
    assert rows(spec, "track") == [{"x": 500_000_000.5, "x2": 10**9 + 0.5}]


@pytest.mark.slow
def test_panels_share_one_scale_and_their_lines_do_not_join(source):
    axis, cache = Axis("players", "players", (1, 2)), OddsCache(source.campaign)
    courses = {
        value: course_along(cache, axis, Request("flat", inputs=(("difficulty", value),)))
        for value in ("easy", "<b>hard")
    }
    spec = charts.side_by_side(charts.force_size, courses, axis=axis)
    [line] = spec["layer"][1]["data"]["values"]
    assert line["y"] == [1, 1, 2, 2, None, 2, 2, 4, 4]
    assert b"&lt;b&gt;hard" in image(spec, "svg")


def test_only_a_number_that_changes_the_force_is_charted(source):
    def views(mission, **pins):
        found = MissionViews(OddsCache(source.campaign, pins=pins), mission).views()
        return [(view.subject, view.axis.name, view.held()) for view in found]

    assert views("flat") == [
        ("players", "players", "difficulty normal"),
        ("difficulty", "players", ""),
    ]
    assert views("flat", players=2) == [("difficulty", "progress", "players 2")]
    # Nothing is fielded at the default of night, and the other defaults are outside the gates.
    assert views("late")[0] == ("progress", "progress", "difficulty easy, night true, players 2")


def test_sample_forces_vary_the_inputs_that_are_not_pinned(source):
    flat, wide, late = make_report(source, pins={"difficulty": "normal"}).sections
    assert {each.force.inputs["players"] for each in flat.samples} == {1, 2, 3, 4}
    assert {each.force.inputs["difficulty"] for each in flat.samples} == {"normal"}
    assert flat.samples[0].inputs == "difficulty normal, players 2"
    assert flat.budgets == (200, 800)
    assert list(wide.by_input) == ["wealth"]
    assert (late.closed, late.charts) == ("difficulty normal", {})


def test_set_pins_an_input_and_the_page_says_so(cli, path, tmp_path):
    page = tmp_path / "report.html"
    pins = ("--set", "difficulty=<b>hard", "--set", "progress=25", "--set", "players=2")
    assert cli("report", path, "-o", page, *pins)[0] == 0
    text = page.read_text(encoding="utf-8")
    assert "<b>difficulty &lt;b&gt;hard, progress 25, players 2</b> only" in text
    assert "<b>hard" not in text
    status, _, error = cli("report", path, "-o", page, "--set", "players=9")
    assert status == 2
    assert "from 1 to 4" in error
