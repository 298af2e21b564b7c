// Starts the page, and runs its one loop.

import { inView, resize } from "./camera.js";
import { byId } from "./dom.js";
import { catchUp, drive, setPlaying } from "./driver.js";
import { updateFloors } from "./floors.js";
import { listenToGamePanel } from "./game.js";
import { refreshInspector } from "./inspector.js";
import { followHero, heldInputs, listenToKeys } from "./keyboard.js";
import { listenToLeaving } from "./leaving.js";
import { ask, connect, isOnline, tradeTicket } from "./link.js";
import { drawMap } from "./map.js";
import { complain, dismiss, notify, notifyOnce } from "./notices.js";
import { listenToPointer, updatePointer } from "./pointer.js";
import { recall } from "./recall.js";
import { listenToSearch } from "./search.js";
import { listenToSettings } from "./settings.js";
import { ease, store, wake } from "./store.js";
import { drawTimeline, listenToTimeline, refreshTimeline } from "./timeline.js";
import { buildToolbar, updateToolbar } from "./toolbar.js";

const PANEL_MS = 90;
const MAX_GHOSTS = 24;

/** @param {import("./link.js").LinkState} state */
function showConnection(state) {
  document.body.classList.toggle("offline", state !== "open");
  if (state === "open") {
    dismiss("link");
    catchUp();
  } else if (state === "lost") {
    notifyOnce("link", "error", "No connection to npchost. Trying again…", { detail: "If you have started it anew, open the whole address that it printed." });
  } else {
    const title = state === "taken" ? "The viewer is now open in another tab." : "The other tab has closed.";
    notifyOnce("link", "warning", title, { button: "Use this one", action: () => connect(showConnection) });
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
  updatePointer();
}

const stage = byId("stage");
new ResizeObserver(() => resize(stage.clientWidth, stage.clientHeight)).observe(stage);
addEventListener("resize", wake);
addEventListener("hashchange", () => location.reload()); // a new token on the same port
setPlaying(true);
recall();
buildToolbar();
listenToGamePanel();
listenToKeys();
listenToLeaving();
listenToPointer();
listenToSearch();
listenToSettings();
listenToTimeline();
tradeTicket().then(() => connect(showConnection), (error) => notify("link", "error", error.message));
refreshPanels();
requestAnimationFrame((now) => frame(now, now));
