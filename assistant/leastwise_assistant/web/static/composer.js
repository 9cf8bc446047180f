// The message box, with the suggestions, progress and refusals above it.

import { $, element } from "./dom.js";
import { act, events, get, stop } from "./server.js";

const PATIENCE = 400; // milliseconds before progress is shown
const LONGEST_DRAFT = 100_000; // letters; a browser's storage is small

const box = $("#message");
const progress = $("#progress");
const refusal = $("#refusal");
const sent = [];
let recalled = 0;
let watcher = null;

function write(text) {
  box.value = text;
  keepDraft();
}

function keepDraft() {
  sessionStorage.draft = box.value.length > LONGEST_DRAFT ? "" : box.value;
  box.style.height = "0";
  box.style.height = `${box.scrollHeight}px`;
}

async function send() {
  const text = box.value;
  if (!text.trim()) return;
  recalled = sent.push(text);
  write("");
  // Shown at once, for an answer that is slow to come.
  const echo = element("p", { class: "said", "aria-hidden": true }, text);
  $("#waiting").append(echo);
  const isTaken = await act({ do: "say", text });
  echo.remove();
  if (!isTaken && !box.value) write(text);
}

function recall(step) {
  recalled = Math.max(0, Math.min(recalled + step, sent.length));
  write(sent[recalled] ?? "");
}

// The button that was pressed is about to go, and the keyboard must not be left nowhere. A phone's would pop up.
export function backToBox() {
  if (matchMedia("(hover: hover)").matches) box.focus();
}

export function offer(suggestions) {
  const chip = (text) =>
    element("button", { class: "chip", onclick: () => (act({ do: "say", text }), backToBox()) }, text);
  $("#suggestions").replaceChildren(...suggestions.map(chip));
}

async function showProgress() {
  const text = await get("progress");
  if (watcher === null || !text) return;
  progress.firstElementChild.textContent = text;
  progress.hidden = false;
}

events.addEventListener("busy", ({ detail: isOwn }) => {
  if (isOwn) refusal.hidden = true;
  watcher = setInterval(showProgress, PATIENCE);
  document.body.classList.add("busy");
});

events.addEventListener("idle", () => {
  clearInterval(watcher);
  watcher = null;
  progress.hidden = true;
  document.body.classList.remove("busy");
});

events.addEventListener("refusal", ({ detail: message }) => {
  refusal.hidden = false;
  refusal.firstElementChild.textContent = message;
});

box.addEventListener("input", keepDraft);
box.addEventListener("keydown", (event) => {
  const isUntouched = box.value === (sent[recalled] ?? "") && !box.value.includes("\n");
  if (event.key === "Enter" && !event.shiftKey && !event.isComposing) send();
  else if (event.key === "ArrowUp" && isUntouched) recall(-1);
  else if (event.key === "ArrowDown" && isUntouched) recall(1);
  else if (event.key === "Escape" && !progress.hidden) stop();
  else return;
  event.preventDefault();
});
box.form.addEventListener("submit", (event) => {
  event.preventDefault();
  send();
});
progress.lastElementChild.addEventListener("click", stop);
refusal.lastElementChild.addEventListener("click", () => {
  refusal.hidden = true;
  backToBox();
});

// A table pasted anywhere but into the box, or as one value into a cell, is data.
document.addEventListener("paste", (event) => {
  const text = event.clipboardData.getData("text/plain");
  const isTable = /[\t\n]/.test(text.trim());
  if (event.target === box || (event.target instanceof HTMLInputElement && !isTable)) return;
  event.preventDefault();
  if (isTable) {
    act({ do: "say", text });
  } else {
    write(box.value + text);
    box.focus();
  }
});

write(sessionStorage.draft ?? "");
