"""MENACE's data, mods and patches, through the command line. The fixtures' data is invented."""

import json
import shutil
import tomllib
from math import inf
from pathlib import Path

import pytest

from armylist.authoring.edit.text.layout import dumps
from armylist.authoring.load import model
from armylist.authoring.load.documents import parse
from armylist.authoring.load.inputs import reading_keys
from armylist.authoring.load.source import SourceCampaign
from armylist.authoring.load.tables import replaced
from armylist.formats.menace.unsupported import unsupported
from armylist.formats.sources import load_source
from armylist.runtime.errors import CampaignError
from support.doc_blocks import blocks, run_block
from support.paths import FIXTURES, ROOT

pytestmark = pytest.mark.filterwarnings("ignore::armylist.runtime.errors.Note")
MID, UNITS = "army.pirates_mid", "PossibleUnits"
MISSION, DURATION = "GenericMissionTemplate", "OperationDurationTemplate"
GLOBAL, STRENGTH = "GlobalDifficultyTemplate", "m_InitialEnemyReinforcementStrengthMult"
RAID, RELIEF = "mission.depot_raid", "mission.depot_raid.reinforcements_1"
PRESENCE, RELEASED = "mission.nest.menace_presence", FIXTURES / "format-1/menace.toml"
MINE = ("game.toml", "--mod", "mine.toml")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    shutil.copytree(FIXTURES / "menace", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def game(cli):
    status, _, notes = cli("import", "ExtractedData", "-o", "game.toml")
    assert status == 0
    return notes


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(text.encode())
    return name


def pack(fields, kind="ArmyTemplate", name=MID, **keys):
    data = {"manifestVersion": 2, "patches": {kind: {name: fields}}, **keys}
    return write("mod/modpack.json", json.dumps(data, indent=1))


def kdl(text):
    return write("mod.kdl", f'patch "ArmyTemplate" "{MID}" {{\n{text}\n}}\n')


def patched_twice():
    for name in "ab":
        write(f"two/templates/{name}.kdl", f'patch "ArmyTemplate" "{MID}"')
    return "two"


def edit_dump(kind, change):
    path = Path(f"ExtractedData/{kind}.json")
    records = json.loads(path.read_bytes())
    change(records)
    path.write_text(json.dumps(records), encoding="utf-8-sig")


def weights(*mods):
    entries = load_source("game.toml", mods).file.armies[MID].units
    return {key.removeprefix("enemy."): entry.weight for key, entry in entries.items()}


def export(cli, mod, kind="modkit"):
    return cli("export", "game.toml", "--mod", mod, "--to", kind, "-o", "out")


@pytest.mark.slow
def test_the_guide_runs(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "100")
    page = (ROOT / "docs/menace.md").read_text(encoding="utf-8")
    for block in blocks(page):
        if block.name.startswith("shows "):
            assert block.text in Path(block.name.split()[1]).read_text(encoding="utf-8")
        else:
            run_block(block._replace(verb="") if block.verb == "skip" else block, {}, capsys)
    assert Path("MyBoss/modpack.json").exists()


def test_import_keeps_ids_positions_and_numbers(game):
    data = tomllib.loads(Path("game.toml").read_text(encoding="utf-8"))
    army = data["armies"][MID]
    assert (army["fill"], army["faction"], army["progress"]) == ("menace", "Pirates", [30, 69])
    places = {key: entry["extra"]["menace"]["position"] for key, entry in army["units"].items()}
    assert list(places.values()) == [0, 2, 3, 4, 5, 6]
    assert army["units"]["enemy.cutthroats#2"]["unit"] == "enemy.cutthroats"
    assert army["units"]["enemy.cutthroats"]["after_pick"] == 0.8
    assert army["units"]["enemy.vehicle.buggy"]["max_share_pct"] == 40
    assert list(data["missions"]) == [
        "mission.depot_raid",
        "mission.depot_raid.reinforcements_1",
        "mission.nest",
        "mission.nest.menace_presence",
    ]
    assert "enemy.mortar_crew" in data["units"]
    assert not {"building.silo", "player_squad.rifles"} & set(data["units"])
    for said in ("Assumed the mean", f"{MID}[1]", "mission.parade", "building.silo"):
        assert said in game


def test_a_mod_can_name_each_released_mission_id(game, cli):
    """Reinforcements stay missions of their own, and never become groups."""
    ids = ("depot_raid", "depot_raid.reinforcements_1", "nest", "nest.menace_presence")
    missions = load_source("game.toml").file.missions
    assert not any(each.groups or each.missions or each.extends for each in missions.values())
    for name in ids:
        write("mine.toml", f'missions."mission.{name}".armies."army.swarm" = 77')
        assert cli("export", *MINE, "--to", "jiangyu", "-o", name.replace(".", "_"))[0] == 0
        [patch] = Path(name.replace(".", "_")).rglob("*.kdl")
        assert 'set "Weight" 77' in patch.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("line", "key", "said"),
    [
        ("groups.pod.count = 2", "groups", "cannot split"),
        ('missions."mission.depot_raid" = 1', "missions", "List those armies"),
        ('groups.pod = {}\nlimits."enemy.captain".max = 1', "limits", "over a battle"),
        ("groups.pod = {}\ncarry_over = false", "carry_over", "pass supply on"),
    ],
)
def test_each_key_of_a_battle_is_refused_at_its_line(line, key, said, game, cli):
    text = f'[missions."mission.nest"]\n{line}'
    write("mine.toml", text)
    status, _, error = cli("export", *MINE, "--to", "modkit", "-o", "out")
    [found] = [each for each in error.splitlines() if said in each]
    assert (status, Path("out").exists()) == (2, False)
    assert found.startswith(f'mine.toml:{len(text.splitlines())}: missions."mission.nest".{key}')


def test_extends_and_unset_are_exported_as_what_they_change(game, cli):
    lines = [
        f'armies.mixed.extends = ["army.swarm", "{MID}"]',
        'missions."mission.nest" = { unset = ["armies.army.swarm"], armies.mixed = 3 }',
    ]
    write("mine.toml", "\n".join(lines))
    assert cli("export", *MINE, "--to", "jiangyu", "-o", "out")[0] == 0
    assert f'from="{MID}"' in Path("out/templates/armylist.kdl").read_text(encoding="utf-8")
    armies = load_source("game.toml", ["out"]).file.missions["mission.nest"].armies
    assert (armies["army.swarm"].weight, armies["mixed"].weight) == (0, 3)


def test_a_kits_patch_goes_to_the_games_mission_and_not_to_one_that_extends_it(game):
    write("mine.toml", 'missions.mine = { extends = "mission.nest", progress = [1, 100] }')
    mod = pack({"MinCampaignProgress": 44}, "GenericMissionTemplate", "mission.nest")
    missions = load_source("game.toml", ["mine.toml", mod]).file.missions
    assert (missions["mission.nest"].progress[0], missions["mine"].progress[0]) == (44, 1)


def test_a_kits_patch_skips_what_an_earlier_mod_has_dropped(game, cli):
    drawn = 'missions."mission.depot_raid" = 1'
    write(
        "mine.toml",
        f'[missions."mission.nest"]\nunset = ["budget", "budget_by", "armies"]\n{drawn}',
    )
    fields = {"EnemyArmyPointsMult": 2, "PossibleArmies": {"$remove": [0]}}
    mod = pack(fields, "GenericMissionTemplate", "mission.nest")
    status, _, notes = cli("export", *MINE, "--mod", mod, "--to", "json", "-o", "out.json")
    assert status == 0
    assert "no budget of its own" in notes and "no longer has armies" in notes


def test_budgets_can_be_given(cli):
    status, _, notes = cli("import", "ExtractedData", "-o", "game.toml", "--budgets", 100, 1000)
    assert (status, "--budgets" in notes) == (0, False)
    assert load_source("game.toml").file.missions["mission.nest"].budget == [(0, 120), (100, 1200)]
    assert cli("import", "ExtractedData", "-o", "other.toml", "--budgets", -5, 10)[0] == 2


def test_given_budgets_make_the_campaign_that_the_first_release_made(cli):
    assert cli("import", "ExtractedData", "-o", "game.toml", "--budgets", 450, 2000)[0] == 0
    assert load_source("game.toml").written == load_source(RELEASED).written


def budget(mission, progress, *mods, **inputs):
    campaign = load_source("game.toml", mods).campaign
    return campaign.roll(mission, progress=progress, seed=1, inputs=inputs).budget


def test_budgets_are_the_games_own(game):
    assert [budget(RAID, at) for at in (0, 29, 30, 39, 40, 70)] == [500, 500, 900, 900, 1300, 2000]
    assert budget("mission.nest", 50) == 1560
    assert budget(RAID, 50, difficulty="challenging") == 1625
    assert budget(RAID, 50, difficulty="challenging", mission_difficulty="easy") == 1300
    assert budget(RELIEF, 50) == 650
    assert [budget(PRESENCE, 50, menace_presence=each) for each in ("low", "high")] == [390, 780]


def test_budgets_that_the_extractor_could_not_read_are_assumed(cli):
    edit_dump(DURATION, lambda records: [each.update(Layers=None) for each in records])
    edit_dump(MISSION, lambda records: records[0].update({STRENGTH: 0}))
    Path("ExtractedData/MissionDifficultyTemplate.json").unlink()
    status, _, notes = cli("import", "ExtractedData", "-o", "game.toml")
    assert status == 0
    for said in ("Assumed 450", "operation_duration.short", "MissionDifficultyTemplate.json"):
        assert said in notes
    assert f"get their mission's budget: {RELIEF}." in notes
    assert budget(RAID, 100, difficulty="challenging") == 2500
    assert budget(RELIEF, 50) == budget(RAID, 50) == 1225


def test_importing_again_brings_the_budgets_to_a_campaign_of_the_first_release(game, cli):
    shutil.copy(RELEASED, "old.toml")
    assert cli("import", "ExtractedData", "-o", "old.toml", "--write")[0] == 0
    assert load_source("old.toml").written == load_source("game.toml").written


@pytest.mark.parametrize(
    ("kind", "name", "field", "mission", "inputs", "wanted"),
    [
        (GLOBAL, "global_difficulty.normal", "EnemyArmyPointsMult", RELIEF, {}, 1300),
        (
            "MissionDifficultyTemplate",
            "mission_difficulty_easy",
            "EnemyArmyPointsMult",
            RAID,
            {"mission_difficulty": "easy"},
            2600,
        ),
        (MISSION, RAID, STRENGTH, RELIEF, {}, 2600),
        (MISSION, "mission.nest", "m_MenacePresenceLowPresenceArmyPointsMult", PRESENCE, {}, 3120),
    ],
)
def test_a_patch_to_a_multiplier_is_followed_or_noted(
    kind, name, field, mission, inputs, wanted, game, cli
):
    in_kdl = write("a.kdl", f'patch "{kind}" "{name}" {{ set "{field}" 2.0; }}')
    for mod in (pack({field.lower(): 2}, kind, name), in_kdl):
        assert budget(mission, 50, mod, **inputs) == wanted
        status, _, notes = cli(
            "export", RELEASED, "--mod", mod, "--to", "json", "-o", "a.json", "--force"
        )
        assert (status, "imported without it" in notes) == (0, True)


@pytest.mark.parametrize("kind", ["modkit", "jiangyu"])
def test_an_untouched_campaign_exports_an_empty_patch(kind, game, cli):
    status, _, notes = export(cli, write("mine.toml", ""), kind)
    assert (status, notes.count("Note:"), "the patch is empty" in notes) == (0, 1, True)
    assert load_source("game.toml", ["out"]).campaign.data == load_source("game.toml").campaign.data


def test_the_modkit_gets_a_reinforcement_groups_whole_array(cli):
    def spoil(records):
        records[0]["m_ReinforcementGroups"][0]["PossibleArmies"].insert(0, "(MissionArmy)")

    edit_dump(MISSION, spoil)
    cli("import", "ExtractedData", "-o", "game.toml")
    notes = export(cli, write("mine.toml", f'missions."{RELIEF}".armies."army.swarm" = 3'))[2]
    armies = [
        {"ArmyTemplate": f"{MID}_reinforcements", "Weight": 1},
        {"ArmyTemplate": "army.swarm", "Weight": 3},
    ]
    assert json.loads(Path("out/modpack.json").read_bytes())["patches"][MISSION][RAID] == {
        "m_ReinforcementGroups": {"$update": {"0": {"PossibleArmies": armies}}}
    }
    assert "drops the elements that import could not read" in notes


@pytest.mark.parametrize("kind", ["modkit", "jiangyu"])
def test_a_mods_folder_may_hold_other_toml(kind, game, cli):
    assert ("Deploy" in export(cli, "other.kdl", kind)[2]) == (kind == "modkit")
    write("out/mise.toml", '[tools]\ndotnet = "10"\n')
    assert weights("out") == weights("other.kdl")
    write("out/mine.toml", f'[armies."{MID}"]')
    notes = cli("roll", "game.toml", "--mod", "out", "--mission", RAID)[2]
    assert "mine.toml is not read" in notes and "mise.toml" not in notes


def test_a_campaigns_folder_stays_one_when_it_holds_a_manifest(game):
    Path("campaign").mkdir()
    shutil.copy("game.toml", "campaign/campaign.toml")
    shutil.copy("modpack.json", "campaign")
    assert MID in load_source("campaign").file.armies


@pytest.mark.parametrize("mod", ["shipped", "shipped/templates.json"])
def test_a_compiled_jiangyu_mod_reads_as_its_kdl(mod, game):
    compiled, source = (load_source("game.toml", [each]) for each in (mod, "other.kdl"))
    assert compiled.campaign.data == source.campaign.data


def group(fields):
    return pack({"m_ReinforcementGroups": {"$update": {"0": fields}}}, MISSION, RAID)


def test_an_odd_dump_still_loads_and_says_what_was_done(cli):
    def units(records):
        records[0] |= {"ArmyPointCost": 0, "Title": {"m_DefaultTranslation": "Cut\nthroats"}}
        records[1] |= {"ReqCampaignProgress": {"m_X": 40, "m_Y": 10}, "m_ID": ""}
        records[2] |= {"ArmyPointCost": "NaN", "ReqCampaignProgress": None}
        records += [dict(records[3], ArmyPointCost=1), None, {"m_ID": "a\nb"}]

    def armies(records):
        entries = records[0][UNITS]
        entries[0] |= {"Template": {"name": "enemy.cutthroats"}, "Weight": -4}
        entries += [{"Template": "enemy.gone"}, {"Template": None}]
        records[3][UNITS] *= 30
        records[4] |= {UNITS: None, "FactionType": 44}

    edit_dump("EntityTemplate", units)
    edit_dump("ArmyTemplate", armies)
    status, _, notes = cli("import", "ExtractedData", "-o", "game.toml")
    assert status == 0
    file = load_source("game.toml").file
    assert file.units["enemy.cutthroats"].name == "Cut throats"
    assert file.units["enemy.scrappers"].progress == (40, 40)
    assert file.units["enemy.captain"].cost == 160
    assert file.armies["army.pirates_early"].units["enemy.cutthroats"].weight == 0
    assert file.armies[MID].units["enemy.cutthroats"].max == 10
    for said in ("free unit", "before it starts", "one id", "enemy.gone", "first 100", "no units"):
        assert said in notes
    assert cli("roll", "game.toml", "--mission", "mission.nest", "--progress", 40)[0] == 0


@pytest.mark.parametrize("junk", [None, "(x)", -1, 1e300, 0.5, 1e-30, True, [], [[]], {}, 10**40])
@pytest.mark.slow
def test_no_value_in_a_dump_or_a_modpack_gives_a_traceback(junk, game, cli):
    def spoiled(value):
        if isinstance(value, dict | list):
            for key in value if isinstance(value, dict) else range(len(value)):
                kept, value[key] = value[key], junk
                yield
                value[key] = kept
                yield from spoiled(kept)

    for kind, at in (
        *(("EntityTemplate", 0), ("ArmyTemplate", 4), (MISSION, 0), (MISSION, 1)),
        *((DURATION, 0), (GLOBAL, 0)),
    ):
        path = Path(f"ExtractedData/{kind}.json")
        records = json.loads(original := path.read_text())
        for _ in spoiled(records[at]):
            path.write_text(json.dumps(records))
            assert MID in load_source("ExtractedData").file.armies
        path.write_text(original)
    entry = {"Template": "enemy.stalker", "Weight": 1, "WeightMultAfterPick": 1}
    steps = {"$update": {"0": {"Weight": 2}}, "$remove": [2], "$append": [entry]}
    fields = {UNITS: steps, "ReqCampaignProgress": {"x": 0, "y": 100}}
    data = json.loads(Path(pack(fields, clones={"ArmyTemplate": {"a": MID}})).read_text())
    for _ in spoiled(data):
        write("mod/modpack.json", json.dumps(data))
        status, _, error = cli(
            "roll", "game.toml", "--mod", "mod", "--mission", "mission.depot_raid"
        )
        assert status == 0 or "modpack.json" in error
    data = json.loads(Path("shipped/templates.json").read_bytes())
    for _ in spoiled(data):
        write("shipped/templates.json", json.dumps(data))
        try:
            load_source("game.toml", ["shipped"])
        except CampaignError as error:
            assert "templates.json" in str(error)


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("EntityTemplate", None, "EntityTemplate.json: cannot be read"),
        ("ArmyTemplate", "{}", "is not a JSON array"),
        ("ArmyTemplate", '[{"m_ID": "a", "Entries": []}]', "Extract the data again"),
        ("ArmyTemplate", '[\n{"m_ID": ', "ArmyTemplate.json:2: not valid JSON"),
    ],
)
def test_a_broken_dump_is_refused(name, text, said, cli):
    path = Path(f"ExtractedData/{name}.json")
    path.unlink() if text is None else path.write_text(text)
    status, _, error = cli("import", "ExtractedData", "-o", "game.toml")
    assert (status, said in error, Path("game.toml").exists()) == (2, True, False)


@pytest.mark.slow
def test_stacked_mods_use_the_positions_that_the_last_one_left(game, cli):
    first, second = weights("modpack.json", "other.kdl"), weights("other.kdl", "modpack.json")
    assert (first["gunners"], first["captain"], first["walker"]) == (150, 5, 12)
    assert (second["gunners"], second["captain"]) == (150, 20)
    assert "scrappers" not in first
    walker = load_source("game.toml", ["other.kdl"]).file.units["enemy.walker"]
    assert (walker.name, walker.cost, walker.progress) == ("Walker", 400, (25, 100))
    status, out, notes = cli("diff", "game.toml", "--mod", "modpack.json", "--mod", "other.kdl")
    assert (status, notes) == (0, "")
    assert "enemy.walker in mission.depot_raid: 0% to" in out


def test_a_modpack_reads_as_the_modkit_reads_it(game):
    steps = {"$update": {"2": {"weight": "7", "Template": "ENEMY.STALKER"}}}
    write("old/modpack.json", json.dumps({"templates": {"ArmyTemplate": {MID: {UNITS: steps}}}}))
    entry = load_source("game.toml", ["old"]).file.armies[MID].units["enemy.scrappers"]
    assert (entry.unit, entry.weight) == ("enemy.stalker", 7)
    pack({UNITS: []})
    write("mod/clones/EntityTemplate.json", '\ufeff{"enemy.twin": "enemy.captain"}')
    steps = {"$append": [{"Template": "enemy.twin", "Weight": 3, "WeightMultAfterPick": 0}]}
    write("mod/stats/ArmyTemplate.json", json.dumps({MID: {"possibleunits": steps}}))
    assert weights("mod") == {**weights(), "twin": 3}


def test_kdl_reads_the_same_however_it_was_saved(game):
    text = Path("other.kdl").read_text(encoding="utf-8")
    write("mod/templates/deep/a.kdl", "\ufeff" + text.replace("\n", "\r\n").replace("    ", "\t"))
    write("mod/templates/b.kdl", "a {" * 100_000 + "}" * 100_000 + "\n// Army")
    assert weights("mod") == weights("other.kdl") != weights()


def test_a_patch_may_make_a_unit_free_and_another_may_price_it_again(game):
    free = pack({"ArmyPointCost": 0}, "EntityTemplate", "enemy.gunners")
    priced = write("a.kdl", 'patch "EntityTemplate" "enemy.gunners" { set "ArmyPointCost" 9; }')
    for mods, most in (([free], 10), ([free, priced], None)):
        assert load_source("game.toml", mods).file.armies[MID].units["enemy.gunners"].max == most


@pytest.mark.parametrize(
    ("make", "said"),
    [
        (lambda: pack({}, manifestVersion=1), 'json:2: the Modkit ignores "patches"'),
        (lambda: write("a.json", '{"patches": {"a": {}}}'), '"manifestVersion": 2'),
        (lambda: "ExtractedData/ArmyTemplate.json", "is not a Modkit modpack"),
        (lambda: pack({UNITS: {"$remove": [0, 7]}}), "json:9: PossibleUnits has no position 7"),
        (lambda: pack({UNITS: {"$update": {"x": {}}}}), 'has no position "x"'),
        (lambda: pack({UNITS: {"$remove": 3}}), 'write this as "$remove": [ ... ]'),
        (lambda: kdl(f'/-a {{\nb\n}}\nremove "{UNITS}" index=-1'), "kdl:5: PossibleUnits has no"),
        (lambda: kdl(f'set "{UNITS}" index=0 {{\nset "Weight" 2.5\n}}'), "kdl:3: Weight must be a"),
        (lambda: kdl(f'append "{UNITS}" {{ set "Template" "enemy.captian"; }}'), "enemy.captain"),
        (lambda: kdl('// "\nset "Weight" 0,5 true'), "kdl:3: not valid KDL 2"),
        (lambda: kdl('set "a" """\n  {\n  """\nset "b" {'), "kdl:1: this { is never closed"),
        (lambda: kdl("}"), "kdl:3: this } closes nothing"),
        (lambda: kdl('set "a" ' + "9" * 2_000_000), "kdl:2: a number has 1,000 digits"),
        (lambda: write("a.kdl", " " * 16_000_001), "over the limit of 16 MB"),
        (lambda: write("a.kdl", 'clone "ArmyTemplate" "a"'), 'kdl:1: write this as clone "TYPE"'),
        (lambda: write("templates.json", '{"a": 1}'), "is not a compiled Jiangyu mod"),
        (
            lambda: write("templates.json", '{"templateClones": [\n{}]}'),
            'json:2: "cloneId" must be',
        ),
        (patched_twice, "Jiangyu allows one file"),
        (lambda: "missing.kdl", "cannot be read"),
    ],
)
@pytest.mark.slow
def test_a_bad_patch_is_refused_with_its_place(make, said, game, cli):
    status, _, error = cli("diff", "game.toml", "--mod", make())
    assert status == 2
    assert said in error


@pytest.mark.parametrize(
    ("make", "said"),
    [
        (lambda: group({"PossibleArmies": {"$remove": [0]}}), "json:9: the Modkit ignores this"),
        (lambda: group({"EnemyStrengthPerRoundMult": 2}), "may change budgets"),
        (
            lambda: pack({"m_MaxConcurrentEnemyStrengthMult": 2}, MISSION, RAID),
            "may change budgets",
        ),
        (lambda: pack({"Layers": []}, DURATION, "operation_duration.long"), 'skipped set "Layers"'),
        (lambda: pack({"EnemyArmyPointsMult": 2}, GLOBAL, "unknown"), "imported without it"),
        (
            lambda: write(
                "a.kdl", f'patch "{DURATION}" "a" {{ clear "RequiredCampaignProgress"; }}'
            ),
            "may change budgets",
        ),
        (lambda: Path(write("art/jiangyu.json", "{}")).parent, "changes no template"),
        (lambda: pack({"Entries": []}), 'json:6: skipped set "Entries"'),
        (lambda: pack({UNITS: {"$insert": []}}), 'ignores "$insert"'),
        (lambda: pack({}, name="army.gone"), "no such army"),
        (lambda: pack({}, kind="ArmyListTemplate"), "skipped ArmyListTemplate"),
        (lambda: pack({"ReqCampaignProgress.x": 5}), "written whole"),
        (
            lambda: pack({"PossibleArmies": []}, "GenericMissionTemplate", "mission.parade"),
            "parade",
        ),
        (lambda: kdl(f'set "{UNITS}" index=1 {{ set "Weight" 2; }}'), "position 1 is unreadable"),
        (lambda: kdl(f'set "{UNITS}" index=0 {{ set "Count" 2; }}'), 'kdl:2: skipped set "Count"'),
    ],
)
def test_what_is_not_understood_is_noted(make, said, game, cli):
    mod = make()
    status, _, notes = cli("roll", "game.toml", "--mod", mod, "--mission", "mission.depot_raid")
    assert (status, weights(mod)) == (0, weights())
    assert said in notes


def test_patches_need_the_game_as_it_was_imported(game, cli):
    assert "is not MENACE's data" in cli("diff", "demo", "--mod", "other.kdl")[2]
    text = Path("game.toml").read_text(encoding="utf-8")
    write("game.toml", text.replace('"enemy.scrappers" = { weight = 60', "#"))
    assert "no longer the game's list" in cli("diff", "game.toml", "--mod", "other.kdl")[2]
    assert "no longer the game's list" in export(cli, write("mine.toml", ""))[2]
    write("game.toml", text.replace("position = 6", 'position = "last"'))
    assert "is not as import wrote it" in export(cli, "mine.toml")[2]


def test_export_writes_only_the_changes_at_the_games_positions(game, cli):
    mod = f"""
        [armies."{MID}"]
        unset = ["units.enemy.scrappers", "units.enemy.cutthroats#2"]
        units = {{ "enemy.captain" = 25, "enemy.gunners" = 50, "enemy.mortar_crew" = 8 }}
        [missions."mission.nest".armies]
        "army.swarm" = 0
    """
    status, _, notes = export(cli, write("mine.toml", mod))
    assert (status, f"{MID}_reinforcements did not" in notes) == (0, True)
    added = {"Template": "enemy.mortar_crew", "Weight": 8, "WeightMultAfterPick": 1}
    steps = {
        "$update": {"4": {"Weight": 25}},
        "$remove": [6, 2],
        "$append": [added | {"MaxConcurrentPctOfArmyPoints": 100}],
    }
    assert json.loads(Path("out/modpack.json").read_bytes())["patches"] == {
        "ArmyTemplate": {MID: {UNITS: steps}},
        "GenericMissionTemplate": {
            "mission.nest": {"PossibleArmies": {"$update": {"1": {"Weight": 0}}}}
        },
    }


def test_stats_and_rules_stay_out_of_a_patch(game, cli):
    unit = next(iter(load_source("game.toml").file.units))
    mod = f'units."{unit}".stats.hp = 40\n[[expect]]\nstat = "hp"\nmean = [0, 900]\n'
    status, _, notes = export(cli, write("mine.toml", mod))
    assert status == 0 and "the patch is empty" in notes


def test_one_kits_mod_exports_for_the_other(game, cli):
    assert export(cli, "other.kdl")[0] == 0
    assert weights("out") == weights("other.kdl")
    clones = json.loads(Path("out/clones/EntityTemplate.json").read_bytes())
    assert clones == {"enemy.walker": "enemy.vehicle.buggy"}


@pytest.mark.parametrize(
    ("kind", "file", "name"),
    [("modkit", "modpack.json", "Mid Asset"), ("jiangyu", "templates/armylist.kdl", MID)],
)
def test_each_kit_gets_the_name_that_it_looks_up(kind, file, name, cli):
    edit_dump("ArmyTemplate", lambda records: records[1].update(name="Mid Asset"))
    cli("import", "ExtractedData", "-o", "game.toml")
    export(cli, write("mine.toml", f'armies."{MID}".units."enemy.captain" = 1'), kind)
    assert f'"{name}"' in Path("out", file).read_text(encoding="utf-8")
    assert weights("out")["captain"] == 1


def test_all_that_the_game_cannot_express_is_refused_at_once(game, cli):
    lines = {
        "factions.Pirates.weight = 2": "for armies only",
        "units.boss.cost = 5": "extra.menace.clone",
        'units.twin = { cost = 5, extra.menace.clone = "enemy.captian" }': '"enemy.captain"?',
        'lists.old = { faction = "Pirates", units = { boss = 1 } }': "hand-written",
        'armies.fresh.faction = "Pirates"': 'fill = "menace"',
        'missions."mission.nest".budget = 5': "--budgets",
        'missions."mission.nest".progress = [15, 50]': "no end",
        'missions."mission.nest".armies."army.swarm" = 0.5': "whole",
        'missions."mission.depot_raid".progress = [5, 100]': "one start",
        "missions.new = { budget = 5, armies = { fresh = 1 } }": "not one of the game's",
        f'[armies."{MID}"]': "",
        "limits.big.max = 1": "tag limits",
        'only_tags = ["big"]': "by tag",
        "max_units = 3": "head count",
        'fill = "exact"': "one fill",
        "tries = 2": "one attempt",
        'faction = "Wildlife"': "faction",
        'units."enemy.cutthroats" = [[0, 1], [50, 2]]': "curves",
        'units."enemy.scrappers" = 2.5': "not 2.5",
        'units."enemy.gunners".min = 1': "minimums",
        'units."enemy.captain".max = 1': "no max",
        'units."enemy.vehicle.buggy".escort.boss = 1': "escorts",
        'units."enemy.cutthroats#2".max_share_pct = 0': "from 1 to 100",
    }
    status, _, error = export(cli, write("mine.toml", "\n".join(lines)), "jiangyu")
    assert (status, Path("out").exists()) == (2, False)
    for number, said in enumerate(lines.values(), 1):
        found = [line for line in error.splitlines() if line.startswith(f"mine.toml:{number}:")]
        assert [said in line for line in found] == [True] * bool(said), (number, error)


PLACES = {
    model.Faction: ("factions", "Pirates"),
    model.Unit: ("units", "enemy.captain"),
    model.Army: ("armies", MID),
    model.Entry: ("armies", MID, "units", "enemy.captain"),
    model.Mission: ("missions", "mission.nest"),
    model.MissionArmy: ("missions", "mission.nest", "armies", "army.swarm"),
}
HELD = {
    model.Faction: {"progress", "weight"},  # refused, with a pointer to the armies
    model.Unit: {"cost", "progress", "tags", "stats"},
    model.Army: {"progress", "units", "limits"},  # limits have a test of their own
    model.Entry: {"unit", "weight", "after_pick", "max_share_pct", "max"},
    model.Mission: {"progress", "armies"},
    model.MissionArmy: {"weight"},
}
NO_FORCE = {"name", "extra", "silence", "extends", "unset"}


def test_each_key_of_the_model_that_a_patch_cannot_hold_has_its_own_cause(game):
    base, modded, causes = load_source("game.toml"), load_source("game.toml"), {}
    for kind, path in PLACES.items():
        for key in kind.model_fields.keys() - HELD[kind] - NO_FORCE:
            modded.file = base.file.model_copy(deep=True)
            thing = modded.file
            for section, name in zip(path[::2], path[1::2], strict=True):
                thing = getattr(thing, section)[name]
            setattr(thing, key, "changed")
            [(where, cause)] = unsupported(base, modded)
            assert where == (*path, key)
            assert "no such setting" not in cause, where
            assert causes.setdefault(cause, key) == key


@pytest.mark.parametrize(
    ("limit", "wanted"),
    [
        ("min_share_pct = 30", {"min_share_pct": "no lowest share"}),
        ("after_pick = 0.5", {"after_pick": "only its own weight"}),
        ("max = 2, after_pick = 0.5", {"after_pick": "each entry", "limits": "no tag limits"}),
    ],
)
def test_each_key_of_a_limit_is_refused_with_its_cause(game, limit, wanted):
    mod = write("mine.toml", f'armies."{MID}".limits.beast = {{ {limit} }}')
    found = unsupported(load_source("game.toml"), load_source("game.toml", [mod]))
    found = {path[-1]: cause for path, cause in found}
    assert found.keys() == wanted.keys()
    assert all(words in found[key] for key, words in wanted.items())


def test_inputs_gates_factors_and_count_curves_are_refused_by_name(game):
    base, mod, wanted = load_source("game.toml"), {}, {("inputs", "night"): "no inputs"}
    mod = replaced(mod, ("inputs", "night"), {"default": False})
    for kind, path in PLACES.items():
        for key in reading_keys(kind):
            mod = replaced(mod, (*path, key, "night"), True if key == "when" else {"true": 2})
            wanted[*path, key] = "the game"
            if (count := key.removesuffix("_by")) in ("min", "max", "min_units", "max_units"):
                mod = replaced(mod, (*path, count), [[0, 1], [100, 3]])
                wanted[*path, count] = "no curves"
    found = dict(unsupported(base, SourceCampaign(base.files, [[parse(Path("m"), dumps(mod))]])))
    assert found.keys() == wanted.keys()
    assert all(words in found[path] for path, words in wanted.items())


def test_a_kits_patch_keeps_the_gates_and_curves_of_an_earlier_mod(game):
    lines = [
        f'[armies."{MID}".units."enemy.captain"]',
        "when.budget = [800, inf]",
        "max = [[0, 1], [100, 3]]",
        '[missions."mission.nest".armies."army.swarm"]',
        "when.budget = [500, inf]",
    ]
    mods = [write("mine.toml", "\n".join(lines)), "other.kdl"]
    mods.append(pack({"MinCampaignProgress": 20}, "GenericMissionTemplate", "mission.nest"))
    file = load_source("game.toml", mods).file
    captain, nest = file.armies[MID].units["enemy.captain"], file.missions["mission.nest"]
    assert (captain.when, captain.max) == ({"budget": [800, inf]}, [(0, 1), (100, 3)])
    assert (nest.armies["army.swarm"].when, nest.progress) == ({"budget": [500, inf]}, (20, 100))
