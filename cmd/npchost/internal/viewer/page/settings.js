// The form that tunes the chosen NPC while it runs.

import { byId, clamp, isTextBox, make, messageOf, setText } from "./dom.js";
import { nudge } from "./driver.js";
import { ask } from "./link.js";
import { complain, notify } from "./notices.js";
import { store } from "./store.js";

/** @import { Mind, Setting, Tuning } from "./types.js" */
/** @typedef {HTMLInputElement | HTMLSelectElement} Control */

/** The form is built again only when this changes, so that a drag is not cut short. */
let shape = "";
/** @type {{row: HTMLElement, controls: Control[]}[]} */
let fields = [];
/** Why the latest change was refused, or "". */
let refusal = Promise.resolve("");

/** @param {string} name @param {Mind} mind */
export function showSettings(name, { settings, tuning }) {
  const next = JSON.stringify([name, settings.map((s) => [s.name, s.type, s.min, s.max, s.choices, s.help])]);
  if (next !== shape) {
    shape = next;
    fields = settings.map((setting) => {
      const controls = controlsFor(name, setting);
      for (const control of controls) control.ariaLabel = control.type === "range" ? `${setting.name} slider` : setting.name;
      const row = make("label", "setting", make("span", "clipped", setting.name), ...controls);
      row.title = setting.help ? `${setting.name}: ${setting.help}` : setting.name;
      return { row, controls };
    });
    byId("settings").replaceChildren(...fields.map((field) => field.row));
    setText("tune-error", "");
    refusal = Promise.resolve("");
  }
  settings.forEach((setting, i) => {
    fields[i].row.classList.toggle("tuned", Boolean(setting.tuned));
    for (const control of fields[i].controls) {
      if (control !== document.activeElement) showValue(control, setting);
    }
  });
  byId("reset").hidden = !tuning?.toml;
  setText("toml", tuning?.toml.trim() ?? "");
  setText("tune-note", tuning?.later ?? "");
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
    let before = "";
    control.onfocus = () => (before = control.value);
    control.onkeydown = ({ key }) => {
      if (key === "Escape" && isTextBox(control)) control.value = before;
      if (key === "Enter") control.blur();
    };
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
  const now = value === null ? clamp(0, min, max) : Number(value);
  const span = 2.5 * Math.abs(now) || 5;
  const most = sense ? Math.max(max, now) : Math.min(max, Math.ceil(span));
  const lowest = Math.max(min, now < 0 ? -span : 0);
  const step = type === "integer" ? 1 : 10 ** Math.floor(Math.log10((most - lowest) / 25 || 1));
  const least = Math.min(Math.ceil(lowest / step) * step, most);
  return { min: least.toPrecision(12), max: String(most), step: String(step) };
}

/** @param {string} npc @param {Setting} setting @param {() => unknown} read */
function set(npc, { name, sense }, read) {
  tune(npc, () => ({ [sense ? "senses" : "params"]: { [name]: read() } }));
}

/** @param {string} npc @param {() => object} change may throw, for what cannot be read */
function tune(npc, change) {
  const send = async () => {
    await ask("tune", { name: npc, ...change() });
    nudge();
    return "";
  };
  refusal = send().catch(messageOf);
  refusal.then((why) => setText("tune-error", why));
}

/** Asks the server, since the click that copies may be the one that ends the typing. */
async function copy() {
  const asked = tuningOf(store.chosen);
  // Safari lets only the click itself write, so the clipboard is given a promise.
  const text = asked.then(({ toml }) => new Blob([toml], { type: "text/plain" }));
  const [{ paste }] = await Promise.all([asked, text, navigator.clipboard.write([new ClipboardItem({ "text/plain": text })])]);
  notify("copied", "news", `Copied. ${paste}`, { seconds: 6 });
}

/** @param {string} name @returns {Promise<Tuning>} */
async function tuningOf(name) {
  const why = await refusal;
  refusal = Promise.resolve("");
  if (why) throw new Error(`Nothing was copied, since the last value was refused: ${why}`);
  const tuning = (await ask("inspect", { name })).mind?.tuning;
  if (!tuning?.toml) throw new Error(`Nothing of ${name} has been tuned yet, so there is nothing to copy.`);
  return tuning;
}

export function listenToSettings() {
  byId("reset").onclick = () => tune(store.chosen, () => ({ reset: true }));
  byId("copy").onclick = () => copy().catch(complain);
}
