// What the page knows: the server's state of the draft, and what the designer is looking at.
import { call } from "./api.js";

/** @type {App} */
export const app = {
  state: null,
  about: null,
  ready: false, // whether the sampler is compiled
  offline: false,
  jobs: {}, // how far each running job has come
  search: "",
  lists: {}, // each long list's filter, and how much more of it is shown
  progress: 35,
  budget: null, // null follows the mission's
  mission: null, // whose budget an army is shown at
  inputs: {}, // the values chosen beside Progress
  builtIn: false, // whether gates and factors are offered in a campaign that has none
  axis: "progress", // the number that the charts run along
  sideBySide: "", // the choice whose values the charts show side by side
  stat: "", // whose total is charted
  group: "", // the group of a battle that the odds are about
  number: null, // and the number of its copy
  seed: 1,
  missing: "", // the unit asked about
  open: new Set(), // expanded rows
  typed: new Map(), // by field: text that is not in the draft, and why if it was refused
  preview: null, // the value under a drag: { path, value }
  reveal: null, // the key path of a field to scroll to
  dialog: null,
  toast: null,
  ...JSON.parse(sessionStorage.getItem("view") ?? "{}"),
};

let draw = () => {};
let frame = 0;
/** @type {Promise<unknown>} */
let queue = Promise.resolve();
let unsettled = 0; // calls whose answer is not drawn yet

export function onChange(listener) {
  draw = listener;
}

/** @param {Partial<App>} changes */
export function set(changes = {}) {
  Object.assign(app, changes);
  if (frame) return;
  frame = requestAnimationFrame(() => {
    frame = 0;
    const { progress, budget, mission, seed, inputs, builtIn, axis, sideBySide } = app;
    sessionStorage.setItem(
      "view",
      JSON.stringify({ progress, budget, mission, seed, inputs, builtIn, axis, sideBySide }),
    );
    draw();
  });
}

/** @param {string} text */
export function toast(text, bad = false) {
  const shown = { text, bad };
  set({ toast: shown });
  setTimeout(() => app.toast === shown && set({ toast: null }), bad ? 9000 : 4000);
}

/** A mission's army comes as a bare weight if it has nothing else. The page always reads a table.
 * @param {State} state */
export function expanded(state) {
  const expand = (/** @type {Props} */ { missions = {} }, defaults = {}) => {
    for (const mission of Object.values(missions)) {
      const lines = Object.entries(mission.armies ?? {}).map(([id, line]) => [
        id,
        typeof line === "number" || Array.isArray(line) ? { weight: line, ...defaults } : line,
      ]);
      if (lines.length) mission.armies = Object.fromEntries(lines);
    }
  };
  expand(state.written);
  expand(state.resolved, { weight_by: {}, when: {} });
  return state;
}

/** Calls that return the state run one at a time, so that each sees the last one's revision.
 * @template T @param {() => Promise<T>} work */
function inTurn(work) {
  const result = queue.then(work);
  unsettled += 1;
  queue = result.catch(() => {});
  document.body.classList.add("waiting");
  queue.then(() => requestAnimationFrame(() => document.body.classList.toggle("waiting", --unsettled > 0)));
  return result;
}

export const isSettled = () => !unsettled;
/** Wait until the calls made so far are answered and drawn. */
export const settled = () => queue.then(() => new Promise(requestAnimationFrame));

/** @typedef {"state" | "edit" | "undo" | "redo" | "discard" | "resolve" | "save" | "take"} StateRoute */

/** @template {StateRoute} R @param {R} route @param {Props} [body] */
async function exchange(route, body) {
  const state = await call(route, body && { revision: app.state.revision, ...body });
  if (!body?.dry_run) set({ state: expanded(state) });
  for (const [key, held] of app.typed) if (held.isStale?.()) app.typed.delete(key);
  return state;
}

/** @template {StateRoute} R @param {R} route @param {Props} [body] */
export const send = (route, body) => inTurn(() => exchange(route, body));

/** `build` reads the draft as the edits before it leave it. @param {string} label @param {() => Edit[]} build */
export const editInTurn = (label, build) =>
  inTurn(async () => {
    const edits = build();
    if (edits.length) await exchange("edit", { label, edits });
  });

/** @param {string} label @param {Edit[]} edits */
export const edit = (label, edits) => send("edit", { label, edits });

/** A solver's answer, which can be applied only to the campaign that it was solved for.
 * @template {"add" | "tune"} R @param {R} route @param {Props} body */
export async function solve(route, body) {
  await queue;
  const { revision } = app.state;
  const answer = await call(route, body);
  const apply = (/** @type {string} */ label) => send("edit", { label, edits: answer.edits, revision });
  return { ...answer, apply, isStale: () => app.state.revision !== revision };
}

/** @template T @param {Promise<T>} promise */
export const orToast = (promise) => promise.catch((error) => toast(error.message, true));
/** @param {Path} path @param {Value} value @returns {Edit} */
export const put = (path, value) => ({ op: "put", path, value });
/** @param {Path} path @returns {Edit} */
export const drop = (path) => ({ op: "drop", path });

/** @param {"undo" | "redo"} route */
export function undoOrRedo(route) {
  app.typed.clear();
  const step = async () => {
    const label = app.state[route];
    if (!label) return set();
    await exchange(route, {});
    toast(`${route === "undo" ? "Undid" : "Redid"}: ${label}`);
  };
  return orToast(inTurn(step));
}

export async function poll() {
  try {
    await queue;
    const { revision, ready, jobs } = await call("pulse");
    if (ready !== app.ready || app.offline) set({ ready, offline: false });
    if (JSON.stringify(jobs) !== JSON.stringify(app.jobs)) set({ jobs });
    if (revision !== app.state.revision) await send("state");
  } catch (error) {
    if (error.offline && !app.offline) set({ offline: true });
  }
  setTimeout(poll, 700);
}
