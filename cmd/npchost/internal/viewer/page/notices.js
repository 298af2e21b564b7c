// Messages over the map. Each has a key, and replaces the last with that key.

import { byId, make, messageOf } from "./dom.js";
import { Offline } from "./link.js";

/** @typedef {"news" | "warning" | "error"} Tone */
/** @typedef {{detail?: string, seconds?: number, button?: string, action?: () => void, closable?: boolean}} More */

const MAX_PROBLEMS = 5;

/** @type {Map<string, HTMLElement>} */
const showing = new Map();
/** What each standing notice says, even if the user has closed it. @type {Map<string, string>} */
const standing = new Map();

/** @param {string} key */
function close(key) {
  showing.get(key)?.remove();
  showing.delete(key);
}

/** @param {string} key */
export function dismiss(key) {
  close(key);
  standing.delete(key);
}

/** @param {string} key @param {Tone} tone @param {string} title @param {More} more */
export function notify(key, tone, title, { detail, seconds, button, action, closable } = {}) {
  close(key);
  const notice = make("div", `notice ${tone}`, make("b", "", title));
  if (button) notice.append(Object.assign(make("button", "", button), { onclick: action }));
  if (closable) notice.append(Object.assign(make("button", "", "Close"), { onclick: () => close(key) }));
  if (detail) notice.append(make("pre", "", detail));
  if (seconds) setTimeout(() => showing.get(key) === notice && close(key), seconds * 1000);
  showing.set(key, notice);
  byId("notices").append(notice);
}

/** Tells of something that lasts. Saying the same again changes nothing. @type {typeof notify} */
export function notifyOnce(key, tone, title, more = {}) {
  const text = JSON.stringify([title, more]);
  if (standing.get(key) !== text) notify(key, tone, title, more);
  standing.set(key, text);
}

/** Shows why a request failed. A lost connection has its own notice. @param {unknown} error */
export function complain(error) {
  if (error instanceof Offline) return;
  notify("request", "error", "That did not work", { detail: messageOf(error), seconds: 12, closable: true });
}

/** @param {import("./types.js").Problem[]} problems */
export function listed(problems) {
  const lines = problems.slice(0, MAX_PROBLEMS).flatMap(({ message, traceback = [] }) => [message, ...traceback.slice(0, 4).map((call) => `    ${call}`)]);
  if (problems.length > MAX_PROBLEMS) lines.push(`and ${problems.length - MAX_PROBLEMS} more`);
  return lines.join("\n");
}
