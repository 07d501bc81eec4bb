// Creating, renaming, duplicating and deleting things. The server updates the references.
import { KINDS, choicesOf, editsFor, idsOf, linkTo, nameOf, stored } from "../core/campaign.js";
import { h } from "../core/dom.js";
import { slug, toNumber } from "../core/format.js";
import { edit, put, send, toast } from "../core/store.js";
import { NUMERIC, assign } from "../widgets/fields.js";
import { longList } from "../widgets/long.js";
import { close, input, menu, open, row } from "./dialog.js";

// What each kind requires: the kinds that it refers to, a number, and its table.
const NEEDS = {
  factions: { names: [], keys: () => ({}) },
  units: { names: [], number: ["Supply cost", "100"], keys: (form) => ({ cost: toNumber(form.number) }) },
  armies: { names: ["factions"], keys: (form) => ({ faction: form.factions }) },
  missions: {
    names: ["armies"],
    number: ["Supply budget", "800"],
    keys: (form) => ({ budget: toNumber(form.number), armies: { [form.armies]: 10 } }),
  },
  lists: { names: ["factions", "units"], keys: (form) => ({ faction: form.factions, units: { [form.units]: 1 } }) },
};

const MISSION_OF_LISTS = {
  names: ["factions"],
  keys: (form) => ({ budget: toNumber(form.number), lists: { faction: form.factions } }),
};
const SOURCES = [
  ["armies", "An army"],
  ["lists", "A faction's hand-written lists"],
];

/** The id follows the name until one is typed. */
export const nameRows = (form, changed) => [
  row("Name", input(form, "name", "Name", { autofocus: true, changed })),
  row("Id", input(form, "id", "Id", { placeholder: slug(form.name ?? ""), changed }), "What the game's code calls it."),
];

export function idFrom(form, kind, own) {
  const id = form.id?.trim() || slug(form.name ?? "");
  if (!id) throw new Error("Give it a name.");
  if (id !== own && stored([kind, id]))
    throw new Error(`The ${KINDS[kind].one} ${nameOf(kind, id)} has the id ${id}. Choose another.`);
  return id;
}

export const nameKey = (form, id) => (form.name?.trim() && form.name.trim() !== id ? { name: form.name.trim() } : {});

async function finish(label, edits, ...route) {
  await edit(label, edits);
  location.hash = linkTo(...route);
  close();
}

/** `given` has what the form starts with. */
export function askCreate(kind, given = {}) {
  const { number } = NEEDS[kind];
  const sources = kind === "missions" ? SOURCES.filter(([key]) => idsOf(/** @type {Kind} */ (key)).length) : [];
  const form = {
    number: number?.[1],
    parent: "",
    source: sources[0]?.[0],
    armies: idsOf("armies")[0],
    units: idsOf("units")[0],
    factions:
      sources.length && idsOf("lists").length ? stored(["lists", idsOf("lists")[0], "faction"]) : idsOf("factions")[0],
    ...given,
  };
  const needs = () => (form.source === "lists" ? MISSION_OF_LISTS : NEEDS[kind]);
  const missing = needs().names.find((other) => !idsOf(other).length);
  if (missing)
    return toast(`Create at least one ${KINDS[missing].one}${kind === "missions" ? " or list" : ""} first.`, true);
  const label = (other) => KINDS[other].one.replace(/^./, (letter) => letter.toUpperCase());
  open(() => ({
    title: `New ${KINDS[kind].one}`,
    body: [
      nameRows(form),
      number && row(number[0], input(form, "number", number[0], NUMERIC)),
      kind === "armies" &&
        row(
          "Based on",
          menu(form, "parent", "Based on", [["", "No other army"], ...choicesOf("armies")]),
          "It inherits from that army, including later edits.",
        ),
      sources.length > 1 && row("Draws from", menu(form, "source", "Draws from", sources)),
      !form.parent &&
        needs().names.map((other) => row(label(other), menu(form, other, label(other), choicesOf(other)))),
    ],
    action: "Create",
    submit() {
      const id = idFrom(form, kind);
      const table = { ...nameKey(form, id), ...(form.parent ? { extends: form.parent } : needs().keys(form)) };
      return finish(`create ${table.name ?? id}`, [put([kind, id], table)], kind, id);
    },
  }));
}

function askName(op, verb, kind, id, form) {
  open(() => ({
    title: `${verb} ${nameOf(kind, id)}`,
    body: nameRows(form),
    action: verb,
    submit() {
      const name = idFrom(form, kind, op === "rename" && id);
      const shown = form.name.trim() || name;
      const edits = [
        name !== id && { op, path: [kind, id], name },
        shown !== (stored([kind, id, "name"]) ?? name) && put([kind, name, "name"], shown),
      ];
      return finish(`${op} ${nameOf(kind, id)}`, edits.filter(Boolean), kind, name);
    },
  }));
}

/** @param {Kind} kind @param {string} id */
export const askRename = (kind, id) =>
  askName("rename", "Rename", kind, id, { id, name: stored([kind, id, "name"]) ?? "" });
/** @param {Kind} kind @param {string} id */
export const askDuplicate = (kind, id) =>
  askName("duplicate", "Duplicate", kind, id, { name: `${nameOf(kind, id)} copy` });

/** @param {Path} path */
export function askRenameEntry(path) {
  const form = { id: path[3] };
  open(() => ({
    title: "Rename the entry",
    body: row("Id", input(form, "id", "Id", { autofocus: true }), "Forces list their picks by it."),
    action: "Rename",
    submit: () => finish(`rename ${path[3]}`, [{ op: "rename", path, name: form.id.trim() }], "armies", path[1]),
  }));
}

/** @param {Kind | "inputs"} kind @param {string} id */
export const askDelete = (kind, id) => askDeletePath([kind, id], nameOf(kind, id), [kind === "inputs" ? kind : ""]);

/** What these edits would do, or why they are refused. @param {Edit[]} edits */
const tryOut = (edits) =>
  send("edit", { label: "", edits, dry_run: true }).then(
    ({ notes, losses }) => ({ notes: [...notes, ...losses], losses, refusal: "" }),
    (error) => ({ notes: [], losses: [], refusal: error.message }),
  );

/** @param {string[]} notes */
const effects = (notes) => [
  longList(
    "effects",
    notes,
    (note) => [note],
    (shown) =>
      h(
        "ul",
        shown.map((note) => h("li", note)),
      ),
  ),
  h("p", notes.length ? "You can undo this." : "Nothing else changes. You can undo this."),
];

/** As `assign`, but it asks first if something else would be lost.
 * @param {Path} path @param {Value} value @param {string} title @param {string} action */
export async function assignOrAsk(path, value, title, action) {
  const { notes, losses } = await tryOut(editsFor(path, value));
  if (!losses.length) return assign(path, value);
  open(() => ({ title, body: effects(notes), action, danger: true, submit: () => assign(path, value).then(close) }));
}

/** `route` is the page to show afterwards. @param {Path} path @param {string} name @param {string[]} route */
export async function askDeletePath(path, name, route) {
  /** @type {Edit[]} */
  const edits = [{ op: "delete", path }];
  const { notes, refusal } = await tryOut(edits);
  open(() => ({
    title: refusal ? `${name} cannot be deleted` : `Delete ${name}?`,
    body: refusal ? h("p", refusal) : effects(notes),
    action: !refusal && "Delete",
    danger: true,
    submit: () => finish(`delete ${name}`, edits, ...route),
  }));
}
