// The ground, on a canvas of its own that is drawn again only when the view changes.

import { camera, screenX, screenY, worldAt } from "./camera.js";
import { clamp, contextOf, wipe } from "./dom.js";
import { Floor } from "./floor.js";
import { COVER, DEEP, ROUGH, SHALLOW, SOLID, WALL, kindOf } from "./level.js";
import { drawLines, paintFloor } from "./plan.js";
import { COLOURS, ROCK, UPLAND, wallDepths } from "./rock.js";
import { store } from "./store.js";

/** @import { Level } from "./level.js" */

/** Cells smaller than this many pixels get no edges or texture. */
const DETAIL_PIXELS = 7;
/** Rock fades into the page between these depths in cells, so that the floor stands out. */
const FADE_FROM = 1;
const FADE_TO = 9;

const pen = contextOf("terrain");
/** One pixel for each cell. */
const bitmap = document.createElement("canvas");
/** @type {Level | null} */
let painted = null;
let paintedHeights = false;
let drawnView = "";
/** Going back to a floor paints nothing anew. @type {WeakMap<Level, {image: ImageData, shaded: boolean}>} */
const images = new WeakMap();

/** @param {Level} level */
export function drawTerrain(level) {
  if (painted !== level || paintedHeights !== store.layers.heights) {
    [painted, paintedHeights, drawnView] = [level, store.layers.heights, ""];
    Object.assign(bitmap, { width: level.columns, height: level.rows });
    bitmap.getContext("2d")?.putImageData(imageOf(level), 0, 0);
  }
  const view = [camera.x, camera.z, camera.scale, camera.width, camera.height, devicePixelRatio, store.layers.navmesh].join();
  if (view === drawnView) return;
  drawnView = view;
  wipe(pen, camera.width, camera.height);
  const cell = level.size * camera.scale;
  pen.imageSmoothingEnabled = level instanceof Floor || cell * devicePixelRatio < 2;
  pen.drawImage(bitmap, screenX(level.left), screenY(level.top), level.columns * cell, level.rows * cell);
  if (level instanceof Floor) drawLines(pen, level);
  else if (cell >= DETAIL_PIXELS) drawDetail(level, cell);
}

/** @param {Level} level */
function imageOf(level) {
  const kept = images.get(level);
  if (kept?.shaded === paintedHeights) return kept.image;
  const image = new ImageData(level.columns, level.rows);
  if (level instanceof Floor) paintFloor(level, image);
  else paintGrid(level, image);
  images.set(level, { image, shaded: paintedHeights });
  return image;
}

/** @param {Level} level @param {ImageData} image */
function paintGrid({ cells, columns, heights, info }, image) {
  const colours = Array.from({ length: 256 }, (_, bits) => COLOURS[kindOf(bits)]);
  // A low step stays faint, and a hill takes the whole range.
  const contrast = Math.min(14 + (info.highest - info.lowest) * 10, 48) / 255;
  const depths = wallDepths(cells, columns, FADE_TO);
  for (let i = 0; i < cells.length; i++) {
    const fade = Math.max(depths[i] - FADE_FROM, 0) / (FADE_TO - FADE_FROM);
    const colour = colours[cells[i]];
    const lift = heights && paintedHeights && !(cells[i] & (SOLID | DEEP)) ? heights[i] * contrast : 0;
    for (let part = 0; part < 3; part++) image.data[4 * i + part] = colour[part] + lift * UPLAND[part] + (ROCK[part] - colour[part]) * fade;
    image.data[4 * i + 3] = 255;
  }
}

/** @param {Level} level @param {number} cell its size in pixels */
function drawDetail(level, cell) {
  const cellAt = (/** @type {number[]} */ [x, z]) => [
    clamp(Math.floor((x - level.left) / level.size), 0, level.columns - 1),
    clamp(Math.floor((z - level.top) / level.size), 0, level.rows - 1),
  ];
  const [firstColumn, firstRow] = cellAt(worldAt(0, 0));
  const [lastColumn, lastRow] = cellAt(worldAt(camera.width, camera.height));
  // Edges lie on whole pixels of the screen, as those of the bitmap's cells do.
  const snap = (/** @type {number} */ at) => Math.round(at * devicePixelRatio) / devicePixelRatio;
  const leftOf = (/** @type {number} */ column) => snap(screenX(level.left) + column * cell);
  const topOf = (/** @type {number} */ row) => snap(screenY(level.top) + row * cell);
  for (let row = firstRow; row <= lastRow; row++) {
    for (let column = firstColumn; column <= lastColumn; column++) {
      const [left, top] = [leftOf(column), topOf(row)];
      const box = { left, top, width: leftOf(column + 1) - left, height: topOf(row + 1) - top };
      if ((level.at(column, row) & WALL) === WALL) drawWall(level, column, row, box);
      else drawGround(level, column, row, box);
    }
  }
}

/** @typedef {{left: number, top: number, width: number, height: number}} Box */

/** @param {string} colour @param {number} left @param {number} top @param {number} width @param {number} height */
function paint(colour, left, top, width, height) {
  pen.fillStyle = colour;
  pen.fillRect(left, top, width, height);
}

/**
 * Draws the sides of a cell that face another kind of cell.
 * @param {string} colour @param {Box} box @param {(across: number, down: number) => boolean} differs
 */
function outline(colour, { left, top, width, height }, differs) {
  if (differs(0, -1)) paint(colour, left, top, width, 1);
  if (differs(0, 1)) paint(colour, left, top + height - 1, width, 1);
  if (differs(-1, 0)) paint(colour, left, top, 1, height);
  if (differs(1, 0)) paint(colour, left + width - 1, top, 1, height);
}

/** @param {Level} level @param {number} column @param {number} row @param {Box} box */
function drawWall(level, column, row, box) {
  outline("#5d6d88", box, (across, down) => (level.at(column + across, row + down) & WALL) !== WALL);
}

/** @param {Level} level @param {number} column @param {number} row @param {Box} box */
function drawGround(level, column, row, box) {
  const bits = level.at(column, row);
  const { left, top, width, height } = box;
  const unlike = (/** @type {number} */ mask) => (/** @type {number} */ across, /** @type {number} */ down) => !(level.at(column + across, row + down) & mask);
  if (bits & (COVER | SOLID)) {
    outline(bits & COVER ? "#7a746a" : "#6fa9c2", box, unlike(COVER | SOLID));
  } else if (bits & (DEEP | SHALLOW)) {
    outline("#2d5f8f", box, unlike(bits & DEEP || SHALLOW));
    if (width > 14 && (column + row) % 2 === 0) paint("#5c9fdc38", left + width * 0.3, top + Math.round(height * 0.45), width * 0.4, 1);
  } else if (width > 14) {
    paint("#ffffff07", left, top, width, 1);
    paint("#ffffff07", left, top, 1, height);
    for (const [across, down] of bits & ROUGH ? [[0.25, 0.3], [0.7, 0.45], [0.4, 0.75]] : []) {
      paint("#7fa07a66", left + Math.round(width * across), top + Math.round(height * down), 1, 3);
    }
  }
  if ((level.at(column, row - 1) & WALL) === WALL && row > 0) paint("#0000003c", left, top, width, Math.round(height * 0.16));
  const { heights, columns, info } = level;
  if (heights && paintedHeights && !(bits & (SOLID | DEEP))) {
    // Contours are a quarter of a metre apart, or wider on a hill, which gets a dozen.
    const gap = Math.max(0.25 / (info.highest - info.lowest), 1 / 12) * 255;
    const band = (/** @type {number} */ across, /** @type {number} */ down) => Math.floor(heights[(row + down) * columns + column + across] / gap);
    outline("#ffffff22", box, (across, down) => level.at(column + across, row + down) >= 0 && band(across, down) < band(0, 0));
  }
}
