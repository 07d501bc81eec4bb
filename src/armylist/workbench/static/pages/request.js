// The request that an army's or a mission's page is about, and the bar that sets it.
import { battleOf, groupChoices, groupName } from "../core/battles.js";
import { allStats, dig, nameOf, progressEnd, stored, usersOf } from "../core/campaign.js";
import { h } from "../core/dom.js";
import { amount, ceiling, percent, range, toNumber, whole } from "../core/format.js";
import { declaredInputs, holds, inputsText, showValue, shownValue, whenText } from "../core/inputs.js";
import { latest, live } from "../core/live.js";
import { missionFor, progressFor } from "../core/place.js";
import { app, put, set } from "../core/store.js";
import { button, hint, iconButton, options, showUnlessFocused } from "../widgets/bits.js";
import { charts } from "../widgets/charts.js";
import { toggle } from "../widgets/collections.js";
import { peak } from "../widgets/curve.js";
import { largestFactor } from "../widgets/factors.js";
import { filterBox } from "../widgets/long.js";
import { menuOf } from "../widgets/menus.js";
import { isOpen } from "../widgets/weight.js";
import { matches } from "./shell.js";

const DEFAULT_BUDGET = 1000; // for an army that no mission uses
const SMALL_BUDGET = 50; // such as a head count, where each step matters
const USUAL_COPIES = 20; // where the slider for `number` ends
const OWN_DIALS = ["progress", "budget"];

/** @param {Kind} kind @param {string} id @returns {PageRequest} */
export function requestFor(kind, id) {
  const missions = kind === "armies" ? usersOf("armies", id, "missions") : [id];
  const mission = kind === "armies" ? missionFor(id) : id;
  const army = kind === "armies" ? id : null;
  const battle = mission && battleOf(mission);
  const ofMission = battle
    ? app.state.reads.missions[mission].filter((name) => name !== "number")
    : Object.keys(mission ? stored(["missions", mission, "budget_by"]) : {});
  const read = [...(battle && !army ? [] : app.state.reads[kind][id]), ...ofMission];
  const names = Object.keys(app.state.inputs).filter((name) => read.includes(name) && !OWN_DIALS.includes(name));
  const inputs = Object.fromEntries(names.map((name) => [name, shownValue(name)]));
  const budget = app.budget ?? (mission ? null : DEFAULT_BUDGET);
  const group = !army && groupChoices(mission).some(([each]) => each === app.group) ? app.group : null;
  const view = { mission, army, progress: app.progress, budget, inputs, group, number: group ? app.number : null };
  const edits = app.preview ? [put(app.preview.path, app.preview.value)] : [];
  const subject = `${kind}/${id}`;
  const { data: odds = null, busy, error } = live("odds", subject, { view, edits, seed: app.seed });
  return { subject, view, edits, missions, odds, busy, error };
}

/** @param {PageRequest} request */
export function chartsFor({ subject, view, edits }) {
  const read = view.army ? app.state.reads.armies[view.army] : app.state.reads.missions[view.mission ?? ""];
  const given = declaredInputs().filter(({ id }) => Object.hasOwn(view.inputs, id));
  const idsWhere = (isNumber) => given.filter(({ kind }) => (kind === "number") === isNumber).map(({ id }) => id);
  const numbers = [
    "progress",
    ...read.filter((name) => name === "budget"),
    ...idsWhere(true),
    ...(view.group ? ["number"] : []),
  ];
  const choices = idsWhere(false);
  const axis = numbers.includes(app.axis) ? app.axis : "progress";
  const choice = choices.includes(app.sideBySide) ? app.sideBySide : "";
  const stat = allStats().find((name) => name === app.stat) ?? allStats()[0] ?? null;
  const menu = (label, key, value, names) =>
    names.length > 1 &&
    h(
      "label.row",
      label,
      h(
        "select",
        { "aria-label": label, value, onchange: ({ target }) => set({ [key]: target.value }) },
        options(names.map((name) => [name, name || "nothing"])),
      ),
    );
  // What the charts vary is left out, so that moving its control asks for no new charts.
  const rest = {
    ...view,
    progress: axis === "progress" ? 0 : view.progress,
    number: axis === "number" ? null : view.number,
    budget: axis === "budget" ? null : view.budget,
    inputs: Object.fromEntries(Object.entries(view.inputs).filter(([name]) => name !== axis && name !== choice)),
  };
  const allUnits = ["charted units", subject];
  const [words, box] = filterBox("charted units");
  const units = words.trim() || isOpen(allUnits) ? matches("units", words) : null;
  const { shown = 0, met = 0 } = latest("charts")?.units ?? {};
  const which = units ? "" : ", those that take the most supply";
  const menus = [
    menu("Charts along", "axis", axis, numbers),
    menu("Side by side", "sideBySide", choice, ["", ...choices]),
    menu("Stat to chart", "stat", stat, allStats()),
    (units || shown < met) &&
      h(
        "div.row",
        box,
        hint(`${shown} of ${met} units are charted${which}.`),
        !words.trim() && button(units ? "Chart the largest" : "Chart all", () => toggle(allUnits), { class: "link" }),
      ),
    view.group &&
      hint(`For ${rest.number ? `copy ${rest.number}` : "a copy"} of ${groupName(view.mission, view.group)}`),
  ];
  return [
    menus.some(Boolean) && h("div.axes", menus),
    charts("charts", subject, { view: rest, edits, axis, side_by_side: choice || null, stat, units }),
  ];
}

/** The last text that a dial's box could not take as it was typed, and the value shown in its place.
 * @type {Props | null} */
let mistake = null;

function dial(label, value, top, limit, step, change, min = 0) {
  function oninput({ target }) {
    let typed = Number.NaN;
    try {
      typed = toNumber(target.value, label === "Progress" ? 100 : undefined) ?? value;
    } catch {} // the message below says what it takes
    const taken = Number.isFinite(typed) ? Math.min(Math.max(Math.round(typed), min), limit) : value;
    mistake = taken === typed ? null : { label, value: taken, page: location.hash };
    if (target.value.trim() && Number.isFinite(typed)) change(taken);
    set();
  }
  const wrong = mistake?.label === label && mistake?.value === value && mistake?.page === location.hash;
  return [
    h("span.label", label),
    h("input", {
      type: "range",
      "aria-label": label,
      min,
      max: top,
      step,
      value: value ?? min,
      oninput,
      style: `--at: ${(100 * (value - min)) / (top - min || 1)}%`,
    }),
    h("input.number", {
      type: "text",
      inputmode: "numeric",
      autocomplete: "off",
      "aria-label": `${label}, number`,
      oninput,
      onkeydown: ({ key, target }) => {
        if (["Enter", "Escape"].includes(key) && mistake?.label === label) target.value = mistake?.value ?? "";
        const by = { ArrowUp: 1, ArrowDown: -1 }[key];
        if (!by) return;
        target.value = Math.min(Math.max(value + by, min), limit);
        oninput({ target });
      },
      placeholder: value === null && "none",
      after: showUnlessFocused(value ?? ""),
      onblur: () => set(),
    }),
    wrong && h("p.fault", { role: "alert" }, `Type a whole number from ${min} to ${limit}.`),
  ];
}

/** @param {[string, InputValue]} given */
function inputControl([name, value]) {
  const { kind, first, last, values, built_in: builtIn } = app.state.inputs[name];
  const show = (chosen) => showValue(name, chosen);
  if (kind === "number")
    return h("div.dial", { key: name }, dial(name, value, builtIn ? USUAL_COPIES : last, last, 1, show, first));
  const props = { "aria-label": name };
  return h(
    "label.row",
    { key: name },
    h("span.label", name),
    kind === "switch"
      ? h("input", { ...props, type: "checkbox", checked: value, onchange: ({ target }) => show(target.checked) })
      : h(
          "select",
          { ...props, value, onchange: ({ target }) => show(target.value) },
          options(values.map((each) => [each, each])),
        ),
  );
}

/** @param {PageRequest} request */
export function requestBar({ view, missions, odds }) {
  const mission = view.mission && stored(["missions", view.mission]);
  const usual =
    mission && mission.budget !== null
      ? Math.min(peak(mission.budget) * largestFactor(mission.budget_by), 1e6)
      : DEFAULT_BUDGET;
  const unbudgeted = !view.army && mission && mission.budget === null;
  const given = Object.entries(view.inputs);
  const choices = missions.map((id) => [id, nameOf("missions", id)]);
  const small = usual < SMALL_BUDGET;
  const pick = (value) => set({ mission: value, budget: null, progress: progressFor(value, view.army) });
  return h(
    "div.request",
    h("span.caption", { title: "These choose what the figures show. They change nothing in the campaign." }, "Preview"),
    h(
      "div.dial",
      dial("Progress", app.progress, progressEnd(), 100, 1, (progress) => set({ progress })),
    ),
    h(
      "div.dial",
      { "data-origin": app.budget === null ? "inherited" : "own" },
      dial(
        "Budget",
        view.budget ?? (unbudgeted ? null : (odds?.budget ?? null)),
        ceiling(Math.max(usual, small ? 10 : 100) * 1.4),
        1e6,
        small ? 1 : 5,
        (budget) => set({ budget }),
      ),
      iconButton("undo", "Use the mission's budget", () => set({ budget: null }), { disabled: app.budget === null }),
    ),
    view.army &&
      choices.length > 0 &&
      menuOf(choices, view.mission ?? "", pick, {
        "aria-label": "Mission that sets the budget",
        title: `The mission that sets the budget: ${nameOf("missions", view.mission ?? "")}`,
      }),
    given.length > 0 && h("div.given", { role: "group", "aria-label": "Inputs" }, given.map(inputControl)),
  );
}

/** Why there are no odds to show, or what to keep in mind about them. @param {PageRequest} request */
export function requestNotes({ view, odds, error }) {
  const [first, last] = view.mission ? stored(["missions", view.mission, "progress"]) : [0, 100];
  const outside = view.progress < first || view.progress > last;
  const when = view.mission && !view.army ? stored(["missions", view.mission, "when"]) : {};
  const gated = odds && !holds(when, { ...view.inputs, progress: view.progress, budget: odds.budget });
  const reasons = Object.entries(odds?.out ?? {}).map(([id, reason]) => h("li", `${nameOf("armies", id)}: ${reason}.`));
  const refusal = odds?.forces.find((force) => force.refusal)?.refusal;
  return [
    error && h("div.notice", { class: "bad" }, error),
    !odds && !app.ready && h("div.notice", "Compiling the sampler, which happens once. You can edit while you wait."),
    odds && !odds.fielded
      ? h(
          "div.notice",
          h("b", `No force can be built at progress ${view.progress}${inputsText(view.inputs)}.`),
          refusal ? h("p.refusal", refusal) : h("ul", reasons.slice(0, 8)),
        )
      : outside &&
        view.mission &&
        h("div.notice", `${nameOf("missions", view.mission)} is in play only at progress ${range([first, last])}.`),
    gated && h("div.notice", `This mission is in play only when ${whenText(when)}.`),
  ];
}

/** @param {PageRequest} request */
export function summary({ odds, view }) {
  if (!odds?.fielded) return null;
  const fact = (label, value) => h("span", h("b", value), ` ${label}`);
  const facts = h(
    "footer.facts",
    fact(`of ${whole(odds.supply)} supply spent`, whole(odds.spent)),
    fact(`units in a ${odds.battle ? (view.group ? "copy" : "battle") : "force"}`, range(odds.size)),
    odds.steered > 0 && fact("steered", percent(odds.steered)),
    h("span.method", odds.method === "exact" ? "Exact odds" : `Sampled, ±${(odds.error * 100).toFixed(1)} points`),
  );
  const total = ([name, { mean, usual }]) => {
    const [low, high] = usual.map(amount);
    const saved = dig(odds.saved, ["stats", name, "mean"]);
    return h(
      "span",
      { key: name, title: "The mean total, and its range in four out of five" },
      h("b", amount(mean)),
      ` ${name}`,
      low !== high && `, usually ${low}${usual[0] < 0 ? " to " : "–"}${high}`,
      saved !== undefined && amount(saved) !== amount(mean) && ` (saved: ${amount(saved)})`,
    );
  };
  const totals = Object.entries(odds.stats).map(total);
  return [facts, totals.length > 0 && h("footer.facts.totals", totals)];
}
