// Starts the page, and runs its one loop.

import { inView, resize } from "./camera.js";
import { byId } from "./dom.js";
import { drive, setPlaying } from "./driver.js";
import { updateFloors } from "./floors.js";
import { listenToGamePanel } from "./game.js";
import { refreshInspector } from "./inspector.js";
import { followHero, heldInputs, listenToKeys } from "./keyboard.js";
import { ask, connect, isOnline, tradeTicket } from "./link.js";
import { drawMap } from "./map.js";
import { complain, dismiss, notify } from "./notices.js";
import { listenToPointer } from "./pointer.js";
import { listenToSettings } from "./settings.js";
import { ease, store, wake } from "./store.js";
import { drawTimeline, listenToTimeline, refreshTimeline } from "./timeline.js";
import { buildToolbar, updateToolbar } from "./toolbar.js";

const PANEL_MS = 90;
const MAX_GHOSTS = 24;

/** @param {"open" | "lost" | "replaced"} state */
function showConnection(state) {
  const wasOffline = document.body.classList.contains("offline");
  document.body.classList.toggle("offline", state !== "open");
  if (state === "open") {
    dismiss("link");
  } else if (state === "replaced") {
    notify("link", "warning", "The viewer is now open in another tab.", { button: "Use this one", action: () => connect(showConnection) });
  } else if (!wasOffline) {
    notify("link", "error", "No connection to npchost. Trying again…", { detail: "If you have started it anew, open the whole address that it printed." });
  }
}

let ghostsOf = "";

async function refreshGhosts() {
  const key = JSON.stringify([store.level?.info.run, store.branches, store.chosen]);
  if (key === ghostsOf || store.branches === 0) return;
  const others = [...store.bodies.values()].filter((body) => body.about.name !== store.chosen && inView(body.x, body.z, 0));
  const names = [store.chosen, ...others.filter((body) => body.about.player || others.length < MAX_GHOSTS).map((body) => body.about.name)];
  ({ ghosts: store.ghosts } = await ask("ghosts", { names }));
  ghostsOf = key;
  wake();
}

async function refreshPanels() {
  if (isOnline() && store.level && !document.hidden) await Promise.all([refreshInspector(), refreshTimeline(), refreshGhosts()]).catch(complain);
  setTimeout(refreshPanels, PANEL_MS);
}

/** @param {number} before @param {number} now */
function frame(before, now) {
  requestAnimationFrame((next) => frame(now, next));
  drive(now, now - before, heldInputs);
  // The frame that follows a wake is drawn however late it comes.
  if (before > store.awakeUntil) return;
  ease(now - before);
  followHero();
  updateFloors();
  drawMap();
  drawTimeline();
  updateToolbar();
}

const stage = byId("stage");
new ResizeObserver(() => resize(stage.clientWidth, stage.clientHeight)).observe(stage);
addEventListener("resize", wake);
addEventListener("hashchange", () => location.reload()); // a new token on the same port
buildToolbar();
listenToGamePanel();
listenToKeys();
listenToPointer();
listenToSettings();
listenToTimeline();
setPlaying(true);
tradeTicket().then(() => connect(showConnection), (error) => notify("link", "error", error.message));
refreshPanels();
requestAnimationFrame((now) => frame(now, now));
