// Small pieces that every page uses.
import { colourOf, linkTo, nameOf } from "../core/campaign.js";
import { h } from "../core/dom.js";

const ICONS = {
  add: "M8 3v10M3 8h10",
  back: "M10 3.5 5.5 8l4.5 4.5",
  close: "m4 4 8 8M12 4l-8 8",
  curve: "M2 12h3l5-8h4",
  dice: "M3 3h10v10H3zM6 6h.01M10 10h.01M10 6h.01M6 10h.01",
  down: "m3.5 6 4.5 4.5L12.5 6",
  flat: "M2 8h12",
  next: "m6 3.5 4.5 4.5L6 12.5",
  redo: "m10 3 3 3-3 3M13 6H6.5a3.5 3.5 0 0 0 0 7H9",
  up: "M3.5 10 8 5.5l4.5 4.5",
  undo: "M6 3 3 6l3 3M3 6h6.5a3.5 3.5 0 0 1 0 7H7",
};

const REPEATING = ["undo", "redo", "back", "next", "dice"]; // each click of a double click counts

/** @param {keyof typeof ICONS} name */
export const icon = (name) =>
  h("svg.icon", { viewBox: "0 0 16 16", "aria-hidden": "true" }, h("path", { d: ICONS[name] }));

/** @param {unknown} label @param {(event: Value) => unknown} onclick */
export const button = (label, onclick, props = {}) => h("button", { type: "button", onclick, ...props }, label);

/** @param {keyof typeof ICONS} name @param {string} label @param {() => unknown} onclick */
export const iconButton = (name, label, onclick, props = {}) =>
  h(
    "button.bare",
    { type: "button", onclick, title: label, "aria-label": label, "data-repeats": REPEATING.includes(name), ...props },
    icon(name),
  );

/** @param {Kind} kind @param {string} id */
export const tint = (kind, id) => `--tint: ${colourOf(kind, id) ?? "var(--muted)"};`;
/** @param {Kind} kind @param {string} id */
export const swatch = (kind, id) => h("i.swatch", { style: tint(kind, id) });

/** @param {Kind} kind @param {string} id */
export const named = (kind, id, props = {}) =>
  h(
    "a.named",
    { href: linkTo(kind, id), title: nameOf(kind, id), ...props },
    kind !== "missions" && swatch(kind, id),
    h("span", nameOf(kind, id)),
  );

/** @param {string} title */
export const card = (title, actions, ...body) =>
  h("section.card", { key: title }, h("header", h("h2", title), h("div.actions", actions)), body);

/** An `after` for a number box, which leaves the text alone while the user types. */
export const showUnlessFocused = (value) => (box) => {
  if (box !== document.activeElement) box.value = value;
};

export const hint = (...text) => h("p.hint", text);

/** @param {string[]} notes */
export const notesView = (notes) =>
  notes.length > 0 &&
  h(
    "ul.notice.skipped.notes",
    notes.map((note) => h("li", note)),
  );

export const table = (heads, ...rows) =>
  h(
    "table",
    h(
      "thead",
      h(
        "tr",
        heads.map(([text, props = {}]) => h("th", { scope: "col", ...props }, text)),
      ),
    ),
    h("tbody", rows),
  );

/** A chance as a bar. A mark shows the saved file's chance, where that differs.
 * @param {number} chance @param {string} shown @param {string} style @param {number} [saved] */
export function meter(chance, shown, style, saved) {
  const moved = saved !== undefined && Math.abs(saved - chance) >= 0.005;
  const points = moved && Math.round((chance - saved) * 100);
  return h(
    "div.meter",
    { style },
    h("b", shown),
    h(
      "span.track",
      h("span.level", { style: `width: ${chance * 100}%` }),
      moved && h("span.was", { style: `left: ${saved * 100}%` }),
    ),
    h(
      "small",
      { title: "Change from the saved file, in percentage points" },
      points ? `${points > 0 ? "+" : "−"}${Math.abs(points)}` : "",
    ),
  );
}

/** @param {Choices} choices */
export const options = (choices) => choices.map(([value, text]) => h("option", { key: value, value }, text));
