// Lists that may be long: a part of one at a time, and a filter for it. A short list gets neither.
import { h } from "../core/dom.js";
import { whole } from "../core/format.js";
import { app, set } from "../core/store.js";
import { button, hint } from "./bits.js";

export const LONG = 40; // a list of more is long
const AT_A_TIME = 100;

/** A test of whether some texts have each word of a search between them. @param {string} search */
export function hasWords(search) {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  return (/** @type {unknown[]} */ ...texts) => {
    const text = texts.join(" ").toLowerCase();
    return words.every((word) => text.includes(word));
  };
}

/** @param {string} name */
const viewOf = (name) => app.lists[name] ?? { words: "", more: 0 };
/** @param {string} name @param {Partial<ListView>} changes */
const change = (name, changes) => set({ lists: { ...app.lists, [name]: { ...viewOf(name), ...changes } } });

/** The `first` items of a long list, and a button for more. `name` tells it from the page's other lists.
 * @template T @param {string} name @param {T[]} items @param {number} first @returns {[T[], unknown]} */
export function firstOf(name, items, first) {
  const { more } = viewOf(name);
  const shown = items.length > LONG ? items.slice(0, first + more) : items;
  const left = items.length - shown.length;
  const showMore = () => change(name, { more: more + AT_A_TIME });
  return [shown, left > 0 && button(`Show more (${whole(left)} left)`, showMore, { class: "link more" })];
}

/** What is typed in a list's filter, and its box. @param {string} name @returns {[string, unknown]} */
export function filterBox(name) {
  const { words } = viewOf(name);
  const box = h("input", {
    type: "search",
    "aria-label": `Filter the ${name}`,
    placeholder: "Filter by name",
    value: words,
    oninput: ({ target }) => change(name, { words: target.value, more: 0 }),
    onkeydown: (event) => event.key === "Enter" && event.preventDefault(), // it would submit a dialog
  });
  return [words, box];
}

/** The items of a long list that pass its filter, and the filter's box. `name` is such as "units".
 * @template T @param {string} name @param {T[]} items @param {(item: T) => unknown[]} textsOf @returns {[T[], unknown]} */
export function filtered(name, items, textsOf) {
  if (items.length <= LONG) return [items, null];
  const [words, box] = filterBox(name);
  const passes = hasWords(words);
  const found = items.filter((item) => passes(...textsOf(item)));
  return [found, h("div.filter", box, words && h("small", `${whole(found.length)} of ${whole(items.length)}`))];
}

/** Both, around what `draw` makes of the items that are shown.
 * @template T @param {string} name @param {T[]} items @param {(item: T) => unknown[]} textsOf
 * @param {(shown: T[]) => unknown} draw */
export function longList(name, items, textsOf, draw, first = 12) {
  const [found, box] = filtered(name, items, textsOf);
  const [shown, more] = firstOf(name, found, first);
  return [box, box && !found.length ? hint("Nothing passes the filter.") : draw(shown), more];
}
