// Adding a unit to armies by the outcome wanted. The server solves the weight.
import { choicesOf, idsOf, nameOf, stored, unitOf, usersOf } from "../core/campaign.js";
import { h } from "../core/dom.js";
import { toNumber } from "../core/format.js";
import { edit, put, solve, toast } from "../core/store.js";
import { hint } from "../widgets/bits.js";
import { NUMERIC } from "../widgets/fields.js";
import { filtered } from "../widgets/long.js";
import { close, input, menu, open, row, checkbox } from "./dialog.js";
import { idFrom, nameKey, nameRows } from "./naming.js";

const AIMS = [
  ["chance", "% chance to appear"],
  ["share", "% of the supply"],
  ["mean", "on average in a force"],
  ["weight", "as its weight"],
];

function unitKeys(form, id) {
  const progress = [toNumber(form.first, 100) ?? 0, toNumber(form.last, 100) ?? 100];
  const tags = form.tags
    .split(",")
    .map((tag) => tag.trim())
    .filter(Boolean);
  if (toNumber(form.cost) === undefined) throw new Error("Give it a supply cost.");
  return {
    ...nameKey(form, id),
    cost: toNumber(form.cost),
    ...(tags.length > 0 && { tags }),
    ...(String(progress) !== "0,100" && { progress }),
  };
}

/** A plain weight needs no solving. An army that has the unit under that id gets a second entry. */
function plainEdits(form, unit, armies, keys) {
  const entry = (army) => {
    let id = unit;
    for (let n = 2; stored(["armies", army, "units", id]); n += 1) id = `${unit}_${n}`;
    return put(["armies", army, "units", id], { ...(id !== unit && { unit }), weight: toNumber(form.value), ...keys });
  };
  return [...(form.unit ? [] : [put(["units", unit], unitKeys(form, unit))]), ...armies.map(entry)];
}

const weightText = (weight) => (Array.isArray(weight) ? "a curve" : `weight ${weight}`);

/** @param {Heir} heir */
function heirLine({ army, weight, override, shown, inherited_shown: inherited, cause }) {
  const text = override
    ? `gets ${weightText(weight)} of its own, which gives ${shown}. Inheriting would give ${inherited}.`
    : `inherits ${weightText(weight)}${shown ? `, which gives ${shown}` : ""}.`;
  return h("div", `${nameOf("armies", army)} ${text} ${shown && cause ? "No weight meets the aim. " : ""}${cause}`);
}

/** @param {Solved} solved */
function outcome({ army, weight, weight_before: before, shown, met, cause, others, heirs }) {
  const moved = others.filter(({ share }) => share[0] - share[1] >= 0.002).slice(0, 4);
  const loss = ({ unit, share }) =>
    `${nameOf("units", unit)} ${share.map((part) => `${(part * 100).toFixed(1)}%`).join(" → ")}`;
  return h(
    "div.notice",
    { class: !met && "bad" },
    h(
      "b",
      `${nameOf("armies", army)}: ${Array.isArray(weight) ? "its curve, scaled," : `weight ${weight}`} gives ${shown}${met ? "." : ", the closest possible."}`,
    ),
    cause && h("div", cause),
    before !== null && h("div", `It has this unit already, with ${weightText(before)}. This replaces that weight.`),
    heirs.map(heirLine),
    moved.length > 0 && hint(`Losing a share of the supply: ${moved.map(loss).join(", ")}.`),
  );
}

/** @param {BrokenRule} rule */
const brokenRule = ({ text, status, before, after }) =>
  h(
    "div.notice.bad",
    h("b", status === "broken" ? "This breaks a rule that holds now." : "This leaves a rule undecided that holds now."),
    h("div", `${text}. It goes from ${before.shown} to ${after.shown}.`),
  );

/** The answer stands under a long form, so it is scrolled to once. */
function reveal(element) {
  if (!element.dataset.seen) element.scrollIntoView({ block: "nearest" });
  element.dataset.seen = "true";
}

/** @param {{ unit?: string, to?: string[] }} start */
export function askAdd({ unit = "", to = [] }) {
  const armies = new Set(to);
  const unsolvable = to.some(
    (army) => !usersOf("armies", army, "missions").length || !Object.keys(stored(["armies", army, "units"])).length,
  );
  const form = {
    unit,
    cost: "",
    tags: "",
    first: "0",
    last: "100",
    after: "",
    max: "",
    aim: unsolvable ? "weight" : "chance",
    value: unsolvable ? "100" : "15",
  };
  const listed = [...to, ...idsOf("armies").filter((army) => !to.includes(army))];
  /** @type {Answers["add"] & Solution | null} */
  let answer = null;
  const ticked = new Set(["overrides"]);
  const question = () => JSON.stringify([form, ...armies, ...ticked]);
  const hasHeirs = () =>
    idsOf("armies").some((id) =>
      [stored(["armies", id, "extends"])].flat().some((parent) => armies.has(String(parent))),
    );
  const holders = () =>
    [...armies].filter((army) =>
      Object.keys(stored(["armies", army, "units"])).some((entry) => unitOf(army, entry) === form.unit),
    );
  const replaced = () => answer?.solved.filter((each) => each.weight_before !== null).length ?? 0;
  const onlyReplaces = () => replaced() === answer?.solved.length;
  const changed = () => (answer = null);
  const numeric = (key, label, props) => input(form, key, label, { ...NUMERIC, changed, ...props });

  async function submit() {
    const id = form.unit || idFrom(form, "units");
    const keys = { after_pick: toNumber(form.after, 1), max: toNumber(form.max) };
    if (!armies.size) throw new Error("Choose an army to add it to.");
    if (toNumber(form.value) === undefined) throw new Error("Type a number under Wanted.");
    if (form.aim !== "weight" && (!answer || answer.isStale())) {
      const asked = question();
      const solved = await solve("add", {
        unit: id,
        to: [...armies],
        [form.aim]: toNumber(form.value, ["chance", "share"].includes(form.aim) ? 100 : undefined),
        unit_keys: form.unit ? {} : unitKeys(form, id),
        entry_keys: keys,
        overrides: ticked.has("overrides"),
      });
      if (asked === question()) answer = solved;
      return;
    }
    const [name, changes] = [form.unit ? nameOf("units", id) : form.name || id, onlyReplaces()];
    const [had, done] = answer ? [replaced(), "changed its weight"] : [holders().length, "gave it another entry"];
    const also = had ? `, and ${done} where it was already` : "";
    const label = changes ? `change the weight of ${name}` : `add ${name}`;
    await (answer?.apply(label) ?? edit(label, plainEdits(form, id, [...armies], keys)));
    toast(changes ? `Changed the weight of ${nameOf("units", id)}.` : `Added ${nameOf("units", id)}${also}.`);
    close();
  }

  function armyTicks() {
    const [found, filter] = filtered("armies to add to", listed, (army) => [army, nameOf("armies", army)]);
    const ticks = found.map((army) => checkbox(armies, army, nameOf("armies", army), changed));
    return h("div.stack.varying", filter, h("div.ticks", ticks), filter && hint(`${armies.size} chosen`));
  }

  open(() => ({
    title: "Add a unit",
    job: "add",
    body: [
      row("Unit", menu(form, "unit", "Unit", [["", "A new unit"], ...choicesOf("units")], changed)),
      !form.unit && [
        nameRows(form, changed)[0],
        row("Supply cost", [
          numeric("cost", "Supply cost"),
          h("span.label", "In play"),
          numeric("first", "In play from"),
          "to",
          numeric("last", "In play to"),
        ]),
        row("Tags", input(form, "tags", "Tags", { placeholder: "infantry, support", changed })),
      ],
      row(
        "Wanted",
        [numeric("value", "Wanted"), menu(form, "aim", "Measure", AIMS, changed)],
        form.aim !== "weight" && "Averaged over the missions that use each army.",
      ),
      row(
        "After pick",
        [
          numeric("after", "After pick", { placeholder: "1" }),
          h("span.label", "At most"),
          numeric("max", "At most", { placeholder: "any" }),
        ],
        "0.8 suits common troops, 0.2 officers, and 0 a boss that appears only once. “At most” leaves out those that come as escorts.",
      ),
      row("Armies", armyTicks()),
      form.aim !== "weight" &&
        hasHeirs() &&
        row("Heirs", checkbox(ticked, "overrides", "Solve a weight for each army that extends these", changed)),
      form.aim === "weight" &&
        holders().length > 0 &&
        hint(
          `It is already in ${holders()
            .map((army) => nameOf("armies", army))
            .join(", ")}. This adds another entry.`,
        ),
      answer &&
        h(
          "div.answer",
          { key: "answer", after: reveal },
          answer.broken_rules.map(brokenRule),
          answer.solved.map(outcome),
        ),
    ],
    action: onlyReplaces() ? "Change the weight" : answer || form.aim === "weight" ? "Add" : "Find the weight",
    submit,
  }));
}
