// A `when`: for each input that it names, the values that pass.
import { at, editsFor, keyOf, originOf } from "../core/campaign.js";
import { h } from "../core/dom.js";
import { endsOf, offeredInputs, valuesOf } from "../core/inputs.js";
import { app } from "../core/store.js";
import { iconButton } from "./bits.js";
import { NUMERIC, assign, assignAtOnce, boxes, field, numberFor, remove, revert, select } from "./fields.js";
import { addMenu } from "./menus.js";

/** @param {Path} path @param {Input} input @param {string} label */
function ticks(path, input, label) {
  const held = [at(path)].flat();
  const tick = (value) => {
    const checked = held.includes(value);
    const onchange = () => {
      const now = [at(path)].flat();
      const values = input.values.filter((each) => now.includes(each) !== (each === value));
      assignAtOnce(path, values.length === 1 ? values[0] : values);
    };
    const last = checked && held.length === 1;
    return h(
      "label.chip.tick",
      { key: value, "data-origin": originOf(path), title: last && "At least one value must pass" },
      h("input", {
        type: "checkbox",
        "aria-label": `${label} is ${value}`,
        "data-path": keyOf(path),
        checked,
        disabled: last,
        onchange,
      }),
      value,
    );
  };
  return h("div.chips", input.values.map(tick));
}

/** An empty box is an open end. @param {Path} path @param {string} label */
function ends(path, label) {
  const written = (end) => (Number.isFinite(end) ? end : end > 0 ? "inf" : "-inf");
  const read = (typed, index) =>
    typed === undefined ? endsOf(at(path))[index] : (numberFor(path, typed) ?? [-Infinity, Infinity][index]);
  const build = (texts) => {
    const [low, high] = [texts.from, texts.to].map(read);
    return editsFor(path, low === high ? low : [low, high].map(written));
  };
  const [from, to] = endsOf(at(path)).map((end) => (Number.isFinite(end) ? end : ""));
  const part = boxes(path, { from, to }, build);
  const end = (word) => part(word, { "aria-label": `${label} ${word}`, placeholder: "any", ...NUMERIC });
  return h("span.pair", "from", end("from"), "to", end("to"));
}

/** @param {Path} path @param {Input} input @param {string} label */
function wanted(path, input, label) {
  if (input.kind === "choice") return ticks(path, input, label);
  if (input.kind === "number") return ends(path, label);
  const choices = valuesOf(input).map((value) => [`${value}`, `${value}`]);
  return select(path, label, choices, (value) => assign(path, value === "true"));
}

/** What a new gate starts as. It lets everything pass, unless it is on a switch. @param {Input} input */
const start = (input) => ({ choice: input.values, number: [input.first, "inf"], switch: true })[input.kind];

/** @type {Control} */
export function gates(path, label) {
  const held = at(path);
  const hasWindow = Object.hasOwn(at(path.slice(0, -1)), "progress");
  const free = offeredInputs(path).filter(({ id }) => !Object.hasOwn(held, id) && !(id === "progress" && hasWindow));
  const row = (name) =>
    h(
      "div.row",
      { key: name, "data-path": keyOf([...path, name]) },
      h("span", h("b", name), " is"),
      wanted([...path, name], app.state.inputs[name], `${label} ${name}`),
      revert([...path, name]),
      iconButton("close", `Remove the condition on ${name}`, () => remove([...path, name], path.length)),
    );
  return h(
    "div.stack",
    Object.keys(held).map(row),
    addMenu(
      "Add a condition",
      free.map(({ id }) => [id, id]),
      (name) => assign([...path, name], start(app.state.inputs[name])),
      { class: "quiet", "data-path": keyOf(path) },
    ),
  );
}

/** Whether the `when` at this path has anything to show. @param {Path} path */
export const hasGates = (path) => offeredInputs(path).length > 0 || Object.keys(at(path)).length > 0;

/** The field for the `when` of the table at `path`. @param {string} model @param {Path} path */
export const whenField = (model, path) =>
  hasGates([...path, "when"]) && field(model, [...path, "when"], "Only when", gates);
