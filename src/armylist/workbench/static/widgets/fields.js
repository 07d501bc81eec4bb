// Controls bound to a key of the draft. The server checks each value, and its error shows here.
import { at, editsFor, keyOf, originOf, removal, stored } from "../core/campaign.js";
import { h } from "../core/dom.js";
import { toNumber } from "../core/format.js";
import { app, drop, isSettled, set } from "../core/store.js";
import { change, dropTyped, sendTyped, typedAt } from "../core/typed.js";
import { iconButton } from "./bits.js";
import { menuOf } from "./menus.js";

export { change };

/** @param {Path} path @param {Value} value */
export const assign = (path, value) => change(path, () => editsFor(path, value));

/** See `removal`. @param {Path} path @param {number} top */
export const remove = (path, top) => change(path, () => removal(path, top));

/** The errors of the field at `path`, and of those under it, but for the `rows` that show their own.
 * @param {Path} path @param {string[]} rows */
export function errorsAt(path, rows = []) {
  const under = ({ path: other, error = "" }) =>
    error && keyOf(other.slice(0, path.length)) === keyOf(path) && !rows.includes(other[path.length]);
  const errors = new Set([...app.typed.values()].filter(under).map(({ error }) => error));
  return [...errors].map((error) => h("p.fault", { role: "alert" }, error));
}

/** The text boxes of one key, such as the ends of a range. What is typed in them is sent together, on Enter or when
 * the focus leaves them. `shown` has each part's value, and `build` gets the text of each part that was typed in.
 * @param {Path} path @param {Props} shown @param {(texts: ById<string>) => Edit[]} build
 * @returns {(part: string, props?: Props) => unknown} */
export function boxes(path, shown, build) {
  const textOf = (part) => String(shown[part] ?? "");
  function take(again = false) {
    const held = typedAt(path).map(([, each]) => each);
    if (!held.some(({ sent, error }) => !sent && (again || !error))) return;
    if (isSettled() && held.every(({ part, text }) => text === textOf(part))) dropTyped(path);
    else sendTyped(path, build);
  }
  return (part, { adds = false, ...props } = {}) => {
    const key = keyOf(path) + part;
    const typed = app.typed.get(key);
    function onkeydown(event) {
      if (event.key === "Escape") dropTyped(path);
      // With a list of offers, Enter may be choosing one, and `change` follows.
      if (event.key === "Enter" && !event.isComposing && (!props.list || app.typed.get(key)?.error)) take(true);
    }
    return h("input", {
      key,
      type: "text",
      autocomplete: "off",
      spellcheck: "false",
      "data-path": keyOf(path),
      "data-part": part || null,
      "data-origin": originOf(path),
      "data-typed": Boolean(typed),
      "aria-invalid": typed?.error && "true",
      value: adds && typed?.sent ? "" : (typed?.text ?? textOf(part)),
      oninput: (event) =>
        set({
          typed: app.typed.set(key, { path, part, wasSet: !adds && shown[part] != null, text: event.target.value }),
        }),
      onchange: () => props.list && take(),
      onblur: ({ relatedTarget: next }) => (next?.dataset.part && next.dataset.path === keyOf(path)) || take(),
      onkeydown,
      ...props,
    });
  };
}

/** A text box. `build(text)` gives the edits. One that `adds` to its key is emptied for the next word at once.
 * @param {Path} path @param {string | number | null} shown @param {(text: string) => Edit[]} build @param {Props} [props] */
export const box = (path, shown, build, props) => boxes(path, { "": shown }, (texts) => build(texts[""]))("", props);

/** A number typed for this key. "15%" is 15 for a percentage or a progress, and 0.15 for a factor.
 * @param {Path} path @param {string} typed */
export function numberFor(path, typed) {
  const key = String(path.at(-1));
  if (path.at(-2) === "stats") return toNumber(typed);
  if (key === "after_pick" || path.slice(2, -1).some((each) => String(each).endsWith("_by"))) return toNumber(typed, 1);
  const ofSupply = path[0] === "expect" && stored(["expect", path[1], "stat"]) === "spent_pct";
  return toNumber(typed, key.endsWith("_pct") || key === "progress" || ofSupply ? 100 : undefined);
}

/** @param {Path} path @param {string} label @param {Props} [props] */
export const text = (path, label, props) =>
  box(path, at(path), (typed) => editsFor(path, typed.trim() || undefined), { "aria-label": label, ...props });

export const NUMERIC = { class: "number", inputmode: "decimal" };

/** @param {Path} path @param {string} label @param {Props} [props] */
export const number = (path, label, props) =>
  box(path, at(path), (typed) => editsFor(path, numberFor(path, typed)), { "aria-label": label, ...NUMERIC, ...props });

/** Two numbers, such as a window. An emptied end goes back to its end of `ends`.
 * @param {Path} path @param {string} label */
export function pair(path, label, ends = [0, 100]) {
  const [from, to] = at(path);
  const read = (typed, index) => (typed === undefined ? at(path)[index] : (numberFor(path, typed) ?? ends[index]));
  const part = boxes(path, { from, to }, (texts) => editsFor(path, [texts.from, texts.to].map(read)));
  const end = (word) => part(word, { "aria-label": `${label} ${word}`, ...NUMERIC });
  return h("span.pair", end("from"), "to", end("to"));
}

/** @param {Path} path @param {string} label @param {Choices} choices @param {(value: string) => unknown} [act] */
export const select = (path, label, choices, act = (value) => assign(path, value || undefined), value = at(path)) =>
  menuOf(choices, String(value ?? ""), act, {
    "aria-label": label,
    "data-path": keyOf(path),
    "data-origin": originOf(path),
  });

/** @type {Control} */
export const tick = (path, label) =>
  h("input", {
    type: "checkbox",
    "aria-label": label,
    "data-path": keyOf(path),
    checked: at(path),
    onchange: (event) => assignAtOnce(path, event.target.checked),
  });

export const preview = (path, value) => set({ preview: { path, value } });

/** As `assign`, but the value shows at once, so that a quick second click builds on the first.
 * @param {Path} path @param {Value} value */
export async function assignAtOnce(path, value) {
  preview(path, value);
  const held = app.preview;
  await assign(path, value);
  if (app.preview === held) set({ preview: null });
}

/** End a drag: its value goes into the draft, as one step to undo. */
export async function release() {
  const held = app.preview;
  if (!held) return;
  if (keyOf(held.value) !== keyOf(stored(held.path))) await assign(held.path, held.value);
  if (app.preview === held) set({ preview: null });
}

/** @param {Path} path @param {string} label @param {number} top @param {number} step */
export function slider(path, label, top, step, { value = at(path), toValue = (n) => n } = {}) {
  return h("input", {
    type: "range",
    "aria-label": label,
    "data-origin": originOf(path),
    style: `--at: ${Math.min(100, (100 * value) / top)}%`,
    min: 0,
    max: top,
    step,
    value,
    oninput: (event) => preview(path, toValue(Number(event.target.value))),
    onchange: release,
  });
}

/** @param {Path} path */
export const revert = (path) =>
  originOf(path) === "overridden" &&
  iconButton("undo", "Use the inherited value", () => change(path, () => [drop(path)]), { class: "revert" });

/** A labelled row of a form. `model` names the table in the schema, whose descriptions are the help.
 * @param {string} model @param {Path} path @param {string} label @param {Control} control */
export function field(model, path, label, control) {
  const { schema } = app.about;
  const help = (schema.$defs[model] ?? schema).properties[path.at(-1)].description;
  const origin = originOf(path);
  return h(
    "div.field",
    { key: label, role: "group", "aria-label": `${label} field`, "data-path": keyOf(path), "data-origin": origin },
    h("div.label", label, ["inherited", "overridden"].includes(origin) && h("span.origin", { class: origin }, origin)),
    h(
      "div.control",
      h("div.row", control(path, label), revert(path)),
      errorsAt(path),
      h(
        "p.hint",
        help?.split("`").map((part, n) => (n % 2 ? h("code", part) : part)),
      ),
    ),
  );
}
