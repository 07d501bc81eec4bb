// A mission's page.
import { battleOf, ownGroups, sourceKey } from "../core/battles.js";
import { choicesOf, idsOf, stored } from "../core/campaign.js";
import { h } from "../core/dom.js";
import { range, whole } from "../core/format.js";
import { app } from "../core/store.js";
import { askCreateGroup } from "../dialogs/groups.js";
import { button, card, hint } from "../widgets/bits.js";
import { withFactors } from "../widgets/factors.js";
import { errorsAt, field } from "../widgets/fields.js";
import { addMenu } from "../widgets/menus.js";
import { basedOn, originLegend, parentFields } from "../widgets/parents.js";
import { settings, thingHead, usersCard } from "./frame.js";
import { carryOver, groupsCard, limitsCard } from "./groups.js";
import { metCard, skippedNotes } from "./met.js";
import { chartsFor, requestBar, requestFor, requestNotes } from "./request.js";
import { samples } from "./samples.js";
import { SOURCE_TITLES, addLine, drawable, listFields, sourceMenu, switchTo, weightTable } from "./sources.js";

/** For a mission that fields one force. @param {string} id */
function plainActions(id) {
  const path = ["missions", id];
  const ways = [["groups", "Split it into groups"]];
  if (drawable(id).length) ways.push(["missions", "Draw one of several missions"]);
  return [
    addMenu("Make it a battle", ways, (way) => (way === "groups" ? askCreateGroup(id) : switchTo(path, way)), {
      class: "quiet",
    }),
    sourceKey(path) === "lists"
      ? addMenu("Use an army instead", choicesOf("armies"), (army) => switchTo(path, "armies", { [army]: 10 }))
      : idsOf("lists").length > 0 &&
        button("Use hand-written lists", () => switchTo(path, "lists"), { class: "quiet" }),
  ];
}

/** @param {string} id @param {Odds | null} odds */
function sourceCard(id, odds) {
  const path = ["missions", id];
  const [key, hasGroups] = [sourceKey(path), ownGroups(id).length > 0];
  const title = SOURCE_TITLES[key ?? "armies"];
  return card(
    hasGroups ? `${title} for groups that name none` : title,
    [
      originLegend(path),
      battleOf(id) ? sourceMenu(path, "The mission draws from", hasGroups ? "Nothing" : "") : plainActions(id),
      key && key !== "lists" && addLine(path, key),
    ],
    key === "lists" ? listFields(path, odds) : key && weightTable(path, key, odds),
    !key && [hint("Every group names its own."), errorsAt([...path, "armies"])],
  );
}

/** @param {string} id */
function budgetCard(id) {
  const control = withFactors({ never: ["budget"], placeholder: "none" });
  return h(
    "section.card.budget",
    field("Mission", ["missions", id, "budget"], "Supply budget", control),
    app.budget !== null &&
      h("p.notice", `The figures below are a preview at a budget of ${whole(app.budget)}. That number is not saved.`),
  );
}

/** @param {string} id */
export function missionPage(id) {
  const request = requestFor("missions", id);
  const [path, battle] = [["missions", id], battleOf(id)];
  const live = (content) => h("div.live", { "aria-busy": String(request.busy) }, content);
  const [groups, source] = [battle && live(groupsCard(id, request.odds)), live(sourceCard(id, request.odds))];
  const main = [
    thingHead("missions", id, `progress ${range(stored(["missions", id, "progress"]))}`, basedOn(path)),
    requestBar(request),
    budgetCard(id),
    requestNotes(request),
    ownGroups(id).length ? [groups, skippedNotes(request), source] : [source, skippedNotes(request), groups],
    usersCard("missions", id),
    live(metCard(request)),
    chartsFor(request),
    battle && limitsCard(id),
    settings("missions", id, (bound) => [battle && carryOver(bound), parentFields(path, bound)]),
  ];
  return [main, samples(request)];
}
