// Messages over the map. Each has a key, and replaces the last with that key.

import { byId, make } from "./dom.js";
import { Offline } from "./link.js";

/** @import { Problem, Status } from "./types.js" */

const MAX_PROBLEMS = 5;

/** @type {Map<string, HTMLElement>} */
const showing = new Map();

/** @param {string} key */
export function dismiss(key) {
  showing.get(key)?.remove();
  showing.delete(key);
}

/**
 * @param {string} key
 * @param {"news" | "warning" | "error"} tone
 * @param {string} title
 * @param {{detail?: string, seconds?: number, button?: string, action?: () => void}} more
 */
export function notify(key, tone, title, { detail, seconds, button, action } = {}) {
  dismiss(key);
  const notice = make("div", `notice ${tone}`, make("b", "", title));
  if (button) notice.append(Object.assign(make("button", "", button), { onclick: action ?? (() => dismiss(key)) }));
  if (detail) notice.append(make("pre", "", detail));
  if (seconds) setTimeout(() => showing.get(key) === notice && dismiss(key), seconds * 1000);
  showing.set(key, notice);
  byId("notices").append(notice);
}

/** Shows why a request failed. A lost connection has its own notice. @param {unknown} error */
export function complain(error) {
  if (error instanceof Offline) return;
  notify("request", "error", "That did not work", { detail: error instanceof Error ? error.message : String(error), seconds: 12, button: "Close" });
}

/** @param {Problem[]} problems */
export function listed(problems) {
  const lines = problems.slice(0, MAX_PROBLEMS).flatMap(({ message, traceback = [] }) => [message, ...traceback.slice(0, 4).map((call) => `    ${call}`)]);
  if (problems.length > MAX_PROBLEMS) lines.push(`and ${problems.length - MAX_PROBLEMS} more`);
  return lines.join("\n");
}

/** @type {number | undefined} */
let reloadsSeen;
let warningsSeen = "";

/** @param {Status} status @param {() => void} restart */
export function showStatus({ reloads, errors, need_restart: needRestart, faults, warnings = [] }, restart) {
  if (reloads > (reloadsSeen ?? reloads)) notify("reload", "news", "Reloaded", { seconds: 2.5 });
  reloadsSeen = reloads;
  ["errors", "restart", "faults"].forEach(dismiss);
  if (errors) {
    dismiss("reload");
    notify("errors", "error", "Not reloaded. The old code runs on.", { detail: listed(errors) });
  }
  if (needRestart) notify("restart", "warning", `Start again to see the change to ${needRestart.join(", ")}.`, { button: "Start again", action: restart });
  showWarnings(warnings.join("\n"));
  if (faults) {
    const detail = listed(faults.map(({ message, traceback, npc, count }) => ({
      message: npc ? `${message} (${npc}${count > 1 ? ` and ${count - 1} more` : ""})` : message, traceback,
    })));
    notify("faults", "error", "A plugin failed. Its NPC rests, then goes on without that event.", { detail, button: "Close" });
  }
}

/** Once closed, they stay so until there is another. @param {string} detail */
function showWarnings(detail) {
  if (!detail) dismiss("notes");
  else if (detail !== warningsSeen) notify("notes", "warning", "The world runs on, but note this.", { detail, button: "Close" });
  warningsSeen = detail;
}
