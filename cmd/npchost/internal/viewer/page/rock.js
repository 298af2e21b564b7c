// The colours of ground and wall, which grids and floors share.

import { WALL } from "./level.js";

export const ROCK = [13, 17, 23];
/** High ground grows greener as well as lighter, so that it is not taken for wall. */
export const UPLAND = [0.7, 1, 0.55];

/** @type {Record<string, number[]>} */
export const COLOURS = {
  floor: [27, 34, 45],
  "rough ground": [33, 43, 42],
  wall: [62, 74, 94],
  "low cover": [72, 69, 66],
  glass: [48, 82, 98],
  smoke: [52, 53, 66],
  "deep water": [22, 58, 94],
  "shallow water": [28, 50, 72],
};

/** Returns how many cells each is from one that is not wall, up to a limit. @param {Uint8Array} cells @param {number} columns @param {number} deepest */
export function wallDepths(cells, columns, deepest) {
  const depths = cells.map((bits) => ((bits & WALL) === WALL ? deepest : 0));
  // One sweep from each end carries a depth on from the neighbours already passed.
  for (const way of [1, -1]) {
    for (let i = way > 0 ? 0 : cells.length - 1; i >= 0 && i < cells.length; i += way) {
      if (depths[i] <= 1) continue;
      const column = i % columns;
      for (let across = column > 0 ? -1 : 0; across <= (column < columns - 1 ? 1 : 0); across++) {
        depths[i] = Math.min(depths[i], (depths[i - way * columns + across] ?? deepest) + 1, depths[i + across] + 1);
      }
    }
  }
  return depths;
}
