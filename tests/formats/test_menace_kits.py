"""Seeded games, mods and patches, held to a model of each kit's loader that works on raw JSON."""

import json
import random
import struct
from collections import Counter
from copy import deepcopy

import ckdl
import pytest

from armylist.authoring.edit.text.layout import dumps
from armylist.authoring.edit.writing import write_files
from armylist.authoring.load.documents import parse
from armylist.authoring.load.source import SourceCampaign
from armylist.formats.exchange import toml_bytes
from armylist.formats.menace.export import patch_files
from armylist.formats.menace.extracted import read_extracted
from armylist.formats.menace.patches import read_patch
from armylist.formats.sources import load_source
from support.paths import FIXTURES

pytestmark = pytest.mark.filterwarnings("ignore::armylist.runtime.errors.Note")
UNIT, ARMY, MISSION = "EntityTemplate", "ArmyTemplate", "GenericMissionTemplate"
GLOBAL, STRENGTH = "GlobalDifficultyTemplate", "m_InitialEnemyReinforcementStrengthMult"
LOW, HIGH = (f"m_MenacePresence{end}PresenceArmyPointsMult" for end in ("Low", "High"))
SEEDS = range(100)
NAMES = ['Say "hi"', "back\\slash \\u{41}", "} // /* {", "Škoda 戦車 🙂", "=1+1; #true"]


def clone(game, kind, source, name):
    game[kind][name] = {**deepcopy(game[kind][source]), "m_ID": name, "name": name}
    game[kind][name].pop("Title", None)  # armylist shows a clone by its id until it is given one


def load_modkit(game, folder):
    def assign(target, fields, nested=False):
        for field, value in fields.items():
            if not (isinstance(value, dict) and any(key[0] == "$" for key in value)):
                target[field] = value
                continue
            if nested:  # inside an element, the loader takes steps for a list and not for an array
                continue
            listed = target[field] = target[field] or []
            for at, inner in value.get("$update", {}).items():
                assign(listed[int(at)], inner, nested=True)
            for at in sorted(value.get("$remove", []), reverse=True):
                listed.pop(at)
            listed += value.get("$append", [])

    pack = json.loads((folder / "modpack.json").read_bytes())
    assert pack["manifestVersion"] == 2
    for path in folder.glob("clones/*.json"):  # Deploy makes these. The loader itself makes none.
        for name, source in json.loads(path.read_bytes()).items():
            clone(game, path.stem, source, name)
    for kind, templates in pack["patches"].items():
        for name, fields in templates.items():
            assign(game[kind][name], fields)


def load_jiangyu(game, folder):
    def run(target, nodes):
        for node in nodes:
            field, at = node.args[0], node.properties.get("index")
            if node.name == "set" and not node.children:
                target[field] = node.args[1]
            elif node.name == "set" and at is None:
                target[field] = run({}, node.children)
            else:
                listed = target[field] = target[field] or []
                if node.name == "set":
                    run(listed[at], node.children)
                elif node.name == "remove":
                    listed.pop(at)
                elif node.name == "clear":
                    listed.clear()
                else:
                    listed.insert(len(listed) if at is None else at, run({}, node.children))
        return target

    [path] = (folder / "templates").iterdir()
    nodes = ckdl.parse(path.read_text(encoding="utf-8"), version=2).nodes
    for node in nodes:
        if node.name == "clone":
            clone(game, node.args[0], node.properties["from"], node.properties["id"])
    for node in nodes:
        run(game[node.args[0]][node.properties.get("id") or node.args[1]], node.children)


def compile_jiangyu(text):
    """KDL as the templates.json that a player is given."""

    def ops(nodes, descent):
        for node in nodes:
            field, at = node.args[0], node.properties.get("index")
            if node.name == "set" and node.children:
                yield from ops(node.children, [*descent, {"field": field, "index": at}])
                continue
            value = None
            if node.children:
                value = {"composite": {"operations": list(ops(node.children, []))}}
            elif field in ("Template", ARMY):
                value = {"int32": None, "reference": {"templateId": node.args[1]}}
            elif node.name == "set":
                value = {
                    {int: "int32", float: "single"}.get(type(node.args[1]), "string"): node.args[1]
                }
            verb = "InsertAt" if node.name == "insert" else node.name.title()
            yield {"op": verb, "fieldPath": field, "index": at, "descent": descent, "value": value}

    made = {"templatePatches": [], "templateClones": []}
    for node in ckdl.parse(text, version=2).nodes:
        name, kind = node.properties.get("id") or node.args[1], {"templateType": node.args[0]}
        if node.name == "clone":
            made["templateClones"].append(
                kind | {"sourceId": node.properties["from"], "cloneId": name}
            )
        made["templatePatches"].append(
            kind | {"templateId": name, "set": list(ops(node.children, []))}
        )
    return json.dumps(made)


def shipped(folder):
    [path] = (folder / "templates").iterdir()
    text = compile_jiangyu(path.read_text(encoding="utf-8"))
    write_files({folder / "compiled/templates.json": text.encode()}, overwrite=False)
    return folder / "compiled"


LOADERS = {"modkit": load_modkit, "jiangyu": load_jiangyu}


def window(rng):
    return sorted(rng.choices(range(101), k=2))


def element(rng, game, field):
    if field != "PossibleUnits":
        return {"ArmyTemplate": rng.choice(sorted(game[ARMY])), "Weight": rng.randrange(30)}
    single = struct.unpack("f", struct.pack("f", rng.randrange(150) / 100))[0]
    return {
        "Template": rng.choice(sorted(game[UNIT])),
        "Weight": rng.randrange(100),
        "WeightMultAfterPick": single,
        "MaxConcurrentPctOfArmyPoints": rng.choice([0, 0, 57]),
    }


def random_game(rng, junk_in_groups=True):
    def listed(field, least, with_junk=True):
        made = [element(rng, game, field) for _ in range(rng.randint(least, 6))]
        for junk in rng.choices(
            [None, "(Entry)", {"Template": "gone"}], k=rng.randrange(3) * with_junk
        ):
            made.insert(rng.randint(0, len(made)), junk)
        return made or None

    def add(kind, name, **fields):
        ends = dict(zip("xy", window(rng), strict=True))
        game[kind][name] = {"m_ID": name, "name": name, "ReqCampaignProgress": ends, **fields}

    game = {UNIT: {}, ARMY: {}, MISSION: {}, GLOBAL: {}, "OperationDurationTemplate": {}}
    for name, times in (("normal", 1), ("hard", 1.25)):
        add(GLOBAL, f"global_difficulty.{name}", EnemyArmyPointsMult=times)
    for n in range(2):
        add(
            "OperationDurationTemplate",
            f"operation_duration.d{n}",
            RequiredCampaignProgress=dict(zip("xy", window(rng), strict=True)),
            Layers=[{"EnemyArmyPoints": rng.randint(300, 2000)} for _ in range(3)],
        )
    for n in range(6):
        add(UNIT, f"enemy.u{n}", ArmyPointCost=rng.randint(1, 300), Title=f"Unit {n}")
    for n in range(4):
        add(ARMY, f"army.a{n}", FactionType=6 + n % 2, PossibleUnits=listed("PossibleUnits", n < 1))
    for n in range(2):
        add(
            MISSION,
            f"mission.m{n}",
            MinCampaignProgress=rng.randrange(50),
            EnemyArmyPointsMult=rng.choice([1, 0.8, 1.25]),
            PossibleArmies=listed("", 1),
            m_ReinforcementGroups=[
                {"PossibleArmies": listed("", 1, junk_in_groups)} for _ in range(n + 1)
            ],
            m_MenacePresencePossibleArmies=listed("", 1),
            **{STRENGTH: rng.choice([0, 0.5]), LOW: 0.25, HIGH: 0.5},
        )
    return game


def imported(game, folder, budgets=None):
    """By way of TOML, as the modder has it."""
    write_files(
        {folder / f"{k}.json": json.dumps(list(v.values())).encode() for k, v in game.items()},
        overwrite=True,
    )
    path = folder / "game.toml"
    return SourceCampaign(
        [parse(path, toml_bytes(SourceCampaign([read_extracted(folder, budgets)]), path).decode())]
    )


def random_mod(rng, base):
    units, armies, missions = {}, {}, {}
    known = sorted(base.file.units)
    for name in rng.sample(known, 2):
        keys = {"cost": rng.randint(1, 900), "progress": window(rng), "name": rng.choice(NAMES)}
        units[name] = dict(rng.sample(sorted(keys.items()), rng.randint(1, 3)))
    if rng.random() < 0.6:
        boss = "enemy." + rng.choice(["boss", *NAMES])
        units[boss] = {"cost": 500, "extra": {"menace": {"clone": rng.choice(known)}}}
        known.append(boss)

    def values():
        keys = {"after_pick": rng.randrange(200) / 100, "max_share_pct": rng.choice([30, 100])}
        return {"weight": rng.randrange(200), **dict(rng.sample(sorted(keys.items()), 1))}

    for name in rng.sample(sorted(base.file.armies), 2):
        there = sorted(base.file.armies[name].units)
        gone = rng.sample(there, rng.randint(0, len(there)))
        entries = {key: values() for key in there + known if key not in gone and rng.random() < 0.4}
        armies[name] = {"unset": [f"units.{key}" for key in gone], "units": entries}
        if rng.random() < 0.3:
            armies[name]["progress"] = window(rng)
    if rng.random() < 0.3:
        armies["army.child"] = {"extends": "army.a0", "units": {rng.choice(known): values()}}
    if rng.random() < 0.3:
        armies["army.new"] = {"faction": "Wildlife", "fill": "menace", "units": {known[-1]: 5}}
    for name in rng.sample(sorted(base.file.missions), 3):
        chosen = rng.sample(sorted({*base.file.armies, *armies}), 2)
        missions[name] = {"armies": {army: rng.randint(1, 40) for army in chosen}}
    if rng.random() < 0.3:
        for name in base.file.missions:
            if name.startswith("mission.m1"):
                missions.setdefault(name, {})["progress"] = [55, 100]
    return dumps({"units": units, "armies": armies, "missions": missions})


def compiled(value):
    """The compiled campaign, less what only remembers positions."""
    if isinstance(value, SourceCampaign):
        return compiled(value.campaign.data)
    if isinstance(value, dict):
        return {key: compiled(item) for key, item in value.items() if key != "extra"}
    return [compiled(item) for item in value] if isinstance(value, list) else value


def as_played(source):
    """The game has no ids for entries, and an army at weight 0 is as good as absent."""
    data = compiled(source)
    for army in data["armies"]:
        army["entries"] = Counter(json.dumps({**entry, "id": 0}) for entry in army["entries"])
    for mission in data["missions"]:
        mission["armies"] = [each for each in mission["armies"] if each["weight"][0]["value"]]
    data["missions"] = [mission for mission in data["missions"] if mission["armies"]]
    if not any(mission["id"].endswith(".menace_presence") for mission in data["missions"]):
        data["inputs"] = [each for each in data["inputs"] if each["id"] != "menace_presence"]
    return data


def export(base, modded, kind, folder):
    files = patch_files(base, modded, kind, "mine")
    write_files({folder / name: content for name, content in files.items()}, overwrite=False)


@pytest.mark.parametrize("kind", LOADERS)
@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.slow
def test_an_exported_patch_gives_the_same_campaign(seed, kind, tmp_path):
    rng = random.Random(seed)
    game = random_game(rng)
    base = imported(game, tmp_path)
    modded = SourceCampaign(base.files, [[parse(tmp_path / "mine.toml", random_mod(rng, base))]])
    export(base, modded, kind, tmp_path / "mod")

    read_back = SourceCampaign(base.files, [[read_patch(tmp_path / "mod", base)]])
    assert compiled(read_back) == compiled(modded)
    if kind == "jiangyu":
        read_back = SourceCampaign(base.files, [[read_patch(shipped(tmp_path / "mod"), base)]])
        assert compiled(read_back) == compiled(modded)

    LOADERS[kind](game, tmp_path / "mod")
    assert as_played(imported(game, tmp_path)) == as_played(modded)


@pytest.mark.parametrize("kind", LOADERS)
@pytest.mark.parametrize("seed", range(10))
def test_a_campaign_that_the_first_release_imported_exports_correct_patches(seed, kind, tmp_path):
    game = {
        path.stem: {record["m_ID"]: record for record in json.loads(path.read_bytes())}
        for path in (FIXTURES / "menace/ExtractedData").iterdir()
    }
    base, rng = load_source(FIXTURES / "format-1/menace.toml"), random.Random(seed)
    armies = sorted(base.file.armies)
    mod = {
        "units": {"enemy.captain": {"cost": rng.randint(1, 500)}},
        "armies": {rng.choice(armies): {"units": {"enemy.gunners": rng.randint(1, 99)}}},
        "missions": {
            name: {"armies": {army: rng.randint(1, 40) for army in rng.sample(armies, 2)}}
            for name in base.file.missions
        },
    }
    modded = SourceCampaign(base.files, [[parse(tmp_path / "mine.toml", dumps(mod))]])
    export(base, modded, kind, tmp_path / "mod")
    LOADERS[kind](game, tmp_path / "mod")
    assert as_played(imported(game, tmp_path, (450, 2000))) == as_played(modded)


def lists_of(game):
    for name, army in game[ARMY].items():
        yield ARMY, name, None, "PossibleUnits", army["PossibleUnits"] or []
    for name, mission in game[MISSION].items():
        for field in ("PossibleArmies", "m_MenacePresencePossibleArmies"):
            yield MISSION, name, None, field, mission[field]
        for at, group in enumerate(mission["m_ReinforcementGroups"]):
            yield MISSION, name, at, "PossibleArmies", group["PossibleArmies"]


def random_patch(rng, game, kind):
    """A patch as another modder wrote it, with operations that export never uses."""

    def some(field):
        fields = sorted(element(rng, game, field).items())
        return dict(rng.sample(fields, rng.randint(1, len(fields))))

    def block(fields):
        return (
            "{ "
            + "; ".join(f'set "{k}" {json.dumps(v, ensure_ascii=False)}' for k, v in fields.items())
            + " }"
        )

    patches, lines = {}, []
    for cls, name, group, field, listed in rng.sample(list(lists_of(game)), 5):
        readable = [isinstance(each, dict) and "Weight" in each for each in listed]
        places, ops = range(len(listed)), []
        steps = {
            "$append": [element(rng, game, field)],
            "$remove": rng.sample(places, min(2, len(places))),
            "$update": {str(at): some(field) for at in places if readable[at] and at % 2},
        }
        steps = steps if rng.random() < (0.8 if group is None else 0.3) else steps["$append"]
        for verb in rng.choices(
            ["set", "remove", "insert", "append", "clear"], [6, 6, 4, 2, 1], k=5
        ):
            at = rng.randrange(len(readable) or 1)
            if verb == "clear":
                readable.clear()
                ops.append(f'clear "{field}"')
            elif verb == "remove" and readable:
                readable.pop(at)
                ops.append(f'remove "{field}" index={at}')
            elif verb == "set" and readable and readable[at]:
                ops.append(f'set "{field}" index={at} {block(some(field))}')
            elif verb in ("insert", "append"):
                readable.insert(at if verb == "insert" else len(readable), True)
                index = f"index={at}" if verb == "insert" else ""
                ops.append(f'{verb} "{field}" {index} {block(element(rng, game, field))}')
        fields, text = patches.setdefault(cls, {}).setdefault(name, {}), "\n".join(ops)
        if group is not None:
            fields = fields.setdefault("m_ReinforcementGroups", {"$update": {}})["$update"]
            fields = fields.setdefault(str(group), {})
            text = f'set "m_ReinforcementGroups" index={group} {{\n{text}\n/-x\n}}' if ops else ""
        fields[field] = steps
        lines.append(f'patch "{cls}" "{name}" {{\n{text}\n}}')
    times, cost = rng.choice([0.5, 1.5]), rng.randint(1, 500)
    for cls, name, fields in (
        (MISSION, "mission.m0", {"EnemyArmyPointsMult": times}),
        (
            MISSION,
            "mission.m1",
            {STRENGTH: rng.choice([0, 0.25, 2]), rng.choice([LOW, HIGH]): times},
        ),
        (GLOBAL, "global_difficulty.hard", {"EnemyArmyPointsMult": times + 1}),
        (UNIT, "enemy.u0", {"ArmyPointCost": cost}),
    ):
        patches.setdefault(cls, {}).setdefault(name, {}).update(fields)
        lines.append(f'patch "{cls}" "{name}" {block(fields)}')
    if kind == "modkit":
        return "modpack.json", json.dumps({"manifestVersion": 2, "name": "x", "patches": patches})
    return "templates/x.kdl", "\n".join(lines)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.slow
def test_a_stack_of_patches_does_what_the_loaders_do(seed, tmp_path):
    rng = random.Random(seed)
    first = "modkit" if seed % 4 == 1 else "jiangyu"
    # A Modkit patch drops a group's unreadable elements, which moves the others.
    game = random_game(rng, junk_in_groups=first == "jiangyu")
    source = imported(game, tmp_path)
    if seed % 2:  # a TOML mod leaves the positions that its patch would
        base = source
        source = SourceCampaign(
            base.files, [[parse(tmp_path / "mine.toml", random_mod(rng, base))]]
        )
        export(base, source, first, tmp_path / "mine")
        LOADERS[first](game, tmp_path / "mine")
    for n, kind in enumerate(rng.choices(sorted(LOADERS), k=3)):
        name, text = random_patch(rng, game, kind)
        write_files({tmp_path / str(n) / name: text.encode()}, overwrite=False)
        mod = shipped(tmp_path / str(n)) if kind == "jiangyu" and n == 1 else tmp_path / str(n)
        source = SourceCampaign(source.files, [*source.mods, [read_patch(mod, source)]])
        LOADERS[kind](game, tmp_path / str(n))
    assert as_played(source) == as_played(imported(game, tmp_path))
