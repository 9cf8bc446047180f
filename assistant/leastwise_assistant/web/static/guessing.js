// Guess the line: two handles to drag or to move with the arrow keys. The server scores each position.

import { backToBox } from "./composer.js";
import { $, say, shape } from "./dom.js";
import { errorsPath } from "./plot.js";
import { act, get } from "./server.js";

const within = (share) => Math.max(0, Math.min(share, 1));

export class Game {
  #heights = [0.5, 0.5];
  #redraw = () => {};
  #isAsking = false;
  #lastError = null;

  constructor() {
    $("#compare").addEventListener("click", () => {
      act({ do: "guess", heights: this.#heights });
      sessionStorage.removeItem("guess");
      backToBox();
    });
  }

  begin() {
    this.#lastError = null;
    this.#move(JSON.parse(sessionStorage.guess ?? "[0.5, 0.5]"));
  }

  attach(frame, [left, right]) {
    const heightAt = (share) => {
      const [first, last] = this.#heights;
      return first + ((last - first) * (share - left)) / (right - left);
    };
    const [line, errors] = [".curve", ".errors"].map((selector) => frame.layer.querySelector(selector));
    const grip = shape("path", { class: "grip" });
    const handles = ["left_handle", "right_handle"].map((name, end) => this.#handle(frame, name, end));
    this.#drag(grip, frame, [0, 1]);
    frame.layer.append(grip);
    frame.svg.append(...handles);
    frame.svg.role = "group";
    this.#redraw = () => {
      const d = `M${frame.place([0, heightAt(0)])}L${frame.place([1, heightAt(1)])}`;
      line.setAttribute("d", d);
      grip.setAttribute("d", d);
      errors.setAttribute("d", errorsPath(frame, frame.scene.plain.points, heightAt));
      handles.forEach((handle, end) => {
        handle.setAttribute("cx", frame.x(end ? right : left));
        handle.setAttribute("cy", frame.y(this.#heights[end]));
        handle.ariaValueNow = Math.round(this.#heights[end] * 100);
      });
    };
    this.#redraw();
  }

  #handle(frame, name, end) {
    const attributes = { class: "handle", r: 8, tabindex: 0, role: "slider", "aria-orientation": "vertical" };
    const handle = shape("circle", { ...attributes, "aria-label": say(name) });
    handle.addEventListener("keydown", (event) => {
      const step = { ArrowUp: 1, ArrowRight: 1, ArrowDown: -1, ArrowLeft: -1 }[event.key];
      if (!step) return;
      event.preventDefault();
      this.#move(this.#heights.with(end, this.#heights[end] + step * (event.shiftKey ? 0.004 : 0.02)));
    });
    this.#drag(handle, frame, [end]);
    return handle;
  }

  #drag(node, frame, ends) {
    node.addEventListener("pointerdown", (start) => {
      const before = this.#heights;
      node.setPointerCapture(start.pointerId);
      node.onpointermove = (event) => {
        const rise = (start.clientY - event.clientY) / frame.height;
        this.#move(before.map((height, end) => (ends.includes(end) ? height + rise : height)));
      };
    });
    node.addEventListener("lostpointercapture", () => (node.onpointermove = null));
  }

  #move(heights) {
    this.#heights = heights.map(within);
    sessionStorage.guess = JSON.stringify(this.#heights);
    this.#redraw();
    this.#score();
  }

  // One question at a time, and then another if the line has moved meanwhile.
  async #score() {
    if (this.#isAsking) return;
    const asked = this.#heights;
    this.#isAsking = true;
    const score = await get("score", { left: asked[0], right: asked[1] });
    this.#isAsking = false;
    if (!score) return;
    $("#guessed").textContent = score.equation;
    $("#score").textContent = score.text;
    if (score.error !== this.#lastError) {
      $("#score").className = this.#lastError === null ? "" : score.error < this.#lastError ? "better" : "worse";
    }
    this.#lastError = score.error;
    if (asked !== this.#heights) this.#score();
  }
}
