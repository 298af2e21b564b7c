// The form that tunes the chosen NPC while it runs.

import { byId, make, setText } from "./dom.js";
import { nudge } from "./driver.js";
import { ask } from "./link.js";
import { complain, notify } from "./notices.js";
import { store } from "./store.js";

/** @import { Mind, Setting } from "./types.js" */
/** @typedef {HTMLInputElement | HTMLSelectElement} Control */

/** The form is built again only when this changes, so that a drag is not cut short. */
let shape = "";
/** @type {{row: HTMLElement, controls: Control[]}[]} */
let fields = [];

/** @param {string} name @param {Mind} mind */
export function showSettings(name, { settings, toml }) {
  const next = JSON.stringify([name, settings.map((s) => [s.name, s.type, s.min, s.max, s.choices, s.help])]);
  if (next !== shape) {
    shape = next;
    fields = settings.map((setting) => {
      const controls = controlsFor(name, setting);
      const row = make("label", "setting", make("span", "clipped", setting.name), ...controls);
      row.title = setting.help ? `${setting.name}: ${setting.help}` : setting.name;
      return { row, controls };
    });
    byId("settings").replaceChildren(...fields.map((field) => field.row));
    setText("tune-error", "");
  }
  settings.forEach((setting, i) => {
    fields[i].row.classList.toggle("tuned", Boolean(setting.tuned));
    for (const control of fields[i].controls) {
      if (control !== document.activeElement) showValue(control, setting);
    }
  });
  byId("reset").hidden = !settings.some((setting) => setting.tuned);
  setText("toml", toml);
}

/** @param {Control} control @param {Setting} setting */
function showValue(control, { type, value }) {
  if (control instanceof HTMLInputElement && control.type === "checkbox") control.checked = value === true;
  else if (value === null) control.value = "";
  else control.value = typeof value === "string" && type !== "any" ? value : JSON.stringify(value);
}

/** @param {string} npc who may no longer be the chosen one when typing ends @param {Setting} setting @returns {Control[]} */
function controlsFor(npc, setting) {
  /** @param {string} type @param {(input: HTMLInputElement) => unknown} read */
  function input(type, read) {
    const control = Object.assign(make("input", ""), { type, name: setting.name, spellcheck: false });
    control.addEventListener(type === "range" && !setting.slow ? "input" : "change", () => set(npc, setting, () => read(control)));
    control.onkeydown = (event) => void (event.key === "Enter" && control.blur());
    return control;
  }
  const { type, choices } = setting;
  if (type === "boolean") return [input("checkbox", (box) => box.checked)];
  if (type === "number" || type === "integer") {
    const slider = Object.assign(input("range", numberIn), sliderRange(setting));
    return [slider, Object.assign(input("number", numberIn), { step: type === "integer" ? "1" : "any" })];
  }
  if (!["string", "path", "zone", "post"].includes(type)) return [input("text", (box) => (box.value.trim() ? JSON.parse(box.value) : null))];
  if (type === "string" && !choices) return [input("text", (box) => box.value)];
  const menu = make("select", "", new Option("default", ""), ...(choices ?? []).map((choice) => new Option(choice, choice)));
  menu.name = setting.name;
  menu.onchange = () => {
    set(npc, setting, () => menu.value || null);
    menu.blur();
  };
  return [menu];
}

/** @param {HTMLInputElement} box */
function numberIn(box) {
  if (!Number.isFinite(box.valueAsNumber)) throw new Error(`${box.name} must be a number`);
  return box.valueAsNumber;
}

/** A declared range is often far wider than is useful, so a slider covers a few times the value. @param {Setting} setting */
function sliderRange({ type, value, sense, min = -Infinity, max = Infinity }) {
  const now = Number(value);
  const span = 2.5 * Math.abs(now) || 5;
  const most = sense ? Math.max(max, now) : Math.min(max, Math.ceil(span));
  const step = type === "integer" ? 1 : 10 ** Math.floor(Math.log10(Math.abs(most) / 25 || 1));
  const least = Math.ceil(Math.max(min, now < 0 ? -span : 0) / step) * step;
  return { min: least.toPrecision(6), max: String(most), step: String(step) };
}

/** @param {string} npc @param {Setting} setting @param {() => unknown} read */
function set(npc, { name, sense }, read) {
  tune(npc, () => ({ [sense ? "senses" : "params"]: { [name]: read() } }));
}

/** @param {string} npc @param {() => object} change may throw, for what cannot be read */
async function tune(npc, change) {
  try {
    await ask("tune", { name: npc, ...change() });
    setText("tune-error", "");
    nudge();
  } catch (error) {
    setText("tune-error", error instanceof Error ? error.message : String(error));
  }
}

export function listenToSettings() {
  byId("reset").onclick = () => tune(store.chosen, () => ({ reset: true }));
  byId("copy").onclick = () => {
    const done = () => notify("copied", "news", `Copied. Paste it into the [[npc]] table of ${store.chosen}.`, { seconds: 4 });
    navigator.clipboard.writeText(byId("toml").textContent ?? "").then(done, complain);
  };
}
