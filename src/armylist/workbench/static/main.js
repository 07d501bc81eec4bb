// Start-up: routes, drawing and keys.
import { call, stop } from "./core/api.js";
import { dig, stored } from "./core/campaign.js";
import { guardClicks } from "./core/clicks.js";
import { h, patch } from "./core/dom.js";
import { stopUnwanted } from "./core/live.js";
import { afterDraw, beforeDraw, followRoutes, route } from "./core/place.js";
import { app, expanded, onChange, poll, undoOrRedo } from "./core/store.js";
import { askConflict, review } from "./dialogs/saving.js";
import { armyPage } from "./pages/army.js";
import { findingsPage, followedFinding } from "./pages/findings.js";
import { importPage, takeDrops } from "./pages/import.js";
import { inputsPage } from "./pages/inputs.js";
import { missionPage } from "./pages/mission.js";
import { overviewPage } from "./pages/overview.js";
import { rulesPage } from "./pages/rules.js";
import { banners, sidebar, topBar } from "./pages/shell.js";
import { factionPage, listPage, unitPage } from "./pages/things.js";

const THINGS = { armies: armyPage, missions: missionPage, units: unitPage, factions: factionPage, lists: listPage };
const PAGES = { import: importPage, inputs: inputsPage, rules: rulesPage, findings: findingsPage };
const DIALOG_JOBS = ["add", "tune", "outcomes"];
/** @type {string | null} */
let askedAbout = null;

function page() {
  const [kind, id] = route();
  if (dig(THINGS, [kind]) && stored([kind, id])) return THINGS[kind](id);
  return (dig(PAGES, [kind]) ?? overviewPage)();
}

function draw() {
  beforeDraw();
  const [main, aside] = page();
  const notice =
    app.toast &&
    h(
      "div.toast",
      {
        role: "status",
        class: app.toast.bad && "bad",
        popover: "manual",
        key: app.toast.text,
        after: (element) => element.showPopover(),
      },
      app.toast.text,
    );
  patch(document.getElementById("app"), [
    topBar(),
    banners(),
    followedFinding(),
    h("div.columns", sidebar(), h("main", { key: location.hash, tabindex: -1 }, h("div.page", main)), aside),
    app.dialog?.(),
    notice,
  ]);
  document.title = `${app.state.dirty ? "• " : ""}${app.state.title} · armylist`;
  afterDraw();
  stopUnwanted();
  if (!app.dialog) DIALOG_JOBS.forEach(stop);
  const conflict = app.state.conflict?.diff ?? null;
  if (conflict !== null && conflict !== askedAbout && !app.dialog) askConflict(); // a form stays open
  askedAbout = conflict;
}

function onKey(event) {
  const key = event.key.toLowerCase();
  const command = event.ctrlKey || event.metaKey;
  const typing = event.target.matches("input:not([type=range]), select");
  let act;
  if (command && key === "s") act = () => app.dialog || review();
  else if (app.dialog || event.target.matches("[data-typed], [type=search], .choices *")) return;
  else if (command && (key === "z" || key === "y"))
    act = () => undoOrRedo(key === "y" || event.shiftKey ? "redo" : "undo");
  else if (key === "/" && !typing)
    act = () => /** @type {HTMLInputElement} */ (document.querySelector("[type=search]")).select();
  if (!act) return;
  event.preventDefault();
  act();
}

[app.state, app.about] = await Promise.all([call("state").then(expanded), call("about")]).catch((error) => {
  const back = h("a", { href: "start.html" }, h("u", "Go to the start page"));
  patch(document.getElementById("app"), [h("div.banner", { role: "alert" }, error.message, back)]);
  return new Promise(() => {}); // there is nothing more to start
});
onChange(draw);
addEventListener("keydown", onKey);
takeDrops();
guardClicks();
followRoutes();
poll();
