// What the server sends, as far as the page reads it, and the page's shared types. Only `tsc` reads this file.
type Kind = "missions" | "armies" | "units" | "factions" | "lists";
type ById<T> = Record<string, T>;
type Pair = [number, number];
type Weight = number | Pair[];
type Choices = readonly (readonly string[])[]; // each is [value, text], and perhaps its kind
// biome-ignore lint/suspicious/noExplicitAny: a value whose type depends on a key that is known only at run time
type Value = any;
type InputValue = string | number | boolean;
type When = ById<InputValue | InputValue[]>;
type By = ById<Value>; // a curve on a number, or a Weight for each value
type CurveOptions = { along?: string; whole?: boolean; placeholder?: string; more?: unknown };
type Path = readonly Value[];
type Props = ById<Value>;
type Control = (path: Path, label: string) => unknown;
type BoundField = (key: string, label: string, control: Control) => unknown;
type Edit = {
  op: "put" | "drop" | "unset" | "delete" | "rename" | "duplicate";
  path: Path;
  value?: Value;
  name?: string;
};

/** The type at a key path. A path with a key that does not exist is refused. */
type At<T, P> = P extends readonly [infer K, ...infer Rest] ? At<Child<T, K>, Rest> : P extends readonly [] ? T : Value;
type Child<T, K> = string extends K ? (string extends keyof T ? T[keyof T] : Value) : T[K & keyof T];
type KnownPath<T, P> = P & ([At<T, P>] extends [never] ? never : unknown);

type Common = { silence: string[]; extra: Props | null };
type Thing = Common & { name: string | null; progress: Pair; when: When };
type Weighted = { weight: Weight; weight_by: By; when: When };
type Limit = { min: Weight; max: Weight | null; max_share_pct: number; after_pick: number };
type Links = Record<"tags" | "only_with" | "never_with", string[]> & { upgrade: string | null };
type Entry = Common & Limit & Weighted & Links & { unit: string | null; escort: ById<number> };
type Army = Thing & {
  faction: string;
  extends: string | string[] | null;
  unset: string[];
  limits: ById<Limit & { min_share_pct: number }>;
  units: ById<Entry>;
};
type Fielding = Thing &
  Record<"armies" | "missions", ById<Weighted>> & { budget: Weight | null; budget_by: By; lists: Props | null };
type Group = Fielding & Record<"count" | "share" | "chance_pct", Weight> & Record<"order" | "progress_offset", number>;
type Mission = Fielding & Pick<Army, "extends" | "unset"> & { groups: ById<Group>; limits: ById<{ max: Weight }> };
type Rule = { mission: string | string[] | null } & Record<"group" | "unit" | "tag" | "stat" | "army", string | null>;
interface Campaign extends Common {
  inputs: Props;
  factions: ById<Thing & { weight: Weight }>;
  units: ById<Thing & { cost: number; tags: string[]; stats: ById<number> }>;
  armies: ById<Army>;
  lists: ById<Thing & { faction: string; flags: string[]; units: ById<number> }>;
  missions: ById<Mission>;
  expect: Rule[];
}

interface Input extends Record<"first" | "last", number> {
  id: string;
  kind: "choice" | "number" | "switch";
  values: string[];
  default: InputValue;
  built_in: boolean;
  read_by: [Value, Value][];
}

interface State extends Record<"demo" | "dirty" | "draft_kept", boolean>, Record<"undo" | "redo", string | null> {
  revision: number;
  campaign_key: string;
  title: string;
  source: string;
  conflict: { diff: string; problems: string[]; differences: Difference[] } | null;
  missing: string[];
  disk_problems: string[];
  written: Props;
  inherited: Props;
  battles: ById<{ groups: [string, string][]; armies: string[]; missions: string[] }>;
  resolved: Campaign;
  rule_missions: string[][];
  changed: Record<Kind, string[]>;
  colours: ById<ById<string>>;
  spans: ById<ById<Pair[]>>;
  used_by: ById<ById<[string, string][]>>;
  inputs: ById<Input>;
  reads: ById<ById<string[]>>;
}

type View = {
  mission: string | null;
  army: string | null;
  progress: number;
  budget: number | null;
  inputs: ById<InputValue>;
  group?: string | null;
  number?: number | null;
};
type Spread = { chance: number; share: number; counts: number[]; shown: string; usual: Pair };
interface Figures
  extends Record<"error" | "spent" | "steered" | "supply", number>,
    Record<"units" | "tags" | "entries", ById<Spread>> {
  method: "exact" | "sampled";
  size: Pair;
  stats: ById<{ mean: number; usual: Pair }>;
  armies: ById<number>;
  battle: BattleFigures | null;
}
type Drawn = Record<"armies" | "missions", ById<{ chance: number; shown: string }>>;
interface BattleFigures extends Record<"whole" | "viewed", Drawn> {
  groups: ById<number>;
  fails: number;
  skipped: { group: string; chance: number; path: string; why: string; field: Path }[];
}
type Part = { group: string; number: number; chance: number; supply: number; own: boolean; drawn: boolean };
interface Odds extends Figures, Record<"out" | "entries_out", ById<string>> {
  budget: number;
  fielded: boolean;
  forces: Force[];
  split?: Part[];
  saved: Figures | null;
}
type PageRequest = Live<Odds> & { subject: string; view: View; edits: Edit[]; missions: string[]; odds: Odds | null };
type Live<T> = { data?: T | null; error: string | false; busy: boolean };

type Copy = { group?: string | null; number?: number | null; path?: string };
type Skipped = Copy & { reasons: ById<string> };
type Force = Copy &
  Record<"seed" | "progress" | "budget" | "spent", number> & {
    army?: string;
    list?: string;
    mission: string | null;
    groups?: Force[];
    skipped?: Skipped[];
    refusal?: string; // in place of the rest, for a seed that fields nothing
    units: ById<number>;
  };
type Step = Record<"weights" | "chances" | "escort", ById<number>> & {
  entry: string;
  upgrade: string | null;
  passed_over: ById<string>;
  phase: string;
  weight_after: number;
  left: number;
};
type Trace = {
  steps: Step[];
  pool: { id: string; price: number; weight: number }[];
  attempts: number;
  entries_out: ById<string>;
};
type Example = { mission: string; progress: number; seed: number; inputs: ById<InputValue> };
type Point = Omit<Example, "seed">;
type Finding = Record<"rule" | "severity" | "message" | "mend", string> & {
  path: Path;
  target: { path: Path; point: Point | null };
  example: Example | null;
  missions: string[];
  details: string[];
};
type Verdict = { text: string; status: string; shown: string };
type SolvedWeight = { army: string; weight: Weight; shown?: string; met: boolean; cause: string };
type Heir = SolvedWeight & { override: boolean; inherited_shown?: string };
type Solved = SolvedWeight & { weight_before: Weight | null; others: { unit: string; share: Pair }[]; heirs: Heir[] };
type BrokenRule = { text: string; status: string } & Record<"before" | "after", { shown: string }>;
type OutcomeChange = Record<"mission" | "kind" | "subject" | "label" | "before" | "after" | "where", string> & {
  also: string | null; // null if only a filter shows it
};
type Charts = {
  charts: { name: string; spec: Props }[];
  axis?: string;
  side_by_side?: string | null;
  units?: Record<"shown" | "met", number>;
};

/** The answer of each route. */
interface Answers extends Record<"state" | "undo" | "redo" | "discard" | "resolve", State> {
  edit: State & { notes: string[]; losses: string[] };
  save: State & { saved: string[] };
  about: { schema: Props; lints: { name: string }[]; themes: Record<"light" | "dark", Props> };
  pulse: { revision: number; ready: boolean; jobs: App["jobs"] };
  diff: { diff: string };
  odds: Odds;
  timeline: State["spans"] & { left: number };
  export: Blob;
  snippets: ById<string>;
  outcomes: { changes: OutcomeChange[]; more: number; missions: number; notes: string[] };
  charts: Charts;
  trade: Charts;
  force: Force & { command: string; trace: Trace };
  why: { summary: string; reasons: { text: string; path: Path | null }[] };
  check: { findings: Finding[]; rules: Verdict[]; notes: string[] };
  rules: Answers["check"];
  add: { solved: Solved[]; broken_rules: BrokenRule[]; edits: Edit[] };
  tune: {
    met: boolean;
    notes: string[];
    changes: { path: Path; before: Weight; after: Weight }[];
    rules: (Verdict & Record<"before" | "after", { shown: string }>)[];
    side_effects: { message: string }[];
    proofs: { message: string; places: { path: Path; message: string }[] }[];
    edits: Edit[];
  };
  report: Blob;
  start: {
    folder: string;
    folder_has_campaign: boolean;
    templates: { id: string; line: string }[];
    demo: string;
    recent: { key: string; name: string; paths: string[] }[];
  };
  open: { key: string };
  create: { key: string };
  take: State & { key: string }; // the state after an update, or the key of a new campaign
  tables: Tables;
  migrate: { missions: Props[]; notes: string[]; broken_rules: BrokenRule[]; result: ImportResult };
}

interface Tables {
  sheets: SheetPreview[];
  headers: string[];
  problems: { where: string; message: string }[];
  problems_left: number;
  notes: string[];
  missing: { needed: string; candidates: string[] } | null;
  wrong_encoding: boolean;
  result: ImportResult | null;
}
interface SheetPreview extends Record<"rows_left" | "columns_left", number> {
  file: string;
  name: string | null;
  columns: string[];
  rows: { number: number; cells: { text: string; header: string | null; problems: string[] }[] }[];
}
interface ImportResult {
  number: number;
  contents: string;
  has_lists: boolean;
  units: { id: string; name: string; cost: number }[];
  lists: { name: string; progress: Pair; units: [string, number][] }[];
  diff: string | null; // of an open campaign
}

interface Dialog extends Partial<Record<"wide" | "danger", boolean>> {
  title: string;
  body: unknown;
  others?: unknown;
  action?: string | false;
  cancel?: string;
  job?: Job; // that `submit` waits for
  submit?: () => unknown;
}

/** A box's text, or with no text the refusal of a button or a menu. A refusal goes once it `isStale`. */
interface Typed {
  path: Path;
  part?: string;
  text?: string;
  wasSet?: boolean;
  sent?: boolean;
  error?: string;
  isStale?: () => boolean;
}

type Job = "check" | "rules" | "outcomes" | "add" | "tune" | "report";
type ListView = { words: string; more: number };

interface App extends Record<"ready" | "offline" | "builtIn", boolean> {
  state: State;
  about: Answers["about"];
  jobs: Partial<Record<Job, Record<"done" | "total" | "seconds", number>>>;
  search: string;
  lists: ById<ListView>;
  progress: number;
  budget: number | null;
  mission: string | null;
  inputs: ById<InputValue>;
  axis: string;
  sideBySide: string;
  stat: string;
  group: string;
  number: number | null;
  seed: number;
  missing: string;
  open: Set<string>;
  typed: Map<string, Typed>;
  preview: { path: Path; value: Value } | null;
  reveal: Path | null;
  dialog: (() => unknown) | null;
  toast: { text: string; bad: boolean } | null;
}

/** The workbench and the report both load Vega as a plain script. */
declare function vegaEmbed(holder: Element, spec: Props, options: Props): Promise<{ view: Value; finalize(): void }>;

type Difference = { name: string; by: "mine" | "disk" | "both"; mine: string | null; disk: string | null };
type Solution = { apply(label: string): Promise<State>; isStale(): boolean };
