// The inputs that the game passes with a request, and what reads each.
import { KINDS, at, editsFor, keyOf, linkTo, nameOf, stored } from "../core/campaign.js";
import { h } from "../core/dom.js";
import { listed } from "../core/format.js";
import { declaredInputs, valuesOf } from "../core/inputs.js";
import { app, set } from "../core/store.js";
import { INPUT_KINDS, askCreateInput, askRenameInput } from "../dialogs/inputs.js";
import { askDelete } from "../dialogs/naming.js";
import { button, card, hint, icon, iconButton } from "../widgets/bits.js";
import { assign, box, change, field, number, pair, select } from "../widgets/fields.js";
import { longList } from "../widgets/long.js";
import { pageHead } from "./frame.js";

/** @type {Control} */
function values(path, label) {
  const [held, first] = [at(path), path.with(-1, "default")];
  const add = (typed) => (typed.trim() ? editsFor(path, [...new Set([...at(path), ...listed(typed)])]) : []);
  const remove = (value) =>
    change(path, () => [
      ...editsFor(
        path,
        held.filter((other) => other !== value),
      ),
      ...(stored(first) === value ? editsFor(first, undefined) : []),
    ]);
  const chip = (value) =>
    h(
      "span.chip",
      { key: value },
      button(value, () => askRenameInput([...path, value]), {
        class: "word",
        title: "Rename",
        "aria-label": `Rename ${value}`,
      }),
      held.length > 1 && iconButton("close", `Remove ${value}`, () => remove(value)),
    );
  return h(
    "div.chips",
    held.map(chip),
    box(path, "", add, { "aria-label": `Add to ${label}`, placeholder: "Add…", adds: true }),
  );
}

/** @param {Input} input @returns {Control} */
const defaultOf = (input) => (path, label) => {
  if (input.kind === "number") return number(path, label, { placeholder: input.first });
  const choices = valuesOf(input).map((value) => [`${value}`, `${value}`]);
  const act = (value) => assign(path, input.kind === "switch" ? value === "true" : value);
  return select(path, label, choices, act, input.default);
};

/** @param {Input} input */
function readers({ id: name, read_by: paths }) {
  const link = ([kind, id]) =>
    kind === "expect"
      ? h("a.named", { href: linkTo("rules") }, h("span", `Rule ${id + 1}`))
      : h("a.named", { href: linkTo(kind, id) }, h("small", KINDS[kind].one), h("span", nameOf(kind, id)));
  const none = hint("Nothing yet. On a mission or an army, use “Vary by an input” or “Only when”.");
  const textsOf = ([kind, id]) => (kind === "expect" ? ["rule", id + 1] : [KINDS[kind].one, id, nameOf(kind, id)]);
  const draw = (shown) => h("div.readers", shown.length ? shown.map(link) : none);
  return h("div.field", h("div.label", "Read by"), h("div", longList(`readers of ${name}`, paths, textsOf, draw)));
}

/** @param {Input} input */
function inputCard(input) {
  const path = ["inputs", input.id];
  /** @type {BoundField} */
  const bound = (key, label, control) => field("Input", [...path, key], label, control);
  return h(
    "div",
    { key: input.id, role: "group", "aria-label": `Input ${input.id}`, "data-path": keyOf(path), tabindex: -1 },
    card(
      input.id,
      [
        h("small", INPUT_KINDS[input.kind]),
        button("Rename", () => askRenameInput(path)),
        button("Delete", () => askDelete("inputs", input.id), { class: "danger" }),
      ],
      input.kind === "choice" && bound("values", "Values", values),
      input.kind === "number" && bound("range", "Range", (key, label) => pair(key, label, [input.first, input.last])),
      bound("default", "Default", defaultOf(input)),
      readers(input),
    ),
  );
}

function builtIn() {
  const { budget } = app.state.inputs;
  const onchange = (event) => set({ builtIn: event.target.checked });
  const offer = h(
    "label.tick",
    h("input", { type: "checkbox", checked: app.builtIn, onchange }),
    "Offer conditions and factors on the budget",
  );
  return card(
    "budget",
    h("small", "Built in"),
    hint("The supply that a force is built with. Use it for units that come and go with the size of the force."),
    budget.read_by.length || declaredInputs().length ? readers(budget) : h("div.links", offer),
  );
}

export function inputsPage() {
  const head = pageHead(
    "Inputs",
    h("span", "Facts that the game passes with a request, such as the difficulty or the number of players."),
    button([icon("add"), "New input"], askCreateInput, { class: "primary" }),
  );
  return [[head, declaredInputs().map(inputCard), builtIn()]];
}
