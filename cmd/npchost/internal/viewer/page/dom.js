// Small helpers for elements. Text only ever becomes a text node.

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

/** Leaves unchanged text alone, so that it can be selected. @param {string} id @param {string} text */
export function setText(id, text) {
  const element = byId(id);
  if (element.textContent !== text) element.textContent = text;
}

/** Leaves unchanged children alone, for the same reason. @param {string} id @param {Element[]} children */
export function setChildren(id, children) {
  const parent = byId(id);
  const same = children.length === parent.children.length && children.every((child, i) => child.isEqualNode(parent.children[i]));
  if (!same) parent.replaceChildren(...children);
}

/** @template {HTMLElement} E @param {E} element @param {string} colour */
export function toned(element, colour) {
  element.style.setProperty("--tone", colour);
  return element;
}

/** @param {string} id */
export const contextOf = (id) => /** @type {CanvasRenderingContext2D} */ (/** @type {HTMLCanvasElement} */ (byId(id)).getContext("2d"));

/**
 * Empties a canvas, gives it one pixel for each of the screen's, and has it draw in CSS pixels.
 * @param {CanvasRenderingContext2D} pen @param {number} width @param {number} height
 */
export function wipe(pen, width, height) {
  const [across, down] = [width, height].map((size) => Math.round(size * devicePixelRatio));
  if (pen.canvas.width !== across || pen.canvas.height !== down) Object.assign(pen.canvas, { width: across, height: down });
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.clearRect(0, 0, width + 1, height + 1);
  pen.lineCap = pen.lineJoin = "round";
  pen.textBaseline = "middle";
}

/** @param {string} base64 */
export function decode(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

/** @param {number} value @param {number} least @param {number} most */
export const clamp = (value, least, most) => Math.max(least, Math.min(most, value));

/** Whether an element takes what is typed. @param {EventTarget | null} element @returns {element is HTMLInputElement} */
export const isTextBox = (element) => element instanceof HTMLInputElement && ["text", "number", "search"].includes(element.type);

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));
