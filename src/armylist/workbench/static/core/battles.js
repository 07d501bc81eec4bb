// Reading a battle in the draft: its groups, and what a mission or a group draws from.
import { dig, idsOf, stored } from "./campaign.js";
import { remember } from "./dom.js";
import { app } from "./store.js";

export const SOURCES = /** @type {const} */ (["armies", "lists", "missions"]);

/** Undefined for a mission that fields one force. @param {string | null} mission */
export const battleOf = (mission) => dig(app.state.battles, [mission ?? ""]);

/** The outermost groups, in order. They may be those of the missions that it draws. @param {string | null} mission */
export const groupChoices = (mission) => battleOf(mission)?.groups ?? [];

/** @param {string | null} mission @param {string} group */
export const groupName = (mission, group) => groupChoices(mission).find(([id]) => id === group)?.[1] ?? group;

/** The mission's own groups, in order. @param {string} mission */
export const ownGroups = (mission) =>
  groupChoices(mission)
    .map(([id]) => id)
    .filter((id) => stored(["missions", mission, "groups", id]));

/** @param {string} mission */
export const armiesOf = (mission) => battleOf(mission)?.armies ?? Object.keys(stored(["missions", mission, "armies"]));

/** The missions that name an army or a mission, themselves or in a group.
 * @param {"armies" | "missions"} kind @param {string} id */
export const drawersOf = (kind, id) =>
  remember("drawers", [app.state, kind, id], () =>
    idsOf("missions").filter((each) => {
      const mission = stored(["missions", each]);
      return [mission, ...Object.values(mission.groups)].some((part) => Object.hasOwn(part[kind] ?? {}, id));
    }),
  );

/** Which of SOURCES a mission or a group sets, if any. @param {Path} path */
export const sourceKey = (path) => SOURCES.find((key) => Object.keys(stored([...path, key]) ?? {}).length > 0);

/** Such as "Patrol 2", or "Wave 3 › pack/pod/1". `short` stands in for the inner path.
 * @param {string | null} mission @param {Copy} copy @param {string} [short] */
export function copyName(mission, { group, number, path = "" }, short) {
  if (!group) return path;
  const own = `${group}/${number}`;
  const inner = `/${path}/`.split(`/${own}/`).slice(1).join(`/${own}/`).slice(0, -1);
  return `${groupName(mission, group)} ${number}${inner && ` › ${short ?? inner}`}`;
}
