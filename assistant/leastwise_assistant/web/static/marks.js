// The marks that points are drawn with, and the legend that names them.

import { element, shape } from "./dom.js";

const COLOURS = 7; // in plot.css
// Corners, the turn of the first, and the size that looks as large as a circle.
const POLYGONS = {
  square: [4, 45, 1.25],
  triangle: [3, 0, 1.35],
  diamond: [4, 0, 1.25],
  wedge: [3, 180, 1.35],
  pentagon: [5, 0, 1.15],
};

export function markPath(kind, [x, y], radius) {
  if (kind === "circle")
    return `M${x - radius} ${y}a${radius} ${radius} 0 1 0 ${2 * radius} 0a${radius} ${radius} 0 1 0 ${-2 * radius} 0`;
  const [corners, turn, scale] = POLYGONS[kind];
  const corner = (_, place) => {
    const angle = (turn / 180 + (2 * place) / corners) * Math.PI;
    return [(x + radius * scale * Math.sin(angle)).toFixed(1), (y - radius * scale * Math.cos(angle)).toFixed(1)];
  };
  return `M${Array.from({ length: corners }, corner).join("L")}Z`;
}

export const marksPath = (kind, places, radius) => places.map((place) => markPath(kind, place, radius)).join("");
export const styleClass = (style) =>
  style ? `colour${style.place % COLOURS}${style.is_hollow ? " hollow" : ""}` : "plain";
export const dashesOf = (style) => style.dashes.map((length) => length * 2.2).join(" ") || null;

function swatch(role, scene) {
  const [, kind, place] = role.match(/^(\D+)(\d*)$/);
  const middle = [11, 7];
  const path = (name, d, more = {}) => shape("path", { class: name, d, ...more });
  const line = (style) => path("curve", "M0 7h22", { "stroke-dasharray": dashesOf(style) });
  const styled = (style, ...children) => shape("g", { class: styleClass(style) }, children);
  switch (kind) {
    case "group": {
      const { style, curve } = scene.groups[place];
      return styled(style, curve && line(style), path("points", markPath(style.shape, middle, 4)));
    }
    case "curve":
    case "rival": {
      const { style } = scene.curves[kind === "curve" ? 0 : Number(place) + 1];
      return styled(style, line(style));
    }
    case "error_bars":
      return styled(null, path("whiskers", "M7 1h8m-4 0v12m-4 0h8"));
    case "mark":
      return path(kind, markPath("diamond", middle, 4.5));
    case "flagged":
    case "greyed":
      return path(kind, markPath("circle", middle, kind === "flagged" ? 5.5 : 4));
    default:
      return styled(scene.groups.length ? null : { place: 0 }, path(kind, "M2 1h18v12H2Z"));
  }
}

export function legend(scenes) {
  const keys = new Map(scenes.flatMap((scene) => scene.legend.map(([role, text]) => [text, swatch(role, scene)])));
  const item = ([text, mark]) =>
    element("li", {}, shape("svg", { width: 22, height: 14, "aria-hidden": true }, mark), text);
  return element("ul", { class: "legend" }, [...keys].map(item));
}
