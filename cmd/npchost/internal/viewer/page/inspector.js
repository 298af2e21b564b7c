// The panel about the chosen NPC.

import { isTable, written } from "./data.js";
import { byId, make, setChildren, setText, toned } from "./dom.js";
import { showAction, showFacts } from "./game.js";
import { ask } from "./link.js";
import { RED, colourOf, lookOf } from "./palette.js";
import { showSettings } from "./settings.js";
import { stateShown, store, timeOf, wake } from "./store.js";

/** @import { Cause, Inspection, Mind, Transition } from "./types.js" */

const MAX_ROWS = 60;
const MAX_CHARACTERS = 300;

/** The words for the event that changed a state. A % stands for whom or what it concerned. */
const CAUSES = new Map(Object.entries({
  seen: "saw %", lost: "lost sight of %", heard: "heard a noise", near: "someone came near", far: "someone left",
  contact: "touched %", timer: "its timer ran out", arrived: "it arrived", blocked: "blocked: %", signal: "signal: %",
  message: "it got a message", enter: "passed straight on", reloaded: "after a reload", tick: "on a tick",
  changed: "a fact changed", acted: "% ended",
}));

export async function refreshInspector() {
  /** @type {Inspection | null} */
  const inspection = store.chosen ? await ask("inspect", { name: store.chosen }) : null;
  if (JSON.stringify(inspection) !== JSON.stringify(store.inspection)) wake();
  store.inspection = inspection;
  byId("nobody").hidden = Boolean(inspection);
  byId("somebody").hidden = !inspection;
  if (!inspection) return;
  const { name, mind, transitions = [], log = [] } = inspection;
  const about = store.named.get(name)?.about;
  const said = store.speech.get(name)?.text;
  setText("npc-name", name);
  setText("npc-state", about ? stateShown(about) : "not here");
  toned(byId("npc-state"), about ? colourOf(about) : lookOf("").colour);
  const behaviour = about?.behaviour ?? "";
  setText("npc-about", !mind || /\.\w+$/.test(behaviour) ? behaviour : `${behaviour} · ${mind.file}`);
  setText("npc-line", said ? `“${said}”` : "");
  setChildren("transitions", transitions.map(transitionRow).reverse());
  showLog(log);
  byId("inspector").classList.toggle("mindless", !mind);
  if (mind) showMind(name, mind);
}

/** @param {Cause} event */
const inWords = ({ cause = "", about = "" }) => CAUSES.get(cause)?.replace("%", () => about) ?? cause;

/** @param {Transition} transition */
function transitionRow(transition) {
  const { tick, state, after } = transition;
  return make("div", "transition",
    make("span", "quiet", timeOf(tick)),
    toned(make("i", ""), lookOf(state).colour),
    make("span", "clipped", state || "removed"),
    make("span", "quiet", after ? `${inWords(after)}, then ${inWords(transition)}` : inWords(transition)));
}

/** @param {NonNullable<Inspection["log"]>} log */
function showLog(log) {
  byId("log-section").hidden = log.length === 0;
  setChildren("log", log.map(({ tick, value }) => make("div", "", make("span", "quiet", timeOf(tick)), make("span", "", value))).reverse());
}

/** @param {string} name @param {Mind} mind */
function showMind(name, mind) {
  const sights = (mind.answers ?? []).map(({ sees, verdict, why }) => {
    const row = answerRow(verdict, why);
    return sees ? toned(row, RED) : row;
  });
  const [, doing, why] = /^(standing still|resting|waiting for its turn|held up by others|walking|gliding):? (.*)$/s.exec(mind.doing) ?? ["", mind.doing, ""];
  const waits = (mind.sequence ?? []).map((line, depth) => answerRow(depth === 0 ? "waits at" : "called from", line));
  const notes = (mind.places.notes ?? []).map(([statement, detail]) => answerRow(statement, detail));
  if (sights.length === 0) sights.push(answerRow("has nobody to see", store.level?.info.live ? "the game has no player" : "press W, A, S or D to join in"));
  const { unheeded } = mind;
  if (unheeded) sights.push(answerRow(`${inWords(unheeded)} at ${timeOf(unheeded.tick)}, and ${unheeded.outcome}`, unheeded.why));
  setChildren("why", [...sights, answerRow(doing, why), ...waits, ...notes]);

  const timers = Object.entries(mind.timers).flatMap(([key, left]) => [make("dt", "timer", key ? `timer ${key}` : "timer"), make("dd", "timer", `${left.toFixed(2)} s left`)]);
  const { memory } = mind;
  const fields = isTable(memory) ? Object.entries(memory) : memory === null ? [] : [["memory", memory]];
  const rows = fields.slice(0, MAX_ROWS).flatMap(([key, value]) => [make("dt", "", String(key)), make("dd", "", written(value).slice(0, MAX_CHARACTERS))]);
  setChildren("memory", timers.length + rows.length > 0 ? [...timers, ...rows] : [make("dt", "", "nothing yet")]);

  const count = new Intl.NumberFormat("en", { notation: "compact" }).format;
  setText("budget", mind.budget ? `${mind.spent ? `last ${count(mind.spent)} · ` : ""}peak ${count(mind.peak)} of ${count(mind.budget)}` : "no call yet");
  byId("budget-peak").style.width = `${(100 * mind.peak) / (mind.budget || 1)}%`;
  showAction(mind.action);
  showFacts(mind.facts);
  showSettings(name, mind);
}

/** @param {string} verdict @param {string} why */
const answerRow = (verdict, why) => make("div", "answer", make("b", "", verdict), " ", make("span", "", why));
