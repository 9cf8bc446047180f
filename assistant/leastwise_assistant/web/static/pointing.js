// Pointing at a row in the live plot, with a mouse, a finger or the arrow keys; and leaving it out or putting it back.

import { element, say, shape } from "./dom.js";
import { actOnRows, lightRow, rowNumbered } from "./grid.js";

const REACH = { click: 18, tap: 30 }; // pixels

export class Pointing {
  #points = []; // each with its frame, its place in pixels and its row
  #current = null;
  #ring = shape("circle", { class: "ring", r: 9 });
  #tip = element("div", { class: "tip", role: "status" });
  #means = "click"; // or "tap", or "press"

  constructor(holder) {
    this.holder = holder;
    holder.append(this.#tip);
    holder.addEventListener("pointerdown", (event) => (this.#means = event.pointerType === "touch" ? "tap" : "click"));
    holder.addEventListener("pointermove", (event) => {
      if (event.pointerType === "touch") return;
      this.#means = "click";
      this.#point(this.#nearest(event));
    });
    holder.addEventListener("pointerleave", (event) => event.pointerType === "touch" || this.#point(null));
    holder.addEventListener("click", (event) => {
      // A finger cannot hover, so its first tap only shows the row.
      const nearest = this.#nearest(event);
      if (nearest && nearest === this.#current) this.#toggle();
      else this.#point(nearest);
    });
    holder.addEventListener("keydown", (event) => event.target === holder && this.#press(event));
    holder.addEventListener("blur", () => this.#point(null));
  }

  attach(frames) {
    const pointsOf = (frame) => {
      const { plain, groups, greyed } = frame.scene;
      const all = [...plain.points, ...groups.flatMap((group) => group.points), ...greyed];
      const placed = all
        .filter(([, , row]) => row !== null)
        .map((point) => ({ frame, at: frame.place(point), row: point[2] }));
      return placed.sort((one, other) => one.at[0] - other.at[0] || one.row - other.row);
    };
    const [row, panel] = [this.#current?.row, this.#current?.frame.scene.x.title];
    this.#points = frames.flatMap(pointsOf);
    const hasRows = this.#points.length > 0;
    this.holder.tabIndex = hasRows ? 0 : -1;
    this.holder.role = hasRows ? "application" : null;
    this.holder.ariaLabel = hasRows ? `${frames[0].svg.ariaLabel} ${say("plot_keys")}` : null;
    this.#point(this.#points.find((point) => point.row === row && point.frame.scene.x.title === panel) ?? null);
  }

  #nearest(event) {
    const svg = event.target.closest(".canvas > svg");
    if (!svg) return null;
    const corner = svg.getBoundingClientRect();
    let [best, least] = [null, REACH[this.#means] ?? REACH.click];
    for (const point of this.#points) {
      const distance = Math.hypot(corner.left + point.at[0] - event.clientX, corner.top + point.at[1] - event.clientY);
      if (point.frame.svg === svg && distance < least) [best, least] = [point, distance];
    }
    return best;
  }

  #press(event) {
    this.#means = "press";
    const step = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key];
    const place = this.#points.indexOf(this.#current);
    if (step)
      this.#point(this.#points.at(place < 0 ? Math.min(step, 0) : (place + step) % this.#points.length) ?? null);
    else if (event.key === "Enter" || event.key === " ") this.#toggle();
    else if (event.key === "Escape") this.#point(null);
    else return;
    event.preventDefault();
  }

  #toggle() {
    if (!this.#current) return;
    const { row, frame } = this.#current;
    const isOut = frame.scene.greyed.some((point) => point[2] === row);
    actOnRows({ do: isOut ? "put_back" : "leave_out", row: row - 1 });
  }

  async #point(point) {
    if (point === this.#current) return;
    this.#current = point;
    this.holder.classList.toggle("pointing", point !== null);
    lightRow(point?.row);
    if (!point) {
      this.#ring.remove();
      this.#tip.replaceChildren();
      return;
    }
    this.#ring.setAttribute("cx", point.at[0]);
    this.#ring.setAttribute("cy", point.at[1]);
    point.frame.svg.append(this.#ring);
    const row = await rowNumbered(point.row);
    if (row && point === this.#current) this.#describe(point, row);
  }

  #describe(point, row) {
    const isFiltered = !row.is_set_aside && point.frame.scene.greyed.some((each) => each[2] === row.number);
    const hint = `${this.#means}_to_${row.is_set_aside ? "put_back" : "leave_out"}`;
    this.#tip.replaceChildren(
      element("b", {}, say("row", { row: row.number })),
      element(
        "dl",
        {},
        row.facts.map(([name, value]) => [element("dt", {}, name), element("dd", {}, value)]),
      ),
      element("small", {}, say(isFiltered ? "filtered" : hint)),
    );
    const [ring, room] = [this.#ring.getBoundingClientRect(), this.holder.getBoundingClientRect()];
    const { offsetWidth: width, offsetHeight: height } = this.#tip;
    const left = ring.right + 8 + width < room.right ? ring.right + 8 : ring.left - 8 - width;
    this.#tip.style.left = `${Math.max(left - room.left, 0)}px`;
    this.#tip.style.top = `${Math.max(0, Math.min(ring.top - room.top - height / 2, room.height - height))}px`;
  }
}
