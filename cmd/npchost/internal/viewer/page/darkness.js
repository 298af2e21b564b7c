// The dark of a world that has the fact "light", and the lights in it.

import { camera, screenX, screenY } from "./camera.js";
import { traceCone } from "./cones.js";
import { clamp } from "./dom.js";
import { faded } from "./palette.js";
import { fill, pen } from "./pen.js";
import { isHere, store } from "./store.js";

const NIGHT = "#04060f";
const LAMPLIGHT = "#ffc866";
/** How much of the level the deepest dark hides. */
const DEEPEST = 0.55;

/** It needs a canvas that is still empty. @param {import("./level.js").Level} level */
export function drawDarkness(level) {
  const { ambient = 1, glows = [] } = store.game ?? {};
  if (ambient >= 1) return;
  pen.fillStyle = faded(NIGHT, DEEPEST * (1 - clamp(ambient, 0, 1)));
  pen.fillRect(0, 0, camera.width, camera.height);
  for (const { at: [x, y, z], reach } of glows.filter(({ at }) => isHere(at))) {
    traceCone(level, { x, y, z, facing: 0, about: { sight_range: reach, fov: 360 } }, true);
    pen.globalCompositeOperation = "destination-out";
    fill(fading(x, z, reach, NIGHT, 1));
    pen.globalCompositeOperation = "source-over";
    fill(fading(x, z, reach, LAMPLIGHT, 0.3));
  }
}

/** A light is full for half of its reach. @param {number} x @param {number} z @param {number} reach @param {string} colour @param {number} opacity */
function fading(x, z, reach, colour, opacity) {
  const gradient = pen.createRadialGradient(screenX(x), screenY(z), (reach * camera.scale) / 2, screenX(x), screenY(z), reach * camera.scale);
  gradient.addColorStop(0, faded(colour, opacity));
  gradient.addColorStop(1, faded(colour, 0));
  return gradient;
}
