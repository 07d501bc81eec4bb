// Controls for keys that hold several things: words, counts of units, and a user's own data.
import { allStats, at, choicesOf, editsFor, keyOf, nameOf, originOf, removal } from "../core/campaign.js";
import { h } from "../core/dom.js";
import { listed, toNumber } from "../core/format.js";
import { app, set } from "../core/store.js";
import { iconButton, named, options } from "./bits.js";
import { NUMERIC, assign, box, field, number } from "./fields.js";
import { addMenu } from "./menus.js";

/** A list of words as chips, with `known` offered as one types. @param {string[]} known @returns {Control} */
export const words =
  (known, placeholder = "Add…") =>
  (path, label) => {
    const held = [at(path)].flat();
    const list = `known-${encodeURIComponent(keyOf(path))}`;
    const add = (typed) => {
      const added = known.includes(typed.trim()) ? [typed.trim()] : listed(typed);
      return added.length ? editsFor(path, [...new Set([at(path) ?? [], added].flat())]) : [];
    };
    const remove = (word) => assign(path, held.length > 1 ? held.filter((other) => other !== word) : undefined);
    return h(
      "div.chips",
      held.map((word) =>
        h(
          "span.chip",
          { key: word, "data-origin": originOf(path) },
          word,
          iconButton("close", `Remove ${word}`, () => remove(word)),
        ),
      ),
      box(path, "", add, { "aria-label": `Add to ${label}`, placeholder, list, adds: true }),
      h("datalist", { id: list }, options(known.filter((word) => !held.includes(word)).map((word) => [word, word]))),
    );
  };

/** @type {Control} */
export function counts(path, label) {
  const held = at(path);
  const others = choicesOf("units").filter(([id]) => !Object.hasOwn(held, id));
  return h(
    "div.stack",
    Object.keys(held).map((id) =>
      h(
        "div.row",
        { key: id },
        number([...path, id], `${label}: count of ${nameOf("units", id)}`),
        "×",
        named("units", id),
        iconButton("close", `Remove ${nameOf("units", id)}`, () => assign([...path, id], undefined)),
      ),
    ),
    addMenu("Add a unit", others, (id) => assign([...path, id], 1)),
  );
}

/** A unit's stats. There is a box for each stat that any unit has. @type {Control} */
export function stats(path) {
  const stat = (name) => {
    const own = [...path, name];
    const build = (typed) => (typed.trim() ? editsFor(own, toNumber(typed)) : removal(own, path.length));
    return h(
      "label.row",
      { key: name },
      name,
      box(own, at(own), build, { ...NUMERIC, "aria-label": `Stat ${name}`, placeholder: "none" }),
    );
  };
  const add = (typed) =>
    listed(typed).flatMap((name) => (Object.hasOwn(at(path), name) ? [] : editsFor([...path, name], 0)));
  return h(
    "div.values.stats",
    allStats().map(stat),
    box(path, "", add, { "aria-label": "Add a stat", placeholder: "Add a stat…", adds: true }),
  );
}

function parsed(text) {
  try {
    return JSON.parse(text) ?? text;
  } catch {
    return text;
  }
}

/** A value is read as JSON if it is JSON, and else is text. */
function extra(path) {
  const held = at(path) ?? {};
  const shown = (value) => (typeof value === "string" && parsed(value) === value ? value : JSON.stringify(value));
  const add = (typed) =>
    typed.trim() && !Object.hasOwn(at(path) ?? {}, typed.trim()) ? editsFor([...path, typed.trim()], "") : [];
  return h(
    "div.stack",
    Object.entries(held).map(([key, value]) =>
      h(
        "div.row",
        { key },
        h("code", key),
        box([...path, key], shown(value), (typed) => editsFor([...path, key], parsed(typed)), {
          "aria-label": `Value of ${key}`,
        }),
        iconButton("close", `Remove ${key}`, () => assign([...path, key], undefined)),
      ),
    ),
    box(path, "", add, { "aria-label": "Add a key", placeholder: "Add a key…", adds: true }),
  );
}

/** The two keys that everything has. @param {string} model @param {Path} path */
export const commonFields = (model, path) => [
  field(model, [...path, "silence"], "Silenced lints", words(app.about.lints.map((lint) => lint.name))),
  field(model, [...path, "extra"], "Game data", extra),
];

/** @param {Path} path */
export function toggle(path) {
  if (!app.open.delete(keyOf(path))) app.open.add(keyOf(path));
  set();
}
