// Plain data as text.

/** @param {unknown} value @returns {value is Record<string, unknown>} */
export const isTable = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

/** Writes plain data briefly, with a point as (x, z). @param {unknown} value @returns {string} */
export function written(value) {
  if (typeof value === "number") return String(Number(value.toFixed(2)));
  if (Array.isArray(value)) return `[${value.map(written).join(", ")}]`;
  if (!isTable(value)) return JSON.stringify(value);
  if (/^x,(y,)?z$/.test(Object.keys(value).join())) return `(${written(value.x)}, ${written(value.z)})`;
  return `{ ${Object.entries(value).map(([key, field]) => `${key} = ${written(field)}`).join(", ")} }`;
}

/** Reads what a user has typed: JSON, or else the text itself. Nothing is null. @param {string} text @returns {unknown} */
export function typed(text) {
  try {
    return JSON.parse(text.trim() || "null");
  } catch (error) {
    if (/^\s*["[{]/.test(text)) throw error;
    return text.trim();
  }
}
