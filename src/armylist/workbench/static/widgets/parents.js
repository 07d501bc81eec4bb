// What an army or a mission is based on: its `extends` and `unset`.
import { KINDS, choicesOf, nameOf, parentsOf, stored } from "../core/campaign.js";
import { h } from "../core/dom.js";
import { assignOrAsk } from "../dialogs/naming.js";
import { iconButton, named } from "./bits.js";
import { words } from "./collections.js";
import { select } from "./fields.js";
import { addMenu } from "./menus.js";

/** For the head of its page. @param {Path} path */
export const basedOn = (path) =>
  parentsOf(path).length > 0 && ["based on ", parentsOf(path).map((id) => named(path[0], id))];

/** @param {Path} path */
export const originLegend = (path) =>
  parentsOf(path).length > 0 &&
  h(
    "span.legend",
    h("span.origin", { class: "inherited" }, "inherited"),
    h("span.origin", { class: "overridden" }, "overridden"),
  );

/** A menu for the first parent, and a chip for each later one. @type {Control} */
function parents(path, label) {
  const [kind, id] = path;
  const held = parentsOf(path);
  const write = (ids) =>
    assignOrAsk(path, ids.length > 1 ? ids : ids[0], `Change what ${nameOf(kind, id)} is based on?`, "Change");
  const others = (kept) => choicesOf(kind).filter(([other]) => other !== id && !kept.includes(other));
  const [first = "", ...later] = held;
  const choices = [["", `No other ${KINDS[kind].one}`], ...others(later)];
  const chip = (parent) =>
    h(
      "span.chip",
      { key: parent },
      `then ${nameOf(kind, parent)}`,
      iconButton("close", `Remove ${nameOf(kind, parent)}`, () => write(held.filter((other) => other !== parent))),
    );
  return h(
    "div.chips",
    select(path, label, choices, (parent) => write(parent ? [parent, ...later] : later), first),
    later.map(chip),
    first && addMenu("And on another", others(held), (parent) => write([...held, parent]), { class: "quiet" }),
  );
}

/** @param {Path} path @param {BoundField} bound */
export const parentFields = (path, bound) => [
  (path[0] === "armies" || choicesOf(path[0]).length > 1) && bound("extends", "Based on", parents),
  (parentsOf(path).length > 0 || stored([...path, "unset"]).length > 0) && bound("unset", "Not inherited", words([])),
];
