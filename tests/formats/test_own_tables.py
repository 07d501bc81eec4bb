"""Tables of units and waves, in the shapes that game teams keep them."""

import shlex
import warnings
import zipfile
from pathlib import Path

import pytest

from armylist.formats.exchange import import_tables
from armylist.formats.sheets.order import spread
from armylist.formats.sheets.own.tables import MissingColumnError
from armylist.formats.sources import load_source

pytestmark = pytest.mark.filterwarnings("ignore::armylist.runtime.errors.Note")
PRICES = "Monster,Cost\nrat,4\nwolf,18\ntroll,90\n"
WAVES = {"1": {"rat": 10}, "2": {"rat": 12, "wolf": 4}, "3": {"rat": 15, "wolf": 7, "troll": 1}}
WIDE = "Wave,rat,Wolf,troll,Bonus\n1,10,,-,20\n2,12,4,0,35\n3,15,7,1,60\n"
LONG = (
    "wave_no,monster_id,count,gap\n1,rat,10,1\n2,rat,12,1\n2,wolf,4,2\n"
    "3,rat,9,1\n3,wolf,7,2\n3,rat,6,1\n3,troll,1,5\n"
)
TANKS = "title,id,hitpoints,armour points,deploy pts,notes\n"
TANKS += "Fox,fox,300,2,5,\n,,,,,\nBear,bear,900,7,14,slow\n"


@pytest.fixture
def run(cli, tmp_path, monkeypatch):
    """Writes the tables and imports them. Gives the campaign, if any, and standard error."""
    monkeypatch.chdir(tmp_path)

    def run(*flags, **tables):
        for name, text in tables.items():
            Path(f"{name}.csv").write_bytes(text.encode() if isinstance(text, str) else text)
        status, _, errors = cli("import", *(f"{n}.csv" for n in tables), "-o", "new.toml", *flags)
        assert status in (0, 2)
        return None if status else load_source("new.toml").written, errors

    return run


def lists(written):
    return {name: each["units"] for name, each in written["lists"].items()}


def costs(written):
    return {name: each["cost"] for name, each in written["units"].items()}


@pytest.mark.parametrize(
    "waves",
    [
        WIDE,
        WIDE.replace(",", ";"),
        "Our waves\n\n#" + WIDE + "Total,37,11,1,115\n",
        "Wave,Number of rats,numWolf,troll_count,Points\n1,10,0,0,5\n2,12,4,0,9\n3,15,7,1,20\n",
        "Wave,rat,wolf,troll\n1.0,10.0,,\n2.0,12.0,4.0,\n3.0,15.0,7.0,1.0\n",
        "Wave,Number of rats,wolf,troll\n1E+00,1E+01,,\n2.00E+00,12,4,\n3,15,7,1\n",
        "Wave;rat;wolf;troll\n1,0;10;;\n2,00E+00;12;4;\n3,0;15;7;1\n",
        WIDE.translate(str.maketrans("123", "\uff11\uff12\uff13")),
        LONG.replace("\n3,wolf", "\n3E+00,wolf").replace("\n2,rat", "\n\uff12,rat"),
        "1.0\nEnemy,Qty\nrat,10\n\n2E+00\nEnemy,Qty\nrat,12\nwolf,4\n"
        "\uff13\nEnemy,Qty\nrat,15\nwolf,7\ntroll,1\n",
        LONG,
        LONG.replace("\n2,wolf", "\n,wolf"),
        "Wave,Enemies\n1,rat:10\n2,12 x rat; 4 x wolf\n3,rat*15|wolf*7|troll\n",
        'Round,Monsters\n1,10 rat\n2,"rat x12, wolf (4)"\n3,rat=15 wolf=7 troll\n',
        'id,enemies\n1,10x rat\n2,"{""rat"": 12, ""wolf"": 4}"\n3,rat 15 + 7*wolf + troll\n',
        "Wave,Enemy 1,Count 1,Enemy 2,Count 2\n"
        "1,rat,10,,\n2,rat,12,wolf,4\n3,rat,15,wolf,7\n3,troll,1\n",
        "1\nEnemy,Qty\nrat,10\n\n2\nEnemy,Qty\nrat,12\nwolf,4\n3\nEnemy,Qty\nrat,15\nwolf,7\ntroll,1\n",
    ],
)
def test_waves_of_any_shape_are_the_same_lists(run, waves):
    written, errors = run(prices=PRICES, waves=waves)
    assert written, errors
    assert lists(written) == WAVES
    assert costs(written) == {"rat": 4, "wolf": 18, "troll": 90}
    assert written["factions"] == {"enemy": {}}
    assert "no Faction column" in errors


@pytest.mark.parametrize(
    ("typed", "ids"),
    [("1.0 2E+00 Boss", "1 2 Boss"), *((s, s) for s in ("1.0 1.1", "1 1.000", "01 02", "1E5 2E5"))],
)
def test_only_a_whole_number_is_spelt_again_as_a_list_s_id(run, typed, ids):
    waves = "Wave,rat\n" + "".join(f"{name},5\n" for name in typed.split())
    assert list(lists(run(prices=PRICES, waves=waves)[0])) == ids.split()


def test_counts_saved_with_an_exponent_are_still_counts(run):
    written, _ = run(waves="Wave,Number of rats\n1,1E+01\n2,12.0\n")
    assert lists(written) == {"1": {"rats": 10}, "2": {"rats": 12}}


def test_a_column_that_is_no_unit_is_reported(run):
    assert 'these columns are skipped: "Bonus"' in run(waves=WIDE, prices=PRICES)[1]


def test_no_costs_mean_head_counts(run):
    written, errors = run(waves=LONG)
    assert (lists(written), costs(written)) == (WAVES, {"rat": 1, "wolf": 1, "troll": 1})
    assert "every unit costs 1" in errors


def test_units_without_costs_beside_waves_are_counted_and_the_candidates_named(run):
    written, errors = run(foes="id,name,hp\nrat,Rat,5\nwolf,Wolf,9\ntroll,Troll,70\n", waves=WIDE)
    assert (lists(written), written["units"]["troll"]) == (WAVES, {"name": "Troll", "cost": 1})
    assert 'map it to Cost: "hp"' in errors


def test_a_header_may_say_that_it_counts_a_unit(run):
    written, _ = run(waves="Wave,NumberOfImps,Hag count,EnemyCount,Pause\n0,2,0,2,4\n1,3,1,4,2\n")
    assert lists(written) == {"0": {"Imps": 2}, "1": {"Imps": 3, "Hag": 1}}


def test_a_unit_may_have_the_name_of_a_header(run):
    written, _ = run(foes="Unit,Cost\ncreep,1\nboss,9\n", waves="Wave,creep,boss\n1,5,\n2,7,1\n")
    assert lists(written) == {"1": {"creep": 5}, "2": {"creep": 7, "boss": 1}}


@pytest.mark.parametrize("none", ["", "-"])
def test_a_unit_called_creep_may_be_in_no_wave(run, none):
    written, _ = run(foes="Unit,Cost\ncreep,1\nboss,9\n", waves=f"Wave,Creep,boss\n1,{none},2\n")
    assert lists(written) == {"1": {"boss": 2}}


@pytest.mark.parametrize("cell", ["rat x1", "rat 7", "7 rat", "3x rat"])
def test_a_count_that_is_also_a_units_id_is_refused(run, cell):
    foes = "Unit,Cost\nrat,1\nx1,2\n7,3\n3x,4\n"
    written, errors = run(foes=foes, waves=f"Wave,Enemies\n1,rat:2; x1:3; 7:1\n2,{cell}\n")
    assert written is None and "waves.csv:B3: Enemies is ambiguous" in errors


def test_a_nul_character_is_refused_by_line(run):
    assert "foes.csv:3: is not UTF-8" in run(foes="Unit,Cost\nrat,1\nwolf\0,2\n")[1]


def test_a_sum_or_a_decimal_is_no_candidate_for_a_unit(run):
    assert 'It could be: "imp".' in run(waves="Round,imp,pause,total\n1,2,0.5,2\n")[1]


def test_a_repeated_header_is_mapped_by_its_cell(run):
    table = "Unit,Cost,Speed,Cost\nimp,3,1,8\n"
    assert 'It could be: "B1", "D1".' in run(tiers=table)[1]
    assert costs(run("--column", "D1=Cost", tiers=table)[0]) == {"imp": 8}


def test_costs_that_are_all_text_are_refused_once(run):
    errors = run(foes="Unit,Cost,Time\nimp,wood 3,20\nhag,gold 9,35\n")[1]
    assert errors.count("foes.csv:") == 1
    assert 'foes.csv:B1: the costs, such as "wood 3", are not numbers' in errors


def test_ids_that_are_numbers_imply_no_order(run):
    written, _ = run(bouts="id,enemies\n1,imp|imp\n2,imp\n")
    assert written["missions"]["enemy"]["budget"] == [[0, 1], [100, 2]]


def test_a_missing_cost_lists_the_candidates_and_prints_a_command_that_works(run, cli):
    written, errors = run(tanks=TANKS)
    assert written is None
    assert '"hitpoints", "armour points", "deploy pts".' in errors
    assert "Did you mean" not in errors
    command = shlex.split(errors.splitlines()[-1])
    assert cli(*(word.replace("HEADER", "deploy pts") for word in command[1:]))[0] == 0
    assert load_source("new.toml").written["units"] == {
        "fox": {"name": "Fox", "cost": 5},
        "bear": {"name": "Bear", "cost": 14},
    }


def test_a_missing_column_is_an_error_that_a_program_can_read(tmp_path):
    (path := tmp_path / "tanks.csv").write_text(TANKS)
    with pytest.raises(MissingColumnError) as caught:
        import_tables([path])
    error = caught.value
    assert (error.file, error.needed) == (str(path), "Cost")
    assert error.candidates == ["hitpoints", "armour points", "deploy pts"]
    assert "--" not in str(error).removeprefix(str(path))
    units = import_tables([path], {"DEPLOY PTS": "cost", "hitpoints": "stat: hp"}).written["units"]
    assert units["fox"] == {"name": "Fox", "cost": 5, "stats": {"hp": 300}}


def test_columns_of_unknown_units_are_not_guessed(run, cli):
    written, errors = run(waves=WIDE)
    assert written is None
    assert cli(*shlex.split(errors.splitlines()[-1])[1:-2])[0] == 0
    assert lists(load_source("new.toml").written)["2"] == {"rat": 12, "Wolf": 4}


@pytest.mark.parametrize(
    ("table", "flags"),
    [
        ("#Name,Silver,Wood\nPike,70,3\nScout,25,0\n", ["--column", "Silver=Cost"]),
        ("Id,Level,Cost\nPike,1,70\nScout,2,25\n", []),
        ("Unit,Level,Count,Cost\nPike,1,4,70\nScout,2,4,25\n", []),
        ("# Name,Price\nPike,70\nScout,25\n", []),
        ("#Name,Unit,Cost\nx,Pike,70\ny,Scout,25\n", []),
        ("Name,Cost,Silver\nPike,1,70\nScout,2,25\n", ["--column", "Silver=Cost"]),
        ("name,faction,hitpoints,cost\nPike,a,1,70\nScout,b,2,25\n", []),
        ("Nom;Prix\nPike;70\nScout;25\n", ["--column", "Nom=Unit", "--column", "Prix=Cost"]),
        ("North\nUnit,Cost\nPike,70\n\nSouth\nCost,Unit\n25,Scout\n", []),
    ],
)
def test_units_of_any_shape(run, table, flags):
    written, errors = run(*flags, roster=table)
    assert written, errors
    assert written["units"] == {"Pike": {"cost": 70}, "Scout": {"cost": 25}}


def test_stacked_tables_report_their_headings(run):
    text = "Marsh\nUnit,Cost\nfrog,3\nheron,20\n\nPeaks\nUnit,Cost\ngoat,9\neagle,31\n"
    written, errors = run(all=text)
    assert costs(written) == {"frog": 3, "heron": 20, "goat": 9, "eagle": 31}
    assert 'headings of tables: "Marsh", "Peaks"' in errors


def test_a_unit_without_a_cost_is_not_taken_for_a_heading(run):
    assert "all.csv:B3" in run(all="Unit,Cost\nfrog,3\nheron,\n\nUnit,Cost\ngoat,9\n")[1]


def test_units_and_waves_on_one_sheet(run):
    assert lists(run(all=f"{PRICES}\n{WIDE}")[0]) == WAVES


def test_ids_may_be_numbers(run):
    flags = ["--column", "bout=List", "--column", "foe_ids=Units"]
    units, bouts = (
        "id,name,price\n21,Imp,5\n22,Hag,9\n",
        "bout,foe_ids\n1,21|21\n2,21|22|22\n3,22\n",
    )
    written, _ = run(*flags, foes=units, bouts=bouts)
    assert lists(written) == {"1": {"21": 2}, "2": {"21": 1, "22": 2}, "3": {"22": 1}}


def test_waves_that_start_again_are_kept_apart(run):
    written, _ = run(waves="Level,Wave,Enemy,Count\nwood,1,rat,2\nwood,2,rat,3\ncave,1,rat,4\n")
    assert lists(written) == {"wood_1": {"rat": 2}, "wood_2": {"rat": 3}, "cave_1": {"rat": 4}}


def test_two_tables_with_the_same_numbers_are_two_missions(run):
    written, _ = run(wood=LONG, cave=LONG.replace("10", "11"))
    assert (lists(written)["wood_1"], lists(written)["cave_1"]) == ({"rat": 10}, {"rat": 11})
    assert set(written["missions"]) == {"enemy_wood", "enemy_cave"}


def test_numbered_waves_keep_their_order_whatever_they_cost(run):
    run(waves="Wave,Enemies\nWave 10,rat:2\nWave 1,rat:5\nWave 2,rat:30\n")
    campaign = load_source("new.toml").campaign
    rolled = [campaign.roll(mission="enemy", progress=at).units["rat"] for at in range(101)]
    assert rolled == [5] * 26 + [30] * 50 + [2] * 25


@pytest.mark.parametrize("word", ["Wave", "Encounter", "Map"])
def test_any_word_that_heads_lists_may_stand_before_their_numbers(run, word):
    written, _ = run(prices=PRICES, waves=f"{word},rat\n{word} 2,1\n{word} 1,9\n")
    assert written["lists"][f"{word} 1"]["progress"] == [0, 50]


def test_a_named_wave_among_numbered_ones_keeps_its_place(run):
    written, _ = run(waves="Wave,Enemies\n1,rat:5\n2,rat:6\nBoss,troll\n3,rat:7\n")
    assert [each["progress"][0] for each in written["lists"].values()] == [0, 17, 51, 84]


@pytest.mark.parametrize("count", [2, 3, 7, 60, 101, 102, 350])
def test_windows_cover_all_progress_in_order(count):
    windows, budget = spread(list(range(count)))
    steps = [at for low, high in dict.fromkeys(map(tuple, windows)) for at in range(low, high + 1)]
    assert steps == list(range(101))
    assert (budget[0], budget[-1]) == ([0, 0], [100, count - 1])
    assert len(budget) == min(count, 101)


def test_importing_again_changes_only_what_changed(run, cli):
    run(prices=PRICES, waves=WIDE)
    assert "Nothing to change" in cli("import", "prices.csv", "waves.csv", "-o", "new.toml")[1]
    written, _ = run("--write", waves=WIDE + "4,,,3,90\n")
    assert lists(written) == WAVES | {"4": {"troll": 3}}
    assert written["missions"]["enemy"]["budget"][-1] == [100, 270]


@pytest.mark.slow
def test_waves_migrate_to_an_army_that_follows_them(run, cli):
    run(prices=PRICES, waves=WIDE)
    assert cli("migrate", "new.toml", "-o", "army.toml")[0] == 0
    campaign = load_source("army.toml").campaign
    early, late = (
        [campaign.roll(mission="enemy", progress=at, seed=seed).units for seed in range(40)]
        for at in (0, 100)
    )
    assert all(units == {"rat": 10} for units in early)
    assert sum("troll" in units and "wolf" in units for units in late) > 30


@pytest.mark.parametrize(
    ("waves", "message"),
    [
        (WIDE.replace("12", "1.5"), "waves.csv:B3: rat must be a whole number"),
        (
            LONG.replace("troll", "trol"),
            'waves.csv:B8: lists.3.units.trol: there is no unit "trol"',
        ),
        (LONG.replace("wolf,4", "wolf,"), "waves.csv:C4: Count is missing"),
        ("Wave,Enemies\n1,rat:2\n2,rat:x\n", "waves.csv:B3: Enemies must be units with whole"),
        ("Wave,Enemies\n1,rat:2\n2,2*3\n", "waves.csv:B3: Enemies is ambiguous"),
        ("Wave,Enemies\n1,rat|2\n", "waves.csv:B2: Enemies has the number 2 with no unit"),
        ("Bout,Enemies\n1,rat\n", 'which list a row is in. It could be: "Bout".'),
        ("Wave,Foe,Count\n1,rat,2\n", 'no column names the units. It could be: "Foe"'),
        ("Wave,Enemies\n1,Rat\n", 'waves.csv:B2: "Rat" differs from "rat" at prices.csv:A2'),
    ],
)
def test_a_mistake_is_named_at_its_cell(run, waves, message):
    written, errors = run(prices=PRICES, waves=waves)
    assert written is None
    assert message in errors


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--column", "Cost"], "takes THEIRS=OURS"),
        (["--column", "Cots=Cost"], 'No table has the header "Cots"'),
        (["--column", "Cost=Worth"], '"Worth" is not one of'),
        (["--encoding", "hex"], 'no text encoding "hex"'),
    ],
)
def test_a_wrong_flag_is_refused(run, flags, message):
    assert message in run(*flags, prices=PRICES)[1]


def test_ids_that_differ_in_case_or_accent_are_refused(run):
    rows = [
        "den,elk,caf\u00e9,5,1",
        "Den,elk,boar,9,1",
        "herd,elk,cafe\u0301,5,2",
        "herd,elk,Boar,9,1",
    ]
    written, errors = run(all="\n".join(["list,faction,unit,cost,count", *rows]))
    assert written is None
    assert 'all.csv:A3: "Den" differs from "den" at A2 only in letter case' in errors
    assert 'all.csv:C5: "Boar" differs from "boar" at C3 only in letter case' in errors
    assert "at C2 only in how an accent is typed" in errors


def test_an_exported_campaign_keeps_such_ids(cli, tmp_path):
    (old := tmp_path / "old.toml").write_text("format = 1\nunits = {a.cost = 1, A.cost = 2}\n")
    assert cli("export", old, "--to", "csv", "-o", tmp_path / "csv")[0] == 0
    (tmp_path / "csv/waves.csv").write_text("Wave,a\n1,2\n")
    written = load_source(tmp_path / "csv").written
    assert (costs(written), written.get("lists")) == ({"a": 1, "A": 2}, None)


def test_a_mod_gets_no_head_counts(tmp_path):
    (mod := tmp_path / "mod.csv").write_text("list,faction,unit,count\nx,pirates,raider,2\n")
    assert costs(load_source("demo", [mod]).written) == costs(load_source("demo").written)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_must_be_named(run, encoding):
    table = "Unit,Cost\n\u00e9p\u00e9e,3\n".encode(encoding)
    written, errors = run(prices=table)
    assert written is None
    assert "--encoding NAME" in errors
    assert costs(run("--encoding", encoding, prices=table)[0]) == {"\u00e9p\u00e9e": 3}


def ods(path, **sheets):
    def cell(text):
        if text.startswith("<"):
            return text
        if text.isdigit():
            return f'<table:table-cell office:value-type="float" office:value="{text}"/>'
        return f'<table:table-cell office:value-type="string" office:string-value="{text}"/>'

    base = "urn:oasis:names:tc:opendocument:xmlns"
    spaces = " ".join(f'xmlns:{n}="{base}:{n}:1.0"' for n in ("office", "table", "text", "calcext"))
    body = ""
    for name, text in sheets.items():
        rows = ("".join(map(cell, line.split(","))) for line in text.splitlines())
        inner = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
        body += f'<table:table table:name="{name}">{inner}</table:table>'
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f"<office:spreadsheet {spaces}>{body}</office:spreadsheet>")
    return path


def test_an_ods_workbook_is_read_and_its_other_sheets_are_skipped(tmp_path):
    path = ods(tmp_path / "game.ods", Loot="Name,Weight\ncoin,3", Foes=PRICES, Waves=WIDE)
    with warnings.catch_warnings(record=True, action="always") as notes:
        assert lists(import_tables([path]).written) == WAVES
    assert any("game.ods:Loot is skipped" in str(each.message) for each in notes)


def test_an_ods_workbook_s_percentages_errors_and_size_are_seen(cli, tmp_path):
    def units(cell):
        return ods(tmp_path / "game.ods", Units=f"Unit,Cost,From progress\nimp,3,{cell}")

    percent = '<table:table-cell office:value-type="percentage" office:value="0.2"/>'
    assert import_tables([units(percent)]).written["units"]["imp"]["progress"] == [20, 100]
    error = '<table:table-cell office:value-type="string" office:string-value="" '
    error += 'calcext:value-type="error"><text:p>#REF!</text:p></table:table-cell>'
    assert "Units!C2: From progress holds the error #REF!" in cli("check", units(error))[2]
    far = '<table:table-cell table:number-columns-repeated="9000000"/>,1'
    assert "2,000,000 cells" in cli("check", units(far))[2]


def test_an_xls_workbook_is_read():
    assert lists(import_tables([Path(__file__).parents[1] / "fixtures/waves.xls"]).written) == WAVES


@pytest.mark.parametrize("name", ["game.xls", "game.ods"])
def test_a_damaged_workbook_is_refused(cli, tmp_path, name):
    (tmp_path / name).write_text(PRICES)
    assert "is damaged" in cli("import", tmp_path / name, "-o", tmp_path / "new.toml")[2]
