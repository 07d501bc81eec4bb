// What is around every page: the top bar, the sidebar and warnings.
import { KINDS, idsOf, linkTo, nameOf, stored } from "../core/campaign.js";
import { h, remember } from "../core/dom.js";
import { declaredInputs } from "../core/inputs.js";
import { app, set, undoOrRedo } from "../core/store.js";
import { refusedBox } from "../core/typed.js";
import { askExport } from "../dialogs/export.js";
import { askCreate } from "../dialogs/naming.js";
import { askConflict, review } from "../dialogs/saving.js";
import { button, hint, iconButton, swatch } from "../widgets/bits.js";
import { firstOf, hasWords } from "../widgets/long.js";

const SHOWN = 8; // of a kind that has many, so that the other kinds stay in view
const FOUND = 40; // of those that a search finds

export function topBar() {
  const { title, source, dirty, demo, undo, redo } = app.state;
  return h(
    "header.bar",
    button("Skip to the page", () => document.querySelector("main")?.focus(), { class: "skip" }),
    h("a.brand", { href: "#/" }, h("img", { src: "icon.svg", alt: "" }), "armylist"),
    h("a.up", { href: "start.html", title: "Open, make or import another campaign" }, "Campaigns"),
    h("b", title),
    h("span.source", source !== title && source),
    h(
      "span.status",
      { role: "status", class: (dirty || refusedBox()) && "dirty" },
      refusedBox() ? "An edit was refused" : dirty ? "Unsaved changes" : demo ? "No changes" : "Saved",
    ),
    iconButton("undo", "Undo", () => undoOrRedo("undo"), { disabled: !undo, title: `Undo ${undo ?? ""} (Ctrl+Z)` }),
    iconButton("redo", "Redo", () => undoOrRedo("redo"), {
      disabled: !redo,
      title: `Redo ${redo ?? ""} (Ctrl+Shift+Z)`,
    }),
    button("Export", askExport),
    button(demo ? "Save a copy" : "Review and save", review, {
      class: "primary",
      disabled: !dirty && !demo && !app.typed.size,
      title: "Ctrl+S",
    }),
  );
}

export function banners() {
  const { conflict, missing, disk_problems: problems } = app.state;
  return [
    app.offline &&
      h("div.banner", { role: "alert" }, "The workbench has stopped. Your draft is kept: start armylist serve again."),
    !app.state.draft_kept &&
      h(
        "div.banner",
        { role: "alert" },
        "The campaign's folder cannot be written to, so unsaved edits are lost when the workbench stops.",
      ),
    conflict &&
      h(
        "div.banner",
        { role: "alert" },
        "A change on disk clashes with your edits.",
        button("Choose what to keep", askConflict),
      ),
    missing.length > 0 &&
      h("div.banner", { role: "alert" }, `Gone from disk: ${missing.join(", ")}. Saving writes it again.`),
    problems.length > 0 &&
      h(
        "div.banner",
        { role: "alert" },
        h(
          "div",
          "The file on disk has mistakes, so this is its last good version.",
          problems.slice(0, 3).map((problem) => h("code", problem)),
        ),
      ),
  ];
}

/** The things that have each word of a search in their id, name or tags. One that has just that name is first. */
export function matches(kind, search) {
  if (!search.trim()) return idsOf(kind);
  const passes = hasWords(search);
  const tagsOf = (id) =>
    kind === "armies"
      ? Object.values(stored(["armies", id, "units"])).flatMap((entry) => entry.tags)
      : (stored([kind, id, "tags"]) ?? []);
  return idsOf(kind)
    .filter((id) => passes(id, nameOf(kind, id), ...tagsOf(id)))
    .sort((a, b) => Number(isNamed(kind, b, search)) - Number(isNamed(kind, a, search)));
}

const isNamed = (kind, id, search) =>
  [id, nameOf(kind, id)].some((name) => name.toLowerCase() === search.trim().toLowerCase());

export const sidebar = () => remember("sidebar", [app.state, app.search, app.lists, location.hash], navigation);

/** It searches anew, since Enter may come before the list is drawn. */
function openFirst({ key }) {
  if (key !== "Enter" || !app.search) return;
  const firsts = Object.keys(KINDS).flatMap((kind) =>
    matches(kind, app.search)
      .slice(0, 1)
      .map((id) => [kind, id]),
  );
  const best = firsts.find(([kind, id]) => isNamed(kind, id, app.search)) ?? firsts[0];
  if (best) location.hash = linkTo(...best);
}

function navigation() {
  const link = (href, ...content) =>
    h("a", { key: href, href, "aria-current": href === (location.hash || "#/") && "page" }, content);
  const found = /** @type {Kind[]} */ (Object.keys(KINDS)).map((kind) => ({ kind, ids: matches(kind, app.search) }));
  const thing = (kind, id) =>
    link(
      linkTo(kind, id),
      kind !== "missions" && swatch(kind, id),
      h("span", { title: nameOf(kind, id) }, nameOf(kind, id)),
      app.state.changed[kind]?.includes(id) && h("i.changed", { title: "Changed" }),
      kind === "units" && h("small", `${stored([kind, id, "cost"])}`),
    );
  function section({ kind, ids }) {
    const [first, more] = firstOf(`sidebar ${kind} ${app.search}`, ids, app.search ? FOUND : SHOWN);
    const changed = new Set(app.state.changed[kind]?.slice(0, FOUND));
    const shown = ids.filter((id, n) => n < first.length || changed.has(id) || linkTo(kind, id) === location.hash);
    return h(
      "section",
      { key: kind },
      h(
        "header",
        h("h2", KINDS[kind].title),
        iconButton("add", `Create ${KINDS[kind].one}`, () => askCreate(kind)),
      ),
      shown.map((id) => thing(kind, id)),
      more,
    );
  }
  const hits = found.filter(({ ids }) => ids.length || !app.search);
  return h(
    "nav",
    { "aria-label": "Campaign" },
    h("input", {
      type: "search",
      "aria-label": "Search",
      placeholder: "Search  ( / )",
      value: app.search,
      oninput: (event) => set({ search: event.target.value }),
      onkeydown: openFirst,
    }),
    h(
      "div.tree",
      { class: app.search && "searching" },
      !app.search &&
        h(
          "section",
          link("#/", h("span", "Timeline")),
          link("#/inputs", h("span", "Inputs"), h("small", `${declaredInputs().length || ""}`)),
          link("#/rules", h("span", "Rules"), h("small", `${stored(["expect"]).length}`)),
          link("#/findings", h("span", "Findings")),
          link("#/import", h("span", "Import")),
        ),
      hits.length ? hits.map(section) : hint("Nothing has that name or tag."),
    ),
  );
}
