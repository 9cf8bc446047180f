// The buttons along the top, the list of saved studies, and dropping a file.

import { backToBox } from "./composer.js";
import { $, element, icon, say } from "./dom.js";
import { act, get, upload } from "./server.js";

const library = $("#library");
const chooser = $("#file");

function on(selector, listener) {
  for (const button of document.querySelectorAll(selector)) button.addEventListener("click", () => listener(button));
}

function studyItem({ which, title, rows, changed }) {
  const choose = (action) => () => {
    library.close();
    act({ do: action, which });
    backToBox();
  };
  const facts = element("small", {}, say("study_facts", { rows, changed }));
  const bin = { class: "tool", "aria-label": say("delete", { title }), title: say("delete", { title }) };
  return element(
    "li",
    {},
    element("button", { class: "study", onclick: choose("open") }, element("b", {}, title), facts),
    element("button", { ...bin, onclick: choose("delete") }, icon("bin")),
  );
}

export async function showLibrary() {
  const studies = await get("studies");
  if (!studies) return;
  const items = studies.length ? studies.map(studyItem) : [element("li", {}, say("no_studies"))];
  library.querySelector("ul").replaceChildren(...items);
  library.showModal();
}

on("#undo, #redo, #new", (button) => act({ do: button.id }));
on("#new", backToBox);
on("#help", () => act({ do: "say", text: "/help" }));
on("#upload, #choose-file", () => chooser.click());
on("#studies", showLibrary);
on("#library .heading button", () => library.close());
on("[data-example]", (button) => {
  act({ do: "new", example: button.dataset.example });
  backToBox();
});
on("[data-export]", (button) => {
  $("#downloads").hidePopover();
  act({ do: "export", name: button.dataset.export, content: button.dataset.content });
});
on("#theme", () => {
  const usual = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const wanted = (localStorage.theme || usual) === "dark" ? "light" : "dark";
  document.documentElement.dataset.theme = localStorage.theme = wanted === usual ? "" : wanted;
});
document.documentElement.dataset.theme = localStorage.theme ?? "";

chooser.addEventListener("change", () => {
  [...chooser.files].forEach(upload);
  chooser.value = "";
  backToBox();
});

document.addEventListener("dragover", (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  $("#drop").hidden = false;
});
$("#drop").addEventListener("dragleave", () => ($("#drop").hidden = true));
document.addEventListener("drop", (event) => {
  $("#drop").hidden = true;
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  [...event.dataTransfer.files].forEach(upload);
});

// While there is typing to take back, the keys are the browser's own.
document.addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase();
  const isTyping =
    event.target.matches("textarea, input[type=text]") && event.target.value !== event.target.defaultValue;
  if (!(event.ctrlKey || event.metaKey) || !["z", "y"].includes(key) || isTyping) return;
  event.preventDefault();
  act({ do: key === "y" || event.shiftKey ? "redo" : "undo" });
});
