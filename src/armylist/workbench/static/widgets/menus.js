// Menus. One of very many choices is a button, which opens a list with a search box.
import { h, patch } from "../core/dom.js";
import { whole } from "../core/format.js";
import { hint, icon, options } from "./bits.js";
import { hasWords } from "./long.js";

const MOST_OPTIONS = 80; // in a plain menu
const SHOWN = 100;

/** It is a dialog of its own, so that it also opens over another and gives the focus back.
 * @param {HTMLElement} opener @param {Choices} choices @param {(value: string) => unknown} act */
function search(opener, choices, act) {
  const popup = Object.assign(document.createElement("dialog"), { className: "choices" });
  let [found, active] = [choices, 0];
  function choose(value) {
    popup.close();
    act(value);
  }
  function oninput({ target }) {
    const [passes, typed] = [hasWords(target.value), target.value.trim().toLowerCase()];
    const isExact = (choice) => Number(choice[1].toLowerCase() === typed);
    found = choices.filter((choice) => passes(...choice)).sort((a, b) => isExact(b) - isExact(a));
    active = 0;
    draw();
  }
  function onkeydown(event) {
    const by = { ArrowDown: 1, ArrowUp: -1, Enter: 0 }[event.key];
    if (by === undefined || event.isComposing || !found.length) return;
    event.preventDefault();
    if (!by) return choose(found[active][0]);
    active = Math.max(Math.min(active + by, found.length - 1, SHOWN - 1), 0);
    draw();
    popup.querySelector("[aria-selected=true]")?.scrollIntoView({ block: "nearest" });
  }
  const option = (/** @type {Choices[0]} */ [value, text, kind], n) =>
    h(
      "li",
      { id: `choice-${n}`, role: "option", "aria-selected": String(n === active), onclick: () => choose(value) },
      text,
      kind && h("small", kind),
    );
  const draw = () =>
    patch(popup, [
      h("input", {
        type: "text",
        role: "combobox",
        autocomplete: "off",
        placeholder: "Search by name",
        "aria-label": "Search the choices",
        "aria-expanded": "true",
        "aria-controls": "choices",
        "aria-activedescendant": `choice-${active}`,
        oninput,
        onkeydown,
      }),
      h("ul.plain", { id: "choices", role: "listbox" }, found.slice(0, SHOWN).map(option)),
      found.length > SHOWN && hint(`Type to find the other ${whole(found.length - SHOWN)}.`),
      !found.length && hint("Nothing has that name."),
    ]);
  draw();
  const { left, bottom } = opener.getBoundingClientRect();
  popup.style.cssText = `--left: ${left}px; --top: ${bottom + 2}px`;
  const close = () => popup.close();
  addEventListener("hashchange", close);
  popup.onclose = () => {
    popup.remove();
    removeEventListener("hashchange", close);
  };
  popup.onclick = ({ target }) => void (target === popup && close()); // a click beside it
  document.body.append(popup);
  popup.showModal();
}

/** A choice's third text names its kind. @param {Choices} choices @param {string} value
 * @param {(value: string) => unknown} act @param {Props} props */
export function menuOf(choices, value, act, props) {
  if (choices.length <= MOST_OPTIONS) {
    const kinds = [...new Set(choices.map(([, , kind]) => kind))];
    const part = (label) => {
      const own = options(choices.filter(([, , kind]) => kind === label));
      return label ? h("optgroup", { key: label, label }, own) : own;
    };
    return h("select", { ...props, value, onchange: ({ target }) => act(target.value) }, kinds.map(part));
  }
  const text = choices.find(([each]) => each === value)?.[1];
  const onclick = ({ currentTarget }) => search(currentTarget, choices, (other) => other !== value && act(other));
  return h(
    "button.menu",
    { type: "button", "aria-haspopup": "listbox", title: text, ...props, onclick },
    h("span", text),
    icon("down"),
  );
}

/** A menu that acts on a choice and then shows its label again.
 * @param {string} label @param {Choices} choices @param {(value: string) => unknown} act @param {Props} [props] */
export const addMenu = (label, choices, act, props = {}) =>
  choices.length > 0 &&
  menuOf([["", `${label}…`], ...choices], "", (value) => value && act(value), {
    "aria-label": label,
    ...props,
    class: `adder ${props.class ?? ""}`.trim(),
  });
