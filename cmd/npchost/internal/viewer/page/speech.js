// What NPCs say, in bubbles.

import { camera, screenX, screenY } from "./camera.js";
import { clamp } from "./dom.js";
import { INK, TEXT, font } from "./palette.js";
import { fill, pen, sizeOf } from "./pen.js";
import { claim, insist, measure, onScreen, plate, wrap, write } from "./plates.js";
import { ageOf, hero, store } from "./store.js";

/** @import { Body } from "./types.js" */

/** In metres. frame.go has the same. */
const EARSHOT = 5;
const MAX_ADDRESSING = 3;
const LINE = 17;

/** Returns what a body says now, if anything. @param {Body} body */
function wordsOf(body) {
  const said = store.speech.get(body.about.name);
  // Everyone has a line on the first tick, which would hide the level.
  return said?.text && ageOf(said) < 1 && !(said.event === "line" && said.tick === 1) ? said : undefined;
}

/** Returns the nearest few that speak to the player or offer it a prompt, which no crowd may hide. @param {Body[]} bodies */
export function addressing(bodies) {
  const player = hero();
  if (!player) return [];
  const gap = (/** @type {Body} */ body) => Math.hypot(body.x - player.x, body.z - player.z);
  const near = bodies.filter((body) => gap(body) <= EARSHOT && (body.about.prompt || wordsOf(body)));
  return near.sort((a, b) => gap(a) - gap(b)).slice(0, MAX_ADDRESSING);
}

/** A long text gets longer lines, so that it does not cover the map's whole height. @param {string} text @param {string} face */
export const linesOf = (text, face) => wrap(text, face, Math.min(clamp(Math.sqrt(text.length) * 22, 220, 520), camera.width - 40));

/** Returns whether it drew a bubble. @param {Body} body @param {number} lift how far above the body a bubble begins @param {boolean} mustShow */
export function drawSpeech(body, lift, mustShow) {
  const said = wordsOf(body);
  if (!said) return false;
  const lines = linesOf(said.text ?? "", font(13));
  const [width, height] = [Math.max(...lines.map((line) => measure(line, font(13)))) + 20, lines.length * LINE + 9];
  const [x, y] = [screenX(body.x), screenY(body.z)];
  const above = [0, 12, 24].map((more) => y - sizeOf(body) - lift - 6 - more - height);
  const below = [0, 12, 24].map((more) => y + sizeOf(body) + 14 + more);
  const places = [...above, ...below].flatMap((top) => [width / 2, 14, width - 14].map((inset) => onScreen({ left: x - inset, top, width, height })));
  const box = mustShow ? insist(places) : claim(places);
  if (!box) return false;
  pen.globalAlpha = clamp((1 - ageOf(said)) * 10, 0, 1);
  plate(box, TEXT, 8);
  drawTail(box, x, box.top > y);
  lines.forEach((line, i) => write(line, box.left + width / 2, box.top + 13.5 + i * LINE, font(13), INK));
  pen.globalAlpha = 1;
  return true;
}

/** @param {import("./plates.js").Box} box @param {number} toward @param {boolean} isUpward */
function drawTail({ left, top, width, height }, toward, isUpward) {
  const root = clamp(toward, left + 13, left + width - 13);
  const edge = isUpward ? top + 0.5 : top + height - 0.5;
  pen.beginPath();
  pen.moveTo(root - 5, edge);
  pen.lineTo(clamp(toward, root - 8, root + 8), edge + (isUpward ? -6.5 : 6.5));
  pen.lineTo(root + 5, edge);
  fill(TEXT);
}
