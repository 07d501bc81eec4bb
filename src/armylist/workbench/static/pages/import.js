// Importing tables: as a new campaign from the start page, or as one edit of the open campaign.
import { call, stop } from "../core/api.js";
import { h } from "../core/dom.js";
import { sentence } from "../core/format.js";
import { app, send, set, toast } from "../core/store.js";
import { menu } from "../dialogs/dialog.js";
import { askFolder } from "../dialogs/folder.js";
import { button, card, hint, iconButton, notesView } from "../widgets/bits.js";
import { migrationCards, resultView } from "../widgets/imported.js";
import { missingColumn, sheetView } from "../widgets/sheet.js";

const MAX_MB = 16; // the server refuses more too, but only once it has been sent
const MAX_FILES = 200;
const FITTING = "Fitting armies to the lists…";
const ENCODINGS = [
  ["UTF-8", "UTF-8"],
  ["cp1252", "Western European (Windows-1252)"],
  ["cp1250", "Central European (Windows-1250)"],
  ["cp1251", "Cyrillic (Windows-1251)"],
  ["cp1253", "Greek (Windows-1253)"],
  ["cp1254", "Turkish (Windows-1254)"],
  ["cp932", "Japanese (Shift JIS)"],
  ["gb18030", "Simplified Chinese (GBK)"],
  ["cp950", "Traditional Chinese (Big5)"],
  ["cp949", "Korean (EUC-KR)"],
  ["mac_roman", "Western European (Mac Roman)"],
  ["utf-16", "UTF-16"],
];

const blank = () => ({
  /** @type {{ name: string, size: number, content: string }[]} */
  files: [],
  /** @type {Map<string, string>} */
  columns: new Map(),
  encoding: "UTF-8",
  /** @type {Tables | null} */
  tables: null,
  /** @type {Answers["migrate"] | null} */
  migration: null,
  /** @type {number | undefined} */
  revision: undefined, // of the open campaign, when the tables were last read
  busy: "",
  error: "",
});
let form = blank();
let latest = 0;

/** Only the latest step's answer is taken. @param {string} busy @param {() => Promise<Props | void>} work */
async function step(busy, work) {
  const mine = ++latest;
  Object.assign(form, { busy, error: "" });
  set();
  const changes = await work().catch((error) => ({ error: sentence(error.message) }));
  if (mine === latest) Object.assign(form, changes, { busy: "" });
  set();
}

function read() {
  stop("migrate");
  const { files, encoding } = form;
  Object.assign(form, { migration: null, revision: app.state?.revision });
  if (form.tables) form.tables.result = null; // it is not of these files and columns
  if (!files.length) form = blank();
  const body = { files, encoding, columns: Object.fromEntries(form.columns), onto: app.state?.campaign_key };
  step("Reading…", async () => ({ tables: files.length ? await call("tables", body) : null }));
}

/** @param {File} file @returns {Promise<string>} */
const base64 = (file) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1] ?? "");
    reader.onerror = () => reject(new Error(`${file.name} cannot be read. If it is a folder, choose the files in it.`));
    reader.readAsDataURL(file);
  });

/** A file takes the place of one with its name. @param {File[]} chosen */
async function addFiles(chosen) {
  const others = () => form.files.filter(({ name }) => !chosen.some((file) => file.name === name));
  try {
    const all = [...others(), ...chosen];
    if (all.length > MAX_FILES || all.reduce((sum, file) => sum + file.size, 0) > MAX_MB * 1e6)
      throw new Error(`An import's limit is ${MAX_MB} MB and ${MAX_FILES} files, so those were not added.`);
    const added = await Promise.all(
      chosen.map(async (file) => ({ name: file.name, size: file.size, content: await base64(file) })),
    );
    form.files = [...others(), ...added];
    read();
  } catch (error) {
    form.error = error.message;
    set();
  }
}

/** Files that are dropped anywhere on the page start an import. */
export function takeDrops() {
  addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
  addEventListener("drop", (event) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    if (app.dialog) return;
    location.hash = "#/import";
    addFiles([...event.dataTransfer.files]);
  });
}

/** @param {string[]} headers @param {(header: string) => string} ours */
function map(headers, ours) {
  for (const header of headers) ours(header) ? form.columns.set(header, ours(header)) : form.columns.delete(header);
  read();
}

function filesCard() {
  const onchange = (event) => {
    addFiles([...event.target.files]);
    event.target.value = ""; // so that a file can be chosen again once it is fixed
  };
  const accept = ".xlsx,.xlsm,.xls,.ods,.csv,.tsv";
  const chip = (file) =>
    h(
      "span.chip",
      { key: file.name },
      file.name,
      iconButton("close", `Remove ${file.name}`, () => {
        form.files = form.files.filter((other) => other !== file);
        read();
      }),
    );
  return h(
    "section.card.drop",
    { class: !form.files.length && "empty" },
    form.files.length ? h("div.chips", form.files.map(chip)) : h("b", "Drop workbooks or CSV files here"),
    h("input", { type: "file", multiple: true, hidden: true, accept, "aria-label": "Files to import", onchange }),
    button("Choose files", (event) => event.target.previousSibling.click()),
    (form.tables?.wrong_encoding || form.encoding !== "UTF-8") &&
      h("label.row", "Encoding of the CSV files", menu(form, "encoding", "Encoding", ENCODINGS, read)),
  );
}

/** @param {Tables} tables */
function problemsView({ problems, problems_left: left, missing, wrong_encoding: wrongEncoding }) {
  const line = ({ where, message }) =>
    h(
      "li",
      where && h("b", `${where}: `),
      wrongEncoding
        ? "it is not in this encoding. Choose another above, and check the letters in the preview."
        : message,
    );
  return (
    problems.length > 0 &&
    h(
      "div.notice.bad.problems",
      { role: "alert" },
      h("ul.plain", problems.map(line), left > 0 && h("li", `And ${left} more.`)),
      missing
        ? missingColumn(missing, map)
        : !wrongEncoding && hint("Change a column's menu below, or fix the file and drop it here again."),
    )
  );
}

/** @param {ImportResult} result @param {Answers["start"] | undefined} start */
function take({ number }, start) {
  if (start) return askFolder(start, (folder) => call("take", { result: number, folder }));
  return step("Importing…", async () => {
    await send("take", { result: number });
    form = blank();
    location.hash = "#/";
    toast("Imported into the draft. Undo takes it back.");
  });
}

/** @param {Answers["start"] | undefined} start */
function nextSteps(start) {
  const { migration, busy } = form;
  const result = form.tables?.result;
  const primary = { class: "primary", disabled: Boolean(busy) };
  if (!result) return [];
  if (migration)
    return [
      button("Back", () => step("", async () => ({ migration: null }))),
      button("Import as lists", () => take(result, start), { disabled: Boolean(busy) || result.diff === "" }),
      button("Import as armies", () => take(migration.result, start), primary),
    ];
  if (busy === FITTING) return [button("Stop", () => step("", async () => stop("migrate")))];
  const migrate = () => step(FITTING, async () => ({ migration: await call("migrate", { result: result.number }) }));
  const finish = result.has_lists ? "Import as lists" : start ? "Create the campaign" : "Update the campaign";
  return [
    button(finish, () => take(result, start), {
      class: !result.has_lists && "primary",
      disabled: busy === "Importing…" || result.diff === "",
    }),
    result.has_lists && button("Turn the lists into armies", migrate, primary),
  ];
}

function cancel() {
  form.files = [];
  read();
  location.hash = "#/";
}

/** @param {Answers["start"]} [start] It is given on the start page, where no campaign is open. */
export function importPage(start) {
  if (form.files.length && !form.busy && form.revision !== app.state?.revision) read();
  const { tables, migration, busy, error } = form;
  const purpose = start
    ? "Make a campaign from your tables of units and waves."
    : "Update this campaign from your tables, or from a workbook that was exported from it.";
  const page = [
    h(
      "header.head.sticky",
      h("div", h("h1", migration ? "Lists or armies" : "Import tables"), h("p.line", busy || purpose)),
      h(
        "div.actions",
        busy && h("span.spinner", { role: "status", "aria-label": busy }),
        start && !migration && button("Cancel", cancel),
        nextSteps(start),
      ),
    ),
    error && h("div.notice.bad", { role: "alert" }, error),
    migration
      ? migrationCards(migration)
      : [
          filesCard(),
          tables && [
            problemsView(tables),
            notesView(tables.notes),
            tables.sheets.map((sheet, number) => sheetView(sheet, number, tables.headers, form.columns, map)),
            tables.result && card("The campaign after this import", null, resultView(tables.result)),
          ],
        ],
  ];
  return [page];
}
