// View cones, cut by walls, closed doors and high ground.

import { camera, inView, screenX, screenY } from "./camera.js";
import { clamp } from "./dom.js";
import { colourOf, faded, lookOf } from "./palette.js";
import { RADIANS, fill, pen, stroke } from "./pen.js";
import { standsHere, store } from "./store.js";

/** @import { Body } from "./types.js" */
/** @import { Level } from "./level.js" */

/** More cones than this are drawn flat and with fewer rays. */
const FINE_CONES = 40;
/** More than this are a blur and slow to draw, so only the chosen and the roused keep theirs. */
const MAX_CONES = 400;
/** How often the gap between two rays is halved to find a wall's corner. */
const REFINEMENTS = 4;

/** @param {Level} level */
export function drawCones(level) {
  let watchers = [];
  for (const body of store.bodies.values()) {
    const { sight_range: range, fov, parked, suspended } = body.about;
    if (range && fov && !parked && !suspended && inView(body.x, body.z, range * camera.scale) && standsHere(body)) watchers.push(body);
  }
  if (watchers.length > MAX_CONES) {
    const roused = watchers.filter(({ about }) => about.name !== store.chosen && lookOf(about.state ?? "").icon);
    watchers = [...roused.slice(0, MAX_CONES), ...watchers.filter(({ about }) => about.name === store.chosen)];
  }
  const fine = watchers.length <= FINE_CONES;
  for (const body of watchers) {
    const chosen = body.about.name === store.chosen;
    const colour = colourOf(body.about);
    traceCone(level, body, fine || chosen);
    if (!fine && !chosen) {
      fill(faded(colour, 0.13));
      continue;
    }
    const [left, top] = [screenX(body.x), screenY(body.z)];
    const glow = pen.createRadialGradient(left, top, 0, left, top, (body.about.sight_range ?? 0) * camera.scale);
    const strength = chosen || lookOf(body.about.state ?? "").icon ? 1 : clamp(2.8 / watchers.length, 0.4, 0.7);
    glow.addColorStop(0, faded(colour, 0.4 * strength));
    glow.addColorStop(1, faded(colour, 0.09 * strength));
    fill(glow);
    stroke(faded(colour, chosen ? 0.55 : 0.25 * strength), 1);
  }
}

/**
 * Starts a path round what can be seen from a place.
 * @param {Level} level @param {Omit<Body, "about" | "goal"> & {about: {sight_range?: number, fov?: number}}} body @param {boolean} fine
 */
export function traceCone(level, body, fine) {
  const { x, z } = body;
  const { sight_range: range = 0, fov = 0 } = body.about;
  const [left, top, skyline, spread] = [screenX(x), screenY(z), level.skyline(body.y), fov * RADIANS];
  const cast = (/** @type {number} */ angle) => level.ray(x, z, Math.cos(angle), Math.sin(angle), range, skyline);
  const reach = (/** @type {number} */ angle, /** @type {number} */ metres) =>
    pen.lineTo(left + Math.cos(angle) * metres * camera.scale, top + Math.sin(angle) * metres * camera.scale);

  /** @param {number} from @param {number} near @param {number} to @param {number} far @param {number} depth */
  function refine(from, near, to, far, depth) {
    if (depth === 0 || Math.abs(near - far) * camera.scale < 6) return;
    const between = (from + to) / 2;
    const metres = cast(between);
    refine(from, near, between, metres, depth - 1);
    reach(between, metres);
    refine(between, metres, to, far, depth - 1);
  }

  const rays = clamp(Math.ceil((spread * range * camera.scale) / (fine ? 4 : 6)), Math.ceil(fov / 30), Math.ceil(fine ? fov : fov / 4));
  pen.beginPath();
  if (fov < 360) pen.moveTo(left, top);
  let before = 0;
  for (let i = 0; i <= rays; i++) {
    const angle = body.facing * RADIANS + spread * (i / rays - 0.5);
    const metres = cast(angle);
    if (i > 0) refine(angle - spread / rays, before, angle, metres, fine ? REFINEMENTS : 1);
    reach(angle, (before = metres));
  }
  pen.closePath();
}
