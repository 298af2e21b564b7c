// The chosen NPC's claim, and what its last search for places found.

import { screenX, screenY } from "./camera.js";
import { caption } from "./labels.js";
import { INK, PLACE, faded } from "./palette.js";
import { circle, fill, stroke, strokeThrough } from "./pen.js";
import { isHere, store } from "./store.js";

export function drawPlaces() {
  const body = store.named.get(store.chosen);
  if (!body || store.inspection?.name !== store.chosen) return;
  const { claim, found = [] } = store.inspection.mind?.places ?? {};
  if (claim) strokeThrough([body.x, body.y, body.z, ...claim], faded(PLACE, 0.7), 1, [2, 4]);
  for (let i = 0; i < found.length; i += 3) {
    if (!isHere(found, i)) continue;
    const [left, top, isBest] = [screenX(found[i]), screenY(found[i + 2]), i === 0];
    circle(left, top, isBest ? 5 : 3.5);
    fill(isBest ? PLACE : faded(INK, 0.75));
    stroke(PLACE, 1.3);
    if (isBest) caption("best found", left, top, 7, PLACE);
  }
}
