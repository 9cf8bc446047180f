// The rows, a page at a time, to be edited where they stand. A reply changes them in place, so that typing goes on.

import { $, element, icon, say } from "./dom.js";
import { act, get, refuse } from "./server.js";

const table = $("#grid table");
const [head, body, foot] = table.children;
let grid = null; // the page that is shown
let layout = 0;
let pages = new Map(); // by their first rows, since the last reply
let headings = "";

// The server refuses it if the rows have moved since they were shown.
export const actOnRows = (gesture) => act({ ...gesture, layout });

function pageAt(first) {
  if (!pages.has(first)) pages.set(first, get("rows", { first }));
  return pages.get(first);
}

export async function rowNumbered(number) {
  const page = await pageAt(Math.floor((number - 1) / grid.page) * grid.page);
  const row = page?.rows.find((each) => each.number === number);
  if (!row) return null;
  const cells = page.columns.filter((column) => column.in_use).map((column, place) => [column.name, row.cells[place]]);
  return { ...row, facts: [...cells, ...row.estimates.map((value, place) => [page.estimates[place], value])] };
}

export function lightRow(number) {
  body.querySelector(".lit")?.classList.remove("lit");
  body.rows[number - 1 - grid.first]?.classList.add("lit");
}

// One thing for each column, with the worked-out columns after those in use.
function inOrder(forColumn, forEstimate) {
  const cells = grid.columns.map(forColumn);
  return cells.toSpliced(grid.columns.filter((column) => column.in_use).length, 0, ...grid.estimates.map(forEstimate));
}

function textBox(attributes) {
  return element("input", {
    type: "text",
    size: 1,
    autocomplete: "off",
    spellcheck: false,
    tabindex: -1,
    ...attributes,
  });
}

async function commit(input, row, column) {
  const text = input.value.trim();
  if (text === input.defaultValue) return;
  const before = input.defaultValue;
  if (!text) refuse(say("no_blank"));
  else input.defaultValue = input.value;
  if (!text || !(await actOnRows({ do: "edit", row, column, text }))) input.value = input.defaultValue = before;
}

function emptyRow() {
  const line = element("tr");
  const row = () => grid.first + line.sectionRowIndex;
  const cell = ({ place, in_use }) =>
    element(
      "td",
      { class: in_use ? null : "spare" },
      textBox({ onchange: ({ target }) => commit(target, row(), place) }),
    );
  const onchange = ({ target }) => actOnRows({ do: target.checked ? "put_back" : "leave_out", row: row() });
  const remove = { class: "tool", tabindex: -1, onclick: () => actOnRows({ do: "remove", row: row() }) };
  line.append(
    element(
      "th",
      { scope: "row" },
      element("label", {}, element("input", { type: "checkbox", tabindex: -1, onchange }), element("span")),
    ),
    ...inOrder(cell, () => element("td", { class: "estimate" })),
    element("td", { class: "end" }, element("button", remove, icon("close"))),
  );
  return line;
}

function fillRow(line, row) {
  const [tick, ...inputs] = line.querySelectorAll("input");
  const slots = { row: row.number };
  tick.checked = !row.is_set_aside;
  tick.ariaLabel = tick.title = say("in_fit", slots);
  tick.nextSibling.textContent = row.number;
  line.cells[0].title = row.is_flagged ? say("flagged") : "";
  line.classList.toggle("flagged", row.is_flagged);
  line.classList.toggle("out", row.is_set_aside || (grid.estimates.length > 0 && !row.estimates.length));
  inputs.forEach((input, place) => {
    const isBeingTyped = input === document.activeElement && input.value !== input.defaultValue;
    if (!isBeingTyped && input.value !== row.cells[place]) input.value = row.cells[place];
    input.defaultValue = row.cells[place];
    input.size = Math.min(Math.max(row.cells[place].length, 3), 24);
    input.ariaLabel = say("cell", { ...slots, name: grid.columns[place].name });
  });
  line.querySelectorAll(".estimate").forEach((cell, place) => (cell.textContent = row.estimates[place] ?? ""));
  const remove = line.querySelector("button");
  remove.ariaLabel = remove.title = say("remove", slots);
}

// It is sent once every cell has a value.
function newRow() {
  const cell = ({ name, in_use }) =>
    element("td", {}, in_use && textBox({ tabindex: 0, placeholder: "…", "aria-label": say("new_cell", { name }) }));
  const heading = element("th", { scope: "row" }, say("new_row"));
  const line = element(
    "tr",
    {},
    heading,
    inOrder(cell, () => element("td")),
    element("td"),
  );
  line.addEventListener("keydown", async (event) => {
    if (event.key !== "Enter") return;
    event.stopPropagation();
    const inputs = [...line.querySelectorAll("input")];
    const cells = inputs.map((input) => input.value.trim());
    inputs[Math.max(cells.indexOf(""), 0)].focus();
    if (cells.includes("")) return;
    inputs.forEach((input) => (input.value = ""));
    if (!(await actOnRows({ do: "add", cells }))) inputs.forEach((input, place) => (input.value ||= cells[place]));
  });
  return line;
}

function drawHeadings() {
  const heading = (name, kind) => element("th", { scope: "col", class: kind }, name);
  const names = inOrder(
    ({ name, in_use }) => heading(name, in_use ? null : "spare"),
    (name) => heading(name, "estimate"),
  );
  const typed = [...foot.querySelectorAll("input")].map((input) => [input.value, input === document.activeElement]);
  head.replaceChildren(element("tr", {}, heading(say("row_heading")), names, element("td", { class: "end" })));
  body.replaceChildren();
  foot.replaceChildren(...(grid.can_add ? [newRow()] : []));
  // The first fit brings new columns, just as the next row is being typed.
  if (!typed.some(([, hasFocus]) => hasFocus)) return;
  foot.querySelectorAll("input").forEach((input, place) => {
    const [value, hasFocus] = typed[place] ?? [""];
    input.value = value;
    if (hasFocus) input.focus();
  });
}

function draw(page) {
  if (!page) return;
  grid = page;
  const now = JSON.stringify([grid.columns, grid.estimates, grid.can_add]);
  if (now !== headings) drawHeadings();
  headings = now;
  const hadFocus = body.contains(document.activeElement);
  while (body.rows.length > grid.rows.length) body.lastElementChild.remove();
  if (hadFocus && !body.contains(document.activeElement)) body.lastElementChild?.querySelector("input").focus();
  grid.rows.forEach((row, place) => fillRow(body.rows[place] ?? body.appendChild(emptyRow()), row));
  if (!body.querySelector("[tabindex='0']") && body.rows.length) letTabInto(body.rows[0]);
  const last = grid.first + grid.rows.length;
  const [first, end, size] = [grid.first + 1, last, grid.size].map((count) => count.toLocaleString("en"));
  $("#pager").hidden = grid.size <= grid.page;
  $("#pager span").textContent = say("rows", { first, last: end, size });
  $("#earlier").ariaDisabled = grid.first === 0;
  $("#later").ariaDisabled = last === grid.size;
}

export async function showGrid(firstPage, newLayout) {
  const first = grid && grid.first < firstPage.size && grid.size - firstPage.size <= 1 ? grid.first : 0;
  const mine = (pages = new Map([[0, firstPage]]));
  const page = first ? await pageAt(first) : firstPage;
  if (mine !== pages || !page) return;
  layout = newLayout;
  draw(page);
}

// Tab passes through one row only, and the arrow keys go from row to row.
function letTabInto(line) {
  for (const control of body.querySelectorAll("[tabindex='0']")) control.tabIndex = -1;
  for (const control of line.querySelectorAll("input, button")) control.tabIndex = 0;
}

body.addEventListener("focusin", ({ target }) => {
  letTabInto(target.closest("tr"));
  if (target.type === "text") target.select();
});

table.addEventListener("keydown", (event) => {
  const { target, key } = event;
  const step = { ArrowDown: 1, ArrowUp: -1, Enter: target.type === "text" ? 1 : 0 }[key];
  if (key === "Escape" && target.type === "text") target.value = target.defaultValue;
  if (!step) return;
  event.preventDefault();
  const cell = target.closest("td, th");
  const next = table.rows[cell.parentElement.rowIndex + step]?.cells[cell.cellIndex]?.querySelector("input, button");
  if (next) next.focus();
  else target.dispatchEvent(new Event("change"));
});

for (const [button, step] of [
  [$("#earlier"), -1],
  [$("#later"), 1],
]) {
  button.addEventListener("click", async () => {
    if (button.ariaDisabled === "true") return;
    draw(await pageAt(grid.first + step * grid.page));
    $("#grid").scrollTop = 0;
  });
}
