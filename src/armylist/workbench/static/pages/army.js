// An army's page.
import { allTags, choicesOf, dig, heirsOf, keyOf, nameOf, originOf, stored } from "../core/campaign.js";
import { h } from "../core/dom.js";
import { percent, range } from "../core/format.js";
import { notesOnInputs } from "../core/inputs.js";
import { app } from "../core/store.js";
import { askAdd } from "../dialogs/add.js";
import { button, card, hint, icon, iconButton, named, table } from "../widgets/bits.js";
import { charts } from "../widgets/charts.js";
import { words } from "../widgets/collections.js";
import { isCurve } from "../widgets/curve.js";
import { scaledCount, withFactors } from "../widgets/factors.js";
import { assign, errorsAt, field, number, revert, select } from "../widgets/fields.js";
import { addMenu } from "../widgets/menus.js";
import { basedOn, originLegend, parentFields } from "../widgets/parents.js";
import { curveButton, expandButton, isOpen } from "../widgets/weight.js";
import { entryTable } from "./entries.js";
import { settings, thingHead, usersCard } from "./frame.js";
import { chartsFor, requestBar, requestFor, requestNotes, summary } from "./request.js";
import { samples } from "./samples.js";
import { giveToMission } from "./sources.js";

const FILLS = [
  ["close", "Close: the best of a few tries"],
  ["exact", "Exact: spend it all whenever possible"],
  ["menace", "MENACE: as the shipped game does"],
];

/** @param {string} id @param {Odds | null} odds */
function limits(id, odds) {
  const path = ["armies", id, "limits"];
  const held = Object.keys(stored(path));
  const row = (tag) => {
    const own = [...path, tag];
    const cell = (key, label, props) => {
      const [to, name] = [[...own, key], `${label} ${tag}`];
      return h("td", h("div.row", isCurve(to) ? curveButton(to, name, own) : number(to, name, props), revert(to)));
    };
    const seen = dig(odds, ["tags", tag]);
    const errors = isOpen(own) ? errorsAt([...own, "max_share_pct"]) : errorsAt(own);
    const details = () => [
      field("Limit", [...own, "min"], "At least", withFactors({ whole: true })),
      field("Limit", [...own, "max"], "At most", scaledCount),
      field("Limit", [...own, "min_share_pct"], "Min share of budget", (key, label) => [number(key, label), "%"]),
      field("Limit", [...own, "after_pick"], "After pick", number),
    ];
    const limit = stored(["armies", id, "limits", tag]);
    const notes = [
      limit.min_share_pct > 0 && `at least ${limit.min_share_pct}% of budget`,
      limit.after_pick !== 1 && `after pick ${limit.after_pick}`,
      ...notesOnInputs(stored(own)),
    ].filter(Boolean);
    const line = h(
      "tr",
      { key: tag, "data-path": keyOf([...path, tag]) },
      h(
        "th",
        { scope: "row" },
        h("span.chip", { "data-origin": originOf([...path, tag]) }, tag),
        notes.map((note) => h("small.note", note)),
      ),
      cell("min", "At least"),
      cell("max", "At most", { placeholder: "any" }),
      cell("max_share_pct", "Max share of the budget for"),
      h("td.figure", seen && range(seen.usual)),
      h("td.figure", seen && percent(seen.share)),
      h(
        "td.end",
        iconButton("close", `Remove the limit on ${tag}`, () => assign([...path, tag], undefined)),
      ),
      h("td.end", expandButton(own, `the limit on ${tag}`)),
    );
    return [
      line,
      errors.length > 0 && h("tr.under", { key: tag }, h("td", { colspan: 8 }, errors)),
      isOpen(own) && h("tr.details", { key: tag }, h("td", { colspan: 8 }, details())),
    ];
  };
  const heads = [
    ["Tag"],
    ["At least"],
    ["At most"],
    ["Max % of budget"],
    ["Usual", { class: "figure" }],
    ["Supply", { class: "figure" }],
    ["", { class: "end" }],
    ["", { class: "end" }],
  ];
  const free = allTags().filter((tag) => !held.includes(tag));
  return card(
    "Limits by tag",
    addMenu(
      "Limit a tag",
      free.map((tag) => [tag, tag]),
      (tag) => assign([...path, tag], {}),
    ),
    held.length
      ? table(heads, held.map(row))
      : hint("Give units tags such as “support”, then limit how many a force may hold."),
    errorsAt(path, held),
  );
}

/** @param {string} id @param {BoundField} bound */
function armyFields(id, bound) {
  return [
    bound("faction", "Faction", (path, label) => select(path, label, choicesOf("factions"))),
    parentFields(["armies", id], bound),
    bound("fill", "Fill", (path, label) => select(path, label, FILLS)),
    bound("tries", "Tries", (path, label) => number(path, label, { placeholder: "auto" })),
    bound("min_units", "Min units", withFactors({ whole: true })),
    bound("max_units", "Max units", scaledCount),
    bound("after_pick", "After pick", number),
    bound("only_tags", "Only tags", words(allTags())),
  ];
}

/** @param {string} id */
const unusedText = (id) =>
  heirsOf("armies", id).length
    ? `No mission uses ${nameOf("armies", id)} itself. An edit here reaches the armies that are based on it.`
    : `No mission uses ${nameOf("armies", id)} yet.`;

/** @param {string} id */
export function armyPage(id) {
  const request = requestFor("armies", id);
  const { faction, units } = stored(["armies", id]);
  const hasUnits = Object.keys(units).length > 0;
  const add = button([icon("add"), "Add a unit"], () => askAdd({ to: [id] }), {
    "data-path": keyOf(["armies", id, "units"]),
  });
  const main = [
    thingHead("armies", id, named("factions", faction), basedOn(["armies", id])),
    requestBar(request),
    hasUnits && requestNotes(request),
    !request.missions.length && h("div.notice.row", unusedText(id), giveToMission(id)),
    h(
      "div.live",
      { "aria-busy": String(request.busy) },
      card("Units", [originLegend(["armies", id]), add], entryTable(id, request.odds), summary(request)),
    ),
    usersCard("armies", id),
    hasUnits && chartsFor(request),
    limits(id, request.odds),
    settings("armies", id, (bound) => armyFields(id, bound)),
    hasUnits && app.ready && charts("trade", request.subject, { view: request.view }),
  ];
  return [main, samples(request)];
}
