// Design rules, each written as a sentence, with its verdict.
import { groupChoices } from "../core/battles.js";
import { allStats, allTags, choicesOf, idsOf, keyOf, stored } from "../core/campaign.js";
import { h } from "../core/dom.js";
import { range, sentence } from "../core/format.js";
import { live } from "../core/live.js";
import { app, drop, edit, orToast, put, settled, toast } from "../core/store.js";
import { askTune } from "../dialogs/tune.js";
import { button, card, hint, icon, iconButton } from "../widgets/bits.js";
import { words } from "../widgets/collections.js";
import { change, errorsAt, number, pair, select } from "../widgets/fields.js";
import { menuOf } from "../widgets/menus.js";
import { progressOf } from "../widgets/progress.js";
import { gates, hasGates } from "../widgets/when.js";
import { exampleButton } from "./findings.js";
import { pageHead } from "./frame.js";

const CHANCE = { chance_pct: "the chance of at least" };
const OF_UNITS = { ...CHANCE, mean: "the average count of", share_pct: "the share of supply of" };
/** For each key that says what a rule is about: its measures, and their words. */
const MEASURES = {
  unit: OF_UNITS,
  tag: OF_UNITS,
  stat: { ...CHANCE, mean: "the average" },
  army: { chance_pct: "the chance of the army" },
};
const BUILT_IN_STATS = { units: "units in all", spent_pct: "% of supply spent" };
const SEVERAL = "several";

/** Where an emptied end of a measure's range goes. @param {string} measure @param {Rule} rule */
const endsOf = (measure, { stat }) =>
  measure !== "mean" || stat === "spent_pct" ? [0, 100] : [0, stat && stat !== "units" ? 1000 : 10];

/** Set keys of a rule in one step. `undefined` drops one. @param {Path} path @param {...Props} parts */
function setKeys(path, ...parts) {
  const isWritten = (key) => Object.hasOwn(app.state.written.expect[path[1]], key);
  const editOf = ([key, value]) =>
    value !== undefined ? [put([...path, key], value)] : isWritten(key) ? [drop([...path, key])] : [];
  return change(path, () => parts.flatMap(Object.entries).flatMap(editOf));
}

/** The name of each group that any of these missions has. @param {string[]} missions */
const groupsOf = (missions) => new Map(missions.flatMap(groupChoices));

/** By a rule's place and subject, the `at_least` that it had, for when its measure goes back to a chance. */
const lastLeast = new Map();

/** Give a rule this measure, and the keys of a new `subject` of this `kind`. Its range stays, if the measure can have it.
 * @param {Path} path @param {string} kind @param {string} old @param {string} measure @param {Props} [subject] */
async function setMeasure(path, kind, old, measure, subject = {}) {
  await settled();
  const held = stored([...path, old]);
  const fits = held[0] >= 0 && (measure === "mean" || held[1] <= 100);
  const ends = fits ? held : endsOf(measure, { ...stored(path), ...subject });
  const about = keyOf([path, kind, subject[kind] ?? stored([...path, kind])]);
  if (old === "chance_pct" && !subject[kind]) lastLeast.set(about, app.state.written.expect[path[1]].at_least);
  const first = kind === "stat" ? 1 : undefined; // for a stat, it has no default
  const least = measure === "chance_pct" ? (lastLeast.get(about) ?? first) : undefined;
  await setKeys(path, subject, { [old]: undefined, at_least: least, [measure]: ends });
  if (!fits) toast(`The range ${range(held)} does not fit this measure, so it is now ${range(ends)}.`);
}

/** One mission or all of them is a menu. Several, or a pattern, are chips beside it.
 * @param {Path} path @param {Rule} rule */
function missionControls(path, { mission, group }) {
  const [own, matched] = [[...path, "mission"], app.state.rule_missions[path[1]]];
  const several = Array.isArray(mission) || (mission !== null && !stored(["missions", mission]));
  const choices = [
    ["", "every mission"],
    [SEVERAL, several ? `${matched.length} mission${matched.length === 1 ? "" : "s"}:` : "several missions…"],
    ...choicesOf("missions").map(([id, name]) => [`id:${id}`, name]),
  ];
  function choose(value) {
    if (value === SEVERAL) return setKeys(path, { mission: [mission ?? "*"].flat() });
    const id = value.slice("id:".length);
    const kept = groupsOf(id ? [id] : idsOf("missions")).has(group ?? "");
    return setKeys(path, { mission: id || undefined, ...(kept ? {} : { group: undefined }) });
  }
  const groups = [...groupsOf(matched)].map(([id, name]) => [id, `in a copy of ${name}`]);
  return [
    select(own, "Mission", choices, choose, several ? SEVERAL : mission === null ? "" : `id:${mission}`),
    several && words(idsOf("missions"), "id, or raid_*")(own, "Missions"),
    groups.length > 0 && select([...path, "group"], "Group", [["", "in the whole battle"], ...groups]),
  ];
}

/** @param {Path} path @param {Rule} rule @param {string} kind @param {string} measure */
function subjectMenu(path, rule, kind, measure) {
  const stats = [...Object.entries(BUILT_IN_STATS), ...allStats().map((name) => [name, `total ${name}`])];
  const part = (label, key, choices) => choices.map(([id, text]) => [`${key}:${id}`, text, label]);
  function choose(value) {
    const [key, ...id] = value.split(":");
    const subject = { [kind]: undefined, [key]: id.join(":") };
    if (MEASURES[key] === MEASURES[kind]) return setKeys(path, subject);
    return setMeasure(path, key, measure, MEASURES[key][measure] ? measure : "chance_pct", subject);
  }
  const tags = allTags().map((tag) => [tag, `any ${tag} (tag)`]);
  const choices = [
    ...part("Units", "unit", choicesOf("units")),
    ...part("Tags", "tag", tags),
    ...part("The whole force", "stat", stats),
    ...part("Armies", "army", choicesOf("armies")),
  ];
  return menuOf(choices, `${kind}:${rule[kind]}`, choose, {
    "aria-label": "Subject",
    "data-path": keyOf([...path, kind]),
  });
}

/** @param {Rule} written @param {number} index @param {Live<Answers["check"]>} result */
function rule(written, index, { data, busy, error }) {
  const path = ["expect", index];
  const [kind] = Object.keys(MEASURES).filter((key) => written[key] !== null);
  const [measure] = Object.keys(MEASURES[kind]).filter((key) => written[key]);
  const choose = (key) => setMeasure(path, kind, measure, key);
  const verdict = busy ? undefined : data?.rules[index];
  const found = verdict && data?.findings.find((each) => each.path[0] === "expect" && each.path[1] === index);
  return h(
    "li.rule",
    { "data-path": keyOf(path) },
    h("span.badge", { class: verdict?.status }, verdict ? verdict.status : error ? "not checked" : "checking"),
    h(
      "div",
      h(
        "div.words",
        "In",
        missionControls(path, written),
        select([...path, measure], "Measure", Object.entries(MEASURES[kind]), choose, measure),
        measure === "chance_pct" && kind !== "army" && number([...path, "at_least"], "At least"),
        subjectMenu(path, written, kind, measure),
      ),
      h(
        "div.words",
        "is from",
        pair([...path, measure], "Allowed", endsOf(measure, written)),
        `${measure === "mean" ? "" : "%"} at progress`,
        pair([...path, "progress"], "Progress"),
      ),
      hasGates([...path, "when"]) &&
        h(
          "div.words.when",
          Object.keys(stored([...path, "when"])).length > 0 && h("span", "when"),
          gates([...path, "when"], "When"),
        ),
      errorsAt(path),
      hint(found ? sentence(found.message) : verdict?.shown ? `Now ${verdict.shown}.` : "\u00a0"),
    ),
    h(
      "div.actions",
      found && exampleButton(found),
      iconButton("close", `Delete rule ${index + 1}`, () => orToast(edit(`delete rule ${index + 1}`, [drop(path)])), {
        key: stored(["expect"]).length, // drops a waiting click once the rules have moved up
      }),
    ),
  );
}

export function rulesPage() {
  const rules = stored(["expect"]);
  const [[mission], [unit]] = [idsOf("missions"), idsOf("units")];
  const add = () =>
    orToast(edit("add a rule", [put(["expect", rules.length], { mission, unit, chance_pct: [0, 100] })]));
  const result = live("rules", "draft", {}, { delay: 300 });
  const main = [
    pageHead(
      "Rules",
      h("span", "What must stay true, however the weights are edited."),
      button("Tune the weights…", askTune, { class: "primary", disabled: !rules.length }),
    ),
    result.error && h("div.notice.bad", `The check could not run. ${result.error}`),
    result.busy && progressOf("rules"),
    card(
      "Design rules",
      button([icon("add"), "New rule"], add, { disabled: !mission || !unit }),
      rules.length
        ? h(
            "ul.plain",
            { "aria-busy": String(result.busy) },
            rules.map((each, index) => rule(each, index, result)),
          )
        : hint("For example: never five rocket trucks in one force."),
    ),
  ];
  return [main];
}
