// What the server says of reloads, faults and the code that runs.

import { byId, setText } from "./dom.js";
import { dismiss, listed, notify, notifyOnce } from "./notices.js";
import { store } from "./store.js";

/** @import { Fault, Start, Status } from "./types.js" */

/** @type {Record<Start, string>} */
const STARTS = { "": "Start again", without_save: "Start without the save", scene: "Leave the recording" };

/** @type {number | undefined} */
let reloadsSeen;

/** @param {Status} status @param {(how: Start) => void} restart */
export function showStatus({ reloads, errors, need_restart: needs, faults, warnings, code = "", ghost = "" }, restart) {
  if (reloads > (reloadsSeen ?? reloads)) notify("reload", "news", "Reloaded", { seconds: 2.5 });
  reloadsSeen = reloads;
  if (errors || needs) dismiss("reload");

  if (errors) notifyOnce("errors", "error", "Not reloaded. The old code runs on.", { detail: listed(errors) });
  else dismiss("errors");

  if (needs) {
    const more = { button: STARTS[needs.how], action: () => restart(needs.how), closable: true };
    notifyOnce("restart", "warning", `${STARTS[needs.how]} to see the change to ${needs.parts.join(", ")}.`, more);
  } else {
    dismiss("restart");
  }

  if (warnings) notifyOnce("notes", "warning", "The world runs on, but note this.", { detail: warnings.join("\n"), closable: true });
  else dismiss("notes");

  if (faults) showFaults(faults);
  else dismiss("faults");

  showName("code", code && `Running ${code}`);
  showName("ghost", ghost && `Ghosts show ${ghost}`);
}

/** @param {string} id @param {string} text which may be too long to show whole */
function showName(id, text) {
  setText(id, text);
  byId(id).title = text;
}

/** @param {Fault[]} faults */
function showFaults(faults) {
  const problems = faults.map(({ message, traceback, npc, count }) => ({ message: `${message} (${npc}${count > 1 ? ` and ${count - 1} more` : ""})`, traceback }));
  const detail = `${listed(problems)}\n${store.level?.info.how_to_mend ?? ""}`.trim();
  notifyOnce("faults", "error", "A plugin failed. Its NPC rests, then goes on without that event.", { detail, closable: true });
}
