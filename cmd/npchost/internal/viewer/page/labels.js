// Icons, names, captions and speech. Each takes the first of its places that is free.

import { camera, inView, screenX, screenY } from "./camera.js";
import { clamp } from "./dom.js";
import { doorNote, needsName } from "./goal.js";
import { ACTION, AMBER, INK, RED, TEXT, WAY, colourOf, faded, font, lookOf } from "./palette.js";
import { circle, fill, isClose, pen, sizeOf, stroke } from "./pen.js";
import { ageOf, hero, standsHere, stateShown, store } from "./store.js";
import { heroCrossing, linkAtHand } from "./ways.js";

/** @import { Body } from "./types.js" */
/** @typedef {{left: number, top: number, width: number, height: number}} Box */

/** With more bodies in view than this, only the chosen and the roused are labelled. */
const FEW = 24;
const MAX_ICONS = 80;
const MAX_BUBBLES = 8;
const MAX_CAPTIONS = 60;
const BUBBLE_WIDTH = 220;
const BUBBLE_LINES = 4;

/** @type {Box[]} */
let taken = [];
/** @type {Parameters<typeof caption>[]} */
let captions = [];

/**
 * Asks for a small label near a place, if there is room once the bodies have theirs.
 * @param {string} text @param {number} left @param {number} top @param {number} gap @param {string} colour
 */
export function caption(text, left, top, gap, colour) {
  const shows = left > 0 && top > 0 && left < camera.width && top < camera.height;
  if (shows && isClose() && store.layers.names && captions.length < MAX_CAPTIONS) captions.push([text, left, top, gap, colour]);
}

/** @param {Box[]} places */
function claim(places) {
  const free = places.find((a) => taken.every((b) => a.left >= b.left + b.width || b.left >= a.left + a.width || a.top >= b.top + b.height || b.top >= a.top + a.height));
  if (free) taken.push(free);
  return free;
}

/** Lists the places below, above and beside a point. @param {number} x @param {number} y @param {number} gap @param {number} width @param {number} height */
function around(x, y, gap, width, height) {
  const corners = [[x - width / 2, y + gap], [x - width / 2, y - gap - height], [x + gap, y - height / 2], [x - gap - width, y - height / 2]];
  return corners.map(([left, top]) => ({ left, top, width, height }));
}

/** @param {string} text @param {number} most in characters */
const shorten = (text, most) => (text.length > most ? `${text.slice(0, most - 1)}…` : text);

/** @param {Body} body */
function iconOf({ about }) {
  if (about.player || about.parked || about.suspended) return undefined;
  return lookOf(about.state ?? "").icon ?? (store.plans.get(about.name)?.last && "?");
}

/** Names the link that a body is on, or that the player could take. @param {Body} body */
function linkNote(body) {
  const isHero = body.about.player && body === hero();
  const crossing = (isHero && heroCrossing()) || body.about.crossing;
  if (crossing) return `on the ${shorten(crossing, 24)}`;
  const way = isHero && linkAtHand();
  return way && `Press C to take the ${shorten(way.link.kind, 24)}`;
}

export function drawLabels() {
  const inSight = [...store.bodies.values()].filter((body) => inView(body.x, body.z, 20) && standsHere(body));
  const leads = (/** @type {Body} */ body) => body.about.name === store.chosen || Boolean(body.about.player) || body === store.hovered;
  const few = inSight.length <= FEW && isClose();
  const roused = isClose() ? inSight.filter((body) => !leads(body) && iconOf(body)).slice(0, MAX_ICONS) : [];
  const labelled = [...inSight.filter(leads), ...(few ? inSight.filter((body) => !leads(body)) : roused)];
  taken = labelled.map((body) => {
    const size = sizeOf(body);
    return { left: screenX(body.x) - size, top: screenY(body.z) - size, width: 2 * size, height: 2 * size };
  });
  pen.textAlign = "center";
  labelled.forEach(drawIcon);
  for (const body of labelled) {
    if (body.about.prompt) drawPill(body, shorten(body.about.prompt, 60), AMBER);
    if (body.about.player && body === hero() && doorNote()) drawPill(body, shorten(doorNote(), 60), AMBER);
    const note = linkNote(body);
    if (note) drawPill(body, note, WAY);
    else if (body.about.action) drawPill(body, shorten(body.about.action, 30), ACTION);
  }
  for (const { event, npc = "", name = "" } of store.layers.speech ? store.effects : []) {
    const body = store.named.get(npc);
    if (event === "emit" && body && name !== "interact" && labelled.includes(body)) drawPill(body, shorten(name, 30), RED);
  }
  if (store.layers.names) labelled.filter(needsName).slice(0, FEW).forEach(drawName);
  if (store.layers.speech) drawSpeech(labelled);
  for (const asked of captions.reverse()) drawCaption(...asked);
  captions = [];
}

/** @param {Body} body */
function drawIcon(body) {
  const icon = iconOf(body);
  if (!icon) return;
  const [left, top] = [screenX(body.x), screenY(body.z) - sizeOf(body) - 17];
  if (!claim([{ left: left - 9, top: top - 9, width: 18, height: 18 }]) && body.about.name !== store.chosen) return;
  circle(left, top, 9);
  fill(INK);
  stroke(colourOf(body.about), 1.5);
  write(icon, left, top + 1, font(14, 800), colourOf(body.about));
}

/** @param {string} text @param {number} left @param {number} top @param {string} face @param {string} colour */
function write(text, left, top, face, colour) {
  pen.font = face;
  pen.fillStyle = colour;
  pen.fillText(text, left, top);
}

/** @param {string} text @param {string} face */
function measure(text, face) {
  pen.font = face;
  return pen.measureText(text).width;
}

/** @param {Box} box @param {string} colour @param {number} radius */
function plate({ left, top, width, height }, colour, radius) {
  pen.beginPath();
  pen.roundRect(left, top, width, height, radius);
  fill(colour);
}

/** @param {Body} body */
function drawName(body) {
  const [name, state] = [shorten(body.about.name, 24), shorten(stateShown(body.about), 18)];
  const [nameWidth, stateWidth] = [measure(name, font(12, 700)), state ? measure(state, font(11)) + 5 : 0];
  const places = around(screenX(body.x), screenY(body.z), sizeOf(body) + 7, nameWidth + stateWidth + 12, 18);
  const box = claim(places) ?? (body.about.name === store.chosen && places[0]);
  if (!box) return;
  plate(box, faded(INK, 0.78), 5);
  write(name, box.left + 6 + nameWidth / 2, box.top + 9.5, font(12, 700), TEXT);
  write(state, box.left + 8.5 + nameWidth + stateWidth / 2, box.top + 9.5, font(11), colourOf(body.about));
}

/** @param {Body} body @param {string} text @param {string} colour */
function drawPill(body, text, colour) {
  const places = around(screenX(body.x), screenY(body.z), sizeOf(body) + 7, measure(text, font(12, 700)) + 18, 22);
  const box = claim([...places, ...places.map((place) => ({ ...place, top: place.top + 26 }))]) ?? places[0];
  plate(box, colour, 11);
  write(text, box.left + box.width / 2, box.top + 11.5, font(12, 700), INK);
}

/** @type {typeof caption} */
function drawCaption(whole, left, top, gap, colour) {
  const text = shorten(whole, 32);
  const box = claim(around(left, top, gap, measure(text, font(11)) + 8, 15));
  if (!box) return;
  pen.setLineDash([]);
  pen.strokeStyle = "#161c26d0";
  pen.lineWidth = 3;
  pen.strokeText(text, box.left + box.width / 2, box.top + 8);
  write(text, box.left + box.width / 2, box.top + 8, font(11), colour);
}

/** @param {Body[]} bodies */
function drawSpeech(bodies) {
  let room = MAX_BUBBLES;
  for (const body of bodies) {
    const said = store.speech.get(body.about.name);
    // Everyone has a line on the first tick, which would hide the level.
    if (!said?.text || ageOf(said) >= 1 || (said.event === "line" && said.tick === 1) || room-- <= 0) continue;
    pen.globalAlpha = clamp((1 - ageOf(said)) * 10, 0, 1);
    drawBubble(body, wrap(said.text));
  }
  pen.globalAlpha = 1;
}

/** @param {string} text */
function wrap(text) {
  const lines = [""];
  for (const word of text.slice(0, 400).match(/\S{1,18}\s*/gu) ?? []) {
    const last = lines.length - 1;
    if (measure(lines[last] + word, font(13)) <= BUBBLE_WIDTH || !lines[last]) lines[last] += word;
    else lines.push(word);
  }
  if (lines.splice(BUBBLE_LINES).length > 0) lines[BUBBLE_LINES - 1] += "…";
  return lines.map((line) => line.trim());
}

/** @param {Body} body @param {string[]} lines */
function drawBubble(body, lines) {
  const [width, height] = [Math.max(...lines.map((line) => measure(line, font(13)))) + 20, lines.length * 17 + 9];
  const [x, y] = [screenX(body.x), screenY(body.z) - sizeOf(body) - (iconOf(body) ? 30 : 8)];
  const places = [0, 12, 24].flatMap((lift) =>
    [width / 2, 14, width - 14].map((inset) => ({
      left: clamp(x - inset, 4, camera.width - width - 4), top: Math.max(y - 6 - lift - height, 4), width, height,
    })),
  );
  const box = claim(places) ?? (body.about.name === store.chosen && places[0]);
  if (!box) return;
  plate(box, TEXT, 8);
  const [root, bottom] = [clamp(x, box.left + 13, box.left + width - 13), box.top + height - 0.5];
  pen.beginPath();
  pen.moveTo(root - 5, bottom);
  pen.lineTo(clamp(x, root - 8, root + 8), bottom + 6.5);
  pen.lineTo(root + 5, bottom);
  fill(TEXT);
  lines.forEach((line, i) => write(line, box.left + width / 2, box.top + 13.5 + i * 17, font(13), INK));
}
