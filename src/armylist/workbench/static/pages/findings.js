// What `check` finds in the draft, with a link to each cause.
import { battleOf } from "../core/battles.js";
import { KINDS, byName, keyOf, nameOf, stored } from "../core/campaign.js";
import { h } from "../core/dom.js";
import { sentence } from "../core/format.js";
import { declaredInputs } from "../core/inputs.js";
import { live } from "../core/live.js";
import { reveal, route } from "../core/place.js";
import { set } from "../core/store.js";
import { showForce } from "../dialogs/force.js";
import { button, hint, iconButton, options } from "../widgets/bits.js";
import { hasWords, longList } from "../widgets/long.js";
import { progressOf } from "../widgets/progress.js";
import { links, pageHead } from "./frame.js";

const AT_A_TIME = 50;
const filter = { words: "", kind: "", most: AT_A_TIME };
/** The findings whose details are unfolded. @type {Set<string>} */
const unfolded = new Set();
/** The finding whose field was opened last. @type {Finding | null} */
let followed = null;

/** @param {Finding} found */
const idOf = ({ rule, path }) => keyOf([rule, ...path]);

const checked = () => live("check", "draft", {}, { delay: 300 });

/** @param {Finding} found */
export function exampleButton({ example }) {
  if (!example) return null;
  const view = {
    mission: example.mission,
    army: null,
    progress: example.progress,
    budget: null,
    inputs: example.inputs,
  };
  return button(battleOf(example.mission) ? "See a battle" : "See a force", () => showForce(view, example.seed));
}

/** @param {Finding} found */
function follow(found) {
  followed = found;
  reveal(found.target.path, found.target.point);
}

/** What the message leaves out. It is drawn only when unfolded. @param {Finding} found */
function more(found) {
  const { missions, details } = found;
  const [several, open] = [missions.length > 1, unfolded.has(idOf(found))];
  if (!several && !details.length) return null;
  const ontoggle = ({ target }) => {
    unfolded[target.open ? "add" : "delete"](idOf(found));
    set();
  };
  return h(
    "details",
    { open, ontoggle },
    h("summary", several ? `All ${missions.length} missions` : "Details"),
    open &&
      several &&
      links(`missions of ${found.rule} in ${found.path.join(" ")}`, "missions", byName("missions", missions)),
    open &&
      details.length > 0 &&
      h(
        "ul",
        details.map((line) => h("li", sentence(line))),
      ),
  );
}

/** @param {Finding} found */
function finding(found) {
  const [kind, id] = found.path;
  return h(
    "li.finding",
    { key: idOf(found), class: followed && idOf(followed) === idOf(found) && "visited" },
    h("span.badge", { class: found.severity }, found.severity),
    h(
      "div",
      h("p", sentence(found.message)),
      hint(found.mend),
      more(found),
      h("small", h("code", found.rule), KINDS[kind] && ` in ${nameOf(kind, id)}`),
    ),
    h(
      "div.actions",
      exampleButton(found),
      button("Go to the field", () => follow(found)),
    ),
  );
}

/** What an edit has left of a finding. One that several missions show may now be told of another of them.
 * @param {Finding} was @param {Finding[]} findings */
function successor(was, findings) {
  const alike = findings.filter((each) => idOf(each) === idOf(was));
  const shares = (each) =>
    each.rule === was.rule &&
    each.missions.length + was.missions.length > 2 &&
    each.missions.some((mission) => was.missions.includes(mission));
  return alike.find((each) => keyOf(each.target.path) === keyOf(was.target.path)) ?? alike[0] ?? findings.find(shares);
}

/** The finding whose field was opened. It stays above the page, and says when it is fixed. */
export function followedFinding() {
  if (!followed || route()[0] === "findings" || stored(followed.path) === undefined) return null;
  const { data, busy, error } = checked();
  const left = successor(followed, data?.findings ?? []);
  const status = busy ? "checking" : error ? "unknown" : (left?.severity ?? "fixed");
  const { message, mend, target } = left ?? followed;
  const close = () => {
    followed = null;
    set();
  };
  return h(
    "section.finding.followed",
    { "aria-label": "Finding", class: status },
    h("span.badge", { role: "status", class: status }, status),
    h(
      "div",
      h("p", sentence(message)),
      status !== "fixed" && hint(status === "unknown" ? error : mend),
      busy && progressOf("check"),
    ),
    h(
      "div.actions",
      left && keyOf(target.path) !== keyOf(followed.target.path) && button("Go to the field", () => follow(left)),
      button("Back to Findings", () => (location.hash = "#/findings")),
      iconButton("close", "Hide the finding", close),
    ),
  );
}

/** @param {Finding} found */
function passes({ rule, severity, message, missions, path: [kind, id] }) {
  if (![rule, severity, ""].includes(filter.kind)) return false;
  const names = [KINDS[kind] ? nameOf(kind, id) : "", ...missions.map((mission) => nameOf("missions", mission))];
  return hasWords(filter.words)(rule, message, ...missions, ...names);
}

/** @param {Finding[]} findings */
function filters(findings) {
  const change = (key) => (event) => {
    Object.assign(filter, { [key]: event.target.value, most: AT_A_TIME });
    set();
  };
  const kinds = new Set([...findings.map((each) => each.severity), ...findings.map((each) => each.rule).sort()]);
  if (filter.kind) kinds.add(filter.kind);
  const count = (kind) => findings.filter((each) => each.severity === kind || each.rule === kind).length;
  return [
    h("input", {
      type: "search",
      "aria-label": "Filter the findings",
      placeholder: "Mission, army or word",
      value: filter.words,
      oninput: change("words"),
    }),
    h(
      "select",
      { "aria-label": "Kind of finding", value: filter.kind, onchange: change("kind") },
      options([["", "Every kind"], ...[...kinds].map((kind) => [kind, `${kind} (${count(kind)})`])]),
    ),
  ];
}

/** @param {Finding[]} findings */
function listed(findings) {
  const rest = findings.length - filter.most;
  const showMore = () => {
    filter.most += AT_A_TIME;
    set();
  };
  if (!findings.length) return hint("No finding passes the filter.");
  return [
    h("ul.plain", findings.slice(0, filter.most).map(finding)),
    rest > 0 && h("footer.facts", button(`Show ${Math.min(rest, AT_A_TIME)} more`, showMore, { class: "link" })),
  ];
}

export function findingsPage() {
  const { data, busy, error } = checked();
  const all = data?.findings ?? [];
  const shown = all.filter(passes);
  const count = `${all.length || "No"} finding${all.length === 1 ? "" : "s"}`;
  const title = busy
    ? "Checking…"
    : error
      ? "Not checked"
      : shown.length < all.length
        ? `${shown.length} of ${count}`
        : count;
  const where = declaredInputs().length
    ? "across its window and the inputs that it reads"
    : "at every progress in its window";
  const main = [
    pageHead("Findings", h("span", `Every mission is checked ${where}.`)),
    busy && progressOf("check", "Leaving this page pauses it."),
    longList(
      "notes",
      data?.notes ?? [],
      (note) => [note],
      (notes) => notes.map((note) => h("div.notice", note)),
      3,
    ),
    h(
      "div.live",
      { "aria-busy": String(busy) },
      h(
        "section.card",
        h("header", h("h2", title), h("div.actions", (all.length > 1 || shown.length < all.length) && filters(all))),
        error && h("p.fault", { role: "alert" }, error),
        all.length ? listed(shown) : data && !busy && hint("Nothing to fix. Every lint and rule passes."),
      ),
    ),
  ];
  return [main];
}
