// A lane of states for each NPC, and the playhead.

import { byId, clamp, contextOf, setText, wipe } from "./dom.js";
import { choose, seek, seekBy } from "./driver.js";
import { ask } from "./link.js";
import { INK, QUIET, TEXT, faded, font, lookOf } from "./palette.js";
import { store, timeOf, wake } from "./store.js";

const NAMES = 104;
const RULER = 26;
const LANE = 19;
const PADDING = 18;
const LEAST_SECONDS = 12;

const canvas = byId("timeline");
const pen = contextOf("timeline");
let width = 1;
/** The lane that the user has scrolled to. */
let first = 0;
let revealed = "";
let searched = "";
/** What the pointer is dragging. @type {"time" | "lanes" | undefined} */
let dragging;

const laneCount = () => clamp(Math.floor((innerHeight * 0.15) / LANE), 2, 10);

/** The ticks across the whole width. It grows in leaps, so that the lanes do not creep. */
function span() {
  const needed = Math.max(store.end, store.queued) - store.start;
  if (needed > 0 && store.start + needed <= (store.level?.info.recorded_end ?? 0)) return needed;
  const least = LEAST_SECONDS * store.rate;
  return least * 1.5 ** Math.max(Math.ceil(Math.log(needed / least) / Math.log(1.5)), 0);
}

/** @param {number} tick */
export const leftOf = (tick) => NAMES + ((Math.max(tick, store.start) - store.start) / span()) * (width - NAMES - PADDING);
/** @param {number} left */
const tickAt = (left) => store.start + ((left - NAMES) / (width - NAMES - PADDING)) * span();

/** @param {number} top @returns {import("./types.js").Lane | undefined} */
const laneAt = (top) => store.timeline.lanes[Math.floor((top - RULER) / LANE)];

export async function refreshTimeline() {
  if (searched !== store.search) [first, searched] = [0, store.search];
  const [asked, chosen] = [first, store.chosen];
  const reply = await ask("lanes", { first: Math.round(first), count: laneCount(), find: searched, reveal: chosen === revealed ? "" : chosen });
  if (first === asked && reply.first !== Math.round(first)) first = reply.first;
  if (JSON.stringify(reply) !== JSON.stringify(store.timeline)) wake();
  [store.timeline, revealed] = [reply, chosen];
  setText("found", searched.trim() ? `${reply.total} found` : "");
}

export function drawTimeline() {
  const { lanes, total } = store.timeline;
  const height = RULER + (searched ? laneCount() : Math.max(lanes.length, 1)) * LANE + 8;
  canvas.style.height = `${height}px`;
  Object.assign(canvas, { ariaValueMin: store.start, ariaValueMax: store.end, ariaValueNow: store.tick, ariaValueText: timeOf(store.tick) });
  wipe(pen, width, height);
  drawRuler(height);
  lanes.forEach((lane, i) => drawLane(lane, RULER + i * LANE));
  if (total > lanes.length) drawScrollBar(height);

  const head = leftOf(store.tick);
  pen.fillStyle = "#141a2260"; // what has yet to happen again is dimmed
  pen.fillRect(head, RULER, leftOf(store.end) - head + 1, height);
  pen.fillStyle = TEXT;
  pen.fillRect(head - 0.75, 16, 1.5, height - 21);
  pen.beginPath();
  pen.roundRect(head - 4, 6, 8, 15, 3);
  pen.fill();
}

/** @param {number} height */
function drawRuler(height) {
  const least = (span() / store.rate / (width - NAMES)) * 64;
  const every = [0.1, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800].find((seconds) => seconds >= least) ?? 3600;
  pen.font = font(11);
  pen.textAlign = "left";
  for (let mark = Math.ceil(store.start / store.rate / every); mark * every * store.rate < store.start + span(); mark++) {
    const seconds = Number((mark * every).toFixed(1));
    const left = Math.round(leftOf(seconds * store.rate));
    pen.fillStyle = "#2b3544";
    pen.fillRect(left, 8, 1, height - 14);
    pen.fillStyle = QUIET;
    const label = every < 60 ? `${seconds} s` : `${seconds / 60} min`;
    const toHead = leftOf(store.tick) - left;
    if (toHead < 2 || toHead > pen.measureText(label).width + 12) pen.fillText(label, left + 7, 14);
  }
  const { first: top, lanes, total } = store.timeline;
  pen.fillStyle = QUIET;
  pen.fillText(total > lanes.length ? `${top + 1}–${top + lanes.length} of ${total}` : "Drag to rewind", 14, 14, NAMES - 22);
  if (store.queued <= store.end) return;
  const [from, to] = [leftOf(store.end), leftOf(store.queued)];
  pen.fillStyle = faded(TEXT, 0.06);
  pen.fillRect(from, RULER, to - from, height - RULER - 10);
  pen.fillStyle = QUIET;
  if (to - from > 170) pen.fillText("the same player input as before", from + 10, RULER + 9);
}

/** @param {import("./types.js").Lane} lane @param {number} top */
function drawLane({ name, ticks, states }, top) {
  const chosen = name === store.chosen;
  pen.font = font(12, chosen ? 700 : 400);
  pen.fillStyle = chosen ? TEXT : QUIET;
  pen.fillText(name.length > 13 ? `${name.slice(0, 6)}…${name.slice(-6)}` : name, 14, top + 9, NAMES - 22);
  pen.font = font(11, 600);
  states.forEach((state, i) => {
    const left = leftOf(ticks[i]);
    const length = leftOf(Math.min(ticks[i + 1] ?? Infinity, store.end)) - left;
    if (!state || length < 0) return;
    const { colour, icon } = lookOf(state);
    pen.beginPath();
    pen.roundRect(left, top + 1, Math.max(length - 1, 1), LANE - 3, 3);
    for (const coat of [INK, faded(colour, icon ? 1 : 0.28)]) {
      pen.fillStyle = coat;
      pen.fill();
    }
    pen.fillStyle = icon ? INK : colour;
    const label = length > 12 && [state, icon].find((text) => text && pen.measureText(text).width + 9 < length);
    if (label) pen.fillText(label, left + 5, top + 9.5);
  });
}

/** @param {number} height */
function drawScrollBar(height) {
  const { first: top, lanes, total } = store.timeline;
  const room = height - RULER - 10;
  const length = Math.max((room * lanes.length) / total, 12);
  pen.fillStyle = "#465368";
  pen.beginPath();
  pen.roundRect(width - 9, RULER + ((room - length) * top) / (total - lanes.length), 4, length, 2);
  pen.fill();
}

/** @param {number} top of the pointer on the scroll bar */
function scrollTo(top) {
  const { lanes, total } = store.timeline;
  first = clamp((top - RULER - LANE / 2) / ((lanes.length - 1) * LANE), 0, 1) * (total - lanes.length);
}

/** @param {number} left @param {number} top @returns {typeof dragging} */
function partAt(left, top) {
  const { lanes, total } = store.timeline;
  if (total > lanes.length && left > width - PADDING + 2 && top > RULER - 4) return "lanes";
  return left >= NAMES - 8 ? "time" : undefined;
}

/** @param {number} left @param {number} top */
function drag(left, top) {
  if (dragging === "time") seek(tickAt(left));
  if (dragging === "lanes") scrollTo(top);
}

export function listenToTimeline() {
  new ResizeObserver(() => {
    width = canvas.clientWidth;
    wake();
  }).observe(canvas);
  canvas.onpointerdown = ({ offsetX, offsetY, pointerId }) => {
    const lane = laneAt(offsetY);
    dragging = partAt(offsetX, offsetY);
    canvas.setPointerCapture(pointerId);
    drag(offsetX, offsetY);
    if (!dragging && lane) choose(lane.name, true);
  };
  canvas.onpointermove = ({ offsetX, offsetY }) => {
    const [lane, tick] = [laneAt(offsetY), tickAt(offsetX)];
    drag(offsetX, offsetY);
    const state = tick <= store.end && lane?.states[lane.ticks.filter((entered) => entered <= tick).length - 1];
    canvas.title = state ? `${lane?.name}: ${state}` : (lane?.name ?? "");
  };
  canvas.onlostpointercapture = () => {
    dragging = undefined;
    canvas.blur(); // the arrows go back to the player
  };
  canvas.onkeydown = (event) => {
    if (event.key !== "ArrowLeft" && event.key !== "ArrowRight") return;
    event.preventDefault();
    seekBy((event.key === "ArrowLeft" ? -store.rate : store.rate) / 2);
  };
  canvas.addEventListener("wheel", (event) => {
    first = clamp(first + event.deltaY / 40, 0, Math.max(store.timeline.total - laneCount(), 0));
  }, { passive: true });
}
