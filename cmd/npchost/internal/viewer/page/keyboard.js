// Playing and steering time with the keyboard.

import { closeIn, fit, inView, keepInView, middle, zoom } from "./camera.js";
import { isTextBox } from "./dom.js";
import { nudge, restart, seekBy, send, setPlaying, undo } from "./driver.js";
import { changeFloor, chooseFloor, follow } from "./floors.js";
import { RADIANS, isClose } from "./pen.js";
import { beginSearch } from "./search.js";
import { hero, standsHere, store } from "./store.js";
import { carry, takeLink } from "./ways.js";

// A player's speeds in metres a second, as in package host.
const WALK = 3;
const RUN = 6.5;
/** Pixels to a metre when playing begins on a level that is too big to show whole. */
const PLAY_SCALE = 22;
const JOIN_METRES = 4;

/** Keys by their place, so that any layout has them under the same fingers. @type {Record<string, number[]>} */
const DIRECTIONS = {
  KeyW: [0, -1], KeyA: [-1, 0], KeyS: [0, 1], KeyD: [1, 0],
  ArrowUp: [0, -1], ArrowLeft: [-1, 0], ArrowDown: [0, 1], ArrowRight: [1, 0],
};

export function stepOnce() {
  setPlaying(false);
  nudge();
}

/** @type {Record<string, () => void>} */
const ACTIONS = {
  " ": () => setPlaying(!store.playing),
  ".": stepOnce,
  ",": () => seekBy(-1),
  "+": () => zoom(1.4),
  "=": () => zoom(1.4),
  "-": () => zoom(1 / 1.4),
  f: fit,
  r: restart,
  u: undo,
  "/": beginSearch,
  pageup: () => changeFloor(1),
  pagedown: () => changeFloor(-1),
  "]": () => changeFloor(1),
  "[": () => changeFloor(-1),
  ...Object.fromEntries(Array.from({ length: 9 }, (_, index) => [index + 1, () => chooseFloor(index)])),
  c() {
    if (!takeLink()) return;
    follow("hero");
    setPlaying(true);
  },
  e() {
    const player = hero();
    if (player) send({ interact: { player: player.about.name } });
  },
};

/** @type {Set<string>} */
const down = new Set();
/** The keys pressed since the last tick, so that a quick tap is not lost. @type {Set<string>} */
const tapped = new Set();
let sprinting = false;
let joinedAt = -Infinity;

/** Returns the input for the keys that are down. With none, a script or an old run moves the player. @param {number} ticks */
export function heldInputs(ticks) {
  const player = hero();
  const keys = [...new Set([...down, ...tapped])];
  tapped.clear();
  const carried = player && carry(player.about.name, ticks);
  if (carried) return [carried];
  if (!player || keys.length === 0 || store.level?.info.playback_only) return [];
  const [x, z] = [0, 1].map((axis) => Math.sign(keys.reduce((sum, code) => sum + DIRECTIONS[code][axis], 0)));
  const speed = (sprinting ? RUN : WALK) / (Math.hypot(x, z) || 1);
  return [{ walk: { name: player.about.name, velocity: [x * speed, z * speed] } }];
}

/** Keeps a player that the keys are moving in view. */
export function followHero() {
  const player = down.size > 0 && hero();
  if (!player) return;
  if (isClose()) keepInView(player.x, player.z);
  else closeIn(player.x, player.z, PLAY_SCALE);
}

/** Adds a player to a scene that has none: behind the chosen NPC, or in the middle of the view. */
function join() {
  if (!store.level || hero() || performance.now() - joinedAt < 1000) return;
  joinedAt = performance.now();
  const npc = store.named.get(store.chosen);
  const [x, z] = npc && inView(npc.x, npc.z, 0) && standsHere(npc) ? [npc.x - JOIN_METRES * Math.cos(npc.facing * RADIANS), npc.z - JOIN_METRES * Math.sin(npc.facing * RADIANS)] : middle();
  send({ player: { name: "you", at: store.level.nearestOpen(x, z) } });
}

/** Whether the element that has the focus uses a key itself. @param {KeyboardEvent} event */
function isTaken({ target, key }) {
  if (!(target instanceof HTMLElement)) return false;
  if (target.matches("select") || isTextBox(target)) return true;
  if (/^(Arrow|Page)/.test(key)) return target.matches("input[type=range]");
  return key === " " && target.matches("button:focus-visible, summary:focus-visible, input[type=checkbox]:focus-visible");
}

export function listenToKeys() {
  addEventListener("keydown", (event) => {
    sprinting = event.shiftKey;
    if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented || isTaken(event)) return;
    const key = event.key.toLowerCase();
    if (Object.hasOwn(DIRECTIONS, event.code)) {
      if (!event.repeat && !store.game?.ending) {
        join();
        follow("hero");
        setPlaying(true);
      }
      down.add(event.code);
      tapped.add(event.code);
    } else if (!Object.hasOwn(ACTIONS, key)) {
      return;
    } else if (!event.repeat || ".,+=-".includes(key)) {
      ACTIONS[key]();
    }
    event.preventDefault();
  });
  addEventListener("keyup", (event) => {
    sprinting = event.shiftKey;
    down.delete(event.code);
  });
  addEventListener("blur", () => down.clear());
}
