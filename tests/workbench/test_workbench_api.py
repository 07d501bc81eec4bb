"""The workbench's HTTP calls, against a real server on a free loopback port."""

import json
import random
import re
import shlex
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from threading import Event, Thread

import httpx
import pytest
import uvicorn

import armylist
from armylist.analysis.check import mission
from armylist.analysis.check.run import check
from armylist.authoring.drafts import store
from armylist.authoring.drafts.draft import Draft
from armylist.authoring.load.documents import DATA, DEMO
from armylist.formats.sources import load_source
from armylist.runtime.errors import ArmylistError
from armylist.workbench import app, views, work
from armylist.workbench.server import listen
from armylist.workbench.work import Work
from support import mangle

STARTER = (DATA / "starter.toml").read_text(encoding="utf-8")
HEIR = '\n[armies.heir]\nextends = "raiders"\nunits.boss = { max = 1 }\n'
THUG = ["armies", "raiders", "units", "thug", "weight"]
PATROL = {"mission": "patrol", "progress": 30}
PATIENCE = 600
ARMY = {**PATROL, "army": "raiders"}


class Page:
    def __init__(self, client, work):
        self.client, self.work = client, work

    def get(self, route):
        return self.client.get(f"/api/{route}").raise_for_status().json()

    def post(self, route, status=200, **body):
        response = self.client.post(f"/api/{route}", json=body)
        assert response.status_code == status, response.text
        return response.json()

    def edit(self, *edits, status=200, **body):
        revision = self.get("pulse")["revision"]
        return self.post("edit", status, revision=revision, label="Try", edits=edits, **body)


def put(path, value):
    return {"op": "put", "path": path, "value": value}


def rewrite(path, old, new):
    path.write_bytes(path.read_bytes().replace(old.encode(), new.encode()))


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(store, "get_app_dir", lambda name: tmp_path / "settings")
    (path := tmp_path / "my game" / "campaign.toml").parent.mkdir()
    path.write_bytes((STARTER + HEIR).encode())
    return path


@pytest.fixture
def serve(file):
    with ExitStack() as stack:

        def serve(source=file, mods=(), use_disk=True):
            work, listener = Work(use_disk), stack.enter_context(listen(0))
            url = "http://{}:{}".format(*listener.getsockname())
            config = uvicorn.Config(app.make_app(Draft(source, mods), work), log_config=None)
            server = uvicorn.Server(config)
            Thread(target=server.run, args=[[listener.dup()]], daemon=True).start()
            stack.callback(setattr, server, "should_exit", True)
            client = httpx.Client(base_url=url, timeout=PATIENCE, trust_env=False)
            return Page(stack.enter_context(client), work)

        yield serve


@pytest.fixture
def page(serve):
    return serve()


def test_edit_undo_redo_and_save_change_one_line(page, file):
    state = page.edit(put(THUG, 70))
    assert (state["dirty"], state["undo"], state["changed"]["armies"]) == (True, "Try", ["raiders"])
    assert state["inherited"]["armies"]["heir"]["units"]["thug"]["weight"] == 70
    assert state["spans"]["units"]["gun_truck"] == [[20, 100]]
    assert state["used_by"]["armies"]["raiders"] == [["armies", "heir"], ["missions", "patrol"]]
    assert not page.post("undo")["dirty"] and page.post("redo")["dirty"]
    assert not page.post("discard")["dirty"] and page.post("undo")["dirty"]
    assert "+thug = { weight = 70, after_pick = 0.8 }" in page.post("diff")["diff"]
    assert page.post("save")["saved"] == [str(file)]
    assert file.read_text() == (STARTER + HEIR).replace("weight = 100", "weight = 70")
    assert list(file.parent.iterdir()) == [file]


@pytest.mark.parametrize("route", ["edit", "odds"])
def test_a_bad_value_is_refused_at_its_field(page, route):
    before = page.get("state")
    error = page.post(route, 422, revision=before["revision"], view=ARMY, edits=[put(THUG, -1)])
    assert error["problems"] == [{"path": THUG, "message": "Must be at least 0, not -1."}]
    assert page.get("state") == before


def test_a_stale_revision_is_refused_and_a_dry_run_changes_nothing(page):
    before = page.get("state")
    page.post("edit", 409, revision=before["revision"] - 1, edits=[put(THUG, 1)])
    notes = page.edit({"op": "delete", "path": ["units", "boss"]}, dry_run=True)["notes"]
    assert "The rule about boss in patrol is deleted." in notes
    assert page.get("state") == before


def test_edits_apply_in_order_and_colours_stay(page):
    colours = page.get("state")["colours"]["units"]
    state = page.edit(
        put(["armies", "raiders", "units", "dog"], {"weight": 5}),
        put(["units", "dog"], {"cost": 10}),
        {"op": "rename", "path": ["units", "boss"], "name": "chief"},
        put(["units", "chief", "cost"], 20),
        {"op": "unset", "path": ["armies", "heir", "units", "chief"]},
        {"op": "unset", "path": ["armies", "heir", "limits", "support"]},
    )
    assert state["written"]["armies"]["heir"]["unset"] == ["units.chief", "limits.support"]
    colours["chief"] = colours.pop("boss")
    assert state["colours"]["units"].pop("dog") not in colours.values()
    assert state["colours"]["units"] == colours


def test_dates_in_extra_stay_dates(serve, file):
    rewrite(file, '"Bandits"', '"Bandits"\nextra = { born = 2020-01-02 }')
    page, path = serve(), ["factions", "bandits", "extra"]
    extra = page.get("state")["resolved"]["factions"]["bandits"]["extra"]
    page.edit(put(path, {**extra, "n": 1}))
    assert "+extra = { born = 2020-01-02, n = 1 }" in page.post("diff")["diff"]


@pytest.mark.slow
def test_no_edit_however_wrong_is_a_server_error(page):
    rng = random.Random(1)
    starts = [THUG, ["armies", "heir", "units", "boss", "max"], ["units", "boss", "tags", 0]]
    starts += [["expect", n, "mean"] for n in (0, 1, 5)] + [["missions", "patrol", "armies", "x"]]
    starts += [["armies", "heir", key, "x"] for key in ("extends", "unset", "limits", "extra")]
    starts += [["format", "x"], ["factions", "bandits", "progress", "x"], ["lists", "", "a\nb"]]
    values = [None, 0, 2.5, True, "", "heir", [], [[1]], [{}], {}, {"a": {"b": []}}, 10**30]
    statuses = set()
    for _ in range(400):
        edits = [
            {
                "op": rng.choice(("put",) * 4 + ("drop", "unset", "rename", "duplicate", "delete")),
                "path": rng.choice(starts)[: rng.randint(1, 5)],
                "value": rng.choice(values),
                "name": rng.choice(("thug", "n.1")),
            }
            for _ in range(rng.randint(1, 3))
        ]
        body = {"revision": page.get("pulse")["revision"], "edits": edits, "view": ARMY}
        for route in ("force", "odds", "edit"):
            response = page.client.post(f"/api/{route}", json=body)
            assert response.status_code in (200, 422), edits
            statuses.add(response.status_code)
        page.post("discard")
    assert statuses == {200, 422}


@pytest.mark.slow
def test_no_damaged_request_is_a_server_error_or_spoils_the_draft(page, pytestconfig):
    page.edit(put(["missions", "patrol", "progress"], [30, 31]))
    page.post("save")
    edits = [
        put(THUG, [[0, 5], [50, 9]]),
        put(["units", "boss"], {"cost": 90, "tags": ["air"], "extra": {"a": 1}}),
        put(["expect", 1], {"mission": "patrol", "unit": "thug", "mean": [1, 9]}),
        {"op": "unset", "path": ["armies", "heir", "units", "mortar"]},
        {"op": "rename", "path": ["units", "gunner"], "name": "gun"},
        {"op": "duplicate", "path": ["armies", "heir"], "name": "twin"},
        {"op": "delete", "path": ["units", "veteran"]},
    ]
    looking = {"view": ARMY | {"budget": 500}, "seed": 1, "width": 900}
    bodies = {
        **dict.fromkeys(("odds", "force", "charts", "trade"), looking),
        "why": {"view": PATROL, "unit": "boss"},
        "add": {"unit": "dog", "to": ["raiders"], "chance": 40, "unit_keys": {"cost": 60}},
        "tune": {"hold": ["raiders.thug"]},
        "save": {"copy_to": "copy"},
        "resolve": {"keep": "mine"},
    }
    statuses = set()
    for number in range(3 * pytestconfig.getoption("fuzz")):
        rng = random.Random(number)
        route = rng.choice([*bodies, *["edit"] * 9])
        body = bodies.get(route) or {"revision": page.get("pulse")["revision"], "label": "Try"}
        if route == "edit" or body is looking:
            body = body | {"edits": rng.sample(edits, 2)}
        content = json.dumps(mangle.tree(rng, body, also=(None, "\ud800"))).encode()
        content = mangle.raw(rng, content) if rng.random() < 0.1 else content
        headers = {"Content-Type": "application/json"}
        response = page.client.post(f"/api/{route}", content=content, headers=headers)
        assert response.status_code in (200, 409, 422), (number, route, content)
        statuses.add(response.status_code)
        if page.get("state")["dirty"]:
            assert page.post("diff")["diff"] and not page.post("discard")["dirty"]
    assert {200, 422} <= statuses


def test_a_change_on_disk_reloads_a_clean_draft_and_a_broken_one_is_reported(page, file):
    revision = page.get("pulse")["revision"]
    rewrite(file, "cost = 50", "cost = 55")
    assert page.get("pulse")["revision"] > revision
    rewrite(file, "cost = 55", "cost = ?")
    state = page.get("state")
    assert state["resolved"]["units"]["thug"]["cost"] == 55
    assert "not valid TOML" in state["disk_problems"][0]
    page.edit(put(THUG, 70))
    page.post("save", 409)
    rewrite(file, "cost = ?", "cost = 55")
    assert not page.post("save")["disk_problems"]


@pytest.mark.parametrize("restart", [False, True])
@pytest.mark.parametrize(
    ("keep", "weight", "cost"), [("both", 70, 55), ("mine", 70, 50), ("disk", 100, 55)]
)
@pytest.mark.slow
def test_changes_that_do_not_clash_merge_and_one_side_can_still_be_kept(
    serve, file, restart, keep, weight, cost
):
    page = serve(file.parent)
    page.edit(put(THUG, 70))
    rewrite(file, "cost = 50", "cost = 55")
    (file.parent / "more.toml").write_text("units.dog.cost = 5\n")
    page = serve(file.parent) if restart else page
    state = page.get("state")
    assert (state["conflict"], state["written"]["units"]["thug"]["cost"]) == (None, 55)
    assert page.post("resolve", keep=keep)["conflict"] is None
    page.post("save")
    text = (STARTER + HEIR).replace("weight = 100", f"weight = {weight}")
    assert file.read_text() == text.replace("cost = 50", f"cost = {cost}")
    assert "dog" in armylist.load(file.parent).units
    if keep == "disk":
        assert page.post("undo")["written"]["armies"]["raiders"]["units"]["thug"]["weight"] == 70


def test_a_clash_is_settled_value_by_value(page, file):
    page.edit(put(THUG, 70), put(["expect", 0, "at_least"], 2))
    rewrite(file, "weight = 100", "weight = 90")
    rewrite(file, "[[expect]]", '[[expect]]\nmission="patrol"\nunit="thug"\nmean=[0,9]\n[[expect]]')
    page.post("save", 409)
    state, name = page.get("state"), ".".join(THUG)
    assert re.search(r"\+thug.*weight = 90", state["conflict"]["diff"])
    assert {"name": name, "by": "both", "mine": "70", "disk": "90"} in state["conflict"][
        "differences"
    ]
    assert name in page.post("resolve", 422, keep="both")["message"]
    page.post("resolve", 409, keep="both", choices={name: "mine"}, revision=state["revision"] - 1)
    written = page.post("resolve", keep="both", choices={name: "disk"})["written"]
    assert written["armies"]["raiders"]["units"]["thug"]["weight"] == 90
    assert [rule.get("at_least") for rule in written["expect"]] == [None, 2]


def test_a_draft_survives_a_restart(serve):
    before = serve().edit(put(THUG, 70))
    after = serve().get("state")
    assert after["written"] == before["written"] and after["revision"] > before["revision"]
    assert after["dirty"] and not after["conflict"]


def test_editing_goes_on_where_no_draft_can_be_kept(serve, tmp_path):
    (tmp_path / "settings").write_text("a file, where the folder should be")
    state = serve("demo").edit(put(["name"], "Mine"))
    assert (state["title"], state["draft_kept"]) == ("Mine", False)


def test_a_draft_file_cannot_name_a_file_outside_the_campaign(file):
    saved = {"campaign.toml": file.read_text()}
    kept = {"saved": [saved], "draft": [{**saved, "../other.toml": "# text"}]}
    (file.parent / ".armylist-draft.json").write_text(json.dumps(kept))
    with pytest.raises(ArmylistError, match="Move or delete it"):
        Draft(file.parent)


def test_the_demo_is_saved_only_as_a_new_copy(serve, tmp_path):
    page = serve("demo")
    page.edit(put(["name"], "Mine"))
    assert "read-only" in page.post("save", 422)["message"]
    for name in ("../up", ".hidden", "a/b", "a\\b", "", "my game"):
        page.post("save", 422, copy_to=name)
    state = page.post("save", copy_to="mine")
    assert (state["demo"], state["dirty"]) == (False, False)
    assert armylist.load("mine").data == {**armylist.load(DEMO).data, "name": "Mine"}
    assert [path.name for path in (tmp_path / "settings").iterdir()] == ["recent.json"]
    page.post("save", 422, copy_to="again")


def test_an_edit_may_not_make_the_base_lean_on_a_mod(serve, file):
    Path("mod.toml").write_text("[factions.modded]\n")
    edit = put(["armies", "raiders", "faction"], "modded")
    assert "Without its mods" in serve(file, ["mod.toml"]).edit(edit, status=422)["message"]


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.example"},
        {"Host": "127.0.0.1.other.example"},
        {"Origin": "http://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
@pytest.mark.slow
def test_other_sites_are_refused(page, headers):
    for path in ("/", "/api/state"):
        assert page.client.get(path, headers=headers).status_code == 403
    assert page.client.post("/api/save", json={}, headers=headers).status_code == 403


def test_a_link_may_lead_to_the_page_but_a_frame_may_not(page):
    link = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "navigate"}
    assert page.client.get("/", headers=link | {"Sec-Fetch-Dest": "iframe"}).status_code == 403
    response = page.client.get("/", headers=link | {"Sec-Fetch-Dest": "document"})
    assert response.status_code != 403
    assert "frame-ancestors 'none'" in response.headers["Content-Security-Policy"]


def test_requests_have_limits(page):
    assert page.client.post("/api/save", content="{}").status_code == 415
    page.post("diff", 413, padding="x" * 1_000_000)
    heavy = [put(["units", "thug", "cost"], 1), put(["armies", "raiders", "tries"], 1000)]
    view = {"army": "raiders", "budget": 9000}
    assert "at most 20,000,000" in page.post("odds", 422, view=view, edits=heavy)["message"]


def test_a_computation_stops_at_its_time_limit(serve, monkeypatch):
    monkeypatch.setitem(app.QUESTIONS, "charts", (*app.QUESTIONS["charts"][:2], 0))
    assert "takes longer" in serve().post("charts", 422, view=PATROL)["message"]


def test_the_state_does_not_wait_for_the_kernel_and_a_newer_request_drops_an_older(
    serve, monkeypatch
):
    compiled = Event()
    monkeypatch.setattr(work, "compile_kernel", compiled.wait)
    page = serve()
    assert page.get("state")["title"] == "campaign" and not page.get("pulse")["ready"]
    assert page.get("about")["lints"]
    with ThreadPoolExecutor() as pool:
        older = pool.submit(page.post, "odds", 409, view=PATROL)
        while not page.work.latest:
            page.get("pulse")
        newer = pool.submit(page.post, "odds", view=PATROL)
        try:
            assert older.result(30) == {"stale": True}
        finally:
            compiled.set()
        assert newer.result()["fielded"]


@pytest.mark.slow
def test_the_state_loads_no_numeric_library():
    code = (
        "import sys; from armylist.workbench import app, colours, state;"
        "draft = app.Draft(sys.argv[1]);"
        "state.state(draft, colours.Colours(draft.source.campaign));"
        "assert not {'numpy', 'numba', 'scipy'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code, DATA / "starter.toml"], check=True)


@pytest.mark.parametrize("army", ["raiders", "heir"])
def test_a_preview_gives_the_odds_that_the_edit_will(page, file, army):
    view = {**PATROL, "army": army}
    before = page.post("odds", view=view)
    previewed = page.post("odds", view=view, edits=[put(THUG, 5)])
    assert before["saved"] is None and not page.get("state")["dirty"]
    assert previewed["saved"]["entries"] == before["entries"] != previewed["entries"]
    page.edit(put(THUG, 5))
    assert page.post("odds", view=view) == previewed
    page.post("save")
    campaign, request = armylist.load(file), {"army": army, "progress": 30, "budget": 675}
    assert previewed["forces"] == [campaign.roll(**request, seed=n).to_json() for n in range(1, 6)]
    true = armylist.odds(campaign, **request).units["thug"].chance
    assert previewed["units"]["thug"]["chance"] == pytest.approx(true, abs=0.02)


def test_nothing_to_field_is_an_answer(page):
    odds = page.post("odds", view={**ARMY, "budget": 5})
    assert (odds["fielded"], odds["units"], odds["forces"]) == (False, {}, [])
    assert "over the budget" in odds["out"]["raiders"] and "thug" in odds["entries_out"]
    assert page.post("charts", view={**ARMY, "budget": 5})["charts"]


@pytest.mark.slow
def test_charts_show_the_saved_file_only_where_it_differs(page):
    def drawn(route, **body):
        charts = page.post(route, width=700, **body)["charts"]
        return {chart["name"]: chart["spec"] for chart in charts}

    clean = drawn("charts", view=PATROL)
    assert list(clean) == ["supply_share", "chance_to_appear", "army_mix", "budget_fit"]
    assert drawn("charts", view=PATROL, edits=[put(["name"], "New")]) == clean
    previewed = drawn("charts", view=PATROL, edits=[put(THUG, 5)])
    page.edit(put(THUG, 5))
    assert drawn("charts", view=PATROL) == previewed
    page.post("save")
    assert drawn("charts", view=PATROL) not in (clean, previewed)
    page.edit({"op": "duplicate", "path": ["armies", "heir"], "name": "new"})
    view = {"army": "new", "budget": 500}
    assert "army_mix" not in drawn("charts", view=view)
    assert list(drawn("trade", view=view)) == ["tries_trade"] and not drawn("trade", view=PATROL)


def test_a_missions_army_is_a_table_only_if_it_has_more_than_a_weight(page):
    path, curve = ["missions", "patrol", "armies"], [[0, 1], [100, 5]]
    state = page.edit(put([*path, "raiders"], 7), put([*path, "heir"], {"weight": curve}))
    for form in ("written", "resolved"):
        assert state[form]["missions"]["patrol"]["armies"] == {"raiders": 7, "heir": curve}
    for key, value in [("when", {"budget": [0, 900]}), ("weight_by", {"budget": curve})]:
        line = {"weight": 3, key: value}
        state = page.edit(put([*path, "heir"], line))
        assert state["written"]["missions"]["patrol"]["armies"] == {"raiders": 7, "heir": line}
        resolved = state["resolved"]["missions"]["patrol"]["armies"]
        assert resolved == {"raiders": 7, "heir": {"when": {}, "weight_by": {}, **line}}


@pytest.mark.parametrize(("compiles", "status"), [(1, 200), (0, 422)])
def test_compiling_a_kernel_does_not_count_toward_a_time_limit(page, monkeypatch, compiles, status):
    of_army, kernels = views.OddsCache.of_army, []

    def slow(cache, *args):
        cache.task.started -= 2 * cache.task.seconds
        kernels.append(compiles)
        return of_army(cache, *args)

    monkeypatch.setattr(views.OddsCache, "of_army", slow)
    monkeypatch.setattr(views, "kernels_compiled", lambda: sum(kernels))
    page.post("odds", status, view=ARMY)


def test_the_open_end_of_a_gate_travels_as_text(page, file):
    gate = [*THUG[:-1], "when", "budget"]
    state = page.edit(put(gate, [800, "inf"]))
    for armies in (
        state["written"]["armies"],
        state["inherited"]["armies"],
        state["resolved"]["armies"],
    ):
        assert armies["raiders"]["units"]["thug"]["when"] == {"budget": [800, "inf"]}
    assert state["inputs"]["budget"]["read_by"] == [["armies", "heir"], ["armies", "raiders"]]
    assert state["reads"]["missions"] == {"patrol": ["budget"]}
    page.post("save")
    assert "[800, inf]" in file.read_text(encoding="utf-8")


def test_an_input_that_is_only_in_the_draft_is_compared_with_the_saved_file(page):
    factor = put(["missions", "patrol", "budget_by", "players"], [[1, 1], [2, 2]])
    page.edit(put(["inputs", "players"], {"range": [1, 2]}), factor)
    odds = page.post("odds", view={**ARMY, "inputs": {"players": 2}})
    assert odds["budget"] == 1350 and odds["saved"]["spent"] <= 675
    assert page.post("charts", view=ARMY, axis="players")["axis"] == "players"
    assert "players" in page.post("odds", 422, view={**ARMY, "inputs": {"player": 2}})["message"]
    assert "players" in page.post("charts", 422, view=ARMY, axis="player")["message"]


@pytest.mark.parametrize("view", [PATROL, ARMY, {**PATROL, "budget": 300}])
def test_the_command_replays_the_force(serve, file, cli, view):
    Path("a mod.toml").write_text("units.thug.cost = 35\n")
    force = serve(file, ["a mod.toml"]).post("force", view=view, seed="any text")
    _, out, _ = cli(*shlex.split(force["command"])[1:], "--json")
    assert json.loads(out).items() <= force.items()
    first, second = force["trace"]["steps"][:2]
    assert second["weights"] == first["weights"] | {first["entry"]: first["weight_after"]}


BOSS = ["armies", "raiders", "units", "boss"]


@pytest.mark.parametrize(
    ("path", "value", "words", "field"),
    [
        (["units", "boss", "progress"], [50, 60], "only at progress 50-60", 3),
        (["units", "boss", "cost"], 900, "over the budget", 3),
        (["factions", "bandits", "progress"], [50, 60], "only at progress 50-60", 3),
        (["factions", "bandits", "weight"], 0, "is 0", 3),
        (["missions", "patrol", "armies", "raiders"], 0, "is 0", 4),
        (["armies", "raiders", "only_tags"], ["support"], "only_tags", 3),
        (["armies", "raiders", "limits", "infantry", "max"], 0, "limits.infantry.max", 5),
        ([*BOSS, "weight"], 0, "weight is 0", 5),
        ([*BOSS, "max"], 0, "max is 0", 5),
        ([*BOSS, "max_share_pct"], 1, "max_share_pct", 5),
    ],
)
@pytest.mark.slow
def test_why_leads_to_the_field_at_fault(page, path, value, words, field):
    page.edit(put(path, value))
    answer = page.post("why", view=PATROL, unit="boss")
    [reason] = answer["reasons"]
    assert "cannot appear" in answer["summary"]
    assert words in reason["text"] and reason["path"] == path[:field]


def test_why_gives_the_chance_of_a_unit_that_can_appear(page):
    shown = page.post("odds", view=PATROL)["units"]["boss"]["shown"]
    assert f"appears in {shown}" in page.post("why", view=PATROL, unit="boss")["summary"]
    page.edit(
        put(["lists", "few"], {"faction": "bandits", "flags": ["night"], "units": {"boss": 1}}),
        put(["missions", "old"], {"budget": 120, "lists": {"faction": "bandits"}}),
    )
    [reason] = page.post("why", view={"mission": "old"}, unit="boss")["reasons"]
    assert reason["path"] == ["lists", "few", "flags"]


@pytest.mark.slow
def test_findings_follow_each_edit_though_only_changed_missions_are_checked_again(page, file):
    rule = {"mission": "patrol", "unit": "boss", "mean": [5, 9]}
    for edit in (
        put(["missions", "patrol", "progress"], [18, 22]),
        put(["expect", 1], rule),
        put(["units", "spare"], {"cost": 5}),  # which moves lines, and no mission
        put(["units", "thug", "cost"], 2),
        put(["armies", "raiders", "silence"], ["swarm"]),
        put(["factions", "bandits", "progress"], [20, 100]),
        {"op": "drop", "path": ["expect", 0]},
    ):
        page.edit(edit)
        page.post("save")
        fresh = check(load_source(file)).to_json(details=True)
        findings = page.post("check")["findings"]
        assert all(finding.pop("target")["path"] for finding in findings)
        assert findings == fresh["findings"]


@pytest.mark.slow
@pytest.mark.parametrize("use_disk", [False, True])
def test_without_a_disk_cache_an_edit_repeats_only_its_missions(serve, file, monkeypatch, use_disk):
    folder, checked, real = file.with_name("cache"), [], mission.check_mission
    if use_disk:
        folder.write_text("a file, where the cache needs a folder", encoding="utf-8")
    monkeypatch.setenv("ARMYLIST_CACHE_DIR", str(folder))
    monkeypatch.setattr(mission, "check_mission", lambda *a: checked.append(a[-1]) or real(*a))
    page = serve(use_disk=use_disk)
    page.edit(put(["missions", "other"], {"budget": 300, "armies": {"raiders": 1}}))
    page.post("check")
    page.edit(put(["missions", "other", "budget"], 350))
    page.post("check")
    assert sorted(checked) == ["other", "other", "patrol"]
    assert not folder.is_dir()


@pytest.mark.slow
def test_add_and_tune_give_edits_that_do_what_they_say(page):
    page.edit(put(["missions", "patrol", "progress"], [30, 32]))
    added = page.post("add", unit="dog", to=["raiders"], chance=40, unit_keys={"cost": 60})
    assert "dog" not in page.get("state")["written"]["units"]
    rule = {"mission": "patrol", "unit": "dog", "chance_pct": [60, 70]}
    page.edit(*added["edits"], put(["expect", 1], rule))
    broken = page.post("check")["rules"][1]
    assert broken["status"] == "broken" and broken["low"] == pytest.approx(0.4, abs=0.04)
    page.edit(*page.post("tune", hold=["thug"])["edits"])
    assert [rule["status"] for rule in page.post("check")["rules"]] == ["held", "held"]
    report = page.client.post("/api/report", json={})
    assert report.headers["content-type"].startswith("text/html") and "dog" in report.text


def test_the_timeline_shows_where_a_unit_can_be_met_and_not_its_window(page):
    assert page.post("timeline")["units"]["thug"] == [[0, 100]]
    page.edit(put(THUG, [[69, 0], [70, 5]]), put(["missions", "patrol", "progress"], [10, 90]))
    found = page.post("timeline")
    assert (found["units"]["thug"], found["armies"]["heir"]) == ([[70, 90]], [])


def test_a_busy_port_is_a_clear_error(cli, file):
    with listen(0) as taken:
        status, _, err = cli("serve", file, "--no-browser", "--port", taken.getsockname()[1])
    assert status == 2 and "Choose another with --port" in err


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGINT to send")
@pytest.mark.slow
def test_serve_prints_its_address_and_no_notes_and_ends_cleanly(file):
    file.write_text(
        """
        inputs.players.range = [1, 100]
        factions.crown = {}
        units.levy.cost = 10
        armies.host = { faction = "crown", units.levy = 1 }
        missions.siege.budget = [[0, 20], [100, 30]]
        missions.siege.armies.host = { weight = 1, weight_by.players = [[1, 1], [100, 2]] }
        """
    )
    command = [sys.executable, "-m", "armylist", "serve", file, "--no-browser", "--port", "0"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as run:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+/", run.stdout.readline())[0]
            script = httpx.get(f"{url}vega.js", timeout=PATIENCE, trust_env=False)
            assert script.headers["content-type"].startswith("text/javascript")
            checked = httpx.post(f"{url}api/check", json={}, timeout=PATIENCE, trust_env=False)
            assert "a spread" in checked.json()["notes"][0]
            run.send_signal(signal.SIGINT)
            assert (run.communicate(timeout=PATIENCE)[1], run.returncode) == ("", 0)
        finally:
            run.kill()
