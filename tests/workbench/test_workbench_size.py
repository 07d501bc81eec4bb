"""A large campaign in the workbench: long lists, long menus and long jobs."""

import json
import random
import re
import time
import tomllib
from contextlib import suppress
from pathlib import Path
from threading import Event

import pytest
from playwright.sync_api import expect

import armylist
from armylist.analysis.check import mission
from armylist.analysis.met import met_in, spans_of
from armylist.formats.sources import load_source
from armylist.runtime.errors import CannotFieldError, RequestError, note
from armylist.solve import places
from armylist.solve.migrate import run as migration
from armylist.workbench import jobs
from armylist.workbench.battles import with_own_forces
from armylist.workbench.work import StaleError
from support import campaigns

UNITS, SCHEDULES = 45, 90
SQUADS = "\n".join(
    [
        "inputs.alert = { range = [0, 99] }",
        "factions.f = {}",
        *(f"units.u{n}.cost = 1" for n in range(UNITS)),
        'armies.base.faction = "f"',
        "armies.base.units.u0.weight = [[1, 1], [10, 9]]",
        *(f"armies.base.units.u{n} = {n}" for n in range(1, UNITS)),
        'armies.troops.extends = "base"',
        *(f'lists.l{n} = {{ faction = "f", flags = ["l{n}"], units.u1 = 2 }}' for n in range(50)),
        "[missions]",
        "a_pod = { budget = 2, armies.troops = 1, progress = [1, 20] }",
        "pod = { budget = 6, armies.troops = 1, progress = [1, 20] }",
        'fixed = { budget = 2, lists = { faction = "f", flags = ["l33"] }, progress = [1, 20] }',
        *(
            f"s{n} = {{ groups.slot.missions.pod = 1, when.alert = {n}, progress = [1, 20] }}"
            for n in range(SCHEDULES)
        ),
        "",
    ]
)
RULE = '\n[[expect]]\nmission = "patrol"\nunit = "thug"\nchance_pct = [0, 100]\n'


@pytest.fixture
def squads(file):
    file.write_text(SQUADS, encoding="utf-8")


def card(me, title):
    return me.page.locator(".card", has=me.page.get_by_role("heading", name=title, exact=True))


def choose(me, label, words):
    me.field(label).click()
    me.type("Search the choices", words)


def wait_for(me, event):
    """The page goes on meanwhile, even where a route of the test's answers it."""
    deadline = time.monotonic() + 30
    while not event.is_set():
        assert time.monotonic() < deadline
        me.page.wait_for_timeout(20)


def test_from_a_schedule_to_its_pod_and_army_and_back(me, squads):
    me.open("")
    expect(me.page.locator(".axis").first).to_have_text("05101520")
    expect(me.page.locator("nav a[href^='#/missions']")).to_have_count(8)
    me.type("Search", "s77")
    me.sees_heading("s77")
    expect(me.field("alert, number")).to_have_value("77")
    expect(me.field("Progress")).to_have_attribute("max", "20")

    me.page.locator("[data-group=slot]").get_by_role("link", name="pod").click()
    me.sees_heading("pod")
    expect(me.field("Budget")).to_have_attribute("step", "1")
    expect(card(me, "Drawn by").get_by_role("link")).to_have_count(12)
    me.field("Filter the missions that draw it").fill("s77")
    expect(card(me, "Drawn by").get_by_role("link")).to_have_text(["s77"])

    card(me, "Armies").get_by_role("link", name="troops").click()
    expect(me.field("Budget, number")).to_have_value("6")
    expect(card(me, "Drawn by").get_by_role("link")).to_have_text(["a_pod", "pod"])
    choose(me, "Mission that sets the budget", "a_p")
    expect(me.field("Budget, number")).to_have_value("2")
    me.field("Filter the units").fill("u44")
    expect(me.page.locator("[data-entry]")).to_have_count(1)
    reveal = "async (path) => (await import('./core/place.js')).reveal(path)"
    me.page.evaluate(reveal, ["armies", "troops", "units", "u0", "max"])
    expect(me.field("At most")).to_be_focused()
    expect(me.page.locator(".plot text").last).to_have_text("20")

    me.page.locator(".head").get_by_role("link", name="base").click()
    expect(me.page.locator(".notice")).to_contain_text("reaches the armies that are based on it")
    expect(card(me, "Armies based on it").get_by_role("link")).to_have_text(["troops"])
    me.type("Search", "pod")
    me.sees_heading("pod")


def test_long_lists_show_what_matters_first(me, squads):
    me.open("missions/fixed")
    lists = card(me, "Hand-written lists").locator("tbody a")
    expect(lists).to_have_text(["l33"])
    me.click("Show more (49 left)")
    expect(lists).to_have_count(50)
    lists.first.click()
    expect(card(me, "Missions that can draw it").get_by_role("link")).to_have_text(["fixed"])
    me.go("l1")
    expect(card(me, "Missions that can draw it").get_by_role("link")).to_have_count(0)
    me.go("Inputs")
    expect(me.page.locator(".readers a")).to_have_count(12)
    me.field("Filter the readers of alert").fill("nothing")
    expect(me.page.locator("main")).to_contain_text("Nothing passes the filter.")


def test_a_rule_is_written_with_long_menus_and_checks_only_its_missions(me, squads, monkeypatch):
    checked, check = set(), mission.check_mission
    monkeypatch.setattr(mission, "check_mission", lambda *a: checked.add(a[-1]) or check(*a))
    me.open("rules")
    me.click("New rule")
    me.field("Mission").click()
    me.page.keyboard.press("Escape")
    expect(me.field("Mission")).to_be_focused()
    me.field("Mission").click()
    me.field("Search the choices").fill("s8")
    me.page.keyboard.press("ArrowDown")
    me.page.keyboard.press("Enter")
    expect(me.field("Mission")).to_have_text("s80")
    me.job_shows("held", me.page.locator(".rule .badge"))
    assert checked <= {"a_pod", "s80"}
    assert me.save()["expect"][0]["mission"] == "s80"


def test_charts_of_many_units_show_the_largest_or_those_asked_for(me, squads):
    me.open("armies/troops", charts=True)
    expect(me.page.locator(".axes")).to_contain_text("20 of 45 units are charted")
    expect(me.chart()).to_contain_text("Other units")
    names = me.chart().locator("text", has_text=re.compile(r"^u\d+$"))
    assert {"u44", "u30"} <= set(names.all_text_contents()) <= {f"u{n}" for n in range(22, 45)}
    me.click("Chart all")
    expect(me.page.locator(".axes")).to_contain_text("45 of 45 units are charted.")
    me.field("Filter the charted units").fill("u12")
    expect(me.page.locator(".axes")).to_contain_text("1 of 45 units are charted.")
    expect(me.chart()).not_to_contain_text("u44")
    assert set(names.all_text_contents()) == {"u12"}


def test_the_report_can_be_of_the_filtered_missions(me, squads):
    me.open("")
    me.field("Filter the timeline").fill("a_pod")
    with me.page.expect_download(timeout=0) as download:
        me.click("Download a report of 1 mission")
    report = Path(download.value.path()).read_text(encoding="utf-8")
    assert "a_pod" in report and ">s77<" not in report


def test_a_review_of_many_changes_can_be_filtered(me, squads, monkeypatch):
    compare = jobs.compare
    monkeypatch.setattr(jobs, "compare", lambda *a, **k: compare(*a, **k, patterns=["*pod", "s?"]))
    me.open("missions/pod")
    me.type("Supply budget", "30")
    me.click("Review and save")
    me.job_shows(re.compile(r"\d+ changes in 11 missions\."), me.dialog)
    rows = me.dialog.locator("tbody tr")
    expect(rows.filter(has_text="Chance of u44")).to_contain_text("and in 10 other missions")
    me.field("Filter the outcomes").fill("chance u44 s7")
    expect(rows).to_have_text([re.compile("^s7Chance of u44")])
    me.field("Filter the outcomes").press("Enter")
    me.sees_status("Unsaved changes")


def test_a_large_result_of_tune_is_readable(me, file):
    name, curve = "Leaders_" * 8, [[n, 1] for n in range(9)]
    text = file.read_text(encoding="utf-8") + RULE
    file.write_text(f'{text}[armies.long]\nname = "{name}"\nextends = "raiders"\n', "utf-8")
    change = {"path": ["armies", "long", "units", "thug", "weight"], "before": curve}
    answer = {"met": True, "rules": [], "proofs": [], "notes": [], "edits": []}
    answer["changes"] = [change | {"after": [*curve[:4], [4, 7], *curve[5:]]}]
    answer["side_effects"] = [{"message": f"Effect {n}"} for n in range(1500)]
    me.page.route("**/api/tune", lambda request: request.fulfill(json=answer))
    me.open("rules")
    me.click("Tune the weights…")
    me.click("Tune")
    cells = me.dialog.locator("td")
    expect(cells).to_have_text([name, "Thugs", "weight", "…, 1 at 4, …", "…, 7 at 4, …"])
    assert cells.first.evaluate("(cell) => cell.scrollWidth <= cell.clientWidth")
    me.dialog.get_by_text("1,495 more").click()
    me.field("Filter the side effects").fill("1499")
    expect(me.dialog.locator("details li")).to_have_text(["Effect 1499"])


def test_the_demo_has_no_controls_for_size(me):
    me.open("", "demo")
    for name in ("Timeline", "Rules", *(m["name"] for m in armylist.load("demo").data["armies"])):
        me.page.get_by_role("navigation").get_by_role("link", name=name).first.click()
        expect(me.page.locator("nav [aria-current]")).to_contain_text(name)
        expect(me.page.locator(".filter, button.more, button.menu")).to_have_count(0)


def endless(monkeypatch, owner, name):
    """Put a job that never ends in a tool's place. The event says that it was stopped."""
    stopped = Event()

    def job(*args, **more):
        [step] = [a for a in (*args, *more.values()) if getattr(a, "__name__", "") == "step"]
        try:
            while not stopped.wait(0.02):
                step(3, 1010)
        except StaleError:
            stopped.set()
            raise

    monkeypatch.setattr(owner, name, job)
    return stopped


def test_a_long_job_shows_its_progress_and_can_be_stopped(me, file, monkeypatch):
    file.write_text(file.read_text(encoding="utf-8") + RULE, encoding="utf-8")
    progress = me.page.locator(".progress")
    stopped = endless(monkeypatch, jobs.checker, "gather")
    me.open("findings")
    expect(progress).to_contain_text("3 of 1,010 missions")
    me.go("Thugs")
    wait_for(me, stopped)

    stopped = endless(monkeypatch, jobs, "compare")
    me.type("Supply cost", "41")
    me.click("Review and save")
    expect(progress).to_contain_text("3 of 1,010 missions")
    me.click("Cancel")
    wait_for(me, stopped)

    stopped = endless(monkeypatch, jobs, "make_report")
    me.page.get_by_role("link", name="Timeline").click()
    me.click("Download the report")
    me.click("Stop")
    wait_for(me, stopped)
    expect(me.page.get_by_role("button", name="Download the report")).to_be_enabled()
    expect(me.page.locator(".toast.bad")).to_have_count(0)

    endless(monkeypatch, jobs.checker, "gather")
    stopped = endless(monkeypatch, jobs.tuner, "tune")
    me.go("Rules")
    me.click("Tune the weights…")
    me.click("Tune")
    expect(me.dialog).to_contain_text("Cancel stops it.")
    me.click("Cancel")
    wait_for(me, stopped)


def test_finding_a_weight_stops_before_it_has_gone_over_every_mission(squads, file, monkeypatch):
    missions, prepare = set(), places.prepare
    monkeypatch.setattr(places, "prepare", lambda c, r: missions.add(r.mission) or prepare(c, r))

    def tick(done, total):
        if missions:
            raise StaleError

    with pytest.raises(StaleError):
        jobs.adder.add(
            load_source(file), "u1", ["troops"], jobs.aim_of(15, None, None), {}, {}, tick=tick
        )
    assert len(missions) == 1


def test_a_migration_can_be_stopped(me, monkeypatch):
    stopped, started = endless(monkeypatch, migration, "migrate"), Event()
    job = migration.migrate
    monkeypatch.setattr(migration, "migrate", lambda *args: started.set() or job(*args))
    Path("waves.csv").write_text("Wave,Unit,Count\none,rat,3\ntwo,rat,5\n")
    me.open("import", None)
    me.field("Files to import").set_input_files("waves.csv")
    me.click("Turn the lists into armies")
    wait_for(me, started)
    me.click("Stop")
    wait_for(me, stopped)
    expect(me.page.get_by_role("button", name="Turn the lists into armies")).to_be_enabled()
    expect(me.page.get_by_role("alert")).to_have_count(0)


def test_the_notes_of_tune_and_of_a_review_are_shown(me, file, monkeypatch):
    text = file.read_text(encoding="utf-8")
    file.write_text(f"{text}{RULE}\n[inputs]\nnight.default = false\n", encoding="utf-8")
    tune, said = jobs.tuner.tune, "Some in patrol may be missing. `armylist diff` looks at all."
    monkeypatch.setattr(jobs.tuner, "tune", lambda *a, **k: note(said) or tune(*a, **k))
    me.open("rules")
    me.click("Tune the weights…")
    me.click("Tune")
    me.job_shows("may be missing. “Review and save” looks at all.", me.dialog)
    me.page.keyboard.press("Escape")
    me.go("Inputs")
    me.field("Default").select_option("true")
    me.click("Review and save")
    me.job_shows("The default of night goes from false to true.", me.dialog)


def test_import_and_export_speak_in_the_pages_words(me, monkeypatch):
    def refuse(*args):
        raise RequestError("Lower units.thug.cost. `armylist check` says why.")

    monkeypatch.setattr("armylist.workbench.exports.workbook_bytes", refuse)
    me.allowed.append("status of 422")
    me.open("import")
    Path("Units.csv").write_text('Id,Cost\nthug,"[1, 2]"\n')
    Path("Armies.csv").write_text("Id,Faction,Fill\nraiders,bandits,zz\n")
    me.field("Files to import").set_input_files(["Units.csv", "Armies.csv"])
    expect(me.page.locator(".problems")).to_contain_text("the fill of raiders: must be")
    expect(me.page.locator(".problems")).to_contain_text('not "[1, 2]"')
    me.click("Export")
    me.dialog.get_by_role("button", name=".xlsx").click()
    expect(me.dialog).to_contain_text("Lower the cost of Thugs. The Findings page says why.")


def test_the_bar_shows_that_an_edit_is_on_its_way(me):
    held = []
    me.page.route("**/api/edit", lambda request: held.append(request))
    me.open("units/thug")
    with me.page.expect_request("**/api/edit"):
        me.type("Supply cost", "41")
    expect(me.page.locator("body.waiting")).to_have_count(1)
    held[0].continue_()
    expect(me.page.locator("body.waiting")).to_have_count(0)


def test_schedules_that_only_draw_pods_have_no_forces_of_their_own(load):
    made = tomllib.loads(SQUADS)
    campaign = load(made)
    assert with_own_forces(campaign, campaign.missions) == ["a_pod", "fixed", "pod"]
    assert with_own_forces(campaign, ["s1", "s2"]) == ["pod"]
    for key, value in [("budget", 3), ("progress_offset", 1)]:
        changed = json.loads(json.dumps(made))
        changed["missions"]["s1"]["groups"]["slot"][key] = value
        assert with_own_forces(load(changed), ["s1", "s2"]) == ["s1", "pod"]
    made["missions"]["pod"]["budget_by"] = {"number": [[1, 1], [2, 5]]}
    assert with_own_forces(load(made), ["s1"]) == ["s1"]


@pytest.mark.slow
def test_the_missions_with_their_own_forces_field_all_that_is_rolled(load):
    forces = 0
    for seed in range(5):
        made = campaigns.makeup_campaign(random.Random(seed))
        pods = dict.fromkeys(made["missions"], 1)
        made["missions"]["any"] = {"missions": pods}
        made["missions"]["all"] = {"groups": {"g": {"count": 2, "missions": {"any": 1}}}}
        campaign = load(made)
        own = with_own_forces(campaign, campaign.missions)
        spans = spans_of(campaign, (met_in(campaign, name, {}) for name in own))
        for progress in range(0, 101, 4):
            with suppress(CannotFieldError):
                for force in campaign.roll("all", progress=progress, seed=seed).groups:
                    assert all(progress in spans["units"][unit] for unit in force.units)
                    assert not force.list or progress in spans["lists"][force.list]
                    forces += "all" not in own
    assert forces > 100
