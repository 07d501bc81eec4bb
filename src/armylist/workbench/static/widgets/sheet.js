// The cells of a sheet that is being imported, with a menu on each header and each problem at its cell.
import { h } from "../core/dom.js";
import { slug } from "../core/format.js";
import { app, set } from "../core/store.js";
import { button, hint, options } from "./bits.js";
import { addMenu } from "./menus.js";

const SHEETS_OPEN = 3; // the others are folded, unless they have a problem
const USUAL = [
  ["Unit", "Unit (its id)"],
  ["Name", "Name"],
  ["Cost", "Cost"],
  ["List", "List or wave"],
  ["Count", "Count"],
  ["Units", "Several units in a cell"],
  ["Faction", "Faction"],
  ["Tags", "Tags"],
];

/** @typedef {(headers: string[], ours: (header: string) => string) => void} MapColumns */

/** @param {string} header @param {string} text @param {string[]} ours @param {string} chosen @param {MapColumns} map */
function columnMenu(header, text, ours, chosen, map) {
  const usual = [
    ["", "Automatic"],
    ["Skip", "Skip it"],
    ...USUAL,
    [`Unit: ${text}`, `How many of “${text}”`],
    [`Stat: ${slug(text)}`, `The stat “${slug(text)}”`],
  ];
  const others = [...new Set([...ours, chosen])].filter((each) => !usual.some(([value]) => value === each));
  return h(
    "select",
    {
      "aria-label": `Column ${header}`,
      "data-origin": chosen ? "overridden" : null,
      value: chosen,
      onchange: (event) => map([header], () => event.target.value),
    },
    options(usual),
    h("optgroup", { label: "Other columns" }, options(others.map((each) => [each, each]))),
  );
}

/** @param {SheetPreview} sheet @param {number} number @param {string[]} ours
 * @param {Map<string, string>} chosen @param {MapColumns} map */
export function sheetView(sheet, number, ours, chosen, map) {
  const title = sheet.name === null ? sheet.file : `${sheet.file}: ${sheet.name}`;
  const hasProblem = sheet.rows.some((row) => row.cells.some((each) => each.problems.length));
  const turned = `sheet ${title}`;
  const isOpen = (number < SHEETS_OPEN || hasProblem) !== app.open.has(turned);
  const cell = ({ text, header, problems }) =>
    h(
      "td",
      { class: [header !== null && "header", problems.length && "wrong"].filter(Boolean).join(" ") },
      h("span", { title: text }, text),
      header !== null && columnMenu(header, text, ours, chosen.get(header) ?? "", map),
      problems.map((problem) => h("p.fault", problem)),
    );
  const grid = () =>
    h(
      "table",
      h(
        "thead",
        h(
          "tr",
          h("td"),
          sheet.columns.map((letter) => h("th", { scope: "col" }, letter)),
        ),
      ),
      h(
        "tbody",
        sheet.rows.map((row) =>
          h("tr", { key: row.number }, h("th", { scope: "row" }, row.number), row.cells.map(cell)),
        ),
      ),
    );
  const left = Object.entries({ row: sheet.rows_left, column: sheet.columns_left })
    .filter(([, count]) => count)
    .map(([word, count]) => `${count} more ${word}${count === 1 ? "" : "s"}`);
  const turn = () => {
    app.open.delete(turned) || app.open.add(turned);
    set();
  };
  return h(
    "section.card",
    { key: title },
    h("header", h("h2", title), button(isOpen ? "Hide" : "Show", turn, { class: "quiet" })),
    isOpen && [h("div.cells", { tabindex: 0 }, grid()), left.length > 0 && hint(`Not shown: ${left.join(" and ")}.`)],
  );
}

/** The quick way to give a table the column that it lacks.
 * @param {NonNullable<Tables["missing"]>} missing @param {MapColumns} map */
export const missingColumn = ({ needed, candidates }, map) =>
  needed === "Unit:"
    ? h(
        "div.row",
        button("Read each of these as a unit", () => map(candidates, (header) => `Unit: ${header}`)),
        hint("Then set any that is not a unit to “Skip it”. Or add your table of units."),
      )
    : addMenu(
        `Choose the ${needed} column`,
        candidates.map((each) => [each, each]),
        (header) => map([header], () => needed),
      );
