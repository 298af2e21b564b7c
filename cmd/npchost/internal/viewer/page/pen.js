// The canvas of everything that moves, and shapes that several layers use.

import { camera, screenX, screenY } from "./camera.js";
import { contextOf } from "./dom.js";
import { isHere, store } from "./store.js";

export const pen = contextOf("map");
export const RADIANS = Math.PI / 180;

/** Below this many pixels to a metre the map shows a crowd, not individuals. */
const CLOSE_SCALE = 7;
/** More bodies than this, seen from afar, are dots. */
const THRONG = 200;
const ELSEWHERE_OPACITY = 0.3;

export const isClose = () => camera.scale >= CLOSE_SCALE;

/** A body's radius in pixels, which is never too small to see. @param {import("./types.js").Body} body */
export function sizeOf({ about }) {
  const least = isClose() || about.player ? 4.5 : store.bodies.size > THRONG ? 2 : 3.5;
  return Math.max(about.radius * camera.scale, least);
}

/** Starts a path with a circle. @param {number} left @param {number} top @param {number} radius */
export function circle(left, top, radius) {
  pen.beginPath();
  pen.arc(left, top, radius, 0, 2 * Math.PI);
}

/** Starts a path through places in the world. @param {number[]} points x, y, z, x, y, z... */
export function trace(points) {
  pen.beginPath();
  for (let i = 0; i < points.length; i += 3) pen.lineTo(screenX(points[i]), screenY(points[i + 2]));
}

/** Draws faintly what is on another floor. @param {boolean} here @param {() => void} draw */
export function onFloor(here, draw) {
  pen.globalAlpha = here ? 1 : ELSEWHERE_OPACITY;
  draw();
  pen.globalAlpha = 1;
}

/**
 * Draws a line through places, faintly where both ends of a leg are on another floor.
 * @param {number[]} points @param {Parameters<typeof stroke>} style
 */
export function strokeThrough(points, ...style) {
  const isLegHere = (/** @type {number} */ end) => isHere(points, end - 3) || isHere(points, end);
  for (let start = 0, end = 3; end < points.length; end += 3) {
    if (end + 3 < points.length && isLegHere(end) === isLegHere(end + 3)) continue;
    trace(points.slice(start, end + 3));
    onFloor(isLegHere(end), () => stroke(...style));
    start = end;
  }
}

/** @param {string} colour @param {number} width @param {number[]} dashes */
export function stroke(colour, width, dashes = []) {
  pen.strokeStyle = colour;
  pen.lineWidth = width;
  pen.setLineDash(dashes);
  pen.stroke();
}

/** @param {string | CanvasGradient} colour */
export function fill(colour) {
  pen.fillStyle = colour;
  pen.fill();
}

/** Starts a path with an X. @param {number} left @param {number} top @param {number} size */
export function cross(left, top, size) {
  pen.beginPath();
  for (const slope of [size, -size]) {
    pen.moveTo(left - size, top - slope);
    pen.lineTo(left + size, top + slope);
  }
}
