// A value over progress, or over another number: one number, or a curve whose points can be dragged, moved with the arrow keys or typed.
import { at, editsFor, keyOf, originOf, progressEnd, stored } from "../core/campaign.js";
import { h } from "../core/dom.js";
import { ceiling, short, toNumber } from "../core/format.js";
import { shownValue } from "../core/inputs.js";
import { app } from "../core/store.js";
import { button, icon, iconButton } from "./bits.js";
import { NUMERIC, assign, boxes, number, numberFor, preview, release } from "./fields.js";

const PLOT = { width: 460, height: 150, left: 42, right: 12, top: 10, bottom: 22 };
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

/** @param {Weight} weight */
export const peak = (weight) => (Array.isArray(weight) ? Math.max(...weight.map(([, value]) => value)) : weight);
/** @param {number} top */
export const stepFor = (top) => short(10 ** Math.floor(Math.log10(top / 50)));

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
/** @param {string} name @returns {Input} */
const inputOf = (name) => ({ ...app.state.inputs[name], ...(name === "progress" && { last: progressEnd() }) });
const outline = (points, x, y, { first, last }) =>
  `M${[[first, points[0][1]], ...points, [last, points.at(-1)[1]]].map(([p, value]) => `${x(p)},${y(value)}`).join("L")}`;

/** @param {Pair[]} points */
export function sparkline(points) {
  const axis = axisOf("progress", points);
  const y = (value) => 14 - (12 * value) / (peak(points) || 1);
  const line = outline(points, (p) => (p * 40) / axis.last, y, axis);
  return h("svg.spark", { viewBox: "0 0 40 16", "aria-hidden": "true" }, h("path", { d: line }));
}

/** @param {Path} path */
export const isCurve = (path) => Array.isArray(at(path));

/** The part of an input's range that a plot shows. A long range is cut a little after the last point.
 * @param {string} along @param {Pair[]} points @returns {Input} */
function axisOf(along, points) {
  const input = inputOf(along);
  const [low, high] = [points[0][0], points[points.length - 1][0]];
  const end = input.last - input.first > 100 && high > 0 ? Math.ceil(ceiling(high * 1.2)) : input.last;
  const first = Math.min(input.first, low);
  return { ...input, first, last: Math.max(Math.min(input.last, end), high, first + 1) };
}

/** `whole` is for a count, and `more` stands after the buttons.
 * @param {Path} path @param {string} label @param {CurveOptions} [options] */
export function numberOrCurve(path, label, { along = "progress", whole = false, placeholder, more } = {}) {
  const value = at(path);
  const { first, last } = inputOf(along);
  if (!Array.isArray(value)) {
    const toCurve = () =>
      assign(
        path,
        [...new Set([first, last])].map((end) => [end, value]),
      );
    const vary = value !== null && button([icon("curve"), `Vary with ${along}`], toCurve, { class: "quiet" });
    return [number(path, label, { placeholder }), vary, more];
  }
  const axis = axisOf(along, Array.isArray(stored(path)) ? stored(path) : value);
  const flatten = () => assign(path, whole ? Math.floor(peak(value)) : peak(value));
  return h(
    "div.curve",
    { "data-origin": originOf(path) },
    plot(path, label, axis, whole),
    h("div.points", typedPoints(path, label, along)),
    h(
      "div.row",
      button([icon("add"), "Add a point"], () => assign(path, withPoint(value, widestGap(value, axis))), {
        class: "quiet",
      }),
      along === "progress" && button([icon("flat"), "Use one number"], flatten, { class: "quiet" }),
      more,
    ),
  );
}

function widestGap(points, { first, last }) {
  const all = [[first - 1, points[0][1]], ...points, [last + 1, points.at(-1)[1]]];
  const [a, b] = all
    .slice(1)
    .map((point, n) => [all[n], point])
    .sort((m, n) => n[1][0] - n[0][0] - (m[1][0] - m[0][0]))[0];
  return [clamp(Math.round((a[0] + b[0]) / 2), first, last), short((a[1] + b[1]) / 2)];
}

const withPoint = (points, point) => [...points.filter(([p]) => p !== point[0]), point].sort((a, b) => a[0] - b[0]);
const removePoint = (path, index) => at(path).length > 1 && assign(path, at(path).toSpliced(index, 1));

/** @param {Path} path @param {string} label @param {string} along */
function typedPoints(path, label, along) {
  const points = at(path);
  function read(typed, side) {
    const value = side ? numberFor(path, typed) : toNumber(typed, along === "progress" ? 100 : undefined);
    if (value === undefined) throw new Error("A point needs both numbers. To remove it, press its ×.");
    return value;
  }
  const retyped = (texts) =>
    at(path).map((point, index) => point.map((old, side) => read(texts[`${index} ${side}`] ?? `${old}`, side)));
  const shown = points.flatMap((point, index) => point.map((value, side) => [`${index} ${side}`, value]));
  const part = boxes(path, Object.fromEntries(shown), (texts) => editsFor(path, retyped(texts)));
  return points.map((_, index) => {
    const side = (n, word) =>
      part(`${index} ${n}`, { "aria-label": `${label}, point ${index + 1}, ${word}`, ...NUMERIC });
    // The key drops a waiting click once the points have moved up.
    const remove = iconButton("close", `Remove point ${index + 1}`, () => removePoint(path, index), {
      key: points.length,
    });
    return h("span.point", "at", side(0, along), "is", side(1, "value"), points.length > 1 && remove);
  });
}

/** @param {Path} path @param {string} label @param {Input} axis @param {boolean} whole */
function plot(path, label, axis, whole) {
  const { id: along, first, last } = axis;
  const points = at(path);
  const top = ceiling(Math.max(peak(stored(path)) * 1.2, whole ? 2 : 0));
  const step = Math.max(stepFor(top), whole ? 1 : 0);
  const stride = Math.max(stepFor(last - first), 1);
  const now = Number(shownValue(along));
  const ticks = new Set([0, 1, 2, 3, 4].map((n) => first + Math.round(((last - first) * n) / 4)));
  const [across, up] = [PLOT.width - PLOT.left - PLOT.right, PLOT.height - PLOT.top - PLOT.bottom];
  const x = (place) => PLOT.left + (across * (place - first)) / (last - first);
  const y = (value) => PLOT.top + up * (1 - value / top);
  const rounded = (value) => short(Math.round(clamp(value, 0, top) / step) * step, 6);

  /** @returns {Pair} */
  function pointAt(event, svg) {
    const spot = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
    return [
      clamp(Math.round((first + ((spot.x - PLOT.left) * (last - first)) / across) / stride) * stride, first, last),
      rounded(top * (1 - (spot.y - PLOT.top) / up)),
    ];
  }

  function move(index, [progress, value]) {
    const [low, high] = [(points[index - 1]?.[0] ?? first - 1) + 1, (points[index + 1]?.[0] ?? last + 1) - 1];
    preview(path, points.with(index, [clamp(progress, low, high), value]));
  }

  function onKey(event, index) {
    if (event.key === "Delete" && !event.repeat) removePoint(path, index);
    if (!ARROWS[event.key]) return;
    event.preventDefault();
    const [dx, dy] = ARROWS[event.key].map((n) => n * (event.shiftKey ? 10 : 1));
    const [progress, value] = at(path)[index];
    move(index, [progress + dx * stride, dy ? rounded(value + dy * step) : value]);
  }

  const handle = ([progress, value], index) =>
    h("circle", {
      cx: x(progress),
      cy: y(value),
      r: 6,
      tabindex: 0,
      role: "slider",
      "aria-label": `${label}, point ${index + 1}`,
      "aria-valuenow": value,
      "aria-valuetext": `${value} at ${along} ${progress}`,
      onpointerdown: (event) => event.target.setPointerCapture(event.pointerId),
      onpointermove: (event) =>
        event.target.hasPointerCapture(event.pointerId) && move(index, pointAt(event, event.target.ownerSVGElement)),
      onpointerup: release,
      onkeydown: (event) => onKey(event, index),
      onkeyup: release,
    });
  const line = outline(points, x, y, axis);
  const add = (event) =>
    event.target.tagName !== "circle" && assign(path, withPoint(points, pointAt(event, event.currentTarget)));
  return h(
    "svg.plot",
    { viewBox: `0 0 ${PLOT.width} ${PLOT.height}`, "data-path": keyOf(path), ondblclick: add },
    [0, top / 2, top].map((value) => [
      h("line.grid", { x1: x(first), x2: x(last), y1: y(value), y2: y(value) }),
      h("text", { x: x(first) - 9, y: y(value) + 4, "text-anchor": "end" }, String(value)),
    ]),
    [...ticks].map((p) => h("text", { x: x(p), y: PLOT.height - 4, "text-anchor": "middle" }, String(p))),
    h("path.area", { d: `${line}V${y(0)}H${x(first)}Z` }),
    first <= now && now <= last && h("line.now", { x1: x(now), x2: x(now), y1: y(0), y2: y(top) }),
    h("path.stroke", { d: line }),
    points.map(handle),
  );
}
