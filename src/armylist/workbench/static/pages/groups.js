// A mission's groups, the split of its budget among them, and its limits over the whole battle.
import { groupName, ownGroups, sourceKey } from "../core/battles.js";
import { allTags, choicesOf, dig, editsFor, keyOf, linkTo, nameOf, originOf, stored } from "../core/campaign.js";
import { h } from "../core/dom.js";
import { meanText, percent, range, whole } from "../core/format.js";
import { notesOnInputs } from "../core/inputs.js";
import { app, drop, put } from "../core/store.js";
import { askCreateGroup, askDeleteGroup, askRenameGroup } from "../dialogs/groups.js";
import { button, card, hint, icon, iconButton, table } from "../widgets/bits.js";
import { commonFields } from "../widgets/collections.js";
import { isCurve } from "../widgets/curve.js";
import { scaled, withFactors } from "../widgets/factors.js";
import { assign, change, errorsAt, field, number, pair, remove, select, text, tick } from "../widgets/fields.js";
import { addMenu } from "../widgets/menus.js";
import { curveButton, expandButton, isOpen } from "../widgets/weight.js";
import { whenField } from "../widgets/when.js";
import { addLine, listFields, sourceMenu, weightTable } from "./sources.js";

const OWN_BUDGET = 200; // for a group that is given one while it is not in play
const COPIES_DRAWN = 60; // past this, the bar has one part for each group
const NO_SHARE = "This mission has no budget to share, so each mission that is drawn brings its own.";
const SUPPLIES = [
  ["share", "A share of the mission's budget"],
  ["budget", "A budget of its own"],
];

/** @param {string} mission @param {string} group */
const tintOf = (mission, group) =>
  `--tint: oklch(0.68 0.11 ${250 + 137 * Object.keys(stored(["missions", mission, "groups"])).indexOf(group)});`;
/** @param {Path} path */
const supplyKey = (path) => (stored([...path, "budget"]) === null ? "share" : "budget");
/** @param {Part[]} copies */
const total = (copies) => copies.reduce((sum, copy) => sum + copy.supply, 0);

/** @param {string} mission @param {Part[]} split */
function splitBar(mission, split) {
  const paid = split.filter((copy) => copy.supply && stored(["missions", mission, "groups", copy.group]));
  const byGroup = (copies) =>
    [...new Set(copies.map((copy) => copy.group))].map((group) => {
      const own = copies.filter((copy) => copy.group === group);
      return { ...own[0], number: 0, supply: total(own) };
    });
  const part = ({ group, number, supply, chance, drawn }) => {
    const name = `${groupName(mission, group)}${number ? ` ${number}` : ""}`;
    const there = chance < 1 ? `, there ${percent(chance)} of the time` : "";
    const title = `${name}: ${whole(supply)} supply${drawn ? " on average" : ""}${there}`;
    const style = `${tintOf(mission, group)} flex: ${supply}`;
    return h("i", { title, class: chance < 1 && "maybe", style }, supply / total(paid) > 0.05 && whole(supply));
  };
  const section = (own, words) => {
    const copies = paid.filter((copy) => copy.own === own);
    return (
      copies.length > 0 &&
      h(
        "div",
        { style: `flex: ${total(copies)}` },
        h("div.parts", (paid.length > COPIES_DRAWN ? byGroup(copies) : copies).map(part)),
        h("small", h("b", whole(total(copies))), ` ${words}`),
      )
    );
  };
  const shared = section(false, "shared");
  const own = section(true, shared ? "on top" : "in their own budgets");
  const absent = shared ? " The others then get its share, unless it has a budget of its own." : "";
  return [
    h("div.split", { role: "group", "aria-label": "Budget split" }, shared, own),
    paid.some((copy) => copy.chance < 1) && hint(`A striped copy may be absent.${absent}`),
  ];
}

/** Swap two neighbours' orders. If some groups have the same order, number them all.
 * @param {string} mission @param {string} group @param {number} step */
function move(mission, group, step) {
  const [ids, path] = [ownGroups(mission), ["missions", mission, "groups"]];
  const orderOf = (id) => stored([...path, id, "order"]);
  const from = ids.indexOf(group);
  const moved = ids.with(from, ids[from + step]).with(from + step, group);
  const orders = new Set(ids.map(orderOf)).size === ids.length ? ids.map(orderOf) : [...ids.keys()];
  return change([...path, group, "order"], () =>
    moved.flatMap((id, n) => (orderOf(id) === orders[n] ? [] : [put([...path, id, "order"], orders[n])])),
  );
}

/** A share or a budget, and not both. @param {Path} path @param {string} key @param {number} supply */
function switchSupply(path, key, supply) {
  const budget = [...path, "budget"];
  const shares = ["share", "share_by"].map((each) => [...path, each]);
  return change(budget, () =>
    key === "budget"
      ? [put(budget, supply), ...shares.filter((each) => dig(app.state.written, each) !== undefined).map(drop)]
      : [budget, [...path, "budget_by"]].flatMap((each) => editsFor(each, undefined)),
  );
}

/** @param {Path} path @param {Part[]} copies */
function details(path, copies) {
  const [, mission, , id] = path;
  /** @type {BoundField} */
  const bound = (key, label, control) => field("Group", [...path, key], label, control);
  const [key, source] = [supplyKey(path), sourceKey(path)];
  const supply = (to, label) =>
    h(
      "div.stack.varying",
      select(to, "Supply from", SUPPLIES, (other) => switchSupply(path, other, copies[0]?.supply || OWN_BUDGET), key),
      (key === "share" ? scaled : withFactors())(to, label),
    );
  return [
    bound("count", "Copies", withFactors({ whole: true, never: ["number"] })),
    bound(key, key === "share" ? "Share" : "Own budget", supply),
    bound("chance_pct", "Chance, in %", scaled),
    h(
      "div.field",
      h("div.label", "Draws from"),
      h(
        "div.control",
        h(
          "div.row",
          sourceMenu(path, "Draws from", "The same as the mission"),
          source && source !== "lists" && addLine(path, source),
        ),
        !source && errorsAt([...path, "armies"]),
      ),
    ),
    source === "lists" ? listFields(path) : source && h("div.inner", weightTable(path, source)),
    bound("progress_offset", "Progress offset", number),
    bound("progress", "In play", pair),
    whenField("Group", path),
    bound("order", "Order", number),
    bound("name", "Name", (to, label) => text(to, label, { placeholder: id })),
    commonFields("Group", path),
    h(
      "div.actions",
      button("Rename the group", () => askRenameGroup(mission, id)),
      button("Delete the group", () => askDeleteGroup(mission, id), { class: "danger" }),
    ),
  ];
}

/** What a group draws from, as links. @param {Path} path */
function drawnLinks(path) {
  const [group, source] = [stored(path), sourceKey(path)];
  const link = (kind, id) => h("a", { href: linkTo(kind, id), title: nameOf(kind, id) }, nameOf(kind, id));
  if (source === "lists") return ["lists of ", link("factions", group.lists.faction)];
  return source ? Object.keys(group[source]).map((id, n) => [n > 0 && ", ", link(source, id)]) : [];
}

/** @param {Path} path */
function notesOn(path) {
  const group = stored(path);
  return [
    String(group.progress) !== "0,100" && `progress ${range(group.progress)}`,
    group.progress_offset !== 0 && `offset ${group.progress_offset}`,
    ...notesOnInputs(group),
  ].filter(Boolean);
}

const HEADS = [
  ["Group"],
  ["Copies", { class: "count" }],
  ["Share or budget", { class: "count wider" }],
  ["Chance, %", { class: "count" }],
  ["Supply each", { class: "figure wider", title: "With every copy there, and nothing passed on" }],
  ["Fielded", { class: "figure", title: "The mean number of copies in a battle" }],
  ["", { class: "moves" }],
  ["", { class: "end" }],
];

/** @param {string} mission @param {string} id @param {Odds | null} odds */
function rows(mission, id, odds) {
  const [path, name, ids] = [["missions", mission, "groups", id], groupName(mission, id), ownGroups(mission)];
  const copies = (odds?.split ?? []).filter((copy) => copy.group === id);
  const supplies = copies.map((copy) => copy.supply);
  const cell = (key, label, after = "") => {
    const [to, full] = [[...path, key], `${label} of ${name}`];
    return h("td", h("div.row", isCurve(to) ? curveButton(to, full, path) : number(to, full), h("small", after)));
  };
  const [drawn, notes, key] = [drawnLinks(path), notesOn(path).join(" · "), supplyKey(path)];
  const errors = isOpen(path) ? errorsAt(path, Object.keys(stored(path))) : errorsAt(path);
  const wide = (content) => h("td", { colspan: HEADS.length }, content);
  const arrow = (step, word) =>
    iconButton(word, `Move ${name} ${word}`, () => move(mission, id, step), {
      disabled: ids[ids.indexOf(id) + step] === undefined,
    });
  return [
    h(
      "tr",
      { key: id, "data-path": keyOf(path), "data-group": id, class: odds?.split && !copies.length && "out" },
      h(
        "th.who",
        { scope: "row" },
        h("div.named", { title: name }, h("i.swatch", { style: tintOf(mission, id) }), h("span", name)),
        h("small", { title: notes }, drawn, drawn.length > 0 && notes && " · ", notes),
      ),
      cell("count", "Copies"),
      copies.some((copy) => copy.drawn) && stored([...path, "share"]) === 1
        ? h("td", { title: NO_SHARE }, h("small", "of what it draws"))
        : cell(key, key === "share" ? "Share" : "Budget", key === "share" ? "share" : "supply"),
      cell("chance_pct", "Chance"),
      h("td.figure", supplies.length ? range([Math.min(...supplies), Math.max(...supplies)]) : "–"),
      h("td.figure", odds?.battle && meanText(dig(odds.battle.groups, [id]) ?? 0)),
      h("td.moves", arrow(-1, "up"), arrow(1, "down")),
      h("td.end", expandButton(path, name)),
    ),
    errors.length > 0 && h("tr.under", { key: id }, wide(errors)),
    isOpen(path) && h("tr.details", { key: id }, wide(details(path, copies))),
  ];
}

/** @param {string} mission @param {Odds | null} odds */
export function groupsCard(mission, odds) {
  const [path, ids] = [["missions", mission], ownGroups(mission)];
  return card(
    "Groups",
    button([icon("add"), "Add a group"], () => askCreateGroup(mission)),
    ids.length
      ? [
          odds?.split && splitBar(mission, odds.split),
          table(
            HEADS,
            ids.map((id) => rows(mission, id, odds)),
          ),
        ]
      : hint("None of its own. With groups, each copy draws a mission."),
    errorsAt([...path, "groups"], ids),
  );
}

/** @param {BoundField} bound */
export const carryOver = (bound) => bound("carry_over", "Carry over", tick);

/** @param {string} mission */
export function limitsCard(mission) {
  const path = ["missions", mission, "limits"];
  const held = Object.keys(stored(path));
  const names = new Map(
    [...allTags().map((tag) => [tag, `any ${tag} (tag)`]), ...choicesOf("units")].map(([a, b]) => [a, b]),
  );
  const row = (name) => {
    const label = `At most ${names.get(name) ?? name}`;
    const control = (to) => [
      withFactors({ whole: true })(to, label),
      iconButton("close", `Remove the limit on ${name}`, () => remove([...path, name], path.length), {
        "data-origin": originOf([...path, name]),
      }),
    ];
    return field("BattleLimit", [...path, name, "max"], label, control);
  };
  return card(
    "Limits over the whole battle",
    addMenu(
      "Limit a unit or tag",
      [...names].filter(([name]) => !held.includes(name)),
      (name) => assign([...path, name], { max: 1 }),
    ),
    held.length ? held.map(row) : hint("For example: one boss, however many groups could bring one."),
    errorsAt(path, held),
    held.map((name) => errorsAt([...path, name], ["max", "max_by"])),
  );
}
