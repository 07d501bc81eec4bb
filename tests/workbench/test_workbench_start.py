"""The start page, several open campaigns, and importing tables in the browser."""

import shutil
import tempfile
import tomllib
from base64 import b64encode
from contextlib import ExitStack
from pathlib import Path
from threading import Thread

import httpx
import pytest
import uvicorn
from playwright.sync_api import expect

from armylist.authoring.drafts.draft import Draft
from armylist.authoring.load.documents import RECIPES
from armylist.formats.sheets.cells.grid import MAX_SHEET_BYTES
from armylist.formats.sources import load_source
from armylist.workbench import app, bodies
from armylist.workbench.server import listen
from armylist.workbench.work import Work
from support import mangle, team_tables
from support.mangle import fuzz
from support.paths import FIXTURES

MONSTERS = "Monster,HP,Gold\nrat,5,4\nwolf,30,18\ntroll,200,90\n"
WAVES = "Wave,rat,wolf,troll,Bonus\n1,10,,,20\n2,12,4,,35\n3,15,7,2,60\n"
PRICES = "Unit,Cost\nrat,4\n"
USUAL_HEADERS = ("Unit", "Cost", "List", "Count", "Units", "Unit: rat", "Stat: hp", "Skip", "Name")
EITHER = (200, 422)
RENAME = [{"op": "put", "path": ["name"], "value": "Mine"}]


@pytest.fixture
def serve(file):
    with ExitStack() as stack:

        def serve(source=None):
            listener = stack.enter_context(listen(0))
            made = app.make_app(source and Draft(source), Work())
            server = uvicorn.Server(uvicorn.Config(made, log_config=None))
            Thread(target=server.run, args=[[listener.dup()]], daemon=True).start()
            stack.callback(setattr, server, "should_exit", True)
            url = "http://{}:{}/api/".format(*listener.getsockname())
            client = stack.enter_context(httpx.Client(base_url=url, timeout=600, trust_env=False))

            def ask(route, body=None, tab="", status=200, **headers):
                method = "GET" if body is None else "POST"
                headers["Armylist-Campaign"] = tab
                answer = client.request(method, route, json=body, headers=headers)
                assert answer.status_code in (status if status == EITHER else [status]), answer.text
                return answer.json()

            return ask

        yield serve


def uploads(files):
    def encoded(content):
        return b64encode(content.encode() if isinstance(content, str) else content).decode()

    return [{"name": name, "content": encoded(content)} for name, content in files.items()]


def rename_and_save(ask, tab, **save):
    ask("edit", {"revision": ask("state", tab=tab)["revision"], "edits": RENAME}, tab)
    return ask("save", save, tab)


def name_in(path):
    return tomllib.loads(Path(path).read_text(encoding="utf-8")).get("name")


@pytest.mark.slow
def test_each_template_makes_a_campaign_in_a_new_folder_and_nowhere_else(serve, file):
    ask = serve()
    templates = ask("start")["templates"]
    assert [each["id"] for each in templates] == ["starter", "empty", *RECIPES]
    for each in templates:
        assert each["line"].endswith(".")
        key = ask("create", {"template": each["id"], "folder": each["id"]})["key"]
        assert ask("state", tab=key)["source"] == each["id"]
    assert Path("war/campaign.toml").read_bytes() == RECIPES["war"].read_bytes()
    before = set(file.parent.rglob("*"))
    for folder in ("war", "../out", "a/b", "a\\b", str(file.parent / "x"), "", "..", "a\0"):
        ask("create", {"template": "empty", "folder": folder}, status=422)
    ask("create", {"template": "../demo", "folder": "new"}, status=422)
    inside = serve("war")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir("war")
        refusal = ask("create", {"template": "empty", "folder": "new"}, status=422)
    assert "would be read as a part of the campaign" in refusal["message"]
    assert inside("start")["recent"][0]["name"] == "war"
    assert set(file.parent.rglob("*")) == before


@pytest.mark.slow
def test_a_tab_stays_with_its_campaign_even_after_a_restart(serve, file):
    ask = serve("campaign.toml")
    first = ask("state")["campaign_key"]
    second = ask("create", {"template": "empty", "folder": "second"})["key"]
    rename_and_save(ask, first)
    assert (name_in(file), name_in("second/campaign.toml")) == ("Mine", None)
    ask = serve("demo")
    assert ask("state", tab=second)["source"] == "second"
    demo = ask("state")["campaign_key"]
    copy = rename_and_save(ask, demo, copy_to="copy")["campaign_key"]
    assert ask("state", tab=demo)["demo"]
    assert ask("state", tab=copy)["title"] == "Mine"
    assert {each["key"] for each in ask("start")["recent"]} == {first, second, copy}
    for unknown in ("0" * 16, "second", str(file)):
        ask("open", {"key": unknown}, status=422)
        ask("save", {}, unknown, status=422)
    serve()("state", status=422)


def test_a_mod_needs_a_campaign(cli):
    assert cli("serve", "--mod", "mine.toml")[0] == 2


@pytest.mark.slow
def test_uploads_are_guarded_and_their_names_are_only_names(serve, file, monkeypatch):
    ask = serve()
    (scratch := file.parent / "scratch" / "deep").mkdir(parents=True)
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    before = set(file.parent.rglob("*"))
    for name in ("../up.csv", "..\\up.csv", str(file.with_suffix(".csv"))[-150:], ".hidden.csv"):
        answer = ask("tables", {"files": uploads({name: "Unit,Cost,Colour\nrat,x,red\n"})})
        assert answer["problems"]
        assert answer["notes"]
        assert str(scratch) not in str(answer)
    assert set(file.parent.rglob("*")) == before
    for files, words in [
        ({"campaign.toml": "format = 1"}, "cannot be imported"),
        ({"..": PRICES}, "cannot be imported"),
        ({"a.csv": PRICES, "A.csv": PRICES}, "Two files are named"),
        ({"界" * 150 + ".csv": PRICES}, "too long"),
        ({"a" * 5000 + ".csv": PRICES}, "is too long. Rename the file."),
        ({"a\0.csv": PRICES}, "has a control character. Rename the file."),
        ({"": PRICES}, "cannot be imported"),
        ({}, "Choose from 1 to 200 files, not 0."),
        ({f"{n}.csv": PRICES for n in range(201)}, "Choose from 1 to 200 files, not 201."),
        ({"a.csv": b" " * (MAX_SHEET_BYTES + 1)}, "limit of 16 MB"),
    ]:
        assert words in ask("tables", {"files": uploads(files)}, status=422)["message"]
    body = {"files": uploads({"a.csv": PRICES})}
    ask("tables", body, status=403, Origin="http://example.invalid")
    ask("tables", body, status=415, **{"Content-Type": "text/plain"})
    assert "damaged" in str(ask("tables", {"files": uploads({"a.xlsx": PRICES})})["problems"])
    monkeypatch.setattr(bodies, "MAX_UPLOAD_BODY", 10)
    ask("tables", body, status=413)


@pytest.mark.slow
def test_a_problem_far_down_a_table_is_shown_at_its_cell(serve):
    rows = "".join(f"u{n},{'x' if n == 50 else n}\n" for n in range(1, 99))
    [sheet] = serve()("tables", {"files": uploads({"u.csv": f"Unit,Cost\n{rows}"})})["sheets"]
    wrong = [
        (row["number"], letter, cell["text"])
        for row in sheet["rows"]
        for letter, cell in zip(sheet["columns"], row["cells"], strict=True)
        if cell["problems"]
    ]
    assert wrong == [(51, "B", "x")]
    assert len(sheet["rows"]) + sheet["rows_left"] == 99


@pytest.mark.slow
@pytest.mark.parametrize(("kind", "output"), [("csv", "out"), ("xlsx", "out/book.xlsx")])
def test_an_export_comes_back_unchanged_and_a_stale_preview_is_refused(serve, cli, kind, output):
    assert cli("export", "campaign.toml", "--to", kind, "-o", output)[0] == 0
    ask = serve("campaign.toml")
    files = uploads({path.name: path.read_bytes() for path in Path("out").iterdir()})
    answer = ask("tables", {"files": files, "onto": ask("state")["campaign_key"]})
    assert (answer["problems"], answer["result"]["diff"]) == ([], "")
    rename_and_save(ask, "")
    ask("take", {"result": answer["result"]["number"]}, status=409)


def choose(me, name, text, encoding="utf-8"):
    chosen = {"name": name, "mimeType": "text/csv", "buffer": text.encode(encoding)}
    me.field("Files to import").set_input_files(chosen)


@pytest.mark.slow
def test_from_tables_to_a_campaign_and_an_update_that_can_be_undone(me, cli):
    Path("monsters.csv").write_text(MONSTERS, encoding="utf-8")
    Path("waves.csv").write_text(WAVES, encoding="utf-8")
    cli("import", "monsters.csv", "waves.csv", "-o", "lists.toml", "--column", "Gold=Cost")
    cli("migrate", "lists.toml", "-o", "armies.toml")
    page = me.page
    me.open("", source=None)
    me.sees_heading("Campaigns")
    page.evaluate(
        """(text) => {
          const dataTransfer = new DataTransfer();
          dataTransfer.items.add(new File([text], "monsters.csv"));
          document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
        }""",
        MONSTERS,
    )
    expect(page.locator("td.wrong")).to_contain_text("no column is headed Cost")
    me.field("Choose the Cost column").select_option("Gold")
    expect(me.field("Column Gold")).to_have_value("Cost")
    choose(me, "waves.csv", WAVES.replace("Bonus", "<b>Récompense</b>"), "cp1252")
    me.field("Encoding").select_option("cp1252")
    expect(me.field("Column <b>Récompense</b>")).to_be_visible()
    expect(page.locator(".found")).to_contain_text("12 \u00d7 rat, 4 \u00d7 wolf")
    me.click("Turn the lists into armies")
    me.job_shows("Entries to maintain: 6 in lists, 3 in the army")
    me.click("Import as armies")
    me.answer("Create", {"Folder": "game"})
    me.sees_status("Saved")
    assert load_source("game").written == load_source("armies.toml").written

    page.get_by_role("link", name="Import", exact=True).click()
    choose(me, "monsters.csv", MONSTERS.replace("18", "21"))
    me.field("Column Gold").select_option("Cost")
    expect(page.locator(".diff .added")).to_contain_text("21")
    me.click("Update the campaign")
    me.sees_status("Unsaved changes")
    me.click("Undo")
    me.sees_status("Saved")

    page.get_by_role("link", name="Campaigns").click()
    page.get_by_role("button", name="Try the demo").click()
    me.sees_status("No changes")
    page.get_by_role("link", name="Campaigns").click()
    page.get_by_role("button", name=str(Path("game").resolve())).click()
    expect(page.get_by_role("button", name="Redo")).to_have_attribute(
        "title", "Redo Import tables (Ctrl+Shift+Z)"
    )


@pytest.mark.slow
def test_a_page_saves_into_its_own_campaign_after_another_is_served(me, cli, file):
    cli("init", "other")
    other = Path("other/campaign.toml").read_bytes()
    me.allowed += ["net::ERR_"]
    me.open("units/thug")
    me.sees_status("Saved")
    me.running.close()
    with me.page.expect_response("**/api/state"):
        me.serve("other")
    me.type("Supply cost", "77")
    assert me.save()["units"]["thug"]["cost"] == 77
    assert Path("other/campaign.toml").read_bytes() == other


def damaged_upload(rng):
    """A team's tables or our own sheets, with the choices that the page offers."""
    if (kind := rng.random()) < 0.25:
        files = {
            path.name: path.read_bytes() for path in sorted(FIXTURES.glob("format-2/sheets/*"))
        }
        name = rng.choice(sorted(files))
        rows = rng.choice((mangle.mistyped, mangle.misplaced))(rng, files[name].decode())
        files[name] = mangle.csv_text(rows).encode()
        if rng.random() < 0.3:
            del files[rng.choice(sorted(files))]
    elif kind < 0.6:
        files = team_tables.saved(rng, team_tables.tables(rng, *team_tables.game(rng)))
    else:
        files = team_tables.damaged_files(rng)
    if rng.random() < 0.08:
        name = rng.choice(sorted(files))
        files[mangle.words(rng, name)] = files.pop(name) if rng.random() < 0.7 else files[name]
    body = {"files": uploads(files)}
    if rng.random() < 0.1:
        body["encoding"] = rng.choice(("cp1252", "utf-16", "shift_jis", "gbk", "hex", "idna"))
    return body


@pytest.mark.slow
def test_a_damaged_upload_is_refused_or_taken_as_its_preview_shows(serve, file, pytestconfig):
    shutil.copy(FIXTURES / "format-2" / "campaign.toml", "battles.toml")
    ask = serve(Path("battles.toml"))
    battles = ask("start")["recent"][0]["key"]
    files = uploads({"monsters.csv": team_tables.MONSTERS, "waves.csv": WAVES})
    first = ask("tables", {"files": files})["result"]["number"]
    waves = ask("take", {"result": first, "folder": "waves"})["key"]

    def upload(rng):
        body = damaged_upload(rng)
        tab = battles if len(body["files"]) > 3 else waves
        body |= {"onto": tab} if rng.random() < 0.4 else {}
        answer = ask("tables", body, status=EITHER)
        rows = [row for sheet in answer.get("sheets", ()) for row in sheet["rows"]]
        headers = [cell["header"] for row in rows for cell in row["cells"] if cell["header"]]
        if headers and rng.random() < 0.35:
            ours = rng.choice((answer["headers"], USUAL_HEADERS, USUAL_HEADERS))
            body["columns"] = {rng.choice(headers): rng.choice(ours) for _ in range(2)}
            answer = ask("tables", body, status=EITHER)
        assert tempfile.gettempdir() not in str(answer)
        if not (result := answer.get("result")):
            assert answer.get("message") or answer["problems"]
            return "refused"
        if result["has_lists"] and rng.random() < 0.03:
            migrated = ask("migrate", {"result": result["number"]}, status=EITHER)
            result = migrated.get("result", result)
        if "onto" in body:
            ask("take", {"result": result["number"]})
            assert ask("diff", {}, tab)["diff"] == result["diff"]
            assert not ask("discard", {}, tab)["dirty"]
        else:
            ask("take", {"result": result["number"], "folder": f"new{result['number']}"})
            units = load_source(f"new{result['number']}").campaign.units.values()
            assert [(u["id"], u["cost"]) for u in units] == [
                (u["id"], u["cost"]) for u in result["units"]
            ]
        return "read"

    fuzz(upload, pytestconfig)
