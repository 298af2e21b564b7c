// The level's cells, and rays through them.

import { clamp, decode } from "./dom.js";

// The bits of a cell, as level.go sets them.
export const SOLID = 1;
export const OPAQUE = 2;
export const DEEP = 4;
export const SHALLOW = 8;
export const ROUGH = 16;
export const COVER = 32;
export const ELSEWHERE = 64;
export const NOTHING = 128;
export const WALL = SOLID | OPAQUE;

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
    this.cells = decode(info.cells ?? "");
    /** From 0 at the lowest to `steps` at the highest. @type {Uint8Array | Uint16Array | null} */
    this.heights = info.heights ? decode(info.heights) : null;
    this.steps = 255;
    /** The cells with the closed doors in them. */
    this.blocked = this.cells;
  }

  /** @param {import("./types.js").Door[]} doors */
  setDoors(doors) {
    this.blocked = this.cells.slice();
    for (const door of doors) {
      if (door.open || !this.holdsDoor(door)) continue;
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

  /** Returns the number of the cell under a point, or -1. @param {number} x @param {number} z */
  cellAt(x, z) {
    const [column, row] = [Math.floor((x - this.left) / this.size), Math.floor((z - this.top) / this.size)];
    return this.at(column, row) < 0 ? -1 : row * this.columns + column;
  }

  /** @param {number} cell */
  heightOf(cell) {
    const { lowest, highest } = this.info;
    return this.heights ? lowest + (this.heights[cell] / this.steps) * (highest - lowest) : 0;
  }

  /** Whether a point is on the floor that this is. A grid has no other. @type {(x: number, y: number, z: number) => boolean} */
  holds() {
    return true;
  }

  /** @param {import("./types.js").Door} door */
  holdsDoor({ from, to }) {
    return this.holds((from[0] + to[0]) / 2, Math.min(from[1], to[1]), (from[2] + to[2]) / 2);
  }

  /** Returns the point that a click at a place means, or null if there is no ground. @param {number} x @param {number} z */
  groundAt(x, z) {
    const cell = this.cellAt(x, z);
    return cell < 0 || this.cells[cell] & SOLID ? null : [x, z];
  }

  /** Says in words what is at a point, or "" outside the level. @param {number} x @param {number} z */
  describe(x, z) {
    const cell = this.cellAt(x, z);
    if (cell < 0) return "";
    const bits = this.cells[cell];
    const height = bits & DEEP ? 0 : this.heightOf(cell);
    return `${kindOf(bits)}${height ? `, height ${height.toFixed(1)}` : ""} (${x.toFixed(1)}, ${z.toFixed(1)})`;
  }

  /** Returns the level of `heights` above which the ground hides what is behind it. @param {number} y the body's */
  skyline(y) {
    const { lowest, highest } = this.info;
    return this.heights ? ((y + EYE_HEIGHT - lowest) / (highest - lowest)) * this.steps : Infinity;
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
