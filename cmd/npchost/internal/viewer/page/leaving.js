// Escape, or a click on the map, leaves a menu or a text box and does nothing else.

import { byId, isTextBox } from "./dom.js";

/** A press this soon after one on a notice is the rest of a double click. */
const DOUBLE_CLICK_MS = 500;

let noticePressedAt = -Infinity;
let isLeaving = false;

/** Whether the latest press was not meant for the world. */
export const pressOnlyLeaves = () => isLeaving;

function closeLayers() {
  const menu = byId("layer-menu");
  const wasOpen = menu.hasAttribute("open");
  menu.removeAttribute("open");
  return wasOpen;
}

export function listenToLeaving() {
  addEventListener("pointerdown", ({ target, timeStamp }) => {
    if (!(target instanceof Element) || target.closest("#layer-menu")) return;
    const closedLayers = closeLayers();
    isLeaving = closedLayers || isTextBox(document.activeElement) || timeStamp - noticePressedAt < DOUBLE_CLICK_MS;
    if (target.closest(".notice button")) noticePressedAt = timeStamp;
  }, { capture: true });
  addEventListener("keydown", (event) => {
    if (event.key !== "Escape") return;
    event.preventDefault(); // or a search box is emptied with no event
    closeLayers();
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  });
}
