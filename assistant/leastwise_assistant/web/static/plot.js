// A plot as SVG, drawn again whenever its holder changes size. Every position arrives as a share of the frame.

import { element, isCalm, say, shape } from "./dom.js";
import { dashesOf, legend, markPath, marksPath, styleClass } from "./marks.js";

const LETTER = 6.8; // pixels across, in a tick's label
const NARROWEST_PANEL = 160;
let clips = 0;

// Where shares fall in pixels, inside the room that the axes' labels leave.
class Frame {
  constructor(scene, width, height, hasYTitle) {
    this.scene = scene;
    this.top = 8;
    this.bottom = height - 42;
    this.yTicks = mostThatFit(scene.y.ticks, (ticks) => ticks.length * 30 <= this.bottom - this.top);
    this.left = (hasYTitle ? 32 : 12) + Math.min(longest(this.yTicks) * LETTER, width / 3);
    this.right = width - 12;
    this.xTicks = mostThatFit(scene.x.ticks, (ticks) => ticks.length * (longest(ticks) * LETTER + 18) <= this.width);
  }

  get width() {
    return this.right - this.left;
  }

  get height() {
    return this.bottom - this.top;
  }

  x = (share) => Math.round((this.left + share * this.width) * 10) / 10;
  y = (share) => Math.round((this.bottom - share * this.height) * 10) / 10;
  place = ([across, up]) => [this.x(across), this.y(up)];

  box(from = 0, to = 1) {
    return { x: this.x(from), y: this.top, width: (to - from) * this.width, height: this.height };
  }
}

const longest = (ticks) => Math.max(1, ...ticks.map(([, label]) => label.length));
const mostThatFit = (choices, fits) => choices.findLast(fits) ?? choices[0];
const shortened = (text, room) =>
  text.length * LETTER <= room ? text : `${text.slice(0, Math.max(room / LETTER - 1, 2))}…`;

function axes(frame, hasYTitle) {
  const { scene, left, right, top, bottom } = frame;
  const upright = (share) => `M${frame.x(share)} ${top}V${bottom}`;
  const level = (share) => `M${left} ${frame.y(share)}H${right}`;
  const label = (text, room, attributes) => shape("text", attributes, shortened(text, room));
  const sideways = `translate(14 ${(top + bottom) / 2}) rotate(-90)`;
  const major = [...frame.xTicks.map(([share]) => upright(share)), ...frame.yTicks.map(([share]) => level(share))];
  return [
    scene.outside.map(([from, to]) => shape("rect", { class: "outside", ...frame.box(from, to) })),
    shape("path", { class: "grid minor", d: [...scene.x.minor.map(upright), ...scene.y.minor.map(level)].join("") }),
    shape("path", { class: "grid", d: major.join("") }),
    shape("path", { class: "axis", d: `M${left} ${top}V${bottom}H${right}` }),
    scene.x.break && shape("path", { class: "axis", d: `M${frame.x(scene.x.break) - 4} ${bottom + 4}l4-8m0 8l4-8` }),
    scene.y.break && shape("path", { class: "axis", d: `M${left - 4} ${frame.y(scene.y.break) + 4}l8-4m-8 0l8-4` }),
    frame.xTicks.map(([share, text]) =>
      label(text, frame.width / frame.xTicks.length + LETTER, { class: "tick", x: frame.x(share), y: bottom + 17 }),
    ),
    frame.yTicks.map(([share, text]) => label(text, left, { class: "tick up", x: left - 7, y: frame.y(share) + 4 })),
    label(scene.x.title, frame.width, { class: "name", x: (left + right) / 2, y: bottom + 37 }),
    hasYTitle && label(scene.y.title, frame.height + 30, { class: "name", transform: sideways }),
  ];
}

// The stretches of places at which every list has a value.
function runs(...lists) {
  const found = [[]];
  lists[0].forEach((_, place) =>
    lists.some((list) => list[place] === null) ? found.push([]) : found.at(-1).push(place),
  );
  return found.filter((run) => run.length > 1);
}

const through = (frame, xs, ys, run) => run.map((place) => frame.place([xs[place], ys[place]])).join("L");

function curve(frame, { x, y, bands }, style) {
  const band = ([role, [low, high]]) => {
    const outline = (run) => `M${through(frame, x, low, run)}L${through(frame, x, high, run.toReversed())}Z`;
    return shape("path", { class: role, d: runs(x, low, high).map(outline).join("") });
  };
  const d = runs(x, y)
    .map((run) => `M${through(frame, x, y, run)}`)
    .join("");
  const line = shape("path", { class: "curve", d, "stroke-dasharray": dashesOf(style) });
  return shape("g", { class: styleClass(style) }, Object.entries(bands).map(band), line);
}

function group(frame, { points, error_bars: bars, style }, radius) {
  const kind = style?.shape ?? "circle";
  const whisker = ([x, , low, high]) =>
    low === null || high === null ? "" : `M${frame.x(x) - 4} ${frame.y(low)}h8m-4 0V${frame.y(high)}m-4 0h8`;
  return shape(
    "g",
    { class: styleClass(style) },
    shape("path", {
      class: bars.length ? "points behind" : "points",
      d: marksPath(kind, points.map(frame.place), radius),
    }),
    shape("path", { class: "whiskers", d: bars.map(whisker).join("") }),
    shape("path", { class: "points means", d: marksPath(kind, bars.map(frame.place), 5) }),
  );
}

// From each point straight up or down to a curve.
export function errorsPath(frame, points, heightAt) {
  return points.map((point) => `M${frame.place(point)}V${frame.y(heightAt(point[0]))}`).join("");
}

function straight({ x, y }) {
  return (across) => y[0] + ((y.at(-1) - y[0]) * (across - x[0])) / (x.at(-1) - x[0]);
}

function contents(frame) {
  const { scene } = frame;
  const groups = [scene.plain, ...scene.groups];
  const count = groups.reduce((total, { points }) => total + points.length, 0);
  const radius = (count <= 60 ? 4.5 : count <= 1000 ? 3.2 : 1.8) * (frame.width < 260 ? 0.75 : 1);
  const bar = ([from, to, foot, head]) =>
    `M${frame.place([from, foot])}V${frame.y(head)}H${frame.x(to)}V${frame.y(foot)}Z`;
  const guide = (point) => `M${frame.left} ${frame.y(point[1])}H${frame.x(point[0])}V${frame.bottom}`;
  const isFew = scene.marks.length <= 3;
  return [
    shape("path", { class: "bars", d: scene.bars.map(bar).join("") }),
    scene.curves.map((each) => curve(frame, each, each.style)),
    scene.groups.map((each) => each.curve && curve(frame, each.curve, each.style)),
    scene.show_errors &&
      shape("path", { class: "errors", d: errorsPath(frame, scene.plain.points, straight(scene.curves[0])) }),
    shape("path", { class: "greyed", d: marksPath("circle", scene.greyed.map(frame.place), radius * 0.9) }),
    shape(
      "g",
      { class: count > 1000 ? "behind" : null },
      groups.map((each) => group(frame, each, radius)),
    ),
    shape("path", { class: "flagged", d: marksPath("circle", scene.flagged.map(frame.place), radius + 4.5) }),
    isFew && shape("path", { class: "guides", d: scene.marks.map(guide).join("") }),
    shape("path", {
      class: "mark",
      d: scene.marks.map((mark) => markPath("diamond", frame.place(mark), isFew ? 5.5 : 4)).join(""),
    }),
  ];
}

function drawScene(scene, width, height, hasYTitle) {
  const frame = new Frame(scene, width, height, hasYTitle);
  const id = `clip${clips++}`;
  frame.layer = shape("g", { "clip-path": `url(#${id})` }, contents(frame));
  frame.svg = shape(
    "svg",
    { width, height, role: "img", "aria-label": say("plot", { x: scene.x.title, y: scene.y.title }) },
    shape("clipPath", { id }, shape("rect", frame.box())),
    shape("g", { "aria-hidden": true }, axes(frame, hasYTitle)),
    frame.layer,
  );
  return frame;
}

export class Plot {
  #canvas = element("div", { class: "canvas" });
  #plot = null;
  #size = "";

  // `onDraw` is given the frames each time they are made anew.
  constructor(holder, onDraw = () => {}) {
    this.holder = holder;
    this.onDraw = onDraw;
    new ResizeObserver(() => this.#size === this.#measure().join() || this.#draw()).observe(this.#canvas);
  }

  show(plot) {
    if (JSON.stringify(plot) === JSON.stringify(this.#plot)) return;
    this.#plot = plot;
    this.holder.querySelector("figure")?.remove();
    if (!plot) return this.onDraw([]);
    const caption =
      (plot.title || plot.subtitle) && element("figcaption", {}, element("b", {}, plot.title), " ", plot.subtitle);
    this.holder.append(element("figure", {}, caption, this.#canvas, legend(plot.scenes)));
    const before = this.#moving().map((path) => path.getAttribute("d"));
    this.#draw();
    const after = this.#moving();
    if (isCalm() || before.length !== after.length) return;
    after.forEach((path, place) =>
      path.animate([{ d: `path("${before[place]}")`, offset: 0 }], { duration: 180, easing: "ease-out" }),
    );
  }

  // These glide to their new places, so that the eye sees what a change did.
  #moving() {
    return [...this.#canvas.querySelectorAll(".curve, .mean_band, .single_band")];
  }

  #measure() {
    return [this.#canvas.offsetWidth, this.#canvas.offsetHeight];
  }

  #draw() {
    const [width, height] = this.#measure();
    this.#size = [width, height].join();
    if (!this.#plot || !width || !height) return;
    const { scenes } = this.#plot;
    const rows = Math.ceil(scenes.length / Math.min(3, Math.max(1, Math.floor(width / NARROWEST_PANEL))));
    const columns = Math.ceil(scenes.length / rows);
    // Where they must scroll, the next row peeps out.
    const panelHeight = Math.floor(Math.max(height / rows, Math.min(170, height * 0.85)));
    this.#canvas.classList.toggle("scrolls", panelHeight * rows > height);
    const panelWidth = Math.floor((this.#canvas.clientWidth - 1) / columns); // which may have been rounded up
    const frames = scenes.map((scene, place) => drawScene(scene, panelWidth, panelHeight, place % columns === 0));
    this.#canvas.replaceChildren(...frames.map((frame) => frame.svg));
    this.onDraw(frames);
  }
}
