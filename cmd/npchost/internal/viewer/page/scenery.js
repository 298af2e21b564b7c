// Paths, zones, posts and doors.

import { camera, inView, screenX, screenY } from "./camera.js";
import { caption } from "./labels.js";
import { cornersOf } from "./level.js";
import { PLACE, faded } from "./palette.js";
import { RADIANS, circle, fill, isClose, pen, stroke, strokeThrough } from "./pen.js";
import { isHere, store } from "./store.js";

const MARKER = "#9aabc4";
const WOOD = "#d9a066";

/** @param {import("./types.js").Marker[]} markers */
export function drawMarkers(markers) {
  for (const { kind, id, points, radius, facing } of markers) {
    const first = points.findIndex((_, i) => i % 3 === 0 && isHere(points, i));
    if (first < 0) continue;
    const [left, top] = [screenX(points[first]), screenY(points[first + 2])];
    if (kind === "path") {
      drawPath(points);
      caption(id, left, top, 9, MARKER);
    } else if (kind === "zone" && inView(points[0], points[2], radius * camera.scale)) {
      circle(left, top, radius * camera.scale);
      if (isClose() && radius * camera.scale < 300) fill(faded(MARKER, 0.05));
      stroke(faded(MARKER, 0.4), 1, radius * camera.scale < 2000 ? [5, 5] : []);
      caption(id, left, top - radius * camera.scale + 4, 2, MARKER);
    } else if (kind === "post" && isClose()) {
      drawPost(left, top, facing);
      const claimed = store.claims.get(id);
      if (claimed) fill(faded(PLACE, (0.45 * claimed[0]) / claimed[1]));
      caption(claimed ? `${id} ${claimed.join("/")}` : id, left, top, 0.5 * camera.scale + 3, claimed ? PLACE : MARKER);
    }
  }
}

/** @param {number[]} points */
function drawPath(points) {
  strokeThrough([...points, ...points.slice(0, 3)], faded(MARKER, 0.4), 1, isClose() ? [5, 5] : []);
  for (let i = 0; i < points.length && isClose(); i += 3) {
    if (!isHere(points, i)) continue;
    circle(screenX(points[i]), screenY(points[i + 2]), 3);
    fill(faded(MARKER, 0.8));
  }
}

/** @param {number} left @param {number} top @param {number} facing */
function drawPost(left, top, facing) {
  const size = Math.max(0.5 * camera.scale, 6);
  pen.beginPath();
  for (const [turn, out] of [[0, 1.35], [90, 1], [180, 1], [270, 1]]) {
    pen.lineTo(left + Math.cos((facing + turn) * RADIANS) * size * out, top + Math.sin((facing + turn) * RADIANS) * size * out);
  }
  pen.closePath();
  stroke(faded(MARKER, 0.7), 1.2);
}

export function drawDoors() {
  for (const door of store.doors) {
    const [x, z, right, bottom] = cornersOf(door);
    const [left, top, width, height] = [screenX(x), screenY(z), (right - x) * camera.scale, (bottom - z) * camera.scale];
    if (!inView(x, z, width + height) || !store.level?.holdsDoor(door)) continue;
    const colour = door.transparent ? "#7cc0dc" : door.passable ? "#9a9cb0" : WOOD;
    const lit = door === store.hovered ? 0.2 : 0;
    pen.beginPath();
    pen.roundRect(left + 1, top + 1, Math.max(width - 2, 1), Math.max(height - 2, 1), 2);
    fill(faded(colour, (door.open ? 0.07 : door.passable || door.transparent ? 0.3 : 0.62) + lit));
    stroke(faded(colour, door.open ? 0.7 : 1), 1.2, door.open ? [3, 4] : []);
    caption(door.key ? `${door.id} · key ${door.key}` : door.id, left + width / 2, top + height / 2, height / 2 + 1, colour);
  }
}
