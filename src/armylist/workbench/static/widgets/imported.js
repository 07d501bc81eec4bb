// What an import would give: the units and lists that were read, and the lists beside their armies.
import { h } from "../core/dom.js";
import { meanText, percent, range, whole } from "../core/format.js";
import { diffView } from "../dialogs/saving.js";
import { card, hint, notesView, table } from "./bits.js";

/** @param {ImportResult} result */
export function resultView({ contents, units, lists, diff }) {
  if (diff !== null) return diff ? h("div.inset", diffView(diff)) : hint("These tables change nothing.");
  const unitRow = ({ id, name, cost }) =>
    h("tr", h("td", name, name !== id && h("small", ` ${id}`)), h("td.figure", whole(cost)));
  const listRow = ({ name, progress, units: counts }) =>
    h(
      "tr",
      h("td", name),
      h("td", range(progress)),
      h("td", counts.map(([unit, count]) => `${count} × ${unit}`).join(", ")),
    );
  return [
    hint(`It has ${contents || "nothing"}.`),
    h(
      "div.found",
      units.length > 0 && h("div", table([["Unit"], ["Cost", { class: "figure" }]], units.map(unitRow))),
      lists.length > 0 &&
        h("div", table([["List"], ["Progress"], ["Units", { style: "width: 60%" }]], lists.map(listRow))),
    ),
  ];
}

/** @param {Props} mission */
function missionCard({ name, entries, thirds, points, units }) {
  const row = (label, pairs) =>
    h(
      "tr",
      h("th", { scope: "row" }, label),
      pairs.map(([before, after]) => [h("td.old", before), h("td", after)]),
    );
  const figures = (key, show) => thirds.map((third) => [show(third[key].before), show(third[key].after)]);
  const heading = (label, texts) =>
    h(
      "tr.heading",
      h("th", label),
      texts.map((text) => h("th", { colspan: 2, scope: "colgroup" }, text)),
    );
  return card(
    `Mission ${name}`,
    hint(`Entries to maintain: ${entries.before} in lists, ${entries.after} in the army`),
    h(
      "table.compared",
      h(
        "tbody",
        heading(
          "Over progress",
          thirds.map((third) => range(third.progress)),
        ),
        row(
          "",
          thirds.map(() => [h("b", "Lists"), h("b", "Army")]),
        ),
        row("Mean gap to the budget", figures("budget_miss", percent)),
        row("Different lineups at one progress", figures("lineups", whole)),
        row(
          "Supply that goes to other units",
          thirds.map((third) => ["", percent(third.supply_moved)]),
        ),
        heading(
          "Mean count at one progress",
          points.map(({ progress, budget }) => `${progress}, with a budget of ${whole(budget)}`),
        ),
        units.map((unit) =>
          row(
            unit.name,
            unit.means.map((pair) => pair.map(meanText)),
          ),
        ),
      ),
    ),
  );
}

/** @param {Answers["migrate"]} migration */
export function migrationCards({ missions, notes, broken_rules: broken, result }) {
  const lines = [
    ...broken.map(
      ({ text, before, after }) => `A rule no longer holds: ${text}. It was ${before.shown}, and is ${after.shown}.`,
    ),
    ...notes,
  ];
  return [
    h("p", "A list always brings the same units. An army draws a similar mix by weight, and grows with the budget."),
    notesView(lines),
    missions.map(missionCard),
    result.diff !== null && card("The campaign with armies", null, resultView(result)),
  ];
}
