// Solving weights for the design rules. Nothing changes until the result is applied.
import { armiesOf } from "../core/battles.js";
import { byName, entryName, nameOf, stored } from "../core/campaign.js";
import { h } from "../core/dom.js";
import { sentence, whole } from "../core/format.js";
import { app, solve, toast } from "../core/store.js";
import { hint, notesView, table } from "../widgets/bits.js";
import { longList } from "../widgets/long.js";
import { close, open, checkbox } from "./dialog.js";

const EFFECTS_SHOWN = 5;
const POINTS_SHOWN = 5;
const STALE = "The campaign has changed since this was solved, so the result no longer holds.";

/** Of a long curve, only the stretch that differs from the `other`. */
function shown(value, other) {
  if (!Array.isArray(value)) return `${value}`;
  const texts = (points) => points.map(([at, level]) => `${level} at ${at}`);
  const [own, others] = [texts(value), Array.isArray(other) ? texts(other) : []];
  if (Math.max(own.length, others.length) <= POINTS_SHOWN) return own.join(", ");
  const differs = (text) => !others.includes(text);
  const [first, last] = [own.findIndex(differs), own.findLastIndex(differs)];
  if (first < 0) return own.join(", ");
  return [first > 0 && "…", ...own.slice(first, last + 1), last < own.length - 1 && "…"].filter(Boolean).join(", ");
}

function choices(held) {
  const armies = new Set(app.state.rule_missions.flat().flatMap(armiesOf));
  const group = (army) =>
    h(
      "details",
      { key: army },
      h("summary", nameOf("armies", army)),
      h(
        "div.ticks",
        Object.keys(stored(["armies", army, "units"])).map((entry) =>
          checkbox(held, `${army}.${entry}`, entryName(army, entry)),
        ),
      ),
    );
  return [
    h(
      "p",
      "Tuning moves weights, shares and after-pick values as little as it can, until every rule holds. Select the entries that it must not change.",
    ),
    longList(
      "armies to tune",
      byName("armies", [...armies]),
      (army) => [army, nameOf("armies", army)],
      (shown) => shown.map(group),
    ),
  ];
}

/** Whose value a path leads to, and which value it is. */
function describe(path) {
  const [section, id, ...rest] = path;
  const depth = rest[0] === "groups" && ["armies", "missions"].includes(rest[2]) ? 4 : 2;
  const [kind, name] = rest.slice(depth - 2, depth);
  const [key, input, value] = rest.slice(depth);
  const owner = nameOf(section, id) + (depth > 2 ? `, group ${rest[1]}` : "");
  const subject = kind === "units" ? entryName(id, name) : kind === "groups" ? `group ${name}` : nameOf(kind, name);
  const what = key.replace(/_by$/, " factor").replace("_", " ");
  return [owner, subject, input ? `${what} for ${input} ${value ?? ""}` : what];
}

const changeRow = ({ path, before, after }) =>
  h(
    "tr",
    describe(path).map((text) => h("td", text)),
    h("td", shown(before, after)),
    h("td", h("b", shown(after, before))),
  );

const changeTable = (changes) => table([["In"], ["Of"], ["Value"], ["Before"], ["After"]], changes.map(changeRow));

const lines = (items) =>
  h(
    "ul",
    items.map(({ message }) => h("li", message)),
  );

/** @param {Answers["tune"]["side_effects"]} effects @param {boolean} hasNotes */
function sideEffects(effects, hasNotes) {
  const rest = effects.slice(EFFECTS_SHOWN);
  if (!effects.length && hasNotes) return hint("No side effects were found where they were measured.");
  if (!effects.length) return hint("No side effects: no chance outside the rules moves by over 3 points.");
  return h(
    "div.notice.skipped",
    h("b", "Side effects outside the rules, largest first"),
    lines(effects.slice(0, EFFECTS_SHOWN)),
    rest.length > 0 &&
      h(
        "details",
        h("summary", `${whole(rest.length)} more`),
        longList("side effects", rest, ({ message }) => [message], lines),
      ),
  );
}

/** @param {Answers["tune"]} answer */
function summary({ met, changes, proofs }) {
  if (met) return changes.length ? "With these changes every rule holds." : "Every rule holds already.";
  if (proofs.length) return "The rules cannot all hold.";
  return "The search found no answer, though there may be one. This is the nearest that it came.";
}

/** @param {Answers["tune"]} answer */
function outcome(answer) {
  const { met, changes, rules, proofs, notes } = answer;
  const reached = ({ before, after }) => [
    changes.length ? `Before: ${before.shown}. After: ` : "Now: ",
    h("b", after.shown),
  ];
  return [
    h("div.notice", { class: !met && "bad" }, summary(answer)),
    proofs.map((proof) => h("div.notice", h("b", proof.message), lines(proof.places))),
    h(
      "ul.plain",
      rules.map((rule) =>
        h(
          "li.verdict",
          h("span.badge", { class: rule.status }, rule.status),
          hint(`${sentence(rule.text)}.`, h("br"), reached(rule)),
        ),
      ),
    ),
    changes.length > 0 && [
      longList("changes", changes, ({ path }) => describe(path), changeTable),
      sideEffects(answer.side_effects, notes.length > 0),
    ],
    notesView(notes),
  ];
}

export function askTune() {
  const held = new Set();
  /** @type {Answers["tune"] & Solution | null} */
  let answer = null;
  async function submit() {
    if (!answer || answer.isStale()) {
      answer = await solve("tune", { hold: [...held] });
      return;
    }
    await answer.apply("tune the weights");
    toast("The tuned weights are in the draft.");
    close();
  }
  open(() => ({
    title: "Tune the weights",
    job: "tune",
    wide: true,
    body: answer?.isStale() ? h("div.notice.bad", STALE) : answer ? outcome(answer) : choices(held),
    action: answer?.isStale() ? "Tune again" : answer ? answer.changes.length > 0 && "Apply" : "Tune",
    cancel: answer && !answer.changes.length ? "Close" : "Cancel",
    submit,
  }));
}
