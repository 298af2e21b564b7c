// Which floor of a mesh level shows, and the control that chooses it.

import { byId, clamp, make, setText } from "./dom.js";
import { Floor, inMetres } from "./floor.js";
import { ask } from "./link.js";
import { complain } from "./notices.js";
import { hero, store, wake } from "./store.js";

/** @import { LevelInfo, Storey } from "./types.js" */

/** @type {LevelInfo | undefined} */
let building;
/** @type {Storey[]} */
let storeys = [];
/** The floors that have been asked for, by their index. @type {Map<number, Promise<Floor>>} */
const asked = new Map();
let wanted = 0;
/** Whose floor shows: that of the chosen NPC or of the player. */
let leader = /** @type {"chosen" | "hero"} */ ("chosen");
/** It is false while the user looks at another floor than the leader's. */
let following = true;

/** The height that showed before the page was reloaded. @type {number | undefined} */
let resumed;

export const floorChoice = () => ({ height: storeys[wanted]?.height, leader, following });

/** @param {ReturnType<typeof floorChoice>} choice */
export function resumeFloor(choice) {
  ({ height: resumed, leader, following } = choice);
}

const leadingBody = () => (leader === "chosen" && store.named.get(store.chosen)) || hero();

/** @param {number} y */
const storeyAt = (y) => storeys.findIndex(({ to }) => y < to);

/** @param {LevelInfo} info @param {number} index */
function floorOf(info, index) {
  const floor = asked.get(index) ?? ask("floor", { index }).then((drawing) => new Floor(info, index, drawing));
  asked.set(index, floor);
  floor.catch(() => asked.delete(index));
  return floor;
}

/**
 * Takes a new level. For a mesh it returns the floor at the height that was showing.
 * @param {LevelInfo} info @param {number} otherwise the height to show if none was
 */
export function enterBuilding(info, otherwise) {
  const height = storeys[wanted]?.height ?? resumed ?? otherwise;
  [building, storeys] = [info, info.floors ?? []];
  asked.clear();
  wanted = storeyAt(height);
  byId("storeys").replaceChildren(...storeys.map(floorButton).reverse());
  document.body.classList.toggle("mesh", storeys.length > 0);
  document.body.classList.toggle("storeyed", storeys.length > 1);
  return info.floors && floorOf(info, wanted);
}

/** @param {Storey} storey @param {number} index */
function floorButton({ height }, index) {
  const count = Object.assign(make("i", ""), { id: `count-${index}`, title: "Bodies in view on this floor" });
  const button = make("button", "", make("b", "", String(index + 1)), make("span", "", `${inMetres(height)} m`), count);
  return Object.assign(button, { id: `floor-${index}`, onclick: () => chooseFloor(index) });
}

/** @param {number} index */
function show(index) {
  const info = building;
  if (!info || index === wanted) return;
  wanted = index;
  wake();
  floorOf(info, index).then((floor) => {
    if (info !== building || index !== wanted) return;
    floor.setDoors(store.doors);
    store.level = floor;
    wake();
  }, complain);
}

/** Shows a floor until the user turns to a body again. @param {number} index */
export function chooseFloor(index) {
  if (index < 0 || index >= storeys.length) return;
  const body = leadingBody();
  following = body !== undefined && storeyAt(body.y) === index;
  show(index);
}

/** @param {number} by */
export const changeFloor = (by) => chooseFloor(clamp(wanted + by, 0, storeys.length - 1));

/** @param {typeof leader} whom */
export function follow(whom) {
  [leader, following] = [whom, true];
}

/** Goes with the leader once it has left the floor and its stairs, and brings the control up to date. */
export function updateFloors() {
  if (storeys.length < 2) return;
  const body = leadingBody();
  if (following && body && !store.level?.holds(body.x, body.y, body.z)) show(storeyAt(body.y));
  const counts = storeys.map(() => 0);
  for (const { y } of store.bodies.values()) counts[storeyAt(y)]++;
  counts.forEach((count, index) => {
    byId(`floor-${index}`).ariaPressed = String(index === wanted);
    setText(`count-${index}`, count ? String(count) : "");
  });
  setText("following", following && body ? `follows ${body.about.name}` : "stays here");
}
