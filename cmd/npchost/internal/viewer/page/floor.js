// One floor of a level of triangles. Its cells are the pixels of a plan that the server has drawn.

import { ELSEWHERE, Level, NOTHING, SOLID } from "./level.js";

/** @import { FloorInfo, LevelInfo, Storey } from "./types.js" */

/** Something this many metres from the stairs that are drawn is on them. */
const ON_STAIRS = 0.7;

export class Floor extends Level {
  /** @param {LevelInfo} info @param {number} index @param {FloorInfo} drawing */
  constructor(info, index, drawing) {
    super({ ...info, ...drawing });
    this.index = index;
    this.storey = /** @type {Storey[]} */ (info.floors)[index];
    this.heights = new Uint16Array(/** @type {Uint8Array} */ (this.heights).buffer);
    this.steps = 65535;
    this.walls = drawing.walls ?? [];
    this.polygons = drawing.polygons ?? [];
  }

  /** @param {number} x @param {number} y @param {number} z */
  holds(x, y, z) {
    if (y >= this.storey.from && y < this.storey.to) return true;
    const ground = this.groundAt(x, z);
    return ground !== null && Math.abs(ground[1] - y) < ON_STAIRS;
  }

  /** @param {number} x @param {number} z */
  groundAt(x, z) {
    const cell = this.cellAt(x, z);
    return cell < 0 || this.cells[cell] ? null : [x, this.heightOf(cell), z];
  }

  /** @param {number} x @param {number} z */
  describe(x, z) {
    const cell = this.cellAt(x, z);
    if (cell < 0) return "";
    const bits = this.cells[cell];
    const surface = `${bits & ELSEWHERE ? "off this floor" : "floor"}, height ${inMetres(this.heightOf(cell))}`;
    return `${bits & SOLID ? "wall" : bits & NOTHING ? "no ground" : surface} (${x.toFixed(1)}, ${z.toFixed(1)})`;
  }

  /** Returns the nearest corner or middle of a polygon of the navigation mesh. @param {number} x @param {number} z */
  nearestOpen(x, z) {
    let [best, least] = [[x, this.storey.height, z], Infinity];
    for (const outline of this.polygons) {
      const corners = Array.from({ length: outline.length / 2 }, (_, i) => outline.slice(2 * i, 2 * i + 2));
      const middle = [0, 1].map((axis) => corners.reduce((sum, corner) => sum + corner[axis], 0) / corners.length);
      for (const [east, south] of [middle, ...corners]) {
        const [ground, distance] = [this.groundAt(east, south), Math.hypot(east - x, south - z)];
        if (ground && distance < least && !this.blocked[this.cellAt(east, south)]) [best, least] = [ground, distance];
      }
    }
    return best;
  }
}

/** Writes a height with one decimal, and never as -0.0. @param {number} y */
export const inMetres = (y) => (Math.round(y * 10) / 10 + 0).toFixed(1);
