// What a mission or a group draws from: armies, hand-written lists or other missions.
import { SOURCES, battleOf, sourceKey } from "../core/battles.js";
import { choicesOf, dig, editsFor, heirsOf, idsOf, keyOf, nameOf, originOf, stored } from "../core/campaign.js";
import { h } from "../core/dom.js";
import { percent, whole } from "../core/format.js";
import { notesOnInputs } from "../core/inputs.js";
import { app, drop, edit, orToast, put } from "../core/store.js";
import { askCreate } from "../dialogs/naming.js";
import { button, hint, meter, named, table, tint } from "../widgets/bits.js";
import { words } from "../widgets/collections.js";
import { peak } from "../widgets/curve.js";
import { scaled } from "../widgets/factors.js";
import { assign, change, errorsAt, field, number, select } from "../widgets/fields.js";
import { LONG, longList } from "../widgets/long.js";
import { addMenu } from "../widgets/menus.js";
import { expandButton, isOpen, sliderMax, weightCell } from "../widgets/weight.js";
import { whenField } from "../widgets/when.js";

export const SOURCE_TITLES = { armies: "Armies", lists: "Hand-written lists", missions: "Missions" };

/** Those that a mission can draw: none that leads back to it, or to a mission that is based on it.
 * @param {string} mission */
export function drawable(mission) {
  const family = new Set([mission]);
  for (const parent of family) for (const id of heirsOf("missions", parent)) family.add(id);
  return choicesOf("missions").filter(
    ([id]) => ![id, ...(battleOf(id)?.missions ?? [])].some((each) => family.has(each)),
  );
}

/** What each source starts as, if the campaign has anything for it. @param {string} mission */
function starts(mission) {
  const [[army], [list], [other]] = [idsOf("armies"), idsOf("lists"), drawable(mission)];
  return {
    armies: army && { [army]: 10 },
    lists: list && { faction: stored(["lists", list, "faction"]) },
    missions: other && { [other[0]]: 10 },
  };
}

/** Setting one source removes the others. With no `key`, none is left. @param {Path} path @param {string} key */
export function switchTo(path, key, value = starts(path[1])[key]) {
  const others = SOURCES.filter((other) => other !== key).map((other) => [...path, other]);
  return change([...path, sourceKey(path) ?? "armies"], () =>
    key
      ? [put([...path, key], value), ...others.filter((other) => dig(app.state.written, other)).map(drop)]
      : others.flatMap((other) => editsFor(other, undefined)),
  );
}

/** `none` is the text for having no source, where that is allowed. @param {Path} path @param {string} label */
export function sourceMenu(path, label, none = "") {
  const [held, possible] = [sourceKey(path), starts(path[1])];
  const choices = SOURCES.filter((key) => key === held || possible[key]).map((key) => [key, SOURCE_TITLES[key]]);
  const all = none ? [["", none], ...choices] : choices;
  return select([...path, held ?? "armies"], label, all, (key) => switchTo(path, key), held ?? "");
}

/** @param {Kind} kind @param {string} id @param {Odds | null} odds */
function picked(kind, id, odds) {
  const key = kind === "missions" ? "missions" : "armies";
  const of = (/** @type {Figures | null} */ figures) =>
    figures?.battle ? dig(figures.battle.whole, [key, id])?.chance : dig(figures, ["armies", id]);
  const [chance, out] = [of(odds), odds?.battle ? "Not in any sampled battle" : dig(odds, ["out", id])];
  if (chance === undefined) return h("td.reason", { title: out }, out);
  const shown = dig(odds?.battle?.whole, [key, id])?.shown ?? percent(chance);
  return h("td.chance", meter(chance, shown, tint(kind, id), odds?.saved ? (of(odds.saved) ?? 0) : undefined));
}

/** @param {Path} path */
const chanceHead = (path) => [
  battleOf(path[1]) ? "Chance to be in the battle" : "Chance to be picked",
  { class: "chance wide" },
];

/** A new line starts level with the heaviest. @param {Path} path */
const startingWeight = (path) => Math.max(0, ...Object.values(stored(path)).map((line) => peak(line.weight))) || 10;

/** For an army that no mission uses. @param {string} army */
export function giveToMission(army) {
  const props = { "data-path": keyOf(["armies", army]) };
  const takers = choicesOf("missions").filter(([id]) => sourceKey(["missions", id]) === "armies");
  const give = (id) => {
    const lines = ["missions", id, "armies"];
    orToast(
      edit(`add ${nameOf("armies", army)} to ${nameOf("missions", id)}`, [
        put([...lines, army], startingWeight(lines)),
      ]),
    );
  };
  return [
    addMenu("Give it to a mission", takers, give, props),
    button("New mission", () => askCreate("missions", { armies: army }), props),
  ];
}

/** @param {Path} path @param {"armies" | "missions"} kind */
export function addLine(path, kind) {
  const lines = stored([...path, kind]);
  const others = (kind === "armies" ? choicesOf(kind) : drawable(path[1])).filter(([id]) => !Object.hasOwn(lines, id));
  const label = kind === "armies" ? "Add an army" : "Add a mission";
  return addMenu(label, others, (id) => assign([...path, kind, id], startingWeight([...path, kind])));
}

/** Armies or missions, by weight. Without `odds` it has no column of chances.
 * @param {Path} owner @param {"armies" | "missions"} kind @param {Odds | null} [odds] */
export function weightTable(owner, kind, odds) {
  const path = [...owner, kind];
  /** @type {ById<Weighted>} */
  const lines = stored(path);
  const top = sliderMax(Object.values(lines).map((line) => line.weight));
  const group = owner.length > 2 && owner[3];
  const heads = [
    [kind === "armies" ? "Army" : "Mission"],
    ["Weight", { class: "weight wide" }],
    ...(odds === undefined ? [] : [chanceHead(path)]),
    ["", { class: "end" }],
  ];
  const rows = (id) => {
    const [row, name] = [[...path, id], `${nameOf(kind, id)}${group ? ` in ${group}` : ""}`];
    const remove = button(`Remove from the ${group ? "group" : "mission"}`, () => assign(row, undefined), {
      class: "danger",
    });
    const faction = kind === "armies" ? [nameOf("factions", stored(["armies", id, "faction"]))] : [];
    const notes = [...faction, ...notesOnInputs(lines[id])].join(" · ");
    const errors = errorsAt(row, isOpen(row) ? Object.keys(lines[id]) : []);
    const wide = (...content) => h("td", { colspan: heads.length }, content);
    return [
      h(
        "tr",
        { key: id, "data-path": keyOf(row), "data-origin": originOf(row), style: tint(kind, id) },
        h("th.who", { scope: "row" }, named(kind, id), h("small", { title: notes }, notes)),
        h("td", weightCell([...row, "weight"], `Weight of ${name}`, top, row)),
        odds !== undefined && picked(kind, id, odds),
        h("td.end", expandButton(row, name)),
      ),
      errors.length > 0 && h("tr.under", { key: id }, wide(errors)),
      isOpen(row) &&
        h(
          "tr.details",
          { key: id },
          wide(
            field("MissionArmy", [...row, "weight"], "Weight", scaled),
            whenField("MissionArmy", row),
            h("div.actions", remove),
          ),
        ),
    ];
  };
  return [table(heads, Object.keys(lines).map(rows)), errorsAt(path, Object.keys(lines))];
}

/** The supply that a list costs. @param {string} id */
export const listTotal = (id) =>
  Object.entries(stored(["lists", id, "units"])).reduce(
    (sum, [unit, count]) => sum + count * stored(["units", unit, "cost"]),
    0,
  );

/** Every list of the faction, the cheapest first, with its chance or why it is out.
 * Of many, those whose flags it allows come first.
 * @param {Path} path @param {Odds | null} odds */
function listTable(path, odds) {
  const faction = stored([...path, "faction"]);
  const ids = idsOf("lists").filter((id) => stored(["lists", id, "faction"]) === faction);
  if (!ids.length) return hint(`${nameOf("factions", faction)} has no hand-written lists yet.`);
  const row = (id) =>
    h(
      "tr",
      { key: id, class: dig(odds, ["out", id]) && "out" },
      h("th.who", { scope: "row" }, named("lists", id), h("small", stored(["lists", id, "flags"]).join(", "))),
      h("td.figure", whole(listTotal(id))),
      picked("lists", id, odds),
    );
  const heads = [["List"], ["Total", { class: "figure wider" }], [chanceHead(path)[0], { class: "chance half" }]];
  const flagsOf = (id) => stored(["lists", id, "flags"]);
  const isAsked = (id) => Number(flagsOf(id).every((flag) => stored([...path, "flags"]).includes(flag)));
  const order = (a, b) => (ids.length > LONG && isAsked(b) - isAsked(a)) || listTotal(a) - listTotal(b);
  const textsOf = (id) => [id, nameOf("lists", id), ...flagsOf(id)];
  const first = Math.min(Math.max(ids.filter(isAsked).length, 1), 100);
  return longList("lists", ids.toSorted(order), textsOf, (shown) => table(heads, shown.map(row)), first);
}

/** Without `odds` it has no table of lists. @param {Path} owner @param {Odds | null} [odds] */
export function listFields(owner, odds) {
  const path = [...owner, "lists"];
  const bound = (key, label, control) => field("ListChoice", [...path, key], label, control);
  const flags = [...new Set(Object.values(app.state.resolved.lists).flatMap((list) => list.flags))];
  return [
    bound("faction", "Faction", (key, label) => select(key, label, choicesOf("factions"))),
    bound("flags", "Flags", words(flags)),
    bound("spread_pct", "Spread", (key, label) => [number(key, label), "%"]),
    odds !== undefined && listTable(path, odds),
    errorsAt(path, ["faction", "flags", "spread_pct"]),
  ];
}
