// A button acts once for a double click, and only on a page that shows every edit made before it.
import { isSettled, settled } from "./store.js";

let acted = false; // whether the last single click was on a button that does not repeat

function dropRepeat(event) {
  if (event.detail < 2 || !acted) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

function onClick(event) {
  const button = event.target.closest("button");
  if (event.detail === 1) acted = Boolean(button) && !button.hasAttribute("data-repeats");
  if (!button || button.closest("dialog, .menu") || isSettled()) return;
  event.stopImmediatePropagation();
  settled().then(() => button.isConnected && button.click());
}

export function guardClicks() {
  for (const type of ["mousedown", "click", "dblclick"]) addEventListener(type, dropRepeat, true);
  addEventListener("click", onClick, true);
}
