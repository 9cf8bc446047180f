// A derivation, a step at a time.

import { element, fill, say } from "./dom.js";

function stepNode({ title, explanation, why, html }) {
  return element(
    "section",
    {},
    element("h2", {}, title),
    element("p", {}, explanation),
    fill(element("div"), html),
    why && element("details", {}, element("summary", {}, say("why")), element("p", {}, why)),
  );
}

// `name` is what its place is kept under, through a reload.
export function walkthrough(steps, name) {
  const key = `step ${location.pathname} ${name}`;
  let place = Number(sessionStorage[key] ?? 0);
  let showsAll = false;

  const body = element("div", { "aria-live": "polite" });
  const count = element("span", { class: "count" });
  const meter = element("progress", { max: steps.length, "aria-hidden": true });
  const all = element("button", { class: "link", onclick: () => ((showsAll = !showsAll), draw()) });
  const back = element("button", { class: "chip", onclick: () => move(-1) }, say("back"));
  const next = element("button", { class: "chip primary", onclick: () => move(1) }, say("next"));
  const controls = element("div", { class: "controls" }, count, all, back, next);
  const card = element("div", { class: "walkthrough" }, steps.length > 1 && [controls, meter], body);

  function draw() {
    body.replaceChildren(...(showsAll ? steps : [steps[place]]).map(stepNode));
    count.textContent = showsAll ? "" : say("step", { number: place + 1, count: steps.length });
    meter.value = showsAll ? steps.length : place + 1;
    all.textContent = say(showsAll ? "one_step" : "all_steps");
    back.hidden = next.hidden = showsAll;
    // Not `disabled`, which would throw the keyboard's focus away at the last step.
    back.ariaDisabled = place === 0;
    next.ariaDisabled = place === steps.length - 1;
  }

  function move(step) {
    sessionStorage[key] = place = Math.max(0, Math.min(place + step, steps.length - 1));
    draw();
    controls.scrollIntoView({ block: "nearest" });
  }

  controls.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (step && !showsAll) move(step);
  });
  draw();
  return card;
}
