// Reading the draft: values by key path, where each comes from, and things' names and links.
import { remember } from "./dom.js";
import { app, drop, put } from "./store.js";

export const KINDS = {
  missions: { one: "mission", title: "Missions", schema: "Mission" },
  armies: { one: "army", title: "Armies", schema: "Army" },
  units: { one: "unit", title: "Units", schema: "Unit" },
  factions: { one: "faction", title: "Factions", schema: "Faction" },
  lists: { one: "list", title: "Hand-written lists", schema: "HandList" },
};

const MANY_MISSIONS = 40;

export const keyOf = (path) => JSON.stringify(path);
/** @template T @template {Path} const P @param {T} root @param {KnownPath<NonNullable<T>, P>} path
 * @returns {At<NonNullable<T>, P> | undefined} */
export const dig = (root, path) =>
  path.reduce(
    (value, key) => (value && Object.hasOwn(value, key) ? value[key] : undefined),
    /** @type {Value} */ (root),
  );

/** @type {<const P extends Path>(path: KnownPath<Campaign, P>) => At<Campaign, P>} */
export const stored = (path) => /** @type {Value} */ (dig(app.state.resolved, /** @type {Path} */ (path)));
/** @param {Path} path */
export const at = (path) => (app.preview && keyOf(app.preview.path) === keyOf(path) ? app.preview.value : stored(path));
/** @param {Kind | "inputs"} kind @param {string} id @returns {string} */
export const nameOf = (kind, id) => stored([kind, id, "name"]) ?? id;
/** @param {Kind} kind @param {string} id */
export const colourOf = (kind, id) => dig(app.state.colours, [kind, id]);
/** The name of a force's army or list. @param {Force} force */
export const sourceOf = ({ list, army = "" }) => (list ? nameOf("lists", list) : nameOf("armies", army));
export const linkTo = (...route) => `#/${route.map(encodeURIComponent).join("/")}`;

const order = new Intl.Collator(undefined, { numeric: true }).compare;
/** @param {Kind} kind @param {string[]} ids */
export const byName = (kind, ids) => ids.toSorted((a, b) => order(nameOf(kind, a), nameOf(kind, b)));
/** @param {Kind} kind */
export const idsOf = (kind) =>
  remember(`ids of ${kind}`, [app.state], () => byName(kind, Object.keys(app.state.resolved[kind])));
/** @param {Kind} kind */
export const choicesOf = (kind) => idsOf(kind).map((id) => [id, nameOf(kind, id)]);
/** @param {Kind} kind @param {string} id @param {Kind} section */
export const usersOf = (kind, id, section) =>
  byName(
    section,
    (dig(app.state.used_by, [kind, id]) ?? []).filter(([s]) => s === section).map(([, user]) => user),
  );
/** Those that are based on an army or a mission. @param {Kind} kind @param {string} id */
export const heirsOf = (kind, id) => idsOf(kind).filter((other) => parentsOf([kind, other]).includes(id));

/** Where sliders, curves and bars along progress end. Many missions that all end early get a shorter scale. */
export const progressEnd = () =>
  remember("progress end", [app.state], () => {
    const ends = Object.values(app.state.resolved.missions).map(({ progress }) => progress[1]);
    return ends.length > MANY_MISSIONS ? 20 * Math.ceil(Math.max(...ends, 1) / 20) : 100;
  });

/** The tags of all units and entries. */
export const allTags = () =>
  remember("tags", [app.state], () => {
    const { units, armies } = app.state.resolved;
    const entries = Object.values(armies).flatMap((army) => Object.values(army.units));
    return [...new Set([...Object.values(units), ...entries].flatMap((each) => each.tags))].sort();
  });

/** The stats of all units. */
export const allStats = () =>
  remember("stats", [app.state], () =>
    [...new Set(Object.values(app.state.resolved.units).flatMap((unit) => Object.keys(unit.stats)))].sort(order),
  );

/** @param {string} army @param {string} entry @returns {string} */
export const unitOf = (army, entry) => stored(["armies", army, "units", entry, "unit"]) ?? entry;

/** Its unit's name, and its own id if that is not the unit's. @param {string} army @param {string} entry */
export function entryName(army, entry) {
  const unit = unitOf(army, entry);
  return nameOf("units", unit) + (unit === entry ? "" : ` (${entry})`);
}

/** The parents of the army or mission that a path is in. @param {Path} path @returns {string[]} */
export const parentsOf = ([kind, id]) =>
  dig(app.state.inherited, [kind]) ? [stored([kind, id, "extends"]) ?? []].flat() : [];

/** "own", "overridden", "inherited" or "default". @param {Path} path */
export function originOf(path) {
  const own = dig(app.state.written, path) !== undefined;
  const parents = parentsOf(path);
  if (!parents.length || ["name", "extends", "unset"].includes(path[2])) return own ? "own" : "default";
  const has = (id) => dig(app.state.inherited, path.with(1, id)) !== undefined;
  if (own) return parents.some(has) ? "overridden" : "own";
  return has(path[1]) ? "inherited" : "default";
}

/** The edits that give a key this value, or with `undefined` take it away.
 * @param {Path} path @param {Value} value @returns {Edit[]} */
export function editsFor(path, value) {
  if (value !== undefined) return [put(path, value)];
  const origin = originOf(path);
  return origin === "default" ? [] : [origin === "own" ? drop(path) : { op: "unset", path }];
}

/** The edits that take a key away, and each table that this leaves empty, up to a path of length `top`.
 * @param {Path} path @param {number} top @returns {Edit[]} */
export function removal(path, top) {
  const table = path.slice(0, -1);
  const alone = keyOf(Object.keys(stored(table) ?? {})) === keyOf([path.at(-1)]);
  return alone && table.length >= top ? removal(table, top) : editsFor(path, undefined);
}

/** @param {Path} path */
export function labelFor(path) {
  const [kind, id] = path;
  if (kind === "expect") return `rule ${id + 1}`;
  if (kind === "inputs") return `the input ${id}`;
  if (!KINDS[kind]) return `the campaign's ${kind}`;
  return `${path
    .slice(["units", "groups"].includes(path[2]) ? 3 : 2)
    .join(" ")
    .replaceAll("_", " ")} in ${nameOf(kind, id)}`;
}
