// Links: ladders, drops, jumps and whatever else is not walked, and the player's way over them.

import { camera, inView, screenX, screenY } from "./camera.js";
import { caption } from "./labels.js";
import { INK, WAY, faded } from "./palette.js";
import { circle, fill, isClose, pen, stroke } from "./pen.js";
import { hero, isHere, store } from "./store.js";

/** @import { Way } from "./types.js" */

/** How near to its end a player must stand to take a link, in metres. */
const REACH = 1.2;
/** A bake finds so many drops and jumps that they show only from this many pixels to a metre. */
const FOUND_SCALE = 12;
/** @type {Record<string, string>} */
const FOUND = { drop: "#e79ac8", jump: "#a5d46f" };

/** Adds an arrow to the path. @param {number[]} from @param {number[]} to both on the screen @param {number} size its head's */
function arrow([left, top], [right, bottom], size) {
  const angle = Math.atan2(bottom - top, right - left);
  pen.moveTo(left, top);
  pen.lineTo(right, bottom);
  for (const turn of [-0.5, 0.5]) {
    pen.moveTo(right, bottom);
    pen.lineTo(right - Math.cos(angle + turn) * size, bottom - Math.sin(angle + turn) * size);
  }
}

/** @param {number[]} points */
const endsOf = (points) => [points.slice(0, 3), points.slice(3)];
/** @param {number[]} point */
const onScreen = ([x, , z]) => [screenX(x), screenY(z)];

/** @param {Way[]} links */
export function drawLinks(links) {
  for (const kind of camera.scale >= FOUND_SCALE ? Object.keys(FOUND) : []) {
    pen.beginPath();
    for (const { id, kind: its, points } of links) {
      if (id || its !== kind || !inView(points[0], points[2], 3 * camera.scale) || !(isHere(points) || isHere(points, 3))) continue;
      const [from, to] = endsOf(points).map(onScreen);
      arrow(from, to, 4);
    }
    stroke(faded(FOUND[kind], 0.45), 1);
  }
  for (const link of links) {
    if (link.id && (isHere(link.points) || isHere(link.points, 3))) drawPlaced(link);
  }
}

/** @param {Way} link */
function drawPlaced({ id, kind, points, both_ways: bothWays }) {
  const ends = endsOf(points);
  const [from, to] = ends.map(onScreen);
  const size = isClose() ? 4 : 2;
  const length = Math.hypot(to[0] - from[0], to[1] - from[1]);
  if (length > 4 * size) {
    const between = (/** @type {number} */ pixels) => from.map((at, axis) => at + ((to[axis] - at) * pixels) / length);
    pen.beginPath();
    arrow(from, between(length - size - 1), 2 * size);
    if (bothWays) arrow(to, between(size + 1), 2 * size);
    stroke(WAY, 1.6);
  }
  // The end on this floor is filled, and is drawn over the other.
  const [near, far] = isHere(ends[0]) ? ends : [ends[1], ends[0]];
  for (const end of [far, near]) {
    circle(screenX(end[0]), screenY(end[2]), size);
    fill(isHere(end) ? WAY : INK);
    stroke(WAY, 1.4);
  }
  const rise = far[1] - near[1];
  const leads = bothWays || near === ends[0] ? ["down", "up"] : ["from below", "from above"];
  const words = [id === kind ? kind : `${id}: ${kind}`, ...(Math.abs(rise) > 1 ? [leads[Number(rise > 0)]] : [])];
  caption(words.join(" "), screenX(near[0]), screenY(near[2]), size + 3, WAY);
}

/** The link that the player is on. @type {{kind: string, from: number[], to: number[], start: number, ticks: number} | null} */
let crossing = null;

/** Returns the link that the player stands at, with the end to go to. A placed one comes first. */
export function linkAtHand() {
  const player = hero();
  if (!player || crossing || store.level?.info.playback_only) return undefined;
  let [best, least] = [/** @type {{link: Way, to: number[]} | undefined} */ (undefined), Infinity];
  for (const link of store.level?.info.links ?? []) {
    const { points } = link;
    for (let end = 0; end <= (link.both_ways ? 3 : 0); end += 3) {
      const distance = Math.hypot(points[end] - player.x, points[end + 1] - player.y, points[end + 2] - player.z);
      const rank = distance + (link.id ? 0 : REACH);
      if (distance < REACH && rank < least) [best, least] = [{ link, to: points.slice(3 - end, 6 - end) }, rank];
    }
  }
  return best;
}

/** Starts the player over the link that it stands at, and reports whether there is one. */
export function takeLink() {
  const [player, way] = [hero(), linkAtHand()];
  if (!player || !way) return false;
  const { kind, seconds } = way.link;
  crossing = { kind, from: [player.x, player.y, player.z], to: way.to, start: store.tick, ticks: Math.max(seconds * store.rate, 1) };
  return true;
}

/** The kind of the link that the keys have put the player on. */
export const heroCrossing = () => crossing?.kind;

export function leaveLink() {
  crossing = null;
}

/** Returns the input that carries the player on, if it is on a link. @param {string} name @param {number} ticks how many will run */
export function carry(name, ticks) {
  if (!crossing) return undefined;
  const { from, to, start } = crossing;
  const part = Math.min((store.tick + ticks - start) / crossing.ticks, 1);
  if (part === 1) leaveLink();
  return { place: { name, at: from.map((at, axis) => at + (to[axis] - at) * part), airborne: part < 1 } };
}
