// A modal form. Its values live in a plain object until it is submitted.
import { h } from "../core/dom.js";
import { sentence } from "../core/format.js";
import { app, set } from "../core/store.js";
import { button, hint } from "../widgets/bits.js";
import { menuOf } from "../widgets/menus.js";
import { progressOf } from "../widgets/progress.js";

export const close = () => set({ dialog: null });

/** `attempt(work)` shows a spinner during the work, and then any error.
 * @param {(attempt: (work: () => unknown) => unknown) => Dialog} describe */
export function open(describe) {
  let [busy, error] = [false, ""];
  const key = Math.random();

  async function attempt(work) {
    [busy, error] = [true, ""];
    set();
    try {
      await work();
    } catch (failure) {
      error = sentence(failure.message);
    }
    busy = false;
    set();
  }

  function dialog() {
    const { title, body, action, submit, others, wide, danger, job, cancel = "Cancel" } = describe(attempt);
    const onsubmit = (event) => {
      event.preventDefault();
      if (!busy && submit) attempt(submit);
    };
    return h(
      "dialog",
      {
        key,
        class: wide && "wide",
        "aria-label": title,
        onclose: () => app.dialog === dialog && close(),
        after: (element) => element.open || app.dialog !== dialog || element.showModal(),
      },
      h(
        "form",
        { onsubmit, "aria-busy": String(busy) },
        h("h2", title),
        h("div.body", body),
        busy && job && progressOf(job, `${cancel} stops it.`),
        error && h("p.fault", { role: "alert" }, error),
        h(
          "footer",
          h("div.actions", others),
          busy && h("span.spinner", { role: "status", "aria-label": "Working" }),
          button(cancel, (event) => event.target.closest("dialog").close()),
          action && h("button", { type: "submit", class: danger ? "primary danger" : "primary" }, action),
        ),
      ),
    );
  }

  set({ dialog });
}

const keepIn = (values, key, changed) => (event) => {
  values[key] = event.target.value;
  changed?.();
  set();
};

/** @param {Props} values @param {string} key @param {string} label @param {Props} [props] */
export function input(values, key, label, { changed, ...props } = {}) {
  return h("input", {
    type: "text",
    autocomplete: "off",
    "aria-label": label,
    value: values[key] ?? "",
    oninput: keepIn(values, key, changed),
    ...props,
  });
}

/** @param {Props} values @param {string} key @param {string} label @param {Choices} choices @param {() => void} [changed] */
export function menu(values, key, label, choices, changed) {
  const keep = keepIn(values, key, changed);
  return menuOf(choices, values[key], (value) => keep({ target: { value } }), { "aria-label": label });
}

/** @param {Set<string>} chosen @param {string} id @param {string} label @param {() => void} [changed] */
export function checkbox(chosen, id, label, changed) {
  const onchange = (event) => {
    chosen[event.target.checked ? "add" : "delete"](id);
    changed?.();
    set();
  };
  return h("label.tick", { key: id }, h("input", { type: "checkbox", checked: chosen.has(id), onchange }), label);
}

/** @param {string} label @param {unknown} control @param {string | false} [help] */
export const row = (label, control, help) =>
  h("div.field", { key: label }, h("div.label", label), h("div.control", h("div.row", control), help && hint(help)));
