// The server's messages are written for files and the command line. Here they get the page's words:
// names for ids, labels for keys, and no TOML or flags. A word that may not be an id stays as it is.

/** By route, the keys of its answer that hold messages. A refusal's is `message`. */
const MESSAGES = {
  edit: ["notes", "losses"],
  odds: ["out", "entries_out", "why", "refusal"],
  charts: [],
  trade: [],
  force: ["entries_out", "passed_over", "reasons"],
  why: ["text"],
  check: ["mend", "details", "notes", "text"],
  add: ["cause", "text"],
  tune: ["text", "notes"],
  rules: ["mend", "details", "notes", "text"],
  outcomes: ["notes"],
  diff: [],
  save: [],
  report: [],
  export: [],
  snippets: [],
  tables: ["notes", "problems"],
  migrate: ["notes", "text"],
  take: [],
};
// These speak of the user's own tables and files, so an id stays as it is written there.
const KEEP_IDS = ["tables", "migrate", "take", "save"];
const NOT_MESSAGES = ["edits", "extra", "resolved", "written", "inherited", "charts", "conflict"];

const PAIR = /\[(-?[\d.]+(?:e-?\d+)?), (-?[\d.]+(?:e-?\d+)?)\]/g;
/** @type {[RegExp, Value][]} */
const PHRASES = [
  [/Add a line: \w+ = \.\.\./g, "Give it a value."],
  [/Add a line (\w+) = \.\.\./g, "Give it a $1"],
  [/armies = \{ army = weight \}/g, "armies"],
  [/fill = "(\w+)"/g, "the $1 fill"],
  [/,? such as (\{.*?\}|\[".*?\])| Write it without quotes\.|\[\w+, \w+\] (?=points)/g, ""],
  [/\b(set \w+) = (?=\d)/g, "$1 to "],
  [/\b(\w+) = (?=\d)/g, "$1 "],
  [/\[(\[.*?\])\]/g, (_, points) => points.replace(PAIR, "$2 at $1")],
  [PAIR, "$1 to $2"],
  [/ Pin an input with --set to try more\./g, ""],
  [/`armylist diff` looks/g, "“Review and save” looks"],
  [/`armylist check` says/g, "The Findings page says"],
  [/`armylist export` shows/g, "A workbook from “Export” shows"],
  [/, or pass --force|--mission: /g, ""],
  [
    /Make it TOML with `armylist import`, or put the change in a mod with --into \S+/g,
    "Import it from the start page.",
  ],
  [/no `when` keeps/g, "no “Only when” keeps"],
  [/`extra` data/g, "“Game data”"],
  [/`lists`/g, "lists"],
  [/--set NAME=VALUE cannot name/g, "An input cannot be called"],
  [/--set cannot name/g, "A value cannot be"],
  [/with the tune command/g, "with “Tune the weights” under Rules"],
  [/turn the lists into an army with the migrate command/g, "use an army in place of the lists"],
  [/that at_most allows/g, "that the battle's limit allows"], // the page sets no at_most of its own
  [/\bat_most\./g, "the battle's limit on "],
  [/(?<![\w.])limits\.(\S+)\.(\w+) of /g, "the $2 of the limit on $1 in "],
  [/(?<![\w.])limits\.(\S+)\.(\w+)/g, "the $2 of the limit on $1"],
  [/\b(is|are|longer) (only|never)_with\b/g, "$1 $2 with"],
];

const LABELS = new Map(
  Object.entries({
    after_pick: "“After pick”",
    at_least: "“At least”",
    budget_by: "budget's factors",
    carry_over: "“Carry over”",
    chance_pct: "chance",
    "lists.spread_pct": "“Spread”",
    max_share_pct: "“Max share”",
    max_units: "“Max units”",
    min_share_pct: "“Min share”",
    min_units: "“Min units”",
    never_with: "“Never with”",
    only_tags: "“Only tags”",
    only_with: "“Only with”",
    share_pct: "share",
    spread_pct: "“Spread”",
    weight_by: "weight's factors",
  }),
);
// These keys are also plain words, so they change only in a key path.
const PATH_LABELS = { progress: "“In play”", when: "“Only when”", silence: "“Silenced lints”" };

const SECTIONS = { faction: "factions", unit: "units", army: "armies", list: "lists", mission: "missions" };
const KIND_AFTER = { ...SECTIONS, entry: "units", group: "groups", tag: "tags", tagged: "tags", input: "tags" };
// No message puts one of these before an id.
const BEFORE_PLAIN_WORD = /^(an?|the|its|their|no|each|every|one|this|those|these|other|another|id|flag|stat|total)$/i;
const PLAIN_WORDS = new Set(
  `a an and armies army as at average battle battles budget by cap chance copy cost count entries entry expensive field
  fill for force forces group in is it kind limit list lists max min minimum mission more no not of on one or out
  pick play pool price progress range room rule share spend supply tag the to total unit units upgrade weight
  with`.split(/\s+/),
);
const WORD = String.raw`[\p{L}\p{N}_]+(?:[-./'][\p{L}\p{N}_]+)*`;

/** @type {Campaign | undefined} */
let campaign;
/** @type {{ names: Map<string, ById<string>>, pieces: RegExp } | undefined} */
let known;

/** @param {Campaign} resolved */
export function learnNames(resolved) {
  [campaign, known] = [resolved, undefined];
}

/** Each id's name by kind, where tags and inputs are their own names; and a pattern for the pieces of a message. */
function index() {
  const names = new Map();
  const add = (kind, id, name) => names.set(id, { ...names.get(id), [kind]: name ?? id });
  const all = (section) => Object.entries(campaign?.[section] ?? {});
  for (const section of Object.values(SECTIONS)) for (const [id, { name }] of all(section)) add(section, id, name);
  for (const [, { groups }] of all("missions"))
    for (const [id, { name }] of Object.entries(groups))
      add("groups", id, (names.get(id)?.groups ?? name) === name ? name : id);
  const tagged = [...all("units"), ...all("armies").flatMap(([, army]) => Object.entries(army.units))];
  const words = [
    ...tagged.flatMap(([, { tags }]) => tags),
    ...all("inputs").flatMap(([id, { values }]) => [id, ...(values ?? [])]),
  ];
  for (const word of words) add("tags", word, word);
  const holdsId = (name) => name.includes(" ") && name.split(" ").some((word) => names.has(word));
  const kept = [...names.values()].flatMap(Object.values).filter(holdsId);
  const escaped = kept.map((name) => name.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&"));
  return { names, pieces: new RegExp([...escaped, '"[^"]*"', WORD].join("|"), "gu") };
}

/** Such as "the weight of Thug in Gang", or nothing if this is no key path. @param {string[]} keys @param {boolean} keepIds */
function pathText([section, id, ...rest], keepIds) {
  const asWritten = (each) => (rest.length && Object.values(SECTIONS).includes(section) ? each : undefined);
  const nameIn = (kind, each) => (keepIds ? asWritten(each) : known?.names.get(each)?.[kind]);
  let owner = nameIn(section, id);
  if (!owner) return undefined;
  while (rest.length > 1 && ["units", "armies", "missions", "groups", "limits"].includes(rest[0])) {
    const [kind, part] = rest.splice(0, 2);
    owner = `${kind === "limits" ? `the limit on ${part}` : (nameIn(kind, part) ?? part)} in ${owner}`;
  }
  const label = (key) => LABELS.get(key) ?? (Object.hasOwn(PATH_LABELS, key) ? PATH_LABELS[key] : key);
  return rest.length ? `the ${rest.map(label).join(" ")} of ${owner}` : owner;
}

/** What the user typed comes in quotes, and stays as it is. @param {string} message */
function rephrase(message) {
  const quotes = [];
  const bare = message.replace(/"[^"]*"/g, (each) => (/^"\w*"$/.test(each) ? each : `"\uE000${quotes.push(each)}"`));
  const text = PHRASES.reduce((text, [pattern, words]) => text.replace(pattern, words), bare);
  return text.replace(/"\uE000(\d+)"/g, (each, number) => quotes[number - 1] ?? each);
}

/** @param {string} message */
export const reword = (message) => reworded(message, false);

/** @param {string} message @param {boolean} keepIds */
function reworded(message, keepIds) {
  known ??= index();
  const { names, pieces } = known;
  const text = rephrase(message);
  return text.replace(pieces, (word, at) => {
    const kinds = !keepIds && /\p{L}/u.test(word) && names.get(word);
    if (!kinds) return LABELS.get(word) ?? pathText(word.split("."), keepIds) ?? word;
    const before = /(\w+) $/.exec(text.slice(Math.max(at - 12, 0), at))?.[1].toLowerCase() ?? "";
    if (Object.hasOwn(KIND_AFTER, before) && kinds[KIND_AFTER[before]]) return kinds[KIND_AFTER[before]];
    if (before === "in" && kinds.missions && text.startsWith(" at progress", at + word.length)) return kinds.missions;
    const [name, ...others] = new Set(Object.values(kinds));
    return others.length || BEFORE_PLAIN_WORD.test(before) || PLAIN_WORDS.has(word) ? word : name;
  });
}

/** Reword, in place, every message in a route's answer. @param {string} route @param {Value} answer */
export function rewordAnswer(route, answer) {
  if (!MESSAGES[route]) return;
  const keys = ["message", ...MESSAGES[route]];
  const keepIds = KEEP_IDS.includes(route);
  function visit(holder, isMessages) {
    for (const [key, value] of Object.entries(holder)) {
      if (typeof value === "string" && (isMessages || keys.includes(key))) holder[key] = reworded(value, keepIds);
      else if (value && typeof value === "object" && !NOT_MESSAGES.includes(key)) visit(value, keys.includes(key));
    }
  }
  visit(answer, false);
}
