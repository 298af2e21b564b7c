// The buttons, and recordings as files.

import { fit, zoom } from "./camera.js";
import { byId, decode, make, setText } from "./dom.js";
import { replaceRun, restart, seekBy, setPlaying } from "./driver.js";
import { stepOnce } from "./keyboard.js";
import { ask } from "./link.js";
import { complain, dismiss, notify } from "./notices.js";
import { hero, store, timeOf, wake } from "./store.js";

/** The bridge takes 32 MiB in a request, and base64 adds a third. */
const MAX_RECORDING_BYTES = 23 << 20;

/** @type {[number, string][]} */
const SPEEDS = [[0.25, "¼×"], [0.5, "½×"], [1, "1×"], [2, "2×"], [4, "4×"]];

/** @type {[keyof typeof store.layers, string][]} */
const LAYERS = [
  ["cones", "View cones"], ["routes", "Routes"], ["last", "Last known positions"], ["markers", "Paths, zones and posts"],
  ["names", "Names"], ["speech", "Speech"], ["noises", "Noises"], ["ghosts", "Ghosts of the last run"], ["heights", "Heights"],
  ["links", "Links, drops and jumps"], ["darkness", "Light and dark"], ["navmesh", "Navigation mesh"],
];

export function buildToolbar() {
  const file = /** @type {HTMLInputElement} */ (byId("file"));
  const clicks = {
    restart, fit, save, step: stepOnce, back: () => seekBy(-1), play: () => setPlaying(!store.playing),
    "zoom-in": () => zoom(1.4), "zoom-out": () => zoom(1 / 1.4), open: () => file.click(), leave: () => restart("scene"),
  };
  for (const [id, action] of Object.entries(clicks)) byId(id).onclick = () => action();
  byId("speeds").append(...SPEEDS.map(speedButton));
  byId("layers").append(...LAYERS.map(layerSwitch));
  file.onchange = () => {
    open(file.files?.[0]);
    file.value = "";
  };
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    open(event.dataTransfer?.files[0]);
  });
  addEventListener("click", ({ target, detail }) => {
    if (!(target instanceof Element)) return;
    // After a click, Space should pause and not press the button again.
    if (detail > 0) /** @type {HTMLElement | null} */ (target.closest("button, summary, [type=checkbox], [type=range]"))?.blur();
  });
}

/** @param {[number, string]} choice */
function speedButton([speed, label]) {
  const button = make("button", "", label);
  button.ariaLabel = `${speed} times the speed`;
  button.ariaPressed = String(speed === store.speed);
  button.onclick = () => {
    store.speed = speed;
    for (const other of byId("speeds").children) other.ariaPressed = String(other === button);
  };
  return button;
}

/** @param {[keyof typeof store.layers, string]} choice */
function layerSwitch([layer, label]) {
  const box = Object.assign(make("input", ""), { type: "checkbox", name: layer, checked: store.layers[layer] });
  box.onchange = () => {
    store.layers[layer] = box.checked;
    wake();
  };
  return make("label", "", box, label);
}

export function updateToolbar() {
  setText("time", timeOf(store.tick));
  setText("tick", `tick ${store.tick}`);
  setText("move-hint", hero() ? "move" : "join in");
}

/** @param {string} title @param {() => Promise<void>} work */
function whileShowing(title, work) {
  notify("work", "news", title);
  work().catch(complain).finally(() => dismiss("work"));
}

function save() {
  whileShowing("Making the recording…", async () => {
    const { recording } = await ask("record");
    const href = URL.createObjectURL(new Blob([decode(recording)]));
    Object.assign(make("a", ""), { href, download: `${store.level?.info.title.replace(/\.[^.]*$/, "")}.rec` }).click();
    setTimeout(URL.revokeObjectURL, 60_000, href);
  });
}

/** @param {File | undefined} file */
function open(file) {
  if (!file) return;
  whileShowing("Opening the recording…", async () => {
    if (file.size > MAX_RECORDING_BYTES) throw new Error(`${file.name} is over 23 MiB. Open it with: npchost view ${file.name}`);
    const bytes = new Uint8Array(await file.arrayBuffer());
    let text = "";
    for (let i = 0; i < bytes.length; i += 8192) text += String.fromCharCode(...bytes.subarray(i, i + 8192));
    await replaceRun("open", { name: file.name, recording: btoa(text) }, `Opened ${file.name}.`);
  });
}
