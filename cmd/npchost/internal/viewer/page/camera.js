// Which part of the level shows. Screen places are in CSS pixels.

import { clamp } from "./dom.js";
import { store, wake } from "./store.js";

const MARGIN = 12;
/** The strip of hints covers this much of the bottom. */
const HINTS = 30;
/** The choice of floors covers this much of the left. */
const FLOORS = 142;
const MAX_PIXELS_PER_METRE = 240;

export const camera = {
  /** The place at the top left corner, in metres. */
  x: 0,
  z: 0,
  /** Pixels to a metre. */
  scale: 1,
  width: 1,
  height: 1,
  /** Whether it shows the whole level, and so should go on doing that when resized. */
  fitted: true,
};

/** @param {number} x */
export const screenX = (x) => (x - camera.x) * camera.scale;
/** @param {number} z */
export const screenY = (z) => (z - camera.z) * camera.scale;
/** @param {number} left @param {number} top */
export const worldAt = (left, top) => [camera.x + left / camera.scale, camera.z + top / camera.scale];
export const middle = () => worldAt(camera.width / 2, camera.height / 2);

/** @param {number} x @param {number} z @param {number} margin in pixels */
export function inView(x, z, margin) {
  const [left, top] = [screenX(x), screenY(z)];
  return left > -margin && top > -margin && left < camera.width + margin && top < camera.height + margin;
}

/** What to ask the server for: the view, with some to spare for panning. */
export const area = () => [...worldAt(-80, -80), ...worldAt(camera.width + 80, camera.height + 80)];

const inset = () => ((store.level?.info.floors?.length ?? 0) > 1 ? FLOORS : 0);

function fittingScale() {
  const { width, depth } = store.level ?? { width: 1, depth: 1 };
  return Math.max(Math.min((camera.width - inset() - 2 * MARGIN) / width, (camera.height - HINTS - 2 * MARGIN) / depth), 1e-6);
}

export function fit() {
  const { level } = store;
  if (!level) return;
  camera.scale = Math.min(fittingScale(), MAX_PIXELS_PER_METRE / 2);
  centreOn(level.left + level.width / 2 - inset() / 2 / camera.scale, level.top + level.depth / 2);
  camera.fitted = true;
}

/** @param {number} x @param {number} z */
export function centreOn(x, z) {
  pan(camera.width / 2 - screenX(x), (camera.height - HINTS) / 2 - screenY(z));
}

/** Zooms in on a place, and keeps the window full of level. @param {number} x @param {number} z @param {number} scale */
export function closeIn(x, z, scale) {
  const { level } = store;
  if (!level) return;
  const within = (/** @type {number} */ at, /** @type {number} */ from, /** @type {number} */ length, /** @type {number} */ pixels) => {
    const half = Math.min(pixels / scale, length) / 2;
    return clamp(at, from + half, from + length - half);
  };
  camera.scale = scale;
  centreOn(within(x, level.left, level.width, camera.width), within(z, level.top, level.depth, camera.height - HINTS));
}

/** @param {number} across @param {number} down */
export function pan(across, down) {
  camera.x -= across / camera.scale;
  camera.z -= down / camera.scale;
  camera.fitted = false;
  wake();
}

/** Keeps one place on the screen still. @param {number} factor @param {number} left @param {number} top */
export function zoom(factor, left = camera.width / 2, top = camera.height / 2) {
  const [x, z] = worldAt(left, top);
  const least = Math.min(fittingScale(), MAX_PIXELS_PER_METRE) / 2;
  camera.scale = clamp(camera.scale * factor, least, Math.max(MAX_PIXELS_PER_METRE, store.level?.info.floors ? 0 : 60 / (store.level?.size ?? 1)));
  pan(left - screenX(x), top - screenY(z));
}

/** Pans just enough to keep a place away from the edges. @param {number} x @param {number} z */
export function keepInView(x, z) {
  const over = (/** @type {number} */ at, /** @type {number} */ size) => clamp(at, size * 0.3, size * 0.7) - at;
  const { level } = store;
  if (camera.fitted || !level) return;
  pan(
    limited(over(screenX(x), camera.width), screenX(level.left), screenX(level.left + level.width), camera.width),
    limited(over(screenY(z), camera.height), screenY(level.top), screenY(level.top + level.depth), camera.height - HINTS),
  );
}

/**
 * Cuts a pan short of showing more of what lies beyond the level.
 * @param {number} by @param {number} from @param {number} to the level's edges on the screen @param {number} size the screen's
 */
const limited = (by, from, to, size) => clamp(by, Math.min(size - MARGIN - to, 0), Math.max(MARGIN - from, 0));

/** @param {number} width @param {number} height */
export function resize(width, height) {
  Object.assign(camera, { width, height });
  if (camera.fitted) fit();
  wake();
}
