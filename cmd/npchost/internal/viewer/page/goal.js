// What a player sees of a scene that is a game: the goal, the door at hand and the ending.

import { byId, clamp, setText } from "./dom.js";
import { follow } from "./floors.js";
import { store } from "./store.js";

/**
 * @typedef {object} GameState
 * @property {string} [goal]
 * @property {number} [hour]
 * @property {string[]} [keys]
 * @property {{won: boolean, text: string}} [ending]
 * @property {string} [door]
 * @property {boolean} [locked]
 * @property {number} [light]
 * @property {number} [ambient]
 * @property {{name: string, at: number[], reach: number}[]} [glows]
 */

/** The layers that are for a designer, and would hide a game. */
const CLUTTER = ["markers", "routes"];
let hasBegun = false;

/** Returns whether the game has just ended. @param {GameState | undefined} game */
export function showGame(game) {
  const { goal = "", hour, keys = [], light, ending } = game ?? {};
  const hasEnded = Boolean(ending) && !store.game?.ending;
  store.game = game;
  if (goal && !hasBegun) begin();
  byId("goal").hidden = !goal;
  setText("goal-text", goal);
  setText("goal-hour", hour === undefined ? "" : onTheClock(hour));
  setText("goal-keys", keys.length > 0 ? `keys: ${keys.join(", ")}` : "");
  byId("goal-light").hidden = light === undefined;
  /** @type {HTMLMeterElement} */ (byId("goal-meter")).value = clamp(light ?? 0, 0, 1);
  byId("ending").hidden = !ending;
  byId("ending").classList.toggle("won", Boolean(ending?.won));
  setText("ending-title", ending ? `You have ${ending.won ? "won" : "lost"}` : "");
  setText("ending-text", ending?.text ?? "");
  return hasEnded;
}

function begin() {
  hasBegun = true;
  if (store.isRecalled || store.tick > store.rate) return; // the page was reloaded, or has joined late
  follow("hero");
  for (const name of CLUTTER) /** @type {HTMLElement | null} */ (document.querySelector(`#layers [name="${name}"]:checked`))?.click();
}

/** @param {number} hour */
const onTheClock = (hour) => `${Math.floor(hour)}:${String(Math.floor((Math.abs(hour) % 1) * 60)).padStart(2, "0")}`;

/** Says what E would do to the door that the player stands at. */
export function doorNote() {
  const door = store.doors.find(({ id }) => id === store.game?.door);
  if (!door || store.game?.ending) return "";
  return store.game?.locked ? `Needs the ${door.key} key` : `E: ${door.open ? "close" : "open"} the door`;
}

/** A lamp's light shows what it is, so in a game its name would only hide the doorways. @param {import("./types.js").Body} body */
export function needsName(body) {
  const { goal, glows } = store.game ?? {};
  const { name, player, sight_range: sees } = body.about;
  return !goal || Boolean(player || sees) || name === store.chosen || body === store.hovered || !glows?.some((glow) => glow.name === name);
}
