// The colours and type of the canvases.

export const INK = "#0d1117";
export const TEXT = "#e6ebf2";
export const QUIET = "#94a1b3";
export const AMBER = "#f5c451";
export const RED = "#ff6f66";
export const GHOST = "#c3cddc";
export const PLAYER = "#ffffff";
export const ACTION = "#7ddc9a";
export const WAY = "#62cfe0";
export const PLACE = "#e59ad6";
const VIOLET = "#b99cf8";
const GREY = "#7d8999";

// Calm states are cool, so that trouble stands out.
const CALM = ["#5ed3b0", "#6cb6f5", "#a5d46f", "#62cfe0", "#9aa8f7", "#d3bd98", "#e79ac8"];

/** @type {Map<string, {colour: string, icon?: string}>} */
const looks = new Map();
for (const [names, colour, icon] of [
  ["patrol", CALM[0]],
  ["roam wander", CALM[1]],
  ["stand still", CALM[2]],
  ["lit", "#ffe9b0"],
  ["notice suspicious curious", AMBER, "?"],
  ["give_up search searching investigate", VIOLET, "?"],
  ["chase chasing alarm alert attack angry", RED, "!"],
  ["flee fleeing scared", "#ffa05c", "!"],
]) {
  for (const name of names.split(" ")) looks.set(name, { colour, icon });
}
let others = 0;

/** Gives each other state the next colour, from those that no built-in guard has. @param {string} state */
export function lookOf(state) {
  let look = looks.get(state);
  if (!look) looks.set(state, (look = { colour: state ? CALM[(3 + others++) % CALM.length] : GREY }));
  return look;
}

/** @param {import("./types.js").Description} about */
export function colourOf(about) {
  if (about.player) return PLAYER;
  return about.parked || about.suspended ? GREY : lookOf(about.state ?? "").colour;
}

/** @param {string} colour as #rrggbb @param {number} opacity */
export const faded = (colour, opacity) => colour + Math.round(opacity * 255).toString(16).padStart(2, "0");

const family = getComputedStyle(document.body).fontFamily;

/** @param {number} size @param {number} weight */
export const font = (size, weight = 400) => `${weight} ${size}px ${family}`;
