// The panel in which the user stands in for the game: facts, signals and the ends of actions.

import { typed, written } from "./data.js";
import { byId, make, messageOf, setChildren, setText } from "./dom.js";
import { send } from "./driver.js";
import { hero, store } from "./store.js";

/** @import { Act, FactSheet } from "./types.js" */

const MAX_ROWS = 60;
const MAX_CHARACTERS = 300;

/** @param {string} id */
const field = (id) => /** @type {HTMLInputElement} */ (byId(id));

/** @param {Act | undefined} action */
export function showAction(action) {
  byId("action-buttons").hidden = !action;
  if (!action) {
    setText("action", "none");
    return;
  }
  const { name, target, elapsed, seconds, performed } = action;
  const time = performed ? `${elapsed.toFixed(1)} s, until the game ends it` : `${elapsed.toFixed(1)} of ${seconds.toFixed(1)} s`;
  setText("action", `${name}${target ? ` at ${target}` : ""} · ${time}`);
}

/** @param {FactSheet[]} sheets */
export function showFacts(sheets) {
  const rows = sheets.flatMap(({ of, facts }) => Object.entries(facts ?? {}).slice(0, MAX_ROWS).flatMap(([key, value]) => factRow(of, key, value)));
  setChildren("facts", rows.length > 0 ? rows : [make("dt", "", "none yet")]);

  const menu = /** @type {HTMLSelectElement} */ (byId("fact-of"));
  const [shown, chosen] = [[...menu.options].map(({ value }) => value), menu.value];
  if (shown.length === sheets.length && sheets.every(({ of }) => shown.includes(of))) return;
  menu.replaceChildren(...sheets.map(({ of }) => new Option(of || "world", of, false, of === chosen)));
}

/** @param {string} of @param {string} key @param {unknown} value */
function factRow(of, key, value) {
  const name = make("dt", "", of ? `${of}: ${key}` : key);
  Object.assign(name.dataset, { of, key, value: JSON.stringify(value) });
  name.title = "Click to change it";
  return [name, make("dd", "", written(value).slice(0, MAX_CHARACTERS))];
}

/** @param {string} id of a form @param {() => object} input may throw, for what cannot be read */
function onSubmit(id, input) {
  byId(id).onsubmit = (event) => {
    event.preventDefault();
    try {
      send(input());
      setText("game-error", "");
      if (document.activeElement instanceof HTMLElement) document.activeElement.blur(); // so that the keys play again
    } catch (error) {
      setText("game-error", messageOf(error));
    }
  };
}

/** @param {boolean} failed */
function finish(failed) {
  const action = store.inspection?.mind?.action;
  if (action) send({ finish: { name: action.npc, id: action.id, failed } });
}

export function listenToGamePanel() {
  byId("finish").onclick = () => finish(false);
  byId("fail").onclick = () => finish(true);
  byId("facts").onclick = ({ target }) => {
    if (!(target instanceof HTMLElement) || target.dataset.key === undefined) return;
    for (const part of ["of", "key", "value"]) field(`fact-${part}`).value = target.dataset[part] ?? "";
    field("fact-value").select();
  };
  onSubmit("set-fact", () => ({ set_fact: { of: field("fact-of").value, key: field("fact-key").value.trim(), value: typed(field("fact-value").value) } }));
  onSubmit("send-signal", () => ({
    signal: { name: field("signal-name").value.trim(), to: store.chosen, from: hero()?.about.name, data: typed(field("signal-data").value) },
  }));
}
