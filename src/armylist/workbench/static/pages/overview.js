// The first page: who can be met when, and the campaign's own keys.
import { call, stop } from "../core/api.js";
import { KINDS, dig, idsOf, progressEnd } from "../core/campaign.js";
import { h } from "../core/dom.js";
import { range, whole } from "../core/format.js";
import { live } from "../core/live.js";
import { app, set, toast } from "../core/store.js";
import { download, fileStem } from "../dialogs/export.js";
import { askCreate } from "../dialogs/naming.js";
import { button, card, hint, icon, named, tint } from "../widgets/bits.js";
import { commonFields } from "../widgets/collections.js";
import { field, text } from "../widgets/fields.js";
import { LONG, firstOf } from "../widgets/long.js";
import { progressOf } from "../widgets/progress.js";
import { pageHead } from "./frame.js";
import { matches } from "./shell.js";

const ROWS = 15; // of a kind that has many, at first
let reporting = false;
let filter = "";
let part = 0;

/** A large campaign's answer comes in parts. The next is asked for only while a timeline is on the page. */
function met() {
  const { data, busy, error } = live("timeline", "draft", { part });
  if (data?.left && !busy && !error) part += 1;
  return live("timeline", "draft", { part });
}

/** @param {Kind} kind @param {string[]} ids */
export function timeline(kind, ids) {
  const { data, busy, error } = met();
  const partial = kind !== "missions" && !error && data?.left;
  const spansText = (spans) => spans && !partial && (spans.map(range).join(", ") || "never met");
  const end = progressEnd();
  const across = (steps) => `${(100 * steps) / (end + 1)}%`;
  const windowsOf = (id) => dig(app.state.spans, [kind, id]) ?? [];
  const spansOf = (id) => (kind === "missions" ? windowsOf(id) : error ? undefined : dig(data, [kind, id]));
  const bars = (selector, spans = []) =>
    spans
      .filter(([first]) => first <= end)
      .map(([first, last]) =>
        h(selector, { style: `left: ${across(first)}; width: ${across(Math.min(last, end) - first + 1)}` }),
      );
  const row = (id) =>
    h(
      "div.span",
      { key: id, style: tint(kind, id) },
      named(kind, id),
      h("div.lane", bars("i.window", windowsOf(id)), bars("i", spansOf(id))),
      h("small", { title: spansText(spansOf(id)) }, spansText(spansOf(id))),
    );
  const starts = new Map(ids.map((id) => [id, ((!partial && spansOf(id)) || windowsOf(id))[0]?.[0] ?? 101]));
  const start = (id) => starts.get(id) ?? 0;
  const sorted = ids.toSorted((a, b) => start(a) - start(b));
  const [shown, more] = firstOf(`timeline of ${kind}`, sorted, ROWS);
  const axis = h(
    "div.span",
    { "aria-hidden": "true" },
    h("small", "Campaign progress"),
    h(
      "div.axis",
      [0, 1, 2, 3, 4].map((n) => h("small", `${(n * end) / 4}`)),
    ),
  );
  return card(
    KINDS[kind].title,
    button([icon("add"), `New ${KINDS[kind].one}`], () => askCreate(kind), { class: "quiet" }),
    ids.length
      ? h(
          "div.timeline",
          { "aria-busy": String(busy) },
          error && kind !== "missions" && hint(error),
          !!partial && hint(`The bars may still grow: ${whole(partial)} of the missions are not counted yet.`),
          axis,
          shown.map(row),
          more,
        )
      : hint("None yet."),
  );
}

/** @param {string[] | null} missions */
async function downloadReport(missions) {
  reporting = true;
  set();
  const page = await call("report", { missions }).catch((error) => void (error.stale || toast(error.message, true)));
  if (page) download(page, `${fileStem()}-report.html`);
  reporting = false;
  set();
}

export function overviewPage() {
  const kinds = /** @type {const} */ (["factions", "missions", "armies", "units", "lists"]).filter(
    (kind) => kind !== "lists" || idsOf(kind).length,
  );
  const found = kinds.map((kind) => ({ kind, ids: matches(kind, filter) })).filter(({ ids }) => ids.length || !filter);
  const some = matches("missions", filter);
  const chosen = idsOf("missions").length > LONG && some.length > 0 && some.length < idsOf("missions").length;
  const action = chosen
    ? `Download a report of ${whole(some.length)} mission${some.length > 1 ? "s" : ""}`
    : "Download the report";
  const setFilter = (event) => {
    filter = event.target.value;
    set();
  };
  const main = [
    pageHead(
      app.state.title,
      h(
        "span",
        idsOf("missions").length
          ? "Who can be met when. Along a thin line the window is open, but no mission can field the thing."
          : "Make a faction, then an army with some units, then a mission that uses it.",
      ),
      h("input", {
        type: "search",
        "aria-label": "Filter the timeline",
        placeholder: "Filter by name or tag",
        value: filter,
        oninput: setFilter,
      }),
      button(reporting ? "Making the report…" : action, () => downloadReport(chosen ? some : null), {
        disabled: reporting,
      }),
    ),
    reporting &&
      progressOf(
        "report",
        "For fewer missions, filter them first.",
        button("Stop", () => stop("report")),
      ),
    found.length ? found.map(({ kind, ids }) => timeline(kind, ids)) : hint("Nothing has that name or tag."),
    card("Settings", null, field("", ["name"], "Campaign name", text), commonFields("", [])),
  ];
  return [main];
}
