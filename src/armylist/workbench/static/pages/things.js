// The pages of a unit, a faction and a hand-written list.
import { allTags, choicesOf, idsOf, keyOf, stored, usersOf } from "../core/campaign.js";
import { app } from "../core/store.js";
import { askAdd } from "../dialogs/add.js";
import { askCreate } from "../dialogs/naming.js";
import { button, card, hint, icon, named } from "../widgets/bits.js";
import { counts, stats, words } from "../widgets/collections.js";
import { scaled } from "../widgets/factors.js";
import { number, select } from "../widgets/fields.js";
import { links, settings, thingHead } from "./frame.js";
import { timeline } from "./overview.js";
import { listTotal } from "./sources.js";

/** @param {string} id */
export function unitPage(id) {
  const lists = usersOf("units", id, "lists");
  const main = [
    thingHead("units", id, `cost ${stored(["units", id, "cost"])}`),
    settings("units", id, (bound) => [
      bound("cost", "Supply cost", number),
      bound("tags", "Tags", words(allTags())),
      bound("stats", "Stats", stats),
    ]),
    card(
      "Used by",
      button([icon("add"), "Add to an army"], () => askAdd({ unit: id }), { "data-path": keyOf(["units", id]) }),
      links("armies", "armies", usersOf("units", id, "armies")) || hint("No army has this unit yet."),
      links("lists", "lists", lists),
    ),
  ];
  return [main];
}

/** @param {string} id */
export function factionPage(id) {
  const [armies, lists] = [usersOf("factions", id, "armies"), usersOf("factions", id, "lists")];
  const main = [
    thingHead("factions", id),
    settings("factions", id, (bound) => bound("weight", "Weight", scaled)),
    timeline("armies", armies),
    lists.length > 0 && timeline("lists", lists),
  ];
  return [main];
}

/** @param {string} id */
export function listPage(id) {
  const { faction } = stored(["lists", id]);
  const own = stored(["lists", id, "flags"]);
  const draws = ({ lists }) => lists?.faction === faction && own.every((flag) => lists.flags.includes(flag));
  const missions = idsOf("missions").filter((each) =>
    [stored(["missions", each]), ...Object.values(stored(["missions", each, "groups"]))].some(draws),
  );
  const create = () => askCreate("missions", { source: "lists", factions: faction });
  const flags = [...new Set(Object.values(app.state.resolved.lists).flatMap((list) => list.flags))];
  const fields = (bound) => [
    bound("units", "Units", counts),
    bound("faction", "Faction", (path, label) => select(path, label, choicesOf("factions"))),
    bound("flags", "Flags", words(flags)),
  ];
  const main = [
    thingHead("lists", id, named("factions", faction), `${listTotal(id)} supply`),
    settings("lists", id, fields),
    card(
      "Missions that can draw it",
      button([icon("add"), "New mission"], create, { "data-path": keyOf(["lists", id]) }),
      links("missions", "missions", missions) || hint("No mission asks for its faction and flags yet."),
    ),
  ];
  return [main];
}
