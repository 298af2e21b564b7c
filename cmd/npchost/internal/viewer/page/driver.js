// The clock. The server has none: time passes only when this asks for ticks.

import { area, camera, centreOn, fit, inView } from "./camera.js";
import { byId, clamp, setText } from "./dom.js";
import { enterBuilding, follow } from "./floors.js";
import { showGame } from "./goal.js";
import { Level } from "./level.js";
import { ask, isOnline } from "./link.js";
import { complain, dismiss, listed, notify, showStatus } from "./notices.js";
import { applyFrame, store, wake } from "./store.js";
import { leaveLink } from "./ways.js";

/** @import { Frame, LevelInfo } from "./types.js" */

/** How often a paused page asks for news of reloads. */
const POLL_MS = 150;
/** Time that a slow world cannot keep up with is dropped beyond this. */
const MAX_OWED_SECONDS = 0.2;
/** With more bodies in view than this, frames come half as often and are eased. */
const CROWD = 500;
const CROWD_MS = 30;

let busy = false;
let askedAt = 0;
let askedLens = "";
let owedSeconds = 0;
let owedTicks = 0;
/** @type {number | null} */
let seekTo = null;
/** @type {object[]} */
let inputs = [];
let reveal = false;

/** @param {boolean} playing */
export function setPlaying(playing) {
  if (store.level?.info.live) return;
  if (playing && store.level?.info.playback_only && store.tick >= store.end) seekTo = store.start;
  store.playing = playing;
  owedSeconds = 0;
  document.body.classList.toggle("playing", playing);
  byId("play").ariaLabel = playing ? "Pause" : "Play";
  wake();
}

/** Runs one tick even when paused, so that a change shows. */
export function nudge() {
  owedTicks = 1;
}

/** @param {object} input */
export function send(input) {
  if (store.level?.info.playback_only || !isOnline()) return;
  inputs.push(input);
  nudge();
}

/** @param {number} tick */
export function seek(tick) {
  setPlaying(false);
  seekTo = clamp(Math.round(tick), store.start, store.end);
}

/** @param {number} ticks */
export const seekBy = (ticks) => seek((seekTo ?? store.tick) + ticks);

export function restart() {
  if (store.level?.info.live) return;
  ask("restart").then(() => setPlaying(true), complain);
}

/** @param {string} name @param {boolean} show whether to pan to it if it is out of view */
export function choose(name, show = false) {
  store.chosen = name;
  reveal = show;
  follow("chosen");
  wake();
}

/**
 * Asks for the next frame, if one is due and none is on its way.
 * @param {number} now @param {number} elapsed both in ms @param {(ticks: number) => object[]} held gives the inputs of the keys that are down
 */
export function drive(now, elapsed, held) {
  if (store.playing && store.level) owedSeconds = Math.min(owedSeconds + (elapsed / 1000) * store.speed, MAX_OWED_SECONDS * store.speed + 1 / store.rate);
  if (busy || !isOnline() || (store.bodies.size > CROWD && now - askedAt < CROWD_MS)) return;
  const lens = store.level ? { area: area(), chosen: store.chosen } : {};
  const due = Math.floor(owedSeconds * store.rate + 0.25); // a frame that comes a shade early still gets its tick
  const ticks = store.level ? Math.max(due, owedTicks) : 0;
  if (seekTo === null && ticks === 0 && now - askedAt < POLL_MS && askedLens === JSON.stringify(lens)) return;
  [busy, askedAt, askedLens, owedSeconds] = [true, now, JSON.stringify(lens), owedSeconds - due / store.rate];
  const answered = seekTo === null ? step(ticks, lens, held) : jump(seekTo, lens);
  answered.catch(complain).finally(() => (busy = false));
}

/** @param {number} tick @param {object} lens */
async function jump(tick, lens) {
  seekTo = null;
  await take(await ask("seek", { tick, ...lens }), true);
}

/** @param {number} ticks @param {object} lens @param {(ticks: number) => object[]} held */
async function step(ticks, lens, held) {
  const given = ticks > 0 ? [...inputs, ...held(ticks)] : [];
  [inputs, owedTicks] = [[], 0];
  // A recording stops at its end. Playing again runs on from there.
  const replaying = store.level?.info.recorded && store.branches === 0 && store.tick < store.end;
  await take(await ask("step", { ticks: replaying ? Math.min(ticks, store.end - store.tick) : ticks, inputs: given, ...lens }), false);
  if (replaying && store.branches === 0 && store.tick === store.end && ticks > 0) setPlaying(false);
}

/** @param {Frame} frame @param {boolean} jumped */
async function take(frame, jumped) {
  const fresh = frame.run !== store.level?.info.run;
  if (fresh) await setLevel(await ask("level"), frame);
  if (fresh || jumped) leaveLink();
  applyFrame(frame, jumped || fresh);
  if (showGame(frame.game)) setPlaying(false);
  if (fresh && !store.named.has(store.chosen)) store.chosen = [...store.bodies.values()].find((body) => !body.about.player)?.about.name ?? "";
  if (frame.status) showStatus(frame.status, restart);
  if (frame.problems) notify("refused", "warning", "The world refused something", { detail: listed(frame.problems), seconds: 8 });
  const chosen = store.named.get(store.chosen);
  if (reveal && chosen) {
    if (!inView(chosen.x, chosen.z, -40)) centreOn(chosen.x, chosen.z);
    reveal = false;
  }
}

/** @param {LevelInfo} info @param {Frame} frame its first */
async function setLevel(info, { bodies, poses }) {
  const first = bodies?.find(({ player }) => !player) ?? bodies?.[0];
  const height = poses.find(([id]) => id === first?.id)?.[2] ?? 0;
  const [old, level] = [store.level, (await enterBuilding(info, height)) ?? new Level(info)];
  Object.assign(store, { level, rate: info.tick_rate, ghosts: [] });
  level.setDoors(store.doors);
  if (camera.fitted || old?.width !== level.width || old.depth !== level.depth || old.left !== level.left || old.top !== level.top) fit();
  setText("title", info.recorded ? `${info.title} · recording` : info.title);
  document.title = `${info.title} · npchost`;
  document.body.classList.toggle("playback-only", info.playback_only);
  document.body.classList.toggle("in-game", info.live);
  byId("settings").inert = info.live;
  byId("save").toggleAttribute("disabled", info.playback_only);
  dismiss("warnings");
  if (info.warnings) notify("warnings", "warning", "Warning", { detail: listed(info.warnings), button: "Close" });
}
