// Calls to the server. An error from it is thrown with its `problems`, each of which has a key path.
import { learnNames, rewordAnswer } from "./messages.js";

// Each call names this tab's campaign, whichever ones other tabs have opened since.
let campaign = new URLSearchParams(location.search).get("campaign") ?? "";

/** @param {string} key */
function stayWith(key) {
  if (campaign && key !== campaign) history.replaceState(null, "", `?campaign=${key}${location.hash}`);
  campaign = key; // it changes when the demo is saved as a copy
}

/** The open calls, by route. @type {Map<string, AbortController>} */
const open = new Map();

/** Drop a route's open call, which ends its work on the server. The call fails as `stale`. @param {string} route */
export const stop = (route) => open.get(route)?.abort();

/** @template {keyof Answers} R @param {R} route @param {Props} [body] @returns {Promise<Answers[R]>} */
export async function call(route, body) {
  const headers = { "Content-Type": "application/json", "Armylist-Campaign": campaign };
  const controller = new AbortController();
  const { signal } = controller;
  let response;
  let answer;
  open.set(route, controller);
  try {
    const method = body ? "POST" : "GET";
    response = await fetch(`api/${route}`, { method, headers, body: JSON.stringify(body), signal });
    answer = await (response.headers.get("Content-Type")?.includes("json") ? response.json() : response.blob());
  } catch {
    if (signal.aborted) throw Object.assign(new Error("Stopped."), { stale: true });
    throw Object.assign(new Error("The workbench is not running. Start armylist serve again."), { offline: true });
  } finally {
    if (open.get(route) === controller) open.delete(route);
  }
  if (answer.campaign_key) stayWith(answer.campaign_key);
  if (answer.resolved) learnNames(answer.resolved);
  rewordAnswer(route, answer);
  if (response.ok) return answer;
  const { problems = [], stale = false } = answer;
  const message = [...new Set(problems.map((problem) => problem.message))].join(" ") || answer.message;
  throw Object.assign(new Error(message ?? response.statusText), { problems, stale, status: response.status });
}
