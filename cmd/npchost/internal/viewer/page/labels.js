// Icons, prompts, names and captions, and the order in which they and speech get room.

import { camera, inView, screenX, screenY } from "./camera.js";
import { doorNote, needsName } from "./goal.js";
import { ACTION, AMBER, INK, RED, TEXT, WAY, colourOf, faded, font, lookOf } from "./palette.js";
import { circle, fill, isClose, pen, sizeOf, stroke } from "./pen.js";
import { around, claim, insist, measure, onScreen, plate, reserve, write } from "./plates.js";
import { addressing, drawSpeech, linesOf } from "./speech.js";
import { hero, standsHere, stateShown, store } from "./store.js";
import { heroCrossing, linkAtHand } from "./ways.js";

/** @import { Body } from "./types.js" */

/** With more bodies in view than this, only the chosen and the roused are labelled. */
const FEW = 24;
const MAX_ICONS = 80;
const MAX_BUBBLES = 8;
const MAX_CAPTIONS = 60;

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
  const near = addressing(inSight);
  const leads = [...new Set([...near, ...inSight.filter((body) => body.about.name === store.chosen || body.about.player || body === store.hovered)])];
  const others = isClose() ? inSight.filter((body) => !leads.includes(body) && (inSight.length <= FEW || iconOf(body))) : [];
  const labelled = [...leads, ...others.slice(0, MAX_ICONS)];
  reserve(labelled.map((body) => {
    const size = sizeOf(body);
    return { left: screenX(body.x) - size, top: screenY(body.z) - size, width: 2 * size, height: 2 * size };
  }));
  pen.textAlign = "center";
  labelled.forEach(drawIcon);
  let bubbles = store.layers.speech ? MAX_BUBBLES : 0;
  for (const body of labelled) {
    if (bubbles > 0 && drawSpeech(body, iconOf(body) ? 30 : 8, leads.includes(body))) bubbles--;
  }
  for (const body of labelled) {
    if (body.about.prompt) drawPill(body, leads.includes(body) ? body.about.prompt : shorten(body.about.prompt, 60), AMBER);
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
  const face = font(12, 700);
  const lines = linesOf(text, face);
  const [width, height] = [Math.max(...lines.map((line) => measure(line, face))) + 18, 6 + 16 * lines.length];
  const near = around(screenX(body.x), screenY(body.z), sizeOf(body) + 7, width, height);
  const places = [0, 26, -26].flatMap((down) => near.map((place) => onScreen({ ...place, top: place.top + down })));
  const box = insist(places);
  plate(box, colour, 11);
  lines.forEach((line, i) => write(line, box.left + width / 2, box.top + 11.5 + 16 * i, face, INK));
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
