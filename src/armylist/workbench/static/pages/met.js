// What the player meets in a mission: in its force, in its whole battle, or in one group.
import { battleOf, groupChoices, groupName, ownGroups } from "../core/battles.js";
import { byName, dig, nameOf, stored } from "../core/campaign.js";
import { h } from "../core/dom.js";
import { meanText, percent } from "../core/format.js";
import { reveal } from "../core/place.js";
import { set } from "../core/store.js";
import { button, card, hint, meter, named, options, showUnlessFocused, table, tint } from "../widgets/bits.js";
import { filtered } from "../widgets/long.js";
import { ODDS_HEADS, oddsCells } from "./entries.js";
import { summary } from "./request.js";

/** Which part of a battle the odds and the charts are about. @param {View} view */
function scope({ mission, group, number }) {
  const groups = groupChoices(mission);
  const setNumber = ({ target }) => target.reportValidity() && set({ number: Number(target.value) || null });
  return [
    groups.length > 0 &&
      h(
        "select",
        {
          "aria-label": "Odds of",
          value: group ?? "",
          onchange: ({ target }) => set({ group: target.value, number: null }),
        },
        options([["", "In the whole battle"], ...groups.map(([id, name]) => [id, `In a copy of ${name}`])]),
      ),
    group &&
      h(
        "label.row",
        "number",
        h("input.number", {
          type: "number",
          min: 1,
          max: 1e6,
          placeholder: "any",
          "aria-label": "Number of the copy",
          oninput: setNumber,
          after: showUnlessFocused(number ?? ""),
          onblur: () => set(),
        }),
      ),
  ];
}

/** The armies, lists and drawn missions of a battle or a group. @param {Drawn} odds */
function drawn(odds) {
  const row = (kind, id, { chance, shown }) =>
    h(
      "tr",
      { key: `${kind}/${id}` },
      h("th.who", { scope: "row" }, named(kind, id)),
      h("td.chance", meter(chance, shown, tint(kind, id))),
      h("td", { colspan: 2 }),
    );
  const part = (title, chances, kindOf) =>
    Object.keys(chances).length > 0 && [
      h("tr.heading", { key: title }, h("th", { colspan: 4 }, title)),
      Object.entries(chances).map(([id, chance]) => row(kindOf(id), id, chance)),
    ];
  return [
    part("Army or list", odds.armies, (id) => (stored(["armies", id]) ? "armies" : "lists")),
    part("Drawn mission", odds.missions, () => "missions"),
  ];
}

/** How often a battle, or a copy in it, can field nothing. @param {PageRequest} request */
export function skippedNotes({ view: { mission }, odds }) {
  const { fails = 0, skipped = [] } = odds?.battle ?? {};
  return [
    fails > 0 && h("div.notice", { class: "bad" }, `For ${percent(fails)} of seeds, nothing can be fielded.`),
    skipped.map(({ group, chance, path, why, field }) =>
      h(
        "div.notice.skipped",
        h("b", `${groupName(mission, group) || "A group"} has a copy skipped in ${percent(chance)} of battles. `),
        `For ${path}: ${why}. `,
        field.length > 0 && button("Go to the field", () => reveal(field), { class: "link" }),
      ),
    ),
  ];
}

/** @param {PageRequest} request */
export function metCard(request) {
  const { odds, view } = request;
  const battle = battleOf(view.mission);
  if (!odds?.fielded) return null;
  const row = (id) =>
    h(
      "tr",
      { key: id },
      h("th.who", { scope: "row" }, named("units", id)),
      oddsCells(odds.units[id], id, odds.saved ? (dig(odds.saved, ["units", id, "chance"]) ?? 0) : undefined),
    );
  const heads = [["Unit"], [ODDS_HEADS[0][0], { ...ODDS_HEADS[0][1], class: "chance wide" }], ...ODDS_HEADS.slice(1)];
  const units = byName("units", Object.keys(odds.units));
  const textsOf = (id) => [id, nameOf("units", id), ...(stored(["units", id, "tags"]) ?? [])];
  const [found, filter] = filtered("units", units, textsOf);
  const copies = Object.entries(ownGroups(view.mission ?? "").length ? {} : (odds.battle?.groups ?? {}))
    .filter(([id]) => id)
    .map(([id, mean]) => `${groupName(view.mission, id)} ${meanText(mean)}`);
  return card(
    "What the player meets",
    battle && scope(view),
    battle && !units.length
      ? hint(view.group ? "No such copy is fielded here." : "No group is there, so the battle is empty.")
      : [
          filter,
          table(heads, found.map(row), odds.battle && drawn(odds.battle.viewed)),
          copies.length > 0 && h("footer.facts", `Mean copies in a battle: ${copies.join(", ")}`),
          summary(request),
        ],
  );
}
