// The map's layers, from the bottom up.

import { drawBodies, drawGhosts, drawLastKnown, drawNoises, drawRoutes, drawSightLines } from "./actors.js";
import { camera } from "./camera.js";
import { drawCones } from "./cones.js";
import { drawDarkness } from "./darkness.js";
import { wipe } from "./dom.js";
import { drawLabels } from "./labels.js";
import { pen } from "./pen.js";
import { drawPlaces } from "./places.js";
import { drawDoors, drawMarkers } from "./scenery.js";
import { store } from "./store.js";
import { drawTerrain } from "./terrain.js";
import { drawLinks } from "./ways.js";

export function drawMap() {
  const { level, layers } = store;
  if (!level) return;
  drawTerrain(level);
  wipe(pen, camera.width, camera.height);
  if (layers.darkness) drawDarkness(level);
  if (layers.markers) drawMarkers(store.markers);
  if (layers.cones) drawCones(level);
  drawDoors();
  if (layers.links) drawLinks(level.info.links ?? []);
  if (layers.ghosts) drawGhosts();
  if (layers.routes) drawRoutes();
  if (layers.routes) drawPlaces();
  if (layers.last) drawLastKnown();
  if (layers.noises) drawNoises();
  if (layers.cones) drawSightLines();
  drawBodies();
  drawLabels();
}
