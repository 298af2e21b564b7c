// Dragging, zooming and clicking on the map.

import { pan, screenX, screenY, worldAt, zoom } from "./camera.js";
import { byId, setText } from "./dom.js";
import { choose, send } from "./driver.js";
import { pressOnlyLeaves } from "./leaving.js";
import { cornersOf } from "./level.js";
import { sizeOf } from "./pen.js";
import { standsHere, store, wake } from "./store.js";

/** How far a thrown noise carries, in metres. */
const NOISE_RANGE = 10;
/** A press that moves fewer pixels than this is a click. */
const DRAG_PIXELS = 4;

const map = byId("map");
/** @type {{left: number, top: number, dragged: boolean} | null} */
let press = null;
/** Where on the screen the pointer is, while it is over the map. @type {[number, number] | null} */
let over = null;

/** Returns the NPC or the door under a place on the screen. @param {number} left @param {number} top */
function thingAt(left, top) {
  let nearest;
  let least = 6;
  for (const body of store.bodies.values()) {
    const gap = Math.hypot(screenX(body.x) - left, screenY(body.z) - top) - sizeOf(body);
    if (gap < least && !body.about.player && standsHere(body)) [nearest, least] = [body, gap];
  }
  const [x, z] = worldAt(left, top);
  return nearest ?? doorAt(x, z);
}

/** @param {number} x @param {number} z */
function doorAt(x, z) {
  return store.doors.find((door) => {
    const [west, north, east, south] = cornersOf(door);
    return x >= west && x <= east && z >= north && z <= south && store.level?.holdsDoor(door);
  });
}

/** @param {PointerEvent} event */
function click({ offsetX, offsetY }) {
  const thing = thingAt(offsetX, offsetY);
  const [x, z] = worldAt(offsetX, offsetY);
  const at = store.level?.groundAt(x, z);
  if (thing && "about" in thing) choose(thing.about.name);
  else if (pressOnlyLeaves()) return;
  else if (thing) send({ set_door: { id: thing.id, open: !thing.open } });
  else if (at) send({ noise: { at, range: NOISE_RANGE } });
}

/** @param {PointerEvent} event */
function move({ offsetX: left, offsetY: top }) {
  if (press && (press.dragged || Math.hypot(left - press.left, top - press.top) > DRAG_PIXELS)) {
    pan(left - press.left, top - press.top);
    press = { left, top, dragged: true };
    map.style.cursor = "grabbing";
    return;
  }
  over = [left, top];
  wake();
}

/** Says what is under the pointer, which may change while that stays still. */
export function updatePointer() {
  if (press?.dragged) return;
  const hovered = over ? thingAt(...over) : undefined;
  if (hovered !== store.hovered) wake();
  store.hovered = hovered;
  map.style.cursor = hovered ? "pointer" : "crosshair";
  setText("pointer", over ? describe(...over) : "");
}

/** @param {number} left @param {number} top */
function describe(left, top) {
  const [x, z] = worldAt(left, top);
  const door = doorAt(x, z);
  if (!door) return store.level?.describe(x, z) ?? "";
  const kind = door.passable ? "smoke" : door.obstacle ? "obstacle" : "door";
  return `${kind} "${door.id}", ${door.open ? "open" : "shut"} (${x.toFixed(1)}, ${z.toFixed(1)})`;
}

export function listenToPointer() {
  map.onpointerdown = (event) => {
    if (event.button === 2) return;
    map.setPointerCapture(event.pointerId);
    press = { left: event.offsetX, top: event.offsetY, dragged: event.button !== 0 };
  };
  map.onpointermove = move;
  map.onpointerup = (event) => {
    if (press && !press.dragged) click(event);
    press = null;
    move(event);
  };
  map.onpointercancel = map.onpointerleave = () => {
    press = over = null;
    wake();
  };
  map.addEventListener("wheel", (event) => {
    event.preventDefault();
    const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? event.deltaY : event.deltaY * 30;
    zoom(Math.exp(-pixels * (event.ctrlKey ? 0.01 : 0.002)), event.offsetX, event.offsetY); // a pinch comes with Ctrl
  }, { passive: false });
}
