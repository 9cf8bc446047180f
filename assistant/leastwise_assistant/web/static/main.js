// Joins the page's pieces to the server's replies.

import { offer } from "./composer.js";
import { $ } from "./dom.js";
import { catchUp, download, events } from "./server.js";
import { makeRoom, showSide, showView } from "./side.js";
import { showLibrary } from "./toolbar.js";
import { addExchanges } from "./transcript.js";

events.addEventListener("state", ({ detail: state }) => {
  const last = state.exchanges.at(-1);
  $("#title").textContent = state.title;
  document.title = state.title ? `${state.title} · leastwise` : "leastwise";
  showSide(state.side);
  if (last.pane) showView(last.pane);
  makeRoom(last.blocks.some((block) => block.kind === "derivation"));
  offer(state.suggestions);
  addExchanges(state.exchanges);
  // A reload, or another tab's turn, must not download or open anything again.
  if (state.isOwn) {
    last.downloads.forEach(download);
    if (last.lists_studies) showLibrary();
  }
});

// The second click of a double click would land on the next question's choice, or on the row that has moved up.
function ignoreSecondClick(event) {
  if (event.detail > 1 && event.target.closest(".choices, #suggestions, #grid .end")) event.stopPropagation();
}

document.addEventListener("click", ignoreSecondClick, { capture: true });
document.addEventListener("visibilitychange", () => document.hidden || catchUp());
catchUp();
