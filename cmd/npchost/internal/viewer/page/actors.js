// Bodies, and what they mean to do.

import { camera, inView, screenX, screenY } from "./camera.js";
import { clamp } from "./dom.js";
import { caption } from "./labels.js";
import { AMBER, GHOST, INK, QUIET, RED, TEXT, colourOf, faded, lookOf } from "./palette.js";
import { RADIANS, circle, cross, fill, isClose, onFloor, pen, sizeOf, stroke, strokeThrough, trace } from "./pen.js";
import { ageOf, isHere, standsHere, store } from "./store.js";

/** @import { Body } from "./types.js" */

/** Dots are slow to draw, so more routes than this are thin lines. */
const DOTTED_ROUTES = 10;

export function drawRoutes() {
  const opacity = clamp(6 / store.plans.size, 0.2, 0.55); // many routes must not hide their bodies
  for (const { name, route } of store.plans.values()) {
    const body = store.named.get(name);
    if (!body || !route) continue;
    const colour = faded(colourOf(body.about), name === store.chosen ? 0.95 : body.about.player ? 0.35 : opacity);
    const dotted = isClose() && (name === store.chosen || store.plans.size <= DOTTED_ROUTES);
    strokeThrough([body.x, body.y, body.z, ...route], colour, dotted ? 2 : 1, dotted ? [0.1, 5] : []);
    const goal = route.slice(-3);
    circle(screenX(goal[0]), screenY(goal[2]), isClose() ? 3.5 : 1.5);
    onFloor(isHere(goal), () => stroke(colour, 1.5));
  }
}

export function drawLastKnown() {
  for (const { name, last } of store.plans.values()) {
    const body = store.named.get(name);
    if (!body || !last || !isHere(last) || (!isClose() && name !== store.chosen)) continue;
    const [left, top, size, colour] = [screenX(last[0]), screenY(last[2]), Math.max(0.38 * camera.scale, 7), colourOf(body.about)];
    circle(left, top, size);
    fill(faded(INK, 0.75));
    stroke(colour, 1.3, [3, 3.5]);
    cross(left, top, size * 0.3);
    stroke(colour, 1.6);
    if (name === store.chosen) caption("last known", left, top, size + 2, colour);
  }
}

/** The ghosts' routes that their bodies have left. The rest would only be clutter. @type {WeakSet<number[]>} */
const strayed = new WeakSet();

/** Draws the routes of the future that was given up, and where each body would be now. */
export function drawGhosts() {
  for (const { name, ticks, points } of store.ghosts) {
    const body = store.named.get(name);
    if (!body) continue;
    const chosen = name === store.chosen;
    if (chosen || strayed.has(points)) strokeThrough(points, faded(GHOST, chosen ? 0.3 : 0.18), isClose() ? 4 : 2);
    const next = ticks.findIndex((tick) => tick >= store.tick);
    if (next < 1) continue;
    const part = (store.tick - ticks[next - 1]) / (ticks[next] - ticks[next - 1]);
    const [x, y, z] = [0, 1, 2].map((axis) => points[3 * next - 3 + axis] * (1 - part) + points[3 * next + axis] * part);
    if (Math.hypot(x - body.x, y - body.y, z - body.z) < body.about.radius) continue;
    strayed.add(points);
    if (!isHere([x, y, z])) continue;
    circle(screenX(x), screenY(z), sizeOf(body));
    fill(faded(GHOST, 0.2));
    stroke(faded(GHOST, 0.75), 1.3);
    if (chosen) caption(`${name} before`, screenX(x), screenY(z), sizeOf(body) + 2, GHOST);
  }
}

export function drawNoises() {
  for (const noise of store.effects) {
    if (!noise.at || !noise.range || !isHere(noise.at)) continue;
    const [left, top, age, range] = [screenX(noise.at[0]), screenY(noise.at[2]), ageOf(noise), noise.range * camera.scale];
    for (const lag of [0, 0.12, 0.24]) {
      circle(left, top, Math.max(range * (1 - (1 - Math.max(age - lag, 0)) ** 3), 5));
      stroke(faded(AMBER, (1 - age) * (0.8 - 2 * lag)), 1.5);
    }
  }
}

/** Draws the chosen NPC's line to each target, as far as it gets. */
export function drawSightLines() {
  const eye = store.named.get(store.chosen);
  if (!eye || !standsHere(eye) || store.inspection?.name !== store.chosen) return;
  for (const { target, sees, hit } of store.inspection.mind?.answers ?? []) {
    const other = store.named.get(target);
    if (!other || !(sees || hit)) continue;
    trace([eye.x, eye.y, eye.z, ...(hit ?? [other.x, other.y, other.z])]);
    stroke(faded(sees ? RED : TEXT, 0.65), 1.2);
    if (!hit) continue;
    trace([...hit, other.x, other.y, other.z]);
    stroke(faded(QUIET, 0.6), 1, [2, 4]);
    cross(screenX(hit[0]), screenY(hit[2]), 4);
    stroke(TEXT, 2);
  }
}

export function drawBodies() {
  const special = [];
  let dotColour = "";
  for (const body of store.bodies.values()) {
    const size = sizeOf(body);
    if (!inView(body.x, body.z, size * 2)) continue;
    if (!standsHere(body)) {
      if (size > 3 || body.about.name === store.chosen) drawAbsent(body, size);
    } else if (body.about.player || body.about.name === store.chosen || body === store.hovered) {
      special.push(body);
    } else if (size > 3) {
      drawBody(body, size);
      dotColour = "";
    } else {
      if (colourOf(body.about) !== dotColour) pen.fillStyle = dotColour = colourOf(body.about);
      const half = lookOf(body.about.state ?? "").icon ? 2.25 : 1.5;
      pen.fillRect(screenX(body.x) - half, screenY(body.z) - half, 2 * half, 2 * half);
    }
  }
  for (const body of special) {
    const size = Math.max(sizeOf(body), 4.5);
    circle(screenX(body.x), screenY(body.z), size + 4.5);
    if (body.about.player) fill(faded(TEXT, 0.16));
    else stroke(faded(TEXT, body.about.name === store.chosen ? 0.9 : 0.4), 1.5);
    drawBody(body, size);
  }
}

/** A body on another floor is a faint ring. @param {Body} body @param {number} size */
function drawAbsent(body, size) {
  circle(screenX(body.x), screenY(body.z), size * 0.8);
  stroke(faded(colourOf(body.about), body.about.player || body.about.name === store.chosen ? 0.6 : 0.3), 1);
}

/** A body is a disc that comes to a point where it faces. @param {Body} body @param {number} size */
function drawBody(body, size) {
  const [left, top, facing] = [screenX(body.x), screenY(body.z), body.facing * RADIANS];
  pen.beginPath();
  pen.arc(left, top, size, facing + Math.PI / 4, facing - Math.PI / 4);
  pen.lineTo(left + Math.cos(facing) * size * Math.SQRT2, top + Math.sin(facing) * size * Math.SQRT2);
  pen.closePath();
  if (size > 5) stroke(faded(INK, 0.85), 3);
  fill(colourOf(body.about));
  if (body.about.suspended) {
    pen.fillStyle = INK;
    for (const side of [-0.34, 0.1]) pen.fillRect(left + side * size, top - 0.4 * size, 0.24 * size, 0.8 * size);
  } else if (body.about.parked) {
    cross(left, top, size * 0.35);
    stroke(INK, 2);
  } else if (body.about.waiting) {
    circle(left, top, size * 0.4);
    stroke(INK, 2);
  } else if (body.about.player) {
    circle(left, top, size * 0.36);
    fill(INK);
  }
}
