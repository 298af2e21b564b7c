// The clock. The server has none: time passes only when this asks for ticks.

import { area, camera, centreOn, fit, inView } from "./camera.js";
import { byId, clamp, setText } from "./dom.js";
import { enterBuilding, follow } from "./floors.js";
import { showGame } from "./goal.js";
import { Level } from "./level.js";
import { ask, isOnline } from "./link.js";
import { complain, dismiss, listed, notify } from "./notices.js";
import { showStatus } from "./status.js";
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
/** No tick is asked for until the page knows where the world stands. */
let isBehind = true;

export function catchUp() {
  isBehind = true;
}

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

/**
 * Has the server put another run in place of this one, which it keeps.
 * @param {"restart" | "open"} type @param {object} fields @param {string} done
 */
export async function replaceRun(type, fields, done) {
  const answered = ask(type, fields);
  catchUp();
  await answered;
  setPlaying(true);
  notify("undo", "news", `${done} The earlier run is kept.`, { button: "Undo (U)", action: undo, seconds: 8 });
}

/** @param {import("./types.js").Start} how */
export function restart(how = "") {
  if (!store.level?.info.live) replaceRun("restart", { how }, "Started again.").catch(complain);
}

export function undo() {
  if (!store.level?.info.can_undo) return;
  setPlaying(false);
  dismiss("undo");
  ask("undo").catch(complain);
  catchUp();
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
  const ticks = isBehind ? 0 : Math.max(due, owedTicks);
  if (!isBehind && seekTo === null && ticks === 0 && now - askedAt < POLL_MS && askedLens === JSON.stringify(lens)) return;
  [busy, askedAt, askedLens, owedSeconds] = [true, now, JSON.stringify(lens), owedSeconds - due / store.rate];
  isBehind = !store.level;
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
  const isNews = frame.full && !store.isRecalled && (!store.level || frame.tick !== store.tick);
  if (fresh) await setLevel(await ask("level"), frame);
  // A page that comes to a world in its past must not play on, which might cut off the future.
  const isUnplayed = store.level?.info.recorded && frame.tick === frame.start && frame.branches === 0;
  if (isNews && frame.tick < frame.end && !isUnplayed) setPlaying(false);
  if (fresh || jumped) leaveLink();
  applyFrame(frame, jumped || fresh);
  if (showGame(frame.game)) setPlaying(false);
  if (fresh && !store.isRecalled && !store.named.has(store.chosen)) store.chosen = [...store.bodies.values()].find((body) => !body.about.player)?.about.name ?? "";
  store.isRecalled = false;
  if (frame.status) showStatus(frame.status, restart);
  if (frame.problems) {
    dismiss("reload");
    notify("refused", "warning", "The world refused something", { detail: listed(frame.problems), seconds: 8 });
  }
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
  const isOtherShape = old && (old.width !== level.width || old.depth !== level.depth || old.left !== level.left || old.top !== level.top);
  if (camera.fitted || isOtherShape || (!old && !store.isRecalled)) fit();
  setText("title", info.recorded ? `${info.title} · recording` : info.title);
  document.title = `${info.title} · npchost`;
  document.body.classList.toggle("playback-only", info.playback_only);
  document.body.classList.toggle("in-game", info.live);
  byId("leave").hidden = !info.can_leave;
  byId("settings").inert = info.live;
  byId("save").toggleAttribute("disabled", info.playback_only);
  dismiss("warnings");
  if (info.warnings) notify("warnings", "warning", "Warning", { detail: listed(info.warnings), closable: true });
}
