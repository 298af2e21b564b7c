// The socket to npchost. Each request gets one reply, in order.

const RETRY_MS = 1000;
const REPLACED = 4000;

/** Another page has the viewer while it is "taken", and has let go of it when it is "free". @typedef {"open" | "lost" | "taken" | "free"} LinkState */

/** The failure of every request while there is no connection. */
export class Offline extends Error {}

/** @type {WebSocket | undefined} */
let socket;
/** @type {{resolve: (reply: any) => void, reject: (error: Error) => void}[]} */
const waiting = [];

/** Trades the address's ticket, which works once, for the token. The address then holds that, so the page can be reloaded. */
export async function tradeTicket() {
  const ticket = new URLSearchParams(location.hash.slice(1)).get("ticket");
  if (!ticket) return;
  const reply = await fetch(`/token?ticket=${encodeURIComponent(ticket)}`, { method: "POST" });
  if (!reply.ok) throw new Error("This address works only once. Open the one that npchost printed.");
  history.replaceState(null, "", `#token=${await reply.text()}`);
}

const token = () => encodeURIComponent(new URLSearchParams(location.hash.slice(1)).get("token") ?? "");

/**
 * While another page has the viewer, asks whether that is still so.
 * @param {WebSocket} replaced @param {(state: LinkState) => void} onState
 */
async function watchTurn(replaced, onState) {
  const turn = await fetch(`/turn?token=${token()}`).then((reply) => reply.text()).catch(() => "");
  if (socket !== replaced) return;
  onState(turn === "taken" || turn === "free" ? turn : "lost");
  setTimeout(watchTurn, RETRY_MS, replaced, onState);
}

/**
 * Connects, and again after a loss. It gives way to another page, or the two would fight.
 * @param {(state: LinkState) => void} onState
 */
export function connect(onState) {
  if (socket && socket.readyState !== WebSocket.CLOSED) return;
  const own = new WebSocket(`ws://${location.host}/bridge?token=${token()}`);
  socket = own;
  socket.onopen = () => onState("open");
  socket.onmessage = (message) => {
    const reply = JSON.parse(message.data);
    const asker = waiting.shift();
    if (reply.type === "error") asker?.reject(new Error(reply.message));
    else asker?.resolve(reply);
  };
  socket.onclose = (closing) => {
    for (const asker of waiting.splice(0)) asker.reject(new Offline("There is no connection to npchost."));
    onState(closing.code === REPLACED ? "taken" : "lost");
    if (closing.code === REPLACED) setTimeout(watchTurn, RETRY_MS, own, onState);
    else setTimeout(connect, RETRY_MS, onState);
  };
}

export const isOnline = () => socket?.readyState === WebSocket.OPEN;

/** @param {string} type @param {object} fields @returns {Promise<any>} */
export function ask(type, fields = {}) {
  return new Promise((resolve, reject) => {
    if (!socket || !isOnline()) throw new Offline("There is no connection to npchost.");
    waiting.push({ resolve, reject });
    socket.send(JSON.stringify({ type, ...fields }));
  });
}
