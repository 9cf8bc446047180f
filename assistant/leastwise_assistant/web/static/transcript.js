// The conversation so far.

import { backToBox } from "./composer.js";
import { $, element, fill, icon, isCalm, say } from "./dom.js";
import { Plot } from "./plot.js";
import { act, download } from "./server.js";
import { walkthrough } from "./steps.js";

const transcript = $("#transcript");
const more = $("#more");
const motion = () => (isCalm() ? "instant" : "smooth");

function partNode(part, name) {
  if (part.steps) return walkthrough(part.steps, name);
  if (part.html !== undefined) return [...fill(element("div"), part.html).childNodes];
  const holder = element("div", { class: "inset" });
  new Plot(holder).show(part.plot);
  return holder;
}

function choices(options) {
  const button = (text, place) => {
    const onclick = () => (act({ do: "choose", place }), backToBox());
    return element("button", { onclick }, element("kbd", {}, String.fromCharCode(97 + place)), " ", text);
  };
  return element("div", { class: "choices" }, options.map(button));
}

function exchangeNode({ number, said, blocks, downloads }) {
  const blockNode = ({ kind, parts, options }, place) =>
    element(
      "div",
      { class: "block", "data-kind": kind },
      parts.map((part, order) => partNode(part, `${number}.${place}.${order}`)),
      options && choices(options),
    );
  const link = (file) =>
    element("button", { class: "chip", onclick: () => download(file) }, icon("download"), file.name);
  const lines = /[\t\n]/.test(said) ? "said lines" : "said";
  return element(
    "article",
    {},
    said && element("p", { class: lines }, element("span", { class: "unseen" }, say("you"), " "), said),
    blocks.map(blockNode),
    downloads.map(link),
  );
}

// A warning must not go unseen for lying beneath the edge.
function pointBelow() {
  const edge = transcript.getBoundingClientRect().bottom;
  const below = (selector) =>
    [...(transcript.lastElementChild?.querySelectorAll(selector) ?? [])].some(
      (node) => node.getBoundingClientRect().bottom > edge + 8,
    );
  const isUrgent = below(".warning, .caution, [data-kind=unanswered]");
  more.hidden = !below(".block > :not(.walkthrough)");
  more.textContent = say(isUrgent ? "more_warnings" : "more");
  more.classList.toggle("urgent", isUrgent);
}

transcript.addEventListener("scroll", pointBelow);
new ResizeObserver(pointBelow).observe(transcript);
more.addEventListener("click", () => transcript.scrollBy({ top: transcript.clientHeight * 0.8, behavior: motion() }));

export function addExchanges(exchanges) {
  const isFirst = !transcript.hasChildNodes();
  transcript.append(...exchanges.map(exchangeNode));
  const last = transcript.lastElementChild;
  for (const button of transcript.querySelectorAll(".choices button")) button.disabled = !last.contains(button);
  // A long answer is read from its start, unless it ends in a choice that is waiting.
  const block = last.querySelector(".choices") ? "end" : "start";
  last.scrollIntoView({ block, behavior: isFirst ? "instant" : motion() });
  pointBelow();
  // Only what comes after a reload is read aloud.
  requestAnimationFrame(() => transcript.setAttribute("aria-live", "polite"));
}
