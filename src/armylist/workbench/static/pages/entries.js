// An army's entries: each weight, and beside it what that weight means.
import { at, byName, choicesOf, dig, entryName, keyOf, nameOf, originOf, stored, unitOf } from "../core/campaign.js";
import { h } from "../core/dom.js";
import { percent, range } from "../core/format.js";
import { notesOnInputs } from "../core/inputs.js";
import { askRenameEntry, assignOrAsk } from "../dialogs/naming.js";
import { button, hint, meter, named, table, tint } from "../widgets/bits.js";
import { commonFields, counts } from "../widgets/collections.js";
import { scaled, scaledCount, withFactors } from "../widgets/factors.js";
import { errorsAt, field, number, revert, select, slider } from "../widgets/fields.js";
import { filtered } from "../widgets/long.js";
import { isOpen, sliderMax, expandButton, weightCell } from "../widgets/weight.js";
import { whenField } from "../widgets/when.js";
import { linkFields, notesOnLinks } from "./links.js";

export const ODDS_HEADS = /** @type {const} */ ([
  ["Chance to appear", { class: "chance", title: "The chance that a force holds at least one" }],
  ["Usual", { class: "figure", title: "The count in four forces out of five" }],
  ["Supply", { class: "figure", title: "Its share of the budget, on average" }],
]);

/** @param {Spread} row @param {string} unit @param {number} [saved] */
export function oddsCells(row, unit, saved) {
  return [
    h("td.chance", meter(row.chance, row.shown, tint("units", unit), saved)),
    h("td.figure", range(row.usual)),
    h("td.figure", percent(row.share)),
  ];
}

/** A count, or the least and the most on its curve. @param {Weight} count */
function countText(count) {
  const all = Array.isArray(count) ? count.map(([, value]) => Math.floor(value)) : [count];
  return range([Math.min(...all), Math.max(...all)]);
}

/** @param {Entry} entry */
function notesOn(entry) {
  const escorts = Object.entries(entry.escort).filter(([, count]) => count > 0);
  return [
    ...escorts.map(([id, count]) => `+ ${count > 1 ? `${count} ` : ""}${nameOf("units", id)}`),
    entry.min !== 0 && `min ${countText(entry.min)}`,
    entry.max !== null && `max ${countText(entry.max)}`,
    ...notesOnInputs(entry),
  ].filter(Boolean);
}

/** The entries that bring this unit as an escort. @param {string} army @param {string} unit */
const escorted = (army, unit) =>
  Object.keys(stored(["armies", army, "units"])).filter(
    (id) => stored(["armies", army, "units", id, "escort", unit]) > 0,
  );

/** The entries of this unit itself. @param {string} army @param {string} unit */
const entriesOf = (army, unit) =>
  Object.keys(stored(["armies", army, "units"])).filter((id) => unitOf(army, id) === unit);

/** @param {Odds | null} odds @param {string} unit */
const savedChance = (odds, unit) => (odds?.saved ? (dig(odds.saved, ["units", unit, "chance"]) ?? 0) : undefined);

/** An entry's row, whose figures count its unit however it comes.
 * @param {Path} path @param {number} top @param {Odds | null} odds */
function rows(path, top, odds) {
  const [, army, , id] = path;
  /** @type {Entry} */
  const entry = stored(path);
  const unit = unitOf(army, id);
  const name = entryName(army, id);
  const weight = [...path, "weight"];
  const after = [...path, "after_pick"];
  const picks = dig(odds, ["entries", id]);
  const row = picks && dig(odds, ["units", unit]);
  const shared = entriesOf(army, unit).length + escorted(army, unit).length > 1;
  const own = shared && picks && `${picks.shown} by this entry`;
  const out = dig(odds, ["entries_out", id]);
  const notes = [unit !== id && id, `cost ${stored(["units", unit, "cost"])}`, ...notesOn(entry)]
    .filter(Boolean)
    .join(" · ");
  const errors = isOpen(path) ? errorsAt(after) : errorsAt(path);
  return [
    h(
      "tr",
      {
        key: id,
        "data-path": keyOf(path),
        "data-entry": id,
        "data-origin": originOf(path),
        style: tint("units", unit),
        class: out && "out",
      },
      h(
        "th.who",
        { scope: "row" },
        named("units", unit),
        h("small", { title: notes }, notes),
        own && h("small", { title: `The figures count every ${nameOf("units", unit)}: ${own} alone` }, own),
        notesOnLinks(army, entry).map((note) => h("small", { title: note }, note)),
      ),
      h("td", weightCell(weight, `Weight of ${name}`, top, path)),
      h(
        "td",
        h(
          "div.dial",
          slider(after, `After pick of ${name}`, Math.max(1, Math.ceil(stored(after))), 0.05),
          number(after, `After pick of ${name}, number`),
        ),
      ),
      row && !out ? oddsCells(row, unit, savedChance(odds, unit)) : h("td.reason", { colspan: 3, title: out }, out),
      h("td.end", expandButton(path, name)),
    ),
    errors.length > 0 && h("tr.under", { key: id }, h("td", { colspan: 7 }, errors)),
    isOpen(path) && h("tr.details", { key: id }, h("td", { colspan: 7 }, details(path, unit, row))),
  ];
}

/** A row for each escort that no entry's row counts. @param {string} army @param {Odds | null} odds */
function escortRows(army, odds) {
  const escorts = Object.values(stored(["armies", army, "units"])).flatMap(({ escort }) =>
    Object.keys(escort).filter((unit) => escort[unit] > 0),
  );
  function row(unit) {
    const [entries, spread] = [entriesOf(army, unit), dig(odds, ["units", unit])];
    if (entries.length && (!spread || entries.some((id) => dig(odds, ["entries", id])))) return null;
    const leaders = escorted(army, unit).map((id) => entryName(army, id));
    return h(
      "tr",
      { key: `escort/${unit}`, "data-escort": unit, class: odds && !spread && "out" },
      h("th.who", { scope: "row" }, named("units", unit), h("small", `cost ${stored(["units", unit, "cost"])}`)),
      h("td.reason", { colspan: 2 }, `Escort of ${leaders.join(", ")}`),
      spread
        ? oddsCells(spread, unit, savedChance(odds, unit))
        : h("td.reason", { colspan: 3 }, odds?.fielded && "no entry brings it here"),
      h("td.end"),
    );
  }
  return byName("units", [...new Set(escorts)]).map(row);
}

/** @param {Spread} spread */
function histogram({ counts: chances }) {
  const tallest = Math.max(...chances);
  const bar = (chance, count) =>
    h("div", h("small", percent(chance)), h("i", { style: `height: ${(44 * chance) / tallest}px` }), `${count}`);
  return h("div.field", h("div.label", "How many"), h("div.histogram", chances.slice(0, 40).map(bar)));
}

function details(path, unit, row) {
  /** @type {BoundField} */
  const bound = (key, label, control) => field("Entry", [...path, key], label, control);
  const after = [...path, "after_pick"];
  return h(
    "div",
    { style: tint("units", unit) },
    row && histogram(row),
    bound("weight", "Weight", scaled),
    whenField("Entry", path),
    bound("min", "At least", withFactors({ whole: true })),
    bound("max", "At most", scaledCount),
    bound("max_share_pct", "Max share of budget", (key, label) => [number(key, label), "%"]),
    bound("escort", "Escort", counts),
    bound("unit", "Unit", (key, label) => select(key, label, choicesOf("units"), undefined, at(key) ?? path[3])),
    commonFields("Entry", path),
    linkFields(path),
    h(
      "div.actions",
      revert(after) && h("span.row", revert(after), "Inherit after pick"),
      originOf(path) === "own" && button("Rename the entry", () => askRenameEntry(path)),
      button(
        "Remove from the army",
        () => assignOrAsk(path, undefined, `Remove ${entryName(path[1], path[3])}?`, "Remove"),
        { class: "danger" },
      ),
    ),
  );
}

/** @param {string} army @param {Odds | null} odds */
export function entryTable(army, odds) {
  const entries = stored(["armies", army, "units"]);
  if (!Object.keys(entries).length)
    return hint("This army has no units yet. Add one, and say how often it should appear.");
  const top = sliderMax(Object.values(entries).map((entry) => entry.weight));
  const heads = [
    ["Unit"],
    ["Weight", { class: "weight" }],
    ["After pick", { class: "after", title: "Multiplies the weight each time that the unit is picked" }],
    ...ODDS_HEADS,
    ["", { class: "end", "aria-label": "More" }],
  ];
  const textsOf = (id) => [
    id,
    entryName(army, id),
    ...entries[id].tags,
    ...stored(["units", unitOf(army, id), "tags"]),
  ];
  const [ids, filter] = filtered("units", Object.keys(entries), textsOf);
  return [
    filter,
    table(
      heads,
      ids.map((id) => rows(["armies", army, "units", id], top, odds)),
      ids.length === Object.keys(entries).length && escortRows(army, odds),
    ),
  ];
}
