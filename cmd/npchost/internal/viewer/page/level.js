// The level's cells, and rays through them.

import { clamp, decode } from "./dom.js";

// The bits of a cell, as level.go sets them.
export const SOLID = 1;
export const OPAQUE = 2;
export const DEEP = 4;
export const SHALLOW = 8;
export const ROUGH = 16;
export const COVER = 32;

const EYE_HEIGHT = 1.5;

export class Level {
  /** @param {import("./types.js").LevelInfo} info */
  constructor(info) {
    this.info = info;
    this.columns = info.columns;
    this.rows = info.rows;
    this.size = info.cell_size;
    this.left = info.origin[0];
    this.top = info.origin[2];
    this.width = this.columns * this.size;
    this.depth = this.rows * this.size;
    this.cells = decode(info.cells);
    this.heights = info.heights ? decode(info.heights) : null;
    /** The cells with the closed doors in them. */
    this.blocked = this.cells;
  }

  /** @param {import("./types.js").Door[]} doors */
  setDoors(doors) {
    this.blocked = this.cells.slice();
    for (const door of doors) {
      if (door.open) continue;
      const bits = (door.passable ? 0 : SOLID) | (door.transparent || (door.cover ?? EYE_HEIGHT) < EYE_HEIGHT ? 0 : OPAQUE);
      const [left, top, right, bottom] = cornersOf(door);
      const [first, last] = [Math.floor((left - this.left) / this.size), Math.ceil((right - this.left) / this.size)];
      const end = Math.min(Math.ceil((bottom - this.top) / this.size), this.rows);
      for (let row = Math.max(Math.floor((top - this.top) / this.size), 0); row < end; row++) {
        for (let column = Math.max(first, 0); column < Math.min(last, this.columns); column++) this.blocked[row * this.columns + column] |= bits;
      }
    }
  }

  /** Returns a cell's bits, or -1 outside the level. @param {number} column @param {number} row */
  at(column, row) {
    return column < 0 || row < 0 || column >= this.columns || row >= this.rows ? -1 : this.cells[row * this.columns + column];
  }

  /** @param {number} x @param {number} z */
  isGround(x, z) {
    return !(this.at(Math.floor((x - this.left) / this.size), Math.floor((z - this.top) / this.size)) & SOLID);
  }

  /** Says in words what is at a point, or "" outside the level. @param {number} x @param {number} z */
  describe(x, z) {
    const [column, row] = [Math.floor((x - this.left) / this.size), Math.floor((z - this.top) / this.size)];
    const bits = this.at(column, row);
    if (bits < 0) return "";
    const { lowest, highest } = this.info;
    const height = this.heights && !(bits & DEEP) ? lowest + (this.heights[row * this.columns + column] / 255) * (highest - lowest) : 0;
    return `${kindOf(bits)}${height ? `, height ${height.toFixed(1)}` : ""} (${x.toFixed(1)}, ${z.toFixed(1)})`;
  }

  /** Returns the level of `heights` above which the ground hides what is behind it. @param {number} y the body's */
  skyline(y) {
    const { lowest, highest } = this.info;
    return this.heights ? ((y + EYE_HEIGHT - lowest) / (highest - lowest)) * 255 : Infinity;
  }

  /**
   * Returns how many metres sight travels along a direction of length 1.
   * @param {number} x @param {number} z @param {number} dx @param {number} dz @param {number} range @param {number} skyline
   */
  ray(x, z, dx, dz, range, skyline) {
    const { blocked, heights, columns, rows, size } = this;
    const u = (x - this.left) / size;
    const v = (z - this.top) / size;
    let column = Math.floor(u);
    let row = Math.floor(v);
    const perColumn = size / Math.abs(dx);
    const perRow = size / Math.abs(dz);
    let toColumn = dx === 0 ? Infinity : (dx > 0 ? column + 1 - u : u - column) * perColumn;
    let toRow = dz === 0 ? Infinity : (dz > 0 ? row + 1 - v : v - row) * perRow;
    for (;;) {
      const reach = Math.min(toColumn, toRow);
      if (reach >= range) return range;
      if (toColumn < toRow) {
        column += dx > 0 ? 1 : -1;
        toColumn += perColumn;
      } else {
        row += dz > 0 ? 1 : -1;
        toRow += perRow;
      }
      const cell = row * columns + column;
      if (column < 0 || row < 0 || column >= columns || row >= rows || blocked[cell] & OPAQUE || (heights && heights[cell] > skyline)) return reach;
    }
  }

  /** Returns the middle of the open cell that is nearest to a point. @param {number} x @param {number} z */
  nearestOpen(x, z) {
    const [u, v] = [clamp((x - this.left) / this.size, 0, this.columns), clamp((z - this.top) / this.size, 0, this.rows)];
    let [best, least] = [0, Infinity];
    for (let cell = 0; cell < this.blocked.length; cell++) {
      if (this.blocked[cell] & (SOLID | DEEP)) continue;
      const distance = ((cell % this.columns) + 0.5 - u) ** 2 + (Math.floor(cell / this.columns) + 0.5 - v) ** 2;
      if (distance < least) [best, least] = [cell, distance];
    }
    return [this.left + ((best % this.columns) + 0.5) * this.size, this.top + (Math.floor(best / this.columns) + 0.5) * this.size];
  }
}

/** Returns a door's left, top, right and bottom. @param {import("./types.js").Door} door */
export function cornersOf({ from, to }) {
  return [Math.min(from[0], to[0]), Math.min(from[2], to[2]), Math.max(from[0], to[0]), Math.max(from[2], to[2])];
}

/** @param {number} bits */
export function kindOf(bits) {
  if (bits & SOLID && bits & OPAQUE) return "wall";
  if (bits & COVER) return "low cover";
  if (bits & SOLID) return "glass";
  if (bits & OPAQUE) return "smoke";
  if (bits & DEEP) return "deep water";
  if (bits & SHALLOW) return "shallow water";
  return bits & ROUGH ? "rough ground" : "floor";
}
