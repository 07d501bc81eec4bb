// The side panel: sample forces, and why a unit is missing from them.
import { battleOf, copyName } from "../core/battles.js";
import { choicesOf, nameOf, sourceOf, stored } from "../core/campaign.js";
import { h, remember } from "../core/dom.js";
import { whole } from "../core/format.js";
import { live } from "../core/live.js";
import { reveal } from "../core/place.js";
import { app, set } from "../core/store.js";
import { showForce } from "../dialogs/force.js";
import { button, hint, iconButton, showUnlessFocused } from "../widgets/bits.js";
import { menuOf } from "../widgets/menus.js";
import { supplyBar, unitCounts } from "../widgets/units.js";

const COPIES_SHOWN = 8;
const MISSING = "Why is a unit missing?";

/** A copy's group and its innermost mission. @param {string | null} mission @param {Force} force */
const shortName = (mission, force) => copyName(mission, force, nameOf("missions", force.mission ?? ""));

/** @param {Force} battle */
function copies({ mission, groups = [], skipped = [] }) {
  const rest = groups.length - COPIES_SHOWN;
  return h(
    "span.copies",
    groups
      .slice(0, COPIES_SHOWN)
      .map((force) => [h("span", { title: copyName(mission, force) }, shortName(mission, force)), supplyBar(force)]),
    rest > 0 && [h("span", `and ${whole(rest)} more`), h("span")],
    skipped.length > 0 && h("span.warn", `${whole(skipped.length)} skipped`),
  );
}

/** @param {Force} force @param {View} view */
function sample(force, view) {
  if (force.refusal) return h("p.hint", { title: force.refusal }, `Seed ${force.seed} fields nothing.`);
  return h(
    "button.force",
    {
      type: "button",
      "aria-label": `Open the ${force.groups ? "battle" : "force"} of seed ${force.seed}`,
      onclick: () => showForce(view, force.seed),
    },
    h(
      "span.top",
      h("b", `Seed ${force.seed}`),
      h("span.source", !view.army && !force.groups && sourceOf(force)),
      h("span", `${whole(force.spent)} / ${whole(force.budget)}`),
    ),
    force.groups ? copies(force) : supplyBar(force),
    unitCounts(force),
  );
}

/** @param {PageRequest} request */
function missing({ subject, view }) {
  const unit = stored(["units", app.missing]) ? app.missing : "";
  const { data, error } = unit ? live("why", `${subject}/${unit}`, { view, unit }) : {};
  const reason = ({ text, path }) =>
    h("li", text, " ", path && button("Go to the field", () => reveal(path), { class: "link" }));
  return h(
    "section.missing",
    remember("missing", [app.state, unit], () =>
      menuOf([["", MISSING], ...choicesOf("units")], unit, (missing) => set({ missing }), { "aria-label": MISSING }),
    ),
    error && hint(error),
    data && h("div.answer", { role: "status" }, h("b", data.summary), h("ul", data.reasons.map(reason))),
  );
}

/** @param {PageRequest} request */
export function samples(request) {
  const forces = request.odds?.forces ?? [];
  const title = !request.view.army && battleOf(request.view.mission) ? "Sample battles" : "Sample forces";
  const setSeed = ({ target }) => target.value !== "" && target.reportValidity() && set({ seed: Number(target.value) });
  return h(
    "aside.samples",
    { "aria-label": title },
    h(
      "header",
      h("h2", title),
      h("input.number", {
        type: "number",
        min: 0,
        max: 2 ** 32 - 6,
        "aria-label": "First seed",
        title: "First seed",
        oninput: setSeed,
        after: showUnlessFocused(app.seed),
      }),
      iconButton("dice", "Roll the next five", () => set({ seed: (app.seed + 5) % (2 ** 32 - 5) })),
    ),
    h(
      "div.forces",
      { "aria-busy": String(request.busy) },
      forces.map((force) => sample(force, request.view)),
      request.odds && !forces.length && hint("No force can be built here."),
    ),
    missing(request),
  );
}
