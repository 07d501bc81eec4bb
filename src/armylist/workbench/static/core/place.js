// Where the designer is: the route, how far its page is scrolled, and the field to show.
import { drawersOf } from "./battles.js";
import { KINDS, dig, keyOf, linkTo, stored, usersOf } from "./campaign.js";
import { valuesToPass } from "./inputs.js";
import { app, set } from "./store.js";
import { leaveTyped } from "./typed.js";

/** How far each page was scrolled, by its route. @type {Map<string, number>} */
const scrolled = new Map();
/** What was drawn last. @type {{ hash: string, state: State, main: Element } | undefined} */
let drawn;

export const route = () => location.hash.slice(2).split("/").map(decodeURIComponent);

export function followRoutes() {
  addEventListener("hashchange", () => onRoute({ budget: null, group: "", number: null }));
  onRoute();
}

/** Go to the field at a key path, and look at a `point` of the campaign. @param {Path} path @param {Point | null} [point] */
export function reveal(path, point) {
  const page = { expect: "rules", inputs: "inputs" }[path[0]] ?? "";
  const hash = KINDS[path[0]] ? linkTo(path[0], path[1]) : linkTo(page);
  if (hash !== location.hash) {
    leaveTyped();
    history.pushState(null, "", hash); // with no event, which would move the progress
  }
  for (const length of [4, 6]) if (path.length >= length) app.open.add(keyOf(path.slice(0, length)));
  if (point) set({ ...point, inputs: { ...app.inputs, ...point.inputs }, budget: null, group: "", number: null });
  set({ reveal: path, dialog: null, preview: null, lists: sidebarLists() }); // no filter hides the field
}

/** A page's long lists start afresh, but the sidebar stays as it is. */
const sidebarLists = () => Object.fromEntries(Object.entries(app.lists).filter(([name]) => name.startsWith("sidebar")));

export function beforeDraw() {
  if (!drawn) return;
  scrolled.set(drawn.hash, drawn.main.scrollTop);
  if (drawn.hash === location.hash && drawn.state !== app.state) followRename(drawn.state);
}

export function afterDraw() {
  const main = document.querySelector("main");
  if (!main) return;
  const [kind] = route();
  const samePlace = !dig(KINDS, [kind]) || drawn?.hash === location.hash;
  if (main !== drawn?.main && samePlace) main.scrollTop = scrolled.get(location.hash) ?? 0;
  drawn = { hash: location.hash, state: app.state, main };
  if (app.reveal) showField(app.reveal);
}

/** Stay on a thing whose id has changed, as by undo or on disk. @param {State} before */
function followRename(before) {
  const [kind, id] = route();
  if (!drawn || !dig(KINDS, [kind])) return;
  const onlyIn = (one, other) => Object.keys(one.resolved[kind]).filter((each) => !dig(other.resolved, [kind, each]));
  const [gone, come] = [onlyIn(before, app.state), onlyIn(app.state, before)];
  if (keyOf(gone) !== keyOf([id]) || come.length !== 1) return;
  history.replaceState(null, "", linkTo(kind, come[0]));
  scrolled.set(location.hash, drawn.main.scrollTop);
  drawn.hash = location.hash;
  for (const key of [...app.open]) app.open.add(key.replace(startOf([kind, id]), () => startOf([kind, come[0]])));
}

/** What the keys of all paths under this one start with. @param {Path} path */
const startOf = (path) => `${keyOf(path).slice(0, -1)},`;

/** The control of a key path: its labelled field if it has one, or else the nearest that is under it or holds it.
 * @param {Path} path */
function fieldAt(path) {
  const all = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("main [data-path]:not(.adder.quiet)")]);
  const at = (each) => all.filter((field) => field.dataset.path === keyOf(each));
  return [
    ...at(path).filter((field) => field.matches(".field")),
    ...at(path),
    ...all.filter((field) => path.length > 2 && field.dataset.path?.startsWith(startOf(path))),
    ...path.flatMap((_, n) => at(path.slice(0, -n - 1))),
  ][0];
}

/** @param {Path} path */
function showField(path) {
  app.reveal = null;
  const found = fieldAt(path);
  if (!found) return;
  found.closest("details")?.setAttribute("open", "");
  /** @type {HTMLElement} */ (found.querySelector("input, select, .menu") ?? found).focus({ preventScroll: true });
  found.animate(
    { boxShadow: ["0 0 0 3px var(--focus)", "0 0 0 3px transparent"] },
    { duration: 3000, easing: "ease-in" },
  );
  keepInView(found);
}

/** Odds and charts come later, and push a field down. This follows it until the designer acts.
 * @param {HTMLElement} field */
function keepInView(field) {
  const growth = new ResizeObserver(() => field.scrollIntoView({ block: "center" }));
  growth.observe(field.closest(".page") ?? field);
  for (const act of ["wheel", "pointerdown", "keydown"])
    addEventListener(act, () => growth.disconnect(), { once: true, capture: true });
}

/** The mission that an army is shown for. @param {string} army */
export function missionFor(army) {
  const missions = usersOf("armies", army, "missions");
  return missions.find((each) => each === app.mission) ?? drawersOf("armies", army)[0] ?? missions[0] ?? null;
}

/** A progress inside the mission's window, at which the army is in play if there is one: the present one if it will do.
 * @param {string | null} mission @param {string | null} army */
export function progressFor(mission, army) {
  const [low, high] = stored(["missions", mission ?? "", "progress"]) ?? [0, 100];
  const shared = (dig(app.state.spans, ["armies", army ?? ""]) ?? [])
    .map(([first, last]) => [Math.max(first, low), Math.min(last, high)])
    .filter(([first, last]) => first <= last);
  const spans = shared.length ? shared : [[low, high]];
  const inPlay = spans.some(([first, last]) => first <= app.progress && app.progress <= last);
  return inPlay ? app.progress : Math.round((spans[0][0] + spans[0][1]) / 2);
}

/** On opening an army or a mission, show a progress and inputs at which it is in play. */
function onRoute(changes = {}) {
  const [kind, id] = route();
  const progress =
    kind === "armies" ? progressFor(missionFor(id), id) : progressFor(kind === "missions" ? id : null, null);
  leaveTyped();
  const mission = kind === "missions" && stored([kind, id]);
  if (mission) set({ mission: id, inputs: { ...app.inputs, ...valuesToPass(mission.when) } });
  set({ ...changes, preview: null, progress, lists: sidebarLists() });
}
