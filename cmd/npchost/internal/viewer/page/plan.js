// A floor of a mesh level, drawn as a plan.

import { camera, screenX, screenY } from "./camera.js";
import { clamp } from "./dom.js";
import { ELSEWHERE, NOTHING, SOLID } from "./level.js";
import { COLOURS, ROCK, UPLAND, wallDepths } from "./rock.js";
import { store } from "./store.js";

/** @import { Floor } from "./floor.js" */

/** Solid rock fades into the page between these depths, in metres. */
const FADE_FROM = 0.6;
const FADE_TO = 2.5;
const GROUND = [34, 43, 55];
/** How much of its colour another floor keeps. */
const DIMMED = 0.36;

/** Returns how far the floor's own ground rises above its main height. @param {Floor} floor */
function riseOf(floor) {
  let rise = 0;
  for (let cell = 0; cell < floor.cells.length; cell++) {
    if (!floor.cells[cell]) rise = Math.max(rise, floor.heightOf(cell) - floor.storey.height);
  }
  return rise;
}

/** Colours each cell. Light from the top left shows slopes, steps and ledges. @param {Floor} floor @param {ImageData} image */
export function paintFloor(floor, { data }) {
  const { cells, columns, size } = floor;
  // The floor's main height has the same colour on every floor. A step stays faint, and a hill takes the whole range.
  const { height } = floor.storey;
  const lighter = 48 / Math.max(riseOf(floor), 4);
  const deepest = clamp(Math.round(FADE_TO / size), 2, 250);
  const depths = wallDepths(cells, columns, deepest);
  /** @param {number} cell @param {number} y */
  const riseFrom = (cell, y) => (cell < 0 || cells[cell] & (SOLID | NOTHING) ? 0 : (y - floor.heightOf(cell)) / size);
  for (let cell = 0; cell < cells.length; cell++) {
    const bits = cells[cell];
    const colour = bits & SOLID ? COLOURS.wall : GROUND;
    let lift = 0;
    let light = 0;
    let fade = bits & NOTHING ? 1 : bits & ELSEWHERE ? 1 - DIMMED : 0;
    if (bits & SOLID) {
      fade = clamp(((depths[cell] / deepest) * FADE_TO - FADE_FROM) / (FADE_TO - FADE_FROM), fade && 1 - DIMMED / 2, 1);
    } else if (!(bits & NOTHING)) {
      const y = floor.heightOf(cell);
      const east = riseFrom(cell - 1, y);
      const south = riseFrom(cell - columns, y);
      const above = bits & ELSEWHERE || !store.layers.heights ? 0 : y - height;
      lift = Math.max(above, 0) * lighter;
      light = Math.min(Math.abs(east) + Math.abs(south), 4) * 7 + clamp(east + south, -1, 1) * 9 + (above < 0 ? (13 * above) / (2 - above) : 0);
    }
    for (let part = 0; part < 3; part++) data[4 * cell + part] = (colour[part] + lift * UPLAND[part] + light) * (1 - fade) + ROCK[part] * fade;
    data[4 * cell + 3] = 255;
  }
}

/** The lines of each floor in metres, made once. @type {WeakMap<Floor, {walls: Path2D, polygons: Path2D}>} */
const shapes = new WeakMap();

/** @param {Floor} floor */
function shapesOf({ walls, polygons, left, top }) {
  const made = { walls: new Path2D(), polygons: new Path2D() };
  for (let i = 0; i < walls.length; i += 4) {
    made.walls.moveTo(walls[i] - left, walls[i + 1] - top);
    made.walls.lineTo(walls[i + 2] - left, walls[i + 3] - top);
  }
  for (const outline of polygons) {
    // It ends where it began, as closePath takes longer the longer a path is.
    made.polygons.moveTo(outline[outline.length - 2] - left, outline[outline.length - 1] - top);
    for (let i = 0; i < outline.length; i += 2) made.polygons.lineTo(outline[i] - left, outline[i + 1] - top);
  }
  return made;
}

/** Draws the walls and the navigation mesh, sharp at any zoom. @param {CanvasRenderingContext2D} pen @param {Floor} floor */
export function drawLines(pen, floor) {
  const { walls, polygons } = shapes.get(floor) ?? shapesOf(floor);
  shapes.set(floor, { walls, polygons });
  pen.save();
  pen.translate(screenX(floor.left), screenY(floor.top));
  pen.scale(camera.scale, camera.scale);
  // A line of one pixel is far quicker to draw than a wider one.
  Object.assign(pen, { lineWidth: 1 / devicePixelRatio / camera.scale, lineCap: "butt", fillStyle: "#4aa8e822", strokeStyle: "#6cb6f566" });
  if (store.layers.navmesh) {
    pen.fill(polygons);
    pen.stroke(polygons);
  }
  pen.strokeStyle = "#93a5c4";
  pen.stroke(walls);
  pen.restore();
}
