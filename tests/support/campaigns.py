"""Seeded random campaigns and requests that are small enough to enumerate.

Campaigns are dicts, as `oracle` and the `load` fixture take them. All of them are valid, though
some requests can field nothing.

What `campaign`, `request` and their `inputs_`, `makeup_` and `battle_` forms give for a seed must
not change: runtimes/conformance.json is made from it. A new key goes in a layer of `full_campaign`,
which has every key of the file model.
"""

import copy
import random

FILLS = ("close", "exact", "menace")
TAGS = ("air", "infantry", "support")
FLAGS = ("defensive", "offensive")
# Capitals sort before "_" and small letters by code point, unlike in most locales.
UNITS = ("Walker", "apc", "drone", "gun_team", "gunship", "rifles")
COSTS = (40, 45, 50, 60, 70, 80, 95, 100, 130, 170, 240)
WEIGHTS = (0.5, 1, 2.5, 5, 10, 10, 20, 30, 60)
LINTS = ("filler", "swarm", "unused-tag")
SECTIONS = ("factions", "units", "armies", "lists", "missions")
LEVELS = ("easy", "normal", "hard")
INPUTS = ("difficulty", "heat", "night", "players")
# The values that gates, factors and requests use for each number input.
NUMBERS = {
    "budget": range(200, 801, 50),
    "heat": range(-6, 7),
    "number": range(1, 5),
    "players": range(1, 5),
    "progress": range(0, 101, 10),
}
FACTORS = (0, 0.25, 0.5, 0.7, 0.9, 1, 1.1, 1.25, 1.5, 2, 3)
MAKEUP_RULES = ("tags", "min_share", "min_units", "decay", "only_with", "upgrade", "never_with")
BATTLES = ("assault", "pack", "siege", "waves")
GROUPS = ("Van", "ace", "guards", "relief")
# Between them, the full campaigns of these seeds set every key.
FULL_SEEDS = range(12)


def case(seed):
    """A (campaign, request) pair."""
    rng = random.Random(seed)
    made = campaign(rng)
    return made, request(rng, made)


def inputs_case(seed):
    """A (campaign, request) pair with inputs and memory."""
    rng = random.Random(seed)
    made = inputs_campaign(rng)
    return made, inputs_request(rng, made)


def makeup_case(seed):
    """A (campaign, request) pair with rules for a force's make-up."""
    rng = random.Random(seed)
    made = makeup_campaign(rng)
    return made, makeup_request(rng, made)


CASES = (case, inputs_case, makeup_case)  # those of one force


def campaign(rng):
    """Two factions, three armies, five lists, and the missions `battle` and `scripted`."""
    units = {name: _unit(rng) for name in UNITS}
    if rng.random() < 0.3:
        units[rng.choice(UNITS)]["cost"] = 0
    factions = {
        name: _some(rng, progress=(0.15, _window(rng)), weight=(0.4, _weight(rng)))
        for name in ("pirates", "rebels")
    }
    armies = {name: _army(rng, factions, units) for name in ("ambush", "patrol", "raid")}
    lists = {f"list_{n}": _list(rng, units) for n in range(5)}
    picked = rng.sample(sorted(armies), rng.randint(1, 3))
    flags = sorted({flag for table in lists.values() for flag in table.get("flags", ())})
    wanted = {"faction": "pirates", "flags": [flag for flag in flags if rng.random() < 0.7]}
    wanted |= _some(rng, spread_pct=(0.6, rng.choice((0, 10, 25, 50))))
    missions = {
        "battle": {"budget": _budget(rng), "armies": {name: _weight(rng) for name in picked}},
        "scripted": {"budget": _budget(rng), "lists": wanted},
    }
    missions["battle"] |= _some(rng, progress=(0.2, _window(rng)))
    return {
        "format": 1,
        "factions": factions,
        "units": units,
        "armies": armies,
        "lists": lists,
        "missions": missions,
    }


def inputs_campaign(rng):
    """`campaign`, with inputs, gates, factors, count curves and armies' `after_pick`."""
    made = campaign(rng)
    _add_inputs(rng, made)
    return made


def makeup_campaign(rng):
    """`campaign` or `inputs_campaign`, with one or several of `MAKEUP_RULES` in each army."""
    made = rng.choice((campaign, campaign, inputs_campaign))(rng)
    _add_makeup(rng, made)
    return made


def battle_campaign(rng):
    """One of the campaigns above, with the missions in `BATTLES`."""
    made = rng.choice((campaign, inputs_campaign, inputs_campaign, makeup_campaign))(rng)
    _add_battles(rng, made)
    return made


def full_campaign(rng):
    """`campaign`, with each of `LAYERS` adding its keys in turn."""
    made = campaign(rng)
    for add in LAYERS:
        add(rng, made)
    return made


def _add_variant(rng, made):
    """The army `heir`, which extends `raid`."""
    entries = {name: {"after_pick": 0} for name in made["armies"]["raid"]["units"]}
    heir = {"extends": "raid", "unset": ["max_units"], "only_tags": [], "units": entries}
    made["armies"]["heir"] = heir
    made["missions"]["battle"]["armies"]["heir"] = _weight(rng)


def _add_rules(rng, made):
    """A design rule for each measure."""
    tags = sorted({tag for unit in made["units"].values() for tag in unit.get("tags", ())})
    subjects = [{"unit": rng.choice(UNITS)}, *({"tag": tag} for tag in tags[:1])]
    measures = (
        {"at_least": 2, "chance_pct": sorted(rng.sample(range(101), 2))},
        {"mean": sorted(rng.sample(range(6), 2))},
        {"share_pct": sorted(rng.sample(range(101), 2)), "progress": [40, 40]},
    )
    made["expect"] = [{"mission": "battle"} | rng.choice(subjects) | each for each in measures]


def _add_labels(rng, made):
    """The keys that change no force."""
    named = [made, *(thing for section in SECTIONS for thing in made[section].values())]
    for thing in named:
        thing |= _some(rng, name=(0.5, f"Name {rng.randrange(100)}"))
    for table in (*named, *made["armies"]["heir"]["units"].values()):
        silence = rng.sample(LINTS, rng.randint(0, 2))
        table |= _some(rng, silence=(0.5, silence), extra=(0.5, {"tier": rng.randint(1, 3)}))


def _add_inputs(rng, made):
    """Inputs of each kind, and the keys that read them."""
    made["inputs"] = {
        "difficulty": {"values": list(LEVELS)} | _some(rng, default=(0.6, rng.choice(LEVELS))),
        "heat": {"range": [-6, 6]} | _some(rng, default=(0.6, rng.randint(-6, 6))),
        "night": {"default": rng.random() < 0.3},
        "players": {"range": [1, 4]},
    }
    for section, chance in zip(SECTIONS, (0.1, 0.07, 0.08, 0.2, 0.15), strict=True):
        for thing in made[section].values():
            thing |= _some(rng, when=(chance, _when(rng, budget=section != "missions")))
            _drop_impossible_gate(made[section].get(thing.get("extends"), {}) | thing)
    for rule in made.get("expect", ()):
        rule |= _some(rng, when=(0.3, _when(rng, budget=False)))
        _drop_impossible_gate(rule)
        for name in made["missions"][rule["mission"]].get("when", ()):  # the two could conflict
            rule.get("when", {}).pop(name, None)
            rule.pop(name, None)
    for faction in made["factions"].values():
        faction |= _some(rng, weight_by=(0.3, _by(rng)))
    for mission in made["missions"].values():
        mission |= _some(rng, budget_by=(0.6, _by(rng, (0.5, 0.75, 0.9, 1.1), budget=False)))
    options = made["missions"]["battle"]["armies"]
    for name, weight in options.items():
        if keys := _some(rng, when=(0.2, _when(rng)), weight_by=(0.4, _by(rng))):
            options[name] = {"weight": weight} | keys
    extended = {army.get("extends") for army in made["armies"].values()}
    for name, army in made["armies"].items():
        army |= _some(rng, after_pick=(0.7, rng.choice((0, 0.1, 0.5, 0.9))))
        if name not in extended:  # an heir may unset max_units, and would keep its factors
            _vary_counts(rng, army, "max_units")
        for limit in army.get("limits", {}).values():
            _vary_counts(rng, limit, "min", "max")
        for entry, line in army["units"].items():
            table = line if isinstance(line, dict) else {"weight": line}
            table |= _some(rng, when=(0.15, _when(rng)), weight_by=(0.35, _by(rng)))
            _vary_counts(rng, table, "min", "max")
            army["units"][entry] = table if len(table) > 1 else line


def _drop_impossible_gate(table):
    """A gate on progress that lies outside the table's own window is an error."""
    gate = table.get("when", {}).get("progress", [0, 100])
    low, high = map(float, gate if isinstance(gate, list) else [gate, gate])
    first, last = table.get("progress", (0, 100))
    if high < first or last < low:
        del table["when"]["progress"]


def _vary_counts(rng, table, *keys):
    for key in keys:
        if count := table.get(key):
            ends = rng.sample((count, count - 1 if key == "min" else count + 2.5), 2)
            curve = [[rng.choice((0, 20)), ends[0]], [rng.choice((70, 100)), ends[1]]]
            by = _by(rng, FACTORS[:-2] if key == "min" else FACTORS)
            table |= _some(rng, **{key: (0.4, curve), f"{key}_by": (0.5, by)})


def _some_inputs(rng, budget):
    names = [*INPUTS, *INPUTS, "number", "progress", *["budget"] * budget]
    return dict.fromkeys(rng.sample(names, rng.choice((1, 1, 1, 2))))


def _when(rng, budget=True):
    def gate(name):
        if name == "difficulty":
            return rng.choice((rng.choice(LEVELS), rng.sample(LEVELS, 2)))
        if name == "night":
            return rng.random() < 0.5
        low, high = sorted(rng.sample(NUMBERS[name], 2))
        return rng.choices((low, [low, high], [low, "inf"], ["-inf", high]), (1, 3, 4, 4))[0]

    return {name: gate(name) for name in _some_inputs(rng, budget)}


def _by(rng, factors=FACTORS, budget=True):
    def curve(along):
        return [[x, rng.choice(factors)] for x in sorted(rng.sample(along, rng.randint(2, 3)))]

    def factor(name):
        if name in NUMBERS:
            return curve(NUMBERS[name])
        values = rng.sample(LEVELS if name == "difficulty" else ("true", "false"), 2)
        return {
            value: curve(NUMBERS["progress"]) if rng.random() < 0.3 else rng.choice(factors)
            for value in values[: rng.randint(1, 2)]
        }

    return {name: factor(name) for name in _some_inputs(rng, budget)}


def _add_makeup(rng, made):
    """One rule alone, or several, for each army that extends no other."""
    for army in made["armies"].values():
        if "extends" in army:
            continue
        rules = rng.sample(MAKEUP_RULES, rng.choice((1, 1, 2, 3, 4, 5, 7)))
        lines = {n: e if isinstance(e, dict) else {"weight": e} for n, e in army["units"].items()}
        if "tags" in rules:
            for line in rng.sample(list(lines.values()), 2):
                line["tags"] = [rng.choice(("leader", "leader", *TAGS))]
        names = {name: _names_brought(made, name, line) for name, line in lines.items()}
        _add_bounds(rng, made, army, rules, sorted(set().union(*names.values()) - set(UNITS)))
        if army.get("fill") != "exact":
            _add_links(rng, made, lines, names, rules)
        if "never_with" in rules:
            _add_rivals(rng, army, lines, names)
        army["units"] = {n: e if len(e) > 1 else army["units"][n] for n, e in lines.items()}


def _names_brought(made, name, line):
    units = [line.get("unit", name), *line.get("escort", ())]
    tags = [tag for unit in units for tag in made["units"][unit].get("tags", ())]
    return {*units, *tags, *line.get("tags", ())}


def _add_bounds(rng, made, army, rules, tags):
    def limit(tag):
        return army.setdefault("limits", {}).setdefault(tag, {})

    if "leader" in tags and rng.random() < 0.6:
        limit("leader").update(rng.choice(({"min": 1, "max": 1}, {"min": 1}, {"max": 1})))
    for tag in rng.sample(tags, min(len(tags), rng.choice((1, 1, 2)))):
        if "min_share" in rules and limit(tag).get("max") != 0:
            limit(tag)["min_share_pct"] = rng.choice((10, 12.5, 25, 30))
        if "decay" in rules:
            limit(tag)["after_pick"] = rng.choice((0.1, 0.5, 0.5, 0.8, 1.5))
    if "min_units" in rules:
        most = army.get("max_units", 5)
        most = min(y for _, y in most) if isinstance(most, list) else most
        army["min_units"] = least = rng.randint(2, int(most))
        if "inputs" in made:
            curve, by = [[0, least - 0.5], [70, least]], _by(rng, FACTORS[:6])
            army |= _some(rng, min_units=(0.4, curve), min_units_by=(0.6, by))


def _add_links(rng, made, lines, names, rules):
    """An entry is only_with what an earlier one brings, so every entry can have a leader."""
    order = rng.sample(sorted(lines), len(lines))
    for place, name in enumerate(order):
        if "only_with" in rules and place and rng.random() < 0.5:
            leaders = rng.choices(order[:place], k=rng.choice((1, 1, 2)))
            lines[name]["only_with"] = sorted({rng.choice(sorted(names[n])) for n in leaders})
    order.sort(key=lambda name: made["units"][lines[name].get("unit", name)]["cost"])
    for place, name in enumerate(order[:-1]):
        if "upgrade" in rules and rng.random() < 0.75:
            lines[name]["upgrade"] = rng.choice(order[place + 1 : place + 3])


def _add_rivals(rng, army, lines, names):
    """The entries that one way to the minimums needs, with their leaders, are never rivals."""
    needed = {name for name, line in lines.items() if "min" in line}
    for tag, limit in army.get("limits", {}).items():
        if limit.keys() & {"min", "min_share_pct"}:
            needed.update([name for name in lines if tag in names[name]][:1])
    for _ in lines:
        wanted = {each for name in needed for each in lines[name].get("only_with", ())}
        needed |= {name for name in lines if names[name] & wanted}
    for _ in range(rng.randint(1, 4)):
        name, other = rng.sample(sorted(lines), 2)
        avoided = rng.choice(sorted(names[other]))
        rivals = {each for each in lines if each != name and avoided in names[each]}
        followed = avoided in lines[name].get("only_with", ())
        if not (followed or (name in needed and rivals & needed)):
            lines[name]["never_with"] = sorted({*lines[name].get("never_with", ()), avoided})


def _add_battles(rng, made):
    """`pack` is small, `siege` and `waves` may draw it, and `assault` draws among missions.

    `waves` has no budget, since each of its groups has one.
    """
    missions, inner = made["missions"], ["battle", "scripted"]
    for name, most, budget in (("pack", 2, 1), ("siege", 4, 3), ("waves", 3, 0)):
        mission = _source(rng, made, inner) if rng.random() < 0.75 else {}
        mission["groups"] = {
            group: _group(rng, made, not budget)
            | (_source(rng, made, inner) if not mission or rng.random() < 0.5 else {})
            for group in rng.sample(GROUPS, rng.randint(most // 2, most))
        }
        if all(
            group.keys() & {"armies", "lists", "missions"} for group in mission["groups"].values()
        ):
            mission = {"groups": mission["groups"]}
        if budget:
            mission["budget"] = _times(_budget(rng), budget + 1)
            mission |= _some(rng, carry_over=(0.35, False))
        missions[name] = mission
        inner = ["battle", "scripted", "pack", "pack"]
    missions["assault"] = {"missions": _options(rng, made, ["battle", "pack", "siege", "waves"])}
    missions["assault"] |= _some(rng, budget=(0.4, _times(_budget(rng), 3)))
    for name in BATTLES:
        mission = missions[name]
        limits = {
            each: {"max": rng.choice((0, 1, 2, 3, 5, [[0, 1], [100, 6.5]]))}
            for each in rng.sample(_names(made), rng.randint(1, 2))
        }
        mission |= _some(rng, limits=(0.4, limits), progress=(0.1, _window(rng)))
        if "inputs" in made:
            _vary(rng, mission, {"budget": FACTORS[2:9]}, budget=False)
            for limit in limits.values():
                limit |= _some(rng, max_by=(0.4, _by(rng, budget=False)))


def _add_heirs(rng, made):
    """Things with several parents, a mission that drops keys, and a rule about a group."""
    missions, group = made["missions"], rng.choice(sorted(made["missions"]["siege"]["groups"]))
    lines = {"reserve": {"unit": "rifles", "weight": _weight(rng), "max": 2}}
    made["armies"]["plain_base"] = {"faction": "rebels", "units": lines}
    more = {"reserve": {"weight": 5}}
    made["armies"]["blend"] = {"extends": ["plain_base", "patrol"], "units": more}
    missions["quiet"] = {"extends": "scripted", "budget": _budget(rng)}
    escort = {"armies": {"blend": 1}, "count": 2}
    missions["escorted"] = {"budget": 500, "groups": {"escort": escort}}
    missions["long_siege"] = {"extends": ["escorted", "siege"], "unset": ["groups.escort.count"]}
    made["expect"].append({"mission": "siege", "group": group, "unit": "apc", "mean": [0, 9]})


def _add_stats(rng, made):
    """Units' stats, and rules about stats, armies and several missions."""
    for unit in made["units"].values():
        stats = _some(rng, damage=(0.6, rng.choice((0, 2.5, 6, 14))), hp=(0.8, rng.choice(COSTS)))
        unit |= _some(rng, stats=(0.9 * bool(stats), stats))
    made["units"]["apc"]["stats"] = {"hp": rng.choice(COSTS), "damage": 1.125}
    army = rng.choice(sorted(made["missions"]["battle"]["armies"]))
    made["expect"] += [
        {"mission": ["battle", "*siege"], "stat": "hp", "mean": [100, rng.choice((900, 1500.5))]},
        {"mission": "pa?k", "stat": "damage", "at_least": 10, "chance_pct": [20, 100]},
        {"mission": ["scripted"], "stat": "spent_pct", "mean": [rng.randint(50, 99), 100]},
        {"stat": "units", "at_least": rng.randint(20, 40), "chance_pct": [0, 5]},
        {"mission": "battle", "army": army, "chance_pct": sorted(rng.sample(range(101), 2))},
    ]


def _group(rng, made, own_budget):
    if own_budget or rng.random() < 0.25:
        group = {"budget": _budget(rng)}
    else:
        group = _some(rng, share=(0.6, _weight(rng) if rng.random() < 0.3 else rng.randint(1, 3)))
    group |= _some(
        rng,
        count=(0.55, rng.choice((2, 2, 3, [[0, 0.5], [80, 3]], [[20, 3], [100, 1]]))),
        chance_pct=(0.35, rng.choice((25, 50, 62.5, 90, [[0, 0], [60, 100]]))),
        progress_offset=(0.3, rng.choice((-100, -25, -10, 10, 35))),
        order=(0.4, rng.randint(-1, 2)),
        progress=(0.1, _window(rng)),
        name=(0.2, f"Group {rng.randrange(100)}"),
        silence=(0.1, ["swarm"]),
        extra=(0.2, {"turn": rng.randint(1, 9)}),
    )
    if "inputs" in made:
        factors = {"count": FACTORS[:-1], "share": FACTORS, "chance_pct": FACTORS}
        _vary(rng, group, factors | {"budget": FACTORS[2:-1]}, budget=not own_budget)
        group.get("count_by", {}).pop("number", None)
        if group.get("count_by") == {}:
            del group["count_by"]
    return group


def _vary(rng, table, factors, budget):
    """A gate, and factors for the keys that the table has."""
    table |= _some(rng, when=(0.15, _when(rng, budget)))
    _drop_impossible_gate(table)
    for key, values in factors.items():
        by = _by(rng, values, budget)
        if budget and rng.random() < 0.4:
            by["number"] = [[1, rng.choice(values)], [3, rng.choice(values)]]
        table |= _some(rng, **{f"{key}_by": (0.45 * (key in table), by)})


def _source(rng, made, missions):
    kind = rng.choices(("armies", "lists", "missions"), (5, 1, 2))[0]
    if kind == "lists":
        return {kind: copy.deepcopy(made["missions"]["scripted"]["lists"])}
    return {kind: _options(rng, made, missions if kind == "missions" else sorted(made["armies"]))}


def _options(rng, made, names):
    options = {}
    for name in rng.sample(names, rng.choice((1, 2, 2, min(3, len(names))))):
        keys = _some(rng, when=(0.2, _when(rng)), weight_by=(0.3, _by(rng)))
        weight = _weight(rng)
        options[name] = {"weight": weight} | keys if keys and "inputs" in made else weight
    return options


def _times(budget, factor):
    return [[x, y * factor] for x, y in budget] if isinstance(budget, list) else budget * factor


def _names(made):
    """Every unit and every tag of a unit."""
    return sorted({*UNITS, *(t for unit in made["units"].values() for t in unit.get("tags", ()))})


# Each changes a campaign in place. Add new ones at the end, so that the others draw as they did.
LAYERS = (
    _add_variant,
    _add_rules,
    _add_labels,
    _add_inputs,
    _add_makeup,
    _add_battles,
    _add_heirs,
    _add_stats,
)


def request(rng, campaign):
    """Keyword arguments for `Campaign.roll`, without the seed."""
    army = rng.choice(sorted(campaign["armies"]))
    kind = rng.choices(("battle", "army", "scripted"), (5, 4, 1))[0]
    made = {"army": army} if kind == "army" else {"mission": kind}
    made["progress"] = rng.choice((rng.randint(0, 100), rng.randrange(0, 101, 10)))
    if kind == "army" or rng.random() < 0.2:
        made["budget"] = rng.choice((rng.randint(30, 700), rng.randrange(300, 701, 10)))
    names = UNITS
    if kind != "scripted":
        made |= _some(rng, fill=(0.3, rng.choice(FILLS)))
        if made.get("fill", "close") == "close":
            made |= _some(rng, tries=(0.2, rng.randint(1, 6)))
        names = sorted({*UNITS, *campaign["armies"][army]["units"]})
    wanted, unwanted = rng.sample(names, 2)
    return made | _some(
        rng, include=(0.15, {wanted: rng.randint(1, 2)}), exclude=(0.15, [unwanted])
    )


def inputs_request(rng, campaign):
    """`request`, with inputs, memory, and tags to include or exclude."""
    made = request(rng, campaign)
    tags = sorted({tag for unit in campaign["units"].values() for tag in unit.get("tags", ())})
    inputs = _some(
        rng,
        difficulty=(0.6, rng.choice(LEVELS)),
        heat=(0.6, rng.choice(NUMBERS["heat"])),
        night=(0.6, rng.random() < 0.5),
        players=(0.6, rng.choice(NUMBERS["players"])),
        number=(0.3, rng.choice(NUMBERS["number"])),
        budget=(0.15, rng.choice(NUMBERS["budget"]) + rng.choice((-1, 0, 1))),
    )
    stock = {name: rng.randint(0, 4) for name in rng.sample([*UNITS, *tags], rng.randint(1, 3))}
    recent = rng.choices([*sorted(campaign["armies"]), "list_0"], k=rng.randint(1, 4))
    made |= _some(rng, inputs=(0.9, inputs), at_most=(0.4, stock), recent=(0.5, recent))
    for tag in tags:
        if (chance := rng.random()) < 0.07:
            made["include"] = made.get("include", {}) | {tag: rng.randint(1, 2)}
        elif chance < 0.11:
            made["exclude"] = [*made.get("exclude", ()), tag]
    return made


def makeup_request(rng, campaign):
    """A request that never asks the exact fill of a campaign with a key that it refuses."""
    made = (inputs_request if "inputs" in campaign else request)(rng, campaign)
    lines = [line for army in campaign["armies"].values() for line in army["units"].values()]
    lines = [line for line in lines if isinstance(line, dict)]
    if made.get("fill") == "exact" and any(e.keys() & {"only_with", "upgrade"} for e in lines):
        made["fill"] = "menace"
    names = sorted({*UNITS, *(tag for line in lines for tag in line.get("tags", ()))})
    return _some(rng, at_most=(0.2, {rng.choice(names): rng.randint(1, 3)})) | made


def battle_request(rng, campaign):
    """`makeup_request`, for one of `BATTLES`."""
    made = makeup_request(rng, campaign)
    made.pop("army", None)
    made.pop("budget", None)
    name = rng.choice((*BATTLES, "siege", "assault"))
    names = _names(campaign)
    more = _some(
        rng,
        budget=(0.2, rng.choice((rng.randint(0, 400), rng.randint(400, 3000)))),
        at_most=(0.15, {rng.choice(names): rng.randint(0, 6)}),
        recent=(0.15, rng.choices(sorted(campaign["armies"]), k=2)),
    )
    return made | more | {"mission": name}


def full_request(rng, campaign):
    """A force or a battle, mostly where the windows of all factions, units and armies are open."""
    made = rng.choice((makeup_request, battle_request))(rng, campaign)
    things = [thing for section in SECTIONS[:3] for thing in campaign[section].values()]
    firsts, lasts = zip(*(thing.get("progress", (0, 100)) for thing in things), strict=True)
    return made | _some(rng, progress=(0.8, rng.randint(max(firsts), min(lasts))))


def shuffled(value, rng):
    """The same campaign with the keys of every table in another order."""
    if not isinstance(value, dict):
        return value
    return {key: shuffled(value[key], rng) for key in rng.sample(list(value), len(value))}


def scaled(campaign, factor):
    """The same campaign with every entry's weight multiplied by `factor`."""
    result = copy.deepcopy(campaign)
    for army in result["armies"].values():
        for name, line in army["units"].items():
            line = line if isinstance(line, dict) else {"weight": line}
            weight = line["weight"]
            curved = isinstance(weight, list)
            weight = [[x, y * factor] for x, y in weight] if curved else weight * factor
            army["units"][name] = line | {"weight": weight}
    return result


def _some(rng, **options):
    """A table in which each `key=(chance, value)` is present with that chance."""
    return {key: value for key, (chance, value) in options.items() if rng.random() < chance}


def _window(rng):
    return [rng.choice((0, 0, 10, 20, 40)), rng.choice((40, 60, 80, 100, 100))]


def _weight(rng):
    if rng.random() < 0.75:
        return rng.choice(WEIGHTS)
    xs = sorted(rng.sample(range(0, 101, 10), rng.randint(2, 3)))
    return [[x, y] for x, y in zip(xs, rng.sample((0, 1, 4, 10, 25, 40), len(xs)), strict=True)]


def _budget(rng):
    if rng.random() < 0.5:
        return rng.randrange(250, 701, 10)
    return [
        [rng.choice((0, 10)), rng.randint(150, 400)],
        [rng.choice((70, 100)), rng.randint(400, 700)],
    ]


def _unit(rng):
    tags = rng.sample(TAGS, rng.choice((1, 1, 2)))
    return {"cost": rng.choice(COSTS)} | _some(
        rng, tags=(0.85, tags), progress=(0.15, _window(rng))
    )


def _entry(rng, unit, units):
    escort = {rng.choice([other for other in UNITS if other != unit]): rng.choice((1, 1, 2))}
    line = {"weight": _weight(rng)} | _some(
        rng,
        after_pick=(0.6, rng.choice((0, 0.2, 0.5, 0.8, 0.8, 1.5))),
        max=(0.2, rng.randint(1, 3)),
        min=(0.1, rng.choice((1, 1, 2))),
        max_share_pct=(0.15, rng.choice((20, 35, 50, 75))),
        escort=(0.15, escort),
    )
    if units[unit]["cost"] == 0 and line.get("after_pick") != 0:
        line.setdefault("max", rng.randint(1, 3))
    if "min" in line and "max" in line:
        line["min"] = min(line["min"], line["max"])
    if "min" not in line and rng.random() < 0.04:
        line["weight"] = 0
    return line


def _limit(rng):
    least = rng.choice((1, 1, 2, 3))
    most = least + rng.randint(0, 2)
    share = rng.choice((30, 50, 70))
    limit = _some(rng, min=(0.5, least), max=(0.4, most), max_share_pct=(0.3, share))
    return limit or {"max": most - 1}


def _army(rng, factions, units):
    lines = {}
    for unit in rng.sample(UNITS, rng.randint(2, 6)):
        line = _entry(rng, unit, units)
        lines[unit] = line["weight"] if len(line) == 1 else line
    if rng.random() < 0.3:
        unit = rng.choice(UNITS)
        lines[rng.choice(("a_spare", "the_spare"))] = {"unit": unit} | _entry(rng, unit, units)
    tags = sorted({tag for unit in units.values() for tag in unit.get("tags", ())})
    fill = rng.choice(FILLS)
    army = {"faction": rng.choice(sorted(factions)), "units": lines} | _some(
        rng,
        fill=(0.5 if fill == "close" else 0.8, fill),
        tries=(0.3 if fill == "close" else 0, rng.randint(1, 8)),
        progress=(0.15, _window(rng)),
        max_units=(0.25, rng.randint(2, 7)),
        only_tags=(0.12 if tags else 0, rng.sample(tags, min(2, len(tags)))),
    )
    limits = {tag: _limit(rng) for tag in tags if rng.random() < 0.3}
    return army | ({"limits": limits} if limits else {})


def _list(rng, units):
    held = {unit: rng.randint(1, 3) for unit in rng.sample(sorted(units), rng.randint(1, 3))}
    table = {"faction": rng.choice(("pirates", "pirates", "pirates", "rebels")), "units": held}
    flags = rng.sample(FLAGS, rng.choice((1, 1, 2)))
    return table | _some(rng, flags=(0.6, flags), progress=(0.15, _window(rng)))
