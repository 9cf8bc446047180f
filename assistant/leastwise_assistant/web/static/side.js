// The pane that follows every change: the plot or the residuals, the equation, and the data.

import { $, fill } from "./dom.js";
import { showGrid } from "./grid.js";
import { Game } from "./guessing.js";
import { Plot } from "./plot.js";
import { Pointing } from "./pointing.js";

const pane = $("#side");
const picture = $("#picture");
const pointing = new Pointing(picture);
const game = new Game();
let side = null;
let isFoldedUnasked = false;

const plot = new Plot(picture, (frames) => {
  pointing.attach(side.game ? [] : frames);
  if (side.game) game.attach(frames[0], side.game.handles);
});

function draw() {
  const name = pane.dataset.view === "residuals" ? "residuals" : "plot";
  picture.dataset.empty = picture.dataset[name];
  plot.show(side.game?.plot ?? side[name]);
}

export function showView(name) {
  pane.dataset.view = sessionStorage.view = name;
  for (const button of $("#views").children) button.ariaPressed = button.dataset.view === name;
  $("#fold").ariaExpanded = true;
  if (side) draw();
}

// On a phone the pane folds away for a derivation, and comes back after it.
export function makeRoom(isWanted) {
  if (isWanted || isFoldedUnasked) $("#fold").ariaExpanded = !isWanted;
  isFoldedUnasked = isWanted;
}

export function showSide(next) {
  const isNewGame = next.game && !side?.game;
  side = next;
  document.body.classList.toggle("blank", side.is_blank);
  // The best line's equation would give the game away.
  fill($("#equation"), side.game ? "" : side.equation || "");
  $("#figures").textContent = side.figures;
  $("#game").hidden = !side.game;
  showGrid(side.grid, side.layout);
  if (isNewGame) {
    game.begin();
    showView("plot");
  } else {
    draw();
  }
}

for (const button of $("#views").children) button.addEventListener("click", () => showView(button.dataset.view));
$("#fold").addEventListener("click", ({ currentTarget: fold }) => (fold.ariaExpanded = fold.ariaExpanded !== "true"));
showView(sessionStorage.view ?? "plot");
