// What the page of every faction, unit, army, list and mission has.
import { drawersOf } from "../core/battles.js";
import { KINDS, heirsOf, nameOf, usersOf } from "../core/campaign.js";
import { h } from "../core/dom.js";
import { askDelete, askDuplicate, askRename } from "../dialogs/naming.js";
import { button, card, named, swatch } from "../widgets/bits.js";
import { commonFields } from "../widgets/collections.js";
import { field, pair, text } from "../widgets/fields.js";
import { LONG, longList } from "../widgets/long.js";
import { whenField } from "../widgets/when.js";

export const pageHead = (title, line, ...actions) =>
  h("header.head", h("div", h("h1", title), h("p.line", line)), h("div.actions", actions));

/** @param {Kind} kind @param {string} id */
export const thingHead = (kind, id, ...facts) =>
  pageHead(
    [kind !== "missions" && swatch(kind, id), nameOf(kind, id)],
    [h("span", `${KINDS[kind].one} `, h("code", id)), facts.map((fact) => fact && h("span", fact))],
    button("Rename", () => askRename(kind, id)),
    button("Duplicate", () => askDuplicate(kind, id)),
    button("Delete", () => askDelete(kind, id), { class: "danger" }),
  );

/** `own(bound)` gives the kind's own fields, where `bound(key, label, control)` makes one.
 * @param {Kind} kind @param {string} id @param {(bound: BoundField) => unknown} own */
export function settings(kind, id, own) {
  const { schema } = KINDS[kind];
  const bound = (key, label, control) => field(schema, [kind, id, key], label, control);
  return card(
    "Settings",
    null,
    bound("name", "Name", (path, label) => text(path, label, { placeholder: id })),
    own(bound),
    bound("progress", "In play", pair),
    whenField(schema, [kind, id]),
    commonFields(schema, [kind, id]),
  );
}

/** `name` is such as "armies that have it". @param {string} name @param {Kind} kind @param {string[]} ids */
export function links(name, kind, ids) {
  const draw = (shown) =>
    h(
      "div.links",
      shown.map((id) => named(kind, id, { key: id })),
    );
  return ids.length > 0 && longList(name, ids, (id) => [id, nameOf(kind, id)], draw);
}

/** What names an army or a mission, or is based on it. @param {"armies" | "missions"} kind @param {string} id */
export function usersCard(kind, id) {
  const [drawers, heirs] = [drawersOf(kind, id), heirsOf(kind, id)];
  const inMenu = kind === "armies" && usersOf(kind, id, "missions").length <= LONG; // the Preview bar lists them
  return [
    drawers.length > 0 && !inMenu && card("Drawn by", null, links("missions that draw it", "missions", drawers)),
    heirs.length > 0 && card(`${KINDS[kind].title} based on it`, null, links("heirs", kind, heirs)),
  ];
}
