// Boxes of text on the map. Each takes the first of its places that is free.

import { camera } from "./camera.js";
import { byId, clamp } from "./dom.js";
import { fill, pen } from "./pen.js";
import { store } from "./store.js";

/** @typedef {{left: number, top: number, width: number, height: number}} Box */

/** @type {Box[]} */
let taken = [];
/** How far down a box may reach before the hints, or a game's goal, would cover it. */
let bottom = 0;

/** Begins a frame, in which only these places are taken. @param {Box[]} boxes */
export function reserve(boxes) {
  taken = boxes;
  bottom = store.game?.goal ? byId("goal").offsetTop - 2 : camera.height - 34;
}

/** Moves a box as little as it takes to show whole. @param {Box} box */
export const onScreen = (box) => ({ ...box, left: clamp(box.left, 4, camera.width - box.width - 4), top: clamp(box.top, 4, bottom - box.height) });

/** Takes a place even if it is not free. @param {Box[]} places */
export function insist(places) {
  const free = claim(places);
  if (!free) taken.push(places[0]);
  return free ?? places[0];
}

/** @param {Box[]} places */
export function claim(places) {
  const free = places.find((a) => taken.every((b) => a.left >= b.left + b.width || b.left >= a.left + a.width || a.top >= b.top + b.height || b.top >= a.top + a.height));
  if (free) taken.push(free);
  return free;
}

/** Lists the places below, above and beside a point. @param {number} x @param {number} y @param {number} gap @param {number} width @param {number} height */
export function around(x, y, gap, width, height) {
  const corners = [[x - width / 2, y + gap], [x - width / 2, y - gap - height], [x + gap, y - height / 2], [x - gap - width, y - height / 2]];
  return corners.map(([left, top]) => ({ left, top, width, height }));
}

/** @param {string} text @param {number} left @param {number} top @param {string} face @param {string} colour */
export function write(text, left, top, face, colour) {
  pen.font = face;
  pen.fillStyle = colour;
  pen.fillText(text, left, top);
}

/** @param {string} text @param {string} face */
export function measure(text, face) {
  pen.font = face;
  return pen.measureText(text).width;
}

/** @param {Box} box @param {string} colour @param {number} radius */
export function plate({ left, top, width, height }, colour, radius) {
  pen.beginPath();
  pen.roundRect(left, top, width, height, radius);
  fill(colour);
}

/** Breaks a text into lines. @param {string} text @param {string} face @param {number} width in pixels */
export function wrap(text, face, width) {
  const lines = [""];
  for (const word of text.match(/\S{1,18}\s*/gu) ?? []) {
    const last = lines.length - 1;
    if (measure(lines[last] + word, face) <= width || !lines[last]) lines[last] += word;
    else lines.push(word);
  }
  return lines.map((line) => line.trim());
}
