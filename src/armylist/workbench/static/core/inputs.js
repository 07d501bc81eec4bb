// Inputs: which there are, the value that the page looks at, and gates in words.
import { dig, stored } from "./campaign.js";
import { latest } from "./live.js";
import { app, set } from "./store.js";

export const declaredInputs = () => Object.values(app.state.inputs).filter((input) => !input.built_in);

/** The inputs that a new gate or factor at this path may read. Outside groups, a campaign that uses none is offered none.
 * @param {Path} path */
export function offeredInputs(path) {
  const { budget, number, progress } = app.state.inputs;
  const declared = declaredInputs();
  const inGroup = path[0] === "expect" ? stored(["expect", path[1], "group"]) : path[2] === "groups";
  if (!(inGroup || declared.length || budget.read_by.length || app.builtIn)) return [];
  const numbered = inGroup || (path[0] !== "expect" && Object.keys(app.state.battles).length > 0);
  return [...declared, budget, ...(numbered ? [number] : []), progress];
}

/** The values of a choice or a switch. @param {Input} input @returns {InputValue[]} */
export const valuesOf = (input) => (input.kind === "switch" ? [false, true] : input.values);

/** An edit may have removed the value that was chosen, and then it is the default. @param {string} name */
export function shownValue(name) {
  if (name === "progress") return app.progress;
  if (name === "number" && app.group) return app.number ?? 0;
  if (name === "budget") return app.budget ?? latest("odds")?.budget ?? 0;
  const [input, value] = [app.state.inputs[name], dig(app.inputs, [name])];
  const valid =
    input.kind === "number"
      ? typeof value === "number" && input.first <= value && value <= input.last
      : value !== undefined && valuesOf(input).includes(value);
  return valid && value !== undefined ? value : input.default;
}

/** @param {string} name @param {InputValue} value */
export const showValue = (name, value) => set({ inputs: { ...app.inputs, [name]: value } });

/** The ends of a gate on a number. An open end is infinite. @param {Value} wanted @returns {Pair} */
export function endsOf(wanted) {
  const ends = [wanted].flat().map((end) => Number(String(end).replace("inf", "Infinity")));
  return [ends[0], ends[ends.length - 1]];
}

/** @param {When} when @param {ById<InputValue>} values */
export const holds = (when, values) =>
  Object.entries(when).every(([name, wanted]) => {
    if (app.state.inputs[name].kind !== "number") return [wanted].flat().includes(values[name]);
    const [low, high] = endsOf(wanted);
    return low <= Number(values[name]) && Number(values[name]) <= high;
  });

/** For each declared input that fails a gate as it is shown, the nearest value that passes. @param {When} when */
export function valuesToPass(when) {
  const passing = ({ id, kind, first, last }) => {
    if (kind !== "number") return [when[id]].flat()[0];
    const [low, high] = endsOf(when[id]);
    return Math.min(Math.max(Number(shownValue(id)), Math.ceil(low), first), Math.floor(high), last);
  };
  const fails = ({ id }) => Object.hasOwn(when, id) && !holds({ [id]: when[id] }, { [id]: shownValue(id) });
  return Object.fromEntries(
    declaredInputs()
      .filter(fails)
      .map((input) => [input.id, passing(input)]),
  );
}

function wantedText(name, wanted) {
  if (app.state.inputs[name].kind !== "number") return [wanted].flat().join(" or ");
  const [low, high] = endsOf(wanted);
  if (high === Infinity) return low === -Infinity ? "any" : `${low} or more`;
  if (low === -Infinity) return `${high} or less`;
  return low === high ? `${low}` : `${low} to ${high}`;
}

/** Such as "difficulty is normal or hard, and budget is 800 or more". @param {When} when */
export const whenText = (when) =>
  Object.entries(when)
    .map(([name, wanted]) => `${name} is ${wantedText(name, wanted)}`)
    .join(", and ");

/** Short notes for a row of a table, on its gates and factors. @param {Props} line */
export function notesOnInputs(line) {
  const read = new Set(Object.keys(line).flatMap((key) => (key.endsWith("_by") ? Object.keys(line[key]) : [])));
  const when = whenText(line.when ?? {});
  return [when && `when ${when}`, read.size > 0 && `varies by ${[...read].join(", ")}`].filter(Boolean);
}

/** To follow a progress: ", difficulty hard, players 3". @param {ById<InputValue>} values */
export const inputsText = (values) =>
  Object.entries(values)
    .map(([name, value]) => `, ${name} ${value}`)
    .join("");
