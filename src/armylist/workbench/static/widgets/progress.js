// How far a long job has come. One that is quick shows nothing.
import { h } from "../core/dom.js";
import { whole } from "../core/format.js";
import { app } from "../core/store.js";

const SOON = 2; // seconds
const BY_MISSION = ["check", "rules", "outcomes", "report"];

/** `after` says how to stop it. @param {Job} route @param {...unknown} after */
export function progressOf(route, ...after) {
  const job = app.jobs[route];
  if (!job || job.seconds < SOON) return null;
  const { done, total, seconds } = job;
  const counted = total > 0 && BY_MISSION.includes(route);
  const time = seconds < 60 ? `${seconds} s` : `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
  return h(
    "div.progress",
    h("progress", { key: counted, "aria-label": "Progress of the job", ...(counted && { max: total, value: done }) }),
    h("span", counted ? `${whole(done)} of ${whole(total)} missions, in ${time}.` : `${time} so far.`),
    after,
  );
}
