// A key that takes a curve, together with its `KEY_by`: a factor for each input that it names.
import { at, editsFor, keyOf, removal, stored } from "../core/campaign.js";
import { h } from "../core/dom.js";
import { offeredInputs, valuesOf } from "../core/inputs.js";
import { app } from "../core/store.js";
import { iconButton } from "./bits.js";
import { isCurve, numberOrCurve, peak } from "./curve.js";
import { NUMERIC, assign, box, errorsAt, numberFor, remove, revert } from "./fields.js";
import { addMenu } from "./menus.js";

const USUAL = { budget: 2000, number: 5 }; // where a new curve on a built-in input ends

/** The most that these factors can multiply by. @param {By} by */
export const largestFactor = (by) =>
  Object.values(by)
    .map((factor) => (factor.constructor === Object ? Math.max(1, ...Object.values(factor).map(peak)) : peak(factor)))
    .reduce((product, factor) => product * factor, 1);

/** A new factor changes nothing. @param {Input} input */
function start(input) {
  if (input.kind !== "number") return { [String(valuesOf(input).at(-1))]: 1 };
  return [...new Set([input.first, input.built_in ? USUAL[input.id] : input.last])].map((end) => [end, 1]);
}

/** The factor of one value of a choice or a switch. @param {Path} path @param {string} label */
function ofValue(path, label) {
  const build = (typed) => (typed.trim() ? editsFor(path, numberFor(path, typed)) : removal(path, path.length - 2));
  const control = isCurve(path)
    ? numberOrCurve(path, label)
    : [
        box(path, at(path), build, { "aria-label": label, placeholder: "1", ...NUMERIC }),
        iconButton("curve", `Vary ${label} with progress`, () =>
          assign(
            path,
            [0, 100].map((progress) => [progress, at(path) ?? 1]),
          ),
        ),
      ];
  return h(
    "div.row",
    { key: path.at(-1), class: isCurve(path) && "wide" },
    h("span", path.at(-1)),
    control,
    revert(path),
  );
}

/** @param {Path} path @param {string} label */
function factor(path, label) {
  const input = app.state.inputs[path.at(-1)];
  const name = `${label} by ${input.id}`;
  return h(
    "div.factor",
    { key: input.id, "data-path": keyOf(path) },
    h(
      "header",
      h("span", "Times a factor for ", h("b", input.id)),
      input.kind === "number" && revert(path),
      iconButton("close", `Remove ${name}`, () => remove(path, path.length - 1)),
    ),
    h(
      "div.values",
      input.kind === "number"
        ? numberOrCurve(path, name, { along: input.id })
        : valuesOf(input).map((value) => ofValue([...path, `${value}`], `${name} ${value}`)),
    ),
  );
}

/** `never` has the inputs that this key cannot read. The other options are the curve's.
 * @param {CurveOptions & { never?: string[] }} [options] @returns {Control} */
export const withFactors =
  ({ never = [], ...options } = {}) =>
  (path, label) => {
    const by = path.with(-1, `${path.at(-1)}_by`);
    const held = Object.keys(stored(by));
    const free = offeredInputs(path).filter(({ id }) => !["progress", ...never, ...held].includes(id));
    const more =
      Boolean(stored(path)) &&
      addMenu(
        "Vary by an input",
        free.map(({ id }) => [id, id]),
        (name) => assign([...by, name], start(app.state.inputs[name])),
        { class: "quiet", "aria-label": `Vary ${label} by an input`, "data-path": keyOf(by) },
      );
    return h(
      "div.stack.varying",
      h("div.row", numberOrCurve(path, label, { ...options, more })),
      held.map((name) => factor([...by, name], label)),
      errorsAt(by),
    );
  };

export const scaled = withFactors();
export const scaledCount = withFactors({ whole: true, placeholder: "any" });
