// Answers that follow the draft. Each route has one open request, and only the newest waits behind it.
import { call, stop } from "./api.js";
import { app, set } from "./store.js";

const routes = new Map();
const JOBS = ["check", "rules"]; // each may take minutes, so it runs only while its answer is wanted

/** The last answer about `subject`, asked for again whenever `body` or the draft changes.
 * A question that fails leaves no answer, since the one before it was about something else.
 * @template {keyof Answers} R @param {R} route @param {string} subject @param {Props} body
 * @returns {Live<Answers[R]>} */
export function live(route, subject, body, { delay = 0 } = {}) {
  if (!routes.has(route)) routes.set(route, {});
  const slot = routes.get(route);
  const wanted = JSON.stringify([app.state.revision, subject, body]);
  slot.drawn = true;
  if (wanted !== slot.wanted) {
    if (JOBS.includes(route)) stop(route);
    Object.assign(slot, { wanted, subject, body });
    clearTimeout(slot.timer);
    slot.timer = setTimeout(() => ask(route, slot), delay);
  }
  const known = slot.about === subject;
  return {
    data: known ? slot.data : null,
    error: slot.answered === wanted && slot.error,
    busy: slot.answered !== wanted,
  };
}

/** After a draw, stop each job that it did not ask for. */
export function stopUnwanted() {
  for (const [route, slot] of routes) {
    if (JOBS.includes(route) && !slot.drawn && slot.wanted !== slot.answered) {
      clearTimeout(slot.timer);
      slot.wanted = null;
      stop(route);
    }
    slot.drawn = false;
  }
}

/** The last answer of a route, whatever it was about.
 * @template {keyof Answers} R @param {R} route @returns {Answers[R] | undefined} */
export const latest = (route) => routes.get(route)?.data;

async function ask(route, slot) {
  if (slot.asking) return;
  const { wanted, subject, body } = slot;
  slot.asking = true;
  try {
    Object.assign(slot, { data: await call(route, body), about: subject, error: null, answered: wanted });
  } catch (error) {
    if (error.stale || error.offline) slot.wanted = null;
    if (!error.stale) Object.assign(slot, { data: null, error: error.message, answered: wanted });
  }
  slot.asking = false;
  if (slot.wanted && slot.wanted !== wanted) ask(route, slot);
  if (!app.offline) set();
}
