// What the user has chosen outlasts a reload of the page.

import { camera } from "./camera.js";
import { setPlaying } from "./driver.js";
import { floorChoice, resumeFloor } from "./floors.js";
import { store } from "./store.js";

const KEY = "choices";

function remember() {
  const { playing, chosen, search, speed, layers } = store;
  sessionStorage.setItem(KEY, JSON.stringify({ viewer: location.hash, playing, choices: { chosen, search, speed, layers }, camera, floor: floorChoice() }));
}

/** Takes up what this tab had, if it showed the same viewer. */
export function recall() {
  let kept;
  try {
    kept = JSON.parse(sessionStorage.getItem(KEY) ?? "null");
  } catch {
    return; // the browser allows no storage
  }
  const opened = location.hash;
  addEventListener("pagehide", () => {
    const isOtherViewer = opened.startsWith("#token") && location.hash !== opened;
    if (store.level && !isOtherViewer) remember();
  });
  if (kept?.viewer !== opened) return;
  Object.assign(store, kept.choices);
  Object.assign(camera, kept.camera);
  resumeFloor(kept.floor);
  setPlaying(kept.playing);
  store.isRecalled = true;
}
