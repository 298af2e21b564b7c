// The box that finds NPCs by name, state and behaviour. The timeline lists them.

import { byId } from "./dom.js";
import { choose } from "./driver.js";
import { ask } from "./link.js";
import { complain } from "./notices.js";
import { store } from "./store.js";

const box = /** @type {HTMLInputElement} */ (byId("search"));
/** Which of the matches Enter chooses next. */
let next = 0;

export function beginSearch() {
  box.focus();
  box.select();
}

async function chooseNext() {
  const match = (/** @type {number} */ first) => ask("lanes", { first, count: 1, find: store.search });
  const wanted = next++;
  let reply = await match(wanted);
  if (wanted >= reply.total) {
    next = 1;
    reply = await match(0);
  }
  if (reply.lanes.length > 0) choose(reply.lanes[0].name, true);
}

export function listenToSearch() {
  box.value = store.search;
  box.oninput = () => {
    store.search = box.value;
    next = 0;
  };
  box.onkeydown = ({ key }) => {
    if (key === "Enter") chooseNext().catch(complain);
  };
}
