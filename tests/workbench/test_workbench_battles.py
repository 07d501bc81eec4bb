"""Battles in the workbench, as a designer edits and reads them in Chromium."""

import json
import shlex

import pytest
from playwright.sync_api import expect

import armylist

BATTLES = """
factions.bandits = {}

[units]
thug = { cost = 50, tags = ["foot"] }
scout = { cost = 30, tags = ["foot"] }
warlord = { cost = 150, tags = ["boss"] }
tank = { cost = 900 }

[armies]
gang = { faction = "bandits", units = { thug = 100, warlord = 20 } }
scouts = { faction = "bandits", units = { scout = 1 } }
armour = { faction = "bandits", units = { tank = { weight = 1, min = 1 } } }

[missions.raid]
budget = 500
armies = { gang = 1 }

[missions.siege]
budget = 1000
armies = { gang = 20 }
limits.boss = { max = 1 }

[missions.siege.groups]
guards = { name = "Guards", share = 3 }
patrol = { order = 1, count = 2, armies = { scouts = 1 } }
tanks = { order = 2, chance_pct = 50, budget = 100, armies = { armour = 1 } }
relief = { order = 3, count = 3, budget = 200, budget_by.number = [[1, 1], [3, 2]] }

[missions.any_attack]
missions = { siege = 1, raid = 3 }

[missions.long_siege]
extends = "siege"
groups.patrol.count = 4

[[expect]]
mission = "siege"
group = "patrol"
unit = "scout"
chance_pct = [100, 100]
"""


@pytest.fixture(autouse=True)
def battles(file):
    file.write_text(BATTLES, encoding="utf-8")


def ask(me, route, **body):
    answer = me.page.request.post(f"http://127.0.0.1:{me.port}/api/{route}", data=body, timeout=0)
    assert answer.ok, answer.text()
    return answer.json()


def groups(me):
    return me.page.locator("[data-group] .named")


def met(me, name):
    card = me.page.locator(".card", has_text="What the player meets")
    return card.get_by_role("row").filter(has=me.page.get_by_role("link", name=name, exact=True))


def test_a_plain_mission_becomes_a_battle_and_plain_again(me):
    me.open("missions/raid")
    expect(me.field("Open the force of seed 1")).to_be_visible()
    headings = ["Armies", "Drawn by", "What the player meets", "Settings"]
    expect(me.page.locator("main h2")).to_have_text(headings)
    expect(me.field("Carry over").or_(me.field("Add a condition"))).to_have_count(0)
    me.field("Make it a battle").select_option("groups")
    me.answer("Create", {"Name": "Front line"})
    me.click("Add a group")
    me.answer("Create", {"Name": "back"})
    me.type("Share of Front line", "4")
    expect(me.field("Budget split").locator("i")).to_have_text(["400", "100"])
    me.field("Carry over").uncheck()
    me.field("Limit a unit or tag").select_option("boss")
    me.type("At most any boss (tag)", "2")
    assert me.save()["missions"]["raid"] == {
        "budget": 500,
        "armies": {"gang": 1},
        "carry_over": False,
        "limits": {"boss": {"max": 2}},
        "groups": {"front_line": {"name": "Front line", "share": 4}, "back": {"order": 1}},
    }
    for name in ("back", "Front line"):
        me.click(f"More about {name}")
        me.click("Delete the group")
        me.answer("Delete")
    expect(me.page.locator("main h2")).to_have_text(headings)


PODS = """
[missions.scouting]
budget = 90
armies = { scouts = 1 }

[missions.sweep.groups]
pod = { count = 2, missions = { raid = 1, scouting = 3 } }
rear = { order = 1, budget = 60, armies = { scouts = 1 } }

[[expect]]
mission = "sweep"
army = "gang"
chance_pct = [10, 20]
"""


def test_pods_that_bring_their_own_budgets_are_in_the_split(me, file):
    file.write_text(BATTLES + PODS, encoding="utf-8")
    me.open("missions/sweep")
    expect(me.field("Budget split").locator("i")).to_have_text(["192", "192", "60"])
    expect(me.field("Budget split")).to_contain_text("444 in their own budgets")
    expect(me.field("Share of pod")).to_have_count(0)
    me.type("Supply budget", "300")
    expect(me.field("Budget split").locator("i")).to_have_text(["150", "150", "60"])
    expect(me.field("Share of pod")).to_be_visible()


def test_tune_names_the_drawn_mission_whose_weight_it_changes(me, file):
    file.write_text(BATTLES.split("[[expect]]")[0] + PODS, encoding="utf-8")
    me.open("rules")
    me.click("Tune the weights…")
    me.click("Tune", me.dialog)
    me.job_shows("every rule holds", me.dialog)
    expect(me.dialog.locator("td")).to_contain_text(["sweep, group pod", "raid", "weight", "1"])


def test_groups_are_reordered_renamed_and_given_other_sources(me):
    me.open("missions/siege")
    split = me.field("Budget split").locator("i")
    expect(split).to_have_text(["600", "200", "200", "", "200", "300", "400"])
    me.click("Move patrol up")
    expect(groups(me)).to_have_text(["patrol", "Guards", "tanks", "relief"])
    me.click("More about patrol")
    me.field("Supply from").select_option("budget")
    expect(me.field("Budget of patrol")).to_have_value("200")
    me.field("Draws from").select_option("missions")
    expect(me.field("Weight of raid in patrol, number")).to_have_value("10")
    me.click("Rename the group")
    me.answer("Rename", {"Id": "rounds"})
    saved = me.save()
    rounds = {"order": 0, "count": 2, "budget": 200, "missions": {"raid": 10}}
    assert saved["missions"]["siege"]["groups"]["rounds"] == rounds
    assert saved["missions"]["long_siege"]["groups"] == {"rounds": {"count": 4}}
    assert saved["expect"][0]["group"] == "rounds"
    me.field("Supply from").select_option("share")
    me.field("Draws from").select_option("")
    expect(me.field("Weight of raid in rounds, number")).to_have_count(0)
    assert me.save()["missions"]["siege"]["groups"]["rounds"] == {"order": 0, "count": 2}


def test_a_refused_value_of_a_group_shows_at_its_row(me):
    me.allowed.append("status of 422")
    me.open("missions/siege")
    me.type("Chance of tanks", "150")
    expect(me.page.get_by_role("alert")).to_contain_text("100")
    me.click("More about tanks")
    expect(me.page.get_by_role("alert")).to_have_count(1)
    me.sees_status("An edit was refused")


def test_a_mission_shows_what_it_inherits_and_takes_several_parents(me):
    me.open("missions/long_siege")
    expect(me.field("Copies of patrol")).to_have_attribute("data-origin", "overridden")
    expect(me.field("Copies of relief")).to_have_attribute("data-origin", "inherited")
    me.click("More about tanks")
    me.click("Delete the group")
    me.answer("Delete")
    me.field("And on another").select_option("raid")
    expect(me.dialog).to_contain_text("gets other values for its budget")
    me.answer("Change")
    expect(me.field("Supply budget")).to_have_value("500")
    saved = me.save()["missions"]
    assert saved["long_siege"]["extends"] == ["siege", "raid"]
    assert saved["long_siege"]["unset"] == ["groups.tanks"]
    assert "tanks" in saved["siege"]["groups"]


def test_odds_are_of_the_battle_a_group_or_one_copy(me):
    me.open("missions/siege")
    expect(me.page.locator(".skipped")).to_contain_text("tanks has a copy skipped in")
    expect(me.page.locator("[data-group=relief] .figure")).to_have_text(["200\N{EN DASH}400", "3"])
    expect(met(me, "thug")).to_be_visible()
    me.field("Odds of").select_option("patrol")
    expect(met(me, "thug")).to_have_count(0)
    me.field("Odds of").select_option("relief")
    me.field("Number of the copy").fill("3")
    expect(me.page.locator(".facts")).to_contain_text("400 of 400 supply spent")
    me.field("Number of the copy").fill("4")
    expect(me.page.get_by_text("No such copy is fielded here.")).to_be_visible()
    me.go("any_attack")
    expect(me.page.locator(".facts").first).to_contain_text("Mean copies in a battle: Guards 0.2")
    odds = ask(me, "odds", view={"mission": "any_attack"})
    drawn = {name: each["chance"] for name, each in odds["battle"]["whole"]["missions"].items()}
    assert odds["battle"]["whole"]["armies"]["gang"]["shown"] == ">99.9%"
    assert drawn == pytest.approx({"raid": 0.75, "siege": 0.25}, abs=0.02)


def test_each_force_of_a_sample_opens_in_the_stepper(me, file, cli):
    battle = armylist.load(file).roll("siege", progress=35, seed=1)
    me.open("missions/siege")
    me.field("Open the battle of seed 1").click()
    expect(me.dialog).to_contain_text(f"{battle.spent:,} of {battle.budget:,} supply")
    expect(me.dialog.locator("tbody tr")).to_have_count(len(battle.groups + battle.skipped))
    me.click("Open relief 2", me.dialog)
    expect(me.dialog).to_contain_text("Pick 1 of")
    _, *words = shlex.split(me.dialog.locator("code").inner_text())
    [force] = (each for each in battle.groups if each.path == "relief/2")
    assert json.loads(cli(*words, "--json")[1])["picks"] == force.picks
    me.click("Back to the battle", me.dialog)
    expect(me.dialog.get_by_role("button", name="Open Guards 1")).to_be_visible()


def test_an_army_is_shown_at_its_first_copy_and_reasons_lead_into_groups(me):
    me.open("armies/scouts")
    me.field("Mission that sets the budget").select_option("siege")
    expect(me.field("Budget, number")).to_have_value("200")
    me.go("any_attack")
    me.field("Why is a unit missing?").select_option("tank")
    expect(me.page.locator(".answer")).to_contain_text("armour takes no part")


def test_a_rule_takes_a_group_and_loses_it_with_its_mission(me):
    me.open("rules")
    me.field("Group").select_option("relief")
    me.field("Add a condition").select_option("number")
    me.type("When number to", "2")
    rule = me.save()["expect"][0]
    assert (rule["group"], rule["when"]) == ("relief", {"number": [1, 2]})
    me.click("Remove the condition on number")
    me.field("Mission").select_option(label="raid")
    expect(me.field("Group")).to_have_count(0)
    assert "group" not in me.save()["expect"][0]


def test_findings_add_tune_and_the_timeline_take_battles(me):
    me.open("")
    expect(me.page.locator(".span", has_text="any_attack")).to_contain_text("100")
    me.go("Findings")
    me.job_shows("empty-group")
    finding = me.page.locator(".finding", has_text="empty-group").last
    me.click("See a battle", finding)
    expect(me.dialog).to_contain_text("Skipped")
    me.click("Close", me.dialog)
    me.click("Go to the field", finding)
    expect(me.page.locator("main :focus")).to_be_visible()
    me.go("Rules")
    me.click("Tune the weights…")
    expect(me.dialog.locator("summary")).to_have_text(["armour", "gang", "scouts"])
    me.click("Tune", me.dialog)
    me.job_shows("found no answer", me.dialog)
    expect(me.dialog.locator(".badge")).to_have_text("undecided")
    dog = {"unit": "dog", "unit_keys": {"cost": 30}}
    [solved] = ask(me, "add", **dog, to=["scouts"], chance=30)["solved"]
    assert solved["met"]


def test_charts_show_the_battle_or_a_group_along_its_number(me):
    me.open("missions/siege", charts=True)
    expect(me.page.locator("[data-chart=group_copies]")).to_be_attached(timeout=90_000)
    me.field("Odds of").select_option("relief")
    me.field("Charts along").select_option("number")
    chart = me.page.locator("[data-chart=supply_spent]")
    chart.scroll_into_view_if_needed()
    expect(chart).to_contain_text("Copy number")
    view = {"mission": "siege", "group": "relief"}
    spec = ask(me, "charts", view=view, axis="number")["charts"][-1]["spec"]
    assert all(f"{supply} of {supply}" in json.dumps(spec) for supply in (200, 300, 400))


def test_two_hundred_waves_of_ten_groups_are_shown(me, file):
    pods = ", ".join(f"pod{n} = {{}}" for n in range(10))
    waves = f"""
[missions.wave]
armies = {{ scouts = 1 }}
budget = 600
groups = {{ {pods} }}
[missions.war.groups]
wave = {{ count = 200, budget = 600, missions = {{ wave = 1 }} }}
"""
    file.write_text(BATTLES + waves, encoding="utf-8")
    me.open("missions/war")
    expect(me.field("Open the battle of seed 1")).to_contain_text("4000 scout")
    expect(me.field("Budget split").locator("i")).to_have_text(["120,000"])
