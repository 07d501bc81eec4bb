// What the unsaved edits do to the outcomes: `armylist diff`, from the saved file to the draft.
import { call } from "../core/api.js";
import { groupName } from "../core/battles.js";
import { nameOf } from "../core/campaign.js";
import { h } from "../core/dom.js";
import { sentence, whole } from "../core/format.js";
import { set } from "../core/store.js";
import { hint, notesView, table } from "../widgets/bits.js";
import { filtered, firstOf } from "../widgets/long.js";
import { progressOf } from "../widgets/progress.js";

const SUBJECTS = { chance: "units", mean: "units", share: "units", army: "armies", list: "lists", mission: "missions" };
const ROWS = 200;
const HEADS = [["Mission"], ["What"], ["Saved", { class: "figure" }], ["Draft", { class: "figure" }], ["Where"]];

/** @param {OutcomeChange} change */
function what({ mission, kind, subject, label }) {
  const other = kind === "group" ? groupName(mission, subject) || subject : subject;
  const name = SUBJECTS[kind] ? nameOf(SUBJECTS[kind], subject) : other;
  return sentence((kind === "chance" ? "chance of {}" : label).split("{}").join(name));
}

/** @param {OutcomeChange} change @param {boolean} alone */
function row(change, alone) {
  const { mission, before, after, where } = change;
  return h(
    "tr",
    h("th", { scope: "row" }, nameOf("missions", mission), !alone && h("small", change.also)),
    h("td", what(change)),
    h("td.figure", before),
    h("td.figure", h("b", after)),
    h("td", h("small", sentence(where.trim()) || "Everywhere")),
  );
}

/** @param {Answers["outcomes"]} answer */
function changesView({ changes, more, missions, notes }) {
  const textsOf = (change) => [change.mission, nameOf("missions", change.mission), what(change)];
  const count = `${whole(changes.length + more)} changes in ${whole(missions)} mission${missions > 1 ? "s" : ""}.`;
  const [found, filter] = filtered("outcomes", changes, textsOf);
  const isFiltered = found.length < changes.length;
  const [shown, showMore] = firstOf("outcomes", isFiltered ? found : found.filter(({ also }) => also !== null), ROWS);
  const rest = more > 0 ? ` The filter searches the largest ${whole(changes.length)}.` : "";
  const rows = shown.map((change) => row(change, isFiltered));
  return [
    notesView(notes),
    filter && [hint(count, !isFiltered && shown.length < changes.length && " These are the largest.", rest), filter],
    changes.length ? [table(HEADS, rows), showMore] : hint("No outcome changes measurably."),
  ];
}

/** Starts the comparison, and gives a function that shows it. */
export function compareOutcomes() {
  /** @type {() => unknown} */
  let view = () => [
    hint("Comparing the draft with the saved file… You need not wait for this to save."),
    progressOf("outcomes"),
  ];
  call("outcomes", {})
    .then(
      (answer) => (view = () => changesView(answer)),
      (error) => (view = () => hint(`The outcomes could not be compared. ${error.stale ? "" : error.message}`)),
    )
    .then(() => set());
  return () => h("section.outcomes", { "aria-label": "Changed outcomes", tabindex: 0 }, view());
}
