// What the page knows of the world, and what the user has chosen.

/** @import { Body, Description, Door, Frame, Ghost, Happening, Inspection, Lane, Plan } from "./types.js" */

const LINE_SECONDS = 2.5;
/** A long line stays for as long as it takes to read, up to the most that a seek brings back. */
const LETTERS_A_SECOND = 20;
const MAX_READING_SECONDS = 10;
const EFFECT_SECONDS = 1.2;
const EASE_MS = 22;
/** A body that moves further than this between two frames has jumped. */
const JUMP_METRES = 4;
/** How far above or below a floor a body on a link still shows on it. */
const CLIMB_METRES = 2;

export const store = {
  /** @type {import("./level.js").Level | null} */
  level: null,
  rate: 60,
  tick: 0,
  start: 0,
  end: 0,
  queued: 0,
  branches: 0,
  /** Those in view, with the players and the chosen NPC. @type {Map<number, Body>} */
  bodies: new Map(),
  /** @type {Map<string, Body>} */
  named: new Map(),
  /** @type {Door[]} */
  doors: [],
  /** @type {import("./types.js").Marker[]} */
  markers: [],
  /** @type {Map<string, Plan>} */
  plans: new Map(),
  /** The places taken at each claimed post, and those that it has. @type {Map<string, number[]>} */
  claims: new Map(),
  /** Each NPC's latest words. @type {Map<string, Happening>} */
  speech: new Map(),
  /** Noises and emits that still show. @type {Happening[]} */
  effects: [],
  /** @type {Ghost[]} */
  ghosts: [],
  /** @type {{first: number, total: number, lanes: Lane[]}} */
  timeline: { first: 0, total: 0, lanes: [] },
  /** @type {Inspection | null} */
  inspection: null,
  /** @type {import("./goal.js").GameState | undefined} */
  game: undefined,

  chosen: "",
  /** What the timeline's NPCs must match. */
  search: "",
  /** @type {Body | Door | undefined} */
  hovered: undefined,
  playing: true,
  speed: 1,
  layers: { cones: true, routes: true, last: true, markers: true, names: true, speech: true, noises: true, ghosts: true, heights: true, links: true, darkness: true, navmesh: false },
  /** Whether these choices are from before the page was reloaded, until the first frame has come. */
  isRecalled: false,
  /** The canvases rest after this time, until something changes. */
  awakeUntil: 0,
};

export function wake() {
  store.awakeUntil = performance.now() + 400;
}

/** Its state, or what holds it up. @param {Description} about */
export function stateShown({ state = "", parked, waiting, suspended }) {
  if (suspended) return "suspended";
  if (parked) return "resting";
  return waiting ? "waiting" : state;
}

/** The body that the keyboard moves. */
export function hero() {
  /** @type {Body | undefined} */
  let first;
  for (const body of store.bodies.values()) {
    if (body.about.player && (!first || body.about.id < first.about.id)) first = body;
  }
  return first;
}

/** Whether a point of a list is on the floor that shows. @param {number[]} points @param {number} i where its x is */
export const isHere = (points, i = 0) => store.level?.holds(points[i], points[i + 1], points[i + 2]) ?? true;

/** A body on a link shows on the floors at both ends. @param {Body} body */
export function standsHere({ about, x, y, z }) {
  const { level } = store;
  if (!level || level.holds(x, y, z)) return true;
  return Boolean(about.crossing) && (level.holds(x, y + CLIMB_METRES, z) || level.holds(x, y - CLIMB_METRES, z));
}

/** Runs from 0 when something happens to 1 when it no longer shows. @param {Happening} happening */
export function ageOf(happening) {
  const { text, tick, seconds = LINE_SECONDS } = happening;
  const lasts = text === undefined ? EFFECT_SECONDS : Math.max(seconds, Math.min(text.length / LETTERS_A_SECOND, MAX_READING_SECONDS));
  return (store.tick - tick) / store.rate / lasts;
}

/** @param {number} tick */
export const timeOf = (tick) => `${(tick / store.rate).toFixed(2)} s`;

/** @param {Frame} frame @param {boolean} jumped whether it is from a seek */
export function applyFrame(frame, jumped) {
  if (frame.full || jumped) {
    store.speech.clear();
    store.effects = [];
  }
  if (frame.tick !== store.tick || frame.poses.length > 0) wake();
  const { tick, start, end, queued, branches } = frame;
  Object.assign(store, { tick, start, end, queued, branches });
  applyBodies(frame, jumped);
  if (frame.doors_changed) store.level?.setDoors((store.doors = frame.doors ?? []));
  store.markers = frame.markers ?? store.markers;
  store.claims = new Map(Object.entries(frame.claims ?? {}));
  store.plans = new Map(frame.plans?.map((plan) => [plan.name, plan]));
  for (const happening of frame.events ?? []) hear(happening);
  store.effects = store.effects.filter((effect) => ageOf(effect) < 1);
}

/** @param {Frame} frame @param {boolean} jumped */
function applyBodies(frame, jumped) {
  const { bodies } = store;
  if (frame.full) bodies.clear();
  for (const id of frame.removed ?? []) bodies.delete(id);
  for (const about of frame.bodies ?? []) {
    const body = bodies.get(about.id);
    if (body) body.about = about;
    else bodies.set(about.id, { about, x: 0, y: 0, z: 0, facing: 0, goal: null });
  }
  for (const [id, x, y, z, facing] of frame.poses) {
    const body = /** @type {Body} */ (bodies.get(id));
    if (!body.goal || jumped || Math.abs(x - body.x) + Math.abs(z - body.z) > JUMP_METRES) Object.assign(body, { x, z, facing });
    body.y = y;
    body.goal = { x, z, facing };
  }
  if (frame.full || frame.bodies || frame.removed) {
    store.named.clear();
    for (const body of bodies.values()) store.named.set(body.about.name, body);
  }
}

/** @param {Happening} happening */
function hear(happening) {
  if (happening.text === undefined) {
    store.effects.push(happening);
    return;
  }
  // What a script says outranks the stock line of a state.
  const before = store.speech.get(happening.npc ?? "");
  if (happening.event === "line" && before?.event === "say" && (happening.tick - before.tick) / store.rate < (before.seconds ?? LINE_SECONDS)) return;
  store.speech.set(happening.npc ?? "", happening);
}

/** Smooths the steps between frames from the server. @param {number} elapsed in ms */
export function ease(elapsed) {
  const part = 1 - Math.exp(-elapsed / (EASE_MS / Math.min(store.speed, 1)));
  for (const body of store.bodies.values()) {
    if (!body.goal) continue;
    const turn = body.goal.facing - body.facing;
    body.x += (body.goal.x - body.x) * part;
    body.z += (body.goal.z - body.z) * part;
    body.facing += (turn - 360 * Math.round(turn / 360)) * part;
  }
}
